import json
import os

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from typer.testing import CliRunner

from poseblend import PhysicsWorld, bake, load_asset
from poseblend.service.cli.app import app
from tests.support.files import BVH, human_bones, skeleton, slider
from tests.support.judges import Glb, judge
from tests.support.rigs import ROOT, rig_path
from tests.support.takes import furthest, record

FALLS = ROOT / "examples" / "scenarios" / "falls.json"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, status=0):
    result = CliRunner().invoke(app, ["bake", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def test_the_fox_is_hit_falls_and_plays_as_in_python(tmp_path):
    fox = rig_path("Fox.glb")
    output = run(fox, "--clip", "Run", "--height", 0.6, "--seconds", 4, "--hit", "1:hips:80,0,0", "-o", "out.glb")
    world = PhysicsWorld(ground=True)
    actor = world.add_actor(fox, clip="Run", height=0.6, ragdoll={})
    _, poses = record(world, 240, actor.poses, {60: lambda: actor.hit("hips", (80, 0, 0))})
    assert "falls" in output and world.checksum() in output
    errors, played = judge(tmp_path / "out.glb", (tmp_path / "out.glb", np.arange(241) / 60))
    assert errors == [] and furthest(played.positions * actor.node.transform.scale.x, poses[..., :3]) < 1e-3


@pytest.mark.parametrize("file", ["RiggedSimple.gltf", "makehuman_benchmark.bvh"])
def test_odd_characters_can_be_hit_too(file, tmp_path):
    run(rig_path(file), "--height", 0.6, "--seconds", 1, "--hit", "0.2:hips:80,0,0", "-o", "a.glb", "-o", "a.bvh")
    assert judge(tmp_path / "a.glb") == [[]] and load_asset("a.bvh").clips[0].duration == pytest.approx(1)


def test_by_default_the_clip_is_baked_once_to_its_last_pose(tmp_path):
    (tmp_path / "in.glb").write_bytes(slider().glb())
    run("in.glb", "-o", "new/folder/once.glb", "--fps", 4, "--name", "mine")
    run("in.glb", "-o", "twice.glb", "--fps", 2, "--seconds", 1.5, "--root-motion", "none")
    once, twice = (Glb((tmp_path / name).read_bytes()) for name in ("new/folder/once.glb", "twice.glb"))
    assert_allclose(once.channels()[0, "translation"][1][:, 0], [0, 0.5, 1, 1.5, 2], atol=1e-6)
    assert_allclose(twice.channels()[0, "translation"][1][:, 0], [0, 1, 0, 1], atol=1e-6)
    assert once.json["animations"][-1]["name"] == "mine"


def test_undisturbed_motion_capture_comes_through_frame_for_frame():
    source = rig_path("rokoko_dance.bvh")
    run(source, "-o", "out.bvh")
    before, after = (load_asset(path).clips[0] for path in (source, "out.bvh"))
    for own, baked in zip(before.tracks, after.tracks, strict=True):
        assert_allclose(baked.times, own.times)
        assert_allclose(np.abs(baked.values), np.abs(own.values), atol=1e-5)


def test_a_bone_may_have_colons_in_its_name_or_be_an_index(tmp_path):
    bones = [(f"rig:{name}", parent and f"rig:{parent}", offset) for name, parent, offset in human_bones()]
    (tmp_path / "in.glb").write_bytes(skeleton(bones).glb())
    run("in.glb", "--hit", "0:rig:shin_l:1,0,0", "--hit", "0.1:#7:-1, 0, 0", "--seconds", 0.2, "-o", "out.npz")
    assert [event["bone_index"] for event in json.loads(np.load("out.npz")["events"].item())] == [12, 7]


def test_a_scenario_is_baked_with_its_preview(tmp_path):
    output = run(FALLS, "--seed", 5, "--take", 2, "-o", "out.glb", "--preview", "out.png")
    take = bake(FALLS, seed=5, take=2)
    assert (tmp_path / "out.glb").read_bytes() == take.to_bytes("glb") and f"bone = {take.parameters['bone']}" in output
    assert Image.open("out.png").format == "PNG"
    run(FALLS, "--scene", "-o", "scene.glb")
    assert load_asset("scene.glb").names[-2:] == ("hero", "ground")


def test_a_t_pose_is_pointed_out_with_the_flag_that_skips_it():
    walk = rig_path("cmu_12_01_walk.bvh")
    assert "--clip-start 0.0084" in run(walk, "--seconds", 0.1, "-o", "a.npz")
    assert "T-pose" not in run(walk, "--seconds", 0.1, "--clip-start", 0.0084, "-o", "a.npz")
    assert np.abs(np.load("a.npz")["linear_velocity"]).max() < 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("mannequin", "Say what to write"),
        ("mannequin -o out.fbx", ".glb, .gltf, .vrma"),
        ("mannequin -o out.vrm", "take motion from a .vrma"),
        ("mannequin -o out.glb --preview out.jpg", ".png or .gif"),
        ("mannequin -o out.glb --clip wlak", "--clip: There is no clip 'wlak'. Nearest: 'walk'"),
        ("mannequin -o out.glb --hit 1:chest", "TIME:BONE:X,Y,Z"),
        ("mannequin -o out.glb --hit 1:chets:1,0,0", "--hit '1:chets:1,0,0': There is no bone 'chets'"),
        ("mannequin -o out.glb --hit 5:chest:1,0,0 --seconds 4", "after the end"),
        ("mannequin -o out.glb --height 0", "--height: "),
        ("mannequin -o out.glb --seconds nan", "--seconds: "),
        ("mannequin -o out.glb --seconds 80000", "Bake fewer seconds"),
        ("mannequin -o out.glb --fps 0", "fps: "),
        ("mannequin -o out.glb --start 9", "earlier start"),
        ("mannequin -o in.bvh/out.glb", "not a folder"),
        ("none.glb -o out.glb", "No such file"),
        ("in.gltf -o out.glb --hit 0:hips:1,0,0", "no skeleton"),
        ("in.bvh -o out.glb -o ./in.bvh", "one of the inputs"),
        ("in.bvh -o link.bvh", "one of the inputs"),
        ("s.json -o in.gltf", "one of the inputs"),
        ("s.json -o out.glb --preview keys.png", "one of the inputs"),
        ("s.json -o out.glb --height 2", "--height is for a character"),
        ("s.json -o out.glb -o out.bvh", "holds one actor"),
    ],
)
def test_bad_input_is_refused_with_its_cause_and_writes_nothing(arguments, cause, tmp_path):
    file = slider()
    actors = [{"op": "create_actor", "asset": name} for name in ("in.gltf", "in.bvh")]
    files = {"in.bvh": BVH.encode(), "in.gltf": file.text("keys.png"), "keys.png": file.binary, "out.glb": b"earlier"}
    files["s.json"] = json.dumps({"seconds": 1, "commands": actors}).encode()
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    os.link("in.bvh", "link.bvh")
    assert cause in run(*arguments.split(), status=2)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files | {"link.bvh": BVH.encode()}


def test_a_borrowed_clip_is_baked_into_the_character_s_own_file(tmp_path):
    knight, walk = rig_path("Knight.glb"), rig_path("ozz_pab_walk.fbx")
    run(knight, "--clip-from", walk, "--seconds", 1, "-o", "out.glb")
    world = PhysicsWorld()
    _, poses = record(world, 60, world.add_actor(knight, clip_from=walk, loop=False).poses)
    errors, played = judge(tmp_path / "out.glb", (tmp_path / "out.glb", np.arange(61) / 60))
    joints = sorted(load_asset(knight).skeleton.joints)
    assert errors == [] and furthest(played.positions[:, joints], poses[:, joints, :3]) < 1e-3
    assert len(load_asset("out.glb").clips) == len(load_asset(knight).clips) + 1


def test_an_avatar_with_no_clip_is_baked_with_its_arms_down():
    run(rig_path("godette_vrm0.vrm"), "--seconds", 0.5, "-o", "out.npz")
    with np.load("out.npz") as take:
        shoulder, hand = (take["position"][-1, take["role"] == role][0] for role in ("left_upper_arm", "left_hand"))
    assert (shoulder - hand)[1] > 0.9 * np.linalg.norm(shoulder - hand)
