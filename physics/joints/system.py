"""A world's joints."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from poseblend.physics.bodies.records import DYNAMIC
from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.joints.measuring import joint_position
from poseblend.physics.joints.ordering import order_joints
from poseblend.physics.joints.records import JOINT, KINDS
from poseblend.physics.joints.specs import AxisJoint, Joint, SpringJoint
from poseblend.scene.errors import Conflict, Invalid, quoted, unknown
from poseblend.scene.events import Event
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import NO_FRAME, Frame, chain, frame, undone
from poseblend.scene.maths.quaternions import NO_TURN, arc
from poseblend.scene.maths.vectors import X_AXIS, ZERO, Vec, vec
from poseblend.scene.state import SceneState
from poseblend.scene.storage.table import Derived, Table
from poseblend.scene.values import Checker

check_joint = Checker[Joint](Joint)
_NO_ROWS: Array = np.zeros(0, np.int64)
_SET_FOR_LIFE = {"id", "type", "a", "b", "anchor", "anchor_b", "axis"}


class _Holder(NamedTuple):
    """What one end of a joint is on."""

    body: int
    limb: dict[str, Any]
    place: Frame  # Of the body's node, or of the limb.
    origin: Vec  # Of the node that was named.


_WORLD = _Holder(-1, {}, NO_FRAME, ZERO)


class JointSystem:
    """`take_limb` gives the fields of a `LIMB_END` for a bone's node, and readies its ragdoll to bear a joint."""

    def __init__(self, scene: SceneState, bodies: BodySystem, take_limb: Callable[[int], dict[str, Any]]) -> None:
        self._scene, self._bodies, self._take_limb = scene, bodies, take_limb
        self.table: Table[Joint] = Table(scene.graph.journal, JOINT, Joint, first=-1, second=-1)
        self.table.blank["limbs"]["ragdoll"] = -1
        self.rows: dict[str, int] = {}
        self.broke = False
        self._ends = Derived(lambda: self.table.revision, self._list_ends)
        self._on_limbs = Derived(
            lambda: self.table.revision, lambda: np.flatnonzero((self.table.rows["limbs"]["ragdoll"] >= 0).any(axis=1))
        )
        self.order = Derived(
            lambda: (self.table.revision, self._dynamic().tobytes()),
            lambda: order_joints(self.table.rows, self._dynamic()),
        )

    def row_of(self, joint_id: str) -> int:
        if joint_id not in self.rows:
            raise unknown("joint", joint_id, self.rows)
        return self.rows[joint_id]

    def dynamic_bodies(self) -> Array:
        """The rows of those that have a joint, in order."""
        rows = self._ends.get()[0]
        return np.asarray(rows[self._bodies.table.columns["type"][rows] == DYNAMIC]) if len(rows) else _NO_ROWS

    def on_limbs(self) -> Array:
        """The rows of the joints that have an end on a limb."""
        return self._on_limbs.get() if self.table.count else _NO_ROWS

    def apart(self) -> set[tuple[int, int]]:
        """The pairs of bodies that must not meet."""
        return self._ends.get()[1]

    def add(self, spec: Joint) -> str:
        if spec.id in self.rows:
            raise Conflict("joint_exists", f"There is already a joint {quoted(spec.id)}. Choose another id.")
        graph = self._scene.graph
        nodes = [graph.row_of(each) for each in (spec.a, spec.b) if each is not None]
        if limits := graph.limits:
            limits.check("max_joints", self.table.count + 1)
        with graph.journal.transaction():
            return self._join(spec, [self._holder(node) for node in nodes])

    def _join(self, spec: Joint, holders: list[_Holder]) -> str:
        limb_nodes = [holder.limb["limb_node"] for holder in holders if holder.limb]
        if len(set(limb_nodes)) < len(limb_nodes):
            raise Invalid(
                "invalid_value",
                f"Bones {quoted(spec.a)} and {quoted(spec.b)} go with the same body of the ragdoll. "
                "Give bones of two limbs.",
            )
        anchors = [spec.anchor or holders[0].origin] * 2
        if isinstance(spec, SpringJoint):
            anchors[1] = spec.anchor_b or (holders[1].origin if spec.b else anchors[0])
            if spec.rest_length is None:
                spec = spec.model_copy(update={"rest_length": math.dist(*anchors)})
        turn = arc(X_AXIS, spec.axis) if isinstance(spec, AxisJoint) else NO_TURN
        if spec.b is None:
            holders, anchors = [_WORLD, *holders], anchors[::-1]
        ends = [chain(undone(holder.place), (anchor, turn)) for holder, anchor in zip(holders, anchors, strict=True)]
        joint_id = spec.id or self._scene.new_id("joint", self.rows)
        row = self.table.add(
            first=holders[0].body,
            second=holders[1].body,
            first_end=np.concatenate(ends[0]),
            second_end=np.concatenate(ends[1]),
        )
        for end, holder in zip(self.table[row]["limbs"], holders, strict=True):
            for name, value in holder.limb.items():
                end[name] = value
        self.table.journal.put(self.rows, joint_id, row)
        self._configure(row, spec.model_copy(update={"id": joint_id}))
        return joint_id

    def change(self, joint_id: str, changes: dict[str, Any]) -> None:
        row = self.row_of(joint_id)
        old = self.table.specs[row]
        new = check_joint({**dict(old), **changes})
        if fixed := sorted(name for name in _SET_FOR_LIFE if getattr(old, name, None) != getattr(new, name, None)):
            raise Invalid("invalid_value", f"A joint's {fixed[0]} cannot change. Delete the joint and make another.")
        self._configure(row, new)

    def remove(self, joint_id: str) -> None:
        self.table.remove(self.row_of(joint_id))
        self.table.journal.pop(self.rows, joint_id)
        self._bodies.shake()

    def describe(self, joint_id: str) -> dict[str, Any]:
        row = self.row_of(joint_id)
        position = joint_position(self._bodies.table.rows, self.table.rows, row)
        load = {name: float(self.table[row][name]) for name in ("force", "torque")}
        return self.table.specs[row].model_dump(mode="json") | load | {"position": position}

    def forget_body(self, body: int) -> None:
        if self.table.count:
            rows = self.table.rows
            for row in np.flatnonzero((rows["first"] == body) | (rows["second"] == body)).tolist():
                self.remove(str(self.table.specs[row].id))

    def report(self) -> list[Event]:
        events = []
        for row in np.flatnonzero(self.table.rows["broken"]).tolist() if self.broke else ():
            spec, joint = self.table.specs[row], self.table[row]
            events.append(
                Event(
                    type="joint_broken",
                    joint=spec.id,
                    a=spec.a,
                    b=spec.b,
                    force=float(joint["force"]),
                    torque=float(joint["torque"]),
                )
            )
            self.remove(str(spec.id))
        self.broke = False
        return events

    def restored(self) -> None:
        self.rows = {str(spec.id): row for row, spec in self.table.specs.items()}

    def _dynamic(self) -> Array:
        return np.asarray(self._bodies.table.rows["type"] == DYNAMIC)

    def _holder(self, node: int) -> _Holder:
        graph = self._scene.graph
        if graph.nodes[node]["in_ragdoll"]:
            limb = self._take_limb(node)
            return _Holder(-1, limb, frame(limb["frame"]), vec(graph.fresh(node)["world"].tolist()))
        if node not in self._bodies.table.by_node:
            fix = "Give its actor a ragdoll first." if self._scene.actors.owner_of(node) else "Give it one first."
            if node in self._scene.actors.table.by_node:
                fix = "Join one of the actor's bones instead."
            raise Conflict("body_missing", f"Node {quoted(graph.id_of(node))} has no body to join. {fix}")
        place = self._bodies.pose_of(node)
        return _Holder(self._bodies.table.by_node[node], {}, place, place[0])

    def _configure(self, row: int, spec: Joint) -> None:
        self.table.set_spec(row, spec)
        self._bodies.shake()
        joint = self.table.edit(row)
        joint["kind"], joint["impulses"], joint["collide"] = KINDS.index(spec.type), 0.0, spec.collide
        joint["break_force"], joint["break_torque"] = spec.break_force or math.inf, spec.break_torque or math.inf
        if isinstance(spec, SpringJoint):
            joint["stiffness"], joint["damping"] = spec.stiffness, spec.damping
            joint["rest_length"] = joint["rest_length"] if spec.rest_length is None else spec.rest_length
        if isinstance(spec, AxisJoint):
            joint["limited"], joint["has_motor"] = spec.limits is not None, spec.motor is not None
            joint["low"], joint["high"] = spec.limits or (0.0, 0.0)
            if motor := spec.motor:
                joint["motor_speed"], joint["motor_force"] = (
                    motor.speed,
                    math.inf if motor.max_force is None else motor.max_force,
                )
                joint["has_target"], joint["motor_target"] = motor.target is not None, motor.target or 0.0

    def _list_ends(self) -> tuple[Array, set[tuple[int, int]]]:
        ends = {row: (int(self.table[row]["first"]), int(self.table[row]["second"])) for row in self.table.specs}
        apart = {
            (min(pair), max(pair)) for row, pair in ends.items() if min(pair) >= 0 and not self.table.specs[row].collide
        }
        return np.array(sorted({end for pair in ends.values() for end in pair} - {-1}), np.int64), apart
