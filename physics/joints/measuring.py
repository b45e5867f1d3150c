"""Where a joint's two ends are."""

import math

from poseblend.physics.bodies.records import DYNAMIC, Bodies, velocity_at
from poseblend.physics.joints.records import HINGE, SLIDER, SPRING, Joints
from poseblend.scene.kernel import Row, inline, kernel
from poseblend.scene.maths.poses import Frame, chain, frame, undone
from poseblend.scene.maths.quaternions import inverse, multiply, rotate
from poseblend.scene.maths.vectors import X_AXIS, ZERO, Vec, add, capped, cross, distance, dot, rejected, sub, vec


@inline
def body_at(joint: Row, side: int) -> int:
    return int(joint.second if side else joint.first)


@inline
def has_limb(joint: Row) -> bool:
    return bool(joint.limbs[0].ragdoll >= 0 or joint.limbs[1].ragdoll >= 0)


@inline
def is_dynamic(bodies: Bodies, joint: Row, side: int) -> bool:
    """Whether that end is on a dynamic body."""
    row = body_at(joint, side)
    return bool(row >= 0 and bodies[row].type == DYNAMIC)


@inline
def is_fixed(bodies: Bodies, joint: Row, side: int) -> bool:
    """Whether that end is on something that no pull moves."""
    return bool(joint.limbs[side].ragdoll < 0 and not is_dynamic(bodies, joint, side))


@inline
def end_motion(bodies: Bodies, joint: Row, side: int, point: Vec) -> tuple[Vec, Vec]:
    """The velocity at `point` of what an end is on, and its spin."""
    row, limb = body_at(joint, side), joint.limbs[side]
    if row >= 0:
        return velocity_at(bodies[row], point), vec(bodies[row].angular)
    if limb.ragdoll < 0:
        return ZERO, ZERO
    return add(vec(limb.linear), cross(vec(limb.angular), sub(point, vec(limb.frame)))), vec(limb.angular)


@inline
def _end(bodies: Bodies, row: int, limb: Row, local: Frame) -> Frame:
    if limb.ragdoll >= 0:
        return chain(frame(limb.frame), local)
    return local if row < 0 else chain(chain(frame(bodies[row].frame), undone(frame(bodies[row].mass_frame))), local)


@inline
def joint_ends(bodies: Bodies, joint: Row) -> tuple[Frame, Frame]:
    return (
        _end(bodies, joint.first, joint.limbs[0], frame(joint.first_end)),
        _end(bodies, joint.second, joint.limbs[1], frame(joint.second_end)),
    )


@inline
def opening(joint: Row, first: Frame, second: Frame) -> Vec:
    """How far the second end is from where the first lets it be."""
    gap = sub(second[0], first[0])
    if joint.kind == SPRING:
        return sub(gap, capped(gap, joint.rest_length))
    return rejected(gap, rotate(first[1], X_AXIS)) if joint.kind == SLIDER else gap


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
