"""Rigid bodies."""

from typing import NamedTuple

from poseblend.physics.bodies.records import DYNAMIC
from poseblend.physics.bodies.specs import GROUND
from poseblend.physics.world import PhysicsWorld


class GeometrySize(NamedTuple):
    colliders: int
    vertices: int


def can_be_pushed(world: PhysicsWorld, node_id: str) -> bool:
    """Of a body that a query found."""
    if node_id == GROUND:
        return False
    body = world._simulation.bodies.row(world.scene.node(node_id)._row)
    return bool(body["type"] == DYNAMIC or body["carried"])


def geometry_size(world: PhysicsWorld) -> GeometrySize:
    """Of all its rigid bodies. A mesh counts its triangles instead, if it has more of those."""
    shapes = [each.shape for spec in world._simulation.bodies.table.specs.values() for each in spec.colliders]
    vertices = 0
    for shape in shapes:
        if shape.type == "height_field":
            vertices += len(shape.heights) * len(shape.heights[0])
        elif shape.type == "mesh":
            vertices += max(len(shape.vertices), len(shape.triangles))
        elif shape.type == "convex_hull":
            vertices += len(shape.points)
    return GeometrySize(len(shapes), vertices)
