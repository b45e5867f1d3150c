"""Inverse kinematics on a chain of frames, `frames[:count]`, from the root to the end."""

import math

from poseblend.scene.kernel import Floats2, Row, inline
from poseblend.scene.maths.poses import frame, put_frame
from poseblend.scene.maths.quaternions import Quat, arc, from_turn, multiply, normalized, quat_at, rotate, unrotate
from poseblend.scene.maths.vectors import (
    X_AXIS,
    Vec,
    add,
    add_scaled,
    clamp,
    cross,
    distance,
    dot,
    length,
    lerp,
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
def _bend_axis(constraint: Row, frames: Floats2, first: Vec, second: Vec) -> Vec:
    """The axis that takes one unit vector toward another or, if they are in line, the one that last did."""
    remembered = unit(rejected(rotate(quat_at(frames[0], 3), vec(constraint.bend)), first), perpendicular(first))
    normal = cross(first, second)
    axis = unit(normal, remembered) if length(normal) > 1e-4 else remembered
    put(constraint.bend, unrotate(quat_at(frames[0], 3), axis))
    return axis


@inline
def _fold(constraint: Row, frames: Floats2, middle: int, span: float) -> None:
    """Bend one joint in its own plane, to bring the end as near as it can to `span` from the root."""
    root, knee, end = vec(frames[0]), vec(frames[middle]), vec(frames[constraint.count - 1])
    upper, lower = distance(root, knee), distance(knee, end)
    if min(upper, lower) < 1e-9:
        return
    thigh, shin = scaled(sub(knee, root), 1.0 / upper), scaled(sub(end, knee), 1.0 / lower)
    axis = _bend_axis(constraint, frames, thigh, shin)
    wanted = math.acos(clamp((span * span - upper * upper - lower * lower) / (2.0 * upper * lower), -1.0, 1.0))
    bent = math.atan2(dot(cross(thigh, shin), axis), dot(thigh, shin))
    _turn_from(frames, middle, constraint.count, from_turn(scaled(axis, wanted - bent)))


@inline
def reach_with_two_bones(constraint: Row, frames: Floats2, goal: Vec, pole: Vec) -> None:
    """Bend the middle joint, aim the limb, then swivel it toward the pole."""
    count, root = constraint.count, vec(frames[0])
    _fold(constraint, frames, constraint.middle, distance(root, goal))
    _aim(frames, 0, count, count - 1, goal)
    if constraint.has_pole:
        line = unit(sub(vec(frames[count - 1]), root), X_AXIS)
        outward = cross(line, rotate(quat_at(frames[0], 3), vec(constraint.bend)))
        toward = rejected(sub(pole, root), line)
        if length(toward) > 1e-9:
            swivel = math.atan2(dot(cross(outward, toward), line), dot(outward, toward))
            _turn_from(frames, 0, count, from_turn(scaled(line, swivel)))


@inline
def _pull(points: Floats2, index: int, anchor: int, bone: float) -> None:
    start = vec(points[anchor])
    put(points[index], add_scaled(start, unit(sub(vec(points[index]), start), X_AXIS), bone))


@inline
def _adopt(frames: Floats2, count: int, points: Floats2) -> None:
    for index in range(count - 1):
        _aim(frames, index, count, index + 1, vec(points[index + 1]))


@inline
def _straighten(frames: Floats2, count: int, points: Floats2, line: Vec, share: float) -> float:
    """Lay `points` out with each bone turned part of the way toward `line`. Gives how far they then span."""
    for index in range(1, count):
        way = unit(lerp(unit(sub(vec(frames[index]), vec(frames[index - 1])), line), line, share), line)
        put(points[index], add_scaled(vec(points[index - 1]), way, points[index, 3]))
    return distance(vec(points[0]), vec(points[count - 1]))


@inline
def _close_gap(constraint: Row, frames: Floats2, points: Floats2, goal: Vec) -> None:
    """FABRIK crawls when a chain is nearly straight or nearly folded, so the last of the way is solved for."""
    count, root = constraint.count, vec(frames[0])
    span, reached = distance(root, goal), sub(vec(frames[count - 1]), root)
    if length(reached) < span:
        low, high = 0.0, 1.0
        for _ in range(36):
            share = 0.5 * (low + high)
            short = _straighten(frames, count, points, unit(reached, X_AXIS), share) < span
            low, high = (share, high) if short else (low, share)
        _adopt(frames, count, points)
    else:
        for _ in range(8):
            for middle in range(1, count - 1):
                if distance(root, vec(frames[count - 1])) > span * (1.0 + 1e-9) + 1e-9:
                    _fold(constraint, frames, middle, span)
    _aim(frames, 0, count, count - 1, goal)


@inline
def reach_with_chain(constraint: Row, frames: Floats2, points: Floats2, goal: Vec) -> None:
    """FABRIK, from the pose that the chain has. `points` is scratch."""
    count, root, total, longest = constraint.count, vec(frames[0]), 0.0, 0.0
    for index in range(count):
        put(points[index], vec(frames[index]))
        if index:
            points[index, 3] = distance(vec(frames[index - 1]), vec(frames[index]))
            total, longest = total + points[index, 3], max(longest, points[index, 3])
    end = vec(frames[count - 1])
    along = unit(sub(end, root), X_AXIS)
    axis = _bend_axis(constraint, frames, unit(sub(vec(frames[1]), root), along), along)
    line, span = unit(sub(goal, root), along), clamp(distance(root, goal), 2.0 * longest - total, total)
    goal = add_scaled(root, line, span)
    if distance(end, goal) <= 1e-7 * total:
        return
    if span == total:
        _straighten(frames, count, points, line, 1.0)
        _adopt(frames, count, points)
        return
    if distance(root, end) > 0.9999 * total:  # A straight chain has no side to fold to.
        for index in range(1, count - 1):
            bow = 0.02 * total * math.sin(math.pi * index / (count - 1))
            put(points[index], add_scaled(vec(points[index]), cross(along, axis), bow))
    for _ in range(32):
        put(points[count - 1], goal)
        for index in range(count - 2, 0, -1):
            _pull(points, index, index + 1, points[index + 1, 3])
        for index in range(1, count):
            _pull(points, index, index - 1, points[index, 3])
        if distance(vec(points[count - 1]), goal) < 5e-8 * total:
            break
    _adopt(frames, count, points)
    if distance(vec(frames[count - 1]), goal) > 1e-7 * total:
        _close_gap(constraint, frames, points, goal)
