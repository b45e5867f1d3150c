"""The reads of nodes, actors and joints, by the names that commands and routes have for them."""

from collections.abc import Callable, Mapping

from poseblend.commands.reads import actors, characters, joints, nodes
from poseblend.commands.reads.pages import Page, page
from poseblend.physics.world import PhysicsWorld

View = Mapping[str, object]

VIEWS: dict[str, Callable[[PhysicsWorld, str], View]] = {
    "node": nodes.node_view,
    "actor": actors.actor_view,
    "joint": PhysicsWorld.joint,
    "ragdoll": actors.ragdoll_view,
    "controller": actors.controller_view,
}
_NUMBERED = {"node": nodes.numbered_nodes, "actor": characters.numbered_actors, "joint": joints.numbered_joints}


def list_page(world: PhysicsWorld, kind: str, cursor: int, limit: int) -> Page[View]:
    """Actors are listed without their bones."""
    view = actors.actor_summary if kind == "actor" else VIEWS[kind]
    return page(_NUMBERED[kind](world), lambda name: view(world, name), cursor, limit)
