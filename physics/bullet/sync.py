"""Keeps pybullet in step with the table of bodies."""

import collections
from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from poseblend.physics.bodies.continuous.system import ContinuousCollisions
from poseblend.physics.bodies.publish import absorb_states
from poseblend.physics.bodies.records import (
    DYNAMIC,
    MOVED,
    NEW_POSE,
    NEW_SETTINGS,
    NEW_VELOCITY,
    REBUILD,
    STATIC,
    Bodies,
)
from poseblend.physics.bodies.stacks import StackWatch
from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.bullet.client import Client
from poseblend.physics.bullet.library import silenced
from poseblend.physics.bullet.sleepers import Sleepers
from poseblend.physics.specs import WorldSpec
from poseblend.scene.kernel import Array, Floats, Floats2, Ints, kernel
from poseblend.scene.maths.vectors import Vec, put, scaled, sub, vec

_MOST_SCANS = 100  # pybullet scans all contacts to find one body's. Past this many bodies, reading them all is cheaper.


class Contact(NamedTuple):
    """Between two rows of bodies. The normal points from the second to the first."""

    first: int
    second: int
    point: Vec
    normal: Vec
    gap: float
    impulse: float

    def reversed(self) -> "Contact":
        return self._replace(first=self.second, second=self.first, normal=scaled(self.normal, -1.0))


@kernel
def collect_dirty(bodies: Bodies, rows: Ints, dirty: Ints) -> tuple[int, int]:
    """Move what the solver has yet to hear into `rows` and `dirty`. Gives their count, and all their bits together."""
    count = anything = 0
    for row in range(len(bodies)):
        if bodies[row].dirty:
            rows[count], dirty[count] = row, bodies[row].dirty
            anything |= dirty[count]
            bodies[row].dirty = 0
            count += 1
    return count, anything


@kernel
def _list_velocities(bodies: Bodies, rows: Ints, dirty: Ints, fall: Floats, linear: Floats2, angular: Floats2) -> int:
    """Keep in `rows` those whose velocities are to be set, and count them. `fall` is what gravity adds in a substep."""
    count = 0
    for index in range(len(rows)):
        body = bodies[rows[index]]
        if dirty[index] & (NEW_POSE | NEW_VELOCITY) and body.type != STATIC:
            # The solver adds gravity to kinematic bodies too.
            put(linear[count], vec(body.linear) if body.type == DYNAMIC else sub(vec(body.linear), vec(fall)))
            put(angular[count], vec(body.angular))
            rows[count] = rows[index]
            count += 1
    return count


class BulletSync:
    """A pybullet world costs 30 MB, so there is none until a body is dynamic."""

    def __init__(self, bodies: BodySystem, spec: WorldSpec) -> None:
        self._bodies, self._spec = bodies, spec
        self._dt = spec.dt / spec.substeps
        self._client: Client | None = None
        self._continuous = ContinuousCollisions(bodies, self._dt)
        self._stacks = StackWatch(bodies, self._dt)
        self.reset()

    def reset(self) -> None:
        """Drop the solver. The next step builds another from the table, in which every body must be dirty."""
        if self._client is not None:
            self._client.close()
        self._client = None
        self._continuous.reset()
        self._stacks.reset()
        self._ids: dict[int, int] = {}
        self._rows: dict[int, int] = {}  # By the id of each of a body's parts.
        self._apart: set[tuple[int, int]] = set()  # Pairs of rows that the solver keeps from meeting.
        self._dynamic: Array = np.zeros(0, np.int64)
        self._sleepers = Sleepers(self._dynamic, [])
        self._seen_revision = -1

    def update(self, apart: set[tuple[int, int]]) -> None:
        """Tell the solver all that has changed."""
        table = self._bodies.table
        if self._client is not None and self._client.is_wasteful:
            self.reset()
            table.rows["dirty"][table.live()] = REBUILD
        if self._client is None:
            if not self._bodies.counts[DYNAMIC]:
                return
            with silenced():
                self._client = Client(self._spec)
        rows, dirty = np.empty(len(table.rows), np.int64), np.empty(len(table.rows), np.int64)
        count, anything = collect_dirty(table.rows, rows, dirty)
        rows, dirty = rows[:count], dirty[:count]
        if anything & REBUILD or table.revision != self._seen_revision:
            rebuilt = dirty & REBUILD != 0
            self._rebuild(self._client, rows[rebuilt].tolist())
            dirty[rebuilt] = NEW_VELOCITY | NEW_SETTINGS
            anything |= NEW_VELOCITY | NEW_SETTINGS
        if apart != self._apart:
            self._set_meeting(self._client, self._apart - apart, True)
            self._set_meeting(self._client, apart - self._apart, False)
        if anything:
            self._write(self._client, rows, dirty, anything)

    def step(self) -> None:
        client, bodies = self._client, self._bodies.table.rows
        if client is None or not len(self._dynamic):
            return
        client.step()
        states = self._sleepers.states(bodies, self._dt, client.states)
        changed = self._continuous.correct(self._dynamic, states, self._stacks.effort(self._dynamic))
        absorb_states(bodies, self._dynamic, states, self._dt, self._spec.bounds)
        if changed is not None:
            (rows, slowed), columns = changed, self._bodies.table.columns
            self._stacks.note_motion()
            # At once, since marking it dirty would wake a body that has come to rest.
            if len(rows):
                client.set_poses(ids := self._ids_of(rows), columns["frame"][rows])
                client.set_velocities(ids, columns["linear"][rows], columns["angular"][rows])
                client.put_to_sleep(self._ids_of(rows[columns["may_sleep"][rows] & columns["settling"][rows]]))
            if len(slowed):
                client.set_velocities(self._ids_of(slowed), columns["linear"][slowed], columns["angular"][slowed])

    def contacts(self, row: int | None = None) -> list[Contact]:
        """What touched in the last step: all, or one body's, which is then always the first."""
        found, impacts, replaced = self._solver_contacts(row), self._continuous.impacts, self._continuous.replaced
        if not len(impacts) and not replaced:
            return found
        found = [contact for contact in found if contact.first not in replaced and contact.second not in replaced]
        if row is not None:
            impacts = impacts[(impacts["body"] == row) | (impacts["other"] == row)]
        columns = (impacts[name].tolist() for name in ("body", "other", "point", "normal", "gap", "impulse"))
        for first, second, point, normal, gap, impulse in zip(*columns, strict=True):
            contact = Contact(first, second, tuple(point), tuple(normal), gap, impulse)
            found.append(contact.reversed() if second == row else contact)
        return found

    def standing_contacts(self, expected: int) -> Callable[[int], list[Contact]]:
        """Gives a body's contacts, but for those that an edit has made stale. It is for about `expected` bodies."""
        columns = self._bodies.table.columns
        by_body: dict[int, list[Contact]] = collections.defaultdict(list)
        alive, dirty = columns["alive"], columns["dirty"]
        at_once = expected > _MOST_SCANS
        for contact in self._solver_contacts() if at_once else ():
            by_body[contact.first].append(contact)
            by_body[contact.second].append(contact.reversed())

        def stands(row: int) -> bool:
            return bool(alive.item(row) and not dirty.item(row) & (REBUILD | MOVED))

        def of_body(row: int) -> list[Contact]:
            found = [] if not stands(row) else by_body[row] if at_once else self._solver_contacts(row)
            return [contact for contact in found if stands(contact.second)]

        return of_body

    def _solver_contacts(self, row: int | None = None) -> list[Contact]:
        if self._client is None or not len(self._dynamic) or (row is not None and row not in self._ids):
            return []
        rows, points = self._rows, self._client.contacts(None if row is None else self._ids[row])
        force_at = self._client.force_at
        return [
            Contact(rows[each[1]], rows[each[2]], each[6], each[7], each[8], force_at(each) * self._dt)
            for each in points
        ]

    def _rebuild(self, client: Client, rows: list[int]) -> None:
        table = self._bodies.table
        gone = (self._ids.keys() - table.specs.keys()) | (self._ids.keys() & rows)
        # A rule for a pair would outlive its bodies, and catch the next ones with their ids.
        self._set_meeting(client, [pair for pair in self._apart if not gone.isdisjoint(pair)], True)
        for row in sorted(gone):
            for part in client.parts(self._ids[row]):
                del self._rows[part]
            client.remove(self._ids.pop(row))
        if rows:
            with silenced():
                for row in rows:
                    self._ids[row] = client.add(table[row], self._bodies.solids[row])
                    self._rows |= dict.fromkeys(client.parts(self._ids[row]), row)
        self._dynamic = np.flatnonzero(table.rows["alive"] & (table.rows["type"] == DYNAMIC))
        self._sleepers = Sleepers(self._dynamic, self._ids_of(self._dynamic))
        self._seen_revision = table.revision

    def _set_meeting(self, client: Client, pairs: Collection[tuple[int, int]], meets: bool) -> None:
        for pair in sorted(pairs):
            client.set_meeting(self._ids[pair[0]], self._ids[pair[1]], meets)
            (self._apart.remove if meets else self._apart.add)(pair)
        if pairs:
            self._continuous.keep_apart(self._apart)

    def _write(self, client: Client, rows: Array, dirty: Array, anything: int) -> None:
        bodies = self._bodies.table.rows
        if anything & NEW_SETTINGS:
            for row in rows[(dirty & NEW_SETTINGS != 0) & (bodies["type"][rows] != STATIC)].tolist():
                client.set_may_sleep(self._ids[row], bool(bodies[row]["may_sleep"]))
                bodies[row]["settling"] |= client.has_links(self._ids[row])  # Our move stands in for its late waking.
        if anything & NEW_POSE:
            moved = rows[dirty & NEW_POSE != 0]
            client.set_poses(self._ids_of(moved), bodies["frame"][moved])
        linear, angular = np.empty((len(rows), 3)), np.empty((len(rows), 3))
        count = _list_velocities(bodies, rows, dirty, self._bodies.gravity * self._dt, linear, angular)
        client.set_velocities(self._ids_of(rows[:count]), linear[:count], angular[:count])

    def _ids_of(self, rows: Array) -> list[int]:
        return list(map(self._ids.__getitem__, rows.tolist()))
