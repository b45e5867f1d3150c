"""The world that `poseblend serve --demo` makes, and a few lines that show it blending."""

import asyncio
import contextlib
import json
import math
from typing import Any

from physics.specs import WorldSpec
from scene.errors import NotFound
from service.commands.command import parse_commands
from service.workers.messages import Request
from service.workers.pool import Pool

WORLD = "demo"


def _thing(
    name: str, position: list[float], size: list[float], authority: str = "physics", **body: Any
) -> dict[str, Any]:
    collider = {"shape": {"type": "box", "size": size}, "friction": 0.8}
    target: dict[str, Any] = {"pose_target": {}} if authority == "blended" else {}
    return {
        "op": "create_node",
        "id": name,
        "authority": authority,
        "transform": {"position": position},
        **target,
        "body": {"colliders": [collider], **body},
    }


def _actor(name: str, clip: str, position: list[float], heading: float, root_motion: str) -> dict[str, Any]:
    rotation = [0, math.sin(heading / 2), 0, math.cos(heading / 2)]
    place = {"position": position, "rotation": rotation}
    return {
        "op": "create_actor",
        "id": name,
        "asset": "mannequin",
        "clip": clip,
        "root_motion": root_motion,
        **place,
        "ragdoll": {"auto_get_up": True},
    }


def demo_commands() -> list[dict[str, Any]]:
    shuttle = [{"time": time, "position": [x, 0.1, -3]} for time, x in ((0, -2), (4, 2), (8, -2))]
    return [
        _actor("boxer", "punch", [0, 0, 0], 0, "none"),
        _actor("dancer", "dance_b", [-2, 0, 0], 0, "none"),
        _actor("walker", "walk", [10, 0, 0], 0, "full"),
        *(
            _thing(f"crate-{n}", [2.2 + x, y, -1], [0.5, 0.5, 0.5], mass=6)
            for n, (x, y) in enumerate([(0, 0.25), (0.55, 0.25), (0.27, 0.75)], 1)
        ),
        _thing("door", [-4, 1.05, -1], [1, 2, 0.06], mass=20, angular_damping=1),
        {
            "op": "create_joint",
            "id": "hinge",
            "type": "hinge",
            "a": "door",
            "anchor": [-4.5, 1, -1],
            "limits": [-1.9, 1.9],
        },
        _thing("platform", [-2, 0.1, -3], [1.6, 0.2, 1.2], "animation", type="kinematic-position"),
        {"op": "set_clip", "node": "platform", "keys": shuttle, "interpolation": "cubic"},
        _thing("cargo", [-2, 0.45, -3], [0.5, 0.5, 0.5], mass=6),
        _thing(
            "lantern",
            [4, 2.5, 1],
            [0.4, 0.4, 0.4],
            "blended",
            type="kinematic-position",
            mass=2,
            physics_weight=0,
            animation_weight=1,
        ),
    ]


async def run_demo(pool: Pool, address: str) -> None:
    async def call(method: str, *arguments: Any) -> Any:
        return json.loads(await pool.call(Request(method, WORLD, arguments)))

    async def command(**fields: Any) -> None:
        await call("apply", parse_commands([fields]), True)

    with contextlib.suppress(NotFound):
        await call("delete_world")
    await call("create_world", WorldSpec(ground=True))
    await call("apply", parse_commands(demo_commands()), True)
    await call("run", 1.0)
    print("A lantern is let go, and then blended back to its target:\n\n  physics   body  target   shown")
    for share, fade, kind in ((1.0, 0.1, "dynamic"), (0.0, 1.0, "kinematic-position")):
        await command(op="blend", node="lantern", physics_weight=share, fade=fade, body_type=kind)
        for _ in range(6):
            await asyncio.sleep(0.18)
            node = await call("view", "node", "lantern")
            heights = [part["position"][1] for part in (node["body"], node["pose_target"], node["world"])]
            print(
                f"  {node['body']['physics_weight']:7.2f}"
                + "".join(f"{y:7.2f} " for y in heights)
                + " " * round(12 * heights[2])
                + "#"
            )
    print(f"\nThe world {WORLD!r} runs on. Open {address}/ to try it, and press Ctrl+C to stop.", flush=True)
