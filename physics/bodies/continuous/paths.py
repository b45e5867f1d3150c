"""How bodies move within a substep, and when two of them first meet (conservative advancement)."""

import math
from typing import Annotated

from poseblend.physics.bodies.records import DYNAMIC, Bodies, can_meet
from poseblend.physics.geometry.aabb_tree import next_leaf
from poseblend.physics.geometry.distance import Convex
from poseblend.physics.geometry.separation import lowest_point, separation
from poseblend.physics.geometry.support import (
    box_around,
    is_ball,
    is_out_of_reach,
    next_part,
    radius_of,
    support,
    turned_half_size,
)
from poseblend.scene.kernel import Array, Floats, Ints, Row, inline
from poseblend.scene.maths.poses import Frame, chain, frame, put_frame, to_outer, undone
from poseblend.scene.maths.quaternions import rotate, turned, unrotate
from poseblend.scene.maths.vectors import (
    ZERO,
    Vec,
    add,
    add_scaled,
    distance,
    dot,
    length,
    put,
    scaled,
    sub,
    vec,
    vec_at,
)
from poseblend.scene.storage.table import record

_TRUSTED_DEPTH, _TRUSTED_SHARE = 0.01, 0.5  # In metres, and as a share of a body's inner radius.
_MOST_TURN = 0.25  # Radians in one stretch of a path, over which its points move in nearly straight lines.
_PRECISION_SHARE = 0.1  # The share of the depth of an impact to which that depth is met.
_MOST_STRETCHES = 1024
_MOST_ADVANCES = 64
_MOST_BISECTIONS = 30

# For each row of bodies, its steady motion in this substep, and what is to be done about it.
MOVE = record(
    suspect=bool,  # It has moved far enough to be checked, or something may have moved into it.
    crowded=bool,  # Its group is left to pybullet, for being sturdy or jointed, or for its many contacts.
    jointed=bool,
    grouped=bool,  # It is one of those that are being moved again now.
    corrected=bool,  # It has been moved again, around what was in its way.
    replaced=bool,  # And from its own velocity, so that pybullet's contacts with it count for nothing.
    rewritten=bool,  # Its state is no longer the one that pybullet has.
    state=int,  # Where its state is among pybullet's.
    travel=float,  # Metres that its surface went.
    start=7,
    started=float,  # The seconds into the substep at which it is at `start`.
    linear=3,
    angular=3,
    saved_linear=3,
    saved_angular=3,
    last_linear=3,  # After the last pass of the solver.
    last_angular=3,
    inverse_mass=float,
    inverse_inertia=9,  # In the world.
    first_load=int,  # Where its loads begin among those of the last substep, if it has any.
    due=int,  # The turn in which its path is checked next, in a group,
    cuts=int,  # and how often that path has been cut short.
)
Moves = Annotated[Array, MOVE]

Range = tuple[float, float]
Path = tuple[Frame, Vec, Vec]  # A start, and a steady linear and angular velocity.
# Bodies, their moves and their geometry; a tree of boxes around their paths, and the row at each of its leaves;
# and in order, the `pair_code` of each pair of bodies that a joint keeps from meeting.
Surroundings = tuple[Bodies, Moves, Floats, Floats, Ints, Ints]


@inline
def pair_code(first: int, second: int) -> int:
    return min(first, second) << 32 | max(first, second)


@inline
def _holds(ordered: Ints, value: int) -> bool:
    low, high = 0, len(ordered)
    while low < high:
        middle = (low + high) // 2
        if ordered[middle] < value:
            low = middle + 1
        else:
            high = middle
    return bool(low < len(ordered) and ordered[low] == value)


@inline
def meets(around: Surroundings, row: int, other: int) -> bool:
    bodies, apart = around[0], around[5]
    return other != row and can_meet(bodies[row], bodies[other]) and not _holds(apart, pair_code(row, other))


@inline
def next_neighbour(around: Surroundings, row: int, leaf: int, centre: Vec, half: Vec) -> tuple[int, int]:
    """The next leaf in a box whose body can meet that of `row`, and its row. Begin with leaf -1, which is the end."""
    tree, order = around[3], around[4]
    while True:
        leaf = next_leaf(tree, len(order), leaf, centre, centre, half)
        if leaf < 0:
            return -1, -1
        if meets(around, row, order[leaf]):
            return leaf, order[leaf]


@inline
def place_at(path: Path, time: float) -> Frame:
    (position, rotation), linear, angular = path
    return add_scaled(position, linear, time), rotation if angular == ZERO else turned(rotation, scaled(angular, time))


@inline
def path_of(moves: Moves, row: int, time: float) -> Path:
    """What is left of a body's move, `time` seconds into the substep."""
    move = moves[row]
    path = frame(move.start), vec(move.linear), vec(move.angular)
    return place_at(path, time - move.started) if time > move.started else path[0], path[1], path[2]


@inline
def set_path(move: Row, path: Path, time: float) -> None:
    put_frame(move.start, path[0])
    put(move.linear, path[1])
    put(move.angular, path[2])
    move.started = time


@inline
def trusted_depth(body: Row) -> float:
    """How far inside another pybullet may leave a body, in metres."""
    return float(min(_TRUSTED_DEPTH, _TRUSTED_SHARE * body.inner_radius))


@inline
def trusted_between(body: Row, other: Row) -> float:
    """The same, for a dynamic body and any other."""
    return min(trusted_depth(body), trusted_depth(other)) if other.type == DYNAMIC else trusted_depth(body)


@inline
def outer_radius(body: Row) -> float:
    """Of a ball about the centre of mass that holds the body."""
    return length(vec_at(body.extent, 0)) + length(vec_at(body.extent, 3))


@inline
def swing_rate(data: Floats, body: Row, angular: Vec) -> float:
    """In rad/s, how fast a spin changes the room that a body takes up."""
    return 0.0 if data[body.geometry] == 1 and is_ball(data, (body.geometry, 0, -1)) else length(angular)


@inline
def relative_speed(data: Floats, body: Row, path: Path, other: Row, other_path: Path) -> float:
    """The most at which the surfaces of two bodies can close."""
    swing = swing_rate(data, body, path[2]) * outer_radius(body)
    return distance(path[1], other_path[1]) + swing + swing_rate(data, other, other_path[2]) * outer_radius(other)


@inline
def swept_box(data: Floats, body: Row, path: Path, seconds: float, margin: float) -> tuple[Vec, Vec]:
    """The centre and half size of an upright box that holds a body all along a path, with a margin."""
    start, travel = path[0], scaled(path[1], 0.5 * seconds)
    margin += outer_radius(body) * min(swing_rate(data, body, path[2]) * seconds, 2.0)
    x, y, z = turned_half_size(start[1], vec_at(body.extent, 3))
    half = x + abs(travel[0]) + margin, y + abs(travel[1]) + margin, z + abs(travel[2]) + margin
    return add(to_outer(start, vec_at(body.extent, 0)), travel), half


@inline
def _relative(path: Path, other_path: Path, time: float) -> Frame:
    return chain(undone(place_at(other_path, time)), place_at(path, time))


@inline
def _least_gap(data: Floats, own: Convex, place: Frame, other: Convex, normal: Vec, own_normal: Vec) -> float:
    """A lower bound: the wider of the gaps along a normal that `other` carries, and along one that `own` does."""
    gap = -math.inf
    for axis in (normal, rotate(place[1], own_normal)):
        gap = max(gap, dot(sub(lowest_point(data, own, place, axis), support(data, other, axis)), axis))
    return gap - radius_of(data, own) - radius_of(data, other)


@inline
def _parts_meet(
    data: Floats, own: Convex, path: Path, other: Convex, other_path: Path, span: Range, depths: Range
) -> float:
    """Advance for as long as a separating plane holds, look for a new one, and go on until there is none."""
    (time, end), (depth, leeway) = span, depths
    limit, precision = -depth, _PRECISION_SHARE * abs(depth)
    for advance in range(_MOST_ADVANCES):
        place = _relative(path, other_path, time)
        gap, normal, _ = separation(data, own, place, other)
        if advance == 0 and leeway > 0.0:
            limit = min(limit, gap - leeway)
        if gap < limit + precision:
            return time
        own_normal, late = unrotate(place[1], normal), end
        late_gap = _least_gap(data, own, _relative(path, other_path, end), other, normal, own_normal)
        if late_gap >= limit:
            return end
        for attempt in range(_MOST_BISECTIONS):  # Secants are quick, and halving is sure.
            share = 0.5 if attempt % 2 else (gap - limit - 0.25 * precision) / (gap - late_gap)
            middle = time + share * (late - time)
            found = _least_gap(data, own, _relative(path, other_path, middle), other, normal, own_normal)
            if found < limit:
                late, late_gap = middle, found
            else:
                time, gap = middle, found
                if found < limit + 0.5 * precision:
                    break
    return time


@inline
def time_of_impact(
    data: Floats, body: Row, path: Path, other: Row, other_path: Path, seconds: float, depth: float, leeway: float
) -> float:
    """When a body is first `depth` metres inside another, or else `seconds`.

    One that starts deeper than that may sink `leeway` metres further. With no leeway, its impact is at once.
    A negative depth is a gap.
    """
    if swing_rate(data, body, path[2]) == 0.0:
        path = path[0], path[1], ZERO
    turn = (length(path[2]) + length(other_path[2])) * seconds
    stretches, margin = int(min(turn / _MOST_TURN, _MOST_STRETCHES)) + 1, max(-depth, 0.0)
    for stretch in range(stretches):
        start = seconds * stretch / stretches
        first = end = seconds if stretch == stretches - 1 else seconds * (stretch + 1) / stretches
        before, after = _relative(path, other_path, start), _relative(path, other_path, end)
        for piece in range(int(data[body.geometry])):
            own = body.geometry, piece, -1
            (source, half), (goal, last_half) = box_around(data, own, before), box_around(data, own, after)
            reach = max(half[0], last_half[0]), max(half[1], last_half[1]), max(half[2], last_half[2])
            reach = add(reach, (margin, margin, margin))
            travel = distance(source, goal) + length(half) * turn / stretches + margin
            part = next_part(data, (other.geometry, -1, -1), source, goal, reach)
            while part[1] >= 0:
                if not is_out_of_reach(data, own, before, part, travel):
                    first = _parts_meet(data, own, path, part, other_path, (start, first), (depth, leeway))
                part = next_part(data, part, source, goal, reach)
        if first < end:
            return first
        leeway = 0.0  # Or it would add up over the stretches.
    return seconds


@inline
def first_fixed_impact(around: Surroundings, row: int, time: float, seconds: float, depths: Range) -> float:
    """The earliest `time_of_impact` with a static or kinematic body, from `time` on."""
    (bodies, moves, data), (depth, leeway) = around[:3], depths
    path = path_of(moves, row, time)
    centre, half = swept_box(data, bodies[row], path, seconds, 0.0)
    leaf, other = next_neighbour(around, row, -1, centre, half)
    while leaf >= 0:
        if bodies[other].type != DYNAMIC:
            other_path = path_of(moves, other, time)
            seconds = time_of_impact(data, bodies[row], path, bodies[other], other_path, seconds, depth, leeway)
        leaf, other = next_neighbour(around, row, leaf, centre, half)
    return seconds
