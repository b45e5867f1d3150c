"""Making each controlled actor's legs match its movement."""

import math

from poseblend.physics.bodies.records import Bodies
from poseblend.physics.characters.controller.collisions import set_props_apart
from poseblend.physics.characters.controller.footsteps import (
    cadence_to_lift,
    home_of,
    keep_out_of_ground,
    step_foot,
    swing_of,
)
from poseblend.physics.characters.controller.gait import choose_gait, drive_gaits
from poseblend.physics.characters.controller.records import Controllers
from poseblend.physics.characters.controller.steering import level_part, way_left
from poseblend.physics.characters.footing.bones import can_bend, write_legs
from poseblend.physics.characters.footing.feet import (
    carry_feet,
    fetch_leg,
    follow_clip,
    plant,
    refresh_legs,
    refreshed_treads,
    settle,
    start_on_ground,
    toes_droop,
)
from poseblend.physics.characters.footing.footprints import EDGE, fit_footprint
from poseblend.physics.characters.footing.legs import Carriage, bend_legs
from poseblend.physics.characters.footing.records import Footings
from poseblend.physics.level.ground import cast_nearby
from poseblend.physics.level.survey import Nearby, Surfaces, find_nearby
from poseblend.scene.animation.records import Bindings, Layers, Playbacks, Players
from poseblend.scene.animation.shifting import Playing, shift_pose
from poseblend.scene.animation.soles import Tread
from poseblend.scene.graph.records import Nodes
from poseblend.scene.kernel import Floats, Ints, Ints2, Row, always_inline, inline, kernel, out_of_line
from poseblend.scene.lanes import lane
from poseblend.scene.maths.approximate import way_of
from poseblend.scene.maths.easing import share_of_gap, wrapped
from poseblend.scene.maths.quaternions import from_turn
from poseblend.scene.maths.vectors import (
    Y_AXIS,
    Z_AXIS,
    ZERO,
    Vec,
    add,
    add_scaled,
    dot,
    length,
    lerp,
    put,
    scaled,
    smoothstep,
    sub,
    unit,
    vec,
)
from poseblend.scene.row_lanes import ABREAST, side_by_side

_AROUND, _AHEAD_SECONDS = 0.7, 0.9  # Its feet land within so many heights, and so many seconds of its speed.
_SETTING_OUT = 0.03  # Heights per second.
# A foot is out of place by 1 when it is so many heights from its home, or turned by so many radians.
_OUT_OF_PLACE, _OUT_OF_LINE = 0.055, 0.6
_BACK_IN_PLACE = 0.6
_PER_STAIR = 40.0  # The say that each height between the feet's levels has in which goes first.
_STAIR_FLATTENING = 3.0  # How much less the feet roll as the grade grows.
_AIR_SECONDS = 0.1  # The time constant with which a foot in the air goes to where the clip has it.
_AIR_CLEARANCE = 0.01  # In heights: over the edge that it is leaving.
_TUCK = 0.1  # In heights: how far it draws its feet up at the top of a jump.
_TUCK_SPEED = 1.6  # Heights per second, up or down, at which its legs are straight again.
_REACHING_SECONDS = 0.08  # Going down, a runner's feet go ahead by as far as it goes in this time.
_RUNNING = 1.0  # Heights per second, from which it counts as one, and in full at twice that.
_GATHERING = 0.5  # The share of their way to its axis that its feet have come by then, going down.


@inline
def _misplacement(own: Row, footing: Row, side: int) -> float:
    foot = footing.feet[side]
    home, yaw = home_of(own, footing, side, vec(own.place), own.heading, 0.0)
    away = length(level_part(sub(sub(vec(foot.now.place), vec(foot.aside)), home)))
    return max(
        away / (_OUT_OF_PLACE * footing.stature * footing.scale), abs(wrapped(foot.now.yaw - yaw)) / _OUT_OF_LINE
    )


@inline
def _note_stance(own: Row, footing: Row, side: int, tread: Tread) -> None:
    away, (x, _, z) = scaled(sub(tread[0], vec(own.place)), 1.0 / footing.scale), way_of(own.heading)
    put(footing.feet[side].stance, (dot(away, (z, 0.0, -x)), dot(away, (x, 0.0, z)), wrapped(tread[1] - own.heading)))


@out_of_line
def _stand_on(near: Nearby, own: Row, footing: Row, side: int, tread: Tread, dt: float) -> None:
    """A foot does as the base clip says, but stays where it is while a get-up fades into that."""
    foot = footing.feet[side]
    if footing.handover > 0.0:
        settle(near, footing, footing.legs[side], foot, tread)
    else:
        follow_clip(near, footing, footing.legs[side], foot, tread, 0.0, dt)
    _note_stance(own, footing, side, tread)


@out_of_line
def _set_out(own: Row, footing: Row, way: Vec) -> None:
    """The foot that is further behind goes first, or on the spot the one that is more out of place."""
    feet, cycle = footing.feet, own.cycle
    behind = dot(sub(vec(feet[0].now.place), vec(feet[1].now.place)), unit(way, ZERO)) / (
        footing.stature * footing.scale
    )
    ordered = way_left(own) if own.order.goes_to else vec(own.order.target)
    leftward = dot(unit(way, unit(ordered, ZERO)), way_of(own.heading + 0.5 * math.pi)) + 0.2 * own.spin
    favour = -4.0 * behind + leftward + _misplacement(own, footing, 0) - _misplacement(own, footing, 1)
    # On two stairs, it goes by where it is to go and not by where it faces, or its feet would end three apart.
    apart = sub(vec(feet[0].now.place), vec(feet[1].now.place))
    ahead = dot(level_part(apart), ordered)
    favour -= math.copysign(_PER_STAIR * apart[1] / (footing.stature * footing.scale), ahead) * (ahead != 0.0)
    cycle.backward = own.order.faces and dot(way, way_of(own.heading)) < -0.4 * length(way)
    cycle.running, cycle.cadence, footing.handover = True, own.gaits[0].cadence, 0.0
    if cycle.weight == 0.0:
        cycle.phase = swing_of(own, 0 if favour >= 0.0 else 1)[0] + (-1e-6 if cycle.backward else 1e-6)
    for side in range(2):
        foot = feet[side]
        foot.lift = foot.hover = foot.now.place[1] + foot.lift - foot.goal.place[1]
        plant(foot)


@inline
def _gathered(near: Nearby, own: Row, footing: Row, side: int, base: Vec) -> Vec:
    """As it drops, a foot comes under it for the landing, and off the edge that it has left."""
    size, leg, away = footing.stature * footing.scale, footing.legs[side], level_part(sub(base, vec(own.place)))
    way, sole = unit(away, Z_AXIS), max(leg.tip, -leg.heel) * footing.scale
    kept = length(away) * (1.0 - _GATHERING * smoothstep(-own.velocity[1] / (_TUCK_SPEED * size)))
    room = cast_nearby(near, add_scaled(vec(own.place), Y_AXIS, EDGE * size), way, 0.0, kept + sole)[0]
    blocked = (kept - max(room - sole, 0.0)) * smoothstep((own.take_off - own.place[1]) / (_TUCK * size))
    ahead = _REACHING_SECONDS * smoothstep(length(vec(own.moving)) / (_RUNNING * size) - 1.0)
    ahead *= smoothstep(-own.velocity[1] / (_TUCK_SPEED * size))
    return add_scaled(add_scaled(base, way, kept - blocked - length(away)), vec(own.moving), ahead)


@out_of_line
def _fly(near: Nearby, own: Row, footing: Row, side: int, tread: Tread, dt: float) -> None:
    """A foot goes with the body, and is drawn up under it."""
    foot, size, share = footing.feet[side], footing.stature * footing.scale, share_of_gap(_AIR_SECONDS, dt)
    base, yaw = _gathered(near, own, footing, side, tread[0]), tread[1]
    tuck = (
        _TUCK
        * size
        * max(1.0 - abs(own.velocity[1]) / (_TUCK_SPEED * size), 0.0)
        * min(own.air_time / _AIR_SECONDS, 1.0)
    )
    shown = add_scaled(vec(foot.now.place), Y_AXIS, foot.lift - foot.hover)
    move = add(vec(own.moving), add(vec(own.carried), (0.0, own.velocity[1], 0.0)))
    put(
        foot.now.place,
        lerp(
            add_scaled(shown, move, dt * min(own.air_time / _AIR_SECONDS, 1.0)), add_scaled(base, Y_AXIS, tuck), share
        ),
    )
    put(foot.now.normal, unit(lerp(vec(foot.now.normal), Y_AXIS, share), Y_AXIS))
    foot.now.yaw += wrapped(yaw - foot.now.yaw) * share
    foot.now.support = foot.goal.support = -1
    put(foot.swing.bowed, ZERO)
    foot.swing.under_way, foot.swing.share, own.cycle.in_air = True, 0.0, True
    keep_out_of_ground(near, footing, footing.legs[side], foot, 0.0, _AIR_CLEARANCE * size, dt)


@out_of_line
def _touch_down(near: Nearby, own: Row, footing: Row) -> None:
    """Each foot comes down where it is."""
    own.cycle.in_air, own.cycle.running = False, True
    for side in range(2):
        foot = footing.feet[side]
        x, y, z = vec(foot.now.place)
        fit_footprint(near, footing, footing.legs[side], (x, own.place[1], z), foot.now.yaw, False, foot.goal)
        foot.lift = foot.hover = max(y + foot.lift - foot.goal.place[1], 0.0)
        put(foot.aside, ZERO)
        plant(foot)


@always_inline
def _walk(
    nodes: Nodes, near: Nearby, own: Row, footing: Row, treads: tuple[Tread, Tread], is_going: bool, dt: float
) -> float:
    """Gives the least cadence that keeps up."""
    cycle, resting, cadence = own.cycle, True, 0.0
    for side in range(2):
        foot = footing.feet[side]
        may_rest = not is_going and not foot.swing.under_way and _misplacement(own, footing, side) < _BACK_IN_PLACE
        droop = toes_droop(nodes, footing, footing.legs[side]) if foot.swing.under_way else 0.0
        step_foot(near, own, footing, side, treads[side][0][1] - footing.level, droop, may_rest, dt)
        resting &= may_rest
        if not foot.swing.under_way:
            cadence = max(cadence, cadence_to_lift(own, footing, side))
    if resting and cycle.weight == 0.0:
        cycle.running = False
        for side in range(2):
            footing.feet[side].hover += footing.level - treads[side][0][1]
    return cadence


@always_inline
def _move_feet(nodes: Nodes, near: Nearby, own: Row, footing: Row, treads: tuple[Tread, Tread], dt: float) -> float:
    """Gives the least cadence that keeps up."""
    cycle, way = own.cycle, add(vec(own.moving), vec(own.aim))
    is_going = length(vec(own.moving)) > _SETTING_OUT * footing.stature * footing.scale
    for side in range(0 if footing.placed else 2):
        start_on_ground(near, footing, footing.legs[side], footing.feet[side], treads[side])
        _note_stance(own, footing, side, treads[side])
    if not own.grounded:
        for side in range(2):
            _fly(near, own, footing, side, treads[side], dt)
        return 0.0
    if cycle.in_air:
        _touch_down(near, own, footing)
    if not cycle.running:
        for side in range(2):
            _stand_on(near, own, footing, side, treads[side], dt)
        misplacement = max(_misplacement(own, footing, 0), _misplacement(own, footing, 1))
        if is_going or (misplacement > 1.0 and own.pause == 0.0):
            _set_out(own, footing, way)
        return 0.0
    return _walk(nodes, near, own, footing, treads, is_going, dt)


@out_of_line
def _without_feet(nodes: Nodes, own: Row, footing: Row, playing: Playing, dt: float, tick: int) -> None:
    """One that is down, that has no feet to place, or that has lent them to a reflex."""
    cycle = own.cycle
    if own.down:
        cycle.weight = cycle.run = cycle.twist = cycle.dip = cycle.dip_speed = 0.0
        cycle.running = cycle.in_air = footing.placed = False
        put(cycle.lean, ZERO)
        put(footing.sway, ZERO)
    else:
        if not footing.lent:
            footing.placed, cycle.running = False, True
            if own.pitch != 0.0:
                x, _, z = way_of(footing.facing)
                shift_pose(nodes, playing, (ZERO, from_turn(scaled((z, 0.0, -x), -own.pitch))), tick)
        choose_gait(own, footing, 0.0, dt)
    if own.has_gaits:
        drive_gaits(own, playing)


@inline
def _carriage(own: Row) -> Carriage:
    cycle, roll = own.cycle, 1.0 / (1.0 + _STAIR_FLATTENING * own.steepness * own.steepness)
    return Carriage(own.grounded, vec(cycle.lean), cycle.twist, cycle.dip, roll, cycle.weight)


@kernel
def match_legs(
    nodes: Nodes,
    controllers: Controllers,
    footings: Footings,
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
    batch: Ints2,
    dt: float,
    tick: int,
) -> None:
    """Once the nodes have moved: place the feet, and choose the gait that the next step plays.

    Legs are bent `ABREAST` figures at a time. `batch` is scratch for their rows of `steered`, as columns.
    """
    for first in range(0, len(steered), ABREAST):
        count = 0
        for at in range(first, min(first + ABREAST, len(steered))):
            footing, own = footings[steered[at, 0]], controllers[steered[at, 3]]
            if own.has_gaits and not (own.down or footing.lent) and can_bend(nodes, footing):
                refresh_legs(nodes, footing)
                for column in range(len(batch)):
                    batch[column, count:] = steered[at, column]  # Spare lanes repeat the last figure.
                count += 1
            else:
                _without_feet(
                    nodes, own, footing, Playing(players[steered[at, 1]], layers, playbacks, bindings), dt, tick
                )
        if count == 0:
            continue

        together = side_by_side(footings, batch[0])
        treads, carriage = refreshed_treads(nodes, together), _carriage(side_by_side(controllers, batch[3]))
        for at in range(count):
            footing, own = footings[batch[0, at]], controllers[batch[3, at]]
            fetch_leg(nodes, footings[steered[min(first + ABREAST + at, len(steered) - 1), 0]], 0)
            size = footing.stature * footing.scale
            reach = _AROUND * size + _AHEAD_SECONDS * max(length(vec(own.moving)), length(vec(own.aim)))
            level = Nearby(surfaces, data, rows)
            near = find_nearby(nodes, tree, order, level, footing, vec(own.place), (reach, reach + size, reach))
            near = set_props_apart(near, bodies, own.mass, size)[0]
            carry_feet(near, footing)
            choose_gait(own, footing, _move_feet(nodes, near, own, footing, lane(treads, at), dt), dt)
            drive_gaits(own, Playing(players[batch[1, at]], layers, playbacks, bindings))

        bent = bend_legs(nodes, together, treads, carriage, dt)
        for at in range(count):
            fetch_leg(nodes, footings[steered[min(first + ABREAST + at, len(steered) - 1), 0]], 1)
            playing = Playing(players[batch[1, at]], layers, playbacks, bindings)
            write_legs(nodes, footings[batch[0, at]], playing, lane(bent, at), tick)
