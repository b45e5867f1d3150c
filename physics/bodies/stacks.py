"""Finds the stacks that are too tall for pybullet, and how much more our solver must iterate for them to stand.

Contacts that are solved by iteration give like springs, whose stiffness grows with the iterations and with 1 / dt².
A column of n bodies of width w buckles under its own weight (Greenhill, 1881) once n³ g dt² / w is too large for them.
"""

import numpy as np

from poseblend.physics.bodies.proximity import update_bounds
from poseblend.physics.bodies.records import Bodies, can_meet, is_solid
from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.geometry.aabb_tree import box_tree, next_near
from poseblend.physics.geometry.support import turned_half_size
from poseblend.scene.kernel import Array, Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import frame, to_outer
from poseblend.scene.maths.quaternions import Quat, arc, multiply, quat, rotate
from poseblend.scene.maths.vectors import Y_AXIS, Vec, length, sub, vec, vec_at

_SAFE_LOAD = 5.0  # The n³ g dt² / w that pybullet bears with no visible sway.
_MOST_EFFORT = 8.0
_BUDGET = 1000.0  # Effort times the bodies that touch others, so that a large pile costs no more for it.
_SEAM_SHARE = 0.2  # The share of its half size by which a body may miss the top of the one that it is on.
_EVERY = 12  # Substeps with motion between looks.
_TOUCH = 0.01  # Metres between the boxes of bodies that count as touching.


@inline
def _upright_box(body: Row, upright: Quat) -> tuple[Vec, Vec]:
    """Its centre and its half size, in axes whose Y is up."""
    place = frame(body.frame)
    centre = rotate(upright, to_outer(place, vec_at(body.extent, 0)))
    return centre, turned_half_size(multiply(upright, place[1]), vec_at(body.extent, 3))


@inline
def _load(level: int, half: Vec, fall: float) -> float:
    return float(level) ** 3 * fall / (2.0 * min(half[0], half[2])) if level > 2 else 0.0


@kernel
def stack_effort(
    bodies: Bodies, data: Floats, tree: Floats, order: Ints, rising: Ints, levels: Ints, upright: Floats, fall: float
) -> float:
    """The factor on our solver's passes. `rising` is the dynamic rows from the lowest up, and `fall` is g dt².

    `upright` turns the way up into Y. `levels` is zeros, and gets how many bodies high each row is in its stack.
    Bodies that are too high for pybullet are marked as `settling`.
    """
    turn, load, touching = quat(upright), 0.0, 0
    for row in rising:
        body, touches = bodies[row], False
        if not is_solid(data, body):
            continue
        centre, half = _upright_box(body, turn)
        levels[row] = 1
        leaf = next_near(tree, len(order), -1, body.bounds, _TOUCH)
        while leaf >= 0:
            other = order[leaf]
            if other != row and can_meet(body, bodies[other]):
                other_centre, other_half = _upright_box(bodies[other], turn)
                touches = True
                x, y, z = sub(centre, other_centre)
                in_line = abs(x) < _SEAM_SHARE * half[0] or abs(z) < _SEAM_SHARE * half[2]  # As in a wall, but no heap.
                if in_line and abs(y - half[1] - other_half[1]) < _SEAM_SHARE * half[1]:
                    levels[row] = max(levels[row], levels[other] + 1)
            leaf = next_near(tree, len(order), leaf, body.bounds, _TOUCH)
        touching += touches and not body.may_sleep
        load = max(load, _load(levels[row], half, fall))
    effort = max(1.0, min(float((load / _SAFE_LOAD) ** (1 / 3)), _MOST_EFFORT, _BUDGET / max(touching, 1)))
    for row in rising[: len(rising) if effort > 1.0 else 0]:
        bodies[row].settling |= _load(levels[row], _upright_box(bodies[row], turn)[1], fall) > _SAFE_LOAD
    return effort


class StackWatch:
    """Looks for stacks now and then, while anything moves."""

    def __init__(self, bodies: BodySystem, dt: float) -> None:
        self._bodies = bodies
        self._fall = length(vec(bodies.gravity)) * dt**2
        self._upright = np.array(arc(vec(-bodies.gravity), Y_AXIS))
        self.reset()

    def reset(self) -> None:
        self._effort, self._wait = 1.0, 0

    def effort(self, rows: Array) -> float:
        """The factor on our solver's passes, given the rows of the dynamic bodies."""
        if self._wait <= 0:
            self._effort, self._wait = self._measure(rows) if len(rows) > 2 and self._fall else 1.0, _EVERY
        return self._effort

    def note_motion(self) -> None:
        self._wait -= 1

    def _measure(self, rows: Array) -> float:
        bodies, levels = self._bodies.table.rows, np.zeros(len(self._bodies.table.rows), np.int64)
        update_bounds(bodies)
        tree, order = box_tree(bodies["bounds"][rows])
        rising = rows[np.argsort(-bodies["frame"][rows, :3] @ self._bodies.gravity, kind="stable")]
        data = self._bodies.geometry.data
        return stack_effort(bodies, data, tree, rows[order], rising, levels, self._upright, self._fall)
