"""What every request passes first: access, the limits on its body, and counting."""

import logging
import re
import time

from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from poseblend.scene.errors import PoseblendError
from poseblend.service.api.access import check_access
from poseblend.service.api.fast_step import answer_step
from poseblend.service.api.large_bodies import answer_large
from poseblend.service.api.metrics import Metrics
from poseblend.service.api.request_body import read_body
from poseblend.service.bodies import SMALL_BYTES, check_nesting
from poseblend.service.logs import log
from poseblend.service.problems import MEDIA_TYPE, encode_problem, problem_of
from poseblend.service.settings import Settings

_UPLOAD_PATH = re.compile(r"/v1/assets|/v1/worlds/import|/v1/worlds/[^/]+/snapshots/import")


def problem_response(error: PoseblendError) -> Response:
    status = problem_of(error)["status"]
    return Response(
        encode_problem(error), status, {"WWW-Authenticate": "Bearer"} if status == 401 else None, MEDIA_TYPE
    )


class Front:
    def __init__(self, app: ASGIApp, settings: Settings, metrics: Metrics) -> None:
        self._app, self._settings, self._metrics = app, settings, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope.get("method") == "HEAD":  # The server keeps the real method, and so leaves out the body.
            scope = {**scope, "method": "GET"}
        started, status, headers = time.perf_counter(), 0, dict(scope["headers"])

        async def send_and_note(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        app = self._app
        try:
            check_access(scope, headers, self._settings)
            if scope["type"] == "http":
                limit = "max_upload_bytes" if _is_upload(scope) else "max_request_bytes"
                body = await read_body(receive, int(headers.get(b"content-length", 0)), limit, self._settings)
                receive = _replaying(body, receive)
                if limit == "max_request_bytes":
                    app = await self._answer_directly(scope, headers, receive, body) or app
        except PoseblendError as error:
            app = problem_response(error)
        except ClientDisconnect:
            return
        await app(scope, receive, send_and_note)
        if scope["type"] == "http":
            seconds, route = time.perf_counter() - started, getattr(scope.get("route"), "path", "")
            self._metrics.count(scope["method"] if route else "", route, status, seconds)
            log("request", logging.DEBUG, method=scope["method"], path=scope["path"], status=status, seconds=seconds)

    async def _answer_directly(
        self, scope: Scope, headers: dict[bytes, bytes], receive: Receive, body: bytes
    ) -> Response | None:
        """None leaves the request to FastAPI."""
        if len(body) > SMALL_BYTES:
            return await answer_large(scope, receive, body)
        check_nesting(body, self._settings)
        # `curl -d` calls its JSON a form. Origins are checked, so the type need not keep other sites out.
        if body and headers.get(b"content-type") != b"application/json":
            scope["headers"] = list((headers | {b"content-type": b"application/json"}).items())
        return await answer_step(scope, receive, body)


def _is_upload(scope: Scope) -> bool:
    return scope["method"] == "POST" and _UPLOAD_PATH.fullmatch(scope["path"]) is not None


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
