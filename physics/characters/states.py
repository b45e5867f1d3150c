"""Being hit, recovering, falling and settling."""

import math

from poseblend.physics.articulation.contacts import Touches
from poseblend.physics.bodies.feed import is_within
from poseblend.physics.bodies.records import DYNAMIC, STATIC, Bodies
from poseblend.physics.characters.records import (
    ANIMATED,
    FALLEN,
    FELL,
    GETTING_UP,
    PIN,
    REACTING,
    READY_TO_RISE,
    RECOVERED,
    SETTLED,
    STOPPED,
    STRUCK,
    Links,
    Ragdolls,
)
from poseblend.scene.kernel import Ints, Row, inline, kernel
from poseblend.scene.maths.vectors import ZERO, add_scaled, clamp, distance, dot, length, put, smoothstep, sub, vec

_SHOCK_HOLD, _SHOCK_FADE, _BLEND_OUT = 0.2, 0.7, 0.2  # Seconds, one after the other.
_STAGGER_SECONDS = 0.6  # The time constant with which earlier hits stop counting toward a fall.
_LEAST_BLOW = 0.02  # Impulse over mass, in m/s, under which a contact causes no reaction.
_STILL_SPEED, _STILL_SECONDS = 0.025, 0.35  # In heights per second.
_PAUSE_BEFORE_RISING = 0.5


@inline
def shock_left(ragdoll: Row) -> float:
    return 1.0 - smoothstep((ragdoll.since_hit - _SHOCK_HOLD) / _SHOCK_FADE)


@inline
def rouse(ragdoll: Row) -> None:
    if ragdoll.resting and not ragdoll.stopped:
        ragdoll.resting, ragdoll.still_time = False, 0.0


@inline
def _fall(ragdoll: Row) -> None:
    if ragdoll.state != FALLEN:
        ragdoll.state, ragdoll.settled = FALLEN, False
        ragdoll.adopts |= ragdoll.override < 1.0
        ragdoll.fallen_time = ragdoll.grounded_time = ragdoll.still_time = ragdoll.rise_duration = 0.0
        ragdoll.notices |= FELL


@inline
def _weaken(ragdoll: Row, links: Links, struck: int, speed: float, stagger: float) -> None:
    """`speed` is the impulse over the ragdoll's mass, and `stagger` the part of it that counts toward a fall."""
    if ragdoll.state == FALLEN:
        rouse(ragdoll)
        ragdoll.grounded_time = 0.0 if speed > 0.2 else ragdoll.grounded_time
        return
    left, severity = shock_left(ragdoll), min(math.sqrt(speed / 0.25), 1.0) + 0.3 * min(speed / ragdoll.fall_speed, 1.0)
    for index in range(ragdoll.count):
        limb, nearness = ragdoll.limbs[index], 0.55 ** links[ragdoll.links + struck].hops[index]
        limb.shock = _combined(limb.shock * left, severity * (0.52 + 0.2 * nearness))
    ragdoll.pin_shock = _combined(ragdoll.pin_shock * left, 0.54 * severity)
    ragdoll.since_hit = 0.0
    ragdoll.stagger += stagger
    ragdoll.adopts |= ragdoll.override < 1.0
    if ragdoll.state == ANIMATED:
        ragdoll.state = REACTING
    if ragdoll.stagger > ragdoll.fall_speed or ragdoll.rise_duration > 0.0:
        ragdoll.braced = ragdoll.limbs[0].controls[PIN] > 0.0
        _fall(ragdoll)


@inline
def _combined(old: float, new: float) -> float:
    return min(max(old, new) + 0.15 * min(old, new), 0.85)


@kernel
def weaken(ragdolls: Ragdolls, row: int, links: Links, struck: int, speed: float) -> None:
    _weaken(ragdolls[row], links, struck, speed, speed)


@kernel
def fall(ragdolls: Ragdolls, row: int) -> None:
    _fall(ragdolls[row])


@inline
def _feel(ragdoll: Row, links: Links, index: int, touch: Row, sign: float, approach: float) -> None:
    """Take a contact as a hit. What the character does to itself by walking into things does not stagger it."""
    closing, speed = -dot(vec(touch.velocity), vec(touch.normal)), touch.impulse / ragdoll.mass
    if closing > 0.5 and speed > _LEAST_BLOW and (ragdoll.rise_duration == 0.0 or approach > 2.0):
        if touch.impulse > length(vec(ragdoll.blow)):
            ragdoll.blow_limb = index
            put(ragdoll.blow_point, vec(touch.point))
        put(ragdoll.blow, add_scaled(vec(ragdoll.blow), vec(touch.normal), sign * touch.impulse))
        if ragdoll.state != FALLEN and ragdoll.since_report > 0.3:
            ragdoll.notices |= STRUCK
            ragdoll.since_report = 0.0
        _weaken(ragdoll, links, index, speed, speed * clamp(approach / closing, 0.0, 1.0))


@kernel
def feel_touches(ragdolls: Ragdolls, present: Ints, links: Links, bodies: Bodies, touches: Touches) -> None:
    for row in present:
        if not ragdolls[row].notices & STRUCK:
            put(ragdolls[row].blow, ZERO)
        for index in range(ragdolls[row].count):
            ragdolls[row].limbs[index].grounded = False
    for at in range(len(touches)):
        touch = touches[at]
        if touch.impulse <= 0.0 or touch.ragdoll == touch.other_ragdoll:
            continue
        ragdoll, approach = ragdolls[touch.ragdoll], dot(vec(touch.other_velocity), vec(touch.normal))
        ragdoll.limbs[touch.limb].grounded = True
        if touch.other_ragdoll >= 0:
            ragdolls[touch.other_ragdoll].limbs[touch.other_limb].grounded = True
            _feel(ragdoll, links, touch.limb, touch, 1.0, approach)
            _feel(
                ragdolls[touch.other_ragdoll],
                links,
                touch.other_limb,
                touch,
                -1.0,
                -dot(vec(touch.velocity), vec(touch.normal)) - approach,
            )
            continue
        kind, underfoot = bodies[touch.other_body].type, touch.normal[1] > 0.7
        if underfoot and kind != DYNAMIC:
            ragdoll.floor = touch.other_point[1]
            put(ragdoll.floor_velocity, vec(touch.other_velocity))
        elif (kind == DYNAMIC and not (underfoot and links[ragdoll.links + touch.limb].foot)) or (
            kind != STATIC and approach > 0.5
        ):
            _feel(ragdoll, links, touch.limb, touch, 1.0, approach)


@inline
def _lie(ragdoll: Row, dt: float) -> None:
    ragdoll.fallen_time += dt
    speed, grounded = 0.0, ragdoll.resting
    for index in range(ragdoll.count):
        limb = ragdoll.limbs[index]
        own = length(sub(vec(limb.linear), vec(ragdoll.floor_velocity))) / ragdoll.height
        own = (own + 0.02 * length(vec(limb.angular))) * (
            1.0 - smoothstep(ragdoll.grounded_time - 2.7) if index else 1.0
        )
        speed, grounded = max(speed, own), grounded or limb.grounded
    ragdoll.grounded_time = ragdoll.grounded_time + dt if grounded else max(ragdoll.grounded_time - 2.0 * dt, 0.0)
    # The longer it has lain, the less is asked, and in the end only of the hips: a rocking hand cannot keep it awake.
    patience = 1.0 + 5.0 * smoothstep(0.5 * (ragdoll.grounded_time - 1.5))
    ragdoll.still_time = ragdoll.still_time + dt if grounded and speed < _STILL_SPEED * patience else 0.0
    if ragdoll.still_time > _STILL_SECONDS:
        if not ragdoll.settled:
            ragdoll.settled = True
            ragdoll.notices |= SETTLED
        if not ragdoll.resting and vec(ragdoll.floor_velocity) == ZERO:
            freeze(ragdoll)
        if ragdoll.auto_get_up and ragdoll.still_time > _STILL_SECONDS + _PAUSE_BEFORE_RISING:
            ragdoll.notices |= READY_TO_RISE


@inline
def freeze(ragdoll: Row) -> None:
    ragdoll.resting = True
    for index in range(ragdoll.count):
        put(ragdoll.limbs[index].linear, ZERO)
        put(ragdoll.limbs[index].angular, ZERO)


@inline
def _recover(ragdoll: Row) -> None:
    hips = ragdoll.limbs[0]
    if distance(vec(hips.frame), vec(hips.target)) > ragdoll.fall_distance:
        _fall(ragdoll)
    elif not ragdoll.adopts:
        ragdoll.override = 1.0 - smoothstep((ragdoll.since_hit - _SHOCK_HOLD - _SHOCK_FADE) / _BLEND_OUT)
        if ragdoll.override == 0.0 and ragdoll.state != GETTING_UP:
            ragdoll.state = ANIMATED
            ragdoll.notices |= RECOVERED


@kernel
def update_states(ragdolls: Ragdolls, present: Ints, dt: float, bounds: float) -> None:
    for row in present:
        ragdoll = ragdolls[row]
        ragdoll.since_hit += dt
        ragdoll.since_report += dt
        ragdoll.stagger *= math.exp(-dt / _STAGGER_SECONDS)
        if not is_within(vec(ragdoll.limbs[0].frame), bounds):
            if not ragdoll.stopped:
                _fall(ragdoll)
                ragdoll.notices |= STOPPED
            ragdoll.stopped = ragdoll.adopts = True  # It goes back to the pose that was last shown.
            freeze(ragdoll)
        elif ragdoll.state == FALLEN:
            _lie(ragdoll, dt)
        elif ragdoll.override > 0.0:
            _recover(ragdoll)
