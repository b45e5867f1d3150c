"""The shapes of the main answers, for the OpenAPI page. Later releases may add fields."""

from typing import Any, Generic, TypeVar

from pydantic import BaseModel, Field

T = TypeVar("T")


class Problem(BaseModel):
    type: str
    title: str
    status: int
    code: str
    detail: str
    index: int | None = None


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: str | None


class FullPose(BaseModel):
    position: list[float]
    rotation: list[float]
    scale: list[float]


class Moment(BaseModel):
    step: int
    time: float
    checksum: str


class World(Moment):
    id: str
    running: bool
    time_scale: float | None


class Poses(Moment):
    poses: dict[str, FullPose] | None


class Stepped(Poses):
    events: list[dict[str, Any]]


class Node(BaseModel):
    id: str
    parent: str | None
    authority: str
    transform: FullPose
    world: FullPose
    pose_target: FullPose | None
    body: dict[str, Any] | None


class Bone(FullPose):
    index: int
    node: str
    name: str | None
    parent: int | None
    role: str | None
    has_body: bool


class ActorSummary(BaseModel):
    id: str
    asset: str
    state: str
    clip: str | int | None
    time: float


class Order(BaseModel):
    """What a controller was last told. One that has arrived or stopped has neither `to` nor `velocity`."""

    to: list[float] | None
    velocity: list[float] | None
    speed: float = Field(description="In m/s, for going to a point. It is 0 before the first order.")
    face: float | None = Field(description="A heading, in radians.")


class Actor(ActorSummary):
    order: Order | None
    playback: dict[str, Any]
    bones: list[Bone]
    springs: list[dict[str, Any]]


class SnapshotSummary(BaseModel):
    id: str
    step: int
    checksum: str
