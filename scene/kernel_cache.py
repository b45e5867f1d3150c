"""Where compiled kernels are kept: with the package, if they were compiled as it was installed, or else in a cache."""

import contextlib
import functools
import hashlib
import os
import sys
import tempfile
from pathlib import Path

import numba

from poseblend.scene.compiler import processor
from poseblend.scene.errors import Invalid
from poseblend.scene.files import write_whole

_ROOT = Path(__file__).resolve().parent.parent
_MARKS = (b"@kernel", b"@inline", b"@always_inline", b"@out_of_line", b"from llvmlite", b"record(", b"= struct(")
# These have none of those marks, but kernels are compiled with their constants.
_WITH_CONSTANTS = (
    "physics/characters/behaviours/protect/poses.py",
    "physics/specs.py",
    "scene/animation/strides.py",
    "scene/assets/options.py",
    "scene/assets/spring_chains.py",
    "scene/motion/spline.py",
)
FULL = "full"  # A file in a folder, once that has every kernel.


def kernel_sources() -> dict[str, bytes]:
    """The files that kernels are made from, by their paths in the package."""
    paths = (path for package in ("scene", "physics") for path in sorted((_ROOT / package).rglob("*.py")))
    sources = {path.relative_to(_ROOT).as_posix(): path.read_bytes() for path in paths}
    return {
        name: source
        for name, source in sources.items()
        if name in _WITH_CONSTANTS or any(mark in source for mark in _MARKS)
    }


@functools.cache
def _build_name() -> str:
    """Of the code that kernels are made from, and of what they are made by and for."""
    digest = hashlib.sha256(f"{numba.__version__} {sys.implementation.cache_tag} {processor()}".encode())
    for source in kernel_sources().values():
        digest.update(source)
    return digest.hexdigest()[:16]


def installed_folder() -> Path:
    return _ROOT / ".kernels" / _build_name()


@functools.cache
def cache_folder() -> Path | None:
    """None if that place cannot be written."""
    usual = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "poseblend"
    folder = Path(os.environ.get("POSEBLEND_CACHE") or usual) / _build_name()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def folder_with(name: str) -> Path | None:
    if (installed_folder() / name).exists():
        return installed_folder()
    return folder if (folder := cache_folder()) and (folder / name).exists() else None


def keep(name: str, data: bytes) -> None:
    if folder := cache_folder():
        with contextlib.suppress(Invalid):  # The disk filled up, or the folder went away.
            write_whole(folder / name, data)
