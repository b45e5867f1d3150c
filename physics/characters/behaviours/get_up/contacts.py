"""What the level asks of a rising body: to stay out of it, and to rest on it where the clip rests on its floor."""

import math

from poseblend.physics.articulation.records import Links, capsule
from poseblend.physics.bodies.proximity import may_reach
from poseblend.physics.characters.behaviours.get_up.nudging import Nudges, ask
from poseblend.physics.characters.behaviours.get_up.records import Posed
from poseblend.physics.geometry.distance import deepest_along, nearest, next_convex
from poseblend.physics.level.ground import cast_nearby
from poseblend.physics.level.survey import Nearby
from poseblend.scene.kernel import Row, inline
from poseblend.scene.maths.poses import Frame, frame, to_inner, to_outer
from poseblend.scene.maths.quaternions import quat, quat_at, rotate, unrotate
from poseblend.scene.maths.vectors import (
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    ZERO,
    Vec,
    add,
    add_scaled,
    capped,
    clamp,
    cross,
    dot,
    length,
    put,
    rejected,
    scaled,
    smoothstep,
    sub,
    vec,
)

# In heights.
_GIVE, _FOOT_GIVE = 0.006, 0.01  # How far a capsule may be in a surface. A foot's is rounder than a sole.
_MARGIN, _MOST_PUSH = 0.05, 0.012  # A surface this near is heeded, and pushes no further than this in one pass.
_FOOT_ROOM = 0.004  # What it keeps clear of the ground, while its clip has it further off.
_TOE_ROOM = 0.024  # What a foot keeps clear of a riser besides, since toes reach past its round end.
_CORNER_GIVE, _CORNER_MARGIN = 0.002, 0.02  # The give and the margin at the corner of a shoe or a shield.
_ON_FLOOR, _OFF_FLOOR = 0.02, 0.07  # Between these, a capsule's end in the clip ceases to count as down.
_PROBE_ABOVE = 0.05  # The ground is looked for from this far over a point.
_LOWEST_HURDLE, _HIGHEST_HURDLE, _FURTHEST_HURDLE = 0.015, 0.16, 0.12
_UNEVEN = 0.03  # Ground that is lower by this has more say in the height of the hips, since a limb cannot stretch.
_LEAST_HEADWAY = 0.01
_ASTRAY = 0.1  # What is this far from its place in the clip does not hold on, and at twice that it lifts off.

_PROBE_BELOW = 0.3  # Of the body's reach: and how far under it.
_LOOK_AHEAD, _CLIMB_SECONDS = 0.12, 0.06  # Seconds.
_FIRM_BY = 0.2  # Seconds. What starts inside something comes out gently.
_REACH_SPEED, _STEP_SPEED = 0.36, 0.7  # Heights per second, at which a limb goes to the ground and over a hurdle.
_SOLID, _RESTING, _GRIP, _HELD = 0.99, 0.9, 0.8, 0.15  # Firmness.
_HELD_PUSH = 0.4  # The share of a push that something held gets, since a fall can leave a sword deep in the floor.
_FLOOR_SLOPE, _LEVEL = 0.6, 0.98  # The least upward part of a normal.


@inline
def ground_at(near: Nearby, stage: Frame, point: Vec, above: float, below: float) -> tuple[float, Vec]:
    """The height and the normal of the ground that is within reach of a point, or -inf. All is on the stage."""
    origin, down = to_outer(stage, add_scaled(point, Y_AXIS, above)), rotate(stage[1], (0.0, -1.0, 0.0))
    drop, normal, row = cast_nearby(near, origin, down, 0.0, above + below)
    normal = unrotate(stage[1], normal)
    return (point[1] + above - drop, normal) if row >= 0 and normal[1] > _FLOOR_SLOPE else (-math.inf, Y_AXIS)


@inline
def read_heights(character: Row, links: Links, posed: Posed, grounded: float) -> None:
    """A fade can leave the whole body in the air. The share `grounded` of that is taken away."""
    lowest = math.inf
    for index in range(character.count):
        for end, point in enumerate(capsule(links[index], frame(posed[index].clip))):
            posed[index].heights[end] = point[1] - links[index].radius
            lowest = min(lowest, posed[index].heights[end])
    for index in range(character.count):
        for end in range(2):
            posed[index].heights[end] -= grounded * max(lowest, 0.0)
            height = posed[index].heights[end] / character.height
            posed[index].nearness[end] = smoothstep((_OFF_FLOOR - height) / (_OFF_FLOOR - _ON_FLOOR))


@inline
def _hurdle(near: Nearby, stage: Frame, point: Vec, ground: float, normal: Vec, way: Vec, size: float) -> float:
    """The height of a step that lies `way` from a point, or -inf."""
    x, _, z = add(point, way)
    expected = ground - dot(way, normal) / normal[1]
    height = ground_at(near, stage, (x, expected, z), _HIGHEST_HURDLE * size, 0.0)[0]
    return height if height > expected + _LOWEST_HURDLE * size else -math.inf


@inline
def find_grounds(
    near: Nearby, stage: Frame, own: Row, character: Row, links: Links, posed: Posed, swivel: Vec, dt: float
) -> float:
    """Look under each limb. Gives how far the clip as a whole is to rise, to have its floor there.

    `swivel` is the turn that the whole body makes in this step.
    """
    size, reach, hips = character.height, character.activation.reach, vec(posed[0].clip)
    rise, weight = 0.0, 1e-2
    for index in range(character.count):
        link, limb, shown, is_level = links[index], posed[index], frame(character.limbs[index].shown), True
        limb.lift = 0.0
        put(limb.normal, ZERO)
        for end, given in enumerate(capsule(link, frame(limb.clip))):
            limb.grounds[end] = limb.hurdles[end] = -math.inf
            if limb.heights[end] > _HIGHEST_HURDLE * size:
                continue
            point = to_inner(stage, capsule(link, shown)[end])
            ground, normal = ground_at(near, stage, point, _PROBE_ABOVE * size, link.radius + _PROBE_BELOW * reach)
            if ground == -math.inf:
                continue
            limb.grounds[end], is_level = ground + link.radius / normal[1], is_level and normal[1] > _LEVEL
            carried = add(add(hips, vec(own.offset)), rotate(quat(own.lean), sub(given, hips)))
            lift = limb.grounds[end] + limb.heights[end] - carried[1]
            say = limb.nearness[end] * math.exp(-clamp(lift / (_UNEVEN * size), -2.0, 2.0))
            rise, weight, limb.lift = rise + say * lift, weight + say, max(limb.lift, limb.nearness[end] * lift)
            limb.astray[end] = length(rejected(sub(carried, point), Y_AXIS)) / size
            put(limb.normal, add_scaled(vec(limb.normal), normal, 0.5 * limb.nearness[end]))
            moved = rotate(quat(own.lean), sub(given, vec(own.limbs[index].ends_before[end])))
            moved = add(moved, cross(swivel, sub(carried, add(hips, vec(own.offset)))))
            x, _, z = add_scaled(sub(carried, point), moved, _LOOK_AHEAD / dt)
            way = capped((x, 0.0, z), _FURTHEST_HURDLE * size)
            if index and length(way) > _LEAST_HEADWAY * size:
                way = scaled(way, 1.0 + link.radius / length(way))
                limb.hurdles[end] = _hurdle(near, stage, point, ground, normal, way, size) + link.radius
        for end in range(2):
            climbs, change = own.limbs[index].climbs, dt / _CLIMB_SECONDS
            climbs[end] = clamp(climbs[end] + (change if limb.hurdles[end] > -math.inf else -change), 0.0, 1.0)
        if character.limbs[index].foot and is_level:  # Half on a tread, or on an edge, a foot stays flat.
            limb.grounds[0] = limb.grounds[1] = max(limb.grounds[0], limb.grounds[1])
    return rise / weight


@inline
def ask_to_rest(
    stage: Frame,
    own: Row,
    character: Row,
    links: Links,
    posed: Posed,
    nudges: Nudges,
    share: float,
    slide: Vec,
    dt: float,
) -> int:
    """What is down in the clip goes to the ground, and holds there but for `slide`. Gives the count of nudges."""
    up, reach, count = rotate(stage[1], Y_AXIS), _REACH_SPEED * character.height * dt, 0
    for index in range(character.count):
        limb = posed[index]
        for end, point in enumerate(capsule(links[index], frame(character.limbs[index].shown))):
            height, down = to_inner(stage, point)[1], share * limb.nearness[end]
            down *= smoothstep(2.5 - limb.astray[end] / _ASTRAY)
            climb, hurdle = own.limbs[index].climbs[end], limb.hurdles[end] - height
            if hurdle > -math.inf:
                lift = min(hurdle, climb * _STEP_SPEED * character.height * dt)
                count = ask(nudges, count, index, point, up, lift, _RESTING * max(share, 1e-3), True)
            if down > 1e-3 and limb.grounds[end] > -math.inf:
                gap = limb.grounds[end] + max(limb.heights[end], -_give(character, index)) - height
                gap = clamp(gap, (climb - 1.0) * reach, reach)
                count = ask(nudges, count, index, point, up, gap, max(_RESTING * down * (1.0 - climb), 1e-3), False)
                grip = max(_GRIP * down * share * smoothstep(1.0 - limb.astray[end] / _ASTRAY) * (1.0 - climb), 1e-3)
                for axis in (X_AXIS, Z_AXIS):
                    way = rotate(stage[1], axis)
                    count = ask(nudges, count, index, point, way, dot(slide, axis), grip, False)
    return count


@inline
def _give(character: Row, index: int) -> float:
    return float((_FOOT_GIVE if character.limbs[index].foot else _GIVE) * character.height)


@inline
def ask_to_clear(
    near: Nearby, up: Vec, own: Row, character: Row, links: Links, posed: Posed, nudges: Nudges, count: int
) -> int:
    """For each capsule and each body near it: both ends, and the deepest point between them. Gives the new count."""
    margin, most = _MARGIN * character.height, _MOST_PUSH * character.height
    most *= min(own.fit_time / _FIRM_BY, 1.0)
    for index in range(character.count):
        ends = capsule(links[index], frame(character.limbs[index].shown))
        radius, give = links[index].radius, _give(character, index)
        if character.limbs[index].foot:  # No deeper than its clip has it, since a shoe may be the thicker of the two.
            heel, toes = capsule(links[index], frame(posed[index].clip))
            give = clamp(radius - min(heel[1], toes[1]), -_FOOT_ROOM * character.height, give)
        radius = max(radius - give, 0.25 * radius)
        for row in near.rows:
            surface = near.surfaces[row]
            if not may_reach(surface, ends[0], ends[1], radius + margin):
                continue
            place = frame(surface.frame)
            start, end = to_inner(place, ends[0]), to_inner(place, ends[1])
            for first, last in ((start, start), (end, end), (start, end)):
                gap, normal, point = _closest(near, surface, first, last, radius + margin)
                if gap < radius + margin and (first == last or (point != start and point != end)):
                    point, normal = to_outer(place, point), rotate(place[1], normal)
                    room = _TOE_ROOM * character.height * character.limbs[index].foot * (1.0 - abs(dot(normal, up)))
                    count = ask(nudges, count, index, point, normal, min(radius + room - gap, most), _SOLID, True)
    for at in range(len(own.corners)):
        count = _ask_for_corners(near, own.corners[at], character, nudges, count, most)
    return count


@inline
def _ask_for_corners(near: Nearby, corners: Row, character: Row, nudges: Nudges, count: int, most: float) -> int:
    margin, give = _CORNER_MARGIN * character.height, _CORNER_GIVE * character.height
    limb = character.limbs[corners.limb]
    most, firmness = (most, _SOLID) if limb.foot else (_HELD_PUSH * most, _HELD)
    for at in range(len(corners.points) if corners.limb else 0):
        point = to_outer(frame(limb.shown), vec(corners.points[at]))
        for row in near.rows:
            surface = near.surfaces[row]
            if may_reach(surface, point, point, margin):
                inner = to_inner(frame(surface.frame), point)
                gap, normal, _ = _closest(near, surface, inner, inner, margin)
                if gap < margin:
                    normal = rotate(quat_at(surface.frame, 3), normal)
                    count = ask(nudges, count, corners.limb, point, normal, min(-give - gap, most), firmness, True)
    return count


@inline
def _closest(near: Nearby, surface: Row, start: Vec, end: Vec, reach: float) -> tuple[float, Vec, Vec]:
    """The gap, the normal and the point of a segment that is nearest to a body, in that body's frame."""
    best, convex = (math.inf, Y_AXIS, ZERO), next_convex(near.data, (surface.geometry, -1, -1), start, end, reach)
    while convex[1] >= 0:
        point = start if start == end else deepest_along(near.data, convex, start, end)
        gap, normal = nearest(near.data, convex, point)
        if gap < best[0]:
            best = gap, normal, point
        convex = next_convex(near.data, convex, start, end, reach)
    return best
