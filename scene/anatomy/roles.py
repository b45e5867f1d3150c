"""The parts of a body that have names of their own, whatever a file calls them."""

from typing import Literal, get_args

Role = Literal[
    "hips", "spine", "chest", "head",
    "left_upper_arm", "left_lower_arm", "left_hand", "left_upper_leg", "left_lower_leg", "left_foot",
    "right_upper_arm", "right_lower_arm", "right_hand", "right_upper_leg", "right_lower_leg", "right_foot",
]  # fmt: skip
"""What a bone is in the body."""
Source = Literal["override", "file", "name", "shape"]  # How a role was found, in the order of belief.

ROLES: tuple[str, ...] = get_args(Role)
SIDES = ("left", "right")
TRUNK = ("hips", "spine", "chest", "head")
ARM, LEG = ("upper_arm", "lower_arm", "hand"), ("upper_leg", "lower_leg", "foot")
LIMBS = tuple(tuple(f"{side}_{part}" for part in parts) for side in SIDES for parts in (ARM, LEG))
ESSENTIAL = ("hips", *(limb[0] for limb in LIMBS))  # A humanoid has at least these.


def role_above(role: str, roles: dict[str, int]) -> str | None:
    """The role that this one hangs from, among those that a figure has."""
    limb = next((each for each in LIMBS if role in each), None)
    way = TRUNK if limb is None else (*TRUNK[: 3 if limb[0].endswith("arm") else 1], *limb)
    return next((each for each in reversed(way[: way.index(role)]) if each in roles), None)
