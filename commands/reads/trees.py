"""How chosen nodes hang together, and which of them are actors."""

from typing import NamedTuple

import numpy as np

from poseblend.commands.reads import characters
from poseblend.commands.reads.poses import Selection
from poseblend.scene.kernel import Array


class Tree(NamedTuple):
    """Everything is by index into the selection. It is good for as long as that is."""

    parents: Array  # -1 where the parent is not chosen.
    order: Array  # Parents first.
    heights: Array  # Of actors, in metres at a scale of 1. Other nodes have 0.


def tree_of(selection: Selection) -> Tree:
    nodes, rows = selection.world._simulation.scene.graph.nodes.rows, selection._rows
    places = np.full(len(nodes) + 1, -1)  # The last is for row -1.
    places[rows] = np.arange(len(rows))
    heights = np.zeros(len(nodes))
    for row, height in characters.unscaled_heights(selection.world).items():
        heights[row] = height
    parents, order = places[nodes["parent"][rows]], np.arange(len(rows))
    if (parents > order).any():
        order = np.argsort(nodes["depth"][rows], kind="stable")
    return Tree(parents, order, heights[rows])


def jump_counts(selection: Selection) -> Array:
    """For each node, a number that changes when it is teleported."""
    return selection.world._simulation.scene.graph.world_jumps(selection._rows)


def actor_assets(selection: Selection) -> dict[str, str]:
    """The id of each chosen actor's asset."""
    chosen = set(selection.ids)
    return {name: asset for name, asset in characters.asset_ids(selection.world).items() if name in chosen}
