"""Routes for recording a world."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel

from poseblend.service.api.dispatch import RETRIABLE, WORLD, WorldId, ask, download, example
from poseblend.service.requests import Download, NewRecording

router = APIRouter(tags=["recordings"], prefix=f"{WORLD}/recording")
GLB = "model/gltf-binary"
_MEDIA_TYPES = {"glb": GLB, "vrma": GLB, "bvh": "text/plain; charset=utf-8", "npz": "application/zip"}


class Recording(BaseModel):
    recording: bool
    frames: int
    seconds: float
    stopped_by: Literal["request", "seconds", "max_recording_bytes"] | None


@router.post("", summary="Start recording", status_code=201, response_model=Recording, openapi_extra=RETRIABLE)
async def start_recording(
    request: Request, world: WorldId, body: Annotated[NewRecording | None, example({"seconds": 60})] = None
) -> Response:
    """The first frame is the world as it is now, and each step adds one. It replaces a recording that has stopped."""
    return await ask(request, "recordings.start", world, body and body.seconds, status=201)


@router.get("", summary="Read how much has been recorded", response_model=Recording)
async def get_recording(request: Request, world: WorldId) -> Response:
    return await ask(request, "recordings.describe", world)


@router.post("/stop", summary="Stop recording, and keep the take", response_model=Recording, openapi_extra=RETRIABLE)
async def stop_recording(request: Request, world: WorldId) -> Response:
    return await ask(request, "recordings.stop", world)


@router.get(
    "/take",
    summary="Download what has been recorded",
    response_class=Response,
    responses=download(GLB, "text/plain", "application/zip"),
)
async def download_take(request: Request, world: WorldId, wanted: Annotated[Download, Query()]) -> Response:
    """With `actor`, a .glb is that actor's own file with one animation added. Without, it is the whole scene."""
    await ask(request, "recordings.describe", world)  # A running world stores its latest frames.
    response = await ask(request, "recordings.download", "", world, wanted, media_type=_MEDIA_TYPES[wanted.format])
    # Only the id of a world that exists gets this far, and that has no character that needs escaping.
    response.headers["Content-Disposition"] = f'attachment; filename="{world}.{wanted.format}"'
    return response


@router.delete("", summary="Drop the recording", status_code=204, openapi_extra=RETRIABLE)
async def delete_recording(request: Request, world: WorldId) -> Response:
    return await ask(request, "recordings.delete", world, status=204)
