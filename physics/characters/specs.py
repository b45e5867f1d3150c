"""The description of a ragdoll. Lengths are metres, in each bone's own axes."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, get_args

from pydantic import Field, Strict, model_validator

from poseblend.physics.bodies.specs import ALL_GROUPS, Groups
from poseblend.physics.geometry.specs import Friction
from poseblend.physics.joints.specs import Range
from poseblend.physics.specs import MOST_LINKS
from poseblend.scene.animation.specs import ClipName
from poseblend.scene.arguments import RotationLike, SpecDict, VectorLike
from poseblend.scene.values import (
    IDENTITY,
    ORIGIN,
    Flag,
    FromArray,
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

CharacterState = Literal["animated", "reacting", "fallen", "getting_up"]
"""What a character is doing."""
# Recordings and .npz files hold indices into this, so only append.
STATES: tuple[CharacterState, ...] = get_args(CharacterState)
Bone = Annotated[
    Index | Name, Field(description="A bone's index, role or name.", union_mode="left_to_right"), FromArray
]


class RagdollJoint(Spec):
    """`plug` is a frame on the bone, with Y along it. `socket` is where that frame is at zero, on the parent."""

    socket: Rotation = Field(IDENTITY, description="The frame on the parent that the angles count from.")
    plug: Rotation = Field(IDENTITY, description="The frame on the bone whose axes the angles are about.")
    flex: Range = Field((-0.5, 0.5), description="Radians about X.")
    twist: Range = Field((-0.3, 0.3), description="Radians about Y.")
    side: Range = Field((-0.5, 0.5), description="Radians about Z.")

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            socket: RotationLike = ...,
            plug: RotationLike = ...,
            flex: Sequence[float] = ...,
            twist: Sequence[float] = ...,
            side: Sequence[float] = ...,
        ) -> None: ...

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
    start: Vector = Field(ORIGIN, description="In metres along the bone's axes.")
    end: Vector = Field(ORIGIN, description="In metres along the bone's axes.")
    radius: Length = Field(description="In metres.")
    joint: RagdollJoint = Field(RagdollJoint(), description="How far it can turn against its parent.")
    foot: Flag = Field(False, description="The pin also holds a foot while the clip has it on the floor.")

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            bone: int | str,
            parent: int | str | None = ...,
            mass_share: float,
            start: VectorLike = ...,
            end: VectorLike = ...,
            radius: float,
            joint: RagdollJoint | SpecDict = ...,
            foot: bool = ...,
        ) -> None: ...

    @model_validator(mode="after")
    def _near_its_bone(self) -> Self:
        if max(map(abs, self.start + self.end)) > 1e5:
            raise ValueError("a capsule must lie within 100 km of its bone")
        return self


class BorrowedClip(Spec):
    """A clip of another asset. In Python, `clip_from` can be a path, or in a dict an `Asset`."""

    clip_from: Name = Field(description="The asset that has the clip.")
    clip: ClipName | None = Field(None, description="By default its first that moves anything.")

    if TYPE_CHECKING:

        def __init__(self, *, clip_from: str, clip: int | str | None = ...) -> None: ...


class GetUpClips(Spec):
    """Clips that start lying on the floor and end standing. If only one is given, it serves for both."""

    face_up: ClipName | BorrowedClip | None = Field(None, description="From lying on its back.")
    face_down: ClipName | BorrowedClip | None = Field(None, description="From lying on its front.")

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            face_up: int | str | BorrowedClip | SpecDict | None = ...,
            face_down: int | str | BorrowedClip | SpecDict | None = ...,
        ) -> None: ...


class Reflexes(Spec):
    """What a humanoid does by itself when it is pushed or hit. Other skeletons have none."""

    step: Flag = Field(True, description="Step to keep its balance. Without it, a stagger stays on its spot.")
    protect: Flag = Field(True, description="Break a fall with its arms. Without it, a knock-down is limp.")
    clutch: Flag = Field(False, description="Put a hand where it was hit.")

    if TYPE_CHECKING:

        def __init__(self, *, step: bool = ..., protect: bool = ..., clutch: bool = ...) -> None: ...


NO_REFLEXES = {"step": False, "protect": False, "clutch": False}


# A behaviour's options stand here and not in its file, since the API process reads them and must not import Numba.
class FlinchSpec(Spec):
    fall_speed: Positive = Field(3.0, description="It falls once recent impulses over its mass pass this, in m/s.")
    fall_distance: Positive | None = Field(
        None, description="It falls once a hit has its hips this many metres from the clip."
    )


class GetUpSpec(Spec):
    auto_get_up: Flag = Field(False, description="Get up half a second after settling.")
    get_up_clips: GetUpClips | None = Field(None, description="By default a humanoid borrows the mannequin's.")


def with_sources(spec: Any, change: Callable[[Any], Any]) -> Any:
    """A ragdoll's or a controller's spec or dict, with each `clip_from` changed. One that has none is given back."""
    fields = _fields(spec)
    field = "clips" if "clips" in fields else "get_up_clips"
    if fields.get(field) is None:
        return spec
    clips = _fields(fields[field])
    borrowed = {use: _fields(clip) for use, clip in clips.items() if _fields(clip).get("clip_from") is not None}
    changed = {use: {**clip, "clip_from": change(clip["clip_from"])} for use, clip in borrowed.items()}
    return {**fields, field: {**clips, **changed}} if changed else spec


def sources_of(spec: Any) -> list[str]:
    found: list[str] = []
    with_sources(spec, found.append)
    return [each for each in found if isinstance(each, str)]


def _fields(value: Any) -> Mapping[str, Any]:
    if value is None or isinstance(value, dict):  # The next two checks are slow.
        return value or {}
    return vars(value) if isinstance(value, Spec) else value if isinstance(value, Mapping) else {}


class RagdollSpec(GetUpSpec, FlinchSpec):
    """An actor's ragdoll. Whatever is left out is worked out from the rig."""

    mass: Annotated[float, Strict(), Field(ge=1e-4, le=1e7)] | None = Field(
        None, description="In kg. By default it follows from the character's size."
    )
    reflexes: Reflexes = Field(Reflexes(), description="What a humanoid does when it is pushed or hit.")
    friction: Friction = 0.8
    group: Groups = 1
    mask: Groups = ALL_GROUPS
    report_contacts: Flag = Field(False, description="Gives `collision_start`, `_stay` and `_end` events.")
    bodies: Annotated[tuple[RagdollBody, ...], Field(min_length=1, max_length=MOST_LINKS)] | None = Field(
        None, description="Up to 32 capsules, which must form a tree."
    )

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            mass: float | None = ...,
            fall_speed: float = ...,
            fall_distance: float | None = ...,
            auto_get_up: bool = ...,
            get_up_clips: GetUpClips | SpecDict | None = ...,
            reflexes: Reflexes | SpecDict = ...,
            friction: float = ...,
            group: int = ...,
            mask: int = ...,
            report_contacts: bool = ...,
            bodies: Sequence[RagdollBody | SpecDict] | None = ...,
        ) -> None: ...


class BoneBlend(Spec):
    """For a bone and all below it, or for every bone. What is left out stays."""

    bone: Bone | None = None
    physics_weight: Share | None = Field(None, description="How much of the simulation shows.")
    strength: Share | None = Field(None, description="How hard the joints follow the clip.")
    pin: Share | None = Field(None, description="How hard the hips are held to the clip's place.")
    fade: NonNegative = 0.0


class Fall(Spec):
    protect: Flag = Field(False, description="A humanoid breaks its fall, and does not faint.")


class Hit(Spec):
    bone: Bone = "hips"
    impulse: Vector = Field(description="In N·s.")
    point: Vector | None = Field(None, description="By default the middle of the bone's body.")
