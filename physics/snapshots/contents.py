"""What `snapshot.json` says."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from poseblend.physics.specs import WorldSpec
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.options import AssetOptions
from poseblend.scene.assets.stored import given_options, pinned_options
from poseblend.scene.values import Index

VERSION = 2


class Column(BaseModel):
    type: Literal["|b1", "|i1", "|u1", "<i4", "<i8", "<f4", "<f8"]
    shape: list[Index] = Field(max_length=4)


class StoredTable(BaseModel):
    """Rows that have equal descriptions share one entry of `specs`."""

    columns: dict[str, Column]
    specs: list[Any]
    spec_of_row: dict[int, Index]


class Contents(BaseModel):
    format: Literal["poseblend-snapshot"] = "poseblend-snapshot"
    version: int = VERSION
    world: WorldSpec
    step: int = Field(ge=0, lt=2**53)
    tick: int = Field(0, ge=0, lt=2**53)
    checksum: str
    shaken: bool  # Supports changed, so sleeping bodies are to wake.
    counters: dict[str, Index]
    queued: list[dict[str, Any]]
    touching: dict[str, dict[str, Any]]
    inside: dict[str, dict[str, Any]]
    assets: dict[str, AssetOptions]
    pinned: dict[str, AssetOptions] = Field(default_factory=dict)  # For assets that an earlier release stored.
    tables: dict[str, StoredTable]


def describe_assets(assets: dict[str, Asset]) -> dict[str, Any]:
    """The fields of `Contents` that say how to read them."""
    return {
        "assets": {key: given_options(asset) for key, asset in assets.items()},
        "pinned": {key: pinned_options(asset) for key, asset in assets.items() if asset.pinned},
    }
