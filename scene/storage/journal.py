"""All-or-nothing edits."""

from collections.abc import Callable
from typing import Any, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Journal:
    """Remembers how to undo each edit that is made inside `transaction()`."""

    def __init__(self) -> None:
        self.recording = False
        self.edits = 0  # Only grows. What is derived from the state is stale once this has changed.
        self.orders = 0  # How many of those only told a character where to go, or hit it.
        self.after_rollback: list[Callable[[], None]] = []
        self._undo: list[Callable[[], object]] = []

    @property
    def changes(self) -> int:
        """As `edits`, without the orders that a crowd gets in every step. None of those can make a world faulty."""
        return self.edits - self.orders

    def transaction(self) -> "_Transaction":
        """Undo the block's edits if it raises. Transactions nest."""
        return _Transaction(self)

    def on_rollback(self, undo: Callable[[], object]) -> None:
        self.edits += 1
        if self.recording:
            self._undo.append(undo)

    def assign(self, owner: object, name: str, value: Any) -> None:
        before = getattr(owner, name)
        self.on_rollback(lambda: setattr(owner, name, before))
        setattr(owner, name, value)

    def put(self, mapping: dict[K, V], key: K, value: V) -> None:
        self._remember(mapping, key)
        mapping[key] = value

    def pop(self, mapping: dict[K, V], key: K) -> V | None:
        """Undoing this changes the order of the keys, so results must never depend on that order."""
        if key not in mapping:
            return None
        self._remember(mapping, key)
        return mapping.pop(key)

    def append(self, items: list[V], item: V) -> None:
        self.on_rollback(items.pop)
        items.append(item)

    def _remember(self, mapping: dict[K, V], key: K) -> None:
        if key in mapping:
            before = mapping[key]
            self.on_rollback(lambda: mapping.__setitem__(key, before))
        else:
            self.on_rollback(lambda: mapping.pop(key))


class _Transaction:
    """Every edit opens one, and a generator would cost three times as much."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def __enter__(self) -> None:
        journal = self._journal
        self._was_recording, self._mark, journal.recording = journal.recording, len(journal._undo), True

    def __exit__(self, raised: type[BaseException] | None, *_: object) -> None:
        journal = self._journal
        try:
            if raised and len(journal._undo) > self._mark:
                while len(journal._undo) > self._mark:
                    journal._undo.pop()()
                journal.edits += 1
                for callback in journal.after_rollback:
                    callback()
        finally:
            journal.recording = self._was_recording
            if not self._was_recording:
                journal._undo.clear()
