"""Runs the checks after each of pybullet's substeps, and gives their kernels scratch space."""

import numpy as np

from poseblend.physics.bodies.continuous.impacts import IMPACT
from poseblend.physics.bodies.continuous.manifolds import MANIFOLD, MOST_MANIFOLDS, POINTS
from poseblend.physics.bodies.continuous.paths import MOVE, pair_code
from poseblend.physics.bodies.continuous.response import CONTACT
from poseblend.physics.bodies.continuous.sweep import list_swept_boxes, note_moves, sweep
from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.geometry.aabb_tree import box_tree
from poseblend.scene.kernel import Array

_LARGEST_GROUP = 12  # Bodies that touch, and are moved again together.
_IMPACTS_PER_BODY, _SPARE_IMPACTS = 4, 64  # Room for reports, which all bodies share.


class ContinuousCollisions:
    def __init__(self, bodies: BodySystem, dt: float) -> None:
        self._bodies, self._dt = bodies, dt
        self._moves, self._impacts = np.zeros(0, MOVE), np.zeros(0, IMPACT)
        self._scratch: tuple[Array, Array, Array] | None = None
        self.keep_apart(set())
        self.impacts = self._impacts  # Those of the last substep, which pybullet knows nothing of.
        self.replaced: set[int] = set()  # The rows whose contacts in pybullet counted for nothing in it.

    def keep_apart(self, pairs: set[tuple[int, int]]) -> None:
        """Name the pairs of rows that do not meet, whatever their groups."""
        self._apart = np.array(sorted(pair_code(*pair) for pair in pairs), np.int64)

    def correct(self, rows: Array, states: Array) -> Array | None:
        """Correct pybullet's `states` of the dynamic bodies in `rows`, in place.

        Gives the rows whose states it changed, or None if everything is at rest.
        """
        bodies, data, dt = self._bodies.table.rows, self._bodies.geometry.data, self._dt
        if len(self._moves) != len(bodies):
            self._moves = np.zeros(len(bodies), MOVE)
        self.forget()
        if not note_moves(bodies, self._moves, data, rows, states, dt):
            return None
        if self._scratch is None:
            manifolds, contacts = np.zeros(MOST_MANIFOLDS, MANIFOLD), np.zeros(MOST_MANIFOLDS * POINTS, CONTACT)
            self._scratch = np.zeros(_LARGEST_GROUP, np.int64), manifolds, contacts
        if len(self._impacts) != (room := _IMPACTS_PER_BODY * len(rows) + _SPARE_IMPACTS):
            self._impacts = np.zeros(room, IMPACT)
        boxes, solid = np.empty((len(bodies), 6)), np.empty(len(bodies), np.int64)
        tree, order = box_tree(boxes[: list_swept_boxes(bodies, self._moves, data, dt, boxes, solid)])
        around = bodies, self._moves, data, tree, solid[order], self._apart
        gravity, (group, manifolds, contacts), rewritten = self._bodies.gravity, self._scratch, np.empty_like(rows)
        noted, count = sweep(*around, rows, states, gravity, dt, group, manifolds, contacts, self._impacts, rewritten)
        rewritten = rewritten[:count]
        if count:
            self.impacts = self._impacts[:noted]
            self.replaced = set(rewritten[self._moves["replaced"][rewritten]].tolist())
        return rewritten

    def forget(self) -> None:
        if len(self.impacts) or self.replaced:
            self.impacts, self.replaced = self._impacts[:0], set()
