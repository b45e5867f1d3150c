"""Moves a lone body through a substep, from each impact to the next."""

from poseblend.physics.bodies.continuous.contacts import SLOP, SPARE_CONTACTS, Contacts, add_contacts
from poseblend.physics.bodies.continuous.manifolds import MARGIN, Manifolds
from poseblend.physics.bodies.continuous.paths import (
    Range,
    Surroundings,
    first_fixed_impact,
    next_neighbour,
    path_of,
    relative_speed,
    set_path,
    swept_box,
    time_of_impact,
    trusted_between,
    trusted_depth,
)
from poseblend.physics.bodies.continuous.response import Impacts, carrier_of, energy_of, limit_energy, note_impacts
from poseblend.physics.bodies.continuous.solver import solve, weigh
from poseblend.physics.bodies.records import DYNAMIC
from poseblend.scene.kernel import Ints, inline
from poseblend.scene.maths.poses import frame
from poseblend.scene.maths.vectors import ZERO, put, scaled, vec

_IMPACT_SHARE = 0.2  # The share of its trusted depth at which a body has an impact.
_LEEWAY_SHARE = 0.25  # The share of that by which a body that is already deeper may sink further.
_PUSH_SHARE = 0.3  # The share of a deep overlap that is undone at a time.
_PRECISION = 1e-6  # m/s to which the speeds of contacts are solved.
_INSTANT = 1e-9  # Seconds in which overlaps are undone, so that nothing else moves meanwhile.
_MOST_IMPACTS = 32  # In one substep. After that the body waits where it is for the next.

Scratch = tuple[Manifolds, Contacts, Impacts]


@inline
def _first_dynamic_impact(around: Surroundings, row: int, time: float, seconds: float) -> float:
    """When a fast body is just inside a dynamic one. The two are a group in the next substep."""
    (bodies, moves, data), path = around[:3], path_of(around[1], row, time)
    centre, half = swept_box(data, bodies[row], path, seconds, 0.0)
    leaf, other = next_neighbour(around, row, -1, centre, half)
    while leaf >= 0:
        other_path, depth = path_of(moves, other, time), trusted_between(bodies[row], bodies[other])
        fast = relative_speed(data, bodies[row], path, bodies[other], other_path) * seconds > bodies[row].inner_radius
        if fast and bodies[other].type == DYNAMIC and not moves[row].crowded:
            seconds = time_of_impact(data, bodies[row], path, bodies[other], other_path, seconds, depth, depth)
        leaf, other = next_neighbour(around, row, leaf, centre, half)
    return seconds


@inline
def _push_out(around: Surroundings, alone: Ints, contacts: Contacts, time: float, most: float, depths: Range) -> None:
    """Undo up to `most` metres of each overlap with no gain of velocity (split impulse), as far as the way is free."""
    moves, row = around[1], alone[0]
    move, (place, linear, angular) = moves[row], path_of(moves, row, time)
    set_path(move, (place, ZERO, ZERO), time)
    for index in range(len(contacts)):
        contacts[index].least_speed = min(-contacts[index].gap - SLOP, most)
        put(contacts[index].surface_velocity, ZERO)
    solve(moves, alone, contacts, False, _PRECISION, 1.0)
    pushed = frame(move.start), scaled(vec(move.linear), 1.0 / _INSTANT), scaled(vec(move.angular), 1.0 / _INSTANT)
    set_path(move, pushed, time)
    end = time + first_fixed_impact(around, row, time, _INSTANT, depths)
    set_path(move, (path_of(moves, row, end)[0], linear, angular), time)


@inline
def _collide(around: Surroundings, alone: Ints, contacts: Contacts, seconds: float, bounce_speed: float) -> None:
    """Give a body the velocity at which it closes no more than its gaps in `seconds`, or bounces if it is fast."""
    (bodies, moves), bounces, carrier = around[:2], False, carrier_of(contacts)
    for index in range(len(contacts)):
        contact = contacts[index]
        contact.least_speed = -max(contact.gap + SLOP, 0.0) / seconds
        if contact.restitution > 0.0 and contact.closing > max(bounce_speed, -contact.least_speed):
            contact.least_speed, bounces = contact.restitution * contact.closing, True
    energy = energy_of(bodies, moves, alone, carrier)
    solve(moves, alone, contacts, True, _PRECISION, 1.0)
    if bounces:
        limit_energy(bodies, moves, alone, carrier, energy)


@inline
def move_alone(around: Surroundings, alone: Ints, dt: float, bounce_speed: float, scratch: Scratch, noted: int) -> int:
    """Leave the move of the one row in `alone` with its last place and velocity. Gives the new count of impacts."""
    (bodies, moves, data), (manifolds, contacts, impacts), row = around[:3], scratch, alone[0]
    room = contacts[:SPARE_CONTACTS]
    trusted, time, pushed = trusted_depth(bodies[row]), 0.0, False
    depths = _IMPACT_SHARE * trusted, _LEEWAY_SHARE * _IMPACT_SHARE * trusted
    for _ in range(2 * _MOST_IMPACTS):
        count, deepest = 0, 0.0
        centre, half = swept_box(data, bodies[row], path_of(moves, row, time), 0.0, MARGIN)
        leaf, other = next_neighbour(around, row, -1, centre, half)
        while leaf >= 0:
            if bodies[other].type != DYNAMIC:
                count = add_contacts(around, (row, other), time, 2.0 * depths[0], manifolds, room, count)
            leaf, other = next_neighbour(around, row, leaf, centre, half)
        touching = contacts[:count]
        weigh(bodies, moves, alone, touching, False)
        for index in range(count):
            deepest = max(deepest, -touching[index].gap)
        pushed = deepest > depths[1] and not pushed
        if pushed:
            _push_out(around, alone, touching, time, max(trusted, _PUSH_SHARE * deepest), depths)
            continue
        _collide(around, alone, touching, dt - time, bounce_speed)
        noted = note_impacts(touching, impacts, noted)
        bodies[row].settling = count > 0
        seconds = first_fixed_impact(around, row, time, dt - time, depths)
        free = _first_dynamic_impact(around, row, time, seconds)
        set_path(moves[row], path_of(moves, row, time + free), time + free)
        if free < seconds or seconds == dt - time:
            break
        time += seconds
    return noted
