"""A connection to the store, and writing to it all or nothing."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from poseblend.scene.limits import MEGABYTE
from poseblend.service.problems import Refusal
from poseblend.service.settings import Settings

FILE_NAME = "poseblend.sqlite3"
_MOST_LOCK_SECONDS = 10.0  # How long a write waits for another.
_MOST_WAL_BYTES = 8 * MEGABYTE  # What is set aside of `max_disk_bytes` for the write-ahead log,
_MOST_WAL_SHARE = 0.25  # unless that is more than this share of it.


class Database:
    def __init__(self, settings: Settings, before_write: Callable[[], None] = lambda: None) -> None:
        self._settings, self._before_write = settings, before_write
        self._path = str(settings.data / FILE_NAME)
        self._lock_seconds = min(settings.max_request_seconds, _MOST_LOCK_SECONDS)
        self._wal_budget = min(_MOST_WAL_BYTES, int(settings.max_disk_bytes * _MOST_WAL_SHARE))
        self._connection = sqlite3.connect(self._path, timeout=self._lock_seconds, isolation_level=None)
        self._connection.row_factory = sqlite3.Row
        page_bytes = self.value("PRAGMA page_size")
        self._connection.executescript(f"""
            PRAGMA synchronous = {settings.synchronous};
            PRAGMA fullfsync = ON;  -- On macOS, a plain fsync leaves the data in the drive's cache.
            PRAGMA foreign_keys = ON;
            PRAGMA journal_size_limit = {self._wal_budget};
            PRAGMA wal_autocheckpoint = {max(self._wal_budget // 2 // page_bytes, 1)};
        """)

    def close(self) -> None:
        self._connection.close()

    def cap_size(self) -> None:
        pages = (self._settings.max_disk_bytes - self._wal_budget) // self.value("PRAGMA page_size")
        self._connection.execute(f"PRAGMA max_page_count = {min(max(pages, 1), 2**31)}")

    def rows(self, query: str, *values: Any) -> list[sqlite3.Row]:
        return self._execute(query, values).fetchall()

    def row(self, query: str, *values: Any) -> sqlite3.Row | None:
        return next(iter(self.rows(query, *values)), None)

    def value(self, query: str, *values: Any) -> Any:
        row = self.row(query, *values)
        return None if row is None else row[0]

    def write(self, statement: str, *values: Any) -> int:
        """Gives how many rows it changed."""
        self._before_write()
        changed = self._execute(statement, values).rowcount
        if not self._connection.in_transaction:
            self._trim_wal()
        return changed

    def insert(self, statement: str, *values: Any) -> int:
        """A write that needs room, which a deletion must not be refused for."""
        if self._wal_is_too_large() and (self._connection.in_transaction or not self._trim_wal()):
            raise self._full(
                "The store and its write-ahead log have reached max_disk_bytes, so nothing was changed. The log cannot "
                "be emptied while another program, such as a backup, is reading the store. Let that finish"
            )
        return self.write(statement, *values)

    def run_script(self, script: str) -> None:
        self._connection.executescript(script)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self._connection.in_transaction:
            yield
            return
        self._trim_wal()
        self.write("BEGIN IMMEDIATE")
        try:
            yield
            self.write("COMMIT")
        finally:
            self.rollback()

    def rollback(self) -> None:
        self._connection.rollback()

    @contextmanager
    def unsynced(self) -> Iterator[None]:
        """For writes that nobody is told of. They reach the disk, in order, with the next write that is synced."""
        self._connection.execute("PRAGMA synchronous = NORMAL")
        try:
            yield
        finally:
            self._connection.execute(f"PRAGMA synchronous = {self._settings.synchronous}")

    def _execute(self, statement: str, values: tuple[Any, ...]) -> sqlite3.Cursor:
        try:
            return self._connection.execute(statement, values)
        except sqlite3.IntegrityError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_CONSTRAINT_FOREIGNKEY:
                raise
            raise Refusal("world_not_found", "The world was deleted during this request.", 404) from None
        except sqlite3.OperationalError as error:
            raise self._refusal(error) from None

    def _refusal(self, error: sqlite3.OperationalError) -> Refusal:
        kind = error.sqlite_errorcode & 0xFF
        if kind in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            return Refusal(
                "storage_locked",
                f"The store was locked for {self._lock_seconds:g} s, so nothing was changed. If another program has a "
                f"transaction open on {FILE_NAME}, end that. Then try again.",
                503,
            )
        if kind == sqlite3.SQLITE_FULL:
            return self._full(
                "The disk is full, or the store has reached max_disk_bytes, so nothing was changed. "
                "Free some disk, delete worlds, snapshots, recordings or assets"
            )
        return Refusal(
            "storage_failed",
            f"The store cannot be used ({error}; {error.sqlite_errorname}), so nothing was changed. Check the data "
            "folder's permissions, its quota and its disk.",
            507,
        )

    def _full(self, cause_and_fix: str) -> Refusal:
        details = self._settings.exceeded("max_disk_bytes").details
        return Refusal("storage_full", f"{cause_and_fix}, or raise {details['setting']}.", 507, **details)

    def _wal_is_too_large(self) -> bool:
        try:
            wal_bytes = os.stat(f"{self._path}-wal").st_size
        except FileNotFoundError:
            return False
        return wal_bytes > self._wal_budget and wal_bytes + os.stat(self._path).st_size > self._settings.max_disk_bytes

    def _trim_wal(self) -> bool:
        """Empty the log if it takes the store past its limit, without waiting for readers. Gives whether it fits."""
        if not self._wal_is_too_large():
            return True
        self._connection.execute("PRAGMA busy_timeout = 0")
        with suppress(sqlite3.OperationalError):  # The write that needs the room is refused instead.
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        self._connection.execute(f"PRAGMA busy_timeout = {int(1000 * self._lock_seconds)}")
        return not self._wal_is_too_large()
