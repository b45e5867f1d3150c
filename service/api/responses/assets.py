"""Assets."""

from typing import Literal

from pydantic import Field

from poseblend.scene.anatomy.roles import Source
from poseblend.scene.assets.options import PositionChannels, Unit, UpAxis
from poseblend.service.api.responses.base import Answer, Page, Rotation, Vector, sometimes


class Inferred(Answer):
    """How a BVH file was read. It is empty for other formats."""

    up_axis: UpAxis = sometimes()
    position_channels: PositionChannels = sometimes()
    unit: Unit | None = sometimes("Null if no usual unit gives it a human's height.")
    metres_per_unit: float = sometimes()
    floor: float = sometimes("On its up axis, in its own units.")


class AssetClip(Answer):
    index: int
    name: str | None
    duration: float = Field(description="In seconds.")


class AssetSummary(Answer):
    id: str
    format: str = Field(description="What it was read from, such as `gltf`, `fbx` or `bvh`.")
    has_mesh: bool
    up_axis: UpAxis
    height: float = Field(description="How tall an actor of it stands, in metres.")
    inferred: Inferred
    roles: dict[str, int] = Field(description="The index of the node that has each role.")
    role_sources: dict[str, Source] = Field(description="How each role was found.")
    heading: float = Field(description="The way that the figure faces, in radians about +Y, from +Z toward +X.")
    facing: Literal["+z", "+x", "-z", "-x"]
    warnings: list[str]
    clips: list[AssetClip]


class AssetNode(Answer):
    index: int
    name: str | None
    parent: int | None


class Asset(AssetSummary):
    nodes: list[AssetNode]


class AssetPage(Page):
    items: list[AssetSummary]


class PosedNode(Answer):
    index: int
    name: str | None
    position: Vector
    rotation: Rotation


class AssetPose(Answer):
    nodes: list[PosedNode]
