"""Descriptions of springs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from pydantic import Field, Strict

from poseblend.scene.arguments import SpecDict, VectorLike
from poseblend.scene.limits import MOST_SPRING_BONES, MOST_SPRING_COLLIDERS
from poseblend.scene.values import ORIGIN, Flag, FromArray, Index, Length, Name, Positive, Share, Spec, Vector

Bone = Annotated[
    Index | Name, Field(description="A bone's index, role or name.", union_mode="left_to_right"), FromArray
]
_Factor = Annotated[float, Strict(), Field(ge=0, le=1000)]


class SpringCollider(Spec):
    """A sphere or a capsule that rides on a bone, and that the tips of spring bones keep out of."""

    bone: Bone
    radius: Length = Field(description="In metres.")
    start: Vector = Field(ORIGIN, description="Its centre, or that of one cap, in metres along the bone's axes.")
    end: Vector | None = Field(None, description="The centre of the other cap. Without it, it is a sphere.")

    if TYPE_CHECKING:

        def __init__(
            self, *, bone: int | str, radius: float, start: VectorLike = ..., end: VectorLike | None = ...
        ) -> None: ...


Colliders = Annotated[tuple[SpringCollider, ...], Field(max_length=MOST_SPRING_COLLIDERS)]


class SpringSpec(Spec):
    """Secondary motion for a bone and those below it."""

    bone: Bone
    stiffness: _Factor | None = Field(
        None, description="0 is limp. By default 0.3 for a chain that hangs, and up to 1.5 for one that stands out."
    )
    damping: _Factor = Field(0.3, description="How soon a swing dies away. From 1 up it does not swing back.")
    drag: Share = Field(0.01, description="The share of its speed that the air takes in 1/60 s.")
    gravity: _Factor = Field(1.0, description="A factor on the world's gravity.")
    sag: Share = Field(0.0, description="At 0 the rest pose already allows for its weight. At 1 it droops from there.")
    max_angle: Annotated[float, Strict(), Field(ge=0, le=math.pi)] = Field(
        1.0, description="Radians that each bone may turn from its animated pose."
    )
    radius: Annotated[float, Strict(), Field(ge=0, le=1e5)] | None = Field(
        None, description="Metres that it keeps from colliders. By default each bone's own thickness."
    )
    colliders: Colliders = Field((), description="Spheres and capsules to keep out of.")
    collide_body: Flag = Field(True, description="Keep out of capsules that are fitted to the character.")
    collide_ground: Flag = Field(True, description="Keep above the level that the character stands on.")
    center: Bone | None = Field(None, description="A bone whose motion it does not feel, such as the hips.")

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            bone: int | str,
            stiffness: float | None = ...,
            damping: float = ...,
            drag: float = ...,
            gravity: float = ...,
            sag: float = ...,
            max_angle: float = ...,
            radius: float | None = ...,
            colliders: Sequence[SpringCollider | SpecDict] = ...,
            collide_body: bool = ...,
            collide_ground: bool = ...,
            center: int | str | None = ...,
        ) -> None: ...


class RemoveSpring(Spec):
    bone: Bone | None = Field(None, description="Springs that start at or below it go. Without it, all do.")


@dataclass(frozen=True)
class Spring:
    """One of `Actor.springs`."""

    bone: int
    """The index of its topmost bone."""
    name: str | None
    """That bone's name."""
    bones: tuple[int, ...]
    """The indices of the bones that it turns."""
    spec: SpringSpec | None
    """What `add_spring` was given, with bones by index. None for a spring from the file."""


class AddedSpring(Spec):
    """A spec with bones by index, and what its metres and its gravity meant when it was added."""

    spec: SpringSpec
    scale: Positive
    gravity: Vector
    body: Colliders


class ActorSprings(Spec):
    """Where two springs have a bone in common, the later one has it."""

    from_file: tuple[Index, ...] = Field((), max_length=MOST_SPRING_BONES)  # Indices of the skeleton's chains.
    added: tuple[AddedSpring, ...] = Field((), max_length=MOST_SPRING_BONES)
