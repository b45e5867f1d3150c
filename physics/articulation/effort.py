"""The motors of a loaded ragdoll, which feel what joints and contacts do to it, and have only so much to give.

A spring of weight W and goal g answers a velocity v with the impulse W·(g - v). Other ragdolls get that before the
equations are solved, and are limp in them. A loaded one keeps W in its mass matrix, so a wrist holds up a sword. Where
the impulse would pass its limit, W is lowered until it does not (iteratively reweighted least squares).
"""

from poseblend.physics.articulation.equations import Unknowns
from poseblend.physics.articulation.jacobians import load_speeds
from poseblend.physics.articulation.kinematics import add_momentum, put_momentum, velocity_from_joints
from poseblend.physics.articulation.mass_matrix import (
    add_to_joint,
    factor,
    fill_mass_matrix,
    solve_speeds,
    to_speeds,
    weigh_limb,
)
from poseblend.physics.articulation.records import (
    JOINT_SPRING,
    PIN_SPRING,
    PIN_TURN_SPRING,
    Links,
    Loads,
    Motors,
    Ragdolls,
    Work,
)
from poseblend.scene.kernel import Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import frame, to_outer
from poseblend.scene.maths.vectors import (
    ZERO,
    Vec,
    add,
    add_scaled,
    cross,
    distance,
    put,
    put_at,
    scaled,
    sub,
    vec,
    vec_at,
)

_LEAST_SLIP = 0.05  # rad/s or m/s at which even a rigid spring gives way under its limit.
_OVERLOAD = 1.5  # A spring that gave this many times its limit calls for solving again.


@kernel
def take_forces(ragdolls: Ragdolls, loaded: Ints, loads: Loads, dt: float) -> None:
    """Before the motors drive them."""
    for row in loaded:
        ragdoll = ragdolls[row]
        for index in range(ragdoll.count):
            limb, load = ragdoll.limbs[index], loads[ragdoll.first_motor + index]
            arm = sub(to_outer(frame(limb.frame), vec(load.point)), vec(limb.centre))
            torque = add(vec(load.torque), cross(arm, vec(load.force)))
            put(limb.impulse, add_scaled(vec(limb.impulse), vec(load.force), dt))
            put(limb.angular_impulse, add_scaled(vec(limb.angular_impulse), torque, dt))


@inline
def _note(load: Row, spring: int, weight: float, lag: Vec) -> None:
    load.weights[spring] = weight
    put_at(load.lags, 3 * spring, lag)


@inline
def note_springs(ragdoll: Row, work: Work, motors: Motors, loads: Loads) -> None:
    """Once the motors have driven it. `motors` and `loads` are its own."""
    for index in range(ragdoll.count):
        own, limb, load = work[index], ragdoll.limbs[index], loads[index]
        for spring in range(3):
            _note(load, spring, 0.0, ZERO)
        if index and own.joint_weight > 0.0:
            goal = scaled(vec(own.joint_momentum), 1.0 / own.joint_weight)
            _note(load, JOINT_SPRING, own.joint_weight, sub(goal, vec(limb.scratch.joint_spin)))
        if motors[index].pin.strength > 0.0:
            _note(load, PIN_SPRING, own.pin_mass, sub(vec(own.pin_goal), vec(limb.linear)))
            _note(load, PIN_TURN_SPRING, own.pin_inertia, sub(vec(own.pin_spin), vec(limb.angular)))


@inline
def _weight(ragdoll: Row, load: Row, index: int, spring: int, dt: float) -> float:
    """That at which a spring gives no more than its limit, if it gives way as it last did."""
    return float(
        min(load.weights[spring], load.limits[spring] * dt / max(ragdoll.slips[3 * index + spring], _LEAST_SLIP))
    )


@inline
def _withheld(load: Row, spring: int, weight: float) -> Vec:
    """The impulse that takes back what the motors gave beyond this weight."""
    return scaled(vec_at(load.lags, 3 * spring), weight - load.weights[spring])


@inline
def _weigh_with_pins(ragdoll: Row, links: Links, work: Work, loads: Loads, dt: float) -> None:
    """Weigh each limb, and sum up the tree the momentum that it is to lose.

    A pull through a limb is a spring on its turning, as in `tension.py`. That is taken implicitly here, which damps it.
    """
    origin = vec(ragdoll.limbs[0].frame)
    for index in range(ragdoll.count):
        limb, load = ragdoll.limbs[index], loads[index]
        mass, inertia = (
            _weight(ragdoll, load, index, PIN_SPRING, dt),
            _weight(ragdoll, load, index, PIN_TURN_SPRING, dt),
        )
        damping = max(dt * dt * load.tension - _weight(ragdoll, load, index, JOINT_SPRING, dt), 0.0)
        added = inertia + damping + load.welded_inertia
        weigh_limb(links[ragdoll.links + index], limb, origin, mass, added, work[index].composite)
        angular = add_scaled(_withheld(load, PIN_TURN_SPRING, inertia), vec(limb.angular), -damping)
        if load.welded_inertia:
            angular = add_scaled(angular, sub(vec(load.welded_spin), vec(limb.angular)), load.welded_inertia)
        put_momentum(work[index].momentum, sub(vec(limb.centre), origin), _withheld(load, PIN_SPRING, mass), angular)
    for index in range(ragdoll.count - 1, 0, -1):
        add_momentum(work[links[ragdoll.links + index].parent].momentum, work[index].momentum)


@kernel
def load_with_springs(
    unknowns: Unknowns,
    ragdolls: Ragdolls,
    loaded: Ints,
    links: Links,
    work: Work,
    all_loads: Loads,
    factors: Floats,
    dt: float,
) -> None:
    """Factor each mass matrix with its springs, and give the solver the velocities that those leave."""
    for row in loaded:
        ragdoll = ragdolls[row]
        matrix, loads, values = factors[ragdoll.first_factor :], all_loads[ragdoll.first_motor :], ragdoll.values
        _weigh_with_pins(ragdoll, links, work, loads, dt)
        fill_mass_matrix(ragdoll, links, work, matrix)
        put(values, vec(work[0].momentum.linear))
        for index in range(ragdoll.count):
            lost, anchor = work[index].momentum, sub(vec(ragdoll.limbs[index].frame), vec(ragdoll.limbs[0].frame))
            weight = _weight(ragdoll, loads[index], index, JOINT_SPRING, dt)
            add_to_joint(ragdoll, links[ragdoll.links + index], index, matrix, weight)
            momentum = sub(vec(lost.angular), cross(anchor, vec(lost.linear)))
            put_at(values, 3 + 3 * index, add(momentum, _withheld(loads[index], JOINT_SPRING, weight)))
        factor(ragdoll, links, matrix)
        solve_speeds(ragdoll, links, matrix, values)
        for index in range(3 + 3 * ragdoll.count):
            values[index] += ragdoll.driven[index]
        load_speeds(unknowns, ragdoll, links, matrix, values)


@inline
def _spin_from_joints(ragdoll: Row, links: Links, speeds: Floats, index: int) -> Vec:
    spin = ZERO
    while index >= 0:
        spin, index = add(spin, vec_at(speeds, 3 + 3 * index)), links[ragdoll.links + index].parent
    return spin


@kernel
def note_slips(
    unknowns: Unknowns, ragdolls: Ragdolls, loaded: Ints, links: Links, loads: Loads, factors: Floats, dt: float
) -> bool:
    """Once the equations are solved. Gives whether some spring gave far more than its limit."""
    overloaded = False
    for row in loaded:
        ragdoll = ragdolls[row]
        change = ragdoll.values
        for joint in range(1 + ragdoll.count):
            put_at(change, 3 * joint, vec(unknowns[ragdoll.first_unknown + joint].speed))
        to_speeds(ragdoll, links, factors[ragdoll.first_factor :], change)
        for index in range(3 + 3 * ragdoll.count):
            change[index] -= ragdoll.driven[index]
        for index in range(ragdoll.count):
            load = loads[ragdoll.first_motor + index]
            changes = (
                vec_at(change, 3 + 3 * index),
                velocity_from_joints(ragdoll, links, change, index),
                _spin_from_joints(ragdoll, links, change, index),
            )
            for spring in range(3):
                slip = distance(vec_at(load.lags, 3 * spring), changes[spring]) if load.weights[spring] else 0.0
                overloaded |= _weight(ragdoll, load, index, spring, dt) * slip > _OVERLOAD * load.limits[spring] * dt
                ragdoll.slips[3 * index + spring] = slip
    return overloaded
