"""What a ragdoll's capsules touch, or could within one substep."""

import math

from poseblend.physics.articulation.kinematics import point_velocity
from poseblend.physics.articulation.records import Links, Motors, Ragdolls, Reaches, Touches, capsule
from poseblend.physics.bodies.proximity import may_reach
from poseblend.physics.bodies.records import DYNAMIC, Bodies, can_meet, velocity_at
from poseblend.physics.geometry.aabb_tree import next_near
from poseblend.physics.geometry.distance import between_segments, deepest_along, friction_of, nearest, next_convex
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import is_below
from poseblend.scene.kernel import Floats, Floats2, Ints, Row, inline, kernel
from poseblend.scene.maths.indices import offset
from poseblend.scene.maths.poses import frame, to_inner, to_outer
from poseblend.scene.maths.quaternions import rotate
from poseblend.scene.maths.vectors import (
    Y_AXIS,
    Vec,
    add_scaled,
    clamp,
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
_MOST_PER_PAIR = 6  # Touches between one limb and one body.
_SAME_NORMAL, _SAME_PLACE = 0.8, 0.25  # A cosine, and half lengths of the limb: two such touches are one.
# How far ahead of its speed each thing looks for touches, in heights.
_BOX_MARGIN, _BODY_MARGIN, _LIMB_MARGIN = 0.03, 0.01, 0.008
_EASE_OUT_SPEED = 0.12  # m/s at which an overlap that was there from the start is pushed out.
_IMPACT_SPEED, _IMPACT_SHARE = 2.0, 0.5  # This share of a ragdoll's m/s beyond that is added, to undo an impact's.
_TARGET_SLACK = 0.004  # Metres that a limb may be deeper in something than its target is,
_SLACK_PER_MOVE = 0.1  # and this share of its move in a substep besides.
_DEEPEST_SLACK = 0.15  # In heights. A target that is further under a floor is not followed.
_ONE_PLACE = 0.04  # In heights, between two roots.


@inline
def _half_length(link: Row) -> float:
    return float(0.5 * distance(vec(link.start), vec(link.end)) + link.radius)


@inline
def _top_speed(link: Row, limb: Row) -> float:
    return length(vec(limb.linear)) + length(vec(limb.angular)) * _half_length(link)


@kernel
def measure_ragdolls(
    ragdolls: Ragdolls, present: Ints, links: Links, dt: float, boxes: Floats2, reaches: Reaches
) -> None:
    """Note the fastest limb of each, and write a box around all that it can reach in this substep."""
    for place in range(len(present)):
        ragdoll, box = ragdolls[present[place]], boxes[place]
        ragdoll.fastest = 0.0
        box[:3] = math.inf
        box[3:] = -math.inf
        whole = reaches[ragdoll.first_motor].ragdoll
        whole[:3] = math.inf
        whole[3:] = -math.inf
        for index in range(ragdoll.count):
            link, limb = links[ragdoll.links + index], ragdoll.limbs[index]
            ragdoll.fastest = max(ragdoll.fastest, length(vec(limb.linear)))
            reach = _half_length(link) + 2.0 * _top_speed(link, limb) * dt + _BOX_MARGIN * ragdoll.height
            (start, end), own = capsule(link, frame(limb.frame)), reaches[ragdoll.first_motor + index].limb
            margin = link.radius + _LIMB_MARGIN * ragdoll.height + _top_speed(link, limb) * dt
            for axis in range(3):
                own[axis], own[axis + 3] = min(start[axis], end[axis]) - margin, max(start[axis], end[axis]) + margin
                whole[axis], whole[axis + 3] = min(whole[axis], own[axis]), max(whole[axis + 3], own[axis + 3])
                box[axis] = min(box[axis], limb.centre[axis] - reach)
                box[axis + 3] = max(box[axis + 3], limb.centre[axis] + reach)


@inline
def _fill(touch: Row, ragdoll: Row, row: int, index: int, point: Vec, normal: Vec, gap: float) -> None:
    touch.ragdoll, touch.limb = row, index
    touch.body = touch.other_body = touch.other_ragdoll = touch.other_limb = -1
    touch.gap, touch.slack, touch.impulse, touch.bounded = gap, 0.0, 0.0, False
    touch.recovery = _EASE_OUT_SPEED + _IMPACT_SHARE * max(ragdoll.fastest - _IMPACT_SPEED, 0.0)
    put(touch.point, point)
    put(touch.other_point, add_scaled(point, normal, -gap))
    put(touch.normal, normal)


@inline
def _place_among(touches: Touches, first: int, count: int, point: Vec, normal: Vec, gap: float, apart: float) -> int:
    """Where a touch goes among those of one pair, of which the deepest of each kind is kept. -1 for nowhere."""
    shallowest = first
    for at in range(first, count):
        touch = touches[at]
        if dot(vec(touch.normal), normal) > _SAME_NORMAL and distance(vec(touch.point), point) < apart:
            return at if gap < touch.gap else -1
        shallowest = at if touch.gap > touches[shallowest].gap else shallowest
    if count - first < _MOST_PER_PAIR:
        return count if count < len(touches) else -1
    return shallowest if gap < touches[shallowest].gap else -1


@inline
def _target_rise(motor: Row, own: Vec, point: Vec, normal: Vec) -> float:
    """How much further along `normal` the targets have a point of the limb, at the least in this step."""
    at_start, at_end = to_outer(frame(motor.start), own), to_outer(frame(motor.end), own)
    return min(dot(sub(at_start, point), normal), dot(sub(at_end, point), normal))


@inline
def _against_body(
    ragdoll: Row,
    row: int,
    links: Links,
    motor: Row,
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
    speed = max(_top_speed(link, limb), ragdoll.fastest if ragdoll.passive else 0.0)
    reach = link.radius + _BODY_MARGIN * ragdoll.height + dt * (speed + length(velocity_at(body, vec(limb.centre))))
    if limb.hidden or not may_reach(body, start, end, reach):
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
            at = _place_among(touches, first, count, point, normal, gap, _SAME_PLACE * _half_length(link))
            if at < 0:
                continue
            touch, count = touches[at], max(count, at + 1)
            _fill(touch, ragdoll, row, index, point, normal, gap)
            touch.ordinal = at - first
            touch.other_body, touch.friction = body_row, ragdoll.friction * friction_of(data, convex)
            put(touch.core, to_inner(frame(limb.frame), centre))
            put(touch.other_velocity, velocity_at(body, vec(touch.other_point)))
            put(touch.velocity, sub(point_velocity(limb, point), vec(touch.other_velocity)))
            leeway = motor.dynamic_leeway if body.type == DYNAMIC else motor.fixed_leeway
            if leeway > 0.0 and dot(normal, vec(ragdoll.up)) > FLOOR_SLOPE:
                depth = (
                    _TARGET_SLACK
                    + _SLACK_PER_MOVE * speed * dt
                    - gap
                    - _target_rise(motor, vec(touch.core), centre, normal)
                )
                touch.slack = leeway * clamp(depth, 0.0, _DEEPEST_SLACK * ragdoll.height)
        convex = next_convex(data, convex, start, end, reach)
    return count


@inline
def _against_limb(
    ragdolls: Ragdolls,
    links: Links,
    motors: Motors,
    row: int,
    index: int,
    other_row: int,
    other_index: int,
    dt: float,
    touch: Row,
) -> bool:
    ragdoll, other = ragdolls[row], ragdolls[other_row]
    link, limb = links[ragdoll.links + index], ragdoll.limbs[index]
    other_link, other_limb = links[other.links + other_index], other.limbs[other_index]
    margin = _LIMB_MARGIN * ragdoll.height + dt * distance(vec(limb.linear), vec(other_limb.linear))
    if distance(vec(limb.centre), vec(other_limb.centre)) > _half_length(link) + _half_length(other_link) + margin:
        return False
    if limb.hidden or other_limb.hidden:
        return False
    (a, b), (c, d) = capsule(link, frame(limb.frame)), capsule(other_link, frame(other_limb.frame))
    own, others = between_segments(a, b, c, d)
    normal, gap = unit(sub(own, others), Y_AXIS), distance(own, others) - link.radius - other_link.radius
    velocity = sub(point_velocity(limb, own), point_velocity(other_limb, others))
    slack = 0.0
    if row == other_row:
        motor, other_motor = motors[ragdoll.first_motor + index], motors[ragdoll.first_motor + other_index]
        slack, hold = link.overlaps[other_index], min(motor.leeway, other_motor.leeway)
        if hold > 0.0:
            (a, b), (c, d) = capsule(link, frame(motor.end)), capsule(other_link, frame(other_motor.end))
            a, c = between_segments(a, b, c, d)
            slack = max(
                slack, hold * (link.radius + other_link.radius - distance(a, c) + _TARGET_SLACK + dt * length(velocity))
            )
    if gap + slack > _LIMB_MARGIN * ragdoll.height + dt * length(velocity):
        return False
    _fill(touch, ragdoll, row, index, add_scaled(own, normal, -link.radius), normal, gap)
    put(touch.other_point, vec(touch.point))  # One point for both, so that the impulse makes no torque of its own.
    put(touch.velocity, velocity)
    put(touch.other_velocity, point_velocity(other_limb, others))
    touch.other_ragdoll, touch.other_limb, touch.slack = other_row, other_index, slack
    touch.friction = 0.0 if row == other_row else ragdoll.friction * other.friction
    return True


@inline
def in_one_place(first: Vec, second: Vec, height: float) -> bool:
    """Ragdolls that were put inside each other are left to it."""
    return distance(first, second) < _ONE_PLACE * height


@inline
def _overlap(a: Floats, b: Floats) -> bool:
    """Of two boxes. It has no branches, since which way they would go cannot be foreseen."""
    return bool((a[0] <= b[3]) & (b[0] <= a[3]) & (a[1] <= b[4]) & (b[1] <= a[4]) & (a[2] <= b[5]) & (b[2] <= a[5]))


@inline
def _between(
    ragdolls: Ragdolls,
    links: Links,
    motors: Motors,
    reaches: Reaches,
    row: int,
    other_row: int,
    dt: float,
    touches: Touches,
    count: int,
) -> int:
    """Touches between two ragdolls, or within one. They may take half the room, and leave the rest for floors."""
    ragdoll, other = ragdolls[row], ragdolls[other_row]
    if other_row != row and (
        not can_meet(ragdoll, other)
        or in_one_place(vec(ragdoll.limbs[0].frame), vec(other.limbs[0].frame), min(ragdoll.height, other.height))
    ):
        return count
    for index in range(ragdoll.count):
        overlaps, box = links[ragdoll.links + index].overlaps, reaches[ragdoll.first_motor + index].limb
        if not _overlap(box, reaches[other.first_motor].ragdoll):
            continue
        for other_index in range(index + 1 if other_row == row else 0, other.count):
            is_near = _overlap(box, reaches[offset(other.first_motor + other_index)].limb)
            if is_near and count < len(touches) // 2 and (other_row != row or overlaps[other_index] < math.inf):
                count += _against_limb(ragdolls, links, motors, row, index, other_row, other_index, dt, touches[count])
    return count


@kernel
def find_touches(
    nodes: Nodes,
    ragdolls: Ragdolls,
    rows: Ints,
    tree: Floats,
    links: Links,
    motors: Motors,
    reaches: Reaches,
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
                count = _between(ragdolls, links, motors, reaches, first, second, dt, touches, count)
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
                    motor = motors[ragdoll.first_motor + index]
                    count = _against_body(
                        ragdoll, rows[near], links, motor, index, body, body_row, data, dt, touches, count
                    )
            near = next_near(tree, len(rows), near, body.bounds, sweep)
    return count
