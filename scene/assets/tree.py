"""The shape of an asset's hierarchy, and forward kinematics over it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from poseblend.scene.errors import Invalid
from poseblend.scene.kernel import Array
from poseblend.scene.maths.matrices import basis
from poseblend.scene.maths.quaternions import multiply


class Tree:
    def __init__(self, parents: Sequence[int]) -> None:
        self.parents: Array = np.array(parents, dtype=np.int64)
        self.children: list[list[int]] = [[] for _ in parents]
        for node, parent in enumerate(parents):
            if parent >= 0:
                self.children[parent].append(node)
        self.levels: list[list[int]] = []
        level = [node for node, parent in enumerate(parents) if parent < 0]
        while level:
            self.levels.append(level)
            level = [child for node in level for child in self.children[node]]
        self.order = [node for level in self.levels for node in level]  # Parents first.
        if len(self.order) != len(parents):
            raise Invalid("invalid_asset", "The file's nodes form a cycle. Export it again.")

    def lineage(self, node: int) -> Iterator[int]:
        """The node, then its ancestors."""
        while node >= 0:
            yield node
            node = int(self.parents[node])

    def subtree(self, node: int) -> list[int]:
        nodes = [node]
        for each in nodes:
            nodes.extend(self.children[each])
        return nodes

    def common_ancestor(self, first: int, second: int) -> int:
        """-1 if there is none."""
        above = set(self.lineage(first))
        return next((node for node in self.lineage(second) if node in above), -1)

    def matrices(self, local: Array) -> Array:
        """World matrices, (nodes, 4, 4), from local poses, (nodes, 10)."""
        parts: Any = local.T
        matrices = np.tile(np.eye(4), (len(local), 1, 1))
        matrices[:, :3, :3] = np.transpose(basis(parts[3:7], parts[7:10]), (2, 1, 0))
        matrices[:, :3, 3] = local[:, :3]
        with np.errstate(all="ignore"):
            for level in self.levels[1:]:
                matrices[level] = matrices[self.parents[level]] @ matrices[level]
        return matrices

    def rotations(self, local: Array) -> Array:
        rotations: Any = local[:, 3:7].copy()
        for level in self.levels[1:]:
            rotations[level] = np.column_stack(multiply(rotations[self.parents[level]].T, rotations[level].T))
        return np.asarray(rotations)
