"""Descriptions of what to play."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, model_validator

from poseblend.scene.arguments import RotationLike, SpecDict, VectorLike
from poseblend.scene.values import (
    Checker,
    Flag,
    FromArray,
    Index,
    Name,
    NonNegative,
    Number,
    Rotation,
    Share,
    Spec,
    Vector,
)

ClipName = Annotated[Index | Name, Field(description="A clip's name or index.", union_mode="left_to_right"), FromArray]
BoneName = Annotated[
    Index | Name, Field(description="An index, a role or a name.", union_mode="left_to_right"), FromArray
]
RootMotion = Literal["none", "translation", "full"]
"""What carries over from one loop to the next: nothing, the horizontal move, or the whole move and turn."""


class Playback(Spec):
    loop: Flag = Field(True, description="Otherwise it holds its last pose, with a `clip_ended` event.")
    speed: Number = Field(1.0, ge=-1000, le=1000, description="Negative plays backward.")
    fade: NonNegative = Field(0.0, description="Seconds of crossfade from what was playing.")
    root_motion: RootMotion = Field("translation", description="What carries over from one loop to the next.")
    start: NonNegative = Field(0.0, description="Where to start in the clip, in seconds.")
    end: NonNegative | None = Field(None, description="Where to end in the clip, in seconds. By default its own end.")

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.end is not None and self.end < self.start:
            raise ValueError("end must not come before start")
        return self


class Play(Playback):
    clip: ClipName | None = Field(
        None, description="Null is the rest pose, or with `clip_from` the first clip that moves anything."
    )
    clip_from: Name | None = Field(None, description="The asset that has the clip. By default the actor's own.")


class LayerPlay(Play):
    layer: Name | None = Field(None, description="The name of a layer over the base clip. Null is the base clip.")
    mask: BoneName | Annotated[tuple[BoneName, ...], Field(min_length=1, max_length=256)] | None = Field(
        None, description="The bones that the layer moves, each with all below it. Null is every bone."
    )
    weight: Share = Field(1.0, description="How much of the layer shows.")
    additive: Flag = Field(False, description="Add the clip's changes from its first pose to the pose under it.")

    @model_validator(mode="after")
    def _on_a_layer(self) -> Self:
        if self.layer is None and (self.mask is not None or self.weight != 1 or self.additive):
            raise ValueError("mask, weight and additive are for a layer; name one, such as layer='upper'")
        return self


class StopLayer(Spec):
    layer: Name
    fade: NonNegative = Field(0.0, description="Seconds that it takes to fade out.")


check_play = Checker[LayerPlay](LayerPlay)
check_stop = Checker[StopLayer](StopLayer)


class Key(Spec):
    """A pose that is local to the parent. Each part has its own keys: those that give it."""

    time: NonNegative = Field(description="In seconds.")
    position: Vector | None = Field(None, description="In metres.")
    rotation: Rotation | None = Field(None, description="As `[x, y, z, w]`.")
    scale: Vector | None = Field(None, description="A factor along each axis.")

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            time: float,
            position: VectorLike | None = ...,
            rotation: RotationLike | None = ...,
            scale: VectorLike | None = ...,
        ) -> None: ...


class Keyframes(Playback):
    """A clip for one node. A part that no key gives is left alone."""

    keys: tuple[Key, ...] = Field(min_length=1, description="In order of time.")
    interpolation: Literal["step", "linear", "cubic"] = Field(
        "linear", description="How it goes from one key to the next."
    )
    root_motion: RootMotion = Field("none", description="What carries over from one loop to the next.")

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            loop: bool = ...,
            speed: float = ...,
            fade: float = ...,
            root_motion: RootMotion = ...,
            start: float = ...,
            end: float | None = ...,
            keys: Sequence[Key | SpecDict],
            interpolation: Literal["step", "linear", "cubic"] = ...,
        ) -> None: ...

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if any(later.time <= earlier.time for earlier, later in zip(self.keys, self.keys[1:], strict=False)):
            raise ValueError("each key's time must be later than the one before")
        if all(key.position is None and key.rotation is None and key.scale is None for key in self.keys):
            raise ValueError("the keys must give a position, a rotation or a scale")
        return self
