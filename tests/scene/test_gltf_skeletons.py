"""What a glTF file says of its skeleton: VRM's table, the displayed scene, and the bind pose."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from poseblend import PhysicsWorld, load_asset
from poseblend.baking.writers.gltf.models import model_of
from poseblend.scene.anatomy.figure import figure_of
from tests.support.files import human_bones, skeleton, skinned
from tests.support.rigs import rig

BONES = human_bones()
NAMES = [bone[0] for bone in BONES]
SIDED = {"Shoulder": "collar", "UpperArm": "arm", "LowerArm": "forearm", "Hand": "palm", "IndexProximal": "fingers"}
SIDED |= {"UpperLeg": "thigh", "LowerLeg": "shin", "Foot": "ankle", "Toes": "toes"}
TABLE = {"hips": "pelvis", "spine": "back", "neck": "neck", "head": "skull"}
TABLE |= {side + part: f"{name}_{side[0]}" for side in ("left", "right") for part, name in SIDED.items()}


def with_table(file, extension, table=TABLE):
    nodes = {role: {"node": NAMES.index(name)} for role, name in table.items()}
    listed = [{"bone": role, **node} for role, node in nodes.items()] if extension == "VRM" else nodes
    file.document["extensions"] = {extension: {"humanoid": {"humanBones": listed}}}
    return file


def matrix(turn=(0, 0, 0), scale=1.0, shift=(0, 0, 0)):
    made = np.eye(4)
    made[:3, :3], made[:3, 3] = Rotation.from_euler("xyz", turn, degrees=True).as_matrix() * scale, shift
    return made


@pytest.mark.parametrize("extension", ["VRM", "VRMC_vrm", "VRMC_vrm_animation"])
def test_a_vrm_table_is_kept_whole_though_its_bones_are_in_no_skin(extension):
    file = with_table(skeleton(BONES), extension)
    del file.document["skins"]
    asset = load_asset(file.glb())
    assert {role: NAMES[node] for role, node in asset.skeleton.named_roles.items()} == TABLE
    assert {NAMES[node] for node in asset.skeleton.joints} == {*TABLE.values(), "ribs"}
    assert NAMES[PhysicsWorld().add_actor(asset, ragdoll={}).roles["left_hand"]] == "palm_l"


def test_vrm_0_thumbs_get_their_later_names_and_unset_bones_are_left_out():
    file = with_table(skeleton(BONES), "VRM", {"leftThumbProximal": "palm_l", "leftThumbIntermediate": "fingers_l"})
    file.document["extensions"]["VRM"]["humanoid"]["humanBones"] += [{"bone": "jaw", "node": -1}, {"bone": "neck"}, 7]
    named = {role: NAMES[node] for role, node in load_asset(file.glb()).skeleton.named_roles.items()}
    assert named == {"leftThumbMetacarpal": "palm_l", "leftThumbProximal": "fingers_l"}


@pytest.mark.parametrize(("name", "bones"), [("three_vrm_test.vrma", 51), ("hips_spine_twisting.vrma", 17)])
def test_a_vrm_animation_is_a_skeleton_with_a_clip(name, bones):
    asset = rig(name)
    named = asset.skeleton.named_roles
    assert len(named) == bones and figure_of(asset).roles["left_hand"] == named["leftHand"]
    assert any(track.varies and track.node in named.values() for track in asset.clips[0].tracks)


def with_giant_in_another_scene(file, first):
    """A larger skeleton with the same names, and the mesh once more at ten times its size."""
    nodes, count = file.document["nodes"], len(file.document["nodes"])
    twins = json.loads(json.dumps(nodes[:-1]))
    for node in twins:
        node["children"] = [count + child for child in node["children"]]
    twins[-1]["matrix"] = matrix(scale=10).T.ravel().tolist()
    nodes += [*twins, {"mesh": 0, "scale": [10] * 3}]
    file.document["skins"].append({"joints": list(range(count, len(nodes) - 1))})
    file.document["scenes"].insert(0 if first else 1, {"nodes": [len(nodes) - 2, len(nodes) - 1]})
    file.document["scene"] = int(first)
    return file


@pytest.mark.parametrize("first", [False, True])
def test_only_the_displayed_scene_counts(first):
    plain, asset = (
        load_asset(skinned(BONES).glb()),
        load_asset(with_giant_in_another_scene(skinned(BONES), first).glb()),
    )
    assert len(asset.names) == 2 * len(plain.names)
    assert (asset.skeleton.joints, asset.model.flesh.keys()) == (plain.skeleton.joints, plain.model.flesh.keys())
    assert (figure_of(asset).height, figure_of(asset).roles) == (figure_of(plain).height, figure_of(plain).roles)
    assert PhysicsWorld().add_actor(asset, id="a").bone("ribs").id == "a.2"


@pytest.mark.parametrize("scenes", [None, [], [{}], [{"nodes": [len(BONES) + 1]}], [{"nodes": [99, "x"]}], "x"])
def test_a_scene_that_is_absent_faulty_or_lacks_the_bones_hides_nothing(scenes):
    file = skinned(BONES)
    file.document["scenes"] = scenes
    asset = load_asset(file.glb())
    assert not asset.skeleton.hidden and len(asset.model.flesh) == len(BONES)
    model = model_of(asset).raw
    assert model["scenes"][model.get("scene", 0)]["nodes"] == [len(BONES), len(BONES) + 1]


def test_a_character_that_is_only_in_another_scene_is_reported_and_can_be_chosen():
    file = skinned(BONES)
    file.document["nodes"].append({"name": "camera"})
    file.document["scenes"].insert(0, {"nodes": [len(BONES) + 2]})
    assert "give scene" in load_asset(file.glb()).warnings[0]
    chosen = load_asset(file.glb(), scene=1)
    assert len(chosen.skeleton.joints) == len(BONES) and not chosen.warnings


def in_mid_jump(file, frame):
    nodes = file.document["nodes"]
    nodes[0]["matrix"] = (np.linalg.inv(frame) @ matrix((20, 0, 0), shift=(0, 1.3, 0))).T.ravel().tolist()
    for name, degrees in (("thigh_l", -70), ("thigh_r", -60), ("shin_l", 110), ("shin_r", 100)):
        nodes[NAMES.index(name)]["rotation"] = Rotation.from_euler("x", degrees, degrees=True).as_quat().tolist()
    return file


Z_UP = matrix((-90, 0, 0), 0.01)
SPACES = {
    "the world's": (matrix(), matrix()),
    "the world's, under a turned and scaled armature": (Z_UP, matrix()),
    "the world's, under a turned armature": (matrix((-90, 0, 0)), matrix()),
    "the armature's": (Z_UP, Z_UP),
    "a turned armature's": (matrix((-90, 0, 0)), matrix((-90, 0, 0))),
    "quantised": (matrix(), matrix(scale=1 / 9000, shift=(-0.9, 0, -0.1))),
    "quantised in the armature's": (Z_UP, Z_UP @ matrix(scale=90, shift=(0, -5, 90))),
}


@pytest.mark.parametrize("space", SPACES)
def test_the_bind_pose_stands_in_the_world_whatever_the_space_of_the_mesh(space):
    frame, mesh_space = SPACES[space]
    standing = load_asset(skinned(BONES, frame, mesh_space).glb())
    jumping = load_asset(in_mid_jump(skinned(BONES, frame, mesh_space), frame).glb())
    assert standing.skeleton.bind is None
    found, expected = jumping.tree.matrices(jumping.skeleton.bind), standing.tree.matrices(standing.skeleton.rest)
    assert_allclose(found, expected, atol=1e-5)


def test_the_bind_pose_is_turned_upright_with_the_rest():
    asset = load_asset(in_mid_jump(skinned(BONES), matrix()).glb(), up_axis="z").upright
    assert_allclose(asset.tree.matrices(asset.skeleton.bind)[0, :3, 3], (0, 0, -0.95), atol=1e-5)


@pytest.mark.parametrize(("name", "height"), [("ue_mannequiny.glb", 1.80), ("RobotExpressive.glb", 4.5)])
def test_real_files_stand_on_the_floor_in_their_bind_pose(name, height):
    asset = rig(name)
    world = asset.tree.matrices(asset.skeleton.bind)
    heights = np.concatenate([points @ world[n, 1, :3] + world[n, 1, 3] for n, points in asset.model.flesh.items()])
    assert_allclose((heights.min(), heights.max()), (0, height), atol=0.02 * height)
