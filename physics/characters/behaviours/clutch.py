"""Clutching: a hand goes to where the character was hit, stays a moment, and goes back to its clip."""

import math
from typing import Annotated

from poseblend.physics.articulation.records import Links, Motors, Ragdolls, capsule
from poseblend.physics.characters.behaviours.anatomy import (
    ANATOMY,
    CHEST,
    HAND,
    HEAD,
    SPINE,
    UPPER_ARM,
    UPPER_LEG,
    aimed_arm,
    anatomy_of,
    pace_of,
    posed,
    seen_from_shoulder,
    trunk_axes,
    within_limits,
)
from poseblend.physics.characters.behaviours.base import Behaviour, behaviour_record
from poseblend.physics.characters.records import STRENGTH, Blows, Characters
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.physics.characters.states import ANIMATED, FALLEN, REACTING
from poseblend.physics.characters.tables import CharacterTables
from poseblend.physics.geometry.distance import between_segments
from poseblend.scene.kernel import Array, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import frame, to_inner, to_outer
from poseblend.scene.maths.quaternions import Quat, put_quat, quat, rotate, slerp, turned, unrotate
from poseblend.scene.maths.vectors import (
    X_AXIS,
    Z_AXIS,
    ZERO,
    Vec,
    add_scaled,
    capped,
    clamp,
    cross,
    dot,
    length,
    put,
    scaled,
    smoothstep,
    sub,
    unit,
    vec,
)
from poseblend.scene.storage.table import struct

_LEAST_BLOW = 0.05  # m/s.
_DELAY, _REACH, _HOLD, _LET_GO = 0.08, 0.25, 1.0, 0.6  # Seconds at a person's size, one after the other.
_BLEND_OUT = 0.3  # The last share of letting go, in which the clip takes over from the simulation.
_ARM_STRENGTH = 0.8
_HUNCH, _STOOP = 0.17, 0.33  # Radians that each joint of its back bends by: for any wound, and for one in a leg.
_FLARE = 0.9  # Turns the elbow out, so that the forearm comes round the trunk.
_ROUND_THE_SIDE = 1.5  # A wound in the back is held at the flank: so far to the side for each unit behind.

# `place` is where the middle of the hand goes, in the frame of `limb`. `time_left` is until it lets go.
WOUND = struct(limb=int, place=3, time_left=float, weight=float)
CLUTCH = behaviour_record(
    by_reflex=bool,
    is_struck=bool,  # Since the last step began,
    struck=int,  # and in which limb.
    wounds=(WOUND, (2,)),  # The left hand's and the right's.
    anatomy=ANATOMY,
)
Clutches = Annotated[Array, CLUTCH]


@kernel
def _feel(clutches: Clutches, characters: Characters, blows: Blows) -> None:
    for at in range(len(blows)):
        own, character = clutches[blows[at].character], characters[blows[at].character]
        # Once it is falling, what it strikes on the way down is no wound.
        is_news = character.state != FALLEN or character.output.adopts
        if own.by_reflex and is_news and blows[at].speed > _LEAST_BLOW:
            own.is_struck, own.struck = True, blows[at].limb


@inline
def _skin_struck(character: Row, link: Row, limb: Row) -> tuple[Vec, Vec]:
    """A point of a limb's axis, and the way out from there to where a `hit` went in, or else a contact."""
    impulse, point = vec(limb.impulse), vec(character.impact.point)
    if impulse != ZERO:
        point = add_scaled(vec(limb.centre), cross(impulse, vec(limb.angular_impulse)), 1.0 / dot(impulse, impulse))
    start, end = capsule(link, frame(limb.frame))
    core = between_segments(start, end, point, point)[0]
    off = capped(scaled(sub(point, core), 1.0 / link.radius), 1.0)
    return core, unit(add_scaled(off, unit(impulse, ZERO), -math.sqrt(max(1.0 - dot(off, off), 0.0))), Z_AXIS)


@inline
def _last_of(arm: Ints) -> int:
    return int(arm[2] if arm[2] else arm[1])


@inline
def _take_wound(own: Row, character: Row, ragdoll: Row, links: Links) -> None:
    """The nearer hand takes it, but for one on an arm or high on the chest, which only the other can reach."""
    index = own.struck % ragdoll.count
    role, limb, axes = own.anatomy.roles[index], ragdoll.limbs[index], trunk_axes(own.anatomy, ragdoll)
    core, outward = _skin_struck(character, links[index], limb)
    middle = vec(ragdoll.limbs[own.anatomy.chest].centre) if role.side else vec(limb.centre)
    leftward = dot(sub(add_scaled(core, outward, links[index].radius), middle), rotate(axes, X_AXIS))
    side = role.side if role.side else 1 if leftward > 0.0 else -1
    left, up, forward = unrotate(axes, outward)
    if forward < 0.0:
        outward = rotate(axes, unit((left - side * _ROUND_THE_SIDE * forward, up, 0.0), Z_AXIS))
        if role.part == CHEST:  # And no hand gets that high behind.
            index = max(links[index].parent, 0)
            limb = ragdoll.limbs[index]
            core = vec(limb.centre)
    if UPPER_ARM <= role.part <= HAND or (role.part == CHEST and forward > abs(left)):
        side = -side
    arm, wound = own.anatomy.arms[0 if side > 0 else 1], own.wounds[0 if side > 0 else 1]
    if arm[0] and arm[1]:
        place = add_scaled(core, outward, links[index].radius + links[_last_of(arm)].radius)
        wound.limb, wound.time_left = index, _DELAY + _REACH + _HOLD
        put(wound.place, to_inner(frame(limb.frame), place))


@kernel
def _prepare(clutches: Clutches, characters: Characters, ragdolls: Ragdolls, present: Ints, links: Links) -> None:
    for row in present:
        if clutches[row].is_struck:
            clutches[row].is_struck = False
            _take_wound(clutches[row], characters[row], ragdolls[row], links[ragdolls[row].links :])


@inline
def _corner(first: float, second: float, opposite: float) -> float:
    """The angle between two sides of a triangle."""
    cosine = (first * first + second * second - opposite * opposite) / max(2.0 * first * second, 1e-12)
    return math.acos(clamp(cosine, -1.0, 1.0))


@inline
def _steer(character: Row, links: Links, motors: Motors, index: int, rotation: Quat, weight: float) -> None:
    motor = motors[index]
    put_quat(motor.rotation, slerp(quat(motor.rotation), within_limits(links[index], rotation), weight))
    put(motor.spin, scaled(vec(motor.spin), 1.0 - weight))
    if character.state != FALLEN:  # One that has fallen holds on with what tone it has.
        wanted = _ARM_STRENGTH * character.limbs[index].controls.value[STRENGTH]
        motor.strength += weight * max(wanted - motor.strength, 0.0)


@inline
def _hold(own: Row, character: Row, ragdoll: Row, links: Links, motors: Motors, arm: Ints, wound: Row) -> None:
    upper, roles, weight = arm[0], own.anatomy.roles, smoothstep(wound.weight)
    place = to_outer(frame(ragdoll.limbs[wound.limb % ragdoll.count].frame), vec(wound.place))
    way = sub(place, vec(ragdoll.limbs[upper].frame))
    first, second = length(vec(ragdoll.limbs[arm[1]].offset)), links[arm[1]].span
    if arm[2]:
        second = length(vec(ragdoll.limbs[arm[2]].offset)) + length(vec(links[arm[2]].centre))
        _steer(character, links, motors, arm[2], posed(roles[arm[2]], ZERO), weight)
    seen = unit(seen_from_shoulder(roles[upper], ragdoll.limbs[links[upper].parent], way), Z_AXIS)
    opening, bend = _corner(first, length(way), second), math.pi - _corner(first, second, length(way))
    _steer(character, links, motors, upper, aimed_arm(roles[upper], seen, opening, _FLARE), weight)
    _steer(character, links, motors, arm[1], posed(roles[arm[1]], (bend, 0.0, 0.0)), weight)


@inline
def _hunch(own: Row, ragdoll: Row, motors: Motors) -> None:
    angle = 0.0
    for side in range(2):
        wound = own.wounds[side]
        most = _STOOP if own.anatomy.roles[wound.limb % ragdoll.count].part >= UPPER_LEG else _HUNCH
        angle = max(angle, most * smoothstep(wound.weight))
    for index in range(ragdoll.count if angle > 0.0 else 0):
        role = own.anatomy.roles[index]
        turn = rotate(quat(role.socket), (angle, 0.0, 0.0)) if SPINE <= role.part <= HEAD else ZERO
        if role.part == UPPER_ARM:  # It still hangs. Its socket's Y points out to its side.
            turn = rotate(quat(role.socket), (0.0, -2.0 * angle * role.side, 0.0))
        put_quat(motors[index].rotation, turned(quat(motors[index].rotation), turn))


@kernel
def _act(
    clutches: Clutches, characters: Characters, ragdolls: Ragdolls, present: Ints, links: Links, motors: Motors
) -> None:
    for row in present:
        own, ragdoll = clutches[row], ragdolls[row]
        own_links, own_motors = links[ragdoll.links :], motors[ragdoll.first_motor :]
        if characters[row].state != FALLEN:
            _hunch(own, ragdoll, own_motors)
        for side in range(2):
            arm, wound = own.anatomy.arms[side], own.wounds[side]
            if wound.weight > 0.0 and arm[0] and arm[1]:
                _hold(own, characters[row], ragdoll, own_links, own_motors, arm, wound)


@kernel
def _update(clutches: Clutches, characters: Characters, active: Ints, dt: float) -> None:
    for row in active:
        own, character = clutches[row], characters[row]
        passed, stands = dt / pace_of(character.height), character.state == ANIMATED or character.state == REACTING
        for side in range(2):
            wound = own.wounds[side]
            wound.time_left = max(wound.time_left - passed, 0.0)
            if not stands and character.state != FALLEN:  # It needs both hands to get up.
                wound.time_left = wound.weight = 0.0
            elif wound.time_left == 0.0:
                wound.weight = max(wound.weight - passed / _LET_GO, 0.0)
            elif wound.time_left < _REACH + _HOLD:
                wound.weight = min(wound.weight + passed / _REACH, 1.0)
            if stands:
                shown = 1.0 if wound.time_left > 0.0 else smoothstep(wound.weight / _BLEND_OUT)
                character.output.override = max(character.output.override, shown)


class Clutch(Behaviour):
    name, record = "clutch", CLUTCH

    def __init__(self, characters: CharacterTables) -> None:
        super().__init__(characters)
        self._in_use = False  # While this is false, no character has the reflex or a hand on a wound.

    def configure(self, row: int, spec: RagdollSpec) -> None:
        super().configure(row, spec)
        own = self.table[row]
        own["anatomy"] = anatomy_of(self.characters.asset_of(row), spec, self.characters.table.specs[row].scale)
        own["by_reflex"] = spec.reflexes.clutch and own["anatomy"]["is_humanoid"]
        is_busy = own["is_struck"] or own["wounds"]["time_left"].any() or own["wounds"]["weight"].any()
        self._in_use |= bool(own["by_reflex"] or is_busy)

    def feel(self, blows: Array) -> None:
        if self._in_use:
            _feel(self.table.rows, self.characters.table.rows, blows)

    def prepare(self, present: Array) -> None:
        if self._in_use:
            ragdolls = self.ragdolls
            _prepare(self.table.rows, self.characters.table.rows, ragdolls.table.rows, present, ragdolls.links.data)

    def act(self, present: Array) -> None:
        if self._in_use:
            ragdolls, characters = self.ragdolls, self.characters.table.rows
            _act(self.table.rows, characters, ragdolls.table.rows, present, ragdolls.links.data, ragdolls.motors)

    def update(self, active: Array) -> None:
        if self._in_use:
            _update(self.table.rows, self.characters.table.rows, active, self.characters.dt)
