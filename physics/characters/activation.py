"""Which characters need simulating in this step. The others cost a look at their hips."""

from typing import NamedTuple

from poseblend.physics.articulation.collisions import in_one_place
from poseblend.physics.articulation.records import Links, Ragdolls, capsule, wake
from poseblend.physics.bodies.proximity import gap_to_capsule
from poseblend.physics.bodies.records import DYNAMIC, STATIC, Bodies, can_meet
from poseblend.physics.characters.animated_pose import read_animated, read_shown
from poseblend.physics.characters.controls import advance_fades
from poseblend.physics.characters.grid import Spots, find_near, insert
from poseblend.physics.characters.records import TRACKING_AT, Characters
from poseblend.physics.characters.states import ANIMATED, FALLEN, LEAVING_FLOOR, REACTING
from poseblend.physics.geometry.aabb_tree import distance_to_box, segment_meets_box
from poseblend.physics.geometry.distance import between_segments
from poseblend.physics.specs import MOST_LINKS
from poseblend.scene.compiler import CACHE_LINE, prefetch
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import compose_down, fetch_alike, is_below, is_similar, refresh, world_frame
from poseblend.scene.kernel import Floats, Floats2, Ints, Row, inline, kernel
from poseblend.scene.maths.composing import copy_pose
from poseblend.scene.maths.poses import frame, put_frame, to_outer
from poseblend.scene.maths.quaternions import inverse, multiply, normalized, put_quat, quat_at
from poseblend.scene.maths.vectors import (
    X_AXIS,
    ZERO,
    Vec,
    distance,
    dot,
    length,
    put,
    put_at,
    scaled,
    sub,
    unit,
    vec,
    vec_at,
)

_STAY_SECONDS = 0.25  # In the solver, after something was last near.
_WAKING_SPEED = 0.15  # m/s. Anything slower does not wake a resting ragdoll.
_LIMB_SPEED = 2.0  # What a limb may be doing, in heights per second, for all that the hips show.
_MARGIN, _STEPS_AHEAD = 0.02, 2.0  # What counts as near: heights, and steps' worth of speed.
_BUMP_DISTANCE, _BUMP_SPEED = 0.2, 0.6  # Two undisturbed characters meet within this share of their heights, at m/s.
_CHARACTERS_AHEAD = 3  # How far on a character is prefetched.


class _Figure(NamedTuple):
    character: Row
    links: Links
    poses: Floats2  # Scratch, for its limbs.
    spot: Row


@inline
def _margin(height: float, speed: float, dt: float) -> float:
    return _MARGIN * height + _STEPS_AHEAD * dt * (speed + _LIMB_SPEED * height)


@inline
def _disturb(character: Row, ragdoll: Row, speed: float) -> None:
    character.activation.near_time = _STAY_SECONDS
    if speed > _WAKING_SPEED:
        wake(ragdoll)


@inline
def _peek_at_limbs(nodes: Nodes, character: Row, links: Links, poses: Floats2) -> None:
    """Work out its limbs' world poses. Keeping them in the nodes would touch four times as much memory."""
    for index in range(character.count):
        prefetch(nodes[character.limbs[index].node], 0, CACHE_LINE)
    similar = 0  # A bit for each limb.
    for index in range(character.count):
        above, node = links[index].parent, character.limbs[index].node
        if index and similar >> above & 1:
            copy_pose(poses[above], 0, poses[index])
            if compose_down(nodes, character.limbs[above].node, node, poses[index]):
                similar |= 1 << index
                continue
        refresh(nodes, node)
        copy_pose(nodes[node].world, 0, poses[index])
        similar |= int(is_similar(nodes[node])) << index


@inline
def _body_is_near(character: Row, links: Links, poses: Floats2, body: Row, data: Floats, margin: float) -> bool:
    low, high = vec_at(body.bounds, 0), vec_at(body.bounds, 3)
    for index in range(character.count):
        link = links[index]
        if distance_to_box(low, high, vec(poses[index])) <= link.span + margin:
            start, end = capsule(link, frame(poses[index]))
            if gap_to_capsule(data, body, start, end, link.radius, margin) < margin:
                return True
    return False


@inline
def _watch_body(
    nodes: Nodes,
    character: Row,
    ragdoll: Row,
    links: Links,
    poses: Floats2,
    body: Row,
    data: Floats,
    speed: float,
    dt: float,
) -> None:
    own = character.activation
    margin = _margin(character.height, speed + length(vec(own.velocity)), dt)
    if not distance_to_box(vec_at(body.bounds, 0), vec_at(body.bounds, 3), vec(own.place)) <= own.reach + margin:
        return
    if not can_meet(ragdoll, body) or is_below(nodes, body.node, character.node):
        return
    _peek_at_limbs(nodes, character, links[ragdoll.links :], poses)
    if _body_is_near(character, links[ragdoll.links :], poses, body, data, margin):
        _disturb(character, ragdoll, speed)


@inline
def _shows_simulation(character: Row) -> bool:
    output = character.output
    overridden = output.override > 0.0 or output.load_weight > 0.0
    return bool(output.shows or overridden or character.state == REACTING or character.state == FALLEN)


@inline
def _box_around(nodes: Nodes, figure: _Figure) -> tuple[Vec, Vec]:
    """Its capsules. It is worked out once, however many neighbours ask."""
    character, links, poses, spot = figure
    if not spot.boxed:
        _peek_at_limbs(nodes, character, links, poses)
        low = high = vec(poses[0])
        for index in range(character.count):
            room = links[index].radius
            for x, y, z in capsule(links[index], frame(poses[index])):
                low = min(low[0], x - room), min(low[1], y - room), min(low[2], z - room)
                high = max(high[0], x + room), max(high[1], y + room), max(high[2], z + room)
        put_at(spot.box, 0, low)
        put_at(spot.box, 3, high)
        spot.boxed = True
    return vec_at(spot.box, 0), vec_at(spot.box, 3)


@inline
def _limbs_are_near(nodes: Nodes, one: _Figure, another: _Figure, margin: float) -> bool:
    # The bones of one that is in the solver are at hand. The other's are read only if it could reach that one.
    known, unknown = (one, another) if one.character.activation.in_solver else (another, one)
    low, high = _box_around(nodes, known)
    if distance_to_box(low, high, vec(unknown.spot.place)) > unknown.character.activation.reach + margin:
        return False
    other_low, other_high = _box_around(nodes, unknown)
    if max(max(sub(low, other_high)), max(sub(other_low, high))) > margin:
        return False
    (first, first_links, first_poses, _), (second, links, poses, _) = one, another
    _peek_at_limbs(nodes, first, first_links, first_poses)
    _peek_at_limbs(nodes, second, links, poses)
    low, high = _box_around(nodes, another)
    for index in range(first.count):
        link = first_links[index]
        a, b = capsule(link, frame(first_poses[index]))
        if not segment_meets_box(low, high, a, b, link.radius + margin):
            continue
        for other in range(second.count):
            other_link = links[other]
            if distance(a, vec(poses[other])) < distance(a, b) + link.radius + other_link.span + margin:
                c, d = capsule(other_link, frame(poses[other]))
                c, d = between_segments(a, b, c, d)
                if distance(c, d) < link.radius + other_link.radius + margin:
                    return True
    return False


@inline
def _may_meet(character: Row, ragdoll: Row, other: Row, other_ragdoll: Row) -> bool:
    here, there = vec(character.activation.place), vec(other.activation.place)
    return can_meet(ragdoll, other_ragdoll) and not in_one_place(here, there, min(character.height, other.height))


@inline
def _stirring_speed(character: Row, ragdoll: Row) -> float:
    """Of one that lies. `fastest` has a substep of gravity in it, by which those in a heap would never sleep."""
    speed, is_still = 0.0, character.senses.still_time > 0.0
    for index in range(ragdoll.count):
        limb = ragdoll.limbs[index]
        speed = max(speed, length(vec(limb.impulse)) / ragdoll.mass, 0.0 if is_still else length(vec(limb.linear)))
    return speed


@inline
def _watch_other(
    nodes: Nodes,
    characters: Characters,
    ragdolls: Ragdolls,
    links: Links,
    poses: Floats2,
    spots: Spots,
    row: int,
    other_row: int,
    dt: float,
) -> None:
    """Disturb the other if this one is about to touch it. Two undisturbed ones meet only by walking into each other."""
    character, ragdoll, other, other_ragdoll = (
        characters[row],
        ragdolls[row],
        characters[other_row],
        ragdolls[other_row],
    )
    own, others = character.activation, other.activation
    apart, other_rests = sub(vec(others.place), vec(own.place)), others.in_solver and other_ragdoll.resting
    if _shows_simulation(character) or other_rests:
        speed = length(vec(own.velocity))
        if own.in_solver:
            speed = 0.0 if ragdoll.resting else max(speed, ragdoll.fastest)
            if other_rests and character.state == FALLEN and not character.senses.dragged:
                speed = _stirring_speed(character, ragdoll)
        margin = _margin(other.height, speed + length(vec(others.velocity)), dt)
        if _shows_simulation(other) and not (other_rests and speed > _WAKING_SPEED):
            return
        if length(apart) > own.reach + others.reach + margin or not _may_meet(character, ragdoll, other, other_ragdoll):
            return
        one = _Figure(character, links[ragdoll.links :], poses[:MOST_LINKS], spots[row])
        another = _Figure(other, links[other_ragdoll.links :], poses[MOST_LINKS:], spots[other_row])
        if _limbs_are_near(nodes, one, another, margin):
            _disturb(other, other_ragdoll, speed)
    elif length(apart) < _BUMP_DISTANCE * (character.height + other.height) and not (own.steered and others.steered):
        closing = dot(sub(vec(own.velocity), vec(others.velocity)), unit(apart, X_AXIS))
        if closing > _BUMP_SPEED and _may_meet(character, ragdoll, other, other_ragdoll):
            _disturb(other, other_ragdoll, 0.0)


@inline
def _adopt_shown(nodes: Nodes, character: Row, ragdoll: Row, links: Links) -> None:
    """Let the simulation go on from the pose that is shown. Its velocities stay."""
    read_shown(nodes, character)
    for index in range(character.count):
        link, limb, shown = links[ragdoll.links + index], ragdoll.limbs[index], frame(character.limbs[index].shown)
        put_frame(limb.frame, shown)
        put_frame(character.limbs[index].last_shown, shown)
        put(limb.centre, to_outer(shown, vec(link.centre)))
        rotation = shown[1]
        if index:
            rotation = normalized(multiply(inverse(quat_at(character.limbs[link.parent].shown, 3)), rotation))
        put_quat(limb.relative, rotation)


@inline
def _enter_solver(nodes: Nodes, character: Row, ragdoll: Row, links: Links) -> None:
    """Start from the pose that is shown. The next animated pose gives the velocities, if that is what was showing."""
    _adopt_shown(nodes, character, ragdoll, links)
    read_animated(nodes, character, ragdoll, links)
    for index in range(character.count):
        put(ragdoll.limbs[index].linear, ZERO)
        put(ragdoll.limbs[index].angular, ZERO)
    character.activation.in_solver, tracking = True, character.tracking
    tracking.fresh = not character.output.blended
    tracking.seen_jumps = nodes[character.activation.hips].world_jumps
    tracking.seen_actor_jumps = nodes[character.node].world_jumps


@inline
def _decide(nodes: Nodes, character: Row, ragdoll: Row, links: Links, dt: float) -> None:
    own, output = character.activation, character.output
    if output.fading:
        advance_fades(character, dt)
    wanted = (_shows_simulation(character) or output.adopts or own.near_time > 0.0) and character.state != LEAVING_FLOOR
    own.near_time = max(own.near_time - dt, 0.0)
    if not wanted:
        if own.in_solver:
            own.in_solver = ragdoll.resting = ragdoll.stopped = False
        return
    if not own.in_solver or not (output.blended or output.adopts):
        _enter_solver(nodes, character, ragdoll, links)  # While none of it shows, it keeps to the animation.
    elif output.adopts:
        _adopt_shown(nodes, character, ragdoll, links)
    if output.adopts:
        output.override, output.adopts = 1.0, False


@inline
def _fetch_ahead(nodes: Nodes, characters: Characters, row: int) -> None:
    """Characters lie too far apart in memory for the processor to foresee."""
    prefetch(characters[row + 2 * _CHARACTERS_AHEAD], 0, TRACKING_AT)
    ahead = characters[min(row + _CHARACTERS_AHEAD, len(characters) - 1)]
    fetch_alike(nodes, characters[row].activation.hips, ahead.activation.hips)


@inline
def _locate(nodes: Nodes, characters: Characters, spots: Spots, cells: Ints, dt: float) -> tuple[float, bool]:
    """Put each character into the grid.

    Gives how far from its hips any can touch something in this step, and whether their controllers keep them all apart.
    """
    cells[:], all_steered = -1, True
    reach = fastest = tallest = 0.0
    for row in range(len(characters)):
        spots[row].alive = characters[row].alive
        if characters[row].alive:
            _fetch_ahead(nodes, characters, row)
            own = characters[row].activation
            place, jumps = world_frame(nodes, own.hips)[0], nodes[own.hips].world_jumps
            if own.located and jumps == own.place_jumps:
                put(own.velocity, scaled(sub(place, vec(own.place)), 1.0 / dt))
            put(own.place, place)
            own.located, own.place_jumps = True, jumps
            insert(spots, cells, row, place)
            # An undisturbed one can touch only what its trunk walks into.
            spots[row].reach = own.reach if _shows_simulation(characters[row]) else -0.5 * own.reach
            reach, fastest = max(reach, own.reach), max(fastest, length(vec(own.velocity)))
            tallest = max(tallest, characters[row].height)
            all_steered &= own.steered and not (own.in_solver or _shows_simulation(characters[row]))
    return reach + _margin(tallest, fastest, dt), all_steered


@kernel
def activate(
    nodes: Nodes,
    characters: Characters,
    ragdolls: Ragdolls,
    links: Links,
    bodies: Bodies,
    data: Floats,
    dt: float,
    poses: Floats2,
    spots: Spots,
    cells: Ints,
    present: Ints,
    active: Ints,
) -> tuple[int, int]:
    """Before animation. Lists and counts those in the solver, and those that behaviours have work on.

    `poses` is scratch, for the limbs of two characters.
    """
    (reach, all_steered), near = _locate(nodes, characters, spots, cells, dt), active
    for row in range(len(bodies)):
        body = bodies[row]
        speed = length(vec(body.linear)) + length(vec(body.angular)) * length(vec_at(body.extent, 3))
        if body.alive and not body.sensor and body.type != STATIC and (body.type == DYNAMIC or speed > 0.0):
            low, high = vec_at(body.bounds, 0), vec_at(body.bounds, 3)
            for at in range(find_near(spots, cells, low, high, reach + _STEPS_AHEAD * dt * speed, near)):
                _watch_body(nodes, characters[near[at]], ragdolls[near[at]], links, poses, body, data, speed, dt)
    for row in range(0 if all_steered else len(characters)):
        if spots[row].alive:
            place = vec(spots[row].place)
            for at in range(find_near(spots, cells, place, place, reach + spots[row].reach, near)):
                if near[at] != row:
                    _watch_other(nodes, characters, ragdolls, links, poses, spots, row, near[at], dt)
    present_count = active_count = 0
    for row in range(len(characters)):
        character = characters[row]
        if character.alive:
            _decide(nodes, character, ragdolls[row], links, dt)
            present[present_count] = active[active_count] = row
            present_count += character.activation.in_solver
            active_count += character.activation.in_solver or character.state != ANIMATED
    return present_count, active_count
