"""Nodes, actors and joints, and what commands and queries answer."""

from typing import TYPE_CHECKING, Literal

from pydantic import ConfigDict, Field, RootModel

from poseblend.physics import results
from poseblend.physics.bodies.specs import BodySpec
from poseblend.physics.characters.controller.specs import ControllerSpec
from poseblend.physics.characters.specs import CharacterState, RagdollSpec
from poseblend.physics.joints.specs import Motor
from poseblend.scene.anatomy.roles import Role
from poseblend.scene.animation.specs import RootMotion
from poseblend.scene.authority import Authority
from poseblend.scene.constraints.specs import Constraint
from poseblend.scene.motion.specs import Motion
from poseblend.scene.springs.specs import SpringSpec
from poseblend.service.api.responses.base import (
    FILLED_IN,
    Answer,
    FullPose,
    Page,
    Rotation,
    Vector,
    model_of,
    sometimes,
)

if TYPE_CHECKING:
    _Joint = Answer
    _RayHit = Answer
    _OverlapHit = Answer
else:
    _Joint = (
        model_of(results.BasicJointState)
        | model_of(results.AxisJointState, motor=(Motor | None, ...))
        | model_of(results.SpringJointState)
    )
    _RayHit = model_of(results.LimbRayHit) | model_of(results.BodyRayHit)
    _OverlapHit = model_of(results.LimbHit) | model_of(results.BodyHit)


class Body(BodySpec):
    """A rigid body as it is now."""

    model_config = FILLED_IN

    mass: float = Field(description="In kg.")
    position: Vector = Field(description="Where the solver has it, in world space.")
    rotation: Rotation
    sleeping: bool


class Node(Answer):
    id: str
    parent: str | None
    authority: Authority
    transform: FullPose = Field(description="Local to the parent.")
    world: FullPose
    pose_target: FullPose | None
    body: Body | None
    motion: Motion | None
    constraint: Constraint | None


class Bone(FullPose):
    """Its pose is in world space."""

    index: int
    node: str
    name: str | None
    parent: int | None
    role: Role | None
    has_body: bool
    physics_weight: float = sometimes("If it has a body.")
    strength: float = sometimes("If it has a body.")
    pin: float = sometimes("If it has a body.")


class Playback(Answer):
    clip: str | int | None
    clip_from: str | None
    loop: bool
    speed: float
    root_motion: RootMotion
    start: float
    end: float | None


class Layer(Playback):
    layer: str
    mask: int | str | list[int | str] | None
    weight: float
    additive: bool


class Spring(Answer):
    bone: int = Field(description="The index of its topmost bone.")
    name: str | None
    bones: list[int] = Field(description="Those that it turns.")
    spec: SpringSpec | None = Field(description="Null for a spring from the file.")


class ActorSummary(Answer):
    id: str
    asset: str
    state: CharacterState
    clip: str | int | None
    time: float = Field(description="Seconds into its clip.")
    height: float
    position: Vector = Field(description="On the floor under its hips.")
    heading: float = Field(description="Radians about +Y, from +Z toward +X.")
    has_ragdoll: bool
    has_controller: bool


class Order(Answer):
    """What a controller was last told. One that has arrived or stopped has neither `to` nor `velocity`."""

    to: Vector | None
    velocity: Vector | None
    speed: float = Field(description="In m/s, for going to a point. It is 0 before the first order.")
    face: float | None = Field(description="A heading, in radians.")


class Actor(ActorSummary):
    order: Order | None
    playback: Playback
    layers: list[Layer]
    mass: float | None
    warnings: list[str]
    bones: list[Bone]
    springs: list[Spring]


class Joint(RootModel[_Joint]):
    """A joint as it is now."""


class NodePage(Page):
    items: list[Node]


class ActorPage(Page):
    items: list[ActorSummary]


class JointPage(Page):
    items: list[Joint]


class Cast(Answer):
    hit: _RayHit | None = Field(description="Null for a miss.")


class Casts(Answer):
    hits: list[_RayHit | None] = Field(description="For each ray.")


class Overlaps(Answer):
    hits: list[_OverlapHit]


class Ragdoll(RagdollSpec):
    model_config = FILLED_IN


class Controller(ControllerSpec):
    model_config = FILLED_IN


class Short(Answer):
    """A short answer: the id of what was acted on."""

    id: str


class Deleted(Short):
    deleted: Literal[True]


class Done(Answer):
    """The answer of a command that acts on no one thing."""

    model_config = ConfigDict(extra="forbid")


class Result(RootModel[Node | Actor | Joint | Ragdoll | Controller | Cast | Deleted | Short | Done]):
    """What a command acted on, as it now is."""


class ShortResult(RootModel[Cast | Deleted | Short | Done]):
    """The id of what a command acted on, or what a shot met."""


class Applied(Answer):
    results: list[Result] = Field(description="For each command.")
