"""A stored one-step request on a world of 10 bodies, beside an empty async FastAPI route."""

import contextlib
import http.client
import json
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any

from fastapi import FastAPI

from benchmarks.timing import medians, report

empty = FastAPI()


@empty.post("/")
async def nothing() -> None:
    return None


@empty.get("/healthz")
async def healthy() -> None:
    return None


def post(connection: http.client.HTTPConnection, path: str, body: Any) -> None:
    connection.request("POST", path, json.dumps(body).encode(), {"Content-Type": "application/json"})
    response = connection.getresponse()
    answer = response.read()
    assert response.status < 300, answer


@contextlib.contextmanager
def serving(*arguments: str) -> Iterator[http.client.HTTPConnection]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([sys.executable, "-m", *arguments, "--port", str(port), "--log-level", "warning"]) as process:
        try:
            while process.poll() is None:
                connection = http.client.HTTPConnection("127.0.0.1", port)
                with contextlib.suppress(OSError):
                    connection.request("GET", "/healthz")
                    response = connection.getresponse()
                    if response.read() and response.status == 200:
                        break
                time.sleep(0.2)
            yield connection
        finally:
            process.terminate()


def main() -> None:
    body = {"colliders": [{"shape": {"type": "sphere", "radius": 0.5}}], "can_sleep": False}
    nodes = [
        {"op": "create_node", "authority": "physics", "transform": {"position": [2 * n, 0.5, 0]}, "body": body}
        for n in range(10)
    ]
    with (
        tempfile.TemporaryDirectory() as data,
        serving("service.cli", "serve", "--data", data) as ours,
        serving("uvicorn", "benchmarks.stored_step:empty", "--no-access-log") as theirs,
    ):
        post(ours, "/v1/worlds", {"id": "w", "ground": True})
        post(ours, "/v1/worlds/w/commands", nodes)
        contenders = {
            "poseblend": lambda: post(ours, "/v1/worlds/w/step", {"steps": 1}),
            "empty route": lambda: post(theirs, "/", {"steps": 1}),
        }
        report("One stored step", medians(dict(contenders), 20, 150), 3)


if __name__ == "__main__":
    main()
