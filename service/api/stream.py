"""The WebSocket on which a world's poses and events come, and commands go."""

import asyncio
import contextlib
import json
import time
from typing import Any

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from poseblend.commands.command import parse_commands
from poseblend.scene.errors import Invalid, PoseblendError
from poseblend.scene.values import Checker
from poseblend.service.api.dispatch import WORLD
from poseblend.service.api.request_body import check_nesting
from poseblend.service.problems import problem_of
from poseblend.service.requests import Step, Subscription
from poseblend.service.workers.messages import Frame, Request, StreamCursor
from poseblend.service.workers.pool import Pool

router = APIRouter()
_check_subscription = Checker[Subscription](Subscription)
_check_step = Checker[Step](Step)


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
            reference = None
            try:
                message = self._parse(received.get("bytes") or (received.get("text") or "").encode())
                reference = message.pop("ref", None)
                if (answer := await self._handle(message)) is not None:
                    await self._socket.send_json({**answer, "type": "result", "ref": reference})
            except PoseblendError as error:
                await self._socket.send_text(json.dumps({**problem_of(error), "type": "error", "ref": reference}))

    def _parse(self, data: bytes) -> dict[str, Any]:
        check_nesting(data, self._socket.app.state.settings)
        try:
            message = json.loads(data)
        except ValueError as error:
            raise Invalid("invalid_json", f"The message is not JSON: {error}.") from None
        message = message if isinstance(message, dict) else {"commands": message}
        if not isinstance(message.get("ref", 0), int | str) or not str(message.get("ref")).isprintable():
            raise Invalid("invalid_value", "ref: must be a whole number or printable text.")
        return message

    async def _handle(self, message: dict[str, Any]) -> dict[str, Any] | None:
        kind = None if "op" in message else message.pop("type", None)
        if kind == "ack":
            self._unacknowledged = max(self._unacknowledged - 1, 0)
        elif kind == "subscribe":
            self._subscription = _check_subscription({**dict(self._subscription), **message})
            self._cursor, self._unacknowledged = self._cursor._replace(layout=None), 0
        elif kind == "step":
            return dict(json.loads(await self._pool.call(Request("step", self._world, (_check_step(message),)))))
        else:
            commands = parse_commands(message["commands"] if message.keys() == {"commands"} else [message])
            return dict(json.loads(await self._pool.call(Request("apply", self._world, (commands, True)))))
        self._may_send.set()
        return None if kind == "ack" else {}
