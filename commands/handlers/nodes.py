"""Commands for nodes."""

from typing import Any

from pydantic import ValidationError

from poseblend.commands import payloads
from poseblend.commands.fail_fast import fail_fast_validator
from poseblend.commands.handlers.merging import merged
from poseblend.commands.handlers.registry import HANDLERS, Context
from poseblend.commands.reads import characters
from poseblend.commands.reads.bodies import can_be_pushed
from poseblend.physics.bodies.specs import BodySpec
from poseblend.physics.geometry.specs import Collider
from poseblend.physics.rigid_body import RigidBody
from poseblend.physics.specs import Blast
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.animation.specs import Keyframes
from poseblend.scene.authority import Authority
from poseblend.scene.constraints.specs import Constraint
from poseblend.scene.errors import Conflict, Invalid, quoted
from poseblend.scene.graph.node import Node
from poseblend.scene.graph.pose_target import PoseTarget
from poseblend.scene.motion.specs import Motion
from poseblend.scene.network.specs import NetworkPoses
from poseblend.scene.values import IDENTITY, ORIGIN, UNIT_SCALE, describe_faults

_COLLIDERS = fail_fast_validator(tuple[Collider, ...])
_RESET = {"position": ORIGIN, "rotation": IDENTITY, "scale": UNIT_SCALE, "matrix": None}


@HANDLERS.on("create_node")
def create_node(context: Context, spec: payloads.NewNode) -> str:
    world = context.world
    node = world.scene.create_node(spec.id, spec.parent, **dict(spec.transform))
    node.transform_authority = spec.authority
    if spec.pose_target is not None:
        _add_target(node, spec.pose_target)
    if spec.body is not None:
        _add_body(world, node, dict(spec.body))
    return node.id


@HANDLERS.on("update_node", "node")
def update_node(context: Context, node: Node, patch: payloads.NodePatch) -> None:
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
        characters.refuse_in_ragdoll(node, "target")
        if patch.pose_target is None:
            node.remove_component(PoseTarget)
        elif target := node.get_component(PoseTarget):
            target.set(**_patched_pose(patch.pose_target), duration=context.glide)
        else:
            _add_target(node, patch.pose_target)
    if "body" in given:
        characters.refuse_in_ragdoll(node, "body")
        if patch.body is None:
            node.remove_component(RigidBody)
        elif body := node.get_component(RigidBody):
            body.update(**merged(body.spec, _with_checked_colliders(patch.body)))
        else:
            _add_body(world, node, merged(BodySpec(), _with_checked_colliders(patch.body)))
    _set_authority(node, authority, 0.0)


@HANDLERS.on("delete_node", "node")
def delete_node(context: Context, node: Node, body: payloads.Nothing) -> None:
    if characters.is_actor(node):
        context.world.actor(node.id).remove()
    else:
        node.remove()


@HANDLERS.on("set_authority", "node")
def set_authority(context: Context, node: Node, body: payloads.SetAuthority) -> None:
    _set_authority(node, body.authority, body.fade)


@HANDLERS.on("set_pose_target", "node")
def set_pose_target(context: Context, node: Node, body: payloads.SetPoseTarget) -> None:
    _set_pose_target(context, node, body, body.duration)


@HANDLERS.on("set_pose_targets")
def set_pose_targets(context: Context, body: payloads.SetPoseTargets) -> None:
    for node_id, pose in body.targets.items():
        _set_pose_target(context, context.world.scene.node(node_id), pose, body.duration)


@HANDLERS.on("blend", "node")
def blend(context: Context, node: Node, body: payloads.Blend) -> None:
    _body_of(node).blend(**dict(body))


@HANDLERS.on("impulse", "node")
def impulse(context: Context, node: Node, body: payloads.Impulse) -> None:
    if bone := characters.ragdoll_bone(context.world, node):
        bone[0].apply_impulse(bone[1], **dict(body))
    else:
        _body_of(node).apply_impulse(**dict(body))


@HANDLERS.on("force", "node")
def force(context: Context, node: Node, body: payloads.Force) -> None:
    duration = (context.request_seconds or None) if body.duration is None else body.duration
    if bone := characters.ragdoll_bone(context.world, node):
        bone[0].apply_force(bone[1], body.force, body.point, body.torque, duration)
    else:
        _body_of(node).apply_force(body.force, body.point, body.torque, duration)


@HANDLERS.on("blast")
def blast(context: Context, body: Blast) -> None:
    context.world.blast(**dict(body))


@HANDLERS.on("shoot")
def shoot(context: Context, body: payloads.Shoot) -> dict[str, Any]:
    world, push = context.world, [body.impulse * part for part in body.direction]
    found = world.raycast(body.origin, body.direction, body.distance, mask=body.mask, sensors=body.sensors)
    if found is not None and found.actor is not None:
        world.actor(found.actor).hit(found.bone_index, push, found.point)
    elif found is not None and can_be_pushed(world, found.node):
        _body_of(world.scene.node(found.node)).apply_impulse(push, found.point)
    return {"hit": found}


@HANDLERS.on("teleport", "node")
def teleport(context: Context, node: Node, body: payloads.Teleport) -> None:
    node.teleport(body.position, body.rotation)


@HANDLERS.on("set_clip", "node")
def set_clip(context: Context, node: Node, body: Keyframes) -> None:
    node.play(body)


@HANDLERS.on("clear_clip", "node")
def clear_clip(context: Context, node: Node, body: payloads.Nothing) -> None:
    node.play(None)


@HANDLERS.on("set_motion", "node")
def set_motion(context: Context, node: Node, body: Motion) -> None:
    node.motion = body


@HANDLERS.on("clear_motion", "node")
def clear_motion(context: Context, node: Node, body: payloads.Nothing) -> None:
    node.motion = None


@HANDLERS.on("set_constraint", "node")
def set_constraint(context: Context, node: Node, body: Constraint) -> None:
    node.constraint = body


@HANDLERS.on("clear_constraint", "node")
def clear_constraint(context: Context, node: Node, body: payloads.Nothing) -> None:
    node.constraint = None


@HANDLERS.on("network_poses", "node")
def network_poses(context: Context, node: Node, body: NetworkPoses) -> None:
    node.receive_poses(body)


@HANDLERS.on("clear_network_poses", "node")
def clear_network_poses(context: Context, node: Node, body: payloads.Nothing) -> None:
    node.receive_poses(None)


def _with_checked_colliders(patch: dict[str, Any]) -> dict[str, Any]:
    """A patch's body comes unchecked, and its colliders can be megabytes of mistakes."""
    if patch.get("colliders") is None:
        return patch
    try:
        return patch | {"colliders": _COLLIDERS.validate_python(patch["colliders"])}
    except ValidationError as error:
        raise Invalid("invalid_value", describe_faults(error.errors(), "colliders")) from None


def _patched_pose(patch: payloads.Pose | None) -> dict[str, Any]:
    if patch is None:
        return _RESET
    return {name: getattr(patch, name) or _RESET[name] for name in patch.model_fields_set}


def _set_authority(node: Node, authority: Authority, fade: float) -> None:
    becomes_blended = authority == "blended" and node.transform_authority != "blended"
    node.set_authority(authority, fade)
    # An actor's clip is there to write a target, so its nodes need not be given one by hand.
    if becomes_blended and not node.get_component(PoseTarget) and characters.is_bone(node):
        _add_target(node, payloads.Pose())


def _set_pose_target(context: Context, node: Node, pose: payloads.Pose, duration: float | None) -> None:
    characters.refuse_in_ragdoll(node, "target")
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
    characters.refuse_in_ragdoll(node, "body")
    body = node.get_component(RigidBody)
    if body is None:
        raise Conflict("body_missing", f"Node {quoted(node.id)} has no body. Give it one first.")
    return body
