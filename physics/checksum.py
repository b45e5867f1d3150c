"""A hash of everything that shows or moves. Equal states give equal hashes, bit for bit, and no more is promised."""

import numpy as np

from poseblend.physics.articulation.records import Ragdolls
from poseblend.physics.bodies.records import Bodies
from poseblend.physics.characters.records import Characters
from poseblend.physics.characters.states import GETTING_UP
from poseblend.scene.compiler import prefetch
from poseblend.scene.graph.records import PREVIOUS_AT, ROWS_AHEAD, Intents, Nodes
from poseblend.scene.kernel import Floats, inline, kernel


@inline
def _mix(state: np.uint64, value: float) -> np.uint64:
    state = (state ^ np.float64(value + 0.0).view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
    return state ^ (state >> np.uint64(29))


@inline
def _mix_all(state: np.uint64, values: Floats) -> np.uint64:
    for value in values:
        state = _mix(state, value)
    return state


@kernel
def checksum_of(
    nodes: Nodes, intents: Intents, bodies: Bodies, characters: Characters, ragdolls: Ragdolls, step: int
) -> np.uint64:
    state = _mix(np.uint64(1), float(step))
    for row in range(len(nodes)):
        prefetch(nodes[row + ROWS_AHEAD], 0, PREVIOUS_AT)
        node = nodes[row]
        if node.alive:
            state = _mix_all(_mix(state, float(8 * node.parent + node.authority)), node.local)
            if node.intent >= 0 and intents[node.intent].has_target:
                state = _mix_all(state, intents[node.intent].target)
    for row in range(len(bodies)):
        body = bodies[row]
        if body.alive:
            state = _mix_all(_mix_all(_mix_all(state, body.frame), body.linear), body.angular)
            state = _mix(_mix(_mix(state, float(body.type)), body.physics_weight), body.animation_weight)
    for row in range(len(characters)):
        character = characters[row]
        if character.alive:
            state = _mix(state, float(min(character.state, GETTING_UP)))
            for index in range(character.count if character.activation.in_solver else 0):
                limb = ragdolls[row].limbs[index]
                state = _mix_all(_mix_all(_mix_all(state, limb.frame), limb.linear), limb.angular)
    return state
