"""Vectors that read and write the arrays, wherever those have moved to."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self, overload

import numpy as np

from poseblend.scene.arguments import VectorLike
from poseblend.scene.kernel import Array

Reader = Callable[[], Array]
Writer = Callable[[Any], None]


def _component(index: int) -> Any:
    doc = f"The {'xyzw'[index]} component. It can be assigned to."
    return property(lambda self: self[index], lambda self, value: self.__setitem__(index, value), doc=doc)


class LiveVector(Sequence[float]):
    """A position or a scale that always has its owner's present value, and whose items write to its owner.

    `copy()`, `numpy.asarray` and arithmetic give plain arrays.
    """

    __slots__ = ("_base", "_read", "_write")
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, read: Reader, write: Writer, base: Reader | None = None) -> None:
        """`base` gives the components that a partial write keeps, where they are not those that are read."""
        self._read, self._write, self._base = read, write, base or read

    x: float = _component(0)
    y: float = _component(1)
    z: float = _component(2)

    def set(self, *values: float | VectorLike) -> Self:
        """Write all the components at once, given one by one or as one sequence. Gives this vector."""
        self._write(values[0] if len(values) == 1 else values)
        return self

    def copy(self) -> Array:
        """Its present value, as an array."""
        return self._read().copy()

    def tolist(self) -> list[float]:
        """Its present value, as a list."""
        return list(self._read().tolist())

    def __len__(self) -> int:
        return len(self._read())

    def __iter__(self) -> Iterator[float]:
        return iter(self.tolist())

    @overload
    def __getitem__(self, index: int) -> float: ...
    @overload
    def __getitem__(self, index: slice) -> list[float]: ...
    def __getitem__(self, index: int | slice) -> float | list[float]:
        return self.tolist()[index]

    def __setitem__(self, index: int | slice, value: float | VectorLike) -> None:
        values = self._base().tolist()
        values[index] = value
        self._write(values)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self._read(), dtype=dtype)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence | np.ndarray):
            return NotImplemented
        return self.tolist() == list(other)

    def __add__(self, other: float | VectorLike) -> Array:
        return np.asarray(self._read() + other)

    def __sub__(self, other: float | VectorLike) -> Array:
        return np.asarray(self._read() - other)

    def __mul__(self, other: float | VectorLike) -> Array:
        return np.asarray(self._read() * other)

    def __rsub__(self, other: float | VectorLike) -> Array:
        return np.asarray(other - self._read())

    def __truediv__(self, other: float | VectorLike) -> Array:
        return np.asarray(self._read() / other)

    def __matmul__(self, other: Any) -> Any:
        return self._read() @ other

    def __neg__(self) -> Array:
        return -self._read()

    __radd__ = __add__
    __rmul__ = __mul__

    def __repr__(self) -> str:
        return f"{type(self).__name__}{tuple(self)}"


class LiveQuaternion(LiveVector):
    """A live rotation, `[x, y, z, w]`.

    A whole write is normalised. Single components are kept as they are written, and normalised when they are used.
    """

    __slots__ = ("_write_raw",)

    def __init__(self, read: Reader, write: Writer, write_raw: Writer, base: Reader | None = None) -> None:
        super().__init__(read, write, base)
        self._write_raw = write_raw

    w: float = _component(3)

    def __setitem__(self, index: int | slice, value: float | VectorLike) -> None:
        values = self._base().tolist()
        values[index] = value
        self._write_raw(values)
