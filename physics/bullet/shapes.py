"""Solids as the solver's collision shapes."""

from typing import Any

from poseblend.physics.bullet.library import bullet
from poseblend.physics.geometry.solid import Piece, Solid
from poseblend.physics.geometry.specs import Box, Capsule, ConvexHull, Cylinder, Sphere

_MOST_CHILDREN = 16  # The solver silently drops any more from a compound.


def needs_links(solid: Solid) -> bool:
    """A plain rigid body has one material, and its compounds hold only a few primitives."""
    pieces = solid.pieces
    materials = {(piece.collider.friction, piece.collider.restitution) for piece in pieces}
    has_vertices = any(piece.vertices is not None for piece in pieces)
    return len(pieces) > 1 and (len(materials) > 1 or len(pieces) > _MOST_CHILDREN or has_vertices)


class Shapes:
    """The solver never frees a shape, so each is made once."""

    def __init__(self, client: int) -> None:
        self._client = client
        self._made: dict[Any, list[int]] = {}

    def of(self, solid: Solid) -> list[int]:
        """One shape for the whole solid or, if it needs links, one for each piece."""
        key = (
            tuple((piece.collider.shape, piece.collider.position, piece.collider.rotation) for piece in solid.pieces),
            solid.mass_frame,
            needs_links(solid),
        )
        if key not in self._made:
            self._made[key] = self._make(solid)
        return self._made[key]

    def _make(self, solid: Solid) -> list[int]:
        pieces = solid.pieces
        if not pieces:  # It touches nothing, but a rigid body must have a shape.
            return [bullet.createCollisionShape(bullet.GEOM_SPHERE, radius=0.01, physicsClientId=self._client)]
        if len(pieces) == 1 or needs_links(solid):
            return [bullet.createCollisionShape(**_arguments(piece), physicsClientId=self._client) for piece in pieces]
        parts = [_arguments(piece) for piece in pieces]
        return [
            bullet.createCollisionShapeArray(  # Lists throughout: tuples crash it.
                shapeTypes=[part["shapeType"] for part in parts],
                radii=[part.get("radius", 1.0) for part in parts],
                halfExtents=[list(piece.half_size) for piece in pieces],
                lengths=[part.get("height", 1.0) for part in parts],
                collisionFramePositions=[list(piece.frame[0]) for piece in pieces],
                collisionFrameOrientations=[list(piece.frame[1]) for piece in pieces],
                physicsClientId=self._client,
            )
        ]


def _arguments(piece: Piece) -> dict[str, Any]:
    shape = piece.collider.shape
    if isinstance(shape, Sphere):
        return {"shapeType": bullet.GEOM_SPHERE, "radius": shape.radius}
    if isinstance(shape, Box):
        return {"shapeType": bullet.GEOM_BOX, "halfExtents": list(piece.half_size)}
    if isinstance(shape, Capsule):
        return {"shapeType": bullet.GEOM_CAPSULE, "radius": shape.radius, "height": shape.height - 2 * shape.radius}
    if isinstance(shape, Cylinder):
        return {"shapeType": bullet.GEOM_CYLINDER, "radius": shape.radius, "height": shape.height}
    assert piece.vertices is not None and piece.triangles is not None
    arguments = {"shapeType": bullet.GEOM_MESH, "vertices": piece.vertices.tolist()}
    if not isinstance(shape, ConvexHull):
        arguments |= {"indices": piece.triangles.ravel().tolist(), "flags": bullet.GEOM_CONCAVE_INTERNAL_EDGE}
    return arguments
