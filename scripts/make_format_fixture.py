"""Store a small world and a batch with the poseblend that this Python has, as `tests/fixtures` keeps them.

Run it in the commit that raises a format's version: `python scripts/make_format_fixture.py tests/fixtures/NAME.tar.xz`.
"""

import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any

import httpx

POSEBLEND = Path(sys.executable).with_name("poseblend")
CAST = {"walker": "walk", "dancer": "dance_a", "down": "run", "rising": "walk", "rolling": "run", "staggered": "punch"}
SLAM = [330, 0, 90]
KEYS = {"keys": [{"time": 0, "position": [0, 1, -5]}, {"time": 2, "position": [3, 1, -5]}]}
BOX = {"colliders": [{"shape": {"type": "box", "size": [0.5, 0.5, 0.5]}}]}
# Commands, and how many steps follow them. It ends with a character in every state.
SCRIPT: list[tuple[list[dict[str, Any]], int]] = [
    (
        [
            *(
                {"op": "create_actor", "id": name, "asset": "mannequin", "clip": clip, "position": [9 * place, 0, 0]}
                for place, (name, clip) in enumerate(CAST.items())
            ),
            *({"op": "set_ragdoll", "actor": name} for name in CAST),
            {"op": "create_node", "id": "keyed", "authority": "animation"},
            {"op": "set_clip", "node": "keyed", **KEYS},
            {"op": "create_node", "id": "bob", "authority": "physics", "transform": {"position": [1, 3, -9]}},
            {"op": "update_node", "node": "bob", "body": BOX},
            {"op": "create_joint", "id": "rope", "type": "hinge", "a": "bob", "anchor": [0, 3, -9], "axis": [0, 0, 1]},
        ],
        10,
    ),
    ([{"op": "hit", "actor": name, "bone": "chest", "impulse": SLAM} for name in ("down", "rising", "rolling")], 240),
    ([{"op": "get_up", "actor": "rising"}, {"op": "play", "actor": "down", "clip": "jump"}], 65),
    ([{"op": "get_up", "actor": "rolling"}, {"op": "hit", "actor": "staggered", "impulse": [0, 0, 40]}], 10),
    ([{"op": "play", "actor": "dancer", "clip": "punch", "fade": 1}], 10),
]  # fmt: skip
SCENARIO = {
    "version": 1,
    "seconds": 0.1,
    "commands": [
        {"op": "create_actor", "id": "hero", "asset": "mannequin", "ragdoll": {}},
        {"op": "hit", "actor": "hero", "impulse": {"magnitude": {"range": [300, 400]}}},
    ],
}


def store_world(folder: Path) -> None:
    command = [POSEBLEND, "serve", "--port", "0", "--workers", "1", "--data", folder / "stopped"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(json.loads(line)["address"] for line in server.stderr or () if '"event": "ready"' in line)
            with httpx.Client(base_url=f"{address}/v1", trust_env=False, timeout=60) as client:

                def post(path: str, **body: Any) -> Any:
                    return client.post(f"/worlds{path}", json=body).raise_for_status().json()

                post("", id="yard", ground=True)
                for commands, steps in SCRIPT:
                    post("/yard/step", commands=commands, steps=steps)
                post("/yard/snapshots", id="kept")
                (folder / "snapshot.zip").write_bytes(client.get("/worlds/yard/snapshots/kept/file").content)
                post("/yard/nodes", id="last", transform={"position": [1, 2, 3]})
                post("/yard/recording")
                last = post("/yard/step", steps=5, poses=True)
                take = client.get("/worlds/yard/recording/take", params={"format": "npz", "actor": "staggered"})
                (folder / "recorded.npz").write_bytes(take.raise_for_status().content)
                actors = {
                    each["id"]: [each["state"], each["clip"]]
                    for each in client.get("/worlds/yard/actors").json()["items"]
                }
            expected = {"step": last["step"], "poses": last["poses"], "actors": actors}
            (folder / "expected.json").write_text(json.dumps(expected))
            shutil.copytree(folder / "stopped", folder / "killed")  # The server is idle, so a kill would leave this.
        finally:
            server.terminate()


def main() -> None:
    target = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        store_world(folder)
        (folder / "falls.json").write_text(json.dumps(SCENARIO))
        command = [POSEBLEND, "batch", "falls.json", "--count", "2", "--seed", "1", "-o", "batch"]
        subprocess.run(command, cwd=folder, check=True)
        with tarfile.open(target, "w:xz") as archive:
            archive.add(folder, target.name.removesuffix(".tar.xz"))


if __name__ == "__main__":
    main()
