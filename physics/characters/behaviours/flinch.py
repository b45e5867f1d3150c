"""Flinching: a blow weakens the joints and the pins for a moment, and too many knock the character down."""

import math
from typing import Annotated

from poseblend.physics.articulation.records import Links, Motors, Ragdolls
from poseblend.physics.characters.behaviours.base import Behaviour, behaviour_record, takes
from poseblend.physics.characters.records import PIN, WEIGHT, Blows, Characters
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.physics.characters.states import FALLEN, HIT, LEAVING_FLOOR, STEADY, fire, knock_down, take_over
from poseblend.physics.characters.tables import CharacterTables
from poseblend.physics.specs import MOST_LINKS
from poseblend.scene.kernel import Array, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import chain, frame, to_outer, undone
from poseblend.scene.maths.vectors import distance, dot, smoothstep, sub, vec

_SHOCK_HOLD, _SHOCK_FADE, _BLEND_OUT = 0.2, 0.7, 0.2  # Seconds, one after the other.
_LONG_AGO = 1e6  # Seconds.
_MOSTLY_SIMULATED = 0.5  # A `physics_weight`. Up to this, a collapse is part of a blend that the user asked for.
_STAGGER_SECONDS = 0.6  # The time constant with which earlier blows stop counting toward a fall.
_FULL_SHOCK_SPEED = 0.25  # m/s. A blow's severity rises to 1 by here,
_SEVERITY_AT_FALL = 0.3  # and by this much more up to `fall_speed`.
# The share of strength that a severity of 1 takes: from every joint, from the one hit besides, and from the hips' pin.
_JOINT_SHOCK, _NEAR_SHOCK, _PIN_SHOCK = 0.52, 0.2, 0.54
_NEARNESS_PER_JOINT = 0.55  # What is left of `_NEAR_SHOCK` one joint further away.
_SECOND_SHOCK, _MOST_SHOCK = 0.15, 0.85  # How much the lesser of two shocks adds, and the most that they come to.
_LEG_SHOCK = 0.125  # A leg with this much more shock than the hips lets its foot go.
_TOPPLING_SPIN = 2.8  # rad/s. Whoever is knocked down resists with their legs, and so topples and does not somersault.

FLINCH = behaviour_record(
    braced=bool,  # It has just been knocked off its feet.
    fall_speed=float,
    fall_distance=float,
    since_hit=float,
    stagger=float,  # m/s of recent blows.
    pin_shock=float,  # Shares of strength that the last blow took.
    shock=MOST_LINKS,
)
Flinches = Annotated[Array, FLINCH]


@inline
def _shock_left(own: Row) -> float:
    return 1.0 - smoothstep((own.since_hit - _SHOCK_HOLD) / _SHOCK_FADE)


@inline
def _combined(old: float, new: float) -> float:
    return min(max(old, new) + _SECOND_SHOCK * min(old, new), _MOST_SHOCK)


@inline
def _joints_between(links: Links, first: int, second: int) -> int:
    count = 0
    while first != second:  # Parents come first, so the later one is not above the other.
        first, second, count = min(first, second), links[max(first, second)].parent, count + 1
    return count


@kernel
def _feel(flinches: Flinches, characters: Characters, ragdolls: Ragdolls, links: Links, blows: Blows) -> None:
    for at in range(len(blows)):
        blow = blows[at]
        own, character = flinches[blow.character], characters[blow.character]
        if character.state == FALLEN:
            continue
        left, own_links = _shock_left(own), links[ragdolls[blow.character].links :]
        severity = min(math.sqrt(blow.speed / _FULL_SHOCK_SPEED), 1.0)
        severity += _SEVERITY_AT_FALL * min(blow.speed / own.fall_speed, 1.0)
        for index in range(character.count):
            nearness = _NEARNESS_PER_JOINT ** float(_joints_between(own_links, blow.limb, index))
            own.shock[index] = _combined(own.shock[index] * left, severity * (_JOINT_SHOCK + _NEAR_SHOCK * nearness))
        own.pin_shock = _combined(own.pin_shock * left, _PIN_SHOCK * severity)
        own.since_hit, own.stagger = 0.0, own.stagger + blow.incoming
        take_over(character)
        fire(character, HIT)
        if own.stagger > own.fall_speed:
            knock_down(character)
        own.braced = character.state == FALLEN and character.limbs[0].controls.value[PIN] > 0.0


@kernel
def _act(flinches: Flinches, ragdolls: Ragdolls, present: Ints, links: Links, all_motors: Motors) -> None:
    for row in present:
        own, ragdoll = flinches[row], ragdolls[row]
        motors, left = all_motors[ragdoll.first_motor :], _shock_left(own)
        if own.braced:
            ragdoll.max_tumble, own.braced = _TOPPLING_SPIN, False
        for index in range(ragdoll.count if left > 0.0 else 0):
            if not takes(own, index):
                continue
            motors[index].strength *= 1.0 - own.shock[index] * left
            pin, above = motors[index].pin, index
            if index == 0:
                pin.strength *= 1.0 - own.pin_shock * left
            while above > 0 and pin.strength > 0.0:
                pin.strength *= 1.0 - smoothstep((own.shock[above] - own.shock[0]) * left / _LEG_SHOCK)
                above = links[ragdoll.links + above].parent


@inline
def _has_collapsed(own: Row, character: Row, ragdoll: Row) -> bool:
    """With no blow, for want of a pin: it is on something, and its hips have sunk or toppled.

    That is measured on the animated pose as the simulated hips would carry it, so a limp arm does not count.
    """
    hips, drop, touching = character.limbs[0], 0.0, False
    carried = chain(frame(ragdoll.limbs[0].frame), undone(frame(hips.animated.end)))
    for index in range(character.count):
        wanted = vec(character.limbs[index].animated.end)
        drop = max(drop, dot(sub(wanted, to_outer(carried, wanted)), vec(ragdoll.up)))
        touching |= character.limbs[index].touching
    return bool(touching and hips.controls.value[WEIGHT] > _MOSTLY_SIMULATED and drop > own.fall_distance)


@kernel
def _update(flinches: Flinches, characters: Characters, ragdolls: Ragdolls, active: Ints, dt: float) -> None:
    for row in active:
        own, character, output = flinches[row], characters[row], characters[row].output
        own.since_hit += dt
        if character.senses.off_balance:  # It has not recovered until its steps have caught it.
            own.since_hit = min(own.since_hit, _SHOCK_HOLD + _SHOCK_FADE)
        own.stagger *= math.exp(-dt / _STAGGER_SECONDS)
        if character.state == FALLEN or character.state == LEAVING_FLOOR:  # It gets up unshaken.
            own.since_hit, own.stagger = _LONG_AGO, 0.0
        elif output.override == 0.0:
            if character.activation.in_solver and _has_collapsed(own, character, ragdolls[row]):
                knock_down(character)
        elif distance(vec(ragdolls[row].limbs[0].frame), vec(character.limbs[0].animated.end)) > own.fall_distance:
            knock_down(character)
        elif not output.adopts:
            output.override = 1.0 - smoothstep((own.since_hit - _SHOCK_HOLD - _SHOCK_FADE) / _BLEND_OUT)
            if output.override == 0.0:
                own.stagger = 0.0
                fire(character, STEADY)


class Flinch(Behaviour):
    name, record = "flinch", FLINCH

    def __init__(self, characters: CharacterTables) -> None:
        super().__init__(characters)
        self.table.blank["since_hit"] = _LONG_AGO

    def configure(self, row: int, spec: RagdollSpec) -> None:
        super().configure(row, spec)
        self.table[row]["fall_speed"], self.table[row]["fall_distance"] = spec.fall_speed, spec.fall_distance

    def feel(self, blows: Array) -> None:
        _feel(self.table.rows, self.characters.table.rows, self.ragdolls.table.rows, self.ragdolls.links.data, blows)

    def act(self, present: Array) -> None:
        _act(self.table.rows, self.ragdolls.table.rows, present, self.ragdolls.links.data, self.ragdolls.motors)

    def update(self, active: Array) -> None:
        _update(self.table.rows, self.characters.table.rows, self.ragdolls.table.rows, active, self.characters.dt)
