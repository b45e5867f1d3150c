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
from poseblend.scene.assets.options import MANNEQUIN, STANDARD_HEIGHT
from poseblend.scene.assets.tree import Tree
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import POSITION, REST_VALUES
from poseblend.scene.maths.quaternions import NO_TURN, about_y, inverse, multiply, slerp, yaw_of
from poseblend.scene.maths.vectors import smoothstep

_URDF_UNIT = 0.25  # The URDF is four times the size of its clips.
_CLOSING_SECONDS = 0.3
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
    paths = sorted((folder / "data" / "motions").glob("humanoid3d_*.txt"), key=lambda p: ("walk" not in p.name, p.name))
    return Asset(
        id=MANNEQUIN,
        format=MANNEQUIN,
        names=tuple(_NAMES.values()),
        tree=tree,
        rest=rest,
        clips=tuple(_read_clip(path, kinds, rest, scale / _URDF_UNIT) for path in paths),
        joints=frozenset(range(len(links))),
        flesh={index: own * scale for index, own in enumerate(flesh)},
        rest_bounds=(np.array([points.min(axis=0), points.max(axis=0)]) - (0, floor, 0)) * scale,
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
    if content["Loop"] == "wrap":
        for track in tracks:
            _close_loop(track, keeps_turn=track.node == 0 and "walk" in path.stem)
    return Clip(path.stem.removeprefix("humanoid3d_"), float(times[-1]), tuple(tracks), rest)


def _close_loop(track: Track, keeps_turn: bool) -> None:
    """The captures end up to 20 cm from their first pose, so ease into that.

    Travel stays as it is, and so does the walk's turn of 7°, by which `full` root motion walks it in circles.
    """
    first, last = track.values[0].tolist(), track.values[-1].tolist()
    shares = [smoothstep(1 - (track.times[-1] - time) / _CLOSING_SECONDS) for time in track.times.tolist()]
    if track.path == TRANSLATION_PATH:
        track.values[:, 1] += np.multiply(shares, first[1] - last[1])
        return
    heading = about_y(yaw_of(multiply(last, inverse(first)))) if keeps_turn else NO_TURN
    gap = multiply(multiply(heading, first), inverse(last))
    for key in np.flatnonzero(shares):
        track.values[key] = multiply(slerp(NO_TURN, gap, shares[key]), track.values[key].tolist())
