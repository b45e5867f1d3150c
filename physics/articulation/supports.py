"""The dynamic bodies that join the equations, and their contacts. A crate holds a character up only by its floor."""

from collections.abc import Callable

import numpy as np

from poseblend.physics.articulation.ragdolls import NO_ROWS
from poseblend.physics.articulation.records import TOUCH, Touches
from poseblend.physics.articulation.strikes import find_strikes
from poseblend.physics.bodies.records import DYNAMIC, Bodies
from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.bullet.sync import Contact
from poseblend.physics.joints.system import JointSystem
from poseblend.scene.kernel import Array, Floats2, Row, inline, kernel
from poseblend.scene.maths.vectors import Vec, add, add_scaled, cross, dot, put, sub, vec, vec_at
from poseblend.scene.storage.table import Derived

NO_TOUCHES: Array = np.zeros(0, TOUCH)
ContactsFor = Callable[[int], Callable[[int], list[Contact]]]  # From about how many bodies, to each one's contacts.

_MOST_NEIGHBOURS = 48  # How far into a pile supports are followed.
_STRIKES_PER_BODY, _SPARE_STRIKES = 2, 16


def in_one_array(*touches: Array) -> Array:
    """As bytes, since NumPy would compare their types and copy them field by field."""
    return np.frombuffer(bytearray().join([each.tobytes() for each in touches]), TOUCH)


@inline
def _velocity(body: Row, point: Vec, dt: float) -> Vec:
    """Of the body's point that was at `point` a substep ago."""
    arm = add_scaled(sub(point, vec(body.frame)), vec(body.linear), dt)
    return add(vec(body.linear), cross(vec(body.angular), arm))


@kernel
def _fill_touches(bodies: Bodies, contacts: Floats2, dt: float, touches: Touches) -> None:
    """A contact is two bodies, a point, a normal and a gap, as pybullet found them before it last moved the bodies."""
    for index in range(len(touches)):
        touch, contact = touches[index], contacts[index]
        touch.repeated, touch.ragdoll, touch.other_ragdoll = True, -1, -1
        touch.body, touch.other_body = int(contact[0]), int(contact[1])
        first, second = bodies[touch.body], bodies[touch.other_body]
        point, normal = vec_at(contact, 2), vec_at(contact, 5)
        carried = _velocity(second, point, dt)
        velocity = sub(_velocity(first, point, dt), carried)
        put(touch.point, add_scaled(point, carried, dt))
        put(touch.other_point, vec(touch.point))
        put(touch.normal, normal)
        put(touch.velocity, velocity)
        touch.gap, touch.friction = max(contact[8] + dt * dot(velocity, normal), 0.0), first.friction * second.friction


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
        types = self._bodies.table.columns["type"]
        seeds = {row for row in set(touched) if row >= 0 and types[row] == DYNAMIC}
        if len(jointed):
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
                    if contact.second not in seeds and types[contact.second] == DYNAMIC and len(order) < most:
                        seeds.add(contact.second)
                        order.append(contact.second)
        if not found:
            return np.array(order), strikes
        touches = np.zeros(len(found), TOUCH)
        values = np.array([(each.first, each.second, *each.point, *each.normal, each.gap) for each in found])
        _fill_touches(bodies, values, self._dt, touches)
        if len(jointed):
            is_jointed = np.zeros(len(bodies), bool)
            is_jointed[jointed] = True
            is_settled = is_jointed[touches["body"]] | is_jointed[touches["other_body"]]
            touches["repeated"] = ~is_settled | self._bounce(touches)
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
