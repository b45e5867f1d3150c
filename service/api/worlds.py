"""Routes for worlds as a whole."""

from typing import Annotated

from fastapi import APIRouter, Request, Response

from poseblend.commands.command import Commands
from poseblend.physics.specs import WorldSpec
from poseblend.service.api import responses
from poseblend.service.api.dispatch import (
    COMMAND,
    RETRIABLE,
    WORLD,
    Limit,
    WorldId,
    ask,
    example,
    message_for,
    new_world_id,
    short_answers,
)
from poseblend.service.requests import NewWorld, Run, Step

router = APIRouter(tags=["worlds"])
_BATCH = [{"op": "create_node", "id": "lamp"}, {"op": "teleport", "node": "lamp", "position": [0, 3, 0]}]


@router.post(
    f"{WORLD}/step", summary="Apply commands, then step", response_model=responses.Stepped, openapi_extra=RETRIABLE
)
async def step(
    request: Request, world: WorldId, body: Annotated[Step | None, example({"steps": 60, "poses": True})] = None
) -> Response:
    return await ask(request, "step", world, body or Step())


@router.post(
    "/v1/worlds", summary="Create a world", status_code=201, response_model=responses.World, openapi_extra=RETRIABLE
)
async def create_world(
    request: Request, body: Annotated[NewWorld | None, example({"id": "first", "ground": True})] = None
) -> Response:
    fields = dict(body or NewWorld())
    return await ask(
        request, "snapshots.create_empty", new_world_id(request, fields.pop("id")), WorldSpec(**fields), status=201
    )


@router.get("/v1/worlds", summary="List worlds", response_model=responses.WorldPage)
async def list_worlds(request: Request, cursor: str = "", limit: Limit = 1000) -> Response:
    return await ask(request, "list_worlds", "", cursor, limit)


@router.get(WORLD, summary="Read a world", response_model=responses.World)
async def get_world(request: Request, world: WorldId) -> Response:
    return await ask(request, "get_world", world)


@router.delete(WORLD, summary="Delete a world and its snapshots", status_code=204, openapi_extra=RETRIABLE)
async def delete_world(request: Request, world: WorldId) -> Response:
    await request.app.state.pool.delete_world(message_for(request, "delete_world", world))
    return Response(status_code=204)


@router.post(
    f"{WORLD}/commands",
    summary="Apply commands, all or nothing",
    response_model=responses.Applied,
    openapi_extra=COMMAND,
)
async def apply_commands(request: Request, world: WorldId, body: Annotated[Commands, example(_BATCH)]) -> Response:
    return await ask(request, "apply", world, body, True, *short_answers(request))


@router.get(f"{WORLD}/poses", summary="Read the world pose of every node", response_model=responses.Poses)
async def get_poses(request: Request, world: WorldId) -> Response:
    return await ask(request, "poses", world)


@router.post(f"{WORLD}/run", summary="Step in real time", response_model=responses.World)
async def run(
    request: Request, world: WorldId, body: Annotated[Run | None, example({"time_scale": 1})] = None
) -> Response:
    return await ask(request, "run", world, (body or Run()).time_scale)


@router.post(f"{WORLD}/pause", summary="Stop stepping in real time", response_model=responses.World)
async def pause(request: Request, world: WorldId) -> Response:
    return await ask(request, "run", world, None)
