"""Poses over a whole take, of which only the numbers that change are held for every frame."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from poseblend.scene.kernel import Array


@dataclass(frozen=True, eq=False)
class PackedPoses:
    """Stands for an array of (frames, nodes, 10). A slice of it is an array of those frames."""

    first: Array  # (nodes, 10)
    changes: Array  # (nodes, 10): whether each is in `values`.
    values: Array  # (changes, frames)

    @classmethod
    def of_nodes(cls, nodes: Iterable[Array], count: int, frames: int) -> "PackedPoses":
        """From each node's poses in turn."""
        first, changes, used = np.empty((count, 10)), np.empty((count, 10), bool), 0
        values = np.empty((10 * count, frames))  # What is never written takes no memory.
        for node, poses in enumerate(nodes):
            bits = poses.view(np.uint64)
            first[node], changes[node] = poses[0], (bits != bits[0]).any(axis=0)
            own = poses.T[changes[node]]
            values[used : used + len(own)], used = own, used + len(own)
        return cls(first, changes, values[:used])

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self), len(self.first), 10

    def __len__(self) -> int:
        return int(self.values.shape[1])

    def __getitem__(self, frames: slice) -> Array:
        values = self.values[:, frames].T
        poses = np.repeat(self.first[None], len(values), axis=0)
        poses[:, self.changes] = values
        return poses

    def nodes(self, some: slice) -> "PackedPoses":
        """Of a run of nodes. It is no copy."""
        start, changes = np.count_nonzero(self.changes[: some.start]), self.changes[some]
        return PackedPoses(self.first[some], changes, self.values[start : start + np.count_nonzero(changes)])


class NodePoses:
    """A list of each node's poses, (frames, 10). One is unpacked whenever it is read, unless it has been replaced."""

    def __init__(self, packed: PackedPoses) -> None:
        self._packed, self._replaced = packed, dict[int, Array]()

    def __getitem__(self, node: int) -> Array:
        return self._replaced[node] if node in self._replaced else self._packed.nodes(slice(node, node + 1))[:][:, 0]

    def __setitem__(self, node: int, poses: Array) -> None:
        self._replaced[node] = poses

    def __iter__(self) -> Iterator[Array]:
        return map(self.__getitem__, range(len(self._packed.first)))
