"""Descriptions of what to play."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from poseblend.scene.values import Checker, Flag, FromArray, Index, Name, NonNegative, Number, Rotation, Spec, Vector

ClipName = Annotated[Index | Name, Field(description="A clip's name or index.", union_mode="left_to_right"), FromArray]
RootMotion = Literal["none", "translation", "full"]


class Playback(Spec):
    loop: Flag = True
    speed: Number = Field(1.0, ge=-1000, le=1000, description="Negative plays backward.")
    fade: NonNegative = Field(0.0, description="Seconds of crossfade from what was playing.")
    root_motion: RootMotion = Field("translation", description="What carries over from one loop to the next.")
    start: NonNegative = Field(0.0, description="Trims the clip, in seconds.")
    end: NonNegative | None = None

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.end is not None and self.end < self.start:
            raise ValueError("end must not come before start")
        return self


class Play(Playback):
    clip: ClipName | None = Field(None, description="Null is the rest pose.")


check_play = Checker[Play](Play)


class Key(Spec):
    """A pose that is local to the parent. Each part has its own keys: those that give it."""

    time: NonNegative
    position: Vector | None = None
    rotation: Rotation | None = None
    scale: Vector | None = None


class Keyframes(Playback):
    """A clip for one node. A part that no key gives is left alone."""

    keys: tuple[Key, ...] = Field(min_length=1)
    interpolation: Literal["step", "linear", "cubic"] = "linear"
    root_motion: RootMotion = "none"

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if any(later.time <= earlier.time for earlier, later in zip(self.keys, self.keys[1:], strict=False)):
            raise ValueError("each key's time must be later than the one before")
        if all(key.position is None and key.rotation is None and key.scale is None for key in self.keys):
            raise ValueError("the keys must give a position, a rotation or a scale")
        return self
