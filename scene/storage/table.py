"""Growable arrays of records."""

import contextlib
import heapq
import mmap
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from poseblend.scene.compiler import CACHE_LINE
from poseblend.scene.kernel import Array, Row
from poseblend.scene.storage.journal import Journal

S = TypeVar("S")

_OWN_PAGES = 1 << 20  # Bytes, from which an array is large.
_MOST_RESERVED = 1 << 29  # Bytes, past which a table only doubles.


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


def in_whole_lines(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """Padded, so that each row of a large table starts a line of the processor's cache."""
    size = dtype.itemsize + -dtype.itemsize % CACHE_LINE
    names = list(dtype.names or ())
    return np.dtype({"names": names, "formats": [dtype[name] for name in names], "itemsize": size}, align=True)


def in_lines(count: int, dtype: np.dtype[Any]) -> Array:
    """Zeros that start a line of the processor's cache, however few they are."""
    room = np.zeros(count * dtype.itemsize + CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % CACHE_LINE :][: count * dtype.itemsize].view(dtype)


def offset_of(dtype: np.dtype[Any], name: str) -> int:
    """Where a field starts in its row, in bytes."""
    assert dtype.fields is not None
    return dtype.fields[name][1]


def _zeros(count: int, dtype: np.dtype[Any], is_sparse: bool) -> Array:
    """A large array gets pages of its own. The heap would keep every array that a table has outgrown."""
    if count * dtype.itemsize < _OWN_PAGES:
        return np.zeros(count, dtype)
    pages = mmap.mmap(-1, count * dtype.itemsize, access=mmap.ACCESS_COPY)
    if len(pages) > 1 << 23 and not is_sparse:
        with contextlib.suppress(AttributeError, OSError):  # Only Linux has them, and not always.
            pages.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(pages, dtype)


def new_rows(count: int, dtype: np.dtype[Any]) -> Array:
    """To fill and give to `Table.replace`. Unlike NumPy's, many start on a line of the processor's cache."""
    return _zeros(count, dtype, is_sparse=False)


def _bytes_of(rows: Array) -> Array:
    """A view to copy rows through, since NumPy copies records field by field."""
    return rows.view(np.uint8).reshape(len(rows), rows.dtype.itemsize)


class _Columns(dict[str, Array]):
    """Views of fields, by names such as `limbs.node`. One is several times as quick to reach as a row's field."""

    def __init__(self, store: Array) -> None:
        self._store = store

    def __missing__(self, name: str) -> Array:
        outer, _, field = name.rpartition(".")
        self[name] = self[outer][field] if outer else self._store[field]
        return self[name]


class Table(Generic[S]):
    """Rows that kernels run over, each with an optional description in `specs`.

    A new row is always the lowest free one, so the same edits give the same rows, whatever was
    refused in between. `rows` and `columns` are replaced when the table grows: keep row numbers, never views.
    """

    def __init__(self, journal: Journal, dtype: np.dtype[Any], spec_type: Any = None, **blank: Any) -> None:
        self.journal = journal
        self.spec_type = spec_type
        self.specs: dict[int, S] = {}
        self.count = 0
        self.revision = 0  # Changes whenever a row or a spec comes or goes.
        self.is_sparse = False  # Most of a row is seldom written, which in small pages takes no memory.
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
        """Only these fields of the rows can be undone."""
        before = {name: self.columns[name][rows] for name in values}
        self.journal.on_rollback(lambda: self.write(rows, **before))
        self.write(rows, **values)

    def write(self, rows: Array, **values: Any) -> None:
        """The journal is not told."""
        for name, value in values.items():
            self.columns[name][rows] = value

    def add(self, spec: S | None = None, like: Array | None = None, **values: Any) -> int:
        """`like` is from `bytes_of`, and stands in for the blank row."""
        row = self._claim()
        self._bytes[row] = self._blank_bytes if like is None else like
        self.journal.on_rollback(lambda: self._release(row))
        columns = self.columns
        columns["alive"][row] = True
        for name, value in values.items():
            columns[name][row] = value
        if spec is not None:
            self.specs[row] = spec
        return row

    def add_many(self, specs: Sequence[S], like: Array) -> list[int]:
        """A row for each spec, in rising order. `like` is from `bytes_of`."""
        rows: list[int] = []
        while self._free and len(rows) < len(specs):
            if not self.columns["alive"][row := heapq.heappop(self._free)]:  # It can be in the heap twice.
                self._bytes[row] = like[len(rows)]
                rows.append(row)
        first = self._extend(len(specs) - len(rows))
        self._bytes[first : len(self.rows)] = like[len(rows) :]
        rows += range(first, len(self.rows))
        self._count(len(rows))
        self.specs.update(zip(rows, specs, strict=True))

        def undo() -> None:
            for row in rows:
                self._release(row)

        self.journal.on_rollback(undo)
        return rows

    def bytes_of(self, rows: int | Array) -> Array:
        return np.array(self._bytes[rows])

    def used_bytes_of(self, row: int) -> Array:
        """Without the zeros at its end that a free row has too."""
        return np.array(self._bytes[row, : np.flatnonzero(self._bytes[row] | self._blank_bytes[0])[-1] + 1])

    def put_bytes(self, rows: Array, contents: Array) -> None:
        """`contents` is from `bytes_of`. The journal is not told."""
        self._bytes[rows] = contents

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

    def fill_blank(self, rows: Array) -> None:
        """Of an array of rows that is not the table's yet."""
        _bytes_of(rows)[:] = self._blank_bytes

    def copy_of_rows(self) -> Array:
        return self._bytes[: len(self.rows)].flatten().view(self.rows.dtype)

    def _take_store(self, store: Array, used: int) -> None:
        self._store, self._bytes = store, _bytes_of(store)
        self.rows: Array = store[:used]
        self.columns = _Columns(store)  # They go on past `rows`.

    def _remember(self, row: int) -> None:
        before = self._bytes[row].copy()
        self.journal.on_rollback(lambda: self._bytes.__setitem__(row, before))

    def _count(self, change: int) -> None:
        self.count += change
        self.revision += 1

    def _claim(self) -> int:
        self.count += 1
        self.revision += 1
        while self._free:
            row = heapq.heappop(self._free)
            if not self.rows[row]["alive"]:  # An undone removal leaves its row in the heap.
                return row
        return self._extend(1)

    def _extend(self, count: int) -> int:
        """Gives the first of the new rows."""
        used = len(self.rows)
        if used + count > len(self._store):
            # Pages that are never written cost nothing, so a large table can grow by more, and be copied less.
            outgrown, size = self._bytes[:used], self._store.nbytes
            growth = 2 if size < _OWN_PAGES else min(max(_MOST_RESERVED // size, 2), 16)
            room = max(used + count, growth * len(self._store))
            self._take_store(_zeros(room, self._store.dtype, self.is_sparse), used)
            self._bytes[:used] = outgrown
        self.rows = self._store[: used + count]
        return used

    def _release(self, row: int) -> None:
        self._bytes[row] = self._blank_bytes
        self.specs.pop(row, None)
        heapq.heappush(self._free, row)
        self._count(-1)


class Attachments(Table[S]):
    """A table with at most one row for each node, whose `node` field names that node's row."""

    def __init__(self, journal: Journal, dtype: np.dtype[Any], spec_type: Any = None, **blank: Any) -> None:
        super().__init__(journal, dtype, spec_type, **blank)
        self.by_node: dict[int, int] = {}

    def attach(self, node: int, spec: S | None = None, like: Array | None = None, **values: Any) -> int:
        if node in self.by_node:
            self.detach(node)
        row = self.add(spec, like, node=node, **values)
        self.by_node[node] = row
        self.journal.on_rollback(lambda: self.by_node.pop(node))
        return row

    @staticmethod
    def attach_to_each(tables: Sequence["Attachments[Any]"], node: int, like: Sequence[Array]) -> int:
        """For tables that all have the same rows, and none for this node. `like` is from `used_bytes_of`."""
        for table, contents in zip(tables, like, strict=True):
            row = table.by_node[node] = table._claim()
            table._bytes[row, : len(contents)], table.columns["node"][row] = contents, node

        def undo() -> None:
            for table in tables:
                table._release(table.by_node.pop(node))

        tables[0].journal.on_rollback(undo)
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
