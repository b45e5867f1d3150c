"""Descriptions of motion. Their positions, rotations and velocities are in world space."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, model_validator

from poseblend.scene.arguments import RotationLike, VectorLike
from poseblend.scene.values import ORIGIN, Flag, NonNegative, Positive, Rotation, Spec, Vector

if TYPE_CHECKING:
    from poseblend.scene.kernel import Array

Easing = Literal["linear", "ease_in", "ease_out", "ease_in_out"]


class Velocity(Spec):
    """A motion controller that moves and turns a node at a rate, in world space."""

    type: Literal["velocity"] = "velocity"
    linear: Vector = Field(ORIGIN, description="In m/s.")
    angular: Vector = Field(ORIGIN, description="In rad/s.")
    acceleration: Vector = Field(ORIGIN, description="In m/s².")
    angular_acceleration: Vector = Field(ORIGIN, description="In rad/s².")
    max_speed: NonNegative | None = Field(None, description="A cap on its speed, in m/s.")
    max_angular_speed: NonNegative | None = Field(None, description="A cap on its spin, in rad/s.")

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            type: Literal["velocity"] = ...,
            linear: VectorLike = ...,
            angular: VectorLike = ...,
            acceleration: VectorLike = ...,
            angular_acceleration: VectorLike = ...,
            max_speed: float | None = ...,
            max_angular_speed: float | None = ...,
        ) -> None: ...


class MoveTo(Spec):
    """A motion controller that takes a node straight to a place. It ends with a `motion_ended` event."""

    type: Literal["move_to"] = "move_to"
    position: Vector = Field(description="In metres in world space.")
    rotation: Rotation | None = Field(
        None, description="In world space, as `[x, y, z, w]`. By default it does not turn."
    )
    duration: NonNegative = Field(description="In seconds.")
    easing: Easing = Field("linear", description="How its speed changes on the way.")

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            type: Literal["move_to"] = ...,
            position: VectorLike,
            rotation: RotationLike | None = ...,
            duration: float,
            easing: Easing = ...,
        ) -> None: ...


class RotateTo(Spec):
    """A motion controller that turns a node to a rotation. It ends with a `motion_ended` event."""

    type: Literal["rotate_to"] = "rotate_to"
    rotation: Rotation = Field(description="In world space, as `[x, y, z, w]`.")
    duration: NonNegative = Field(description="In seconds.")
    easing: Easing = Field("linear", description="How its speed changes on the way.")

    if TYPE_CHECKING:

        def __init__(
            self, *, type: Literal["rotate_to"] = ..., rotation: RotationLike, duration: float, easing: Easing = ...
        ) -> None: ...


class FollowPath(Spec):
    """A motion controller that follows a centripetal Catmull-Rom spline through `points`, at constant speed."""

    type: Literal["path"] = "path"
    points: tuple[Vector, ...] = Field(min_length=2, max_length=10_000, description="In metres in world space.")
    speed: Positive = Field(description="In m/s.")
    loop: Flag = Field(False, description="Close the path, and go round for ever.")
    orient: Flag = Field(
        False, description="Face along the path: an actor as its figure faces, and any other node with -Z."
    )

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            type: Literal["path"] = ...,
            points: Sequence[VectorLike] | Array,
            speed: float,
            loop: bool = ...,
            orient: bool = ...,
        ) -> None: ...

    @model_validator(mode="after")
    def _has_length(self) -> Self:
        if max(abs(a - b) for point in self.points for a, b in zip(point, self.points[0], strict=True)) < 1e-6:
            raise ValueError("a path needs at least two different points")
        return self


Motion = Annotated[Velocity | MoveTo | RotateTo | FollowPath, Field(discriminator="type")]
"""Any motion controller."""
