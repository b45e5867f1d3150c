"""Where a joint's two ends are."""

import math

from poseblend.physics.bodies.records import Bodies
from poseblend.physics.joints.records import HINGE, SLIDER, Joints
from poseblend.scene.kernel import Row, inline, kernel
from poseblend.scene.maths.poses import Frame, chain, frame, undone
from poseblend.scene.maths.quaternions import inverse, multiply, rotate
from poseblend.scene.maths.vectors import X_AXIS, distance, dot, sub


@inline
def _end(bodies: Bodies, row: int, local: Frame) -> Frame:
    return local if row < 0 else chain(chain(frame(bodies[row].frame), undone(frame(bodies[row].mass_frame))), local)


@inline
def joint_ends(bodies: Bodies, joint: Row) -> tuple[Frame, Frame]:
    return _end(bodies, joint.first, frame(joint.first_end)), _end(bodies, joint.second, frame(joint.second_end))


@inline
def position_between(joint: Row, first: Frame, second: Frame) -> float:
    if joint.kind == SLIDER:
        return dot(sub(second[0], first[0]), rotate(first[1], X_AXIS))
    if joint.kind != HINGE:
        return distance(first[0], second[0])
    turn = multiply(inverse(first[1]), second[1])
    middle = 0.5 * (joint.low + joint.high) if joint.limited else joint.angle
    return float(middle + (2.0 * math.atan2(turn[0], turn[3]) - middle + math.pi) % (2.0 * math.pi) - math.pi)


@kernel
def joint_position(bodies: Bodies, joints: Joints, row: int) -> float:
    """A hinge's angle, a slider's offset, or else the distance between the two ends."""
    first, second = joint_ends(bodies, joints[row])
    return position_between(joints[row], first, second)
