"""Real files, against poses that three.js worked out."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from poseblend import PhysicsWorld, load_asset
from tests.support.bvh import rewritten
from tests.support.rigs import rig, rig_path

UP_AXES = {"cmu_12_01_walk.bvh": "y", "fair_dab.bvh": "z", "rokoko_dance.bvh": "y", "makehuman_benchmark.bvh": "z"}
HEIGHTS = {
    "AnimationLibrary_Godot_Standard.gltf": 1.83,
    "BoxAnimated.glb": 1,
    "CesiumMan.glb": 1.51,
    "Fox.glb": 79,
    "InterpolationTest.gltf": 10.1,
    "Knight.glb": 2.47,
    "RiggedFigure.glb": 1.45,
    "RiggedSimple.gltf": 9.15,
    "RobotExpressive.glb": 4.46,
}


def reference(name):
    return json.loads(rig_path(name.rpartition(".")[0] + ".poses.json").read_text())


def check(positions, rotations, nodes, size):
    assert_allclose(positions, [node["position"] for node in nodes], atol=1e-4 * size, rtol=0)
    expected = Rotation.from_quat([node["rotation"] for node in nodes])
    assert (Rotation.from_quat(rotations) * expected.inv()).magnitude().max() < 1e-3


@pytest.mark.parametrize("name", [*HEIGHTS, *UP_AXES])
def test_every_file_gives_its_reference_poses(name):
    asset, expected = rig(name), reference(name)
    size = HEIGHTS.get(name) or np.ptp([node["position"] for node in expected["rest"]], axis=0).max()
    assert list(asset.names) == [node["name"] for node in expected["rest"]]
    check(*asset.pose(), expected["rest"], size)
    for clip in expected["clips"]:
        found = asset.clips[clip["index"]]
        assert (found.name, found.duration) == (clip["name"], pytest.approx(clip["duration"], abs=1e-5))
        for sample in clip["samples"]:
            check(*asset.pose(clip["index"], sample["time"]), sample["nodes"], size)


@pytest.mark.parametrize("name", HEIGHTS)
def test_an_actor_has_its_meshs_height_and_plays_the_reference_poses(name):
    clip = reference(name)["clips"][-1]
    sample = clip["samples"][-1]
    world = PhysicsWorld(dt=sample["time"] / 4 or 1)
    actor = world.add_actor(rig(name), clip=clip["index"])
    world.step(4)
    check(actor.poses()[:, :3], actor.poses()[:, 3:7], sample["nodes"], HEIGHTS[name])
    assert actor.height == pytest.approx(HEIGHTS[name], rel=0.005)


@pytest.mark.parametrize("name", UP_AXES)
def test_what_a_bvh_file_leaves_unsaid_is_inferred(name):
    inferred = rig(name).inferred
    assert (inferred["up_axis"], inferred["position_channels"]) == (UP_AXES[name], reference(name)["bvh_position"])
    assert inferred["unit"] == {"rokoko_dance.bvh": "cm", "makehuman_benchmark.bvh": "dm"}.get(name)


@pytest.mark.parametrize("whole", [False, True], ids=["root_turned", "all_turned"])
@pytest.mark.parametrize(
    ("turn", "scale"), [((90, 0, 0), 100), ((-90, 0, 0), 1), ((0, 90, 90), 0.01), ((180, 0, 0), 1)]
)
@pytest.mark.parametrize("name", UP_AXES)
def test_the_up_axis_turns_with_the_file_at_any_scale(name, turn, scale, whole):
    turn = Rotation.from_euler("xyz", turn, degrees=True)
    asset = load_asset(rewritten(rig_path(name).read_text(), turn, scale, whole).encode())
    up = turn.apply(np.eye(3)["xyz".index(UP_AXES[name])]).round()
    assert asset.up_axis == "-" * int(up.sum() < 0) + "xyz"[np.abs(up).argmax()]
    assert_allclose(asset.pose(0)[0], turn.apply(rig(name).pose(0)[0]) * scale, atol=1e-3 * scale)
    actor = PhysicsWorld().add_actor(asset, clip=0)
    assert actor.height == pytest.approx(1.75)
    assert actor.roles == PhysicsWorld().add_actor(rig(name)).roles
