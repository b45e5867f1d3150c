"""Commands for actors."""

from typing import Any

from poseblend.commands.handlers.merging import merged
from poseblend.commands.handlers.registry import HANDLERS, Context
from poseblend.commands.payloads import ASSET_FIELDS, ControllerPatch, NewActor, Nothing, PlayClip, RagdollPatch
from poseblend.commands.reads.characters import required_controller, required_ragdoll
from poseblend.physics.actor import Actor
from poseblend.physics.characters.controller.specs import ControllerSpec, Jump, Move, PlaceActor
from poseblend.physics.characters.specs import BoneBlend, Fall, Hit, RagdollSpec, with_sources
from poseblend.scene.animation.specs import StopLayer
from poseblend.scene.springs.specs import RemoveSpring, SpringSpec


def _with_assets(context: Context, fields: dict[str, Any]) -> dict[str, Any]:
    """A command names an asset by its id, which Python's calls would take for a path."""
    fields |= {
        name: with_sources(fields[name], context.find_asset) for name in ("ragdoll", "controller") if name in fields
    }
    return fields | {name: context.find_asset(fields[name]) for name in ASSET_FIELDS if fields.get(name)}


@HANDLERS.on("create_actor")
def create_actor(context: Context, body: NewActor) -> str:
    return context.world.add_actor(**_with_assets(context, vars(body).copy())).id


@HANDLERS.on("play", "actor")
def play(context: Context, actor: Actor, body: PlayClip) -> None:
    actor.play(**_with_assets(context, body.model_dump(exclude_unset=True)))


@HANDLERS.on("stop", "actor")
def stop(context: Context, actor: Actor, body: StopLayer) -> None:
    actor.stop(**dict(body))


@HANDLERS.on("blend", "actor")
def blend(context: Context, actor: Actor, body: BoneBlend) -> None:
    actor.blend(**dict(body))


@HANDLERS.on("hit", "actor")
def hit(context: Context, actor: Actor, body: Hit) -> None:
    actor.hit(**dict(body))


@HANDLERS.on("fall", "actor")
def fall(context: Context, actor: Actor, body: Fall) -> None:
    actor.fall(body.protect)


@HANDLERS.on("get_up", "actor")
def get_up(context: Context, actor: Actor, body: Nothing) -> None:
    actor.get_up()


@HANDLERS.on("set_controller", "actor")
def set_controller(context: Context, actor: Actor, body: ControllerSpec) -> None:
    actor.controller = with_sources(body, context.find_asset)


@HANDLERS.on("update_controller", "actor")
def update_controller(context: Context, actor: Actor, body: ControllerPatch) -> None:
    patch = with_sources(body.model_dump(exclude_unset=True), lambda source: context.find_asset(str(source)))
    actor.controller = {**dict(required_controller(actor)), **merged(required_controller(actor), patch)}


@HANDLERS.on("delete_controller", "actor")
def delete_controller(context: Context, actor: Actor, body: Nothing) -> None:
    actor.controller = None


@HANDLERS.on("move", "actor")
def move(context: Context, actor: Actor, body: Move) -> None:
    actor.move(**dict(body))


@HANDLERS.on("jump", "actor")
def jump(context: Context, actor: Actor, body: Jump) -> None:
    actor.jump(body.speed)


@HANDLERS.on("teleport", "actor")
def teleport(context: Context, actor: Actor, body: PlaceActor) -> None:
    actor.teleport(**dict(body))


@HANDLERS.on("add_spring", "actor")
def add_spring(context: Context, actor: Actor, body: SpringSpec) -> None:
    actor.add_spring(**dict(body))


@HANDLERS.on("remove_spring", "actor")
def remove_spring(context: Context, actor: Actor, body: RemoveSpring) -> None:
    actor.remove_spring(body.bone)


@HANDLERS.on("set_ragdoll", "actor")
def set_ragdoll(context: Context, actor: Actor, body: RagdollSpec) -> None:
    actor.ragdoll = with_sources(body, context.find_asset)


@HANDLERS.on("update_ragdoll", "actor")
def update_ragdoll(context: Context, actor: Actor, body: RagdollPatch) -> None:
    patch = with_sources(body.model_dump(exclude_unset=True), lambda source: context.find_asset(str(source)))
    actor.update_ragdoll(**merged(required_ragdoll(actor), patch))


@HANDLERS.on("delete_ragdoll", "actor")
def delete_ragdoll(context: Context, actor: Actor, body: Nothing) -> None:
    actor.ragdoll = None


@HANDLERS.on("delete_actor", "actor")
def delete_actor(context: Context, actor: Actor, body: Nothing) -> None:
    actor.remove()
