"""Bearing a load: under a joint or a force, a character is simulated, and its strength has limits."""

from typing import Annotated

import numpy as np

from poseblend.physics.articulation.records import (
    JOINT_SPRING,
    PIN_SPRING,
    PIN_TURN_SPRING,
    Links,
    Loads,
    Motors,
    Ragdolls,
)
from poseblend.physics.characters.behaviours.base import Behaviour, behaviour_record
from poseblend.physics.characters.records import WEIGHT, Characters
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.physics.characters.states import FALLEN, LEAVING_FLOOR, knock_down
from poseblend.physics.characters.tables import CharacterTables
from poseblend.physics.specs import MOST_LINKS
from poseblend.scene.kernel import Array, Ints, Row, inline, kernel
from poseblend.scene.maths.quaternions import quat_at, turn_between
from poseblend.scene.maths.vectors import ZERO, add_scaled, distance, dot, length, put, scaled, smoothstep, sub, vec
from poseblend.scene.storage.table import struct

NEWTONS_PER_KG = 9.81  # Strength counts in weights on Earth, whatever the world's gravity.

# The most torque of a joint, in weights times the height: of its own limb, or of the whole if that is more.
_LIMB_TORQUE, _LEAST_TORQUE = 2.4, 0.07
# The same least, in an arm that holds something clear: at rest, and in a full swing, which takes it to weigh nothing.
_HOLDING_TORQUE, _SWINGING_TORQUE = 0.15, 0.8
_FULL_SPEED, _FULL_ACCELERATION = (
    6.0,
    120.0,
)  # Of a hand against the hips in a full swing: heights per second, and per s².
# The most force of the hips' pin, in weights: with no pull, and from a pull of `_FULL_PULL` weights on.
_FREE_PIN, _PULLED_PIN, _FULL_PULL = 3.0, 0.65, 0.5
_FOOT_PIN, _PIN_LEVER = 0.25, 0.3  # A foot's share of that; and the heights by which either is a torque.
_PULLED_STRENGTH = 0.7  # The most in the joints that a pull passes through, so that they are seen to give.
_TOPPLING_PULL = 0.25  # In weights. Under more, it falls once its hips have gone
_PULLED_AWAY, _LIFTED, _TIPPED = 0.4, 0.05, 0.7  # this share of `fall_distance`, these heights up, or radians round.
_HOLD, _BLEND_OUT = 0.4, 0.3  # Seconds after its last load, one after the other.
# One that hangs comes to rest, by damping per second: of its limbs about its centre, and of that about a fixed anchor.
_HANG_DAMPING, _SWING_DAMPING = 6.0, 2.0
_HANG_FROM, _HANG_OVER = 1.0, 2.0  # They set in from these seconds on, over so many more.
_STIRRING_BLOW = 0.05  # m/s. After a harder one it swings as freely as at first.

FORCE = struct(force=3, point=3, torque=3, time=float)  # `point` is in the limb's frame, and `time` is what is left.
BEAR = behaviour_record(
    joined=bool,  # In this step: it has a joint,
    torn=bool,  # one that it has left behind while it is not simulated,
    anchored=bool,  # one to something that no pull moves,
    steered=bool,  # one to a grip that is moving,
    holding=int,  # a bit for each limb that holds something light,
    pulled=int,  # and for each that is tied to anything else,
    pull=float,  # and the N with which its joints pull it anywhere.
    seen_jumps=int,  # Of its actor's node.
    since_load=float,
    hang_time=float,
    fall_distance=float,
    forces=(FORCE, (MOST_LINKS,)),
)
Bearing = Annotated[Array, BEAR]


@inline
def _pull(own: Row, ragdoll: Row) -> float:
    """Of its joints and forces, in weights."""
    pull = own.pull
    for index in range(ragdoll.count):
        pull += length(vec(own.forces[index].force)) if own.forces[index].time > 0.0 else 0.0
    return float(pull / (NEWTONS_PER_KG * ragdoll.mass))


@inline
def _vigour(own: Row, character: Row, dt: float) -> float:
    """How hard its clip swings what it holds, from 0 to 1."""
    most, hips = 0.0, character.limbs[0].animated
    for index in range(character.count):
        if own.holding >> index & 1:
            limb = character.limbs[index].animated
            speed = distance(vec(limb.linear), vec(hips.linear))
            acceleration = distance(vec(limb.linear_change), vec(hips.linear_change)) / dt
            most = max(most, speed / _FULL_SPEED, acceleration / _FULL_ACCELERATION)
    return smoothstep(most / character.height)


@kernel
def _act(
    bearing: Bearing,
    characters: Characters,
    ragdolls: Ragdolls,
    loaded: Ints,
    links: Links,
    motors: Motors,
    loads: Loads,
    dt: float,
) -> None:
    for row in loaded:
        own, ragdoll = bearing[row], ragdolls[row]
        holding_torque = _HOLDING_TORQUE + (_SWINGING_TORQUE - _HOLDING_TORQUE) * _vigour(own, characters[row], dt)
        pin = _FREE_PIN + (_PULLED_PIN - _FREE_PIN) * smoothstep(_pull(own, ragdoll) / _FULL_PULL)
        pulled, damping = (
            own.pulled,
            min(smoothstep((own.hang_time - _HANG_FROM) / _HANG_OVER), 1.0 / (_HANG_DAMPING * dt)),
        )
        holding, unit_torque = own.holding, NEWTONS_PER_KG * ragdoll.mass * ragdoll.height
        for index in range(ragdoll.count - 1, -1, -1):
            link, force, load = links[ragdoll.links + index], own.forces[index], loads[ragdoll.first_motor + index]
            holds = index and holding >> index & 1
            holding |= 1 << link.parent if holds else 0
            load.contact_limit = max(_LIMB_TORQUE * link.mass / ragdoll.mass, _LEAST_TORQUE) * unit_torque
            load.limits[JOINT_SPRING] = max(load.contact_limit, holding_torque * unit_torque if holds else 0.0)
            load.limits[PIN_SPRING] = pin * (_FOOT_PIN if index else 1.0) * NEWTONS_PER_KG * ragdoll.mass
            load.limits[PIN_TURN_SPRING] = load.limits[PIN_SPRING] * _PIN_LEVER * ragdoll.height
            share = min(force.time / dt, 1.0)
            put(load.force, scaled(vec(force.force), share))
            put(load.torque, scaled(vec(force.torque), share))
            put(load.point, vec(force.point))
            if share > 0.0:
                characters[row].senses.dragged = True
                pulled |= 1 << index
            elif damping > 0.0:
                whole = vec(characters[row].senses.velocity)
                swing = scaled(sub(vec(ragdoll.limbs[index].linear), whole), _HANG_DAMPING)
                swing = add_scaled(swing, whole, _SWING_DAMPING if own.anchored else 0.0)
                put(load.force, scaled(swing, -damping * link.mass))
                put(load.point, vec(link.centre))
            if index and pulled >> index & 1:
                motor = motors[ragdoll.first_motor + index]
                motor.strength = min(motor.strength, _PULLED_STRENGTH)
                pulled |= 1 << link.parent


@inline
def _is_pulled_over(own: Row, character: Row, ragdoll: Row) -> bool:
    hips, wanted = ragdoll.limbs[0], character.limbs[0].animated.end
    away = sub(vec(hips.frame), vec(wanted))
    if _pull(own, ragdoll) < _TOPPLING_PULL:  # One that the user simulates may lag behind, as it could with no load.
        return bool(length(away) > own.fall_distance and character.limbs[0].controls.value[WEIGHT] < 1.0)
    is_lifted = dot(away, vec(ragdoll.up)) > _LIFTED * ragdoll.height
    is_tipped = length(turn_between(quat_at(wanted, 3), quat_at(hips.frame, 3))) > _TIPPED
    return bool(is_lifted or is_tipped or length(away) > _PULLED_AWAY * own.fall_distance)


@kernel
def _update(bearing: Bearing, characters: Characters, ragdolls: Ragdolls, active: Ints, dt: float) -> bool:
    """Gives whether any is still loaded."""
    any_loaded = False
    for row in active:
        own, character, ragdoll = bearing[row], characters[row], ragdolls[row]
        if not ragdoll.loaded:
            continue
        if character.state == LEAVING_FLOOR:
            own.torn |= _pull(own, ragdoll) > _FULL_PULL
        elif character.state != FALLEN and character.activation.in_solver and _is_pulled_over(own, character, ragdoll):
            knock_down(character)
        hangs = character.state == FALLEN and character.senses.tethered and not own.steered
        for index in range(ragdoll.count if character.senses.dragged else 0):
            hangs &= not character.limbs[index].touching and own.forces[index].time == 0.0
        own.hang_time = own.hang_time + dt if hangs else 0.0
        own.since_load = 0.0 if own.joined else own.since_load + dt
        for index in range(ragdoll.count):
            force = own.forces[index]
            if force.time > 0.0:
                own.since_load, force.time = 0.0, force.time - dt if force.time > dt + 1e-9 else 0.0
            if force.time == 0.0:
                put(force.force, ZERO)
                put(force.torque, ZERO)
        character.output.load_weight = 1.0 - smoothstep((own.since_load - _HOLD) / _BLEND_OUT)
        ragdoll.loaded = character.output.load_weight > 0.0
        any_loaded |= ragdoll.loaded
        own.joined, own.holding, own.pulled, own.pull = False, 0, 0, 0.0
        own.anchored = own.steered = character.senses.tethered = character.senses.dragged = False
    return any_loaded


@kernel
def _fall_back(bearing: Bearing, characters: Characters, rows: Ints) -> None:
    """Only once it has been posed, so that it falls from the pose that shows."""
    for row in rows:
        if bearing[row].torn:
            bearing[row].torn = False
            knock_down(characters[row])


class Bear(Behaviour):
    """It comes last, since it clears the senses that joints have set for this step.

    Its limits hold for any ragdoll that is `loaded` in a step, whichever behaviour asked for that.
    """

    name, record = "bear", BEAR

    def __init__(self, characters: CharacterTables) -> None:
        super().__init__(characters)
        self._busy = False  # Some character may be loaded.

    def configure(self, row: int, spec: RagdollSpec) -> None:
        super().configure(row, spec)
        self.table[row]["fall_distance"] = spec.fall_distance

    def bind(self, row: int) -> None:
        self._busy |= bool(self.ragdolls.table.columns["loaded"][row])

    def load(self, row: int) -> None:
        """A joint or a force is about to act on it."""
        own, character = self.table.edit(row), self.characters.table.edit(row)
        output, ragdoll = character["output"], self.ragdolls.table.edit(row)
        least = character["limbs"]["controls"]["value"][: character["count"], WEIGHT].min()
        output["adopts"] |= output["blended"] and max(least, output["override"], output["load_weight"]) < 1.0
        if not ragdoll["loaded"]:
            own["seen_jumps"] = self.characters.scene.graph.fresh(self.characters.actor_of(row))["world_jumps"]
            ragdoll["slips"] = 0.0
        ragdoll["resting"] &= ragdoll["stopped"]
        own["hang_time"] = 0.0
        own["since_load"], output["load_weight"], ragdoll["loaded"], self._busy = 0.0, 1.0, True, True

    def push(self, row: int, limb: int, force: Array, point: Array, torque: Array, turn: Array, seconds: float) -> None:
        """`point` is in the limb's frame, whose rotation matrix is `turn`. Forces that end together add up."""
        self.load(row)
        own = self.table[row]["forces"][limb]
        if abs(own["time"] - seconds) < 1e-9:
            forces, points = np.array([own["force"], force]), np.array([own["point"], point])
            sizes = np.linalg.norm(forces, axis=1)
            point = np.average(points, axis=0, weights=sizes) if sizes.any() else point
            torque = own["torque"] + torque + np.cross((points - point) @ turn.T, forces).sum(axis=0)
            force = forces.sum(axis=0)
        own["force"], own["point"], own["torque"], own["time"] = force, point, torque, seconds

    def feel(self, blows: Array) -> None:
        if self._busy:
            self.table.rows["hang_time"][blows["character"][blows["speed"] > _STIRRING_BLOW]] = 0.0

    def act(self, present: Array) -> None:
        ragdolls, characters = self.ragdolls, self.characters
        if len(ragdolls.loaded):
            rows = self.table.rows, characters.table.rows, ragdolls.table.rows, ragdolls.loaded
            _act(*rows, ragdolls.links.data, ragdolls.motors, ragdolls.loads, characters.dt)

    def update(self, active: Array) -> None:
        if self._busy:
            characters = self.characters
            self._busy = _update(
                self.table.rows, characters.table.rows, self.ragdolls.table.rows, active, characters.dt
            )

    def pose(self, rows: Array) -> None:
        if self._busy:
            _fall_back(self.table.rows, self.characters.table.rows, rows)
