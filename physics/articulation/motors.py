"""Following the motor targets: the velocities that a ragdoll would have if it touched nothing.

Joints and pins are damped springs, solved implicitly (stable PD), so any stiffness is stable. Joint springs act between
limbs, and leave momentum alone. A pin is a heavy mass that moves with its place. The impulses that the targets' own
motion takes are fed forward, so even a soft body lags only by what disturbs it.
"""

import math

from poseblend.physics.articulation.effort import note_springs
from poseblend.physics.articulation.kinematics import (
    add_momentum,
    add_whole_spin,
    angular_momentum,
    centre_of_mass,
    put_momentum,
    spin_momentum,
    spread_velocities,
    velocity_from_joints,
)
from poseblend.physics.articulation.mass_matrix import (
    add_to_joint,
    factor,
    fill_mass_matrix,
    solve_speeds,
    weigh_limb,
    whole_inertia,
)
from poseblend.physics.articulation.records import Links, Loads, Motors, Ragdolls, Work
from poseblend.scene.kernel import Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.matrices import solve
from poseblend.scene.maths.poses import frame, to_outer
from poseblend.scene.maths.quaternions import Quat, quat, quat_at, rotate, turn_between, turned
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
    put,
    put_at,
    scaled,
    sub,
    vec,
    vec_at,
)

FASTEST_SPIN = 15.0  # rad/s of a joint, beyond its target's; and of a whole ragdoll.

_RIGID = 1e4  # A spring at full strength, as a multiple of the mass that it moves.
_DAMPING_RATIO = 0.8
_FREQUENCY, _FREQUENCY_RISE = 11.0, 0.75  # A spring of strength s has 11·s / (1 - s)^0.75 rad/s.
_FASTEST_RETURN, _FASTEST_TURN_BACK = 2.0, 12.0  # Toward the targets, in m/s and rad/s.
_LOADED_GAIN = 15.0  # Per second. A motor that has a limit would overshoot if it came back any faster.
_SPIN_TOLERANCE = 1.1  # A joint is damped once it is this many times too fast.
_DAMPING_START = 0.25  # In joint inertias. Without it, scaling up no damping would give none.
_MOST_PASSES = 6


@inline
def _spring(ragdoll: Row, strength: float, dt: float) -> tuple[float, float]:
    """An implicit spring's weight against the mass that it moves, and its speed per unit of error."""
    most_gain = _LOADED_GAIN if ragdoll.loaded else math.inf
    if strength >= 1.0:
        return _RIGID, min(1.0 / dt, most_gain)
    omega = _FREQUENCY * strength / (1.0 - strength) ** _FREQUENCY_RISE
    resistance = 2.0 * _DAMPING_RATIO + omega * dt
    return min(omega * dt * resistance, _RIGID), min(omega / resistance, most_gain)


@inline
def _goal_spin(now: Quat, target: Quat, spin: Vec, gain: float, elapsed: float) -> Vec:
    """`target` is that of the start of the step, `elapsed` seconds ago."""
    error = turn_between(now, turned(target, scaled(spin, elapsed)) if elapsed else target)
    return add(spin, capped(scaled(error, gain), _FASTEST_TURN_BACK))


@inline
def _pull_of_pin(
    ragdoll: Row, limb: Row, own: Row, pin: Row, dt: float, elapsed: float
) -> tuple[float, float, Vec, Vec]:
    """The mass and the inertia that a pin adds to its limb, and their momenta."""
    weight, gain = _spring(ragdoll, pin.strength, dt)
    point = to_outer(frame(limb.frame), vec(pin.point))
    spin = _goal_spin(quat_at(limb.frame, 3), quat(pin.rotation), vec(pin.spin), pin.turn_share * gain, elapsed)
    lag = sub(add_scaled(vec(pin.place), vec(pin.velocity), elapsed), point)
    velocity = add(vec(pin.velocity), capped(scaled(lag, gain), _FASTEST_RETURN))
    velocity = add(velocity, cross(spin, sub(vec(limb.centre), point)))
    mass, inertia = 0.0 if own.pin_slips else weight * pin.mass, weight * pin.inertia
    own.pin_mass, own.pin_inertia = mass, inertia
    put(own.pin_spin, spin)
    put(own.pin_goal, velocity)
    linear = vec(own.pin_impulse) if own.pin_slips else scaled(velocity, mass)
    return mass, inertia, linear, scaled(spin, inertia)


@inline
def _gather_momenta(
    ragdoll: Row, links: Links, work: Work, motors: Motors, gravity: Vec, dt: float, elapsed: float, share: float
) -> None:
    """Weigh each limb with its pin, and sum up the tree its momentum and the impulse that its target takes."""
    origin = vec(ragdoll.limbs[0].frame)
    for index in range(ragdoll.count):
        link, limb, motor = links[ragdoll.links + index], ragdoll.limbs[index], motors[index]
        linear = scaled(add_scaled(vec(limb.linear), gravity, dt), link.mass)
        angular = spin_momentum(link, limb, vec(limb.angular))
        pin_mass = pin_inertia = 0.0
        if motor.pin.strength > 0.0:
            pin_mass, pin_inertia, pin_linear, pin_angular = _pull_of_pin(
                ragdoll, limb, work[index], motor.pin, dt, elapsed
            )
            linear, angular = add(linear, pin_linear), add(angular, pin_angular)
        weigh_limb(link, limb, origin, pin_mass, pin_inertia, work[index].composite)
        arm = sub(vec(limb.centre), origin)
        put_momentum(work[index].momentum, arm, linear, angular)
        needed = scaled(add_scaled(scaled(vec(motor.linear_change), share), gravity, -dt), link.mass)
        needed_angular = spin_momentum(link, limb, scaled(vec(motor.angular_change), share))
        put_momentum(work[index].feed_forward, arm, needed, needed_angular)
    for index in range(ragdoll.count - 1, 0, -1):
        own, parent = work[index], work[links[ragdoll.links + index].parent]
        add_momentum(parent.momentum, own.momentum)
        add_momentum(parent.feed_forward, own.feed_forward)


@inline
def _measure_joint_inertias(ragdoll: Row, links: Links, work: Work, loads: Loads) -> None:
    for index in range(ragdoll.count):
        work[index].joint_inertia = loads[index].inertia if ragdoll.loaded else 0.0
    for index in range(1, ragdoll.count):
        link, centre, above = links[ragdoll.links + index], vec(ragdoll.limbs[index].centre), index
        while above > 0:
            joint = ragdoll.limbs[above]
            across = link.inertia_across + link.mass * distance(centre, vec(joint.frame)) ** 2
            work[above].joint_inertia += (link.inertia_along + 2.0 * across) / 3.0
            above = links[ragdoll.links + above].parent


@inline
def _add_springs(
    ragdoll: Row, links: Links, work: Work, motors: Motors, matrix: Floats, dt: float, elapsed: float
) -> None:
    """Put the joints' springs on the matrix's diagonal, and the momenta to solve for into `values`."""
    origin = vec(ragdoll.limbs[0].frame)
    for index in range(ragdoll.count):
        link, limb, motor = links[ragdoll.links + index], ragdoll.limbs[index], motors[index]
        own, anchor = work[index], sub(vec(limb.frame), origin)
        linear = add_scaled(vec(own.momentum.linear), vec(own.feed_forward.linear), motor.feed_forward)
        angular = add_scaled(vec(own.momentum.angular), vec(own.feed_forward.angular), motor.feed_forward)
        momentum = sub(angular, cross(anchor, linear))
        if index == 0:
            put(ragdoll.values, linear)
        else:
            weight, gain = _spring(ragdoll, motor.strength, dt)
            goal = scaled(vec(motor.spin), own.extra_damping * motor.strength)
            if weight > 0.0:
                spin = _goal_spin(quat(limb.relative), quat(motor.rotation), vec(motor.spin), gain, elapsed)
                goal = add_scaled(goal, spin, weight)
            goal = rotate(quat_at(ragdoll.limbs[link.parent].frame, 3), goal)
            momentum = add_scaled(momentum, goal, own.joint_inertia)
            resistance = weight + own.extra_damping + ragdoll.joint_damping * dt * (1.0 - motor.strength)
            own.joint_weight = resistance * own.joint_inertia
            put(own.joint_momentum, scaled(goal, own.joint_inertia))
            add_to_joint(ragdoll, link, index, matrix, own.joint_weight)
        put_at(ragdoll.values, 3 + 3 * index, momentum)


@inline
def _damp_fast_joints(ragdoll: Row, work: Work, motors: Motors) -> bool:
    """Raise the damping of joints that would spin too fast. Gives whether there were any."""
    found = False
    for index in range(1, ragdoll.count):
        own = work[index]
        excess = length(vec_at(ragdoll.values, 3 + 3 * index)) / (FASTEST_SPIN + length(vec(motors[index].spin)))
        if excess > _SPIN_TOLERANCE:
            own.extra_damping = (own.extra_damping + _DAMPING_START) * excess - _DAMPING_START
            found = True
    return found


@inline
def _limit_pins(ragdoll: Row, links: Links, work: Work, motors: Motors, dt: float) -> bool:
    """Let pins slip that would pull harder than they may. Gives whether there were any."""
    found = False
    for index in range(ragdoll.count):
        pin = motors[index].pin
        if pin.strength > 0.0 and pin.max_force < math.inf and not work[index].pin_slips:
            velocity = velocity_from_joints(ragdoll, links, ragdoll.values, index)
            impulse = scaled(sub(vec(work[index].pin_goal), velocity), work[index].pin_mass)
            if length(impulse) > pin.max_force * dt:
                put(work[index].pin_impulse, capped(impulse, pin.max_force * dt))
                work[index].pin_slips = found = True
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


@inline
def _limit_tumble(ragdoll: Row, links: Links, work: Work) -> None:
    """Without changing the velocity of the centre of mass."""
    centre = centre_of_mass(ragdoll, links)[0]
    spin = solve(whole_inertia(ragdoll, links, work, centre), angular_momentum(ragdoll, links))
    if length(spin) > ragdoll.max_tumble:
        add_whole_spin(ragdoll, centre, sub(capped(spin, ragdoll.max_tumble), spin))


@kernel
def drive_ragdolls(
    ragdolls: Ragdolls,
    moving: Ints,
    links: Links,
    work: Work,
    all_motors: Motors,
    all_loads: Loads,
    factors: Floats,
    gravity: Floats,
    dt: float,
    substep: int,
    substeps: int,
) -> None:
    """For one substep, of `dt` seconds. Leaves the joints' velocities in `driven`."""
    elapsed = substep * dt
    for row in moving:
        ragdoll = ragdolls[row]
        matrix, motors = factors[ragdoll.first_factor :], all_motors[ragdoll.first_motor :]
        ragdoll.pinned = False
        for index in range(ragdoll.count):
            ragdoll.pinned |= motors[index].pin.strength > 0.0
            work[index].extra_damping, work[index].pin_slips = 0.0, False
        _take_impulses(ragdoll, links)
        if not ragdoll.pinned:
            _limit_tumble(ragdoll, links, work)
        _measure_joint_inertias(ragdoll, links, work, all_loads[ragdoll.first_motor :])
        for _ in range(_MOST_PASSES):
            _gather_momenta(ragdoll, links, work, motors, vec(gravity), dt, elapsed, 1.0 / substeps)
            fill_mass_matrix(ragdoll, links, work, matrix)
            _add_springs(ragdoll, links, work, motors, matrix, dt, elapsed)
            factor(ragdoll, links, matrix)
            solve_speeds(ragdoll, links, matrix, ragdoll.values)
            if not (_limit_pins(ragdoll, links, work, motors, dt) or _damp_fast_joints(ragdoll, work, motors)):
                break
        spread_velocities(ragdoll, links, ragdoll.values)
        for index in range(3 + 3 * ragdoll.count):
            ragdoll.driven[index] = ragdoll.values[index]
        if ragdoll.loaded:
            note_springs(ragdoll, work, motors, all_loads[ragdoll.first_motor :])
