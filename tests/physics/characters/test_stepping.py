"""The step reflex, with trips and slips."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import Box, Collider, PhysicsWorld, PoseblendError, apply_commands
from tests.support.characters import capsules, centre_of_mass, character, lowest, worst_pop
from tests.support.levels import RISER, block, ramp, stairs
from tests.support.staggers import direction, watch
from tests.support.worlds import G, about, ball, body, box, of_type, step_until, trace

STEERED = pytest.mark.parametrize("steered", [False, True], ids=["clip", "controller"])


def standing(name="mannequin", world=None, steered=False, clip="idle", **options):
    how = {"clip": None, "controller": {}} if steered else {"clip": clip, "clip_from": "mannequin"}
    world, actor = character(name, world, **how, **options)
    world.step(round(0.1 / world.dt))
    return world, actor


def going(speed, steered, world=None):
    world, actor = standing(world=world, steered=steered, clip="walk" if speed < 2 else "run")
    if steered:
        actor.move(velocity=(0, 0, speed))
    world.step(60)
    return world, actor


def shove(actor, impulse, degrees, seconds=2.5):
    actor.hit("chest", impulse * direction(degrees + math.degrees(actor.heading)))
    return watch(actor, seconds)


def floor_of(friction):
    world, ice = PhysicsWorld(), Collider(shape=Box(size=(60, 1, 60)), friction=friction)
    body(world, "floor", (0, -0.5, 0), "static", colliders=[ice])
    return world


def types(world, steps):
    return [event.type for event in world.step(steps).events]


def assert_caught(stagger):
    assert stagger.types[-1] == "recovered" and "fell" not in stagger.types
    assert stagger.lean < 45 and stagger.slide < 0.05 and stagger.off_support < 0.3
    assert stagger.legs_apart > 0.8


@pytest.mark.parametrize("degrees", [0, 90, 180, 315])
def test_a_light_hit_takes_no_step(degrees):
    stagger = shove(standing()[1], 15, degrees, 1.3)
    assert (stagger.steps, stagger.types) == (0, ["hit", "recovered"]) and stagger.travel < 0.05


@STEERED
@pytest.mark.parametrize("degrees", [0, 180])
def test_a_push_takes_a_step_or_three(degrees, steered):
    stagger = shove(standing(steered=steered)[1], 60, degrees, 1.8)
    assert_caught(stagger)
    assert 1 <= stagger.steps <= 3 and 0.2 < stagger.travel < 1.1 and stagger.pop < 0.02


@pytest.mark.parametrize(
    ("name", "degrees"),
    [*(("mannequin", each) for each in range(0, 360, 45)), ("library", 90), ("cesium", 180), ("cmu", 225)],
)
def test_a_shove_from_any_side_is_caught_in_a_few_steps(name, degrees):
    stagger = shove(standing(name)[1], 120, degrees)
    assert_caught(stagger)
    assert 2 <= stagger.steps <= 6 and 0.6 < stagger.travel < 2.5 and stagger.pop < 0.02


@pytest.mark.parametrize("settings", [{"dt": 1 / 30}, {"dt": 1 / 240}, {"substeps": 3}])
def test_a_stagger_means_the_same_at_any_step_size(settings):
    usual, other = (shove(standing(world=PhysicsWorld(ground=True, **each))[1], 120, 45, 2) for each in ({}, settings))
    assert_caught(other)
    assert other.travel == pytest.approx(usual.travel, rel=0.2)


def test_the_body_sets_off_with_the_momentum_of_the_blow_and_loses_it_as_friction_allows():
    world, actor = standing(world=floor_of(0.3), ragdoll={"mass": 70})
    actor.hit("chest", (0, 0, 105))
    speeds = np.diff(trace(world, 90, lambda: centre_of_mass(actor))[::9, 2]) / (9 * world.dt)
    assert speeds[0] == pytest.approx(1.5, rel=0.15) and speeds[-1] < 0.3
    assert -np.diff(speeds).min() / (9 * world.dt) < 1.35 * 0.3 * 0.8 * G  # The trunk's sway adds a little.


@pytest.mark.parametrize(("degrees", "turn"), [(90, 1), (270, -1)])
def test_its_pelvis_turns_toward_a_shove_and_its_arms_go_out(degrees, turn):
    world, actor = standing()

    def across(part):
        return np.subtract(*(actor.bone(f"{side}_{part}").transform.world_position for side in ("left", "right")))

    hanging = np.linalg.norm(across("hand"))
    actor.hit("chest", 120 * direction(degrees))
    hips, hands = trace(world, 40, lambda: (across("upper_leg"), across("hand"))).transpose(1, 0, 2)
    assert (turn * np.arctan2(-hips[:, 2], hips[:, 0])).max() > 0.5
    assert np.linalg.norm(hands, axis=1).max() > 2 * hanging


@STEERED
def test_it_ends_where_its_steps_took_it_and_shows_its_clip_there(steered):
    (world, actor), (other, twin) = standing(steered=steered), standing(steered=steered)
    steps = of_type(shove(actor, 120, 135).events, "stepped")
    other.step(world.step_count - other.step_count)
    moved = np.subtract(actor.position, twin.position)
    assert moved @ direction(135) > 0.8 and actor.heading == pytest.approx(twin.heading)
    assert_allclose(actor.poses()[:, :3] - twin.poses()[:, :3] - moved, 0, atol=0.04 if steered else 1e-6)
    assert_allclose(actor.node.transform.world_position, moved if steered else 0, atol=1e-6)
    for step in steps[-2:]:
        assert_allclose(step.point[::2], actor.bone(step.bone).transform.world_position[::2], atol=0.05)


def test_without_the_reflex_it_stays_on_its_spot():
    stagger = shove(standing(ragdoll={"reflexes": {"step": False}})[1], 120, 0, 1.5)
    assert (stagger.steps, stagger.types) == (0, ["hit", "recovered"]) and stagger.travel < 0.05


@pytest.mark.parametrize("case", ["in the air", "limp legs", "a fox"])
def test_one_that_has_nothing_to_step_with_does_not(case):
    world = PhysicsWorld(ground=case != "in the air")
    _, actor = character("fox", world) if case == "a fox" else standing(world=world)
    if case == "limp legs":
        actor.blend("left_upper_leg", strength=0.1)
    actor.hit("hips", (actor.ragdoll.mass, 0, 0))
    assert types(world, 90) == ["hit", "recovered"]


def test_it_falls_when_its_steps_cannot_keep_up_and_at_once_past_fall_speed():
    overrun, felled = (shove(standing()[1], impulse, 180, 1.5).types for impulse in (195, 240))
    assert overrun[:2] == ["hit", "stepped"] and "fell" in overrun and felled[:2] == ["hit", "fell"]
    assert "fell" not in shove(standing(ragdoll={"fall_speed": 20, "fall_distance": 5})[1], 400, 180, 3).types


def test_a_second_hit_and_a_thrown_body_count():
    world, actor = standing()
    actor.hit("chest", (0, 0, 80))
    world.step(15)
    actor.hit("chest", (90, 0, 0))
    step_until(world, "recovered", 3)
    assert actor.position[0] > 0.5 and actor.position[2] > 0.5
    world, actor = standing()
    body(world, "ball", (0, 1.25, 1), colliders=ball(0.15), mass=10, gravity_scale=0, linear_velocity=(0, 0, -8))
    assert "stepped" in types(world, 150) and actor.state == "animated" and actor.position[2] < -0.4


@STEERED
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("speed", [1.3, 3.5])
def test_one_that_is_shoved_on_its_way_goes_on(speed, degrees, steered):
    world, actor = going(speed, steered)
    world.step(degrees // 10)
    usual, start = np.diff(trace(world, 67, lambda: actor.position)[::66], axis=0)[0], actor.position
    actor.hit("chest", 100 * direction(degrees))
    step_until(world, "recovered", 3)
    assert direction(degrees)[0] * (actor.position[0] - start[0]) > 0.4 or degrees in (0, 180)
    world.step(30)
    assert_allclose(np.diff(trace(world, 67, lambda: actor.position)[::66], axis=0)[0], usual, atol=0.2)


def test_an_order_outlasts_a_stagger():
    world, actor = standing(steered=True)
    actor.move(to=(0, 0, 2.5))
    world.step(50)
    actor.hit("chest", (120, 0, 0))
    assert types(world, 300)[-1] == "arrived"
    assert_allclose(actor.node.transform.world_position, (0, 0, 2.5), atol=0.02)


@STEERED
@pytest.mark.parametrize("degrees", [0, 180])
@pytest.mark.parametrize("level", ["stairs", "slope"])
def test_it_staggers_up_and_down_and_then_stands_on_the_ground(level, degrees, steered):
    world, grade = PhysicsWorld(ground=True), math.tan(math.radians(20))
    if level == "stairs":
        stairs(world, start=-2.9, count=20)
    else:
        ramp(world, 20, start=-4)
    floor = 11 * RISER if level == "stairs" else 4 * grade
    _, actor = standing(world=world, steered=steered, position=(0, floor, 0), ragdoll={"group": 2})
    actor.hit("chest", 100 * direction(degrees))
    step_until(world, "recovered", 3)
    assert worst_pop(trace(world, 40, lambda: actor.poses()[:, :3])).max() < 0.02
    assert actor.position @ direction(degrees) > 0.5
    for side in ("left", "right"):
        x, y, z = actor.bone(f"{side}_foot").transform.world_position
        assert 0.03 < world.raycast((x, y + 0.2, z + 0.04), (0, -1, 0), mask=1).distance - 0.2 < 0.13


@STEERED
@pytest.mark.parametrize("degrees", [0, 90, 180])
def test_a_wall_stops_it_and_it_puts_a_hand_out(degrees, steered):
    world, actor = standing(steered=steered)
    way = direction(degrees)
    block(world, "wall", way + np.array((0, 1.5, 0)), (6, 3, 0.2), rotation=about("y", degrees))
    actor.hit("chest", 140 * way)
    hands = [actor.bone(f"{side}_hand").transform for side in ("left", "right")]

    def furthest():
        starts, ends, radii = capsules(actor)
        return (np.maximum(starts @ way, ends @ way) + radii).max(), max(each.world_position @ way for each in hands)

    anything, hand = trace(world, 150, furthest).max(axis=0)
    assert anything < 0.92 and actor.state == "animated" and actor.position @ way > 0.3
    assert hand > 0.75 or degrees == 180


@STEERED
def test_at_a_ledge_it_goes_over(steered):
    world = PhysicsWorld(ground=True)
    block(world, "roof", (0, 1.5, 0), (1.2, 3, 1.2))
    _, actor = standing(world=world, steered=steered, position=(0, 3, 0))
    actor.hit("chest", (0, 0, -100))
    assert "fell" in types(world, 100) and lowest(actor) < 0.1


@STEERED
def test_a_platform_carries_a_stagger(steered):
    ends = []
    for speed in (0, 2):
        world = PhysicsWorld()
        block(world, "deck", (0, -0.5, 0), (20, 1, 20), "kinematic-velocity", linear_velocity=(speed, 0.2 * speed, 0))
        _, actor = standing(world=world, steered=steered)
        world.step(20)
        start = np.subtract(actor.position, world.scene.node("deck").transform.world_position)
        actor.hit("chest", (0, 0, 100))
        world.step(130)
        ends.append(actor.position - start - world.scene.node("deck").transform.world_position)
    assert ends[0][2] > 0.6
    assert_allclose(*ends, atol=0.08)


@pytest.mark.parametrize("name", ["knight", "robot"])
@pytest.mark.parametrize("degrees", [0, 90, 180])
def test_a_cartoon_staggers_too(name, degrees):
    _, actor = standing(name)
    stagger = shove(actor, 0.9 * actor.ragdoll.mass, degrees)
    assert "stepped" in stagger.types and stagger.types[-1] == "recovered" and 0.1 < stagger.travel < 1.5


def test_a_walker_trips_on_a_kerb_and_steps_over_it():
    world, actor = character()
    block(world, "kerb", (0, 0.06, 1.7), (4, 0.12, 0.1))
    actor.blend(physics_weight=1)
    events = world.step(260).events
    (tripped,) = of_type(events, "tripped")
    assert tripped.point[2] == pytest.approx(1.65, abs=0.01) and tripped.bone in ("left_foot", "right_foot")
    assert of_type(events, "stepped") and events[-1].type == "recovered" and actor.position[2] > 2.5


@pytest.mark.parametrize("place", [2.0, 2.4, 2.8])
def test_a_runner_goes_over_a_knee_high_bar(place):
    world, actor = character(clip="run")
    block(world, "bar", (0, 0.47, place), (4, 0.06, 0.06))
    actor.blend(physics_weight=1)
    assert types(world, 150)[:2] == ["tripped", "fell"]
    assert actor.bone("head").transform.world_position[2] > place + 0.5


@pytest.mark.parametrize(("friction", "slips"), [(0.05, True), (0.3, False)])
def test_a_walker_slips_on_ice(friction, slips):
    world, actor = character(world=floor_of(friction))
    actor.blend(physics_weight=1)
    found = types(world, 150)
    assert (found[0] == "slipped" and "fell" in found) if slips else not found


@pytest.mark.parametrize("top", [0.0, 0.006])
def test_ice_that_lies_on_the_ground_is_as_slick(top):
    world, actor = character(clip="run")
    body(world, "ice", (0, top - 0.1, 8), "static", colliders=box(8, 0.2, 20, friction=0.05))
    actor.blend(physics_weight=1)
    assert "slipped" in types(world, 150)


def test_one_that_stands_on_ice_slips_only_once_it_is_pushed():
    world, actor = standing(world=floor_of(0.05))
    actor.blend(physics_weight=1)
    assert not types(world, 60)
    assert "slipped" in shove(actor, 80, 0, 1).types


@STEERED
def test_a_stagger_survives_a_snapshot_and_a_refused_batch_bit_for_bit(steered):
    world, actor = going(1.3, steered)
    actor.hit("chest", (120, 0, 0))
    for _ in range(5):
        twin = PhysicsWorld.from_snapshot(world.snapshot())
        with pytest.raises(PoseblendError):
            apply_commands(
                world, [{"op": "hit", "actor": actor.id, "impulse": [0, 0, 90]}, {"op": "fall", "actor": "no"}]
            )
        assert world.step(28).events == twin.step(28).events and world.checksum() == twin.checksum()


@STEERED
@pytest.mark.parametrize("change", ["teleport", "no ragdoll", "controller", "fall"])
def test_a_stagger_can_be_cut_short(change, steered):
    world, actor = standing(steered=steered, ragdoll={"auto_get_up": True})
    actor.hit("chest", (0, 0, 120))
    world.step(20)
    if change == "teleport":
        actor.teleport((10, 0, 0))
    elif change == "no ragdoll":
        actor.ragdoll = None
    elif change == "controller":
        actor.controller = None if steered else {}
    else:
        actor.fall()
        step_until(world, "got_up", 10)
    world.step(90)
    assert actor.state == "animated" and actor.bone("hips").transform.world_position[1] > 0.9
    assert change != "teleport" or np.allclose(actor.position, (10, 0, 0), atol=0.1)
    if actor.controller:
        actor.move(to=np.add(actor.position, (0, 0, 0.5)))
        step_until(world, "arrived", 2)


@pytest.mark.parametrize(("name", "away"), [("library", 1.2), ("cmu", 1.2), ("library", 0.95)])
def test_its_hands_meet_a_wall_with_the_fingers_up(name, away):
    world, actor = standing(name)
    start, way, turn = actor.position, direction(math.degrees(actor.heading)), about("y", math.degrees(actor.heading))
    block(world, "wall", start + away * way + (0, 1.1, 0), (4, 2.2, 0.2), rotation=turn)
    actor.hit("chest", 120 * way)
    world.step(24)
    starts, ends, _ = capsules(actor)
    for side in ("left", "right"):
        hand = [each.bone for each in actor.ragdoll.bodies].index(actor.roles[f"{side}_hand"])
        assert (ends - starts)[hand, 1] > 0.7 * np.linalg.norm((ends - starts)[hand])
        assert ends[hand] @ way > start @ way + away - 0.35
