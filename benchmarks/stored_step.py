"""A stored one-step request on a world of 10 bodies, beside an empty async FastAPI route."""

from fastapi import FastAPI

from benchmarks.servers import poseblend_server, post, serving
from benchmarks.timing import medians, report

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
    with poseblend_server() as ours, serving("uvicorn", "benchmarks.stored_step:empty", "--no-access-log") as theirs:
        post(ours, "/v1/worlds", {"id": "w", "ground": True})
        post(ours, "/v1/worlds/w/commands", nodes)
        contenders = {
            "poseblend": lambda: post(ours, "/v1/worlds/w/step", {"steps": 1}),
            "an empty route": lambda: post(theirs, "/", {"steps": 1}),
        }
        report(f"One stored step over HTTP, {len(nodes)} bodies", medians(dict(contenders), 20, 150))
