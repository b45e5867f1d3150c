"""What is kept for requests that come with an Idempotency-Key."""

import time

from poseblend.scene.errors import Invalid
from poseblend.service.store.database import Database

_KEPT_SECONDS = 24 * 3600


class AnswerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, world: str, key: str, digest: str) -> bytes | None:
        row = self._database.row("SELECT digest, answer FROM answers WHERE world = ? AND key = ?", world, key)
        if row is not None and row["digest"] != digest:
            raise _reused()
        return None if row is None else bytes(row["answer"])

    def keep(self, world: str, key: str, digest: str, answer: bytes) -> None:
        self._database.write("DELETE FROM answers WHERE time < ?", time.time() - _KEPT_SECONDS)
        self._database.insert("INSERT INTO answers VALUES (?, ?, ?, ?, ?)", world, key, digest, time.time(), answer)

    def was_deleted(self, world: str, key: str, digest: str) -> bool:
        """Whether this deletion of a world, or with no `world` of an asset, has been done before."""
        known = self._database.value("SELECT digest FROM deletions WHERE world = ? AND key = ?", world, key)
        if known not in (None, digest):
            raise _reused()
        return known is not None

    def keep_deletion(self, world: str, key: str, digest: str) -> None:
        self._database.write("DELETE FROM deletions WHERE time < ?", time.time() - _KEPT_SECONDS)
        self._database.write("INSERT INTO deletions VALUES (?, ?, ?, ?)", world, key, digest, time.time())


def _reused() -> Invalid:
    return Invalid(
        "idempotency_key_reused", "That Idempotency-Key was used for another request. Use a new key for each."
    )
