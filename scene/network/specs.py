"""Descriptions of poses that arrive from elsewhere."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pydantic import Field

from poseblend.scene.arguments import RotationLike, SpecDict, VectorLike
from poseblend.scene.values import NonNegative, Number, Rotation, Spec, Vector

MOST_POSES = 4096


class TimedPose(Spec):
    """A pose that is local to the node's parent. A part that is left out is that of the pose before."""

    time: Number = Field(description="In seconds of the world's time.")
    position: Vector | None = Field(None, description="In metres.")
    rotation: Rotation | None = Field(None, description="As `[x, y, z, w]`.")

    if TYPE_CHECKING:

        def __init__(
            self, *, time: float, position: VectorLike | None = ..., rotation: RotationLike | None = ...
        ) -> None: ...


class NetworkPoses(Spec):
    """Poses from another machine, and how to play them back."""

    poses: tuple[TimedPose, ...] = Field(
        (), max_length=MOST_POSES, description="They may come late, twice or out of order."
    )
    delay: NonNegative | None = Field(None, description="Seconds by which playback trails. 0.1 at first, then kept.")
    extrapolation: NonNegative | None = Field(
        None, description="The most seconds to carry on past the last pose. 0.25 at first, then kept."
    )

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            poses: Sequence[TimedPose | SpecDict] = ...,
            delay: float | None = ...,
            extrapolation: float | None = ...,
        ) -> None: ...
