"""A solid as one array, in the layout that `shapes` reads."""

import weakref

import numpy as np

from physics.bodies.shapes import Box, ConvexHull, Cylinder
from physics.bodies.solid import Piece, Solid
from physics.geometry import shapes
from scene.kernel import Array

_packed: weakref.WeakKeyDictionary[Solid, Array] = weakref.WeakKeyDictionary()


def packed_geometry(solid: Solid) -> Array:
    if solid not in _packed:
        headers = np.zeros((len(solid.pieces), shapes.PIECE_SIZE))
        blocks = [np.array([len(headers)]), headers.reshape(-1)]
        for header, piece in zip(headers, solid.pieces, strict=True):
            kind, count, data = _describe(piece)
            header[:] = (
                kind,
                *piece.frame[0],
                *piece.frame[1],
                *piece.half_size,
                piece.collider.friction,
                sum(map(len, blocks)),
                count,
            )
            blocks.append(data)
        _packed[solid] = np.concatenate(blocks, dtype=float)
    return _packed[solid]


def _describe(piece: Piece) -> tuple[int, int, Array]:
    shape = piece.collider.shape
    if piece.vertices is None:
        kind = (
            shapes.BOX if isinstance(shape, Box) else shapes.CYLINDER if isinstance(shape, Cylinder) else shapes.CAPSULE
        )
        return kind, 0, np.zeros(0)
    corners = piece.vertices[piece.triangles]
    if isinstance(shape, ConvexHull):
        return shapes.HULL, len(corners), corners.ravel()
    corners = corners[_spatial_order(corners.mean(axis=1))]
    return shapes.MESH, len(corners), np.concatenate([corners.ravel(), _box_tree(corners).ravel()])


def _spatial_order(centres: Array) -> Array:
    """Along a Morton curve, so that neighbours in the list are neighbours in space."""
    cells = ((centres - centres.min(axis=0)) / max(np.ptp(centres, axis=0).max(), 1e-30) * 65535).astype(np.int64)
    codes = sum(((cells[:, axis] >> bit) & 1) << (3 * bit + axis) for bit in range(16) for axis in range(3))
    return np.argsort(codes, kind="stable")


def _box_tree(corners: Array) -> Array:
    """A full binary tree of boxes: box 1 is the root, box n holds 2n and 2n + 1, and each leaf a triangle."""
    leaves = 1 << (len(corners) - 1).bit_length()
    boxes = np.tile([np.inf] * 3 + [-np.inf] * 3, (2 * leaves, 1))
    boxes[leaves : leaves + len(corners)] = np.hstack([corners.min(axis=1), corners.max(axis=1)])
    while leaves > 1:
        pairs = boxes[leaves : 2 * leaves].reshape(-1, 2, 6)
        boxes[leaves // 2 : leaves] = np.hstack([pairs[:, :, :3].min(axis=1), pairs[:, :, 3:].max(axis=1)])
        leaves //= 2
    return boxes
