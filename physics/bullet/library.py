"""pybullet, without its banner and its warnings, which it writes straight to the process's descriptors."""

import contextlib
import ctypes
import os
import sys
from collections.abc import Iterator
from typing import Any


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(AttributeError, OSError, ValueError):
            stream.flush()
    if os.name == "posix":
        ctypes.CDLL(None).fflush(None)


@contextlib.contextmanager
def silenced() -> Iterator[None]:
    """Keep this short: while it lasts, other threads are silenced too."""
    _flush()
    sink, saved = os.open(os.devnull, os.O_WRONLY), {}
    try:
        for descriptor in (1, 2):
            with contextlib.suppress(OSError):  # A daemon may have closed them.
                saved[descriptor] = os.dup(descriptor)
                os.dup2(sink, descriptor)
        yield
    finally:
        _flush()
        for descriptor, copy in saved.items():
            os.dup2(copy, descriptor)
            os.close(copy)
        os.close(sink)


with silenced():
    import pybullet

bullet: Any = pybullet
