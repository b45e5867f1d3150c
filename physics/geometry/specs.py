"""The shapes of colliders. Sizes are metres, whatever the node's scale, and round shapes lie along Y."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, Strict, model_validator

from poseblend.scene.arguments import RotationLike, SpecDict, VectorLike
from poseblend.scene.values import IDENTITY, ORIGIN, Extent, FromArray, Index, Length, Rotation, Share, Spec, Vector

if TYPE_CHECKING:
    from poseblend.scene.kernel import Array

MOST_VERTICES, MOST_TRIANGLES = 131_072, 174_762  # What the solver can hold.


class Sphere(Spec):
    """A sphere around the collider's origin."""

    type: Literal["sphere"] = "sphere"
    radius: Length = Field(description="In metres.")

    if TYPE_CHECKING:

        def __init__(self, *, type: Literal["sphere"] = ..., radius: float) -> None: ...


class Box(Spec):
    """A box around the collider's origin."""

    type: Literal["box"] = "box"
    size: Extent = Field(description="The full extent along each axis, in metres.")

    if TYPE_CHECKING:

        def __init__(self, *, type: Literal["box"] = ..., size: VectorLike) -> None: ...


class Capsule(Spec):
    """A cylinder with round ends, along Y."""

    type: Literal["capsule"] = "capsule"
    radius: Length = Field(description="In metres.")
    height: Length = Field(description="From tip to tip, in metres.")

    if TYPE_CHECKING:

        def __init__(self, *, type: Literal["capsule"] = ..., radius: float, height: float) -> None: ...

    @model_validator(mode="after")
    def _holds_its_caps(self) -> Self:
        if self.height < 2 * self.radius:
            raise ValueError("a capsule's height includes its caps, so it must be at least twice the radius")
        return self


class Cylinder(Spec):
    """A cylinder with flat ends, along Y."""

    type: Literal["cylinder"] = "cylinder"
    radius: Length = Field(description="In metres.")
    height: Length = Field(description="From end to end, in metres.")

    if TYPE_CHECKING:

        def __init__(self, *, type: Literal["cylinder"] = ..., radius: float, height: float) -> None: ...


class ConvexHull(Spec):
    """The smallest convex shape that holds some points."""

    type: Literal["convex_hull"] = "convex_hull"
    points: Annotated[tuple[Vector, ...], Field(min_length=4, max_length=4096), FromArray] = Field(
        description="4 to 4,096 points, in metres. They must not lie in one plane."
    )

    if TYPE_CHECKING:

        def __init__(self, *, type: Literal["convex_hull"] = ..., points: Sequence[VectorLike] | Array) -> None: ...


class Mesh(Spec):
    """Any triangles. Only for static bodies."""

    type: Literal["mesh"] = "mesh"
    vertices: Annotated[tuple[Vector, ...], Field(min_length=3, max_length=MOST_VERTICES), FromArray] = Field(
        description="Points, in metres."
    )
    triangles: Annotated[
        tuple[tuple[Index, Index, Index], ...], Field(min_length=1, max_length=MOST_TRIANGLES), FromArray
    ] = Field(description="For each triangle, three indices into `vertices`.")

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            type: Literal["mesh"] = ...,
            vertices: Sequence[VectorLike] | Array,
            triangles: Sequence[Sequence[int]] | Array,
        ) -> None: ...

    @model_validator(mode="after")
    def _indices_exist(self) -> Self:
        if (highest := max(map(max, self.triangles))) >= len(self.vertices):
            raise ValueError(f"a triangle names vertex {highest}, but the vertices are 0 to {len(self.vertices) - 1}")
        return self


class HeightField(Spec):
    """Terrain, centred on the collider in X and Z. Only for static bodies."""

    type: Literal["height_field"] = "height_field"
    heights: Annotated[
        tuple[tuple[Annotated[float, Field(strict=True, ge=-1e5, le=1e5)], ...], ...],
        Field(min_length=2, description="Metres. Each row runs along X, and the rows follow each other along Z."),
        FromArray,
    ]
    size: tuple[Length, Length] = Field(description="The full extent along X and Z, in metres.")

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            type: Literal["height_field"] = ...,
            heights: Sequence[Sequence[float]] | Array,
            size: Sequence[float],
        ) -> None: ...

    @model_validator(mode="after")
    def _is_a_grid(self) -> Self:
        columns = len(self.heights[0])
        if columns < 2 or any(len(row) != columns for row in self.heights):
            raise ValueError("all rows of heights must have the same length, of at least 2")
        if 2 * (columns - 1) * (len(self.heights) - 1) > MOST_TRIANGLES or columns * len(self.heights) > MOST_VERTICES:
            raise ValueError("a height field holds up to about 296 × 296 heights; split it into tiles")
        return self


Shape = Annotated[Sphere | Box | Capsule | Cylinder | ConvexHull | Mesh | HeightField, Field(discriminator="type")]
"""Any shape of a collider."""
Friction = Annotated[float, Strict(), Field(ge=0, le=10, description="Two frictions combine by product.")]


class Collider(Spec):
    """One shape of a body, with its place and its material. The node's scale does not change it."""

    shape: Shape = Field(description="Such as a `Box` or a `Sphere`.")
    position: Vector = Field(ORIGIN, description="In metres along the node's axes.")
    rotation: Rotation = Field(IDENTITY, description="Relative to the node, as `[x, y, z, w]`.")
    friction: Friction = Field(
        0.5, description="The coefficient of friction. Two combine by product, and the ground's is 1."
    )
    restitution: Share = Field(
        0.0, description="How much it bounces, from 0 to 1. Two combine by product, and the ground's is 1."
    )
    density: Annotated[float, Strict(), Field(ge=1e-3, le=1e6)] = Field(1000.0, description="In kg/m³.")

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            shape: Shape | SpecDict,
            position: VectorLike = ...,
            rotation: RotationLike = ...,
            friction: float = ...,
            restitution: float = ...,
            density: float = ...,
        ) -> None: ...
