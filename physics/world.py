"""The world: it steps a scene, and blends the scene's animation with physics."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from physics.actor import Actor
from physics.articulation.system import Articulation
from physics.bodies.feeding import wake_bodies
from physics.bodies.publishing import move_kinematic
from physics.bodies.records import KINEMATIC_POSITION, KINEMATIC_VELOCITY
from physics.bodies.rigid_body import RigidBody
from physics.bodies.system import BodySystem
from physics.checksum import checksum_of
from physics.contact_reports import ContactReports
from physics.joints.specs import Joint
from physics.joints.system import JointSystem, check_joint
from physics.queries.specs import Overlap, Ray, SphereCast
from physics.queries.system import Queries
from physics.ragdolls.specs import ActorSpec
from physics.ragdolls.system import RagdollSystem
from physics.schedule import make_schedule
from physics.snapshots.file import Snapshot
from physics.snapshots.state import capture, put_back
from physics.solver.mirror import Mirror
from physics.specs import WorldSpec
from scene.animation.specs import Play
from scene.assets.asset import Asset
from scene.assets.loading import load_asset
from scene.errors import Conflict, Elsewhere, Invalid, quoted
from scene.events import Event, Record
from scene.graph.node import Node
from scene.graph.records import BLENDED
from scene.kernel import Array
from scene.scene import Scene
from scene.storage.table import Derived, Table
from scene.values import Checker, check_count

_check_world = Checker[WorldSpec](WorldSpec)
_check_actor = Checker[ActorSpec](ActorSpec)
_check_rays = Checker[list[Ray]](list[Ray])
_check_ray = Checker[Ray](Ray)
_check_sphere_cast = Checker[SphereCast](SphereCast)
_check_overlap = Checker[Overlap](Overlap)


@dataclass(frozen=True)
class StepResult:
    step: int
    time: float
    events: list[Event]


class PhysicsWorld:
    """The options are `gravity`, `dt`, `substeps`, `iterations`, `ground` and `bounds`."""

    gravity = Elsewhere("It is given when a world is made: PhysicsWorld(gravity=...).")

    def __init__(self, scene: Scene | None = None, **options: Any) -> None:
        self.spec = _check_world(options)
        self.scene = Scene() if scene is None else scene
        self.step_count = 0
        self.queued: list[Event] = []  # From commands, for the next step to report.
        self.bodies = BodySystem(self.scene.graph, self.spec)
        self.joints = JointSystem(self.scene, self.bodies)
        self.ragdolls = RagdollSystem(self.scene, self.spec, self.bodies, self.queued)
        self._queries = Queries(self.bodies, self.ragdolls, lambda: (self.step_count, self.scene.graph.journal.edits))
        self._mirror = Mirror(self.bodies, self.spec)
        self.reports = ContactReports(self.bodies, self.ragdolls, self._queries, self._mirror.contacts)
        self._articulation = Articulation(
            self.spec, self.bodies, self.joints, self.ragdolls, self._mirror.standing_contacts
        )
        tables = self.scene.graph.nodes, self.scene.constraints.table, self.bodies.table, self.ragdolls.table
        self._schedule = Derived(
            lambda: [table.revision for table in tables], lambda: make_schedule(self.scene, self.bodies, self.ragdolls)
        )
        self._checked_at = -1
        self._closed = False
        self.scene.listeners.append(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the solver. The nodes keep their poses, and their bodies can be added to another world."""
        if not self._closed:
            self._closed = True
            self._mirror.reset()

    @property
    def closed(self) -> bool:
        return self._closed

    @property
    def dt(self) -> float:
        return self.spec.dt

    @property
    def time(self) -> float:
        return self.step_count * self.spec.dt

    def step(self, steps: int = 1) -> StepResult:
        """Gives the events of all the steps, in order."""
        self.check()
        events: list[Event] = []
        for _ in range(check_count(steps, "steps") if steps != 1 else 1):
            animated = self._animate()
            self._feed()
            self._solve()
            self._publish()
            events += self._report(animated)
        if self.scene.watched:
            self.scene.notify_subscribers()
        return StepResult(self.step_count, self.time, events)

    def check(self) -> None:
        """Raise if the world cannot be stepped."""
        if self._closed:
            raise Conflict("world_closed", "This world is closed. Make a new one.")
        graph, bodies = self.scene.graph, self.bodies.table.rows
        if self._checked_at != graph.journal.edits:
            rows = bodies["node"][bodies["alive"] & (bodies["node"] >= 0)]
            rows = rows[graph.nodes.rows["authority"][rows] == BLENDED]
            for row in rows[
                ~np.append(graph.intents.rows["has_target"], False)[graph.nodes.rows["intent"][rows]]
            ].tolist():
                raise Conflict(
                    "pose_target_missing",
                    f"Node {quoted(graph.id_of(row))} is blended but has no PoseTarget. Give it a pose target, "
                    "or another authority.",
                    node=graph.id_of(row),
                )
            self._checked_at = graph.journal.edits

    def _animate(self) -> list[Event]:
        self.step_count += 1
        self.ragdolls.watch()
        events = self.scene.animate(self.dt, self.time)
        self.ragdolls.follow()
        return events

    def _feed(self) -> None:
        schedule = self._schedule.get()
        if schedule.rides_ragdolls:  # What rides on a bone must see it as simulated, if a step late.
            self._publish()
        self.bodies.feed()
        if schedule.rides_ragdolls:
            self.ragdolls.unpublish()
        self.ragdolls.prepare(self.bodies.shaken)
        if self.bodies.shaken:
            wake_bodies(self.bodies.table.rows)
            self.bodies.shaken = False

    def _solve(self) -> None:
        substeps, counts = self.spec.substeps, self.bodies.counts
        for substep in range(substeps):
            touches = self._articulation.solve(substep)
            self.ragdolls.feel(touches)
            self._mirror.update(self.joints.apart())
            self._mirror.step()
            self.reports.gather(touches)
            if counts[KINEMATIC_POSITION] or counts[KINEMATIC_VELOCITY]:
                move_kinematic(self.bodies.table.rows, self.dt / substeps, substep == substeps - 1)
        self.ragdolls.update_states()

    def _publish(self) -> None:
        publishers = {
            "body": self.bodies.publish,
            "ragdoll": self.ragdolls.publish,
            "constraint": self.scene.constraints.evaluate,
        }
        for kind, rows in self._schedule.get().waves:
            publishers[kind](rows)

    def _report(self, animated: list[Event]) -> list[Event]:
        events = [
            *self.queued,
            *self.scene.finish_step(),
            *animated,
            *self.reports.report(),
            *self.joints.report(),
            *self.bodies.report(),
            *self.ragdolls.report(animated),
        ]
        self.queued.clear()
        return [Event({"type": event["type"], "step": self.step_count, **event}) for event in events]

    def checksum(self) -> str:
        """Opaque. Two worlds that were given the same calls on the same build have the same one."""
        graph = self.scene.graph
        tables = graph.nodes, graph.intents, self.bodies.table, self.ragdolls.table
        nodes, intents, bodies, ragdolls = (table.rows for table in tables)
        return f"{checksum_of(nodes, intents, bodies, ragdolls, self.step_count):016x}"

    def add_body(self, node: Node | str) -> RigidBody:
        """Let a node's `RigidBody` take part, starting where the node is."""
        node = self.scene.node(node)
        body = node.get_component(RigidBody)
        if body is None:
            raise Conflict("body_missing", f"{node!r} has no RigidBody. Add that component first.")
        if body._world is not None and not body._world.closed:
            raise Conflict("body_exists", f"The body of {node!r} is already in a world. Remove it from there first.")
        with self.scene.graph.journal.transaction():
            self.bodies.add(node.row, body.spec)
            self.scene.graph.journal.assign(body, "_world", self)
        return body

    def remove_body(self, node: Node | str) -> None:
        """Take a body out, with its joints. The node keeps the component."""
        node = self.scene.node(node)
        body = node.get_component(RigidBody)
        if body is None or body._world is not self:
            raise Conflict("body_missing", f"{node!r} has no body in this world.")
        self.scene.graph.journal.assign(body, "_spec", body.spec)
        self.scene.graph.journal.assign(body, "_world", None)
        self._drop_body(node.row)

    def add_joint(self, joint: Joint | dict[str, Any]) -> str:
        """Gives the joint's id."""
        return self.joints.add(check_joint(joint))

    def joint(self, joint_id: str) -> Record:
        """Its description, with its `position`, `force` and `torque` as they are now."""
        return Record(self.joints.describe(joint_id))

    def update_joint(self, joint_id: str, **changes: Any) -> None:
        self.joints.change(joint_id, changes)

    def remove_joint(self, joint_id: str) -> None:
        self.joints.remove(joint_id)

    def add_actor(self, asset: Asset | Any, **options: Any) -> Actor:
        """Place an asset, or whatever `load_asset` takes.

        The options are `id`, `clip`, `position`, `rotation`, `height`, `ragdoll`, and those of `Actor.play`.
        """
        spec = _check_actor(options)
        asset = asset if isinstance(asset, Asset) else load_asset(asset)
        play = Play(**{name: getattr(spec, name) for name in Play.model_fields})
        with self.scene.graph.journal.transaction():
            row = self.scene.actors.create(spec.id, asset, play, spec.position, spec.rotation, spec.height)
            if spec.ragdoll is not None:
                self.ragdolls.add(row, spec.ragdoll)
        return Actor(self, self.scene.handle(row))

    def actor(self, actor_id: str) -> Actor:
        return Actor(self, self.scene.handle(self.scene.actors.find(actor_id)))

    @property
    def actors(self) -> list[Actor]:
        return [Actor(self, self.scene.handle(row)) for row in sorted(self.scene.actors.table.by_node)]

    def raycast(self, origin: Any, direction: Any, distance: float = 1000.0, **options: Any) -> Record | None:
        """The nearest hit, or None. The options are `mask` and `sensors`."""
        return self._queries.cast(
            [_check_ray({"origin": origin, "direction": direction, "distance": distance, **options})]
        )[0]

    def raycast_many(self, rays: Iterable[Any]) -> list[Record | None]:
        """Each ray is a dict of the arguments of `raycast`."""
        return self._queries.cast(_check_rays(list(rays), "rays"))

    def sphere_cast(
        self, origin: Any, direction: Any, radius: float, distance: float = 1000.0, **options: Any
    ) -> Record | None:
        """The hit's `distance` is how far the sphere's centre went, and its `point` is on the surface."""
        fields = {"origin": origin, "direction": direction, "radius": radius, "distance": distance, **options}
        return self._queries.cast([_check_sphere_cast(fields)])[0]

    def overlap(self, shape: Any, position: Any, **options: Any) -> list[Record]:
        """The bodies and limbs that a shape touches. The options are `rotation`, `mask` and `sensors`."""
        return self._queries.overlap(_check_overlap({"shape": shape, "position": position, **options}))

    def snapshot(self) -> Snapshot:
        """Save everything. The solver is rebuilt, so that what follows is what follows any restore of this."""
        snapshot = capture(self)
        self.restore(snapshot)
        return snapshot

    def restore(self, snapshot: Snapshot) -> None:
        """Handles to nodes that the snapshot has stay good."""
        if not isinstance(snapshot, Snapshot):
            raise Invalid("invalid_value", "Give a Snapshot, from world.snapshot() or Snapshot.load(path).")
        if snapshot.world != self.spec:
            raise Invalid(
                "wrong_world", "The snapshot is of a world with other settings. Use PhysicsWorld.from_snapshot."
            )
        put_back(self, snapshot)
        self._mirror.reset()
        nodes = set(self.bodies.table.by_node) - {-1}
        self.scene.match_components(RigidBody, nodes)
        for row in nodes:
            self.scene.handle(row)._components[RigidBody]._world = self  # type: ignore[attr-defined]
        self.scene.notify_subscribers()

    @classmethod
    def from_snapshot(cls, snapshot: Snapshot, scene: Scene | None = None) -> Self:
        """A new world, on a new scene, that goes on from a snapshot."""
        world = cls(scene, **dict(snapshot.world))
        world.restore(snapshot)
        return world

    def tables(self) -> dict[str, Table[Any]]:
        return self.scene.tables() | {
            "bodies": self.bodies.table,
            "joints": self.joints.table,
            "ragdolls": self.ragdolls.table,
        }

    def authority_changed(self, row: int, old: int) -> None:
        self.bodies.authority_changed(row, old)

    def teleported(self, row: int, frame: Array) -> None:
        self.bodies.teleported(row, frame)

    def forget(self, row: int) -> None:
        self._drop_body(row)
        self.ragdolls.forget(row)

    def _drop_body(self, row: int) -> None:
        if row in self.bodies.table.by_node:
            self.joints.forget_body(self.bodies.table.by_node[row])
            self.bodies.remove(row)
