"""Growable arrays of records."""

import contextlib
import heapq
import mmap
from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np

from poseblend.scene.kernel import Array, Row
from poseblend.scene.storage.journal import Journal

S = TypeVar("S")


def record(**fields: Any) -> np.dtype[Any]:
    """A row type: a `struct` that also says whether its row is in use."""
    return struct(alive=bool, **fields)


def struct(**fields: Any) -> np.dtype[Any]:
    """A field is `float`, `int`, `bool`, a shape of floats, another struct, or a NumPy type with its shape."""
    kinds: dict[Any, Any] = {float: np.float64, int: np.int64, bool: np.bool_}

    def layout(kind: Any) -> Any:
        if isinstance(kind, int) or (isinstance(kind, tuple) and isinstance(kind[0], int)):
            return np.float64, kind if isinstance(kind, tuple) else (kind,)
        return kinds.get(kind, kind)

    return np.dtype([(name, layout(kind)) for name, kind in fields.items()], align=True)


def offset_of(dtype: np.dtype[Any], name: str) -> int:
    """Where a field starts in its row, in bytes."""
    assert dtype.fields is not None
    return dtype.fields[name][1]


def _zeros(count: int, dtype: np.dtype[Any]) -> Array:
    """A large array gets pages of its own. The heap would keep every array that a table has outgrown."""
    if count * dtype.itemsize < 1 << 20:
        return np.zeros(count, dtype)
    pages = mmap.mmap(-1, count * dtype.itemsize, access=mmap.ACCESS_COPY)
    if len(pages) > 1 << 23:
        with contextlib.suppress(AttributeError, OSError):  # Only Linux has them, and not always.
            pages.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(pages, dtype)


def _bytes_of(rows: Array) -> Array:
    """A view to copy rows through, since NumPy copies records field by field."""
    return rows.view(np.uint8).reshape(len(rows), rows.dtype.itemsize)


class Table(Generic[S]):
    """Rows that kernels run over, each with an optional description in `specs`.

    A new row is always the lowest free one, so the same edits give the same rows, whatever was
    refused in between. `rows` is replaced when the table grows: keep row numbers, never views.
    """

    def __init__(self, journal: Journal, dtype: np.dtype[Any], spec_type: Any = None, **blank: Any) -> None:
        self.journal = journal
        self.spec_type = spec_type
        self.specs: dict[int, S] = {}
        self.count = 0
        self.revision = 0  # Changes whenever a row or a spec comes or goes.
        self.blank: Array = np.zeros((), dtype)
        for name, value in blank.items():
            self.blank[name] = value
        self._blank_bytes = _bytes_of(self.blank[None])
        self._take_store(np.zeros(0, dtype), 0)
        self._free: list[int] = []

    def __getitem__(self, row: int) -> Row:
        """A row to read. To change one, use `edit`."""
        return self.rows[row]

    def live(self) -> Array:
        return np.flatnonzero(self.rows["alive"])

    def edit(self, row: int) -> Row:
        if self.journal.recording:
            self._remember(row)
        else:
            self.journal.edits += 1
        return self.rows[row]

    def edit_many(self, rows: Array, **values: Any) -> None:
        self._remember(rows)
        for name, value in values.items():
            self.rows[name][rows] = value

    def add(self, spec: S | None = None, **values: Any) -> int:
        row = self._claim()
        self._bytes[row] = self._blank_bytes
        fields = self.rows[row]
        fields["alive"] = True
        for name, value in values.items():
            fields[name] = value
        self.journal.on_rollback(lambda: self._release(row))
        if spec is not None:
            self.set_spec(row, spec)
        return row

    def set_spec(self, row: int, spec: S) -> None:
        self.journal.put(self.specs, row, spec)
        self.touch()

    def touch(self) -> None:
        """Mark what is derived from this table as stale, now and after a rollback."""
        self.revision += 1
        self.journal.on_rollback(lambda: setattr(self, "revision", self.revision + 1))

    def remove(self, row: int) -> None:
        self._remember(row)
        self.journal.on_rollback(lambda: self._count(1))
        self.journal.pop(self.specs, row)
        self._release(row)

    def replace(self, rows: Array, specs: dict[int, S]) -> None:
        """Take over stored contents."""
        self._take_store(np.ascontiguousarray(rows), len(rows))
        self.specs = specs
        self._free = np.flatnonzero(~rows["alive"]).tolist()
        self.count = len(rows) - len(self._free)
        self.revision += 1
        self.journal.edits += 1

    def copy_of_rows(self) -> Array:
        return self._bytes[: len(self.rows)].flatten().view(self.rows.dtype)

    def _take_store(self, store: Array, used: int) -> None:
        self._store, self._bytes = store, _bytes_of(store)
        self.rows: Array = store[:used]

    def _remember(self, rows: int | Array) -> None:
        before = self._bytes[rows].copy()
        self.journal.on_rollback(lambda: self._bytes.__setitem__(rows, before))

    def _count(self, change: int) -> None:
        self.count += change
        self.revision += 1

    def _claim(self) -> int:
        self._count(1)
        while self._free:
            row = heapq.heappop(self._free)
            if not self.rows[row]["alive"]:  # An undone removal leaves its row in the heap.
                return row
        row = len(self.rows)
        if row == len(self._store):
            outgrown = self._bytes
            self._take_store(_zeros(max(1, 2 * row), self._store.dtype), row)
            self._bytes[:row] = outgrown
        self.rows = self._store[: row + 1]
        return row

    def _release(self, row: int) -> None:
        self._bytes[row] = self._blank_bytes
        heapq.heappush(self._free, row)
        self._count(-1)


class Attachments(Table[S]):
    """A table with at most one row for each node, whose `node` field names that node's row."""

    def __init__(self, journal: Journal, dtype: np.dtype[Any], spec_type: Any = None, **blank: Any) -> None:
        super().__init__(journal, dtype, spec_type, **blank)
        self.by_node: dict[int, int] = {}

    def attach(self, node: int, spec: S | None = None, **values: Any) -> int:
        self.detach(node)
        row = self.add(spec, node=node, **values)
        self.journal.put(self.by_node, node, row)
        return row

    def detach(self, node: int) -> None:
        row = self.journal.pop(self.by_node, node)
        if row is not None:
            self.remove(row)

    def spec_of(self, node: int) -> S | None:
        return self.specs.get(self.by_node.get(node, -1))

    def replace(self, rows: Array, specs: dict[int, S]) -> None:
        super().replace(rows, specs)
        live = self.live()
        self.by_node = dict(zip(rows["node"][live].tolist(), live.tolist(), strict=True))


class Derived(Generic[S]):
    """A value that is worked out again only when its key has changed."""

    def __init__(self, key: Callable[[], object], build: Callable[[], S]) -> None:
        self._key, self._build = key, build
        self._built: tuple[object, S] | None = None

    def get(self) -> S:
        key = self._key()
        if self._built is None or self._built[0] != key:
            self._built = key, self._build()
        return self._built[1]
