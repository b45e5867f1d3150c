"""What stands between the camera and the action, and where to look from so that little does."""

import math

import numpy as np

from poseblend.baking.previews.stage import Stage
from poseblend.scene.kernel import Array
from poseblend.scene.maths.vectors import Vec

_DOWN, _STEEPLY_DOWN, _FROM_AHEAD = math.radians(20), math.radians(42), math.radians(28)
_LEAST_DOWN = 0.02  # Radians. A floor that is seen exactly edge on has no squares to draw.
_MOST_FRAMES, _MOST_POINTS, _TRIANGLES_AT_ONCE = 24, 80, 4000
_CLEAR = 0.08  # In sizes of the action. What is nearer to it, or to the floor under it, hides nothing.
_THIN = 0.1  # Likewise. A bar or a pole that is narrower stays solid.
# Shares of the action that are hidden. From these, in any frame, something that is fixed or moving is drawn faint.
_FIXED_HIDES, _MOVING_HIDES = 0.06, 0.5
_WORTH_A_MOVE = 0.02  # Less by this, over all frames, is worth the next best view.


class Sight:
    def __init__(self, stage: Stage, direction: Vec | None) -> None:
        """`direction` is from the action toward the camera. Without it, the best view that is clear is taken."""
        frames = np.unique(np.linspace(0, len(stage.focus) - 1, _MOST_FRAMES).round().astype(int))
        self._points = stage.focus[frames, :: 1 + stage.focus.shape[1] // _MOST_POINTS]
        self._scenery, self._stage = stage.pieces >= 0, stage
        self._corners = [stage.scenery(frame) for frame in frames.tolist()]
        best = math.inf
        for rank, axes in enumerate([_looking_from(direction)] if direction else _views(stage.focus.mean(axis=1))):
            if rank * _WORTH_A_MOVE >= best:
                break
            hidden, faint = self._look(axes)
            if hidden + rank * _WORTH_A_MOVE < best:
                best = hidden + rank * _WORTH_A_MOVE
                self.axes: Array = axes  # Rows for right, down and into the picture.
                self.faint: Array = faint  # For each triangle, whether it is to be seen through.

    def _look(self, axes: Array) -> tuple[float, Array]:
        """The share of the action that is hidden, and the triangles of the pieces that do it."""
        stage, count = self._stage, self._points.shape[1]
        pieces, most, hidden = stage.pieces[self._scenery], np.zeros(len(stage.props_move)), 0.0
        covers = np.zeros(len(stage.piece_props), bool)
        for points, corners in zip(self._points, self._corners, strict=True):
            triangles, behind = _covered(corners, points, axes)
            covers[pieces[triangles]] = True
            pairs = np.unique(stage.piece_props[pieces[triangles]] * count + behind)
            most = np.maximum(most, np.bincount(pairs // count, minlength=len(most)) / count)
            hidden += len(np.unique(behind)) / count / len(self._points)
        is_wide = stage.prop_widths > _THIN * np.ptp(self._points[0], axis=0).max()
        hides = is_wide & (most > np.where(stage.props_move, _MOVING_HIDES, _FIXED_HIDES))
        return hidden, np.append(covers & hides[stage.piece_props], False)[stage.pieces]


def _covered(corners: Array, points: Array, axes: Array) -> tuple[Array, Array]:
    """The indices of each triangle and each point that it is in front of."""
    seen, spots, clear = corners @ axes.T, points @ axes.T, _CLEAR * np.ptp(points, axis=0).max()
    is_near = (seen.min(axis=1) < spots.max(axis=0)).all(axis=1) & (seen.max(axis=1) > spots.min(axis=0))[:, :2].all(1)
    near, found = np.flatnonzero(is_near), []
    for chunk in np.array_split(near, 1 + len(near) // _TRIANGLES_AT_ONCE):
        x, y = (seen[chunk, :, axis, None] - spots[:, axis] for axis in range(2))
        weights = np.roll(x, 1, axis=1) * np.roll(y, 2, axis=1) - np.roll(x, 2, axis=1) * np.roll(y, 1, axis=1)
        with np.errstate(all="ignore"):  # One that is seen edge on covers nothing.
            weights /= weights.sum(axis=1, keepdims=True)
            depth, height = (
                np.einsum("tcp,tc->tp", weights, each) for each in (seen[chunk, :, 2], corners[chunk, :, 1])
            )
        covers = (weights >= 0).all(axis=1) & (depth < spots[:, 2] - clear) & (height > points[:, 1].min() + clear)
        triangles, behind = np.nonzero(covers)
        found.append((chunk[triangles], behind))
    triangles, behind = np.concatenate(found, axis=1)
    return triangles, behind


def _views(path: Array) -> list[Array]:
    """Best first: across the way that things travel and from a little ahead, then from higher, then along that way."""
    moves = path[:, ::2] - path[0, ::2]
    furthest = moves[np.linalg.norm(moves, axis=1).argmax()]
    heading = math.atan2(*furthest) if np.linalg.norm(furthest) > 0.1 * abs(path[:, 1]).max() else 0.0
    across, along = (
        sorted(  # Characters have their faces at the front.
            (heading + turn + side * math.pi + skew for side in (0, 1) for skew in (-_FROM_AHEAD, _FROM_AHEAD)),
            key=lambda yaw: -round(math.cos(yaw), 6),
        )
        for turn in (-math.pi / 2, 0.0)
    )
    rounds = (across, _DOWN), (across, _STEEPLY_DOWN), (along, _DOWN)
    return [_axes(yaw, down) for yaws, down in rounds for yaw in yaws]


def _looking_from(direction: Vec) -> Array:
    x, y, z = direction
    down = math.atan2(y, math.hypot(x, z))
    return _axes(math.atan2(x, z), down if abs(down) > _LEAST_DOWN else _LEAST_DOWN)


def _axes(yaw: float, down: float) -> Array:
    back = np.array([math.sin(yaw) * math.cos(down), math.sin(down), math.cos(yaw) * math.cos(down)])
    right = np.array([math.cos(yaw), 0.0, -math.sin(yaw)])
    return np.array([right, np.cross(right, back), -back])
