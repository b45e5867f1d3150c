import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from poseblend import Invalid, PhysicsWorld, Recorder, load_asset
from poseblend.baking.writers.bvh.euler import smooth_angles
from tests.support.characters import character
from tests.support.files import BVH, human_bones, skeleton
from tests.support.judges import judge
from tests.support.rigs import rig
from tests.support.takes import furthest, knocked_down, record
from tests.support.worlds import DT


def parts(data):
    """The words of the hierarchy, with numbers as numbers, and the table of frames."""
    hierarchy, motion = data.decode().split("MOTION")
    words = [
        round(float(word), 6) if word[-1].isdigit() and word[0] in "-.0123456789" else word
        for word in hierarchy.split()
    ]
    return words, np.array([line.split() for line in motion.strip().splitlines()[2:]], float)


def positions(data, frames, **options):
    asset = load_asset(data, **options)
    return asset, np.array([asset.pose(0, frame * DT)[0] for frame in range(frames)])


@pytest.mark.parametrize("name", ["cmu", "dab", "rokoko"])
def test_a_bvh_input_keeps_its_hierarchy_units_and_axes(name):
    take, actor, poses = knocked_down(name)
    data = take.to_bytes("bvh", fps=60)
    assert parts(data)[0] == parts(actor.asset.source)[0]
    assert load_asset(take.to_bytes("bvh")).clips[0].tracks[0].times[1] == actor.asset.clips[0].tracks[0].times[1]
    found = positions(data, len(poses))[1] * actor.node.transform.scale.x
    upright = found[..., [0, 2, 1]] * (1, 1, -1) if actor.asset.up_axis == "z" else found
    assert furthest(upright, poses[..., :3]) < 1e-5
    assert np.abs(np.diff(parts(data)[1][1:], axis=0)).max() < 150


@pytest.mark.parametrize("name", ["mannequin", "cmu", "dab", "rokoko", "knight", "library", "fox"])
def test_a_baked_fall_is_read_back_as_the_same_figure_even_from_where_it_lies(name):
    world, actor = character(name)
    take, _ = record(world, 300, actor.poses, {30: lambda: actor.hit("hips", (4.3 * actor.ragdoll.mass, 0, 0))})
    standing, whole, lying = (
        PhysicsWorld().add_actor(load_asset(take.to_bytes("bvh", fps=10, **span)))
        for span in ({"end": 0.4}, {}, {"start": 3})
    )
    assert standing.roles.keys() == actor.roles.keys()
    for found in (whole, lying):
        assert (found.asset.up_axis, found.roles) == (actor.asset.up_axis, standing.roles)
        assert found.node.transform.scale.x == pytest.approx(standing.node.transform.scale.x, rel=0.06)


@pytest.mark.parametrize(("file", "fps"), [("fair_dab.bvh", 30), ("cmu_12_01_walk.bvh", 120)])
def test_with_no_hit_the_numbers_are_the_sources(file, fps):
    source = rig(file)
    world = PhysicsWorld(ground=True, dt=source.clips[0].tracks[0].times[1].item())
    world.add_actor(source, clip=0, ragdoll={})
    frames = parts(record(world, 2 * fps, lambda: 0)[0].to_bytes("bvh"))[1]
    assert_allclose(frames, parts(source.source)[1][: 2 * fps + 1], atol=1e-3)


def test_positions_that_add_to_their_offsets_still_do():
    source, world = rig("makehuman_benchmark.bvh"), PhysicsWorld()
    world.add_actor(source, clip=0)
    data = Recorder(world).take().to_bytes("bvh")
    assert parts(data)[0] == parts(source.source)[0]
    assert_allclose(parts(data)[1], parts(source.source)[1], atol=1e-3)


@pytest.mark.parametrize("name", ["mannequin", "cesium", "fox", "robot", "figure"])
def test_any_other_rig_becomes_a_bvh_with_a_joint_for_each_of_its_own(name):
    take, actor, poses = knocked_down(name)
    baked, found = positions(take.to_bytes("bvh"), len(poses), position_channels="replace")
    assert len(set(baked.names)) == len(baked.names) == len(actor.asset.skeleton.joints)
    gaps = found[:, :, None] * actor.node.transform.scale.x - poses[:, None, sorted(actor.asset.skeleton.joints), :3]
    assert np.linalg.norm(gaps, axis=-1).max(axis=0).min(axis=0).max() < 1e-4
    assert baked.skeleton.rest[:, :3].any()


def test_three_js_plays_a_bvh_as_it_was_simulated(tmp_path):
    take, _, poses = knocked_down("mannequin")
    take.save(tmp_path / "out.bvh", fps=30)
    (played,) = judge((tmp_path / "out.bvh", np.arange(76) / 30))
    order = [rig("mannequin").names.index(name) for name in played.names]
    assert furthest(played.positions, poses[::2, order, :3]) < 1e-4


def test_channels_are_added_only_where_the_motion_needs_them():
    world = PhysicsWorld()
    actor = world.add_actor(load_asset(BVH.encode(), unit="m"), clip=0, loop=False)
    take, _ = record(world, 0, actor.poses)
    assert parts(take.to_bytes("bvh"))[0] == parts(BVH.encode())[0]
    assert_allclose(parts(take.to_bytes("bvh"))[1], parts(BVH.encode())[1][:1], atol=1e-6)
    actor.bone(1).transform_authority = "manual"
    actor.bone(1).transform.set(position=(1, 9, 0), rotation=(0.5, 0.5, 0.5, 0.5))
    take, poses = record(world, 3, actor.poses)
    data = take.to_bytes("bvh", fps=60)
    assert b"CHANNELS 6 Xposition Yposition Zposition Yrotation Xrotation Zrotation" in data and b"CHANNELS 0" in data
    assert furthest(positions(data, 4, position_channels="replace")[1], poses[..., :3]) < 1e-5


def test_hips_with_no_position_channels_are_moved_by_the_root_above_them():
    world = PhysicsWorld()
    world.add_actor(skeleton([("floor", None, (0, 0, 0)), ("pelvis", "floor", (0, 0.95, 0)), *human_bones()[1:]]).glb())
    source = Recorder(world).take().to_bytes("bvh").decode()
    head, frames = source.split("Frame Time")
    before, _, after = head.rpartition(
        "OFFSET 0.000000 0.000000 0.000000\n\t\tCHANNELS 6 Xposition Yposition Zposition"
    )
    source = f"{before}OFFSET 0 0.95 0 CHANNELS 3{after}Frame Time: 1\n" + "0 " * (len(frames.split()) - 5)
    world = PhysicsWorld(ground=True)
    actor = world.add_actor(load_asset(source.encode(), unit="m"), clip=0, ragdoll={})
    take, poses = record(world, 60, actor.poses, {0: actor.fall})
    data = take.to_bytes("bvh")
    assert parts(data)[0] == parts(source.encode())[0] and poses[-1, 1, 1] < 0.5
    assert furthest(positions(data, 61)[1][:, 1:], poses[:, 1:, :3]) < 1e-5


@pytest.mark.parametrize("order", [*map("".join, itertools.permutations("xyz")), "zxz"])
def test_angles_run_on_through_gimbal_lock_and_whole_turns(order):
    angles = np.arange(241)[:, None] * [2, 3, -1.5] + [10, 0, 20]  # The middle one passes every lock exactly.
    rotations = Rotation.from_euler(order.upper(), angles, degrees=True)
    found = smooth_angles([rotations.as_quat()], [order], angles[:1])[:, 0]
    assert np.abs(found - angles).max() < 2
    assert (Rotation.from_euler(order.upper(), found, degrees=True) * rotations.inv()).magnitude().max() < 1e-6


def test_a_bvh_of_several_actors_asks_which():
    world = PhysicsWorld()
    for name in "ab":
        world.add_actor("mannequin", id=name)
    with pytest.raises(Invalid, match="Choose one of 'a', 'b'"):
        Recorder(world).take().to_bytes("bvh")
