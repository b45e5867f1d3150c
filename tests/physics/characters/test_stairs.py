"""A steered character comes to stairs, takes them, turns on them and gets up on them."""

import math

import numpy as np
import pytest

from poseblend.commands.reads.balance import balance_view
from poseblend.physics.characters.behaviours.get_up.corners import corners_of
from poseblend.physics.characters.building.draft import bone_axes
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.retargeting.physique import physique_of
from tests.support.levels import RISER, TREAD, block, stairs
from tests.support.walking import GHOST, Watch, assert_sound, down_the_stairs, over_the_stairs, walker
from tests.support.worlds import step_until


@pytest.mark.parametrize(
    ("name", "is_down", "speed", "away"),
    [
        ("mannequin", False, 1.4, 2.0),
        ("mannequin", False, 5.0, 4.24),
        ("mannequin", True, 1.0, 2.3),
        ("library", False, 1.7, 2.99),
        ("library", True, 1.4, 2.5),
        ("library", True, 3.0, 2.2),
        ("godette_vrm0.vrm", False, 1.7, 3.07),
        ("godette_vrm0.vrm", True, 2.2, 1.8),
    ],
)
def test_from_a_walk_or_a_run_it_takes_stairs_one_at_a_time(name, is_down, speed, away):
    watch, treads = over_the_stairs(name, is_down, speed, away)
    assert_sound(watch)
    assert watch.pops().max() < 0.02, watch.summary()
    on_them = [tread for tread in treads if 1 < tread < 9]
    assert on_them == sorted(range(2, 9), reverse=is_down)


@pytest.mark.parametrize("is_down", [False, True])
def test_legs_too_short_to_pass_each_other_on_stairs_both_step_on_each(is_down):
    treads = [tread for tread in over_the_stairs("knight", is_down, 1.4, 2.0)[1] if 1 < tread < 9]
    assert treads == sorted([*range(2, 9)] * 2, reverse=is_down)


@pytest.mark.parametrize(("riser", "tread"), [(0.2, 0.25), (0.2, 0.23)])
def test_going_down_stairs_that_are_shorter_than_its_shoes_it_does_not_outrun_its_feet(riser, tread):
    watch, treads = over_the_stairs("library", True, 1.4, 2.0, riser, tread)
    bones, roles = np.array(watch.bones), list(watch.actor.roles)
    hips, left, right = (bones[:, roles.index(role), 2] for role in ("hips", "left_foot", "right_foot"))
    assert (np.minimum(left, right) - hips)[(hips > 0) & (hips < 9 * tread)].max() < 0.1
    assert np.diff(treads).min() == -1


def stopped_on_stairs(name, later):
    world, hero = walker(name, position=(0, 0, 1), ragdoll=GHOST)
    stairs(world)
    hero.move(to=(0, 0, 8), speed=1.4)
    while hero.position[1] < 4.5 * RISER:
        world.step()
    world.step(later)
    hero.move()
    watch = Watch(world, hero)
    watch.step(150)
    return world, hero, watch


@pytest.mark.parametrize("name", ["mannequin", "library", "godette_vrm0.vrm"])
@pytest.mark.parametrize("push", [-60, 60])
def test_a_shove_on_stairs_starts_from_where_its_hips_are(name, push):
    _, hero, watch = stopped_on_stairs(name, 4)
    hero.hit("chest", (0, 0, push))
    watch.step(4)
    moves = np.diff(np.array(watch.bones)[-5:, list(hero.roles).index("hips"), 2]) * np.sign(push)
    assert 0 < moves.min() <= moves.max() < 0.03


@pytest.mark.parametrize("later", [8, 16])
def test_after_a_shove_it_does_not_tap_a_foot_that_has_no_better_place_on_the_stairs(later):
    world, hero, _ = stopped_on_stairs("library", later)
    hero.hit("chest", (0, 0, -60))
    assert 1 <= [event.type for event in world.step(170).events].count("stepped") <= 3


@pytest.mark.parametrize("name", ["mannequin", "library", "godette_vrm0.vrm"])
@pytest.mark.parametrize("later", [1, 7, 13])
def test_stopped_on_stairs_it_has_its_weight_over_its_soles(name, later):
    world, hero, watch = stopped_on_stairs(name, later)
    down = np.concatenate(
        [points[over < 0.02, 2] for points, over in zip(watch.points[-1], watch.heights[-1], strict=True)]
    )
    assert down.min() < balance_view(world, hero.id)["center_of_mass"][2] < down.max()
    assert watch.pops().max() < 0.02, watch.summary()


@pytest.mark.parametrize(("name", "seed"), [("library", 1), ("library", 9), ("mannequin", 0)])
def test_its_hips_do_not_shudder_as_it_rises_with_a_foot_on_an_edge(name, seed):
    watch = down_the_stairs(name, seed)
    change = np.diff(np.array(watch.bones)[:, list(watch.actor.roles).index("hips"), 1], 2)
    to_and_fro = np.lib.stride_tricks.sliding_window_view(change * (-1) ** np.arange(len(change)), 3)
    assert np.maximum(to_and_fro.min(axis=1), -to_and_fro.max(axis=1)).max() < 0.007


@pytest.mark.parametrize(("count", "slowest", "fastest"), [(1, 3.5, 4.1), (10, 0.5, 1.3)])
def test_a_runner_has_braked_before_it_comes_to_stairs_but_not_to_a_kerb(count, slowest, fastest):
    world, hero = walker()
    stairs(world, start=8, count=count)
    hero.move(velocity=(0, 0, 4))
    while (before := hero.position[2]) < 7.3:
        world.step()
    world.step()
    assert slowest < (hero.position[2] - before) / world.dt < fastest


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


def test_it_does_not_slow_for_a_ledge_as_for_stairs():
    world, hero = walker(position=(0, 1, -1))
    block(world, "ledge", (0, 0.5, 0), (2, 1, 4))
    hero.move(velocity=(0, 0, 1.4))
    world.step(120)
    assert hero.position[2] == pytest.approx(-1 + 2 * 1.4 - 1.4**2 / (2 * 6), abs=0.03)


def test_shoved_off_a_kerb_that_its_heels_overhung_it_stands_as_on_any_floor():
    def hips_ahead(has_kerb):
        world, hero = walker(position=(0, RISER * has_kerb, 0), ragdoll=GHOST)
        if has_kerb:
            block(world, "kerb", (0, RISER / 2, 0.99), (4, RISER, 2))
        world.step(60)
        hero.hit("chest", (0, 0, -60))
        step_until(world, "recovered", 4)
        world.step(20)
        assert hero.position[1] == pytest.approx(0, abs=0.01)
        return hero.bone("hips").transform.world_position[2] - hero.position[2]

    assert hips_ahead(True) == pytest.approx(hips_ahead(False), abs=0.015)
