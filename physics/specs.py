"""The description of a world, and of a blast in one."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field, Strict

from poseblend.scene.arguments import VectorLike
from poseblend.scene.values import Flag, NonNegative, Positive, Spec, Vector

MOST_LINKS = 32  # Capsules in one ragdoll.


class WorldSpec(Spec):
    """A world's settings, which are fixed for its life."""

    gravity: Vector = Field((0.0, -9.81, 0.0), description="In m/s².")
    dt: Annotated[float, Strict(), Field(ge=1e-5, le=1.0, description="Seconds in one step.")] = 1 / 60
    substeps: Annotated[int, Strict(), Field(ge=1, le=64)] = Field(
        1, description="How many times the solvers run in one step."
    )
    iterations: Annotated[int, Strict(), Field(ge=1, le=1000)] = Field(
        50, description="The most iterations of the solver in one substep."
    )
    ground: Flag = Field(False, description="A floor at y = 0, 4 km across, with friction 1.")
    bounds: Annotated[
        float, Strict(), Field(gt=0, le=1e9, description="A body this many metres out along any axis is stopped.")
    ] = 1e6

    if TYPE_CHECKING:

        def __init__(
            self,
            *,
            gravity: VectorLike = ...,
            dt: float = ...,
            substeps: int = ...,
            iterations: int = ...,
            ground: bool = ...,
            bounds: float = ...,
        ) -> None: ...


class Blast(Spec):
    """An outward push on every dynamic body and every character in reach."""

    center: Vector = Field(description="In metres in world space.")
    impulse: NonNegative = Field(description="The N·s that a body, or a whole character, gets at the centre.")
    radius: Positive = Field(description="The distance in metres at which the push has faded to nothing.")
    max_speed: Annotated[float, Strict(), Field(gt=0, le=1e4)] = Field(
        25.0, description="The most m/s that anything gains at the centre, however light it is."
    )
