"""How hard a body strikes that rides on a bone.

Such a body goes where its bone does, so to a solver its mass is infinite. It is given the momentum of its own mass and
its arm's to spend instead, and the arm's force. It passes through what that does not move out of its way.
"""

from collections.abc import Callable
from typing import Annotated

import numpy as np

from poseblend.physics.articulation.records import TOUCH, Touches
from poseblend.physics.articulation.strikes import add_pair
from poseblend.physics.articulation.supports import NO_TOUCHES
from poseblend.physics.bodies.continuous.paths import outer_radius
from poseblend.physics.bodies.records import DYNAMIC, Bodies, can_meet, is_solid
from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.joints.system import JointSystem
from poseblend.scene.kernel import Array, Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.vectors import distance, dot, length, vec
from poseblend.scene.storage.table import struct

_SWING_SPEED = 0.75  # m/s. Anything slower pushes and carries as any kinematic body does.
_SLIGHT_PROP = 0.1  # Of the mass that strikes. A lighter prop could not tell that from an infinite one.
_LOOK_AHEAD, _MARGIN = 1.5, 0.03  # Substeps' worth of speed, and metres, within which pybullet might see a contact.
_TOUCHES_PER_SWING = 32
_INSIDE = 0.002  # Metres of overlap from which it has not yet come out again,
_LEAST_SPENT = 1e-9  # and so counts as having spent these N·s at least.

# There is one for each row of bodies. The mass is 0 for a body that rides on no bone.
ARM = struct(
    mass=float,  # kg that move with the body,
    force=float,  # and the N that drive it on.
    speed=float,  # Scratch: the fastest that it closes on anything,
    demand=float,  # the sum of the speeds that its touches must lose,
    inside=bool,  # and whether it overlaps anything.
)
Arms = Annotated[Array, ARM]


@inline
def _is_swung(body: Row, touch: Row) -> bool:
    is_fast = min(length(vec(touch.other_velocity)), length(vec(touch.velocity))) > _SWING_SPEED
    return bool(body.type != DYNAMIC and (is_fast or body.spent_impulse > 0.0))


@inline
def _closing(touch: Row) -> float:
    return -dot(vec(touch.velocity), vec(touch.normal))


@inline
def _strikes_prop(body: Row, touch: Row) -> bool:
    """Only head on, since a tray that is carried along must still take what is put on it."""
    approach = dot(vec(touch.other_velocity), vec(touch.normal))
    return bool(min(approach, _closing(touch)) > _SWING_SPEED or body.spent_impulse > 0.0)


@kernel
def _find_props(bodies: Bodies, data: Floats, riding: Ints, arms: Arms, dt: float, touches: Touches) -> int:
    """Fill `touches` with those of dynamic bodies that a swing may reach in this substep, and count them."""
    count = 0
    for row in riding:
        body = bodies[row]
        speed = length(vec(body.linear)) + length(vec(body.angular)) * outer_radius(body)
        if body.type == DYNAMIC or not is_solid(data, body) or (speed <= _SWING_SPEED and not body.spent_impulse):
            continue
        for prop_row in range(len(bodies)):
            prop = bodies[prop_row]
            if prop.type != DYNAMIC or prop.mass < _SLIGHT_PROP * (body.mass + arms[row].mass):
                continue
            reach = _MARGIN + _LOOK_AHEAD * dt * (speed + length(vec(prop.linear)))
            is_near = distance(vec(body.frame), vec(prop.frame)) < outer_radius(body) + outer_radius(prop) + reach
            if is_near and is_solid(data, prop) and can_meet(body, prop):
                end, swung = add_pair(bodies, data, prop_row, row, reach, touches, count), False
                for at in range(count, end):
                    swung |= _strikes_prop(body, touches[at])
                count = end if swung else count
    for at in range(count):
        touches[at].bounded = True
    return count


@inline
def _demand(touch: Row, dt: float) -> float:
    return float(max(_closing(touch) - max(touch.gap, 0.0) / dt, 0.0))


@kernel
def _bound(bodies: Bodies, riding: Ints, arms: Arms, touches: Touches, dt: float) -> None:
    """Share out among its touches what each body has left to give."""
    for row in riding:
        arms[row].speed, arms[row].demand, arms[row].inside = 0.0, 0.0, False
    for at in range(len(touches)):
        touch = touches[at]
        if touch.ragdoll >= 0 and touch.other_body >= 0 and arms[touch.other_body].mass:
            touch.bounded = _is_swung(bodies[touch.other_body], touch)
        if touch.bounded:
            arm = arms[touch.other_body]
            arm.inside |= touch.gap < -_INSIDE
            arm.demand += _demand(touch, dt)
            arm.speed = max(arm.speed, _closing(touch) if _demand(touch, dt) else 0.0)
    for at in range(len(touches)):
        touch = touches[at]
        if touch.bounded:
            body, arm = bodies[touch.other_body], arms[touch.other_body]
            left = max((body.mass + arm.mass) * arm.speed - body.spent_impulse, 0.0) + arm.force * dt
            touch.most = left * _demand(touch, dt) / arm.demand if arm.demand else 0.0


@kernel
def _spend(bodies: Bodies, riding: Ints, arms: Arms, touches: Touches, dt: float) -> None:
    """Once the touches have their impulses."""
    for at in range(len(touches)):
        if touches[at].bounded:
            bodies[touches[at].other_body].spent_impulse += length(vec(touches[at].whole_impulse))
    for row in riding:
        body = bodies[row]
        body.spent_impulse = max(body.spent_impulse - arms[row].force * dt, _LEAST_SPENT if arms[row].inside else 0.0)


def _pairs(touches: Array) -> list[tuple[int, int]]:
    return [(min(pair), max(pair)) for pair in touches[["body", "other_body"]].tolist()]


class Swings:
    """`arms` gives the rows of the bodies that ride on a bone, and an `ARM` for every row."""

    def __init__(
        self, bodies: BodySystem, joints: JointSystem, arms: Callable[[], tuple[Array, Array]], dt: float
    ) -> None:
        self._bodies, self._joints, self._arms, self._dt = bodies, joints, arms, dt
        self._struck = self._room = NO_TOUCHES
        self.any_riding = False

    def find_props(self) -> Array:
        """First in each substep: the touches of the dynamic bodies that are being struck."""
        (riding, arms), bodies = self._arms(), self._bodies
        self._struck, self.any_riding = NO_TOUCHES, len(riding) > 0
        if self.any_riding:
            if len(self._room) != _TOUCHES_PER_SWING * len(riding):
                self._room = np.zeros(_TOUCHES_PER_SWING * len(riding), TOUCH)
            count = _find_props(bodies.table.rows, bodies.geometry.data, riding, arms, self._dt, self._room)
            if count:
                found, joined = self._room[:count], self._joints.apart()
                self._struck = found[[pair not in joined for pair in _pairs(found)]]
        return self._struck

    def apart(self) -> set[tuple[int, int]]:
        """The pairs of bodies that pybullet must not let meet in this substep, with those that joints keep apart."""
        return self._joints.apart() | set(_pairs(self._struck)) if len(self._struck) else self._joints.apart()

    def bound(self, touches: Array) -> None:
        if self.any_riding:
            _bound(self._bodies.table.rows, *self._arms(), touches, self._dt)

    def spend(self, touches: Array) -> None:
        if self.any_riding:
            _spend(self._bodies.table.rows, *self._arms(), touches, self._dt)
