"""What a ragdoll's capsules touch, or could within one substep."""

import math

from poseblend.physics.articulation.contacts import Touches
from poseblend.physics.bodies.proximity import may_reach
from poseblend.physics.bodies.records import DYNAMIC, Bodies, can_meet, velocity_at
from poseblend.physics.characters.records import FALLEN, PIN, STRENGTH, Links, Ragdolls, capsule
from poseblend.physics.geometry.aabb_tree import next_near
from poseblend.physics.geometry.distance import between_segments, deepest_along, friction_of, nearest, next_convex
from poseblend.scene.graph.records import Nodes
from poseblend.scene.kernel import Floats, Floats2, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import frame, to_inner, to_outer
from poseblend.scene.maths.quaternions import rotate
from poseblend.scene.maths.vectors import (
    Y_AXIS,
    Vec,
    add,
    add_scaled,
    cross,
    distance,
    dot,
    length,
    put,
    sub,
    unit,
    vec,
    vec_at,
)

FLOOR_SLOPE = 0.7  # A surface whose normal points up by more than this is a floor.
_MOST_PER_PAIR = 6


@inline
def is_below(nodes: Nodes, row: int, ancestor: int) -> bool:
    while row >= 0 and row != ancestor:
        row = nodes[row].parent
    return row >= 0


@inline
def _limb_velocity(limb: Row, point: Vec) -> Vec:
    return add(vec(limb.linear), cross(vec(limb.angular), sub(point, vec(limb.centre))))


@inline
def _span(link: Row) -> float:
    return float(0.5 * distance(vec(link.start), vec(link.end)) + link.radius)


@inline
def _top_speed(link: Row, limb: Row) -> float:
    return length(vec(limb.linear)) + length(vec(limb.angular)) * _span(link)


@inline
def _hold(ragdoll: Row, index: int) -> float:
    """How far a limb is kept to the clip, and so to whatever overlaps the clip has."""
    return 0.0 if ragdoll.state == FALLEN else float(min(1.0, 4.0 * ragdoll.limbs[index].controls[STRENGTH]))


@kernel
def measure_ragdolls(ragdolls: Ragdolls, present: Ints, links: Links, dt: float, boxes: Floats2) -> None:
    """Note the fastest limb of each, and write a box around all that it can reach in this substep."""
    for place in range(len(present)):
        ragdoll, box = ragdolls[present[place]], boxes[place]
        ragdoll.fastest = 0.0
        box[:3] = math.inf
        box[3:] = -math.inf
        for index in range(ragdoll.count):
            link, limb = links[ragdoll.links + index], ragdoll.limbs[index]
            ragdoll.fastest = max(ragdoll.fastest, length(vec(limb.linear)))
            reach = _span(link) + 2.0 * _top_speed(link, limb) * dt + 0.03 * ragdoll.height
            for axis in range(3):
                box[axis] = min(box[axis], limb.centre[axis] - reach)
                box[axis + 3] = max(box[axis + 3], limb.centre[axis] + reach)


@inline
def _fill(touch: Row, ragdoll: Row, row: int, index: int, point: Vec, normal: Vec, gap: float) -> None:
    touch.ragdoll, touch.limb = row, index
    touch.body = touch.other_body = touch.other_ragdoll = touch.other_limb = -1
    touch.gap, touch.slack, touch.impulse = gap, 0.0, 0.0
    # An overlap that was there from the start is eased out. One that speed made goes at once.
    touch.recovery = 0.12 + 0.5 * max(ragdoll.fastest - 2.0, 0.0)
    put(touch.point, point)
    put(touch.other_point, add_scaled(point, normal, -gap))
    put(touch.normal, normal)


@inline
def _place_among(touches: Touches, first: int, count: int, point: Vec, normal: Vec, gap: float, apart: float) -> int:
    """Where a touch goes among those of one pair, of which the deepest of each kind is kept. -1 for nowhere."""
    shallowest = first
    for at in range(first, count):
        touch = touches[at]
        if dot(vec(touch.normal), normal) > 0.8 and distance(vec(touch.point), point) < apart:
            return at if gap < touch.gap else -1
        shallowest = at if touch.gap > touches[shallowest].gap else shallowest
    if count - first < _MOST_PER_PAIR:
        return count if count < len(touches) else -1
    return shallowest if gap < touches[shallowest].gap else -1


@inline
def _against_body(
    ragdoll: Row,
    row: int,
    links: Links,
    index: int,
    body: Row,
    body_row: int,
    data: Floats,
    dt: float,
    touches: Touches,
    count: int,
) -> int:
    link, limb, first = links[ragdoll.links + index], ragdoll.limbs[index], count
    start, end = capsule(link, frame(limb.frame))
    # A blow elsewhere on the body can throw a limb that is still, so the fastest limb counts too.
    speed = max(_top_speed(link, limb), ragdoll.fastest if ragdoll.state == FALLEN else 0.0)
    reach = link.radius + 0.01 * ragdoll.height + dt * (speed + length(velocity_at(body, vec(limb.centre))))
    if not may_reach(body, start, end, reach):
        return count
    place = frame(body.frame)
    start, end = to_inner(place, start), to_inner(place, end)
    convex = next_convex(data, (body.geometry, -1, -1), start, end, reach)
    while convex[1] >= 0:
        for core in (start, end, deepest_along(data, convex, start, end)):
            depth, normal = nearest(data, convex, core)
            if depth > reach:
                continue
            centre, normal, gap = to_outer(place, core), rotate(place[1], normal), depth - link.radius
            point = add_scaled(centre, normal, -link.radius)
            at = _place_among(touches, first, count, point, normal, gap, 0.25 * _span(link))
            if at < 0:
                continue
            touch, count = touches[at], max(count, at + 1)
            _fill(touch, ragdoll, row, index, point, normal, gap)
            touch.other_body, touch.friction = body_row, ragdoll.friction * friction_of(data, convex)
            put(touch.other_velocity, velocity_at(body, vec(touch.other_point)))
            put(touch.velocity, sub(_limb_velocity(limb, point), vec(touch.other_velocity)))
            if normal[1] > FLOOR_SLOPE and (body.type != DYNAMIC or link.foot):
                own = to_inner(frame(limb.frame), centre)
                rise = min(
                    dot(sub(to_outer(frame(limb.target), own), centre), normal),
                    dot(sub(to_outer(frame(limb.earlier), own), centre), normal),
                )
                depth_in_clip = 0.004 + 0.1 * speed * dt - gap - rise
                touch.slack = (
                    min(max(depth_in_clip, 0.0), 0.15 * ragdoll.height)
                    * _hold(ragdoll, index)
                    * min(1.0, 4.0 * ragdoll.limbs[0].controls[PIN])
                )
        convex = next_convex(data, convex, start, end, reach)
    return count


@inline
def _against_limb(
    ragdolls: Ragdolls, links: Links, row: int, index: int, other_row: int, other_index: int, dt: float, touch: Row
) -> bool:
    ragdoll, other = ragdolls[row], ragdolls[other_row]
    link, limb = links[ragdoll.links + index], ragdoll.limbs[index]
    other_link, other_limb = links[other.links + other_index], other.limbs[other_index]
    margin = 0.008 * ragdoll.height + dt * distance(vec(limb.linear), vec(other_limb.linear))
    if distance(vec(limb.centre), vec(other_limb.centre)) > _span(link) + _span(other_link) + margin:
        return False
    (a, b), (c, d) = capsule(link, frame(limb.frame)), capsule(other_link, frame(other_limb.frame))
    own, others = between_segments(a, b, c, d)
    normal, gap = unit(sub(own, others), Y_AXIS), distance(own, others) - link.radius - other_link.radius
    velocity = sub(_limb_velocity(limb, own), _limb_velocity(other_limb, others))
    slack = 0.0
    if row == other_row:
        slack, hold = link.overlaps[other_index], min(_hold(ragdoll, index), _hold(ragdoll, other_index))
        if hold > 0.0:
            (a, b), (c, d) = capsule(link, frame(limb.target)), capsule(other_link, frame(other_limb.target))
            a, c = between_segments(a, b, c, d)
            slack = max(
                slack, hold * (link.radius + other_link.radius - distance(a, c) + 0.004 + dt * length(velocity))
            )
    if gap + slack > 0.008 * ragdoll.height + dt * length(velocity):
        return False
    _fill(touch, ragdoll, row, index, add_scaled(own, normal, -link.radius), normal, gap)
    put(touch.other_point, vec(touch.point))  # One point for both, so that the impulse makes no torque of its own.
    put(touch.velocity, velocity)
    put(touch.other_velocity, _limb_velocity(other_limb, others))
    touch.other_ragdoll, touch.other_limb, touch.slack = other_row, other_index, slack
    touch.friction = 0.0 if row == other_row else ragdoll.friction * other.friction
    return True


@inline
def stand_in_one_place(first: Row, second: Row) -> bool:
    """Characters that were put inside each other are left to it."""
    return bool(distance(vec(first.place), vec(second.place)) < 0.04 * min(first.height, second.height))


@inline
def _between(
    ragdolls: Ragdolls, links: Links, row: int, other_row: int, dt: float, touches: Touches, count: int
) -> int:
    """Touches between two ragdolls, or within one. They may take half the room, and leave the rest for floors."""
    ragdoll, other = ragdolls[row], ragdolls[other_row]
    if other_row != row and (not can_meet(ragdoll, other) or stand_in_one_place(ragdoll, other)):
        return count
    for index in range(ragdoll.count):
        overlaps = links[ragdoll.links + index].overlaps
        for other_index in range(index + 1 if other_row == row else 0, other.count):
            if count < len(touches) // 2 and (other_row != row or overlaps[other_index] < math.inf):
                count += _against_limb(ragdolls, links, row, index, other_row, other_index, dt, touches[count])
    return count


@kernel
def find_touches(
    nodes: Nodes,
    ragdolls: Ragdolls,
    rows: Ints,
    tree: Floats,
    links: Links,
    bodies: Bodies,
    data: Floats,
    dt: float,
    touches: Touches,
) -> int:
    """Fill `touches`, and count them. `rows` has the ragdoll of each leaf of `tree`.

    Floors come last, since the last equation to be relaxed is the best kept.
    """
    count = 0
    for own in range(len(rows)):
        if ragdolls[rows[own]].resting:
            continue
        box = tree[len(tree) // 2 + 6 * own :]
        leaf = next_near(tree, len(rows), -1, box, 0.0)
        while leaf >= 0:
            if leaf >= own or ragdolls[rows[leaf]].resting:
                first, second = min(rows[own], rows[leaf]), max(rows[own], rows[leaf])
                count = _between(ragdolls, links, first, second, dt, touches, count)
            leaf = next_near(tree, len(rows), leaf, box, 0.0)

    for body_row in range(len(bodies) - 1, -1, -1):
        body = bodies[body_row]
        if not body.alive or body.sensor:
            continue
        sweep = dt * (length(vec(body.linear)) + length(vec(body.angular)) * length(vec_at(body.extent, 3)))
        near = next_near(tree, len(rows), -1, body.bounds, sweep)
        while near >= 0:
            ragdoll = ragdolls[rows[near]]
            either_yields = not ragdoll.resting or body.type == DYNAMIC
            if either_yields and can_meet(ragdoll, body) and not is_below(nodes, body.node, ragdoll.node):
                for index in range(ragdoll.count):
                    count = _against_body(ragdoll, rows[near], links, index, body, body_row, data, dt, touches, count)
            near = next_near(tree, len(rows), near, body.bounds, sweep)
    return count
