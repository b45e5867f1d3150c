"""What its joints tell a character in each step, and keeping their ends together when one of them jumps."""

import numpy as np

from poseblend.physics.articulation.limb_joints import is_held
from poseblend.physics.articulation.records import Ragdolls, wake
from poseblend.physics.bodies.records import DYNAMIC, MOVED, NEW_POSE, NEW_VELOCITY, Bodies
from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.characters.behaviours.bear import NEWTONS_PER_KG, Bear, Bearing
from poseblend.physics.characters.records import Characters
from poseblend.physics.characters.states import knock_down
from poseblend.physics.characters.tables import CharacterTables
from poseblend.physics.joints.measuring import body_at, end_motion, is_fixed, joint_ends, opening
from poseblend.physics.joints.records import SPRING, Joints
from poseblend.physics.joints.system import JointSystem
from poseblend.scene.graph.records import Nodes
from poseblend.scene.kernel import Array, Floats2, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import Frame, chain, flat, frame, put_frame, undone
from poseblend.scene.maths.quaternions import turn_between
from poseblend.scene.maths.vectors import ZERO, add, distance, length, put, scaled, sub, vec
from poseblend.scene.storage.table import Derived

_JUMP, _JUMP_TURN = 0.005, 0.05  # Heights and radians. A limb that starts a step further from where it was has jumped,
_SHOWN_JUMP = 0.2  # and so has one that is not simulated and strays from its course by these heights.
_LEFT_BEHIND = 0.05  # Heights that a teleport, or getting up, may open a joint by.
_FAR = 0.3  # Heights. A grip that jumps further takes the whole ragdoll along.
_SLIGHT_PULL = 0.15  # In weights. Less, beside the weight of what it holds, does not keep a character down.
_WAKING_CHANGE = 0.03  # In weights, of the force on a resting one.
_STILL_GRIP, _STILL_BODY = 1e-3, 0.03  # Heights per second: of what goes where it is told, and of what is pulled too.
_STILL_GAP = 0.002  # Heights.

_STAYED, _JUMPED, _TELEPORTED = range(3)


@inline
def _follow_limb(end: Row, character: Row, ragdoll: Row, dt: float, out: Floats2, at: int) -> bool:
    """Bring an end up to date. If its limb has jumped, gives True and writes that move to a row of `out`."""
    end.animated, end.mass, end.height = not character.activation.in_solver, ragdoll.mass, ragdoll.height
    expected, last = frame(end.frame), frame(end.last_frame)
    now = frame(character.limbs[end.limb].last_shown) if end.animated else frame(ragdoll.limbs[end.limb].frame)
    away = distance(now[0], expected[0]) / end.height
    if end.animated:
        jumped = away > _SHOWN_JUMP
    else:
        jumped = away > _JUMP or length(turn_between(expected[1], now[1])) > _JUMP_TURN
    if end.animated and not jumped:
        put(end.linear, scaled(sub(now[0], last[0]), 1.0 / dt))
        put(end.angular, scaled(turn_between(last[1], now[1]), 1.0 / dt))
    elif end.animated or ragdoll.resting:
        put(end.linear, ZERO)
        put(end.angular, ZERO)
    put_frame(end.frame, now)
    put_frame(end.last_frame, now)
    put_frame(out[at], chain(now, undone(expected)))
    return bool(jumped)


@inline
def _sense(bodies: Bodies, joint: Row, side: int, own: Row, character: Row, ragdoll: Row, shared: Ints) -> None:
    end, other, senses, weight = joint.limbs[side], 1 - side, character.senses, NEWTONS_PER_KG * ragdoll.mass
    ends, holds = joint_ends(bodies, joint), is_held(bodies, joint, side)
    gap = length(opening(joint, ends[0], ends[1])) / end.height if joint.kind != SPRING else 0.0
    velocity, spin = end_motion(bodies, joint, other, ends[other][0])
    speed = length(velocity) / end.height
    carried = NEWTONS_PER_KG * bodies[body_at(joint, other)].mass if holds else 0.0
    is_pulled = joint.force > _SLIGHT_PULL * weight + carried
    if is_fixed(bodies, joint, other):
        senses.tethered |= is_pulled or joint.kind != SPRING
        own.steered |= speed + length(spin) > _STILL_GRIP or gap > _STILL_GAP
        own.anchored, senses.dragged = True, senses.dragged or own.steered
    else:
        senses.tethered |= is_pulled
        senses.dragged |= is_pulled and speed > _STILL_BODY
        if is_pulled:  # At rest it would be a fixed point, and take its weight off what it hangs from.
            wake(ragdoll)
    if not ragdoll.resting:
        end.waking_force = joint.force
    elif senses.dragged or speed > _STILL_BODY or abs(joint.force - end.waking_force) > _WAKING_CHANGE * weight:
        wake(ragdoll)
    own.joined = True
    if not holds or shared[body_at(joint, other)]:  # A sword that knocks against a wall pulls nobody over.
        own.pull += joint.force
    own.holding |= 1 << end.limb if holds else 0
    own.pulled |= 0 if holds else 1 << end.limb
    own.torn |= end.animated and gap > (_FAR if holds else _LEFT_BEHIND)


@kernel
def _follow_limbs(
    nodes: Nodes,
    bearing: Bearing,
    characters: Characters,
    ragdolls: Ragdolls,
    joints: Joints,
    on_limbs: Ints,
    dt: float,
    jumps: Ints,
    moves: Floats2,
) -> bool:
    """Fill `jumps` and `moves`, which have two places for each joint. Gives whether any limb has jumped."""
    any_jumped = False
    for at in range(2 * len(on_limbs)):
        end, jumps[at] = joints[on_limbs[at // 2]].limbs[at % 2], _STAYED
        if end.ragdoll >= 0 and _follow_limb(end, characters[end.ragdoll], ragdolls[end.ragdoll], dt, moves, at):
            teleported = nodes[characters[end.ragdoll].node].world_jumps != bearing[end.ragdoll].seen_jumps
            jumps[at], any_jumped = _TELEPORTED if teleported or end.animated else _JUMPED, True
    for at in range(2 * len(on_limbs)):
        row = joints[on_limbs[at // 2]].limbs[at % 2].ragdoll
        if row >= 0:
            bearing[row].seen_jumps = nodes[characters[row].node].world_jumps
    return any_jumped


@kernel
def _fetch_left_behind(
    characters: Characters, ragdolls: Ragdolls, bodies: Bodies, joints: Joints, on_limbs: Ints
) -> bool:
    """Move the first ragdoll whose grip is far from it, with no velocity. Gives whether there was one."""
    for at in range(2 * len(on_limbs)):
        joint, side = joints[on_limbs[at // 2]], at % 2
        end = joint.limbs[side]
        if end.ragdoll < 0 or end.animated or joint.broken or joint.kind == SPRING or ragdolls[end.ragdoll].stopped:
            continue
        first, second = joint_ends(bodies, joint)
        way, ragdoll = scaled(opening(joint, first, second), -1.0 if side else 1.0), ragdolls[end.ragdoll]
        if length(way) > _FAR * end.height and is_fixed(bodies, joint, 1 - side) and not joint.snagged:
            for index in range(ragdoll.count):
                limb = ragdoll.limbs[index]
                put(limb.frame, add(vec(limb.frame), way))
                put(limb.centre, add(vec(limb.centre), way))
            wake(ragdoll)
            knock_down(characters[end.ragdoll])
            return True
    return False


@kernel
def _sense_all(
    bearing: Bearing,
    characters: Characters,
    ragdolls: Ragdolls,
    bodies: Bodies,
    joints: Joints,
    on_limbs: Ints,
    shared: Ints,
) -> None:
    for at in range(2 * len(on_limbs)):
        joint, side = joints[on_limbs[at // 2]], at % 2
        row = joint.limbs[side].ragdoll
        if row >= 0 and not joint.broken:
            _sense(bodies, joint, side, bearing[row], characters[row], ragdolls[row], shared)


@kernel
def _break_if_open(bodies: Bodies, joints: Joints, row: int, side: int) -> bool:
    joint = joints[row]
    first, second = joint_ends(bodies, joint)
    joint.broken |= length(opening(joint, first, second)) > _LEFT_BEHIND * joint.limbs[side].height
    return bool(joint.broken)


class Tethers:
    def __init__(self, characters: CharacterTables, bear: Bear, bodies: BodySystem, joints: JointSystem) -> None:
        self._characters, self._bear, self._bodies, self._joints = characters, bear, bodies, joints
        self._shared = Derived(lambda: joints.table.revision, self._list_shared)

    def track(self) -> None:
        """Once the bodies are fed, and before the solver is told who is awake."""
        on_limbs = self._joints.on_limbs()
        if not len(on_limbs):
            return
        rows = self._characters.table.rows, self._characters.ragdolls.table.rows
        joined = self._bodies.table.rows, self._joints.table.rows, on_limbs
        self._follow(on_limbs, False)
        for _ in on_limbs:
            if not _fetch_left_behind(*rows, *joined):
                break
            self._follow(on_limbs, True)
        _sense_all(self._bear.table.rows, *rows, *joined, self._shared.get())

    def _follow(self, on_limbs: Array, fetched: bool) -> None:
        """What a limb holds jumps with it. A teleport breaks the joints whose other ends cannot come along."""
        characters, joints = self._characters, self._joints.table.rows
        jumps, moves = np.empty(2 * len(on_limbs), np.int64), np.empty((2 * len(on_limbs), 7))
        rows = self._bear.table.rows, characters.table.rows, characters.ragdolls.table.rows
        if not _follow_limbs(characters.scene.graph.nodes.rows, *rows, joints, on_limbs, characters.dt, jumps, moves):
            return
        for at in np.flatnonzero(jumps).tolist():
            row, side = int(on_limbs[at // 2]), at % 2
            for body in self._held(joints[row], side):
                self._carry(self._bodies.table[body], frame(moves[at].tolist()))
            if fetched or jumps[at] == _TELEPORTED:
                self._joints.broke |= _break_if_open(self._bodies.table.rows, joints, row, side)

    def _list_shared(self) -> Array:
        """For each body that has a joint: 1 if it is tied to anything but one ragdoll, and else 0."""
        joints = self._joints.table.rows[self._joints.table.live()]
        bodies, holders = np.column_stack([joints["first"], joints["second"]]), joints["limbs"]["ragdoll"][:, ::-1]
        bodies, holders = bodies[bodies >= 0], holders[bodies >= 0]
        last, shared = np.zeros((2, len(self._bodies.table.rows)), np.int64)
        last[bodies] = holders
        shared[bodies[(holders < 0) | (holders != last[bodies])]] = 1
        return np.asarray(shared)

    def _held(self, joint: Row, side: int) -> list[int]:
        """The dynamic bodies beyond an end, unless they are also tied to something other than its ragdoll."""
        joints, types = self._joints.table.rows, self._bodies.table.rows["type"]
        ends, ragdoll = np.column_stack([joints["first"], joints["second"]]), joint["limbs"][side]["ragdoll"]
        found = [int(joint["first" if side else "second"])]
        for body in found:
            if body < 0 or types[body] != DYNAMIC:
                return []
            for row, own in np.argwhere(ends == body).tolist():
                if joints[row]["limbs"][1 - own]["ragdoll"] != ragdoll and ends[row, 1 - own] not in found:
                    found.append(int(ends[row, 1 - own]))
        return found

    def _carry(self, body: Row, move: Frame) -> None:
        if not body["dirty"] & MOVED:  # Else it has been put where it is wanted.
            body["frame"] = flat(chain(move, frame(body["frame"].tolist())))
            body["dirty"] |= NEW_POSE | NEW_VELOCITY | MOVED
