"""Maths on whole arrays of poses. The last axis is a quaternion, or a position, a quaternion and a scale."""

from typing import Any

import numpy as np

from poseblend.scene.assets.tree import Tree
from poseblend.scene.kernel import Array
from poseblend.scene.maths import matrices, quaternions
from poseblend.scene.maths.poses import POSITION, ROTATION, SCALE

_BLOCK_FRAMES = 1024


def _parts(values: Array) -> Any:
    return np.moveaxis(values, -1, 0)


def multiplied(first: Array, second: Array) -> Array:
    return np.stack(quaternions.multiply(_parts(first), _parts(second)), axis=-1)


def inverted(rotations: Array) -> Array:
    return np.asarray(rotations * (-1.0, -1.0, -1.0, 1.0))


def rotated(rotations: Array, vectors: Array) -> Array:
    return np.stack(quaternions.rotate(_parts(rotations), _parts(vectors)), axis=-1)


def turns(start: Array, end: Array) -> Array:
    """Axis times angle, in the outer frame, by the shortest arc."""
    between = multiplied(end, inverted(start))
    sine, cosine = np.linalg.norm(between[..., :3], axis=-1, keepdims=True), between[..., 3:]
    angle = np.copysign(2 * np.arctan2(sine, np.abs(cosine)), cosine)
    return np.asarray(between[..., :3] * angle / np.maximum(sine, 1e-300))


def slerped(start: Array, end: Array, share: Array) -> Array:
    """`share` has a last axis of one."""
    cosine = (start * end).sum(axis=-1, keepdims=True)
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1.0)), 1e-9)
    mixed = np.sin((1 - share) * angle) * start + np.copysign(np.sin(share * angle), cosine) * end
    return np.asarray(mixed / np.linalg.norm(mixed, axis=-1, keepdims=True))


def without_flips(rotations: Array) -> Array:
    """Each frame gets the sign that is nearer to the frame before, and the first a `w` that is not negative."""
    agreement = np.concatenate([rotations[:1, ..., 3], (rotations[1:] * rotations[:-1]).sum(axis=-1)])
    return np.asarray(rotations * np.cumprod(np.where(agreement < 0, -1.0, 1.0), axis=0)[..., None])


def composed(outer: Array, inner: Array) -> Array:
    """Exact where the scale of `outer` is the same on every axis."""
    position = outer[..., POSITION] + rotated(outer[..., ROTATION], outer[..., SCALE] * inner[..., POSITION])
    rotation = multiplied(outer[..., ROTATION], inner[..., ROTATION])
    return np.concatenate([position, rotation, outer[..., SCALE] * inner[..., SCALE]], axis=-1)


def undone(pose: Array) -> Array:
    """The inverse of a pose whose scale is the same on every axis."""
    rotation, scale = inverted(pose[..., ROTATION]), 1 / pose[..., SCALE]
    return np.concatenate([-rotated(rotation, pose[..., POSITION]) * scale, rotation, scale], axis=-1)


def matrices_of(poses: Array) -> Array:
    result = np.zeros((*poses.shape[:-1], 4, 4))
    for index, column in enumerate(matrices.basis(_parts(poses[..., ROTATION]), _parts(poses[..., SCALE]))):
        result[..., :3, index] = np.stack(column, axis=-1)
    result[..., :3, 3], result[..., 3, 3] = poses[..., POSITION], 1.0
    return result


def world_matrices(tree: Tree, local: Array, outer: Array | None = None) -> Array:
    """From (frames, nodes, 10), under a pose for each frame, to (frames, nodes, 4, 4)."""
    result = matrices_of(local)
    if outer is not None:
        result[:, tree.levels[0]] = matrices_of(outer)[:, None] @ result[:, tree.levels[0]]
    for level in tree.levels[1:]:
        result[:, level] = result[:, tree.parents[level]] @ result[:, level]
    return result


def blocks(frames: int) -> list[slice]:
    """To work on a few frames at a time, since a whole long take would need several times its memory."""
    return [slice(first, first + _BLOCK_FRAMES) for first in range(0, frames, _BLOCK_FRAMES)]


def world_poses(tree: Tree, local: Array, outer: Array | None = None) -> Array:
    """As `world_matrices`, but (frames, nodes, 10). A rotation is the product of the local ones."""
    result = np.empty(local.shape)
    for block in blocks(len(local)):
        above = None if outer is None else outer[block]
        placed, turned = world_matrices(tree, local[block], above), world_rotations(tree, local[block], above)
        result[block] = np.concatenate([placed[..., :3, 3], turned, scales_of(placed)], axis=-1)
    return result


def world_rotations(tree: Tree, local: Array, outer: Array | None) -> Array:
    rotations = local[..., ROTATION].copy()
    if outer is not None:
        rotations[:, tree.levels[0]] = multiplied(outer[:, None, ROTATION], rotations[:, tree.levels[0]])
    for level in tree.levels[1:]:
        rotations[:, level] = multiplied(rotations[:, tree.parents[level]], rotations[:, level])
    return rotations


def scales_of(placed: Array) -> Array:
    return np.asarray(np.linalg.norm(placed[..., :3, :3], axis=-2))


def rates(changes: Array, cuts: Array) -> Array:
    """That of the step into each frame. A cut keeps the rate from before it, and the first frame takes the second's."""
    if not len(changes):
        return np.zeros((1, *changes.shape[1:]))
    found = np.concatenate([np.zeros_like(changes[:1]), changes])
    source = np.maximum.accumulate(np.where(cuts, 0, np.arange(len(found))[:, None]), axis=0)
    source[0] = source[1]
    return np.take_along_axis(found, source[..., None], axis=0)
