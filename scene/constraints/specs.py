"""Descriptions of constraints. A `source` is a node's id, and a `point` is in world space."""

from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from poseblend.scene.arguments import RotationLike, VectorLike
from poseblend.scene.values import (
    IDENTITY,
    ORIGIN,
    UP,
    Direction,
    Flag,
    Index,
    Name,
    NonNegative,
    Rotation,
    Share,
    Spec,
    Vector,
)

if TYPE_CHECKING:
    from poseblend.scene.graph.node import Node

# In Python a node can stand for its id.
NodeId = Annotated[Name, BeforeValidator(lambda node: getattr(node, "id", node))]


class Weighted(Spec):
    weight: Share = Field(1.0, description="How much of it shows, over the pose that the node would have without it.")
    fade: NonNegative = Field(0.0, description="Seconds to reach that weight, from 0 or from that of the one before.")


class Follow(Weighted):
    """A constraint that keeps a node at another node's place."""

    type: Literal["follow"] = "follow"
    source: NodeId = Field(description="The node to follow.")
    offset: Vector = Field(
        ORIGIN, description="In metres along the source's axes, or the world's if `rotate` is false."
    )
    rotate: Flag = Field(True, description="Take the source's rotation too.")
    rotation_offset: Rotation = Field(IDENTITY, description="A turn that is added to the source's, as `[x, y, z, w]`.")

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            weight: float = ...,
            fade: float = ...,
            type: Literal["follow"] = ...,
            source: Node | str,
            offset: VectorLike = ...,
            rotate: bool = ...,
            rotation_offset: RotationLike = ...,
        ) -> None: ...


class Aimed(Weighted):
    source: NodeId | None = Field(None, description="The node that is the goal. Give this or `point`.")
    point: Vector | None = Field(None, description="The goal, in metres in world space.")

    @model_validator(mode="after")
    def _one_goal(self) -> Self:
        if (self.source is None) == (self.point is None):
            raise ValueError("give either a source or a point")
        return self


class LookAt(Aimed):
    """A constraint that turns a node toward a goal. A humanoid's head, neck or chest stops at its limit."""

    type: Literal["look_at"] = "look_at"
    up: Direction = Field(UP, description="The direction in world space that its top stays nearest to.")
    forward: Direction | None = Field(
        None,
        description="The node's own axis that points at the goal. By default -Z, or the way that a humanoid faces.",
    )

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            weight: float = ...,
            fade: float = ...,
            source: Node | str | None = ...,
            point: VectorLike | None = ...,
            type: Literal["look_at"] = ...,
            up: VectorLike = ...,
            forward: VectorLike | None = ...,
        ) -> None: ...


class TwoBoneIK(Aimed):
    """A constraint that bends a limb to reach a goal. Set it on the limb's end. It turns the two joints above."""

    type: Literal["two_bone_ik"] = "two_bone_ik"
    pole: Vector | NodeId | None = Field(
        None, description="A point in world space, or a node, that the middle joint bends toward."
    )
    middle: NodeId | None = Field(None, description="The node of the middle joint. By default the parent.")
    root: NodeId | None = Field(
        None, description="The node of the upper joint. By default the parent of the middle joint."
    )

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            weight: float = ...,
            fade: float = ...,
            source: Node | str | None = ...,
            point: VectorLike | None = ...,
            type: Literal["two_bone_ik"] = ...,
            pole: VectorLike | Node | str | None = ...,
            middle: Node | str | None = ...,
            root: Node | str | None = ...,
        ) -> None: ...


class ChainIK(Aimed):
    """A constraint that bends a chain to reach a goal. Set it on the chain's end."""

    type: Literal["chain_ik"] = "chain_ik"
    length: Index = Field(ge=1, le=32, description="How many joints above the end it turns.")

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            weight: float = ...,
            fade: float = ...,
            source: Node | str | None = ...,
            point: VectorLike | None = ...,
            type: Literal["chain_ik"] = ...,
            length: int,
        ) -> None: ...


Constraint = Annotated[Follow | LookAt | TwoBoneIK | ChainIK, Field(discriminator="type")]
"""Any constraint."""
