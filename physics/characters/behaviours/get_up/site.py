"""Looking over the place where a body lies: how the ground slopes, and where there is room to stand."""

import math

from poseblend.physics.articulation.records import Links, Ragdolls, capsule
from poseblend.physics.bodies.records import Bodies
from poseblend.physics.characters.animated_pose import read_shown
from poseblend.physics.characters.behaviours.get_up.contacts import ground_at
from poseblend.physics.characters.behaviours.get_up.records import GetUps, stage_of
from poseblend.physics.characters.records import Characters
from poseblend.physics.level.ground import cast_nearby
from poseblend.physics.level.survey import Nearby, Surfaces, find_nearby
from poseblend.scene.animation.records import Playbacks
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import world_frame
from poseblend.scene.kernel import Floats, Floats2, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import Frame, frame, to_inner, to_outer
from poseblend.scene.maths.quaternions import from_turn, rotate, unrotate
from poseblend.scene.maths.vectors import (
    X_AXIS,
    Y_AXIS,
    ZERO,
    Vec,
    add,
    add_scaled,
    capped,
    dot,
    length,
    put,
    scaled,
    sub,
    unit,
    vec,
)

_SOLID_MASS = 0.5  # Of the character's. A dynamic body that is lighter gets pushed aside, unless it is lain on.
_STEEPEST = 0.9  # Rise over run.
_LINES = 4  # Through the hips, along which the slope is measured.
_SLOPE_RADIUS = 0.48  # Of the body's reach.
_WALL = 0.5  # The upward part of a normal, under which a surface is a wall.
_RINGS, _WAYS = 12, 12  # Of the places that are tried.

# In heights.
_DEEPEST_GROUND = 0.4  # Under the hips.
_RING = 0.05
_STEP = 0.13  # Ground that is further from the slope is no footing.
_OVER_STEPS = 0.2  # Walls are looked for from this high.


@inline
def surroundings(
    nodes: Nodes, bodies: Bodies, tree: Floats, order: Ints, level: Nearby, own: Row, character: Row, ragdoll: Row
) -> Nearby:
    """What a character that gets up has to heed."""
    hips = world_frame(nodes, character.activation.hips)[0]
    reach = character.activation.reach + length(vec(own.offset)) + _RINGS * _RING * character.height
    near, count = find_nearby(nodes, tree, order, level, ragdoll, hips, (reach, reach, reach)), 0
    for row in near.rows:
        level.rows[count] = row
        count += not near.surfaces[row].loose or row == own.support or bodies[row].mass > _SOLID_MASS * ragdoll.mass
    return Nearby(level.surfaces, level.data, level.rows[:count])


@inline
def _gradient(near: Nearby, under_hips: Frame, size: float, reach: float) -> Vec:
    """Along each line the gentler side counts, and none if they disagree. So a crate or a ledge makes no slope."""
    total, run = ZERO, _SLOPE_RADIUS * reach
    for line in range(_LINES):
        way = math.cos(math.pi * line / _LINES), 0.0, math.sin(math.pi * line / _LINES)
        ahead = ground_at(near, under_hips, scaled(way, run), _STEEPEST * run, _STEEPEST * run)[0]
        behind = -ground_at(near, under_hips, scaled(way, -run), _STEEPEST * run, _STEEPEST * run)[0]
        if math.isinf(ahead) or math.isinf(behind):  # With one side to go by, the surface under the hips is the other.
            normal = ground_at(near, under_hips, ZERO, _RING * size, _RING * size)[1]
            own = -run * dot(way, normal) / normal[1]
            ahead, behind = own if math.isinf(ahead) else ahead, own if math.isinf(behind) else behind
        if ahead * behind > 0.0:
            total = add_scaled(total, way, math.copysign(min(abs(ahead), abs(behind)), ahead) / run)
    return capped(scaled(total, 2.0 / _LINES), _STEEPEST)


@kernel
def measure_ground(
    nodes: Nodes,
    get_ups: GetUps,
    characters: Characters,
    ragdolls: Ragdolls,
    links: Links,
    row: int,
    bodies: Bodies,
    tree: Floats,
    order: Ints,
    surfaces: Surfaces,
    data: Floats,
    found: Ints,
) -> tuple[float, float, float, float]:
    """The ground's normal in the world, and how far the hips are over it. It notes the `support`."""
    own, character, ragdoll, level = get_ups[row], characters[row], ragdolls[row], Nearby(surfaces, data, found)
    read_shown(nodes, character)
    hips, turn, size = vec(character.limbs[0].shown), world_frame(nodes, character.node)[1], character.height
    up = normal = rotate(turn, Y_AXIS)
    near = find_nearby(nodes, tree, order, level, ragdoll, hips, (size, size, size))
    drop, _, own.support = cast_nearby(near, hips, scaled(up, -1.0), 0.0, _DEEPEST_GROUND * size)
    if own.support >= 0:
        near = surroundings(nodes, bodies, tree, order, level, own, character, ragdoll)
        gradient = _gradient(near, (add_scaled(hips, up, -drop), turn), size, character.activation.reach)
        normal = rotate(turn, unit(sub(Y_AXIS, gradient), Y_AXIS))
    depth = 0.0
    for index in range(character.count):
        link = links[ragdoll.links + index]
        for point in capsule(link, frame(character.limbs[index].shown)):
            depth = max(depth, dot(sub(hips, point), normal) + link.radius)
    return normal[0], normal[1], normal[2], min(depth, drop * dot(up, normal)) if own.support >= 0 else depth


@inline
def _faults(near: Nearby, stage: Frame, start: Vec, normal: Vec, points: Floats2, shift: Vec, size: float) -> float:
    """The weight of the points that would be in or behind a wall, or that are down and would have no ground."""
    eye, total = to_outer(stage, add_scaled(start, Y_AXIS, _OVER_STEPS * size)), 0.0
    for at in range(len(points)):
        (x, height, z), radius, weight = add(vec(points[at]), shift), points[at, 3], points[at, 4]
        floor = start[1] - ((x - start[0]) * normal[0] + (z - start[2]) * normal[2]) / normal[1]
        way = sub(to_outer(stage, (x, floor + max(height, _OVER_STEPS * size), z)), eye)
        _, facing, row = cast_nearby(near, eye, unit(way, X_AXIS), 0.0, length(way) + radius)
        if row >= 0 and unrotate(stage[1], facing)[1] < _WALL:
            total += weight
        elif height < radius + _RING * size:
            ground = ground_at(near, stage, (x, floor, z), 2.0 * _OVER_STEPS * size, _STEP * size)[0]
            total += weight * (abs(ground - floor) > _STEP * size)
    return total


@kernel
def find_room(
    nodes: Nodes,
    get_ups: GetUps,
    characters: Characters,
    ragdolls: Ragdolls,
    row: int,
    playbacks: Playbacks,
    bodies: Bodies,
    tree: Floats,
    order: Ints,
    surfaces: Surfaces,
    data: Floats,
    found: Ints,
    points: Floats2,
) -> None:
    """Set the `shift` that costs least, by its length in heights and by the faults that it leaves.

    `points` are where the clip takes the body, on the stage, each with a radius and a weight.
    """
    own, character, size = get_ups[row], characters[row], characters[row].height
    near = surroundings(nodes, bodies, tree, order, Nearby(surfaces, data, found), own, character, ragdolls[row])
    stage, normal = stage_of(nodes, own, character, playbacks), rotate(from_turn(vec(own.slope)), Y_AXIS)
    x, _, z = to_inner(stage, world_frame(nodes, character.activation.hips)[0])
    best, least = ZERO, math.inf
    for ring in range(_RINGS + 1):
        for way in range((_WAYS if ring else 1) if ring * _RING < least else 0):
            angle = 2.0 * math.pi * way / _WAYS
            shift = scaled((math.sin(angle), 0.0, math.cos(angle)), ring * _RING * size)
            cost = ring * _RING + _faults(
                near, stage, (x, 0.0, z), normal, points, add(shift, vec(own.roll_shift)), size
            )
            if cost < least:
                best, least = shift, cost
    put(own.shift, add_scaled(best, Y_AXIS, -dot(best, normal) / normal[1]))
