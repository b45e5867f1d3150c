"""The kernels behind queries and sensors. Characters are met where their capsules are shown."""

import math

from physics.bodies.records import STATIC, Bodies, can_meet
from physics.geometry.bodies import advance, bodies_overlap, cast_at_body, gap_to_capsule, may_reach
from physics.geometry.shapes import on_segment
from physics.ragdolls.following import read_shown
from physics.ragdolls.records import Links, Ragdolls, capsule
from scene.graph.records import Nodes
from scene.graph.world import world_frame
from scene.kernel import Floats, Floats2, Ints2, Row, inline, kernel
from scene.maths.poses import frame
from scene.maths.vectors import Y_AXIS, Vec, add_scaled, distance, length, put_at, sub, unit, vec_at


@inline
def _cast_at_capsule(
    start: Vec, end: Vec, radius: float, origin: Vec, direction: Vec, limit: float
) -> tuple[float, Vec]:
    travelled = 0.0
    for _ in range(64):
        point = add_scaled(origin, direction, travelled)
        away = sub(point, on_segment(start, end, point))
        if length(away) - radius < 1e-7:
            return travelled if travelled > 0.0 else math.inf, unit(away, Y_AXIS)
        travelled = advance(travelled, length(away) - radius, unit(away, Y_AXIS), direction)
        if travelled > limit:
            break
    return math.inf, Y_AXIS


@kernel
def cast(
    nodes: Nodes,
    bodies: Bodies,
    data: Floats,
    ragdolls: Ragdolls,
    links: Links,
    rays: Floats2,
    hits: Floats2,
    found: Ints2,
) -> None:
    """A ray is origin, direction, distance, radius, mask and sensors. A hit is distance, point and normal.

    `found` gets the row of the body or the ragdoll, or -1, and the limb, or -1 for a body.
    """
    for index in range(len(rays)):
        origin, direction = vec_at(rays[index], 0), vec_at(rays[index], 3)
        limit, radius, mask = rays[index, 6], rays[index, 7], int(rays[index, 8])
        normal, found[index, 0], found[index, 1] = Y_AXIS, -1, -1
        for row in range(len(bodies)):
            body = bodies[row]
            wanted = body.alive and body.group & mask != 0 and (rays[index, 9] != 0.0 or not body.sensor)
            if wanted and may_reach(body, origin, add_scaled(origin, direction, limit), radius):
                travelled, facing = cast_at_body(data, body, origin, direction, radius, limit)
                if travelled <= limit:
                    limit, normal, found[index, 0] = travelled, facing, row
        for row in range(len(ragdolls)):
            ragdoll = ragdolls[row]
            if not ragdoll.alive or ragdoll.group & mask == 0:
                continue
            hips = world_frame(nodes, ragdoll.hips)[0]
            if distance(hips, on_segment(origin, add_scaled(origin, direction, limit), hips)) < ragdoll.reach + radius:
                read_shown(nodes, ragdoll)
                for limb in range(ragdoll.count):
                    link = links[ragdoll.links + limb]
                    start, end = capsule(link, frame(ragdoll.limbs[limb].shown))
                    travelled, facing = _cast_at_capsule(start, end, link.radius + radius, origin, direction, limit)
                    if travelled <= limit:
                        limit, normal, found[index, 0], found[index, 1] = travelled, facing, row, limb
        hits[index, 0] = limit
        put_at(hits[index], 1, add_scaled(add_scaled(origin, direction, limit), normal, -radius))
        put_at(hits[index], 4, normal)


@inline
def _meets(probe: Row, other: Row, mutual: bool) -> bool:
    return bool(other.alive and (can_meet(probe, other) if mutual else other.group & probe.mask != 0))


@kernel
def find_overlaps(
    nodes: Nodes,
    probes: Bodies,
    index: int,
    probe_data: Floats,
    bodies: Bodies,
    data: Floats,
    ragdolls: Ragdolls,
    links: Links,
    as_sensor: bool,
    found: Ints2,
) -> int:
    """List what overlaps `probes[index]`, as `cast` names things, and count it.

    A sensor ignores what is static, and gives one limb for each character. A query sees sensors if its probe is one.
    """
    probe, count = probes[index], 0
    for row in range(len(bodies)):
        body = bodies[row]
        wanted = not body.sensor and body.type != STATIC if as_sensor else probe.sensor or not body.sensor
        if wanted and _meets(probe, body, as_sensor) and bodies_overlap(probe_data, probe, data, body):
            found[count, 0], found[count, 1] = row, -1
            count += 1
    for row in range(len(ragdolls)):
        ragdoll = ragdolls[row]
        if not _meets(probe, ragdoll, as_sensor):
            continue
        hips = world_frame(nodes, ragdoll.hips)[0]
        if may_reach(probe, hips, hips, ragdoll.reach):
            read_shown(nodes, ragdoll)
            for limb in range(ragdoll.count):
                link = links[ragdoll.links + limb]
                start, end = capsule(link, frame(ragdoll.limbs[limb].shown))
                if gap_to_capsule(probe_data, probe, start, end, link.radius, 0.0) <= 0.0:
                    found[count, 0], found[count, 1] = row, limb
                    count += 1
                    if as_sensor:
                        break
    return count
