import json
import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.server import SPHERE, Server, busy_scene, problem, wait_for


def take(socket, kind, where=lambda message: True):
    """The next message of a type."""
    while True:
        data = socket.recv(30)
        message = {"type": "packed", "data": data} if isinstance(data, bytes) else json.loads(data)
        if message["type"] == kind and where(message):
            return message


def open_stream(world, query=""):
    return connect(world.stream_address(query), proxy=None, max_size=None)


def test_a_running_world_steps_until_it_is_paused_and_as_a_stepped_one_does(server):
    world, twin = server.world(ground=True), server.world(ground=True)
    for each in (world, twin):
        each.apply(*busy_scene())
    assert world("POST", "/run", {"time_scale": 4})["running"]
    wait_for(lambda: world("GET")["step"] > 30)
    paused = world("POST", "/pause")
    assert twin.step(paused["step"])["checksum"] == paused["checksum"] == world("GET")["checksum"]


def test_a_running_world_refuses_to_lose_a_target(server):
    world = server.world()
    world("POST", "/nodes", {"id": "n", "body": {"colliders": [SPHERE]}})
    world("POST", "/run")
    assert (
        problem(world.attempt("PUT", "/nodes/n/authority", {"authority": "blended"}), 409)["code"]
        == "pose_target_missing"
    )
    assert world("POST", "/pause")["step"] >= 0 and world("GET", "/nodes/n")["authority"] == "manual"


def test_a_world_that_cannot_keep_up_drops_time_and_says_so(server):
    world = server.world(dt=1e-5)
    with open_stream(world) as socket:
        take(socket, "poses")
        world("POST", "/run", {"time_scale": 100})
        assert take(socket, "events")["events"][0]["type"] == "time_dropped"
    assert world("POST", "/pause")["dropped_time"] > 0


def test_a_stream_names_chosen_nodes_that_do_not_exist_and_takes_them_up_when_they_do(server):
    world = server.world()
    with open_stream(world, "nodes=late") as socket:
        assert take(socket, "nodes") == {"type": "nodes", "ids": [], "missing": ["late"]}
        world("POST", "/nodes", {"id": "late"})
        assert take(socket, "nodes") == {"type": "nodes", "ids": ["late"], "missing": []}


def test_a_stream_takes_commands_and_sends_poses_and_events(server):
    world = server.world(ground=True)
    world.apply(*busy_scene())
    with open_stream(world, "rate=60&nodes=hero") as socket:
        assert take(socket, "nodes")["ids"][:2] == ["hero", "hero.0"]
        socket.send(json.dumps({"op": "hit", "actor": "hero", "impulse": [30, 0, 0], "ref": 7}))
        assert take(socket, "result")["ref"] == 7
        for bad in ("{", '{"op": "fall", "actor": "nobody"}', '{"type": "subscribe", "rate": 0}'):
            socket.send(bad)
            assert 400 < take(socket, "error")["status"] < 500
        stepped = world.step(3, poses=True)
        assert take(socket, "events")["events"] == stepped["events"]
        poses = take(socket, "poses", lambda message: message["step"] == 3)["poses"]
        assert poses == {name: pose for name, pose in stepped["poses"].items() if name.startswith("hero")}

        socket.send(json.dumps({"type": "subscribe", "format": "packed", "nodes": None}))
        ids, data = take(socket, "nodes")["ids"], take(socket, "packed")["data"]
        assert struct.unpack_from("<4sIdd", data) == (b"PBP1", len(stepped["poses"]), 3, stepped["time"])
        expected = [np.concatenate(list(stepped["poses"][name].values())) for name in ids]
        assert_allclose(np.frombuffer(data, "<f4", offset=24).reshape(-1, 10), expected, atol=1e-6)

        world("DELETE")
        assert take(socket, "error")["code"] == "world_not_found"
        with pytest.raises(ConnectionClosed):
            socket.recv(30)


def test_a_slow_client_gets_the_newest_poses_and_is_told_of_missed_events(tmp_path):
    with Server(tmp_path, max_buffered_events=3) as server:
        world = server.world()
        world("POST", "/actors", {"id": "hero", "asset": "mannequin", "ragdoll": {}})
        with open_stream(world, "window=1") as slow, open_stream(world, "rate=240") as quick:
            take(slow, "poses")
            take(quick, "poses")
            for step in range(1, 6):
                world.step(commands=[{"op": "hit", "actor": "hero", "impulse": [1, 0, 0]}])
                assert take(quick, "events")["step"] == step
            slow.send('{"type": "ack"}')
            assert take(slow, "events_missed")["count"] == 2
            assert take(slow, "poses")["step"] == 5
