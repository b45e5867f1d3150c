"""Gathers what takes part in a substep, and gives the kernels their scratch space."""

from collections.abc import Callable
from typing import Any

import numpy as np

from poseblend.physics.articulation.collisions import find_touches, measure_ragdolls
from poseblend.physics.articulation.equations import ENTRY, EQUATION, MOST_ENTRIES, TALLY, UNKNOWN
from poseblend.physics.articulation.integration import advance_ragdolls
from poseblend.physics.articulation.motors import drive_ragdolls
from poseblend.physics.articulation.ragdolls import RagdollSet
from poseblend.physics.articulation.records import TOUCH
from poseblend.physics.articulation.rigid import BODY_UNKNOWNS
from poseblend.physics.articulation.substep import assemble, solve
from poseblend.physics.bodies.proximity import update_bounds
from poseblend.physics.bodies.records import DYNAMIC
from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.bullet.sync import Contact
from poseblend.physics.geometry.aabb_tree import box_tree
from poseblend.physics.joints.records import MOST_EQUATIONS
from poseblend.physics.joints.system import JointSystem
from poseblend.physics.specs import MOST_LINKS, WorldSpec
from poseblend.scene.kernel import Array

_TOUCHES_PER_RAGDOLL = 160
_MOST_NEIGHBOURS = 48  # How far into a pile supports are followed.
NO_TOUCHES: Array = np.zeros(0, TOUCH)


class ArticulationSolver:
    def __init__(
        self,
        spec: WorldSpec,
        bodies: BodySystem,
        joints: JointSystem,
        ragdolls: RagdollSet,
        contacts: Callable[[int], Callable[[int], list[Contact]]],
    ) -> None:
        self._spec, self._bodies, self._joints, self._ragdolls = spec, bodies, joints, ragdolls
        self._contacts = contacts
        self._dt = spec.dt / spec.substeps
        self._buffers: dict[str, Array] = {}
        self._tallies = np.zeros(1, TALLY)
        self._pushed = np.empty(3 + 3 * MOST_LINKS)

    def solve(self, substep: int) -> Array:
        """Gives what the ragdolls touched."""
        ragdolls, bodies, joints = self._ragdolls, self._bodies.table.rows, self._joints.table.rows
        if not len(ragdolls.present) and not self._joints.table.count:
            return NO_TOUCHES
        rows, links, moving, gravity = ragdolls.table.rows, ragdolls.links.data, ragdolls.moving, self._bodies.gravity
        motors, factors = ragdolls.motors, self._buffer("factors", np.float64, ragdolls.factor_size + 1)
        touches = NO_TOUCHES
        if len(ragdolls.present):
            drive_ragdolls(rows, moving, links, motors, factors, gravity, self._dt, substep, self._spec.substeps)
            touches = self._find_touches()
        touched = touches["other_body"]
        seeds = {
            row for row in {*touched.tolist(), *self._joints.bodies()} if row >= 0 and bodies[row]["type"] == DYNAMIC
        }
        yielding, supports = self._with_supports(seeds)
        everything = np.concatenate([touches, supports]) if len(supports) else touches
        bodies["slot"][yielding] = ragdolls.unknown_count + BODY_UNKNOWNS * np.arange(len(yielding))
        count = 3 * len(everything) + 3 * MOST_LINKS * len(moving) + MOST_EQUATIONS * self._joints.table.count
        system = (
            self._buffer("equations", EQUATION, count),
            self._buffer("entries", ENTRY, count * 2 * max(ragdolls.widest, BODY_UNKNOWNS) + 4 * MOST_ENTRIES),
            self._buffer("unknowns", UNKNOWN, ragdolls.unknown_count + BODY_UNKNOWNS * len(yielding)),
            self._tallies,
        )
        assemble(
            *system,
            bodies,
            yielding,
            rows,
            moving,
            links,
            motors,
            factors,
            joints,
            everything,
            gravity,
            self._dt,
            self._spec.dt,
        )
        self._joints.broke |= solve(
            *system, bodies, yielding, joints, everything, gravity, self._dt, self._spec.iterations
        )
        advance_ragdolls(system[2], rows, moving, links, factors, self._pushed, self._dt)
        return everything[: len(touches)]

    def _find_touches(self) -> Array:
        ragdolls, bodies, present = self._ragdolls, self._bodies, self._ragdolls.present
        rows, links, boxes = ragdolls.table.rows, ragdolls.links.data, np.empty((len(present), 6))
        measure_ragdolls(rows, present, links, self._dt, boxes)
        tree, order = box_tree(boxes)
        update_bounds(bodies.table.rows)
        touches = self._buffer("touches", TOUCH, _TOUCHES_PER_RAGDOLL * len(present))
        count = find_touches(
            bodies.nodes(),
            rows,
            present[order],
            tree,
            links,
            ragdolls.motors,
            bodies.table.rows,
            bodies.geometry.data,
            self._dt,
            touches,
        )
        return touches[:count]

    def _with_supports(self, seeds: set[int]) -> tuple[Array, Array]:
        """The dynamic bodies that take part, and their contacts. A crate only holds a character up by its floor."""
        if not seeds:
            return np.zeros(0, np.int64), NO_TOUCHES
        bodies, order, done, found = self._bodies.table.rows, sorted(seeds), set(), []
        most, contacts_of = len(order) + _MOST_NEIGHBOURS, self._contacts(len(order))
        for row in order:
            done.add(row)
            for contact in contacts_of(row):
                if contact.second not in done:
                    found.append(contact)
                    if contact.second not in seeds and bodies[contact.second]["type"] == DYNAMIC and len(order) < most:
                        seeds.add(contact.second)
                        order.append(contact.second)
        return np.array(order), self._as_touches(found) if found else NO_TOUCHES

    def _as_touches(self, contacts: list[Contact]) -> Array:
        touches, bodies = np.zeros(len(contacts), TOUCH), self._bodies.table.rows
        first, second, points, normals, gaps, _ = map(np.array, zip(*contacts, strict=True))
        touches["ragdoll"] = touches["other_ragdoll"] = -1
        touches["body"], touches["other_body"], touches["normal"] = first, second, normals
        touches["point"] = touches["other_point"] = points
        touches["velocity"] = bodies["linear"][first] - bodies["linear"][second]
        # pybullet measured the gaps before it last moved the bodies.
        touches["gap"] = np.maximum(gaps + self._dt * (touches["velocity"] * normals).sum(axis=1), 0.0)
        touches["friction"] = bodies["friction"][first] * bodies["friction"][second]
        return touches

    def _buffer(self, name: str, dtype: Any, size: int) -> Array:
        if name not in self._buffers or len(self._buffers[name]) < size:
            self._buffers[name] = np.zeros(size + size // 2, dtype)
        return self._buffers[name][:size]
