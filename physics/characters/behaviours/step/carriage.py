"""How the trunk is carried through a stagger: it crouches, leans and turns with its steps."""

import math

from poseblend.physics.characters.behaviours.step.records import CATCHING, CLOSING, IDLE, JOINING, Steps
from poseblend.physics.characters.behaviours.step.stance import is_swinging, sole_centre
from poseblend.physics.characters.controller.steering import level_part
from poseblend.scene.kernel import Ints, Row, inline, kernel
from poseblend.scene.maths.approximate import way_of
from poseblend.scene.maths.easing import eased, share_of_gap, spring_speed
from poseblend.scene.maths.vectors import (
    add_scaled,
    clamp,
    distance,
    dot,
    length,
    lerp,
    put,
    scaled,
    smoothstep,
    sub,
    unit,
    vec,
)

_FULL_VIGOUR = 1.8  # Leg lengths per second, for a person.
# In seconds, for a person.
_ONSET, _ROUSING, _CALMING, _LEAN_SECONDS, _BOB_SECONDS = 0.1, 0.05, 0.35, 0.12, 0.4
_VEER_SECONDS = 0.07
_PITCHING_SECONDS = 0.35  # A trip pitches it for so long, and wears off over as long again.
_BRACING = 0.4  # It reels from the blow before it hunches.
_CROUCH_FREQUENCY, _RISE_FREQUENCY, _TWIST_FREQUENCY = 8.0, 3.0, 16.0  # rad/s.
_SPREAD, _WIDEST_SPREAD = 0.55, 0.6  # The share of a step that one leg spans, and the most leg lengths of that.
_ALARMING_SLIDE = 0.2  # In leg lengths.
_LEAST_CROUCH, _FULL_CROUCH = 0.02, 0.12  # In leg lengths.
# In radians at full vigour.
_HUNCH, _LEAN_ALONG = 0.25, 0.12
_PITCHING = 0.42  # In a trip or a slip.
_STRIDE_TWIST = 0.3  # For each leg length that one foot is ahead of the other.


@inline
def _twist_of_steps(own: Row) -> float:
    """The pelvis turns ahead of a foot that crosses, and turns back only once the other leg has come past."""
    for side in range(2):
        stride = own.strides[side]
        if is_swinging(own, side):
            share = 1.0 if stride.crossing != 0.0 else smoothstep(2.0 * own.body.feet[side].swing.share - 0.8)
            return float(stride.first_twist + (stride.twist - stride.first_twist) * share)
    return float(own.strides[own.last & 1].twist)


@inline
def _crouch(own: Row, dt: float) -> None:
    """One crouch lasts through all its steps. Hips that rose in between would then drop faster than they can fall."""
    crouch, frequency = (_LEAST_CROUCH + (_FULL_CROUCH - _LEAST_CROUCH) * own.vigour) * own.leg, _CROUCH_FREQUENCY
    if own.mode == CATCHING:
        feet = own.body.feet
        spread = _SPREAD * distance(level_part(vec(feet[0].goal.place)), level_part(vec(feet[1].goal.place))) / own.leg
        crouch = max(crouch, own.leg * (1.0 - math.sqrt(1.0 - min(spread, _WIDEST_SPREAD) ** 2)))
        lowered = max(own.body.drop, 0.0) * (own.weight == 1.0)
        own.sink, own.body.drop = own.sink + lowered, own.body.drop - lowered
        frequency = _CROUCH_FREQUENCY if crouch > own.sink else _RISE_FREQUENCY
    gap = (0.0 if own.mode == JOINING else crouch) - own.sink
    own.sink_speed = spring_speed(gap, own.sink_speed, 0.0, frequency / own.tempo, dt)
    own.sink += own.sink_speed * dt


@inline
def _alarm(own: Row) -> float:
    """Up to 1 as a trip throws its trunk on, and -1 as its feet slide out ahead."""
    if own.mode != CATCHING:
        return 0.0
    if own.has_hurdle:
        return 1.0 - smoothstep(own.time / (_PITCHING_SECONDS * own.tempo) - 1.0)
    return -smoothstep(max(own.strides[0].slid, own.strides[1].slid) / (_ALARMING_SLIDE * own.leg))


@inline
def _carry(own: Row, dt: float) -> None:
    speed, ahead = length(vec(own.velocity)), way_of(own.clip_yaw + own.twist)
    vigour = min(speed * own.tempo / (_FULL_VIGOUR * own.leg), 1.0) if own.mode != CLOSING else 0.0
    vigour = min(vigour, own.vigour) if own.mode == JOINING and own.age > own.time + dt else vigour
    alarm = _alarm(own)
    vigour = max(vigour, abs(alarm))
    own.vigour = eased(own.vigour, vigour, (_ROUSING if vigour > own.vigour else _CALMING) * own.tempo, dt)
    if own.mode == CATCHING:
        put(own.heading, unit(vec(own.velocity), ahead))
    _crouch(own, dt)
    twist = -_STRIDE_TWIST * dot(sub(sole_centre(own, 0), sole_centre(own, 1)), ahead) / own.leg * own.vigour
    twist += _twist_of_steps(own)
    own.twist_speed = spring_speed(
        twist * (own.mode != JOINING) - own.twist, own.twist_speed, 0.0, _TWIST_FREQUENCY / own.tempo, dt
    )
    own.twist += own.twist_speed * dt
    braced = smoothstep(own.age / (_BRACING * own.tempo) - 0.5)
    braced *= 1.0 - max(own.arms[0].reaching, own.arms[1].reaching)  # It keeps its head back from a wall.
    x, _, z = scaled(add_scaled(scaled(ahead, _HUNCH * braced), vec(own.heading), _LEAN_ALONG), own.vigour)
    x, _, z = add_scaled((x, 0.0, z), vec(own.heading), _PITCHING * alarm)
    put(own.lean, lerp(vec(own.lean), (z, 0.0, -x), share_of_gap(_LEAN_SECONDS * own.tempo, dt)))
    own.hips_height = eased(own.hips_height, own.clip_hips[1] - own.floor, _BOB_SECONDS, dt)


@kernel
def carry_trunks(steps: Steps, unsteady: Ints, dt: float) -> None:
    for row in unsteady:
        own = steps[row]
        if own.mode != IDLE:
            rate, joins = dt / (_ONSET * own.tempo), own.mode == JOINING
            own.weight = clamp(own.weight + rate, 0.0, max(1.0 - own.time / own.join_time, 0.0) if joins else 1.0)
            own.flat = clamp(own.flat + (-0.5 * rate if joins else rate), 0.0, own.weight)
            veer = own.veer * (1.0 - smoothstep(own.time / own.lag_time)) if joins and not own.steered else 0.0
            share = 1.0 if joins and own.time >= own.join_time else share_of_gap(_VEER_SECONDS * own.tempo, dt)
            own.turn = (veer - own.turned) * share
            own.turned += own.turn
            _carry(own, dt)
