"""Routes for nodes, joints and actors: one for each command, and those that read them."""

import inspect
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response

from poseblend.commands.command import Command
from poseblend.commands.operations import OPERATIONS, Operation
from poseblend.physics.characters.controller.specs import ControllerSpec
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.scene.values import Checker
from poseblend.service.api import responses
from poseblend.service.api.dispatch import (
    COMMAND,
    RETRIABLE,
    WORLD,
    Cursor,
    Limit,
    WorldId,
    ask,
    example,
    named,
    short_answers,
)

router = APIRouter()
_EXAMPLES = {"node": "crate", "joint": "hinge", "actor": "hero"}
_ANSWERS: dict[str, Any] = {"node": responses.Node, "actor": responses.Actor, "joint": responses.Joint}
_PAGES = {"node": responses.NodePage, "actor": responses.ActorPage, "joint": responses.JointPage}
_PARTS = {"ragdoll": RagdollSpec, "controller": ControllerSpec}  # Of an actor. Each has a route of its own.


def _parameter(name: str, annotation: Any, default: Any = inspect.Parameter.empty) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _signature(target: str | None, *more: inspect.Parameter) -> inspect.Signature:
    own = [_parameter(target, Annotated[str, named(_EXAMPLES[target])])] if target else []
    return inspect.Signature([_parameter("request", Request), _parameter("world", WorldId), *own, *more])


def _answer(path: str, kind: str | None) -> Any:
    """A generated client takes the first type of a union whose required fields are there, so those with most lead."""
    if kind is None:
        return responses.Cast if path == "shoot" else responses.Done
    part = _PARTS.get(path.rpartition("/")[2])
    return responses.Short | part if part else _ANSWERS[kind] | responses.Short


def _add_command(operation: Operation) -> None:
    method, path = operation.route.split()
    status = 204 if method == "DELETE" else 201 if operation.op.startswith("create") else 200
    kind = next((each for each in _EXAMPLES if path.startswith(each)), None)

    async def endpoint(request: Request, world: str, body: Any = None, **target: str) -> Response:
        body = Checker[Any](operation.body)({}) if body is None else body
        command = Command(operation.op, body, operation.target, *target.values())
        return await ask(request, "apply", world, [command], False, *short_answers(request), status=status)

    fields = getattr(operation.body, "model_fields", None)  # A choice of several bodies has none.
    is_optional = fields is not None and not any(field.is_required() for field in fields.values())
    annotation: Any = Annotated[
        operation.body | None if is_optional else operation.body, example(operation.example or {})
    ]
    body = _parameter("body", annotation, None) if is_optional else _parameter("body", annotation)
    endpoint.__signature__ = _signature(operation.target, *([] if method == "DELETE" else [body]))  # type: ignore[attr-defined]
    router.add_api_route(
        f"{WORLD}/{path}",
        endpoint,
        methods=[method],
        status_code=status,
        summary=operation.summary,
        description=f"As a command: `{operation.op}`.",
        operation_id=operation.name,
        tags=[f"{kind or 'node'}s"],
        response_model=None if status == 204 else _answer(path, kind),
        openapi_extra=COMMAND if kind and status != 204 else RETRIABLE,
    )


def _add_reads(kind: str) -> None:
    async def read_one(request: Request, world: str, **target: str) -> Response:
        return await ask(request, "view", world, kind, *target.values())

    async def read_all(request: Request, world: WorldId, cursor: Cursor = 0, limit: Limit = 1000) -> Response:
        return await ask(request, "page", world, kind, cursor, limit)

    read_one.__signature__ = _signature(kind)  # type: ignore[attr-defined]
    router.get(
        f"{WORLD}/{kind}s",
        summary=f"List {kind}s",
        operation_id=f"list_{kind}s",
        tags=[f"{kind}s"],
        response_model=_PAGES[kind],
    )(read_all)
    router.get(
        f"{WORLD}/{kind}s/{{{kind}}}",
        summary=f"Read one {kind}",
        operation_id=f"get_{kind}",
        tags=[f"{kind}s"],
        response_model=_ANSWERS[kind],
    )(read_one)


def _add_part(part: str) -> None:
    async def read(request: Request, world: WorldId, actor: Annotated[str, named("hero")]) -> Response:
        return await ask(request, "view", world, part, actor)

    router.get(
        f"{WORLD}/actors/{{actor}}/{part}",
        summary=f"Read a {part}, to edit and send back",
        operation_id=f"get_{part}",
        tags=["actors"],
        response_model=_PARTS[part],
    )(read)


for _kind in _EXAMPLES:
    _add_reads(_kind)
for _operation in OPERATIONS:
    _add_command(_operation)
for _part in _PARTS:
    _add_part(_part)
