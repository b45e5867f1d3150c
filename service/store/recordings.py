"""Recordings, each as the chunks of frames that were stored with its world's steps."""

import sqlite3
from typing import NamedTuple

from poseblend.service.store.database import Database

_WITH_LAST_CHUNK = """
    SELECT seconds, number AS chunks, frames, events, coalesce(recordings.stopped_by, chunks.stopped_by) AS stopped_by
    FROM recordings JOIN recording_chunks AS chunks ON chunks.world = recordings.world
    AND number = (SELECT max(number) FROM recording_chunks WHERE world = recordings.world)
"""


class Progress(NamedTuple):
    seconds: float | None  # After which it stops by itself.
    chunks: int = 0
    frames: int = 0
    events: int = 0
    stopped_by: str | None = None


class RecordingStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def progress(self, world: str) -> Progress | None:
        row = self._database.row(f"{_WITH_LAST_CHUNK} WHERE recordings.world = ?", world)
        return None if row is None else Progress(*row)

    def count_under_way(self) -> int:
        return int(self._database.value(f"SELECT count(*) FROM ({_WITH_LAST_CHUNK}) WHERE stopped_by IS NULL"))

    def start(self, world: str, seconds: float | None) -> None:
        """It takes the place of any other. Its first chunk must follow in the same transaction."""
        self.delete(world)
        self._database.insert("INSERT INTO recordings VALUES (?, ?, NULL)", world, seconds)

    def append(
        self, world: str, progress: Progress, request: int | None, version: int, members: bytes | None, data: bytes
    ) -> None:
        """`progress` is the recording's once it has this chunk."""
        _, number, frames, events, stopped_by = progress
        self._database.insert(
            "INSERT INTO recording_chunks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(world, number, request, frames, events, stopped_by, version, members, data),
        )

    def stop(self, world: str, reason: str) -> None:
        self._database.write("UPDATE recordings SET stopped_by = ? WHERE world = ?", reason, world)

    def delete(self, world: str) -> None:
        self._database.write("DELETE FROM recordings WHERE world = ?", world)

    def discard(self, world: str, request: int) -> None:
        """Take back the frames of a request whose steps are taken back."""
        self._database.write("DELETE FROM recording_chunks WHERE world = ? AND request = ?", world, request)

    def chunks(self, world: str) -> list[sqlite3.Row]:
        """Each is its `version`, its `members` and its `data`."""
        return self._database.rows(
            "SELECT version, members, data FROM recording_chunks WHERE world = ? ORDER BY number", world
        )

    def members(self, world: str) -> list[sqlite3.Row]:
        """Each is the `version` and the `members` of a chunk that has any."""
        return self._database.rows(
            "SELECT version, members FROM recording_chunks WHERE world = ? AND members IS NOT NULL ORDER BY number",
            world,
        )
