"""Descriptions of constraints. A `source` is a node's id, and a `point` is in world space."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from poseblend.scene.values import IDENTITY, ORIGIN, UP, Direction, Flag, Index, Name, Rotation, Spec, Vector

# In Python a node can stand for its id.
NodeId = Annotated[Name, BeforeValidator(lambda node: getattr(node, "id", node))]


class Follow(Spec):
    type: Literal["follow"] = "follow"
    source: NodeId
    offset: Vector = Field(
        ORIGIN, description="In metres: along the source's axes, or the world's if it is not to rotate."
    )
    rotate: Flag = Field(True, description="Take the source's rotation too.")
    rotation_offset: Rotation = IDENTITY


class Aimed(Spec):
    source: NodeId | None = None
    point: Vector | None = None

    @model_validator(mode="after")
    def _one_goal(self) -> Self:
        if (self.source is None) == (self.point is None):
            raise ValueError("give either a source or a point")
        return self


class LookAt(Aimed):
    type: Literal["look_at"] = "look_at"
    up: Direction = UP
    forward: Direction = Field((0.0, 0.0, -1.0), description="The node's own axis that points at the goal.")


class TwoBoneIK(Aimed):
    """Set on the end of a limb. It turns the two joints above."""

    type: Literal["two_bone_ik"] = "two_bone_ik"
    pole: Vector | NodeId | None = Field(None, description="A point or a node that the middle joint bends toward.")
    middle: NodeId | None = Field(None, description="By default the parent.")
    root: NodeId | None = Field(None, description="By default the parent of the middle joint.")


class ChainIK(Aimed):
    """Set on the end of a chain. It turns the `length` joints above."""

    type: Literal["chain_ik"] = "chain_ik"
    length: Index = Field(ge=1, le=32)


Constraint = Annotated[Follow | LookAt | TwoBoneIK | ChainIK, Field(discriminator="type")]
