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
from poseblend.scene.maths.vectors import Vec


@inline
def joint_angles(link: Row, relative: Quat) -> Vec:
    """Flex, twist and side."""
    turn = multiply(inverse(quat(link.socket)), multiply(relative, quat(link.plug)))
    swing = to_turn(multiply(turn, normalized((0.0, -turn[1], 0.0, turn[3]))))
    return swing[0], yaw_of(turn), swing[2]


@inline
def from_angles(angles: Vec) -> Quat:
    """A joint's rotation about its own axes, for its flex, twist and side bend."""
    return multiply(from_turn((angles[0], 0.0, angles[2])), about_y(angles[1]))
