"""The impulses that a group's contacts bore in the last substep, from which the solver starts (warm starting)."""

import math
from typing import Annotated

from poseblend.physics.bodies.continuous.contacts import YIELDING, Contacts, slip
from poseblend.physics.bodies.continuous.paths import Moves
from poseblend.physics.bodies.continuous.solver import add_impulse
from poseblend.scene.kernel import Array, inline
from poseblend.scene.maths.matrices import apply, mat
from poseblend.scene.maths.vectors import (
    ZERO,
    add,
    add_scaled,
    clamp,
    distance,
    dot,
    length,
    put,
    rejected,
    scaled,
    sub,
    vec,
)
from poseblend.scene.storage.table import struct

_SAME_NORMAL = 0.9  # The cosine between the normals of a load and of the contact that takes it over.
_ROLLING_SHARE = 0.02  # Rolling resistance, as a share of friction.

LOAD = struct(body=int, other=int, arm=3, normal=3, impulse=3)  # Those of one body follow each other.
Loads = Annotated[Array, LOAD]


@inline
def keep_loads(contacts: Contacts, loads: Loads, count: int) -> int:
    """List them after `count` others, while there is room. Gives the new count."""
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.impulse > 0.0 and count < len(loads):
            load = loads[count]
            count += 1
            load.body, load.other = contact.body, contact.other
            put(load.arm, vec(contact.arm))
            put(load.normal, vec(contact.normal))
            put(load.impulse, add_scaled(vec(contact.sliding_impulse), vec(contact.normal), contact.impulse))
    return count


@inline
def take_loads(moves: Moves, contacts: Contacts, loads: Loads) -> None:
    """Put each load on the nearest contact of its pair, all scaled so that they add no energy.

    The contacts of a pair must follow each other, and have their `least_speed`.
    """
    first, given = 0, 0.0
    for end in range(1, len(contacts) + 1):
        body, other = contacts[first].body, contacts[first].other
        if end < len(contacts) and contacts[end].body == body and contacts[end].other == other:
            continue
        for index in range(moves[body].first_load, len(loads)):
            load, nearest, least = loads[index], -1, math.inf
            if load.body != body:
                break
            for at in range(first, end if load.other == other else first):
                away = distance(vec(contacts[at].arm), vec(load.arm))
                if away < least and dot(vec(contacts[at].normal), vec(load.normal)) > _SAME_NORMAL:
                    nearest, least = at, away
            if nearest >= 0:
                put(contacts[nearest].trial, add(vec(contacts[nearest].trial), vec(load.impulse)))
        first = end
    # A line search: the share of these impulses that leaves the least energy is `wanted / given`.
    for index in range(len(contacts)):
        given -= dot(vec(contacts[index].trial), slip(moves, contacts[index]))
    wanted = given
    for index in range(len(contacts)):
        contact = contacts[index]
        impulse, normal = vec(contact.trial), vec(contact.normal)
        add_impulse(moves, contact, dot(impulse, normal), rejected(impulse, normal))
        wanted += contact.impulse * contact.least_speed
    for index in range(len(contacts)):
        given += dot(vec(contacts[index].trial), slip(moves, contacts[index]))
    excess = 1.0 - clamp(wanted / given, 0.0, 1.0) if given > 0.0 else 0.0
    for index in range(len(contacts)):
        contact = contacts[index]
        add_impulse(moves, contact, -excess * contact.impulse, scaled(vec(contact.sliding_impulse), -excess))


@inline
def resist_rolling(moves: Moves, contacts: Contacts) -> None:
    """Slow the turning at each contact by its load. Or one disc that rocks would keep a whole pile awake for ever."""
    for index in range(len(contacts)):
        contact = contacts[index]
        move, other = moves[contact.body], moves[contact.other]
        spin = sub(vec(move.angular), vec(other.angular))
        own = apply(mat(move.inverse_inertia), spin)
        others = apply(mat(other.inverse_inertia), spin) if contact.firmness == YIELDING else ZERO
        give = dot(add(own, others), spin)
        if give > 0.0 and contact.impulse > 0.0:
            most = _ROLLING_SHARE * contact.friction * contact.impulse * length(vec(contact.arm))
            share = min(dot(spin, spin) / give, most / length(spin))
            put(move.angular, add_scaled(vec(move.angular), own, -share))
            put(other.angular, add_scaled(vec(other.angular), others, share))
