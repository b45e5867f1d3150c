"""Files that come with other files: in a folder, or in an archive."""

import codecs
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

_MAIN_SUFFIXES = (".gltf", ".glb", ".vrm", ".vrma", ".bvh")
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


def decode_text(data: bytes) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:  # Older Windows tools write names in their own code page.
        return data.decode("cp1252", errors="replace")


def safe_path(uri: str, folder: str = "") -> str:
    """The path that a URI names, which must stay inside the folder or the archive."""
    path = unquote(uri).replace("\\", "/")
    joined = posixpath.normpath(posixpath.join(folder, path))
    if re.match(r"[A-Za-z][A-Za-z0-9+.-]*:|/", path) or joined.split("/")[0] == ".." or "\0" in path:
        raise _outside(uri)
    return joined


def no_side_files(uri: str) -> None:
    safe_path(uri)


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
    # An FBX file beside another model is what that one was made from.
    models = [name for name in files if name.lower().endswith(_MAIN_SUFFIXES)] or [
        name for name in files if name.lower().endswith(".fbx")
    ]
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
        path = safe_path(uri, posixpath.dirname(models[0]))
        entry = entries.get(path) or by_loose_name.get(_loose(path))
        return read(entry) if entry else None

    return read(entries[models[0]]), side_file


def with_side_files(path: Path, data: bytes, uris: Iterable[str], limits: Limits) -> bytes:
    """An archive of a model and the files that it names, or just `data` if it names none that exist."""
    folder = path.absolute().parent.resolve()
    found: dict[str, bytes] = {}
    for uri in uris:
        name = safe_path(uri)
        try:
            side = _find_loosely(folder, name).resolve()
            if not side.is_relative_to(folder):
                raise _outside(uri)
            if side.is_file():
                limits.check("max_upload_bytes", side.stat().st_size + sum(map(len, found.values())))
                found[name] = side.read_bytes()
        except OSError as error:
            raise Invalid("invalid_asset", f"Cannot read the side file {quoted(uri)}: {error.strerror}.") from None
    if not found:
        return data
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in {**found, "model.gltf": data}.items():
            archive.writestr(zipfile.ZipInfo(name), content)  # A bare ZipInfo has a fixed date.
    return packed.getvalue()


def _find_loosely(folder: Path, name: str) -> Path:
    for part in name.split("/"):
        alike = folder.iterdir() if folder.is_dir() and not (folder / part).exists() else ()
        folder = min((each for each in alike if _loose(each.name) == _loose(part)), default=folder / part)
    return folder


def _loose(name: str) -> str:
    """Windows and macOS find a file whatever its letter case and Unicode form."""
    return unicodedata.normalize("NFC", posixpath.normpath(name)).lower()


def _outside(uri: str) -> Invalid:
    return Invalid(
        "unsafe_uri",
        f"The file points at {quoted(uri)}, which is a URL or lies outside its own folder or archive. "
        "Put that file beside it, or export a .glb.",
    )


def _damaged(error: Exception) -> Invalid:
    return Invalid("invalid_asset", f"The archive is damaged, truncated or encrypted ({error}). Pack it again.")
