"""The kernels behind queries and sensors. Characters are met where their capsules are shown."""

import math

from poseblend.physics.articulation.records import Links, Ragdolls, capsule
from poseblend.physics.bodies.proximity import (
    MOST_ADVANCES,
    TOUCH,
    advance,
    bodies_overlap,
    cast_at_body,
    gap_to_capsule,
)
from poseblend.physics.bodies.records import DYNAMIC, STATIC, Bodies, can_meet
from poseblend.physics.characters.animated_pose import read_shown
from poseblend.physics.characters.records import Characters
from poseblend.physics.geometry.aabb_tree import next_leaf, next_near
from poseblend.physics.geometry.distance import on_segment
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import world_frame
from poseblend.scene.kernel import Floats, Floats2, Ints, Ints2, Row, inline, kernel
from poseblend.scene.maths.poses import frame
from poseblend.scene.maths.vectors import Y_AXIS, Vec, add, add_scaled, length, put_at, sub, unit, vec, vec_at


@inline
def _cast_at_capsule(
    start: Vec, end: Vec, radius: float, origin: Vec, direction: Vec, limit: float
) -> tuple[float, Vec]:
    travelled = 0.0
    for _ in range(MOST_ADVANCES):
        point = add_scaled(origin, direction, travelled)
        away = sub(point, on_segment(start, end, point))
        if length(away) - radius < TOUCH:
            return travelled if travelled > 0.0 else math.inf, unit(away, Y_AXIS)
        travelled = advance(travelled, length(away) - radius, unit(away, Y_AXIS), direction)
        if travelled > limit:
            break
    return math.inf, Y_AXIS


@kernel
def list_boxes(nodes: Nodes, bodies: Bodies, characters: Characters, boxes: Floats2) -> None:
    """A box around each row of bodies, and then each row of characters. The bodies' bounds must be up to date."""
    boxes[:, :3] = math.inf
    boxes[:, 3:] = -math.inf
    for row in range(len(bodies)):
        if bodies[row].alive:
            put_at(boxes[row], 0, vec_at(bodies[row].bounds, 0))
            put_at(boxes[row], 3, vec_at(bodies[row].bounds, 3))
    for row in range(len(characters)):
        if characters[row].alive:
            hips, reach = world_frame(nodes, characters[row].activation.hips)[0], characters[row].activation.reach
            put_at(boxes[len(bodies) + row], 0, sub(hips, (reach, reach, reach)))
            put_at(boxes[len(bodies) + row], 3, add(hips, (reach, reach, reach)))


@kernel
def cast(
    nodes: Nodes,
    tree: Floats,
    order: Ints,
    bodies: Bodies,
    data: Floats,
    characters: Characters,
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
        leaf = -1
        while True:
            leaf = next_leaf(
                tree, len(order), leaf, origin, add_scaled(origin, direction, limit), (radius, radius, radius)
            )
            if leaf < 0:
                break
            row = order[leaf]
            if row < len(bodies):
                body = bodies[row]
                if body.group & mask != 0 and (rays[index, 9] != 0.0 or not body.sensor):
                    travelled, facing = cast_at_body(data, body, origin, direction, radius, limit)
                    if travelled <= limit:
                        limit, normal, found[index, 0], found[index, 1] = travelled, facing, row, -1
            elif ragdolls[row - len(bodies)].group & mask != 0:
                character, ragdoll = characters[row - len(bodies)], ragdolls[row - len(bodies)]
                read_shown(nodes, character)
                for limb in range(ragdoll.count):
                    link = links[ragdoll.links + limb]
                    start, end = capsule(link, frame(character.limbs[limb].shown))
                    travelled, facing = _cast_at_capsule(start, end, link.radius + radius, origin, direction, limit)
                    if travelled <= limit:
                        limit, normal, found[index, 0], found[index, 1] = travelled, facing, row - len(bodies), limb
        hits[index, 0] = limit
        put_at(hits[index], 1, add_scaled(add_scaled(origin, direction, limit), normal, -radius))
        put_at(hits[index], 4, normal)


@inline
def _meets(probe: Row, other: Row, mutual: bool) -> bool:
    return bool(can_meet(probe, other) if mutual else other.group & probe.mask != 0)


@kernel
def find_overlaps(
    nodes: Nodes,
    tree: Floats,
    order: Ints,
    bodies: Bodies,
    data: Floats,
    characters: Characters,
    ragdolls: Ragdolls,
    links: Links,
    probes: Bodies,
    index: int,
    probe_data: Floats,
    as_sensor: bool,
    found: Ints2,
) -> int:
    """List what overlaps `probes[index]`, as `cast` names things, and count it.

    A sensor ignores what is static, and gives one limb for each character. A query sees sensors if its probe is one.
    """
    probe, count = probes[index], 0
    leaf = next_near(tree, len(order), -1, probe.bounds, 0.0)
    while leaf >= 0:
        row = order[leaf]
        if row < len(bodies):
            body = bodies[row]
            wanted = not body.sensor and body.type != STATIC if as_sensor else probe.sensor or not body.sensor
            if wanted and _meets(probe, body, as_sensor) and bodies_overlap(probe_data, probe, data, body):
                found[count, 0], found[count, 1] = row, -1
                count += 1
        elif _meets(probe, ragdolls[row - len(bodies)], as_sensor):
            character, ragdoll = characters[row - len(bodies)], ragdolls[row - len(bodies)]
            read_shown(nodes, character)
            for limb in range(ragdoll.count):
                link = links[ragdoll.links + limb]
                start, end = capsule(link, frame(character.limbs[limb].shown))
                if gap_to_capsule(probe_data, probe, start, end, link.radius, 0.0) <= 0.0:
                    found[count, 0], found[count, 1] = row - len(bodies), limb
                    count += 1
                    if as_sensor:
                        break
        leaf = next_near(tree, len(order), leaf, probe.bounds, 0.0)
    return count


@kernel
def keep_passers(bodies: Bodies, data: Floats, sensor: int, rows: Ints) -> int:
    """Keep at the front of `rows` the swept bodies whose way led through a sensor, and count them."""
    count = 0
    for row in rows:
        body = bodies[row]
        if body.type == DYNAMIC and not body.sensor and can_meet(bodies[sensor], body):
            gap = gap_to_capsule(data, bodies[sensor], vec(body.set_out), vec(body.frame), body.inner_radius, 0.0)
            rows[count] = row
            count += gap <= 0.0
    return count
