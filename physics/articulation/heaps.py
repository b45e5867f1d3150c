"""Warm starts for heaps of limp ragdolls.

From nothing, a heap's weight takes many passes to reach the floor. So its contacts and limits start from the impulses
that they had in the last substep, and a few passes put those right.
"""

from poseblend.physics.articulation.equations import Entries, Equations, Locks, System, Tallies, Unknowns, add_impulse
from poseblend.physics.articulation.records import MOST_KEPT, Ragdolls, Touches
from poseblend.physics.bodies.records import DYNAMIC, Bodies
from poseblend.physics.specs import MOST_LINKS
from poseblend.scene.kernel import Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.vectors import ZERO, Vec, cross, dot, put, scaled, vec

SMALLEST_HEAP = 3  # Limp ragdolls that touch.


@inline
def _is_limp(ragdoll: Row) -> bool:
    return bool(ragdoll.passive and not ragdoll.loaded)


@inline
def _leader(ragdolls: Ragdolls, row: int) -> int:
    while ragdolls[row].heap.leader != row:
        heap = ragdolls[row].heap
        row = heap.leader = ragdolls[heap.leader].heap.leader
    return row


@inline
def _find_heaps(ragdolls: Ragdolls, present: Ints, touches: Touches) -> None:
    for row in present:
        ragdolls[row].heap.leader, ragdolls[row].heap.size = row, 1
    for at in range(len(touches)):
        touch = touches[at]
        if touch.other_ragdoll >= 0 and _is_limp(ragdolls[touch.ragdoll]) and _is_limp(ragdolls[touch.other_ragdoll]):
            own, other = _leader(ragdolls, touch.ragdoll), _leader(ragdolls, touch.other_ragdoll)
            if own != other:
                ragdolls[other].heap.leader = own
                ragdolls[own].heap.size += ragdolls[other].heap.size
    for row in present:
        heap = ragdolls[row].heap
        heap.warm = not ragdolls[row].resting and ragdolls[_leader(ragdolls, row)].heap.size >= SMALLEST_HEAP


@inline
def _key(touch: Row, for_first: bool) -> int:
    """Names a touch among those of one of its ragdolls, from substep to substep. It is never 0."""
    if touch.other_ragdoll < 0:
        limb, other, part = touch.limb, 2 * touch.other_body + 1, touch.ordinal
    elif for_first:
        limb, other, part = touch.limb, 2 * touch.other_ragdoll, touch.other_limb
    else:
        limb, other, part = touch.other_limb, 2 * touch.ragdoll, touch.limb
    return int((other * MOST_LINKS + part) * MOST_LINKS + limb + 1)


@inline
def _kept(ragdoll: Row, key: int) -> Vec:
    for at in range(MOST_KEPT):
        if ragdoll.kept_keys[at] == key:
            return vec(ragdoll.kept_impulses[at])
        if ragdoll.kept_keys[at] == 0:
            break
    return ZERO


@inline
def _keep(ragdoll: Row, key: int, impulse: Vec) -> None:
    at = ragdoll.heap.kept
    if ragdoll.heap.warm and at < MOST_KEPT:
        ragdoll.kept_keys[at], ragdoll.heap.kept = key, at + 1
        put(ragdoll.kept_impulses[at], impulse)


@inline
def _is_in_heap(bodies: Bodies, ragdolls: Ragdolls, touch: Row) -> bool:
    """All that yields to it is."""
    if touch.equation < 0 or touch.bounded:
        return False
    first = ragdolls[touch.ragdoll]
    if touch.other_ragdoll < 0:
        return bool(first.heap.warm and bodies[touch.other_body].type != DYNAMIC)
    second = ragdolls[touch.other_ragdoll]
    return bool((first.heap.warm or first.resting) and (second.heap.warm or second.resting))


@inline
def _start(system: System, equation: Row, impulse: float) -> None:
    equation.warm = True
    if impulse != 0.0 and equation.most > 0.0:
        add_impulse(system, equation, impulse)


@kernel
def warm_start(
    equations: Equations,
    entries: Entries,
    unknowns: Unknowns,
    locks: Locks,
    lock_factors: Floats,
    tallies: Tallies,
    bodies: Bodies,
    ragdolls: Ragdolls,
    present: Ints,
    touches: Touches,
) -> None:
    """Once the equations are assembled. `touches` are those of ragdolls."""
    system = System(equations, entries, unknowns, locks, lock_factors, tallies[0])
    _find_heaps(ragdolls, present, touches)
    for row in present:
        ragdoll = ragdolls[row]
        for index in range(1, ragdoll.count if ragdoll.heap.warm else 0):
            limb = ragdoll.limbs[index]
            for axis in range(3):
                if limb.scratch.limits[axis] >= 0:
                    _start(system, equations[limb.scratch.limits[axis]], limb.limit_impulses[axis])
    for at in range(len(touches)):
        touch = touches[at]
        if _is_in_heap(bodies, ragdolls, touch):
            if ragdolls[touch.ragdoll].resting:
                impulse = scaled(_kept(ragdolls[touch.other_ragdoll], _key(touch, False)), -1.0)
            else:
                impulse = _kept(ragdolls[touch.ragdoll], _key(touch, True))
            normal, tangent = vec(touch.normal), vec(touch.tangent)
            parts = max(dot(impulse, normal), 0.0), dot(impulse, tangent), dot(impulse, cross(normal, tangent))
            for part in range(3 if touch.friction > 0.0 else 1):
                _start(system, equations[touch.equation + part], parts[part])


@kernel
def keep_impulses(equations: Equations, ragdolls: Ragdolls, moving: Ints, touches: Touches) -> None:
    """Once the touches have their impulses. A resting ragdoll keeps those that it had, for when it wakes."""
    for row in moving:
        ragdoll = ragdolls[row]
        ragdoll.heap.kept = 0
        ragdoll.kept_keys[:] = 0
        for index in range(1, ragdoll.count):
            limb = ragdoll.limbs[index]
            for axis in range(3):
                at = limb.scratch.limits[axis]
                limb.limit_impulses[axis] = equations[at].impulse if ragdoll.heap.warm and at >= 0 else 0.0
    for at in range(len(touches)):
        touch = touches[at]
        if touch.impulse > 0.0:
            _keep(ragdolls[touch.ragdoll], _key(touch, True), vec(touch.whole_impulse))
            if touch.other_ragdoll >= 0 and touch.other_ragdoll != touch.ragdoll:
                _keep(ragdolls[touch.other_ragdoll], _key(touch, False), scaled(vec(touch.whole_impulse), -1.0))
