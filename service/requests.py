"""What can be asked of a world that is not a command, and so cannot be in a batch."""

from typing import Annotated, Literal

from pydantic import Field, Strict

from poseblend.baking.options import TakeOptions
from poseblend.commands.command import Commands
from poseblend.physics.queries.specs import Ray
from poseblend.physics.specs import WorldSpec
from poseblend.scene.values import Flag, Id, Index, Name, Positive, Spec


class NewWorld(WorldSpec):
    id: Id | None = None


class Step(Spec):
    steps: Index = 1
    commands: Commands = Field(default_factory=list, description="Applied first, all or nothing.")
    poses: Flag | list[Name] = Field(False, description="Whether to answer with world poses, or for which nodes.")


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


class Rays(Spec):
    rays: list[Ray] = Field(max_length=100_000, fail_fast=True)


class Subscription(Spec):
    """What a stream sends."""

    rate: float = Field(30.0, gt=0, le=240, description="Frames a second, at most.")
    format: Literal["json", "packed"] = "json"
    nodes: tuple[Name, ...] | None = Field(
        None, max_length=100_000, description="These and all below them. By default every node."
    )
    window: int | None = Field(None, ge=1, description="Send only this many frames ahead of the client's acks.")
    parts: bool = Field(False, description="Also say what each node is: its authority, colliders or asset.")
    layers: bool = Field(False, description="Also send both sides of the blend: targets, and the solver's poses.")
