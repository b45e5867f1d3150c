"""The table of handlers. There is exactly one for each operation."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from poseblend.commands.command import Command
from poseblend.commands.operations import Operation, Target
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.assets.asset import Asset

# It takes the context, then the `Node`, `Actor` or joint id that its operation names (if any), and then the body.
# One that makes something gives its id, and one that finds something gives its whole result.
Outcome = str | dict[str, Any] | None
Handler = TypeVar("Handler", bound=Callable[..., Outcome])


@dataclass(frozen=True)
class Context:
    world: PhysicsWorld
    find_asset: Callable[[str], Asset]
    request_seconds: float  # How long the step request lasts that the command came in, or 0.

    @property
    def glide(self) -> float:
        """Seconds for a target that is given no duration."""
        return self.request_seconds if self.request_seconds > self.world.dt else 0.0


_SUBJECTS: dict[Target, Callable[[PhysicsWorld, str], Any]] = {
    "node": lambda world, name: world.scene.node(name),
    "actor": PhysicsWorld.actor,
    "joint": lambda world, name: name,
}


class Registry:
    def __init__(self) -> None:
        self._handlers: dict[tuple[str, Target | None], Callable[..., Outcome]] = {}

    def on(self, op: str, target: Target | None = None) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            if (op, target) in self._handlers:
                raise TypeError(f"The operation {_names([(op, target)])} has two handlers. Remove one.")
            self._handlers[op, target] = handler
            return handler

        return register

    def check(self, operations: Iterable[Operation]) -> None:
        """Raise unless the handlers are exactly those of `operations`."""
        wanted = {(operation.op, operation.target) for operation in operations}
        if missing := wanted - self._handlers.keys():
            raise TypeError(f"There is no handler for {_names(missing)}. Add one in commands/handlers.")
        if spare := self._handlers.keys() - wanted:
            raise TypeError(f"There is no operation for the handler of {_names(spare)}. Add it to OPERATIONS.")

    def handle(self, context: Context, command: Command) -> Outcome:
        handler = self._handlers[command.op, command.kind]
        if command.kind is None:
            return handler(context, command.body)
        return handler(context, _SUBJECTS[command.kind](context.world, command.target), command.body)


def _names(keys: Iterable[tuple[str, Target | None]]) -> str:
    return ", ".join(sorted(f"{op!r} on {target or 'world'}s" for op, target in keys))


HANDLERS = Registry()
