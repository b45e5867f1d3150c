"""Rolling and spinning resistance, without which a round body would never come to rest.

A body of radius r dents its support by z, and so meets a torque of √(z / r) times its weight times r.
"""

import math

from poseblend.physics.bodies.continuous.manifolds import MARGIN
from poseblend.physics.bodies.continuous.paths import Moves, Surroundings, next_neighbour, path_of, swept_box
from poseblend.physics.bodies.records import DYNAMIC, Bodies
from poseblend.physics.geometry.distance import CAPSULE, CYLINDER, HALF_SIZE, friction_of, header_of
from poseblend.physics.geometry.separation import separation
from poseblend.physics.geometry.support import box_around, next_part
from poseblend.scene.kernel import Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import chain, frame, undone
from poseblend.scene.maths.quaternions import quat_at, rotate, unrotate
from poseblend.scene.maths.vectors import (
    ZERO,
    Vec,
    add,
    add_scaled,
    cross,
    distance,
    dot,
    length,
    put_at,
    scaled,
    sub,
    times,
    unit,
    vec,
    vec_at,
)

_DENT = 1.2e-5  # Metres. It gives a bowling ball a coefficient of 0.01.
_MOST_RESISTANCE = 0.02  # A coefficient: the slope on which a body stays put.
_SHARE_OF_FRICTION = 0.1  # The most that the coefficient is of the contact's friction.
_HALVING_SLOPE = 0.05  # The sine of the descent that halves it, so that a ramp still gives the textbook's acceleration.
_STEADY_SHARE = 0.5  # Of gravity. A body that accelerates more is falling or struck, and is not looked at.
_BRISK, _EVERY = 0.2, 6  # A body that rolls at over these m/s is slowed once in so many substeps, which costs less.
_LEAST_SPIN = 1e-3  # rad/s. Under this a body is at rest, and costs nothing.


@inline
def _radius(data: Floats, body: Row) -> float:
    """That of its largest round piece, or 0."""
    radius = 0.0
    for piece in range(int(data[body.geometry])):
        header = header_of((body.geometry, piece, -1))
        if data[header] in (float(CAPSULE), float(CYLINDER)):
            radius = max(radius, data[header + HALF_SIZE])
    return radius


@inline
def may_roll(data: Floats, body: Row, angular: Vec) -> bool:
    return bool(dot(angular, angular) > _LEAST_SPIN**2 and not body.sensor and _radius(data, body) > 0.0)


@inline
def _support(around: Surroundings, row: int, up: Vec) -> tuple[int, Vec, float, float]:
    """A row that the body lies on, or -1; the normal; the height of the body's centre along that; and the friction."""
    bodies, moves, data = around[:3]
    body, least, found = bodies[row], MARGIN, (-1, up, 0.0, 0.0)
    centre, half = swept_box(data, body, path_of(moves, row, 0.0), 0.0, MARGIN)
    leaf, other = next_neighbour(around, row, -1, centre, half)
    while leaf >= 0:
        turn = quat_at(bodies[other].frame, 3)
        place = chain(undone(frame(bodies[other].frame)), frame(body.frame))
        for piece in range(int(data[body.geometry])):
            own = body.geometry, piece, -1
            middle, reach = box_around(data, own, place)
            reach = add(reach, (MARGIN, MARGIN, MARGIN))
            part = next_part(data, (bodies[other].geometry, -1, -1), middle, middle, reach)
            while part[1] >= 0:
                gap, normal, point = separation(data, own, place, part)
                if gap < least and dot(rotate(turn, normal), up) > _HALVING_SLOPE:
                    friction = friction_of(data, own) * friction_of(data, part)
                    least, found = gap, (other, rotate(turn, normal), dot(sub(place[0], point), normal), friction)
                part = next_part(data, part, middle, middle, reach)
        if found[0] >= 0:
            break
        leaf, other = next_neighbour(around, row, leaf, centre, half)
    return found


@inline
def _slow(around: Surroundings, row: int, states: Floats, gravity: Vec, dt: float) -> bool:
    bodies, moves, data = around[:3]
    body, at = bodies[row], moves[row].state
    weight = scaled(gravity, body.gravity_scale * body.mass)
    up = unit(scaled(weight, -1.0), ZERO)
    other, normal, height, friction = _support(around, row, up)
    if other < 0 or friction == 0.0:
        return False
    linear, angular = vec_at(states, at + 7), vec_at(states, at + 10)
    spin = sub(angular, vec(moves[other].angular))
    axis, radius = unit(spin, ZERO), _radius(data, body)
    way = cross(axis, normal)
    descent = max(-dot(way, up), 0.0) / _HALVING_SLOPE
    coefficient = min(math.sqrt(_DENT / radius), _MOST_RESISTANCE, _SHARE_OF_FRICTION * friction) / (1.0 + descent**2)
    # On firm ground it is slowed as it rolls, with no slip. On a free body, friction shares the momentum out later.
    arm = ZERO if bodies[other].type == DYNAMIC else scaled(way, height)
    own_axis = unrotate(quat_at(states, at + 3), axis)
    inertia = dot(own_axis, times(own_axis, vec(body.inertia))) + body.mass * dot(arm, arm)
    if inertia == 0.0:
        return False
    loss = min(-coefficient * dot(weight, normal) * radius * dt / inertia, length(spin))
    put_at(states, at + 7, add_scaled(linear, arm, -loss))
    put_at(states, at + 10, add_scaled(angular, axis, -loss))
    return True


@kernel
def slow_rolling_bodies(
    bodies: Bodies,
    moves: Moves,
    data: Floats,
    tree: Floats,
    order: Ints,
    apart: Ints,
    rows: Ints,
    states: Floats,
    gravity: Floats,
    dt: float,
    tick: int,
    slowed: Ints,
) -> int:
    """Change the velocities in the `states` of the dynamic `rows`. Lists and counts those not `rewritten` anyway."""
    around, count = (bodies, moves, data, tree, order, apart), 0
    steady = _STEADY_SHARE * length(vec(gravity)) * dt
    for row in rows:
        body, move = bodies[row], moves[row]
        is_steady = distance(vec_at(states, move.state + 7), vec(body.linear)) < steady
        angular = vec_at(states, move.state + 10)
        if not (is_steady and may_roll(data, body, angular)):
            continue
        every = _EVERY if length(angular) * _radius(data, body) > _BRISK else 1
        if (tick + row) % every == 0 and _slow(around, row, states, vec(gravity), every * dt) and not move.rewritten:
            slowed[count] = row
            count += 1
    return count
