"""Moving a standing figure through a level. It is an upright capsule, which rests on a ray down its axis.

What is under a step's height over the ground is no wall, and the ray lifts the figure onto it.
"""

import math
from typing import NamedTuple

from poseblend.physics.bodies.feed import set_velocity
from poseblend.physics.bodies.records import Bodies, velocity_at
from poseblend.physics.characters.controller.records import LANDED
from poseblend.physics.characters.controller.steering import level_part
from poseblend.physics.level.ground import DOWN, Ground, cast_nearby, ground_below
from poseblend.physics.level.survey import Nearby
from poseblend.physics.level.walls import Contact, deepest_wall, is_gentle
from poseblend.scene.kernel import Ints, Row, always_inline, inline, out_of_line
from poseblend.scene.maths.vectors import (
    X_AXIS,
    Y_AXIS,
    ZERO,
    Vec,
    add,
    add_scaled,
    dot,
    length,
    put,
    scaled,
    sub,
    unit,
    vec,
)

_PASSES, _MOST_SUBSTEPS, _MOST_STAIRS = 3, 64, 4
_BEFORE = 0.01  # In heights: how far in front of a wall it looks at the ground.
_SUBSTEP = 0.5  # In radii: the longest move between two looks at the walls.
_SKIN = 1e-3  # In heights. A step that is so much too high is still taken.
_SOLE = 0.06  # In heights: the radius of a ball that stands in for the ray, over a gap or on an edge.
_ESCAPE = 1.0  # Heights per second, at which it gets out of what it finds itself in.
_LEAST_WALL = 0.2  # The level part of a normal. Anything flatter is a floor or a ceiling.
_PROP_MASS, _PROP_SIZE = 0.25, 0.35  # Shares of its own. What is under both is kicked aside, and never stood on.
_SHINS = 0.7  # In radii: how far from its axis it kicks.
_KICK_OUT = 6.0  # Per second: the speed that a prop gets for each metre that it is inside.
_STRIKING, _RAMMING = 1.0, 2.0  # m/s. A dynamic or a kinematic body that comes faster is left to hit the ragdoll.
_SMALLEST_CLIFF = 0.03  # In heights.


class Mover(NamedTuple):
    """What the moves of one figure in one step share."""

    own: Row
    footing: Row
    near: Nearby
    bodies: Bodies
    has_ragdoll: bool
    dt: float


@always_inline
def set_props_apart(near: Nearby, bodies: Bodies, mass: float, size: float) -> tuple[Nearby, Ints]:
    """What it stands on and is stopped by, and the rows of the small things that it only kicks."""
    count, rows = 0, near.rows
    for at in range(len(rows)):
        body = bodies[rows[at]]
        is_small = near.surfaces[rows[at]].loose and body.mass < _PROP_MASS * mass
        if not (is_small and 2.0 * max(body.extent[3], body.extent[4], body.extent[5]) < _PROP_SIZE * size):
            rows[at], rows[count] = rows[count], rows[at]
            count += 1
    return Nearby(near.surfaces, near.data, rows[:count]), rows[count:]


@always_inline
def _size_of(mover: Mover) -> float:
    return float(mover.footing.stature * mover.footing.scale)


@inline
def _wall(mover: Mover, surface: Row, place: Vec) -> Contact:
    """A step's height counts from the ground just before the wall, so that the next stair but one is no wall."""
    own, size, step = mover.own, _size_of(mover), mover.footing.step_height + _SKIN * _size_of(mover)
    (x, floor, z), least_up, data = place, own.least_up, mover.near.data
    top = x, floor + max(size - own.radius, step), z
    for _ in range(_MOST_STAIRS):
        waist = x, min(floor + step + own.radius, top[1]), z
        contact = deepest_wall(data, surface, (x, floor + step, z), top, own.radius, least_up, floor + step - 1e-9)
        if contact[0] == 0.0:  # A wall that leans back is nearest under that segment's end, and so was left out.
            contact = deepest_wall(data, surface, waist, top, own.radius, least_up, floor + step)
        if contact[0] == 0.0 or not own.grounded:
            break
        before = add_scaled(contact[2], unit(level_part(contact[1]), ZERO), _BEFORE * size)
        ground, normal, _ = ground_below(
            mover.near, (before[0], floor + step + own.radius, before[2]), step + own.radius
        )
        if not (floor + _SKIN * size < ground < top[1] - step and normal[1] >= least_up):
            break
        floor = ground
    return contact


@inline
def _collide(mover: Mover, row: int, out: Vec, point: Vec) -> float:
    """Stop its velocity into a body, and let a dynamic one take its share. Gives how fast that comes at the figure."""
    own, body = mover.own, mover.bodies[row]
    coming = dot(sub(velocity_at(body, point), vec(own.carried)), out)
    closing = min(coming, 0.0) - dot(vec(own.velocity), out)
    if closing > 0.0:
        share = own.mass / (own.mass + body.mass) if mover.near.surfaces[row].loose else 0.0
        put(own.velocity, add_scaled(vec(own.velocity), out, closing * (1.0 - share)))
        if share > 0.0:
            set_velocity(body, add_scaled(vec(body.linear), out, -closing * share), vec(body.angular))
    if not mover.near.surfaces[row].loose:
        own.slides = True
        put(own.aim, add_scaled(vec(own.aim), out, max(-dot(vec(own.aim), out), 0.0)))
    own.obstacle = body.node if body.node >= 0 else own.node
    return coming


@inline
def _strikes(mover: Mover, row: int, contact: Contact) -> bool:
    coming = dot(sub(velocity_at(mover.bodies[row], contact[2]), vec(mover.own.carried)), contact[1])
    return mover.has_ragdoll and coming > (_STRIKING if mover.near.surfaces[row].loose else _RAMMING)


@out_of_line
def _clear_of_walls(mover: Mover, start: Vec, place: Vec, seconds: float) -> Vec:
    near, least_up = mover.near, mover.own.least_up
    for _ in range(_PASSES):
        is_clear = True
        for row in near.rows:
            if is_gentle(near.data, near.surfaces[row], least_up):
                continue
            contact = _wall(mover, near.surfaces[row], place)
            across = length(level_part(contact[1]))
            if contact[0] < -1e-9 and across > _LEAST_WALL and not _strikes(mover, row, contact):
                out = scaled(level_part(contact[1]), 1.0 / across)
                speed = max(_collide(mover, row, out, contact[2]), 0.0) + _ESCAPE * _size_of(mover)
                push = min(-contact[0] / across, speed * seconds - dot(sub(place, start), out))
                place, is_clear = add_scaled(place, out, max(push, 0.0)), is_clear and push <= 0.0
        if is_clear:
            break
    return place


@always_inline
def kick_props(mover: Mover, props: Ints) -> None:
    own, size, (x, y, z) = mover.own, _size_of(mover), vec(mover.own.place)
    velocity = add(level_part(vec(own.velocity)), vec(own.carried))
    for row in props:
        body, radius = mover.bodies[row], _SHINS * own.radius
        gap, _, _ = deepest_wall(
            mover.near.data, mover.near.surfaces[row], (x, y, z), (x, y + 0.5 * size, z), radius, 2.0, -math.inf
        )
        away = unit(level_part(sub(vec(body.frame), (x, y, z))), X_AXIS)
        speed = dot(velocity, away)
        if gap < 0.0 and speed > 0.0 and dot(vec(body.linear), away) > -_STRIKING:
            change = max(speed - _KICK_OUT * gap - dot(vec(body.linear), away), 0.0)
            set_velocity(body, add_scaled(vec(body.linear), away, change), vec(body.angular))


@out_of_line
def find_ground(near: Nearby, place: Vec, above: float, below: float, size: float) -> Ground:
    ground = ground_below(near, (place[0], place[1] + above, place[2]), above + below)
    if ground[2] >= 0:
        return ground
    radius = _SOLE * size
    origin = place[0], place[1] + radius + 0.5 * radius, place[2]
    travelled, normal, row = cast_nearby(near, origin, DOWN, radius, radius + below)
    height = origin[1] - travelled - radius * normal[1]
    if row < 0 or normal[1] < _LEAST_WALL or height < place[1] - below:
        return ground
    x, _, z = add_scaled(origin, normal, -radius - _SKIN * size)  # An edge counts as what is just behind it.
    return height, ground_below(near, (x, height + radius, z), 2.0 * radius)[1], row


@out_of_line
def _is_cliff(mover: Mover, place: Vec, ground: Ground) -> bool:
    """Too steep, and for more than a step's height."""
    height, normal, _ = ground
    if normal[1] >= mover.own.least_up - 1e-9:
        return False
    step = max(mover.footing.step_height, _SMALLEST_CLIFF * _size_of(mover))
    across = length(level_part(normal))
    down = scaled(level_part(normal), step * normal[1] / (across * across))
    top = place[0], height + 2.0 * step, place[2]
    upper, lower = (
        ground_below(mover.near, sub(top, down), 4.0 * step),
        ground_below(mover.near, add(top, down), 4.0 * step),
    )
    return max(upper[0], height) - max(lower[0], height - step) > step * (1.0 + _SKIN)


@always_inline
def _walk(mover: Mover, move: Vec, seconds: float) -> None:
    own, footing, start, size = mover.own, mover.footing, vec(mover.own.place), _size_of(mover)
    reach = footing.step_height + _SKIN * size + length(move) * own.most_grade
    place = _clear_of_walls(mover, start, add(start, move), seconds)
    ground = find_ground(mover.near, place, reach, reach, size)
    for attempt in range(2):
        if ground[2] < 0 or ground[0] <= start[1] or not _is_cliff(mover, place, ground):
            break
        out = unit(level_part(ground[1]), X_AXIS)
        _collide(mover, ground[2], out, place)
        place = start if attempt else add_scaled(place, out, max(-dot(sub(place, start), out), 0.0) + _SKIN * _SKIN)
        ground = find_ground(mover.near, place, reach, reach, size)
    if ground[2] >= 0 and not _is_cliff(mover, place, ground):
        put(own.place, (place[0], ground[0], place[2]))
        footing.support, own.slope = ground[2], length(level_part(ground[1])) / max(ground[1][1], _LEAST_WALL)
    else:
        put(own.place, place)
        leave_ground(own, footing, 0.0)


@inline
def leave_ground(own: Row, footing: Row, speed: float) -> None:
    own.velocity[1] = speed + own.carried[1]
    own.grounded, own.air_time, own.take_off, own.carried[1], footing.support = False, 0.0, own.place[1], 0.0, -1


@out_of_line
def _fly(mover: Mover, move: Vec, seconds: float) -> None:
    own, footing, start, size = mover.own, mover.footing, vec(mover.own.place), _size_of(mover)
    place, rise = _clear_of_walls(mover, start, add(start, level_part(move)), seconds), move[1]
    if rise > 0.0:
        head = place[0], place[1] + size - _SOLE * size, place[2]
        rise, _, ceiling = cast_nearby(mover.near, head, Y_AXIS, _SOLE * size, rise)
        own.velocity[1] = 0.0 if ceiling >= 0 else own.velocity[1]
    above = footing.step_height + _SKIN * size + length(move) * own.most_grade
    ground = find_ground(mover.near, place, above, max(-rise, 0.0), size)
    put(own.place, (place[0], max(place[1] + rise, ground[0]), place[2]))
    if ground[0] < place[1] + rise:
        return
    under = velocity_at(mover.bodies[ground[2]], place)
    if _is_cliff(mover, place, ground):
        if ground[0] > start[1] and dot(move, level_part(ground[1])) < 0.0:
            put(own.place, (start[0], start[1] + max(rise, 0.0), start[2]))
        put(own.velocity, add_scaled(vec(own.velocity), ground[1], max(-dot(vec(own.velocity), ground[1]), 0.0)))
    elif own.velocity[1] <= under[1]:
        own.grounded, own.landing, footing.support = True, under[1] - own.velocity[1], ground[2]
        own.notices |= LANDED
        put(own.velocity, level_part(add(vec(own.velocity), sub(vec(own.carried), under))))
        put(own.carried, ZERO)


@always_inline
def move_through(mover: Mover, move: Vec) -> None:
    """Change its `place` by as much of a move as the level allows."""
    count = min(int(length(move) / (_SUBSTEP * mover.own.radius)) + 1, _MOST_SUBSTEPS)
    part, seconds = scaled(move, 1.0 / count), mover.dt / count
    for _ in range(count):
        if mover.own.grounded:
            _walk(mover, level_part(part), seconds)
        else:
            _fly(mover, part, seconds)
