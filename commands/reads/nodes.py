"""Nodes as plain data."""

from collections.abc import Mapping
from typing import Any, TypedDict

from poseblend.commands.reads.poses import PoseView, pose_view
from poseblend.physics.rigid_body import RigidBody
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.graph.pose_target import PoseTarget


class NodeView(TypedDict):
    id: str
    parent: str | None
    authority: str
    transform: PoseView
    world: PoseView
    pose_target: PoseView | None
    body: dict[str, Any] | None
    motion: dict[str, Any] | None
    constraint: dict[str, Any] | None


def node_view(world: PhysicsWorld, node_id: str) -> NodeView:
    node, graph = world.scene.node(node_id), world._simulation.scene.graph
    target, body, parent = node.get_component(PoseTarget), node.get_component(RigidBody), node.parent
    return {
        "id": node_id,
        "parent": parent.id if parent else None,
        "authority": node.transform_authority,
        "transform": pose_view(graph.nodes[node._row]["local"].tolist()),
        "world": pose_view(graph.fresh(node._row)["world"].tolist()),
        "pose_target": pose_view([*target.position, *target.rotation, *target.scale]) if target else None,
        "body": _body_view(body) if body else None,
        "motion": node.motion.model_dump(mode="json") if node.motion else None,
        "constraint": node.constraint.model_dump(mode="json") if node.constraint else None,
    }


def numbered_nodes(world: PhysicsWorld) -> Mapping[int, str]:
    """Each id, by a number that it keeps for as long as it exists."""
    return world._simulation.scene.graph.nodes.specs


def _body_view(body: RigidBody) -> dict[str, Any]:
    solved = {"position": body.position.tolist(), "rotation": body.rotation.tolist(), "sleeping": body.sleeping}
    return body.spec.model_dump(mode="json") | solved | {"mass": body.mass}
