"""3×3 matrices, as tuples of their three columns."""

import math
from typing import Any

from poseblend.scene.kernel import inline
from poseblend.scene.maths.quaternions import Quat, from_axes, rotate
from poseblend.scene.maths.vectors import (
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    Vec,
    add_scaled,
    cross,
    distance,
    dot,
    length,
    over,
    put_at,
    scaled,
    vec_at,
)

Mat = tuple[Vec, Vec, Vec]


@inline
def mat(values: Any) -> Mat:
    return vec_at(values, 0), vec_at(values, 3), vec_at(values, 6)


@inline
def put_mat(out: Any, m: Mat) -> None:
    put_at(out, 0, m[0])
    put_at(out, 3, m[1])
    put_at(out, 6, m[2])


@inline
def basis(rotation: Quat, scale: Vec) -> Mat:
    return (
        scaled(rotate(rotation, X_AXIS), scale[0]),
        scaled(rotate(rotation, Y_AXIS), scale[1]),
        scaled(rotate(rotation, Z_AXIS), scale[2]),
    )


@inline
def apply(m: Mat, v: Vec) -> Vec:
    return add_scaled(add_scaled(scaled(m[0], v[0]), m[1], v[1]), m[2], v[2])


@inline
def product(a: Mat, b: Mat) -> Mat:
    return apply(a, b[0]), apply(a, b[1]), apply(a, b[2])


@inline
def determinant(m: Mat) -> float:
    return dot(m[0], cross(m[1], m[2]))


@inline
def is_flat(m: Mat) -> bool:
    """Whether `m` squashes space so far that it cannot be undone."""
    return not abs(determinant(m)) > 1e-12 * length(m[0]) * length(m[1]) * length(m[2])


@inline
def solve(m: Mat, v: Vec) -> Vec:
    """The x for which `m`·x = `v`."""
    d = determinant(m)
    return over((dot(v, cross(m[1], m[2])), dot(v, cross(m[2], m[0])), dot(v, cross(m[0], m[1]))), (d, d, d))


@inline
def scale_of(m: Mat) -> Vec:
    """The lengths of the columns. A mirror folds into X."""
    return length(m[0]) * (-1.0 if determinant(m) < 0.0 else 1.0), length(m[1]), length(m[2])


@inline
def closest_rotation(m: Mat) -> Quat:
    """The polar factor of a matrix that is not flat, once a mirror is folded into X."""
    x, y, z = scaled(m[0], -1.0 if determinant(m) < 0.0 else 1.0), m[1], m[2]
    for _ in range(40):  # Newton's iteration, with Frobenius scaling.
        a, b, c = cross(y, z), cross(z, x), cross(x, y)
        d = dot(x, a)
        ratio = (dot(a, a) + dot(b, b) + dot(c, c)) / (dot(x, x) + dot(y, y) + dot(z, z))
        gain = math.sqrt(math.sqrt(ratio) / d)
        k = 0.5 / (gain * d)
        a = add_scaled(scaled(x, 0.5 * gain), a, k)
        b = add_scaled(scaled(y, 0.5 * gain), b, k)
        c = add_scaled(scaled(z, 0.5 * gain), c, k)
        change = distance(a, scaled(x, gain)) + distance(b, scaled(y, gain)) + distance(c, scaled(z, gain))
        x, y, z = a, b, c
        if change < 1e-8:
            break
    return from_axes(x, y, z)
