"""One actor as the text of a BVH file, in its own file's units and axes."""

import itertools
from collections.abc import Iterator
from typing import IO

import numpy as np

from poseblend.baking.footage import Performance
from poseblend.baking.timeline import Timeline
from poseblend.baking.writers.bvh.euler import smooth_angles
from poseblend.baking.writers.bvh.skeletons import Motion, made_motion, own_motion
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.bvh.parser import Joint
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import POSITION, ROTATION, SCALE

_LEAST_MOVE, _LEAST_TURN = 1e-5, 1e-3  # In heights and in degrees: less than this needs no channel.
_BLOCK_FRAMES = 1024  # Written at a time.


def frame_time_of(asset: Asset) -> float | None:
    """That of a capture, if it has a plausible one."""
    clip = asset.clips[0] if asset.clips else None
    return clip.frame_time if clip and clip.duration and 1e-3 <= (clip.frame_time or 0) <= 1 else None


def write_bvh(file: IO[bytes], actor: Performance, timeline: Timeline) -> None:
    motion = own_motion(actor, timeline) if actor.asset.skeleton.has_channels else made_motion(actor)
    orders = [_order(joint) for joint in motion.joints]
    first = np.array([_first_angles(motion, joint, order) for joint, order in zip(motion.joints, orders, strict=True)])
    angles = smooth_angles((timeline.rotations(each[:, ROTATION]) for each in motion.local), orders, first)
    least_move = _LEAST_MOVE * (figure_of(actor.asset.upright).height or 1.0)
    channels = [
        _channels(joint, timeline.numbers(local), order, own, motion.adds, least_move)
        for joint, local, order, own in zip(motion.joints, motion.local, orders, angles.swapaxes(0, 1), strict=True)
    ]
    lines = [*_hierarchy(motion.joints, [[name for name, _ in own] for own in channels]), "MOTION"]
    lines += f"Frames: {len(timeline)}", f"Frame Time: {1 / timeline.fps:.10f}"
    columns = [values for own in channels for _, values in own]
    file.writelines(f"{line}\n".encode() for line in lines)
    for start in range(0, len(timeline), _BLOCK_FRAMES):
        count = min(_BLOCK_FRAMES, len(timeline) - start)
        block = np.reshape([values[start : start + count] for values in columns], (len(columns), count))
        np.savetxt(file, block.T.round(6) + 0.0, "%.6f")


def _order(joint: Joint) -> str:
    """The axes of its rotation channels, made up to three."""
    own = "".join(axis for axis, _ in itertools.groupby(name[0] for name in joint.channels if name[1:] == "rotation"))
    return (own + "".join(axis for axis in "zxy" if axis not in own))[:3]


def _first_angles(motion: Motion, joint: Joint, order: str) -> list[float]:
    if motion.source_frame is None:
        return [0.0] * 3
    own = dict(zip(joint.channels, motion.source_frame[joint.first_column :].tolist(), strict=False))
    return [own.get(f"{axis}rotation", 0.0) for axis in order]


def _channels(
    joint: Joint, local: Array, order: str, angles: Array, adds: bool, least_move: float
) -> list[tuple[str, Array]]:
    """Those that the joint has, in their order, and any more that its motion cannot do without."""
    slides = local[:, POSITION] - joint.offset
    unused = [
        (f"{axis}{kind}", values[:, column])
        for kind, axes, values in (
            ("position", "xyz", slides if adds else local[:, POSITION].copy()),
            ("rotation", order, angles),
            ("scale", "xyz", local[:, SCALE].copy()),
        )
        for column, axis in enumerate(axes)
    ]
    own, positions = [], dict(unused[:3])
    for name in joint.channels:
        place = next((place for place, (other, _) in enumerate(unused) if other == name), None)
        own.append((name, positions.get(name, 0 * angles[:, 0])) if place is None else unused.pop(place))
    moves = [each for each in unused if each[0][1:] == "position"]
    spins = [each for each in unused if each[0][1:] == "rotation"]
    must_move = any(np.abs(slides[:, "xyz".index(name[0])]).max() > least_move for name, _ in moves)
    must_spin = any(np.abs(values).max() > _LEAST_TURN for _, values in spins)
    return [
        (name, _light(values)) for name, values in (moves if must_move else []) + own + (spins if must_spin else [])
    ]


def _light(values: Array) -> Array:
    """A channel that never changes need not be held for each frame."""
    return np.broadcast_to(values[0], values.shape) if (values == values[0]).all() else values


def _hierarchy(joints: list[Joint], channels: list[list[str]]) -> Iterator[str]:
    yield "HIERARCHY"
    opened: list[int] = []

    def line(text: str) -> str:
        return "\t" * len(opened) + text

    def close_down_to(parent: int) -> Iterator[str]:
        while opened and opened[-1] != parent:
            if (end_site := joints[opened[-1]].end_site) is not None:
                yield from map(line, ("End Site", "{", f"\t{_offset(end_site)}", "}"))
            opened.pop()
            yield line("}")

    for index, (joint, names) in enumerate(zip(joints, channels, strict=True)):
        yield from close_down_to(joint.parent)
        yield from map(line, (f"{'JOINT' if opened else 'ROOT'} {joint.name}", "{"))
        opened.append(index)
        yield line(_offset(joint.offset))
        yield line(" ".join([f"CHANNELS {len(names)}", *map(str.capitalize, names)]))
    yield from close_down_to(-1)


def _offset(values: tuple[float, ...]) -> str:
    return "OFFSET " + " ".join(np.format_float_positional(round(value, 9) + 0.0, min_digits=6) for value in values)
