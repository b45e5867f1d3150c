"""Descriptions of joints. Anchors and axes are in world space, as the bodies stand when the joint is made."""

import math
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from poseblend.scene.constraints.specs import NodeId
from poseblend.scene.values import UP, Direction, Flag, Id, NonNegative, Number, Positive, Spec, Vector


def _ordered(limits: tuple[float, float]) -> tuple[float, float]:
    if limits[0] > limits[1]:
        raise ValueError("the limits are the wrong way round; give [lower, upper]")
    return limits


Range = Annotated[tuple[Number, Number], AfterValidator(_ordered)]


class Motor(Spec):
    """Runs at `speed` or, given a `target`, goes there at no more than that speed."""

    speed: Number = Field(description="In rad/s for a hinge, and m/s for a slider.")
    target: Number | None = None
    max_force: NonNegative | None = Field(None, description="In N·m for a hinge, and N for a slider.")


class BaseJoint(Spec):
    id: Id | None = None
    a: NodeId
    b: NodeId | None = Field(None, description="Null joins `a` to the world.")
    anchor: Vector | None = Field(None, description="By default the origin of `a`.")
    break_force: Positive | None = None
    break_torque: Positive | None = None
    collide: Flag = Field(False, description="Whether the two bodies still meet each other.")

    @model_validator(mode="after")
    def _two_ends(self) -> Self:
        if self.a == self.b:
            raise ValueError("a joint cannot join a body to itself; give another b, or null for the world")
        return self


class FixedJoint(BaseJoint):
    type: Literal["fixed"] = "fixed"


class BallJoint(BaseJoint):
    type: Literal["ball"] = "ball"


class AxisJoint(BaseJoint):
    """Its position is that of `b` against `a` (or of `a` against the world), and is 0 when it is made."""

    axis: Direction = UP
    limits: Range | None = None
    motor: Motor | None = None


class HingeJoint(AxisJoint):
    type: Literal["hinge"] = "hinge"

    @model_validator(mode="after")
    def _under_a_turn(self) -> Self:
        if self.limits and self.limits[1] - self.limits[0] >= 2 * math.pi:
            raise ValueError(
                "a hinge's limits are in radians and must span less than a full turn; leave them out for a free hinge"
            )
        return self


class SliderJoint(AxisJoint):
    type: Literal["slider"] = "slider"


class SpringJoint(BaseJoint):
    """Between `anchor` on `a` and `anchor_b` on `b`."""

    type: Literal["spring"] = "spring"
    anchor_b: Vector | None = Field(None, description="By default the origin of `b`, or `anchor` if there is no `b`.")
    stiffness: Positive = Field(description="N/m.")
    damping: NonNegative = Field(0.0, description="N·s/m.")
    rest_length: NonNegative | None = Field(None, description="By default the length that it is made with.")
    collide: Flag = True


Joint = Annotated[FixedJoint | BallJoint | HingeJoint | SliderJoint | SpringJoint, Field(discriminator="type")]
