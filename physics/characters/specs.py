"""The description of a ragdoll. Lengths are metres, in each bone's own axes."""

import math
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, Strict, model_validator

from poseblend.physics.bodies.specs import ALL_GROUPS, Groups
from poseblend.physics.geometry.specs import Friction
from poseblend.physics.joints.specs import Range
from poseblend.physics.specs import MOST_LINKS
from poseblend.scene.animation.specs import ClipName, Play
from poseblend.scene.values import (
    IDENTITY,
    ORIGIN,
    Flag,
    FromArray,
    Id,
    Index,
    Length,
    Name,
    NonNegative,
    Positive,
    Rotation,
    Share,
    Spec,
    Vector,
)

# What users see. Recordings and .npz files hold indices into this, so only append.
CharacterState = Literal["animated", "reacting", "fallen", "getting_up"]
STATES: tuple[CharacterState, ...] = get_args(CharacterState)
Bone = Annotated[
    Index | Name, Field(description="A bone's index, role or name.", union_mode="left_to_right"), FromArray
]


class RagdollJoint(Spec):
    """`plug` is a frame on the bone, with Y along it. `socket` is where that frame is at zero, on the parent."""

    socket: Rotation = IDENTITY
    plug: Rotation = IDENTITY
    flex: Range = Field((-0.5, 0.5), description="Radians about X.")
    twist: Range = Field((-0.3, 0.3), description="Radians about Y.")
    side: Range = Field((-0.5, 0.5), description="Radians about Z.")

    @model_validator(mode="after")
    def _in_radians(self) -> Self:
        if any(max(-low, high) > math.pi or high - low > 5.0 for low, high in (self.flex, self.twist, self.side)):
            raise ValueError("limits are in radians, from -π to π, and span at most 5")
        return self


class RagdollBody(Spec):
    """A capsule from `start` to `end`, which are the centres of its caps."""

    bone: Bone
    parent: Bone | None = Field(None, description="The bone of the body that this one hangs from. Null for the root.")
    mass_share: Annotated[float, Strict(), Field(ge=1e-4, le=1e4, description="Against the other bodies' shares.")]
    start: Vector = ORIGIN
    end: Vector = ORIGIN
    radius: Length
    joint: RagdollJoint = RagdollJoint()
    foot: Flag = Field(False, description="The pin also holds a foot while the clip has it on the floor.")

    @model_validator(mode="after")
    def _near_its_bone(self) -> Self:
        if max(map(abs, self.start + self.end)) > 1e5:
            raise ValueError("a capsule must lie within 100 km of its bone")
        return self


class GetUpClips(Spec):
    """Clips that start lying on the floor and end standing. If only one is given, it serves for both."""

    face_up: ClipName | None = None
    face_down: ClipName | None = None


# A behaviour's options stand here and not in its file, since the API process reads them and must not import Numba.
class FlinchSpec(Spec):
    fall_speed: Positive = Field(3.0, description="It falls once recent impulses over its mass pass this, in m/s.")
    fall_distance: Positive | None = Field(
        None, description="It falls once a hit has its hips this many metres from the clip."
    )


class GetUpSpec(Spec):
    auto_get_up: Flag = Field(False, description="Get up half a second after settling.")
    get_up_clips: GetUpClips | None = Field(None, description="By default the asset's own, if it has any.")


class RagdollSpec(GetUpSpec, FlinchSpec):
    """An actor's ragdoll. Whatever is left out is worked out from the rig."""

    mass: Annotated[float, Strict(), Field(ge=1e-4, le=1e7, description="In kg.")] | None = None
    friction: Friction = 0.8
    group: Groups = 1
    mask: Groups = ALL_GROUPS
    report_contacts: Flag = Field(False, description="Give events for its collisions.")
    bodies: Annotated[tuple[RagdollBody, ...], Field(min_length=1, max_length=MOST_LINKS)] | None = Field(
        None, description="Capsules, which must form a tree."
    )


class ActorSpec(Play):
    id: Id | None = None
    position: Vector = ORIGIN
    rotation: Rotation = IDENTITY
    height: Annotated[float, Strict(), Field(ge=0.01, le=1000, description="Scales it to stand this tall.")] | None = (
        None
    )
    ragdoll: RagdollSpec | None = Field(None, description="`{}` builds one.")


class BoneBlend(Spec):
    """For a bone and all below it, or for every bone. What is left out stays."""

    bone: Bone | None = None
    physics_weight: Share | None = Field(None, description="How much of the simulation shows.")
    strength: Share | None = Field(None, description="How hard the joints follow the clip.")
    pin: Share | None = Field(None, description="How hard the hips are held to the clip's place.")
    fade: NonNegative = 0.0


class Hit(Spec):
    bone: Bone = "hips"
    impulse: Vector = Field(description="In N·s.")
    point: Vector | None = Field(None, description="By default the middle of the bone's body.")
