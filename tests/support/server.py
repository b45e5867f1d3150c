"""A real server on a real socket."""

import contextlib
import json
import os
import secrets
import signal
import sqlite3
import subprocess
import sys
import time

import httpx

from tests.support.rigs import ROOT

SPHERE = {"shape": {"type": "sphere", "radius": 0.5}}
CUBE = {"shape": {"type": "box", "size": [1, 1, 1]}}


def wait_for(condition, seconds=60):
    """Gives the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.02)
    return value


def command_line(*arguments):
    return [sys.executable, "-m", "poseblend", *map(str, arguments)]


def environment(**settings):
    usual = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("POSEBLEND_") or name == "POSEBLEND_CACHE"
    }
    return (
        usual
        | {"PYTHONPATH": str(ROOT)}
        | {f"POSEBLEND_{name.upper()}": str(value) for name, value in settings.items()}
    )


class Server:
    def __init__(self, folder, *flags, **settings):
        self.data, self.log_path, self.output_path = folder / "data", folder / "log", folder / "output"
        self.flags, self.settings = flags, {"workers": 1, **settings}
        self.store, self.client = self.data / "poseblend.sqlite3", None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self):
        with self.log_path.open("w") as log, self.output_path.open("w") as output:
            arguments = command_line("serve", "--port", 0, "--data", self.data, *self.flags)
            self.process = subprocess.Popen(arguments, env=environment(**self.settings), stdout=output, stderr=log)
        wait_for(lambda: self.logged("ready") or self.process.poll() is not None, 600)
        assert self.process.poll() is None, self.log_path.read_text()
        self.address = self.logged("ready")[0]["address"]
        self.client = self.connect()
        return self

    def connect(self):
        headers = {"Authorization": f"Bearer {self.settings['token']}".encode()} if "token" in self.settings else {}
        return httpx.Client(base_url=self.address, timeout=120, headers=headers, trust_env=False, verify=False)

    def stop(self, how=signal.SIGTERM):
        self.client.close()
        self.process.send_signal(how)
        return self.process.wait(60)

    def logged(self, event):
        lines = self.log_path.read_text().split("\n")[:-1]
        return [entry for line in lines if line.startswith("{") and (entry := json.loads(line))["event"] == event]

    def worker_ids(self):
        return list({entry["worker"]: entry["pid"] for entry in self.logged("worker_started")}.values())

    def world(self, **fields):
        return World(self, self.ok("POST", "/v1/worlds", {"id": secrets.token_hex(6), **fields})["id"])

    def ok(self, method, path, body=None, **options):
        response = self.client.request(method, path, json=body, **options)
        assert response.is_success, response.text
        return response.json() if response.content else None


class World:
    def __init__(self, server, world_id):
        self.server, self.id, self.path = server, world_id, f"/v1/worlds/{world_id}"

    def __call__(self, method, path="", body=None, **options):
        return self.server.ok(method, self.path + path, body, **options)

    def attempt(self, method, path="", body=None, **options):
        return self.server.client.request(method, self.path + path, json=body, **options)

    def step(self, steps=1, **fields):
        return self("POST", "/step", {"steps": steps, **fields})

    def apply(self, *commands):
        return self("POST", "/commands", list(commands))["results"]

    def bone(self, actor, role):
        return next(each for each in self("GET", f"/actors/{actor}")["bones"] if each["role"] == role)

    def stream_address(self, query=""):
        return f"{self.server.address.replace('http', 'ws')}{self.path}/stream?{query}"


def problem(response, status=None):
    """The body of a response that must be a refusal."""
    assert response.headers["content-type"] == "application/problem+json", response.text
    assert response.status_code == response.json()["status"]
    assert response.status_code == status if status else response.is_client_error, response.text
    return response.json()


def busy_scene():
    """Commands for a world that has something of everything."""
    falling = {"authority": "physics", "body": {"colliders": [CUBE], "report_contacts": True}}
    driven = {"colliders": [SPHERE], "drive": {"frequency": 1}, "physics_weight": 0.5, "animation_weight": 0.5}
    return [
        *(
            {
                "op": "create_node",
                "id": f"box{n}",
                "transform": {"position": [3 + 0.3 * n, 0.6 + 1.1 * n, 0]},
                **falling,
            }
            for n in range(3)
        ),
        {
            "op": "create_node",
            "id": "orb",
            "authority": "blended",
            "transform": {"position": [-3, 2, 0]},
            "pose_target": {},
            "body": driven,
        },
        {
            "op": "set_clip",
            "node": "orb",
            "keys": [{"time": 0, "position": [-3, 2, 0]}, {"time": 3, "position": [-5, 1, 0]}],
        },
        {"op": "create_joint", "id": "tie", "type": "spring", "a": "box2", "anchor_b": [3, 5, 0], "stiffness": 3000},
        {"op": "create_node", "id": "remote", "authority": "network"},
        {
            "op": "network_poses",
            "node": "remote",
            "poses": [{"time": n / 2, "position": [n, 0, n % 2]} for n in range(12)],
        },
        {"op": "create_node", "id": "cart", "authority": "kinematic"},
        {
            "op": "set_motion",
            "node": "cart",
            "type": "path",
            "points": [[0, 0, 9], [4, 0, 9], [4, 0, 12]],
            "speed": 1,
            "loop": True,
        },
        {"op": "create_node", "id": "eye", "authority": "constraint"},
        {"op": "set_constraint", "node": "eye", "type": "look_at", "source": "box2"},
        {"op": "create_actor", "id": "hero", "asset": "mannequin", "clip": "walk", "ragdoll": {"auto_get_up": True}},
    ]


def edit_store(server, script):
    with contextlib.closing(sqlite3.connect(server.store, timeout=30)) as connection:
        connection.executescript(script)


def read_store(server, query):
    with contextlib.closing(sqlite3.connect(server.store)) as connection:
        return connection.execute(query).fetchall()
