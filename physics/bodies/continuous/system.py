"""Runs the checks after each of pybullet's substeps, and gives their kernels scratch space."""

import numpy as np

from poseblend.physics.bodies.continuous.contacts import CONTACT, CONTACTS_PER_BODY, SPARE_CONTACTS
from poseblend.physics.bodies.continuous.loads import LOAD
from poseblend.physics.bodies.continuous.manifolds import MANIFOLD, MOST_MANIFOLDS
from poseblend.physics.bodies.continuous.paths import MOVE, pair_code
from poseblend.physics.bodies.continuous.response import IMPACT
from poseblend.physics.bodies.continuous.rolling import slow_rolling_bodies
from poseblend.physics.bodies.continuous.screening import list_swept_boxes, note_moves
from poseblend.physics.bodies.continuous.sweep import sweep
from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.geometry.aabb_tree import box_tree
from poseblend.scene.kernel import Array

_RECORDS_PER_BODY = 16  # Room for impacts, and for loads, which all bodies share.


class ContinuousCollisions:
    def __init__(self, bodies: BodySystem, dt: float) -> None:
        self._bodies, self._dt = bodies, dt
        self._moves, self._group = np.zeros(0, MOVE), np.zeros(0, np.int64)
        self._impacts, self._loads = np.zeros(0, IMPACT), np.zeros(0, LOAD)
        self.reset()

    def reset(self) -> None:
        self.keep_apart(set())
        self._tick = 0  # Substeps with motion.
        self._last_loads = self._loads[:0].copy()
        self.impacts = self._impacts[:0]  # Those of the last substep, which pybullet knows nothing of.
        self.replaced: set[int] = set()  # The rows whose contacts in pybullet counted for nothing in it.

    def keep_apart(self, pairs: set[tuple[int, int]]) -> None:
        """Name the pairs of rows that do not meet, whatever their groups."""
        self._apart = np.array(sorted(pair_code(*pair) for pair in pairs), np.int64)
        self._jointed = np.array([row for pair in pairs for row in pair], np.int64)
        self._mark_jointed()

    def _mark_jointed(self) -> None:
        self._moves["jointed"] = np.isin(np.arange(len(self._moves)), self._jointed)

    def correct(self, rows: Array, states: Array, effort: float) -> tuple[Array, Array] | None:
        """Correct pybullet's `states` of the dynamic bodies in `rows`, in place.

        Gives the rows whose states it changed and those that it only slowed, or None if everything is at rest.
        `effort` multiplies the passes of the solver for groups.
        """
        bodies, data, dt = self._bodies.table.rows, self._bodies.geometry.data, self._dt
        if len(self._moves) != len(bodies):
            self._moves = np.zeros(len(bodies), MOVE)
            self._mark_jointed()
        if len(self.impacts) or self.replaced:
            self.impacts, self.replaced = self._impacts[:0], set()
        if not note_moves(bodies, self._moves, data, rows, states, dt):
            return None
        if len(self._group) < len(rows):
            self._make_room(len(bodies))
        boxes, solid = np.empty((len(bodies), 6)), np.empty(len(bodies), np.int64)
        tree, order = box_tree(boxes[: list_swept_boxes(bodies, self._moves, data, dt, boxes, solid)])
        around, rewritten = (bodies, self._moves, data, tree, solid[order], self._apart), np.empty_like(rows)
        room = _RECORDS_PER_BODY * len(rows) + SPARE_CONTACTS  # Not all there is, which depends on the world's past.
        scratch = self._group, self._manifolds, self._contacts, self._impacts[:room]
        loads = self._last_loads, self._loads[:room]
        noted, kept, count = sweep(*around, rows, states, self._bodies.gravity, dt, effort, *scratch, *loads, rewritten)
        rewritten = rewritten[:count]
        if kept or len(self._last_loads):
            self._last_loads = self._loads[:kept].copy()
        if count:
            self.impacts = self._impacts[:noted]
            self.replaced = set(rewritten[self._moves["replaced"][rewritten]].tolist())
        slowed, self._tick = np.empty_like(rows), self._tick + 1
        count = slow_rolling_bodies(*around, rows, states, self._bodies.gravity, dt, self._tick, slowed)
        return rewritten, slowed[:count]

    def _make_room(self, bodies: int) -> None:
        """Most of it is never touched, and so takes no memory."""
        records = _RECORDS_PER_BODY * bodies + SPARE_CONTACTS
        self._group, self._manifolds = np.empty(bodies, np.int64), np.zeros(MOST_MANIFOLDS, MANIFOLD)
        self._contacts = np.empty(CONTACTS_PER_BODY * bodies + SPARE_CONTACTS, CONTACT)
        self._impacts, self._loads = np.empty(records, IMPACT), np.empty(records, LOAD)
