"""The contacts of a body with another, as the solver takes them."""

from typing import Annotated

from poseblend.physics.bodies.continuous.manifolds import POINTS, Manifolds, find_manifolds
from poseblend.physics.bodies.continuous.paths import Moves, Surroundings, path_of
from poseblend.physics.bodies.records import DYNAMIC, STATIC
from poseblend.scene.kernel import Array, Row, always_inline, inline
from poseblend.scene.maths.vectors import ZERO, Vec, add, cross, distance, dot, put, sub, vec
from poseblend.scene.storage.table import struct

SLOP = 2e-5  # Metres of overlap at which bodies rest. pybullet finds no contact between boxes without one.
CONTACTS_PER_BODY, SPARE_CONTACTS = 64, 1024  # A group with more lies inside itself, and is left to pybullet.
_SAME_POINT = 1e-4  # Metres.

YIELDING, KINEMATIC, FIXED = range(3)
CONTACT = struct(
    body=int,
    other=int,
    firmness=int,  # Of the other body: one of the three above.
    arm=3,  # From the body's centre of mass to the point.
    other_arm=3,
    normal=3,
    surface_velocity=3,  # That of an other body that does not yield.
    friction=float,
    normal_mass=float,  # The impulse that changes the speed along the normal by 1 m/s,
    sliding_mass=float,  # and one that changes the speed across it by no more than that.
    least_speed=float,
    impulse=float,
    sliding_impulse=3,
    trend=float,  # What the solver has lately added to the impulses.
    sliding_trend=3,
    saved_impulse=float,
    trial=3,  # The impulse from which the solver may start.
    point=3,
    gap=float,
    closing=float,  # In m/s, when it was found.
    restitution=float,
)
Contacts = Annotated[Array, CONTACT]


@always_inline
def slip(moves: Moves, contact: Row) -> Vec:
    """The velocity of the body at a contact, as seen from the other."""
    move, under = moves[contact.body], vec(contact.surface_velocity)
    if contact.firmness == YIELDING:
        other = moves[contact.other]
        under = add(vec(other.linear), cross(vec(other.angular), vec(contact.other_arm)))
    return sub(add(vec(move.linear), cross(vec(move.angular), vec(contact.arm))), under)


@inline
def add_contacts(
    around: Surroundings,
    rows: tuple[int, int],
    time: float,
    depth: float,
    manifolds: Manifolds,
    contacts: Contacts,
    count: int,
) -> int:
    """List those of two bodies at `time`, after `count` others, while there is room. Gives the new count.

    An overlap of more than `depth` is always listed, even at an inner edge.
    """
    bodies, moves = around[:2]
    kind, centre = bodies[rows[1]].type, path_of(moves, rows[0], time)[0][0]
    (other_centre, _), linear, angular = path_of(moves, rows[1], time)
    for index in range(find_manifolds(around, rows, time, depth, manifolds)):
        manifold, first = manifolds[index], count
        for slot in range(POINTS):
            point, repeats = vec(manifold.points[slot]), False
            for earlier in range(first, count):
                repeats |= distance(vec(contacts[earlier].point), point) < _SAME_POINT
            if repeats or count == len(contacts):
                continue
            contact = contacts[count]
            count += 1
            contact.body, contact.other = rows
            contact.firmness = YIELDING if kind == DYNAMIC else FIXED if kind == STATIC else KINEMATIC
            contact.gap, contact.friction = manifold.gaps[slot], manifold.friction
            contact.restitution = manifold.restitution
            put(contact.point, point)
            put(contact.normal, vec(manifold.normal))
            put(contact.arm, sub(point, centre))
            put(contact.other_arm, sub(point, other_centre))
            put(contact.surface_velocity, add(linear, cross(angular, vec(contact.other_arm))))
            contact.closing = -dot(slip(moves, contact), vec(contact.normal))
            contact.impulse = contact.trend = 0.0
            put(contact.sliding_impulse, ZERO)
            put(contact.sliding_trend, ZERO)
            put(contact.trial, ZERO)
    return count
