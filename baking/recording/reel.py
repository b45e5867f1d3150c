"""The frames of a recording, packed as they come. Most numbers in a frame are those of the frame before."""

import mmap
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from poseblend.baking.recording.frames import Frame
from poseblend.baking.recording.tracks import Layout
from poseblend.commands.reads.samples import Sample
from poseblend.scene.events import Event
from poseblend.scene.kernel import Array

_RUN_FRAMES = 64
_LARGE = 1 << 15  # Bytes.


def _in_own_pages(values: Array) -> Array:
    """Those go back to the system once the recording is dropped. The heap would keep them while files are written."""
    if values.nbytes < _LARGE:
        return values
    kept: Array = np.ndarray(values.shape, values.dtype, mmap.mmap(-1, values.nbytes, access=mmap.ACCESS_COPY))
    kept[...] = values
    return kept


class Packed:
    """One array of each frame in a run: the first of them, and the numbers that change."""

    def __init__(self, arrays: Iterable[Array]) -> None:
        stack = np.array(list(arrays))
        bits = stack.view(f"u{stack.itemsize}")
        self.first, self.changes = stack[0].copy(), (bits != bits[0]).any(axis=0)
        self._values = _in_own_pages(stack[:, self.changes])

    def is_zero(self) -> bool:
        return not (self._values.size or self.first.view(np.uint8).any())

    def unpacked(self) -> Array:
        stack = np.repeat(self.first[None], len(self._values), axis=0)
        stack[:, self.changes] = self._values
        return stack


class Run(NamedTuple):
    """Frames that follow each other and have one layout."""

    layout: Layout
    length: int
    arrays: dict[str, Packed]  # By their names in `Sample`.


class Reel:
    def __init__(self, frames: Iterable[Frame] = ()) -> None:
        self.steps: list[int] = []  # Of the world, in each frame.
        self.events: list[tuple[int, Event]] = []  # Each with its frame.
        self._runs: list[Run] = []
        self._loose: list[Frame] = []
        for frame in frames:
            self.append(frame)

    def __len__(self) -> int:
        return len(self.steps)

    def append(self, frame: Frame) -> None:
        if self._loose and (len(self._loose) == _RUN_FRAMES or frame.layout is not self._loose[0].layout):
            self._runs.append(_packed(self._loose))
            self._loose = []
        self.events += ((len(self.steps), event) for event in frame.events)
        self.steps.append(frame.step)
        self._loose.append(frame)

    def runs(self) -> list[Run]:
        return [*self._runs, _packed(self._loose)] if self._loose else self._runs


def _packed(frames: list[Frame]) -> Run:
    arrays = zip(*(frame.sample for frame in frames), strict=True)
    return Run(frames[0].layout, len(frames), dict(zip(Sample._fields, map(Packed, arrays), strict=True)))
