"""A page of memory in which a worker says what it is doing. It can still be read once the worker is dead or stuck.

A **turn** is a worker's answering of one request, or one spell of its tending a world: running, rebasing or saving it.
"""

import math
import mmap
import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

SIZE = mmap.PAGESIZE
_TURN = struct.Struct("<ddq??64s")  # As `Turn`.
_TIME = struct.Struct("<d")
_INTERRUPTIBLE_AT = struct.calcsize("<ddq?")
_WANTED_AT = 128  # Here the API process writes when the turn started that it wants to interrupt.
_GRACE_SECONDS = 2.0  # A worker that can still count its own time refuses a long request itself.


class Turn(NamedTuple):
    deadline: float
    started: float
    request: int  # The number of the last one that it began.
    is_answering: bool
    is_interruptible: bool  # If it ended now, the store would have nothing of its request.
    world: str  # That it is tending.


class Interrupted(BaseException):
    """Raised in a worker, anywhere in an interruptible block. The turn's world must then be dropped from memory."""


class Status:
    def __init__(self, descriptor: int, seconds: float) -> None:
        self._page, self._seconds = mmap.mmap(descriptor, SIZE), seconds + _GRACE_SECONDS
        self._request = 0

    def read(self) -> Turn:
        deadline, started, request, answering, interruptible, world = _TURN.unpack(self._page[: _TURN.size])
        return Turn(deadline, started, request, answering, interruptible, world.rstrip(b"\0").decode())

    def starting(self) -> None:
        """Compiling never counts against a deadline."""
        self._page[: _TURN.size] = _TURN.pack(math.inf, 0.0, 0, False, False, b"")

    def idle(self) -> None:
        self._begin(False, "")

    def tending(self, world: str) -> None:
        self._begin(False, world)

    def answering(self, request: int) -> None:
        self._request = request
        self._begin(True, "")

    def still_working(self, extra_seconds: float = 0.0) -> None:
        """Moves the deadline on."""
        self._page[: _TIME.size] = _TIME.pack(time.monotonic() + self._seconds + extra_seconds)

    @contextmanager
    def interruptible(self, allowed: bool = True) -> Iterator[None]:
        """For work that may be long, and that changes nothing in memory but the turn's own world."""
        before, self._page[_INTERRUPTIBLE_AT] = self._page[_INTERRUPTIBLE_AT], allowed
        try:
            yield
        finally:
            self._page[_INTERRUPTIBLE_AT] = before

    def want_interrupted(self, turn: Turn) -> None:
        """The API process says so before it sends its signal, which might else land in the next turn."""
        self._page[_WANTED_AT : _WANTED_AT + _TIME.size] = _TIME.pack(turn.started)

    def on_signal(self, *_: object) -> None:
        turn = self.read()
        if turn.is_interruptible and _TIME.unpack_from(self._page, _WANTED_AT)[0] == turn.started:
            raise Interrupted

    def _begin(self, answering: bool, world: str) -> None:
        now = time.monotonic()
        self._page[: _TURN.size] = _TURN.pack(now + self._seconds, now, self._request, answering, False, world.encode())
