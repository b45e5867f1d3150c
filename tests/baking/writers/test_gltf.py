import collections
import io
import json
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from scipy.spatial.transform import Rotation

from poseblend import (
    Capsule,
    Collider,
    ConvexHull,
    Cylinder,
    HeightField,
    Invalid,
    PhysicsWorld,
    Recorder,
    Velocity,
    load_asset,
)
from tests.support.files import Gltf, slider
from tests.support.judges import Glb, judge
from tests.support.rigs import CHARACTERS, rig, rig_path
from tests.support.takes import furthest, knocked_down, record
from tests.support.worlds import DT, G, body, box


def metres_per_unit(actor):
    """Of a baked file. Only a user's own glTF is not in metres."""
    return actor.node.transform.scale.x if actor.asset.format == "gltf" else 1.75 / actor.height


def bones_of(asset):
    return sorted({below for joint in asset.skeleton.joints for below in asset.tree.subtree(joint)})


@pytest.mark.parametrize("name", CHARACTERS)
def test_a_baked_fall_is_valid_and_plays_as_simulated(name, tmp_path):
    take, actor, poses = knocked_down(name)
    take.save(tmp_path / "out.glb", actor="hero")
    take.save(tmp_path / "small.glb", actor="hero", tolerance=0.005)
    times = np.arange(len(poses)) * DT
    played, reduced, errors = judge(
        (tmp_path / "out.glb", times), (tmp_path / "small.glb", times), tmp_path / "small.glb"
    )
    assert not errors or collections.Counter(errors) <= collections.Counter(*judge(rig_path(CHARACTERS[name][0])))
    bones, scale = bones_of(actor.asset), metres_per_unit(actor)
    assert furthest(played.positions[:, bones] * scale, poses[:, bones, :3]) < 1e-4
    axes = played.matrices[:, bones, :3, :3] / np.linalg.norm(played.matrices[:, bones, :3, :3], axis=2, keepdims=True)
    assert_allclose(
        axes.reshape(-1, 3, 3), Rotation.from_quat(poses[:, bones, 3:7].reshape(-1, 4)).as_matrix(), atol=2e-3
    )
    assert 5e-4 < furthest(reduced.positions[:, bones] * scale, poses[:, bones, :3]) <= 0.005
    keys = [
        sum(len(times) for times, _ in Glb((tmp_path / each).read_bytes()).channels().values())
        for each in ("out.glb", "small.glb")
    ]
    assert keys[1] < 0.5 * keys[0]


@pytest.mark.parametrize("name", ["mannequin", "cmu", "dab", "rokoko"])
def test_a_figure_that_is_given_a_mesh_stands_in_its_rest_pose_and_is_a_character_again(name):
    take, actor, _ = knocked_down(name)
    again = PhysicsWorld().add_actor(load_asset(take.to_bytes("glb", actor="hero")))
    assert again.roles == actor.roles
    assert again.height == pytest.approx(1.75, rel=0.05)


@pytest.mark.parametrize("name", ["cesium", "fox", "knight", "robot"])
def test_the_users_file_is_only_added_to(name):
    take, actor, _ = knocked_down(name)
    before, after = Glb(actor.asset.source), Glb(take.to_bytes("glb", actor="hero"))
    assert len(after.json["animations"]) == len(before.json["animations"]) + 1
    assert after.binary.startswith(before.binary) and after.json.keys() == before.json.keys()
    for key, value in before.json.items():
        grown = key in ("animations", "accessors", "bufferViews")
        assert key == "buffers" or (after.json[key][: len(value)] if grown else after.json[key]) == value, key


@pytest.mark.parametrize(
    ("file", "clip", "seconds"),
    [("RobotExpressive.glb", "Death", 0.9), ("Fox.glb", "Run", 0.7), ("BoxAnimated.glb", 0, 3.5)],
)
def test_with_no_hit_the_baked_clip_is_its_source(file, clip, seconds, tmp_path):
    world, asset = PhysicsWorld(ground=True), rig(file)
    world.add_actor(asset, id="it", clip=clip, height=1.2, ragdoll={} if asset.skeleton.joints else None)
    take, _ = record(world, round(seconds / DT), lambda: 0)
    take.save(tmp_path / "out.glb", actor="it", fps=30)
    times = np.arange(round(seconds * 30)) / 30
    baked, source = judge((tmp_path / "out.glb", times), (rig_path(file), times, asset.clip_index(clip)))
    assert furthest(baked.positions, source.positions) < 1e-4 * np.ptp(source.positions)
    assert_allclose(baked.morphs, source.morphs, atol=1e-5)


def png():
    file = io.BytesIO()
    Image.new("RGB", (2, 2), "red").save(file, "PNG")
    return file.getvalue()


def decorated_archive():
    """A morphing triangle in two buffers, with an image beside it, and with extensions and extras."""
    file = Gltf(
        [{"name": "face", "mesh": 0, "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 1, 0, 1], "extras": {"é": 1}}]
    )
    bounds = {"min": [0, 0, 0], "max": [1, 1, 0]}
    corners = file.accessor([[0, 0, 0], [1, 0, 0], [0, 1, 0]], **bounds)
    file.document["bufferViews"].append({"buffer": 1, "byteLength": 24})
    file.document["accessors"].append({"bufferView": 1, "componentType": 5126, "count": 3, "type": "VEC2"})
    target = {"POSITION": file.accessor([[1, 1, 0], [0, 0, 0], [0, 0, 0]], **bounds)}
    file.clip("smile", (0, "weights", [0, 1], [0, 0, 0, 0, 1, 0]))
    file.document["animations"][0]["samplers"][0]["interpolation"] = "CUBICSPLINE"
    file.document["accessors"][3] |= {"min": [0], "max": [1]}
    primitive = {"attributes": {"POSITION": corners, "TEXCOORD_0": 1}, "targets": [target], "material": 0}
    material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "extensions": {"KHR_materials_unlit": {}}}
    document = file.document | {
        "meshes": [{"primitives": [primitive]}],
        "materials": [material],
        "textures": [{"source": 0}],
        "images": [{"uri": "skin%20tone.png"}],
        "buffers": [{"uri": "a.bin", "byteLength": len(file.binary)}, {"uri": "b.bin", "byteLength": 24}],
        "scenes": [{"nodes": [0]}],
        "extensionsUsed": ["KHR_materials_unlit", "VENDOR_notes"],
        "extensions": {"VENDOR_notes": {"by": "someone"}},
        "extras": [1, None],
    }
    packed, places = io.BytesIO(), np.float32([0, 0, 1, 0, 0, 1]).tobytes()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in {
            "m.gltf": json.dumps(document),
            "a.bin": file.binary,
            "b.bin": places,
            "skin tone.png": png(),
        }.items():
            archive.writestr(name, data)
    return packed.getvalue(), document, places


def test_side_files_are_taken_in_and_morphs_extensions_and_extras_are_kept(tmp_path):
    archive, document, places = decorated_archive()
    world = PhysicsWorld()
    actor = world.add_actor(archive, id="it", clip="smile", loop=False, position=(3, 0, 0))
    take, _ = record(world, 60, lambda: 0)
    paths = [tmp_path / name for name in ("own.glb", "own.gltf", "scene.glb")]
    for path in paths:
        take.save(path, actor=None if path.stem == "scene" else actor.id)
    own, scene = Glb(paths[0].read_bytes()), Glb(paths[2].read_bytes())
    for key in ("meshes", "materials", "textures", "extensions", "extensionsUsed", "extras"):
        assert own.json[key] == document[key]
    assert own.json["nodes"][0]["extras"] == {"é": 1} and own.view(1) == places
    assert own.view(own.json["images"][0]["bufferView"]) == scene.view(scene.json["images"][0]["bufferView"]) == png()
    times = np.array([0, 0.25, 0.5, 1])
    found = judge(*paths, *((path, times) for path in paths))
    assert found[:3] == [[], [], []]
    for played in found[3:]:
        assert_allclose(played.morphs[:, 0], 3 * times**2 - 2 * times**3, atol=1e-6)
        assert_allclose(played.matrices[-1, 0], [[2, 0, 0, 3], [0, 2, 0, 1], [0, 0, 2, 0], [0, 0, 0, 1]], atol=1e-6)


def test_a_whole_scene_is_one_file_in_metres(tmp_path):
    world = PhysicsWorld(ground=True)
    actors = [
        world.add_actor(rig(CHARACTERS[name][0]), **CHARACTERS[name][1], position=(2 * place, 0, 0), ragdoll={})
        for place, name in enumerate(["fox", "cesium", "fox", "dab", "mannequin"])
    ]
    shapes = [
        Capsule(radius=0.1, height=0.5),
        Cylinder(radius=0.2, height=0.3),
        ConvexHull(points=[(0, 0, 0), (0.3, 0, 0), (0, 0.3, 0), (0, 0, 0.3)]),
    ]
    crate, _ = body(
        world, "crate", (0, 3, 4), colliders=[*box(), *(Collider(shape=shape, position=(0, 1, 0)) for shape in shapes)]
    )
    crate.transform_authority, crate.transform.scale, crate.transform_authority = "manual", (2, 2, 2), "physics"
    body(
        world,
        "hill",
        (0, 0, -9),
        "static",
        colliders=[Collider(shape=HeightField(heights=[[0, 1], [1, 0]], size=(4, 4)))],
    )
    flag = world.scene.create_node("flag", parent=crate, position=(0, 1, 0))

    def read():
        bones = [actor.poses()[sorted(actor.asset.skeleton.joints), :3] for actor in actors]
        return np.concatenate([*bones, [crate.transform.world_position, flag.transform.world_position]])

    take, expected = record(world, 60, read, {10: lambda: [actor.fall() for actor in actors[1:4]]})
    take.save(tmp_path / "scene.glb")
    errors, played = judge(tmp_path / "scene.glb", (tmp_path / "scene.glb", np.arange(61) * DT))
    file, nodes = Glb((tmp_path / "scene.glb").read_bytes()), []
    for actor in actors:
        first = file.node(actor.id) - len(actor.asset.names) - (actor.asset.format != "gltf")
        nodes += [first + joint for joint in sorted(actor.asset.skeleton.joints)]
    assert errors == []
    assert furthest(played.positions[:, [*nodes, file.node("crate"), file.node("flag")]], expected) < 1e-4
    assert_allclose(np.linalg.det(played.matrices[:, file.node("crate_shape"), :3, :3]), 1, atol=1e-5)
    assert (len(file.json["animations"]), len(file.json["skins"]), len(file.json["images"])) == (1, 5, 2)


def test_nodes_that_come_and_go_are_hidden_while_absent(tmp_path):
    world = PhysicsWorld()
    early, _ = body(world, "early", (0, 0, 0))
    take, _ = record(world, 30, lambda: 0, {10: early.remove, 15: lambda: body(world, "late", (5, 0, 0))})
    take.save(tmp_path / "out.glb", tolerance=1e-4)
    errors, played = judge(tmp_path / "out.glb", (tmp_path / "out.glb", (np.array([10, 11, 15, 16, 29]) + 0.5) * DT))
    assert errors == [] and played.names == ["early", "late"]
    assert_allclose(np.linalg.det(played.matrices[..., :3, :3]), [[1, 0], [0, 0], [0, 0], [0, 1], [0, 1]], atol=1e-6)
    assert played.positions[-1, 1, 1] == pytest.approx(-G * DT**2 * (14 * 15 + 15 * 16) / 4, abs=2e-4)


def test_a_bone_that_is_handed_to_another_parent_stays_where_it_was_simulated():
    world = PhysicsWorld()
    actor = world.add_actor("mannequin", id="it", clip="walk")
    hand = actor.bone("right_hand")

    def drop():
        hand.transform_authority = "manual"
        hand.set_parent(None, keep_world=True)

    take, poses = record(world, 30, actor.poses, {10: drop})
    baked = load_asset(take.to_bytes("glb", actor="it"))
    assert furthest(baked.pose(0, 0.5)[0][:15], poses[30, :, :3]) < 1e-5


def spinning(steps=120):
    world = PhysicsWorld()
    node = world.scene.create_node("top")
    node.transform_authority, node.motion = "kinematic", Velocity(angular=(0, 2 * np.pi, 0))
    return record(world, steps, lambda: 0)[0]


def test_baked_keys_do_not_flip_sign():
    _, keys = Glb(spinning().to_bytes("glb", fps=30)).channels()[0, "rotation"]
    assert len(keys) == 61
    assert_allclose(np.linalg.norm(keys, axis=1), 1, atol=1e-6)
    assert_allclose((keys[1:] * keys[:-1]).sum(axis=1), 0.9945, atol=5e-5)


def test_a_steady_spin_is_reduced_to_keys_that_keep_its_direction():
    times, keys = Glb(spinning().to_bytes("glb", tolerance=0.001)).channels()[0, "rotation"]
    assert len(keys) <= 12 and (keys[1:] * keys[:-1]).sum(axis=1).min() > 0.49
    assert_allclose(keys[:, 1], np.sin(np.pi * times), atol=1e-5)


@pytest.mark.parametrize("fps", [24, 29.97, 144])
def test_any_frame_rate_and_range_is_sampled_from_the_steps(fps):
    times, keys = Glb(spinning().to_bytes("glb", fps=fps, start=0.31, end=1.31)).channels()[0, "rotation"]
    assert_allclose(times, np.arange(int(fps) + 1) / fps, atol=1e-6)
    assert_allclose(keys[:, 1], np.sin(np.pi * (times + 0.31)), atol=1e-5)


def test_a_take_in_which_nothing_moves_is_still_valid(tmp_path):
    world = PhysicsWorld()
    Recorder(world).take().save(tmp_path / "empty.glb")
    world.add_actor("mannequin", id="it")
    Recorder(world).take().save(tmp_path / "still.glb", actor="it")
    assert judge(tmp_path / "empty.glb", tmp_path / "still.glb") == [[], []]


def test_baking_a_baked_file_adds_a_clip_with_another_name():
    data = slider().glb()
    for _ in range(2):
        world = PhysicsWorld()
        world.add_actor(data, id="it", clip=0)
        data = record(world, 5, lambda: 0)[0].to_bytes("glb", actor="it")
    assert [clip.name for clip in load_asset(data).clips] == ["slide", "baked", "baked_2"]


def test_a_take_is_not_saved_over_its_input(tmp_path):
    (tmp_path / "in.glb").write_bytes(slider().glb())
    world = PhysicsWorld()
    world.add_actor(tmp_path / "in.glb")
    with pytest.raises(Invalid, match="one of the inputs"):
        Recorder(world).take().save(tmp_path / "in.glb")
    assert (tmp_path / "in.glb").read_bytes() == slider().glb()
