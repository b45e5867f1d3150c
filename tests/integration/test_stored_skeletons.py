"""Worlds whose skeletons version 1 misread open as they were left, though roles and heights are now others.

The archive holds what that release stored, and its own poses then and five steps later. Its actors stand, lie and rise.
"""

import json
import tarfile

import numpy as np
import pytest

from poseblend import PhysicsWorld, Snapshot
from tests.support.characters import worst_pop
from tests.support.rigs import ROOT
from tests.support.server import Server, World
from tests.support.worlds import of_type, trace

TOP_OF_TOY = "toy.7"  # An empty group. Root motion now moves it with the figure below it, as it does an armature.


@pytest.fixture
def stored(tmp_path):
    with tarfile.open(ROOT / "tests" / "fixtures" / "assets" / "skeletons-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "skeletons-1", json.loads((tmp_path / "skeletons-1" / "expected.json").read_text())


def moved(found, expected, tolerance):
    """The actors that have a node elsewhere."""
    assert found.keys() == expected.keys()
    found = {name: place for name, place in found.items() if name != TOP_OF_TOY}
    return {
        name.partition(".")[0] for name in found if np.abs(np.subtract(found[name], expected[name])).max() > tolerance
    }


def poses_of(world):
    return {name: pose["position"] for name, pose in world("GET", "/poses")["poses"].items()}


def test_a_snapshot_has_the_same_poses_and_goes_on_without_a_pop(stored):
    folder, expected = stored
    world = PhysicsWorld.from_snapshot(Snapshot.load(folder / "snapshot.zip"))
    ids, first = world.scene.world_poses()
    path = np.array([first[:, :3], *trace(world, 5, lambda: world.scene.world_poses()[1][:, :3])])
    assert not moved(dict(zip(ids, path[0], strict=True)), expected["poses"], 1e-9)
    assert not moved(dict(zip(ids, path[-1], strict=True)), expected["later"], 0.01)
    assert worst_pop(path).max() < 0.02
    down = {name for name, state in expected["states"].items() if state != "animated"}
    for name in down:
        world.actor(name).update_ragdoll(auto_get_up=True)
    assert len(down) == 7 and {event.actor for event in of_type(world.step(400).events, "got_up")} == down


def test_a_stopped_server_opens_as_it_was_left_and_lists_its_assets_as_they_are_now_read(stored, tmp_path):
    folder, expected = stored
    (folder / "stopped").rename(tmp_path / "data")
    with Server(tmp_path) as server:
        world = World(server, "yard")
        assert not moved(poses_of(world), expected["poses"], 1e-9)
        world.step(5)
        assert not moved(poses_of(world), expected["later"], 0.01)
        listed = {each["id"]: each for each in server.ok("GET", "/v1/assets")["items"]}
        assert listed[expected["assets"]["saved_mid_jump.glb"]]["height"] == pytest.approx(1.76, abs=0.01)


def test_a_killed_servers_log_is_replayed_with_the_sizes_masses_and_bones_that_it_meant(stored, tmp_path):
    folder, expected = stored
    (folder / "killed").rename(tmp_path / "data")
    with Server(tmp_path) as server:
        world = World(server, "yard")
        assert {each["id"]: each["state"] for each in world("GET", "/actors")["items"]} == expected["states"]
        found = poses_of(world)
        # Only what was simulated may lie elsewhere, since its ragdoll is built anew.
        assert moved(found, expected["poses"], 1e-6) <= {name for name in expected["states"] if "_" in name} | {"limp"}
        assert world("GET", "/actors/jumper_down/ragdoll")["mass"] == pytest.approx(expected["masses"]["jumper_down"])
        # What was then its hand is its forearm, which sags as far as an elbow can.
        elbow, wrist = (found[f"limp.{index}"] for index in (9, 11))
        assert elbow[1] - wrist[1] > 0.005
        assert of_type(world.step()["events"], "resimulated")
