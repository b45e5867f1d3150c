"""The snapshot file: a zip archive of JSON, raw numbers and the assets' own bytes. Nothing in it is run.

- `snapshot.json`: the version, the world's settings, and each table's columns and descriptions.
- `tables/TABLE/COLUMN`: little-endian values. Columns go by name, so a later layout can still read them.
- `assets/ID`: each asset's file.
"""

import io
import math
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import BaseModel, ValidationError

from poseblend.physics.snapshots.contents import VERSION, Column, Contents, describe_assets
from poseblend.physics.snapshots.migration import Columns, evidence_of, migrate
from poseblend.physics.specs import WorldSpec
from poseblend.scene.arguments import FilePath
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.mannequin import mannequin
from poseblend.scene.assets.migration import load_version_1
from poseblend.scene.assets.options import MANNEQUIN
from poseblend.scene.assets.packages import ZIP_FAULTS
from poseblend.scene.assets.stored import load_pinned
from poseblend.scene.errors import Invalid, PoseblendError
from poseblend.scene.files import read_file, write_whole
from poseblend.scene.kernel import Array
from poseblend.scene.limits import DEFAULT_LIMITS, Limits
from poseblend.scene.listing import Listed
from poseblend.scene.values import describe_faults

_INDEX = "snapshot.json"


class _Header(BaseModel):
    format: Literal["poseblend-snapshot"]
    version: int


def damaged(cause: object) -> Invalid:
    return Invalid(
        "invalid_snapshot", f"This is not a whole poseblend snapshot: {str(cause).rstrip('.')}. Export it again."
    )


@dataclass(frozen=True, repr=False)
class Snapshot(Listed):
    """A whole world at one step, from `PhysicsWorld.snapshot`. It can be restored any number of times."""

    _unlisted = ("contents", "columns")

    contents: Contents
    columns: dict[str, dict[str, Array]]
    assets: dict[str, Asset]
    """The assets that its actors use, by id."""

    @property
    def world(self) -> WorldSpec:
        """The settings of its world. Only a world with the same ones can restore it."""
        return self.contents.world

    @property
    def step(self) -> int:
        """How many steps the world had taken."""
        return self.contents.step

    @property
    def checksum(self) -> str:
        """What `PhysicsWorld.checksum` gave when it was taken."""
        return self.contents.checksum

    def to_bytes(self, with_assets: bool = True) -> bytes:
        """The bytes of its file. Without the assets it is smaller, and `from_bytes` then needs `find_asset`."""
        files = {_INDEX: self.contents.model_dump_json().encode()}
        files |= {
            f"tables/{table}/{name}": values.tobytes()
            for table, columns in self.columns.items()
            for name, values in columns.items()
            if values.any()
        }
        files |= {f"assets/{asset.id}": asset.source for asset in self.assets.values() if with_assets and asset.source}
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, data in files.items():
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 1)
        return packed.getvalue()

    def save(self, path: FilePath) -> None:
        """Write it to a zip file, with its assets. The file is written whole or not at all."""
        write_whole(path, self.to_bytes())

    @classmethod
    def load(cls, path: FilePath, limits: Limits = DEFAULT_LIMITS) -> "Snapshot":
        """Read a file that `save` wrote. One that is past `limits` is refused."""
        return cls.from_bytes(read_file(path, limits), limits)

    @classmethod
    def from_bytes(
        cls, data: bytes, limits: Limits = DEFAULT_LIMITS, find_asset: Callable[[str], Asset] | None = None
    ) -> "Snapshot":
        """Read what `to_bytes` gave. `find_asset` takes the id of an asset that the bytes lack, and gives it."""
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                limits.check("max_unpacked_bytes", sum(entry.file_size for entry in archive.infolist()))
                files = {entry.filename: archive.open(entry).read(entry.file_size) for entry in archive.infolist()}
            contents = _read_index(files[_INDEX])
            claimed = [
                math.prod(column.shape) for table in contents.tables.values() for column in table.columns.values()
            ]
            limits.check("max_unpacked_bytes", 8 * sum(claimed))
            columns = {
                table: {
                    name: _read_column(column, files.get(f"tables/{table}/{name}"))
                    for name, column in stored.columns.items()
                }
                for table, stored in contents.tables.items()
            }
        except PoseblendError:
            raise
        except ValidationError as error:
            raise damaged(describe_faults(error.errors())) from None
        except (KeyError, *ZIP_FAULTS) as error:
            raise damaged(error) from None
        try:
            assets = {key: _read_asset(key, contents, columns, files, limits, find_asset) for key in contents.assets}
            return cls(*migrate(contents.model_copy(update=describe_assets(assets)), columns, assets), assets)
        except PoseblendError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise damaged(error) from None


def with_assets(snapshot: Snapshot, assets: dict[str, Asset]) -> Snapshot:
    """With the assets that now stand for its own, which may have other ids."""
    ids, tables = {old: asset.id for old, asset in assets.items()}, dict(snapshot.contents.tables)
    renamed = {
        "actors": [ids[spec] for spec in tables["actors"].specs],
        "actor_playbacks": [spec | {"source": ids[spec["source"]]} for spec in tables["actor_playbacks"].specs],
    }
    tables |= {name: tables[name].model_copy(update={"specs": specs}) for name, specs in renamed.items()}
    by_id = {asset.id: asset for asset in assets.values()}
    return Snapshot(
        snapshot.contents.model_copy(update={"tables": tables} | describe_assets(by_id)), snapshot.columns, by_id
    )


def _read_index(data: bytes) -> Contents:
    if (version := _Header.model_validate_json(data).version) not in range(1, VERSION + 1):
        raise Invalid(
            "unsupported_version",
            f"The snapshot is of version {version}, and this poseblend reads up to {VERSION}. Upgrade it.",
        )
    return Contents.model_validate_json(data)


def _read_column(column: Column, data: bytes | None) -> Array:
    """A column that is all zeros has no file."""
    return (
        np.zeros(column.shape, column.type) if data is None else np.frombuffer(data, column.type).reshape(column.shape)
    )


def _read_asset(
    asset_id: str,
    contents: Contents,
    columns: Columns,
    files: dict[str, bytes],
    limits: Limits,
    find_asset: Callable[[str], Asset] | None,
) -> Asset:
    source, given = files.get(f"assets/{asset_id}"), contents.assets[asset_id]
    asset: Asset | None
    if asset_id == MANNEQUIN:
        asset = mannequin()
    elif not source:
        asset = find_asset(asset_id) if find_asset else None
    elif contents.version == 1:
        asset = load_version_1(source, given, evidence_of(asset_id, contents, columns), limits)
    else:
        asset = load_pinned(source, given, dict(contents.pinned.get(asset_id, {})), limits)
    if asset is None or asset.id != asset_id:
        raise damaged("one of its assets is missing or has changed")
    return asset
