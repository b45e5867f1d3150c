"""The route that reads characters' balance."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from poseblend.service.api.dispatch import WORLD, WorldId, ask

router = APIRouter(tags=["actors"])
_MOST_ACTORS = 64

Point = Annotated[list[float], Field(min_length=3, max_length=3)]


class Footstep(BaseModel):
    """Where a foot that is in the air is to land. It can change its aim on the way."""

    bone: int = Field(description="The foot's index in the asset.")
    position: Point = Field(description="The middle of the sole, in metres in world space.")
    heading: float = Field(description="Of the toes, in radians about +Y, from +Z toward +X.")
    length: float = Field(description="Of the sole, in metres.")


class Balance(BaseModel):
    actor: str
    center_of_mass: Point = Field(description="In metres in world space.")
    support: list[Point] = Field(description="The corners, in order, of the area that it is on. None in the air.")
    next_steps: list[Footstep] = Field(description="Those of a controller or a stagger. A clip's are not foreseen.")


class Balances(BaseModel):
    step: int
    time: float
    actors: list[Balance]


@router.get(
    f"{WORLD}/balance", summary="Read characters' centres of mass, supports and next steps", response_model=Balances
)
async def get_balance(
    request: Request,
    world: WorldId,
    actor: Annotated[
        list[str],
        Query(
            max_length=_MOST_ACTORS,
            description="An actor that has a ragdoll. It can be repeated.",
            openapi_examples={"hero": {"value": ["hero"]}},
        ),
    ],
) -> Response:
    return await ask(request, "balance", world, actor)
