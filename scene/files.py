"""Reading and writing users' files."""

import os
import secrets
from pathlib import Path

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
    """Either the file is replaced by all of `data`, or it is left as it was."""
    target = Path(path)
    partial = target.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(target)
    except OSError as error:
        raise Invalid("cannot_write", f"Cannot write {quoted(str(path))}: {error.strerror}.") from None
    finally:
        if partial.exists():
            partial.unlink()
