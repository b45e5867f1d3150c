"""Unit quaternions, as `(x, y, z, w)`."""

import math
from typing import Any

from poseblend.scene.kernel import always_inline, inline
from poseblend.scene.lanes import pick
from poseblend.scene.maths.vectors import Vec, add, add_scaled, cross, dot, length, perpendicular, scaled, unit

Quat = tuple[float, float, float, float]

NO_TURN = (0.0, 0.0, 0.0, 1.0)


@inline
def quat(values: Any) -> Quat:
    return values[0], values[1], values[2], values[3]


@inline
def quat_at(values: Any, start: int) -> Quat:
    return values[start], values[start + 1], values[start + 2], values[start + 3]


@inline
def put_quat(out: Any, q: Quat) -> None:
    out[0], out[1], out[2], out[3] = q


@inline
def put_quat_at(out: Any, start: int, q: Quat) -> None:
    out[start], out[start + 1], out[start + 2], out[start + 3] = q


@inline
def multiply(a: Quat, b: Quat) -> Quat:
    """The rotation `b`, then `a`."""
    return (
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
        a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
        a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
        a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
    )


@inline
def inverse(q: Quat) -> Quat:
    return -q[0], -q[1], -q[2], q[3]


@inline
def rotate(q: Quat, v: Vec) -> Vec:
    axis = (q[0], q[1], q[2])
    twice = scaled(cross(axis, v), 2.0)
    return add(add_scaled(v, twice, q[3]), cross(axis, twice))


@inline
def unrotate(q: Quat, v: Vec) -> Vec:
    return rotate(inverse(q), v)


@inline
def is_unit(q: Quat) -> bool:
    return abs(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1.0) < 1e-14


@inline
def normalized(q: Quat) -> Quat:
    """A quaternion that is already of unit length keeps its bits."""
    if is_unit(q):
        return q
    square = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]
    if square < 1e-30:
        return NO_TURN
    k = 1.0 / math.sqrt(square)
    return q[0] * k, q[1] * k, q[2] * k, q[3] * k


@inline
def _arc_weight(t: float, gap: float) -> float:
    """sin(t·θ) / sin(θ) as a series in `gap` = cos(θ) - 1. Good to 1e-12 for a gap under 0.01."""
    square = t * t
    series = 1.0 + (square - 16.0) * gap * (1.0 / 36.0)
    series = 1.0 + (square - 9.0) * gap * (1.0 / 21.0) * series
    series = 1.0 + (square - 4.0) * gap * 0.1 * series
    return t * (1.0 + (square - 1.0) * gap * (1.0 / 3.0) * series)


@inline
def _wide_arc_weights(t: float, cosine: float) -> tuple[float, float]:
    angle, sine = math.acos(abs(cosine)), math.sqrt(1.0 - cosine * cosine)
    return math.sin((1.0 - t) * angle) / sine, math.sin(t * angle) / sine


@always_inline
def _cosine(a: Quat, b: Quat) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]


@always_inline
def _weighted(a: Quat, b: Quat, u: float, v: float) -> Quat:
    v = pick(_cosine(a, b) < 0.0, -v, v)
    return u * a[0] + v * b[0], u * a[1] + v * b[1], u * a[2] + v * b[2], u * a[3] + v * b[3]


@always_inline
def are_near(a: Quat, b: Quat) -> bool:
    """Within 16°, as neighbouring keys nearly always are."""
    return abs(_cosine(a, b)) - 1.0 > -0.01


@always_inline
def near_slerp(a: Quat, b: Quat, t: float) -> Quat:
    """`slerp` for rotations that `are_near`, with no sine and no branch."""
    gap = abs(_cosine(a, b)) - 1.0
    return _weighted(a, b, _arc_weight(1.0 - t, gap), _arc_weight(t, gap))


@always_inline
def slerp(a: Quat, b: Quat, t: float) -> Quat:
    """By the shortest arc, at constant speed."""
    if are_near(a, b):
        return near_slerp(a, b, t)
    u, v = _wide_arc_weights(t, _cosine(a, b))
    return _weighted(a, b, u, v)


@inline
def from_turn(turn: Vec) -> Quat:
    """The rotation of a turn: its axis times its angle in radians."""
    angle = length(turn)
    k = math.sin(0.5 * angle) / angle if angle > 1e-9 else 0.5
    return turn[0] * k, turn[1] * k, turn[2] * k, math.cos(0.5 * angle)


@inline
def to_turn(q: Quat) -> Vec:
    """Axis times angle, by the shortest arc."""
    axis = (q[0], q[1], q[2])
    sine = length(axis)
    k = 2.0 * math.atan2(sine, abs(q[3])) / sine if sine > 1e-9 else 2.0
    return scaled(axis, k if q[3] >= 0.0 else -k)


@inline
def turn_between(start: Quat, end: Quat) -> Vec:
    """The turn, in the outer frame, that takes `start` to `end`."""
    return to_turn(multiply(end, inverse(start)))


@inline
def turned(q: Quat, turn: Vec) -> Quat:
    """`q` after a turn that is given in the outer frame."""
    return normalized(multiply(from_turn(turn), q))


@inline
def arc(start: Vec, end: Vec) -> Quat:
    """The least rotation that takes one direction to another."""
    size = length(start) * length(end)
    if size < 1e-24:
        return NO_TURN
    w = 1.0 + dot(start, end) / size
    axis = scaled(cross(start, end), 1.0 / size) if w > 1e-12 else perpendicular(start)
    return normalized((axis[0], axis[1], axis[2], w))


@inline
def about_y(angle: float) -> Quat:
    return 0.0, math.sin(0.5 * angle), 0.0, math.cos(0.5 * angle)


@inline
def yaw_of(q: Quat) -> float:
    """The twist of a rotation about Y, from -π to π."""
    return 2.0 * (math.atan2(q[1], q[3]) if q[3] >= 0.0 else math.atan2(-q[1], -q[3]))


@inline
def from_axes(x: Vec, y: Vec, z: Vec) -> Quat:
    """The rotation whose matrix has these orthonormal columns."""
    trace = x[0] + y[1] + z[2]
    if trace > 0.0:
        q = (y[2] - z[1], z[0] - x[2], x[1] - y[0], 1.0 + trace)
    elif x[0] > y[1] and x[0] > z[2]:
        q = (1.0 + x[0] - y[1] - z[2], y[0] + x[1], z[0] + x[2], y[2] - z[1])
    elif y[1] > z[2]:
        q = (y[0] + x[1], 1.0 + y[1] - x[0] - z[2], z[1] + y[2], z[0] - x[2])
    else:
        q = (z[0] + x[2], z[1] + y[2], 1.0 + z[2] - x[0] - y[1], x[1] - y[0])
    return normalized(q)


@inline
def looking(forward: Vec, up: Vec) -> Quat:
    """Turns -Z along `forward`, with +Y as near to `up` as it can be."""
    z = unit(scaled(forward, -1.0), (0.0, 0.0, 1.0))
    x = unit(cross(up, z), perpendicular(z))
    return from_axes(x, cross(z, x), z)
