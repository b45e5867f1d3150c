"""Stored assets, with the last few that were used kept parsed."""

import functools
import json
from collections.abc import Iterable
from typing import Any

from pydantic_core import to_json

from poseblend.baking.writers.gltf.models import model_of
from poseblend.commands import views
from poseblend.commands.reads.pages import Page, page
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.mannequin import mannequin
from poseblend.scene.assets.migration import Evidence, load_version_1
from poseblend.scene.assets.options import MANNEQUIN, AssetOptions
from poseblend.scene.assets.stored import beside, given_options, load_pinned, pinned_options
from poseblend.scene.errors import Conflict, quoted, unknown
from poseblend.scene.limits import NO_LIMITS
from poseblend.service.store.database import Database


class AssetShelf:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._parse = functools.lru_cache(maxsize=16)(self._read)

    def find(self, asset_id: str) -> Asset:
        if asset_id == MANNEQUIN:
            return mannequin()
        return self._parse(asset_id, self._require(asset_id))  # Another worker may have deleted it.

    def admit(self, asset: Asset) -> Asset:
        """The asset as it can be kept: under another id, if a stored one with its own is read in another way."""
        is_stored = self._database.value("SELECT 1 FROM assets WHERE id = ?", asset.id)
        return beside(asset, self.find(asset.id) if is_stored else None)

    def keep(self, asset: Asset) -> None:
        if asset.id != MANNEQUIN:
            summary = to_json({name: value for name, value in views.asset(asset).items() if name != "nodes"})
            self._database.insert(
                "INSERT OR IGNORE INTO assets VALUES (?, ?, ?, ?, ?)",
                asset.id,
                given_options(asset).model_dump_json(exclude_none=True),
                summary,
                asset.source,
                pinned_options(asset).model_dump_json(exclude_none=True),
            )

    def mark_used(self, world: str, asset_ids: Iterable[str]) -> None:
        for asset_id in set(asset_ids) - {MANNEQUIN}:
            self._require(asset_id)
            self._database.insert("INSERT OR IGNORE INTO asset_uses VALUES (?, ?)", world, asset_id)

    def describe(self, asset_id: str) -> dict[str, Any]:
        return views.asset(self.find(asset_id))

    def as_uploaded(self, asset_id: str) -> dict[str, Any]:
        """Its description at that time, but for its nodes."""
        return dict(json.loads(self._database.value("SELECT description FROM assets WHERE id = ?", asset_id) or "{}"))

    def pose(self, asset_id: str, clip: str | None, time: float) -> dict[str, Any]:
        return views.asset_pose(self.find(asset_id), clip, time)

    def model(self, asset_id: str) -> bytes:
        return model_of(self.find(asset_id)).to_glb()

    def page(self, cursor: int, limit: int) -> Page[dict[str, Any]]:
        def summary(asset_id: str) -> dict[str, Any]:
            # Version 1 found other roles and heights in some.
            if asset_id == MANNEQUIN or self._database.value(
                "SELECT pinned IS NULL FROM assets WHERE id = ?", asset_id
            ):
                return {name: value for name, value in self.describe(asset_id).items() if name != "nodes"}
            return self.as_uploaded(asset_id)

        return page(self._ids(), summary, cursor, limit)

    def delete(self, asset_id: str) -> None:
        if asset_id == MANNEQUIN:
            raise Conflict("asset_in_use", "The mannequin is built in, and cannot be deleted.")
        with self._database.transaction():
            self._require(asset_id)
            if world := self._database.value("SELECT world FROM asset_uses WHERE asset = ?", asset_id):
                raise Conflict(
                    "asset_in_use", f"The history of world {quoted(world)} needs this asset. Delete that world first."
                )
            self._database.write("DELETE FROM assets WHERE id = ?", asset_id)

    def _ids(self) -> dict[int, str]:
        return {0: MANNEQUIN} | {row[0]: row[1] for row in self._database.rows("SELECT rowid, id FROM assets")}

    def _require(self, asset_id: str) -> str | None:
        """Gives its pinned options."""
        row = self._database.row("SELECT pinned FROM assets WHERE id = ?", asset_id)
        if row is None:
            raise unknown("asset", asset_id, self._ids().values())
        pinned: str | None = row["pinned"]
        return pinned

    def _read(self, asset_id: str, pinned: str | None) -> Asset:
        row = self._database.rows("SELECT options, description, source FROM assets WHERE id = ?", asset_id)[0]
        given = AssetOptions.model_validate_json(row["options"])
        if pinned is None:
            return load_version_1(row["source"], given, Evidence(json.loads(row["description"])), NO_LIMITS)
        return load_pinned(row["source"], given, json.loads(pinned), NO_LIMITS)
