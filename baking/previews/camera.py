"""A camera that follows the action, without perspective and at one zoom throughout."""

import math

import numpy as np
from PIL import Image

from poseblend.baking.previews.raster import nearest_triangles
from poseblend.scene.kernel import Array

_TO_SUN = np.array([0.25, 1.0, 0.3])
_FLOOR, _SKY, _SHADOW = np.array([[226, 228, 231], [211, 214, 219]]), (236, 239, 243), 0.8
_FINENESS = 2  # Pixels drawn for each one shown, along each side.
_STEADY_SECONDS = 0.25
_FAINT = 0.25  # The opacity of what is in the way.


class Camera:
    def __init__(self, focus: Array, times: Array, size: tuple[int, int], axes: Array, has_ground: bool) -> None:
        """`focus` is (frames, points, 3): what must stay in view. `axes` are right, down and into the picture."""
        self._size, self._has_ground = np.array(size), has_ground and axes[2, 1] < 0  # From below, it would hide all.
        self._axes, self._ceiling = axes, focus[..., 1].max() + np.ptp(focus[0, :, 1]) / 4  # A roof would shade all.
        seen = focus @ self._axes[:2].T
        low, high = seen.min(axis=1), seen.max(axis=1)
        weights = np.exp(-0.5 * (np.subtract.outer(times, times) / _STEADY_SECONDS) ** 2)
        self._centres = weights @ (low + high) / 2 / weights.sum(axis=1, keepdims=True)
        whole = high.max(axis=0) - low.min(axis=0)
        for axis in np.flatnonzero(whole / size < 1.25 * ((high - low) / size).max()):  # It need not move that way.
            self._centres[:, axis] = low[:, axis].min() + whole[axis] / 2
        reach = np.maximum(high - self._centres, self._centres - low).max(axis=0)
        self._zoom = float((0.43 * self._size / np.maximum(reach, 1e-6)).min())  # Pixels in a metre.
        self._square = 10.0 ** round(math.log10(0.35 * size[1] / self._zoom))

    def project(self, points: Array, frame: int, fineness: int = 1) -> Array:
        """Column, row and depth."""
        seen = points @ self._axes.T
        seen[..., :2] = ((seen[..., :2] - self._centres[frame]) * self._zoom + self._size / 2) * fineness
        return np.asarray(seen)

    def picture(self, corners: Array, colours: Array, is_action: Array, faint: Array, frame: int) -> Image.Image:
        """The triangles that are `faint` can be seen through."""
        clear = self._drawn(corners[~faint], colours[~faint], is_action[~faint], frame)
        return Image.blend(clear, self._drawn(corners, colours, is_action, frame), _FAINT) if faint.any() else clear

    def _drawn(self, corners: Array, colours: Array, is_action: Array, frame: int) -> Image.Image:
        width, height = (self._size * _FINENESS).tolist()
        shown, depths = nearest_triangles(self.project(corners, frame, _FINENESS), width, height)
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
        normals *= np.where(normals @ self._axes[2] > 0, -1, 1)[:, None]
        lamp = np.array([-0.35, -0.6, -0.72]) @ self._axes
        light = 0.3 + 0.08 * normals[:, 1] + 0.65 * np.maximum(normals @ lamp, 0)
        lit = 255 * np.clip(colours * light[:, None], 0, 1) ** (1 / 2.2)
        backdrop, is_scenery = len(lit), np.append(~is_action & (normals[:, 1] > 0.1), False)
        if is_scenery.any() and is_action.any():  # Without its shadow, one cannot see what a character touches.
            coarse = np.s_[::_FINENESS, ::_FINENESS]
            shaded = is_scenery[shown[coarse]]
            shaded[shaded] = self._is_shaded(shaded, depths[coarse], corners[is_action], frame)
            shaded = shaded.repeat(_FINENESS, axis=0).repeat(_FINENESS, axis=1)
            shown[shaded & is_scenery[shown]] += backdrop + 2 * len(_FLOOR)
        if self._has_ground:
            squares, floor_depths = self._floor(frame, width, height)
            above = corners[(corners[..., 1].max(axis=1) > 1e-3) & (corners[..., 1].min(axis=1) < self._ceiling)]
            cast = above - np.maximum(above[..., 1:2], 0) * _TO_SUN
            shaded = nearest_triangles(self.project(cast, frame), *self._size.tolist())[0] >= 0
            shaded = shaded.repeat(_FINENESS, axis=0).repeat(_FINENESS, axis=1)
            shown = np.where(
                depths < floor_depths + 1e-4, shown, np.int32(backdrop) + (squares + 2 * shaded.view(np.uint8))
            )
        palette = np.vstack([lit, _FLOOR, _FLOOR * _SHADOW, lit * _SHADOW, _SKY]).astype(np.uint8)
        return Image.fromarray(palette.take(shown, axis=0)).reduce(_FINENESS)

    def _is_shaded(self, pixels: Array, depths: Array, casters: Array, frame: int) -> Array:
        """A shadow map, on the level plane under the casters and as the camera sees that."""
        level, (width, height) = casters[..., 1].min(), self._size.tolist()
        flat = (np.argwhere(pixels)[:, ::-1] + 0.5 / _FINENESS - self._size / 2) / self._zoom + self._centres[frame]
        points = np.column_stack([flat, depths[pixels]]) @ self._axes
        cast, spots = (self.project(each - (each[..., 1:2] - level) * _TO_SUN, frame) for each in (casters, points))
        cast[..., 2] = -casters[..., 1]
        tops = -np.pad(nearest_triangles(cast, width, height)[1], 1, constant_values=np.inf)
        column, row = (spots[:, :2] + 1).clip(0, self._size + 1).astype(int).T
        return np.asarray(tops[row, column] > points[:, 1])

    def _floor(self, frame: int, width: int, height: int) -> tuple[Array, Array]:
        """For each pixel, which of the two shades of square it shows, and how deep that lies."""
        across, down = (
            ((np.arange(count) + 0.5) / _FINENESS - self._size[axis] / 2) / self._zoom + self._centres[frame, axis]
            for axis, count in enumerate((width, height))
        )
        depth = -down * self._axes[1, 1] / self._axes[2, 1]
        rows = np.outer(down, self._axes[1]) + np.outer(depth, self._axes[2])
        x, z = (
            np.add.outer(
                *(
                    (part / (2 * self._square) % 1).astype("f4")
                    for part in (rows[:, axis], across * self._axes[0, axis])
                )
            )
            for axis in (0, 2)
        )
        return ((2 * x).astype(np.uint8) + (2 * z).astype(np.uint8)) & 1, depth[:, None]
