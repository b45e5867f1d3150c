"""Descriptions of queries, in world space."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field, Strict

from poseblend.physics.bodies.specs import ALL_GROUPS, Groups
from poseblend.physics.geometry.specs import Shape
from poseblend.scene.arguments import VectorLike
from poseblend.scene.values import IDENTITY, ORIGIN, Direction, Flag, Length, Rotation, Spec, Vector


class Query(Spec):
    mask: Groups = Field(ALL_GROUPS, description="A bit for each collision group that it can find.")
    sensors: Flag = Field(False, description="Whether it finds sensors too.")


class Ray(Query):
    """A ray. It passes through whatever it starts inside."""

    origin: Vector = Field(description="In metres in world space.")
    direction: Direction = Field(description="Of any length but zero.")
    distance: Annotated[float, Strict(), Field(gt=0, le=1e7)] = Field(1000.0, description="How far to look, in metres.")

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            mask: int = ...,
            sensors: bool = ...,
            origin: VectorLike,
            direction: VectorLike,
            distance: float = ...,
        ) -> None: ...


class SphereCast(Ray):
    """A sphere that is moved along a ray."""

    radius: Length = Field(description="In metres.")


class Overlap(Query):
    """A shape, to find all that it touches."""

    shape: Shape = Field(description="Such as a sphere or a box.")
    position: Vector = Field(ORIGIN, description="In metres in world space.")
    rotation: Rotation = Field(IDENTITY, description="In world space, as `[x, y, z, w]`.")
