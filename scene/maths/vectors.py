"""Three-vectors."""

import math
from typing import Any

from poseblend.scene.kernel import inline

Vec = tuple[float, float, float]

ZERO = (0.0, 0.0, 0.0)
X_AXIS = (1.0, 0.0, 0.0)
Y_AXIS = (0.0, 1.0, 0.0)
Z_AXIS = (0.0, 0.0, 1.0)


@inline
def vec(values: Any) -> Vec:
    return values[0], values[1], values[2]


@inline
def vec_at(values: Any, start: int) -> Vec:
    return values[start], values[start + 1], values[start + 2]


@inline
def put(out: Any, v: Vec) -> None:
    out[0], out[1], out[2] = v


@inline
def put_at(out: Any, start: int, v: Vec) -> None:
    out[start], out[start + 1], out[start + 2] = v


@inline
def add(a: Vec, b: Vec) -> Vec:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@inline
def sub(a: Vec, b: Vec) -> Vec:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inline
def scaled(a: Vec, factor: float) -> Vec:
    return a[0] * factor, a[1] * factor, a[2] * factor


@inline
def add_scaled(a: Vec, b: Vec, factor: float) -> Vec:
    return a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor


@inline
def times(a: Vec, b: Vec) -> Vec:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@inline
def over(a: Vec, b: Vec) -> Vec:
    return a[0] / b[0], a[1] / b[1], a[2] / b[2]


@inline
def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def cross(a: Vec, b: Vec) -> Vec:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inline
def length(a: Vec) -> float:
    return math.sqrt(dot(a, a))


@inline
def distance(a: Vec, b: Vec) -> float:
    return length(sub(a, b))


@inline
def unit(a: Vec, fallback: Vec) -> Vec:
    size = length(a)
    return scaled(a, 1.0 / size) if size > 1e-12 else fallback


@inline
def capped(a: Vec, most: float) -> Vec:
    size = length(a)
    return scaled(a, most / size) if size > most else a


@inline
def lerp(a: Vec, b: Vec, t: float) -> Vec:
    return add_scaled(a, sub(b, a), t)


@inline
def rejected(a: Vec, axis: Vec) -> Vec:
    """The part of `a` that is square to a unit axis."""
    return add_scaled(a, axis, -dot(a, axis))


@inline
def perpendicular(a: Vec) -> Vec:
    """Some unit vector that is square to `a`."""
    return unit(cross(a, X_AXIS if abs(a[0]) < 0.6 * length(a) else Y_AXIS), Z_AXIS)


@inline
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@inline
def progress(elapsed: float, duration: float) -> float:
    """The share of a duration that has passed. It is exactly 1 at the end, despite summed rounding."""
    return 1.0 if elapsed >= duration - 1e-9 else elapsed / duration


@inline
def smoothstep(t: float) -> float:
    t = clamp(t, 0.0, 1.0)
    return t * t * (3.0 - 2.0 * t)
