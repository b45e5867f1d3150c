"""What all routes share."""

import hashlib
import secrets
from typing import Annotated, Any

from fastapi import Body, Path, Query, Request, Response

from poseblend.scene.errors import Invalid
from poseblend.scene.values import Checker
from poseblend.service.workers import messages
from poseblend.service.workers.pool import Pool

WORLD = "/v1/worlds/{world}"
FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}
_KEY = {"name": "Idempotency-Key", "in": "header", "schema": {"type": "string", "maxLength": 255}}
RETRIABLE = {
    "parameters": [_KEY | {"description": "A request that repeats a key gets the first answer, and does nothing."}]
}
_SHORT = {"name": "short", "in": "query", "required": False, "schema": {"type": "boolean"}}
COMMAND = {
    "parameters": [*RETRIABLE["parameters"], _SHORT | {"description": "Answer with only the id of what was acted on."}]
}
_check_flag = Checker[bool](bool)


def download(*media_types: str) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route that gives a file. Generators know few types of file, but all know the first."""
    file = {"schema": {"type": "string", "format": "binary"}}
    return {
        200: {"description": "The file.", "content": dict.fromkeys(("application/octet-stream", *media_types), file)}
    }


def named(example: str) -> Any:
    return Path(openapi_examples={example: {"value": example}})


def example(value: Any) -> Any:
    return Body(openapi_examples={"example": {"value": value}})


WorldId = Annotated[str, named("first")]
Limit = Annotated[int, Query(ge=1, le=10_000)]
Cursor = Annotated[int, Query(ge=0, lt=2**31, description="The `next` of the page before.")]


def short_answers(request: Request) -> tuple[bool, ...]:
    """The last argument of `Host.apply`, if it is asked for. Large requests skip FastAPI, so it is read by hand."""
    return (True,) if _check_flag(request.query_params.get("short", False), "short") else ()


def idempotency_key(request: Request) -> str | None:
    key = request.headers.get("idempotency-key")
    if key is not None and not 0 < len(key) <= 255:
        raise Invalid("invalid_value", "An Idempotency-Key must have 1 to 255 characters.")
    return key


def new_world_id(request: Request, chosen: str | None) -> str:
    """A retry must come to the same id."""
    key = idempotency_key(request)
    return chosen or "world-" + (hashlib.sha256(key.encode()).hexdigest()[:16] if key else secrets.token_hex(8))


def message_for(request: Request, method: str, world: str, *arguments: Any) -> messages.Request:
    key = idempotency_key(request) if request.method == "DELETE" or (world and request.method != "GET") else None
    return messages.Request(method, world, arguments, key, f"{request.method} {request.url.path}" if key else "")


async def ask(
    request: Request,
    method: str,
    world: str = "",
    *arguments: Any,
    status: int = 200,
    media_type: str = "application/json",
) -> Response:
    """Answer with what a worker's `Host` does."""
    pool: Pool = request.app.state.pool
    answer = await pool.call(message_for(request, method, world, *arguments))
    return Response(status_code=204) if status == 204 else Response(answer, status, media_type=media_type)
