"""A class for each type of event. The systems make plain events, and `typed_event` gives them their class."""

from typing import Literal, TypeAlias, cast, get_args

from poseblend.scene.authority import Authority
from poseblend.scene.events import Event, TypedRecord


class _NodeEvent(Event, TypedRecord):
    node: str
    """The id of the node."""


class _ActorEvent(_NodeEvent):
    actor: str
    """The id of the actor."""


class HitEvent(_ActorEvent):
    """A character was hit, by `Actor.hit` or by a contact. Its `node` is the bone's."""

    type: Literal["hit"]
    bone: str | int
    """The bone's role, else its name, else its index. `Actor.hit` and `Actor.bone` take it."""
    bone_index: int
    """The bone's index in the asset."""
    impulse: list[float]
    """In N·s, in world space."""
    point: list[float]
    """Where it landed, in metres in world space."""


class _FootEvent(_ActorEvent):
    bone: str | int
    """The foot's role: `left_foot` or `right_foot`. The event's `node` is that bone's."""
    bone_index: int
    """The bone's index in the asset."""
    point: list[float]
    """Where it happened, in metres in world space."""


class SteppedEvent(_FootEvent):
    """A character that is off balance has put a foot down. Its `point` is on the ground, under the ankle."""

    type: Literal["stepped"]


class TrippedEvent(_FootEvent):
    """Something has caught a simulated character's swinging foot, at `point`."""

    type: Literal["tripped"]


class SlippedEvent(_FootEvent):
    """A character's foot has started to slide on a floor with too little friction."""

    type: Literal["slipped"]


class RecoveredEvent(_ActorEvent):
    """A character has stopped reacting, and shows its clip again."""

    type: Literal["recovered"]


class FellEvent(_ActorEvent):
    """A character has started to fall."""

    type: Literal["fell"]


class SettledEvent(_ActorEvent):
    """A fallen character lies still."""

    type: Literal["settled"]


class GotUpEvent(_ActorEvent):
    """A character has finished getting up."""

    type: Literal["got_up"]


class ArrivedEvent(_ActorEvent):
    """A character has stopped at the point that `Actor.move` sent it to."""

    type: Literal["arrived"]


class BlockedEvent(_ActorEvent):
    """Something keeps a character from going where it is told. It comes once, until it has got going again."""

    type: Literal["blocked"]
    by: str | None
    """The id of the node or the actor that is in a controller's way. Otherwise None."""


class LandedEvent(_ActorEvent):
    """A character with a controller is on its feet again, after a jump or a drop."""

    type: Literal["landed"]
    speed: float
    """How fast it came down, in m/s."""


class ClipEndedEvent(_ActorEvent):
    """An actor's clip that does not loop has reached its end."""

    type: Literal["clip_ended"]
    clip: str | int
    """The clip's name, or its index if it has no name."""

    @property
    def layer(self) -> str | None:
        """The layer that it played on. The base clip's event has no such key."""
        return cast(str | None, self.get("layer"))


class KeyframesEndedEvent(_NodeEvent):
    """Keyframes that do not loop have reached their end. Its `type` is that of `ClipEndedEvent`."""

    type: Literal["clip_ended"]


class MotionEndedEvent(_NodeEvent):
    """A motion controller has arrived."""

    type: Literal["motion_ended"]


class AuthorityConflictEvent(_NodeEvent):
    """A system's write was dropped, since it does not own the node. It comes once for each node and writer."""

    type: Literal["authority_conflict"]
    writer: Authority
    """The system that tried to write."""
    owner: Authority
    """The node's authority."""


class _CollisionEvent(Event, TypedRecord):
    a: str
    """The id of the node on the side that has `report_contacts`."""
    b: str
    """The id of the other node, or `@ground`."""
    actor: str | None
    """The id of the actor, if either side is a character. If both are, it is that of `a`."""
    bone: str | int | None
    """That actor's bone: its role, else its name, else its index."""
    other_actor: str | None
    """The id of the actor of `b`, if both sides are characters."""
    other_bone: str | int | None
    """That actor's bone."""


class CollisionStartEvent(_CollisionEvent):
    """Two bodies have started to touch."""

    type: Literal["collision_start"]
    point: list[float]
    """Where they touch, in metres in world space."""
    normal: list[float]
    """The unit direction from `b` to `a`, in world space."""
    impulse: float
    """The impulse along the normal in this first step, in N·s."""


class CollisionStayEvent(_CollisionEvent):
    """A character's limb is still pushing on something. It comes every 0.2 s, until the character rests."""

    type: Literal["collision_stay"]
    impulse: float
    """The impulse along the normal since the pair's last event, in N·s."""


class CollisionEndEvent(_CollisionEvent):
    """Two bodies have stopped touching."""

    type: Literal["collision_end"]
    impulse: float
    """The impulse along the normal since the pair's last event, in N·s."""


class _SensorEvent(_NodeEvent):
    sensor: str
    """The id of the sensor's node."""
    actor: str | None
    """The id of the actor, if `node` is a character's bone."""
    bone: str | int | None
    """That bone's role, else its name, else its index."""
    bone_index: int | None
    """That bone's index in the asset."""


class SensorEnterEvent(_SensorEvent):
    """A body or a character has entered a sensor."""

    type: Literal["sensor_enter"]


class SensorExitEvent(_SensorEvent):
    """A body or a character has left a sensor."""

    type: Literal["sensor_exit"]


class JointBrokenEvent(Event, TypedRecord):
    """A joint's load passed its `break_force` or `break_torque`, and the joint was removed."""

    type: Literal["joint_broken"]
    joint: str
    """The id of the joint."""
    a: str
    """The id of its first node."""
    b: str | None
    """The id of its second node, or None for the world."""
    force: float
    """The force on it when it broke, in N."""
    torque: float
    """The torque on it when it broke, in N·m."""


class BodyStoppedEvent(_NodeEvent):
    """A body was stopped, since it left the world's bounds or its state was no longer finite."""

    type: Literal["body_stopped"]


class ZeroScaleEvent(_NodeEvent):
    """A body's node is under a parent of zero scale, so it keeps its local pose and cannot follow the body."""

    type: Literal["zero_scale"]


class TargetUnusedEvent(_NodeEvent):
    """A node's pose target moves nothing. It comes once for each node and reason."""

    type: Literal["target_unused"]
    reason: Literal["not_blended", "no_body"]
    """The target was written while the node had another authority, or the node is blended but has no body."""
    message: str
    """The cause and its fix, in words."""


AnyEvent: TypeAlias = (
    HitEvent
    | SteppedEvent
    | TrippedEvent
    | SlippedEvent
    | RecoveredEvent
    | FellEvent
    | SettledEvent
    | GotUpEvent
    | ArrivedEvent
    | BlockedEvent
    | LandedEvent
    | ClipEndedEvent
    | KeyframesEndedEvent
    | MotionEndedEvent
    | AuthorityConflictEvent
    | CollisionStartEvent
    | CollisionStayEvent
    | CollisionEndEvent
    | SensorEnterEvent
    | SensorExitEvent
    | JointBrokenEvent
    | BodyStoppedEvent
    | ZeroScaleEvent
    | TargetUnusedEvent
)
"""One of the classes of event. A type checker narrows it when you compare its `type`."""

_CLASSES: dict[str, type[Event]] = {
    get_args(each.__annotations__["type"])[0]: each for each in get_args(AnyEvent) if each is not KeyframesEndedEvent
}


def typed_event(event: Event) -> AnyEvent:
    """An equal event of the class for its type. One of an unknown type is a plain `Event`."""
    kind = _CLASSES.get(event["type"], Event)
    if kind is ClipEndedEvent and "actor" not in event:
        kind = KeyframesEndedEvent
    return cast(AnyEvent, event if type(event) is kind else kind(event))
