"""Files that come with other files: in a folder, or in an archive."""

import io
import lzma
import posixpath
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from urllib.parse import unquote

from poseblend.scene.errors import Invalid, quoted
from poseblend.scene.limits import Limits

ZIP_MAGIC = b"PK"
SideFiles = Callable[[str], bytes | None]  # From a URI to its bytes, or to None if there is no such file.

IMAGE_TYPES = {b"\x89PNG": "png", b"\xff\xd8": "jpeg", b"RIFF": "webp", b"\xabKTX": "ktx2", b"DDS ": "vnd-ms.dds"}

_MOST_LEVELS_UP = 64
# By rank. An FBX file beside another model is what that one was made from, and a .vrma is a clip for it.
_MODEL_SUFFIXES = ((".gltf", ".glb", ".vrm", ".bvh"), (".fbx",), (".vrma",))
ZIP_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
    OverflowError,
)


def inside_path(uri: str, folder: str = "") -> str | None:
    """The path that a URI names, or None if that leaves the archive, or the folder that paths start from."""
    path = _relative_path(uri, folder)
    return None if path is None or path.split("/")[0] == ".." else path


def _relative_path(uri: str, folder: str = "") -> str | None:
    """None for a URL, or an absolute path."""
    path = unquote(uri).replace("\\", "/")
    if re.match(r"[A-Za-z][A-Za-z0-9+.-]*:|/", path) or "\0" in path:
        return None
    return posixpath.normpath(posixpath.join(folder, path))


def no_side_files(uri: str) -> None:
    return None


def open_archive(data: bytes, limits: Limits) -> tuple[bytes, SideFiles]:
    """The one model in a zip archive, and a way to read the files beside it."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except ZIP_FAULTS as error:
        raise _damaged(error) from None
    limits.check("max_unpacked_bytes", sum(entry.file_size for entry in archive.infolist()))
    entries = {entry.filename.replace("\\", "/"): entry for entry in archive.infolist()}
    by_loose_name = {_loose(name): entry for name, entry in entries.items()}
    files = [name for name in entries if not posixpath.basename(name).startswith("._")]
    ranks = ([name for name in files if name.lower().endswith(suffixes)] for suffixes in _MODEL_SUFFIXES)
    models = next(filter(None, ranks), [])
    if len(models) != 1:
        found = ", ".join(map(quoted, models[:5])) or "none"
        raise Invalid(
            "invalid_asset", f"An archive must hold exactly one .gltf, .glb, .vrm, .fbx or .bvh. Found: {found}."
        )

    def read(entry: zipfile.ZipInfo) -> bytes:
        try:
            with archive.open(entry) as file:
                return file.read(entry.file_size)
        except ZIP_FAULTS as error:
            raise _damaged(error) from None

    def side_file(uri: str) -> bytes | None:
        path = inside_path(uri, posixpath.dirname(models[0]))
        entry = path and (entries.get(path) or by_loose_name.get(_loose(path)))
        return read(entry) if entry else None

    return read(entries[models[0]]), side_file


def with_side_files(data: bytes, sides: dict[str, Path], limits: Limits) -> bytes:
    """An archive of a model and its side files."""
    found: dict[str, bytes] = {}
    for name, side in sides.items():
        try:
            limits.check("max_upload_bytes", side.stat().st_size + sum(map(len, found.values())))
            found[name] = side.read_bytes()
        except OSError as error:
            raise _unreadable(name, error) from None
    # The model lies as deep in the archive as its paths go up.
    folder = "_/" * max(name.split("/").count("..") for name in found)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in {**found, "model.gltf": data}.items():
            archive.writestr(zipfile.ZipInfo(posixpath.normpath(folder + name)), content)  # With a fixed date.
    return packed.getvalue()


def side_files_on_disk(path: Path, buffers: Iterable[str], images: Iterable[str]) -> dict[str, Path]:
    """By their paths from the model. They end up in its bakes, so only images may be outside its folder."""
    folder, found = path.absolute().parent.resolve(), {}
    for uri, is_image in [*((uri, False) for uri in buffers), *((uri, True) for uri in images)]:
        name = _relative_path(uri)
        if name is None or name.count("../") > _MOST_LEVELS_UP:
            continue
        try:
            side = _find_loosely(folder, name).resolve()
            is_inside = side.is_relative_to(folder)
            if not is_inside and not is_image:
                raise outside(uri)
            if side.is_file() and (is_inside or _is_image(side)):
                found[name] = side
        except OSError as error:
            raise _unreadable(uri, error) from None
    return found


def _is_image(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(12)
    return (
        start[8:] == b"WEBP" if start[:4] == b"RIFF" else start.startswith(tuple(IMAGE_TYPES)) or b"ftypavif" in start
    )


def _unreadable(uri: str, error: OSError) -> Invalid:
    return Invalid("invalid_asset", f"Cannot read the side file {quoted(uri)}: {error.strerror}.")


def _find_loosely(folder: Path, name: str) -> Path:
    for part in name.split("/"):
        alike = folder.iterdir() if folder.is_dir() and not (folder / part).exists() else ()
        folder = min((each for each in alike if _loose(each.name) == _loose(part)), default=folder / part)
    return folder


def _loose(name: str) -> str:
    """Windows and macOS find a file whatever its letter case and Unicode form."""
    return unicodedata.normalize("NFC", posixpath.normpath(name)).lower()


def outside(uri: str) -> Invalid:
    return Invalid(
        "unsafe_uri",
        f"The file points at {quoted(uri)}, which is a URL or lies outside its own folder or archive. "
        "Put that file beside it, or export a .glb.",
    )


def _damaged(error: Exception) -> Invalid:
    return Invalid("invalid_asset", f"The archive is damaged, truncated or encrypted ({error}). Pack it again.")
