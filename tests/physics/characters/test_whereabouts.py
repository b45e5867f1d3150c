"""Every actor says where it is. These have no controller."""

import math

import numpy as np
import pytest

from poseblend import MoveTo, PhysicsWorld, Velocity
from tests.support.characters import character, lowest
from tests.support.levels import block
from tests.support.rigs import rig
from tests.support.worlds import about, of_type, step_until


def hips_of(actor):
    return np.array(actor.bone("hips").transform.world_position)


def facing(actor):
    """From its shoulders alone."""
    left, right = (actor.bone(f"{side}_upper_arm").transform.world_position for side in ("left", "right"))
    return math.atan2(right[2] - left[2], left[0] - right[0])


def off(first, second):
    return abs(math.remainder(first - second, math.tau))


@pytest.mark.parametrize("file", ["mannequin", "godette_vrm0.vrm", "Knight.glb", "cmu_12_01_walk.bvh"])
def test_position_and_heading_follow_root_motion_whichever_way_the_file_faces(file):
    world = PhysicsWorld(ground=True)
    actor = world.add_actor(rig(file), clip="walk", clip_from="mannequin", position=(1, 2, 3), rotation=about("y", 40))
    start = actor.position
    world.step(304)
    way = actor.position - start
    assert actor.position == pytest.approx((hips_of(actor)[0], 2, hips_of(actor)[2]))
    assert off(actor.heading, math.atan2(way[0], way[2])) < 0.02
    assert off(actor.heading, facing(actor)) < 0.3


def test_the_heading_turns_with_a_clip_that_turns():
    world, actor = character(clip="spin")
    for _ in range(6):
        world.step(6)
        left, right = (actor.bone(f"{side}_upper_leg").transform.world_position for side in ("left", "right"))
        assert off(actor.heading, math.atan2(right[2] - left[2], left[0] - right[0])) < 0.3


def test_an_actor_with_no_skeleton_is_where_its_node_is():
    actor = PhysicsWorld().add_actor(rig("BoxAnimated.glb"), position=(1, 2, 3))
    actor.teleport((4, 5, 6), heading=1)
    assert (*actor.position, actor.heading) == pytest.approx((4, 5, 6, 1))


@pytest.mark.parametrize("by_node", [False, True])
@pytest.mark.parametrize("until", ["hit", "settled", "got_up"])
def test_a_teleport_puts_the_character_there(until, by_node):
    world, actor = character(clip="walk" if until == "hit" else "idle", ragdoll={"auto_get_up": True})
    world.step(100)
    actor.hit("chest", (20 if until == "hit" else 400, 0, 0))
    step_until(world, until, 12)
    world.step(30 if until == "got_up" else 1)
    state = actor.state
    actor.node.teleport((5, 0, -5), about("y", 90)) if by_node else actor.teleport((5, 0, -5), math.pi / 2)
    assert actor.position == pytest.approx((5, 0, -5), abs=0.03)
    assert off(actor.heading, math.pi / 2) < 1e-6
    world.step(2)
    assert hips_of(actor)[::2] == pytest.approx((5, -5), abs=0.08)
    assert (actor.state, lowest(actor)) == (state, pytest.approx(0, abs=0.03))
    assert until == "settled" or off(facing(actor), math.pi / 2) < 0.3


def test_a_character_rides_a_platform_and_its_node_stays():
    world, actor = character(clip="idle", position=(1, 0.2, 0))
    platform = block(world, "platform", (0, 0.1, 0), (4, 0.2, 4), "kinematic-position", "kinematic")
    platform.motion = Velocity(linear=(1.5, 0.5, 0), angular=(0, math.pi / 4, 0))
    assert not of_type(world.step(120).events, "fell")
    assert actor.position == pytest.approx((3, 1.2, -1), abs=0.08)
    assert off(actor.heading, math.pi / 2) < 0.03
    assert list(actor.node.transform.position) == [1, 0.2, 0]


def test_a_lift_picks_up_a_character_that_is_in_its_way():
    world, actor = character(clip="idle")
    block(world, "lift", (0, -1, 0), (2, 0.2, 2), "kinematic-position", "kinematic").motion = MoveTo(
        position=(0, 1.9, 0), duration=2
    )
    assert not of_type(world.step(180).events, "fell")
    assert (actor.position[1], lowest(actor)) == pytest.approx((2, 2), abs=0.03)


def test_a_character_that_its_owner_carries_with_a_platform_is_not_carried_twice():
    world, actor = character(clip="idle", position=(0, 0.1, 0))
    actor.node.parent = block(world, "platform", (0, 0.1, 0), (4, 0.2, 4), "kinematic-position", "kinematic")
    actor.node.parent.motion = Velocity(linear=(1, 0.5, 0))
    world.step(120)
    assert actor.position == pytest.approx((2, 1.2, 0), abs=0.05)


def test_a_simulated_character_whose_node_is_driven_into_a_wall_is_blocked():
    world, actor = character(clip="idle")
    block(world, "wall", (0, 1, 1), (4, 2, 0.2))
    actor.blend(physics_weight=1)
    actor.node.transform_authority = "kinematic"
    actor.node.motion = Velocity(linear=(0, 0, 1.5))
    (event,) = of_type(world.step(120).events, "blocked")
    assert 0.7 < event.step * world.dt * 1.5 < 1.3


@pytest.mark.parametrize("aside", [0, 0.15, -0.3])
def test_two_whose_clips_walk_into_each_other_bump_and_stay_up(aside):
    world, first = character(speed=1.42)
    _, second = character(world=world, speed=1.42, position=(aside, 0, 3), rotation=about("y", 180))
    events = world.step(240).events
    assert not of_type(events, "fell")
    assert first.position[2] > 4 > -1 > second.position[2]
    assert abs(first.position[0] - second.position[0]) > 0.4
