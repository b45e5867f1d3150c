"""The dynamic bodies that join the equations, and their contacts. A crate holds a character up only by its floor."""

from collections.abc import Callable

import numpy as np

from poseblend.physics.articulation.ragdolls import NO_ROWS
from poseblend.physics.articulation.records import TOUCH
from poseblend.physics.articulation.strikes import find_strikes
from poseblend.physics.bodies.records import DYNAMIC
from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.bullet.sync import Contact
from poseblend.physics.joints.system import JointSystem
from poseblend.scene.kernel import Array
from poseblend.scene.storage.table import Derived

NO_TOUCHES: Array = np.zeros(0, TOUCH)
ContactsFor = Callable[[int], Callable[[int], list[Contact]]]  # From about how many bodies, to each one's contacts.

_MOST_NEIGHBOURS = 48  # How far into a pile supports are followed.
_STRIKES_PER_BODY, _SPARE_STRIKES = 2, 16


def in_one_array(*touches: Array) -> Array:
    """As bytes, since NumPy would compare their types and copy them field by field."""
    return np.concatenate([each.view(np.uint8) for each in touches]).view(TOUCH)


class Supports:
    def __init__(self, bodies: BodySystem, joints: JointSystem, dt: float) -> None:
        self._bodies, self._joints, self._dt = bodies, joints, dt
        self._bouncy = Derived(lambda: bodies.table.revision, self._list_bouncy)
        self._strikes = NO_TOUCHES

    def find(self, touched: list[int], contacts: ContactsFor, with_bounces: bool) -> tuple[Array, Array]:
        """The rows of the bodies, given those that ragdolls touch; and the touches between bodies.

        A contact with a jointed body is settled here, since pybullet would take that body to be free. pybullet repeats
        the others, and any that bounces. With `with_bounces`, strikes that bounce are listed too.
        """
        if not self._joints.table.count and not (touched and self._bodies.counts[DYNAMIC]):
            return NO_ROWS, NO_TOUCHES
        bodies, jointed, strikes = self._bodies.table.rows, self._joints.dynamic_bodies(), NO_TOUCHES
        if len(jointed):
            strikes = self._find_strikes(jointed)
            strikes = strikes if with_bounces or not len(strikes) else strikes[~self._bounce(strikes)]
        seeds = {row for row in set(touched) if row >= 0 and bodies[row]["type"] == DYNAMIC}
        seeds.update(jointed.tolist(), strikes["body"].tolist())
        if not seeds:
            return NO_ROWS, NO_TOUCHES
        order, done, found = sorted(seeds), set(), []
        most, contacts_of = len(order) + _MOST_NEIGHBOURS, contacts(len(order))
        for row in order:
            done.add(row)
            for contact in contacts_of(row):
                if contact.second not in done:
                    found.append(contact)
                    if contact.second not in seeds and bodies[contact.second]["type"] == DYNAMIC and len(order) < most:
                        seeds.add(contact.second)
                        order.append(contact.second)
        if not found:
            return np.array(order), strikes
        touches = self._as_touches(found)
        is_jointed = np.zeros(len(bodies), bool)
        is_jointed[jointed] = True
        touches["repeated"] = ~(is_jointed[touches["body"]] | is_jointed[touches["other_body"]]) | self._bounce(touches)
        return np.array(order), in_one_array(strikes, touches) if len(strikes) else touches

    def _find_strikes(self, jointed: Array) -> Array:
        if len(self._strikes) != (room := _STRIKES_PER_BODY * len(jointed) + _SPARE_STRIKES):
            self._strikes = np.zeros(room, TOUCH)
        count = find_strikes(self._bodies.table.rows, self._bodies.geometry.data, jointed, self._strikes)
        return self._strikes[:count].copy() if count else NO_TOUCHES

    def _bounce(self, touches: Array) -> Array:
        bouncy = self._bouncy.get()
        return np.asarray(bouncy[touches["body"]] & bouncy[touches["other_body"]])

    def _list_bouncy(self) -> Array:
        bouncy = np.zeros(len(self._bodies.table.rows), bool)
        for row, spec in self._bodies.table.specs.items():
            bouncy[row] = any(collider.restitution for collider in spec.colliders)
        return bouncy

    def _velocities(self, rows: Array, points: Array) -> Array:
        """Of the bodies' points that were at `points` a substep ago."""
        bodies = self._bodies.table.rows
        linear = bodies["linear"][rows]
        arms = points - bodies["frame"][rows, :3] + self._dt * linear
        spin, following, last = bodies["angular"][rows], [1, 2, 0], [2, 0, 1]  # NumPy's own cross product is slow.
        return np.asarray(linear + (spin[:, following] * arms[:, last] - spin[:, last] * arms[:, following]))

    def _as_touches(self, contacts: list[Contact]) -> Array:
        touches, bodies = np.zeros(len(contacts), TOUCH), self._bodies.table.rows
        first, second, points, normals, gaps, _ = map(np.array, zip(*contacts, strict=True))
        touches["ragdoll"] = touches["other_ragdoll"] = -1
        touches["body"], touches["other_body"], touches["normal"] = first, second, normals
        # pybullet found the points and the gaps before it last moved the bodies.
        own, others = (self._velocities(rows, points) for rows in (first, second))
        touches["point"] = touches["other_point"] = points + self._dt * others
        touches["velocity"] = own - others
        touches["gap"] = np.maximum(gaps + self._dt * (touches["velocity"] * normals).sum(axis=1), 0.0)
        touches["friction"] = bodies["friction"][first] * bodies["friction"][second]
        return touches
