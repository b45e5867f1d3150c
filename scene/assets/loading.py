"""From a file or its bytes to an asset. The format is told from the content, never from the name."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.arguments import FilePath, checks_keywords
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.bvh.reader import read_bvh
from poseblend.scene.assets.derived import on_one_thread
from poseblend.scene.assets.fbx.reader import convert, is_converted, is_fbx, read_converted
from poseblend.scene.assets.fbx.side_files import InArchive, OnDisk, TextureFinder
from poseblend.scene.assets.gltf.document import Document
from poseblend.scene.assets.gltf.file import GLB_MAGIC
from poseblend.scene.assets.gltf.reader import read_gltf
from poseblend.scene.assets.mannequin import mannequin
from poseblend.scene.assets.options import MANNEQUIN, AssetOptions, PositionChannels, SceneChoice, Unit, UpAxis
from poseblend.scene.assets.packages import (
    ZIP_MAGIC,
    SideFiles,
    no_side_files,
    open_archive,
    side_files_on_disk,
    with_side_files,
)
from poseblend.scene.collection import without_collection
from poseblend.scene.errors import Invalid, quoted
from poseblend.scene.files import read_file
from poseblend.scene.limits import DEFAULT_LIMITS, Limits
from poseblend.scene.text import Text, decode_text
from poseblend.scene.values import Checker

_check_options = Checker[AssetOptions](AssetOptions)


@checks_keywords
def load_asset(
    source: FilePath | bytes,
    limits: Limits = DEFAULT_LIMITS,
    *,
    up_axis: UpAxis | None = None,
    unit: Unit | None = None,
    position_channels: PositionChannels | None = None,
    floor: float | None = None,
    encoding: str | None = None,
    scene: SceneChoice | None = None,
    ignore_extensions: Sequence[str] | None = None,
    roles: Mapping[str, int | str | None] | None = None,
) -> Asset:
    """Read a .glb, .vrm, .gltf, .fbx, .bvh or .zip. The format is told from the content.

    Args:
        source: A path, the file's bytes, or `"mannequin"`.
        limits: A file that is past them is refused. By default they follow the `POSEBLEND_MAX_*` variables.
        up_axis: The axis that is up in the file. By default Y for glTF, what an FBX file states, and inferred from
            the figure for BVH.
        unit: The file's unit of length. By default glTF is in metres, FBX is in the unit that it states, and a BVH
            figure stands 1.75 m.
        position_channels: Whether BVH position channels replace a joint's OFFSET or add to it. By default inferred.
        floor: Where a BVH file's floor is on its up axis, in its own units. By default 0, unless the figure is under
            that throughout.
        encoding: Of the file's text, such as `shift_jis`. By default detected.
        scene: The index of the glTF scene that counts, or `"all"`. By default the one that the file displays.
        ignore_extensions: glTF extensions to read the file without. Without Draco or meshopt, its meshes are not read.
        roles: A bone's name or index for any role that is found wrongly, such as `{"head": "Skull"}`. None leaves a
            role out.
    """
    checked = _check_options({name: value for name, value in locals().items() if name in AssetOptions.model_fields})
    if not isinstance(limits, Limits):
        raise Invalid(
            "invalid_value", f"limits: must be a Limits, such as Limits(max_depth=64) (got {quoted(limits)})."
        )
    if source == MANNEQUIN:
        if checked.roles:
            raise Invalid("invalid_roles", "roles: The mannequin's cannot be changed. Leave them out.")
        return mannequin()
    if not isinstance(source, str | os.PathLike | bytes | bytearray | memoryview):
        raise Invalid("invalid_value", f"Give an asset as a path, as bytes or as 'mannequin' (got {quoted(source)}).")
    # Numbers that overflow are refused by name further on.
    with np.errstate(all="ignore"), without_collection(), on_one_thread():
        path = Path(source) if isinstance(source, str | os.PathLike) else None
        data = read_file(source, limits) if isinstance(source, str | os.PathLike) else bytes(source)
        limits.check("max_upload_bytes", len(data))
        asset = _read(data, path, checked, limits)
        if checked.roles:
            figure_of(asset.upright)  # Refuses those that form no body.
        return asset


def _read(data: bytes, path: Path | None, options: AssetOptions, limits: Limits) -> Asset:
    model, side_files = _unpacked(data, limits)
    if is_fbx(model):
        textures = InArchive(data) if data.startswith(ZIP_MAGIC) else OnDisk(path, limits) if path else TextureFinder()
        asset = _read(convert(model, options, textures, limits), None, AssetOptions(roles=options.roles), limits)
        return replace(asset, model=replace(asset.model, side_files=tuple(textures.paths)))
    content = _parsed(model, side_files, limits, options.encoding)
    if isinstance(content, str):
        asset = read_bvh(content, options, limits)
    else:
        sides = side_files_on_disk(path, *content.side_file_uris()) if path and not data.startswith(ZIP_MAGIC) else {}
        if sides:  # It is packed with them, so that an asset is whole.
            data = with_side_files(data, sides, limits)
            content.side_files = open_archive(data, limits)[1]
        asset = (read_converted if is_converted(content) else read_gltf)(content, options, limits)
        asset = replace(asset, model=replace(asset.model, side_files=tuple(sides.values())))
    limits.check("max_depth", len(asset.tree.levels) + 1)
    return replace(asset, id=asset_id(data, options), source=data, options=options)


def as_asset(source: Asset | FilePath | bytes) -> Asset:
    return source if isinstance(source, Asset) else mannequin() if source == MANNEQUIN else load_asset(source)


def asset_id(data: bytes, options: AssetOptions) -> str:
    digest = hashlib.sha256(data)
    digest.update(options.model_dump_json(exclude_none=True).encode())
    return digest.hexdigest()[:32]


def open_source(data: bytes, limits: Limits = DEFAULT_LIMITS, encoding: str | None = None) -> Document | Text:
    """A glTF document, or the text of a BVH file."""
    return _parsed(*_unpacked(data, limits), limits, encoding)


def _unpacked(data: bytes, limits: Limits) -> tuple[bytes, SideFiles]:
    return open_archive(data, limits) if data.startswith(ZIP_MAGIC) else (data, no_side_files)


def _parsed(data: bytes, side_files: SideFiles, limits: Limits, encoding: str | None) -> Document | Text:
    if data.startswith(GLB_MAGIC):
        return Document.from_glb(data, side_files, limits, encoding)
    text = decode_text(data, encoding)
    if text.lstrip().startswith("{"):
        return Document.from_json(text, None, side_files, limits)
    if "HIERARCHY" in text.lstrip()[:4096].upper():
        return text
    raise Invalid("unknown_format", f"{_guess_at(data)} Give a .glb, .vrm, .gltf, .fbx, .bvh, or a .zip of one.")


def _guess_at(data: bytes) -> str:
    if not data.strip():
        return "The file is empty."
    if data.startswith(b"--") and b"Content-Disposition" in data[:512]:
        return "This is a form; send the file's own bytes, as `curl --data-binary @FILE` does."
    if data.startswith(b"version https://git-lfs"):
        return "This is a Git LFS pointer; run `git lfs pull` to get the file."
    return "The file is not glTF, FBX or BVH."
