"""The JSON messages of a stream. OpenAPI has no place for a WebSocket, so they are only named in its schemas."""

from typing import Literal

from pydantic import Field, RootModel

from poseblend.physics.bodies.specs import BodyType
from poseblend.physics.characters.specs import CharacterState
from poseblend.physics.geometry.specs import Collider
from poseblend.scene.authority import Authority
from poseblend.service.api.responses.base import Answer, FullPose, Vector, sometimes
from poseblend.service.api.responses.events import Event
from poseblend.service.api.responses.worlds import Refusal


class _Stamped(Answer):
    step: int
    time: float


class WorldMessage(_Stamped):
    type: Literal["world"]
    id: str
    dt: float
    running: bool
    time_scale: float | None


class NodesMessage(Answer):
    type: Literal["nodes"]
    ids: list[str]
    missing: list[str] = Field(description="The chosen ids that name no node yet.")
    actors: dict[str, str] = sometimes("The asset of each actor, if there are any.")


class NodesChangedMessage(Answer):
    """In the compact format, it takes the place of every `nodes` but the first."""

    type: Literal["nodes_changed"]
    removed: list[str]
    added: list[str] = Field(description="They follow those that stay.")
    missing: list[str]
    actors: dict[str, str | None] = Field(description="The asset of each new actor, or null if a node is one no more.")


class PartBody(Answer):
    type: BodyType
    sensor: bool
    colliders: list[Collider]


class PartCapsule(Answer):
    bone: int
    parent: int | None
    start: Vector
    end: Vector
    radius: float


class PartActor(Answer):
    asset: str
    state: CharacterState
    height: float
    mass: float | None
    capsules: list[PartCapsule]


class Part(Answer):
    id: str
    parent: str | None
    authority: Authority
    body: PartBody | None
    actor: PartActor | None


class PartsMessage(Answer):
    type: Literal["parts"]
    parts: list[Part]


class EventsMessage(_Stamped):
    type: Literal["events"]
    events: list[Event]


class EventsMissedMessage(Answer):
    type: Literal["events_missed"]
    count: int | None


class PosesMessage(_Stamped):
    type: Literal["poses"]
    poses: dict[str, FullPose]
    targets: dict[str, FullPose] = sometimes("With `layers`.")
    solver: dict[str, FullPose] = sometimes("With `layers`.")


class ResultMessage(Answer, extra="allow"):
    """It also has the fields that the request's own route answers with."""

    type: Literal["result"]
    ref: int | str | None


class ErrorMessage(Refusal):
    type: Literal["error"]
    ref: int | str | None = sometimes("Without it, the stream ends.")


class StreamMessage(
    RootModel[
        WorldMessage
        | NodesMessage
        | NodesChangedMessage
        | PartsMessage
        | EventsMessage
        | EventsMissedMessage
        | PosesMessage
        | ResultMessage
        | ErrorMessage
    ]
):
    """What the server sends as text on the WebSocket `/v1/worlds/{world}/stream`."""
