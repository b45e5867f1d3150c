"""Laying the clip where the pendulum is, bending its legs to the feet, and handing those back in the end."""

from poseblend.physics.characters.behaviours.step.records import (
    CONTROLLER_ROW,
    FOOTING_ROW,
    IDLE,
    JOINING,
    PLAYER_ROW,
    Steps,
    has_feet,
)
from poseblend.physics.characters.behaviours.step.stance import size_of
from poseblend.physics.characters.controller.movement import write_node
from poseblend.physics.characters.controller.records import Controllers
from poseblend.physics.characters.footing.bones import pose_legs
from poseblend.physics.characters.footing.feet import animated_treads
from poseblend.physics.characters.footing.legs import Carriage
from poseblend.physics.characters.footing.records import Footings
from poseblend.physics.characters.records import Characters
from poseblend.physics.characters.states import WANTS_ATTENTION
from poseblend.scene.animation.records import Bindings, Layers, Playbacks, Players
from poseblend.scene.animation.shifting import Playing, in_actor_space, shift_pose, shift_travel
from poseblend.scene.graph.records import Nodes
from poseblend.scene.kernel import Ints, Ints2, Row, inline, kernel
from poseblend.scene.maths.approximate import slight_turn
from poseblend.scene.maths.poses import Frame, to_outer
from poseblend.scene.maths.quaternions import about_y, rotate, slerp
from poseblend.scene.maths.vectors import ZERO, add, put, scaled, smoothstep, sub, vec

_PELVIS_ALONE = 0.3  # The share of a twist that the spine turns back.
_LEVEL_GROUND = 1e-3  # In heights.


@inline
def _copy_footprint(source: Row, out: Row) -> None:
    put(out.place, vec(source.place))
    put(out.normal, vec(source.normal))
    out.yaw, out.support, out.on_ball = source.yaw, source.support, source.on_ball


@inline
def _hand_back(own: Row, footing: Row) -> None:
    for side in range(2):
        foot, out = own.body.feet[side], footing.feet[side]
        _copy_footprint(foot.now, out.now)
        _copy_footprint(foot.goal, out.goal)
        put(out.seen, vec(foot.seen))
        put(out.aside, ZERO)
        out.seen_yaw, out.room, out.lift, out.hover = foot.seen_yaw, foot.room, foot.lift, foot.hover
        out.swing.under_way = out.swing.clears = False
    footing.drop, footing.support, footing.placed, footing.adopted = own.body.drop, own.body.support, True, False
    put(footing.sway, ZERO)  # The reflex began from the hips as they were shown, and has moved the node to them.
    footing.handover = 0.0
    footing.lent = False


@inline
def _move_controller(nodes: Nodes, own: Row, controller: Row, footing: Row, tick: int) -> None:
    """It stands still meanwhile, and takes over the carriage of the trunk together with the feet."""
    cycle, joins = controller.cycle, own.mode == JOINING
    put(controller.place, (controller.place[0] + own.shift[0], own.body.level, controller.place[2] + own.shift[2]))
    for values in (controller.velocity, controller.moving, controller.aim, controller.shoved):
        put(values, ZERO)
    controller.spin = controller.stuck_time = controller.order.jump = cycle.dip_speed = 0.0
    cycle.running, cycle.dip, cycle.twist = False, own.sink * joins, own.twist * joins
    put(cycle.lean, vec(own.lean) if joins else ZERO)
    put(own.lag, ZERO)
    footing.support = own.body.support
    write_node(nodes, controller, footing, tick)


@inline
def _pose(nodes: Nodes, own: Row, playing: Playing, move: Frame, dt: float, tick: int) -> None:
    body, weight, flat = own.body, smoothstep(own.weight), smoothstep(own.flat)
    sink = weight * own.sink + flat * (own.clip_hips[1] - own.floor - own.hips_height)
    put(own.clip_hips, to_outer(move, vec(own.clip_hips)))
    turn, hips = about_y(weight * own.twist * (1.0 - _PELVIS_ALONE)), vec(own.clip_hips)
    shift_pose(nodes, playing, in_actor_space(nodes, body.node, (sub(hips, rotate(turn, hips)), turn)), tick)
    left, right = animated_treads(nodes, body)
    treads = (
        (left[0], left[1], slerp(left[2], slight_turn((own.strides[0].pitch, 0.0, 0.0)), flat)),
        (right[0], right[1], slerp(right[2], slight_turn((own.strides[1].pitch, 0.0, 0.0)), flat)),
    )
    carriage = Carriage(True, scaled(vec(own.lean), weight), weight * own.twist * _PELVIS_ALONE, sink, 1.0, weight)
    pose_legs(nodes, body, playing, treads, carriage, dt, tick)
    for side in range(2):
        put(body.feet[side].seen, to_outer(move, vec(own.strides[side].clip)))
        body.feet[side].seen_yaw = own.strides[side].clip_yaw + own.turn


@inline
def _is_uneven(own: Row) -> bool:
    body = own.body
    most = max(abs(body.feet[0].goal.place[1] - own.first_level), abs(body.feet[1].goal.place[1] - own.first_level))
    return bool(most > _LEVEL_GROUND * size_of(own))


@kernel
def pose_staggers(
    nodes: Nodes,
    steps: Steps,
    characters: Characters,
    footings: Footings,
    controllers: Controllers,
    players: Players,
    layers: Layers,
    playbacks: Playbacks,
    bindings: Bindings,
    unsteady: Ints,
    ties: Ints2,
    dt: float,
    tick: int,
) -> None:
    for row in unsteady:
        own, at, steering = steps[row], ties[row, FOOTING_ROW], ties[row, CONTROLLER_ROW]
        is_over = own.mode == JOINING and own.time >= own.join_time
        if has_feet(own) or (at >= 0 and footings[at].lent):
            playing = Playing(players[ties[row, PLAYER_ROW]], layers, playbacks, bindings)
            shift, turn = (own.shift[0], own.body.level - own.floor, own.shift[2]), about_y(own.turn)
            move = add(shift, sub(vec(own.clip_hips), rotate(turn, vec(own.clip_hips)))), turn
            if at >= 0:
                footings[at].level, footings[at].level_speed = own.body.level, own.body.level_speed
            if steering >= 0:
                _move_controller(nodes, own, controllers[steering], footings[at], tick)
            else:
                shift_travel(nodes, playing, in_actor_space(nodes, own.body.node, move), tick)
            _pose(nodes, own, playing, move, dt, tick)
            if at >= 0 and (is_over or not has_feet(own)):
                _hand_back(own, footings[at])
            elif is_over and _is_uneven(own):
                own.needs_footing = True
                characters[row].notices |= WANTS_ATTENTION
        elif own.mode == JOINING and steering >= 0 and vec(own.lag) != ZERO:  # It veers, on its own feet.
            controller = controllers[steering]
            put(
                controller.velocity,
                add(vec(controller.aim), (own.velocity[0], controller.velocity[1], own.velocity[2])),
            )
        if is_over:
            own.mode, characters[row].senses.off_balance = IDLE, False
