"""Descriptions of queries, in world space."""

from typing import Annotated

from pydantic import Field, Strict

from poseblend.physics.bodies.specs import ALL_GROUPS, Groups
from poseblend.physics.geometry.specs import Shape
from poseblend.scene.values import IDENTITY, ORIGIN, Direction, Flag, Length, Rotation, Spec, Vector


class Query(Spec):
    mask: Groups = ALL_GROUPS
    sensors: Flag = Field(False, description="Whether sensors count.")


class Ray(Query):
    """It passes through whatever it starts inside."""

    origin: Vector
    direction: Direction
    distance: Annotated[float, Strict(), Field(gt=0, le=1e7)] = 1000.0


class SphereCast(Ray):
    radius: Length


class Overlap(Query):
    shape: Shape
    position: Vector = ORIGIN
    rotation: Rotation = IDENTITY
