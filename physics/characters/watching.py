"""Which ragdolls need simulating in this step. The others cost a look at their hips."""

import math

from poseblend.physics.bodies.proximity import gap_to_capsule, may_reach
from poseblend.physics.bodies.records import DYNAMIC, STATIC, Bodies, can_meet
from poseblend.physics.characters.collisions import is_below, stand_in_one_place
from poseblend.physics.characters.following import adopt_shown, advance_fades, enter_solver, read_shown
from poseblend.physics.characters.records import FALLEN, REACTING, Links, Ragdolls, capsule
from poseblend.physics.characters.states import rouse
from poseblend.physics.geometry.distance import between_segments
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import world_frame
from poseblend.scene.kernel import Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import frame
from poseblend.scene.maths.vectors import X_AXIS, Vec, distance, dot, length, put, scaled, sub, unit, vec, vec_at

_STAY_SECONDS = 0.25
_ROUSING_SPEED = 0.15
_LIMB_SPEED = 2.0  # What a limb may be doing, in heights per second, for all that the hips show.
_CELL = 2.0


@inline
def _cell(value: float) -> int:
    return int(math.floor(min(max(value, -1e9), 1e9) / _CELL))  # noqa: RUF046 - Numba needs the cast


@inline
def _bucket(cells: Ints, x: int, z: int) -> int:
    return (x * 73856093 ^ z * 19349663) & (len(cells) - 1)


@inline
def _gather(ragdolls: Ragdolls, cells: Ints, low: Vec, high: Vec, reach: float, found: Ints) -> int:
    """List the ragdolls whose hips may be within `reach` of a box."""
    count, x0, x1, z0, z1 = (
        0,
        _cell(low[0] - reach),
        _cell(high[0] + reach),
        _cell(low[2] - reach),
        _cell(high[2] + reach),
    )
    if float(x1 - x0 + 1) * (z1 - z0 + 1) > len(ragdolls):
        for row in range(len(ragdolls)):
            found[count] = row
            count += ragdolls[row].alive
        return count
    for x in range(x0, x1 + 1):
        for z in range(z0, z1 + 1):
            row = cells[_bucket(cells, x, z)]
            while row >= 0:
                if _cell(ragdolls[row].place[0]) == x and _cell(ragdolls[row].place[2]) == z:
                    found[count] = row
                    count += 1
                row = ragdolls[row].next_in_cell
    return count


@inline
def _disturb(ragdoll: Row, speed: float) -> None:
    ragdoll.near_time = _STAY_SECONDS
    if speed > _ROUSING_SPEED:
        rouse(ragdoll)


@inline
def _watch_body(nodes: Nodes, ragdoll: Row, links: Links, body: Row, data: Floats, speed: float, dt: float) -> None:
    margin = 0.02 * ragdoll.height + 2.0 * dt * (speed + length(vec(ragdoll.pace)) + _LIMB_SPEED * ragdoll.height)
    hips = vec(ragdoll.place)
    if (
        not may_reach(body, hips, hips, ragdoll.reach + margin)
        or not can_meet(ragdoll, body)
        or is_below(nodes, body.node, ragdoll.node)
    ):
        return
    read_shown(nodes, ragdoll)
    for index in range(ragdoll.count):
        link = links[ragdoll.links + index]
        start, end = capsule(link, frame(ragdoll.limbs[index].shown))
        if gap_to_capsule(data, body, start, end, link.radius, margin) < margin:
            _disturb(ragdoll, speed)
            return


@inline
def _is_on_show(ragdoll: Row) -> bool:
    return bool(ragdoll.shows or ragdoll.override > 0.0 or ragdoll.state == REACTING or ragdoll.state == FALLEN)


@inline
def _limbs_are_near(nodes: Nodes, first: Row, second: Row, links: Links, margin: float) -> bool:
    read_shown(nodes, first)
    read_shown(nodes, second)
    for index in range(first.count):
        link = links[first.links + index]
        a, b = capsule(link, frame(first.limbs[index].shown))
        for other in range(second.count):
            other_link = links[second.links + other]
            if distance(a, vec(second.limbs[other].shown)) < distance(a, b) + link.radius + other_link.span + margin:
                c, d = capsule(other_link, frame(second.limbs[other].shown))
                c, d = between_segments(a, b, c, d)
                if distance(c, d) < link.radius + other_link.radius + margin:
                    return True
    return False


@inline
def _watch_other(nodes: Nodes, ragdoll: Row, other: Row, links: Links, dt: float) -> None:
    """Whether `ragdoll` is about to touch `other`. Two undisturbed ones meet only by walking into each other."""
    apart = sub(vec(other.place), vec(ragdoll.place))
    if _is_on_show(ragdoll) or other.resting:
        speed = (
            0.0 if ragdoll.resting else max(ragdoll.fastest if ragdoll.in_solver else 0.0, length(vec(ragdoll.pace)))
        )
        margin = 0.02 * other.height + 2.0 * dt * (speed + length(vec(other.pace)) + _LIMB_SPEED * other.height)
        needed = not (_is_on_show(other) and not (other.resting and speed > _ROUSING_SPEED))
        near = (
            needed and length(apart) < ragdoll.reach + other.reach + margin and not stand_in_one_place(ragdoll, other)
        )
        if near and can_meet(ragdoll, other) and _limbs_are_near(nodes, ragdoll, other, links, margin):
            _disturb(other, speed)
    elif length(apart) < 0.2 * (ragdoll.height + other.height) and can_meet(ragdoll, other):
        closing = dot(sub(vec(ragdoll.pace), vec(other.pace)), unit(apart, X_AXIS))
        if closing > 0.6 and not stand_in_one_place(ragdoll, other):
            _disturb(other, 0.0)


@inline
def _decide(nodes: Nodes, ragdoll: Row, links: Links, dt: float) -> None:
    if ragdoll.fading:
        advance_fades(ragdoll, dt)
    wanted = (_is_on_show(ragdoll) or ragdoll.adopts or ragdoll.near_time > 0.0) and ragdoll.rise_duration == 0.0
    ragdoll.near_time = max(ragdoll.near_time - dt, 0.0)
    ragdoll.rise_time += dt if ragdoll.rise_duration > 0.0 else 0.0
    if not wanted:
        ragdoll.in_solver = ragdoll.resting = False
        return
    if not ragdoll.in_solver or not (ragdoll.blended or ragdoll.adopts):
        enter_solver(nodes, ragdoll, links)  # While none of it shows, it keeps to the clip.
    elif ragdoll.adopts:
        adopt_shown(nodes, ragdoll, links)
    if ragdoll.adopts:
        ragdoll.override, ragdoll.adopts = 1.0, False


@kernel
def watch_ragdolls(
    nodes: Nodes, ragdolls: Ragdolls, links: Links, bodies: Bodies, data: Floats, dt: float, cells: Ints, out: Ints
) -> int:
    """Before animation.

    Lists in `out` those in the solver, and counts them. `cells` is scratch, a power of two long.
    """
    cells[:] = -1
    reach = fastest = tallest = 0.0
    for row in range(len(ragdolls)):
        ragdoll = ragdolls[row]
        if ragdoll.alive:
            place, jumps = world_frame(nodes, ragdoll.hips)[0], nodes[ragdoll.hips].world_jumps
            if ragdoll.located and jumps == ragdoll.place_jumps:
                put(ragdoll.pace, scaled(sub(place, vec(ragdoll.place)), 1.0 / dt))
            put(ragdoll.place, place)
            ragdoll.located, ragdoll.place_jumps = True, jumps
            bucket = _bucket(cells, _cell(place[0]), _cell(place[2]))
            ragdoll.next_in_cell, cells[bucket] = cells[bucket], row
            reach, tallest, fastest = (
                max(reach, ragdoll.reach),
                max(tallest, ragdoll.height),
                max(fastest, length(vec(ragdoll.pace))),
            )
    reach += 0.02 * tallest + 2.0 * dt * (fastest + _LIMB_SPEED * tallest)

    for row in range(len(bodies)):
        body = bodies[row]
        speed = length(vec(body.linear)) + length(vec(body.angular)) * length(vec_at(body.extent, 3))
        if body.alive and not body.sensor and body.type != STATIC and (body.type == DYNAMIC or speed > 0.0):
            for at in range(
                _gather(ragdolls, cells, vec_at(body.bounds, 0), vec_at(body.bounds, 3), reach + 2.0 * dt * speed, out)
            ):
                _watch_body(nodes, ragdolls[out[at]], links, body, data, speed, dt)
    for row in range(len(ragdolls)):
        ragdoll = ragdolls[row]
        if ragdoll.alive:
            around = reach + (ragdoll.reach if _is_on_show(ragdoll) else -0.5 * ragdoll.reach)
            for at in range(_gather(ragdolls, cells, vec(ragdoll.place), vec(ragdoll.place), around, out)):
                if out[at] != row:
                    _watch_other(nodes, ragdoll, ragdolls[out[at]], links, dt)

    count = 0
    for row in range(len(ragdolls)):
        ragdoll = ragdolls[row]
        if ragdoll.alive:
            _decide(nodes, ragdoll, links, dt)
            if ragdoll.in_solver:
                out[count] = row
                count += 1
    return count


@kernel
def assign_slots(ragdolls: Ragdolls, present: Ints, shaken: bool, moving: Ints) -> tuple[int, int, int, int]:
    """List those that move. Gives how many, their unknowns, the size of their factors, and the widest row."""
    count = unknowns = size = widest = 0
    for row in present:
        ragdoll = ragdolls[row]
        if shaken:
            rouse(ragdoll)
        if not ragdoll.resting:
            moving[count], ragdoll.slot, ragdoll.factor = row, unknowns, size
            count, unknowns, widest = count + 1, unknowns + 3 + 3 * ragdoll.count, max(widest, ragdoll.width)
            size += (3 + 3 * ragdoll.count) * ragdoll.width
    return count, unknowns, size, widest
