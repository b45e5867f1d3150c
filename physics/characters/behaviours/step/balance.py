"""The body as a linear inverted pendulum.

A mass at `c`, over a point of pressure `p`, accelerates by `ω² (c - p)`. It comes to rest over its capture point
`c + v / ω` if it can press there, and otherwise has to step. The hips' pin follows that mass, so it does only what the
feet could have done.
"""

import math

from poseblend.physics.articulation.records import Ragdolls
from poseblend.physics.characters.behaviours.step.placement import (
    aim_step,
    choose_foot,
    easing_of,
    is_crossed,
    room_at_wall,
    short_of_wall,
)
from poseblend.physics.characters.behaviours.step.records import (
    CATCHING,
    CLOSING,
    ICY,
    IDLE,
    JOINING,
    SLIPPED,
    Steps,
    announce,
)
from poseblend.physics.characters.behaviours.step.recovery import close_stance, join_clip, start_closing
from poseblend.physics.characters.behaviours.step.stance import (
    SWING_SECONDS,
    is_swinging,
    lift_foot,
    on_support,
    size_of,
    sole_centre,
    stubbiness_of,
)
from poseblend.physics.characters.controller.steering import level_part
from poseblend.physics.characters.records import Characters
from poseblend.physics.characters.states import knock_down
from poseblend.scene.kernel import Ints, Row, inline, kernel
from poseblend.scene.maths.easing import share_of_gap
from poseblend.scene.maths.vectors import (
    ZERO,
    Vec,
    add,
    add_scaled,
    capped,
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

_MASS_HEIGHT, _LEAST_MASS_HEIGHT = 1.05, 0.45  # In leg lengths, and in heights.
_OFFSET_SECONDS = 0.05  # The time constant with which the hips make way for what the rest of the body does.
_COMMITTED, _UNDECIDED = 0.8, 0.35  # Shares of a swing: after which it keeps its aim, and its side of the other leg.
_HURRY, _FULL_HURRY = 0.15, 3.0  # A swing is this share shorter, at so many leg lengths per second.
# In leg lengths.
_CAUGHT = 0.02  # From the capture point to its support.
_LEFT_BEHIND = 0.6  # A foot that is further from the centre of mass leaves the ground, even if the other is off it.
_TOPPLED, _SLID_AWAY = 0.6, 0.55  # It falls when it is so far from its only foot, and from one that slides.
_OVERRUN = 0.3  # Or so far past the one that has just landed.
_LEASH = 0.2  # The most that the hips get ahead of the simulated ones.
_SLIP = 0.05  # A slide that is reported.

# It falls at so many leg lengths per second over its pace: at first, less with each step, and at the least.
_RUNAWAY, _TIRING, _LEAST_RUNAWAY = 3.6, 0.45, 1.3
_MOST_STEPS = 16
_LEG_LIGHTNESS = 1.5  # How many times as readily as the body a foot is driven out over ice.
_BRAKING = 0.2  # The share of its weight that a leg which lands ahead bears besides.
_CARTOONS_BRAKING = 0.7
_RUNNERS_BRAKING, _RUNNING = (
    1.8,
    1.6,
)  # A runner lands with so many weights besides its own, from these m/s to twice that.
_SPLITTING, _HELD_TOGETHER = 6.0, 0.15  # Per s²: feet on ice part by their distance from it, past these leg lengths.
_LONGEST_GLIDE, _SWEPT_AWAY = 0.6, 0.6  # After so many leg lengths, a foot goes from under it at this share of gravity.
_STUCK = 0.03  # m/s.
_ARM_ROOM, _ARM_BRAKING = 0.2, 1.5  # A wall brakes it over so many heights, by so many times gravity at most.


@inline
def _planted(own: Row, side: int) -> int:
    """That side, or the other if it swings."""
    return 1 - side if is_swinging(own, side) else side


@inline
def _slide(own: Row, characters: Characters, row: int, demand: Vec, gravity: float, dt: float) -> Vec:
    """Gives the acceleration that friction allows. On ice, what is asked beyond that drives the feet out."""
    first, second = own.strides[_planted(own, 0)], own.strides[_planted(own, 1)]
    friction = max(first.friction, second.friction)
    gliding = lerp(vec(first.slide), vec(second.slide), 0.5)
    given = scaled(unit(gliding, ZERO), -friction * gravity) if gliding != ZERO else capped(demand, friction * gravity)
    for side in range(2):
        stride, foot = own.strides[side], own.body.feet[side]
        slide = add_scaled(vec(stride.slide), add_scaled(given, sub(given, demand), _LEG_LIGHTNESS), dt)
        apart = sub(sole_centre(own, side), vec(own.centre))
        slide = add_scaled(slide, sub(apart, capped(apart, _HELD_TOGETHER * own.leg)), _SPLITTING * dt / own.tempo**2)
        if stride.slid > _LONGEST_GLIDE * own.leg:
            slide = add_scaled(slide, unit(slide, ZERO), _SWEPT_AWAY * gravity * dt)
        holds = length(demand) <= friction * gravity and (
            length(vec(stride.slide)) < _STUCK or dot(slide, vec(stride.slide)) < 0.0
        )
        if is_swinging(own, side) or friction >= ICY or holds:
            slide = ZERO
        elif vec(stride.slide) == ZERO:
            slide = scaled(sub(given, demand), _LEG_LIGHTNESS * dt)
        put(stride.slide, slide)
        put(foot.now.place, add_scaled(vec(foot.now.place), slide, dt))
        before, stride.slid = stride.slid, stride.slid + length(slide) * dt
        if before < _SLIP * own.leg <= stride.slid:
            announce(own, characters, row, side, SLIPPED)
    return given


@inline
def _brake_at_wall(own: Row, gravity: float, dt: float) -> None:
    room, out = room_at_wall(own, vec(own.centre)), vec(own.wall_normal)
    closing = -dot(vec(own.velocity), out)
    if closing > 0.0 and room < _ARM_ROOM * size_of(own):
        loss = min(0.5 * closing * closing / max(room, 1e-9), _ARM_BRAKING * gravity) * dt
        put(own.velocity, add_scaled(vec(own.velocity), out, min(loss, closing)))


@inline
def _swing_seconds(own: Row) -> float:
    speed = length(vec(own.velocity)) * own.tempo / own.leg
    return float(SWING_SECONDS * own.tempo * (1.0 - _HURRY * smoothstep(speed / _FULL_HURRY - 0.3)))


@inline
def _is_lost(own: Row, way: Vec) -> bool:
    """Whether no step can save it any more."""
    centre, topples = vec(own.centre), False
    for side in range(2):
        other = own.strides[1 - side]
        is_alone = is_swinging(own, 1 - side) and (other.over_void or other.wait > 0.0)
        if not is_swinging(own, side) and (is_alone or own.strides[side].slid > _SLIP * own.leg):
            topples |= distance(centre, sole_centre(own, side)) > (_TOPPLED if is_alone else _SLID_AWAY) * own.leg
    has_landed = own.last >= 0 and not (is_swinging(own, 0) or is_swinging(own, 1))
    is_past = has_landed and dot(sub(centre, on_support(own, centre)), way) > _OVERRUN * own.leg
    is_spent, most = own.steps > _MOST_STEPS, max(_RUNAWAY - _TIRING * own.steps, _LEAST_RUNAWAY)
    leg = math.sqrt(own.leg * max(own.leg, 0.5 * size_of(own)))  # A cartoon's counts for more than it is.
    runs_away = length(vec(own.velocity)) > own.pace + most * leg / own.tempo
    return bool(topples or is_past or ((is_spent or runs_away) and not own.sturdy))


@inline
def _catch(own: Row, characters: Characters, row: int, gravity: float, dt: float) -> None:
    omega = math.sqrt(gravity / max(_MASS_HEIGHT * own.leg, _LEAST_MASS_HEIGHT * size_of(own)))
    gliding = lerp(vec(own.strides[_planted(own, 0)].slide), vec(own.strides[_planted(own, 1)].slide), 0.5)
    centre, velocity = vec(own.centre), sub(vec(own.velocity), gliding)
    point, way = short_of_wall(own, add_scaled(centre, velocity, 1.0 / omega)), unit(velocity, ZERO)
    stands = not (is_swinging(own, 0) or is_swinging(own, 1))
    is_caught = stands and distance(on_support(own, point), point) < _CAUGHT * own.leg and not is_crossed(own)
    if is_caught and gliding == ZERO:
        start_closing(own, point)
    elif _is_lost(own, way):
        knock_down(characters[row])
    elif stands and not is_caught:
        lift_foot(own, choose_foot(own, _swing_seconds(own), omega), _swing_seconds(own))
    for side in range(2):
        other, swing = own.strides[1 - side], own.body.feet[side].swing
        is_left = dot(sub(centre, sole_centre(own, side)), way) > _LEFT_BEHIND * own.leg
        if is_left and not swing.under_way and is_swinging(own, 1 - side) and not other.over_void and other.wait == 0.0:
            lift_foot(own, side, _swing_seconds(own))
        if swing.under_way and swing.share < _COMMITTED:
            seconds = own.strides[side].wait + (1.0 - swing.share) * own.strides[side].duration
            aim_step(own, side, seconds, omega, swing.share < _UNDECIDED)
    if not (is_swinging(own, 0) and is_swinging(own, 1)):
        demand = scaled(sub(centre, on_support(own, point)), omega * omega)
        if not (own.strides[0].over_void or own.strides[1].over_void):
            demand = add_scaled(demand, way, -easing_of(own) * max(dot(demand, way), 0.0))
        braking = max(_RUNNERS_BRAKING * smoothstep(own.pace / _RUNNING - 1.0), _CARTOONS_BRAKING * stubbiness_of(own))
        braking = _BRAKING + braking * smoothstep(length(velocity) / _RUNNING)
        demand = add_scaled(demand, way, braking * min(dot(demand, way), 0.0))
        put(own.velocity, add_scaled(vec(own.velocity), _slide(own, characters, row, demand, gravity, dt), dt))


@kernel
def keep_balance(
    steps: Steps, characters: Characters, ragdolls: Ragdolls, unsteady: Ints, gravity: float, dt: float
) -> None:
    """Move the pendulum on, lift and aim the feet, and work out the clip's `shift`."""
    for row in unsteady:
        own, character = steps[row], characters[row]
        if own.mode == IDLE:
            continue
        hips = level_part(vec(ragdolls[row].limbs[0].frame))
        if own.age > 0.0:
            offset = sub(level_part(vec(character.senses.centre)), hips)
            put(own.offset, lerp(vec(own.offset), offset, share_of_gap(_OFFSET_SECONDS, dt)))
        own.age, own.time = own.age + dt, own.time + dt
        if own.mode == CATCHING:
            _catch(own, characters, row, gravity, dt)
        elif own.mode == CLOSING:
            close_stance(own, dt)
        if own.mode == JOINING:
            join_clip(own, character, dt)
            continue
        if own.at_wall:
            _brake_at_wall(own, gravity, dt)
        ahead = sub(sub(vec(own.centre), vec(own.offset)), hips)
        centre = add(sub(vec(own.centre), ahead), capped(ahead, _LEASH * own.leg))
        put(own.centre, add_scaled(centre, vec(own.velocity), dt))
        put(own.shift, level_part(sub(sub(vec(own.centre), vec(own.offset)), vec(own.clip_hips))))
        character.senses.off_balance = True
