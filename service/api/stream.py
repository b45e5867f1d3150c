"""The WebSocket on which a world's poses and events come, and commands go."""

import asyncio
import contextlib
import json
import time
from typing import Any

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from poseblend.scene.errors import PoseblendError
from poseblend.scene.values import Checker
from poseblend.service.api.dispatch import WORLD
from poseblend.service.bodies import SMALL_BYTES
from poseblend.service.problems import problem_of
from poseblend.service.requests import Subscription
from poseblend.service.stream_messages import ClientMessage, naming_ref, read_message
from poseblend.service.workers.messages import Frame, Request, StreamCursor
from poseblend.service.workers.pool import Pool

router = APIRouter()
_check_subscription = Checker[Subscription](Subscription)


@router.websocket(f"{WORLD}/stream")
async def stream(socket: WebSocket, world: str) -> None:
    await socket.accept()
    with contextlib.suppress(WebSocketDisconnect), socket.app.state.metrics.streams.track_inprogress():
        try:
            await _Stream(socket, world).serve()
        except PoseblendError as error:
            problem = problem_of(error)
            await socket.send_json({**problem, "type": "error"})
            await socket.close(4000 + problem["status"], error.code)


class _Stream:
    def __init__(self, socket: WebSocket, world: str) -> None:
        self._socket, self._world = socket, world
        self._pool: Pool = socket.app.state.pool
        options: dict[str, Any] = {name: value for name, value in socket.query_params.items() if name != "token"}
        if "nodes" in options:
            options["nodes"] = [each for each in options["nodes"].split(",") if each]
        self._subscription = _check_subscription(options)
        self._cursor = StreamCursor()
        self._unacknowledged = 0
        self._may_send = asyncio.Event()

    async def serve(self) -> None:
        tasks = [asyncio.create_task(self._send_frames()), asyncio.create_task(self._take_messages())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            errors = [task.exception() for task in done]
        finally:
            for task in tasks:
                task.cancel()
        # Sending on a socket that has just closed raises RuntimeError.
        for error in errors:
            if error and not isinstance(error, RuntimeError):
                raise error

    async def _send_frames(self) -> None:
        due = time.monotonic()
        while True:
            subscription = self._subscription
            try:
                frame: Frame = await self._pool.call(Request("frame", self._world, (subscription, self._cursor)))
            except PoseblendError as error:
                if error.code != "worker_lost":
                    raise
                continue
            # After a new subscription the nodes and poses must all be sent again.
            self._cursor = frame.cursor if subscription is self._subscription else frame.cursor._replace(layout=None)
            for text in frame.texts:
                await self._socket.send_text(text)
            if frame.packed is not None:
                await self._socket.send_bytes(frame.packed)
            self._unacknowledged += frame.has_poses
            while self._subscription.window and self._unacknowledged >= self._subscription.window:
                self._may_send.clear()
                await self._may_send.wait()
            due = max(due + 1 / subscription.rate, time.monotonic())
            await asyncio.sleep(due - time.monotonic())

    async def _take_messages(self) -> None:
        while (received := await self._socket.receive())["type"] != "websocket.disconnect":
            try:
                message = await self._read(received.get("bytes") or (received.get("text") or "").encode())
                with naming_ref(message.ref):
                    answer = await self._handle(message)
                if answer is not None:
                    await self._socket.send_text(_as_result(answer, message.ref))
            except PoseblendError as error:
                await self._socket.send_text(json.dumps({"ref": None, **problem_of(error), "type": "error"}))

    async def _read(self, data: bytes) -> ClientMessage:
        if len(data) <= SMALL_BYTES:
            return read_message(data, self._socket.app.state.settings)
        message: ClientMessage = await self._pool.call(
            Request("take_message", self._world, (data, self._subscription.short))
        )
        return message

    async def _handle(self, message: ClientMessage) -> bytes | None:
        """Gives the answer, as a JSON object."""
        _, kind, body = message
        if kind == "answered":
            return bytes(body)
        if kind in ("step", "query"):
            return bytes(await self._pool.call(Request(kind, self._world, (body,))))
        if kind == "commands":
            return bytes(await self._pool.call(Request("apply", self._world, (body, True, self._subscription.short))))
        if kind == "ack":
            self._unacknowledged = max(self._unacknowledged - 1, 0)
        else:
            self._subscription = self._subscription.model_copy(update=body.model_dump(exclude_unset=True))
            self._cursor, self._unacknowledged = self._cursor._replace(layout=None), 0
        self._may_send.set()
        return None if kind == "ack" else b"{}"


def _as_result(answer: bytes, ref: int | str | None) -> str:
    """Joined as text, since parsing a large answer would hold up every other request."""
    head = json.dumps({"type": "result", "ref": ref})
    return head if answer == b"{}" else f"{head[:-1]},{answer[1:].decode()}"
