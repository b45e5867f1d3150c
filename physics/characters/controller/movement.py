"""Moving each controlled actor's node: by its support, by its order, and with its body while that is down."""

import math

from poseblend.physics.articulation.records import Ragdolls
from poseblend.physics.bodies.feed import is_within, set_velocity, spin_from
from poseblend.physics.bodies.records import Bodies
from poseblend.physics.characters.controller.collisions import (
    Mover,
    find_ground,
    kick_props,
    leave_ground,
    move_through,
    set_props_apart,
)
from poseblend.physics.characters.controller.records import GAITS_AT, LANDED, Controllers
from poseblend.physics.characters.controller.stairs import (
    measure_stairs,
    stairs_kept_in_mind,
    stairs_look,
    steepness_ahead,
    way_to_stairs,
)
from poseblend.physics.characters.controller.steering import STILL, level_part, note_progress, stair_care, steer
from poseblend.physics.characters.footing.records import LEGS_AT, Footings
from poseblend.physics.characters.footing.riding import LEVEL_FREQUENCY, ground_under_hips, ride
from poseblend.physics.characters.records import Characters
from poseblend.physics.characters.states import ANIMATED, FALLEN, REACTING, knock_down
from poseblend.physics.level.ground import height_below
from poseblend.physics.level.survey import Nearby, Surfaces, find_nearby
from poseblend.scene.animation.records import PLAYBACK, Bindings, Layers, Playbacks, Players
from poseblend.scene.animation.shifting import Playing, in_actor_space, shift_travel
from poseblend.scene.compiler import CACHE_LINE, prefetch
from poseblend.scene.graph.records import KINEMATIC, SELDOM_AT, Nodes
from poseblend.scene.graph.world import set_local, world_frame, world_to_local
from poseblend.scene.kernel import Floats, Ints, Ints2, Row, always_inline, inline, kernel, out_of_line
from poseblend.scene.maths.easing import eased, share_of_gap, spring_speed, wrapped
from poseblend.scene.maths.poses import NO_FRAME, Frame, chain, frame, put_frame, to_outer, undone
from poseblend.scene.maths.quaternions import NO_TURN, about_y, quat_at, rotate, unrotate, yaw_of
from poseblend.scene.maths.vectors import (
    Y_AXIS,
    ZERO,
    Vec,
    add,
    add_scaled,
    capped,
    clamp,
    cross,
    length,
    lerp,
    put,
    scaled,
    sub,
    vec,
    vec_at,
)

# In heights.
_AROUND = 1.1  # What it looks at.
_LEASH = 0.1  # A clip that takes its hips further from the node takes the node along.
_LEAP = 0.5  # A node that was put further away was teleported.
_NEAREST_LOOK, _FURTHEST_LOOK = 0.16, 0.2  # To which it measures the grade, ahead and behind.
_HIPS_HEIGHT = 0.55
_LOOK_AHEAD_SECONDS, _GRADE_SECONDS, _MOVING_SECONDS, _AIR_LAG_SECONDS = 0.25, 0.1, 0.04, 0.1
_STEADYING_SECONDS = 0.45  # Once up, it stands while the get-up fades from its legs.
_COYOTE_SECONDS = 0.12  # It can still jump for so long after it has stepped off an edge.
_TERMINAL_SPEED = 55.0  # m/s.
_MOST_LOAD = 4.0  # What it stands on bears its weight, up to so many times that body's own.
_PLAYBACK_BYTES = PLAYBACK.itemsize
_SOFT_LANDING = 0.3  # m/s. A slower one is not reported.


@inline
def _placed(own: Row, footing: Row) -> Frame:
    return (own.place[0], footing.level, own.place[2]), about_y(own.heading - footing.facing)


@out_of_line
def write_node(nodes: Nodes, own: Row, footing: Row, tick: int) -> None:
    node = nodes[own.node]
    converted, local = world_to_local(nodes, own.node, _placed(own, footing), vec_at(node.local, 7))
    if node.authority != KINEMATIC:
        node.dropped |= 1 << KINEMATIC
    elif converted:
        set_local(node, local, tick)
    put_frame(footing.node_frame, frame(node.local))


@inline
def _start(own: Row, footing: Row, near: Nearby, place: Frame) -> None:
    """One that is put a little over the ground or inside it stands on it."""
    size = footing.stature * footing.scale
    ground, _, footing.support = find_ground(near, place[0], _LEAP * size, footing.step_height, size)
    own.just_put = True
    own.started, own.grounded, own.heading = True, footing.support >= 0, wrapped(yaw_of(place[1]) + footing.facing)
    put(own.place, (place[0][0], ground if own.grounded else place[0][1], place[0][2]))
    for values in (own.velocity, own.moving, own.carried, own.aim, own.shoved, footing.sway):
        put(values, ZERO)
    own.spin = own.grade = own.air_time = own.stuck_time = footing.level_speed = footing.drop = 0.0
    footing.level = own.take_off = own.place[1]
    footing.placed = footing.adopted = own.cycle.running = False


@inline
def _follow_node(own: Row, footing: Row, place: Frame) -> None:
    """Something else has moved its node. The legs keep up, unless that was far."""
    move = sub(place[0], _placed(own, footing)[0])
    own.started &= length(move) < _LEAP * footing.stature * footing.scale
    own.heading = wrapped(yaw_of(place[1]) + footing.facing)
    put(own.place, add(vec(own.place), level_part(move)))
    put(own.shoved, level_part(move))


@always_inline
def _ride(own: Row, footing: Row, surfaces: Surfaces, dt: float) -> None:
    move = ride(surfaces, footing.support, vec(own.place), dt)
    if move != NO_FRAME:
        place = to_outer(move, vec(own.place))
        put(own.carried, scaled(sub(place, vec(own.place)), 1.0 / dt))
        put(own.place, place)
        own.heading, footing.level = wrapped(own.heading + yaw_of(move[1])), footing.level + move[0][1]
        footing.hips_height += move[0][1]
    elif own.grounded:
        put(own.carried, ZERO)


@always_inline
def _take_travel(nodes: Nodes, own: Row, footing: Row, playing: Playing, tick: int) -> None:
    """A turn or a rise that the base clip starts with or has been given, as by a get-up, goes to the node."""
    base = playing.playbacks[playing.layers[playing.player.base].newest]
    is_turned, rise = abs(base.travel[4]) + abs(base.start_yaw) > 1e-9, base.travel[1] - own.raised
    yaw = wrapped(yaw_of(quat_at(base.travel, 3)) + base.start_yaw) if is_turned else 0.0
    if abs(yaw) + abs(rise) > 1e-9:
        shift_travel(nodes, playing, ((0.0, -rise, 0.0), about_y(-yaw)), tick)
        own.heading = own.heading if own.just_put else wrapped(own.heading + yaw)
        footing.level += rise * footing.scale
        write_node(nodes, own, footing, tick)
    own.just_put = False


@always_inline
def _drift(nodes: Nodes, own: Row, footing: Row, playing: Playing, tick: int) -> Vec:
    """Bring a base clip that has wandered back over the node. Gives the move that the node is to make instead."""
    if own.cycle.weight == 1.0:
        return ZERO
    hips, node = world_frame(nodes, footing.hips)[0], world_frame(nodes, own.node)
    away = level_part(sub(hips, to_outer(node, scaled(vec(own.hips_home), footing.scale))))
    away = sub(away, capped(away, _LEASH * footing.stature * footing.scale))
    if away == ZERO:
        return ZERO
    shift_travel(nodes, playing, (scaled(unrotate(node[1], away), -1.0 / footing.scale), NO_TURN), tick)
    return away if own.cycle.weight == 0.0 else ZERO


@always_inline
def _grade(near: Nearby, own: Row, footing: Row, way: Vec) -> float:
    """Between the ground at `way` ahead and as far behind. A wall or a ledge there counts as level."""
    place, span, rise = vec(own.place), length(way), 0.0
    reach = footing.step_height + span * max(abs(own.grade), own.slope, abs(own.pitch))
    for sign in (1.0, -1.0):
        x, y, z = add_scaled(place, way, sign)
        height = height_below(near, (x, y + reach, z), 2.0 * reach)
        rise += sign * (height - y) if height > -math.inf else 0.0
    return rise / (2.0 * span)


@always_inline
def _follow_ground(near: Nearby, own: Row, footing: Row, wanted: Vec, rise: float, dt: float) -> None:
    """Its level is told how fast the ground is rising, so on a slope or on stairs it does not lag."""
    speed, size = length(vec(own.moving)), footing.stature * footing.scale
    if not own.grounded:
        footing.level = eased(footing.level + rise, own.place[1], _AIR_LAG_SECONDS, dt)
        own.grade = own.steepness = own.stairs = own.to_stairs = own.tread = footing.level_speed = 0.0
        return
    grade = 0.0
    if speed > STILL:
        span = clamp(_LOOK_AHEAD_SECONDS * speed, _NEAREST_LOOK * size, _FURTHEST_LOOK * size)
        grade = _grade(near, own, footing, scaled(vec(own.moving), span / speed))
    way = wanted if length(wanted) > STILL and not own.slides else vec(own.moving)  # It looks before it turns.
    steepness, stairs = steepness_ahead(near, own, footing, way) if length(way) > STILL else (0.0, 0.0)
    own.steepness = eased(own.steepness, max(abs(grade), steepness * (own.pause == 0.0)), _GRADE_SECONDS, dt)
    stairs_now = max(abs(grade) - own.slope, stairs, stairs_kept_in_mind(own, footing))
    own.stairs = eased(own.stairs, stairs_now, _GRADE_SECONDS, dt)
    if not own.cycle.running:  # Its first step is planned at once.
        own.stairs = max(own.stairs, stairs)
    own.grade = eased(own.grade, grade, _GRADE_SECONDS, dt)
    own.to_stairs = way_to_stairs(near, own, footing, way)
    if stair_care(own) == 0.0 or speed <= STILL:
        own.tread = 0.0
    else:
        measure_stairs(near, own, footing, scaled(vec(own.moving), (-1.0 if own.grade < 0.0 else 1.0) / speed))
    gap = own.place[1] - footing.level
    footing.level_speed = spring_speed(gap, footing.level_speed, grade * speed, LEVEL_FREQUENCY, dt)
    footing.level += footing.level_speed * dt
    if abs(gap) + abs(footing.level_speed) < 1e-6:
        footing.level, footing.level_speed = own.place[1], 0.0
    if own.tilts:
        ahead = math.sin(own.heading) * own.radius, 0.0, math.cos(own.heading) * own.radius
        own.pitch = eased(own.pitch, math.atan(_grade(near, own, footing, ahead)), _GRADE_SECONDS, dt)


@inline
def _weigh_on(body: Row, own: Row, gravity: float, dt: float) -> None:
    weight = 0.0, -min(own.mass, _MOST_LOAD * body.mass) * gravity * dt, 0.0
    spin = spin_from(body, cross(sub(vec(own.place), vec(body.frame)), weight))
    set_velocity(body, add_scaled(vec(body.linear), weight, 1.0 / body.mass), add(vec(body.angular), spin))


@always_inline
def _go(mover: Mover, extra: Vec, gravity: float, bounds: float) -> None:
    """`extra` is a move besides its own, at which its legs do not step."""
    own, footing, dt, start = mover.own, mover.footing, mover.dt, vec(mover.own.place)
    size, was_grounded = footing.stature * footing.scale, own.grounded
    wanted, own.slides = steer(own, footing, dt), False
    if own.order.jump > 0.0 and (own.grounded or (own.air_time < _COYOTE_SECONDS and own.velocity[1] <= 0.0)):
        leave_ground(own, footing, own.order.jump)
    drifting = add_scaled(extra, vec(own.carried), 0.0 if was_grounded else dt)  # On the ground, it has ridden.
    own.order.jump, move = 0.0, add(add_scaled(drifting, vec(own.velocity), dt), vec(own.nudge))
    if not own.grounded:
        speed = max(own.velocity[1] - gravity * dt, -_TERMINAL_SPEED)
        move = add_scaled(move, Y_AXIS, 0.5 * (speed - own.velocity[1]) * dt)
        own.velocity[1], own.air_time = speed, own.air_time + dt
    move_through(mover, move if is_within(add(start, move), bounds) else ZERO)
    made = level_part(sub(sub(vec(own.place), start), drifting if own.obstacle < 0 else ZERO))
    moving = lerp(vec(own.moving), scaled(add(made, vec(own.shoved)), 1.0 / dt), share_of_gap(_MOVING_SECONDS, dt))
    put(own.shoved, ZERO)
    put(own.moving, moving if length(moving) > STILL else ZERO)
    note_progress(own, wanted, made, size, dt)
    if own.grounded and not was_grounded:
        footing.level += own.place[1] - start[1] if own.place[1] < start[1] else 0.0
        own.cycle.dip += max(own.landing * dt - abs(own.place[1] - start[1]), 0.0)
        own.cycle.dip_speed += own.landing
        own.notices &= ~LANDED if own.landing < _SOFT_LANDING else -1
    _follow_ground(mover.near, own, footing, wanted, own.place[1] - start[1], dt)


@inline
def _go_with_body(own: Row, footing: Row, near: Nearby, hips: Vec, dt: float) -> None:
    size = footing.stature * footing.scale
    ground, _, footing.support = ground_under_hips(near, hips, size)
    x, _, z = sub(hips, rotate(about_y(own.heading - footing.facing), scaled(vec(own.hips_home), footing.scale)))
    floor = ground if footing.support >= 0 else hips[1] - _HIPS_HEIGHT * size
    level = eased(footing.level, floor, _AIR_LAG_SECONDS, dt)
    footing.level = clamp(level, hips[1] - size, hips[1])
    put(own.place, (x, floor, z))
    for values in (own.velocity, own.moving, own.aim):
        put(values, ZERO)
    own.down, own.grounded, own.just_put = True, True, False
    own.pause = _STEADYING_SECONDS
    own.spin = own.grade = own.steepness = own.pitch = own.stuck_time = own.order.jump = footing.level_speed = 0.0


@inline
def _rise(nodes: Nodes, own: Row, footing: Row, playing: Playing, near: Nearby, dt: float, tick: int) -> None:
    """The node goes under the hips of the get-up, which is shifted back by as much."""
    hips, before = world_frame(nodes, footing.hips)[0], world_frame(nodes, own.node)
    _go_with_body(own, footing, near, hips, dt)
    write_node(nodes, own, footing, tick)
    back = chain(before, undone(world_frame(nodes, own.node)))
    shift_travel(nodes, playing, in_actor_space(nodes, own.node, back), tick)


@always_inline
def _stand(nodes: Nodes, mover: Mover, playing: Playing, props: Ints, gravity: float, bounds: float, tick: int) -> None:
    own, footing = mover.own, mover.footing
    own.down = False
    _take_travel(nodes, own, footing, playing, tick)
    before, drift = world_frame(nodes, own.node), _drift(nodes, own, footing, playing, tick)
    _go(mover, drift, gravity, bounds)
    kick_props(mover, props)
    if own.grounded and footing.support >= 0 and mover.near.surfaces[footing.support].loose:
        _weigh_on(mover.bodies[footing.support], own, gravity, mover.dt)
    write_node(nodes, own, footing, tick)
    if not own.cycle.running:  # What the clip does to the feet is told from what the node does.
        after = world_frame(nodes, own.node)
        move = chain(after, undone(before))
        for side in range(2):
            foot = footing.feet[side]
            put(foot.seen, sub(to_outer(move, vec(foot.seen)), drift))
            foot.seen_yaw += yaw_of(move[1])


@always_inline
def _fetch_ahead(
    nodes: Nodes,
    controllers: Controllers,
    footings: Footings,
    characters: Characters,
    players: Players,
    layers: Layers,
    playbacks: Playbacks,
    steered: Ints2,
    at: int,
) -> None:
    """What the next two figures need first. Their rows lie too far apart for the processor to foresee."""
    second, first = steered[min(at + 2, len(steered) - 1)], steered[min(at + 1, len(steered) - 1)]
    prefetch(controllers[second[3]], 0, GAITS_AT)
    prefetch(footings[second[0]], 0, LEGS_AT)
    prefetch(characters[second[2]], 0, CACHE_LINE)
    prefetch(nodes[controllers[first[3]].node], 0, SELDOM_AT)
    prefetch(playbacks[layers[players[first[1]].base].newest], 0, _PLAYBACK_BYTES)


@kernel
def move_controllers(
    nodes: Nodes,
    controllers: Controllers,
    footings: Footings,
    characters: Characters,
    ragdolls: Ragdolls,
    bodies: Bodies,
    players: Players,
    layers: Layers,
    playbacks: Playbacks,
    bindings: Bindings,
    steered: Ints2,
    tree: Floats,
    order: Ints,
    surfaces: Surfaces,
    data: Floats,
    rows: Ints,
    gravity: float,
    bounds: float,
    dt: float,
    tick: int,
    noticed: Ints,
) -> int:
    """`steered` has the rows of a footing, a player, a character and a controller. Lists those with notices."""
    count = 0
    for at in range(len(steered)):
        _fetch_ahead(nodes, controllers, footings, characters, players, layers, playbacks, steered, at)
        footing, row, own = footings[steered[at, 0]], steered[at, 2], controllers[steered[at, 3]]
        playing, found = Playing(players[steered[at, 1]], layers, playbacks, bindings), world_frame(nodes, own.node)
        node = nodes[own.node]
        footing.scale = max(abs(node.world[8]), 1e-9)
        size, state = footing.stature * footing.scale, characters[row].state if row >= 0 else ANIMATED
        if frame(node.local) != frame(footing.node_frame):  # The application has moved it.
            _follow_node(own, footing, found)
        own.started &= node.world_jumps == footing.node_jumps
        footing.node_jumps = node.world_jumps
        if own.started:
            _ride(own, footing, surfaces, dt)

        # The step in which it falls is an ordinary one, since that gives the fall its velocities.
        is_lying = state == FALLEN and characters[row].activation.in_solver and not characters[row].tracking.fresh
        centre = (
            vec(ragdolls[row].limbs[0].frame)
            if is_lying and own.started
            else vec(own.place)
            if own.started
            else found[0]
        )
        reach = _AROUND * size + own.radius + length(vec(own.velocity)) * dt
        ahead = max(reach, stairs_look(own, footing))
        near = find_nearby(
            nodes, tree, order, Nearby(surfaces, data, rows), footing, centre, (ahead, 2.0 * reach, ahead)
        )
        near, props = set_props_apart(near, bodies, own.mass, size)
        if not own.started:
            _start(own, footing, near, found)
            if own.down or is_lying:
                footing.level = found[0][1]
        elif is_lying:
            limb = ragdolls[row].limbs[0]
            hips = add_scaled(vec(limb.frame), vec(limb.linear), 0.0 if ragdolls[row].resting else dt)
            if not ragdolls[row].stopped and is_within(hips, bounds):
                _go_with_body(own, footing, near, hips, dt)
        if is_lying or footing.lent:
            write_node(nodes, own, footing, tick)
        elif state <= REACTING or (state == FALLEN and not own.down):
            _stand(nodes, Mover(own, footing, near, bodies, row >= 0, dt), playing, props, gravity, bounds, tick)
            if row >= 0 and not own.grounded and own.take_off - own.place[1] > own.fall_height:
                knock_down(characters[row])
        else:
            write_node(nodes, own, footing, tick)
            _rise(nodes, own, footing, playing, near, dt, tick)
        noticed[count] = steered[at, 3]
        count += own.notices != 0
    return count
