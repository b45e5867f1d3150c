"""Actors as plain data."""

from typing import Any, NotRequired, TypedDict

from poseblend.commands.reads import characters
from poseblend.commands.reads.poses import PoseView
from poseblend.physics.actor import Actor
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.derived import per_asset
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
    return _summary(world.actor(actor_id))


def _summary(actor: Actor) -> ActorSummary:
    return {
        "id": actor.id,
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
    blanks, rows = _blank_bones(asset), characters.bone_rows(actor).tolist()
    present = [blank for blank, row in zip(blanks, rows, strict=True) if row >= 0]
    bones: list[BoneView] = []
    for blank, values in zip(present, actor.poses().tolist(), strict=True):
        bone = blank.copy()
        bone["node"] = actor_id + bone["node"]
        bone["position"], bone["rotation"], bone["scale"] = values[POSITION], values[ROTATION], values[SCALE]
        if own := controls.get(bone["index"]):
            bone["has_body"] = True
            bone["physics_weight"], bone["strength"], bone["pin"] = own["physics_weight"], own["strength"], own["pin"]
        bones.append(bone)
    return {
        **_summary(actor),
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


@per_asset
def _blank_bones(asset: Asset) -> list[BoneView]:
    """What all its actors have in common. Each `node` lacks the actor's id."""
    roles = {bone: role for role, bone in figure_of(asset.upright).roles.items()}
    return [
        {
            "index": index,
            "node": f".{index}",
            "name": name,
            "parent": parent if parent >= 0 else None,
            "role": roles.get(index),
            "has_body": False,
            "position": [],
            "rotation": [],
            "scale": [],
        }
        for index, (name, parent) in enumerate(zip(asset.names, asset.tree.parents.tolist(), strict=True))
    ]


def ragdoll_view(world: PhysicsWorld, actor_id: str) -> dict[str, Any]:
    return characters.required_ragdoll(world.actor(actor_id)).model_dump(mode="json")


def controller_view(world: PhysicsWorld, actor_id: str) -> dict[str, Any]:
    return characters.required_controller(world.actor(actor_id)).model_dump(mode="json")
