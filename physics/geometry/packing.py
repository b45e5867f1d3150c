"""A solid as one array, in the layout that `shapes` reads."""

import weakref

import numpy as np

from physics.bodies.shapes import Box, ConvexHull, Cylinder
from physics.bodies.solid import Piece, Solid
from physics.geometry import shapes
from physics.geometry.box_tree import box_tree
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
    tree, order = box_tree(np.hstack([corners.min(axis=1), corners.max(axis=1)]))
    return shapes.MESH, len(corners), np.concatenate([corners[order].ravel(), tree])
