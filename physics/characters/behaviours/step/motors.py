"""A stagger's motor targets: legs that bear it, a trunk that gives, and arms that go out or meet a wall."""

import math

from poseblend.physics.articulation.records import Links, Motors, Ragdolls
from poseblend.physics.characters.behaviours.step.records import CATCHING, CLOSING, IDLE, JOINING, Steps
from poseblend.physics.characters.behaviours.step.stance import is_swinging
from poseblend.physics.characters.controller.passing import outward
from poseblend.physics.characters.records import PIN, STRENGTH, Characters
from poseblend.physics.characters.states import REACTING
from poseblend.scene.kernel import Ints, Row, inline, kernel
from poseblend.scene.maths.approximate import way_of
from poseblend.scene.maths.easing import eased
from poseblend.scene.maths.quaternions import (
    Quat,
    about_y,
    arc,
    from_axes,
    from_turn,
    inverse,
    multiply,
    put_quat,
    quat,
    quat_at,
    rotate,
    slerp,
    to_turn,
    unrotate,
)
from poseblend.scene.maths.vectors import (
    Y_AXIS,
    Vec,
    add_scaled,
    capped,
    clamp,
    cross,
    distance,
    dot,
    length,
    lerp,
    put,
    rejected,
    scaled,
    smoothstep,
    sub,
    unit,
    vec,
)

# Strengths, as shares of the user's.
_HIPS_PIN, _FOOT_PIN, _LEGS, _TRUNK, _ARMS, _BRACED_ARM = 0.88, 0.95, 0.85, 0.42, 0.68, 0.9
_WRIST_STRENGTH = 0.95  # Or fingers that brush a wall would fold under.
_BRACED_TRUNK = 0.62  # It keeps its head from a wall.
_LATE_FOOT_PIN, _LATE = 0.55, 0.05  # A foot that lands so many leg lengths from its place is not snatched there.
_TENSE = 0.7  # The most, so that the trunk is seen to be thrown about where no blow has weakened it.
_HIPS_TURN = 0.25  # The share of its pin that keeps the pelvis from turning.
_LETTING_GO = 0.15  # Seconds.

_FULL_ARMS = 0.5  # The vigour from which the arms are the reflex's alone.
# The way of an upper arm, in parts: out to its side at no vigour and at full, down, and against the way that it falls.
_LEAST_OUT, _FULL_OUT, _DOWN, _FORWARD, _AGAINST = 0.45, 1.0, 0.45, 0.15, 0.32
_CIRCLE, _CIRCLING, _OUT_OF_STEP = 0.5, 9.0, 2.2  # It circles by so much, at rad/s, radians after the other.
_ELBOW, _ELBOW_SWING = 0.85, 0.25  # Radians.

_REACH_FROM, _REACH_SECONDS = 1.9, 0.06  # It reaches for a wall from so many arm lengths off, with this time constant.
_RESTING_ON = 0.2  # Seconds that a hand stays on the wall once it has caught itself.
_BEHIND, _ACROSS = 0.5, 0.6  # The cosines from which a wall is behind it, and on an arm's other side.
_PALM, _HAND_RISE = 0.13, 0.15  # In arm lengths: from the wrist to the wall, and over the shoulder.
# Shares of its length that such an arm spans. The hand comes up first, or its fingers would catch on the wall.
_DRAWN_UP, _STRAIGHTEST = 0.3, 0.9
_ROOM_TO_RAISE, _CRAMPED_OVER = 2.0, 0.6  # Half arms. With less room, it draws its elbow back to get its hand up,
_RAISED, _TUCKED = 0.6, 1.0  # until the Y of its forearm is this, and aims so much lower meanwhile.
_PRONATION, _WRIST = 0.85, 0.68  # Radians that turn its palm to the wall, and its fingers up.


@inline
def _flailing(own: Row, side: int, out: Vec, ahead: Vec) -> tuple[Vec, Vec]:
    """The ways of an upper arm and its forearm."""
    backward = max(-dot(vec(own.heading), ahead), 0.0)
    x, _, z = way_of(_CIRCLING * own.age / own.tempo + _OUT_OF_STEP * side)
    circle = _CIRCLE * own.vigour
    upper = scaled(out, _LEAST_OUT + (_FULL_OUT - _LEAST_OUT) * own.vigour - _AGAINST * backward * own.vigour)
    upper = add_scaled(upper, ahead, _FORWARD + 2.0 * _AGAINST * backward * own.vigour + circle * z)
    upper = add_scaled(upper, Y_AXIS, circle * x - _DOWN - _AGAINST * own.vigour * dot(vec(own.heading), out))
    upper, bend = unit(upper, out), _ELBOW + _ELBOW_SWING * x
    inward = unit(rejected(add_scaled(ahead, Y_AXIS, 0.4 + backward), upper), Y_AXIS)
    return upper, add_scaled(scaled(upper, math.cos(bend)), inward, math.sin(bend))


@inline
def _off_wall(own: Row, way: Vec, shoulder: Vec, bone: float) -> Vec:
    """An arm that is not put on the wall goes down instead of into it."""
    normal = vec(own.wall_normal)
    room = clamp(dot(sub(shoulder, vec(own.wall)), normal) / (2.0 * bone) - 0.6, 0.0, 1.0)
    return unit(add_scaled(way, sub(normal, scaled(Y_AXIS, 0.5)), max(-dot(way, normal) - room, 0.0)), way)


@inline
def _bracing(own: Row, shoulder: Vec, bone: float, out: Vec, reaching: float, forearm: Vec) -> tuple[Vec, Vec]:
    """The same for a hand on the wall. `bone` is the length of each half of the arm."""
    normal = vec(own.wall_normal)
    gap = max(dot(sub(shoulder, vec(own.wall)), normal) - 2.0 * _PALM * bone, 0.3 * bone)
    way = add_scaled(scaled(normal, -gap), Y_AXIS, 2.0 * _HAND_RISE * bone)
    cramped = smoothstep((_ROOM_TO_RAISE - gap / bone) / _CRAMPED_OVER) * smoothstep(2.0 - 2.0 * forearm[1] / _RAISED)
    cosine = min(length(way) / (2.0 * bone), _DRAWN_UP + (_STRAIGHTEST - _DRAWN_UP) * reaching**4 * (1.0 - cramped))
    way = unit(add_scaled(unit(way, out), Y_AXIS, -_TUCKED * cramped), out)  # That takes its elbow back.
    elbow, sine = (
        unit(rejected(add_scaled(add_scaled(scaled(out, 0.8), normal, cramped), Y_AXIS, -1.0), way), out),
        math.sqrt(1.0 - cosine * cosine),
    )
    return add_scaled(scaled(way, cosine), elbow, sine), add_scaled(scaled(way, cosine), elbow, -sine)


@inline
def _along(way: Vec, hinge: Vec) -> Quat:
    return from_axes(hinge, way, cross(hinge, way))


@inline
def _turned(link: Row, axes: Quat) -> Quat:
    """A limb's rotation, for its side of its joint to have these axes."""
    return multiply(axes, inverse(quat(link.plug)))


@inline
def _cocked(forearm: Row, rotation: Quat, hand: Row) -> Quat:
    """A hand's rotation against a forearm that has this one in the world, with its fingers as far up as they go."""
    raising = arc(Y_AXIS, unrotate(multiply(rotation, quat(forearm.plug)), Y_AXIS))
    return _turned(hand, multiply(quat(forearm.plug), from_turn(capped(to_turn(raising), _WRIST))))


@inline
def _aim_joint(motor: Row, rotation: Quat, share: float, strength: float) -> None:
    put_quat(motor.rotation, slerp(quat(motor.rotation), rotation, share))
    put(motor.spin, scaled(vec(motor.spin), 1.0 - share))
    motor.strength += (strength - motor.strength) * share


@inline
def _throw_arm(own: Row, side: int, character: Row, ragdoll: Row, links: Links, motors: Motors, dt: float) -> None:
    arm, yaw = own.arms[side], own.clip_yaw + 0.7 * own.twist
    out, ahead, shoulder = outward(yaw, side), way_of(yaw), vec(ragdoll.limbs[arm.upper].frame)
    bone, normal = distance(shoulder, vec(ragdoll.limbs[arm.lower].frame)), vec(own.wall_normal)
    reaches = own.at_wall and own.wall_is_high and dot(normal, ahead) < _BEHIND and dot(normal, out) < _ACROSS
    reaches &= dot(sub(shoulder, vec(own.wall)), normal) < _REACH_FROM * 2.0 * bone
    reaches &= own.mode == CATCHING or (own.mode == CLOSING and own.time < _RESTING_ON * own.tempo)
    arm.reaching = eased(arm.reaching, 1.0 if reaches else 0.0, _REACH_SECONDS * own.tempo, dt)
    upper, lower = _flailing(own, side, out, ahead)
    if own.at_wall:
        upper, lower = _off_wall(own, upper, shoulder, bone), _off_wall(own, lower, shoulder, bone)
    chest = quat_at(character.limbs[links[arm.upper].parent].animated.start, 3)
    bracing = smoothstep(2.0 * arm.reaching)  # From 0 to 1, and ahead of the reach.
    if bracing > 1e-3:
        forearm_now = rotate(multiply(quat_at(ragdoll.limbs[arm.lower].frame, 3), quat(links[arm.lower].plug)), Y_AXIS)
        braced = _bracing(own, shoulder, bone, out, arm.reaching, forearm_now)
        upper, lower = unit(lerp(upper, braced[0], bracing), out), unit(lerp(lower, braced[1], bracing), out)
        chest = slerp(chest, quat_at(ragdoll.limbs[links[arm.upper].parent].frame, 3), bracing)
    hinge, mirror = unit(cross(upper, lower), Y_AXIS), 1.0 - 2.0 * side
    forearm = multiply(_along(lower, hinge), about_y(mirror * _PRONATION * bracing))
    first, second = _turned(links[arm.upper], _along(upper, hinge)), _turned(links[arm.lower], forearm)
    share = max(smoothstep(own.weight) * smoothstep(own.vigour / _FULL_ARMS), bracing)
    strength = (_ARMS + (_BRACED_ARM - _ARMS) * bracing) * character.limbs[arm.upper].controls.value[STRENGTH]
    _aim_joint(motors[arm.upper], multiply(inverse(chest), first), share, strength)
    _aim_joint(motors[arm.lower], multiply(inverse(first), second), share, strength)
    for index in range(arm.lower + 1, character.count if bracing > 1e-3 else 0):
        if links[index].parent == arm.lower:
            wrist = _cocked(links[arm.lower], quat_at(ragdoll.limbs[arm.lower].frame, 3), links[index])
            strength = _WRIST_STRENGTH * character.limbs[index].controls.value[STRENGTH]
            _aim_joint(motors[index], wrist, math.sqrt(bracing), strength)


@inline
def _firm_up(own: Row, character: Row, ragdoll: Row, links: Links, motors: Motors) -> None:
    """Whatever a blow has taken, or left."""
    firm = clamp((own.join_time - own.time) / _LETTING_GO, 0.0, 1.0) if own.mode == JOINING else 1.0
    pin = character.limbs[0].controls.value[PIN] * firm
    motors[0].pin.strength += _HIPS_PIN * pin - motors[0].pin.strength * firm
    motors[0].pin.turn_share = 1.0 - (1.0 - _HIPS_TURN) * firm
    trunk = _TRUNK + (_BRACED_TRUNK - _TRUNK) * max(own.arms[0].reaching, own.arms[1].reaching)
    for index in range(1, character.count):
        least = trunk * firm * character.limbs[index].controls.value[STRENGTH]
        motors[index].strength = clamp(motors[index].strength, least, 1.0 - (1.0 - _TENSE) * firm)
    for side in range(2):
        index = own.strides[side].limb
        if own.mode != JOINING:
            late = distance(vec(ragdoll.limbs[index].frame), vec(character.limbs[index].animated.start)) / own.leg
            hold = _FOOT_PIN + (_LATE_FOOT_PIN - _FOOT_PIN) * smoothstep(late / _LATE)
            motors[index].pin.strength = 0.0 if is_swinging(own, side) else hold * pin
            motors[index].pin.turn_share = 1.0
            motors[links[index].parent].leeway = 0.0  # Wherever its target is, a shin stays out of the other leg.
        while index > 0:
            least = _LEGS * firm * character.limbs[index].controls.value[STRENGTH]
            motors[index].strength, index = max(motors[index].strength, least), links[index].parent


@kernel
def set_stagger_targets(
    steps: Steps,
    characters: Characters,
    ragdolls: Ragdolls,
    unsteady: Ints,
    links: Links,
    all_motors: Motors,
    dt: float,
) -> None:
    """`dt` is that of a substep."""
    for row in unsteady:
        own, character, ragdoll = steps[row], characters[row], ragdolls[row]
        if own.mode == IDLE or character.state != REACTING or not character.activation.in_solver:
            continue
        motors, own_links = all_motors[ragdoll.first_motor :], links[ragdoll.links :]
        _firm_up(own, character, ragdoll, own_links, motors)
        for side in range(0 if ragdoll.loaded else 2):  # Hands that hold something stay with it.
            if own.arms[side].upper >= 0:
                _throw_arm(own, side, character, ragdoll, own_links, motors, dt)
