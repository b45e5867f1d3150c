"""Routes for assets."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from poseblend.scene.assets.options import AssetOptions, FileOptions, roles_from_text
from poseblend.scene.values import Checker
from poseblend.service.api import responses
from poseblend.service.api.dispatch import FILE_BODY, RETRIABLE, Cursor, Limit, ask, download, named
from poseblend.service.api.recordings import GLB

router = APIRouter(tags=["assets"], prefix="/v1/assets")
AssetId = Annotated[str, named("mannequin")]
_check_options = Checker[AssetOptions](AssetOptions)


class UploadOptions(FileOptions):
    role: list[str] = Field(
        [], description="`ROLE=BONE` for a role that is found wrongly, or `ROLE=` for none. It can be repeated."
    )


@router.post(
    "",
    summary="Upload a .glb, .vrm, .gltf, .fbx, .bvh or .zip",
    status_code=201,
    response_model=responses.Asset,
    openapi_extra=FILE_BODY,
)
async def upload_asset(request: Request, query: Annotated[UploadOptions, Query()]) -> Response:
    """The body is the file's bytes: `curl --data-binary @character.glb`. The same file gets the same id."""
    options = _check_options(query.model_dump(exclude={"role"}) | {"roles": roles_from_text(query.role)})
    return await ask(request, "upload_asset", "", await request.body(), options, status=201)


@router.get("", summary="List assets", response_model=responses.AssetPage)
async def list_assets(request: Request, cursor: Cursor = 0, limit: Limit = 1000) -> Response:
    return await ask(request, "assets.page", "", cursor, limit)


@router.get("/{asset}", summary="Read an asset's nodes, clips and roles", response_model=responses.Asset)
async def get_asset(request: Request, asset: AssetId) -> Response:
    return await ask(request, "assets.describe", "", asset)


@router.get(
    "/{asset}/pose", summary="Sample a clip, in the file's own units and axes", response_model=responses.AssetPose
)
async def get_asset_pose(
    request: Request,
    asset: AssetId,
    clip: Annotated[str | None, Query(description="A name or an index. Without it, the rest pose.")] = None,
    time: Annotated[float, Query(allow_inf_nan=False)] = 0.0,
) -> Response:
    return await ask(request, "assets.pose", "", asset, clip or None, time)


@router.get(
    "/{asset}/model",
    summary="Download it as one .glb that any viewer can show",
    response_class=Response,
    responses=download(GLB),
)
async def get_asset_model(request: Request, asset: AssetId) -> Response:
    """Its first nodes are the asset's, by the same indices. A bare skeleton, as from BVH, gets a mesh of capsules."""
    return await ask(request, "assets.model", "", asset, media_type=GLB)


@router.delete("/{asset}", summary="Delete an asset that no world has used", status_code=204, openapi_extra=RETRIABLE)
async def delete_asset(request: Request, asset: Annotated[str, named("0123456789abcdef0123456789abcdef")]) -> Response:
    return await ask(request, "delete_asset", "", asset, status=204)
