"""The last stage of the pose pipeline: from a player's pose to its nodes."""

from poseblend.scene.animation.records import Bindings, Playbacks, first_playback
from poseblend.scene.animation.sampling import ROTATION_PATH, SCALE_PATH, TRANSLATION_PATH, keyed_paths
from poseblend.scene.animation.shifting import is_animated
from poseblend.scene.compiler import CACHE_LINE, prefetch
from poseblend.scene.graph.ownership import intended, submit
from poseblend.scene.graph.records import ANIMATION, WORLD_AT, Intents, Nodes
from poseblend.scene.graph.world import copy_to_local, mark_jump, plainly_has, replace_local
from poseblend.scene.kernel import Floats, Floats2, Row, always_inline, inline, out_of_line
from poseblend.scene.maths.composing import have_same_frame, is_unscaled
from poseblend.scene.maths.indices import offset
from poseblend.scene.maths.poses import Pose, pose


@inline
def _keyed(layer: Row, playbacks: Playbacks, data: Floats, index: int) -> int:
    """A bit for each path of a node that some clip of the layer keys."""
    keyed, each = 0, first_playback(layer, playbacks)
    while each >= 0:
        keyed, each = keyed | keyed_paths(data, playbacks[each].data, index), playbacks[each].newer
    return keyed


@inline
def _only_keyed(keyed: int, value: Pose, kept: Pose) -> Pose:
    return (
        value[0] if keyed >> TRANSLATION_PATH & 1 else kept[0],
        value[1] if keyed >> ROTATION_PATH & 1 else kept[1],
        value[2] if keyed >> SCALE_PATH & 1 else kept[2],
    )


@always_inline
def _fetch_next_alike(nodes: Nodes, bindings: Bindings, row: int) -> None:
    """In a crowd, that is the same bone of the next actor, which is likely to move if this one does."""
    prefetch(nodes[offset(row + len(bindings) + 1)], CACHE_LINE, WORLD_AT)


@out_of_line
def _write_plain(nodes: Nodes, bindings: Bindings, poses: Floats2, tick: int) -> int:
    """The usual case, in few instructions: nodes that are animated, `plain` and stay so. Gives how many come first."""
    for at in range(len(bindings)):
        row, values = offset(bindings[at].row), poses[offset(bindings[at].index)]
        node = nodes[row]
        if not (node.plain and is_animated(node) and is_unscaled(values)):
            return at
        if not have_same_frame(values, node.local):
            _fetch_next_alike(nodes, bindings, row)
            replace_local(node, values, tick)
    return len(bindings)


@always_inline
def write_pose(
    nodes: Nodes,
    intents: Intents,
    player: Row,
    layer: Row,
    playbacks: Playbacks,
    data: Floats,
    bindings: Bindings,
    poses: Floats2,
    covered: float,
    tick: int,
) -> None:
    """Each node is written once. One that has another owner is offered only what `layer` keys."""
    keeps_unkeyed, jumped = player.keeps_unkeyed, player.jumped
    written = 0 if keeps_unkeyed or covered or jumped else _write_plain(nodes, bindings, poses, tick)
    for at in range(written, len(bindings)):
        row, index = offset(bindings[at].row), offset(bindings[at].index)
        node = nodes[row]
        if not keeps_unkeyed and is_animated(node):
            if covered or not plainly_has(node, poses[index]):
                _fetch_next_alike(nodes, bindings, row)
                copy_to_local(node, poses[index], covered, tick)
        else:
            keyed, value = _keyed(layer, playbacks, data, index), pose(poses[index])
            if keyed == 0 and node.authority != ANIMATION:
                continue
            if keeps_unkeyed:
                value = _only_keyed(keyed, value, intended(nodes, intents, row))
            submit(nodes, intents, row, ANIMATION, value, tick)
        if jumped:
            mark_jump(node)
    player.jumped = False
