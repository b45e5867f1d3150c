"""One run of a worker's process, and the socket to it."""

import asyncio
import contextlib
import mmap
import os
import pickle
import signal
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from poseblend.service.workers.launcher import Launcher
from poseblend.service.workers.messages import LENGTH, REPORT


class Process(asyncio.Protocol):
    def __init__(self, on_message: Callable[[Any], None]) -> None:
        self._on_message, self._buffer = on_message, bytearray()
        self._closed = asyncio.Event()
        self.pid: int | None = None

    async def start(self, launcher: Launcher, status_page: int) -> None:
        """If that fails, it has no `pid` and its socket is closed."""
        (ours, theirs), (our_reports, their_reports) = socket.socketpair(), socket.socketpair()
        with theirs, their_reports:
            launcher.launch(theirs.fileno(), status_page, their_reports.fileno())
        await asyncio.get_running_loop().create_connection(lambda: self, sock=ours)
        self._reports, self._reports_end = await asyncio.open_connection(sock=our_reports)
        self.pid = await self._next_report()

    def resident_bytes(self) -> int:
        """0 where the system does not say."""
        try:
            return int(Path(f"/proc/{self.pid}/statm").read_bytes().split()[1]) * mmap.PAGESIZE
        except OSError:
            return 0

    def send(self, message: object) -> None:
        if not self._transport.is_closing():
            data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
            self._transport.writelines([LENGTH.pack(len(data)), data])

    def interrupt(self) -> None:
        self._signal(signal.SIGUSR1)

    async def has_closed(self, seconds: float) -> bool:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._closed.wait()
        return self._closed.is_set()

    async def kill(self) -> int:
        """Gives its exit code, once all that it had sent has been read."""
        self._signal(signal.SIGKILL)
        await self._closed.wait()
        code = await self._next_report()
        self._reports_end.close()
        return -signal.SIGKILL if code is None else code  # It ended with the fork server.

    async def _next_report(self) -> int | None:
        try:
            return int(REPORT.unpack(await self._reports.readexactly(REPORT.size))[0])
        except (asyncio.IncompleteReadError, OSError):
            return None

    def _signal(self, number: int) -> None:
        # Its socket closes only when it ends, after which its id may be another's.
        if self.pid is not None and not self._closed.is_set():
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._buffer += data
        while len(self._buffer) >= LENGTH.size and len(self._buffer) >= (
            end := LENGTH.size + LENGTH.unpack_from(self._buffer)[0]
        ):
            message = pickle.loads(memoryview(self._buffer)[LENGTH.size : end])
            del self._buffer[:end]
            self._on_message(message)

    def connection_lost(self, error: Exception | None) -> None:
        self._closed.set()
