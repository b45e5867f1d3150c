"""`add_spring`, and what holds for every spring."""

import functools

import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import Follow, Invalid, LimitExceeded, NotFound, PhysicsWorld, load_asset
from tests.support.files import skeleton
from tests.support.springs import AT, danced, dressed, figure, strand, vrm_1
from tests.support.worlds import about, ball, body, trace


@functools.cache
def rope(count, way):
    return load_asset(
        skeleton([("top", None, (0, 1, 0)), *strand("link", "top", (0, 0, 0), np.divide(way, count), count + 1)]).glb()
    )


def hung(count=6, way=(0, -0.5, 0), **options):
    actor = PhysicsWorld().add_actor(rope(count, way))
    actor.add_spring("link0", **{"collide_body": False, **options})
    return actor


def tip(actor):
    return actor.poses()[-2, :3] - actor.node.transform.position


def jolted(actor):
    """The tip's sideways swing, once its actor sets off at 1.5 m/s."""
    swing = []
    for step in range(150):
        actor.node.transform.position = 1.5 * step / 60, 0, 0
        actor.world.step()
        swing.append(tip(actor)[0])
    return np.array(swing)


def test_a_figure_that_stands_still_keeps_the_pose_that_it_was_modelled_in():
    actor = dressed()
    rest = actor.poses()
    actor.world.step(120)
    assert_allclose(actor.poses(), rest, atol=1e-6)


@pytest.mark.parametrize("way", [(0, -0.5, 0), (0, 0, -0.5)])
def test_a_chain_trails_swings_back_and_settles_however_many_bones_it_has(way):
    few, many = (jolted(hung(count, way, drag=0.0)) for count in (4, 24))
    assert -0.25 < few.min() < -0.1 and few.max() > 0.02 and abs(few[-1]) < 0.01
    assert np.abs(few - many).max() < 0.04


def test_a_limp_chain_hangs_along_gravity_and_a_stiff_one_bends_as_its_stiffness_says():
    limp, stiff = hung(way=(0.5, 0, 0), stiffness=0, max_angle=3), hung(way=(0.5, 0, 0), stiffness=10, sag=1)
    for actor in (limp, stiff):
        actor.world.step(120)
    assert_allclose(tip(limp), (0, 0.5, 0), atol=1e-4)
    assert 2 * np.arcsin(-stiff.poses()[-2, 5]) == pytest.approx(1 / 10, rel=0.01)


def test_no_bone_turns_further_than_max_angle():
    actor = hung(1, (0.5, 0, 0), stiffness=0, max_angle=0.3)
    actor.world.step(60)
    assert_allclose(tip(actor), (0.5 * np.cos(0.3), 1 - 0.5 * np.sin(0.3), 0), atol=1e-6)


def test_a_limp_chain_drapes_over_a_collider_and_lies_on_the_ground():
    bar = {"bone": "top", "radius": 0.1, "start": (0.05, -0.3, -1), "end": (0.05, -0.3, 1)}
    actor = hung(30, (0, -1.5, 0), stiffness=0, radius=0.02, colliders=[bar])
    actor.world.step(120)
    assert np.linalg.norm(actor.poses()[:-1, :2] - (0.05, 0.7), axis=1).min() == pytest.approx(0.12, abs=0.003)
    actor = hung(10, (1.5, 0, 0), stiffness=0, radius=0.02)
    actor.world.step(120)
    assert actor.poses()[:-1, 1].min() == pytest.approx(0.02, abs=1e-6)


def test_hair_keeps_out_of_the_body_by_default():
    def deepest(**options):
        actor = PhysicsWorld().add_actor(figure(), rotation=about("x", 60), position=(0, 1, 0))
        actor.add_spring("hair0", **options)
        actor.world.step(90)
        in_figure = (actor.poses()[AT["hair0"] : AT["hair5"] + 1, :3] - (0, 1, 0)) @ actor.node.transform.world_matrix[
            :3, :3
        ]
        return in_figure[:, 2].max()

    assert deepest() < 0 < 0.05 < deepest(collide_body=False)


@pytest.mark.parametrize("from_file", [False, True])
def test_springs_mean_the_same_at_any_step_size(from_file):
    def motion(hertz):
        return danced(PhysicsWorld(dt=1 / hertz).add_actor(vrm_1().glb()) if from_file else dressed(dt=1 / hertz), 2)

    usual, fine = motion(60), motion(240)
    assert_allclose(fine[3::4], usual, atol=1e-9)
    assert_allclose(motion(30), usual[1::2], atol=0.01)
    assert_allclose(motion(100)[4::5], usual[2::3], atol=0.005)
    assert_allclose(fine[9::4], (usual[1:-1] + usual[2:]) / 2, atol=0.015)  # Between ticks it neither waits nor jumps.


@pytest.mark.parametrize("announced", [True, False])
def test_a_teleport_takes_a_swing_along_and_adds_nothing(announced):
    twins = dressed(), dressed()
    for actor in twins:
        danced(actor, 1)
        actor.world.step()
    transform = twins[1].node.transform
    if announced:
        twins[1].node.teleport(np.add(transform.position, (0.5, 0, 0)), about("y", 10))
    else:
        transform.position = np.add(transform.position, (30, 0, 0))
    for _ in range(20):
        local = []
        for actor in twins:
            actor.world.step()
            local.append([actor.bone(name).transform.rotation for name in ("hair1", "tail2")])
        assert_allclose(*np.array(local), atol=1e-9)
    assert abs(local[0][1][3]) < 1 - 1e-4


def test_a_loop_that_jumps_back_does_not_whip():
    file = skeleton([("top", None, (0, 1, 0)), *strand("link", "top", (0, 0, 0), (0, -0.1, 0), 5)])
    file.clip("slide", (0, "translation", [0, 0.5], [[0, 1, 0], [0.5, 1, 0]]))
    swings = []
    for root_motion in ("none", "translation"):
        actor = PhysicsWorld().add_actor(file.glb(), clip="slide", root_motion=root_motion)
        actor.add_spring("link0", collide_body=False)
        poses = trace(actor.world, 100, actor.poses)
        swings.append(poses[:, 5, 0] - poses[:, 0, 0])
    assert_allclose(*swings, atol=1e-6)
    assert np.abs(np.diff(swings[0][25:], 2)).max() < 0.003 and swings[0].min() < -0.05


def test_what_follows_a_spring_bone_or_rides_on_one_does_not_lag():
    actor = dressed()
    world, end = actor.world, actor.bone("tail6")
    follower = world.scene.create_node("follower")
    follower.transform_authority = "constraint"
    follower.constraint = Follow(source=end.id)
    body(world, "bell", kind="kinematic-position", authority="kinematic", parent=end, colliders=ball(0.02))
    assert np.array_equal(danced(actor, 1), danced(dressed(), 1))
    place = np.array(end.transform.world_position)
    assert_allclose(follower.transform.world_position, place, atol=1e-9)
    assert world.overlap({"type": "sphere", "radius": 0.05}, place)[0]["node"] == "bell"


def test_a_bone_with_another_authority_is_left_alone():
    actor = dressed()
    actor.bone("tail1").transform_authority = "manual"
    danced(actor, 1)
    assert list(actor.bone("tail1").transform.rotation) == [0, 0, 0, 1] != list(actor.bone("tail2").transform.rotation)


def test_springs_go_on_without_a_bone_that_was_removed():
    actor, twin = dressed(), dressed()
    actor.bone("hair3").remove()
    actor.bone("left_foot").remove()
    actor.world.scene.create_node("newcomer")
    for each in (actor, twin):
        danced(each, 1)
    assert actor.springs[0].bones == tuple(AT[f"hair{index}"] for index in range(3))
    assert_allclose(*(each.bone("tail6").transform.world_position for each in (actor, twin)), atol=1e-9)
    assert list(actor.world.scene.node("newcomer").transform.rotation) == [0, 0, 0, 1]


def test_a_spring_replaces_those_below_it_and_takes_bones_from_one_above():
    actor = dressed()
    actor.add_spring("tail4", stiffness=5)
    assert [(each.name, len(each.bones)) for each in actor.springs[2:]] == [("tail0", 4), ("tail4", 3)]
    assert (actor.springs[3].spec.bone, actor.springs[3].spec.stiffness) == (AT["tail4"], 5)
    actor.add_spring("tail0")
    assert [(each.name, len(each.bones)) for each in actor.springs[2:]] == [("tail0", 7)]


def test_a_mistake_is_named_and_changes_nothing():
    actor = dressed()
    before, many = actor.springs, [{"bone": "hips", "radius": 0.01 * size} for size in range(1, 257)]
    for error, said, call in (
        (NotFound, "Nearest: 'tail", lambda: actor.add_spring("Tail")),
        (Invalid, "stiffness", lambda: actor.add_spring("tail0", stiffness=-1)),
        (Invalid, "Did you mean damping", lambda: actor.add_spring("tail0", dampening=1)),
        (Invalid, "This spring moves bone", lambda: actor.add_spring("tail0", center="tail3")),
        (LimitExceeded, "256 spring colliders", lambda: actor.add_spring("tail0", colliders=many)),
        (NotFound, "start at 'hair0', 'sash0', 'tail0'", lambda: actor.remove_spring("tail3")),
        (Invalid, "Give the bone above it", lambda: hung().add_spring("link6")),
    ):
        with pytest.raises(error, match=said):
            call()
    assert actor.springs == before
