"""Keeping a sword or a shield out of the floor, by turning the hand that holds it."""

import numpy as np

from poseblend.scene.kernel import Array
from poseblend.scene.retargeting.rotations import UP, about, crosses, dots, eased, lengths

_ROUNDS, _MOST_STEP, _MOST_TURN = 16, 0.25, 1.4  # Radians in each, and in all.
_EASE = 0.05  # Seconds, in each round. So neighbouring frames agree on the side that a blade falls to.


def turns_to_clear(held: Array, turns: Array, heights: Array, dt: float) -> Array:
    """The rotations to add to a hand's `turns`, for points that it holds and a wrist at these heights."""
    points, added = np.einsum("fij,pj->fpi", turns, held), np.zeros((len(turns), 3))
    for _ in range(_ROUNDS):
        arms = np.einsum("fij,fpj->fpi", about(added), points)
        depths = np.maximum(-arms[..., 1:2] - heights[:, None], 0.0)
        torque = (depths**2 * crosses(arms, UP)).sum(axis=1)
        step = torque / np.maximum((depths * dots(arms, arms)).sum(axis=1), 1e-30)
        added = eased(_capped(added + _capped(step, _MOST_STEP), _MOST_TURN), _EASE, dt)
    return about(added)


def _capped(vectors: Array, most: float) -> Array:
    return np.asarray(vectors * most / np.maximum(lengths(vectors), most))
