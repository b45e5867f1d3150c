"""The OpenAPI schema, in a form from which generators make clients that work."""

import functools
from typing import Any

from fastapi import APIRouter, FastAPI
from fastapi.openapi.utils import get_openapi

from poseblend.service.api.responses import Problem
from poseblend.service.api.responses.stream import StreamMessage
from poseblend.service.problems import MEDIA_TYPE
from poseblend.service.requests import Subscription

Schema = dict[str, Any]

_NAMED = "#/components/schemas/"
_REFUSALS = {"4XX": "Refused, with nothing changed.", "5XX": "It could not be done, and nothing has changed."}
_NULL = {"type": "null"}


def publish_schema(app: FastAPI, needs_token: bool) -> None:
    app.openapi = functools.cache(lambda: _document(app, needs_token))  # type: ignore[method-assign]


def _document(app: FastAPI, needs_token: bool) -> Schema:
    document = get_openapi(
        title=app.title,
        version=app.version,
        description=app.description,
        routes=app.routes,
        webhooks=_mentions_of(Problem, StreamMessage, Subscription).routes,
        separate_input_output_schemas=False,
    )
    del document["webhooks"]
    schemas = document["components"]["schemas"]
    del schemas["HTTPValidationError"], schemas["ValidationError"]  # Those are answered as problems.
    batch = document["paths"]["/v1/worlds/{world}/commands"]["post"]["requestBody"]["content"]["application/json"]
    schemas["Command"] = batch["schema"]["items"]
    batch["schema"]["items"] = schemas["Step"]["properties"]["commands"]["items"] = {"$ref": f"{_NAMED}Command"}
    for path in document["paths"].values():
        for operation in path.values():
            _complete(operation)
    for schema in schemas.values():
        _simplify(schema)
    if needs_token:  # So that the page of routes offers to send it.
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}]
    return document


def _mentions_of(*models: type) -> APIRouter:
    """FastAPI lists only the models that some route names."""
    router = APIRouter()
    for model in models:
        router.add_api_route(f"/{model.__name__}", lambda: None, response_model=model)
    return router


def _complete(operation: Schema) -> None:
    answers, body = operation["responses"], operation.get("requestBody", {})
    answers.pop("422", None)
    for status, description in _REFUSALS.items():
        answers[status] = {
            "description": description,
            "content": {MEDIA_TYPE: {"schema": {"$ref": f"{_NAMED}Problem"}}},
        }
    contents = [each for part in (body, *answers.values()) for each in part.get("content", {}).values()]
    parameters = operation.get("parameters", [])
    for holder in (*parameters, *body.get("content", {}).values()):  # What is optional is left out, and is never null.
        if _NULL in (choices := holder["schema"].get("anyOf", ())):
            choices.remove(_NULL)
            if len(choices) == 1:
                holder["schema"] |= holder["schema"].pop("anyOf")[0]
    for holder in (*parameters, *contents):
        _simplify(holder["schema"])


def _simplify(schema: Schema) -> None:
    schema.pop("title", None)  # They repeat the names, and generators make clashing classes of them.
    if isinstance(schema.get("default"), dict | list):  # Few generators can write one, and the server fills it in.
        del schema["default"]
    if "prefixItems" in schema:  # Few know tuples either, and each of ours has items of one kind.
        schema["items"] = schema.pop("prefixItems")[0]
    properties = schema.get("properties", {})
    if "const" in properties.get("type", ()) and "type" not in schema.get("required", ()):
        schema["required"] = [*schema.get("required", ()), "type"]  # Only Python's constructors can do without it.
    inner = [*properties.values(), *schema.get("anyOf", ()), *schema.get("oneOf", ())]
    for each in (*inner, schema.get("items"), schema.get("additionalProperties")):
        if isinstance(each, dict):
            _simplify(each)
