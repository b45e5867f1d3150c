"""Routes for snapshots."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from poseblend.scene.values import Id
from poseblend.service.api import responses
from poseblend.service.api.dispatch import (
    FILE_BODY,
    RETRIABLE,
    WORLD,
    Cursor,
    Limit,
    WorldId,
    ask,
    download,
    example,
    named,
    new_world_id,
)
from poseblend.service.requests import Fork, NewSnapshot, RenameSnapshot, Restore

router = APIRouter(tags=["snapshots"])
SnapshotId = Annotated[str, named("start")]
_ONE = f"{WORLD}/snapshots/{{snapshot}}"


@router.post(
    f"{WORLD}/snapshots",
    summary="Take a snapshot",
    status_code=201,
    response_model=responses.SnapshotSummary,
    openapi_extra=RETRIABLE,
)
async def take_snapshot(
    request: Request, world: WorldId, body: Annotated[NewSnapshot | None, example({"id": "start"})] = None
) -> Response:
    return await ask(request, "snapshots.take", world, body and body.id, status=201)


@router.get(f"{WORLD}/snapshots", summary="List snapshots", response_model=responses.SnapshotPage)
async def list_snapshots(request: Request, world: WorldId, cursor: Cursor = 0, limit: Limit = 1000) -> Response:
    return await ask(request, "snapshots.list", world, cursor, limit)


@router.post(
    f"{WORLD}/restore", summary="Go back to a snapshot", response_model=responses.World, openapi_extra=RETRIABLE
)
async def restore(
    request: Request, world: WorldId, body: Annotated[Restore, example({"snapshot": "start"})]
) -> Response:
    return await ask(request, "snapshots.restore", world, body.snapshot)


@router.get(_ONE, summary="Read a snapshot", response_model=responses.SnapshotSummary)
async def get_snapshot(request: Request, world: WorldId, snapshot: SnapshotId) -> Response:
    return await ask(request, "snapshots.describe", world, snapshot)


@router.patch(_ONE, summary="Rename a snapshot", response_model=responses.SnapshotSummary, openapi_extra=RETRIABLE)
async def rename_snapshot(
    request: Request, world: WorldId, snapshot: SnapshotId, body: Annotated[RenameSnapshot, example({"id": "opening"})]
) -> Response:
    return await ask(request, "snapshots.rename", world, snapshot, body.id)


@router.post(
    f"{_ONE}/fork",
    summary="Make a new world from a snapshot",
    status_code=201,
    response_model=responses.World,
    openapi_extra=RETRIABLE,
)
async def fork(
    request: Request,
    world: WorldId,
    snapshot: SnapshotId,
    body: Annotated[Fork | None, example({"id": "second"})] = None,
) -> Response:
    return await ask(
        request, "snapshots.fork", new_world_id(request, body.id if body else None), world, snapshot, status=201
    )


@router.get(
    f"{_ONE}/file",
    summary="Export a snapshot, with its assets",
    response_class=Response,
    responses=download("application/zip"),
)
async def export_snapshot(request: Request, world: WorldId, snapshot: SnapshotId) -> Response:
    return await ask(request, "snapshots.export", "", world, snapshot, media_type="application/zip")


@router.post(
    f"{WORLD}/snapshots/import",
    summary="Import a file as a snapshot",
    status_code=201,
    response_model=responses.SnapshotSummary,
    openapi_extra=FILE_BODY,
)
async def import_snapshot(request: Request, world: WorldId, id: Annotated[Id | None, Query()] = None) -> Response:
    return await ask(request, "snapshots.add_file", world, await request.body(), id, status=201)


@router.post(
    "/v1/worlds/import",
    summary="Import a file as a new world",
    status_code=201,
    response_model=responses.World,
    openapi_extra=FILE_BODY,
)
async def import_world(request: Request, id: Annotated[Id | None, Query()] = None) -> Response:
    return await ask(request, "snapshots.create_from_file", new_world_id(request, id), await request.body(), status=201)


@router.delete(_ONE, summary="Delete a snapshot", status_code=204)
async def delete_snapshot(request: Request, world: WorldId, snapshot: SnapshotId) -> Response:
    return await ask(request, "snapshots.delete", world, snapshot, status=204)
