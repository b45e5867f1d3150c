"""A joint's angles: a swing about X and Z and a twist about Y, from the middle of its range."""

from poseblend.scene.kernel import Row, inline
from poseblend.scene.maths.quaternions import Quat, inverse, multiply, normalized, quat, to_turn, yaw_of
from poseblend.scene.maths.vectors import Vec


@inline
def joint_angles(link: Row, relative: Quat) -> Vec:
    """Flex, twist and side."""
    turn = multiply(inverse(quat(link.socket)), multiply(relative, quat(link.plug)))
    swing = to_turn(multiply(turn, normalized((0.0, -turn[1], 0.0, turn[3]))))
    return swing[0], yaw_of(turn), swing[2]
