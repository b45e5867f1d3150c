"""Writing and rewriting BVH text, with none of poseblend's own code."""

import re
import warnings

import numpy as np
from scipy.spatial.transform import Rotation


def _words(values):
    return " ".join(f"{value:.9g}" for value in values)


def _with_motion(hierarchy, frames, frame_time):
    return f"{hierarchy}MOTION\nFrames: {len(frames)}\nFrame Time: {frame_time}\n" + "\n".join(map(_words, frames))


def _euler(rotations, order):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # At gimbal lock the angles are still right.
        return rotations.as_euler(order, degrees=True)


def rewritten(text, turn, scale, whole, most_frames=40):
    """The same motion, turned by quarter turns and scaled: by its root's channels alone, or with every OFFSET too."""
    hierarchy, motion = text.split("MOTION")
    frames = np.array([line.split() for line in motion.strip().splitlines()[2:]], dtype=float)
    frames, column = frames[:: 1 + len(frames) // most_frames], 0
    for joint, line in enumerate(re.findall(r"CHANNELS\s+\d+(.*)", hierarchy)):
        names = line.split()
        outer, inner = (turn if used else Rotation.identity() for used in (whole or joint == 0, whole))
        if places := [column + names.index(f"{axis}position") for axis in "XYZ" if f"{axis}position" in names]:
            frames[:, places] = outer.apply(frames[:, places]) * scale
        order = "".join(name[0] for name in names if "rotation" in name)
        places = [column + names.index(f"{axis}rotation") for axis in order]
        turns = outer * Rotation.from_euler(order, frames[:, places], degrees=True) * inner.inv()
        frames[:, places] = _euler(turns, order)
        column += len(names)

    def offset(match):
        values = np.array(match[1].split(), dtype=float) * scale
        return "OFFSET " + _words(turn.apply(values) if whole or match.start() == hierarchy.index("OFFSET") else values)

    return _with_motion(re.sub(r"OFFSET(.*)", offset, hierarchy), frames, 0.1)


def written(bones, positions, rotations=None):
    """Bones are a name, a parent and an offset, and each last one becomes an End Site.

    `positions` is the root's in each frame, and `rotations` holds a `Rotation` of that length for some bones.
    """
    columns = [positions]

    def block(name, parent, offset):
        children = [bone for bone in bones if bone[1] == name]
        if not children:
            return f"End Site\n{{\nOFFSET {_words(offset)}\n}}\n"
        turns = (rotations or {}).get(name, Rotation.identity(len(positions)))
        columns.append(_euler(turns, "ZXY"))
        start, channels = ("JOINT", "3") if parent else ("ROOT", "6 Xposition Yposition Zposition")
        head = f"{start} {name}\n{{\nOFFSET {_words(offset)}\nCHANNELS {channels} Zrotation Xrotation Yrotation\n"
        return head + "".join(block(*child) for child in children) + "}\n"

    hierarchy = "HIERARCHY\n" + block(*bones[0])
    return _with_motion(hierarchy, np.hstack(columns), 1 / 30)
