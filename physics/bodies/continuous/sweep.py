"""The kernel that checks pybullet's moves, and corrects them.

pybullet looks for contacts only where a body starts a substep, and finds at most one new point on each triangle or
curved shape. So a fast or thin body can end up inside or beyond what it met, and a sliding one trips on a mesh's
inner edges. Such a body is moved again, together with those that it touches. Every other move is left as it is.
"""

from poseblend.physics.bodies.continuous.checks import (
    gather_group,
    hangs_on_joints,
    is_sturdy,
    is_wrong,
    keep_spin_energy,
)
from poseblend.physics.bodies.continuous.contacts import Contacts
from poseblend.physics.bodies.continuous.groups import list_group_contacts, move_group
from poseblend.physics.bodies.continuous.impacts import move_alone
from poseblend.physics.bodies.continuous.loads import Loads
from poseblend.physics.bodies.continuous.manifolds import Manifolds
from poseblend.physics.bodies.continuous.paths import (
    Moves,
    Surroundings,
    first_fixed_impact,
    next_neighbour,
    path_of,
    set_path,
    swept_box,
    trusted_depth,
)
from poseblend.physics.bodies.continuous.response import Impacts
from poseblend.physics.bodies.records import DYNAMIC, Bodies
from poseblend.scene.kernel import Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import frame
from poseblend.scene.maths.quaternions import put_quat_at, turn_between
from poseblend.scene.maths.vectors import add_scaled, distance, length, put_at, scaled, sub, vec, vec_at

_BOUNCE_SPEED = 0.2  # m/s under which nothing bounces, as in pybullet.
_BOUNCE_FALLS = 1.2  # Nor does what is slower than this many substeps of falling.


@inline
def _suspect_those_in_the_way(around: Surroundings, row: int, dt: float) -> None:
    bodies, moves = around[0], around[1]
    centre, half = swept_box(around[2], bodies[row], path_of(moves, row, 0.0), dt, 0.0)
    leaf, other = next_neighbour(around, row, -1, centre, half)
    while leaf >= 0:
        moves[other].suspect |= bodies[other].type == DYNAMIC
        leaf, other = next_neighbour(around, row, leaf, centre, half)


@inline
def _finish(body: Row, move: Row, states: Floats, dt: float) -> None:
    """Put the end of a move into `states`, and leave it as the straight way there."""
    start, end = frame(body.frame), frame(move.start)
    put_at(states, move.state, end[0])
    put_quat_at(states, move.state + 3, end[1])
    put_at(states, move.state + 7, vec(move.linear))
    put_at(states, move.state + 10, vec(move.angular))
    linear, angular = sub(end[0], start[0]), turn_between(start[1], end[1])
    set_path(move, (start, scaled(linear, 1.0 / dt), scaled(angular, 1.0 / dt)), 0.0)
    move.grouped, move.corrected, move.rewritten = False, True, True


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
    effort: float,
    group: Ints,
    manifolds: Manifolds,
    contacts: Contacts,
    impacts: Impacts,
    last_loads: Loads,
    loads: Loads,
    rewritten: Ints,
) -> tuple[int, int, int]:
    """Correct the `states` of the dynamic `rows`. Lists and counts the `impacts`, `loads` and rows `rewritten`."""
    around, scratch, noted, kept = (bodies, moves, data, tree, order, apart), (manifolds, contacts, impacts), 0, 0
    bounce_speed = max(_BOUNCE_SPEED, _BOUNCE_FALLS * length(vec(gravity)) * dt)
    for index in range(len(last_loads) - 1, -1, -1):
        moves[last_loads[index].body].first_load = index
    for row in range(len(bodies)):
        if moves[row].suspect and bodies[row].type != DYNAMIC:
            _suspect_those_in_the_way(around, row, dt)
    for row in rows:
        if not (moves[row].suspect and (bodies[row].continuous or bodies[row].settling)) or moves[row].corrected:
            continue
        falling = add_scaled(vec(bodies[row].linear), vec(gravity), dt)
        touched = distance(vec_at(states, moves[row].state + 7), falling) > 1e-9
        if not is_wrong(around, row, touched, dt):
            if not touched:
                keep_spin_energy(bodies[row], moves[row], states)
            continue
        members = group[: gather_group(around, row, dt, group)]
        lone = len(members) == 1 and not moves[row].crowded
        if len(members) > 1:
            left = hangs_on_joints(around, members) or (effort == 1.0 and is_sturdy(around, members))
            count = -1 if left else list_group_contacts(around, members, vec(gravity), dt, scratch)
            if count >= 0:
                both = last_loads, loads
                noted, kept = move_group(around, members, count, dt, bounce_speed, effort, scratch, both, (noted, kept))
            for member in members:
                moves[member].replaced, moves[member].crowded, moves[member].grouped = count >= 0, count < 0, False
                if count >= 0:
                    _finish(bodies[member], moves[member], states, dt)
        for index, member in enumerate(members):  # Whatever the others do to a body, floors and walls hold.
            body, move = bodies[member], moves[member]
            linear, angular = vec_at(states, move.state + 7), vec_at(states, move.state + 10)
            if lone:
                linear, angular, move.replaced = falling, vec(body.angular), True
            if lone or (
                body.continuous and first_fixed_impact(around, member, 0.0, dt, (trusted_depth(body), 0.0)) < dt
            ):
                set_path(move, (frame(body.frame), linear, angular), 0.0)
                noted = move_alone(around, members[index : index + 1], dt, bounce_speed, scratch, noted)
                _finish(body, move, states, dt)
            move.grouped, body.settling = False, body.settling and not move.crowded
    count = 0
    for row in rows:
        rewritten[count] = row
        count += moves[row].rewritten
    return noted, kept, count
