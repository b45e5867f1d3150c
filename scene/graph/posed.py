"""What `Transform` and `PoseTarget` share: a pose that is read and written through live vectors."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

from poseblend.scene.arguments import RotationLike, VectorLike
from poseblend.scene.graph.live import LiveQuaternion, LiveVector
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import POSITION, ROTATION, SCALE
from poseblend.scene.values import check_rotation, check_vector


def changed_pose(
    values: Array,
    position: VectorLike | None = None,
    rotation: RotationLike | None = None,
    scale: VectorLike | None = None,
) -> Array:
    """A copy of a pose, with the parts that are given checked and put in."""
    values = values.copy()
    if position is not None:
        values[POSITION] = check_vector(position, "position")
    if rotation is not None:
        values[ROTATION] = check_rotation(rotation, "rotation")
    if scale is not None:
        values[SCALE] = check_vector(scale, "scale")
    return values


class Posed(ABC):
    @abstractmethod
    def _values(self) -> Array:
        """The ten numbers, as a view that is good until the next edit."""

    @abstractmethod
    def _write(self, values: Array) -> None: ...

    def _base(self) -> Array:
        """The pose whose other parts a write keeps."""
        return self._values()

    def _write_parts(self, **parts: Any) -> None:
        self._write(changed_pose(self._base(), **parts))

    def _write_raw_rotation(self, rotation: Any) -> None:
        check_rotation(rotation, "rotation")
        values = self._base().copy()
        values[ROTATION] = rotation
        self._write(values)

    @cached_property
    def _live(self) -> tuple[LiveVector, LiveQuaternion, LiveVector]:
        def access(name: str, part: slice) -> dict[str, Any]:
            return {
                "read": lambda: self._values()[part],
                "write": lambda value: setattr(self, name, value),
                "base": lambda: self._base()[part],
            }

        return (
            LiveVector(**access("position", POSITION)),
            LiveQuaternion(**access("rotation", ROTATION), write_raw=self._write_raw_rotation),
            LiveVector(**access("scale", SCALE)),
        )

    @property
    def position(self) -> LiveVector:
        """Local to the parent, in metres. It is live: `position.x = 1` moves it."""
        return self._live[0]

    @position.setter
    def position(self, value: VectorLike) -> None:
        self._write_parts(position=check_vector(value, "position"))

    @property
    def rotation(self) -> LiveQuaternion:
        """Local to the parent, as `[x, y, z, w]`. It is live."""
        return self._live[1]

    @rotation.setter
    def rotation(self, value: RotationLike) -> None:
        self._write_parts(rotation=check_rotation(value, "rotation"))

    @property
    def scale(self) -> LiveVector:
        """Local to the parent, as a factor along each axis. It is live."""
        return self._live[2]

    @scale.setter
    def scale(self, value: VectorLike) -> None:
        self._write_parts(scale=check_vector(value, "scale"))
