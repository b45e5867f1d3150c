"""Worlds, their steps and snapshots, and the server."""

from typing import Literal

from pydantic import ConfigDict, Field

from poseblend.scene.authority import Authority
from poseblend.service.api.responses.base import Answer, FullPose, Page, Vector, sometimes
from poseblend.service.api.responses.entities import Cast, Casts, Overlaps, ShortResult
from poseblend.service.api.responses.events import Event


class Refusal(Answer):
    model_config = ConfigDict(extra="allow")

    title: str
    status: int
    code: str = Field(description="It is the same in later releases.")
    detail: str = Field(description="The cause and the fix, for people.")
    index: int = sometimes("In a batch, the first command that was refused.")
    nearest: list[str] = sometimes("Names that exist, like the one that does not.")
    node: str = sometimes("The node that is at fault.")
    owner: Authority = sometimes("The authority that forbids it.")
    limit: str = sometimes("The name of the limit that it is past.")
    maximum: float = sometimes("That limit's value.")
    setting: str = sometimes("The environment variable that raises it.")
    line: int = sometimes("Where in a text file the fault is.")


class Problem(Refusal):
    """A refusal, as RFC 9457 has it. Nothing has changed."""

    type: str


class Health(Answer):
    status: Literal["ok"]


class Moment(Answer):
    step: int
    time: float
    checksum: str


class World(Moment):
    id: str
    gravity: Vector
    dt: float
    substeps: int
    iterations: int
    ground: bool
    bounds: float
    running: bool
    time_scale: float | None = Field(description="Null while it is paused.")
    nodes: int = sometimes("How many it has. Lists and new worlds leave this out, and the next two.")
    actors: int = sometimes()
    dropped_time: float = sometimes("The seconds that it has skipped, when it could not keep up.")


class WorldPage(Page):
    items: list[World]


class Poses(Moment):
    poses: dict[str, FullPose] = Field(description="By node, in world space.")


class Stepped(Moment):
    events: list[Event]
    poses: dict[str, FullPose] | None = Field(description="By node, in world space, if they were asked for.")
    results: list[ShortResult] = sometimes("For each command, if they were asked for.")
    queries: list[Cast | Casts | Overlaps] = sometimes("For each query, what its own route answers.")


class SnapshotSummary(Answer):
    id: str
    step: int
    checksum: str


class SnapshotPage(Page):
    items: list[SnapshotSummary]
