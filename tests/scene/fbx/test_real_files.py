"""FBX files from Maya, 3ds Max and Blender, beside three.js and the Khronos validator."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import KDTree

from poseblend import PhysicsWorld, Recorder
from tests.support.fbx import glb_of, vertices_of
from tests.support.judges import Glb, in_node, judge
from tests.support.rigs import rig, rig_path

PLAYED = ["blender_barbarian", "max_biped_rocketbox", "maya_kenney", "ozz_pab_walk"]
# three.js refuses version 6100, and compounds the scales that the HumanIK bones do not inherit.
OTHERS = ["blender_embedded_textures", "blender_sausage_6100_ascii", "maya_humanik_ascii"]


@pytest.fixture(scope="module")
def in_three():
    return dict(zip(PLAYED, in_node("fbx_judge.mjs", [str(rig_path(f"{name}.fbx")) for name in PLAYED]), strict=True))


@pytest.mark.parametrize("name", PLAYED)
def test_joints_and_skinned_vertices_are_where_three_js_has_them(name, in_three):
    asset, (metres, poses) = rig(f"{name}.fbx"), in_three[name].values()
    assert {pose["clip"] for pose in poses} == {None, *(clip.name for clip in asset.clips)} != {None}
    for pose in poses:
        clip = pose["clip"] and asset.clip_index(pose["clip"])
        joints = [asset.names.index(joint) for joint, _ in pose["joints"]]
        expected = np.array([position for _, position in pose["joints"]]) * metres
        tolerance = 1e-4 * np.ptp(expected, axis=0).max()
        assert set(joints) == asset.skeleton.joints
        assert np.linalg.norm(asset.pose(clip, pose["time"])[0][joints] - expected, axis=1).max() < tolerance
        assert bool(pose["vertices"]) == asset.model.has_mesh
        if asset.model.has_mesh:
            distances, _ = KDTree(vertices_of(asset, clip, pose["time"])).query(np.array(pose["vertices"]) * metres)
            assert distances.max() < tolerance


def test_bones_that_do_not_inherit_scale_keep_their_lengths():
    asset = rig("maya_humanik_ascii.fbx")
    heights = {name: position[1] for name, position in zip(asset.names, asset.pose()[0], strict=True)}
    # The file's own effectors for these bones stand at 165 and 8.15 cm, and inherit scale as usual.
    assert_allclose([heights["Character1_Head"], heights["Character1_LeftFoot"]], [1.65, 0.0815], atol=1e-4)
    assert asset.clips == ()  # Its take has no curves.


def test_version_6100_has_its_takes_and_its_skin_and_no_cameras():
    asset = rig("blender_sausage_6100_ascii.fbx")
    assert [clip.name for clip in asset.clips] == ["Default Take", "Base", "Spin", "Wiggle"]
    assert set(asset.names) == {"Skeleton", "Bottom", "Middle", "Top", "Skin"}
    assert np.abs(vertices_of(asset, 3, 0.3) - vertices_of(asset)).max() > 0.005


def test_a_bake_is_a_valid_glb_with_the_mesh_and_the_takes(tmp_path):
    paths = [tmp_path / f"{name}.glb" for name in PLAYED + OTHERS]
    with PhysicsWorld(ground=True) as world:
        assets = [rig(f"{path.stem}.fbx") for path in paths]
        for n, (path, asset) in enumerate(zip(paths, assets, strict=True)):
            ragdoll = {} if asset.skeleton.joints else None
            options = {"clip": 0 if asset.clips else None, "height": 1.75, "position": (4 * n, 0, 0)}
            actor = world.add_actor(asset, id=path.stem, ragdoll=ragdoll, **options)
            if actor.ragdoll:
                actor.fall()
        recorder = Recorder(world)
        recorder.step(10)
        take = recorder.take()
    for path, asset in zip(paths, assets, strict=True):
        take.save(path, actor=path.stem)
        baked = Glb(path.read_bytes()).json
        assert baked["meshes"] == glb_of(asset).json["meshes"]
        takes = [clip.name for clip in asset.clips if asset.model.has_mesh]
        assert [each["name"] for each in baked["animations"]] == [*takes, "baked"]
    take.save(tmp_path / "all.glb")
    assert judge(*paths, tmp_path / "all.glb") == [[]] * 8


def test_embedded_textures_fill_the_slots_of_a_gltf_material():
    asset = rig("blender_embedded_textures.fbx")
    (material,) = glb_of(asset).json["materials"]
    assert {"baseColorTexture", "metallicRoughnessTexture"} < material["pbrMetallicRoughness"].keys()
    assert "emissiveTexture" in material and material["alphaMode"] != "OPAQUE" and asset.warnings == ()
