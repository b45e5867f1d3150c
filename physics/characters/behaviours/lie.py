"""Lying: a fallen character is limp, holds its clip, comes to rest and goes to sleep."""

from typing import Annotated

from poseblend.physics.articulation.records import Motors, Ragdolls, freeze, wake
from poseblend.physics.characters.behaviours.base import Behaviour, behaviour_record, takes
from poseblend.physics.characters.records import Blows, Characters
from poseblend.physics.characters.states import FALLEN, FELL, SETTLED
from poseblend.scene.kernel import Array, Ints, Row, inline, kernel
from poseblend.scene.maths.vectors import ZERO, distance, length, put, smoothstep, vec

_STILL_SPEED, _STILL_SECONDS = 0.025, 0.35  # It has settled once no limb passes these heights per second for so long.
_SPIN_LEVER = 0.02  # Heights: what a limb's spin counts as a speed by.
_STIRRING_BLOW = 0.2  # m/s. After a harder one it is as loose as when it fell.
_AIR_RATE = 2.0  # How many times as fast time on the ground is forgotten in the air.
# With time on the ground its joints stiffen: damping per second, from these seconds on, each over one more.
_FIRST_DAMPING, _FIRST_FROM, _LAST_DAMPING, _LAST_FROM = 14.0, 0.7, 42.0, 2.0
# And less is asked of it: this many times the speed, from these seconds on, over so many more.
_MOST_PATIENCE, _PATIENCE_FROM, _PATIENCE_OVER = 6.0, 1.5, 2.0
_HIPS_ONLY_FROM = 2.7  # Seconds. In the end only the hips count, so that a rocking hand cannot keep it awake.

LIE = behaviour_record(
    settled=bool,  # It has said so in this fall.
    asleep=bool,  # It has put the ragdoll to rest, and not yet seen that woken.
    seen_changes=int,
    grounded_time=float,
    woken_at=float,  # How long it had been still when it was last woken. Being woken is not yet moving.
)
Lying = Annotated[Array, LIE]


@inline
def _is_down(own: Row, character: Row) -> bool:
    """Each fall starts afresh."""
    if character.state == FALLEN and own.seen_changes != character.state_changes:
        own.seen_changes, own.settled, own.asleep = character.state_changes, False, False
        own.grounded_time = own.woken_at = character.senses.still_time = 0.0
    return bool(character.state == FALLEN)


@kernel
def _feel(lying: Lying, characters: Characters, ragdolls: Ragdolls, blows: Blows) -> None:
    for at in range(len(blows)):
        row = blows[at].character
        if _is_down(lying[row], characters[row]):
            wake(ragdolls[row])
            if blows[at].speed > _STIRRING_BLOW:
                lying[row].grounded_time = 0.0


@kernel
def _act(lying: Lying, characters: Characters, ragdolls: Ragdolls, present: Ints, motors: Motors) -> None:
    for row in present:
        own, ragdoll = lying[row], ragdolls[row]
        if not _is_down(own, characters[row]):
            continue
        ragdoll.passive = True
        ragdoll.joint_damping += _FIRST_DAMPING * smoothstep(own.grounded_time - _FIRST_FROM)
        ragdoll.joint_damping += _LAST_DAMPING * smoothstep(own.grounded_time - _LAST_FROM)
        for index in range(ragdoll.count):
            if takes(own, index):
                motor = motors[ragdoll.first_motor + index]
                motor.strength = motor.pin.strength = motor.feed_forward = 0.0
                motor.leeway = motor.fixed_leeway = motor.dynamic_leeway = 0.0
                put(motor.spin, ZERO)


@inline
def _is_still(own: Row, character: Row, ragdoll: Row) -> bool:
    limb_share, fastest = 1.0 - smoothstep(own.grounded_time - _HIPS_ONLY_FROM), 0.0
    for index in range(ragdoll.count):
        limb = ragdoll.limbs[index]
        speed = distance(vec(limb.linear), vec(character.senses.floor_velocity)) / character.height
        fastest = max(fastest, (speed + _SPIN_LEVER * length(vec(limb.angular))) * (limb_share if index else 1.0))
    patience = 1.0 + (_MOST_PATIENCE - 1.0) * smoothstep((own.grounded_time - _PATIENCE_FROM) / _PATIENCE_OVER)
    return fastest < _STILL_SPEED * patience


@kernel
def _update(lying: Lying, characters: Characters, ragdolls: Ragdolls, active: Ints, dt: float) -> None:
    for row in active:
        own, character, ragdoll, senses = lying[row], characters[row], ragdolls[row], characters[row].senses
        if not _is_down(own, character):
            continue
        if own.asleep and not ragdoll.resting:
            own.asleep, own.woken_at = False, senses.still_time
        grounded = ragdoll.resting
        for index in range(character.count):
            grounded |= character.limbs[index].touching
        own.grounded_time = own.grounded_time + dt if grounded else max(own.grounded_time - _AIR_RATE * dt, 0.0)
        supported = grounded or senses.tethered
        senses.still_time = senses.still_time + dt if supported and _is_still(own, character, ragdoll) else 0.0
        if senses.dragged:
            own.grounded_time = senses.still_time = 0.0
        own.woken_at = min(own.woken_at, senses.still_time)
        if senses.still_time > _STILL_SECONDS:
            if not own.settled:
                own.settled = True
                character.notices |= SETTLED
            may_sleep = senses.still_time > own.woken_at + _STILL_SECONDS and vec(senses.floor_velocity) == ZERO
            if may_sleep and not ragdoll.resting:
                own.asleep = True
                freeze(ragdoll)


class Lie(Behaviour):
    name, record = "lie", LIE

    def feel(self, blows: Array) -> None:
        _feel(self.table.rows, self.characters.table.rows, self.ragdolls.table.rows, blows)

    def act(self, present: Array) -> None:
        _act(self.table.rows, self.characters.table.rows, self.ragdolls.table.rows, present, self.ragdolls.motors)

    def update(self, active: Array) -> None:
        _update(self.table.rows, self.characters.table.rows, self.ragdolls.table.rows, active, self.characters.dt)

    def attend(self, row: int, notices: int) -> None:
        """The clip runs to the end of the step in which it falls, since that gives the fall its velocities."""
        if self.characters.table[row]["state"] == FALLEN:
            animator = self.characters.scene.actors.animator
            (animator.pause if notices & FELL else animator.defer)(self.characters.actor_of(row))

    def release(self, row: int) -> None:
        animator, actor = self.characters.scene.actors.animator, self.characters.actor_of(row)
        if self.characters.table[row]["state"] == FALLEN and not animator.is_covered(actor):
            animator.resume(actor)
