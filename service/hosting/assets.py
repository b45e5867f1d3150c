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
from poseblend.scene.assets.loading import load_asset
from poseblend.scene.assets.mannequin import mannequin
from poseblend.scene.assets.options import MANNEQUIN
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
        self._require(asset_id)  # Another worker may have deleted it.
        return self._parse(asset_id)

    def keep(self, asset: Asset) -> None:
        if asset.id != MANNEQUIN:
            summary = to_json({name: value for name, value in views.asset(asset).items() if name != "nodes"})
            self._database.insert(
                "INSERT OR IGNORE INTO assets VALUES (?, ?, ?, ?)",
                asset.id,
                asset.options.model_dump_json(),
                summary,
                asset.source,
            )

    def mark_used(self, world: str, asset_ids: Iterable[str]) -> None:
        for asset_id in set(asset_ids) - {MANNEQUIN}:
            self._require(asset_id)
            self._database.insert("INSERT OR IGNORE INTO asset_uses VALUES (?, ?)", world, asset_id)

    def describe(self, asset_id: str) -> dict[str, Any]:
        return views.asset(self.find(asset_id))

    def pose(self, asset_id: str, clip: str | None, time: float) -> dict[str, Any]:
        return views.asset_pose(self.find(asset_id), clip, time)

    def model(self, asset_id: str) -> bytes:
        return model_of(self.find(asset_id)).to_glb()

    def page(self, cursor: int, limit: int) -> Page[dict[str, Any]]:
        def summary(asset_id: str) -> dict[str, Any]:
            if asset_id == MANNEQUIN:
                return {name: value for name, value in self.describe(asset_id).items() if name != "nodes"}
            return dict(
                json.loads(self._database.value("SELECT description FROM assets WHERE id = ?", asset_id) or "{}")
            )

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

    def _require(self, asset_id: str) -> None:
        if not self._database.value("SELECT 1 FROM assets WHERE id = ?", asset_id):
            raise unknown("asset", asset_id, self._ids().values())

    def _read(self, asset_id: str) -> Asset:
        options, source = self._database.rows("SELECT options, source FROM assets WHERE id = ?", asset_id)[0]
        return load_asset(source, NO_LIMITS, **json.loads(options))
