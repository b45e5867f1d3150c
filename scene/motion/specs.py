"""Descriptions of motion. Their positions, rotations and velocities are in world space."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from poseblend.scene.values import ORIGIN, Flag, NonNegative, Positive, Rotation, Spec, Vector

Easing = Literal["linear", "ease_in", "ease_out", "ease_in_out"]


class Velocity(Spec):
    type: Literal["velocity"] = "velocity"
    linear: Vector = ORIGIN
    angular: Vector = ORIGIN
    acceleration: Vector = ORIGIN
    angular_acceleration: Vector = ORIGIN
    max_speed: NonNegative | None = None
    max_angular_speed: NonNegative | None = None


class MoveTo(Spec):
    type: Literal["move_to"] = "move_to"
    position: Vector
    rotation: Rotation | None = None
    duration: NonNegative
    easing: Easing = "linear"


class RotateTo(Spec):
    type: Literal["rotate_to"] = "rotate_to"
    rotation: Rotation
    duration: NonNegative
    easing: Easing = "linear"


class FollowPath(Spec):
    """A centripetal Catmull-Rom spline through `points`, followed at constant speed."""

    type: Literal["path"] = "path"
    points: tuple[Vector, ...] = Field(min_length=2, max_length=10_000)
    speed: Positive
    loop: Flag = Field(False, description="Close the path, and go round for ever.")
    orient: Flag = Field(False, description="Turn -Z along the path.")

    @model_validator(mode="after")
    def _has_length(self) -> Self:
        if max(abs(a - b) for point in self.points for a, b in zip(point, self.points[0], strict=True)) < 1e-6:
            raise ValueError("a path needs at least two different points")
        return self


Motion = Annotated[Velocity | MoveTo | RotateTo | FollowPath, Field(discriminator="type")]
