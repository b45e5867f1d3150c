"""Moves a group of bodies through a substep, at a cost that grows with their number and no faster.

Their contacts are solved together. Where the paths that result lead two bodies into each other, the contacts of that
moment are added as speculative ones, and all is solved again. What still collides after a few rounds stops short.
"""

from poseblend.physics.bodies.continuous.contacts import (
    CONTACTS_PER_BODY,
    SLOP,
    SPARE_CONTACTS,
    YIELDING,
    Contacts,
    add_contacts,
)
from poseblend.physics.bodies.continuous.impacts import Scratch
from poseblend.physics.bodies.continuous.loads import Loads, keep_loads, resist_rolling, take_loads
from poseblend.physics.bodies.continuous.manifolds import MARGIN
from poseblend.physics.bodies.continuous.paths import (
    Moves,
    Surroundings,
    next_neighbour,
    outer_radius,
    path_of,
    place_at,
    set_path,
    swept_box,
    swing_rate,
    trusted_between,
)
from poseblend.physics.bodies.continuous.response import carrier_of, energy_of, limit_energy, note_impacts
from poseblend.physics.bodies.continuous.solver import solve, weigh
from poseblend.physics.bodies.continuous.speculation import IMPACT_SHARE, ROUNDS, check_paths, owner_first
from poseblend.physics.bodies.records import DYNAMIC
from poseblend.scene.kernel import Ints, inline
from poseblend.scene.maths.poses import frame
from poseblend.scene.maths.vectors import Vec, add_scaled, length, put, vec

_LATER_SHARE = 0.3  # The share of the passes of its first solve that a group gets in later ones.
_SQUEEZED_EFFORT = 2.0  # And the same for a squeezed one.
_BLOW_SPEED, _BLOW_MASS_RATIO, _BLOW_EFFORT = 3.0, 40.0, 8.0  # The first is in m/s.
_PUSH_SHARE = 0.4  # The share of an overlap that is undone in a substep,
_RESTING_DEPTH = 1e-4  # past this many metres.
_PRECISION, _PATH_PRECISION = 3e-5, 1e-3  # m/s to which velocities and paths are solved.
_SQUEEZED = 0.01  # m/s by which the solver has failed to settle.


@inline
def list_group_contacts(around: Surroundings, group: Ints, gravity: Vec, dt: float, scratch: Scratch) -> int:
    """List and count those at the start, and let the group fall freely. -1 if there are too many, and it does not."""
    (bodies, moves, data), (manifolds, contacts, _), count = around[:3], scratch, 0
    room = contacts[: CONTACTS_PER_BODY * len(group) + SPARE_CONTACTS]
    for row in group:
        put(moves[row].saved_linear, vec(moves[row].linear))
        put(moves[row].saved_angular, vec(moves[row].angular))
        put(moves[row].linear, add_scaled(vec(bodies[row].linear), gravity, dt))
        put(moves[row].angular, vec(bodies[row].angular))
    for row in group:
        centre, half = swept_box(data, bodies[row], path_of(moves, row, 0.0), 0.0, MARGIN)
        leaf, other = next_neighbour(around, row, -1, centre, half)
        while leaf >= 0 and count < len(room):
            if (moves[other].grouped or bodies[other].type != DYNAMIC) and owner_first(around, row, other)[0] == row:
                depth = 2.0 * IMPACT_SHARE * trusted_between(bodies[row], bodies[other])
                count = add_contacts(around, (row, other), 0.0, depth, manifolds, room, count)
            leaf, other = next_neighbour(around, row, leaf, centre, half)
    if count < len(room):
        return count
    _swap_velocities(moves, group)
    return -1


@inline
def _swap_velocities(moves: Moves, group: Ints) -> None:
    for row in group:
        move = moves[row]
        linear, angular = vec(move.saved_linear), vec(move.saved_angular)
        put(move.saved_linear, vec(move.linear))
        put(move.saved_angular, vec(move.angular))
        put(move.linear, linear)
        put(move.angular, angular)


@inline
def _find_paths(around: Surroundings, group: Ints, contacts: Contacts, dt: float, squeezed: bool) -> None:
    """Save the velocities, and change them to undo overlaps too (split impulse).

    The bodies weigh alike in this, which settles quickly. If light ones are `squeezed` so hard that their true masses
    did not settle, that is also how the velocities are finished.
    """
    bodies, moves = around[:2]
    weigh(bodies, moves, group, contacts, True)
    for index in range(len(contacts)):
        contacts[index].saved_impulse, contacts[index].impulse = contacts[index].impulse, 0.0
    if squeezed:
        solve(moves, group, contacts, False, _PATH_PRECISION, _SQUEEZED_EFFORT)
    for row in group:
        put(moves[row].saved_linear, vec(moves[row].linear))
        put(moves[row].saved_angular, vec(moves[row].angular))
    for index in range(len(contacts)):
        contacts[index].least_speed += _PUSH_SHARE * max(-contacts[index].gap - _RESTING_DEPTH, 0.0) / dt
    solve(moves, group, contacts, False, _PATH_PRECISION, _LATER_SHARE)
    for index in range(len(contacts)):
        contacts[index].impulse = contacts[index].saved_impulse
    for row in group:
        swing = swing_rate(around[2], bodies[row], vec(moves[row].angular)) * outer_radius(bodies[row])
        moves[row].travel = (length(vec(moves[row].linear)) + swing) * dt


@inline
def _blow_effort(around: Surroundings, contacts: Contacts) -> float:
    """The effort for a heavy body that strikes a light one, or 0. With less it would glance off a level stack."""
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.firmness == YIELDING and contact.closing > _BLOW_SPEED:
            mass, other_mass = around[0][contact.body].mass, around[0][contact.other].mass
            if max(mass, other_mass) > _BLOW_MASS_RATIO * min(mass, other_mass):
                return _BLOW_EFFORT
    return 0.0


@inline
def _end_impacts(around: Surroundings, group: Ints, contacts: Contacts, bounce_speed: float, energy: float) -> None:
    """Bodies that have closed their gaps stop closing, or bounce."""
    (bodies, moves), struck, bounces = around[:2], False, False
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.impulse > 0.0 and contact.closing > bounce_speed:
            struck |= contact.gap > MARGIN or contact.restitution > 0.0
            bounces |= contact.restitution > 0.0
            contact.least_speed = contact.restitution * contact.closing
    if struck:
        solve(moves, group, contacts, True, _PRECISION, max(_LATER_SHARE, _blow_effort(around, contacts)))
    if bounces:
        limit_energy(bodies, moves, group, carrier_of(contacts), energy)


@inline
def _prepare(around: Surroundings, group: Ints, contacts: Contacts, dt: float) -> None:
    weigh(around[0], around[1], group, contacts, False)
    for index in range(len(contacts)):
        contacts[index].least_speed = -max(contacts[index].gap + SLOP, 0.0) / dt


@inline
def move_group(
    around: Surroundings,
    group: Ints,
    count: int,
    dt: float,
    bounce_speed: float,
    effort: float,
    scratch: Scratch,
    loads: tuple[Loads, Loads],
    listed: tuple[int, int],
) -> tuple[int, int]:
    """Leave the moves of a group that has `count` contacts with their last places and velocities.

    `loads` are those of the last substep and of this one. `listed` counts the impacts and the new loads, as it gives.
    """
    (bodies, moves), (manifolds, contacts, impacts), standing = around[:2], scratch, count
    room = contacts[: CONTACTS_PER_BODY * len(group) + SPARE_CONTACTS]
    energy = energy_of(bodies, moves, group, carrier_of(room[:count]))
    for row in group:
        moves[row].due, moves[row].cuts = ROUNDS, 0
    turn, collides, solved = 0, True, -1
    while collides:
        if count > solved:
            if turn > 0:
                _swap_velocities(moves, group)
            _prepare(around, group, room[:count], dt)
            if turn == 0:
                take_loads(moves, room[:count], loads[0])
                resist_rolling(moves, room[:count])
            share = max(_LATER_SHARE if turn else 1.0, _blow_effort(around, room[:count]) / effort)
            unsettled, solved = solve(moves, group, room[:count], True, _PRECISION / effort**2, share * effort), count
            _find_paths(around, group, room[:count], dt, unsettled > _SQUEEZED)
        collides, count = check_paths(around, group, dt, turn, manifolds, room, count)
        turn = turn + 1 if count > solved else max(turn + 1, ROUNDS)
    kept = keep_loads(room[:standing], loads[1], listed[1])
    _swap_velocities(moves, group)
    _prepare(around, group, room[:count], dt)
    _end_impacts(around, group, room[:count], bounce_speed, energy)
    for row in group:
        move = moves[row]
        end = place_at((frame(move.start), vec(move.saved_linear), vec(move.saved_angular)), dt)
        set_path(move, (end, vec(move.linear), vec(move.angular)), dt)
        bodies[row].settling = standing > 0
    return note_impacts(room[:count], impacts, listed[0]), kept
