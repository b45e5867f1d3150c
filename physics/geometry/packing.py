"""A solid as one array, in the layout that `distance` reads."""

import weakref

import numpy as np

from poseblend.physics.geometry import distance
from poseblend.physics.geometry.aabb_tree import box_tree
from poseblend.physics.geometry.solid import Piece, Solid
from poseblend.physics.geometry.specs import Box, ConvexHull, Cylinder
from poseblend.scene.kernel import Array

_packed: weakref.WeakKeyDictionary[Solid, Array] = weakref.WeakKeyDictionary()


def packed_geometry(solid: Solid) -> Array:
    if solid not in _packed:
        headers = np.zeros((len(solid.pieces), distance.PIECE_SIZE))
        blocks = [np.array([len(headers)]), headers.reshape(-1)]
        for header, piece in zip(headers, solid.pieces, strict=True):
            kind, count, data = _describe(piece)
            header[:] = (
                kind,
                *piece.centre,
                *piece.frame[1],
                *piece.half_size,
                piece.collider.friction,
                piece.collider.restitution,
                sum(map(len, blocks)),
                count,
                0 if piece.vertices is None else len(piece.vertices),
            )
            blocks.append(data)
        _packed[solid] = np.concatenate(blocks, dtype=float)
    return _packed[solid]


def _describe(piece: Piece) -> tuple[int, int, Array]:
    shape = piece.collider.shape
    if piece.vertices is None:
        kind = (
            distance.BOX
            if isinstance(shape, Box)
            else distance.CYLINDER
            if isinstance(shape, Cylinder)
            else distance.CAPSULE
        )
        return kind, 0, np.zeros(0)
    corners = piece.vertices[piece.triangles]
    if isinstance(shape, ConvexHull):
        return distance.HULL, len(corners), np.concatenate([corners.ravel(), piece.vertices.ravel()])
    tree, order = box_tree(np.hstack([corners.min(axis=1), corners.max(axis=1)]))
    return distance.MESH, len(corners), np.concatenate([corners[order].ravel(), tree])
