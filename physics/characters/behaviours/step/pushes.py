"""What a push does: the pendulum takes its momentum, or one that is on the move veers."""

import math

from poseblend.physics.articulation.records import Links
from poseblend.physics.characters.behaviours.step.senses import ANKLE_SPEED
from poseblend.physics.characters.behaviours.step.stance import start_catching, start_joining
from poseblend.physics.characters.behaviours.step.takeover import WALKING
from poseblend.physics.characters.controller.records import Controllers
from poseblend.physics.characters.controller.steering import level_part
from poseblend.physics.characters.records import PIN
from poseblend.physics.characters.states import knock_down
from poseblend.scene.kernel import Row, inline
from poseblend.scene.maths.vectors import ZERO, Vec, add, add_scaled, capped, cross, dot, length, put, scaled, unit, vec

_VEER_PER_PACE = 0.3  # One that is on the move takes this share of its speed besides, without breaking its stride.
_RUNNING = 2.6  # Leg lengths per second. From this pace on it takes any blow so, since no steps could be quicker.
_VEER_SECONDS, _VEER_JOIN_SECONDS = 0.8, 1.05
_CATCHABLE = 2.2  # Leg lengths per second, for a person.
_REELING = 0.15  # Seconds for which a shove carries its hips off before a step can help.
_NUDGE = 0.1  # m/s. More than this upsets one that is closing its stance.
_WHIP, _WHIP_PER_SPEED = 0.33, 0.3  # The m/s of a blow that stay in the limb that is hit, and the share besides.


@inline
def _take_shove(own: Row, character: Row, ragdoll: Row, links: Links) -> Vec:
    """Gives the velocity that the pendulum gains. The motors feed that forward, and the limbs must not get it twice.

    A blow stays only in part in the limb that it hit, as in one who braces.
    """
    shove, blow = vec(own.shove), ZERO
    for index in range(ragdoll.count):
        blow = add_scaled(blow, level_part(vec(ragdoll.limbs[index].impulse)), 1.0 / ragdoll.mass)
    kept = min(_WHIP / (length(blow) + 1e-9) + _WHIP_PER_SPEED, 1.0)
    twice = scaled(add_scaled(vec(own.push), blow, kept), character.limbs[0].controls.value[PIN] ** 2)
    for index in range(ragdoll.count):
        limb, mass = ragdoll.limbs[index], 0.0 if character.limbs[index].foot else links[index].mass
        put(limb.impulse, add_scaled(scaled(vec(limb.impulse), kept), twice, -mass))
        put(limb.angular_impulse, scaled(vec(limb.angular_impulse), kept))
    put(own.shove, ZERO)
    own.blows = 0.0
    return shove


@inline
def answer_push(
    own: Row, character: Row, ragdoll: Row, links: Links, controllers: Controllers, at: int, is_new: bool
) -> None:
    gain, resistance = _take_shove(own, character, ragdoll, links[ragdoll.links :]), vec(own.resistance)
    velocity, out = add(vec(own.velocity), gain), unit(resistance, ZERO)
    velocity = add_scaled(velocity, out, min(length(resistance), max(-dot(velocity, out), 0.0)))
    most = own.pace + _CATCHABLE * own.leg / own.tempo if own.sturdy else math.inf
    put(own.velocity, capped(velocity, most))
    pace = max(own.pace, 0.5 * own.liveliness) if not own.steered else own.pace  # Its clip may walk on the spot.
    light = ANKLE_SPEED * math.sqrt(character.height) + _VEER_PER_PACE * pace
    if length(gain) * _REELING * own.tempo > own.fall_distance:
        knock_down(character)
    elif is_new and pace > WALKING and (length(gain) < light or own.pace * own.tempo > _RUNNING * own.leg):
        way = unit(vec(own.clip_pace), ZERO)
        gain = add_scaled(gain, way, min(_VEER_PER_PACE * own.pace - dot(gain, way), 0.0))
        put(own.heading, unit(gain, way))
        own.veer = math.atan2(cross(way, gain)[1], own.pace + max(dot(gain, way), 0.0))
        start_joining(own, gain, _VEER_SECONDS * own.tempo, _VEER_JOIN_SECONDS * own.tempo)
        if at >= 0:
            put(controllers[at].velocity, add(vec(controllers[at].velocity), gain))
    elif length(gain) > _NUDGE:
        start_catching(own)
