"""The data folder as a whole: claiming it for one server, and copying it."""

import fcntl
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from poseblend.scene.errors import Conflict, Invalid, NotFound, PoseblendError
from poseblend.service.settings import Settings
from poseblend.service.store.database import FILE_NAME, Database
from poseblend.service.store.schema import MIGRATIONS


@contextmanager
def claim_folder(settings: Settings) -> Iterator[None]:
    """Lock the data folder, and bring its format up to date. Afterwards the store is one whole file."""
    with ExitStack() as held:
        try:
            _make_folder(settings.data)
            fcntl.flock(held.enter_context((settings.data / "lock").open("ab")), fcntl.LOCK_EX | fcntl.LOCK_NB)
            database = held.enter_context(closing(Database(settings)))
            _migrate(database, settings.data)
        except BlockingIOError:
            raise Conflict(
                "data_in_use", f"Another server is using {settings.data}. Stop it, or give another --data."
            ) from None
        except (OSError, sqlite3.Error) as error:
            raise Invalid("bad_data_folder", f"Cannot use {settings.data} ({error}). Give another --data.") from None
        try:
            yield
        finally:
            with suppress(PoseblendError):  # On a full disk the log stays, and the next start reads it.
                database.rows("PRAGMA wal_checkpoint(TRUNCATE)")


def back_up(data: Path, copy: Path) -> None:
    """Make `copy` a data folder that holds the store as it is now. A server may be using `data`."""
    source, target = data / FILE_NAME, copy / FILE_NAME
    if not source.is_file():
        raise NotFound("file_not_found", f"There is no store in {data}. Give the server's data folder as --data.")
    if any(copy.glob(f"{FILE_NAME}*")):
        raise Conflict("output_exists", f"{copy} already holds a store. Give a new folder.")
    try:
        _make_folder(copy)
        with tempfile.TemporaryDirectory(dir=copy) as scratch, closing(sqlite3.connect(source)) as connection:
            partial = Path(scratch).absolute() / FILE_NAME
            # One read transaction. SQLite's backup API starts over whenever a running world writes.
            connection.execute("VACUUM INTO ?", (str(partial),))
            _sync(partial)
            partial.replace(target)
        _sync(copy)
    except (OSError, sqlite3.Error) as error:
        raise Invalid("cannot_write", f"Cannot copy the store to {copy} ({error}). Give another folder.") from None


def _migrate(database: Database, folder: Path) -> None:
    version = database.value("PRAGMA user_version")
    if version > len(MIGRATIONS):
        raise Invalid("unsupported_version", f"{folder} was written by a newer poseblend. Upgrade this one.")
    database.rows("PRAGMA journal_mode = WAL")
    with database.transaction():
        pass  # This names a lock as the cause, and opens the log, without which the last checkpoint would wait.
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        database.run_script(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT;")


def _make_folder(folder: Path) -> None:
    """SQLite syncs its files' names, but not their folder's."""
    missing = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    for each in missing:
        _sync(each.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
