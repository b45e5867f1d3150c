"""The last stage of the pose pipeline: from a player's pose to its nodes."""

from poseblend.scene.animation.records import Bindings, Playbacks, first_playback
from poseblend.scene.animation.sampling import ROTATION_PATH, SCALE_PATH, TRANSLATION_PATH, keyed_paths
from poseblend.scene.compiler import prefetch
from poseblend.scene.graph.ownership import intended, submit
from poseblend.scene.graph.records import ANIMATION, BASIS_AT, PREVIOUS_AT, ROWS_AHEAD, WORLD_AT, Intents, Nodes
from poseblend.scene.graph.world import mark_jump, set_local
from poseblend.scene.kernel import Floats, Floats2, Row, always_inline, inline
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
    for at in range(len(bindings)):
        row, index = int(bindings[at].row), int(bindings[at].index)
        prefetch(nodes[row + ROWS_AHEAD], 0, WORLD_AT)
        prefetch(nodes[row + ROWS_AHEAD], PREVIOUS_AT, BASIS_AT)
        node, value = nodes[row], pose(poses[index])
        if not player.keeps_unkeyed and (node.in_ragdoll or (node.authority == ANIMATION and node.intent < 0)):
            set_local(node, value, tick)
            if node.covered != covered:  # Writing it would cost a still node a line of the cache.
                node.covered = covered
        else:
            keyed = _keyed(layer, playbacks, data, index)
            if keyed == 0 and node.authority != ANIMATION:
                continue
            if player.keeps_unkeyed:
                value = _only_keyed(keyed, value, intended(nodes, intents, row))
            submit(nodes, intents, row, ANIMATION, value, tick)
        if player.jumped:
            mark_jump(node)
    player.jumped = False
