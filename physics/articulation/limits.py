"""Joint limits as equations."""

import math

from poseblend.physics.articulation.angles import joint_angles
from poseblend.physics.articulation.equations import System, begin, has_room, put_padded, weigh
from poseblend.physics.articulation.jacobians import append_jacobian
from poseblend.physics.articulation.records import Links, Motors
from poseblend.scene.kernel import Floats, Row, inline
from poseblend.scene.maths.matrices import Mat
from poseblend.scene.maths.quaternions import Quat, multiply, quat, quat_at, rotate, turned
from poseblend.scene.maths.vectors import ZERO, Vec, length, scaled, sub, vec

_NUDGE = 1e-6  # Half the turn, in radians, by which gradients are measured.
_STEEPEST_GRADIENT = 10.0  # Past this the angles are near their singularity, and no guide.
_LEAST_LEEWAY = 0.2  # A motor with less is held to the limits, wherever its target goes.
_WIDEST_SWING, _WIDEST_TWIST = 2.2, 2.6  # Radians. The angles of a target that is further out mean little.
_TARGET_ROOM = 0.03  # Radians beyond a target that is past a limit.
_MARGIN = 0.02  # Radians from a limit, within which it gets an equation whatever the speed.
_LOOSE_SPIN, _WHIP_SPIN = 4.0, 8.0  # What a contact may add to a limp joint: rad/s, and that per m/s of the ragdoll.
INSET = 0.0175  # Radians short of its limit that a settling joint stops at, so that what it gives leaves it inside.
_TOLERANCE = 0.01  # Radians past that stop that are left alone.
_RECOVERY = 0.5  # The share of the rest that is pushed out in one substep,
_RECOVERY_SPIN, _RECOVERY_PER_SPEED = 0.7, 4.0  # at no more than this: rad/s, and that per m/s of the ragdoll.
_SETTLING_SPEED = 0.4  # Heights per second. A slower limp ragdoll is coming to rest,
_SETTLING_SPIN = 0.3  # and its joints must come back inside at this many rad/s, even if its limbs then overlap.


@inline
def is_settling(ragdoll: Row) -> bool:
    return bool(ragdoll.passive and ragdoll.fastest < _SETTLING_SPEED * ragdoll.height)


@inline
def _stops(link: Row, inset: float) -> Vec:
    x, y, z = vec(link.half_range)
    return max(x - inset, 0.0), max(y - inset, 0.0), max(z - inset, 0.0)


@inline
def _slope(link: Row, relative: Quat, angles: Vec, nudge: Quat) -> Vec:
    return scaled(sub(joint_angles(link, multiply(nudge, relative)), angles), 0.5 / _NUDGE)


@inline
def angle_slopes(link: Row, relative: Quat, angles: Vec) -> Mat:
    """How a joint's angles change as it turns about each of its parent's axes."""
    return (
        _slope(link, relative, angles, (_NUDGE, 0.0, 0.0, 1.0)),
        _slope(link, relative, angles, (0.0, _NUDGE, 0.0, 1.0)),
        _slope(link, relative, angles, (0.0, 0.0, _NUDGE, 1.0)),
    )


@inline
def begin_limit(
    system: System, ragdoll: Row, links: Links, factors: Floats, index: int, slopes: Mat, axis: int
) -> bool:
    """Add an equation on one angle of a joint, if that can be done."""
    link, gradient = links[ragdoll.links + index], (slopes[0][axis], slopes[1][axis], slopes[2][axis])
    if length(gradient) > _STEEPEST_GRADIENT or not has_room(system, 1):
        return False
    row = system.entries[system.tally.entries :][: link.width // 3]
    for above in range(len(row) - 1):
        put_padded(row[above].value, ZERO)
    put_padded(row[-1].value, rotate(quat_at(ragdoll.limbs[link.parent].frame, 3), gradient))
    equation = begin(system)
    append_jacobian(system, equation, ragdoll, link, factors)
    weigh(system, equation)
    return True


@inline
def add_limits(
    system: System, ragdoll: Row, links: Links, motors: Motors, factors: Floats, dt: float, step: float
) -> None:
    """`dt` is the substep's length, and `step` that of the step which the motor targets span."""
    inset, due_back = (INSET, _SETTLING_SPIN * dt) if is_settling(ragdoll) else (0.0, 0.0)
    for index in range(1, ragdoll.count):
        link, limb, motor = links[ragdoll.links + index], ragdoll.limbs[index], motors[ragdoll.first_motor + index]
        relative, driven = quat(limb.relative), motor.leeway > _LEAST_LEEWAY
        angles, half = joint_angles(link, relative), _stops(link, 0.0 if driven else inset)
        for axis in range(3):
            limb.scratch.limits[axis] = -1
            limb.scratch.widest[axis] = math.inf if driven else max(half[axis], abs(angles[axis]) - due_back)
        spin = length(vec(limb.scratch.joint_spin))
        margin = _MARGIN + dt * (spin + (0.0 if driven else _LOOSE_SPIN + _WHIP_SPIN * ragdoll.fastest))
        if min(half[0] - abs(angles[0]), half[1] - abs(angles[1]), half[2] - abs(angles[2])) > margin:
            continue
        # A target may go where it likes, so the limits of a joint that follows one take it in.
        target = joint_angles(link, turned(quat(motor.rotation), scaled(vec(motor.spin), step))) if driven else ZERO
        if max(abs(target[0]), abs(target[2])) > _WIDEST_SWING or abs(target[1]) > _WIDEST_TWIST:
            continue
        room = _TARGET_ROOM + 0.5 * spin * dt if driven else 0.0
        slopes, measured = (ZERO, ZERO, ZERO), False
        for axis in range(3):
            under = min(-half[axis], target[axis] - room) - angles[axis]
            over = max(half[axis], target[axis] + room) - angles[axis]
            if under < -margin and over > margin:
                continue
            if not measured:
                measured = True
                slopes = angle_slopes(link, relative, angles)
            if not begin_limit(system, ragdoll, links, factors, index, slopes, axis):
                continue
            limb.scratch.limits[axis] = system.tally.equations - 1
            equation = system.equations[system.tally.equations - 1]
            equation.low, equation.high = min(under, 0.0) / dt, max(over, 0.0) / dt
            if not driven:
                fastest = _RECOVERY_SPIN + _RECOVERY_PER_SPEED * ragdoll.fastest
                equation.push_low = min(_RECOVERY * (under - _TOLERANCE) / dt, fastest)
                equation.push_high = max(_RECOVERY * (over + _TOLERANCE) / dt, -fastest)
