"""What the converter's process and its parent say to each other: a JSON header, and some bytes.

The parent sends `Job` with the file. The converter may then ask for textures, each with `{"texture": PATH}`, and gets
their bytes, or none. It ends with `{"limit": NAME}`, `{"fault": CAUSE}`, or an empty header with the .glb.
"""

import json
import struct
from typing import IO, Any, NamedTuple

BINARY_MAGIC = b"Kaydara FBX Binary"
NOTES = "poseblendFbx"  # The property of a converted file that marks it as one, and holds its warnings.
_SIZES = struct.Struct("<QQ")


class Job(NamedTuple):
    metres_per_unit: float | None  # Instead of what the file states. So is `up_axis`.
    up_axis: str | None
    encoding: str | None  # Of an ASCII file.
    limits: dict[str, int]


def send(pipe: IO[bytes], header: dict[str, Any], data: bytes = b"") -> None:
    text = json.dumps(header).encode()
    pipe.write(_SIZES.pack(len(text), len(data)) + text)
    pipe.write(data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> tuple[dict[str, Any], bytes]:
    """Raises `EOFError` if the other side is gone."""
    header_size, data_size = _SIZES.unpack(_read(pipe, _SIZES.size))
    return json.loads(_read(pipe, header_size)), _read(pipe, data_size)


def _read(pipe: IO[bytes], size: int) -> bytes:
    if len(data := pipe.read(size)) < size:
        raise EOFError
    return data
