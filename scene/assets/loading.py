"""From a file or its bytes to an asset. The format is told from the content, never from the name."""

import gc
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from poseblend.scene.arguments import FilePath, checks_keywords
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.bvh.reader import read_bvh
from poseblend.scene.assets.gltf.document import Document
from poseblend.scene.assets.gltf.file import GLB_MAGIC
from poseblend.scene.assets.gltf.reader import read_gltf
from poseblend.scene.assets.mannequin import mannequin
from poseblend.scene.assets.options import MANNEQUIN, AssetOptions, PositionChannels, Unit, UpAxis
from poseblend.scene.assets.packages import (
    ZIP_MAGIC,
    SideFiles,
    decode_text,
    no_side_files,
    open_archive,
    with_side_files,
)
from poseblend.scene.errors import Invalid, quoted
from poseblend.scene.files import read_file
from poseblend.scene.limits import DEFAULT_LIMITS, Limits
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
) -> Asset:
    """Read a .glb, .vrm, .gltf, .bvh or .zip. The format is told from the content.

    Args:
        source: A path, the file's bytes, or `"mannequin"`.
        limits: A file that is past them is refused. By default they follow the `POSEBLEND_MAX_*` variables.
        up_axis: The axis that is up in the file. By default Y for glTF, and inferred from the figure for BVH.
        unit: The file's unit of length. By default glTF is in metres, and a BVH figure stands 1.75 m.
        position_channels: Whether BVH position channels replace a joint's OFFSET or add to it. By default inferred.
    """
    checked = _check_options({"up_axis": up_axis, "unit": unit, "position_channels": position_channels})
    if not isinstance(limits, Limits):
        raise Invalid(
            "invalid_value", f"limits: must be a Limits, such as Limits(max_depth=64) (got {quoted(limits)})."
        )
    if source == MANNEQUIN:
        return mannequin()
    if not isinstance(source, str | os.PathLike | bytes | bytearray | memoryview):
        raise Invalid("invalid_value", f"Give an asset as a path, as bytes or as 'mannequin' (got {quoted(source)}).")
    # Numbers that overflow are refused by name further on.
    with np.errstate(all="ignore"), _without_collection():
        data, content = _opened(source, limits)
        asset = read_bvh(content, checked, limits) if isinstance(content, str) else read_gltf(content, checked, limits)
    limits.check("max_depth", len(asset.tree.levels) + 1)
    digest = hashlib.sha256(data)
    digest.update(checked.model_dump_json(exclude_none=True).encode())
    return replace(asset, id=digest.hexdigest()[:32], source=data, options=checked)


def open_source(data: bytes, limits: Limits = DEFAULT_LIMITS) -> Document | str:
    """A glTF document, or the text of a BVH file."""
    side_files: SideFiles = no_side_files
    if data.startswith(ZIP_MAGIC):
        data, side_files = open_archive(data, limits)
    if data.startswith(GLB_MAGIC):
        return Document.from_glb(data, side_files, limits)
    text = decode_text(data).lstrip()
    if text.startswith("{"):
        return Document.from_json(text, None, side_files, limits)
    if "HIERARCHY" in text[:4096].upper():
        return decode_text(data)
    raise Invalid("unknown_format", f"{_guess_at(data)} Give a .glb, .vrm, .gltf, .bvh, or a .zip of one.")


def _guess_at(data: bytes) -> str:
    if not data.strip():
        return "The file is empty."
    if data.startswith(b"--") and b"Content-Disposition" in data[:512]:
        return "This is a form; send the file's own bytes, as `curl --data-binary @FILE` does."
    if b"FBX" in data[:64]:
        return "This is an FBX file; export it as glTF."
    if data.startswith(b"version https://git-lfs"):
        return "This is a Git LFS pointer; run `git lfs pull` to get the file."
    return "The file is neither glTF nor BVH."


def _opened(source: Any, limits: Limits) -> tuple[bytes, Document | str]:
    """The bytes and their content. A file that has side files is packed with them, so that an asset is whole."""
    is_path = isinstance(source, str | os.PathLike)
    data = read_file(source, limits) if is_path else bytes(source)
    limits.check("max_upload_bytes", len(data))
    content = open_source(data, limits)
    if is_path and isinstance(content, Document) and not data.startswith(ZIP_MAGIC):
        data = with_side_files(Path(source), data, content.side_file_uris(), limits)
        if data.startswith(ZIP_MAGIC):
            content.side_files = open_archive(data, limits)[1]
    return data, content


@contextmanager
def _without_collection() -> Iterator[None]:
    """Reading makes many objects and no cycles, and searching them for cycles would take half of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
