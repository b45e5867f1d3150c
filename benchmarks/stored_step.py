"""A stored one-step request on a world of 10 bodies, synced and not, beside an empty async FastAPI route."""

import os
import tempfile
import time

from fastapi import FastAPI

from benchmarks.servers import poseblend_server, post, serving
from benchmarks.timing import medians, report

PAGE_BYTES = 4096
empty = FastAPI()


@empty.post("/")
async def nothing() -> None:
    return None


@empty.get("/healthz")
async def healthy() -> None:
    return None


def main(scale: float) -> None:
    body = {"colliders": [{"shape": {"type": "sphere", "radius": 0.5}}], "can_sleep": False}
    nodes = [
        {"op": "create_node", "authority": "physics", "transform": {"position": [2 * n, 0.5, 0]}, "body": body}
        for n in range(round(10 * scale))
    ]
    with (
        poseblend_server() as synced,
        poseblend_server("--synchronous", "NORMAL") as unsynced,
        serving("uvicorn", "benchmarks.stored_step:empty", "--no-access-log") as theirs,
        tempfile.TemporaryFile(buffering=0) as file,
    ):
        for server, world in ((synced, "w"), (synced, "recorded"), (unsynced, "w")):
            post(server, "/v1/worlds", {"id": world, "ground": True})
            post(server, f"/v1/worlds/{world}/commands", nodes)
        post(synced, "/v1/worlds/recorded/recording", {})

        def sync_a_page() -> None:
            os.pwrite(file.fileno(), os.urandom(PAGE_BYTES), 0)
            os.fsync(file.fileno())

        contenders = {
            "poseblend": lambda: post(synced, "/v1/worlds/w/step", {"steps": 1}),
            "while it is recorded": lambda: post(synced, "/v1/worlds/recorded/step", {"steps": 1}),
            "with synchronous NORMAL": lambda: post(unsynced, "/v1/worlds/w/step", {"steps": 1}),
            "an empty route": lambda: post(theirs, "/", {"steps": 1}),
            "syncing one page to this disk": sync_a_page,
        }
        report(f"One stored step over HTTP, {len(nodes)} bodies", medians(dict(contenders), 20, 150, time.perf_counter))
