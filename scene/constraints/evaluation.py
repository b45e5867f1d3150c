"""The kernel that evaluates constraints. Running it twice gives what running it once does."""

from scene.constraints.reaching import reach_with_chain, reach_with_two_bones
from scene.constraints.records import FOLLOW, LOOK_AT, TWO_BONE, ConstraintRows
from scene.graph.ownership import intended, is_heard, submit
from scene.graph.records import CONSTRAINT, Intents, Nodes
from scene.graph.world import local_to_world, mark_jump, refresh, world_frame, world_to_local
from scene.kernel import Floats2, Ints, Row, inline, kernel
from scene.maths.poses import NO_SCALE, chain, frame, put_frame
from scene.maths.quaternions import inverse, looking, multiply, normalized, quat, quat_at
from scene.maths.vectors import Vec, add, length, sub, times, vec, vec_at


@inline
def _place(nodes: Nodes, source: int, point: Vec) -> Vec:
    return world_frame(nodes, source)[0] if source >= 0 else point


@inline
def _pose_one_node(nodes: Nodes, intents: Intents, constraint: Row) -> None:
    row = constraint.node
    local = intended(nodes, intents, row)
    position, rotation = local_to_world(nodes, row, local)
    if constraint.kind == LOOK_AT:
        forward = sub(_place(nodes, constraint.source, vec(constraint.point)), position)
        if length(forward) > 1e-9:
            rotation = multiply(looking(forward, vec(constraint.up)), quat(constraint.turn))
    elif constraint.rotate:
        position, rotation = chain(
            world_frame(nodes, constraint.source), (vec(constraint.point), quat(constraint.turn))
        )
    else:
        position = add(world_frame(nodes, constraint.source)[0], vec(constraint.point))
    converted, moved = world_to_local(nodes, row, (position, rotation), local[2])
    if converted:
        moves = constraint.kind == FOLLOW
        turns = constraint.rotate or not moves
        submit(
            nodes,
            intents,
            row,
            CONSTRAINT,
            (moved[0] if moves else local[0], moved[1] if turns else local[1], local[2]),
        )


@inline
def _pose_chain(nodes: Nodes, intents: Intents, constraint: Row, frames: Floats2, points: Floats2) -> None:
    count, root = constraint.count, constraint.chain[0]
    local = intended(nodes, intents, root)
    put_frame(frames[0], local_to_world(nodes, root, local))
    scale = NO_SCALE
    if nodes[root].parent >= 0:
        refresh(nodes, nodes[root].parent)
        scale = vec_at(nodes[nodes[root].parent].world, 7)
    for index in range(1, count):
        scale = times(scale, local[2])
        local = intended(nodes, intents, constraint.chain[index])
        put_frame(frames[index], chain(frame(frames[index - 1]), (times(local[0], scale), local[1])))

    goal = _place(nodes, constraint.source, vec(constraint.point))
    if constraint.kind == TWO_BONE:
        reach_with_two_bones(constraint, frames, goal, _place(nodes, constraint.pole_source, vec(constraint.pole)))
    else:
        reach_with_chain(count, frames, points, goal)

    for index in range(count - 1):
        if constraint.kind != TWO_BONE or index == 0 or index == constraint.middle:
            row = constraint.chain[index]
            local = intended(nodes, intents, row)
            if index == 0:
                rotation = world_to_local(nodes, row, frame(frames[0]), local[2])[1][1]
            else:
                rotation = multiply(inverse(quat_at(frames[index - 1], 3)), quat_at(frames[index], 3))
            submit(nodes, intents, row, CONSTRAINT, (local[0], normalized(rotation), local[2]))


@kernel
def evaluate_constraints(
    nodes: Nodes, intents: Intents, constraints: ConstraintRows, order: Ints, frames: Floats2, points: Floats2
) -> None:
    for index in order:
        constraint = constraints[index]
        if constraint.count > 1:
            _pose_chain(nodes, intents, constraint, frames, points)
        elif is_heard(nodes, constraint.node, CONSTRAINT):
            _pose_one_node(nodes, intents, constraint)
        if not constraint.started:
            constraint.started = True
            mark_jump(nodes[constraint.chain[0]])
