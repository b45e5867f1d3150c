"""The kernel that evaluates constraints. Running it twice gives what running it once does.

Aiming and reaching are solved in the parent's space, so they also hold under a mirrored or unevenly scaled one.
"""

import math

from poseblend.scene.constraints.ik import reach_with_chain, reach_with_two_bones
from poseblend.scene.constraints.neck import look_within_ranges
from poseblend.scene.constraints.records import FOLLOW, LOOK_AT, TWO_BONE, ConstraintRows, weight_now
from poseblend.scene.graph.ownership import intended, is_heard, submit
from poseblend.scene.graph.records import CONSTRAINT, Intents, Nodes
from poseblend.scene.graph.world import mark_jump, refresh, world_basis, world_frame, world_to_local
from poseblend.scene.kernel import Floats2, Ints, Row, inline, kernel
from poseblend.scene.maths.matrices import Mat, is_flat, solve
from poseblend.scene.maths.poses import NO_SCALE, chain, frame, mix, put_frame
from poseblend.scene.maths.quaternions import Quat, inverse, looking, multiply, normalized, quat, quat_at
from poseblend.scene.maths.vectors import X_AXIS, Y_AXIS, Z_AXIS, ZERO, Vec, add, length, sub, times, vec


@inline
def _parent_space(nodes: Nodes, row: int) -> tuple[Vec, Mat]:
    parent = nodes[row].parent
    if parent < 0:
        return ZERO, (X_AXIS, Y_AXIS, Z_AXIS)
    refresh(nodes, parent)
    return vec(nodes[parent].world), world_basis(nodes[parent])


@inline
def _place(nodes: Nodes, source: int, point: Vec, space: tuple[Vec, Mat]) -> Vec:
    return solve(space[1], sub(world_frame(nodes, source)[0] if source >= 0 else point, space[0]))


@inline
def _reflected(q: Quat, scale: Vec) -> Quat:
    """A rotation as it appears through the mirrors of a scale."""
    x, y, z = math.copysign(1.0, scale[0]), math.copysign(1.0, scale[1]), math.copysign(1.0, scale[2])
    return y * z * q[0], x * z * q[1], x * y * q[2], q[3]


@inline
def _follow(nodes: Nodes, intents: Intents, constraint: Row, tick: int) -> None:
    row, source = constraint.node, world_frame(nodes, constraint.source)
    local = intended(nodes, intents, row)
    if constraint.rotate:
        goal = chain(source, (vec(constraint.point), quat(constraint.turn)))
    else:
        goal = add(source[0], vec(constraint.point)), source[1]
    converted, moved = world_to_local(nodes, row, goal, local[2])
    if converted:
        submit(nodes, intents, row, CONSTRAINT, (moved[0], moved[1] if constraint.rotate else local[1], local[2]), tick)


@inline
def _look(nodes: Nodes, intents: Intents, constraint: Row, space: tuple[Vec, Mat], dt: float, tick: int) -> None:
    position, _, scale = intended(nodes, intents, constraint.node)
    way = sub(_place(nodes, constraint.source, vec(constraint.point), space), position)
    if length(way) > 1e-9:
        own = looking(times(vec(constraint.forward), scale), times(vec(constraint.top), scale))
        up = solve(space[1], vec(constraint.up))
        if constraint.limited:
            neutral = quat(constraint.neutral) if constraint.has_neutral else quat_at(constraint.under[0], 3)
            aim = look_within_ranges(constraint, multiply(normalized(neutral), own), way, up, dt)
        else:
            aim = looking(way, up)
        rotation = multiply(aim, inverse(own))
        submit(nodes, intents, constraint.node, CONSTRAINT, (position, rotation, scale), tick)


@inline
def _reach(
    nodes: Nodes, intents: Intents, constraint: Row, space: tuple[Vec, Mat], frames: Floats2, points: Floats2, tick: int
) -> None:
    count, scale = constraint.count, NO_SCALE
    for index in range(count):
        local = intended(nodes, intents, constraint.chain[index])
        own = times(local[0], scale), _reflected(normalized(local[1]), scale)
        put_frame(frames[index], chain(frame(frames[index - 1]), own) if index else own)
        scale = times(scale, local[2])

    goal = _place(nodes, constraint.source, vec(constraint.point), space)
    if constraint.kind == TWO_BONE:
        pole = _place(nodes, constraint.pole_source, vec(constraint.pole), space)
        reach_with_two_bones(constraint, frames, goal, pole)
    else:
        reach_with_chain(constraint, frames, points, goal)

    scale = NO_SCALE
    for index in range(count - 1):
        row = constraint.chain[index]
        local, rotation = intended(nodes, intents, row), quat_at(frames[index], 3)
        if constraint.kind != TWO_BONE or index == 0 or index == constraint.middle:
            if index:
                rotation = _reflected(multiply(inverse(quat_at(frames[index - 1], 3)), rotation), scale)
            submit(nodes, intents, row, CONSTRAINT, (local[0], normalized(rotation), local[2]), tick)
        scale = times(scale, local[2])


@inline
def _start_over(nodes: Nodes, intents: Intents, constraint: Row, weight: float, tick: int) -> None:
    """Note the pose under it. A partial constraint goes back to that, or it would add up from step to step."""
    for index in range(max(constraint.count - 1, 1)):
        position, rotation, scale = intended(nodes, intents, constraint.chain[index])
        under, written = constraint.under[index], frame(constraint.written[index])
        position = vec(under) if constraint.started and position == written[0] else position
        rotation = quat_at(under, 3) if constraint.started and rotation == written[1] else rotation
        put_frame(under, (position, rotation))
        if weight < 1.0 and (position, rotation, scale) != intended(nodes, intents, constraint.chain[index]):
            submit(nodes, intents, constraint.chain[index], CONSTRAINT, (position, rotation, scale), tick)


@inline
def _weigh(nodes: Nodes, intents: Intents, constraint: Row, weight: float, tick: int) -> None:
    for index in range(max(constraint.count - 1, 1)):
        row, (position, rotation) = constraint.chain[index], frame(constraint.under[index])
        full = intended(nodes, intents, row)
        if weight < 1.0 and (position, rotation, full[2]) != full:
            submit(nodes, intents, row, CONSTRAINT, mix((position, rotation, full[2]), full, weight), tick)
        left = intended(nodes, intents, row)
        put_frame(constraint.written[index], (left[0], left[1]))


@kernel
def evaluate_constraints(
    nodes: Nodes,
    intents: Intents,
    constraints: ConstraintRows,
    order: Ints,
    frames: Floats2,
    points: Floats2,
    dt: float,
    tick: int,
) -> None:
    for index in order:
        constraint = constraints[index]
        constraint.fade_time += dt
        space = _parent_space(nodes, constraint.chain[0])
        if is_flat(space[1]) or (constraint.count == 1 and not is_heard(nodes, constraint.node, CONSTRAINT)):
            continue
        weight = weight_now(constraint)
        _start_over(nodes, intents, constraint, weight, tick)
        if constraint.kind == FOLLOW:
            _follow(nodes, intents, constraint, tick)
        elif constraint.kind == LOOK_AT:
            _look(nodes, intents, constraint, space, dt, tick)
        else:
            _reach(nodes, intents, constraint, space, frames, points, tick)
        _weigh(nodes, intents, constraint, weight, tick)
        source_jumps = nodes[constraint.source].world_jumps if constraint.source >= 0 else 0
        if source_jumps != constraint.seen_jumps if constraint.started else not constraint.fade_duration:
            mark_jump(nodes[constraint.chain[0]])
        constraint.started, constraint.seen_jumps = True, source_jumps
