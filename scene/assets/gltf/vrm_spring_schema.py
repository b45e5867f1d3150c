"""The JSON of spring bones. Names that end in 0 are of VRM 0.x, and those that end in 1 of VRM 1.0."""

from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, FailFast, Field, model_validator

from poseblend.scene.assets.gltf.schema import Part, Real
from poseblend.scene.assets.spring_chains import SpringShape
from poseblend.scene.limits import MOST_SPRING_COLLIDERS
from poseblend.scene.maths.vectors import Z_AXIS, ZERO, Vec

Triple = tuple[Real, Real, Real]
Reference = Annotated[int, Field(gt=-(2**31), lt=2**31)]
References = Annotated[list[Reference], FailFast()]
ColliderReferences = Annotated[References, Field(max_length=MOST_SPRING_COLLIDERS)]


class _Part(Part):
    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        """Some exporters write null for what they leave out."""
        return {name: value for name, value in data.items() if value is not None} if isinstance(data, dict) else data


class Settings(_Part):
    stiffness: Real = Field(1.0, validation_alias=AliasChoices("stiffiness", "stiffness"))  # VRM 0.x misspells it.
    gravity_power: Real = 0.0
    drag_force: Real = 0.5
    hit_radius: Real = 0.0


class Vector0(_Part):
    x: Real = 0.0
    y: Real = 0.0
    z: Real = 0.0

    def vector(self) -> Vec:
        return self.x, self.y, self.z


class Collider0(_Part):
    offset: Vector0 = Vector0()
    radius: Real = 0.0

    def shape(self, node: int) -> SpringShape:
        centre = self.offset.x, self.offset.y, -self.offset.z  # It is in Unity's left-handed axes.
        return SpringShape(node, centre, centre, self.radius)


class ColliderGroup0(_Part):
    node: Reference
    colliders: Annotated[list[Collider0], FailFast()] = Field(default_factory=list)


class BoneGroup0(Settings):
    drag_force: Real = 0.4
    gravity_dir: Vector0 = Vector0(y=-1.0)
    center: Reference = -1
    bones: References = Field(default_factory=list)
    collider_groups: ColliderReferences = Field(default_factory=list)


class Round1(_Part):
    offset: Triple = ZERO
    tail: Triple = ZERO
    radius: Real = 0.0
    inside: bool = False


class Plane1(_Part):
    offset: Triple = ZERO
    normal: Triple = Z_AXIS


class Shape1(_Part):
    sphere: Round1 | None = None
    capsule: Round1 | None = None
    plane: Plane1 | None = None


class Extended1(_Part):
    shape: Shape1


class Collider1(_Part):
    node: Reference
    shape: Shape1 = Shape1()
    extended: Extended1 | None = Field(
        None, validation_alias=AliasPath("extensions", "VRMC_springBone_extended_collider")
    )


class ColliderGroup1(_Part):
    colliders: ColliderReferences = Field(default_factory=list)


class Joint1(Settings):
    node: Reference
    gravity_dir: Triple = (0.0, -1.0, 0.0)


class Spring1(_Part):
    joints: Annotated[list[Joint1], FailFast()]
    center: Reference = -1
    collider_groups: ColliderReferences = Field(default_factory=list)
