"""Descriptions of bodies."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, Strict, model_validator

from poseblend.physics.geometry.specs import Collider, HeightField, Mesh
from poseblend.scene.values import ORIGIN, Flag, NonNegative, Number, Spec, Vector

BodyType = Literal["static", "dynamic", "kinematic-position", "kinematic-velocity"]
BODY_TYPES: tuple[BodyType, ...] = get_args(BodyType)
ALL_GROUPS = 0xFFFF
GROUND = "@ground"  # What events and queries call the floor. No node can have this id over HTTP.

Groups = Annotated[int, Strict(), Field(ge=0, le=ALL_GROUPS, description="A bit for each of 16 groups.")]
Mass = Annotated[float, Strict(), Field(ge=1e-6, le=1e7)]


class Drive(Spec):
    """A spring that pulls a blended, dynamic body toward its target. It means the same at any mass and step."""

    frequency: Annotated[float, Strict(), Field(gt=0, le=1e4, description="Hz.")] = 2.0
    damping_ratio: Annotated[float, Strict(), Field(ge=0, le=1e3)] = 1.0
    max_force: NonNegative | None = None
    max_torque: NonNegative | None = None


class BodySpec(Spec):
    type: BodyType = "dynamic"
    colliders: tuple[Collider, ...] = Field((), max_length=100)
    mass: Mass | None = Field(None, description="Without it, the colliders' volume times their density.")
    linear_velocity: Vector = ORIGIN
    angular_velocity: Vector = ORIGIN
    physics_weight: NonNegative = 1.0
    animation_weight: NonNegative = 0.0
    drive: Drive | None = None
    linear_damping: NonNegative = Field(0.0, description="Per second: speed falls as exp(-damping × time).")
    angular_damping: NonNegative = 0.0
    gravity_scale: Number = 1.0
    group: Groups = 1
    mask: Groups = Field(ALL_GROUPS, description="Two bodies meet if each one's group is in the other's mask.")
    sensor: Flag = Field(False, description="Touches nothing, and reports what enters and leaves it.")
    report_contacts: Flag = False
    continuous: Flag = Field(True, description="Sweep the body when it is fast, so that it cannot tunnel.")
    can_sleep: Flag = True

    @model_validator(mode="after")
    def _meshes_stand_still(self) -> Self:
        if self.type != "static" and any(isinstance(each.shape, Mesh | HeightField) for each in self.colliders):
            raise ValueError(
                "only a static body can have a mesh or a height field; use convex hulls for one that moves"
            )
        return self
