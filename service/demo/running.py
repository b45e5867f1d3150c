"""Making the demo's world, saying where to see it, and keeping it going."""

import asyncio
import contextlib
import json
import math
import os
import sys
import threading
import webbrowser
from typing import Any

from poseblend.commands.command import parse_commands
from poseblend.physics.specs import WorldSpec
from poseblend.scene.errors import Conflict, NotFound, PoseblendError
from poseblend.service.demo.director import direct
from poseblend.service.demo.level import CAST, Fields, level_commands
from poseblend.service.workers.messages import Request
from poseblend.service.workers.pool import Pool

WORLD = "demo"
_DIRECT_EVERY = 0.15  # Seconds.


class _Demo:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    async def call(self, method: str, *arguments: Any) -> Any:
        return json.loads(await self._pool.call(Request(method, WORLD, arguments)))

    async def apply(self, commands: list[Fields]) -> None:
        await self.call("apply", parse_commands(commands), True)

    async def open(self) -> bool:
        """Make the world if it is not there, and run it. Gives whether it is new."""
        try:
            world = await self.call("get_world")
        except NotFound:
            await self.call("snapshots.create_empty", WorldSpec(ground=True))
            world = await self.call("get_world")
        is_new = not world["step"] and not world["nodes"]  # Also if the last start ended before it was filled.
        if is_new:
            await self.apply(level_commands())
            with contextlib.suppress(Conflict):
                await self.call("snapshots.take", "start")
        if not world["running"]:
            await self.call("run", 1.0)
        return is_new

    async def keep_directing(self) -> None:
        """While the world runs, and until it is deleted."""
        while True:
            await asyncio.sleep(_DIRECT_EVERY)
            try:
                is_running = (await self.call("get_world"))["running"]
            except NotFound:
                return
            except PoseblendError:
                continue
            if is_running:  # A paused world is left as it is.
                await self._give_orders()

    async def _give_orders(self) -> None:
        """The user may have removed anything."""
        lift_height = math.inf
        with contextlib.suppress(PoseblendError):
            lift_height = (await self.call("view", "node", "lift"))["world"]["position"][1]
        for name in CAST:
            with contextlib.suppress(PoseblendError):
                if commands := direct(await self.call("view", "actor", name), lift_height):
                    await self.apply(commands)

    async def print_blend(self) -> None:
        print("A lantern is knocked down twice, and the second time its target is shown instead:\n")
        print("  physics   body  target   shown")
        for share in (1.0, 0.0):
            knock = {"op": "impulse", "node": "lantern", "impulse": [0, -16, 0]}
            await self.apply([knock, {"op": "blend", "node": "lantern", "physics_weight": share, "fade": 0.8}])
            for _ in range(6):
                await asyncio.sleep(0.18)
                node = await self.call("view", "node", "lantern")
                heights = [part["position"][1] for part in (node["body"], node["pose_target"], node["world"])]
                figures = f"  {node['body']['physics_weight']:7.2f}" + "".join(f"{y:7.2f} " for y in heights)
                print(figures + " " * round(12 * min(heights[2], 3)) + "#")
        await self.apply([{"op": "blend", "node": "lantern", "physics_weight": 1.0, "fade": 1.0}])


async def run_demo(pool: Pool, address: str) -> None:
    demo = _Demo(pool)
    is_new = False
    try:
        is_new = await demo.open()
    except PoseblendError as error:
        print(f"The world {WORLD!r} cannot run: {error}", flush=True)
    if _has_a_screen():
        threading.Thread(target=webbrowser.open, args=(f"{address}/#{WORLD}",), daemon=True).start()

    async def introduce() -> None:
        if is_new:
            with contextlib.suppress(PoseblendError):
                await demo.print_blend()
        else:
            print(f"The world {WORLD!r} is as you left it. For a new one, delete it and start again:")
            print(f"  curl -X DELETE {address}/v1/worlds/{WORLD}")
        print(
            f"\nThe world {WORLD!r} runs on. Open {address}/ and click a character. Press Ctrl+C to stop.", flush=True
        )

    await asyncio.gather(introduce(), demo.keep_directing())


def _has_a_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in the server's own terminal."""
    return sys.stdout.isatty() and (sys.platform == "darwin" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)))
