"""The requests that wait for a worker."""

import asyncio
import collections
from typing import Any, NamedTuple

from poseblend.service.workers.messages import Request


class Pending(NamedTuple):
    request: Request
    answer: asyncio.Future[Any] | None = None


class RequestQueue:
    """Each world's requests stay in order, and the worlds take turns, so many for one do not hold up another's."""

    def __init__(self) -> None:
        self._by_world: dict[str, collections.deque[Pending]] = {}

    def __len__(self) -> int:
        return sum(map(len, self._by_world.values()))

    def __bool__(self) -> bool:
        return bool(self._by_world)

    def worlds(self) -> set[str]:
        """It has "" for the requests that are for no world."""
        return set(self._by_world)

    def of(self, world: str) -> list[Pending]:
        return list(self._by_world.get(world, ()))

    def append(self, pending: Pending) -> None:
        self._by_world.setdefault(pending.request.world, collections.deque()).append(pending)

    def put_first(self, pending: Pending) -> None:
        """Among its world's, but behind any order to forget that world."""
        own = self._by_world.setdefault(pending.request.world, collections.deque())
        own.insert(int(bool(own) and own[0].request.method == "forget"), pending)

    def pop(self) -> Pending:
        world = next(iter(self._by_world))
        own = self._by_world.pop(world)
        pending = own.popleft()
        if own:
            self._by_world[world] = own
        return pending

    def take_all(self, world: str) -> list[Pending]:
        return list(self._by_world.pop(world, ()))
