"""One worker, whose process is replaced whenever it dies or passes a limit."""

import asyncio
import collections
import logging
import secrets
import signal
import tempfile
import time
from collections.abc import Callable
from typing import Any, Literal

from poseblend.scene.errors import PoseblendError
from poseblend.service.logs import log
from poseblend.service.problems import Refusal
from poseblend.service.settings import Settings
from poseblend.service.workers import status
from poseblend.service.workers.launcher import Launcher
from poseblend.service.workers.messages import RESUME, STOP, GaveUp, Paused, Request
from poseblend.service.workers.process import Process
from poseblend.service.workers.request_queue import Pending, RequestQueue
from poseblend.service.workers.status import Status, Turn
from poseblend.service.workers.watchdog import LOOK_SECONDS, Watchdog

_MOST_STRIKES = 3  # A running world that has crashed or hung its worker this often is paused.
_EMPTY_SECONDS = 30.0  # An overflow worker with no worlds stays this long, for the next slow request.

# Why it was killed: a limit's name, or because it ignored an interruption.
Reason = Literal["max_request_seconds", "max_worker_bytes", "stalled"]
# Takes a world that is too slow, whether it is running, and its requests. The world "" is a request that is for none.
Evict = Callable[[str, bool, list[Pending]], None]


class Worker:
    """It is sent one request at a time, so a crash is always known to be that request's or not.

    An overflow worker has no `evict`. It keeps its worlds however slow they are, and ends once it is left unused.
    """

    def __init__(self, settings: Settings, index: int, launcher: Launcher, evict: Evict | None) -> None:
        self._settings, self.index, self._launcher, self._evict = settings, index, launcher, evict
        self.worlds: set[str] = set()
        self.running: set[str] = set()
        self.queue = RequestQueue()
        self.ready = self.stopping = False
        self.can_start = True  # Its last process did not die while starting.
        self.restarts = 0
        self._current: Pending | None = None
        self._process: Process | None = None
        self._watchdog = Watchdog()
        self._strikes: collections.Counter[str] = collections.Counter()
        self._last_used = time.monotonic()

    @property
    def is_available(self) -> bool:
        return self.ready and not self._watchdog.is_stalled

    @property
    def load(self) -> int:
        return len(self.queue) + (self._current is not None)

    def submit(self, pending: Pending, first: bool = False) -> None:
        (self.queue.put_first if first else self.queue.append)(pending)
        self._send_next()

    def stop(self) -> None:
        """It saves its worlds and ends, and then so does `supervise`."""
        if self._process and self.ready:
            self._process.send(STOP)
        self.stopping, self.ready = True, False

    async def supervise(self) -> None:
        with tempfile.TemporaryFile() as page:
            page.truncate(status.SIZE)
            state = Status(page.fileno(), self._settings.max_request_seconds)
            self._recover(None)
            while not self.stopping:
                state.starting()
                process = Process(self._received)
                await process.start(self._launcher, page.fileno())
                if process.pid is not None:
                    log("worker_started", worker=self.index, pid=process.pid)
                process.send((self._settings, self.index))
                self._process = process
                reason = await self._watch(process, state)
                was_ready, self.ready, self._process = self.ready, False, None
                self.can_start = was_ready
                code = await process.kill()
                if not self.stopping:
                    self._after_death(state.read(), reason, code)
                    await asyncio.sleep(0 if was_ready else 1)

    async def _watch(self, process: Process, state: Status) -> Reason | None:
        """Until it has ended, or must be killed."""
        while not await process.has_closed(LOOK_SECONDS):
            turn = state.read()
            if time.monotonic() > turn.deadline:
                return "max_request_seconds"
            if self.stopping and not turn.started:
                break  # It is still starting, and has nothing to save.
            if not self.ready:
                continue
            if process.resident_bytes() > self._settings.max_worker_bytes:
                return "max_worker_bytes"
            world = self._world_of(turn)
            action = self._watchdog.look(turn, world, self._others_wait(world), self._is_deleted(world))
            if action == "kill":
                return "stalled"
            if action == "interrupt":
                state.want_interrupted(turn)
                process.interrupt()
            elif self._evict is None and self._is_unused():
                self.stop()
        return None

    def _world_of(self, turn: Turn) -> str:
        return self._current.request.world if turn.is_answering and self._current else turn.world

    def _is_deleted(self, world: str) -> bool:
        """The order to forget it is sent at once if the worker is only tending it."""
        sent = [self._current] if self._current and self._current.request.world == world else []
        return any(each.request.method == "forget" for each in sent + self.queue.of(world))

    def _others_wait(self, world: str) -> bool:
        waiting = self.queue.worlds() | self.running | ({self._current.request.world} if self._current else set())
        if self._is_deleted(world):
            return self.load > 1 or bool(waiting - {world})
        return self._evict is not None and bool(waiting - {world} or (not world and self.queue))

    def _is_unused(self) -> bool:
        idle_seconds = self._settings.idle_seconds
        kept_seconds = idle_seconds if self.worlds else min(idle_seconds, _EMPTY_SECONDS)
        return not (self.load or self.running) and time.monotonic() > self._last_used + kept_seconds

    def _received(self, message: Any) -> None:
        if isinstance(message, Paused):
            self.running.discard(message.world)
        elif isinstance(message, GaveUp):
            self._take_back(message.world, message.was_answering)
            if self._process:
                self._process.send(RESUME)
        elif self._current is not None:
            pending, self._current = self._current, None
            self._answer(pending, message)
        elif self._process and self.stopping:
            self._process.send(STOP)  # It was told to stop just as it became ready.
        self.ready, self._last_used = self._process is not None and not self.stopping, time.monotonic()
        self.can_start = True
        self._send_next()

    def _answer(self, pending: Pending, message: Any) -> None:
        (request, answer), refused = pending, isinstance(message, PoseblendError)
        if request.method in ("recover", "forget"):
            (self.running.add if message is True else self.running.discard)(request.world)
        elif request.method == "run" and not refused:
            (self.running.discard if request.arguments[0] is None else self.running.add)(request.world)
        if answer is not None and not answer.done():
            (answer.set_exception if refused else answer.set_result)(message)

    def _send_next(self) -> None:
        if self.ready and self.queue and self._current is None and self._process:
            request, answer = self.queue.pop()
            self._current = Pending(request._replace(number=secrets.randbits(62)), answer)
            self._process.send(self._current.request)

    def _take_back(self, world: str, was_answering: bool) -> None:
        """The process no longer has `world` in memory, and has done nothing about the request that it was sent."""
        current, self._current = self._current, None
        if current and was_answering and not world and self._evict:
            return self._evict("", False, [current])
        if current:
            self.queue.put_first(current)
        if not world or self._is_deleted(world):
            return None
        if self._evict:
            was_running = world in self.running
            self.running.discard(world)
            self._evict(world, was_running, self.queue.take_all(world))
        elif world in self.running:
            self.queue.put_first(Pending(Request("recover", world, (None, False))))
        return None

    def _after_death(self, turn: Turn, reason: Reason | None, code: int) -> None:
        world, failed = self._world_of(turn), None
        self.restarts += 1
        log("worker_lost", logging.ERROR, worker=self.index, reason=reason, code=code, world=world)
        # Among other worlds, this one may have been only the last straw, so it gets a process to itself.
        crowded = reason == "max_worker_bytes" and self._evict is not None and bool(self.worlds - {world})
        if turn.is_interruptible and (reason == "stalled" or crowded):
            self._take_back(world, turn.is_answering)
        elif self._current and self._current.request.number == turn.request:
            failed = self._fail_current(reason)
            self._strikes[failed.world] += failed.method == "recover"
        elif reason == "max_worker_bytes" and not crowded:
            self._strikes[world] += _MOST_STRIKES
        elif reason != "stalled":
            # Being killed from outside is not the fault of the world that it was running.
            self._strikes[world] += reason is not None or code != -signal.SIGKILL
        if self._current:
            self.queue.put_first(self._current)
            self._current = None
        self._recover(failed)

    def _fail_current(self, reason: Reason | None) -> Request:
        assert self._current is not None
        (request, answer), self._current = self._current, None
        if answer is not None and not answer.done():
            crashed = Refusal(
                "worker_lost", "The worker died during this request, which was not applied. Try it again.", 503
            )
            answer.set_exception(crashed if reason in (None, "stalled") else self._settings.exceeded(str(reason)))
        return request

    def _recover(self, failed: Request | None) -> None:
        """Put first in the queue what the next process must do."""
        for world in sorted(self.running | ({failed.world} if failed and failed.world else set())):
            pause = self._strikes[world] >= _MOST_STRIKES and world in self.running
            if pause:
                self.running.discard(world)
                del self._strikes[world]
                log("world_paused_after_crashes", logging.ERROR, world=world)
            own = failed if failed and failed.world == world else None
            if own is None or own.method != "recover" or pause or world in self.running:
                taken_back = own and (own.arguments[0] if own.method == "recover" else own.number)
                self.queue.put_first(Pending(Request("recover", world, (taken_back, pause))))
