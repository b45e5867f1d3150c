"""Actors as plain data."""

from typing import Any, NotRequired, TypedDict

import numpy as np

from poseblend.commands.reads import characters
from poseblend.commands.reads.poses import PoseView
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.maths.poses import POSITION, ROTATION, SCALE


class ActorSummary(TypedDict):
    id: str
    asset: str
    state: str
    clip: str | int | None
    time: float
    height: float
    position: list[float]
    heading: float
    has_ragdoll: bool
    has_controller: bool


class BoneView(PoseView):
    index: int
    node: str
    name: str | None
    parent: int | None
    role: str | None
    has_body: bool
    physics_weight: NotRequired[float]
    strength: NotRequired[float]
    pin: NotRequired[float]


class SpringView(TypedDict):
    bone: int
    name: str | None
    bones: list[int]
    spec: dict[str, Any] | None


class ActorView(ActorSummary):
    playback: dict[str, Any]
    layers: list[dict[str, Any]]
    order: characters.OrderView | None
    mass: float | None
    warnings: list[str]
    bones: list[BoneView]
    springs: list[SpringView]


def actor_summary(world: PhysicsWorld, actor_id: str) -> ActorSummary:
    actor = world.actor(actor_id)
    return {
        "id": actor_id,
        "asset": actor.asset.id,
        "state": actor.state,
        "clip": actor.clip,
        "time": actor.time,
        "height": actor.height,
        "position": actor.position.tolist(),
        "heading": actor.heading,
        "has_ragdoll": actor.ragdoll is not None,
        "has_controller": actor.controller is not None,
    }


def actor_view(world: PhysicsWorld, actor_id: str) -> ActorView:
    actor = world.actor(actor_id)
    asset, controls = actor.asset, actor.controls()
    roles, parents = {bone: role for role, bone in actor.roles.items()}, asset.tree.parents.tolist()
    present = np.flatnonzero(characters.bone_rows(actor) >= 0).tolist()
    bones: list[BoneView] = []
    for index, values in zip(present, actor.poses().tolist(), strict=True):
        bone: BoneView = {
            "index": index,
            "node": f"{actor_id}.{index}",
            "name": asset.names[index],
            "parent": parents[index] if parents[index] >= 0 else None,
            "role": roles.get(index),
            "has_body": index in controls,
            "position": values[POSITION],
            "rotation": values[ROTATION],
            "scale": values[SCALE],
        }
        if own := controls.get(index):
            bone["physics_weight"], bone["strength"], bone["pin"] = own["physics_weight"], own["strength"], own["pin"]
        bones.append(bone)
    return {
        **actor_summary(world, actor_id),
        "playback": characters.playback(actor).model_dump(mode="json", exclude={"fade"}),
        "layers": [each.model_dump(mode="json", exclude={"fade"}) for each in characters.layer_playbacks(actor)],
        "order": characters.order_of(actor),
        "mass": actor.ragdoll.mass if actor.ragdoll else None,
        "warnings": actor.warnings,
        "bones": bones,
        "springs": [
            {
                "bone": each.bone,
                "name": each.name,
                "bones": list(each.bones),
                "spec": each.spec.model_dump(mode="json") if each.spec else None,
            }
            for each in actor.springs
        ],
    }


def ragdoll_view(world: PhysicsWorld, actor_id: str) -> dict[str, Any]:
    return characters.required_ragdoll(world.actor(actor_id)).model_dump(mode="json")


def controller_view(world: PhysicsWorld, actor_id: str) -> dict[str, Any]:
    return characters.required_controller(world.actor(actor_id)).model_dump(mode="json")
