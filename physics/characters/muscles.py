"""Following the clip: the velocities that a ragdoll would have if it touched nothing.

Joints and pins are damped springs toward the clip, solved implicitly so that any stiffness is stable. Joint springs
act between limbs, so they leave momentum alone. A pin is a heavy mass that moves with the clip. The impulses that
the clip's own motion takes are fed forward, so even a soft body lags only by what disturbs it.
"""

import math

from poseblend.physics.characters.dynamics import (
    cap_whole_spin,
    factor,
    fill_mass_matrix,
    solve_speeds,
    spin_momentum,
    spread_velocities,
    sum_subtrees,
    weigh_limb,
)
from poseblend.physics.characters.records import FALLEN, PIN, STRENGTH, Links, Ragdolls, capsule
from poseblend.physics.characters.states import shock_left
from poseblend.scene.kernel import Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import frame, to_outer
from poseblend.scene.maths.quaternions import quat, quat_at, rotate, slerp, turn_between
from poseblend.scene.maths.vectors import (
    ZERO,
    Vec,
    add,
    add_scaled,
    capped,
    cross,
    distance,
    dot,
    length,
    lerp,
    put,
    put_at,
    scaled,
    smoothstep,
    sub,
    vec,
    vec_at,
)

_RIGID = 1e4  # A spring at full strength, as a multiple of the mass that it moves.
_DAMPING_RATIO = 0.8
_FASTEST_RETURN, _FASTEST_TURN_BACK = 2.0, 12.0  # Toward the clip, in m/s and rad/s.
_FASTEST_SPIN = 15.0  # Beyond the clip's.
_TOPPLING_SPIN = 2.8  # Whoever is knocked down resists with their legs, and so topples instead of somersaulting.
_LOOSE_DAMPING, _LYING_DAMPING = 2.5, 14.0  # Per second, in a limp joint.
_FOOT_HOLD = 0.93


@inline
def _spring(strength: float, dt: float) -> tuple[float, float]:
    """An implicit spring's weight against the mass that it moves, and its speed per unit of error."""
    if strength >= 1.0:
        return _RIGID, 1.0 / dt
    omega = 11.0 * strength / (1.0 - strength) ** 0.75
    return min(omega * dt * (2.0 * _DAMPING_RATIO + omega * dt), _RIGID), omega / (2.0 * _DAMPING_RATIO + omega * dt)


@inline
def _clip_turn(limb: Row, start: float, end: float, dt: float) -> tuple[Vec, Vec]:
    """The clip's spin at a joint over this substep, and how far the joint is from the clip at its start."""
    earlier, target = quat(limb.earlier_relative), quat(limb.target_relative)
    now = slerp(earlier, target, start) if start > 0.0 else earlier
    return scaled(turn_between(earlier, target), (end - start) / dt), turn_between(quat(limb.relative), now)


@inline
def _foot_hold(ragdoll: Row, links: Links, index: int) -> float:
    """How firmly a foot is planted: it is the lowest in the clip, and its leg has strength and was not hit."""
    own, lowest = 0.0, math.inf
    for each in range(ragdoll.count):
        link = links[ragdoll.links + each]
        if link.foot:
            start, end = capsule(link, frame(ragdoll.limbs[each].target))
            lowest = min(lowest, start[1], end[1])
            own = min(start[1], end[1]) if each == index else own
    hold = (
        _FOOT_HOLD * ragdoll.limbs[0].controls[PIN] * (1.0 - smoothstep((own - lowest) / (0.06 * ragdoll.height) - 0.3))
    )
    while index > 0:
        limb = ragdoll.limbs[index]
        hold *= limb.controls[STRENGTH] * (
            1.0 - smoothstep(8.0 * (limb.shock - ragdoll.limbs[0].shock) * shock_left(ragdoll))
        )
        index = links[ragdoll.links + index].parent
    return float(hold)


@inline
def _gather(ragdoll: Row, links: Links, gravity: Vec, dt: float, start: float, end: float) -> None:
    """Each limb's mass in the first layer of `subtree`. In the second, its momentum and what the clip takes."""
    origin = vec(ragdoll.limbs[0].frame)
    for index in range(ragdoll.count):
        link, limb = links[ragdoll.links + index], ragdoll.limbs[index]
        linear = scaled(add_scaled(vec(limb.linear), gravity, dt), link.mass)
        angular = spin_momentum(link, limb, vec(limb.angular))
        mass = inertia = 0.0
        if index == 0 and ragdoll.pinned > 0.0:
            weight, gain = _spring(ragdoll.pinned, dt)
            mass, inertia = weight * ragdoll.mass, weight * ragdoll.mass * (0.25 * ragdoll.height) ** 2
            spin, error = _clip_turn(limb, start, end, dt)
            spin = add(spin, capped(scaled(error, gain), _FASTEST_TURN_BACK))
            velocity = scaled(sub(vec(limb.target), vec(limb.earlier)), (end - start) / dt)
            lag = sub(lerp(vec(limb.earlier), vec(limb.target), start), origin)
            velocity = add(
                add(velocity, capped(scaled(lag, gain), _FASTEST_RETURN)), cross(spin, sub(vec(limb.centre), origin))
            )
            linear, angular = add_scaled(linear, velocity, mass), add_scaled(angular, spin, inertia)
        elif link.foot and ragdoll.pinned > 0.0:
            weight, gain = _spring(_foot_hold(ragdoll, links, index), dt)
            mass, inertia = 0.5 * weight * ragdoll.mass, 4.0 * weight * link.inertia_across
            place = lerp(
                to_outer(frame(limb.earlier), vec(link.centre)), to_outer(frame(limb.target), vec(link.centre)), start
            )
            velocity = add(vec(limb.clip_linear), capped(scaled(sub(place, vec(limb.centre)), gain), _FASTEST_RETURN))
            spin = add_scaled(
                vec(limb.clip_angular), turn_between(quat_at(limb.frame, 3), quat_at(limb.earlier, 3)), 0.5 * gain
            )
            linear, angular = add_scaled(linear, velocity, mass), add_scaled(angular, spin, inertia)
        weigh_limb(limb.subtree[0], link, limb, origin, mass, inertia)
        arm, sums = sub(vec(limb.centre), origin), limb.subtree[1]
        sums[12] = 0.0
        put_at(sums, 0, linear)
        put_at(sums, 3, add(angular, cross(arm, linear)))
        taken = scaled(add_scaled(scaled(vec(limb.clip_gain), end - start), gravity, -dt), link.mass)
        put_at(sums, 6, taken)
        put_at(
            sums, 9, add(spin_momentum(link, limb, scaled(vec_at(limb.clip_gain, 3), end - start)), cross(arm, taken))
        )
    sum_subtrees(ragdoll, links, 1)


@inline
def _joint_inertias(ragdoll: Row, links: Links) -> None:
    """What each joint has to turn, about its anchor, as the mean over all axes. Left in `speeds[0]`."""
    for index in range(ragdoll.count):
        ragdoll.limbs[index].speeds[0] = 0.0
    for index in range(1, ragdoll.count):
        link, centre, above = links[ragdoll.links + index], vec(ragdoll.limbs[index].centre), index
        while above > 0:
            joint = ragdoll.limbs[above]
            joint.speeds[0] += (
                link.inertia_along + 2.0 * (link.inertia_across + link.mass * distance(centre, vec(joint.frame)) ** 2)
            ) / 3.0
            above = links[ragdoll.links + above].parent


@inline
def _add_springs(ragdoll: Row, links: Links, matrix: Floats, dt: float, start: float, end: float) -> None:
    """Put the joints' springs into the mass matrix, and the momenta to solve for into `scratch`."""
    origin, values, limp = vec(ragdoll.limbs[0].frame), ragdoll.scratch, ragdoll.state == FALLEN
    support = 0.0 if limp else ragdoll.limbs[0].controls[PIN] ** 2
    lain = smoothstep(ragdoll.grounded_time - 0.7) + 3.0 * smoothstep(ragdoll.grounded_time - 2.0) if limp else 0.0
    passive = _LOOSE_DAMPING + _LYING_DAMPING * lain
    put(values, add_scaled(vec(ragdoll.limbs[0].subtree[1]), vec_at(ragdoll.limbs[0].subtree[1], 6), support))
    for index in range(ragdoll.count):
        link, limb = links[ragdoll.links + index], ragdoll.limbs[index]
        sums, anchor = limb.subtree[1], sub(vec(limb.frame), origin)
        help_share = support * (limb.controls[STRENGTH] ** 2 if index else 1.0)
        linear = add_scaled(vec(sums), vec_at(sums, 6), help_share)
        momentum = sub(add_scaled(vec_at(sums, 3), vec_at(sums, 9), help_share), cross(anchor, linear))
        if index:
            strength = 0.0 if limp else limb.controls[STRENGTH] * (1.0 - limb.shock * shock_left(ragdoll))
            weight, gain = _spring(strength, dt)
            spin, error = _clip_turn(limb, start, end, dt)
            goal = add_scaled(
                scaled(add(spin, capped(scaled(error, gain), _FASTEST_TURN_BACK)), weight),
                spin,
                limb.damping * strength,
            )
            momentum = add_scaled(momentum, rotate(quat_at(ragdoll.limbs[link.parent].frame, 3), goal), limb.speeds[0])
            for axis in range(3):
                diagonal = (3 + 3 * index + axis) * ragdoll.width + link.width - 3 + axis
                matrix[diagonal] += (weight + limb.damping + passive * dt * (1.0 - strength)) * limb.speeds[0]
        put_at(values, 3 + 3 * index, momentum)


@inline
def _damp_fast_joints(ragdoll: Row, dt: float, share: float) -> bool:
    """Raise the damping of joints that would spin too fast. Gives whether there were any."""
    found = False
    for index in range(1, ragdoll.count):
        limb = ragdoll.limbs[index]
        speed = length(vec_at(ragdoll.scratch, 3 + 3 * index))
        if speed > 1.1 * _FASTEST_SPIN:
            own = (
                0.0
                if ragdoll.state == FALLEN
                else length(turn_between(quat(limb.earlier_relative), quat(limb.target_relative)))
            )
            excess = speed / (_FASTEST_SPIN + own * share / dt)
            if excess > 1.1:
                limb.damping = (limb.damping + 0.25) * excess - 0.25
                found = True
    return found


@inline
def _take_impulses(ragdoll: Row, links: Links) -> None:
    for index in range(ragdoll.count):
        link, limb = links[ragdoll.links + index], ragdoll.limbs[index]
        put(limb.linear, add_scaled(vec(limb.linear), vec(limb.impulse), 1.0 / link.mass))
        axis, turn = rotate(quat_at(limb.frame, 3), vec(link.axis)), vec(limb.angular_impulse)
        along = dot(turn, axis) * (1.0 / link.inertia_along - 1.0 / link.inertia_across)
        put(limb.angular, add_scaled(add_scaled(vec(limb.angular), turn, 1.0 / link.inertia_across), axis, along))
        put(limb.impulse, ZERO)
        put(limb.angular_impulse, ZERO)
        limb.damping = 0.0


@kernel
def drive_ragdolls(
    ragdolls: Ragdolls,
    moving: Ints,
    links: Links,
    factors: Floats,
    gravity: Floats,
    dt: float,
    start: float,
    end: float,
) -> None:
    """For the substep that runs from share `start` to share `end` of the step. Leaves the velocities in `scratch`."""
    for row in moving:
        ragdoll = ragdolls[row]
        matrix, limp = factors[ragdoll.factor :], ragdoll.state == FALLEN
        ragdoll.pinned = (
            0.0 if limp else ragdoll.limbs[0].controls[PIN] * (1.0 - ragdoll.pin_shock * shock_left(ragdoll))
        )
        _take_impulses(ragdoll, links)
        if ragdoll.pinned == 0.0:
            cap_whole_spin(ragdoll, links, _TOPPLING_SPIN if ragdoll.braced else _FASTEST_SPIN)
            ragdoll.braced = False
        _joint_inertias(ragdoll, links)
        for _ in range(6):
            _gather(ragdoll, links, vec(gravity), dt, start, end)
            fill_mass_matrix(ragdoll, links, matrix)
            _add_springs(ragdoll, links, matrix, dt, start, end)
            factor(ragdoll, links, matrix)
            solve_speeds(ragdoll, links, matrix, ragdoll.scratch)
            if not _damp_fast_joints(ragdoll, dt, end - start):
                break
        spread_velocities(ragdoll, links, ragdoll.scratch)
