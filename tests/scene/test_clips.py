import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation, Slerp

from poseblend import Invalid, NotFound, PhysicsWorld, load_asset
from tests.support.files import Gltf, human_bones, skeleton, slider
from tests.support.worlds import DT, about, angle, body, trace

TIMES = np.arange(1, 151) * DT


def playing(file, dt=DT, **options):
    world = PhysicsWorld(dt=dt)
    actor = world.add_actor(load_asset(file.glb()), id="a", **options)
    return world, actor, actor.bone(0).transform


def quarter_turn():
    """It ends 1 m along +Z, turned 90° about Y."""
    return skeleton(human_bones()).clip(
        "turn",
        (0, "translation", [0, 1], [[0, 1, 0], [0, 1, 1]]),
        (0, "rotation", [0, 1], [[0, 0, 0, 1], about("y", 90)]),
    )


def keyed(*keys, **options):
    world = PhysicsWorld()
    node = world.scene.create_node("n", position=(0, 7, 0), scale=(2, 2, 2))
    node.transform_authority = "animation"
    node.play({"keys": keys, **options})
    return world, node


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"root_motion": "none"}, 2 * ((TIMES + 1e-12) % 1)),
        ({}, 2 * TIMES),
        ({"speed": 100}, 200 * TIMES),
        ({"speed": -0.5}, 2 - TIMES),
        ({"loop": False, "speed": 2}, np.minimum(4 * TIMES, 2)),
        ({"loop": False, "speed": -1, "start": 0.25}, np.maximum(2 - 2 * TIMES, 0.5)),
        ({"start": 0.25, "end": 0.75, "root_motion": "none"}, 0.5 + 2 * ((TIMES + 1e-12) % 0.5)),
        ({"start": 0.25, "end": 0.75}, 0.5 + 2 * TIMES),
        ({"start": 0.5, "end": 0.5}, 1 + 0 * TIMES),
    ],
)
def test_loop_speed_and_trimming(options, expected):
    world, _, transform = playing(slider(), clip="slide", **options)
    assert_allclose(trace(world, 150, lambda: transform.world_position[0]), expected, atol=1e-6)


@pytest.mark.parametrize("spread", [0.02, 1.0])
def test_many_rotations_on_the_same_times_are_each_slerped(spread):
    """Nine make two bundles and leave one over. Keys may be near or far apart, and of either sign."""
    rng, times = np.random.default_rng(0), [0, 0.25, 1]
    keys = rng.normal(size=(9, 1, 4)) + spread * rng.normal(size=(9, 3, 4))
    keys *= rng.choice([-1, 1], (9, 3, 1)) / np.linalg.norm(keys, axis=2, keepdims=True)
    file = skeleton(human_bones()).clip("all", *((node, "rotation", times, each) for node, each in enumerate(keys)))
    clip = load_asset(file.glb()).clips[0]
    for time in (0, 0.1, 0.25, 0.7, 1):
        expected = [Slerp(times, Rotation.from_quat(each))(time).as_matrix() for each in keys]
        assert_allclose(Rotation.from_quat(clip.sample(time)[:9, 3:7]).as_matrix(), expected, atol=1e-6)


def test_a_bone_that_only_changes_its_scale_shows_that_in_the_world():
    file = skeleton(human_bones()).clip("swell", (0, "scale", [0, 0.5, 1, 1.5], np.outer([1, 1, 3, 1], np.ones(3))))
    world, actor, bone = playing(file, dt=0.25, clip="swell", loop=False)
    sizes = trace(world, 7, lambda: actor.poses()[0, 7:] / actor.node.transform.scale)
    assert_allclose(sizes, np.outer([1, 1, 2, 3, 2, 1, 1], np.ones(3)))
    actor.bone(0).set_authority("manual")
    bone.scale = (2, 2, 2)
    assert_allclose(actor.poses()[0, 7:] / actor.node.transform.scale, 2)


def test_the_end_of_a_clip_is_reported_once_and_that_of_a_loop_never():
    world, actor, _ = playing(slider(), clip=0, loop=False)
    assert world.step(100).events == [{"type": "clip_ended", "step": 60, "node": "a", "actor": "a", "clip": "slide"}]
    actor.play("slide")
    assert world.step(100).events == []


def test_a_crossfade_eases_from_one_running_clip_into_the_other():
    file = Gltf([{}])
    for name, degrees in (("first", (0, 60)), ("second", (100, 40))):
        file.clip(name, (0, "rotation", [0, 1], [about("y", each) for each in degrees]))
    world, actor, transform = playing(file, clip="first")
    world.step(6)
    actor.play("second", fade=0.5)
    time = TIMES[:40]
    share = np.minimum(time / 0.5, 1) ** 2 * (3 - 2 * np.minimum(time / 0.5, 1))
    expected = (1 - share) * 60 * (time + 0.1) + share * (100 - 60 * time)
    assert_allclose(np.degrees(trace(world, 40, lambda: angle(transform.rotation, (0, 0, 0, 1)))), expected, atol=1e-4)


@pytest.mark.parametrize("every", [1, 2, 5, 9])
def test_crossfades_that_interrupt_each_other_never_jump(every):
    world = PhysicsWorld()
    actor, rng, poses = world.add_actor("mannequin", clip="walk"), np.random.default_rng(0), []
    world.step(100)
    for _ in range(25):
        actor.play(str(rng.choice(["walk", "punch", "crawl"])), fade=1)
        poses.extend(trace(world, every, lambda: actor.poses()[:, :3]))
    assert np.linalg.norm(np.diff(poses, axis=0), axis=2).max() < 0.1


@pytest.mark.parametrize("dt", [DT, 0.007])
def test_full_root_motion_walks_a_square_without_drift(dt):
    world, _, transform = playing(quarter_turn(), dt, clip="turn", root_motion="full")
    corners = np.array([(0, 1, 0), (0, 1, 1), (1, 1, 1), (1, 1, 0)])
    for _ in range(round(8 / dt)):
        laps, part = divmod(world.step().time, 1)
        start, end = corners[int(laps) % 4], corners[int(laps + 1) % 4]
        assert_allclose(transform.world_position, start + part * (end - start), atol=1e-6)
        assert angle(transform.world_rotation, about("y", 90 * world.time)) < 1e-6


@pytest.mark.parametrize("mode", ["none", "translation", "full"])
def test_the_step_that_wraps_has_no_spike_of_velocity(mode):
    world, actor, _ = playing(quarter_turn(), 0.007, clip="turn", root_motion=mode)
    _, rigid = body(world, "rider", kind="kinematic-position", authority="manual", parent=actor.bone(0))
    assert_allclose(trace(world, 450, lambda: np.linalg.norm(rigid.linear_velocity))[1:], 1, atol=0.3)


def test_root_motion_is_horizontal_and_in_the_actors_own_space():
    file = skeleton(human_bones(), unit=0.01).clip("up", (0, "translation", [0, 1], [[0, 90, 0], [0, 120, 100]]))
    world, actor, transform = playing(file, clip="up", position=(5, 0, 0), rotation=about("y", 90), height=3)
    world.step(150)
    scale = actor.node.transform.scale.x
    assert_allclose(transform.world_position, (5 + 2.5 * scale, 1.05 * scale, 0), atol=1e-6)


def test_another_clip_starts_where_the_last_had_got_to():
    world = PhysicsWorld()
    actor = world.add_actor("mannequin", clip="run")
    world.step(200)
    before = actor.poses()[0, :3]
    actor.play("walk")
    world.step()
    assert before[2] > 10 and np.linalg.norm((actor.poses()[0, :3] - before)[::2]) < 0.03


def test_a_refused_play_leaves_the_clip_playing():
    world, actor, transform = playing(slider(), clip="slide")
    with pytest.raises(NotFound, match="Nearest: 'slide'"):
        actor.play("slid")
    with pytest.raises(Invalid, match="lasts 1 s"):
        actor.play("slide", start=2)
    with pytest.raises(Invalid, match="before start"):
        actor.play("slide", start=0.5, end=0.2)
    world.step(30)
    assert transform.position.x == pytest.approx(1)


def test_the_mannequin_stands_its_height_and_walks_along_z():
    world = PhysicsWorld()
    actor = world.add_actor("mannequin", clip="walk")
    start = actor.poses()[0, :3]
    world.step(300)
    x, _, z = actor.poses()[0, :3] - start
    assert actor.height == pytest.approx(1.75) and z > 4 > 10 * abs(x)


@pytest.mark.parametrize("options", [{}, {"root_motion": "full"}])
def test_the_mannequin_walks_straight_with_no_seam(options):
    world = PhysicsWorld()
    actor = world.add_actor("mannequin", clip="walk", **options)
    poses = trace(world, 600, actor.poses)
    yaw = Rotation.from_quat(poses[:, 0, 3:7]).as_euler("YXZ", degrees=True)[:, 0]
    assert np.abs(poses[:, 0, 0]).max() < 0.03 and np.abs(yaw).max() < 5
    assert np.abs(np.diff(yaw)).max() < 1
    assert np.abs(np.diff(poses[:, :, 0], axis=0)).max() < 0.015, "no bone jerks sideways"


def test_the_mannequins_run_has_no_seam():
    world = PhysicsWorld()
    positions = trace(world, 150, world.add_actor("mannequin", clip="run").poses)[:, :, :3]
    assert np.linalg.norm(np.diff(positions, 2, axis=0), axis=2).max() < 0.08  # The capture jerks a foot by 13 cm.


def test_the_mannequins_clips_keep_their_indices():
    released = "walk backflip cartwheel crawl dance_a dance_b getup_facedown getup_faceup jump kick punch roll run spin"
    assert [clip.name for clip in load_asset("mannequin").clips[:15]] == [*released.split(), "spinkick"]


@pytest.mark.parametrize(
    ("interpolation", "expected"),
    [("step", [0, 1, 1, 3, 3]), ("linear", [0.5, 1, 2, 3, 3]), ("cubic", [0.3125, 1, 2.1875, 3, 3])],
)
def test_keyframes_interpolate_and_leave_unkeyed_parts(interpolation, expected):
    keys = [{"time": time, "position": (x, 0, 0)} for time, x in ((0, 0), (0.5, 1), (1, 3))]
    world, node = keyed(*keys, interpolation=interpolation, loop=False)
    found = trace(world, 75, lambda: node.transform.position.x)[14::15]
    assert_allclose(found, expected, atol=1e-9)
    assert node.transform.scale == (2, 2, 2)


@pytest.mark.parametrize("interpolation", ["linear", "cubic"])
def test_keyed_rotations_take_the_short_way_whatever_their_signs(interpolation):
    keys = [{"time": time, "rotation": (-1) ** time * about("y", 120 * time)} for time in range(4)]
    world, node = keyed(*keys, interpolation=interpolation)
    turns = Rotation.from_quat(trace(world, 179, lambda: node.transform.rotation))
    steps = (turns[1:] * turns[:-1].inv()).as_rotvec()[:, 1]
    assert steps.min() > 0 and steps.sum() == pytest.approx(2 * math.pi, abs=0.08)
    assert node.transform.position == (0, 7, 0)


def test_keyframes_fade_in_from_where_the_node_is_and_can_be_stopped():
    world, node = keyed({"time": 0, "position": (0, 1, 0)}, fade=1)
    world.step(30)
    node.play(None)
    world.step(30)
    assert node.transform.position.y == pytest.approx(4)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [([], "at least 1"), ([{"time": 0}], "a position, a rotation"), ([{"time": 1, "scale": (1, 1, 1)}] * 2, "later")],
)
def test_bad_keyframes_are_refused(keys, cause):
    with pytest.raises(Invalid, match=cause):
        keyed(*keys)
