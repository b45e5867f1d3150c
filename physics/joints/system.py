"""A world's joints."""

import math
from typing import Any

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
from poseblend.scene.maths.poses import NO_FRAME, chain, undone
from poseblend.scene.maths.quaternions import NO_TURN, arc
from poseblend.scene.maths.vectors import X_AXIS
from poseblend.scene.state import SceneState
from poseblend.scene.storage.table import Derived, Table
from poseblend.scene.values import Checker

check_joint = Checker[Joint](Joint)
_SET_FOR_LIFE = {"id", "type", "a", "b", "anchor", "anchor_b", "axis"}


class JointSystem:
    def __init__(self, scene: SceneState, bodies: BodySystem) -> None:
        self._scene, self._bodies = scene, bodies
        self.table: Table[Joint] = Table(scene.graph.journal, JOINT, Joint, first=-1, second=-1)
        self.rows: dict[str, int] = {}
        self.broke = False
        self._ends = Derived(lambda: self.table.revision, self._list_ends)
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
        return np.asarray(rows[self._bodies.table.rows["type"][rows] == DYNAMIC])

    def apart(self) -> set[tuple[int, int]]:
        """The pairs of bodies that must not meet."""
        return self._ends.get()[1]

    def add(self, spec: Joint) -> str:
        if spec.id in self.rows:
            raise Conflict("joint_exists", f"There is already a joint {quoted(spec.id)}. Choose another id.")
        nodes = [self._node_with_body(each) for each in (spec.a, spec.b) if each is not None]
        if limits := self._scene.graph.limits:
            limits.check("max_joints", self.table.count + 1)
        places = [self._bodies.pose_of(node) for node in nodes]
        anchors = [spec.anchor or places[0][0]] * 2
        if isinstance(spec, SpringJoint):
            anchors[1] = spec.anchor_b or (places[1][0] if spec.b else anchors[0])
            if spec.rest_length is None:
                spec = spec.model_copy(update={"rest_length": math.dist(*anchors)})
        turn = arc(X_AXIS, spec.axis) if isinstance(spec, AxisJoint) else NO_TURN
        rows = [self._bodies.table.by_node[node] for node in nodes]
        if spec.b is None:
            rows, places, anchors = [-1, *rows], [NO_FRAME, *places], anchors[::-1]
        ends = [chain(undone(place), (anchor, turn)) for place, anchor in zip(places, anchors, strict=True)]
        joint_id = spec.id or self._scene.new_id("joint", self.rows)
        row = self.table.add(
            first=rows[0], second=rows[1], first_end=np.concatenate(ends[0]), second_end=np.concatenate(ends[1])
        )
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

    def _node_with_body(self, node_id: str) -> int:
        node = self._scene.graph.row_of(node_id)
        if self._scene.graph.nodes[node]["in_ragdoll"]:
            raise Conflict(
                "ragdoll_bone",
                f"Node {quoted(node_id)} is a bone of a ragdoll, and cannot be joined. "
                "Give it a child node with a kinematic body, and join that.",
            )
        if node not in self._bodies.table.by_node:
            raise Conflict("body_missing", f"Node {quoted(node_id)} has no body to join. Give it one first.")
        return node

    def _configure(self, row: int, spec: Joint) -> None:
        self.table.set_spec(row, spec)
        self._bodies.shake()
        joint = self.table.edit(row)
        joint["kind"], joint["impulses"] = KINDS.index(spec.type), 0.0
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
            (min(pair), max(pair)) for row, pair in ends.items() if pair[0] >= 0 and not self.table.specs[row].collide
        }
        return np.array(sorted({end for pair in ends.values() for end in pair} - {-1}), np.int64), apart
