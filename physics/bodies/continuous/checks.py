"""Whether pybullet moved a body wrongly, and which others must then be moved again with it."""

import math

from poseblend.physics.bodies.continuous.manifolds import MARGIN
from poseblend.physics.bodies.continuous.paths import (
    Surroundings,
    next_neighbour,
    outer_radius,
    path_of,
    swept_box,
    time_of_impact,
    trusted_between,
)
from poseblend.physics.bodies.records import DYNAMIC, STATIC
from poseblend.physics.geometry.distance import BOX, header_of
from poseblend.physics.geometry.support import is_ball, next_part
from poseblend.scene.kernel import Floats, Ints, Row, inline
from poseblend.scene.maths.matrices import solve
from poseblend.scene.maths.poses import frame, to_inner
from poseblend.scene.maths.quaternions import quat_at, unrotate
from poseblend.scene.maths.vectors import ZERO, cross, dot, length, put_at, scaled, sub, times, vec, vec_at

_ROCKING_TRAVEL = 0.0005  # Metres in a substep, past which pybullet's partial contacts rock a body.
_SAFE_TURN = 0.3  # Radians in a substep.
_SPIN_GAIN = 1e-6  # The share of its energy that a spin may gain in a substep.
_CONTACT_REACH = 0.02  # The share of a body's outer radius within which pybullet makes contacts.
_LARGE_GROUP = 32  # Bodies. More cost several times as much to move again as pybullet took for them.
_THIN, _MOST_MASS_RATIO = 0.05, 20.0  # An inner radius in metres, and a ratio, past which pybullet mixes up a pile.

# How pybullet fares with the static parts around a body.
_WHOLE_CONTACTS, _PARTIAL_CONTACTS, _INNER_EDGES = range(3)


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
def keep_spin_energy(body: Row, move: Row, states: Floats) -> None:
    """For a body that touched nothing. pybullet can add energy to a spin, above all that of a body with links."""
    rotation, angular, inertia = quat_at(states, move.state + 3), vec_at(states, move.state + 10), vec(body.inertia)
    before, after = unrotate(quat_at(body.frame, 3), vec(body.angular)), unrotate(rotation, angular)
    allowed, energy = dot(before, times(inertia, before)), dot(after, times(inertia, after))
    if energy > (1.0 + _SPIN_GAIN) * allowed > 0.0:
        put_at(states, move.state + 10, scaled(angular, math.sqrt(allowed / energy)))
        move.rewritten = True


@inline
def is_wrong(around: Surroundings, row: int, touched: bool, dt: float) -> bool:
    """Whether pybullet's move of a body cannot stand. `touched` is whether it did anything but fall."""
    bodies, moves, data = around[:3]
    body, move, path = bodies[row], moves[row], path_of(moves, row, 0.0)
    if not move.crowded:
        if body.settling or (touched and move.travel > _ROCKING_TRAVEL and _footing(around, row) != _WHOLE_CONTACTS):
            return True
        if touched and _spins_up(body, dt):
            return True
    centre, half = swept_box(data, body, path, dt, 0.0)
    leaf, other = next_neighbour(around, row, -1, centre, half)
    while leaf >= 0:
        depth, dynamic = trusted_between(body, bodies[other]), bodies[other].type == DYNAMIC
        seen = other < row and moves[other].suspect and bodies[other].continuous and not moves[other].corrected
        other_path, skipped = path_of(moves, other, 0.0), dynamic and (seen or move.crowded)
        if not skipped and time_of_impact(data, body, path, bodies[other], other_path, dt, depth, 0.0) < dt:
            return True
        leaf, other = next_neighbour(around, row, leaf, centre, half)
    return False


@inline
def gather_group(around: Surroundings, first: int, dt: float, group: Ints) -> int:
    """List and count a body and the dynamic ones that it touches on its way, in turn. It marks them as `grouped`."""
    bodies, moves, data = around[:3]
    group[0], count, done, moves[first].grouped = first, 1, 0, True
    while done < count and not moves[first].crowded:
        row = group[done]
        body, path = bodies[row], path_of(moves, row, 0.0)
        done += 1
        centre, half = swept_box(data, body, path, dt, _contact_reach(body))
        leaf, other = next_neighbour(around, row, -1, centre, half)
        while leaf >= 0:
            move = moves[other]
            if bodies[other].type == DYNAMIC and not (move.grouped or move.corrected or move.crowded):
                reach = min(_contact_reach(body), _contact_reach(bodies[other]))
                if time_of_impact(data, body, path, bodies[other], path_of(moves, other, 0.0), dt, -reach, 0.0) < dt:
                    group[count], move.grouped = other, True
                    count += 1
            leaf, other = next_neighbour(around, row, leaf, centre, half)
    return count


@inline
def is_sturdy(around: Surroundings, group: Ints) -> bool:
    """Whether a group is a large pile that pybullet keeps apart well enough: thick, slow, alike, and on no mesh."""
    (bodies, moves), lightest, heaviest = around[:2], math.inf, 0.0
    if len(group) <= _LARGE_GROUP:
        return False
    for row in group:
        body, move = bodies[row], moves[row]
        lightest, heaviest = min(lightest, body.mass), max(heaviest, body.mass)
        pushed = not body.may_sleep and (vec(body.linear) != ZERO or vec(body.angular) != ZERO)
        if pushed and vec(move.linear) == ZERO:  # It has links, and woke late.
            return False
        if body.inner_radius < max(_THIN, move.travel) or _footing(around, row) == _INNER_EDGES:
            return False
    return heaviest < _MOST_MASS_RATIO * lightest


@inline
def hangs_on_joints(around: Surroundings, group: Ints) -> bool:
    """Whether a group is better left to the joints' solver. Ours takes every body to be free, and would fight it."""
    (bodies, moves), jointed = around[:2], False
    for row in group:
        jointed |= moves[row].jointed
    for row in group[: len(group) if jointed else 0]:
        fast = moves[row].travel > bodies[row].inner_radius and not moves[row].jointed
        if fast or _footing(around, row) == _INNER_EDGES:
            return False
    return jointed
