"""A capsule for a head that is so large or square that the usual one would let it sink into the floor.

Lying with the direction d downward, a shape reaches max(p·d) toward the floor, and a capsule c·d + l |u·d| + r.
The capsule is fitted to make the two agree, by iteratively reweighted least squares.
"""

import numpy as np

from poseblend.physics.characters.building.draft import Capsule
from poseblend.scene.kernel import Array

_BEARABLE = 0.04  # In heights: how far the skin may reach beyond the usual capsule.
_CLEARANCE = 0.08  # In heights, between the capsule and the floor that the figure stands on.
_SINKING_COST = 1.7  # Against hovering by as much, which shows less.
_MOST_TILT = 0.6  # Radians by which a head that lies is taken to be off level.
_END_WAYS = 2  # How many times the crown and the chin count, which keeps the capsule near its length.
_WITHOUT_SPIKES = 99.5  # The percentile of the skin that counts.
_MOST_BULGE = 1.5  # Its radius against half the head's height. Past this, a flat head's would dip in a get-up.
_ROUNDS = 30


def head_capsule(usual: Capsule, points: Array, axes: Array, floor: float, height: float) -> Capsule:
    """`axes` are left, up and forward, and `floor` is measured along that up."""
    around, tilt = np.meshgrid(np.arange(32) * np.pi / 16, np.linspace(-_MOST_TILT, _MOST_TILT, 7))
    ways = np.stack([np.cos(tilt) * np.cos(around), np.sin(tilt), np.cos(tilt) * np.sin(around)], -1).reshape(-1, 3)
    ways = np.vstack([ways, np.repeat([(0, 1, 0), (0, -1, 0)], _END_WAYS, axis=0)]) @ axes.T
    reach = np.percentile(points @ ways.T, _WITHOUT_SPIKES, axis=0, method="higher")
    if (reach - np.maximum(ways @ usual[0], ways @ usual[1]) - usual[2]).max() < _BEARABLE * height:
        return usual
    up = axes[:, 1]
    widest = _MOST_BULGE * float(np.ptp(points @ up)) / 2
    _, start, end, radius = min((_fitted(ways, reach, axis, widest) for axis in axes.T), key=lambda fit: fit[0])
    start, end = (each + up * max(floor + _CLEARANCE * height + radius - each @ up, 0.0) for each in (start, end))
    return start, end, radius


def _fitted(ways: Array, reach: Array, axis: Array, widest: float) -> tuple[float, Array, Array, float]:
    """The least sum of fourth powers of the errors for a capsule along an axis, and that capsule."""
    terms = np.column_stack([ways, np.ones(len(ways)), np.abs(ways @ axis)])
    bounds = [-np.inf] * 3 + [0.0, 0.0], [np.inf] * 3 + [widest, np.inf]
    values, weights = np.zeros(5), np.ones(len(ways))
    for _ in range(_ROUNDS):
        weighted = terms.T * weights
        normal, wanted = weighted @ terms, weighted @ reach
        for index in 10 * list(range(5)):  # Projected Gauss-Seidel, for the bounds.
            free = values[index] + (wanted[index] - normal[index] @ values) / normal[index, index]
            values[index] = min(max(free, bounds[0][index]), bounds[1][index])
        errors = reach - terms @ values
        costs = np.where(errors > 0, _SINKING_COST, 1.0) ** 4
        weights = 0.7 * weights + 0.3 * costs * errors**2 / max(np.mean(costs * errors**2), 1e-300)
    half = axis * values[4]
    return float(costs @ errors**4), values[:3] - half, values[:3] + half, float(values[3])
