"""A pose is position, rotation and scale: ten numbers in an array. A frame is a pose without scale."""

from typing import Any

from poseblend.scene.kernel import inline
from poseblend.scene.maths.quaternions import Quat, inverse, multiply, put_quat_at, quat_at, rotate, slerp, unrotate
from poseblend.scene.maths.vectors import Vec, add, lerp, put_at, scaled, sub, vec_at

Pose = tuple[Vec, Quat, Vec]
Frame = tuple[Vec, Quat]

POSITION, ROTATION, SCALE = slice(0, 3), slice(3, 7), slice(7, 10)
REST_VALUES = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0)
NO_FRAME = ((0.0, 0.0, 0.0), (0.0, 0.0, 0.0, 1.0))
NO_SCALE = (1.0, 1.0, 1.0)


@inline
def pose(values: Any) -> Pose:
    return vec_at(values, 0), quat_at(values, 3), vec_at(values, 7)


@inline
def put_pose(out: Any, value: Pose) -> None:
    put_at(out, 0, value[0])
    put_quat_at(out, 3, value[1])
    put_at(out, 7, value[2])


@inline
def mix(a: Pose, b: Pose, t: float) -> Pose:
    """From `a` to `b`. Both ends are given bit for bit."""
    if t <= 0.0:
        return a
    if t >= 1.0:
        return b
    return lerp(a[0], b[0], t), slerp(a[1], b[1], t), lerp(a[2], b[2], t)


@inline
def frame(values: Any) -> Frame:
    return vec_at(values, 0), quat_at(values, 3)


def flat(value: Frame) -> tuple[float, ...]:
    """The seven numbers that a record holds."""
    return (*value[0], *value[1])


@inline
def put_frame(out: Any, value: Frame) -> None:
    put_at(out, 0, value[0])
    put_quat_at(out, 3, value[1])


@inline
def to_outer(outer: Frame, point: Vec) -> Vec:
    return add(outer[0], rotate(outer[1], point))


@inline
def to_inner(outer: Frame, point: Vec) -> Vec:
    return unrotate(outer[1], sub(point, outer[0]))


@inline
def chain(outer: Frame, inner: Frame) -> Frame:
    return to_outer(outer, inner[0]), multiply(outer[1], inner[1])


@inline
def undone(value: Frame) -> Frame:
    return unrotate(value[1], scaled(value[0], -1.0)), inverse(value[1])
