"""Looks along the paths of a group for the collisions that its contacts did not foresee."""

from poseblend.physics.bodies.continuous.contacts import Contacts, add_contacts
from poseblend.physics.bodies.continuous.manifolds import Manifolds
from poseblend.physics.bodies.continuous.paths import (
    Surroundings,
    next_neighbour,
    outer_radius,
    path_of,
    relative_speed,
    set_path,
    swept_box,
    time_of_impact,
    trusted_between,
)
from poseblend.physics.bodies.records import DYNAMIC, STATIC
from poseblend.scene.kernel import Ints, Row, inline
from poseblend.scene.maths.poses import frame
from poseblend.scene.maths.vectors import scaled, vec

ROUNDS = 4  # Of speculative contacts.
_MOST_CUTS = 6  # A path that must be cut short once more is cut to nothing.
IMPACT_SHARE = 0.3  # The share of their trusted depth at which two bodies get such contacts.
_LEEWAY_SHARE = 0.25  # The share of a depth by which bodies that are already deeper may sink further.
_TANGLED_DEPTHS = 3.0  # Bodies that start this many trusted depths inside each other do not stop for each other.
_INSTANT = 1e-9  # Seconds.


@inline
def owner_first(around: Surroundings, row: int, other: int) -> tuple[int, int]:
    """The contacts of two dynamic bodies are the smaller one's, so that none has very many."""
    bodies = around[0]
    smaller = bodies[other].type == DYNAMIC and (outer_radius(bodies[other]), other) < (outer_radius(bodies[row]), row)
    return (other, row) if smaller else (row, other)


@inline
def _cut_short(move: Row, share: float) -> None:
    set_path(move, (frame(move.start), scaled(vec(move.linear), share), scaled(vec(move.angular), share)), 0.0)
    move.travel, move.cuts = move.travel * share, move.cuts + 1


@inline
def check_paths(
    around: Surroundings, group: Ints, dt: float, turn: int, manifolds: Manifolds, contacts: Contacts, count: int
) -> tuple[bool, int]:
    """Whether any path that is `due` in this turn collides, and the new count of contacts.

    In the first turns such a pair gets speculative contacts. After those one of its paths is cut short.
    """
    (bodies, moves, data), collides, stops = around[:3], False, turn >= ROUNDS
    margin = 0.0  # A body that is cut short must find those that come its way, and the tree has pybullet's paths.
    for row in group[: len(group) if turn > ROUNDS else 0]:
        margin = max(margin, moves[row].travel)
    for row in group:
        body, move = bodies[row], moves[row]
        if stops and move.due != turn:
            continue
        centre, half = swept_box(data, body, path_of(moves, row, 0.0), dt, margin)
        leaf = -1
        while True:
            leaf, other = next_neighbour(around, row, leaf, centre, half)
            if leaf < 0:
                break
            grouped, dynamic = moves[other].grouped, bodies[other].type == DYNAMIC
            looks = grouped and (not stops or moves[other].due == turn)
            if looks and (moves[other].travel, other) > (move.travel, row):
                continue  # The faster one looks.
            if stops and not dynamic and bodies[other].type != STATIC:
                continue  # Stopping is no way out from a kinematic body.
            path, other_path = path_of(moves, row, 0.0), path_of(moves, other, 0.0)
            depth = trusted_between(body, bodies[other]) * (1.0 - _LEEWAY_SHARE if stops else IMPACT_SHARE)
            leeway = _LEEWAY_SHARE * depth
            if relative_speed(data, body, path, bodies[other], other_path) * dt < leeway:
                continue
            time = time_of_impact(data, body, path, bodies[other], other_path, dt, depth, leeway)
            if time == dt:
                continue
            if not stops and dynamic and not grouped:  # It cannot be pushed from here.
                collides = True
                continue
            if not stops:
                first, rows = count, owner_first(around, row, other)
                count, collides = add_contacts(around, rows, time, 2.0 * depth, manifolds, contacts, count), True
                for index in range(first, count):
                    contacts[index].gap = max(contacts[index].gap + contacts[index].closing * time, 0.0)
                continue
            tangled = _TANGLED_DEPTHS * trusted_between(body, bodies[other])
            if dynamic and time_of_impact(data, body, path, bodies[other], other_path, _INSTANT, tangled, 0.0) == 0.0:
                continue
            # Only the faster one, or a body that is followed would never reach what it is about to hit.
            faster = moves[other] if grouped and moves[other].travel > move.travel else move
            if faster.travel > 0.0:
                _cut_short(faster, time / dt if faster.cuts < _MOST_CUTS else 0.0)
                faster.due, collides = turn + 1, True
    return collides, count
