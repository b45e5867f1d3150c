"""Routes for queries."""

from typing import Annotated

from fastapi import APIRouter, Request, Response

from poseblend.physics.queries.specs import Overlap, Ray, SphereCast
from poseblend.service.api import responses
from poseblend.service.api.dispatch import WORLD, WorldId, ask, example
from poseblend.service.requests import Rays

router = APIRouter(tags=["queries"])
_DOWN = {"origin": [0, 10, 0], "direction": [0, -1, 0], "distance": 20}
_AROUND = {"shape": {"type": "sphere", "radius": 2}, "position": [0, 1, 0]}


@router.post(f"{WORLD}/raycast", summary="Cast a ray", response_model=responses.Cast)
async def raycast(request: Request, world: WorldId, body: Annotated[Ray, example(_DOWN)]) -> Response:
    return await ask(request, "query", world, body)


@router.post(f"{WORLD}/raycasts", summary="Cast many rays", response_model=responses.Casts)
async def raycasts(request: Request, world: WorldId, body: Annotated[Rays, example({"rays": [_DOWN]})]) -> Response:
    return await ask(request, "query", world, body)


@router.post(f"{WORLD}/sphere-cast", summary="Sweep a sphere", response_model=responses.Cast)
async def sphere_cast(
    request: Request, world: WorldId, body: Annotated[SphereCast, example(_DOWN | {"radius": 0.3})]
) -> Response:
    return await ask(request, "query", world, body)


@router.post(f"{WORLD}/overlap", summary="List what a shape touches", response_model=responses.Overlaps)
async def overlap(request: Request, world: WorldId, body: Annotated[Overlap, example(_AROUND)]) -> Response:
    return await ask(request, "query", world, body)
