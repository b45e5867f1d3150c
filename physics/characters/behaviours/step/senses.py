"""What upsets a character's balance: blows and pushes, something that catches a foot, and a floor with no grip."""

import math

from poseblend.physics.articulation.collisions import FLOOR_SLOPE
from poseblend.physics.articulation.records import Links, Ragdolls, Touches
from poseblend.physics.characters.behaviours.step.records import CATCHING, CLOSING, ICY, IDLE, JOINING, Steps
from poseblend.physics.characters.controller.steering import level_part
from poseblend.physics.characters.records import WEIGHT, Blows, Characters
from poseblend.physics.characters.states import ANIMATED, REACTING
from poseblend.scene.kernel import Ints, Row, inline, kernel
from poseblend.scene.maths.vectors import ZERO, add, add_scaled, dot, length, put, scaled, sub, unit, vec

ANKLE_SPEED = 0.25  # m/s for each square root of a metre of height. Ankles and trunk take a lesser shove.

_MEMORY = 0.25  # Seconds: the time constant with which a shove that took no step is forgotten.
_STILL = 0.05  # m/s. What moves more slowly only resists.
_MOSTLY_SIMULATED = 0.5  # A `physics_weight`.
_HELD_BACK, _HELD_BACK_STEPPING = 0.03, 0.09  # Heights that a caught foot is behind its place.
_ONE_TRIP = 0.5  # Seconds, for a person, in which a foot is not caught anew.
_SWINGING = 0.4  # Heights per second.
_NEAR_FLOOR, _FLUSH = 0.02, 0.001  # Heights.
_GRIP_PER_SPEED = 0.13  # The friction that a heel strike takes, for each m/s. People need 0.18 to walk.
_HEEL_STRIKE = 0.06  # Heights that a foot is ahead of the centre of mass.


@kernel
def feel_blows(steps: Steps, blows: Blows) -> None:
    for at in range(len(blows)):
        steps[blows[at].character].blows += blows[at].incoming


@inline
def _note_floor(stride: Row, touch: Row, flush: float) -> None:
    """The top one counts. Of two that are flush, such as ice laid into the ground, the slicker does."""
    if not stride.on_floor or touch.gap < stride.gap - flush:
        stride.on_floor, stride.friction, stride.gap = True, touch.friction, touch.gap
    elif touch.gap < stride.gap + flush:
        stride.friction = min(stride.friction, touch.friction)


@inline
def _note_touch(own: Row, ragdoll: Row, links: Links, limb: int, touch: Row, sign: float) -> None:
    normal, is_low = scaled(vec(touch.normal), sign), False
    is_floor = normal[1] > FLOOR_SLOPE
    for side in range(2):
        stride = own.strides[side]
        shin = links[ragdoll.links + stride.limb].parent
        is_low |= limb == stride.limb or limb == shin
        if limb == stride.limb and is_floor and touch.gap < _NEAR_FLOOR * ragdoll.height:
            _note_floor(stride, touch, _FLUSH * ragdoll.height)
        elif (limb == stride.limb or limb == shin) and touch.impulse > 0.0 and not is_floor and touch.other_ragdoll < 0:
            stride.snagged = True
            put(stride.snag, vec(touch.other_point))
            put(stride.snag_normal, normal)
    if touch.impulse > 0.0 and not is_floor and not is_low:
        moves = touch.other_ragdoll >= 0 or length(vec(touch.other_velocity)) > _STILL
        total = own.push if moves else own.resistance
        put(total, add_scaled(vec(total), level_part(vec(touch.whole_impulse)), sign / ragdoll.mass))


@kernel
def note_touches(steps: Steps, ragdolls: Ragdolls, links: Links, touches: Touches) -> None:
    """After each substep."""
    for at in range(len(touches)):
        touch = touches[at]
        if touch.ragdoll != touch.other_ragdoll:
            if touch.ragdoll >= 0 and steps[touch.ragdoll].enabled:
                _note_touch(steps[touch.ragdoll], ragdolls[touch.ragdoll], links, touch.limb, touch, 1.0)
            if touch.other_ragdoll >= 0 and steps[touch.other_ragdoll].enabled:
                _note_touch(
                    steps[touch.other_ragdoll], ragdolls[touch.other_ragdoll], links, touch.other_limb, touch, -1.0
                )


@inline
def _watch_foot(own: Row, stride: Row, character: Row, ragdoll: Row) -> None:
    foot, limb, floor = character.limbs[stride.limb], ragdoll.limbs[stride.limb], vec(character.senses.floor_velocity)
    if max(foot.controls.value[WEIGHT], character.output.override, character.output.load_weight) <= _MOSTLY_SIMULATED:
        return
    is_stepping = own.mode == CATCHING or own.mode == CLOSING
    if stride.snagged and not (is_stepping and own.has_hurdle and own.time < _ONE_TRIP * own.tempo):
        into = unit(level_part(scaled(vec(stride.snag_normal), -1.0)), ZERO)
        behind = dot(sub(vec(foot.animated.end), vec(limb.frame)), into) / character.height
        swings = dot(sub(vec(foot.animated.linear), floor), into) > _SWINGING * character.height
        stride.caught = swings and behind > (_HELD_BACK_STEPPING if is_stepping else _HELD_BACK)
    if stride.on_floor and stride.friction < ICY and not is_stepping:
        going = level_part(sub(vec(character.limbs[0].animated.linear), floor))
        ahead = dot(sub(vec(limb.centre), vec(character.senses.centre)), unit(going, ZERO)) / character.height
        is_down = length(sub(vec(foot.animated.linear), floor)) < length(going)
        stride.skids = is_down and ahead > _HEEL_STRIKE and _GRIP_PER_SPEED * length(going) > stride.friction


@kernel
def watch_feet(steps: Steps, characters: Characters, ragdolls: Ragdolls, active: Ints, dt: float) -> None:
    """After the last substep."""
    for row in active:
        own, character = steps[row], characters[row]
        own.tethered = character.senses.tethered
        kept = math.exp(-dt / _MEMORY) if character.state == REACTING else 0.0
        own.blows *= kept
        put(own.shove, scaled(vec(own.shove), kept))
        if kept == 0.0:
            put(own.push, ZERO)
        for side in range(2):
            stride = own.strides[side]
            if own.enabled and (character.state == ANIMATED or character.state == REACTING):
                _watch_foot(own, stride, character, ragdolls[row])
            stride.snagged = stride.on_floor = False


@inline
def is_shoved(own: Row, character: Row) -> bool:
    least = ANKLE_SPEED * math.sqrt(character.height)
    return bool(character.state == REACTING and min(length(vec(own.shove)), own.blows) > least)


@kernel
def list_unsteady(steps: Steps, characters: Characters, ragdolls: Ragdolls, active: Ints, out: Ints) -> int:
    """Add up each one's pushes. Lists and counts those that are off balance, or may be about to be."""
    count = 0
    for row in active:
        own, character, ragdoll = steps[row], characters[row], ragdolls[row]
        shove = add(vec(own.shove), vec(own.push))
        for index in range(ragdoll.count if character.state == REACTING else 0):
            shove = add_scaled(shove, level_part(vec(ragdoll.limbs[index].impulse)), 1.0 / ragdoll.mass)
        put(own.shove, shove)
        stumbles = own.strides[0].caught or own.strides[1].caught or own.strides[0].skids or own.strides[1].skids
        is_listed = own.mode != IDLE or stumbles or (own.enabled and is_shoved(own, character))
        if not is_listed:
            put(own.push, ZERO)
        if own.mode == IDLE or own.mode == JOINING:
            put(own.resistance, ZERO)
        out[count] = row
        count += is_listed
    return count
