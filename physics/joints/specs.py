"""Descriptions of joints. Anchors and axes are in world space, as the bodies stand when the joint is made."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from poseblend.scene.arguments import SpecDict, VectorLike
from poseblend.scene.constraints.specs import NodeId
from poseblend.scene.values import UP, Direction, Flag, Id, NonNegative, Number, Positive, Spec, Vector

if TYPE_CHECKING:
    from poseblend.scene.graph.node import Node


def _ordered(limits: tuple[float, float]) -> tuple[float, float]:
    if limits[0] > limits[1]:
        raise ValueError("the limits are the wrong way round; give [lower, upper]")
    return limits


Range = Annotated[tuple[Number, Number], AfterValidator(_ordered)]


class Motor(Spec):
    """Drives a hinge or a slider. It runs at `speed` or, given a `target`, goes there at no more than that speed."""

    speed: Number = Field(description="In rad/s for a hinge, and m/s for a slider.")
    target: Number | None = Field(
        None, description="The position to go to: radians for a hinge, and metres for a slider."
    )
    max_force: NonNegative | None = Field(
        None, description="In N·m for a hinge, and N for a slider. By default there is no limit."
    )

    if TYPE_CHECKING:

        def __init__(self, *, speed: float, target: float | None = ..., max_force: float | None = ...) -> None: ...


class BaseJoint(Spec):
    id: Id | None = Field(None, description="By default it is generated.")
    a: NodeId = Field(description="The node of the first body, or a bone of a ragdoll.")
    b: NodeId | None = Field(None, description="The same for the second. Without it, `a` is joined to the world.")
    anchor: Vector | None = Field(None, description="In metres in world space. By default the origin of `a`.")
    break_force: Positive | None = Field(
        None, description="Past this force, in N, it is removed with a `joint_broken` event."
    )
    break_torque: Positive | None = Field(
        None, description="Past this torque, in N·m, it is removed with a `joint_broken` event."
    )
    collide: Flag = Field(False, description="Whether the two bodies still collide.")

    @model_validator(mode="after")
    def _two_ends(self) -> Self:
        if self.a == self.b:
            raise ValueError("a joint cannot join a body to itself; give another b, or null for the world")
        return self


class FixedJoint(BaseJoint):
    """Welds two bodies together."""

    type: Literal["fixed"] = "fixed"

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            id: str | None = ...,
            a: Node | str,
            b: Node | str | None = ...,
            anchor: VectorLike | None = ...,
            break_force: float | None = ...,
            break_torque: float | None = ...,
            collide: bool = ...,
            type: Literal["fixed"] = ...,
        ) -> None: ...


class BallJoint(BaseJoint):
    """Holds two bodies together at `anchor`, and lets them turn freely about it."""

    type: Literal["ball"] = "ball"

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            id: str | None = ...,
            a: Node | str,
            b: Node | str | None = ...,
            anchor: VectorLike | None = ...,
            break_force: float | None = ...,
            break_torque: float | None = ...,
            collide: bool = ...,
            type: Literal["ball"] = ...,
        ) -> None: ...


class AxisJoint(BaseJoint):
    """Its position is that of `b` against `a` (or of `a` against the world), and is 0 when it is made."""

    axis: Direction = Field(UP, description="In world space, as the bodies stand when the joint is made.")
    limits: Range | None = Field(
        None, description="`[lower, upper]`: radians for a hinge, and metres for a slider. It starts at 0."
    )
    motor: Motor | None = Field(None, description="What drives it.")


class HingeJoint(AxisJoint):
    """Lets `b` turn against `a`, or `a` against the world, about `axis` through `anchor`."""

    type: Literal["hinge"] = "hinge"

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            id: str | None = ...,
            a: Node | str,
            b: Node | str | None = ...,
            anchor: VectorLike | None = ...,
            break_force: float | None = ...,
            break_torque: float | None = ...,
            collide: bool = ...,
            axis: VectorLike = ...,
            limits: Sequence[float] | None = ...,
            motor: Motor | SpecDict | None = ...,
            type: Literal["hinge"] = ...,
        ) -> None: ...

    @model_validator(mode="after")
    def _under_a_turn(self) -> Self:
        if self.limits and self.limits[1] - self.limits[0] >= 2 * math.pi:
            raise ValueError(
                "a hinge's limits are in radians and must span less than a full turn; leave them out for a free hinge"
            )
        return self


class SliderJoint(AxisJoint):
    """Lets `b` slide against `a`, or `a` against the world, along `axis`."""

    type: Literal["slider"] = "slider"

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            id: str | None = ...,
            a: Node | str,
            b: Node | str | None = ...,
            anchor: VectorLike | None = ...,
            break_force: float | None = ...,
            break_torque: float | None = ...,
            collide: bool = ...,
            axis: VectorLike = ...,
            limits: Sequence[float] | None = ...,
            motor: Motor | SpecDict | None = ...,
            type: Literal["slider"] = ...,
        ) -> None: ...


class SpringJoint(BaseJoint):
    """A spring between `anchor` on `a` and `anchor_b` on `b`."""

    type: Literal["spring"] = "spring"
    anchor_b: Vector | None = Field(
        None, description="In metres in world space. By default the origin of `b`, or `anchor` if there is no `b`."
    )
    stiffness: Positive = Field(description="In N/m.")
    damping: NonNegative = Field(0.0, description="In N·s/m.")
    rest_length: NonNegative | None = Field(None, description="In metres. By default the length that it is made with.")
    collide: Flag = Field(True, description="Whether the two bodies still collide.")

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            id: str | None = ...,
            a: Node | str,
            b: Node | str | None = ...,
            anchor: VectorLike | None = ...,
            break_force: float | None = ...,
            break_torque: float | None = ...,
            collide: bool = ...,
            type: Literal["spring"] = ...,
            anchor_b: VectorLike | None = ...,
            stiffness: float,
            damping: float = ...,
            rest_length: float | None = ...,
        ) -> None: ...


Joint = Annotated[FixedJoint | BallJoint | HingeJoint | SliderJoint | SpringJoint, Field(discriminator="type")]
"""Any joint."""
