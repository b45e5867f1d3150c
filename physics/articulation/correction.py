"""Putting right what a hard impact makes of straight-line predictions, by nonlinear Gauss-Seidel.

A limb that whips round in one substep can end past a joint's limit, or beyond a thin wall, where the next contact would
hold it. So each move is measured against the planes and limits that it was solved for, which still know which side it
came from. Only positions change, and only what this substep has done is undone, until the ragdoll comes to rest.
"""

import math

from poseblend.physics.articulation.angles import joint_angles
from poseblend.physics.articulation.equations import (
    Entries,
    Equations,
    Locks,
    System,
    Tallies,
    Unknowns,
    begin,
    has_room,
    weigh,
)
from poseblend.physics.articulation.integration import move_joints
from poseblend.physics.articulation.iteration import find_islands, relax
from poseblend.physics.articulation.jacobians import append_limb, load_ragdoll
from poseblend.physics.articulation.kinematics import centre_of_mass, centre_velocity, place_limbs
from poseblend.physics.articulation.limits import INSET, angle_slopes, begin_limit, is_settling
from poseblend.physics.articulation.mass_matrix import to_speeds
from poseblend.physics.articulation.records import Links, Ragdolls, Touches, Work
from poseblend.physics.bodies.records import DYNAMIC, Bodies
from poseblend.scene.kernel import Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import frame, to_outer
from poseblend.scene.maths.quaternions import quat
from poseblend.scene.maths.vectors import ZERO, Vec, add, add_scaled, dot, length, put, put_at, sub, vec, vec_at

_DEPTH = 0.25  # In radii: how deep a limb may get in something,
_OVERSHOOT = 0.07  # and in radians, how far past a limit.
_DEEPER, _FURTHER = 0.001, 0.005  # Metres and radians that one which is already there may add.
_CLOSE_ENOUGH = 0.001  # Radians short of where it is due, for a joint of a ragdoll that is coming to rest.
_NEAR_LIMIT = 0.5  # Radians. A correction is taken not to turn a joint by more.
_LARGEST_TURN = 0.4  # Radians in one round, for its own straight lines to hold.
_MOST_ROUNDS = 8


@inline
def _is_against_fixed(bodies: Bodies, ragdolls: Ragdolls, touch: Row) -> bool:
    is_fixed = touch.other_body >= 0 and bodies[touch.other_body].type != DYNAMIC and not touch.bounded
    return bool(is_fixed and not ragdolls[touch.ragdoll].resting)


@inline
def _gap_now(ragdoll: Row, link: Row, touch: Row, dt: float) -> tuple[float, Vec]:
    """Beyond its slack; and the point that it is measured from."""
    core = to_outer(frame(ragdoll.limbs[touch.limb].frame), vec(touch.core))
    surface = add_scaled(vec(touch.other_point), vec(touch.other_velocity), dt)
    return dot(sub(core, surface), vec(touch.normal)) - link.radius + touch.slack, core


@inline
def _find_strays(ragdolls: Ragdolls, moving: Ints, links: Links, bodies: Bodies, touches: Touches, dt: float) -> bool:
    found = False
    for row in moving:
        ragdoll = ragdolls[row]
        ragdoll.strays = False
        overshoot, further = (0.0, _CLOSE_ENOUGH) if is_settling(ragdoll) else (_OVERSHOOT, _FURTHER)
        for index in range(1, ragdoll.count):
            link, limb = links[ragdoll.links + index], ragdoll.limbs[index]
            if limb.scratch.widest[0] < math.inf:
                angles = joint_angles(link, quat(limb.relative))
                for axis in range(3):
                    most = max(link.half_range[axis] + overshoot, INSET, limb.scratch.widest[axis] + further)
                    ragdoll.strays |= abs(angles[axis]) > most
        found |= ragdoll.strays
    for at in range(len(touches)):
        touch, ragdoll = touches[at], ragdolls[touches[at].ragdoll]
        if _is_against_fixed(bodies, ragdolls, touch):
            link = links[ragdoll.links + touch.limb]
            if _gap_now(ragdoll, link, touch, dt)[0] < min(-_DEPTH * link.radius, touch.gap + touch.slack - _DEEPER):
                ragdoll.strays = found = True
    return found


@inline
def _hold_limits(system: System, ragdoll: Row, links: Links, factors: Floats) -> None:
    for index in range(1, ragdoll.count):
        link, limb = links[ragdoll.links + index], ragdoll.limbs[index]
        angles = joint_angles(link, quat(limb.relative))
        slopes = angle_slopes(link, quat(limb.relative), angles)
        for axis in range(3):
            widest = limb.scratch.widest[axis]
            is_near = abs(angles[axis]) > widest - _NEAR_LIMIT
            if is_near and begin_limit(system, ragdoll, links, factors, index, slopes, axis):
                equation = system.equations[system.tally.equations - 1]
                equation.push_low, equation.push_high = -widest - angles[axis], widest - angles[axis]


@inline
def hold_strays(
    system: System,
    ragdolls: Ragdolls,
    rows: Ints,
    links: Links,
    factors: Floats,
    bodies: Bodies,
    touches: Touches,
    dt: float,
) -> None:
    """Add the limits and the planes of the ragdolls that stray. Pushes are displacements in them, and not speeds."""
    for row in rows:
        if ragdolls[row].strays:
            _hold_limits(system, ragdolls[row], links, factors)
    for at in range(len(touches)):
        touch, ragdoll = touches[at], ragdolls[touches[at].ragdoll]
        if ragdoll.strays and _is_against_fixed(bodies, ragdolls, touch) and has_room(system, 1):
            (gap, core), equation = _gap_now(ragdoll, links[ragdoll.links + touch.limb], touch, dt), begin(system)
            append_limb(system, equation, ragdoll, links, factors, touch.limb, core, vec(touch.normal), ZERO)
            weigh(system, equation)
            equation.push_low = min(touch.gap + touch.slack, 0.0) - gap


@inline
def pushed_joint_turn(unknowns: Unknowns, ragdoll: Row, links: Links, factors: Floats) -> float:
    """Leave the push on each joint in `values`, and give the largest."""
    values, largest = ragdoll.values, 0.0
    for joint in range(1 + ragdoll.count):
        put_at(values, 3 * joint, vec(unknowns[ragdoll.first_unknown + joint].push))
    to_speeds(ragdoll, links, factors[ragdoll.first_factor :], values)
    for index in range(ragdoll.count):
        largest = max(largest, length(vec_at(values, 3 + 3 * index)))
    return largest


@inline
def move_by_push(ragdoll: Row, links: Links, share: float) -> None:
    """By a share of the push that is in `values`."""
    values, root = ragdoll.values, ragdoll.limbs[0]
    arrival = add_scaled(centre_of_mass(ragdoll, links)[0], centre_velocity(ragdoll, links, values), share)
    move_joints(ragdoll, links, values, share)
    place_limbs(ragdoll, links)
    put(root.frame, add(vec(root.frame), sub(arrival, centre_of_mass(ragdoll, links)[0])))
    place_limbs(ragdoll, links)


@kernel
def correct_positions(
    equations: Equations,
    entries: Entries,
    unknowns: Unknowns,
    locks: Locks,
    lock_factors: Floats,
    tallies: Tallies,
    ragdolls: Ragdolls,
    moving: Ints,
    links: Links,
    work: Work,
    factors: Floats,
    bodies: Bodies,
    touches: Touches,
    dt: float,
    iterations: int,
) -> None:
    """After the ragdolls have moved."""
    system = System(equations, entries, unknowns, locks, lock_factors, tallies[0])
    for _ in range(_MOST_ROUNDS):
        if not _find_strays(ragdolls, moving, links, bodies, touches, dt):
            return
        system.tally.equations = system.tally.entries = 0
        for index in range(len(unknowns)):
            unknowns[index].first = -1
        for row in moving:
            if ragdolls[row].strays:
                load_ragdoll(unknowns, ragdolls[row], links, work, factors)
        hold_strays(system, ragdolls, moving, links, factors, bodies, touches, dt)
        find_islands(system)
        relax(system, iterations, True)
        for row in moving:
            if ragdolls[row].strays:
                largest = pushed_joint_turn(unknowns, ragdolls[row], links, factors)
                move_by_push(ragdolls[row], links, _LARGEST_TURN / max(largest, _LARGEST_TURN))
