"""Queries on a world."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from poseblend.physics.bodies.proximity import update_bounds
from poseblend.physics.bodies.records import BODY
from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.characters.system import CharacterSystem
from poseblend.physics.geometry.aabb_tree import box_tree
from poseblend.physics.geometry.packing import packed_geometry
from poseblend.physics.geometry.solid import solid_of
from poseblend.physics.geometry.specs import Collider
from poseblend.physics.queries.kernels import cast, find_overlaps, keep_passers, list_boxes
from poseblend.physics.queries.specs import Overlap, Ray
from poseblend.physics.specs import MOST_LINKS
from poseblend.scene.events import Record
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import chain
from poseblend.scene.storage.table import Derived

Part = tuple[int, int]  # The row of a body and -1, or the row of a ragdoll and one of its limbs.


class Queries:
    def __init__(self, bodies: BodySystem, characters: CharacterSystem, moment: Callable[[], object]) -> None:
        """`moment` changes whenever anything may have moved."""
        self._bodies, self._characters = bodies, characters
        self._tree = Derived(moment, self._build_tree)
        self._fast = Derived(moment, lambda: np.flatnonzero(bodies.table.rows["sweeping"]))

    def describe(self, part: Part) -> dict[str, Any]:
        if part[1] >= 0:
            return self._characters.describe_limb(*part)
        return {"node": self._bodies.label(part[0]), "actor": None, "bone": None, "bone_index": None}

    def cast(self, rays: Sequence[Ray]) -> list[Record | None]:
        packed = [
            (*ray.origin, *ray.direction, ray.distance, getattr(ray, "radius", 0.0), ray.mask, ray.sensors)
            for ray in rays
        ]
        hits, found = np.empty((len(rays), 7)), np.empty((len(rays), 2), np.int64)
        cast(*self._everything(), np.array(packed, dtype=float).reshape(-1, 10), hits, found)
        return [
            Record(self.describe((row, limb)), point=hit[1:4], normal=hit[4:], distance=hit[0]) if row >= 0 else None
            for (row, limb), hit in zip(found.tolist(), hits.tolist(), strict=True)
        ]

    def overlap(self, query: Overlap) -> list[Record]:
        solid, probes = solid_of((Collider(shape=query.shape),)), np.zeros(1, BODY)
        probes["frame"] = np.concatenate(chain((query.position, query.rotation), solid.mass_frame))
        probes["extent"], probes["mask"], probes["sensor"] = solid.extent, query.mask, query.sensors
        update_bounds(probes)
        return [Record(self.describe(part)) for part in self._overlaps(probes, 0, packed_geometry(solid), False)]

    def inside_sensor(self, row: int) -> list[Part]:
        """What is in it now, and what went right through it in the last step."""
        bodies, data = self._bodies.table.rows, self._bodies.geometry.data
        inside = self._overlaps(bodies, row, data, True)
        fast = self._fast.get().copy()
        passed = fast[: keep_passers(bodies, data, row, fast)].tolist() if len(fast) else ()
        return inside + [(body, -1) for body in passed]

    def _overlaps(self, probes: Array, index: int, data: Array, as_sensor: bool) -> list[Part]:
        found = np.empty((len(self._bodies.table.rows) + MOST_LINKS * len(self._characters.table.rows), 2), np.int64)
        count = find_overlaps(*self._everything(), probes, index, data, as_sensor, found)
        return sorted(((row, limb) for row, limb in found[:count].tolist()), key=lambda part: (part[1] >= 0, part))

    def _everything(self) -> tuple[Array, Array, Array, Array, Array, Array, Array, Array]:
        bodies, ragdolls = self._bodies, self._characters.ragdolls
        tree, order = self._tree.get()
        return (
            bodies.nodes(),
            tree,
            order,
            bodies.table.rows,
            bodies.geometry.data,
            self._characters.table.rows,
            ragdolls.table.rows,
            ragdolls.links.data,
        )

    def _build_tree(self) -> tuple[Array, Array]:
        bodies, characters = self._bodies.table.rows, self._characters.table.rows
        boxes = np.empty((len(bodies) + len(characters), 6))
        update_bounds(bodies)
        list_boxes(self._bodies.nodes(), bodies, characters, boxes)
        return box_tree(boxes)
