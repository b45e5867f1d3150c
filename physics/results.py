"""What a world gives back from steps, queries and joints."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from poseblend.physics.event_types import AnyEvent, typed_event
from poseblend.scene.events import Event, Record, TypedRecord


@dataclass(frozen=True)
class StepResult:
    """What `PhysicsWorld.step` and `Recorder.step` give."""

    step: int
    """How many steps the world has now taken."""
    time: float
    """The world's time, in seconds."""
    events: list[AnyEvent]
    """The events of all the steps of this call, in order."""

    def __init__(self, step: int, time: float, events: Sequence[Event]) -> None:
        fields = self.__dict__  # Quicker than the `object.__setattr__` that a frozen class otherwise needs.
        fields["step"], fields["time"], fields["events"] = step, time, list(map(typed_event, events)) if events else []


class BodyHit(TypedRecord):
    """A body that a query found. It is a dict."""

    node: str
    """The id of its node, or `@ground`."""
    actor: None
    """None, since it is no part of a character."""
    bone: None
    """None."""
    bone_index: None
    """None."""


class LimbHit(TypedRecord):
    """A limb of a character that a query found. It is a dict."""

    node: str
    """The id of its bone's node."""
    actor: str
    """The id of the actor."""
    bone: str | int
    """The bone's role, else its name, else its index. `Actor.hit` and `Actor.bone` take it."""
    bone_index: int
    """The bone's index in the asset."""


class _Surface(TypedRecord):
    point: list[float]
    """The point on the surface, in metres in world space."""
    normal: list[float]
    """The surface's unit normal there, in world space."""
    distance: float
    """How far the ray, or the sphere's centre, went, in metres."""


class BodyRayHit(_Surface, BodyHit):
    """Where a ray or a swept sphere met a body. It is a dict."""


class LimbRayHit(_Surface, LimbHit):
    """Where a ray or a swept sphere met a limb of a character. It is a dict."""


OverlapHit: TypeAlias = BodyHit | LimbHit
"""What `PhysicsWorld.overlap` finds. A type checker narrows it when you test its `actor`."""

RayHit: TypeAlias = BodyRayHit | LimbRayHit
"""What a ray or a swept sphere meets. A type checker narrows it when you test its `actor`."""


def overlap_hit(found: Record) -> OverlapHit:
    return BodyHit(found) if found["actor"] is None else LimbHit(found)


def ray_hit(found: Record) -> RayHit:
    return BodyRayHit(found) if found["actor"] is None else LimbRayHit(found)


class _JointState(TypedRecord):
    id: str
    """The id of the joint."""
    a: str
    """The id of its first node."""
    b: str | None
    """The id of its second node, or None for the world."""
    anchor: list[float] | None
    """The anchor that it was made with, in metres in world space."""
    break_force: float | None
    """The force that breaks it, in N."""
    break_torque: float | None
    """The torque that breaks it, in N·m."""
    collide: bool
    """Whether its two bodies still collide."""
    position: float
    """A hinge's angle in radians, a slider's offset in metres, or else the metres between its two ends."""
    force: float
    """The force on it in the last step, in N."""
    torque: float
    """The torque on it in the last step, in N·m."""


class BasicJointState(_JointState):
    """A fixed or a ball joint as it is now. It is a dict."""

    type: Literal["fixed", "ball"]
    """The kind of joint."""


class AxisJointState(_JointState):
    """A hinge or a slider as it is now. It is a dict."""

    type: Literal["hinge", "slider"]
    """The kind of joint."""
    axis: list[float]
    """The unit axis that it was made with, in world space."""
    limits: list[float] | None
    """The lowest and the highest `position`."""
    motor: dict[str, Any] | None
    """The fields of its `Motor`."""


class SpringJointState(_JointState):
    """A spring as it is now. It is a dict."""

    type: Literal["spring"]
    """The kind of joint."""
    anchor_b: list[float] | None
    """The anchor on `b` that it was made with, in metres in world space."""
    stiffness: float
    """In N/m."""
    damping: float
    """In N·s/m."""
    rest_length: float | None
    """The length at which it has no force, in metres."""


JointState: TypeAlias = BasicJointState | AxisJointState | SpringJointState
"""What `PhysicsWorld.joint` gives. A type checker narrows it when you compare its `type`."""

JOINT_STATES: dict[str, type[JointState]] = {
    "fixed": BasicJointState,
    "ball": BasicJointState,
    "hinge": AxisJointState,
    "slider": AxisJointState,
    "spring": SpringJointState,
}
