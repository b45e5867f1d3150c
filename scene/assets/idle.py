"""The mannequin's idle, which is generated: it breathes, and slowly shifts its weight over feet that stay put."""

import math
from typing import Any

import numpy as np

from poseblend.scene.animation.sampling import LINEAR, ROTATION_PATH, TRANSLATION_PATH
from poseblend.scene.assets.clip import Clip, Track
from poseblend.scene.assets.skeleton import Skeleton
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import POSITION
from poseblend.scene.maths.quaternions import inverse, multiply, rotate

_SECONDS, _BREATHS, _KEYS_PER_SECOND = 8.0, 2, 15
# Degrees.
_SWAY, _ROCK = 1.9, 0.5  # Of the legs: to either side, and to and fro.
_STANCE, _TOE_OUT, _KNEE = 2.0, 7.0, 10.0
_BREATH, _GLANCE = 1.1, 4.0
_ARM_OUT, _ELBOW = 8.0, 16.0


def idle(skeleton: Skeleton) -> Clip:
    times = np.linspace(0.0, _SECONDS, int(_SECONDS * _KEYS_PER_SECOND) + 1)

    def wave(cycles: int, lag: float = 0.0) -> Array:
        return np.sin(math.tau * (cycles * times / _SECONDS - lag))

    def turn(pitch: Array | float = 0.0, yaw: Array | float = 0.0, roll: Array | float = 0.0) -> Any:
        """About X, then Y, then Z, as a quaternion of arrays."""
        halves = np.radians(np.broadcast_arrays(pitch, yaw, roll, times)[:3]) / 2
        x, y, z = ((*np.outer(axis, np.sin(half)), np.cos(half)) for axis, half in zip(np.eye(3), halves, strict=True))
        return multiply(z, multiply(y, x))

    # It lingers over each foot, as people do.
    sway, rock, breath = _SWAY * np.tanh(1.5 * wave(1)), _ROCK * wave(2, 0.15), wave(_BREATHS)
    turns = {
        "chest": turn(1.5 - _BREATH * breath, 1.2 * wave(1, 0.1), 0.9 * sway),
        "head": turn(0.8 * _BREATH * breath, _GLANCE * wave(1, 0.3), -0.7 * sway),
    }
    for side, out in (("left", 1.0), ("right", -1.0)):
        thigh, knee = turn(rock - _KNEE / 2, 0.0, out * _STANCE - sway), turn(_KNEE)
        turns |= {
            f"{side}_upper_leg": thigh,
            f"{side}_lower_leg": knee,
            f"{side}_foot": multiply(inverse(multiply(thigh, knee)), turn(yaw=out * _TOE_OUT)),
            f"{side}_upper_arm": turn(
                2.0 + wave(_BREATHS, 0.1), -out * 12.0, out * (_ARM_OUT + 0.6 * breath) - 0.7 * sway
            ),
            f"{side}_lower_arm": turn(-_ELBOW - 1.5 * wave(_BREATHS, 0.15)),
        }
    offsets = dict(zip(skeleton.names, skeleton.rest[:, POSITION], strict=True))
    shift = np.zeros((len(times), 3))
    for side in ("left", "right"):
        knee_at, ankle_at, thigh = offsets[f"{side}_lower_leg"], offsets[f"{side}_foot"], turns[f"{side}_upper_leg"]
        shin = multiply(thigh, turns[f"{side}_lower_leg"])
        shift += (knee_at + ankle_at - np.add(rotate(thigh, knee_at), rotate(shin, ankle_at)).T) / 2
    tracks = [
        Track(skeleton.names.index(name), ROTATION_PATH, LINEAR, times, np.transpose(each))
        for name, each in turns.items()
    ]
    return Clip(
        "idle", _SECONDS, (Track(0, TRANSLATION_PATH, LINEAR, times, offsets["hips"] + shift), *tracks), skeleton.rest
    )
