"""A solid as one array, in the layout that `distance` reads."""

import weakref

import numpy as np

from poseblend.physics.geometry import distance
from poseblend.physics.geometry.aabb_tree import box_tree
from poseblend.physics.geometry.solid import Piece, Solid
from poseblend.physics.geometry.specs import Box, ConvexHull, Cylinder, HeightField
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import Frame, chain, flat, undone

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
                0,
            )
            blocks.append(data)
            if isinstance(field := piece.collider.shape, HeightField):
                header[distance.GRID] = sum(map(len, blocks))
                place = chain(undone(solid.mass_frame), (piece.collider.position, piece.collider.rotation))
                blocks.append(_grid(field, place))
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


def _grid(field: HeightField, place: Frame) -> Array:
    heights = np.array(field.heights)
    rows, columns = heights.shape
    along_x = np.diff(heights, axis=1) * (columns - 1) / field.size[0]
    along_z = np.diff(heights, axis=0) * (rows - 1) / field.size[1]
    grade = max(np.hypot(along_x[:-1], along_z[:, :-1]).max(), np.hypot(along_x[1:], along_z[:, 1:]).max())
    return np.concatenate([flat(place), (columns, rows, *field.size, 1 / np.hypot(1, grade)), heights.ravel()])
