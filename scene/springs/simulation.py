"""Swinging the bones, by VRM's method: each tip is a Verlet particle at a fixed distance from its bone's head.

    aim = tip + (1 - drag) · move + pulls - head

That runs in ticks of 1/60 s whatever the world's step is, on poses that are interpolated to each tick's time. A step
that ends between ticks shows a part of the next tick, made from the pose so far and then thrown away, so nothing lags.
"""

import math

from poseblend.scene.graph.records import ANIMATION, Nodes
from poseblend.scene.graph.world import set_local, world_frame
from poseblend.scene.kernel import Floats2, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import NO_FRAME, Frame, chain, frame, put_frame, to_outer, undone
from poseblend.scene.maths.quaternions import (
    NO_TURN,
    Quat,
    arc,
    multiply,
    normalized,
    put_quat,
    quat,
    quat_at,
    rotate,
    slerp,
    unrotate,
)
from poseblend.scene.maths.vectors import (
    ZERO,
    Vec,
    add,
    add_scaled,
    clamp,
    distance,
    length,
    lerp,
    put,
    put_at,
    scaled,
    sub,
    times,
    unit,
    vec,
    vec_at,
)
from poseblend.scene.springs.collisions import above_ground, clear_of_shape, within_cone
from poseblend.scene.springs.records import Pairs, Parts, PartStates, Placed, Shapes, SpringSets

_HANDOVER = 0.15  # Seconds in which a bone passes between its spring and a ragdoll.


@inline
def _partly(start: Quat, end: Quat, share: float) -> Quat:
    return end if share >= 1.0 else slerp(start, end, share)


@inline
def _signs(scale: Vec) -> Vec:
    return math.copysign(1.0, scale[0]), math.copysign(1.0, scale[1]), math.copysign(1.0, scale[2])


@inline
def _carry(state: Row, by: Frame) -> None:
    """Move a tip without its feeling it."""
    for point in (state.tip, state.anchor, state.weight):
        put(point, to_outer(by, vec(point)))
    for move in (state.move, state.slack, state.weight_move):
        put(move, rotate(by[1], vec(move)))
    put_frame(state.ticked, chain(by, frame(state.ticked)))


@inline
def _track(nodes: Nodes, part: Row, state: Row, leap: float, dt: float) -> None:
    """Take in a part's new frame. If it has jumped, make as if it had come there at the speed that it had."""
    node, now, last = nodes[state.node], world_frame(nodes, state.node), frame(state.end)
    is_free = node.authority == ANIMATION or node.in_ragdoll
    if not state.started:
        last, state.started, state.share = now, True, 1.0 - state.held
        put_frame(state.ticked, now)
        for point in (state.tip, state.anchor, state.weight):
            put(point, to_outer(now, times(vec(part.tip), vec_at(node.world, 7))))
    elif node.world_jumps != state.seen_jumps or distance(now[0], last[0]) > leap * dt:
        back = undone(last)
        position, rotation = chain(now, chain(back, frame(state.start)))
        last = position, normalized(rotation)
        _carry(state, chain(last, back))
    put_frame(state.start, last)
    put_frame(state.end, now)
    state.seen_jumps, most = node.world_jumps, dt / _HANDOVER
    state.share = clamp(1.0 - state.held, state.share - most, state.share + most) if is_free else 0.0


@inline
def _in_own_axes(node: Row, rotation: Quat, turn: Quat) -> Quat:
    """A turn in the world, as one that follows the node's local rotation. A mirror reverses it."""
    flips = times(_signs(vec_at(node.world, 7)), _signs(vec_at(node.local, 7)))
    x, y, z = scaled(times(unrotate(rotation, vec(turn)), flips), flips[0] * flips[1] * flips[2])
    return x, y, z, turn[3]


@inline
def _momentum(part: Row, state: Row) -> Vec:
    if part.sways:
        return scaled(sub(vec(state.weight), vec(state.anchor)), part.sway.pull)
    return scaled(vec(state.move), 1.0 - part.drag)


@inline
def _sway(part: Row, state: Row, anchor: Vec) -> None:
    """One tick of the weight, by semi-implicit Euler."""
    move = lerp(scaled(vec(state.weight_move), 1.0 - part.drag), sub(anchor, vec(state.anchor)), part.sway.damping)
    move = add_scaled(move, sub(vec(state.anchor), vec(state.weight)), part.sway.spring)
    put(state.weight, add(vec(state.weight), move))
    put(state.weight_move, move)
    put(state.anchor, anchor)


@inline
def _swing(
    node: Row,
    part: Row,
    state: Row,
    animated: Frame,
    posed: Frame,
    shapes: Shapes,
    pairs: Pairs,
    ends: Floats2,
    scale: float,
    ground: float,
    phase: float,
) -> Quat:
    """The bone's turn in the world, at share `phase` of a tick. Only a whole tick is kept."""
    head, sizes = posed[0], vec_at(node.world, 7)
    reach = rotate(posed[1], times(vec(part.tip), sizes))
    size, axis = length(reach), unit(reach, ZERO)
    support = rotate(posed[1], times(vec(part.support), _signs(sizes)))
    pulls = scaled(add_scaled(add(vec(part.gravity), support), axis, part.stiffness), scale)
    # A bone that sways goes along with its head.
    aim = sub(vec(state.tip), vec(state.ticked) if part.sways else head)
    aim = add_scaled(add(add(aim, pulls), _momentum(part, state)), vec(state.slack), 1.0 - phase)
    way = axis
    if axis != ZERO:
        way = within_cone(unit(aim, axis), axis, part.least_cosine)
        for at in range(part.pairs[0], part.pairs[1]):
            shape = pairs[at].shape
            way = clear_of_shape(way, head, size, shapes[shape].kind, ends[shape], pairs[at].gap * scale, part.sways)
        if part.grounded:
            way = above_ground(way, size, head[1] - ground - part.ground_gap * scale)
    if phase == 1.0:
        tip = add_scaled(head, way, size)
        put(state.move, sub(tip, vec(state.tip)))
        put(state.tip, tip)
        if part.sways:
            _sway(part, state, to_outer(animated, times(vec(part.tip), sizes)))
        put(state.slack, sub(aim, add_scaled(add(pulls, _momentum(part, state)), way, size)))
    return _partly(NO_TURN, arc(axis, way), state.share)


@kernel
def swing_bones(
    nodes: Nodes,
    sets: SpringSets,
    rows: Ints,
    states: PartStates,
    state_rows: Ints,
    all_parts: Parts,
    all_shapes: Shapes,
    all_pairs: Pairs,
    placed: Placed,
    ends: Floats2,
    passes: Floats2,
    dt: float,
) -> None:
    """Work out each bone's `swing`. A pass is the share of the step at which it falls, and its share of a tick."""
    for row in rows:
        own = sets[row]
        parts, own_rows = all_parts[own.parts :], state_rows[own.states :]
        shapes, pairs = all_shapes[own.shapes :], all_pairs[own.pairs :]
        scale = 1.0
        for index in range(own.count):
            _track(nodes, parts[index], states[own_rows[index]], own.leap * scale if index else math.inf, dt)
            if index == 0:  # The actor's own node.
                x, y, z = vec_at(nodes[own.node].world, 7)
                scale = (abs(x) + abs(y) + abs(z)) / 3.0
        for each in range(len(passes)):
            share, phase, ground = passes[each, 0], passes[each, 1], math.inf
            for index in range(own.count):
                part, state = parts[index], states[own_rows[index]]
                node, start, end = nodes[state.node], frame(state.start), frame(state.end)
                shift = frame(placed[part.carrier].shift) if part.carrier >= 0 else NO_FRAME
                animated = lerp(start[0], end[0], share), _partly(start[1], end[1], share)
                posed = shown = chain(shift, animated)
                ground = min(ground, posed[0][1] - part.sole * scale)
                if part.swings:
                    if part.center >= 0:
                        _carry(state, frame(placed[part.center].drift))
                    turn = _swing(node, part, state, animated, posed, shapes, pairs, ends, scale, ground, phase)
                    put_quat(state.swing, _in_own_axes(node, posed[1], turn))
                    put_frame(placed[index].shift, chain((sub(posed[0], rotate(turn, posed[0])), turn), shift))
                    shown = posed[0], multiply(turn, posed[1])
                if part.is_center:
                    put_frame(placed[index].drift, chain(posed, undone(frame(state.ticked))))
                if part.is_center or phase == 1.0:
                    put_frame(state.ticked, posed)
                for at in range(part.shapes[0], part.shapes[1]):
                    put(ends[at], to_outer(shown, times(vec(shapes[at].start), vec_at(node.world, 7))))
                    put_at(ends[at], 3, to_outer(shown, times(vec(shapes[at].end), vec_at(node.world, 7))))


@kernel
def write_swings(
    nodes: Nodes, sets: SpringSets, rows: Ints, states: PartStates, state_rows: Ints, show: bool, tick: int
) -> None:
    """Put the swings on the bones, or take them off again. A bone that was written in between stays as it is."""
    for row in rows:
        for at in range(sets[row].states, sets[row].states + sets[row].count):
            state = states[state_rows[at]]
            node = nodes[state.node]
            rotation = quat_at(node.local, 3)
            if state.shown and rotation == quat(state.written):
                rotation = quat(state.animated)
            state.shown = show and state.share > 0.0 and quat(state.swing) != NO_TURN
            if state.shown:
                put_quat(state.animated, rotation)
                rotation = normalized(multiply(rotation, quat(state.swing)))
                put_quat(state.written, rotation)
            set_local(node, (vec(node.local), rotation, vec_at(node.local, 7)), tick)
