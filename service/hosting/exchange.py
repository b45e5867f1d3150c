"""The request that a worker is answering, and storing its effect together with its answer."""

from collections.abc import Callable
from typing import Any

from pydantic_core import to_json

from poseblend.service.hosting.open_worlds import OpenWorlds
from poseblend.service.hosting.services import Services
from poseblend.service.hosting.stored_world import StoredWorld
from poseblend.service.workers.messages import Request


def encode(answer: Any) -> bytes:
    return answer if isinstance(answer, bytes) else to_json(answer, inf_nan_mode="null")


class Exchange:
    def __init__(self, services: Services, worlds: OpenWorlds) -> None:
        self.services, self._worlds = services, worlds
        self.request, self.digest = Request(""), ""

    def begin(self, request: Request) -> bytes | None:
        """Gives the answer that it had before, if it is a retry."""
        self.request, self.digest = request, request.digest() if request.key else ""
        return self.services.answers.find(request.world, request.key, self.digest) if request.key else None

    @property
    def world(self) -> str:
        return self.request.world

    @property
    def stored(self) -> StoredWorld:
        """The world that the request is for."""
        return self._worlds.get(self.request.world)

    @property
    def stored_if_open(self) -> StoredWorld | None:
        return self._worlds.worlds.get(self.request.world)

    @property
    def number(self) -> int | None:
        """What a log entry is taken back by. One with a key stays, since a retry finds its answer."""
        return None if self.request.key else self.request.number

    def commit(self, answer: Any, write: Callable[[], None], several: bool = False) -> bytes:
        """Store a change, together with its answer if the client may ask again. One write needs no transaction.

        Nothing after this may be interruptible, since an interrupted request is sent again.
        """
        key, encoded = self.request.key, encode(answer)
        if not (key or several):
            write()
            return encoded
        with self.services.database.transaction():
            write()
            if key:
                self.services.answers.keep(self.world, key, self.digest, encoded)
        return encoded
