"""Commands for actors."""

from poseblend.commands.handlers.merging import merged
from poseblend.commands.handlers.registry import HANDLERS, Context
from poseblend.commands.payloads import NewActor, Nothing, PlayClip, RagdollPatch
from poseblend.commands.reads.characters import required_ragdoll
from poseblend.physics.actor import Actor
from poseblend.physics.characters.specs import BoneBlend, Hit, RagdollSpec
from poseblend.scene.springs.specs import RemoveSpring, SpringSpec


@HANDLERS.on("create_actor")
def create_actor(context: Context, body: NewActor) -> str:
    options = {name: value for name, value in body if name != "asset"}
    return context.world.add_actor(context.find_asset(body.asset), **options).id


@HANDLERS.on("play", "actor")
def play(context: Context, actor: Actor, body: PlayClip) -> None:
    actor.play(**body.model_dump(exclude_unset=True))


@HANDLERS.on("blend", "actor")
def blend(context: Context, actor: Actor, body: BoneBlend) -> None:
    actor.blend(**dict(body))


@HANDLERS.on("hit", "actor")
def hit(context: Context, actor: Actor, body: Hit) -> None:
    actor.hit(**dict(body))


@HANDLERS.on("fall", "actor")
def fall(context: Context, actor: Actor, body: Nothing) -> None:
    actor.fall()


@HANDLERS.on("get_up", "actor")
def get_up(context: Context, actor: Actor, body: Nothing) -> None:
    actor.get_up()


@HANDLERS.on("add_spring", "actor")
def add_spring(context: Context, actor: Actor, body: SpringSpec) -> None:
    actor.add_spring(**dict(body))


@HANDLERS.on("remove_spring", "actor")
def remove_spring(context: Context, actor: Actor, body: RemoveSpring) -> None:
    actor.remove_spring(body.bone)


@HANDLERS.on("set_ragdoll", "actor")
def set_ragdoll(context: Context, actor: Actor, body: RagdollSpec) -> None:
    actor.ragdoll = body


@HANDLERS.on("update_ragdoll", "actor")
def update_ragdoll(context: Context, actor: Actor, body: RagdollPatch) -> None:
    actor.update_ragdoll(**merged(required_ragdoll(actor), body.model_dump(exclude_unset=True)))


@HANDLERS.on("delete_ragdoll", "actor")
def delete_ragdoll(context: Context, actor: Actor, body: Nothing) -> None:
    actor.ragdoll = None


@HANDLERS.on("delete_actor", "actor")
def delete_actor(context: Context, actor: Actor, body: Nothing) -> None:
    actor.remove()
