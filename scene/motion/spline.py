"""A spline as a fine polyline that is indexed by distance."""

from collections.abc import Sequence

import numpy as np

from poseblend.scene.kernel import Array

SAMPLE_SIZE = 4  # Distance, then the point.


def sample_spline(points: Sequence[Sequence[float]], closed: bool) -> Array:
    """Rows of distance along the curve and position, flattened."""
    knots = np.array([*points, points[0]] if closed else points, dtype=float)
    knots = knots[np.concatenate([[True], np.linalg.norm(np.diff(knots, axis=0), axis=1) > 1e-9])]
    before, after = (knots[-2], knots[1]) if closed else (2 * knots[0] - knots[1], 2 * knots[-1] - knots[-2])
    chords = np.diff([before, *knots, after], axis=0)
    spans = np.sqrt(np.linalg.norm(chords, axis=1, keepdims=True))
    slopes = chords / spans
    tangents = (slopes[:-1] * spans[1:] + slopes[1:] * spans[:-1]) / (spans[:-1] + spans[1:])

    t = np.linspace(0, 1, int(np.clip(100_000 // len(knots), 16, 256)), endpoint=False)[None, :, None]
    leaving, arriving = (tangents[:-1] * spans[1:-1])[:, None], (tangents[1:] * spans[1:-1])[:, None]
    rise = chords[1:-1, None]
    curve = knots[:-1, None] + t * (
        leaving + t * (3 * rise - 2 * leaving - arriving + t * (leaving + arriving - 2 * rise))
    )
    line = np.vstack([curve.reshape(-1, 3), knots[-1]])
    distances = np.concatenate([[0.0], np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1))])
    return np.column_stack([distances, line]).ravel()
