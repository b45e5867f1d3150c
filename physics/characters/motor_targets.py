"""Motor targets start as the animated pose, under the user's controls. Behaviours then change them."""

import math

from poseblend.physics.articulation.motors import FASTEST_SPIN
from poseblend.physics.articulation.records import Links, Motors, Ragdolls, capsule
from poseblend.physics.characters.records import PIN, STRENGTH, Characters
from poseblend.scene.kernel import Ints, Row, inline, kernel
from poseblend.scene.maths.poses import frame, put_frame, to_outer
from poseblend.scene.maths.quaternions import put_quat, quat, quat_at, turn_between
from poseblend.scene.maths.vectors import ZERO, Vec, dot, put, scaled, smoothstep, sub, vec

JOINT_DAMPING = 2.5  # Per second, in a limp joint.

_FULL_LEEWAY = 0.25  # From this strength or pin on, a limb may pass limits and overlap floors as its clip does.
_HIPS_PIN_RADIUS = 0.25  # In heights: the radius of gyration that the hips' pin is tuned for.
_FOOT_PIN = 0.93  # The strength of a planted foot's pin, when all else is at 1.
_FOOT_PIN_MASS, _FOOT_PIN_INERTIA = 0.5, 4.0  # What it is tuned for: of the whole mass, and of the foot's inertia.
_FOOT_TURN_SHARE = 0.5
_LIFTED_FROM, _LIFTED_OVER = 0.018, 0.06  # In heights above the lowest foot: where a foot's pin lets go.


@inline
def _sole_height(link: Row, limb: Row, up: Vec) -> float:
    start, end = capsule(link, frame(limb.animated.end))
    return min(dot(start, up), dot(end, up))


@inline
def _aim_pin(pin: Row, animated: Row, point: Vec, dt: float) -> None:
    start = to_outer(frame(animated.start), point)
    put(pin.point, point)
    put(pin.place, start)
    put(pin.velocity, scaled(sub(to_outer(frame(animated.end), point), start), 1.0 / dt))
    put_quat(pin.rotation, quat_at(animated.start, 3))
    put(pin.spin, vec(animated.angular))
    pin.max_force = math.inf


@inline
def _pin_hips_and_feet(character: Row, ragdoll: Row, links: Links, motors: Motors, dt: float) -> None:
    """A foot is held while it is the lowest in the animation, by as much as its leg has strength."""
    hips, strength = motors[0].pin, character.limbs[0].controls.value[PIN]
    _aim_pin(hips, character.limbs[0].animated, ZERO, dt)
    hips.strength, hips.mass, hips.turn_share = strength, ragdoll.mass, 1.0
    hips.inertia = ragdoll.mass * (_HIPS_PIN_RADIUS * character.height) ** 2
    lowest = math.inf
    for index in range(character.count):
        if character.limbs[index].foot:
            lowest = min(lowest, _sole_height(links[index], character.limbs[index], vec(ragdoll.up)))
    for index in range(1, character.count):
        link, limb, pin = links[index], character.limbs[index], motors[index].pin
        if limb.foot:
            lifted = (_sole_height(link, limb, vec(ragdoll.up)) - lowest) / character.height
            pin.strength = _FOOT_PIN * strength * (1.0 - smoothstep((lifted - _LIFTED_FROM) / _LIFTED_OVER))
            above = index
            while above > 0:
                pin.strength *= motors[above].strength
                above = links[above].parent
            _aim_pin(pin, limb.animated, vec(link.centre), dt)
            pin.mass, pin.inertia = _FOOT_PIN_MASS * ragdoll.mass, _FOOT_PIN_INERTIA * link.inertia_across
            pin.turn_share = _FOOT_TURN_SHARE


@kernel
def set_motor_targets(
    characters: Characters, ragdolls: Ragdolls, present: Ints, links: Links, all_motors: Motors, dt: float
) -> None:
    for row in present:
        character, ragdoll = characters[row], ragdolls[row]
        motors, pin = all_motors[ragdoll.first_motor :], character.limbs[0].controls.value[PIN]
        ragdoll.passive, ragdoll.joint_damping, ragdoll.max_tumble = False, JOINT_DAMPING, FASTEST_SPIN
        for index in range(character.count):
            limb, motor = character.limbs[index], motors[index]
            animated, strength = limb.animated, limb.controls.value[STRENGTH]
            motor.strength, motor.pin.strength = strength, 0.0
            put_quat(motor.rotation, quat(animated.start_relative))
            turn = ZERO if ragdoll.resting else turn_between(quat(animated.start_relative), quat(animated.end_relative))
            put(motor.spin, scaled(turn, 1.0 / dt))
            motor.feed_forward = pin**2 * (strength**2 if index else 1.0)
            put(motor.linear_change, vec(animated.linear_change))
            put(motor.angular_change, vec(animated.angular_change))
            put_frame(motor.start, frame(animated.start))
            put_frame(motor.end, frame(animated.end))
            motor.leeway = min(1.0, strength / _FULL_LEEWAY)
            motor.fixed_leeway = motor.leeway * min(1.0, pin / _FULL_LEEWAY)
            motor.dynamic_leeway = motor.fixed_leeway if limb.foot else 0.0  # Anything else pushes a prop aside.
        if not ragdoll.resting:
            _pin_hips_and_feet(character, ragdoll, links[ragdoll.links :], motors, dt)
