"""Applying commands, all or nothing."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from poseblend.commands.command import Command, parse_commands
from poseblend.commands.handlers import HANDLERS, Context
from poseblend.commands.reads.control import transaction
from poseblend.commands.reads.entities import VIEWS
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.mannequin import mannequin
from poseblend.scene.assets.options import MANNEQUIN
from poseblend.scene.collection import without_collection
from poseblend.scene.errors import PoseblendError, unknown

FindAsset = Callable[[str], Asset]
Results = Literal["none", "short", "full"]


def apply_commands(
    world: PhysicsWorld, commands: Iterable[Mapping[str, Any]], assets: Mapping[str, Asset] | None = None
) -> list[Any]:
    """Apply commands as the server takes them, all or nothing, and give their results.

    `assets` holds what `asset` and `clip_from` may name, besides the mannequin.
    """
    known = {MANNEQUIN: mannequin(), **(assets or {})}

    def find_asset(name: str) -> Asset:
        if name not in known:
            raise unknown("asset", name, known)
        return known[name]

    return apply(world, parse_commands(list(commands)), find_asset, results="full")


def apply(
    world: PhysicsWorld, commands: list[Command], find_asset: FindAsset, steps: int = 0, results: Results = "none"
) -> list[Any]:
    """`steps` is the length of the step request that the commands came in. An error carries the command's index."""
    context, given = Context(world, find_asset, steps * world.dt), []
    with without_collection(), transaction(world):
        for index, command in enumerate(commands):
            try:
                made = HANDLERS.handle(context, command)
            except PoseblendError as error:
                error.details["index"] = index
                raise
            if results != "none":
                given.append(made if isinstance(made, dict) else _result(world, command, made, results))
    return given


def _result(world: PhysicsWorld, command: Command, made: str | None, results: Results) -> Any:
    """What the command acted on, as it now is."""
    subject, (verb, _, noun) = made or command.target, command.op.partition("_")
    if not subject or (verb == "delete" and noun == command.kind):
        return {"id": subject, "deleted": True} if subject else {}
    if results == "short":
        return {"id": subject}
    return VIEWS[noun if noun in ("ragdoll", "controller") and verb != "delete" else command.kind or noun](
        world, subject
    )
