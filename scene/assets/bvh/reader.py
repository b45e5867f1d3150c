"""From a BVH file to an asset, inferring what the format leaves unsaid."""

from dataclasses import replace
from typing import Any

import numpy as np

from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.animation.sampling import LINEAR, ROTATION_PATH, SCALE_PATH, TRANSLATION_PATH
from poseblend.scene.assets.asset import Asset, axis_vector
from poseblend.scene.assets.bvh.floor import find_floor
from poseblend.scene.assets.bvh.parser import Bvh, Joint, parse_bvh
from poseblend.scene.assets.bvh.up_axis import choose_up_axis, uprightness_of
from poseblend.scene.assets.clip import Clip, Track
from poseblend.scene.assets.options import METRES_IN, STANDARD_HEIGHT, AssetOptions, PositionChannels, Unit, UpAxis
from poseblend.scene.assets.skeleton import Skeleton
from poseblend.scene.assets.tree import Tree
from poseblend.scene.kernel import Array
from poseblend.scene.limits import Limits
from poseblend.scene.maths.poses import POSITION, REST_VALUES
from poseblend.scene.maths.quaternions import multiply
from poseblend.scene.text import Text


def read_bvh(text: Text, options: AssetOptions, limits: Limits) -> Asset:
    options.check_format("BVH")
    bvh = parse_bvh(text, limits)
    meaning = options.position_channels or _meaning_below_root(bvh)
    asset = replace(_build(bvh, meaning or "replace"), options=options)
    up_axis, warnings = (options.up_axis, ()) if options.up_axis else choose_up_axis(figure_of(asset))
    if meaning is None:
        meaning = _meaning_at_root(bvh, asset, up_axis)
        asset = asset if meaning == "replace" else replace(_build(bvh, meaning), options=options)
    asset = replace(asset, skeleton=replace(asset.skeleton, up_axis=up_axis))
    height, has_legs = figure_of(asset).height, uprightness_of(figure_of(asset)) is not None
    floor, about_floor = find_floor(asset, has_legs) if options.floor is None else (options.floor, ())
    if len(bvh.frames) != bvh.stated_frames:
        warnings += (f"The file says 'Frames: {bvh.stated_frames}' and holds {len(bvh.frames)}. All of them are read.",)
    inferred = {
        "up_axis": up_axis,
        "position_channels": meaning,
        "unit": options.unit or _likely_unit(height),
        "metres_per_unit": METRES_IN[options.unit] if options.unit else STANDARD_HEIGHT / height if height else 1.0,
        "floor": floor,
    }
    skeleton = replace(asset.skeleton, floor=floor)
    return replace(asset, skeleton=skeleton, inferred=inferred, warnings=text.warnings + warnings + about_floor)


def _columns(bvh: Bvh, joint: Joint, kind: str) -> list[tuple[int, Array]]:
    """The axis and the values of each of a joint's channels of one kind, in the file's order."""
    return [
        ("xyz".index(channel[0]), bvh.frames[:, joint.first_column + place])
        for place, channel in enumerate(joint.channels)
        if channel[1:] == kind and len(bvh.frames)
    ]


def _build(bvh: Bvh, meaning: PositionChannels) -> Asset:
    rest = np.tile(REST_VALUES, (len(bvh.joints), 1))
    rest[:, POSITION] = [joint.offset for joint in bvh.joints]
    times = np.arange(len(bvh.frames)) * bvh.frame_time
    tracks = []
    for index, joint in enumerate(bvh.joints):
        for path, kind, start in ((TRANSLATION_PATH, "position", joint.offset), (SCALE_PATH, "scale", (1.0,) * 3)):
            if columns := _columns(bvh, joint, kind):
                values = np.tile(start, (len(times), 1))
                for axis, column in columns:
                    values[:, axis] = column + (start[axis] if kind == "position" and meaning == "add" else 0.0)
                tracks.append(Track(index, path, LINEAR, times, values))
        if columns := _columns(bvh, joint, "rotation"):
            tracks.append(Track(index, ROTATION_PATH, LINEAR, times, _euler_rotations(columns)))
    skeleton = Skeleton(
        names=tuple(joint.name or None for joint in bvh.joints),
        tree=Tree([joint.parent for joint in bvh.joints]),
        rest=rest,
        joints=frozenset(range(len(bvh.joints))),
        tips={index: np.array(joint.end_site) for index, joint in enumerate(bvh.joints) if joint.end_site},
        up_axis_known=False,
        units_known=False,
        has_channels=True,
    )
    clips = (Clip(None, float(times[-1]), tuple(tracks), rest, bvh.frame_time),) if len(times) else ()
    return Asset("bvh", skeleton, clips)


def _euler_rotations(columns: list[tuple[int, Array]]) -> Array:
    rotation: Any = (0.0, 0.0, 0.0, 1.0)
    for axis, degrees in columns:
        half = np.radians(degrees) / 2
        turn: Any = [0.0, 0.0, 0.0, np.cos(half)]
        turn[axis] = np.sin(half)
        rotation = multiply(rotation, turn)
    return np.column_stack(rotation)


def _meaning_below_root(bvh: Bvh) -> PositionChannels | None:
    """Bones keep their lengths, so their channels stay near either the OFFSET or zero."""
    from_offset = from_zero = 0.0
    for joint in bvh.joints:
        if joint.parent >= 0:
            columns = [(joint.offset[axis], column) for axis, column in _columns(bvh, joint, "position")]
            size = np.linalg.norm([offset for offset, _ in columns])
            # Capped, so that one joint that travels far has no more say than any other.
            from_offset += min(size, np.linalg.norm([np.median(column) - offset for offset, column in columns]))
            from_zero += min(size, np.linalg.norm([np.median(column) for _, column in columns]))
    if abs(from_offset - from_zero) <= 0.2 * max(from_offset, from_zero):
        return None
    return "replace" if from_offset < from_zero else "add"


def _meaning_at_root(bvh: Bvh, replaced: Asset, up_axis: UpAxis) -> PositionChannels:
    """Whichever leaves the figure nearer the floor."""
    mover = next((joint for joint in bvh.joints if _columns(bvh, joint, "position") and any(joint.offset)), None)
    if mover is None:
        return "replace"
    up = axis_vector(up_axis)
    lowest = np.median((figure_of(replaced).skeleton.frames @ up).min(axis=1))
    return "add" if abs(lowest + up @ mover.offset) < 0.8 * abs(lowest) else "replace"


def _likely_unit(height: float) -> Unit | None:
    """The usual unit in which the figure has a human's height, if there is one."""
    return next((unit for unit, metres in METRES_IN.items() if 1.3 <= height * metres <= 2.15), None)
