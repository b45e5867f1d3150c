"""The bytes that ten characters take on a stream, in the compact format and in the packed one."""

import http.client
import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from websockets.sync.client import ClientConnection, connect

from benchmarks.compact_reader import CompactReader
from benchmarks.servers import poseblend_server, post
from benchmarks.timing import missing
from poseblend import load_asset

RIG = Path(os.environ.get("POSEBLEND_RIGS", "../shared/rigs")) / "AnimationLibrary_Godot_Standard.gltf"
COUNT, SECONDS = 10, 3
CASES: dict[str, tuple[dict[str, Any], dict[str, Any] | None]] = {
    "walking": ({"clip": "Walk_Loop"}, None),
    "sprinting": ({"clip": "Sprint_Loop"}, None),
    "steered": ({"controller": {}}, {"op": "move", "velocity": [1, 0, 1]}),
    "knocked down": ({"clip": "Walk_Loop", "ragdoll": {}}, {"op": "hit", "impulse": [400, 0, 0]}),
}


def _frame(socket: ClientConnection, reader: CompactReader | None = None) -> bytes:
    while isinstance(data := socket.recv(), str):
        if reader:
            reader.take_text(json.loads(data))
    if reader:
        reader.take_frame(data)
    return data


def _call(server: http.client.HTTPConnection, path: str, body: bytes) -> Any:
    server.request("POST", path, body)
    return json.load(server.getresponse())


def _measure(server: http.client.HTTPConnection, path: str, rate: int, frames: int) -> str:
    address, reader = f"ws://127.0.0.1:{server.port}{path}/stream?rate=240&format=", CompactReader()
    compact_bytes, packed_bytes, worst = 0, 0, 0.0
    with connect(f"{address}compact", proxy=None) as compact, connect(f"{address}packed", proxy=None) as packed:
        _frame(compact, reader), _frame(packed)
        for _ in range(frames):
            truth = _call(server, f"{path}/step", json.dumps({"steps": 60 // rate, "poses": True}).encode())["poses"]
            compact_bytes += len(_frame(compact, reader))
            packed_bytes += len(_frame(packed))
            gaps = [pose[0] - truth[name]["position"] for name, pose in reader.poses().items()]
            worst = max(worst, np.linalg.norm(gaps, axis=1).max())
    compact_rate, packed_rate = (8e-6 * each * rate / frames for each in (compact_bytes, packed_bytes))
    return (
        f"{compact_rate:5.2f} Mbit/s against {packed_rate:5.2f}, which is 1/{packed_bytes / compact_bytes:.1f}; "
        f"at worst {worst * 1e3:.2f} mm off"
    )


def main(scale: float) -> None:
    print(f"Streaming {COUNT} characters: compact against packed")
    if not RIG.exists():
        return missing("this", f"put {RIG.name} in the folder POSEBLEND_RIGS")
    with poseblend_server() as server:
        asset = _call(server, "/v1/assets", load_asset(RIG).source)["id"]
        for number, (case, rate) in enumerate((case, rate) for case in CASES for rate in (30, 60)):
            (options, order), path = CASES[case], f"/v1/worlds/w{number}"
            post(server, "/v1/worlds", {"id": f"w{number}", "ground": True})
            for index in range(COUNT):
                actor = {"id": f"a{index}", "asset": asset, "position": [3 * index, 0, 0], **options}
                post(server, f"{path}/actors", actor)
                post(
                    server, f"{path}/step", {"steps": 3, "commands": [order | {"actor": actor["id"]}] if order else []}
                )
            frames = max(round((1 if case == "knocked down" else SECONDS) * rate * scale), 1)
            print(f"  {case:14}{rate} Hz  {_measure(server, path, rate, frames)}", flush=True)
