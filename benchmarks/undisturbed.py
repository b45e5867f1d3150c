"""Undisturbed characters of 55 nodes, clip and world poses, beside three.js."""

import functools
import os
import shutil
import subprocess
import time
from pathlib import Path

from benchmarks.peers.walk import grid
from benchmarks.timing import medians, missing, report
from poseblend import PhysicsWorld, load_asset

ROOT = Path(__file__).resolve().parents[1]
RIG = Path(os.environ.get("POSEBLEND_RIGS", ROOT.parent / "shared/rigs")) / "AnimationLibrary_Godot_Standard.gltf"
CLIP = "Walk_Loop"


_load = functools.cache(load_asset)


def characters(count: int) -> PhysicsWorld:
    """Each has a ragdoll, and is at another point of its clip."""
    world, asset = PhysicsWorld(ground=True), _load(RIG)
    for index, place in enumerate(grid(count)):
        world.add_actor(asset, clip=CLIP, position=place, ragdoll={})
        if index % max(count // 60, 1) == 0:
            world.step()
    return world


def main(scale: float) -> None:
    if not (RIG.exists() and shutil.which("node") and (ROOT / "node_modules/three").exists()):
        return missing("three.js", f"it needs Node, `npm ci`, and {RIG.name} in the folder POSEBLEND_RIGS")
    count = round(1000 * scale)
    command = [
        "node",
        "--max-old-space-size=8192",
        str(ROOT / "benchmarks/peers/in_three.js"),
        str(RIG),
        CLIP,
        str(count),
    ]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as three:
        world, their_time = characters(count), 0.0

        def theirs() -> None:
            nonlocal their_time
            assert three.stdin and three.stdout
            three.stdin.write(b"\n")
            their_time = float(three.stdout.readline())

        contenders = {"poseblend": lambda: (world.step(), world.scene.world_poses()), "three.js": theirs}
        seconds = medians(contenders, 10, 10, lambda: time.thread_time() + their_time)
        report(f"{count:,} undisturbed characters of 55 nodes", seconds)
