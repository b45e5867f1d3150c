"""The application."""

import asyncio
import contextlib
import importlib.metadata
import logging
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Match

from poseblend.scene.errors import Invalid, PoseblendError, quoted
from poseblend.service.api import assets, balance, entities, queries, recordings, responses, snapshots, stream, worlds
from poseblend.service.api.access import DOCS_FILES_PATH
from poseblend.service.api.metrics import Metrics
from poseblend.service.api.middleware import Front, problem_response
from poseblend.service.api.openapi import publish_schema
from poseblend.service.api.viewer import viewer_router
from poseblend.service.bodies import invalid_body, invalid_json
from poseblend.service.logs import log
from poseblend.service.problems import Refusal, internal_error
from poseblend.service.settings import Settings
from poseblend.service.workers.pool import Pool

_ABOUT = """Blends animation with physics.
Metres, kilograms, seconds and radians; +Y is up; quaternions are `[x, y, z, w]`.

To try it, create the world `first` under **worlds**. The other examples build on that.
Poses and events also come over the WebSocket `/v1/worlds/{world}/stream`."""


def create_app(settings: Settings, pool: Pool, when_ready: Callable[[Pool], Coroutine[Any, Any, None]]) -> FastAPI:
    metrics = Metrics(pool)

    async def start_up() -> None:
        while not pool.ready:
            await asyncio.sleep(0.02)
        await when_ready(pool)

    @contextlib.asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        pool.start()
        starting = asyncio.create_task(start_up())
        yield
        starting.cancel()
        await pool.stop()
        log("stopped")

    app = FastAPIOffline(
        title="poseblend",
        version=_version(),
        description=_ABOUT,
        lifespan=lifespan,
        redoc_url=None,
        redirect_slashes=False,
        static_url=DOCS_FILES_PATH,
        swagger_ui_parameters={"validatorUrl": None, "defaultModelsExpandDepth": 0},
        separate_input_output_schemas=False,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys((PoseblendError, RequestValidationError, HTTPException, Exception), _on_error),
    )
    app.state.pool, app.state.settings, app.state.metrics = pool, settings, metrics
    for module in (worlds, entities, balance, queries, snapshots, recordings, assets, stream):
        app.include_router(module.router)

    @app.get(
        "/healthz",
        summary="Whether worlds can be stepped without waiting",
        tags=["server"],
        response_model=responses.Health,
    )
    async def healthz() -> Response:
        if not pool.ready:
            raise Refusal("starting", "The workers are starting, which takes a few minutes if they must compile.", 503)
        return JSONResponse({"status": "ok"})

    @app.get("/metrics", summary="Prometheus metrics", tags=["server"], response_class=PlainTextResponse)
    async def get_metrics() -> Response:
        return Response(metrics.text(), media_type=CONTENT_TYPE_LATEST)

    app.include_router(viewer_router(settings))
    app.add_middleware(Front, settings=settings, metrics=metrics)
    if settings.allowed_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.allowed_origins,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["Content-Disposition", "Allow", "WWW-Authenticate"],
        )
    publish_schema(app, needs_token=settings.token is not None)
    return app


def _version() -> str:
    try:
        return importlib.metadata.version("poseblend")
    except importlib.metadata.PackageNotFoundError:
        return "unreleased"


async def _on_error(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        return problem_response(_invalid_request(error))
    if isinstance(error, HTTPException):
        code, detail = {
            404: ("route_not_found", f"There is no route {quoted(request.url.path)}. /docs lists them."),
            405: ("method_not_allowed", f"This route does not take {request.method}. /docs lists what does."),
        }.get(error.status_code, ("invalid_json", "The body is not JSON in UTF-8."))
        response = problem_response(Refusal(code, detail, error.status_code))
        if error.status_code == 405:
            response.headers["Allow"] = _allowed_methods(request)
        return response
    if not isinstance(error, PoseblendError):
        log("request_failed", logging.ERROR, error)
    return problem_response(error if isinstance(error, PoseblendError) else internal_error())


def _allowed_methods(request: Request) -> str:
    """Starlette names only the methods of the first route that has the path."""
    allowed = [
        method
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE")
        if any(route.matches({**request.scope, "method": method})[0] is Match.FULL for route in request.app.routes)
    ]
    return ", ".join(allowed).replace("GET", "GET, HEAD")


def _invalid_request(error: RequestValidationError) -> Invalid:
    faults = error.errors()
    if faults[0]["type"] == "json_invalid":
        return invalid_json(faults[0]["ctx"]["error"], faults[0]["loc"][1])
    return invalid_body({**fault, "loc": fault["loc"][1:] or fault["loc"]} for fault in faults)
