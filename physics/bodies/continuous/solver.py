"""The impulses at contacts, by projected Gauss-Seidel (Catto, 2005).

The passes have Nesterov's momentum, which restarts when one turns against it (O'Donoghue and Candès, 2015). Without
that a tall stack or a heavy load takes thousands of them.
"""

import math

from poseblend.physics.bodies.continuous.contacts import FIXED, YIELDING, Contacts, slip
from poseblend.physics.bodies.continuous.paths import Moves
from poseblend.physics.bodies.records import Bodies
from poseblend.scene.kernel import Ints, Row, always_inline, inline
from poseblend.scene.maths.matrices import apply, basis, mat, put_mat
from poseblend.scene.maths.poses import NO_SCALE
from poseblend.scene.maths.quaternions import quat_at
from poseblend.scene.maths.vectors import (
    ZERO,
    Vec,
    add,
    add_scaled,
    capped,
    cross,
    dot,
    lerp,
    over,
    perpendicular,
    put,
    rejected,
    scaled,
    sub,
    vec,
)

_PASSES = 80
_SPARE_WORK, _MOST_SPARE_PASSES = 40_000, 320  # A few contacts get more passes, by the first over their count.
_FIRM_PASSES = 60
_MOST_GROWTH = 4.0  # With friction, momentum can make the changes grow. Past this factor it restarts.


@always_inline
def _give(move: Row, arm: Vec, direction: Vec) -> float:
    """The speed that an impulse of 1 N·s along a direction gives a point of a body."""
    lever = cross(arm, direction)
    return float(move.inverse_mass + dot(apply(mat(move.inverse_inertia), lever), lever))


@inline
def weigh(bodies: Bodies, moves: Moves, group: Ints, contacts: Contacts, alike: bool) -> None:
    """Find the masses that the solver uses. If they are to be `alike`, each body has 1 kg."""
    for row in group:
        body, move = bodies[row], moves[row]
        mass, (x, y, z) = 1.0 if alike else body.mass, basis(quat_at(move.start, 3), NO_SCALE)
        inertia = scaled(vec(body.inertia), mass / body.mass)
        move.inverse_mass = 1.0 / mass
        columns = (
            apply((x, y, z), over((x[0], y[0], z[0]), inertia)),
            apply((x, y, z), over((x[1], y[1], z[1]), inertia)),
            apply((x, y, z), over((x[2], y[2], z[2]), inertia)),
        )
        put_mat(move.inverse_inertia, columns)
    for index in range(len(contacts)):
        contact = contacts[index]
        normal, along, sideways = vec(contact.normal), 0.0, 0.0
        across = perpendicular(normal)
        for side in range(2 if contact.firmness == YIELDING else 1):
            move, arm = moves[contact.other if side else contact.body], vec(contact.other_arm if side else contact.arm)
            along += _give(move, arm, normal)
            sideways += _give(move, arm, across) + _give(move, arm, cross(normal, across))
        # One mass for all sideways directions, or friction would steer the body.
        contact.normal_mass, contact.sliding_mass = 1.0 / along, 1.0 / sideways


@always_inline
def _push(move: Row, arm: Vec, impulse: Vec) -> None:
    put(move.linear, add_scaled(vec(move.linear), impulse, move.inverse_mass))
    put(move.angular, add(vec(move.angular), apply(mat(move.inverse_inertia), cross(arm, impulse))))


@always_inline
def add_impulse(moves: Moves, contact: Row, along: float, sideways: Vec) -> None:
    contact.impulse += along
    put(contact.sliding_impulse, add(vec(contact.sliding_impulse), sideways))
    impulse = add_scaled(sideways, vec(contact.normal), along)
    _push(moves[contact.body], vec(contact.arm), impulse)
    if contact.firmness == YIELDING:
        _push(moves[contact.other], vec(contact.other_arm), scaled(impulse, -1.0))


@inline
def _relax(moves: Moves, contacts: Contacts, rough: bool, firmness: int) -> tuple[float, float, float]:
    """One pass over the contacts that are at least this firm.

    Gives the square of the most that it changed the speed of any, the size of all its changes as an energy, and how
    far they go along the trend.
    """
    largest = size = agreement = 0.0
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.firmness < firmness:
            continue
        normal, velocity, sideways = vec(contact.normal), slip(moves, contact), ZERO
        along = max((contact.least_speed - dot(velocity, normal)) * contact.normal_mass, -contact.impulse)
        if along != 0.0:
            add_impulse(moves, contact, along, ZERO)
        before = vec(contact.sliding_impulse)
        if rough and (contact.impulse > 0.0 or before != ZERO):
            wanted = add_scaled(before, rejected(slip(moves, contact), normal), -contact.sliding_mass)
            sideways = sub(capped(wanted, contact.friction * contact.impulse), before)
            add_impulse(moves, contact, 0.0, sideways)
        contact.trend += along
        put(contact.sliding_trend, add(vec(contact.sliding_trend), sideways))
        pressing, rubbing = along / contact.normal_mass, scaled(sideways, 1.0 / contact.sliding_mass)
        largest = max(largest, pressing * pressing, dot(rubbing, rubbing))
        size += pressing * along + dot(rubbing, sideways)
        agreement += pressing * contact.trend + dot(rubbing, vec(contact.sliding_trend))
    return largest, size, agreement


@inline
def _go_on(moves: Moves, group: Ints, contacts: Contacts, share: float) -> None:
    """Repeat a share of all that has changed since the last time."""
    for index in range(len(contacts)):
        contact = contacts[index]
        contact.trend *= share
        contact.impulse += contact.trend
        put(contact.sliding_trend, scaled(vec(contact.sliding_trend), share))
        put(contact.sliding_impulse, add(vec(contact.sliding_impulse), vec(contact.sliding_trend)))
    for row in group:
        move = moves[row]
        linear, angular = vec(move.linear), vec(move.angular)
        if share > 0.0:
            put(move.linear, lerp(linear, vec(move.last_linear), -share))
            put(move.angular, lerp(angular, vec(move.last_angular), -share))
        put(move.last_linear, linear)
        put(move.last_angular, angular)


@inline
def solve(moves: Moves, group: Ints, contacts: Contacts, rough: bool, precision: float, effort: float) -> float:
    """Add to the impulses until every contact parts at its `least_speed` or faster, within `precision` m/s.

    If that does not settle, as under a far heavier body or a press, the firmer contacts have the last word.
    Gives how far from settled it was then: the m/s by which a pass still changed a contact.
    """
    spare = min(_SPARE_WORK // max(len(contacts), 1), _MOST_SPARE_PASSES)
    run, passes = 0, int(effort * _PASSES + max(effort, 1.0) * spare)
    first = least = unsettled = 0.0
    for firmness in range(FIXED + 1):
        for _ in range(passes if firmness == YIELDING else _FIRM_PASSES):
            if firmness == YIELDING:
                _go_on(moves, group, contacts, run / (run + 2.0))
            largest, size, agreement = _relax(moves, contacts, rough and firmness == YIELDING, firmness)
            unsettled = math.sqrt(largest) if firmness == YIELDING else unsettled
            if largest < precision * precision:
                return unsettled
            first, least = first or size, min(least, size) if run else size
            run = run + 1 if agreement > 0.0 and size < _MOST_GROWTH * min(first, least) else 0
    return unsettled
