"""What passes between the API process and its own workers: pickles, each after its length."""

import hashlib
import pickle
import socket
import struct
from typing import Any, NamedTuple

LENGTH = struct.Struct("<Q")
REPORT = struct.Struct("<i")  # From the fork server: a worker's process id, or its exit code.


class Request(NamedTuple):
    method: str  # Of `Host`.
    world: str = ""
    arguments: tuple[Any, ...] = ()
    key: str | None = None  # The Idempotency-Key,
    route: str = ""  # and the method and path that it came with.
    number: int = 0

    def digest(self) -> str:
        """What a retry must have in common with the first try."""
        file = next((each for each in self.arguments if isinstance(each, bytes)), None)
        content = repr(self.arguments).encode() if file is None else file
        return hashlib.sha256(f"{self.route} ".encode() + content).hexdigest()


class GaveUp(NamedTuple):
    """A worker was interrupted, and has dropped this world. It ignores all that it is sent until `RESUME`."""

    world: str
    was_answering: bool


RESUME = Request("resume")
STOP = Request("stop")  # The worker saves its worlds and ends.


class Paused(NamedTuple):
    """A worker has paused a running world, after a failure."""

    world: str


class StreamCursor(NamedTuple):
    """What a stream has been sent so far."""

    opening: int | None = None
    events: int = 0
    status: object = None
    layout: object = None
    state: object = None
    ticket: int | None = None  # For its encoder, in the compact format.


class Frame(NamedTuple):
    texts: list[str]
    packed: bytes | None
    has_poses: bool
    cursor: StreamCursor


def pack(message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(data)) + data


def receive(connection: socket.socket) -> Any:
    """Gives None once the other end has closed."""
    header = _read(connection, LENGTH.size)
    data = header and _read(connection, LENGTH.unpack(header)[0])
    return pickle.loads(data) if data else None


def _read(connection: socket.socket, size: int) -> bytes:
    parts = []
    while size:
        try:
            parts.append(connection.recv(size, socket.MSG_WAITALL))
        except ConnectionError:
            return b""
        if not parts[-1]:
            return b""
        size -= len(parts[-1])
    return b"".join(parts)
