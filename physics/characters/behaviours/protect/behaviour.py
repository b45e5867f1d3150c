"""When a fallen character has muscle tone, and how much. It acts by its joints alone, with no pin."""

import numpy as np

from poseblend.physics.articulation.ragdolls import NO_ROWS
from poseblend.physics.articulation.records import Motors, Ragdolls, wake
from poseblend.physics.characters.behaviours.anatomy import FOOT, UPPER_LEG, anatomy_of, pace_of
from poseblend.physics.characters.behaviours.base import Behaviour
from poseblend.physics.characters.behaviours.protect.bracing import move_targets
from poseblend.physics.characters.behaviours.protect.poses import ANGLES, STRENGTHS
from poseblend.physics.characters.behaviours.protect.records import PROTECT, Protecting
from poseblend.physics.characters.records import STRENGTH, Characters
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.physics.characters.states import FALLEN
from poseblend.physics.characters.tables import CharacterTables
from poseblend.scene.kernel import Array, Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.quaternions import put_quat, quat
from poseblend.scene.maths.vectors import ZERO, dot, length, put, smoothstep, sub, vec

# Times and speeds are for a person's size.
_FIRST_TONE, _TENSING = 0.6, 0.15  # The share of its tone that a blow finds, and the seconds until it has all.
_RELIEF, _RELIEF_OVER = 0.4, 0.3  # The share that goes once it is down, over these seconds.
_RELAX_FROM, _RELAX_OVER = 0.6, 0.7  # Seconds down, from which the rest goes, and over how many more.
_DOWN_SPEED = 0.7  # m/s. It is down while it lies on something and sinks more slowly,
_STUCK_SPEED, _STUCK_FROM = 0.3, 1.0  # or, from these seconds on, while it hardly moves at all.
_FALLING_SPEED, _ALARM_RATE = 1.5, 4.0  # Sinking at these m/s, it tenses again, so many times as fast as it relaxes.
_LONGEST_TUMBLE = 4.0  # Seconds of touching things, after which it relaxes whatever goes on.


@inline
def _lead_of(own: Row, ragdoll: Row) -> int:
    """The side whose foot is higher, and so is free."""
    lift = 0.0
    for index in range(ragdoll.count):
        role = own.anatomy.roles[index]
        lift += role.side * dot(vec(ragdoll.limbs[index].centre), vec(ragdoll.up)) if role.part == FOOT else 0.0
    return 1 if lift > 0.0 else -1


@inline
def _begin(own: Row, ragdoll: Row) -> None:
    own.lead = _lead_of(own, ragdoll)
    own.air_time = own.touch_time = own.down_time = 0.0
    ragdoll.slips[:] = 0.0
    wake(ragdoll)
    for index in range(ragdoll.count):
        put_quat(own.targets[index].rotation, quat(ragdoll.limbs[index].relative))
        put(own.targets[index].spin, ZERO)


@inline
def _has_strength(character: Row) -> bool:
    found = False
    for index in range(1, character.count):
        found |= character.limbs[index].controls.value[STRENGTH] > 0.0
    return found


@kernel
def _prepare(protecting: Protecting, characters: Characters, ragdolls: Ragdolls, present: Ints, rows: Ints) -> int:
    """Lists and counts those that protect themselves in this step."""
    count = 0
    for row in present:
        own, character, ragdoll = protecting[row], characters[row], ragdolls[row]
        if own.seen_changes != character.state_changes:
            own.seen_changes, own.age = character.state_changes, 0.0
            own.protecting = own.by_reflex and not ragdoll.resting
        own.protecting &= character.state == FALLEN and own.anatomy.is_humanoid and not ragdoll.stopped
        own.protecting = own.protecting and _has_strength(character)
        if own.protecting:
            if own.age == 0.0:
                _begin(own, ragdoll)
            ragdoll.loaded = True  # For this step, so that its muscles feel the ground, and give under too much.
            rows[count] = row
            count += 1
    return count


@kernel
def _act(
    protecting: Protecting, characters: Characters, ragdolls: Ragdolls, rows: Ints, motors: Motors, strengths: Floats
) -> None:
    for row in rows:
        own, ragdoll = protecting[row], ragdolls[row]
        tone = _FIRST_TONE + (1.0 - _FIRST_TONE) * smoothstep(own.age / _TENSING)
        tone *= (1.0 - smoothstep((own.down_time - _RELAX_FROM) / _RELAX_OVER)) ** 2 / pace_of(ragdoll.height)
        tone *= 1.0 - _RELIEF * smoothstep(own.down_time / _RELIEF_OVER)
        for index in range(1, ragdoll.count):
            motor, full = motors[ragdoll.first_motor + index], strengths[own.anatomy.roles[index].part]
            # Tone scales the odds of a strength, which a spring's frequency about follows.
            motor.strength = full * tone / (full * tone + 1.0 - full)
            motor.strength *= characters[row].limbs[index].controls.value[STRENGTH]
            put_quat(motor.rotation, quat(own.targets[index].rotation))
            put(motor.spin, vec(own.targets[index].spin))


@kernel
def _update(protecting: Protecting, characters: Characters, ragdolls: Ragdolls, rows: Ints, dt: float) -> None:
    for row in rows:
        own, character, ragdoll, senses = protecting[row], characters[row], ragdolls[row], characters[row].senses
        pace, touches, lies = pace_of(ragdoll.height), False, False
        for index in range(character.count):
            touches |= character.limbs[index].touching
            lies |= character.limbs[index].touching and own.anatomy.roles[index].part < UPPER_LEG
        passed, velocity = dt / pace, sub(vec(senses.velocity), vec(senses.floor_velocity))
        sinking = -dot(velocity, vec(ragdoll.up)) / pace
        own.age += passed
        own.air_time = 0.0 if touches else own.air_time + passed
        own.touch_time += passed if touches else 0.0
        is_stuck = own.age > _STUCK_FROM and length(velocity) < _STUCK_SPEED * pace
        is_spent = own.touch_time > _LONGEST_TUMBLE or senses.tethered or senses.dragged
        if is_spent or is_stuck or (sinking < _DOWN_SPEED and (lies or (own.down_time > 0.0 and touches))):
            own.down_time += passed
        elif sinking > _FALLING_SPEED:
            own.down_time = max(own.down_time - _ALARM_RATE * passed, 0.0)
        own.protecting = own.down_time < _RELAX_FROM + _RELAX_OVER
        senses.still_time = 0.0  # It must not fall asleep on its elbows.
        ragdoll.loaded = character.output.load_weight > 0.0


class Protect(Behaviour):
    name, record = "protect", PROTECT

    def __init__(self, characters: CharacterTables) -> None:
        super().__init__(characters)
        self._rows = NO_ROWS  # Those that protect themselves in this step.

    def configure(self, row: int, spec: RagdollSpec) -> None:
        own, mask = self.table[row], int(self.table[row]["mask"])
        super().configure(row, spec)
        anatomy = anatomy_of(self.characters.asset_of(row), spec, self.characters.table.specs[row].scale)
        if own["mask"] != mask or own["anatomy"] != anatomy:  # Other limbs start from the pose that they have.
            own["age"] = 0.0
        own["anatomy"], own["by_reflex"] = anatomy, spec.reflexes.protect

    def order(self, row: int, protect: bool) -> None:
        """Say how a fallen character is to go on, whatever its reflex."""
        own = self.table[row]
        own["seen_changes"], own["protecting"], own["age"] = self.characters.table[row]["state_changes"], protect, 0.0

    def prepare(self, present: Array) -> None:
        characters, ragdolls, rows = self.characters, self.ragdolls, np.empty_like(present)
        self._rows = rows[: _prepare(self.table.rows, characters.table.rows, ragdolls.table.rows, present, rows)]
        if len(self._rows):
            move_targets(
                characters.scene.graph.nodes.rows, self.table.rows, ragdolls.table.rows, self._rows,
                ragdolls.links.data, *characters.level.arrays(), ANGLES, characters.gravity, characters.dt,
            )  # fmt: skip

    def act(self, present: Array) -> None:
        if len(self._rows):
            ragdolls = self.ragdolls
            _act(
                self.table.rows, self.characters.table.rows, ragdolls.table.rows, self._rows, ragdolls.motors, STRENGTHS
            )

    def update(self, active: Array) -> None:
        if len(self._rows):
            _update(
                self.table.rows, self.characters.table.rows, self.ragdolls.table.rows, self._rows, self.characters.dt
            )
            self._rows = NO_ROWS
