"""The kernels that check pybullet's moves, and correct them.

pybullet looks for contacts only where a body starts a substep, and finds at most one new point on each triangle or
curved shape. So a fast or thin body can end up inside or beyond what it met, and a sliding one trips on a mesh's
inner edges. Such a body is moved again, together with the few that it touches. Every other move is left as it is.
"""

import math

from poseblend.physics.bodies.continuous.impacts import Impacts, Scratch, move_group
from poseblend.physics.bodies.continuous.manifolds import MARGIN, Manifolds
from poseblend.physics.bodies.continuous.paths import (
    Moves,
    Surroundings,
    dynamic_impact,
    first_fixed_impact,
    meets,
    next_neighbour,
    outer_radius,
    path_of,
    set_path,
    swept_box,
    swing_rate,
    time_of_impact,
    trusted_depth,
)
from poseblend.physics.bodies.continuous.response import Contacts
from poseblend.physics.bodies.proximity import count_near_parts
from poseblend.physics.bodies.publish import STATE_SIZE
from poseblend.physics.bodies.records import DYNAMIC, STATIC, Bodies, is_solid
from poseblend.physics.geometry.distance import BOX, header_of
from poseblend.physics.geometry.support import is_ball, next_part
from poseblend.scene.kernel import Floats, Floats2, Ints, Row, inline, kernel
from poseblend.scene.maths.matrices import solve
from poseblend.scene.maths.poses import Frame, frame, to_inner
from poseblend.scene.maths.quaternions import put_quat_at, quat_at, turn_between, unrotate
from poseblend.scene.maths.vectors import (
    ZERO,
    add,
    add_scaled,
    cross,
    distance,
    dot,
    length,
    lerp,
    put,
    put_at,
    scaled,
    sub,
    times,
    vec,
    vec_at,
)

_CHECK_EVERY = 0.05  # The share of its trusted depth that a body moves before it is checked again.
# Metres in a substep, past which pybullet's partial contacts rock a body, and a mesh's inner edges trip a group.
_ROCKING_TRAVEL, _TRIPPING_TRAVEL = 0.0005, 0.004
_DYNAMIC_DEPTHS = 2.0  # How many trusted depths pybullet may leave between two dynamic bodies.
_SAFE_TURN = 0.3  # Radians in a substep.
_SPIN_GAIN = 1e-6  # The share of its energy that a spin may gain in a substep.
_CONTACT_REACH = 0.02  # The share of a body's outer radius within which pybullet makes contacts.
_BOUNCE_SPEED = 0.2  # m/s under which nothing bounces, as in pybullet.
_BOUNCE_FALLS = 1.2  # Nor does what is slower than this many substeps of falling.

# How pybullet fares with the static parts around a body.
_WHOLE_CONTACTS, _PARTIAL_CONTACTS, _INNER_EDGES = range(3)


@kernel
def note_moves(bodies: Bodies, moves: Moves, data: Floats, rows: Ints, states: Floats, dt: float) -> bool:
    """Fill `moves`, given pybullet's `states` of the dynamic bodies in `rows`. Gives whether any needs checking."""
    anything = False
    for row in range(len(bodies)):
        body, move = bodies[row], moves[row]
        move.suspect = move.crowded = move.corrected = move.replaced = move.rewritten = False
        move.seconds = dt
        if body.alive and body.type != DYNAMIC:
            move.suspect = body.type != STATIC and (vec(body.linear) != ZERO or vec(body.angular) != ZERO)
            move.suspect = move.suspect and is_solid(data, body)
            linear, angular = (vec(body.linear), vec(body.angular)) if move.suspect else (ZERO, ZERO)
            set_path(move, (frame(body.frame), linear, angular), 0.0)
            anything |= move.suspect
    for index in range(len(rows)):
        body, move, at = bodies[rows[index]], moves[rows[index]], index * STATE_SIZE
        shift, turn = sub(vec_at(states, at), vec(body.frame)), ZERO
        if quat_at(states, at + 3) != quat_at(body.frame, 3):
            turn = turn_between(quat_at(body.frame, 3), quat_at(states, at + 3))
        travel = length(shift) + swing_rate(data, body, turn) * outer_radius(body)
        if length(vec(body.linear)) * dt > _TRIPPING_TRAVEL:  # An inner edge may have stopped it dead.
            travel = max(travel, length(vec(body.linear)) * dt)
        if not travel < math.inf:  # It is about to be stopped.
            shift, turn, travel = ZERO, ZERO, 0.0
        set_path(move, (frame(body.frame), scaled(shift, 1.0 / dt), scaled(turn, 1.0 / dt)), 0.0)
        move.travel, move.state = travel, at
        body.unchecked_travel += travel
        if body.unchecked_travel > _CHECK_EVERY * trusted_depth(body) or body.settling:
            body.unchecked_travel, move.suspect = 0.0, is_solid(data, body)
            anything |= move.suspect
    return anything


@kernel
def list_swept_boxes(bodies: Bodies, moves: Moves, data: Floats, dt: float, boxes: Floats2, rows: Ints) -> int:
    """List a box around the path of each solid body, and its row. Gives their count."""
    count = 0
    for row in range(len(bodies)):
        if is_solid(data, bodies[row]):
            centre, half = swept_box(data, bodies[row], path_of(moves, row, 0.0), dt, 0.0)
            put_at(boxes[count], 0, sub(centre, half))
            put_at(boxes[count], 3, add(centre, half))
            rows[count] = row
            count += 1
    return count


@inline
def _contact_reach(body: Row) -> float:
    return MARGIN + _CONTACT_REACH * outer_radius(body)


@inline
def _footing(around: Surroundings, row: int) -> int:
    """The worst of how pybullet fares here. It finds whole contacts only for a ball, and a slow box on a box."""
    bodies, moves, data = around[:3]
    body, path, worst = bodies[row], path_of(moves, row, 0.0), _WHOLE_CONTACTS
    radius, slow = outer_radius(body) + _contact_reach(body), moves[row].travel < _contact_reach(body)
    centre, half = swept_box(data, body, path, 0.0, _contact_reach(body))
    leaf, other = next_neighbour(around, row, -1, centre, half)
    while leaf >= 0:
        if bodies[other].type == STATIC:
            point, reach = to_inner(frame(bodies[other].frame), path[0][0]), (radius, radius, radius)
            part = next_part(data, (bodies[other].geometry, -1, -1), point, point, reach)
            while part[1] >= 0:
                if part[2] >= 0:
                    return _INNER_EDGES
                for piece in range(int(data[body.geometry])):
                    own = body.geometry, piece, -1
                    if not (is_ball(data, own) or (slow and data[header_of(own)] == data[header_of(part)] == BOX)):
                        worst = _PARTIAL_CONTACTS
                part = next_part(data, part, point, point, reach)
        leaf, other = next_neighbour(around, row, leaf, centre, half)
    return worst


@inline
def _gather_group(around: Surroundings, first: int, group: Ints) -> int:
    """List a body and all the dynamic ones that it touches, in turn, and count them. 0 if they do not fit."""
    bodies, moves, data = around[:3]
    group[0], count, done, crowded = first, 1, 0, moves[first].crowded
    while done < count and not crowded:
        row = group[done]
        done += 1
        centre, half = swept_box(data, bodies[row], path_of(moves, row, 0.0), 0.0, _contact_reach(bodies[row]))
        leaf, other = next_neighbour(around, row, -1, centre, half)
        while leaf >= 0 and not crowded:
            new = bodies[other].type == DYNAMIC
            for listed in group[:count]:
                new &= listed != other
            reach = min(_contact_reach(bodies[row]), _contact_reach(bodies[other]))
            if new and count_near_parts(data, bodies[row], bodies[other], reach, 1):
                crowded = count == len(group) or moves[other].crowded or moves[other].corrected
                if not crowded:
                    group[count] = other
                    count += 1
            leaf, other = next_neighbour(around, row, leaf, centre, half)
    for row in group[:count]:
        moves[row].crowded = crowded
    return 0 if crowded else count


@inline
def _spins_up(body: Row, dt: float) -> bool:
    """Whether pybullet's one Newton step on Euler's equations has added energy, as it can for a very fast spin."""
    spin, inertia = unrotate(quat_at(body.frame, 3), vec(body.angular)), vec(body.inertia)
    if length(spin) * dt < _SAFE_TURN:
        return False
    x, y, z = inertia[2] - inertia[1], inertia[0] - inertia[2], inertia[1] - inertia[0]
    slopes = (
        (inertia[0], dt * y * spin[2], dt * z * spin[1]),
        (dt * x * spin[2], inertia[1], dt * z * spin[0]),
        (dt * x * spin[1], dt * y * spin[0], inertia[2]),
    )
    after = sub(spin, solve(slopes, scaled(cross(spin, times(inertia, spin)), dt)))
    return not dot(after, times(inertia, after)) <= (1.0 + _SPIN_GAIN) * dot(spin, times(inertia, spin))


@inline
def _keep_spin_energy(body: Row, move: Row, states: Floats) -> None:
    """For a body that touched nothing. pybullet can add energy to a spin, above all that of a body with links."""
    rotation, angular, inertia = quat_at(states, move.state + 3), vec_at(states, move.state + 10), vec(body.inertia)
    before, after = unrotate(quat_at(body.frame, 3), vec(body.angular)), unrotate(rotation, angular)
    allowed, energy = dot(before, times(inertia, before)), dot(after, times(inertia, after))
    if energy > (1.0 + _SPIN_GAIN) * allowed > 0.0:
        put_at(states, move.state + 10, scaled(angular, math.sqrt(allowed / energy)))
        move.rewritten = True


@inline
def _needs_moving(around: Surroundings, row: int, touched: bool, dt: float, group: Ints) -> int:
    """How many bodies must be moved again for this one's sake, which `group` gets. -1 for itself, out of a crowd."""
    bodies, moves, data = around[:3]
    body, move = bodies[row], moves[row]
    if touched and (move.travel > _ROCKING_TRAVEL or body.settling):
        footing = _footing(around, row)
        count = _gather_group(around, row, group) if footing != _WHOLE_CONTACTS else 0
        if count == 1 or (count and footing == _INNER_EDGES and length(vec(body.linear)) * dt > _TRIPPING_TRAVEL):
            return count
    if touched and _spins_up(body, dt):
        return _gather_group(around, row, group) or 1
    if first_fixed_impact(around, row, 0.0, dt, (trusted_depth(body), 0.0)) < dt:
        return _gather_group(around, row, group) or -1
    brisk = move.travel > (_ROCKING_TRAVEL if touched else trusted_depth(body))
    count = _gather_group(around, row, group) if brisk else 0
    for other in group[1:count]:
        depth = _DYNAMIC_DEPTHS * min(trusted_depth(body), trusted_depth(bodies[other]))
        path, other_path = path_of(moves, row, 0.0), path_of(moves, other, 0.0)
        sinks = time_of_impact(data, body, path, bodies[other], other_path, dt, depth, 0.0) < dt
        if sinks and meets(around, row, other):
            return count
    return 0


@inline
def _suspect_those_in_the_way(around: Surroundings, row: int, dt: float) -> None:
    bodies, moves = around[0], around[1]
    centre, half = swept_box(around[2], bodies[row], path_of(moves, row, 0.0), dt, 0.0)
    leaf, other = next_neighbour(around, row, -1, centre, half)
    while leaf >= 0:
        moves[other].suspect |= bodies[other].type == DYNAMIC
        leaf, other = next_neighbour(around, row, leaf, centre, half)


@inline
def _put_place(move: Row, states: Floats, place: Frame) -> None:
    put_at(states, move.state, place[0])
    put_quat_at(states, move.state + 3, place[1])
    move.rewritten = True


@inline
def _finish(body: Row, move: Row, states: Floats, dt: float) -> None:
    """Put the end of a move into `states`, and leave it as the straight way there."""
    start, end = frame(body.frame), frame(move.start)
    _put_place(move, states, end)
    put_at(states, move.state + 7, vec(move.linear))
    put_at(states, move.state + 10, vec(move.angular))
    linear, angular = sub(end[0], start[0]), turn_between(start[1], end[1])
    set_path(move, (start, scaled(linear, 1.0 / dt), scaled(angular, 1.0 / dt)), 0.0)
    move.grouped, move.corrected = False, True


@inline
def _sweep_against_fixed(
    around: Surroundings, rows: Ints, states: Floats, gravity: Floats, dt: float, group: Ints, scratch: Scratch
) -> int:
    """Move again the bodies whose moves were wrong. Counts their impacts."""
    (bodies, moves), noted = around[:2], 0
    bounce_speed = max(_BOUNCE_SPEED, _BOUNCE_FALLS * length(vec(gravity)) * dt)
    for row in range(len(bodies)):
        if moves[row].suspect and bodies[row].type != DYNAMIC:
            _suspect_those_in_the_way(around, row, dt)
    for row in rows:
        if not (moves[row].suspect and bodies[row].continuous) or moves[row].corrected:
            continue
        falling = add_scaled(vec(bodies[row].linear), vec(gravity), dt)
        touched = distance(vec_at(states, moves[row].state + 7), falling) > 1e-9
        count = _needs_moving(around, row, touched, dt, group)
        bodies[row].settling = False
        if count == 0:
            if not touched:
                _keep_spin_energy(bodies[row], moves[row], states)
            continue
        members = group[: abs(count)]
        for member in members:
            body, move = bodies[member], moves[member]
            move.grouped, move.replaced = True, count > 0
            linear, angular = add_scaled(vec(body.linear), vec(gravity), dt), vec(body.angular)
            if not move.replaced:  # What the crowd did to it is in pybullet's velocities.
                linear, angular = vec_at(states, move.state + 7), vec_at(states, move.state + 10)
            set_path(move, (frame(body.frame), linear, angular), 0.0)
            body.settling = count == 1 and body.can_sleep and not body.may_sleep
        noted = move_group(around, members, dt, bounce_speed, scratch, noted)
        for member in members:
            _finish(bodies[member], moves[member], states, dt)
    return noted


@inline
def _meet_dynamic(around: Surroundings, row: int, dt: float) -> None:
    """Note when a fast body meets each dynamic one, in the moves of both, unless they meet another sooner."""
    (bodies, moves, data), path = around[:3], path_of(around[1], row, 0.0)
    centre, half = swept_box(data, bodies[row], path, dt, 0.0)
    leaf, other = next_neighbour(around, row, -1, centre, half)
    while leaf >= 0:
        other_path = path_of(moves, other, 0.0)
        seconds = dynamic_impact(data, bodies[row], path, bodies[other], other_path, dt)
        share = bodies[other].mass / (bodies[row].mass + bodies[other].mass)
        if moves[row].corrected or moves[other].corrected:  # Its move stands, so the other goes along with it.
            share = 1.0 if moves[other].corrected else 0.0
        for each in (row, other):
            if seconds < moves[each].seconds and not moves[each].corrected:
                moves[each].seconds = seconds
                put(moves[each].shared_linear, lerp(path[1], other_path[1], share))
        leaf, other = next_neighbour(around, row, leaf, centre, half)


@inline
def _sweep_against_dynamic(around: Surroundings, rows: Ints, states: Floats, dt: float) -> None:
    """Leave each fast body just inside the first dynamic one in its way, where pybullet finds the contact next time.

    The two keep their velocities, and spend the rest of the substep moving as one.
    """
    bodies, moves = around[:2]
    for row in rows:
        if moves[row].suspect and bodies[row].continuous and moves[row].travel > bodies[row].inner_radius:
            _meet_dynamic(around, row, dt)
    for row in rows:
        move = moves[row]
        if move.seconds < dt:
            time, depth = move.seconds, trusted_depth(bodies[row])
            set_path(move, (path_of(moves, row, time)[0], vec(move.shared_linear), ZERO), time)
            free = first_fixed_impact(around, row, time, dt - time, (depth, 0.0))
            _put_place(move, states, path_of(moves, row, time + free)[0])


@kernel
def sweep(
    bodies: Bodies,
    moves: Moves,
    data: Floats,
    tree: Floats,
    order: Ints,
    apart: Ints,
    rows: Ints,
    states: Floats,
    gravity: Floats,
    dt: float,
    group: Ints,
    manifolds: Manifolds,
    contacts: Contacts,
    impacts: Impacts,
    rewritten: Ints,
) -> tuple[int, int]:
    """Correct the `states` of the dynamic `rows`. Lists and counts the `impacts`, and the rows that are `rewritten`."""
    around, count = (bodies, moves, data, tree, order, apart), 0
    noted = _sweep_against_fixed(around, rows, states, gravity, dt, group, (manifolds, contacts, impacts))
    _sweep_against_dynamic(around, rows, states, dt)
    for row in rows:
        rewritten[count] = row
        count += moves[row].rewritten
    return noted, count
