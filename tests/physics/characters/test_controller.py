"""A controller's orders, and where the level lets them take it."""

import math

import numpy as np
import pytest

from poseblend import ControllerSpec, MoveTo, PhysicsWorld, PoseblendError, Snapshot, Velocity, apply_commands
from tests.support.levels import block, ramp, rough, stairs
from tests.support.rigs import rig
from tests.support.walking import walker
from tests.support.worlds import DT, G, ball, body, box, of_type, step_until, trace


def kinds(events):
    return [event.type for event in events]


@pytest.mark.parametrize("dt", [1 / 30, 1 / 60, 1 / 240])
def test_it_speeds_up_and_stops_at_its_acceleration(dt):
    world, hero = walker(world=PhysicsWorld(ground=True, dt=dt), controller={"acceleration": 4})
    hero.move(velocity=(0, 0, 2))
    world.step(round(2 / dt))
    assert hero.position == pytest.approx((0, 0, 2 * 2 - 2**2 / (2 * 4)), abs=2 * dt)
    hero.move()
    world.step(round(2 / dt))
    assert hero.position == pytest.approx((0, 0, 4), abs=1e-6)
    assert hero.node.transform_authority == "kinematic"
    assert np.array_equal(hero.position, hero.node.transform.world_position)


@pytest.mark.parametrize("name", ["mannequin", "godette_vrm0.vrm", "fox", "kenney_soldier.glb"])
def test_it_turns_smoothly_to_a_point_and_stops_on_it(name):
    world, hero = walker(name)
    hero.move(to=(-3, 7, -2), speed=2)
    headings, events = [hero.heading], []
    for _ in range(300):
        events += world.step().events
        headings.append(hero.heading)
    assert kinds(events) == ["arrived"]
    assert hero.position == pytest.approx((-3, 0, -2), abs=0.01)
    assert headings[-1] == pytest.approx(math.atan2(-3, -2), abs=0.15)
    assert np.abs(np.diff(np.unwrap(headings))).max() <= 6 * DT + 1e-9
    hips = hero.bone("hips").transform.world_position
    assert math.hypot(hips[0] + 3, hips[2] + 2) < (0.9 if name == "fox" else 0.15)


@pytest.mark.parametrize("face", [(-1, 0, 0), -math.pi / 2])
def test_it_faces_one_way_while_it_goes_another(face):
    world, hero = walker()
    hero.move(velocity=(0, 0, 1), face=face)
    world.step(180)
    left, right = (hero.bone(f"{side}_upper_arm").transform.world_position for side in ("left", "right"))
    assert hero.heading == pytest.approx(-math.pi / 2, abs=1e-3)
    assert math.atan2(right[2] - left[2], left[0] - right[0]) == pytest.approx(-math.pi / 2, abs=0.3)
    assert hero.position[2] == pytest.approx(3 - 1 / 12, abs=0.02)


@pytest.mark.parametrize("as_mesh", [False, True])
@pytest.mark.parametrize("speed", [1.5, 60])
def test_a_thin_wall_stops_it_and_it_says_so_once(as_mesh, speed):
    world, hero = walker(controller={"acceleration": 1000})
    block(world, "wall", (0, 1, 2), (8, 2, 0.02), as_mesh=as_mesh)
    events = []
    for _ in range(200):
        hero.move(velocity=(0, 0, speed))
        events += world.step().events
    assert [(event.type, event.by) for event in events] == [("blocked", "wall")]
    assert hero.position == pytest.approx((0, 0, 1.99 - hero.controller.radius), abs=2e-3)


def test_along_a_wall_it_keeps_the_part_of_its_velocity_that_is_along_it():
    world, hero = walker()
    block(world, "wall", (0, 1, 1), (40, 2, 0.2))
    hero.move(velocity=(1.2, 0, 1.2))
    assert not world.step(180).events
    before = hero.position
    world.step(60)
    assert hero.position - before == pytest.approx((1.2, 0, 0), abs=0.02)
    assert hero.heading == pytest.approx(math.pi / 2, abs=0.05)


def test_it_is_held_in_a_sharp_corner_without_trembling():
    world, hero = walker()
    for name, sign in (("left", 1), ("right", -1)):
        block(world, name, (sign * 0.8, 1, 2), (0.1, 2, 6), rotation=(0, -sign * math.sin(0.15), 0, math.cos(0.15)))
    hero.move(velocity=(0.1, 0, 3))
    assert kinds(world.step(240).events) == ["blocked"]
    assert np.ptp(trace(world, 30, lambda: hero.position), axis=0).max() < 0.01
    assert hero.position[2] < 4


@pytest.mark.parametrize("as_mesh", [False, True])
@pytest.mark.parametrize(("limit", "height"), [(None, 0.34), (None, 0.37), (0.1, 0.1), (0.1, 0.13), (0.6, 0.55)])
def test_it_takes_a_step_up_to_its_step_height_and_no_higher(limit, height, as_mesh):
    world, hero = walker(controller={"step_height": limit})
    block(world, "step", (0, height / 2, 4), (4, height, 6), as_mesh=as_mesh)
    hero.move(to=(0, 0, 3))
    events, takes = kinds(world.step(300).events), height <= (limit or 0.35)
    assert events == ["arrived" if takes else "blocked"]
    assert hero.position == pytest.approx((0, height, 3) if takes else (0, 0, 1 - 0.28), abs=0.01)


@pytest.mark.parametrize("as_mesh", [False, True])
@pytest.mark.parametrize(("riser", "tread", "limit"), [(0.17, 0.28, None), (0.22, 0.2, None), (0.17, 0.25, 0.18)])
def test_it_goes_up_stairs_and_down_again_without_leaving_them(riser, tread, limit, as_mesh):
    world, hero = walker(controller={"step_height": limit})
    top = stairs(world, riser=riser, tread=tread, as_mesh=as_mesh)
    for goal in ((0.5, top, 6), (0, 0, 0)):
        hero.move(to=goal, speed=3)
        assert kinds(world.step(420).events) == ["arrived"]
        assert hero.position == pytest.approx(goal, abs=0.01)


@pytest.mark.parametrize("shape", ["box", "mesh", "height_field"])
@pytest.mark.parametrize(("degrees", "limit"), [(25, 0.8), (44, 0.8), (50, 0.8), (75, 0.8), (25, 0.35)])
def test_it_climbs_a_slope_up_to_its_limit_and_no_steeper(degrees, limit, shape):
    world, hero = walker(controller={"max_slope": limit})
    ramp(world, degrees, start=1, shape=shape)
    hero.move(to=(0, 0, 3))
    events, climbs = kinds(world.step(330).events), math.radians(degrees) < limit
    assert events == ["arrived" if climbs else "blocked"]
    assert hero.position[1] == pytest.approx(2 * math.tan(math.radians(degrees)) * climbs, abs=0.04)


def test_it_slides_off_a_slope_that_is_too_steep_and_cannot_jump_up_it():
    world = PhysicsWorld(ground=True)
    ramp(world, 60, start=1)
    _, hero = walker(world=world, position=(0, 2, 2))
    hero.move(velocity=(0, 0, 2))
    for _ in range(40):
        world.step(10)
        hero.jump()
    assert hero.position[1] < 0.8


def test_it_walks_over_a_gap_and_under_a_beam_but_not_into_one():
    world, hero = walker(world=PhysicsWorld())
    for index in range(12):
        block(world, f"plank{index}", (0, -0.05, 0.4 * index), (2, 0.1, 0.3))
    block(world, "high", (0, 1.9, 1.5), (2, 0.2, 0.2))
    block(world, "low", (0, 1.5, 3.5), (2, 0.2, 0.2))
    hero.move(velocity=(0, 0, 1.4))
    assert [(event.type, event.by) for event in world.step(240).events] == [("blocked", "low")]
    assert hero.position == pytest.approx((0, 0, 3.4 - 0.28), abs=0.01)


@pytest.mark.parametrize("dt", [1 / 30, 1 / 240])
def test_a_jump_is_a_parabola_and_there_is_no_second_one_in_the_air(dt):
    world, hero = walker(world=PhysicsWorld(ground=True, dt=dt))
    world.step()
    hero.jump(4)
    heights, events = [], []
    while not events:
        events = world.step().events
        heights.append(hero.position[1])
        hero.jump(4) if not events else None
    assert max(heights) == pytest.approx(4**2 / (2 * G), abs=0.005)
    assert len(heights) * dt == pytest.approx(2 * 4 / G, abs=dt)
    assert (events[0].type, events[0].speed) == ("landed", pytest.approx(4, abs=G * dt))


def test_a_ceiling_ends_a_jump():
    world, hero = walker()
    block(world, "ceiling", (0, 2.1, 0), (4, 0.2, 4))
    hero.jump(5)
    assert trace(world, 60, lambda: hero.position[1]).max() == pytest.approx(0.25, abs=0.01)


@pytest.mark.parametrize(("height", "ragdoll"), [(1, {}), (5, None), (5, {"auto_get_up": True})])
def test_off_a_ledge_it_lands_unless_the_drop_is_long_and_then_goes_on(height, ragdoll):
    world, hero = walker(position=(0, height, 0), ragdoll=ragdoll)
    block(world, "ledge", (0, height / 2, 0), (4, height, 3))
    hero.move(to=(0, 0, 8), speed=2)
    events = world.step(1100 if ragdoll else 330).events
    assert [kind for kind in kinds(events) if kind != "hit"] == (
        ["fell", "settled", "got_up", "arrived"] if ragdoll else ["landed", "arrived"]
    )
    assert ragdoll or events[0].speed == pytest.approx(math.sqrt(2 * G * height), abs=0.25)
    assert hero.position == pytest.approx((0, 0, 8), abs=0.01)


def test_a_runner_that_faints_keeps_its_speed_and_its_node_goes_with_its_body():
    world, hero = walker(ragdoll={"auto_get_up": True})
    hero.move(velocity=(4, 0, 0))
    world.step(90)
    start = hero.position
    hero.fall()
    world.step(12)
    assert hero.position[0] - start[0] == pytest.approx(4 * 12 * DT, abs=0.2)
    hero.move()
    while hero.state != "animated":
        world.step()
        assert np.abs((hero.position - hero.bone("hips").transform.world_position)[::2]).max() < 0.1
    world.step(90)
    assert hero.position[1] == pytest.approx(0, abs=1e-4)
    left, right = (hero.bone(f"{side}_upper_leg").transform.world_position for side in ("left", "right"))
    facing = math.atan2(right[2] - left[2], left[0] - right[0])
    assert math.remainder(hero.heading - facing, math.tau) == pytest.approx(0, abs=0.15)


@pytest.mark.parametrize("ragdoll", [None, {}])
def test_it_rides_a_platform_that_rises_moves_and_turns(ragdoll):
    world, hero = walker(position=(1, 0.2, 0), ragdoll=ragdoll)
    platform = block(world, "platform", (0, 0.1, 0), (4, 0.2, 4), "kinematic-position", "kinematic")
    world.step(2)
    foot = np.array(hero.bone("left_foot").transform.world_position)
    platform.motion = Velocity(linear=(1.5, 0.5, 0), angular=(0, math.pi / 4, 0))
    assert not world.step(120).events
    assert hero.position == pytest.approx((3, 1.2, -1), abs=1e-6)
    assert hero.heading == pytest.approx(math.pi / 2, abs=1e-6)
    assert hero.bone("left_foot").transform.world_position == pytest.approx(
        (3 + foot[2], 1 + foot[1], -foot[0]), abs=0.01
    )


def test_a_jump_on_a_moving_platform_comes_down_where_it_began():
    world, hero = walker(position=(0, 0.2, 0))
    platform = block(world, "platform", (0, 0.1, 0), (1, 0.2, 1), "kinematic-position", "kinematic")
    platform.motion = Velocity(linear=(5, 0, 0))
    world.step(10)
    before = hero.position - platform.transform.world_position
    hero.jump()
    assert kinds(world.step(90).events) == ["landed"]
    assert hero.position - platform.transform.world_position == pytest.approx(before, abs=0.02)


def test_a_moving_wall_pushes_it_along():
    world, hero = walker()
    block(world, "wall", (0, 1, -1), (4, 2, 0.2), "kinematic-position", "kinematic").motion = MoveTo(
        position=(0, 1, 2), duration=3
    )
    world.step(200)
    assert hero.position[2] == pytest.approx(2.1 + 0.28, abs=0.01)


@pytest.mark.parametrize("ragdoll", [None, {}])
@pytest.mark.parametrize(("mass", "size"), [(0.5, 0.2), (10, 0.8), (400, 0.8)])
def test_it_pushes_light_props_and_is_blocked_by_heavy_ones(mass, size, ragdoll):
    world, hero = walker(ragdoll=ragdoll)
    prop, _ = body(world, "prop", (0.02, size / 2, 1.5), colliders=box(size, size, size), mass=mass)
    hero.move(to=(0, 0, 3))
    events = kinds(world.step(300).events)
    moved = np.linalg.norm(prop.transform.world_position - np.array((0.02, size / 2, 1.5)))
    assert ("arrived" in events, "blocked" in events, moved > 0.2) == (mass < 100, mass > 100, mass < 100)
    assert "fell" not in events
    assert hero.position[1] == pytest.approx(0, abs=0.01)


def test_a_thrown_ball_reaches_its_ragdoll():
    world, _ = walker(ragdoll={})
    body(world, "ball", (0, 1.3, 2), colliders=ball(0.15), mass=30, linear_velocity=(0, 0.5, -12))
    assert kinds(world.step(30).events)[:2] == ["hit", "fell"]


def test_its_own_bodies_are_not_in_its_way():
    world, hero = walker()
    body(world, "hitbox", (0, 1, 0), "kinematic-position", "manual", parent=hero.node)
    hero.move(to=(1, 0, 1))
    assert kinds(world.step(150).events) == ["arrived"]


@pytest.mark.parametrize("speed", [1.5, 4])
def test_two_that_walk_into_each_other_slip_past_and_stay_up(speed):
    world, first = walker(ragdoll={})
    _, second = walker(world=world, ragdoll={}, position=(0, 0, 4), rotation=(0, 1, 0, 0))
    first.move(to=(0, 0, 4), speed=speed)
    second.move(to=(0, 0, 0), speed=speed)
    events, gaps = [], []
    for _ in range(330):
        events += world.step().events
        gaps.append(np.linalg.norm(first.position - second.position))
    assert kinds(events) == ["arrived"] * 2
    assert min(gaps) > 0.9 * 2 * first.controller.radius


def test_it_goes_round_one_who_stands_in_its_way():
    world, hero = walker(ragdoll={})
    other = world.add_actor("mannequin", clip="idle", ragdoll={}, position=(0, 0, 2))
    hero.move(to=(0, 0, 4), speed=1.5)
    events = kinds(world.step(300).events)
    assert "arrived" in events
    assert "fell" not in events
    assert other.position == pytest.approx((0, 0, 2), abs=0.1)


def test_two_hundred_that_cross_a_walled_yard_for_a_minute_stay_up_and_inside():
    world, random, half = PhysicsWorld(ground=True), np.random.default_rng(0), 10
    for index, (x, z) in enumerate([(1, 0), (-1, 0), (0, 1), (0, -1)]):
        block(world, f"wall{index}", (x * (half + 0.1), 1, z * (half + 0.1)), (0.2 if x else 21, 2, 0.2 if z else 21))
    crowd = [
        walker(world=world, ragdoll={}, position=(1.3 * (n % 15) - 9, 0, 1.3 * (n // 15) - 9))[1] for n in range(200)
    ]
    arrivals = 0
    for second in range(60):
        for actor in crowd[second % 5 :: 5]:
            actor.move(to=(random.uniform(-12, 12), 0, random.uniform(-12, 12)), speed=random.uniform(1, 4))
        events = kinds(world.step(60).events)
        assert set(events) <= {"arrived", "blocked"}
        arrivals += events.count("arrived")
        places = np.array([actor.position for actor in crowd])
        assert np.abs(places[:, ::2]).max() < half - 0.25
        assert np.abs(places[:, 1]).max() < 1e-3
    assert arrivals > 100


def test_a_clip_that_travels_takes_the_node_along_as_far_as_a_wall():
    world, hero = walker()
    block(world, "wall", (0, 1, 2), (8, 2, 0.2))
    hero.play("walk", fade=0.2)
    world.step(300)
    assert hero.position[2] == pytest.approx(1.9 - 0.28, abs=0.01)
    assert hero.bone("hips").transform.world_position[2] < 1.9


@pytest.mark.parametrize("moment", ["stride", "jump", "stairs", "ride", "lying", "rising"])
def test_a_snapshot_restores_bit_for_bit(moment):
    world, untouched = caught_in(moment), caught_in(moment)
    twin = PhysicsWorld.from_snapshot(Snapshot.from_bytes(world.snapshot().to_bytes()))
    for _ in range(30):
        assert twin.step(10).events == world.step(10).events == untouched.step(10).events
        assert twin.checksum() == world.checksum() == untouched.checksum()


def caught_in(moment):
    world, hero = walker(ragdoll={"auto_get_up": True})
    if moment == "stairs":
        stairs(world, start=1)
    elif moment == "ride":
        block(world, "raft", (0, 0, 0), (30, 0.2, 30), "kinematic-position", "kinematic").motion = Velocity(
            angular=(0, 1, 0)
        )
    else:
        rough(world)
    hero.move(to=(1, 0, 9), speed=2)
    world.step(70)
    if moment == "jump":
        hero.jump()
    elif moment in ("lying", "rising"):
        hero.fall()
    while moment == "rising" and hero.state != "getting_up":
        world.step()
    world.step(15)
    return world


@pytest.mark.parametrize(
    ("command", "code", "words"),
    [
        ({"op": "move", "to": [math.inf, 0, 0]}, "invalid_value", "finite"),
        ({"op": "move", "to": [2e6, 0, 0]}, "out_of_bounds", "bounds"),
        ({"op": "move", "to": [1, 0, 0], "velocity": [1, 0, 0]}, "invalid_value", "not both"),
        ({"op": "move", "face": [0, 1, 0]}, "invalid_value", "along the floor"),
        ({"op": "jump", "speed": -1}, "invalid_value", "greater than 0"),
        ({"op": "update_controller", "max_slope": 45}, "invalid_value", "radians"),
        ({"op": "update_controller", "clips": {"walk": "idle"}}, "not_a_gait", "whole strides"),
        ({"op": "set_controller", "clips": {"run": "rnu"}}, "clip_not_found", "run"),
        ({"op": "move", "actor": "plain"}, "controller_missing", "controller: {}"),
        ({"op": "set_controller", "actor": "prop"}, "no_skeleton", "no skeleton"),
    ],
)
def test_a_refused_batch_names_the_cause_and_changes_nothing(command, code, words):
    worlds = [walker(id="hero")[0] for _ in range(2)]
    for world in worlds:
        world.add_actor("mannequin", id="plain", clip="walk", position=(3, 0, 0))
        world.add_actor(rig("BoxAnimated.glb"), id="prop")
        world.actor("hero").move(velocity=(1, 0, 0))
        world.step(20)
    first = [
        {"op": "teleport", "actor": "hero", "position": [5, 0, 5]},
        {"op": "update_controller", "actor": "hero", "clips": {"walk": "run", "idle": "dance_a"}},
        {"op": "jump", "actor": "hero"},
        {"op": "teleport", "actor": "plain", "position": [5, 0, 5], "heading": 1},
    ]
    with pytest.raises(PoseblendError, match=words.replace("{", r"\{")) as refusal:
        apply_commands(worlds[0], [*first, {"actor": "hero", **command}])
    assert refusal.value.code == code
    assert worlds[0].step(30).events == worlds[1].step(30).events
    assert worlds[0].checksum() == worlds[1].checksum()


def test_a_controller_can_be_added_changed_and_removed_on_the_way():
    world = PhysicsWorld(ground=True)
    hero = world.add_actor("mannequin", clip="walk")
    world.step(200)
    place = hero.position
    hero.controller = ControllerSpec()
    assert hero.position == pytest.approx(place)
    hero.move(velocity=(1, 0, 0))
    world.step(60)
    hero.update_controller(turn_speed=2)
    hero.controller = hero.controller
    world.step(60)
    assert (hero.clip, hero.controller.turn_speed) == ("walk", 2)
    assert hero.position[0] > 1.6
    place, hero.controller = hero.position, None
    world.step(60)
    assert hero.clip == "idle"
    assert hero.position == pytest.approx(place, abs=0.06)


def test_it_walks_on_when_a_bone_or_its_floor_is_removed():
    world, hero = walker(position=(0, 0.5, 0))
    floor = block(world, "floor", (0, 0.25, 0), (9, 0.5, 9))
    hero.move(to=(0, 0, 3))
    world.step(40)
    hero.bone("left_lower_leg").remove()
    floor.remove()
    assert step_until(world, "landed", 1)
    assert of_type(world.step(200).events, "arrived")
    assert np.isfinite(hero.poses()).all()
