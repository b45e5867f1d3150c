import json
import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.integration.test_live import open_stream, take
from tests.support.server import CUBE, SPHERE

HERO = {"op": "create_actor", "id": "hero", "asset": "mannequin", "clip": "walk", "ragdoll": {}}
TURN = [0, 0.6, 0, 0.8]


def numbers(pose):
    return np.concatenate([pose[name] for name in ("position", "rotation", "scale")])


def first_poses(world, query):
    with open_stream(world, query) as socket:
        return take(socket, "poses")


def test_a_hit_character_has_the_pose_of_its_unhit_twin_as_target(server):
    world, twin = server.world(ground=True), server.world(ground=True)
    world.apply(HERO | {"ragdoll": {"reflexes": {"step": False}}})  # Steps would be part of its target.
    twin.apply(HERO)
    world.step(5)
    calm = first_poses(world, "layers=true")
    assert calm["targets"] == calm["solver"] == {}

    hit = world.step(10, commands=[{"op": "hit", "actor": "hero", "bone": "chest", "impulse": [90, 0, 0]}], poses=True)
    frame, clip = first_poses(world, "layers=true"), twin.step(15, poses=True)["poses"]
    assert frame["poses"] == hit["poses"] and world("GET")["checksum"] == hit["checksum"]
    assert np.linalg.norm(numbers(frame["poses"]["hero.2"]) - numbers(clip["hero.2"])) > 0.05
    for name, pose in (frame["poses"] | frame["targets"]).items():
        assert_allclose(numbers(pose), numbers(clip[name]), atol=1e-6)
    assert len(frame["solver"]) == len(world("GET", "/actors/hero/ragdoll")["bodies"])
    for name, pose in frame["solver"].items():  # At the height of a reaction, all that shows is the simulation.
        assert_allclose(pose["position"], frame["poses"][name]["position"], atol=1e-6)


def test_a_blended_body_lies_between_its_two_layers_in_both_formats(server):
    world = server.world()
    body = {"colliders": [CUBE | {"position": [1, 0, 0]}], "physics_weight": 0.25, "animation_weight": 0.75}
    world.apply(
        {"op": "create_node", "id": "arm", "transform": {"position": [0, 0, 7], "rotation": TURN}},
        {"op": "create_node", "id": "box", "parent": "arm", "authority": "blended", "pose_target": {}, "body": body},
        {"op": "create_node", "id": "tag", "parent": "box", "transform": {"position": [0, 1, 0]}},
        {"op": "impulse", "node": "box", "angular_impulse": [0, 0, 90]},
    )
    world.step(30)
    frame, solved = first_poses(world, "layers=true"), world("GET", "/nodes/box")["body"]
    assert frame["targets"].keys() == {"box", "tag"} and frame["solver"].keys() == {"box"}
    assert_allclose(numbers(frame["targets"]["tag"]), [0, 1, 7, *TURN, 1, 1, 1], atol=1e-9)
    assert_allclose(numbers(frame["solver"]["box"])[:7], solved["position"] + solved["rotation"], atol=1e-9)
    assert solved["position"][1] < -1
    assert frame["poses"]["box"]["position"][1] == pytest.approx(0.25 * solved["position"][1])

    with open_stream(world, "layers=true&format=packed&nodes=box") as socket:
        ids, data = take(socket, "nodes")["ids"], take(socket, "packed")["data"]
    at = 24 + 40 * len(ids)
    for layer in ("targets", "solver"):
        (count,) = struct.unpack_from("<I", data, at)
        names = [ids[place] for place in np.frombuffer(data, "<u4", count, at + 4)]
        poses = np.frombuffer(data, "<f4", 10 * count, at + 4 + 4 * count).reshape(-1, 10)
        assert names == list(frame[layer])
        assert_allclose(poses, [numbers(frame[layer][name]) for name in names], atol=1e-6)
        at += 4 + 44 * count
    assert at == len(data)


def test_parts_come_once_and_then_only_as_they_change(server):
    world = server.world(ground=True)
    world.apply(HERO, {"op": "create_node", "id": "ball", "body": {"type": "static", "colliders": [SPHERE]}})
    snapshot = world("POST", "/snapshots")["id"]

    def changed():
        return {part["id"]: part for part in take(socket, "parts")["parts"]}

    with open_stream(world, "parts=true&rate=240") as socket:
        parts = changed()
        assert parts.keys() == {"hero", "ball"}
        assert parts["ball"]["body"]["colliders"] == world("GET", "/nodes/ball")["body"]["colliders"]
        assert parts["hero"]["actor"]["height"] == pytest.approx(1.75)
        assert len(parts["hero"]["actor"]["capsules"]) == len(world("GET", "/actors/hero/ragdoll")["bodies"])

        world("PUT", "/nodes/ball/authority", {"authority": "network"})
        assert changed() == {"ball": parts["ball"] | {"authority": "network"}}
        world.step(commands=[{"op": "fall", "actor": "hero"}])
        assert {name: part["actor"]["state"] for name, part in changed().items()} == {"hero": "fallen"}
        world("POST", "/restore", {"snapshot": snapshot})
        assert changed() == parts
        socket.send(json.dumps({"type": "subscribe", "nodes": ["ball"]}))
        assert changed() == {"ball": parts["ball"]}
