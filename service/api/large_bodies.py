"""Requests whose JSON is too large to parse here, where that would hold up every other request."""

from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.routing import Match
from starlette.types import Receive, Scope

from poseblend.service.api import entities, queries, recordings, snapshots, worlds
from poseblend.service.bodies import PASSED_ON, RawBody
from poseblend.service.workers import messages

ROUTES = [
    route
    for module in (worlds, entities, queries, snapshots, recordings)
    for route in module.router.routes
    if isinstance(route, APIRoute) and route.body_field
]


async def answer_large(scope: Scope, receive: Receive, data: bytes) -> Response | None:
    """Calls the route directly, and a worker parses the body. None leaves a request that reads no body to FastAPI."""
    for route in ROUTES:
        match, found = route.matches(scope)
        if match is Match.FULL:
            scope["route"] = route  # Metrics go by it.
            request, body = Request(scope, receive), RawBody(route.operation_id or route.name, data)
            if body.kind not in PASSED_ON:  # Its value is small, if it has one.
                body = await request.app.state.pool.call(messages.Request("parse", "", (body,)))
            response: Response = await route.endpoint(request=request, body=body, **found["path_params"])
            return response
    return None
