"""A command is its route's body, plus `op` and the node, actor or joint that it acts on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal, Union, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    FailFast,
    Tag,
    TypeAdapter,
    ValidationError,
    create_model,
)

from poseblend.commands.operations import ON_NODE_OR_ACTOR, OPERATIONS, Operation, Target
from poseblend.commands.patches import Patch
from poseblend.commands.payloads import ASSET_FIELDS
from poseblend.physics.characters.specs import sources_of
from poseblend.scene.errors import Invalid, quoted, unknown
from poseblend.scene.values import Name, Spec, describe_faults


@dataclass(frozen=True)
class Command:
    op: str
    body: Any
    kind: Target | None = None
    target: str = ""

    @property
    def is_patch(self) -> bool:
        """Whether what it leaves out stays as it is, instead of taking a default."""
        adjusts = self.op == "play" and "clip" not in self.body.model_fields_set and self.body.clip_from is None
        return isinstance(self.body, Patch) or adjusts

    @property
    def assets(self) -> dict[str, str]:
        """Those that it names, each with the field that it is in."""
        named = {name: field for field in ASSET_FIELDS if (name := getattr(self.body, field, None))}
        specs = {"clips" if "controller" in self.op else "get_up_clips": self.body}
        if self.op == "create_actor":
            specs = {"ragdoll": self.body.ragdoll, "controller": self.body.controller}
        return {source: field for field, spec in specs.items() for source in sources_of(spec)} | named

    def to_json(self) -> dict[str, Any]:
        """With every default filled in, so that a later release reads it as this one does."""
        fields = self.body.model_dump(mode="json", exclude_unset=self.is_patch)
        return {"op": self.op, **({self.kind: self.target} if self.kind else {}), **fields}


def _variants(operation: Operation) -> dict[str, type[Spec]]:
    """The bodies that an operation takes, by the tag that tells them from all others."""
    tag = operation.name if operation.target == "actor" else operation.op
    if isinstance(operation.body, type):
        return {tag: operation.body}
    return {f"{tag}_{body.model_fields['type'].default}": body for body in get_args(get_args(operation.body)[0])}


_TAGS = {tag: (operation, body) for operation in OPERATIONS for tag, body in _variants(operation).items()}


def _tag_of(value: Any) -> str:
    op = str(value.get("op"))
    if op in ON_NODE_OR_ACTOR and "actor" in value:
        return f"{op}_actor"
    return op if op in _TAGS else f"{op}_{value.get('type')}"


def _known(value: Any) -> Any:
    if not isinstance(value, Mapping) or "op" not in value:
        raise ValueError("a command is an object with an 'op', such as {'op': 'fall', 'actor': 'hero'}")
    ops = [operation.op for operation in OPERATIONS]
    if value["op"] in ("step", "snapshot", "restore", "run", "pause"):
        raise ValueError(f"{value['op']!r} cannot be in a batch of commands; use its own route")
    if value["op"] in ("raycast", "raycasts", "sphere_cast", "overlap"):
        raise ValueError(
            f"{value['op']!r} cannot be in a batch of commands; use its own route, or give it as the 'type' of a "
            "message on a stream or of one of a step's 'queries'"
        )
    if value["op"] not in ops:
        raise ValueError(unknown("op", value["op"], ops).message.rstrip("."))
    if _tag_of(value) not in _TAGS:
        types = [body.model_fields["type"].default for operation, body in _TAGS.values() if operation.op == value["op"]]
        raise ValueError(f"its type must be one of {types}, and is {quoted(value.get('type'))}")
    return value


def _as_command(operation: Operation, body: type[Spec]) -> Callable[[Any], Command]:
    names = tuple(body.model_fields)

    def convert(model: Any) -> Command:
        fields = {name: getattr(model, name) for name in names}
        plain = body.model_construct(model.model_fields_set & fields.keys(), **fields)
        return Command(
            operation.op, plain, operation.target, getattr(model, operation.target) if operation.target else ""
        )

    return convert


def _member(tag: str, operation: Operation, body: type[Spec]) -> Any:
    fields: dict[str, Any] = {"op": (Literal[operation.op], ...)} | (
        {operation.target: (Name, ...)} if operation.target else {}
    )
    model = create_model(
        tag.title().replace("_", "") + "Command", __base__=body, __doc__=f"{operation.summary}.", **fields
    )
    return Annotated[model, AfterValidator(_as_command(operation, body)), Tag(tag)]


if TYPE_CHECKING:
    AnyCommand = Command
else:  # As a field, this takes a command's JSON and gives a `Command`.
    _members = tuple(_member(tag, *variant) for tag, variant in _TAGS.items())
    AnyCommand = Annotated[Union[_members], Discriminator(_tag_of), BeforeValidator(_known)]  # noqa: UP007

Commands = Annotated[list[AnyCommand], FailFast()]
_commands = TypeAdapter(Commands)


def tidy_fault(fault: Mapping[str, Any]) -> dict[str, Any]:
    """One of pydantic's errors, without the tag that follows a command's index in its place."""
    place = fault["loc"]
    kept = [
        part
        for before, part in zip((None, *place), place, strict=False)
        if not (isinstance(before, int) and part in _TAGS)
    ]
    return {**fault, "loc": kept}


def parse_commands(values: Any) -> list[Command]:
    try:
        return _commands.validate_python(values)
    except ValidationError as error:
        faults = [tidy_fault(fault) for fault in error.errors()]
        index = {"index": faults[0]["loc"][0]} if faults[0]["loc"] else {}
        raise Invalid("invalid_value", describe_faults(faults, "commands"), **index) from None
