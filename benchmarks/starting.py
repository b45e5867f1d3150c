"""From the command to the first step, with the cache of kernels empty and then full."""

import os
import subprocess
import sys
import tempfile
import time
from unittest.mock import patch

from benchmarks.servers import poseblend_server, post

_SCRIPT = """
from poseblend import PhysicsWorld
world = PhysicsWorld(ground=True)
world.add_actor("mannequin", clip="walk", ragdoll={}).hit("chest", (40, 0, 0))
world.step()
"""


def script() -> float:
    subprocess.run([sys.executable, "-c", _SCRIPT], check=True)
    return time.perf_counter()


def server() -> float:
    with poseblend_server() as connection:
        post(connection, "/v1/worlds", {"id": "w", "ground": True})
        post(connection, "/v1/worlds/w/actors", {"id": "a", "asset": "mannequin", "clip": "walk", "ragdoll": {}})
        post(connection, "/v1/worlds/w/step", {"commands": [{"op": "hit", "actor": "a", "impulse": [40, 0, 0]}]})
        return time.perf_counter()


def main(_: float) -> None:
    for name, start in (("a Python script", script), ("poseblend serve", server)):
        with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, POSEBLEND_CACHE=cache):
            for state in ("cold", "warm"):
                started = time.perf_counter()
                print(f"To the first step of {name}, {state}: {start() - started:.1f} s", flush=True)
