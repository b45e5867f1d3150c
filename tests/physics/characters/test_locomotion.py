"""A steered character's legs match its speed, and its feet meet the ground."""

import math
import runpy

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from poseblend import BorrowedClip, PhysicsWorld
from poseblend.physics.characters.behaviours.get_up.corners import corners_of
from poseblend.physics.characters.building.draft import bone_axes
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.retargeting.physique import physique_of
from tests.support.levels import RISER, TREAD, block, ramp, stairs
from tests.support.rigs import ROOT, rig
from tests.support.staggers import direction
from tests.support.staggers import watch as measure
from tests.support.walking import GHOST, Watch, down_the_stairs, walker


def assert_sound(watch, steps=slice(None)):
    assert watch.depths()[steps].max() < 0.02, watch.summary()
    counted = set(np.arange(len(watch.states))[steps].tolist())
    assert max(slide for slide, step in watch.slides() if step in counted) < 0.03, watch.summary()


@pytest.mark.parametrize(
    ("name", "clips"),
    [
        ("knight", ("Idle", "Walking_A", "Running_A")),
        ("library", ("Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop")),
        ("robot", ("Idle", "Walking", "Running")),
        ("fox", ("Survey", "Walk", "Run")),
        ("godette_vrm0.vrm", tuple(BorrowedClip(clip_from="mannequin", clip=each) for each in ("idle", "walk", "run"))),
    ],
)
def test_it_takes_its_own_clips_by_name_or_else_borrows(name, clips):
    assert tuple(dict(walker(name)[1].controller.clips).values()) == clips


@pytest.mark.parametrize("name", ["mannequin", "library", "godette_vrm0.vrm"])
@pytest.mark.parametrize(("speed", "clip"), [(0.5, "walk"), (1.4, "walk"), (5, "run")])
def test_from_setting_out_to_stopping_no_foot_slides_or_sinks_and_nothing_pops(name, speed, clip):
    world, hero = walker(name)
    watch, names = Watch(world, hero), dict(hero.controller.clips)
    watch.step(5)
    hero.move(velocity=speed * np.array([math.sin(hero.heading), 0, math.cos(hero.heading)]))
    watch.step(110)
    assert hero.clip == getattr(names[clip], "clip", names[clip])
    hero.move()
    watch.step(100)
    assert hero.clip == getattr(names["idle"], "clip", names["idle"])
    assert_sound(watch)
    assert watch.pops().max() < 0.02, watch.summary()


def test_each_of_a_mixed_crowd_walks_as_it_does_alone():
    """Legs are bent several figures at a time, and the last few do not fill their lanes."""
    names = ["mannequin", "library", "fox", "mannequin", "knight", "mannequin", "library"]

    def walk(indices):
        world, actors = PhysicsWorld(ground=True), []
        for index in indices:
            actors.append(walker(names[index], world, position=(20 * index, 0, 0))[1])
            actors[-1].move(velocity=(0.3 * index, 0, 0.6 * index), face=4.0 if index % 2 else None)
        world.step(50)
        return [actor.poses() for actor in actors]

    for index, poses in enumerate(walk(range(len(names)))):
        assert (poses == walk([index])[0]).all(), index


def test_to_turn_on_the_spot_it_takes_steps():
    world, hero = walker()
    watch = Watch(world, hero)
    watch.step(5)
    hero.move(face=(0, 0, -1))
    watch.step(150)
    assert_sound(watch)
    for side, x in (("left", -0.09), ("right", 0.09)):
        foot = hero.bone(f"{side}_foot").transform
        assert foot.world_position[0] == pytest.approx(x, abs=0.07)
        assert Rotation.from_quat(foot.world_rotation).apply((0, 0, 1))[2] < -0.85


@pytest.mark.parametrize("heading", [0, 1, math.pi / 2, math.pi])
def test_standing_on_a_slope_each_sole_lies_on_it(heading):
    world, hero = walker()
    ramp(world, 25)
    hero.teleport((0, 1, 4), heading)
    watch = Watch(world, hero)
    watch.step(30)
    for side, heights in zip(("left", "right"), watch.heights[-1], strict=True):
        up = Rotation.from_quat(hero.bone(f"{side}_foot").transform.world_rotation).apply((0, 1, 0))
        assert up == pytest.approx((0, math.cos(math.radians(25)), -math.sin(math.radians(25))), abs=0.02)
        assert heights.min() == pytest.approx(0, abs=0.005)


def test_with_a_foot_on_each_of_two_stairs_the_pelvis_drops_to_let_it():
    world, hero = walker()
    world.step(30)
    standing = hero.bone("hips").transform.world_position[1]
    stairs(world)
    hero.teleport((0, 3 * RISER, 2 + 2 * TREAD + 0.01), math.pi / 2)
    watch = Watch(world, hero)
    watch.step(30)
    assert [each[:, 1].min() for each in watch.points[-1]] == pytest.approx([2 * RISER, 3 * RISER], abs=0.005)
    assert hero.bone("hips").transform.world_position[1] == pytest.approx(standing + 2 * RISER, abs=0.02)


def test_a_creature_pitches_with_the_slope_and_its_clip_keeps_up_with_its_speed():
    world, fox = walker("fox", height=0.6)
    ramp(world, 20, start=3)
    fox.move(velocity=(0, 0, 1))
    paws = []
    for _ in range(150):
        world.step()
        paws.append(np.array(fox.bone("b_LeftFoot02_018").transform.world_position))
    paws = np.array(paws[60:])
    planted = paws[1:, 1] < paws[:, 1].min() + 0.01
    assert abs(np.median(np.diff(paws[:, 2])[planted]) / world.dt) < 0.2

    def pitch():
        along = np.subtract(*(fox.bone(bone).transform.world_position for bone in ("b_Spine02_03", "hips")))
        return math.degrees(math.atan2(along[1], along[2]))

    level = pitch()
    world.step(180)
    assert pitch() - level == pytest.approx(20, abs=6)


@pytest.mark.parametrize("name", ["library", "godette_vrm0.vrm"])
def test_the_course(name):
    course, world = runpy.run_path(str(ROOT / "examples" / "course.py")), PhysicsWorld(ground=True)
    course["build"](world)
    _, hero = walker(name, world, position=(-1.5, 0, 0), ragdoll={"auto_get_up": True, **GHOST})
    watch, places = Watch(world, hero), []

    def step():
        places.append(hero.position)
        return watch.step()

    course["run"](world, hero, step)
    (got_up,) = [event for event in watch.events if event.type == "got_up"]
    assert 0.5 * RISER < places[got_up.step][1] < 9.5 * RISER
    assert hero.position == pytest.approx((0, course["TOP"] + 2, course["LIFT_AT"] + 2), abs=0.01)
    is_up = np.array(watch.states) != "fallen"
    assert_sound(watch, is_up)
    for event in watch.events:
        is_up[event.step - 3 : event.step + 2] &= event.type not in ("landed", "fell")  # Those are impacts.
    assert watch.pops()[is_up[1:-2] & is_up[3:]].max() < 0.02


@pytest.mark.parametrize(("name", "seed"), [("mannequin", 6), ("library", 1), ("godette_vrm0.vrm", 2)])
def test_knocked_down_the_stairs_it_rises_and_goes_on_with_no_pop_and_its_shoes_out_of_them(name, seed):
    watch = down_the_stairs(name, seed)
    assert_sound(watch)
    assert watch.pops().max() < 0.02, watch.summary()
    bones, roles = np.array(watch.bones)[-180:], list(watch.actor.roles)
    hips, left, right = (bones[:, roles.index(role)] for role in ("hips", "left_foot", "right_foot"))
    assert (hips[:, 2] - np.maximum(left[:, 2], right[:, 2]))[:120].max() < 0.2  # It does not leave without its feet,
    assert (hips[12:, 1] - hips[:-12, 1]).max() < 0.3  # and then shoot up.


def standing_on_stairs(name, z, heading):
    world, hero = walker(name)
    stairs(world)
    hero.teleport((0, RISER * math.ceil((z - 2) / TREAD), z), heading)
    world.step(20)
    hero.move(to=(0, 0, 8), speed=1.4)
    return Watch(world, hero)


@pytest.mark.parametrize(
    ("name", "z", "heading"),
    [
        ("mannequin", 1.9, -2.7),
        ("mannequin", 2.05, 1.2),
        ("mannequin", 2.15, -2.7),
        ("library", 2.05, -2.7),
        ("godette_vrm0.vrm", 2.15, -2.7),
        ("godette_vrm0.vrm", 2.22, 2.3),
    ],
)
def test_turning_to_go_up_stairs_no_shoe_scrapes_an_edge_and_no_leg_is_jerked_to_another_tread(name, z, heading):
    watch = standing_on_stairs(name, z, heading)
    watch.step(150)
    assert_sound(watch)
    assert watch.pops().max() < 0.02, watch.summary()
    assert watch.actor.position[2] > z + 2 * TREAD


def test_on_stairs_it_turns_round_before_it_sets_out():
    watch = standing_on_stairs("mannequin", 2.42, 3.0)
    while abs(watch.actor.heading) > 0.9:
        watch.world.step()
    assert watch.actor.position[2] == pytest.approx(2.42, abs=0.01)


def test_the_pelvis_does_not_bob_up_while_a_foot_steps_in_place_on_the_lower_of_two_stairs():
    world, hero = walker()
    stairs(world)
    hero.teleport((0, 3 * RISER, 2 + 2 * TREAD + 0.01), 1.95)
    world.step(30)
    hero.move(face=1.2)
    watch = Watch(world, hero)
    watch.step(90)
    assert max(each[0].min() for each in watch.heights) > 0.02
    assert np.ptp(np.array(watch.bones)[:, list(hero.roles).index("hips"), 1]) < 0.06


def test_a_shoe_that_is_as_long_as_a_tread_stands_on_its_ball_and_not_on_its_tip():
    watch = standing_on_stairs("library", 1.0, 0.0)
    watch.step(240)
    for side in range(2):
        points, heights = (np.array([each[side] for each in values]) for values in (watch.points, watch.heights))
        is_still = np.linalg.norm(np.diff(points, axis=0), axis=2).min(axis=1) < 1e-4
        is_flat = np.ptp(points[1:, :, 1], axis=1) < np.ptp(points[0, :, 1]) + 0.02
        for step in np.flatnonzero(is_still & is_flat) + 1:
            assert np.ptp(points[step, heights[step] < 0.02, 2]) > 0.1, step


def test_the_corners_that_keep_a_rising_shoe_out_of_stairs_go_all_round_its_sole():
    world, hero = walker("library", ragdoll={})
    upright, built = hero.asset.upright, world._simulation.characters.table.specs[0]
    corners = [each["points"] for each in corners_of(upright, built) if each["limb"]][-1]
    shoe = physique_of(upright).outline(figure_of(upright).roles["right_foot"]) * built.scale
    to_pose = physique_of(upright).rig.alignment[bone := figure_of(upright).roles["right_foot"]]
    corners = corners @ np.linalg.inv(to_pose @ bone_axes(figure_of(upright).skeleton, bone))
    for way in ((1, -1, 0), (-1, -1, 0), (1, -1, -1), (-1, -1, -1)):
        assert (corners @ way).max() > (shoe @ way).max() - 0.005


def test_short_legs_take_a_landing_without_folding_through_themselves():
    world, knight = walker("knight", position=(0, 1, 0))
    block(world, "ledge", (0, 0.5, 0), (2, 1, 4))
    watch = Watch(world, knight)
    knight.move(velocity=(0, 0, 1.4))
    watch.until("landed", 3)
    watch.step(40)
    assert watch.pops()[-35:].max() < 0.02


def test_it_does_not_slow_for_a_ledge_as_for_stairs():
    world, hero = walker(position=(0, 1, -1))
    block(world, "ledge", (0, 0.5, 0), (2, 1, 4))
    hero.move(velocity=(0, 0, 1.4))
    world.step(120)
    assert hero.position[2] == pytest.approx(-1 + 2 * 1.4 - 1.4**2 / (2 * 6), abs=0.03)


@pytest.mark.parametrize(
    ("degrees", "face"), [(180, None), (90, None), (90, 0.0), (-90, 0.0), (110, 0.0), (135, 0.0), (180, 0.0)]
)
def test_in_turns_and_sidesteps_its_shins_go_round_each_other_and_it_does_not_lunge(degrees, face):
    found = []
    for phase in range(0, 60, 12):
        world, hero = walker(ragdoll={})
        hero.move(velocity=(0, 0, 1.4))
        world.step(60 + phase)
        hero.move(velocity=1.2 * direction(degrees), face=face)
        found.append(measure(hero, 1.2))
    assert np.median([each.legs_apart for each in found]) > 0.7
    assert max(each.sink for each in found) < 0.25


def test_a_runner_brakes_before_it_turns_about():
    world, hero = walker()
    hero.move(velocity=(0, 0, 5))
    world.step(90)
    hero.move(velocity=(0.1, 0, -5))
    for _ in range(120):
        before = hero.position
        world.step()
        if (hero.position - before)[2] > 2.5 * world.dt:
            assert abs(hero.heading) < 1
    assert abs(hero.heading) > 3


def test_a_capture_that_faces_away_turns_the_node_so_that_setting_out_is_no_pirouette():
    def facing():
        x, _, z = np.subtract(*(hero.bone(f"{side}_upper_leg").transform.world_position for side in ("left", "right")))
        return np.array([-z, 0, x]) / math.hypot(x, z)

    world, hero = walker()
    world.step()
    hero.play(clip_from=rig("fair_dab.bvh"))
    world.step(5)
    assert facing() @ direction(math.degrees(hero.heading)) > 0.9 and facing()[2] < -0.8
    hero.play("idle", clip_from="mannequin")
    hero.teleport(hero.position, heading=1.0)
    world.step(5)
    hero.move(velocity=direction(math.degrees(1.0)))
    for _ in range(60):
        world.step()
        assert facing() @ direction(math.degrees(1.0)) > 0.8
