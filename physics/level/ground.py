"""Rays against what is nearby."""

import math

from poseblend.physics.bodies.proximity import cast_at_body, may_reach
from poseblend.physics.geometry.distance import COLUMNS, HEIGHTS, ROWS
from poseblend.physics.level.survey import Nearby
from poseblend.scene.kernel import Floats, Row, always_inline, out_of_line
from poseblend.scene.maths.indices import offset
from poseblend.scene.maths.vectors import Y_AXIS, Vec, add_scaled, unit

DOWN = (0.0, -1.0, 0.0)

Ground = tuple[float, Vec, int]  # A height, the normal there, and the body's row. None is -inf, up and -1.


@always_inline
def _on_grid(data: Floats, surface: Row, x: float, z: float) -> tuple[float, Vec]:
    x, z = x - surface.origin[0], z - surface.origin[2]
    u, v = x * surface.to_column[0] + z * surface.to_column[2], x * surface.to_row[0] + z * surface.to_row[2]
    columns, rows = offset(int(data[offset(surface.grid) + COLUMNS])), int(data[offset(surface.grid) + ROWS])
    if not (0.0 <= u <= columns - 1 and 0.0 <= v <= rows - 1):
        return -math.inf, Y_AXIS
    column, row = min(int(u), columns - 2), min(int(v), rows - 2)
    at, u, v = offset(surface.grid + HEIGHTS + row * columns + column), u - column, v - row
    if u + v <= 1.0:
        per_column, per_row = data[at + 1] - data[at], data[at + columns] - data[at]
        height = data[at] + u * per_column + v * per_row
    else:
        far = data[at + columns + 1]
        per_column, per_row = far - data[at + columns], far - data[at + 1]
        height = far - (1.0 - u) * per_column - (1.0 - v) * per_row
    rise_x = per_column * surface.to_column[0] + per_row * surface.to_row[0]
    rise_z = per_column * surface.to_column[2] + per_row * surface.to_row[2]
    return surface.origin[1] + height, unit((-rise_x, 1.0, -rise_z), Y_AXIS)


@out_of_line
def ground_below(near: Nearby, point: Vec, depth: float) -> Ground:
    """The first surface within `depth` under a point. A solid that the point is inside is passed through."""
    x, top, z = point
    best, best_normal, found = top - depth, Y_AXIS, -1
    for row in near.rows:
        surface = near.surfaces[row]
        bounds = surface.bounds
        if x < bounds[0] or x > bounds[3] or z < bounds[2] or z > bounds[5] or top < bounds[1] or best > bounds[4]:
            continue
        if surface.grid >= 0:
            height, normal = _on_grid(near.data, surface, x, z)
        else:
            travelled, normal = cast_at_body(near.data, surface, point, DOWN, 0.0, top - best)
            height = top - travelled
        if best <= height <= top:
            best, best_normal, found = height, normal, row
    return best if found >= 0 else -math.inf, best_normal, found


@always_inline
def is_open(near: Nearby) -> bool:
    """Whether one height field is all that there is."""
    return len(near.rows) == 1 and near.surfaces[near.rows[0]].grid >= 0


@always_inline
def height_below(near: Nearby, point: Vec, depth: float) -> float:
    """That of `ground_below`. Out in the open, it is found with no search and no normal."""
    if not is_open(near):
        return ground_below(near, point, depth)[0]
    height = _on_grid(near.data, near.surfaces[near.rows[0]], point[0], point[2])[0]
    return height if point[1] - depth <= height <= point[1] else -math.inf


@out_of_line
def cast_nearby(near: Nearby, origin: Vec, direction: Vec, radius: float, limit: float) -> tuple[float, Vec, int]:
    """How far a sphere goes, up to `limit`, and the normal and the row of what stops it, or -1."""
    best_normal, found = Y_AXIS, -1
    for row in near.rows:
        if may_reach(near.surfaces[row], origin, add_scaled(origin, direction, limit), radius):
            travelled, normal = cast_at_body(near.data, near.surfaces[row], origin, direction, radius, limit)
            if travelled <= limit:
                limit, best_normal, found = travelled, normal, row
    return limit, best_normal, found
