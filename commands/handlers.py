"""What each command does, in terms of the Python API."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from poseblend.commands import payloads
from poseblend.commands.command import Command
from poseblend.physics.actor import Actor
from poseblend.physics.bodies.specs import BodySpec
from poseblend.physics.rigid_body import RigidBody
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.assets.asset import Asset
from poseblend.scene.errors import Conflict, Invalid, quoted
from poseblend.scene.graph.node import Node
from poseblend.scene.graph.pose_target import PoseTarget
from poseblend.scene.values import IDENTITY, ORIGIN, UNIT_SCALE

_RESET = {"position": ORIGIN, "rotation": IDENTITY, "scale": UNIT_SCALE, "matrix": None}


@dataclass(frozen=True)
class Context:
    world: PhysicsWorld
    find_asset: Callable[[str], Asset]
    request_seconds: float  # How long the step request lasts that the command came in, or 0.

    @property
    def glide(self) -> float:
        """Seconds for a target that is given no duration."""
        return self.request_seconds if self.request_seconds > self.world.dt else 0.0


def handle(context: Context, command: Command) -> str | None:
    """Gives the id of what the command made."""
    world, op, body = context.world, command.op, command.body
    if command.kind == "node":
        _on_node(context, op, world.scene.node(command.target), body)
    elif command.kind == "actor":
        _on_actor(op, world.actor(command.target), body)
    elif op == "update_joint":
        old = world._simulation.joints.table.specs[world._simulation.joints.row_of(command.target)]
        world.update_joint(command.target, **_merged(old, body.model_dump(exclude_unset=True)))
    elif op == "delete_joint":
        world.remove_joint(command.target)
    elif op == "set_pose_targets":
        for node_id, pose in body.targets.items():
            _set_pose_target(context, world.scene.node(node_id), pose, body.duration)
    elif op == "create_joint":
        return world.add_joint(body)
    elif op == "create_actor":
        return world.add_actor(
            context.find_asset(body.asset), **{name: value for name, value in body if name != "asset"}
        ).id
    else:
        return _create_node(world, body).id
    return None


def _on_node(context: Context, op: str, node: Node, body: Any) -> None:
    world = context.world
    match op:
        case "update_node":
            _update_node(context, node, body)
        case "delete_node" if node._row in world._simulation.scene.actors.table.by_node:
            Actor(world, node).remove()
        case "delete_node":
            node.remove()
        case "set_authority":
            _set_authority(world, node, body.authority, body.fade)
        case "set_pose_target":
            _set_pose_target(context, node, body, body.duration)
        case "blend":
            _body_of(node).blend(**dict(body))
        case "impulse":
            _body_of(node).apply_impulse(**dict(body))
        case "force":
            duration = (context.request_seconds or None) if body.duration is None else body.duration
            _body_of(node).apply_force(body.force, body.point, body.torque, duration)
        case "teleport":
            node.teleport(body.position, body.rotation)
        case "set_clip" | "clear_clip":
            node.play(body if op == "set_clip" else None)
        case "set_motion" | "clear_motion":
            node.motion = body if op == "set_motion" else None
        case "set_constraint" | "clear_constraint":
            node.constraint = body if op == "set_constraint" else None
        case _:
            node.receive_poses(body if op == "network_poses" else None)


def _on_actor(op: str, actor: Actor, body: Any) -> None:
    match op:
        case "play":
            actor.play(**body.model_dump(exclude_unset=True))
        case "blend":
            actor.blend(**dict(body))
        case "hit":
            actor.hit(**dict(body))
        case "fall":
            actor.fall()
        case "get_up":
            actor.get_up()
        case "set_ragdoll" | "delete_ragdoll":
            actor.ragdoll = body if op == "set_ragdoll" else None
        case _:
            actor.remove()


def _create_node(world: PhysicsWorld, spec: payloads.NewNode) -> Node:
    node = world.scene.create_node(spec.id, spec.parent, **dict(spec.transform))
    node.transform_authority = spec.authority
    if spec.pose_target is not None:
        _add_target(node, spec.pose_target)
    if spec.body is not None:
        _add_body(world, node, dict(spec.body))
    return node


def _update_node(context: Context, node: Node, patch: payloads.NodePatch) -> None:
    world, given = context.world, patch.model_fields_set
    authority = patch.authority or ("manual" if "authority" in given else node.transform_authority)
    if "parent" in given:
        node.set_parent(patch.parent, patch.keep_world)
    if authority == "manual":  # Either way round, one patch can both move a node and hand it over.
        node.transform_authority = authority
    if "transform" in given:
        if node.transform_authority != "manual":
            raise Conflict(
                "authority_conflict",
                f"The transform of {quoted(node.id)} is owned by {node.transform_authority!r}. "
                "Teleport the node, or set its authority to 'manual'.",
                owner=node.transform_authority,
            )
        node.transform.set(**_patched_pose(patch.transform))
    if "pose_target" in given:
        node._refuse_in_ragdoll("target")
        if patch.pose_target is None:
            node.remove_component(PoseTarget)
        elif target := node.get_component(PoseTarget):
            target.set(**_patched_pose(patch.pose_target), duration=context.glide)
        else:
            _add_target(node, patch.pose_target)
    if "body" in given:
        node._refuse_in_ragdoll("body")
        if patch.body is None:
            node.remove_component(RigidBody)
        elif body := node.get_component(RigidBody):
            body.update(**_merged(body.spec, patch.body))
        else:
            _add_body(world, node, _merged(BodySpec(), patch.body))
    _set_authority(world, node, authority, 0.0)


def _patched_pose(patch: payloads.Pose | None) -> dict[str, Any]:
    if patch is None:
        return _RESET
    return {name: getattr(patch, name) or _RESET[name] for name in patch.model_fields_set}


def _merged(spec: Any, patch: dict[str, Any]) -> dict[str, Any]:
    """The fields that a merge patch changes, with their new values."""
    changes = {}
    for name, value in patch.items():
        field = type(spec).model_fields.get(name)
        if field is None:
            raise Invalid(
                "invalid_value",
                f"There is no field {quoted(name)} here. There are: {', '.join(type(spec).model_fields)}.",
            )
        if isinstance(value, dict):
            old = getattr(spec, name)
            value = {
                key: each
                for key, each in {**(vars(old) if hasattr(old, "model_dump") else {}), **value}.items()
                if each is not None
            }
        changes[name] = field.default if value is None and not field.is_required() else value
    return changes


def _set_authority(world: PhysicsWorld, node: Node, authority: Any, fade: float) -> None:
    becomes_blended = authority == "blended" and node.transform_authority != "blended"
    node.set_authority(authority, fade)
    # An actor's clip is there to write a target, so its nodes need not be given one by hand.
    if becomes_blended and not node.get_component(PoseTarget) and world._simulation.scene.actors.owner_of(node._row):
        _add_target(node, payloads.Pose())


def _set_pose_target(context: Context, node: Node, pose: payloads.Pose, duration: float | None) -> None:
    node._refuse_in_ragdoll("target")
    target = node.get_component(PoseTarget)
    if target is None and not duration:
        _add_target(node, pose)
    else:
        target = target or _add_target(node, payloads.Pose())
        target.set(pose.position, pose.rotation, pose.scale, context.glide if duration is None else duration)


def _add_target(node: Node, pose: payloads.Pose) -> PoseTarget:
    return node.add_component(
        PoseTarget(
            *(getattr(pose, name) or getattr(node.transform, name) for name in ("position", "rotation", "scale"))
        )
    )


def _add_body(world: PhysicsWorld, node: Node, fields: dict[str, Any]) -> None:
    node.add_component(RigidBody(**fields))
    world.add_body(node)


def _body_of(node: Node) -> RigidBody:
    node._refuse_in_ragdoll("body")
    body = node.get_component(RigidBody)
    if body is None:
        raise Conflict("body_missing", f"Node {quoted(node.id)} has no body. Give it one first.")
    return body
