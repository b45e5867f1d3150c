"""Inverse kinematics on a chain of world frames, `frames[:count]`, from the root to the end."""

import math

from scene.kernel import Floats2, Row, inline
from scene.maths.poses import frame, put_frame
from scene.maths.quaternions import Quat, arc, from_turn, multiply, normalized, quat_at, rotate, unrotate
from scene.maths.vectors import (
    X_AXIS,
    Vec,
    add,
    add_scaled,
    clamp,
    cross,
    distance,
    dot,
    length,
    perpendicular,
    put,
    rejected,
    scaled,
    sub,
    unit,
    vec,
)


@inline
def _turn_from(frames: Floats2, joint: int, count: int, turn: Quat) -> None:
    """Turn a joint, and with it all below."""
    pivot = vec(frames[joint])
    for index in range(joint, count):
        position, rotation = frame(frames[index])
        put_frame(frames[index], (add(pivot, rotate(turn, sub(position, pivot))), normalized(multiply(turn, rotation))))


@inline
def _aim(frames: Floats2, joint: int, count: int, rider: int, goal: Vec) -> None:
    pivot = vec(frames[joint])
    _turn_from(frames, joint, count, arc(sub(vec(frames[rider]), pivot), sub(goal, pivot)))


@inline
def reach_with_two_bones(constraint: Row, frames: Floats2, goal: Vec, pole: Vec) -> None:
    """Bend the middle joint in its own plane, aim the limb, then swivel it toward the pole."""
    count, middle = constraint.count, constraint.middle
    root, knee, end = vec(frames[0]), vec(frames[middle]), vec(frames[count - 1])
    upper, lower = distance(root, knee), distance(knee, end)
    if min(upper, lower) < 1e-9:
        return
    thigh, shin = scaled(sub(knee, root), 1.0 / upper), scaled(sub(end, knee), 1.0 / lower)
    remembered = unit(rejected(rotate(quat_at(frames[0], 3), vec(constraint.bend)), thigh), perpendicular(thigh))
    normal = cross(thigh, shin)
    axis = unit(normal, remembered) if length(normal) > 1e-4 else remembered
    put(constraint.bend, unrotate(quat_at(frames[0], 3), axis))
    span = distance(root, goal)
    wanted = math.acos(clamp((span * span - upper * upper - lower * lower) / (2.0 * upper * lower), -1.0, 1.0))
    _turn_from(frames, middle, count, from_turn(scaled(axis, wanted - math.atan2(dot(normal, axis), dot(thigh, shin)))))
    _aim(frames, 0, count, count - 1, goal)
    if constraint.has_pole:
        line = unit(sub(goal, root), X_AXIS)
        outward = cross(line, rotate(quat_at(frames[0], 3), vec(constraint.bend)))
        toward = rejected(sub(pole, root), line)
        if length(toward) > 1e-9:
            _turn_from(
                frames,
                0,
                count,
                from_turn(scaled(line, math.atan2(dot(cross(outward, toward), line), dot(outward, toward)))),
            )


@inline
def _pull(points: Floats2, index: int, anchor: int, bone: float) -> None:
    start = vec(points[anchor])
    put(points[index], add_scaled(start, unit(sub(vec(points[index]), start), X_AXIS), bone))


@inline
def reach_with_chain(count: int, frames: Floats2, points: Floats2, goal: Vec) -> None:
    """FABRIK, from the pose that the chain has. `points` is scratch."""
    root, total = vec(frames[0]), 0.0
    for index in range(count):
        put(points[index], vec(frames[index]))
        if index:
            points[index, 3] = distance(vec(frames[index - 1]), vec(frames[index]))
            total += points[index, 3]
    if distance(vec(frames[count - 1]), goal) < 1e-7 * total:
        return
    line = unit(sub(goal, root), X_AXIS)
    if distance(root, goal) >= total:
        for index in range(1, count):
            put(points[index], add_scaled(vec(points[index - 1]), line, points[index, 3]))
    else:
        if distance(root, vec(frames[count - 1])) > 0.9999 * total:  # A straight chain has no side to fold to.
            side = perpendicular(sub(vec(frames[count - 1]), root))
            for index in range(1, count - 1):
                put(
                    points[index],
                    add_scaled(vec(points[index]), side, 0.02 * total * math.sin(math.pi * index / (count - 1))),
                )
        for _ in range(400):
            put(points[count - 1], goal)
            for index in range(count - 2, 0, -1):
                _pull(points, index, index + 1, points[index + 1, 3])
            for index in range(1, count):
                _pull(points, index, index - 1, points[index, 3])
            if distance(vec(points[count - 1]), goal) < 5e-8 * total:
                break
    for index in range(count - 1):
        _aim(frames, index, count, index + 1, vec(points[index + 1]))
