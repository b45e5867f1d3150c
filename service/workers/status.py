"""A page of memory in which a worker says what it is doing. It can still be read once the worker is dead or stuck."""

import math
import mmap
import struct
import time

_LAYOUT = struct.Struct("<d?64s")  # The deadline, whether it is answering a request, and the world it is tending.
SIZE = mmap.PAGESIZE
_GRACE = 2.0  # A worker that can still count its own time refuses a long request itself.


class Status:
    def __init__(self, descriptor: int, seconds: float) -> None:
        self._page, self._seconds = mmap.mmap(descriptor, SIZE), seconds + _GRACE

    def starting(self) -> None:
        """Compiling never counts against a deadline."""
        _LAYOUT.pack_into(self._page, 0, math.inf, False, b"")

    def idle(self) -> None:
        self._write(False, "")

    def working_on(self, world: str) -> None:
        self._write(self.is_answering, world)

    def answering(self) -> None:
        self._write(True, "")

    def still_working(self) -> None:
        self._page[:8] = struct.pack("<d", time.monotonic() + self._seconds)

    @property
    def is_overdue(self) -> bool:
        return bool(time.monotonic() > _LAYOUT.unpack_from(self._page)[0])

    @property
    def is_answering(self) -> bool:
        return bool(_LAYOUT.unpack_from(self._page)[1])

    @property
    def world(self) -> str:
        return str(_LAYOUT.unpack_from(self._page)[2].rstrip(b"\0").decode())

    def _write(self, answering: bool, world: str) -> None:
        self._page[: _LAYOUT.size] = _LAYOUT.pack(time.monotonic() + self._seconds, answering, world.encode())
