"""The description of a world."""

from typing import Annotated

from pydantic import Field, Strict

from poseblend.scene.values import Flag, Spec, Vector


class WorldSpec(Spec):
    gravity: Vector = (0.0, -9.81, 0.0)
    dt: Annotated[float, Strict(), Field(ge=1e-5, le=1.0, description="Seconds in one step.")] = 1 / 60
    substeps: Annotated[int, Strict(), Field(ge=1, le=64)] = 1
    iterations: Annotated[int, Strict(), Field(ge=1, le=1000, description="Of the solver, at most.")] = 50
    ground: Flag = Field(False, description="A floor at y = 0, 4 km across, with friction 1.")
    bounds: Annotated[
        float, Strict(), Field(gt=0, le=1e9, description="A body this many metres out along any axis is stopped.")
    ] = 1e6
