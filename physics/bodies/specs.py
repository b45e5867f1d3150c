"""Descriptions of bodies."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal, Self, get_args

from pydantic import Field, Strict, model_validator

from poseblend.physics.geometry.specs import Collider, HeightField, Mesh
from poseblend.scene.arguments import SpecDict, VectorLike
from poseblend.scene.values import ORIGIN, Flag, NonNegative, Number, Spec, Vector

BodyType = Literal["static", "dynamic", "kinematic-position", "kinematic-velocity"]
"""What moves a body: nothing, forces, its node, or the velocity that you set."""
BODY_TYPES: tuple[BodyType, ...] = get_args(BodyType)
ALL_GROUPS = 0xFFFF
GROUND = "@ground"  # What events and queries call the floor. No node can have this id over HTTP.

Groups = Annotated[int, Strict(), Field(ge=0, le=ALL_GROUPS, description="A bit for each of 16 groups.")]
Mass = Annotated[float, Strict(), Field(ge=1e-6, le=1e7)]


class Drive(Spec):
    """A spring that pulls a blended, dynamic body toward its target. It means the same at any mass and step."""

    frequency: Annotated[float, Strict(), Field(gt=0, le=10000.0)] = Field(
        2.0, description="How fast it would oscillate with no damping, in Hz."
    )
    damping_ratio: Annotated[float, Strict(), Field(ge=0, le=1e3)] = Field(
        1.0, description="At 1 it arrives soonest without overshooting. Below 1 it bounces."
    )
    max_force: NonNegative | None = Field(None, description="The most force that it applies, in N.")
    max_torque: NonNegative | None = Field(None, description="The most torque that it applies, in N·m.")

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            frequency: float = ...,
            damping_ratio: float = ...,
            max_force: float | None = ...,
            max_torque: float | None = ...,
        ) -> None: ...


class BodySpec(Spec):
    """All the fields of a rigid body."""

    type: BodyType = Field(
        "dynamic",
        description="What moves it: nothing, forces, its node, or the velocity that you set.",
    )
    colliders: tuple[Collider, ...] = Field((), max_length=100, description="Its shapes, up to 100.")
    mass: Mass | None = Field(None, description="In kg. By default the colliders' volume times their density.")
    linear_velocity: Vector = Field(ORIGIN, description="Of the centre of mass, in m/s in world space.")
    angular_velocity: Vector = Field(ORIGIN, description="In rad/s in world space.")
    physics_weight: NonNegative = Field(
        1.0, description="How much a blended node shows the body, relative to `animation_weight`."
    )
    animation_weight: NonNegative = Field(
        0.0, description="How much a blended node shows its pose target, relative to `physics_weight`."
    )
    drive: Drive | None = Field(None, description="A spring that pulls it toward its pose target.")
    linear_damping: NonNegative = Field(0.0, description="Per second: speed falls as exp(-damping × time).")
    angular_damping: NonNegative = Field(0.0, description="Per second: spin falls as exp(-damping × time).")
    gravity_scale: Number = Field(1.0, description="A factor on the world's gravity.")
    group: Groups = Field(1, description="The collision groups that it is in: a bit for each of 16.")
    mask: Groups = Field(ALL_GROUPS, description="Two bodies collide if each one's group is in the other's mask.")
    sensor: Flag = Field(False, description="It collides with nothing, and reports what enters and leaves it.")
    report_contacts: Flag = Field(False, description="Gives `collision_start` and `collision_end` events.")
    continuous: Flag = Field(True, description="Sweep the body when it is fast, so that it cannot tunnel.")
    can_sleep: Flag = Field(True, description="Once it rests, leave it out of the solver until something disturbs it.")

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            type: BodyType = ...,
            colliders: Sequence[Collider | SpecDict] = ...,
            mass: float | None = ...,
            linear_velocity: VectorLike = ...,
            angular_velocity: VectorLike = ...,
            physics_weight: float = ...,
            animation_weight: float = ...,
            drive: Drive | SpecDict | None = ...,
            linear_damping: float = ...,
            angular_damping: float = ...,
            gravity_scale: float = ...,
            group: int = ...,
            mask: int = ...,
            sensor: bool = ...,
            report_contacts: bool = ...,
            continuous: bool = ...,
            can_sleep: bool = ...,
        ) -> None: ...

    @model_validator(mode="after")
    def _meshes_stand_still(self) -> Self:
        if self.type != "static" and any(isinstance(each.shape, Mesh | HeightField) for each in self.colliders):
            raise ValueError(
                "only a static body can have a mesh or a height field; use convex hulls for one that moves"
            )
        return self
