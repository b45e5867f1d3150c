"""The read of a character's balance, and of its order."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import PhysicsWorld, Recorder
from poseblend.commands.reads.actors import actor_view
from poseblend.commands.reads.balance import balance_view
from tests.support.levels import RISER, block, stairs


def person(world, **fields):
    return world.add_actor("mannequin", id="hero", clip="idle", height=1.75, ragdoll={}, **fields)


def is_inside(point, corners):
    edges, to_point = np.roll(corners, -1, axis=0) - corners, np.subtract(point, corners)
    return len(set(np.sign(np.cross(edges, to_point)[:, 1]))) == 1


def test_one_who_stands_has_its_mass_over_its_support_and_one_in_the_air_has_none():
    with PhysicsWorld(ground=True) as world:
        block(world, "plinth", (3, 0.5, 0), (2, 1, 2))
        hero, recorder = person(world, position=(3, 1, 0), controller={}), Recorder(world)
        recorder.step(20)
        checksum, standing = world.checksum(), balance_view(world, "hero")
        assert world.checksum() == checksum
        assert_allclose(standing["center_of_mass"], recorder.take().arrays()["center_of_mass"][-1, 0], atol=1e-4)
        support = np.array(standing["support"])
        assert is_inside(standing["center_of_mass"], support) and standing["next_steps"] == []
        assert_allclose(support[:, 1], 1, atol=0.03)
        assert 0.15 < np.ptp(support[:, 2]) < 0.5

        hero.jump()
        world.step(20)
        assert balance_view(world, "hero")["support"] == []
        world.step(60)
        hero.fall()
        world.step(200)
        assert np.ptp(balance_view(world, "hero")["support"], axis=0).max() > 0.7


def test_in_a_stagger_the_next_step_is_where_that_foot_then_lands():
    with PhysicsWorld(ground=True) as world:
        person(world).hit("chest", (120, 0, 0))
        foreseen, misses = [], []
        for _ in range(120):
            for event in world.step().events:
                if event.type == "stepped":
                    (step,) = foreseen[-4]
                    assert step["bone"] == event.bone_index
                    misses.append(math.dist(step["position"], event.point))
            foreseen.append(balance_view(world, "hero")["next_steps"])
    assert len(misses) >= 2 and max(misses) < 0.15


def test_a_controllers_next_steps_are_on_the_treads_and_its_order_can_be_read():
    with PhysicsWorld(ground=True) as world:
        top, hero = stairs(world, start=1.0, count=4), person(world, controller={})
        hero.move(to=(0, 0, 3), speed=1.2, face=0.0)
        assert actor_view(world, "hero")["order"] == {"to": [0, 0, 3], "velocity": None, "speed": 1.2, "face": 0}
        heights = set()
        while "arrived" not in [event.type for event in world.step(5).events]:
            heights |= {round(step["position"][1], 3) for step in balance_view(world, "hero")["next_steps"]}
            assert world.time < 10
        assert sorted(heights) == pytest.approx(np.arange(0, top + 0.01, RISER))
        assert actor_view(world, "hero")["order"]["to"] is None
        hero.move(velocity=(1, 0, 0))
        assert actor_view(world, "hero")["order"]["velocity"] == [1, 0, 0]
