"""Files that version 1 read in another way stay as they were stored, with the worlds that use them.

The archive holds what that release stored of them, and its own answers: the poses at two steps, and each upload's.
"""

import json
import tarfile

import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import PhysicsWorld, Snapshot, load_asset
from tests.support.rigs import ROOT
from tests.support.server import Server, World

ARCHIVE = ROOT / "tests" / "fixtures" / "assets" / "version-1.tar.xz"


@pytest.fixture
def stored(tmp_path):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "version-1"


def expected_of(stored):
    return json.loads((stored / "expected.json").read_text())


def assert_as_left(found, expected):
    assert found.keys() == expected.keys()
    assert {name for name in found if not np.allclose(found[name], expected[name], rtol=0, atol=1e-6)} == set()


def assert_goes_on(world, stored):
    for step, expected in expected_of(stored)["poses"].items():
        if steps := int(step) - world("GET")["step"]:
            world.step(steps)
        assert_as_left({name: pose["position"] for name, pose in world("GET", "/poses")["poses"].items()}, expected)


def test_a_snapshot_goes_on_as_it_would_have_and_can_be_saved_again(stored):
    old, expected = Snapshot.load(stored / "snapshot.zip"), expected_of(stored)
    for snapshot in (old, Snapshot.from_bytes(PhysicsWorld.from_snapshot(old).snapshot().to_bytes())):
        world = PhysicsWorld.from_snapshot(snapshot)
        for name, described in expected["assets"].items():
            asset = world.actor(name).asset
            assert (asset.id, list(asset.names)) == (described["id"], [node["name"] for node in described["nodes"]])
        # The same file, read anew, stands beside the old one.
        fresh = world.add_actor(load_asset(stored / "files" / "camera"), id="fresh", clip=0)
        assert fresh.poses()[0, 1] > 0.8 and fresh.asset.id != world.actor("camera").asset.id
        for step, poses in expected["poses"].items():
            world.step(int(step) - world.step_count)
            found = zip(*world.scene.world_poses(), strict=True)
            assert_as_left({name: pose[:3] for name, pose in found if not name.startswith("fresh")}, poses)


@pytest.mark.parametrize("data", ["stopped", "killed"])
def test_a_data_folder_keeps_its_assets_and_an_upload_is_read_anew(stored, tmp_path, data):
    (stored / data).rename(tmp_path / "data")
    assets = expected_of(stored)["assets"]
    with Server(tmp_path) as server:

        def upload(name):
            return server.ok("POST", "/v1/assets", content=(stored / "files" / name).read_bytes())

        camera = upload("camera")
        assert camera["inferred"]["floor"] < 0 and assets["camera"]["id"] != camera["id"] == upload("camera")["id"]
        assert upload("plain")["id"] == assets["plain"]["id"]
        for name, old in assets.items():
            now = server.ok("GET", f"/v1/assets/{old['id']}")
            assert (now["nodes"], now["up_axis"]) == (old["nodes"], old["up_axis"]), name
            # The second scene's mesh, ten times as large, is still shown. As scenery, it is no part of the figure.
            assert_allclose(now["height"], old["height"] / (10 if name == "scenes" else 1), 1e-6, err_msg=name)
        for world in ("yard", "logged"):
            assert_goes_on(World(server, world), stored)


def test_an_imported_snapshot_keeps_its_readings_beside_newer_uploads_of_the_same_files(stored, tmp_path):
    with Server(tmp_path) as server:
        camera = server.ok("POST", "/v1/assets", content=(stored / "files" / "camera").read_bytes())
        server.ok("POST", "/v1/worlds/import", content=(stored / "snapshot.zip").read_bytes(), params={"id": "yard"})
        assert server.ok("GET", f"/v1/assets/{camera['id']}") == camera
        assert_goes_on(World(server, "yard"), stored)
