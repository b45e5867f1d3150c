"""A world as a whole: where it is in time, and whether it has changed."""

from typing import TypedDict

from poseblend.commands.reads import characters
from poseblend.physics.world import PhysicsWorld


class Moment(TypedDict):
    step: int
    time: float
    checksum: str


def moment(world: PhysicsWorld) -> Moment:
    return {"step": world.step_count, "time": world.time, "checksum": world.checksum()}


def state_revision(world: PhysicsWorld) -> tuple[int, int]:
    """Changes with every step and every edit."""
    return world.step_count, world._simulation.scene.graph.journal.edits


def node_revision(world: PhysicsWorld) -> int:
    """Changes when a node comes, goes or gets another parent."""
    return world._simulation.scene.graph.nodes.revision


def structure_revision(world: PhysicsWorld) -> tuple[int, int, int]:
    """Changes with `node_revision`, and when a body or a ragdoll comes, goes or is rebuilt."""
    return node_revision(world), world._simulation.bodies.table.revision, characters.revision(world)
