"""Steps a blended node through the `poseblend` that is installed beside this Python, and fetches its pages."""

import http.client
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

CRATE = {
    "id": "crate",
    "authority": "blended",
    "transform": {"position": [0, 5, 0]},
    "pose_target": {"position": [0, 2, 0]},
    "body": {
        "physics_weight": 0.35,
        "animation_weight": 0.65,
        "colliders": [{"shape": {"type": "box", "size": [1, 1, 1]}}],
    },
}
PAGES = ("/", "/example", "/viewer/client.js", "/viewer/poseblend/three/actor_object.js", "/docs/files/swagger-ui.css")


def post(connection, path, body):
    connection.request("POST", path, json.dumps(body))
    response = connection.getresponse()
    answer = json.load(response)
    assert response.status in (200, 201), answer
    return answer


# Worlds outlive their server, so each run has a data folder of its own.
with tempfile.TemporaryDirectory() as data:
    command = [Path(sys.executable).with_name("poseblend"), "serve", "--port", "0", "--data", data]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            for line in server.stderr:
                print(line, end="")
                assert "worker_lost" not in line
                if '"event": "ready"' in line:
                    break
            connection = http.client.HTTPConnection(json.loads(line)["address"].removeprefix("http://"), timeout=60)
            post(connection, "/v1/worlds", {"id": "w", "ground": True})
            post(connection, "/v1/worlds/w/nodes", CRATE)
            height = post(connection, "/v1/worlds/w/step", {"steps": 180, "poses": True})["poses"]["crate"]["position"][
                1
            ]
            assert math.isclose(height, 0.35 * 0.5 + 0.65 * 2, abs_tol=1e-3), height
            for path in PAGES:
                connection.request("GET", path)
                response = connection.getresponse()
                assert response.status == 200 and len(response.read()) > 200, path
            connection.close()
            print(f"The installed server blends the crate to {height:.3f} m.")
        finally:
            server.terminate()
    assert server.returncode == 0
