"""What all impacts have in common: a bounce adds no energy, and each is reported."""

import math
from typing import Annotated

from poseblend.physics.bodies.continuous.contacts import KINEMATIC, Contacts
from poseblend.physics.bodies.continuous.paths import Moves
from poseblend.physics.bodies.records import Bodies
from poseblend.scene.kernel import Array, Ints, inline
from poseblend.scene.maths.quaternions import quat_at, unrotate
from poseblend.scene.maths.vectors import ZERO, Vec, add_scaled, dot, length, put, scaled, sub, times, vec
from poseblend.scene.storage.table import struct

# All that one body did to another in a substep, at the point where it did most. The normal points to the first.
IMPACT = struct(body=int, other=int, point=3, normal=3, gap=float, impulse=float, strongest=float)
Impacts = Annotated[Array, IMPACT]


@inline
def carrier_of(contacts: Contacts) -> Vec:
    """The velocity of the fastest kinematic surface among the contacts."""
    carrier = ZERO
    for index in range(len(contacts)):
        if contacts[index].firmness == KINEMATIC and length(vec(contacts[index].surface_velocity)) > length(carrier):
            carrier = vec(contacts[index].surface_velocity)
    return carrier


@inline
def energy_of(bodies: Bodies, moves: Moves, group: Ints, carrier: Vec) -> float:
    """Twice the kinetic energy, as seen from something that moves at the velocity `carrier`."""
    energy = 0.0
    for row in group:
        linear = sub(vec(moves[row].linear), carrier)
        spin = unrotate(quat_at(moves[row].start, 3), vec(moves[row].angular))
        energy += bodies[row].mass * dot(linear, linear) + dot(spin, times(spin, vec(bodies[row].inertia)))
    return energy


@inline
def limit_energy(bodies: Bodies, moves: Moves, group: Ints, carrier: Vec, most: float) -> None:
    """With friction, or at several points, Newton's law of restitution can add energy."""
    energy = energy_of(bodies, moves, group, carrier)
    if energy > most:
        share = math.sqrt(most / energy)
        for row in group:
            put(moves[row].linear, add_scaled(carrier, sub(vec(moves[row].linear), carrier), share))
            put(moves[row].angular, scaled(vec(moves[row].angular), share))


@inline
def note_impacts(contacts: Contacts, impacts: Impacts, count: int) -> int:
    """Add the contacts to the `count` impacts. Those of one pair that follow each other make one. Gives the count."""
    for index in range(len(contacts)):
        contact = contacts[index]
        if count == 0 or (impacts[count - 1].body, impacts[count - 1].other) != (contact.body, contact.other):
            if count == len(impacts):
                break
            new = impacts[count]
            count += 1
            new.body, new.other, new.gap, new.impulse, new.strongest = contact.body, contact.other, contact.gap, 0, -1
        impact = impacts[count - 1]
        impact.impulse, impact.gap = impact.impulse + contact.impulse, min(impact.gap, contact.gap)
        if contact.impulse > impact.strongest:
            impact.strongest = contact.impulse
            put(impact.point, vec(contact.point))
            put(impact.normal, vec(contact.normal))
    return count
