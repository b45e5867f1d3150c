"""Solids as the solver's collision shapes."""

import collections
import threading
from typing import Any, NamedTuple

import numpy as np

from poseblend.physics.bullet.library import bullet
from poseblend.physics.geometry.solid import Piece, Solid
from poseblend.physics.geometry.specs import Box, Capsule, ConvexHull, Cylinder, Sphere
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import NO_FRAME

# What one mesh may have on macOS. It holds everywhere, so that a world is built alike on every system.
MOST_MESH_VERTICES, MOST_MESH_INDICES = 8192, 32768
_MOST_CHILDREN = 16  # The solver silently drops any more from a compound.
_SHAPE_BYTES, _TRIANGLE_BYTES = 3000, 400  # About what each takes in the solver.

_vertex_lists: list[list[float]] = []
_vertex_lists_lock = threading.Lock()


class Shape(NamedTuple):
    """One of the solver's shapes, placed in its body's mass frame, and its one material."""

    id: int
    friction: float
    restitution: float


class Shapes:
    """The solver never frees a shape, so each is made once, and what is no longer used is counted."""

    def __init__(self, client: int) -> None:
        self._client = client
        self._made: dict[Solid, list[Shape]] = {}
        self._users = collections.Counter[Solid]()
        self.used_bytes = self.unused_bytes = 0

    def take(self, solid: Solid) -> list[Shape]:
        """One shape for the whole solid where the solver can hold it in one, and else one or more for each piece."""
        if solid not in self._made:
            self._made[solid] = self._make(solid)
            self.unused_bytes += _bytes_of(solid)
        if not self._users[solid]:
            self._count_as_used(_bytes_of(solid))
        self._users[solid] += 1
        return self._made[solid]

    def release(self, solid: Solid) -> None:
        self._users[solid] -= 1
        if not self._users[solid]:
            self._count_as_used(-_bytes_of(solid))

    def _count_as_used(self, size: int) -> None:
        self.used_bytes += size
        self.unused_bytes -= size

    def _make(self, solid: Solid) -> list[Shape]:
        pieces, client = solid.pieces, {"physicsClientId": self._client}
        if not pieces:  # It touches nothing, but a rigid body must have a shape.
            return [Shape(bullet.createCollisionShape(bullet.GEOM_SPHERE, radius=0.01, **client), 0.0, 0.0)]
        if not _fits_one_compound(solid):
            return [Shape(made, *_material(piece)) for piece in pieces for made in _make_piece(piece, self._client)]
        parts = [_arguments(piece) for piece in pieces]
        made = bullet.createCollisionShapeArray(  # Lists throughout: tuples crash it.
            shapeTypes=[part["shapeType"] for part in parts],
            radii=[part.get("radius", 1.0) for part in parts],
            halfExtents=[list(piece.half_size) for piece in pieces],
            lengths=[part.get("height", 1.0) for part in parts],
            collisionFramePositions=[list(piece.frame[0]) for piece in pieces],
            collisionFrameOrientations=[list(piece.frame[1]) for piece in pieces],
            **client,
        )
        return [Shape(made, *_material(pieces[0]))]


def split_mesh(vertices: Array, triangles: Array) -> list[tuple[Array, Array]]:
    """The same triangles as meshes that are each within the solver's limits, by halving along the longest side."""
    used, indices = np.unique(triangles, return_inverse=True)
    if len(used) <= MOST_MESH_VERTICES and triangles.size <= MOST_MESH_INDICES:
        return [(vertices[used], indices.reshape(-1, 3))]
    centres = vertices[triangles].mean(axis=1)
    order = np.argsort(centres[:, np.ptp(centres, axis=0).argmax()], kind="stable")
    return [mesh for half in np.array_split(order, 2) for mesh in split_mesh(vertices, triangles[half])]


def _material(piece: Piece) -> tuple[float, float]:
    return piece.collider.friction, piece.collider.restitution


def _bytes_of(solid: Solid) -> int:
    triangles = sum(len(piece.triangles) for piece in solid.pieces if piece.triangles is not None)
    return _SHAPE_BYTES * len(solid.pieces) + _TRIANGLE_BYTES * triangles


def _fits_one_compound(solid: Solid) -> bool:
    """A compound has one material, and holds only a few primitives."""
    pieces = solid.pieces
    primitive = all(piece.vertices is None for piece in pieces)
    return 1 < len(pieces) <= _MOST_CHILDREN and primitive and len(set(map(_material, pieces))) == 1


def _make_piece(piece: Piece, client: int) -> list[int]:
    if piece.vertices is None or piece.triangles is None:
        position, rotation = piece.frame
        place = {"collisionFramePosition": list(position), "collisionFrameOrientation": list(rotation)}
        arguments = _arguments(piece) | (place if piece.frame != NO_FRAME else {})
        return [bullet.createCollisionShape(**arguments, physicsClientId=client)]
    if isinstance(piece.collider.shape, ConvexHull):
        return [_make_mesh(piece.vertices, [], client)]
    meshes = split_mesh(piece.vertices, piece.triangles)
    return [_make_mesh(vertices, triangles.ravel().tolist(), client) for vertices, triangles in meshes]


def _make_mesh(vertices: Array, indices: list[int], client: int) -> int:
    """A hull, if there are no indices.

    pybullet never lets go of the lists that it is given here. So it gets the same ones for the vertices every time,
    and the outer ones are emptied.
    """
    with _vertex_lists_lock:
        _vertex_lists.extend([] for _ in range(len(vertices) - len(_vertex_lists)))
        points = _vertex_lists[: len(vertices)]
        for point, values in zip(points, vertices.tolist(), strict=True):
            point[:] = values
        given = {"indices": indices} if indices else {}
        made: int = bullet.createCollisionShape(bullet.GEOM_MESH, vertices=points, **given, physicsClientId=client)
    points.clear()
    indices.clear()
    return made


def _arguments(piece: Piece) -> dict[str, Any]:
    shape = piece.collider.shape
    if isinstance(shape, Sphere):
        return {"shapeType": bullet.GEOM_SPHERE, "radius": shape.radius}
    if isinstance(shape, Box):
        return {"shapeType": bullet.GEOM_BOX, "halfExtents": list(piece.half_size)}
    if isinstance(shape, Capsule):
        return {"shapeType": bullet.GEOM_CAPSULE, "radius": shape.radius, "height": shape.height - 2 * shape.radius}
    assert isinstance(shape, Cylinder)
    return {"shapeType": bullet.GEOM_CYLINDER, "radius": shape.radius, "height": shape.height}
