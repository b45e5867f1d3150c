"""The poses of one who falls and then lies, and how hard each joint follows them."""

import numpy as np

from poseblend.physics.characters.behaviours.anatomy import PARTS
from poseblend.scene.kernel import Array

Degrees = tuple[float, float, float]

FORWARD, BACKWARD, SIDEWAYS, DROPPING, FLAILING, PRONE, SUPINE, ON_SIDE = range(8)

# Flex, twist and side, as the ranges in `building/humanoid.py` count them. It falls toward its left, or leads with
# that. A limb has those of that side and then those of the other. An arm that can reach the ground does so instead.
_POSES: dict[int, dict[str, tuple[Degrees, ...]]] = {
    FORWARD: {
        "spine": ((4, 0, 0),),
        "chest": ((0, 0, 0),),
        "head": ((-30, 15, 0),),
        "upper_arm": ((75, 0, -20), (75, 0, -20)),
        "lower_arm": ((50, 30, 0), (50, 30, 0)),
        "upper_leg": ((-70, 0, -14), (-5, 0, -6)),
        "lower_leg": ((85, 0, 0), (25, 0, 0)),
        "foot": ((10, 0, 0), (20, 0, 0)),
    },
    BACKWARD: {
        "spine": ((24, 0, 0),),
        "chest": ((20, 0, 0),),
        "head": ((36, 0, 0),),
        "upper_arm": ((50, 0, -40), (50, 0, -40)),
        "lower_arm": ((55, 20, 0), (55, 20, 0)),
        "upper_leg": ((-35, 0, -10), (-55, 0, -8)),
        "lower_leg": ((65, 0, 0), (45, 0, 0)),
        "foot": ((5, 0, 0), (10, 0, 0)),
    },
    SIDEWAYS: {
        "spine": ((12, 8, 12),),
        "chest": ((8, 16, 12),),
        "head": ((12, 15, 25),),
        "upper_arm": ((40, 0, -20), (85, 20, -35)),
        "lower_arm": ((40, 30, 0), (60, 30, 0)),
        "upper_leg": ((-45, 0, -18), (-22, 0, -6)),
        "lower_leg": ((70, 0, 0), (45, 0, 0)),
        "foot": ((10, 0, 0), (15, 0, 0)),
    },
    DROPPING: {
        "spine": ((8, 0, 0),),
        "chest": ((4, 0, 0),),
        "head": ((10, 0, 0),),
        "upper_arm": ((25, -15, 0), (25, -15, 0)),
        "lower_arm": ((40, 20, 0), (40, 20, 0)),
        "upper_leg": ((-32, 0, -12), (-26, 0, -12)),
        "lower_leg": ((45, 0, 0), (40, 0, 0)),
        "foot": ((18, 0, 0), (18, 0, 0)),
    },
    FLAILING: {  # Added to and taken from the last, in turn.
        "chest": ((0, 6, 0),),
        "upper_arm": ((-18, 0, 28), (18, 0, -28)),
        "lower_arm": ((14, 0, 0), (-14, 0, 0)),
        "upper_leg": ((-18, 0, 0), (18, 0, 0)),
        "lower_leg": ((18, 0, 0), (-18, 0, 0)),
    },
    PRONE: {
        "head": ((-10, 50, 0),),
        "upper_arm": ((15, -65, -5), (15, -60, -25)),
        "lower_arm": ((100, 35, 0), (105, 35, 0)),
        "upper_leg": ((-18, -20, -20), (-3, 0, -5)),
        "lower_leg": ((30, 0, 0), (10, 0, 0)),
        "foot": ((35, 0, 0), (35, 0, 0)),
    },
    SUPINE: {
        "spine": ((3, 0, 0),),
        "head": ((5, 20, 0),),
        "upper_arm": ((-8, 45, -45), (-8, 45, -58)),
        "lower_arm": ((25, 0, 0), (35, 0, 0)),
        "upper_leg": ((-25, -15, -14), (-6, -12, -7)),
        "lower_leg": ((48, 0, 0), (12, 0, 0)),
        "foot": ((25, 0, 0), (20, 0, 0)),
    },
    ON_SIDE: {
        "spine": ((12, 0, 0),),
        "chest": ((8, 5, 0),),
        "head": ((10, 10, 0),),
        "upper_arm": ((75, -15, -10), (25, 0, -80)),
        "lower_arm": ((70, 0, 0), (70, 20, 0)),
        "upper_leg": ((-30, 0, 0), (-48, 0, 8)),
        "lower_leg": ((50, 0, 0), (65, 0, 0)),
        "foot": ((20, 0, 0), (20, 0, 0)),
    },
}

# As a motor's strength. A spring is tuned for what hangs from its joint, so those that are to bear the body get more.
_STRENGTHS = {
    "other": 0.3, "spine": 0.75, "chest": 0.8, "head": 0.88, "upper_arm": 0.87, "lower_arm": 0.92, "hand": 0.9,
    "upper_leg": 0.55, "lower_leg": 0.6, "foot": 0.7,
}  # fmt: skip


def _in_radians() -> Array:
    angles = np.zeros((len(_POSES), len(PARTS), 2, 3))
    for pose, parts in _POSES.items():
        for part, degrees in parts.items():
            angles[pose, PARTS.index(part)] = np.radians(degrees)
    return angles.reshape(len(_POSES), -1)


ANGLES = _in_radians()  # A row for each pose, with six for each part.
STRENGTHS = np.array([_STRENGTHS.get(part, 0.0) for part in PARTS])
