"""The description of a controller, and its orders."""

import math
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import AfterValidator, Field, Strict, model_validator

from poseblend.physics.characters.specs import BorrowedClip
from poseblend.scene.animation.specs import ClipName
from poseblend.scene.arguments import SpecDict
from poseblend.scene.values import FromArray, Length, Number, Positive, Spec, Vector

FASTEST = 100.0  # m/s.
_Speed = Annotated[float, Strict(), Field(gt=0, le=FASTEST)]
_Height = Annotated[float, Strict(), Field(ge=0, le=1e5)]


class GaitClips(Spec):
    """Loops, in place or travelling. Any that is left out is the actor's own of that name, or else the mannequin's."""

    idle: ClipName | BorrowedClip | None = Field(None, description="For standing.")
    walk: ClipName | BorrowedClip | None = Field(None, description="For going slowly.")
    run: ClipName | BorrowedClip | None = Field(None, description="For going fast.")

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            idle: int | str | BorrowedClip | SpecDict | None = ...,
            walk: int | str | BorrowedClip | SpecDict | None = ...,
            run: int | str | BorrowedClip | SpecDict | None = ...,
        ) -> None: ...


def _in_radians(slope: float) -> float:
    if slope > 1.5:
        raise ValueError(f"must be at most 1.5, in radians; {slope:g}° is {math.radians(slope):.3g}")
    return slope


class ControllerSpec(Spec):
    """An actor's controller. Whatever is left out is worked out from the rig."""

    clips: GaitClips = Field(GaitClips(), description="What it stands, walks and runs with.")
    step_height: _Height | None = Field(None, description="The highest step that it takes, in metres.")
    max_slope: Annotated[float, Strict(), Field(ge=0), AfterValidator(_in_radians)] = Field(
        0.8, description="The steepest slope that it walks on, in radians."
    )
    turn_speed: Annotated[float, Strict(), Field(gt=0, le=1000)] = Field(6.0, description="Its fastest turn, in rad/s.")
    acceleration: Annotated[float, Strict(), Field(gt=0, le=1e4)] = Field(6.0, description="In m/s², also to stop.")
    radius: Length | None = Field(None, description="How far it keeps from walls, in metres.")
    fall_height: Positive | None = Field(None, description="A longer drop is a ragdoll's fall. In metres.")

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            clips: GaitClips | SpecDict = ...,
            step_height: float | None = ...,
            max_slope: float = ...,
            turn_speed: float = ...,
            acceleration: float = ...,
            radius: float | None = ...,
            fall_height: float | None = ...,
        ) -> None: ...


class Move(Spec):
    """An order, which replaces the last one. With neither `velocity` nor `to`, it stops."""

    velocity: Vector | None = Field(None, description="In m/s over whatever it stands on. Y is ignored.")
    to: Vector | None = Field(None, description="A point to go straight to. Y is ignored.")
    speed: _Speed | None = Field(None, description="With `to`, in m/s. By default that of its walk.")
    face: Annotated[Vector | Number, FromArray] | None = Field(
        None, description="A direction, or a heading in radians. By default it faces the way that it goes."
    )

    @model_validator(mode="after")
    def _is_one_order(self) -> Self:
        if self.velocity is not None and self.to is not None:
            raise ValueError("give a velocity or a point to go to, and not both")
        if self.speed is not None and self.to is None:
            raise ValueError("speed goes with to; a velocity has its own")
        if self.velocity and math.hypot(*self.velocity[::2]) > FASTEST:
            raise ValueError(f"velocity must be at most {FASTEST:g} m/s")
        if isinstance(self.face, tuple) and not any(self.face[::2]):
            raise ValueError("face must point somewhere along the floor; give it an X or a Z")
        return self


class Jump(Spec):
    speed: _Speed | None = Field(None, description="Upward, in m/s. By default enough for 0.3 of its height.")


class PlaceActor(Spec):
    position: Vector = Field(description="On the floor under its hips.")
    heading: Number | None = Field(None, description="Radians about +Y, from +Z toward +X. By default it stays.")
