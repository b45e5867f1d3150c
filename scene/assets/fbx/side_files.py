"""Finding textures that are not embedded. An FBX file names them by their paths on the machine that exported it."""

import io
import operator
import os
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path, PureWindowsPath

from poseblend.scene.assets.packages import ZIP_FAULTS
from poseblend.scene.limits import Limits

_PICTURES = (".png", ".jpg", ".jpeg", ".tga", ".bmp", ".tif", ".tiff", ".dds", ".psd", ".gif", ".webp")
_USUAL_FOLDERS = ("textures", "texture", "tex", "maps")


class TextureFinder:
    """For a file that came alone, as bytes. It finds nothing."""

    def __init__(self) -> None:
        self.paths: list[Path] = []  # Of the files on disk that it has read.

    def find(self, stated: str) -> bytes | None:
        return None


class InArchive(TextureFinder):
    """Looks anywhere in the archive, and nowhere else. The archive has been checked against the limits."""

    def __init__(self, data: bytes) -> None:
        super().__init__()
        self._archive = zipfile.ZipFile(io.BytesIO(data))

    def find(self, stated: str) -> bytes | None:
        if (name := _best(stated, self._archive.namelist())) is None:
            return None
        try:
            with self._archive.open(name) as file:
                return file.read(self._archive.getinfo(name).file_size)
        except ZIP_FAULTS:
            return None


class OnDisk(TextureFinder):
    def __init__(self, model: Path, limits: Limits) -> None:
        super().__init__()
        self._model, self._limits = model.absolute(), limits

    def find(self, stated: str) -> bytes | None:
        files = (path for folder in self._folders(PureWindowsPath(stated)) for path in _listed(folder))
        if (found := _best(stated, (str(path) for path in files if os.path.isfile(path)))) is None:
            return None
        try:
            self._limits.check("max_upload_bytes", Path(found).stat().st_size)
            self.paths.append(Path(found))
            return Path(found).read_bytes()
        except OSError:
            return None

    def _folders(self, stated: PureWindowsPath) -> Iterator[Path]:
        """Where the path leads, the model's own folder, and the usual folders in that and beside it."""
        own = self._model.parent
        if not stated.anchor:
            yield own.joinpath(*stated.parent.parts)
        yield own
        usual = {*_USUAL_FOLDERS, _loose(stated.parent.name), _loose(f"{self._model.stem}.fbm")}
        yield from (each for each in (*_listed(own), *_listed(own / "..")) if _loose(each.name) in usual)


def _listed(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except (OSError, ValueError):
        return []


def _best(stated: str, names: Iterable[str]) -> str | None:
    """The first picture whose path ends most like the stated one. Its suffix may differ, as packs convert them."""
    wanted = PureWindowsPath(_loose(stated))

    def likeness(name: str) -> tuple[int, bool]:
        path = PureWindowsPath(_loose(name))
        same = map(operator.eq, path.parent.parts[::-1], wanted.parent.parts[::-1])
        return len(list(takewhile(bool, same))), path.suffix == wanted.suffix

    paths = ((name, PureWindowsPath(_loose(name))) for name in names)
    alike = (name for name, path in paths if path.stem == wanted.stem and path.suffix in _PICTURES)
    return max(alike, key=likeness, default=None)


def _loose(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()
