"""The built-in character: the humanoid and the motion capture that ship in `pybullet_data`."""

import functools
import json
import math
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pybullet_data

from poseblend.scene.animation.sampling import LINEAR, ROTATION_PATH, TRANSLATION_PATH
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.clip import Clip, Track
from poseblend.scene.assets.idle import idle
from poseblend.scene.assets.model import Model
from poseblend.scene.assets.options import MANNEQUIN, STANDARD_HEIGHT
from poseblend.scene.assets.skeleton import Skeleton
from poseblend.scene.assets.tree import Tree
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import POSITION, REST_VALUES
from poseblend.scene.maths.quaternions import NO_TURN, about_y, inverse, multiply, slerp, yaw_of
from poseblend.scene.maths.vectors import smoothstep

_URDF_UNIT = 0.25  # The URDF is four times the size of its clips.
_CLOSING_SECONDS = 0.3
_STANDING_SECONDS = 0.5
_STEP_CLOSING_SECONDS = {"walk": 0.55, "run": 0.3}  # Most of one step.
# Stored worlds name these by index, so a new one goes at the very end, after the idle.
_CLIPS = (
    "walk", "backflip", "cartwheel", "crawl", "dance_a", "dance_b", "getup_facedown", "getup_faceup", "jump", "kick",
    "punch", "roll", "run", "spin", "spinkick",
)  # fmt: skip
_SIDE = {
    "hip": "upper_leg",
    "knee": "lower_leg",
    "ankle": "foot",
    "shoulder": "upper_arm",
    "elbow": "lower_arm",
    "wrist": "hand",
}
# In the order in which a frame of a clip lists them.
_NAMES = {"root": "hips", "chest": "chest", "neck": "head"} | {
    f"{side}_{link}": f"{side}_{bone}" for side in ("right", "left") for link, bone in _SIDE.items()
}
_VALUES_PER_JOINT = {"spherical": 4, "revolute": 1, "fixed": 0}


@functools.cache
def mannequin() -> Asset:
    folder = Path(pybullet_data.getDataPath())
    robot = ElementTree.fromstring((folder / "humanoid" / "humanoid.urdf").read_bytes().rstrip(b"\0\r\n "))
    links = list(_NAMES)
    joints = [_find(robot, f"joint[@name='{link}']") for link in links]
    parents = [-1] + [links.index(_find(joint, "parent").attrib["link"]) for joint in joints[1:]]
    tree = Tree(parents)
    rest = np.tile(REST_VALUES, (len(links), 1))
    rest[:, POSITION] = [_facing_z(_numbers(_find(joint, "origin"), "xyz")) for joint in joints]
    flesh = [_facing_z(_surface(_find(robot, f"link[@name='{link}']/collision"))) for link in links]

    points = np.concatenate([own + at for own, at in zip(flesh, tree.matrices(rest)[:, :3, 3], strict=True)])
    floor = points[:, 1].min()
    scale = STANDARD_HEIGHT / np.ptp(points[:, 1])
    rest[0, 1] -= floor
    rest[:, POSITION] *= scale
    kinds = ["spherical"] + [joint.attrib["type"] for joint in joints[1:]]
    paths = [folder / "data" / "motions" / f"humanoid3d_{name}.txt" for name in _CLIPS]
    bounds = (np.array([points.min(axis=0), points.max(axis=0)]) - (0, floor, 0)) * scale
    skeleton = Skeleton(tuple(_NAMES.values()), tree, rest, joints=frozenset(range(len(links))))
    return Asset(
        id=MANNEQUIN,
        format=MANNEQUIN,
        skeleton=skeleton,
        clips=(*(_read_clip(path, kinds, rest, scale / _URDF_UNIT) for path in paths), idle(skeleton)),
        model=Model({index: own * scale for index, own in enumerate(flesh)}, bounds),
        get_up_clips={"face_up": "getup_faceup", "face_down": "getup_facedown"},
    )


def _find(element: ElementTree.Element, path: str) -> ElementTree.Element:
    return next(element.iterfind(path))


def _numbers(element: ElementTree.Element, name: str) -> Array:
    return np.array(element.get(name, "0").split(), dtype=float)


def _facing_z(vectors: Array) -> Array:
    """The source faces +X."""
    return np.stack([-vectors[..., 2], vectors[..., 1], vectors[..., 0]], axis=-1)


def _surface(collision: ElementTree.Element) -> Array:
    """Points on a link's shape. Its capsules all lie along Y."""
    shape = _find(collision, "geometry/*")
    rise, around = np.meshgrid(np.linspace(-math.pi / 2, math.pi / 2, 9), np.arange(12) * math.pi / 6)
    sphere = np.stack([np.cos(rise) * np.cos(around), np.sin(rise), np.cos(rise) * np.sin(around)], -1).reshape(-1, 3)
    if shape.tag == "box":
        points = sphere / np.abs(sphere).max(axis=1, keepdims=True) * _numbers(shape, "size") / 2
    else:
        points = sphere * _numbers(shape, "radius")
        points[:, 1] += np.sign(points[:, 1].round(9)) * _numbers(shape, "length") / 2
    return np.asarray(points + _numbers(_find(collision, "origin"), "xyz"))


def _read_clip(path: Path, kinds: list[str], rest: Array, scale: float) -> Clip:
    """A frame is its duration, the root's position, then `w x y z` or one angle about Z for each joint."""
    content: Any = json.loads(path.read_text())
    frames = np.array(content["Frames"])
    times = np.concatenate([[0.0], np.cumsum(frames[:-1, 0])])
    tracks = [Track(0, TRANSLATION_PATH, LINEAR, times, _facing_z(frames[:, 1:4]) * scale)]
    column = 4
    for node, kind in enumerate(kinds):
        values = frames[:, column : column + _VALUES_PER_JOINT[kind]]
        column += values.shape[1]
        if kind == "revolute":
            values = np.hstack([np.cos(values / 2), 0 * values, 0 * values, np.sin(values / 2)])
        if kind != "fixed":
            rotations = np.column_stack([_facing_z(values[:, 1:]), values[:, 0]])
            rotations /= np.linalg.norm(rotations, axis=1, keepdims=True)
            tracks.append(Track(node, ROTATION_PATH, LINEAR, times, rotations))
    name = path.stem.removeprefix("humanoid3d_")
    for track in tracks if content["Loop"] == "wrap" else ():
        _close_seams(track, name)
    for track in tracks if name.startswith("getup") else ():
        _end_standing(track, rest)
    return Clip(name, float(times[-1]), tuple(tracks), rest)


def _close_seams(track: Track, clip: str) -> None:
    """The captures end up to 20 cm from their first pose, so ease into that. Travel stays as it is.

    The walk and the run are each one captured step and its mirror image, so they have a second seam in the middle.
    """
    last, middle = len(track.times) - 1, len(track.times) // 2
    seconds, is_mirrored = _STEP_CLOSING_SECONDS.get(clip, _CLOSING_SECONDS), clip in _STEP_CLOSING_SECONDS
    first, end, before, halfway = (track.values[key].tolist() for key in (0, last, middle - 1, middle))
    earlier = track.values[middle - 2].tolist()
    if track.path == TRANSLATION_PATH:
        _ease_in(track, last, seconds, (0.0, first[1] - end[1], 0.0))
        if is_mirrored:
            track.values[middle] = 2 * np.array(before) - earlier
            _ease_in(track, middle, seconds, halfway - track.values[middle])
    else:
        _ease_in(track, last, seconds, multiply(first, inverse(end)))
        if is_mirrored:
            track.values[middle] = carried_on = multiply(multiply(before, inverse(earlier)), before)
            _ease_in(track, middle, seconds, multiply(halfway, inverse(carried_on)))


def _end_standing(track: Track, rest: Array) -> None:
    """The captures stop with the knees still bent."""
    last, end, bone = len(track.times) - 1, track.values[-1].tolist(), list(_NAMES.values())[track.node]
    if track.path == TRANSLATION_PATH:
        _ease_in(track, last, _STANDING_SECONDS, (0.0, rest[0, 1] - end[1], 0.0))
    elif bone.endswith(("hips", "leg", "foot")):
        upright = about_y(yaw_of(end))
        _ease_in(track, last, _STANDING_SECONDS, multiply(upright, inverse(end)))


def _ease_in(track: Track, key: int, seconds: float, change: Any) -> None:
    """Add a shift or a turn to one key, and a growing share of it to those in the `seconds` before."""
    for each in range(key + 1):
        share = smoothstep(1 - (track.times[key] - track.times[each]) / seconds)
        if share and track.path == TRANSLATION_PATH:
            track.values[each] += np.multiply(share, change)
        elif share:
            track.values[each] = multiply(slerp(NO_TURN, change, share), track.values[each].tolist())
