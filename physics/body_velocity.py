"""The array that reading a body's velocity gives."""

from collections.abc import Callable
from typing import Any, Literal, SupportsIndex

import numpy as np

from poseblend.scene.kernel import Array

Writer = Callable[[Any, Any], Array]  # Takes an index and its values, and gives the velocity that the body then has.


def _component(index: int) -> Any:
    def read(self: "BodyVelocity") -> float:
        return float(self[index])

    def write(self: "BodyVelocity", value: float) -> None:
        self[index] = value

    return property(read, write, doc=f"The component along {'XYZ'[index]}. Assigning to it sets that of the body.")


class BodyVelocity(np.ndarray[Any, Any]):
    """A NumPy array that holds a copy of a body's linear or angular velocity, and keeps it after a step.

    Assigning to an item, a slice, `x`, `y` or `z` also sets those components on the body. Arrays that are made from
    it, such as by `copy()`, slicing or arithmetic, do not.
    """

    _write: Writer | None = None

    x: float = _component(0)
    y: float = _component(1)
    z: float = _component(2)

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, value if self._write is None else self._write(index, value)[index])

    def __getitem__(self, index: Any) -> Any:
        return np.asarray(self)[index]

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        return np.asarray(array)[()] if return_scalar else np.asarray(array)

    def __reduce_ex__(self, protocol: SupportsIndex, /) -> Any:
        return np.asarray(self).__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def copy(self, order: Literal["K", "A", "C", "F"] | None = "C") -> Any:
        """A plain array, which can be changed without changing the body."""
        return np.array(self, order=order)


def body_velocity(values: Any, write: Writer) -> BodyVelocity:
    velocity = np.array(values, dtype=float).view(BodyVelocity)
    velocity._write = write
    return velocity
