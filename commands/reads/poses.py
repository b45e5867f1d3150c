"""World poses of chosen nodes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self, TypedDict

import numpy as np

from poseblend.physics.world import PhysicsWorld
from poseblend.scene.kernel import Array


class PoseView(TypedDict):
    position: list[float]
    rotation: list[float]
    scale: list[float]


def pose_view(values: list[float]) -> PoseView:
    return {"position": values[:3], "rotation": values[3:7], "scale": values[7:]}


@dataclass(frozen=True, eq=False)
class Selection:
    """Some nodes, in order. It is good until `node_revision` changes."""

    world: PhysicsWorld
    ids: tuple[str, ...]
    _rows: Array

    @classmethod
    def everything(cls, world: PhysicsWorld) -> Self:
        rows, ids = world._simulation.scene.graph.everything.get()
        return cls(world, ids, rows)

    @classmethod
    def named(cls, world: PhysicsWorld, ids: Iterable[str]) -> Self:
        """Raises `NotFound` for an unknown id."""
        graph, chosen = world._simulation.scene.graph, tuple(ids)
        return cls(world, chosen, np.array([graph.row_of(each) for each in chosen], np.int64))

    @classmethod
    def subtrees(cls, world: PhysicsWorld, tops: Iterable[str]) -> Self:
        """These nodes and all below them. Unknown ids are left out."""
        graph = world._simulation.scene.graph
        rows: set[int] = set()
        for top in sorted(graph.rows[each] for each in set(tops) if each in graph.rows):
            if top not in rows:
                rows.update(graph.subtree(top))
        return cls(world, tuple(map(graph.id_of, sorted(rows))), np.array(sorted(rows), np.int64))

    def in_order(self, places: list[int]) -> Self:
        """Those at these indices."""
        return type(self)(self.world, tuple(map(self.ids.__getitem__, places)), self._rows[np.array(places, np.int64)])

    def poses(self) -> Array:
        """World position, rotation and scale, as (nodes, 10)."""
        return self.world._simulation.scene.graph.world_poses(self._rows)

    def views(self) -> dict[str, PoseView]:
        return dict(zip(self.ids, map(pose_view, self.poses().tolist()), strict=True))
