"""Where each body will be at the end of this step, and which are near a place.

Characters move before the solver does, so they go by this forecast. Its error is part of the next step's `shift`.
"""

import math
from collections.abc import Callable
from typing import Annotated, NamedTuple

import numpy as np

from poseblend.physics.bodies.records import DYNAMIC, MOVED, STATIC, Bodies, can_meet, is_solid
from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.geometry.aabb_tree import box_tree, next_leaf
from poseblend.physics.geometry.distance import COLUMNS, GRID, ROWS, SIZE_X, SIZE_Z, header_of
from poseblend.physics.geometry.support import turned_half_size
from poseblend.scene.graph.records import BLENDED, PHYSICS, Nodes
from poseblend.scene.graph.world import is_below, world_frame
from poseblend.scene.kernel import Array, Floats, Floats2, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import Frame, chain, frame, put_frame, to_outer, undone
from poseblend.scene.maths.quaternions import rotate, turned
from poseblend.scene.maths.vectors import (
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    Vec,
    add,
    add_scaled,
    put,
    put_at,
    scaled,
    sub,
    vec,
    vec_at,
)
from poseblend.scene.storage.table import struct

_LEVEL = 1.0 - 1e-12  # The Y of a height field's up, from which it is read as a grid.

# A body as it will be. Geometric tests take one in place of the body.
SURFACE = struct(
    moves=bool,
    fixed=bool,  # It is static,
    loose=bool,  # or dynamic.
    node=int,
    group=int,
    mask=int,
    geometry=int,
    grid=int,  # Where its grid starts, if it is one level height field. Otherwise -1.
    bounds=6,
    origin=3,  # Of that grid. The next two take a point from there to its column and its row.
    to_column=3,
    to_row=3,
    frame=7,
    shift=7,  # What takes a point on it from where it was a step ago to where it will be.
)
Surfaces = Annotated[Array, SURFACE]
Arrays = tuple[Array, Array, Array, Array, Array]  # A tree of boxes, its order, and the parts of a `Nearby`.


class Nearby(NamedTuple):
    """The part of a level that is around a character."""

    surfaces: Surfaces
    data: Floats
    rows: Ints


@inline
def _forecast(nodes: Nodes, body: Row, dt: float) -> Frame:
    if body.node >= 0 and nodes[body.node].authority != PHYSICS and nodes[body.node].authority != BLENDED:
        return chain(world_frame(nodes, body.node), frame(body.mass_frame))
    position, rotation = frame(body.frame)
    if body.type == STATIC or (body.type == DYNAMIC and body.may_sleep):
        return position, rotation
    return add_scaled(position, vec(body.linear), dt), turned(rotation, scaled(vec(body.angular), dt))


@inline
def _find_grid(data: Floats, surface: Row) -> None:
    surface.grid, start = -1, int(data[header_of((surface.geometry, 0, -1)) + GRID])
    if data[surface.geometry] == 1 and start:
        grid = data[surface.geometry + start :]
        place = chain(frame(surface.frame), frame(grid))
        if rotate(place[1], Y_AXIS)[1] > _LEVEL:
            surface.grid = surface.geometry + start
            put(surface.origin, to_outer(place, (-0.5 * grid[SIZE_X], 0.0, -0.5 * grid[SIZE_Z])))
            put(surface.to_column, scaled(rotate(place[1], X_AXIS), (grid[COLUMNS] - 1.0) / grid[SIZE_X]))
            put(surface.to_row, scaled(rotate(place[1], Z_AXIS), (grid[ROWS] - 1.0) / grid[SIZE_Z]))


@kernel
def _survey(
    nodes: Nodes, bodies: Bodies, data: Floats, step: int, dt: float, surfaces: Surfaces, boxes: Floats2
) -> None:
    for row in range(len(bodies)):
        body, surface = bodies[row], surfaces[row]
        boxes[row, :3], boxes[row, 3:], surface.moves = math.inf, -math.inf, False
        if not is_solid(data, body):
            continue
        place = _forecast(nodes, body, dt)
        is_known = body.surveyed_at == step - 1 and step > 1 and not body.dirty & MOVED
        before = frame(body.surveyed) if is_known else frame(body.frame)
        put_frame(body.surveyed, place)
        put_frame(surface.frame, place)
        body.surveyed_at, surface.moves = step, place != before
        surface.fixed, surface.loose = body.type == STATIC and not surface.moves, body.type == DYNAMIC
        if surface.moves:
            put_frame(surface.shift, chain(place, undone(before)))
        surface.node, surface.group, surface.mask, surface.geometry = body.node, body.group, body.mask, body.geometry
        centre, reach = to_outer(place, vec_at(body.extent, 0)), turned_half_size(place[1], vec_at(body.extent, 3))
        put_at(surface.bounds, 0, sub(centre, reach))
        put_at(surface.bounds, 3, add(centre, reach))
        for part in range(6):
            boxes[row, part] = surface.bounds[part]
        _find_grid(data, surface)


@inline
def find_nearby(nodes: Nodes, tree: Floats, order: Ints, level: Nearby, own: Row, centre: Vec, reach: Vec) -> Nearby:
    """What is within `reach` of a point, along each axis. The result lasts until the next call.

    `own` has a `group`, a `mask` and a `node`. What cannot meet it, or is below that node, is left out.
    """
    count, leaf = 0, next_leaf(tree, len(order), -1, centre, centre, reach)
    while leaf >= 0:
        surface = level.surfaces[order[leaf]]
        level.rows[count] = order[leaf]
        count += can_meet(own, surface) and not is_below(nodes, surface.node, own.node)
        leaf = next_leaf(tree, len(order), leaf, centre, centre, reach)
    return Nearby(level.surfaces, level.data, level.rows[:count])


@inline
def carries(surfaces: Surfaces, row: int) -> bool:
    """Whether a row, which may be -1 or of a body that has gone, moves what stands on it in this step."""
    return bool(0 <= row < len(surfaces) and surfaces[row].moves)


class Level:
    def __init__(self, bodies: BodySystem, dt: float) -> None:
        self._bodies, self._dt, self._step = bodies, dt, 0
        self._arrays: Arrays | None = None
        # Gives the rows of the bodies that characters hold, and each one's actor, whose way it is never in.
        self.held: Callable[[], tuple[Array, Array]] | None = None

    def begin(self, step: int) -> None:
        """In each step, once the nodes that carry bodies have moved."""
        self._step, self._arrays = step, None

    def arrays(self) -> Arrays:
        """What `find_nearby` needs, for the rest of this step."""
        if self._arrays is None:
            self._arrays = self._surveyed(self._bodies.table.rows, self._step, self._dt)
        return self._arrays

    def body_rows(self) -> Array:
        """A surface has the same row as its body."""
        return self._bodies.table.rows

    def as_it_is(self) -> Arrays:
        """The same at any time, with no forecast. It changes nothing."""
        return self._surveyed(self._bodies.table.copy_of_rows(), -1, 0.0)

    def _surveyed(self, bodies: Array, step: int, dt: float) -> Arrays:
        surfaces, boxes, data = np.empty(len(bodies), SURFACE), np.empty((len(bodies), 6)), self._bodies.geometry.data
        _survey(self._bodies.nodes(), bodies, data, step, dt, surfaces, boxes)
        if self.held:
            rows, actors = self.held()
            surfaces["node"][rows] = actors
        return *box_tree(boxes), surfaces, data, np.empty(len(bodies), np.int64)
