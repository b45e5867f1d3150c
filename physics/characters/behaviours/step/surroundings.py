"""What a staggering character goes by: the floor that carries it, its clip, and a wall in its way."""

import math

from poseblend.physics.articulation.records import Ragdolls
from poseblend.physics.bodies.records import Bodies
from poseblend.physics.characters.behaviours.step.records import CONTROLLER_ROW, FOOTING_ROW, JOINING, Steps, has_feet
from poseblend.physics.characters.behaviours.step.stance import size_of
from poseblend.physics.characters.controller.collisions import set_props_apart
from poseblend.physics.characters.controller.records import Controllers
from poseblend.physics.characters.controller.steering import level_part
from poseblend.physics.characters.footing.feet import animated_treads, carry_feet
from poseblend.physics.characters.footing.records import Footings
from poseblend.physics.characters.footing.riding import ride
from poseblend.physics.level.ground import cast_nearby
from poseblend.physics.level.survey import Nearby, Surfaces, find_nearby
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import world_frame
from poseblend.scene.kernel import Floats, Ints, Ints2, Row, inline, kernel
from poseblend.scene.maths.easing import eased, share_of_gap
from poseblend.scene.maths.poses import NO_FRAME, Frame, to_outer
from poseblend.scene.maths.quaternions import put_quat, yaw_of
from poseblend.scene.maths.vectors import Y_AXIS, ZERO, Vec, add_scaled, length, lerp, put, scaled, sub, unit, vec

# In heights.
_AROUND = 1.1
_PROBE, _LOOK_AHEAD = 0.05, 0.65  # The radius of the ball that it feels for a wall with, and how far.
_HAND_HEIGHT = 0.22  # Over its hips.

_LOWEST_HIPS = 0.65  # In leg lengths. Under that it sits, kneels or crawls.
_WALL = 0.5  # The Y of a normal.
_PACE_SECONDS = 0.25
_MOVING = 0.1  # m/s.


@inline
def around(
    nodes: Nodes, tree: Floats, order: Ints, level: Nearby, bodies: Bodies, own: Row, mass: float, hips: Vec
) -> Nearby:
    """Without the small things, which it only kicks."""
    reach = _AROUND * size_of(own)
    near = find_nearby(nodes, tree, order, level, own.body, hips, (reach, reach, reach))
    return set_props_apart(near, bodies, mass, size_of(own))[0]


@inline
def is_upright(nodes: Nodes, own: Row) -> bool:
    legs, socket = own.body.legs, 0.0
    for side in range(2):
        socket += 0.5 * world_frame(nodes, legs[side].upper)[0][1]
    lowest = min(world_frame(nodes, legs[0].foot)[0][1], world_frame(nodes, legs[1].foot)[0][1])
    ankle_height = legs[0].drop * own.body.scale
    return bool(socket - max(own.floor, lowest - ankle_height) > _LOWEST_HIPS * own.leg)


@inline
def _go_with_floor(own: Row, move: Frame) -> None:
    for point in (own.centre, own.rest):
        put(point, level_part(to_outer(move, vec(point))))
    for point in (own.clip_hips, own.hurdle):
        put(point, to_outer(move, vec(point)))
    own.body.level += move[0][1]
    for side in range(2):
        stride, foot = own.strides[side], own.body.feet[side]
        for point in (stride.line, stride.origin, stride.aim, foot.seen):
            put(point, to_outer(move, vec(point)))
        foot.seen_yaw += yaw_of(move[1])


@inline
def _watch_clip(nodes: Nodes, own: Row, dt: float) -> None:
    body, share = own.body, share_of_gap(_PACE_SECONDS, dt)
    treads, hips = animated_treads(nodes, body), world_frame(nodes, body.hips)[0]
    velocity = level_part(scaled(sub(hips, vec(own.clip_hips)), 1.0 / dt))
    has_jumped, own.seen_hips_jumps = nodes[body.hips].world_jumps != own.seen_hips_jumps, nodes[body.hips].world_jumps
    if not has_jumped:
        put(own.clip_velocity, velocity)
    put(own.clip_pace, lerp(vec(own.clip_pace), vec(own.clip_velocity), share))
    put(own.clip_hips, hips)
    left = sub(world_frame(nodes, body.legs[0].upper)[0], world_frame(nodes, body.legs[1].upper)[0])
    own.clip_yaw, own.hips_apart, own.upright = math.atan2(-left[2], left[0]), length(left), is_upright(nodes, own)
    for side in range(2):
        stride, (base, stride_yaw, tilt) = own.strides[side], treads[side]
        if not has_jumped:
            stride.clip_speed = length(sub(base, vec(body.feet[side].seen))) / dt
        put(stride.clip, base)
        put_quat(stride.clip_tilt, tilt)
        stride.clip_yaw = stride_yaw
    own.liveliness = eased(own.liveliness, own.strides[0].clip_speed + own.strides[1].clip_speed, _PACE_SECONDS, dt)


@inline
def _feel_for_wall(near: Nearby, own: Row, hips: Vec, way: Vec) -> bool:
    size = size_of(own)
    travelled, normal, found = cast_nearby(near, hips, way, _PROBE * size, _LOOK_AHEAD * size)
    if found < 0 or abs(normal[1]) > _WALL:
        return False
    out = unit(level_part(normal), ZERO)
    put(own.wall, add_scaled(add_scaled(hips, way, travelled), normal, -_PROBE * size))
    put(own.wall_normal, out)
    hand = add_scaled(add_scaled(vec(own.wall), Y_AXIS, _HAND_HEIGHT * size), out, 2.0 * _PROBE * size)
    own.wall_is_high = cast_nearby(near, hand, scaled(out, -1.0), _PROBE * size, 3.0 * _PROBE * size)[2] >= 0
    return True


@kernel
def look_around(
    nodes: Nodes,
    steps: Steps,
    ragdolls: Ragdolls,
    footings: Footings,
    controllers: Controllers,
    bodies: Bodies,
    unsteady: Ints,
    ties: Ints2,
    tree: Floats,
    order: Ints,
    surfaces: Surfaces,
    data: Floats,
    rows: Ints,
    dt: float,
) -> None:
    """Once the clip has been carried by what it stands on."""
    for row in unsteady:
        own, at, steering = steps[row], ties[row, FOOTING_ROW], ties[row, CONTROLLER_ROW]
        if not has_feet(own):
            continue
        hips = vec(ragdolls[row].limbs[0].frame)
        near = around(nodes, tree, order, Nearby(surfaces, data, rows), bodies, own, ragdolls[row].mass, hips)
        own.floor = footings[at].level if at >= 0 else own.body.level
        move = ride(surfaces, own.body.support, hips, dt)
        if move != NO_FRAME:
            _go_with_floor(own, move)
        carry_feet(near, own.body)
        _watch_clip(nodes, own, dt)
        if steering >= 0:
            wish = controllers[steering].order
            own.eager = wish.goes_to or vec(wish.target) != ZERO
            own.liveliness = controllers[steering].cycle.weight
        was_at_wall, goes = own.at_wall, length(vec(own.velocity)) > _MOVING and own.mode != JOINING
        own.at_wall = goes and _feel_for_wall(near, own, hips, unit(vec(own.velocity), ZERO))
        if was_at_wall and not own.at_wall:
            own.at_wall = _feel_for_wall(near, own, hips, scaled(vec(own.wall_normal), -1.0))
