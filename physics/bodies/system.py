"""A world's bodies, by the row of their node. Edits change arrays only; the solver hears at the next step."""

import cmath
import math
from typing import Any

import numpy as np

from poseblend.physics.bodies.crowding import count_overlaps
from poseblend.physics.bodies.feed import feed_bodies, is_within
from poseblend.physics.bodies.publish import publish_bodies
from poseblend.physics.bodies.records import (
    BODY,
    DYNAMIC,
    KINEMATIC_POSITION,
    KINEMATIC_VELOCITY,
    MOVED,
    NEW_POSE,
    NEW_VELOCITY,
    REBUILD,
)
from poseblend.physics.bodies.specs import BODY_TYPES, GROUND, BodySpec, BodyType, Drive
from poseblend.physics.geometry.packing import packed_geometry
from poseblend.physics.geometry.solid import Solid, rotation_matrix, solid_of
from poseblend.physics.geometry.specs import Box, Collider
from poseblend.physics.specs import WorldSpec
from poseblend.scene.errors import Conflict, Invalid, quoted
from poseblend.scene.events import Event
from poseblend.scene.graph.hierarchy import Hierarchy
from poseblend.scene.graph.records import BLENDED, PHYSICS
from poseblend.scene.kernel import Array, Row
from poseblend.scene.limits import DEFAULT_LIMITS
from poseblend.scene.maths.poses import Frame, chain, frame, undone
from poseblend.scene.maths.vectors import Vec
from poseblend.scene.storage.pool import Pool
from poseblend.scene.storage.table import Attachments
from poseblend.scene.values import ORIGIN, Checker

check_body = Checker[BodySpec](BodySpec)

# Not a plane, on which the solver tips boxes. A restitution of 1 leaves the bounce to the other body.
_GROUND = BodySpec(
    type="static",
    colliders=(Collider(shape=Box(size=(4000, 100, 4000)), position=(0, -50, 0), friction=1, restitution=1),),
    group=1,
)
_KNOWN_TO_SOLVER = ("type", "colliders", "mass", "group", "mask", "sensor")


class BodySystem:
    def __init__(self, graph: Hierarchy, world: WorldSpec) -> None:
        self._graph, self._world = graph, world
        self.table: Attachments[BodySpec] = Attachments(graph.journal, BODY, BodySpec, next_type=-1, slot=-1)
        self.solids: dict[int, Solid] = {}
        self.geometry = Pool(np.float64, self._link_all)
        self.gravity = np.array(world.gravity)
        self.counts = np.zeros(len(BODY_TYPES), np.int64)
        self.supports_changed = False  # Something that others may rest on has gone, or has jumped.
        self._eventful = False
        if world.ground:
            self._configure(self.table.attach(-1, dirty=REBUILD), _GROUND, ((0.0, 0.0, 0.0), (0.0, 0.0, 0.0, 1.0)))

    def label(self, row: int) -> str:
        node = int(self.table[row]["node"])
        return self._graph.id_of(node) if node >= 0 else GROUND

    def nodes(self) -> Array:
        return self._graph.nodes.rows

    def type_of(self, row: int) -> BodyType:
        """The type that the user gave it, or that it took when a fade ended or it was stopped."""
        return "dynamic" if self.table[row]["carried"] else BODY_TYPES[int(self.table[row]["type"])]

    def row(self, node: int) -> Row:
        return self.table[self.table.by_node[node]]

    def add(self, node: int, spec: BodySpec) -> None:
        if self._graph.limits:
            self._graph.limits.check("max_bodies", self.table.count + 1 - self._world.ground)
        place = self._checked(frame(self._graph.fresh(node)["world"].tolist()))
        with self._graph.journal.transaction():
            row = self.table.attach(node, dirty=REBUILD, seen_jumps=self._graph.nodes[node]["jumps"])
            self._configure(row, spec, place)
            self._set_weights(self.table[row], spec)
            self.table[row]["goal"] = self.table[row]["frame"]
            if spec.type != "static":
                self.table[row]["linear"], self.table[row]["angular"] = spec.linear_velocity, spec.angular_velocity
            moving = any((*spec.linear_velocity, *spec.angular_velocity))
            self.table[row]["steered"] = moving and spec.type == "kinematic-velocity"

    def remove(self, node: int) -> None:
        if node in self.table.by_node:
            self._graph.journal.pop(self.solids, self.table.by_node[node])
            self.table.detach(node)
            self.shake()

    def describe(self, node: int) -> BodySpec:
        """The body's description, with its type, velocities and weights as they are now."""
        row, body = self.table.by_node[node], self.row(node)
        now = {name: float(body[name]) for name in ("physics_weight", "animation_weight")}
        velocities = {f"{name}_velocity": tuple(body[name].tolist()) for name in ("linear", "angular")}
        return self.table.specs[row].model_copy(update={"type": self.type_of(row), **now, **velocities})

    def pose_of(self, node: int) -> Frame:
        """Where the solver has the body's origin."""
        body = self.row(node)
        return chain(frame(body["frame"].tolist()), undone(frame(body["mass_frame"].tolist())))

    def change(self, node: int, changes: dict[str, Any]) -> None:
        row, old = self.table.by_node[node], self.describe(node)
        new = check_body({**dict(old), "linear_velocity": ORIGIN, "angular_velocity": ORIGIN, **changes}, "body")
        with self._graph.journal.transaction():
            body = self.table.edit(row)
            rebuilt = any(getattr(old, name) != getattr(new, name) for name in _KNOWN_TO_SOLVER)
            self._configure(row, new, self.pose_of(node) if old.colliders != new.colliders else None)
            if rebuilt:
                body["dirty"] |= REBUILD
                self.shake()
            if "type" in changes:
                body["next_type"] = -1
            if changes.keys() & {"physics_weight", "animation_weight"}:
                self._set_weights(body, new)
            given = bool(changes.keys() & {"linear_velocity", "angular_velocity"})
            body["velocity_given"] |= given
            body["steered"] = new.type == "kinematic-velocity" and (given or body["steered"])
            for name in ("linear", "angular"):
                if new.type == "static" or f"{name}_velocity" in changes:
                    body[name] = ORIGIN if new.type == "static" else getattr(new, f"{name}_velocity")
            body["dirty"] |= NEW_VELOCITY

    def blend(self, node: int, physics_weight: float | None, fade: float, body_type: BodyType | None) -> None:
        if body_type is not None:
            check_body(
                {**dict(self.describe(node)), "type": body_type, "linear_velocity": ORIGIN, "angular_velocity": ORIGIN},
                "body",
            )
        body = self.table.edit(self.table.by_node[node])
        total = body["animation_weight"] + body["physics_weight"]
        share = body["animation_weight"] / total if total else 0.0
        if physics_weight is None and body_type not in (None, "dynamic") and fade > 0 and not body["fade_duration"]:
            physics_weight = 1.0 - share  # A fade that goes nowhere, for the change of type to wait for.
        if physics_weight is not None and 1.0 - physics_weight < body["fade_to"]:
            body["next_type"] = -1  # The fade that it was waiting for is turned back.
        if physics_weight is not None and fade > 0:
            body["fade_from"], body["fade_to"] = share, 1.0 - physics_weight
            body["fade_time"], body["fade_duration"] = 0.0, fade
        elif physics_weight is not None:
            body["physics_weight"], body["animation_weight"], body["fade_duration"] = (
                physics_weight,
                1.0 - physics_weight,
                0.0,
            )
        if body_type == "dynamic" or (body_type is not None and not body["fade_duration"]):
            self.change(node, {"type": body_type})
        elif body_type is not None:
            body["next_type"] = BODY_TYPES.index(body_type)

    def push(self, node: int, linear: Vec, angular: Vec, point: Vec | None, duration: float | None) -> None:
        """An impulse or, given a duration, a force and a torque that last that long."""
        body = self.row(node)
        if body["type"] != DYNAMIC and not body["carried"]:
            raise Conflict(
                "body_not_dynamic",
                f"The body of {quoted(self._graph.id_of(node))} is {BODY_TYPES[body['type']]}, "
                "so nothing can push it. Make it dynamic first.",
            )
        body = self.table.edit(self.table.by_node[node])
        moment = np.add(angular, 0.0 if point is None else np.cross(point - body["frame"][:3], linear))
        if duration is None:
            axes = rotation_matrix(frame(body["frame"].tolist())[1])
            body["linear"] += np.divide(linear, body["mass"])
            body["angular"] += axes @ (axes.T @ moment / body["inertia"])
            body["dirty"] |= NEW_VELOCITY
            body["velocity_given"] = True
        else:
            keeps = float(abs(body["force_time"] - duration) < 1e-9)  # Forces that end together add up.
            body["force"], body["torque"] = keeps * body["force"] + linear, keeps * body["torque"] + moment
            body["force_time"] = duration

    def teleported(self, node: int, place: Array) -> None:
        """Move the body of a node that is about to be at `place`, and carry along the simulated ones below it."""
        graph, by_node = self._graph, self.table.by_node
        below = [
            each
            for each in graph.subtree(node)[1:]
            if each in by_node and graph.nodes[each]["authority"] in (PHYSICS, BLENDED)
        ]
        with graph.journal.transaction():
            if node in by_node:
                self._move(node, _filled(place, self.pose_of(node)))
            if below:
                shown = frame(graph.fresh(node)["world"].tolist())
                change = chain(_filled(place, shown), undone(shown))
                for each in below:
                    self._move(each, chain(change, self.pose_of(each)))

    def check_overlaps(self) -> None:
        """Raise if the bodies that were added or moved leave the solver more contacts than it can bear."""
        rows = self.table.rows
        if (rows["dirty"] & (REBUILD | MOVED)).any() and (rows["type"] == DYNAMIC).any():
            limits = self._graph.limits or DEFAULT_LIMITS
            limits.check("max_overlaps", count_overlaps(rows, self.geometry.data, limits._maximum("max_overlaps")))

    def authority_changed(self, node: int, old: int) -> None:
        if node not in self.table.by_node:
            return
        body, new = self.table.edit(self.table.by_node[node]), self._graph.nodes[node]["authority"]
        if body["carried"] and new in (PHYSICS, BLENDED):
            body["type"], body["carried"] = DYNAMIC, False
            body["dirty"] |= REBUILD
        if new == PHYSICS:
            self._move(node, frame(self._graph.fresh(node)["world"].tolist()))
            body["next_type"] = -1
            if (
                old != BLENDED
                and body["tracked"]
                and not body["velocity_given"]
                and body["type"] in (DYNAMIC, KINEMATIC_VELOCITY)
            ):
                body["linear"], body["angular"] = body["goal_linear"], body["goal_angular"]
        elif BLENDED in (old, new) or old == PHYSICS:  # The goal is another thing now, and its jump is no motion.
            body["tracked"], body["seen_jumps"] = False, self._graph.nodes[node]["jumps"] if new == BLENDED else -1
            body["goal_linear"] = body["goal_angular"] = ORIGIN

    def feed(self) -> None:
        graph, world = self._graph, self._world
        self.geometry.tidy()
        self.supports_changed |= feed_bodies(
            graph.nodes.rows, graph.intents.rows, self.table.rows, self.gravity, world.dt, world.bounds, self.counts
        )

    def publish(self, rows: Array) -> None:
        graph = self._graph
        self._eventful |= publish_bodies(graph.nodes.rows, graph.intents.rows, self.table.rows, rows, graph.tick)

    def report(self) -> list[Event]:
        if not self._eventful:
            return []
        rows, self._eventful = self.table.rows, False
        events = [Event(type="body_stopped", node=self.label(row)) for row in np.flatnonzero(rows["stopped"]).tolist()]
        flattened = np.flatnonzero(rows["under_zero_scale"] & ~rows["zero_scale_reported"]).tolist()
        rows["stopped"], rows["zero_scale_reported"] = False, rows["under_zero_scale"]
        return events + [Event(type="zero_scale", node=self.label(row)) for row in flattened]

    def restored(self) -> None:
        self.solids = {row: solid_of(spec.colliders) for row, spec in self.table.specs.items()}
        self.geometry.rebuild()
        rows = self.table.rows
        rows["dirty"], rows["slot"] = np.where(rows["alive"], REBUILD, 0), -1
        self.counts[:] = np.bincount(rows["type"][rows["alive"] & (rows["node"] >= 0)], minlength=len(self.counts))

    def _configure(self, row: int, spec: BodySpec, place: Frame | None) -> None:
        solid, body = solid_of(spec.colliders), self.table[row]
        self.table.set_spec(row, spec)
        self._graph.journal.put(self.solids, row, solid)
        for name in (
            "group",
            "mask",
            "sensor",
            "continuous",
            "can_sleep",
            "gravity_scale",
            "linear_damping",
            "angular_damping",
        ):
            body[name] = getattr(spec, name)
        body["carried"] &= spec.type == "dynamic"
        body["type"] = KINEMATIC_POSITION if body["carried"] else BODY_TYPES.index(spec.type)
        body["reports"], body["has_drive"] = spec.report_contacts, bool(spec.drive)
        body["mass"] = spec.mass or solid.mass
        body["inertia"] = np.multiply(solid.inertia_per_kg, body["mass"])
        body["extent"], body["inner_radius"] = solid.extent, solid.inner_radius
        body["friction"] = spec.colliders[0].friction if spec.colliders else 0.0
        body["geometry"] = self.geometry.place(packed_geometry(solid))
        if spec.drive:
            for name, value in _drive_gains(spec.drive, self._world.dt).items():
                body[name] = value
        if place is not None:
            position, rotation = chain(place, solid.mass_frame)
            body["mass_frame"], body["frame"] = (*solid.mass_frame[0], *solid.mass_frame[1]), (*position, *rotation)
            body["seen_jumps"] = -1 if body["tracked"] else body["seen_jumps"]

    def _set_weights(self, body: Row, spec: BodySpec) -> None:
        body["physics_weight"], body["animation_weight"], body["fade_duration"] = (
            spec.physics_weight,
            spec.animation_weight,
            0.0,
        )

    def _move(self, node: int, place: Frame) -> None:
        position, rotation = chain(self._checked(place), frame(self.row(node)["mass_frame"].tolist()))
        body = self.table.edit(self.table.by_node[node])
        body["frame"] = (*position, *rotation)
        body["dirty"] |= NEW_POSE | NEW_VELOCITY | MOVED
        self.shake()

    def _checked(self, place: Frame) -> Frame:
        if not is_within(place[0], self._world.bounds) or math.isnan(sum(place[1])):
            raise Invalid(
                "out_of_bounds",
                f"A body must lie within the world's bounds, {self._world.bounds:g} m from the origin. Move it nearer.",
            )
        return place

    def shake(self) -> None:
        self._graph.journal.assign(self, "supports_changed", True)

    def _link_all(self) -> None:
        for row, solid in self.solids.items():
            self.table[row]["geometry"] = self.geometry.place(packed_geometry(solid))


def _filled(place: Array, rest: Frame) -> Frame:
    """A position and rotation, with what is NaN taken from `rest`."""
    return frame(np.where(np.isnan(place), (*rest[0], *rest[1]), place).tolist())


def _drive_gains(drive: Drive, dt: float) -> dict[str, float]:
    """Gains that give one step the poles of the continuous spring, so that the step's size drops out."""
    omega = 2 * math.pi * drive.frequency
    spread = cmath.sqrt(drive.damping_ratio**2 - 1)
    first, second = (cmath.exp(omega * dt * (sign * spread - drive.damping_ratio)) for sign in (1, -1))
    stiffness = ((1 - first) * (1 - second)).real / dt
    return {
        "drive_stiffness": stiffness,
        "drive_damping": 1 - (first * second).real,
        "drive_lift": 1 - stiffness / (omega**2 * dt) if omega * dt > 1e-6 else 0.0,  # So that it sags by g/ω².
        "max_force": math.inf if drive.max_force is None else drive.max_force,
        "max_torque": math.inf if drive.max_torque is None else drive.max_torque,
    }
