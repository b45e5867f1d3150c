"""All the workers, and which of them holds each world.

Worlds share the regular workers. One that keeps the others there waiting is moved to an overflow worker, which is
started for it.
"""

import asyncio
import collections
import contextlib
import itertools
import logging
from typing import Any

from poseblend.scene.errors import PoseblendError
from poseblend.service.logs import log
from poseblend.service.settings import Settings
from poseblend.service.store.answers import AnswerStore
from poseblend.service.store.database import Database
from poseblend.service.store.worlds import WorldStore
from poseblend.service.workers.launcher import Launcher
from poseblend.service.workers.messages import Request
from poseblend.service.workers.request_queue import Pending
from poseblend.service.workers.worker import Worker


class Pool:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._launcher = Launcher()
        self._regular = [Worker(settings, index, self._launcher, self._move) for index in range(settings.workers)]
        self._overflow: list[Worker] = []
        self._homes: dict[str, Worker] = {}
        self._in_use: collections.Counter[str] = collections.Counter()
        self._tasks: set[asyncio.Task[None]] = set()
        self._has_started = self._stopping = False
        self._past_restarts = 0

    @property
    def workers(self) -> list[Worker]:
        return self._regular + self._overflow

    @property
    def restarts(self) -> int:
        return self._past_restarts + sum(worker.restarts for worker in self.workers)

    @property
    def ready(self) -> bool:
        """Once all have compiled, a request waits at most for a worker to be replaced."""
        self._has_started = self._has_started or all(worker.ready for worker in self._regular)
        return self._has_started and any(worker.can_start for worker in self._regular)

    def preload(self) -> None:
        """Begin to load what workers need. It needs no event loop, so that can go on while the API is being built."""
        self._launcher.start()

    def start(self) -> None:
        with contextlib.closing(Database(self._settings)) as database:
            for world in WorldStore(database).running():
                self._home(world).running.add(world)
        for worker in self._regular:
            self._launch(worker)

    async def stop(self) -> None:
        self._stopping = True
        is_serving = any(worker.ready for worker in self.workers)
        for worker in self.workers:
            worker.stop()
        if not is_serving:
            await self._launcher.stop()  # It may be compiling, and there is nothing to save.
        await asyncio.gather(*self._tasks)
        await self._launcher.stop()

    async def call(self, request: Request) -> Any:
        """Raises what the worker refused it with."""
        answer = asyncio.get_running_loop().create_future()
        self._submit(Pending(request, answer))
        self._in_use[request.world] += 1
        gone = False
        try:
            return await answer
        except PoseblendError as error:
            gone = error.code == "world_not_found" and request.method != "snapshots.fork"
            raise
        finally:
            self._release(request.world, gone)

    async def delete_world(self, request: Request) -> None:
        """It does not wait for the world's worker, which may be in the middle of a long step."""
        world = request.world
        self._in_use[world] += 1
        try:
            deleted = await asyncio.to_thread(self._delete_from_store, request)
            if deleted and world in self._homes:
                self._homes[world].running.discard(world)
                forgotten = asyncio.get_running_loop().create_future()
                self._in_use[world] += 1
                forgotten.add_done_callback(lambda done: self._release(world, not (done.exception() or done.result())))
                self._homes[world].submit(Pending(Request("forget", world), forgotten), first=True)
        finally:
            self._release(world, False)

    def _delete_from_store(self, request: Request) -> bool:
        """Gives False for a retry."""
        world, key, digest = request.world, request.key, request.digest()
        with contextlib.closing(Database(self._settings)) as database, database.transaction():
            answers = AnswerStore(database)
            if key is not None:
                if answers.was_deleted(world, key, digest):
                    return False
                answers.find(world, key, digest)  # Refuses the key of another request.
                answers.keep_deletion(world, key, digest)
            WorldStore(database).delete(world)
        log("world_deleted", world=world)
        return True

    def _release(self, world: str, gone: bool) -> None:
        self._in_use[world] -= 1
        if not self._in_use[world]:
            del self._in_use[world]
            if gone and world in self._homes:  # Only with nothing queued, or two workers could come to hold one world.
                self._homes.pop(world).worlds.discard(world)

    def _submit(self, pending: Pending) -> None:
        if pending.request.world:
            self._home(pending.request.world).submit(pending)
        else:
            min(self._regular, key=lambda worker: (not worker.is_available, worker.load)).submit(pending)

    def _home(self, world: str) -> Worker:
        if world not in self._homes:
            self._homes[world] = min(self._regular, key=lambda worker: (not worker.is_available, len(worker.worlds)))
            self._homes[world].worlds.add(world)
        return self._homes[world]

    def _move(self, world: str, is_running: bool, requests: list[Pending]) -> None:
        """Its worker has dropped it from memory, so the overflow worker opens it from the store."""
        if self._stopping:
            return
        worker = self._overflow_worker()
        log("moved_to_overflow", logging.WARNING, world=world, worker=worker.index)
        if world:
            self._homes.get(world, worker).worlds.discard(world)
            self._homes[world] = worker
            worker.worlds.add(world)
        if is_running:
            worker.running.add(world)
            requests = [*requests, Pending(Request("recover", world, (None, False)))]
        for pending in requests:
            worker.submit(pending)

    def _overflow_worker(self) -> Worker:
        """One that has nothing else, until there are as many as there may be."""
        usable = [worker for worker in self._overflow if not worker.stopping]
        least = min(usable, key=lambda worker: len(worker.worlds) + worker.load, default=None)
        if least and (not (least.worlds or least.load) or len(usable) >= self._settings.max_overflow_workers):
            return least
        taken = {worker.index for worker in self.workers}
        index = next(each for each in itertools.count() if each not in taken)
        worker = Worker(self._settings, index, self._launcher, None)
        self._overflow.append(worker)
        self._launch(worker)
        return worker

    def _launch(self, worker: Worker) -> None:
        task = asyncio.create_task(self._supervise(worker))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _supervise(self, worker: Worker) -> None:
        await worker.supervise()
        if not self._stopping:  # An overflow worker that was left unused. Its worlds can share again.
            self._overflow.remove(worker)
            self._past_restarts += worker.restarts
            log("worker_retired", worker=worker.index)
            for world in worker.worlds:
                del self._homes[world]
            while worker.queue:
                self._submit(worker.queue.pop())
