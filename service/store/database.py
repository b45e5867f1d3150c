"""Opening the store, and writing to it all or nothing."""

import fcntl
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from poseblend.scene.errors import Conflict, Invalid
from poseblend.service.problems import Refusal
from poseblend.service.settings import Settings
from poseblend.service.store.schema import MIGRATIONS

FILE_NAME = "poseblend.sqlite3"


def claim_folder(settings: Settings) -> IO[bytes]:
    """Lock the data folder for as long as the file that this gives is open, and bring its format up to date."""
    try:
        settings.data.mkdir(parents=True, exist_ok=True)
        lock = (settings.data / "lock").open("ab")
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        Database(settings).migrate()
    except BlockingIOError:
        raise Conflict(
            "data_in_use", f"Another server is using {settings.data}. Stop it, or give another --data."
        ) from None
    except (OSError, sqlite3.Error) as error:
        raise Invalid("bad_data_folder", f"Cannot use {settings.data} ({error}). Give another --data.") from None
    return lock


class Database:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._connection = sqlite3.connect(
            settings.data / FILE_NAME, timeout=settings.max_request_seconds, isolation_level=None
        )
        self._connection.row_factory = sqlite3.Row
        self._connection.execute(f"PRAGMA synchronous = {settings.synchronous}")
        self._connection.execute("PRAGMA foreign_keys = ON")
        self._connection.execute(f"PRAGMA journal_size_limit = {1 << 23}")

    def migrate(self) -> None:
        version = self.value("PRAGMA user_version")
        if version > len(MIGRATIONS):
            raise Invalid(
                "unsupported_version", f"{self._settings.data} was written by a newer poseblend. Upgrade this one."
            )
        self._connection.execute("PRAGMA journal_mode = WAL")
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            self._connection.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT;")
        self._connection.close()

    def cap_size(self) -> None:
        pages = max(self._settings.max_disk_bytes // self.value("PRAGMA page_size"), 1)
        self._connection.execute(f"PRAGMA max_page_count = {min(pages, 2**31)}")

    def rows(self, query: str, *values: Any) -> list[sqlite3.Row]:
        return self._connection.execute(query, values).fetchall()

    def row(self, query: str, *values: Any) -> sqlite3.Row | None:
        return next(iter(self.rows(query, *values)), None)

    def value(self, query: str, *values: Any) -> Any:
        row = self.row(query, *values)
        return None if row is None else row[0]

    def write(self, statement: str, *values: Any) -> int:
        """Gives how many rows it changed."""
        try:
            return self._connection.execute(statement, values).rowcount
        except sqlite3.OperationalError as error:
            limit = self._settings.exceeded("max_disk_bytes")
            raise Refusal(
                "storage_full",
                f"The store cannot be written ({error}), so nothing was changed. Free some disk, delete worlds, "
                f"snapshots or assets, or raise max_disk_bytes ({limit.details['setting']}).",
                507,
                **limit.details,
            ) from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self._connection.in_transaction:
            yield
            return
        self.write("BEGIN IMMEDIATE")
        try:
            yield
            self.write("COMMIT")
        finally:
            self._connection.rollback()
