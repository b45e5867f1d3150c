"""Reading and writing users' files."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from poseblend.scene.errors import Invalid, NotFound, quoted
from poseblend.scene.limits import Limits


def read_file(path: str | os.PathLike[str], limits: Limits) -> bytes:
    try:
        limits.check("max_upload_bytes", Path(path).stat().st_size)
        return Path(path).read_bytes()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise NotFound("file_not_found", f"Cannot read {str(path)!r}: {reason}.") from None


def write_whole(path: str | os.PathLike[str], data: bytes) -> None:
    with whole_file(path) as file:
        file.write(data)


@contextmanager
def whole_file(path: str | os.PathLike[str], makes_folders: bool = False) -> Iterator[IO[bytes]]:
    """Either the file is replaced by all that the block writes, or it is left as it was."""
    target = Path(path)
    folder = (
        next(each for each in target.absolute().parents if os.path.exists(each)) if makes_folders else target.parent
    )
    partial = folder / f".{secrets.token_hex(6)}.partial"
    try:
        with partial.open("wb") as file:
            yield file
        if makes_folders:
            target.parent.mkdir(parents=True, exist_ok=True)
        partial.replace(target)
    except OSError as error:
        raise Invalid("cannot_write", f"Cannot write {quoted(str(path))}: {error.strerror}.") from None
    finally:
        if partial.exists():
            partial.unlink()
