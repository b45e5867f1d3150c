"""Data of varying length, packed into one array for kernels."""

from collections.abc import Callable
from typing import Any

import numpy as np

from poseblend.scene.kernel import Array


class Pool:
    """Holds each array once, however many rows point at it.

    Placing only appends, so a refused edit has nothing to undo. `relink` must place every array that
    is still in use and write the new starts into the rows; it is how the pool sheds the others.
    """

    def __init__(self, dtype: Any, relink: Callable[[], None]) -> None:
        self.data: Array = np.zeros(0, dtype)
        self.rebuilds = 0  # A start is good until this changes.
        self._relink = relink
        self._placed: dict[int, tuple[int, Array]] = {}
        self._used = 0
        self._used_when_tidy = 0

    def place(self, array: Array) -> int:
        """Where `array` starts in `data`."""
        if id(array) not in self._placed:
            start, end = self._used, self._used + len(array)
            if end > len(self.data):
                grown = np.zeros(max(end, 2 * len(self.data)), self.data.dtype)
                grown[:start] = self.data[:start]
                self.data = grown
            self.data[start:end] = array
            self._placed[id(array)] = start, array  # Held, so that its id is not used again.
            self._used = end
        return self._placed[id(array)][0]

    def tidy(self) -> None:
        """Shed unused data once the pool has doubled. Never call this inside a transaction."""
        if (self._used - 2 * self._used_when_tidy) * self.data.itemsize > 1 << 18:
            self.rebuild()

    def rebuild(self) -> None:
        self.data = np.zeros(0, self.data.dtype)
        self.rebuilds += 1
        self._placed = {}
        self._used = 0
        self._relink()
        self._used_when_tidy = self._used
