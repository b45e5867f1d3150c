"""From the command to the first step, with an empty cache: with the installed kernels, and with none at all."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import poseblend
from benchmarks.servers import poseblend_server, post

SCRIPTS = {
    "a blended ball": """
from poseblend import Collider, PhysicsWorld, PoseTarget, RigidBody, Sphere
world = PhysicsWorld(ground=True)
ball = world.scene.create_node("ball", position=(0, 2, 0))
ball.add_component(RigidBody("dynamic", colliders=[Collider(shape=Sphere(radius=0.1))]))
ball.add_component(PoseTarget(position=(0, 1, 0)))
ball.transform_authority = "blended"
world.add_body(ball)
world.step()
""",
    "a character that is hit": """
from poseblend import PhysicsWorld
world = PhysicsWorld(ground=True)
world.add_actor("mannequin", clip="walk", ragdoll={}).hit("chest", (40, 0, 0))
world.step()
""",
}


def server() -> float:
    with poseblend_server() as connection:
        post(connection, "/v1/worlds", {"id": "w", "ground": True})
        post(connection, "/v1/worlds/w/actors", {"id": "a", "asset": "mannequin", "clip": "walk", "ragdoll": {}})
        post(connection, "/v1/worlds/w/step", {"commands": [{"op": "hit", "actor": "a", "impulse": [40, 0, 0]}]})
        return time.perf_counter()


def script(source: str, has_kernels: bool) -> float:
    with tempfile.TemporaryDirectory() as folder:
        if not has_kernels:
            package = Path(poseblend.__file__).parent
            shutil.copytree(package, Path(folder, "poseblend"), ignore=shutil.ignore_patterns(".kernels"))
        started, environment = time.perf_counter(), os.environ | {"POSEBLEND_CACHE": folder}
        subprocess.run([sys.executable, "-c", source], check=True, cwd=folder, env=environment)
        return time.perf_counter() - started


def main(_: float) -> None:
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, POSEBLEND_CACHE=cache):
        started = time.perf_counter()
        print(f"To the first step of poseblend serve, as installed: {server() - started:.1f} s", flush=True)
    for state, has_kernels in (("as installed", True), ("with no kernels", False)):
        for name, source in SCRIPTS.items():
            print(f"To the first step of {name}, {state}: {script(source, has_kernels):.1f} s", flush=True)
