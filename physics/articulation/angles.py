"""A joint's angles: a swing about X and Z and a twist about Y, from the middle of its range."""

from poseblend.scene.kernel import Row, inline
from poseblend.scene.maths.quaternions import (
    Quat,
    about_y,
    from_turn,
    inverse,
    multiply,
    normalized,
    quat,
    to_turn,
    yaw_of,
)
from poseblend.scene.maths.vectors import Vec, clamp

_MOST_OVERSHOOT = 0.2  # Radians past a limit that one substep can take a joint.


@inline
def joint_angles(link: Row, relative: Quat) -> Vec:
    """Flex, twist and side."""
    turn = multiply(inverse(quat(link.socket)), multiply(relative, quat(link.plug)))
    swing = to_turn(multiply(turn, normalized((0.0, -turn[1], 0.0, turn[3]))))
    return swing[0], yaw_of(turn), swing[2]


@inline
def _held(angle: float, before: float, half_range: float) -> float:
    most = max(half_range + _MOST_OVERSHOOT, abs(before))
    return clamp(angle, -most, most)


@inline
def without_overshoot(link: Row, before: Quat, after: Quat) -> Quat:
    """Limits are kept by straight-line predictions, and a hard blow can whip a joint round those."""
    old, new, half = joint_angles(link, before), joint_angles(link, after), link.half_range
    held = _held(new[0], old[0], half[0]), _held(new[1], old[1], half[1]), _held(new[2], old[2], half[2])
    if held == new:
        return after
    turn = multiply(from_turn((held[0], 0.0, held[2])), about_y(held[1]))
    return normalized(multiply(multiply(quat(link.socket), turn), inverse(quat(link.plug))))
