"""What every node needs done to its pose in every step, with each vector as one set of lanes.

The results are those of `multiply` and `rotate`, bit for bit.
"""

from typing import Any

from poseblend.scene.kernel import Floats, always_inline
from poseblend.scene.lanes import every, lane, lanes, lanes_at, put_lanes_at
from poseblend.scene.maths.quaternions import is_unit, normalized, quat_at
from poseblend.scene.maths.vectors import Vec, put_at, scaled


@always_inline
def _taken(v: Any, a: int, b: int, c: int, d: int) -> Any:
    return lanes((lane(v, a), lane(v, b), lane(v, c), lane(v, d)))


@always_inline
def _cross(a: Any, b: Any) -> Any:
    return _taken(a * _taken(b, 1, 2, 0, 3) - _taken(a, 1, 2, 0, 3) * b, 1, 2, 0, 3)


@always_inline
def compose(outer: Floats, local: Floats, scale: Vec, out: Floats) -> None:
    """The arrays are poses. `outer` is scaled evenly and not mirrored, and `scale` stands for that of `local`."""
    turn, size, rotation = lanes_at(outer, 3, 4), outer[7], lanes_at(local, 3, 4)
    if not is_unit(quat_at(local, 3)):
        rotation = lanes(normalized(quat_at(local, 3)))
    rotation = (
        outer[6] * rotation
        + outer[3] * (_taken(rotation, 3, 2, 1, 0) * lanes((1.0, -1.0, 1.0, -1.0)))
        + outer[4] * (_taken(rotation, 2, 3, 0, 1) * lanes((1.0, 1.0, -1.0, -1.0)))
        + outer[5] * (_taken(rotation, 1, 0, 3, 2) * lanes((-1.0, 1.0, 1.0, -1.0)))
    )
    position = lanes_at(local, 0, 4) * size  # It has a spare lane, which the rotation is written over.
    twice = _cross(turn, position) * 2.0
    position = _taken(lanes_at(outer, 0, 3), 0, 1, 2, 2) + (position + twice * outer[6] + _cross(turn, twice))
    put_lanes_at(out, 0, position)
    put_lanes_at(out, 3, rotation)
    put_at(out, 7, scaled(scale, size))


@always_inline
def copy_pose(values: Floats, start: int, out: Floats) -> None:
    first, second, last = lanes_at(values, start, 4), lanes_at(values, start + 4, 4), lanes_at(values, start + 8, 2)
    put_lanes_at(out, 0, first)
    put_lanes_at(out, 4, second)
    put_lanes_at(out, 8, last)


@always_inline
def have_same_frame(a: Floats, b: Floats) -> bool:
    return every((lanes_at(a, 0, 4) == lanes_at(b, 0, 4)) & (lanes_at(a, 3, 4) == lanes_at(b, 3, 4)))


@always_inline
def is_unscaled(values: Floats) -> bool:
    return every(_taken(lanes_at(values, 6, 4), 1, 1, 2, 3) == 1.0)
