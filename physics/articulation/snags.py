"""A grip that goes where a ragdoll cannot follow, as through a floor or behind a wall.

No force would keep both the joint and the contact. So the joint opens, and pulls with a bounded force until the limb
is free to come back.
"""

import math

from poseblend.physics.articulation.kinematics import centre_velocity
from poseblend.physics.articulation.records import Links, Ragdolls
from poseblend.physics.bodies.records import Bodies
from poseblend.physics.joints.measuring import end_motion, is_fixed, joint_ends, opening
from poseblend.physics.joints.records import SPRING, Joints
from poseblend.scene.kernel import Ints, Row, inline, kernel
from poseblend.scene.maths.vectors import ZERO, length

# All are for each kg of the ragdoll.
_SNAGGING_FORCE = 80.0  # N that a moving grip may bear beyond what moves the ragdoll.
_SNAGGED_FORCE, _SNAGGED_TORQUE = 25.0, 1.0  # The most that it then gives: N, and N·m for each metre of height.

_SNAGGING_GAP, _FREE_GAP = 0.01, 0.03  # In heights: what a joint cannot be closed by, and is free again within.
_FREE_SHARE = 0.8  # Of its bound, which it must also be under.
_PAST_BREAKING = 1.05  # A joint that can break pulls until it does.


@inline
def snagged_bounds(joint: Row, end: Row) -> tuple[float, float]:
    """The most force and torque."""
    force, torque = _SNAGGED_FORCE * end.mass, _SNAGGED_TORQUE * end.mass * end.height
    return _past(force, joint.break_force), _past(torque, joint.break_torque)


@inline
def _past(bound: float, breaking: float) -> float:
    return max(bound, _PAST_BREAKING * breaking) if breaking < math.inf else bound


@inline
def _gripped_side(bodies: Bodies, joint: Row) -> int:
    """The end that is on a limb, if the other is on something that no pull moves. Otherwise -1."""
    for side in range(2):
        if joint.limbs[side].yields and is_fixed(bodies, joint, 1 - side) and joint.kind != SPRING and not joint.broken:
            return side
    return -1


@kernel
def find_strains(joints: Joints, on_limbs: Ints, bodies: Bodies, ragdolls: Ragdolls, links: Links, dt: float) -> bool:
    """While `values` still has what the equations changed. Gives whether any joint has begun to strain."""
    found = False
    for row in on_limbs:
        joint = joints[row]
        side = _gripped_side(bodies, joint)
        is_bounded = joint.straining or joint.snagged
        if side >= 0 and not is_bounded and end_motion(bodies, joint, 1 - side, ZERO) != (ZERO, ZERO):
            ragdoll = ragdolls[joint.limbs[side].ragdoll]
            acceleration = length(centre_velocity(ragdoll, links, ragdoll.values)) / dt
            if joint.force / ragdoll.mass - acceleration > _SNAGGING_FORCE:
                joint.straining = found = True
                joint.tension = _SNAGGED_FORCE * ragdoll.mass
                joint.impulses[:] = 0.0
    return found


@kernel
def update_snags(joints: Joints, on_limbs: Ints, bodies: Bodies) -> None:
    """Once joints have been closed as far as they can be."""
    for row in on_limbs:
        joint = joints[row]
        side = _gripped_side(bodies, joint)
        if side < 0:
            joint.snagged = False
            continue
        end, (first, second) = joint.limbs[side], joint_ends(bodies, joint)
        gap, (force, torque) = length(opening(joint, first, second)) / end.height, snagged_bounds(joint, end)
        is_straining = joint.force > _FREE_SHARE * force or joint.torque > _FREE_SHARE * torque
        joint.snagged = (gap > _FREE_GAP or is_straining) if joint.snagged else gap > _SNAGGING_GAP
