"""The one way for a system to write a node: through its authority."""

import numpy as np

from poseblend.scene.graph.records import BLENDED, Intents, Nodes
from poseblend.scene.graph.world import set_local
from poseblend.scene.kernel import inline, kernel
from poseblend.scene.maths.poses import Pose, mix, pose, put_pose
from poseblend.scene.maths.vectors import progress


@inline
def has_target(nodes: Nodes, intents: Intents, row: int) -> bool:
    return bool(nodes[row].intent >= 0 and intents[nodes[row].intent].has_target)


@inline
def is_heard(nodes: Nodes, row: int, writer: int) -> bool:
    """Whether a write by `writer` has an effect. If not, the conflict is noted."""
    node = nodes[row]
    if node.authority == writer or node.authority == BLENDED:
        return True
    node.dropped |= np.uint8(1 << writer)
    return False


@inline
def intended(nodes: Nodes, intents: Intents, row: int) -> Pose:
    """The local pose that the node's writers build on, before any blend or fade."""
    node = nodes[row]
    if node.intent >= 0 and not node.in_ragdoll:
        intent = intents[node.intent]
        if node.authority == BLENDED and intent.has_target:
            return pose(intent.target)
        if intent.fade_duration > 0.0:
            return pose(intent.fade_to)
    return pose(node.local)


@inline
def show(nodes: Nodes, intents: Intents, row: int, value: Pose, tick: int) -> None:
    """The owner's write. It shows in part while the node fades over from its last owner."""
    node = nodes[row]
    if node.intent >= 0 and intents[node.intent].fade_duration > 0.0:
        intent = intents[node.intent]
        put_pose(intent.fade_to, value)
        value = mix(pose(intent.fade_from), value, progress(intent.fade_time, intent.fade_duration))
    set_local(node, value, tick)


@inline
def submit(nodes: Nodes, intents: Intents, row: int, writer: int, value: Pose, tick: int) -> None:
    """Write a local pose as `writer`: to the transform, to the target of a blended node, or nowhere."""
    node = nodes[row]
    if node.in_ragdoll:
        show(nodes, intents, row, mix(value, pose(node.local), node.covered), tick)
    elif node.authority == writer:
        show(nodes, intents, row, value, tick)
    elif is_heard(nodes, row, writer) and has_target(nodes, intents, row):
        intent = intents[node.intent]
        if pose(intent.target) != value:
            put_pose(intent.target, value)
            intent.version += 1


@kernel
def advance_intents(nodes: Nodes, intents: Intents, dt: float, tick: int) -> None:
    """Move each target's history on, and advance glides and fades between owners."""
    for row in range(len(intents)):
        intent = intents[row]
        if not intent.alive:
            continue
        put_pose(intent.previous, pose(intent.used))
        if intent.glide_duration > 0.0:
            intent.glide_time += dt
            share = progress(intent.glide_time, intent.glide_duration)
            put_pose(intent.target, mix(pose(intent.glide_from), pose(intent.glide_to), share))
            intent.version += 1
            if share == 1.0:
                intent.glide_duration = 0.0
        if intent.fade_duration > 0.0:
            intent.fade_time += dt
            show(nodes, intents, intent.node, pose(intent.fade_to), tick)
            if progress(intent.fade_time, intent.fade_duration) == 1.0:
                intent.fade_duration = 0.0


@kernel
def close_intents(intents: Intents) -> None:
    """Note the targets that this step used."""
    for row in range(len(intents)):
        put_pose(intents[row].used, pose(intents[row].target))
        intents[row].seeded = False
