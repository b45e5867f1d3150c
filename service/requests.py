"""What can be asked of a world that is not a command, and so cannot be in a batch."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import Field, Strict

from poseblend.baking.options import TakeOptions
from poseblend.commands.command import Commands
from poseblend.commands.patches import KEEPS_WHAT_IS_LEFT_OUT
from poseblend.physics.queries.specs import Overlap, Ray, SphereCast
from poseblend.physics.specs import WorldSpec
from poseblend.scene.values import Flag, Id, Index, Name, Positive, Spec


class NewWorld(WorldSpec):
    id: Id | None = None


class Rays(Spec):
    rays: list[Ray] = Field(max_length=100_000, fail_fast=True)


class RaycastQuery(Ray):
    type: Literal["raycast"] = "raycast"


class RaycastsQuery(Rays):
    type: Literal["raycasts"] = "raycasts"


class SphereCastQuery(SphereCast):
    type: Literal["sphere_cast"] = "sphere_cast"


class OverlapQuery(Overlap):
    type: Literal["overlap"] = "overlap"


# Away from its own route, a query says which it is.
Query = Annotated[RaycastQuery | RaycastsQuery | SphereCastQuery | OverlapQuery, Field(discriminator="type")]
QUERY_TYPES = ("raycast", "raycasts", "sphere_cast", "overlap")


class Step(Spec):
    steps: Index = 1
    commands: Commands = Field(default_factory=list, description="Applied first, all or nothing.")
    poses: Flag | list[Name] = Field(False, description="Whether to answer with world poses, or for which nodes.")
    queries: list[Query] = Field(
        default_factory=list, max_length=1000, fail_fast=True, description="Answered after the last step."
    )
    results: Flag = Field(False, description="Whether to answer with each command's short result.")

    def __repr_args__(self) -> Iterable[tuple[str | None, Any]]:
        """Stored answers are found by a digest of this, so a newer field counts only if it is used."""
        return [(name, value) for name, value in super().__repr_args__() if value or name not in ("queries", "results")]


class Run(Spec):
    time_scale: Annotated[float, Strict(), Field(ge=0.001, le=100)] = 1.0


class NewSnapshot(Spec):
    id: Id | None = None


class RenameSnapshot(Spec):
    id: Id = Field(description="Its new id.")


class Restore(Spec):
    snapshot: Name


class Fork(Spec):
    id: Id | None = Field(None, description="Of the new world.")


class NewRecording(Spec):
    seconds: Positive | None = Field(None, description="Stop by itself after this much of the world's time.")


class Download(TakeOptions):
    format: Literal["glb", "vrma", "bvh", "npz"] = "glb"


class Subscription(Spec):
    """What a stream sends. In a `subscribe` message, what is left out stays."""

    model_config = KEEPS_WHAT_IS_LEFT_OUT

    rate: float = Field(30.0, gt=0, le=240, description="Frames a second, at most.")
    format: Literal["json", "packed", "compact"] = "json"
    nodes: tuple[Name, ...] | None = Field(
        None, max_length=100_000, description="These and all below them. By default every node."
    )
    window: int | None = Field(None, ge=1, description="Send only this many frames ahead of the client's acks.")
    parts: bool = Field(False, description="Also say what each node is: its authority, colliders or asset.")
    layers: bool = Field(False, description="Also send both sides of the blend: targets, and the solver's poses.")
    short: bool = Field(False, description="Answer a command with only the id of what it acted on.")
