"""Bakes and previews of files that are compressed, have a second scene, or were captured under the floor."""

import io

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from poseblend import PhysicsWorld, load_asset
from tests.support.compression import opened, with_draco, with_meshopt, with_second_scene
from tests.support.judges import Glb, judge
from tests.support.rigs import ROOT, rig_path
from tests.support.takes import record


def take_of(source):
    world = PhysicsWorld(ground=True)
    actor = world.add_actor(load_asset(source), id="hero", clip=0, height=1.75)
    return record(world, 6, actor.poses)[0]


def cesium_man():
    return rig_path("CesiumMan.glb").read_bytes()


def picture(source):
    return np.asarray(Image.open(io.BytesIO(take_of(source).to_bytes("gif", end=0.02))).convert("RGB")).astype(int)


@pytest.mark.parametrize("change", [with_draco, with_meshopt, with_second_scene])
def test_a_preview_shows_the_same_mesh_as_of_the_plain_file(change):
    differs = np.abs(picture(change(cesium_man()).glb()) - picture(cesium_man())).max(axis=2) > 40
    assert differs.mean() < 0.001


@pytest.mark.parametrize("compress", [with_draco, with_meshopt])
def test_a_bake_keeps_the_compressed_bytes(compress):
    file = compress(cesium_man())
    take, plain = take_of(file.glb()), take_of(cesium_man())
    baked = Glb(take.to_bytes("glb", actor="hero"))
    assert baked.binary.startswith(file.binary) and baked.json["meshes"] == file.document["meshes"]
    for options in ({"actor": "hero"}, {"actor": None}):
        found, expected = (load_asset(each.to_bytes("glb", **options)) for each in (take, plain))
        assert_allclose(found.model.rest_bounds, expected.model.rest_bounds, atol=1e-3)
        assert_allclose(
            found.pose(len(found.clips) - 1, 0.1)[0], expected.pose(len(found.clips) - 1, 0.1)[0], atol=1e-3
        )


def test_a_bake_of_the_scene_has_no_hidden_mesh(tmp_path):
    (tmp_path / "scene.glb").write_bytes(take_of(with_second_scene(cesium_man()).glb()).to_bytes("glb", actor=None))
    shown, plain = (
        opened((tmp_path / "scene.glb").read_bytes()),
        opened(take_of(cesium_man()).to_bytes("glb", actor=None)),
    )
    assert sum("mesh" in node for node in shown.document["nodes"]) == sum("mesh" in n for n in plain.document["nodes"])
    assert judge(tmp_path / "scene.glb") == [[]]


def test_a_chosen_scene_is_the_one_that_a_bake_displays():
    world = PhysicsWorld()
    actor = world.add_actor(load_asset(with_second_scene(cesium_man()).glb(), scene=1), id="hero")
    assert actor.height > 3 and Glb(record(world, 1, actor.poses)[0].to_bytes("glb", actor="hero")).json["scene"] == 1


def test_a_bake_of_a_lifted_capture_stands_on_the_floor():
    asset = load_asset(take_of(ROOT / "tests" / "fixtures" / "camera_space.bvh").to_bytes("bvh"))
    assert not asset.warnings and asset.pose(0)[0][0, 1] == pytest.approx(95, abs=0.5)
