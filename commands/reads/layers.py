"""The two sides of the blend, in world space: what animation asks for, and what the solver has."""

from typing import NamedTuple

import numpy as np

from poseblend.commands.reads import characters
from poseblend.commands.reads.poses import Selection
from poseblend.scene.graph.hierarchy import world_poses_of
from poseblend.scene.graph.records import BLENDED
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import chain, frame, undone

_SAME_POSE = 1e-6  # Metres, or a quaternion's part.


class Layer(NamedTuple):
    places: Array  # Indices into the selection.
    poses: Array  # (places, 10)


def target_poses(selection: Selection, shown: Array) -> Layer:
    """Where nodes would be if every blend showed only its target. Those that are `shown` there are left out."""
    world, rows = selection.world, selection._rows
    graph = world._simulation.scene.graph
    nodes, intents = graph.nodes.rows, graph.intents.rows
    intents = intents[intents["alive"] & intents["has_target"]]
    intents = intents[(nodes["authority"][intents["node"]] == BLENDED) & ~characters.in_ragdoll(world, intents["node"])]
    if not len(intents) and not characters.any_blended(world):
        return Layer(rows[:0], shown[:0])
    nodes = nodes.view(np.uint8).copy().view(nodes.dtype)  # As bytes, since NumPy copies records field by field.
    characters.show_animated_poses(world, nodes)
    nodes["local"][intents["node"]] = intents["target"]
    nodes["version"][intents["node"]] += 1
    targets = world_poses_of(nodes, rows)
    places = np.flatnonzero((np.abs(targets - shown) > _SAME_POSE).any(axis=1))
    return Layer(places, targets[places])


def solver_poses(selection: Selection) -> Layer:
    """Where the solver has each body, and each bone of the ragdolls that it is simulating."""
    bodies = selection.world._simulation.bodies.table.rows
    own = np.flatnonzero(bodies["alive"] & (bodies["node"] >= 0))
    position, rotation = chain(frame(bodies["frame"][own].T), undone(frame(bodies["mass_frame"][own].T)))
    limb_nodes, limb_frames = characters.simulated_limbs(selection.world)
    nodes = np.concatenate([bodies["node"][own], limb_nodes])
    frames = np.concatenate([np.column_stack([*position, *rotation]), limb_frames])
    _, places, found = np.intersect1d(selection._rows, nodes, assume_unique=True, return_indices=True)
    return Layer(places, np.column_stack([frames[found], np.ones((len(found), 3))]))
