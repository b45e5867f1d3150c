"""World poses, worked out on demand and only for nodes that moved."""

from poseblend.scene.compiler import CACHE_LINE, prefetch
from poseblend.scene.graph.records import PREVIOUS_AT, ROWS_AHEAD, SELDOM_AT, WORLD_AT, Nodes
from poseblend.scene.kernel import Bools, Floats, Floats2, Ints, Row, always_inline, inline, kernel, out_of_line
from poseblend.scene.maths.composing import compose, copy_pose, have_same_frame, is_unscaled
from poseblend.scene.maths.indices import offset
from poseblend.scene.maths.matrices import (
    Mat,
    apply,
    basis,
    closest_rotation,
    is_flat,
    mat,
    product,
    put_mat,
    scale_of,
    solve,
)
from poseblend.scene.maths.poses import NO_SCALE, Frame, Pose, frame, mix, pose, put_pose
from poseblend.scene.maths.quaternions import NO_TURN, Quat, inverse, multiply, normalized, quat_at
from poseblend.scene.maths.vectors import ZERO, Vec, add, sub, vec, vec_at


@inline
def world_basis(node: Row) -> Mat:
    return mat(node.basis) if node.skewed else basis(quat_at(node.world, 3), vec_at(node.world, 7))


@inline
def is_similar(node: Row) -> bool:
    """Whether the node's world transform keeps angles and handedness."""
    return bool(not node.skewed and node.world[7] == node.world[8] and node.world[7] == node.world[9])


@inline
def _compose_skewed(node: Row, outer: Mat, origin: Vec, rotation: Quat, local: Pose) -> None:
    m = product(outer, basis(local[1], local[2]))
    put_mat(node.basis, m)
    rotation = multiply(rotation, local[1]) if is_flat(m) else closest_rotation(m)
    put_pose(node.world, (add(origin, apply(outer, local[0])), rotation, scale_of(m)))


@always_inline
def fetch_for_refresh(node: Row) -> None:
    prefetch(node, 0, PREVIOUS_AT)
    prefetch(node, WORLD_AT, SELDOM_AT)


@always_inline
def fetch_alike(nodes: Nodes, row: int, alike: int) -> None:
    """Prefetch what refreshing `alike` needs, if the nodes above that lie as those above `row` do, as in a crowd."""
    shift = alike - row
    while row >= 0:
        fetch_for_refresh(nodes[row + shift])
        row = nodes[row].parent


@inline
def refresh_one(nodes: Nodes, row: int) -> None:
    """Bring a node's world pose up to date, given that its parent's is."""
    node = nodes[row]
    has_parent = node.parent >= 0
    parent = nodes[node.parent if has_parent else row]
    parent_version = parent.world_version if has_parent else 0
    if node.seen_version == node.version and node.seen_parent_version == parent_version:
        return
    node.seen_version = node.version
    node.seen_parent_version = parent_version
    node.world_version += 1
    node.world_jumps = node.jumps + (parent.world_jumps if has_parent else 0)
    position, rotation, scale = pose(node.local)
    node.skewed = min(scale[0], scale[1], scale[2]) <= 0.0 or (has_parent and not is_similar(parent))
    if node.skewed:
        outer = world_basis(parent) if has_parent else basis(NO_TURN, NO_SCALE)
        origin, turn = frame(parent.world) if has_parent else (ZERO, NO_TURN)
        _compose_skewed(node, outer, origin, turn, (position, normalized(rotation), scale))
    elif has_parent:
        compose(parent.world, node.local, scale, node.world)
    else:
        put_pose(node.world, (position, normalized(rotation), scale))


@inline
def refresh(nodes: Nodes, row: int) -> None:
    """Bring a node's world pose up to date, and those of its ancestors."""
    refresh_below(nodes, -1, row)


@always_inline
def refresh_below(nodes: Nodes, above: int, row: int) -> None:
    """As `refresh`, given that the node `above` is up to date. It need not be an ancestor."""
    top = row
    while nodes[top].parent >= 0 and nodes[top].parent != above:
        nodes[nodes[top].parent].below = top
        top = nodes[top].parent
    refresh_one(nodes, top)
    while top != row:
        top = nodes[top].below
        refresh_one(nodes, top)


@inline
def world_frame(nodes: Nodes, row: int) -> Frame:
    refresh(nodes, row)
    return frame(nodes[row].world)


@always_inline
def compose_down(nodes: Nodes, above: int, row: int, values: Floats) -> bool:
    """Turn the world pose of `above`, which keeps angles, into that of `row`. It reads one line of each node.

    Gives False unless plain nodes lead from the one to the other.
    """
    while above != row:
        child = row
        while child >= 0 and nodes[child].parent != above:
            child = nodes[child].parent
        if child < 0 or not nodes[child].plain:
            return False
        compose(values, nodes[child].local, NO_SCALE, values)
        above = child
    return True


@inline
def is_below(nodes: Nodes, row: int, ancestor: int) -> bool:
    while row >= 0 and row != ancestor:
        row = nodes[row].parent
    return row >= 0


@inline
def _mirrored(q: Quat) -> Quat:
    return q[0], -q[1], -q[2], q[3]


@inline
def _scale_signs(scale: Vec) -> Quat:
    """The half turn that is left of a scale's signs, once any mirror has been folded into X."""
    y_flips, z_flips = scale[1] < 0.0, scale[2] < 0.0
    if y_flips and z_flips:
        return 1.0, 0.0, 0.0, 0.0
    if y_flips:
        return 0.0, 0.0, 1.0, 0.0
    return (0.0, 1.0, 0.0, 0.0) if z_flips else NO_TURN


@inline
def local_to_world(nodes: Nodes, row: int, local: Pose) -> Frame:
    """Where a pose that is local to the parent of `row` lies in the world."""
    position, rotation, scale = local
    if nodes[row].parent >= 0:
        refresh(nodes, nodes[row].parent)
        parent = nodes[nodes[row].parent]
        position = add(vec(parent.world), apply(world_basis(parent), position))
        rotation = _mirrored(rotation) if parent.world[7] < 0.0 else rotation
        rotation = multiply(quat_at(parent.world, 3), rotation)
    if scale[1] < 0.0 or scale[2] < 0.0:
        rotation = multiply(rotation, _scale_signs(scale))
    return position, normalized(rotation)


@inline
def world_to_local(nodes: Nodes, row: int, world: Frame, scale: Vec) -> tuple[bool, Pose]:
    """The inverse of `local_to_world`. Gives False under a parent of zero scale."""
    position, rotation = world
    if scale[1] < 0.0 or scale[2] < 0.0:
        rotation = multiply(rotation, inverse(_scale_signs(scale)))
    if nodes[row].parent >= 0:
        refresh(nodes, nodes[row].parent)
        parent = nodes[nodes[row].parent]
        outer = world_basis(parent)
        if is_flat(outer):
            return False, pose(nodes[row].local)
        position = solve(outer, sub(position, vec(parent.world)))
        rotation = multiply(inverse(quat_at(parent.world, 3)), rotation)
        rotation = _mirrored(rotation) if parent.world[7] < 0.0 else rotation
    return True, (position, rotation, scale)


@inline
def set_local(node: Row, value: Pose, tick: int) -> None:
    """`tick` is `Hierarchy.tick`. The first change in a tick keeps the pose before it, to interpolate from."""
    if pose(node.local) != value:
        if node.moved_at != tick:
            put_pose(node.previous, pose(node.local))
            node.moved_at = tick
        put_pose(node.local, value)
        node.plain &= value[2] == NO_SCALE
        node.version += 1


@always_inline
def plainly_has(node: Row, values: Floats) -> bool:
    """Whether a node is `plain`, and has this local pose. It reads only the node's first line."""
    return bool(node.plain and have_same_frame(values, node.local) and is_unscaled(values))


@always_inline
def copy_to_local(node: Row, values: Floats, covered: float, tick: int) -> None:
    """As `set_local`, from an array and in a few instructions."""
    if not (have_same_frame(values, node.local) and vec_at(values, 7) == vec_at(node.local, 7)):
        replace_local(node, values, tick)
    node.covered, node.plain = covered, vec_at(values, 7) == NO_SCALE and covered == 0.0 and node.intent < 0


@always_inline
def replace_local(node: Row, values: Floats, tick: int) -> None:
    """With a pose that differs from it. `plain` is left to the caller."""
    if node.moved_at != tick:
        copy_pose(node.local, 0, node.previous)
        node.moved_at = tick
    copy_pose(values, 0, node.local)
    node.version += 1


@inline
def mark_jump(node: Row) -> None:
    """Say that this node's next move carries no velocity."""
    node.jumps += 1
    node.version += 1


@kernel
def refresh_node(nodes: Nodes, row: int) -> None:
    refresh(nodes, row)


@always_inline
def _place_of_parent(rows: Ints, index: int, parent: int) -> int:
    """Rows mostly come in runs, so a parent that was just read is found at once. Any other is -1."""
    place = index - (rows[index] - parent)
    return place if 0 <= place < index and rows[place] == parent else -1


@out_of_line
def _read_plain_run(nodes: Nodes, rows: Ints, start: int, out: Floats2, similar: Bools) -> int:
    """Go on from `start` through the plain nodes that follow it in the table and hang from it. Gives where they end."""
    top, index = offset(rows[start]), offset(start + 1)
    while index < len(rows):
        row = offset(top + index - start)
        node = nodes[row]
        if not (rows[index] == row and node.plain and top <= node.parent < row):
            break
        prefetch(nodes[row + ROWS_AHEAD], 0, CACHE_LINE)
        prefetch(out[index + ROWS_AHEAD], 0, CACHE_LINE)
        compose(out[offset(start + node.parent - top)], node.local, NO_SCALE, out[index])
        similar[index] = True
        index = offset(index + 1)
    fetch_for_refresh(nodes[top + 2 * (index - start)])  # In a crowd, the top of the run after the next.
    return index


@always_inline
def _fetch_local(nodes: Nodes, row: int) -> None:
    """The first line of a node that is far ahead, and the second of a nearer one that has turned out to need it."""
    prefetch(nodes[row + ROWS_AHEAD], 0, CACHE_LINE)
    nearer = nodes[min(row + ROWS_AHEAD // 2, len(nodes) - 1)]
    if not nearer.plain:
        prefetch(nearer, CACHE_LINE, PREVIOUS_AT)


@kernel
def read_world_poses(nodes: Nodes, rows: Ints, out: Floats2, similar: Bools) -> None:
    """Fill `out`, of shape (rows, 10). `similar` is scratch, with a place for each of those rows.

    A node that is scaled evenly, as all above it are, is worked out in `out`, and its own row is only read.
    """
    index = 0
    while index < len(rows):
        row = offset(rows[index])
        _fetch_local(nodes, row)
        prefetch(out[index + ROWS_AHEAD], 0, CACHE_LINE)
        scale, parent = NO_SCALE if nodes[row].plain else vec_at(nodes[row].local, 7), nodes[row].parent
        above, is_even = _place_of_parent(rows, index, parent), 0.0 < scale[0] == scale[1] == scale[2]
        if is_even and above >= 0 and similar[above]:
            compose(out[above], nodes[row].local, scale, out[index])
            similar[index] = True
        else:
            refresh_below(nodes, parent if above >= 0 and not similar[above] else -1, row)
            put_pose(out[index], pose(nodes[row].world))
            similar[index] = is_similar(nodes[row])
        index = _read_plain_run(nodes, rows, index, out, similar) if similar[index] else index + 1


@kernel
def read_world_jumps(nodes: Nodes, rows: Ints, out: Ints) -> None:
    for index in range(len(rows)):
        node = nodes[rows[index]]
        above = _place_of_parent(rows, index, node.parent)
        if above < 0:
            refresh(nodes, rows[index])
        out[index] = node.world_jumps if above < 0 else out[above] + node.jumps


@kernel
def rewind_locals(nodes: Nodes, tick: int, alpha: float) -> None:
    """On a copy of the nodes: put those that moved in `tick` at share `alpha` of that move."""
    for row in range(len(nodes)):
        node = nodes[row]
        if node.alive and node.moved_at == tick:
            set_local(node, mix(pose(node.previous), pose(node.local), alpha), tick)


@kernel
def convert_to_local(nodes: Nodes, row: int, values: Floats) -> bool:
    """Turn the world position and rotation in the pose `values` into local ones, in place."""
    converted, local = world_to_local(nodes, row, frame(values), vec_at(values, 7))
    put_pose(values, local)
    return converted


@kernel
def convert_to_world(nodes: Nodes, row: int, values: Floats) -> None:
    position, rotation = local_to_world(nodes, row, pose(values))
    put_pose(values, (position, rotation, vec_at(values, 7)))
