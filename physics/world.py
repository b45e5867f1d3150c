"""The world: it steps a scene, and blends the scene's animation with physics."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Self

from poseblend.physics.actor import Actor
from poseblend.physics.blast import set_off
from poseblend.physics.bodies.specs import ALL_GROUPS
from poseblend.physics.characters.actor_spec import ActorSpec
from poseblend.physics.characters.controller.specs import ControllerSpec
from poseblend.physics.characters.specs import RagdollSpec, with_sources
from poseblend.physics.geometry.specs import Shape
from poseblend.physics.joints.specs import Joint, Motor
from poseblend.physics.joints.system import check_joint
from poseblend.physics.queries.specs import Overlap, Ray, SphereCast
from poseblend.physics.queries.system import Queries
from poseblend.physics.results import JOINT_STATES, JointState, OverlapHit, RayHit, overlap_hit, ray_hit
from poseblend.physics.results import StepResult as StepResult
from poseblend.physics.rigid_body import RigidBody
from poseblend.physics.simulation import Simulation
from poseblend.physics.snapshots.file import Snapshot
from poseblend.physics.snapshots.state import capture, put_back
from poseblend.physics.specs import Blast, WorldSpec
from poseblend.scene.animation.specs import RootMotion
from poseblend.scene.arguments import (
    FilePath,
    RotationLike,
    SpecDict,
    Unset,
    VectorLike,
    checks_keywords,
    explains_keywords,
    given,
    spec_fields,
)
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.loading import as_asset
from poseblend.scene.collection import without_collection
from poseblend.scene.errors import Conflict, Invalid
from poseblend.scene.events import Event
from poseblend.scene.graph.node import Node
from poseblend.scene.listing import Elsewhere, Listed
from poseblend.scene.scene import Scene
from poseblend.scene.values import IDENTITY, ORIGIN, Checker, check_count

_check_world = Checker[WorldSpec](WorldSpec)
_check_actor = Checker[ActorSpec](ActorSpec)
_check_blast = Checker[Blast](Blast)
_check_rays = Checker[list[Ray]](list[Ray])
_check_ray = Checker[Ray](Ray)
_check_sphere_cast = Checker[SphereCast](SphereCast)
_check_overlap = Checker[Overlap](Overlap)
_FIXED_JOINT_FIELDS = {
    name: f"A joint's {name} cannot change. Remove the joint and add another."
    for name in ("id", "type", "a", "b", "anchor", "anchor_b", "axis")
}


class PhysicsWorld(Listed):
    """Steps a scene, and blends its animation with physics. Use it in a `with` block, or call `close`.

    Args:
        scene: By default a new one. A scene is in one open world at a time.
        gravity: In m/s².
        dt: Seconds in one step.
        substeps: How many times the solvers run in one step.
        iterations: The most iterations of the solver in one substep.
        ground: Whether there is a floor at y = 0, 4 km across, with friction 1.
        bounds: A body that goes this many metres out along any axis is stopped.
    """

    scene: Scene
    """The scene that it steps."""
    spec: WorldSpec
    """Its settings, which are fixed for its life."""

    if not TYPE_CHECKING:
        gravity = Elsewhere("It is given when a world is made: PhysicsWorld(gravity=...).")

    @checks_keywords
    def __init__(
        self,
        scene: Scene | None = None,
        *,
        gravity: VectorLike = (0.0, -9.81, 0.0),
        dt: float = 1 / 60,
        substeps: int = 1,
        iterations: int = 50,
        ground: bool = False,
        bounds: float = 1e6,
    ) -> None:
        self.spec = _check_world(spec_fields(WorldSpec, locals()))
        if not isinstance(scene, Scene | None):
            raise Invalid("invalid_value", "scene: must be a Scene. Give settings by name, as in ground=True.")
        self.scene = Scene() if scene is None else scene
        self._simulation = Simulation(self.scene._state, self.spec)
        self._last_epoch = self.scene._state.graph.epoch

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the solver and hand the scene back. Nodes keep their poses, and can join another world.

        The world, its bodies and its actors can still be read. A call that would change it raises `world_closed`.
        """
        self._simulation.close()

    @property
    def step_count(self) -> int:
        """How many steps it has taken."""
        return self._simulation.step_count

    @property
    def closed(self) -> bool:
        """Whether it has been closed."""
        return self._simulation.closed

    @property
    def dt(self) -> float:
        """Seconds in one step."""
        return self.spec.dt

    @property
    def time(self) -> float:
        """Seconds that it has simulated."""
        return self.step_count * self.spec.dt

    def step(self, steps: int = 1) -> StepResult:
        """Advance clips, controllers, constraints and physics by `steps` steps of `dt` seconds, and give the events."""
        simulation = self._simulation
        simulation.check()
        events: list[Event] = []
        for _ in range(check_count(steps, "steps") if steps != 1 else 1):
            events += simulation.step()
        if simulation.scene.watched:
            simulation.scene.notify_subscribers()
        return StepResult(simulation.step_count, simulation.time, events)

    def checksum(self) -> str:
        """A hash of its state. Two worlds that were given the same calls on the same build have the same one."""
        return self._simulation.checksum()

    def add_body(self, node: Node | str) -> RigidBody:
        """Start to simulate the `RigidBody` of a node, from where the node is. Gives that body."""
        self._simulation.require_open()
        node = self.scene.node(node)
        body = node.get_component(RigidBody)
        if body is None:
            raise Conflict("body_missing", f"{node!r} has no RigidBody. Add that component first.")
        if body._world is not None and not body._world.closed:
            raise Conflict("body_exists", f"The body of {node!r} is already in a world. Remove it from there first.")
        journal = self._simulation.scene.graph.journal
        with journal.transaction():
            self._simulation.bodies.add(node._row, body.spec)
            journal.assign(body, "_world", self)
            journal.assign(body, "_spec", None)
        return body

    def remove_body(self, node: Node | str) -> None:
        """Stop simulating a node's body, and remove its joints. The node keeps the component."""
        node = self.scene.node(node)
        body = node.get_component(RigidBody)
        if body is None or body._world is not self:
            raise Conflict("body_missing", f"{node!r} has no body in this world.")
        self._simulation.scene.graph.journal.assign(body, "_spec", body.spec)
        self._simulation.scene.graph.journal.assign(body, "_world", None)
        if not self.closed:
            self._simulation.drop_body(node._row)

    def add_joint(self, joint: Joint | SpecDict) -> str:
        """Join two bodies or ragdolls' bones, or one and the world, as they stand now. Gives the joint's id."""
        self._simulation.require_open()
        return self._simulation.joints.add(check_joint(joint))

    def joint(self, joint_id: str) -> JointState:
        """A joint's fields, with its `position`, `force` and `torque` as they are now."""
        fields = self._simulation.joints.describe(joint_id)
        return JOINT_STATES[fields["type"]](fields)

    @explains_keywords(_FIXED_JOINT_FIELDS)
    def update_joint(
        self,
        joint_id: str,
        *,
        limits: Sequence[float] | Unset | None = ...,
        motor: Motor | SpecDict | Unset | None = ...,
        stiffness: float | Unset = ...,
        damping: float | Unset = ...,
        rest_length: float | Unset | None = ...,
        break_force: float | Unset | None = ...,
        break_torque: float | Unset | None = ...,
        collide: bool | Unset = ...,
    ) -> None:
        """Change a joint. What is left out stays. To change its ends, anchors or axis, remove it and add another.

        Args:
            joint_id: What `add_joint` gave.
            limits: `[lower, upper]`, in radians for a hinge and metres for a slider. None removes them.
            motor: For a hinge or a slider. None removes it.
            stiffness: For a spring, in N/m.
            damping: For a spring, in N·s/m.
            rest_length: For a spring, in metres.
            break_force: The force that breaks it, in N. With None, no force does.
            break_torque: The torque that breaks it, in N·m. With None, no torque does.
            collide: Whether its two bodies still collide.
        """
        self._simulation.require_open()
        changes = given(limits=limits, motor=motor, stiffness=stiffness, damping=damping, rest_length=rest_length)
        changes |= given(break_force=break_force, break_torque=break_torque, collide=collide)
        self._simulation.joints.change(joint_id, changes)

    def remove_joint(self, joint_id: str) -> None:
        """Remove a joint. Its bodies stay."""
        self._simulation.require_open()
        self._simulation.joints.remove(joint_id)

    @checks_keywords
    def blast(self, center: VectorLike, impulse: float, radius: float, *, max_speed: float = 25.0) -> None:
        """Push every dynamic body and every character in reach away from a point. Characters take it as a hit.

        Args:
            center: In metres in world space.
            impulse: The N·s that a body, or a whole character, gets at the centre. At 70 kg, 500 is a throw.
            radius: The distance in metres at which the push has faded to nothing.
            max_speed: The most m/s that anything gains at the centre, however light it is.
        """
        simulation = self._simulation
        simulation.require_open()
        set_off(_check_blast(spec_fields(Blast, locals())), simulation.bodies, simulation.characters)

    @checks_keywords
    def add_actor(
        self,
        asset: Asset | FilePath | bytes,
        *,
        id: str | None = None,
        position: VectorLike = ORIGIN,
        rotation: RotationLike = IDENTITY,
        height: float | None = None,
        ragdoll: RagdollSpec | SpecDict | None = None,
        controller: ControllerSpec | SpecDict | None = None,
        clip: str | int | None = None,
        clip_from: Asset | FilePath | bytes | None = None,
        loop: bool = True,
        speed: float = 1.0,
        fade: float = 0.0,
        root_motion: RootMotion = "translation",
        start: float = 0.0,
        end: float | None = None,
    ) -> Actor:
        """Place an asset in the world.

        Args:
            asset: An `Asset`, or a path, bytes or `"mannequin"` to load.
            id: Up to 64 letters, digits, `_` and `-`. By default it is generated.
            position: Of its node, in metres.
            rotation: Of its node.
            height: Scales it to stand this many metres tall.
            ragdoll: `{}` builds one from the rig. Without one it cannot be hit.
            controller: `{}` lets it be steered with `move` and `jump`.
            clip: The name or index of the clip to play. None is the rest pose.
            clip_from: The asset that has the clip, which is retargeted. Without `clip`, its first that moves anything.
            loop: Otherwise the clip holds its last pose, with a `clip_ended` event.
            speed: Of the clip. Negative plays backward.
            fade: Seconds of crossfade into the clip.
            root_motion: What carries over from one loop to the next.
            start: Where to start in the clip, in seconds.
            end: Where to end in the clip, in seconds. By default its own end.
        """
        self._simulation.require_open()
        with self._simulation.scene.graph.journal.transaction():
            clip_from = None if clip_from is None else self._simulation.scene.actors.lend(clip_from)
            ragdoll = with_sources(ragdoll, self._simulation.scene.actors.lend)
            controller = with_sources(controller, self._simulation.scene.actors.lend)
            spec = _check_actor(spec_fields(ActorSpec, locals()))
            asset = as_asset(asset)
            row = self._simulation.scene.actors.create(spec.id, asset, spec, spec.position, spec.rotation, spec.height)
            self._simulation.scene.springs.add_from_file(row)
            if spec.ragdoll is not None:
                self._simulation.characters.set_ragdoll(row, spec.ragdoll)
            if spec.controller is not None:
                self._simulation.controllers.set(row, spec.controller)
        return Actor(self, self._simulation.scene.handle(row))

    def actor(self, actor_id: str) -> Actor:
        """The actor with this id."""
        return Actor(self, self._simulation.scene.handle(self._simulation.scene.actors.find(actor_id)))

    @property
    def actors(self) -> list[Actor]:
        """All its actors."""
        return [
            Actor(self, self._simulation.scene.handle(row))
            for row in sorted(self._simulation.scene.actors.table.by_node)
        ]

    @checks_keywords
    def raycast(
        self,
        origin: VectorLike,
        direction: VectorLike,
        distance: float = 1000.0,
        *,
        mask: int = ALL_GROUPS,
        sensors: bool = False,
    ) -> RayHit | None:
        """The first thing that a ray meets, or None. It passes through whatever it starts inside.

        Args:
            origin: In metres in world space.
            direction: Of any length but zero.
            distance: How far to look, in metres.
            mask: A bit for each collision group that it can meet.
            sensors: Whether it meets sensors too.
        """
        ray = {"origin": origin, "direction": direction, "distance": distance, "mask": mask, "sensors": sensors}
        hit = self._queries().cast([_check_ray(ray)])[0]
        return None if hit is None else ray_hit(hit)

    def raycast_many(self, rays: Iterable[Ray | SpecDict]) -> list[RayHit | None]:
        """What `raycast` gives for each ray, in less time. Each ray is a `Ray`, or a dict of those arguments."""
        return self._cast(_check_rays(list(rays), "rays"))

    @checks_keywords
    def sphere_cast(
        self,
        origin: VectorLike,
        direction: VectorLike,
        radius: float,
        distance: float = 1000.0,
        *,
        mask: int = ALL_GROUPS,
        sensors: bool = False,
    ) -> RayHit | None:
        """As `raycast`, for a sphere of `radius` metres.

        The hit's `distance` is how far the sphere's centre went, and its `point` is on the surface that it met.
        """
        return self._cast([_check_sphere_cast(spec_fields(SphereCast, locals()))])[0]

    @checks_keywords
    def overlap(
        self,
        shape: Shape | SpecDict,
        position: VectorLike,
        *,
        rotation: RotationLike = IDENTITY,
        mask: int = ALL_GROUPS,
        sensors: bool = False,
    ) -> list[OverlapHit]:
        """Every body and limb that a shape touches.

        Args:
            shape: Such as `Sphere(radius=1)`.
            position: Of the shape, in metres in world space.
            rotation: Of the shape, in world space.
            mask: A bit for each collision group that it can find.
            sensors: Whether it finds sensors too.
        """
        query = _check_overlap(spec_fields(Overlap, locals()))
        return list(map(overlap_hit, self._queries().overlap(query)))

    def snapshot(self) -> Snapshot:
        """Save the whole world. The solver is rebuilt, so that the world goes on exactly as any restore of it does."""
        self._simulation.require_open()
        with without_collection():
            snapshot = capture(self._simulation)
            self._put_back(snapshot, just_taken=True)
        self._simulation.scene.notify_subscribers()
        return snapshot

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to a snapshot of a world with the same settings. Handles to nodes that it has stay valid."""
        self._simulation.require_open()
        if _checked_snapshot(snapshot).world != self.spec:
            raise Invalid(
                "wrong_world", "The snapshot is of a world with other settings. Use PhysicsWorld.from_snapshot."
            )
        with without_collection():
            self._put_back(snapshot, just_taken=False)
        self._simulation.scene.notify_subscribers()

    def _put_back(self, snapshot: Snapshot, just_taken: bool) -> None:
        put_back(self._simulation, snapshot, just_taken)
        scene = self._simulation.scene
        self._last_epoch = scene.graph.epoch
        nodes = set(self._simulation.bodies.table.by_node) - {-1}
        scene.match_components(RigidBody, nodes)
        for row in nodes:
            body = scene.handle(row).get_component(RigidBody)
            assert body is not None
            body._world, body._spec = self, None

    @classmethod
    def from_snapshot(cls, snapshot: Snapshot, scene: Scene | None = None) -> Self:
        """A new world that goes on from a snapshot. It has a new scene, or else replaces all that `scene` holds."""
        world = cls(scene, **dict(_checked_snapshot(snapshot).world))
        try:
            world.restore(snapshot)
        except BaseException:
            world.close()  # Or the scene would stay in a world that nobody holds.
            raise
        return world

    def _cast(self, rays: Sequence[Ray]) -> list[RayHit | None]:
        return [None if hit is None else ray_hit(hit) for hit in self._queries().cast(rays)]

    def _queries(self) -> Queries:
        """A closed world answers until another one restores a snapshot into its scene, which renumbers the nodes."""
        if self._last_epoch != self._simulation.scene.graph.epoch:
            self._simulation.require_open()
        return self._simulation.queries


def _checked_snapshot(snapshot: Snapshot) -> Snapshot:
    if not isinstance(snapshot, Snapshot):
        raise Invalid("invalid_value", "Give a Snapshot, from world.snapshot() or Snapshot.load(path).")
    return snapshot
