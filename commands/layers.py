"""The two sides of the blend, in world space: what animation asks for, and what the solver has."""

import numpy as np

from poseblend.physics.characters.publishing import unpublish_ragdolls
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.graph.records import BLENDED
from poseblend.scene.graph.world import read_world_poses
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import chain, frame, undone

Layer = tuple[Array, Array]  # Places in the rows that were asked for, and a pose for each as (places, 10).


def target_poses(world: PhysicsWorld, rows: Array, shown: Array) -> Layer:
    """Where nodes would be if every blend showed only its target. Those that are there already are left out."""
    graph, ragdolls = world._simulation.scene.graph, world._simulation.ragdolls.table.rows
    nodes, intents = graph.nodes.rows, graph.intents.rows
    intents = intents[intents["alive"] & intents["has_target"]]
    intents = intents[(nodes["authority"][intents["node"]] == BLENDED) & ~nodes["in_ragdoll"][intents["node"]]]
    if not len(intents) and not ragdolls["blended"].any():
        return rows[:0], shown[:0]
    nodes = nodes.view(np.uint8).copy().view(nodes.dtype)  # As bytes, since NumPy copies records field by field.
    unpublish_ragdolls(nodes, ragdolls)
    nodes["local"][intents["node"]] = intents["target"]
    nodes["version"][intents["node"]] += 1
    targets = np.empty_like(shown)
    read_world_poses(nodes, rows, targets)
    places = np.flatnonzero((np.abs(targets - shown) > 1e-6).any(axis=1))
    return places, targets[places]


def solver_poses(world: PhysicsWorld, rows: Array) -> Layer:
    """Where the solver has each body, and each bone of the ragdolls that it is simulating."""
    bodies, ragdolls = world._simulation.bodies.table.rows, world._simulation.ragdolls.table.rows
    own = np.flatnonzero(bodies["alive"] & (bodies["node"] >= 0))
    position, rotation = chain(frame(bodies["frame"][own].T), undone(frame(bodies["mass_frame"][own].T)))
    present = np.flatnonzero(ragdolls["in_solver"])
    limbs = ragdolls["limbs"]
    used = np.arange(limbs.shape[1]) < ragdolls["count"][present, None]
    nodes = np.concatenate([bodies["node"][own], limbs["node"][present][used]])
    frames = np.concatenate([np.column_stack([*position, *rotation]), limbs["frame"][present][used]])
    _, places, found = np.intersect1d(rows, nodes, assume_unique=True, return_indices=True)
    return places, np.column_stack([frames[found], np.ones((len(found), 3))])
