"""Which bodies to read back from pybullet. Asking after one that sleeps costs far more than stepping it."""

from collections.abc import Callable
from typing import Annotated

import numpy as np

from poseblend.physics.bodies.continuous.paths import outer_radius
from poseblend.physics.bodies.publish import STATE_SIZE
from poseblend.physics.bodies.records import DYNAMIC, STATIC, Bodies
from poseblend.scene.kernel import Array, Floats, Floats2, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import frame
from poseblend.scene.maths.vectors import ZERO, Vec, length, put, sub, vec, vec_at
from poseblend.scene.storage.table import struct

_WAKING_GAP = 0.2  # Metres. pybullet wakes whatever has a box near that of a waking body, and pads both by under this.
_MOST_SEARCHES = 400  # Around bodies that may move. Past this many, it is cheaper to read the rest.

WATCH = struct(
    still=bool,  # Its last two states were the same, with no velocity.
    row=int,
    place=3,
    reach=float,
)
Watches = Annotated[Array, WATCH]


@inline
def _reach(body: Row, dt: float) -> float:
    return outer_radius(body) + length(vec(body.linear)) * dt + 0.5 * _WAKING_GAP


@inline
def _is_as_read(body: Row, state: Floats) -> bool:
    return bool(frame(body.frame) == frame(state) and vec(body.linear) == ZERO and vec(body.angular) == ZERO)


@inline
def _take_near(watches: Watches, order: Ints, count: int, place: Vec, reach: float) -> int:
    """Of those after the first `count` in `order`, bring forward any that are near a place. Gives the new count."""
    for at in range(count, len(order)):
        watch = watches[order[at]]
        x, y, z = sub(vec(watch.place), place)
        if max(abs(x), abs(y), abs(z)) < reach + watch.reach:
            order[at], order[count] = order[count], order[at]
            count += 1
    return count


@kernel
def _list_due(bodies: Bodies, watches: Watches, states: Floats2, dt: float, order: Ints) -> int:
    """Put first in `order` the watches of the bodies that a substep may move, and count them."""
    count, end, searches = 0, len(order), 0
    for index in range(len(watches)):
        watch, body = watches[index], bodies[watches[index].row]
        put(watch.place, vec(body.frame))
        watch.reach = _reach(body, dt)
        if watch.still and body.may_sleep and _is_as_read(body, states[index]):
            end -= 1
            order[end] = index
        else:
            order[count] = index
            count += 1
    for row in range(len(bodies) if count < len(order) else 0):
        body = bodies[row]
        if body.alive and body.type != DYNAMIC and body.type != STATIC:
            count, searches = _take_near(watches, order, count, vec(body.frame), _reach(body, dt)), searches + 1
            if searches > _MOST_SEARCHES:
                return len(order)
    at = 0
    while at < count < len(order):
        if searches + count > _MOST_SEARCHES:
            return len(order)
        count = _take_near(watches, order, count, vec(watches[order[at]].place), watches[order[at]].reach)
        at += 1
    return count


@kernel
def _take_states(watches: Watches, due: Ints, read: Floats, states: Floats2) -> None:
    for at in range(len(due)):
        old, new = states[due[at]], read[at * STATE_SIZE :]
        watches[due[at]].still = frame(old) == frame(new) and vec_at(new, 7) == ZERO and vec_at(new, 10) == ZERO
        for index in range(STATE_SIZE):
            old[index] = new[index]


class Sleepers:
    """A body is left unread while it sleeps, unless a chain of neighbours leads to it from one that does not."""

    def __init__(self, rows: Array, ids: list[int]) -> None:
        """Of the dynamic bodies."""
        self._ids, self._order = np.array(ids, np.int64), np.empty_like(rows)
        self._watches, self._states = np.zeros(len(rows), WATCH), np.zeros((len(rows), STATE_SIZE))
        self._watches["row"] = rows

    def states(self, bodies: Array, dt: float, read: Callable[[list[int]], Array]) -> Array:
        """Those of all, end to end. It is for after pybullet's substep, while `bodies` are as they were before it."""
        due = self._order[: _list_due(bodies, self._watches, self._states, dt, self._order)]
        if len(due):
            _take_states(self._watches, due, read(self._ids[due].tolist()), self._states)
        return self._states.flatten()
