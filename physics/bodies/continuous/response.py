"""How a small group of bodies answers its contacts, by sequential impulses (Catto, 2005)."""

import math
from typing import Annotated

from poseblend.physics.bodies.continuous.manifolds import POINTS, Manifolds
from poseblend.physics.bodies.continuous.paths import Moves, path_of
from poseblend.physics.bodies.records import STATIC, Bodies
from poseblend.scene.kernel import Array, Ints, Row, inline
from poseblend.scene.maths.quaternions import quat_at, rotate, unrotate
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
    over,
    perpendicular,
    put,
    rejected,
    scaled,
    sub,
    times,
    vec,
)
from poseblend.scene.storage.table import record

_MOST_ITERATIONS = 100
_CONVERGED = 1e-6  # m/s by which an iteration still changes the speed of a contact.
_SLOP = 2e-5  # Metres of overlap at which bodies rest. pybullet finds no contact between boxes without one.
_SAME_POINT = 1e-4  # Metres.

CONTACT = record(
    body=int,
    other=int,
    yields=bool,  # The other body is in the group too.
    firmness=int,  # Of the other body: one of the three below.
    point=3,
    normal=3,
    gap=float,
    friction=float,
    restitution=float,
    surface_velocity=3,  # That of an other body that does not yield.
    normal_mass=float,  # The impulse that changes the speed along the normal by 1 m/s,
    sliding_mass=float,  # and one that changes the speed across it by no more than that.
    least_speed=float,
    impulse=float,
    sliding_impulse=3,
)
Contacts = Annotated[Array, CONTACT]
_YIELDING, _KINEMATIC, _STATIC = range(3)


@inline
def _spin_from(body: Row, move: Row, moment: Vec) -> Vec:
    rotation = quat_at(move.start, 3)
    return rotate(rotation, over(unrotate(rotation, moment), vec(body.inertia)))


@inline
def _give(bodies: Bodies, moves: Moves, contact: Row, direction: Vec) -> float:
    """The speed that an impulse of 1 N·s along a direction gives a contact."""
    give = 0.0
    for side in range(2 if contact.yields else 1):
        row = contact.other if side else contact.body
        lever = cross(sub(vec(contact.point), vec(moves[row].start)), direction)
        give += 1.0 / bodies[row].mass + dot(_spin_from(bodies[row], moves[row], lever), lever)
    return give


@inline
def _push(body: Row, move: Row, point: Vec, impulse: Vec) -> None:
    put(move.linear, add_scaled(vec(move.linear), impulse, 1.0 / body.mass))
    put(move.angular, add(vec(move.angular), _spin_from(body, move, cross(sub(point, vec(move.start)), impulse))))


@inline
def _apply(bodies: Bodies, moves: Moves, contact: Row, impulse: Vec) -> None:
    _push(bodies[contact.body], moves[contact.body], vec(contact.point), impulse)
    if contact.yields:
        _push(bodies[contact.other], moves[contact.other], vec(contact.point), scaled(impulse, -1.0))


@inline
def _velocity_at(move: Row, point: Vec) -> Vec:
    return add(vec(move.linear), cross(vec(move.angular), sub(point, vec(move.start))))


@inline
def _slip(moves: Moves, contact: Row) -> Vec:
    point = vec(contact.point)
    under = _velocity_at(moves[contact.other], point) if contact.yields else vec(contact.surface_velocity)
    return sub(_velocity_at(moves[contact.body], point), under)


@inline
def list_contacts(bodies: Bodies, moves: Moves, time: float, manifolds: Manifolds, contacts: Contacts) -> int:
    """Make a contact of each point of the manifolds that repeats no other, and count them."""
    count = 0
    for index in range(len(manifolds)):
        manifold, first = manifolds[index], count
        normal, (other_place, linear, angular) = vec(manifold.normal), path_of(moves, manifold.other, time)
        for slot in range(POINTS):
            point, repeats = vec(manifold.points[slot]), False
            for earlier in range(first, count):
                repeats |= distance(vec(contacts[earlier].point), point) < _SAME_POINT
            if repeats:
                continue
            contact, across = contacts[count], perpendicular(normal)
            count += 1
            contact.body, contact.other, contact.yields = manifold.body, manifold.other, moves[manifold.other].grouped
            fixed = _STATIC if bodies[manifold.other].type == STATIC else _KINEMATIC
            contact.firmness = _YIELDING if contact.yields else fixed
            contact.gap, contact.friction = manifold.gaps[slot], manifold.friction
            contact.restitution = manifold.restitution
            put(contact.point, point)
            put(contact.normal, normal)
            put(contact.surface_velocity, add(linear, cross(angular, sub(point, other_place[0]))))
            contact.normal_mass = 1.0 / _give(bodies, moves, contact, normal)
            # One for all directions, or friction would steer the body.
            sliding = _give(bodies, moves, contact, across) + _give(bodies, moves, contact, cross(normal, across))
            contact.sliding_mass = 1.0 / sliding
    return count


@inline
def _iterate(bodies: Bodies, moves: Moves, contacts: Contacts, rough: bool, firmness: int) -> float:
    """One pass over the contacts that are at least this firm. Gives the most that it changed the speed of any."""
    largest = 0.0
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.firmness < firmness:
            continue
        normal = vec(contact.normal)
        lack = contact.least_speed - dot(_slip(moves, contact), normal)
        change = max(lack * contact.normal_mass, -contact.impulse)
        if change != 0.0:
            contact.impulse += change
            _apply(bodies, moves, contact, scaled(normal, change))
            largest = max(largest, abs(change) / contact.normal_mass)
    for index in range(len(contacts) if rough else 0):
        contact = contacts[index]
        before = vec(contact.sliding_impulse)
        if contact.impulse > 0.0 or before != ZERO:
            wanted = add_scaled(before, rejected(_slip(moves, contact), vec(contact.normal)), -contact.sliding_mass)
            after = capped(wanted, contact.friction * contact.impulse)
            put(contact.sliding_impulse, after)
            _apply(bodies, moves, contact, sub(after, before))
            largest = max(largest, distance(after, before) / contact.sliding_mass)
    return largest


@inline
def _solve(bodies: Bodies, moves: Moves, contacts: Contacts, rough: bool) -> None:
    """Change the group's velocities so that every contact parts at its `least_speed` or faster.

    If that does not settle, as under a far heavier body or a press, the firmer contacts have the last word.
    """
    for index in range(len(contacts)):
        contacts[index].impulse = 0.0
        put(contacts[index].sliding_impulse, ZERO)
    for firmness in range(_STATIC + 1):
        for _ in range(_MOST_ITERATIONS):
            if _iterate(bodies, moves, contacts, rough and firmness == _YIELDING, firmness) < _CONVERGED:
                return


@inline
def part_overlaps(bodies: Bodies, moves: Moves, contacts: Contacts, most: float) -> None:
    """Give a group that is at rest the velocities that undo up to `most` metres of each overlap in a second."""
    for index in range(len(contacts)):
        contacts[index].least_speed = min(-contacts[index].gap - _SLOP, most)
        put(contacts[index].surface_velocity, ZERO)
    _solve(bodies, moves, contacts, False)


@inline
def _energy(bodies: Bodies, moves: Moves, group: Ints, carrier: Vec) -> float:
    """Twice the kinetic energy, as seen from something that moves at the velocity `carrier`."""
    energy = 0.0
    for row in group:
        linear, spin = (
            sub(vec(moves[row].linear), carrier),
            unrotate(quat_at(moves[row].start, 3), vec(moves[row].angular)),
        )
        energy += bodies[row].mass * dot(linear, linear) + dot(spin, times(spin, vec(bodies[row].inertia)))
    return energy


@inline
def collide(bodies: Bodies, moves: Moves, group: Ints, contacts: Contacts, seconds: float, bounce_speed: float) -> None:
    """Give a group the velocities at which it closes no more than its gaps in `seconds`, or bounces if it is fast."""
    bounces, carrier = False, ZERO
    for index in range(len(contacts)):
        contact = contacts[index]
        closing = -dot(_slip(moves, contact), vec(contact.normal))
        contact.least_speed = -max(contact.gap + _SLOP, 0.0) / seconds
        if contact.restitution > 0.0 and closing > max(bounce_speed, -contact.least_speed):
            contact.least_speed, bounces = contact.restitution * closing, True
        if not contact.yields and length(vec(contact.surface_velocity)) > length(carrier):
            carrier = vec(contact.surface_velocity)
    before = _energy(bodies, moves, group, carrier)
    _solve(bodies, moves, contacts, True)
    after = _energy(bodies, moves, group, carrier)
    if bounces and after > before:  # With friction, or at several points, Newton's law of restitution can add energy.
        share = math.sqrt(before / after)
        for row in group:
            put(moves[row].linear, add_scaled(carrier, sub(vec(moves[row].linear), carrier), share))
            put(moves[row].angular, scaled(vec(moves[row].angular), share))
