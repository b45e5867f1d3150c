"""One worker process, which is replaced whenever it dies or overruns its deadline."""

import asyncio
import collections
import logging
import pickle
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import poseblend
from poseblend.scene.errors import PoseblendError
from poseblend.service.logs import log
from poseblend.service.problems import Refusal
from poseblend.service.settings import Settings
from poseblend.service.workers import status
from poseblend.service.workers.messages import LENGTH, Request, pack

_MOST_STRIKES = 3  # A running world that has crashed or hung its worker this often is paused.
# A worker must run this very copy of the package, wherever the server was started from.
_ROOT = str(Path(poseblend.__file__).parents[1])
_PROGRAM = f"import sys; sys.path.insert(0, {_ROOT!r}); from poseblend.service.hosting.worker_main import main; main()"


class _Pipe(asyncio.Protocol):
    def __init__(self, on_message: Callable[[Any], None]) -> None:
        self._on_message, self._buffer = on_message, bytearray()
        self.closed = asyncio.Event()

    def data_received(self, data: bytes) -> None:
        self._buffer += data
        while len(self._buffer) >= LENGTH.size and len(self._buffer) >= (
            end := LENGTH.size + LENGTH.unpack_from(self._buffer)[0]
        ):
            message = pickle.loads(self._buffer[LENGTH.size : end])
            del self._buffer[:end]
            self._on_message(message)

    def connection_lost(self, error: Exception | None) -> None:
        self.closed.set()


class Worker:
    """It is sent one request at a time, so a crash is always known to be that request's or not."""

    def __init__(self, settings: Settings, index: int) -> None:
        self._settings, self._index = settings, index
        self.worlds: set[str] = set()
        self.running: set[str] = set()
        self.ready = False
        self.restarts = 0
        self._queue: collections.deque[tuple[Request, asyncio.Future[Any] | None]] = collections.deque()
        self._busy = self._stopping = False
        self._strikes: collections.Counter[str] = collections.Counter()
        self._transport: asyncio.Transport | None = None

    @property
    def load(self) -> int:
        return len(self._queue) + (0 if self.ready else 1000)

    def call(self, request: Request) -> asyncio.Future[Any]:
        answer = asyncio.get_running_loop().create_future()
        self._queue.append((request, answer))
        self._send_next()
        return answer

    def stop(self) -> None:
        """It saves its worlds and ends, and then so does `supervise`."""
        self._stopping = True
        if self._transport and self.ready:
            self._transport.write_eof()
        elif self._transport:
            self._transport.abort()
        self.ready = False

    async def supervise(self) -> None:
        with tempfile.TemporaryFile() as page:
            page.truncate(status.SIZE)
            state = status.Status(page.fileno(), self._settings.max_request_seconds)
            self._recover(None)
            while not self._stopping:
                state.starting()
                overdue, code = await self._run_once(page.fileno(), state)
                was_ready, self.ready = self.ready, False
                if not self._stopping:
                    self.restarts += 1
                    log("worker_lost", logging.ERROR, worker=self._index, overdue=overdue, code=code, world=state.world)
                    # Being killed from outside is not the fault of the world that it was running.
                    self._strikes[state.world] += overdue or code != -signal.SIGKILL
                    self._recover(self._fail_current(overdue) if self._busy and state.is_answering else None)
                    await asyncio.sleep(0 if was_ready else 1)

    async def _run_once(self, page: int, state: status.Status) -> tuple[bool, int]:
        ours, theirs = socket.socketpair()
        with theirs:
            descriptors = theirs.fileno(), page
            command = [sys.executable, "-P", "-c", _PROGRAM, *map(str, descriptors)]
            process = subprocess.Popen(
                command, pass_fds=descriptors, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL
            )
        self._transport, pipe = await asyncio.get_running_loop().create_connection(
            lambda: _Pipe(self._received), sock=ours
        )
        log("worker_started", worker=self._index, pid=process.pid)
        self._transport.write(pack((self._settings, self._index)))
        if self._stopping:
            self._transport.abort()
        while not pipe.closed.is_set() and not state.is_overdue:
            await asyncio.wait([waiting := asyncio.ensure_future(pipe.closed.wait())], timeout=0.2)
            waiting.cancel()
        overdue = not pipe.closed.is_set()
        self._transport.abort()
        process.kill()
        return overdue, await asyncio.to_thread(process.wait)

    def _received(self, message: Any) -> None:
        if self._busy and message is not None:
            answer = self._queue.popleft()[1]
            if answer is not None and not answer.done():
                (answer.set_exception if isinstance(message, PoseblendError) else answer.set_result)(message)
        self._busy, self.ready = False, not self._stopping
        self._send_next()

    def _send_next(self) -> None:
        if self.ready and self._queue and not self._busy and self._transport and not self._transport.is_closing():
            request, answer = self._queue[0]
            self._queue[0] = request._replace(number=secrets.randbits(62)), answer
            self._busy = True
            self._transport.write(pack(self._queue[0][0]))

    def _fail_current(self, overdue: bool) -> Request:
        request, answer = self._queue.popleft()
        self._strikes[request.world] += request.method == "recover"
        if answer is not None and not answer.done():
            crashed = Refusal(
                "worker_lost", "The worker died during this request, which was not applied. Try it again.", 503
            )
            answer.set_exception(self._settings.exceeded("max_request_seconds") if overdue else crashed)
        return request

    def _recover(self, failed: Request | None) -> None:
        """Put first in the queue what the next process must do."""
        self._busy = False
        for world in sorted(self.running | ({failed.world} if failed and failed.world else set())):
            pause = self._strikes[world] >= _MOST_STRIKES and world in self.running
            if pause:
                self.running.discard(world)
                del self._strikes[world]
                log("world_paused_after_crashes", logging.ERROR, world=world)
            own = failed if failed and failed.world == world else None
            if own is None or own.method != "recover" or pause or world in self.running:
                taken_back = own and (own.arguments[0] if own.method == "recover" else own.number)
                self._queue.appendleft((Request("recover", world, (taken_back, pause)), None))
