"""Answering queries."""

from typing import Any

from poseblend.physics.queries.specs import Overlap, Ray, SphereCast
from poseblend.physics.world import PhysicsWorld
from poseblend.service.requests import Rays


def answer_query(world: PhysicsWorld, query: Ray | Overlap | Rays) -> dict[str, Any]:
    if isinstance(query, Rays):
        return {"hits": world.raycast_many(query.rays)}
    fields = {name: value for name, value in query if name != "type"}
    if isinstance(query, Overlap):
        return {"hits": world.overlap(**fields)}
    return {"hit": (world.sphere_cast if isinstance(query, SphereCast) else world.raycast)(**fields)}
