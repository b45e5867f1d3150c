"""A steered character's legs match its speed, and its feet meet the ground."""

import math
import runpy

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from poseblend import BorrowedClip, PhysicsWorld
from tests.support.levels import RISER, TREAD, block, ramp, stairs
from tests.support.rigs import ROOT, rig
from tests.support.staggers import direction
from tests.support.staggers import watch as measure
from tests.support.walking import GHOST, Watch, assert_sound, walker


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


def test_short_legs_take_a_landing_without_folding_through_themselves():
    world, knight = walker("knight", position=(0, 1, 0))
    block(world, "ledge", (0, 0.5, 0), (2, 1, 4))
    watch = Watch(world, knight)
    knight.move(velocity=(0, 0, 1.4))
    watch.until("landed", 3)
    watch.step(40)
    assert watch.pops()[-35:].max() < 0.02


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
