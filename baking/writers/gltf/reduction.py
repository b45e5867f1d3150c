"""Dropping keys while no point moves further than a tolerance."""

import numpy as np

from poseblend.baking.packed_poses import PackedPoses
from poseblend.baking.pose_arrays import slerped, world_matrices
from poseblend.scene.assets.clip import PARTS
from poseblend.scene.assets.tree import Tree
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import POSITION, SCALE

_LEAST_AGREEMENT = 0.5  # Keys over 120° apart get one between them, so that no player takes the other way round.
_USABLE = 0.97  # Of the tolerance. The rest is left for rounding to 32 bits.
_MOST_ROUNDS = 30
_WINDOW_FRAMES = 2048  # At a time, with a key at each end, so that a long take needs no more memory for this.


def keys_to_keep(tree: Tree, local: Array | PackedPoses, radii: Array, tolerance: float) -> Array:
    """For (frames, nodes, 10), a mask of (frames, nodes, 3): translation, rotation and scale.

    Each node is taken as a ball of its radius, in its own units. No point of any ball strays further than
    `tolerance`, in the units of the roots, in any frame. That is measured, and not only estimated.
    """
    kept = np.zeros((*local.shape[:2], 3), bool)
    for first in range(0, max(len(local) - 1, 1), _WINDOW_FRAMES):
        window = slice(first, first + _WINDOW_FRAMES + 1)
        kept[window] = _keys_in_window(tree, local[window], radii, tolerance)
    return kept


def _keys_in_window(tree: Tree, local: Array, radii: Array, tolerance: float) -> Array:
    exact = world_matrices(tree, local)
    # Each channel starts with the whole tolerance. It is held tighter only where, and when, errors add up too far.
    allowances = np.repeat(tolerance * _allowances(tree, local, exact, radii)[None], len(local), axis=0)
    kept = np.zeros(allowances.shape, bool)
    kept[[0, -1]] = True
    for _ in range(_MOST_ROUNDS):
        played = [_refine(local[..., part], allowances[..., path], kept[..., path]) for path, part in enumerate(PARTS)]
        change = world_matrices(tree, np.concatenate(played, axis=-1)) - exact
        swing = np.linalg.norm(change[..., :3, :3], axis=(-2, -1))
        too_far = np.linalg.norm(change[..., :3, 3], axis=-1) + radii * swing > _USABLE * tolerance
        if not too_far.any():
            return kept
        for node in reversed(tree.order):
            if tree.parents[node] >= 0:
                too_far[:, tree.parents[node]] |= too_far[:, node]
        allowances[too_far] *= 0.7
    return np.ones_like(kept)


def _allowances(tree: Tree, local: Array, world: Array, radii: Array) -> Array:
    """For each channel, the change that would by itself move something by 1."""
    sizes = np.maximum(np.linalg.norm(world[..., :3, :3], axis=-2).max(axis=(0, 2)), 1e-12)
    outer = np.append(sizes, 1.0)[tree.parents]
    bone_lengths = outer * np.linalg.norm(local[..., POSITION], axis=-1).max(axis=0)
    reach = radii * sizes
    for node in reversed(tree.order):
        if (parent := tree.parents[node]) >= 0:
            reach[parent] = max(reach[parent], reach[node] + bone_lengths[node])
    own_scale = np.maximum(np.abs(local[..., SCALE]).max(axis=(0, 2)), 1e-12)
    # Two unit quaternions are half as far apart as their angle.
    return np.column_stack([1 / outer, 0.5 / reach, own_scale / reach])


def _measure(flat: Array, limits: Array, kept: Array, frames: Array) -> tuple[Array, Array, Array, Array, Array]:
    """The keys; and for each frame, its span, its share of that, what plays there, and its error over its limit."""
    keys = np.flatnonzero(kept)
    span = np.searchsorted(keys, frames)
    start, end = flat[keys[span - 1]], flat[keys[span]]
    share = (frames - keys[span - 1]) / (keys[span] - keys[span - 1])
    is_rotation = flat.shape[1] == 4
    guess = slerped(start, end, share[:, None]) if is_rotation else start + share[:, None] * (end - start)
    excess = np.linalg.norm(guess - flat[frames], axis=1) / limits[frames]
    if is_rotation:
        excess += ((start * end).sum(axis=1) < _LEAST_AGREEMENT) * (2 - np.abs(share - 0.5))
    return keys, span, share, guess, excess


def _prune(flat: Array, limits: Array, kept: Array, played: Array, frame_count: int, parity: int) -> None:
    """Splitting leaves keys that later ones made needless. Of every other key, drop those that can be spared."""
    trial, tried = kept.copy(), np.flatnonzero(kept)[parity::2]
    tried = tried[(tried % frame_count > 0) & (tried % frame_count < frame_count - 1)]
    trial[tried] = False
    frames = np.flatnonzero(~trial)
    keys, span, _, guess, excess = _measure(flat, limits, trial, frames)
    fits = np.bincount(span[excess > 1], minlength=len(keys))[span] == 0
    kept[frames[fits]], played[frames[fits]] = False, guess[fits]


def _refine(values: Array, allowances: Array, mask: Array) -> Array:
    """Adds keys to `mask`, splitting each span at its worst frame until all are near enough. Gives what they play."""
    frames, nodes, width = values.shape
    flat, limits, kept = values.transpose(1, 0, 2).reshape(-1, width), allowances.T.ravel(), mask.T.flatten()
    played = flat.copy()
    open_frames = np.flatnonzero(~kept)
    while len(open_frames):
        keys, span, share, played[open_frames], excess = _measure(flat, limits, kept, open_frames)
        worst = np.zeros(len(keys))
        np.maximum.at(worst, span, excess)
        failing = worst[span] > 1
        # Of a span's frames that are nearly its worst, the most central: that keeps the halves even.
        merit = np.where(failing & (excess >= 0.8 * worst[span]), 1 - np.abs(share - 0.499999), 0.0)
        best = np.zeros(len(keys))
        np.maximum.at(best, span, merit)
        chosen = failing & (merit == best[span])
        kept[open_frames[chosen]] = True
        open_frames = open_frames[failing & ~chosen]
    played[kept] = flat[kept]
    for parity in (0, 1):
        _prune(flat, limits, kept, played, frames, parity)
    mask[:] = kept.reshape(nodes, frames).T
    return played.reshape(nodes, frames, width).transpose(1, 0, 2)
