"""All the workers, and which of them holds each world."""

import asyncio
from typing import Any

from poseblend.scene.errors import PoseblendError
from poseblend.service.settings import Settings
from poseblend.service.store.database import Database
from poseblend.service.store.worlds import WorldStore
from poseblend.service.workers.messages import Request
from poseblend.service.workers.worker import Worker


class Pool:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.workers = [Worker(settings, index) for index in range(settings.workers)]
        self._homes: dict[str, Worker] = {}
        self._waiting: dict[str, int] = {}
        self._tasks: list[asyncio.Task[None]] = []
        self._has_started = False

    @property
    def ready(self) -> bool:
        """Once all have compiled, one is enough: the others are only being replaced."""
        self._has_started = self._has_started or all(worker.ready for worker in self.workers)
        return self._has_started and any(worker.ready for worker in self.workers)

    def start(self) -> None:
        for world in WorldStore(Database(self._settings)).running():
            self._home(world).running.add(world)
        self._tasks = [asyncio.create_task(worker.supervise()) for worker in self.workers]

    async def stop(self) -> None:
        for worker in self.workers:
            worker.stop()
        await asyncio.gather(*self._tasks)

    async def call(self, request: Request) -> Any:
        """Raises what the worker refused it with."""
        world = request.world
        if not world:
            return await min(self.workers, key=lambda worker: worker.load).call(request)
        worker = self._home(world)
        gone = False
        self._waiting[world] = self._waiting.get(world, 0) + 1
        try:
            answer = await worker.call(request)
            gone = request.method == "delete_world"
            if gone or request.method == "run":
                (worker.running.discard if gone or request.arguments[0] is None else worker.running.add)(world)
            return answer
        except PoseblendError as error:
            gone = error.code == "world_not_found" and request.method != "fork"
            raise
        finally:
            self._waiting[world] -= 1
            if not self._waiting[world]:
                del self._waiting[world]
                if gone:  # Only with nothing queued, or two workers could come to hold one world.
                    self._homes.pop(world).worlds.discard(world)

    def _home(self, world: str) -> Worker:
        if world not in self._homes:
            self._homes[world] = min(self.workers, key=lambda worker: len(worker.worlds))
            self._homes[world].worlds.add(world)
        return self._homes[world]
