"""Contacts as equations."""

import math

from poseblend.physics.articulation.equations import System, begin, has_room, weigh
from poseblend.physics.articulation.jacobians import append_limb, merge_trunk
from poseblend.physics.articulation.records import Links, Ragdolls
from poseblend.physics.articulation.rigid import append_body
from poseblend.physics.bodies.records import Bodies
from poseblend.scene.kernel import Floats, Row, inline
from poseblend.scene.maths.vectors import ZERO, Vec, add_scaled, cross, perpendicular, put, rejected, scaled, unit, vec

_SKIN = 0.001  # Metres of overlap that are left alone, so that a resting body is not nudged for ever.
_RECOVERY = 0.6  # The share of a deeper overlap that is pushed out in one substep.
_LEAST_LEVERAGE = 0.5  # Limbs that resist parting like twice the whole mass meet at a joint, which cannot part them.
_FORCE_PER_LEVERAGE = 20.0  # N for each kg of a loaded ragdoll, and each unit of leverage beyond that.
_TANGLE_PUSH = 3.0  # The most that two limbs of one ragdoll push each other by, in multiples of their recovery speed.


@inline
def _along(
    system: System,
    bodies: Bodies,
    ragdolls: Ragdolls,
    links: Links,
    factors: Floats,
    touch: Row,
    equation: Row,
    direction: Vec,
) -> float:
    """Make `equation` one on the sides' relative speed. Gives the part of that speed that nothing can change."""
    against, fixed = scaled(direction, -1.0), 0.0
    if touch.ragdoll >= 0:
        append_limb(
            system, equation, ragdolls[touch.ragdoll], links, factors, touch.limb, vec(touch.point), direction, ZERO
        )
    else:
        fixed += append_body(system, equation, bodies[touch.body], vec(touch.point), direction, ZERO)
    split = equation.end
    if touch.other_ragdoll >= 0:
        append_limb(
            system,
            equation,
            ragdolls[touch.other_ragdoll],
            links,
            factors,
            touch.other_limb,
            vec(touch.other_point),
            against,
            ZERO,
        )
    else:
        fixed += append_body(system, equation, bodies[touch.other_body], vec(touch.other_point), against, ZERO)
    merge_trunk(system, equation, split)
    weigh(system, equation)
    return fixed


@inline
def add_contact(
    system: System, bodies: Bodies, ragdolls: Ragdolls, links: Links, factors: Floats, touch: Row, dt: float
) -> None:
    touch.equation = system.tally.equations if has_room(system, 3) else -1
    if touch.equation < 0:
        return
    normal, gap = vec(touch.normal), touch.gap + touch.slack
    equation = begin(system)
    fixed = _along(system, bodies, ragdolls, links, factors, touch, equation, normal)
    equation.low = -max(gap, 0.0) / dt - fixed  # It may close the gap, and no more.
    equation.push_low = min(-_RECOVERY * (gap + _SKIN) / dt, touch.recovery) if gap < -_SKIN else -max(gap, 0.0) / dt
    if touch.ragdoll >= 0 and touch.ragdoll == touch.other_ragdoll:  # Tangled limbs must not lever a joint apart.
        ragdoll = ragdolls[touch.ragdoll]
        leverage = equation.weight * ragdoll.mass
        if leverage < _LEAST_LEVERAGE:
            equation.most, equation.push_low = 0.0, -math.inf
        elif ragdoll.loaded:  # A load can hold it right at that bound, where it would chatter if it set in at once.
            equation.most = _FORCE_PER_LEVERAGE * ragdoll.mass * (leverage - _LEAST_LEVERAGE) * dt
        equation.most_push = min(_TANGLE_PUSH * touch.recovery / equation.weight, equation.most)
    if touch.bounded:
        equation.most, equation.push_low = touch.most, -math.inf
    if touch.friction > 0.0:
        # With one direction along the slide, two bounds make a fair cone.
        tangent = unit(rejected(vec(touch.velocity), normal), perpendicular(normal))
        put(touch.tangent, tangent)
        for direction in (tangent, cross(normal, tangent)):
            equation = begin(system)
            fixed = _along(system, bodies, ragdolls, links, factors, touch, equation, direction)
            equation.low = equation.high = -fixed
            equation.normal, equation.most = touch.equation, touch.friction
            if touch.ragdoll < 0 and not touch.repeated:  # A load goes along when its support's joints are closed.
                equation.push_low = equation.push_high = 0.0


@inline
def note_impulse(system: System, touch: Row) -> None:
    """Once the equations are solved."""
    normal, at = vec(touch.normal), touch.equation
    touch.impulse = system.equations[at].impulse if at >= 0 else 0.0
    whole = scaled(normal, touch.impulse)
    if at >= 0 and touch.friction > 0.0:
        whole = add_scaled(whole, vec(touch.tangent), system.equations[at + 1].impulse)
        whole = add_scaled(whole, cross(normal, vec(touch.tangent)), system.equations[at + 2].impulse)
    put(touch.whole_impulse, whole)
