"""The throwaway process that decodes Draco. It is run by its path, so that it starts without importing poseblend.

It reads an .npz of streams from its input, and writes an .npz of `STREAM/faces` and `STREAM/ATTRIBUTE` to its output.
"""

import io
import resource
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import DracoPy
import numpy as np


def _cap_memory(more_bytes: int) -> None:
    with suppress(OSError, ValueError):  # Only Linux has both.
        used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + more_bytes,) * 2)


def main(most_bytes: int, most_seconds: int) -> None:
    streams = dict(np.load(io.BytesIO(sys.stdin.buffer.read())))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # It has a lower limit already.
        resource.setrlimit(resource.RLIMIT_CPU, (most_seconds,) * 2)
    _cap_memory(most_bytes)
    decoded: dict[str, Any] = {}
    for name, stream in streams.items():
        mesh = DracoPy.decode(stream.tobytes())
        decoded[f"{name}/faces"] = np.asarray(getattr(mesh, "faces", ()), np.uint32)
        decoded |= {f"{name}/{each['unique_id']}": each["data"] for each in mesh.attributes if each["data"] is not None}
    np.savez(sys.stdout.buffer, **decoded)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
