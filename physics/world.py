"""The world: it steps a scene, and blends the scene's animation with physics."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from poseblend.physics.actor import Actor
from poseblend.physics.characters.specs import ActorSpec
from poseblend.physics.joints.specs import Joint
from poseblend.physics.joints.system import check_joint
from poseblend.physics.queries.specs import Overlap, Ray, SphereCast
from poseblend.physics.rigid_body import RigidBody
from poseblend.physics.simulation import Simulation
from poseblend.physics.snapshots.file import Snapshot
from poseblend.physics.snapshots.state import capture, put_back
from poseblend.physics.specs import WorldSpec
from poseblend.scene.animation.specs import Play
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.loading import load_asset
from poseblend.scene.errors import Conflict, Invalid
from poseblend.scene.events import Event, Record
from poseblend.scene.graph.node import Node
from poseblend.scene.listing import Elsewhere
from poseblend.scene.scene import Scene
from poseblend.scene.values import Checker, check_count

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
        self._simulation = Simulation(self.scene._state, self.spec)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the solver and hand the scene back. Nodes keep their poses, and can join another world."""
        self._simulation.close()

    @property
    def step_count(self) -> int:
        return self._simulation.step_count

    @property
    def closed(self) -> bool:
        return self._simulation.closed

    @property
    def dt(self) -> float:
        return self.spec.dt

    @property
    def time(self) -> float:
        return self.step_count * self.spec.dt

    def step(self, steps: int = 1) -> StepResult:
        """Gives the events of all the steps, in order."""
        simulation = self._simulation
        simulation.check()
        events: list[Event] = []
        for _ in range(check_count(steps, "steps") if steps != 1 else 1):
            events += simulation.step()
        if simulation.scene.watched:
            simulation.scene.notify_subscribers()
        return StepResult(simulation.step_count, simulation.time, events)

    def checksum(self) -> str:
        """Opaque. Two worlds that were given the same calls on the same build have the same one."""
        return self._simulation.checksum()

    def add_body(self, node: Node | str) -> RigidBody:
        """Let a node's `RigidBody` take part, starting where the node is."""
        self._simulation.require_open()
        node = self.scene.node(node)
        body = node.get_component(RigidBody)
        if body is None:
            raise Conflict("body_missing", f"{node!r} has no RigidBody. Add that component first.")
        if body._world is not None and not body._world.closed:
            raise Conflict("body_exists", f"The body of {node!r} is already in a world. Remove it from there first.")
        with self._simulation.scene.graph.journal.transaction():
            self._simulation.bodies.add(node._row, body.spec)
            self._simulation.scene.graph.journal.assign(body, "_world", self)
        return body

    def remove_body(self, node: Node | str) -> None:
        """Take a body out, with its joints. The node keeps the component."""
        node = self.scene.node(node)
        body = node.get_component(RigidBody)
        if body is None or body._world is not self:
            raise Conflict("body_missing", f"{node!r} has no body in this world.")
        self._simulation.scene.graph.journal.assign(body, "_spec", body.spec)
        self._simulation.scene.graph.journal.assign(body, "_world", None)
        self._simulation.drop_body(node._row)

    def add_joint(self, joint: Joint | dict[str, Any]) -> str:
        """Gives the joint's id."""
        self._simulation.require_open()
        return self._simulation.joints.add(check_joint(joint))

    def joint(self, joint_id: str) -> Record:
        """Its description, with its `position`, `force` and `torque` as they are now."""
        return Record(self._simulation.joints.describe(joint_id))

    def update_joint(self, joint_id: str, **changes: Any) -> None:
        self._simulation.joints.change(joint_id, changes)

    def remove_joint(self, joint_id: str) -> None:
        self._simulation.joints.remove(joint_id)

    def add_actor(self, asset: Asset | Any, **options: Any) -> Actor:
        """Place an asset, or whatever `load_asset` takes.

        The options are `id`, `clip`, `position`, `rotation`, `height`, `ragdoll`, and those of `Actor.play`.
        """
        self._simulation.require_open()
        spec = _check_actor(options)
        asset = asset if isinstance(asset, Asset) else load_asset(asset)
        play = Play(**{name: getattr(spec, name) for name in Play.model_fields})
        with self._simulation.scene.graph.journal.transaction():
            row = self._simulation.scene.actors.create(spec.id, asset, play, spec.position, spec.rotation, spec.height)
            if spec.ragdoll is not None:
                self._simulation.ragdolls.add(row, spec.ragdoll)
        return Actor(self, self._simulation.scene.handle(row))

    def actor(self, actor_id: str) -> Actor:
        return Actor(self, self._simulation.scene.handle(self._simulation.scene.actors.find(actor_id)))

    @property
    def actors(self) -> list[Actor]:
        return [
            Actor(self, self._simulation.scene.handle(row))
            for row in sorted(self._simulation.scene.actors.table.by_node)
        ]

    def raycast(self, origin: Any, direction: Any, distance: float = 1000.0, **options: Any) -> Record | None:
        """The nearest hit, or None. The options are `mask` and `sensors`."""
        return self._simulation.queries.cast(
            [_check_ray({"origin": origin, "direction": direction, "distance": distance, **options})]
        )[0]

    def raycast_many(self, rays: Iterable[Any]) -> list[Record | None]:
        """Each ray is a dict of the arguments of `raycast`."""
        return self._simulation.queries.cast(_check_rays(list(rays), "rays"))

    def sphere_cast(
        self, origin: Any, direction: Any, radius: float, distance: float = 1000.0, **options: Any
    ) -> Record | None:
        """The hit's `distance` is how far the sphere's centre went, and its `point` is on the surface."""
        fields = {"origin": origin, "direction": direction, "radius": radius, "distance": distance, **options}
        return self._simulation.queries.cast([_check_sphere_cast(fields)])[0]

    def overlap(self, shape: Any, position: Any, **options: Any) -> list[Record]:
        """The bodies and limbs that a shape touches. The options are `rotation`, `mask` and `sensors`."""
        return self._simulation.queries.overlap(_check_overlap({"shape": shape, "position": position, **options}))

    def snapshot(self) -> Snapshot:
        """Save everything. The solver is rebuilt, so that what follows is what follows any restore of this."""
        snapshot = capture(self._simulation)
        self.restore(snapshot)
        return snapshot

    def restore(self, snapshot: Snapshot) -> None:
        """Handles to nodes that the snapshot has stay good."""
        self._simulation.require_open()
        if not isinstance(snapshot, Snapshot):
            raise Invalid("invalid_value", "Give a Snapshot, from world.snapshot() or Snapshot.load(path).")
        if snapshot.world != self.spec:
            raise Invalid(
                "wrong_world", "The snapshot is of a world with other settings. Use PhysicsWorld.from_snapshot."
            )
        put_back(self._simulation, snapshot)
        nodes = set(self._simulation.bodies.table.by_node) - {-1}
        self._simulation.scene.match_components(RigidBody, nodes)
        for row in nodes:
            self._simulation.scene.handle(row)._components[RigidBody]._world = self  # type: ignore[attr-defined]
        self._simulation.scene.notify_subscribers()

    @classmethod
    def from_snapshot(cls, snapshot: Snapshot, scene: Scene | None = None) -> Self:
        """A new world, on a new scene, that goes on from a snapshot."""
        world = cls(scene, **dict(snapshot.world))
        world.restore(snapshot)
        return world
