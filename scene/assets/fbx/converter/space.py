"""From the file's unit and axes to metres with +Y up."""

import numpy as np
import ufbx

from poseblend.scene.assets.fbx.converter.source import Array, Fault, Source

_AXES = ("x", "-x", "y", "-y", "z", "-z")  # In the order of ufbx's `CoordinateAxis`.
_FRONTS = {"z": "-y", "-z": "y", "-y": "-z"}  # For an up axis that the user gives. Otherwise it is Z.


class Space:
    """A point goes to `turn @ (scale * point)`. For a left-handed file the scale is negative, which mirrors it."""

    def __init__(self, source: Source) -> None:
        settings = source.scene.settings
        axes = _axes(settings.axes, source.job.up_axis)
        handedness = round(np.linalg.det(axes))
        self.scale: float = handedness * (source.job.metres_per_unit or settings.unit_meters)
        if not 1e-9 <= abs(self.scale) <= 1e9:
            raise Fault(f"it gives its unit as {settings.unit_meters:g} m")
        self.turn: Array = axes * handedness
        self.matrix: Array = np.eye(4)
        self.matrix[:3, :3] = self.turn * self.scale
        x, y, z, w = _quaternion(self.turn)
        self._product = np.array([[w, -z, y, x], [z, w, -x, y], [-y, x, w, z], [-x, -y, -z, w]])

    def turned(self, rotations: Array) -> Array:
        return np.asarray(rotations @ self._product.T)


def _axes(stated: ufbx.CoordinateAxes, up_axis: str | None) -> Array:
    """Right, up and front, as rows."""
    if sorted(axis // 2 for axis in stated) == [0, 1, 2] and up_axis in (None, _AXES[stated.up]):
        return np.array([_vector(_AXES[axis]) for axis in stated])
    up, front = _vector(up_axis or "y"), _vector(_FRONTS.get(up_axis or "y", "z"))
    return np.array([np.cross(up, front), up, front])


def _vector(axis: str) -> Array:
    return np.asarray(np.eye(3)["xyz".index(axis[-1])] * (-1 if axis[0] == "-" else 1))


def _quaternion(m: Array) -> Array:
    """Each row of 4·q·qᵀ is a multiple of q, and that matrix is linear in the rotation's."""
    spin, trace = np.array([m[2, 1] - m[1, 2], m[0, 2] - m[2, 0], m[1, 0] - m[0, 1]]), np.trace(m)
    outer = np.block([[m + m.T + (1 - trace) * np.eye(3), spin[:, None]], [spin, 1 + trace]])
    row = outer[outer.diagonal().argmax()]
    return np.asarray(row / np.linalg.norm(row))
