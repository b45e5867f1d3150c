"""Tells the user of pose targets that move nothing."""

import numpy as np

from poseblend.scene.events import Event
from poseblend.scene.graph.hierarchy import Hierarchy
from poseblend.scene.graph.records import BLENDED, Intents, Nodes
from poseblend.scene.kernel import Array, Ints, kernel
from poseblend.scene.maths.poses import pose
from poseblend.scene.maths.vectors import distance, vec

# What has been said of a node is kept among its `reported` conflicts, in the two bits that stand for no writer.
_NOT_BLENDED, _NO_BODY = 1 << BLENDED, 1 << 7
_ELSEWHERE = 1e-6  # Metres between a new target and its node, past which the target was meant to move it.
_REASONS = {
    _NOT_BLENDED: ("not_blended", "Only a blended node reads its pose target. Make its authority 'blended'."),
    _NO_BODY: ("no_body", "A blended node moves only with a body. Give it one, and add that to the world."),
}


@kernel
def _find_unused(nodes: Nodes, intents: Intents, embodied: Ints, faults: Ints) -> int:
    """Put into `faults` the bit of each row of intents that has a new one, and count those."""
    count = 0
    for row in range(len(intents)):
        intent, faults[row] = intents[row], 0
        if not (intent.alive and intent.has_target) or nodes[intent.node].in_ragdoll:
            continue
        node, fault = nodes[intent.node], 0
        if node.authority == BLENDED:
            fault = 0 if embodied[intent.node] else _NO_BODY
        else:
            written = pose(intent.target) != pose(intent.used) or intent.glide_duration > 0.0
            placed = intent.seeded and distance(vec(intent.target), vec(node.local)) > _ELSEWHERE
            fault = _NOT_BLENDED if written or placed else 0
        if fault & ~node.reported:
            faults[row] = fault
            count += 1
            node.dropped |= np.uint8(fault)
            node.reported |= np.uint8(fault)
    return count


def report_unused_targets(graph: Hierarchy, bodies: Array) -> list[Event]:
    """One event for each node and reason. Call it before a step moves the targets' history on."""
    if not graph.intents.count:
        return []
    nodes, intents = graph.nodes.rows, graph.intents.rows
    embodied, faults = np.zeros(len(nodes) + 1, np.int64), np.empty(len(intents), np.int64)
    embodied[bodies["node"][bodies["alive"]]] = 1  # The ground's node is -1, which is the spare place.
    if not _find_unused(nodes, intents, embodied, faults):
        return []
    found = np.flatnonzero(faults)
    return [
        Event(type="target_unused", node=graph.id_of(node), reason=_REASONS[fault][0], message=_REASONS[fault][1])
        for node, fault in zip(intents["node"][found].tolist(), faults[found].tolist(), strict=True)
    ]
