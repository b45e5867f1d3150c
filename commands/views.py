"""A world, its parts and its assets as plain data. Reading changes nothing."""

import heapq
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from poseblend.physics.characters.building.completion import warnings_about
from poseblend.physics.rigid_body import RigidBody
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.anatomy.figure import figure_of, natural_scale
from poseblend.scene.assets.asset import Asset
from poseblend.scene.graph.pose_target import PoseTarget
from poseblend.scene.kernel import Array

View = dict[str, Any]


def summary(world: PhysicsWorld) -> View:
    return {"step": world.step_count, "time": world.time, "checksum": world.checksum()}


def pose(values: list[float]) -> View:
    return {"position": values[:3], "rotation": values[3:7], "scale": values[7:]}


def poses(world: PhysicsWorld, rows: Array) -> View:
    graph = world._simulation.scene.graph
    return dict(zip(map(graph.id_of, rows.tolist()), map(pose, graph.world_poses(rows).tolist()), strict=True))


def rows_of(world: PhysicsWorld, node_ids: Iterable[str] | None) -> Array:
    graph = world._simulation.scene.graph
    return (
        graph.nodes.live() if node_ids is None else np.array([graph.row_of(each) for each in node_ids], dtype=np.int64)
    )


def node(world: PhysicsWorld, node_id: str) -> View:
    found, graph = world.scene.node(node_id), world._simulation.scene.graph
    target, body, parent = found.get_component(PoseTarget), found.get_component(RigidBody), found.parent
    view: View = {
        "id": node_id,
        "parent": parent and parent.id,
        "authority": found.transform_authority,
        "transform": pose(graph.nodes[found._row]["local"].tolist()),
        "world": pose(graph.fresh(found._row)["world"].tolist()),
        "pose_target": target and pose([*target.position, *target.rotation, *target.scale]),
        "body": None,
        "motion": found.motion and found.motion.model_dump(mode="json"),
        "constraint": found.constraint and found.constraint.model_dump(mode="json"),
    }
    if body:
        solved = {"position": body.position.tolist(), "rotation": body.rotation.tolist(), "sleeping": body.sleeping}
        view["body"] = body.spec.model_dump(mode="json") | solved | {"mass": body.mass}
    return view


def joint(world: PhysicsWorld, joint_id: str) -> View:
    return world.joint(joint_id)


def actor_summary(world: PhysicsWorld, actor_id: str) -> View:
    found = world.actor(actor_id)
    return {
        "id": actor_id,
        "asset": found.asset.id,
        "state": found.state,
        "clip": found.clip,
        "time": found.time,
        "height": found.height,
        "has_ragdoll": found.ragdoll is not None,
    }


def actor(world: PhysicsWorld, actor_id: str) -> View:
    found = world.actor(actor_id)
    asset, controls, roles = found.asset, found.controls(), {bone: role for role, bone in found.roles.items()}
    present = np.flatnonzero(world._simulation.scene.actors.bone_rows(found.node._row) >= 0).tolist()
    bones = [
        {
            "index": index,
            "node": f"{actor_id}.{index}",
            "name": asset.names[index],
            "parent": _parent(asset, index),
            "role": roles.get(index),
            "has_body": index in controls,
            **pose(values),
            **controls.get(index, {}),
        }
        for index, values in zip(present, found.poses().tolist(), strict=True)
    ]
    built = world._simulation.ragdolls.table.spec_of(found.node._row)
    playback = (built and built.resume) or world._simulation.scene.actors.playing(found.node._row)
    return actor_summary(world, actor_id) | {
        "playback": playback.model_dump(mode="json", exclude={"fade"}),  # Of a fallen one, what it will go on with.
        "mass": found.ragdoll and found.ragdoll.mass,
        "warnings": found.warnings,
        "bones": bones,
    }


def ragdoll(world: PhysicsWorld, actor_id: str) -> View:
    return world._simulation.ragdolls.built(world.actor(actor_id).node._row).spec.model_dump(mode="json")


def page(keys: Mapping[int, Any], view: Callable[[Any], View], cursor: int, limit: int) -> View:
    """`keys` go by numbers that they keep, so that a deletion between two pages makes the second miss nothing."""
    numbers = heapq.nsmallest(limit + 1, (number for number in keys if number >= cursor))
    return {
        "items": [view(keys[number]) for number in numbers[:limit]],
        "next": str(numbers[limit]) if len(numbers) > limit else None,
    }


def asset(found: Asset) -> View:
    figure = figure_of(found.upright)
    return {
        "id": found.id,
        "format": found.format,
        "up_axis": found.up_axis,
        "height": figure.height * natural_scale(found),
        "inferred": found.inferred,
        "roles": figure.roles,
        "warnings": warnings_about(found.upright, natural_scale(found)),
        "nodes": [
            {"index": index, "name": name, "parent": _parent(found, index)} for index, name in enumerate(found.names)
        ],
        "clips": [
            {"index": index, "name": clip.name, "duration": clip.duration} for index, clip in enumerate(found.clips)
        ],
    }


def asset_pose(found: Asset, clip: str | None, time: float) -> View:
    positions, rotations = found.pose(clip, time)
    rows = zip(found.names, positions.tolist(), rotations.tolist(), strict=True)
    return {
        "nodes": [
            {"index": index, "name": name, "position": p, "rotation": q} for index, (name, p, q) in enumerate(rows)
        ]
    }


def _parent(found: Asset, index: int) -> int | None:
    return int(found.tree.parents[index]) if found.tree.parents[index] >= 0 else None
