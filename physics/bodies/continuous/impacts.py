"""Moves a small group of bodies through a substep, from each impact to the next."""

from typing import Annotated

from poseblend.physics.bodies.continuous.manifolds import Manifolds, find_manifolds
from poseblend.physics.bodies.continuous.paths import (
    Moves,
    Range,
    Surroundings,
    dynamic_impact,
    first_fixed_impact,
    meets,
    next_neighbour,
    path_of,
    set_path,
    swept_box,
    time_of_impact,
    trusted_depth,
)
from poseblend.physics.bodies.continuous.response import Contacts, collide, list_contacts, part_overlaps
from poseblend.scene.kernel import Array, Ints, inline
from poseblend.scene.maths.poses import frame
from poseblend.scene.maths.vectors import ZERO, put, scaled, vec
from poseblend.scene.storage.table import record

_IMPACT_SHARE = 0.2  # The share of its trusted depth at which a body has an impact.
_LEEWAY_SHARE = 0.25  # The share of that by which a body that is already deeper may sink further.
_PUSH_SHARE = 0.3  # The share of a deep overlap that is undone at a time.
_INSTANT = 1e-9  # Seconds in which overlaps are undone, so that nothing else moves meanwhile.
_MOST_IMPACTS = 32  # In one substep. After that the group waits where it is for the next.

# All that one body did to another in a substep, at the point where it did most. The normal points to the first.
IMPACT = record(body=int, other=int, point=3, normal=3, gap=float, impulse=float, strongest=float)
Impacts = Annotated[Array, IMPACT]
Scratch = tuple[Manifolds, Contacts, Impacts]


@inline
def _next_impact(around: Surroundings, group: Ints, time: float, seconds: float, depths: Range) -> float:
    """How many of `seconds` pass before one of the group meets another, or a static or kinematic body."""
    (bodies, moves, data), (depth, leeway) = around[:3], depths
    for row in group:
        seconds = first_fixed_impact(around, row, time, seconds, depths)
        for other in group:
            if other > row and meets(around, row, other):
                path, other_path = path_of(moves, row, time), path_of(moves, other, time)
                seconds = time_of_impact(data, bodies[row], path, bodies[other], other_path, seconds, depth, leeway)
    return seconds


@inline
def _next_outside_impact(around: Surroundings, group: Ints, time: float, seconds: float) -> float:
    """The same, for the dynamic bodies outside the group."""
    bodies, moves, data = around[:3]
    for row in group:
        path = path_of(moves, row, time)
        centre, half = swept_box(data, bodies[row], path, seconds, 0.0)
        leaf, other = next_neighbour(around, row, -1, centre, half)
        while leaf >= 0:
            if not moves[other].grouped:
                seconds = dynamic_impact(data, bodies[row], path, bodies[other], path_of(moves, other, time), seconds)
            leaf, other = next_neighbour(around, row, leaf, centre, half)
    return seconds


@inline
def _advance(moves: Moves, group: Ints, time: float) -> None:
    for row in group:
        set_path(moves[row], path_of(moves, row, time), time)


@inline
def _push_out(around: Surroundings, group: Ints, contacts: Contacts, time: float, most: float, depths: Range) -> None:
    """Undo overlaps with no gain of velocity (split impulse), as far as the way out is free."""
    bodies, moves = around[:2]
    for row in group:
        move = moves[row]
        put(move.saved_linear, vec(move.linear))
        put(move.saved_angular, vec(move.angular))
        set_path(move, (frame(move.start), ZERO, ZERO), time)
    part_overlaps(bodies, moves, contacts, most)
    for row in group:
        put(moves[row].linear, scaled(vec(moves[row].linear), 1.0 / _INSTANT))
        put(moves[row].angular, scaled(vec(moves[row].angular), 1.0 / _INSTANT))
    end = time + _next_impact(around, group, time, _INSTANT, depths)
    for row in group:
        move = moves[row]
        set_path(move, (path_of(moves, row, end)[0], vec(move.saved_linear), vec(move.saved_angular)), time)


@inline
def _note(contacts: Contacts, impacts: Impacts, first: int, count: int) -> int:
    """Add the contacts to the impacts, of which those from `first` on are this group's. Gives the new count."""
    for index in range(len(contacts)):
        contact, at = contacts[index], first
        while at < count and (impacts[at].body, impacts[at].other) != (contact.body, contact.other):
            at += 1
        if at == len(impacts):
            continue
        impact = impacts[at]
        if at == count:
            count += 1
            impact.body, impact.other = contact.body, contact.other
            impact.gap, impact.impulse, impact.strongest = contact.gap, 0.0, -1.0
        impact.impulse, impact.gap = impact.impulse + contact.impulse, min(impact.gap, contact.gap)
        if contact.impulse > impact.strongest:
            impact.strongest = contact.impulse
            put(impact.point, vec(contact.point))
            put(impact.normal, vec(contact.normal))
    return count


@inline
def move_group(around: Surroundings, group: Ints, dt: float, bounce_speed: float, scratch: Scratch, noted: int) -> int:
    """Leave the group's moves with the places and velocities at which they end. Gives the new count of impacts."""
    (bodies, moves), (manifolds, contacts, impacts) = around[:2], scratch
    trusted, first, time, pushed = trusted_depth(bodies[group[0]]), noted, 0.0, False
    for row in group:
        trusted = min(trusted, trusted_depth(bodies[row]))
    depths = _IMPACT_SHARE * trusted, _LEEWAY_SHARE * _IMPACT_SHARE * trusted
    for _ in range(2 * _MOST_IMPACTS):
        found = find_manifolds(around, group, time, 2.0 * depths[0], manifolds)
        touching = contacts[: list_contacts(bodies, moves, time, manifolds[:found], contacts)]
        deepest = 0.0
        for index in range(len(touching)):
            deepest = max(deepest, -touching[index].gap)
        pushed = deepest > depths[1] and not pushed
        if pushed:
            _push_out(around, group, touching, time, max(trusted, _PUSH_SHARE * deepest), depths)
            continue
        collide(bodies, moves, group, touching, dt - time, bounce_speed)
        noted = _note(touching, impacts, first, noted)
        seconds = _next_impact(around, group, time, dt - time, depths)
        free = _next_outside_impact(around, group, time, seconds)
        _advance(moves, group, time + free)
        if free < seconds or seconds == dt - time:
            break
        time += seconds
    return noted
