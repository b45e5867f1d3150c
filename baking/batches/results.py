"""What comes back from a take of a batch, wherever it ran."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

WORKER_LOST = "worker_lost", "The process that was baking this take died each time that it was tried."


class Result(NamedTuple):
    entry: dict[str, Any]  # Its part of the manifest.
    files: dict[str, bytes]


class Runner(Protocol):
    def run(self, numbers: Sequence[int]) -> Iterator[Result]:
        """One for each number, as they are finished."""

    def close(self) -> None: ...
