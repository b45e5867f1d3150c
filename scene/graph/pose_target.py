"""The pose that animation wants for a blended node."""

from typing import Any, Self

import numpy as np

from poseblend.scene.arguments import RotationLike, VectorLike
from poseblend.scene.errors import Invalid
from poseblend.scene.graph.component import Component
from poseblend.scene.graph.live import LiveQuaternion, LiveVector
from poseblend.scene.graph.posed import Posed, changed_pose
from poseblend.scene.graph.records import INTENT
from poseblend.scene.graph.transform import Transform
from poseblend.scene.kernel import Array, Row
from poseblend.scene.maths.poses import POSITION, REST_VALUES, ROTATION, SCALE
from poseblend.scene.values import check_non_negative

_POSES = ("target", "previous", "used")


def _refuse_write(_: Any) -> None:
    raise Invalid("read_only", "A target's history is the engine's. Use capture_previous() or copy_from().")


class PoseTarget(Component, Posed):
    """The component that holds the pose that animation wants for a `blended` node.

    The pose is local to the node's parent, and its position is in metres.
    """

    type_name = "pose-target"

    def __init__(
        self, position: VectorLike | None = None, rotation: RotationLike | None = None, scale: VectorLike | None = None
    ) -> None:
        self._loose: Row = np.zeros(1, INTENT)[0]  # Its row for as long as it has no node.
        self._seed(changed_pose(np.array(REST_VALUES), position, rotation, scale))

    @property
    def version(self) -> int:
        """Grows with every change to the pose. Compare versions, and never subtract them."""
        return int(self._row()["version"]) + (self._host._state.graph.epoch if self._host else 0)

    @property
    def previous_position(self) -> LiveVector:
        """After a step, the position that the step before it used, in metres. It is read-only."""
        return LiveVector(lambda: self._row()["previous"][POSITION], _refuse_write)

    @property
    def previous_rotation(self) -> LiveQuaternion:
        """After a step, the rotation that the step before it used. It is read-only."""
        return LiveQuaternion(lambda: self._row()["previous"][ROTATION], _refuse_write, _refuse_write)

    @property
    def previous_scale(self) -> LiveVector:
        """After a step, the scale that the step before it used. It is read-only."""
        return LiveVector(lambda: self._row()["previous"][SCALE], _refuse_write)

    def set(
        self,
        position: VectorLike | None = None,
        rotation: RotationLike | None = None,
        scale: VectorLike | None = None,
        duration: float = 0.0,
    ) -> Self:
        """Change the given parts at once, or move to them over `duration` seconds. Gives this target."""
        row, duration = self._row(), check_non_negative(duration, "duration")
        heading_for = row["glide_to"] if row["glide_duration"] > 0 and duration else row["target"]
        goal = changed_pose(heading_for, position, rotation, scale)
        if duration == 0:
            self._write(goal)
        else:
            row = self._edit()
            self._take_over()
            row["glide_from"], row["glide_to"] = row["target"], goal
            row["glide_time"], row["glide_duration"] = 0.0, duration
        return self

    def capture_previous(self) -> None:
        """Make the `previous_*` values equal to the pose. A world does this by itself at each step."""
        row = self._edit()
        row["previous"] = row["used"] = row["target"]

    def copy_from(self, transform: "Transform | PoseTarget") -> Self:
        """Take a local pose as both the pose and the previous pose, so that it adds no velocity. Gives this target."""
        if not isinstance(transform, Posed):
            raise Invalid("invalid_value", "Give a transform to copy from, such as node.transform.")
        self._seed(transform._values().copy())
        self._edit()["version"] += 3
        return self

    def mark_dirty(self) -> None:
        """Raise `version` without changing the pose."""
        self._edit()["version"] += 1

    def _seed(self, values: Array) -> None:
        row = self._edit()
        for name in _POSES:
            row[name] = values
        row["seeded"], row["glide_duration"] = True, 0.0

    def _row(self) -> Row:
        return self._host._state.graph.intent_of(self._host._row) if self._host else self._loose

    def _edit(self) -> Row:
        return self._host._state.graph.edit_intent(self._host._row) if self._host else self._loose

    def _values(self) -> Array:
        values: Array = self._row()["target"]
        return values

    def _take_over(self) -> None:
        if self._host:
            self._host._state.motions.release(self._host._row)

    def _write(self, values: Array) -> None:
        self._take_over()
        row = self._edit()
        row["target"], row["glide_duration"] = values, 0.0
        row["version"] += 1

    def _attached(self) -> None:
        row = self._edit()
        for name in (*_POSES, "version"):
            row[name] = self._loose[name]
        row["used"] = row["target"]
        row["has_target"] = row["seeded"] = True

    def _detaching(self) -> None:
        row = self._edit()
        self._loose = row.copy()
        row["has_target"], row["glide_duration"] = False, 0.0
