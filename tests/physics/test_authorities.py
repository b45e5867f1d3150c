import itertools
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import Follow, MoveTo, PhysicsWorld, PoseTarget, Velocity
from poseblend.scene.authority import AUTHORITIES
from tests.support.worlds import DT, FLOATING, about, angle, body, trace

HERE, THERE = ((0, 0, 0), (0, 0, 0, 1)), ((1, 0, 0), tuple(about("y", 90)))
PAIRS = list(itertools.permutations(AUTHORITIES, 2))


def give(node, authority, position, rotation):
    """Make `authority` want the node at a pose. The solver has no such wish: it starts from what is shown."""
    pose = {"position": position, "rotation": rotation}
    if authority == "manual":
        node.transform.set(**pose)
    elif authority == "animation":
        node.play({"keys": [{"time": 0, **pose}]})
    elif authority == "kinematic":
        node.motion = MoveTo(**pose, duration=0)
    elif authority == "blended":
        node.get_component(PoseTarget).set(**pose)
    elif authority == "constraint":
        node.constraint = Follow(source=node.scene.create_node(**pose))
    elif authority == "network":
        node.receive_poses({"poses": [{"time": 0, **pose}]})


def handed_over(old, new, fade, kind="dynamic"):
    world = PhysicsWorld(**FLOATING)
    node, rigid = body(world, "n", kind=kind, authority="blended", physics_weight=0, animation_weight=1)
    node.transform_authority = old
    give(node, old, *HERE)
    world.step(3)
    before = node.transform.matrix
    node.set_authority(new, fade)
    assert (node.transform.matrix == before).all()
    if new == "blended":  # The old writer would go on writing the target.
        node.motion = node.constraint = None
        node.play(None)
        node.receive_poses(None)
    give(node, new, *THERE)
    return world, node, rigid


def progress(node):
    return node.transform.position.x, angle(node.transform.rotation, HERE[1]) / (math.pi / 2)


@pytest.mark.parametrize(("old", "new"), PAIRS)
def test_a_switch_moves_nothing_and_the_new_owner_takes_over_at_the_next_step(old, new):
    world, node, _ = handed_over(old, new, 0)
    assert_allclose(trace(world, 3, lambda: progress(node)), float(new != "physics"), atol=1e-7)


@pytest.mark.parametrize("kind", ["dynamic", "kinematic-position"])
@pytest.mark.parametrize(("old", "new"), PAIRS)
def test_a_faded_switch_closes_the_gap_evenly(old, new, kind):
    world, node, _ = handed_over(old, new, 0.5, kind)
    expected = np.minimum(np.arange(1, 36) / 30, 1) * (new != "physics")
    assert_allclose(trace(world, 35, lambda: progress(node)), np.column_stack([expected] * 2), atol=1e-7)


@pytest.mark.parametrize("fade", [0, 0.5])
@pytest.mark.parametrize("new", ["animation", "kinematic", "constraint", "network"])
def test_a_kinematic_body_moves_with_a_fade_and_gets_no_speed_from_a_jump(new, fade):
    world, _, rigid = handed_over("manual", new, fade, "kinematic-position")
    speeds = trace(world, 10, lambda: rigid.linear_velocity[0])
    assert_allclose(speeds[1:] if fade else speeds, 2 if fade else 0, atol=1e-7)


def test_a_switch_in_the_middle_of_a_fade_goes_on_from_what_is_shown():
    world, node, _ = handed_over("animation", "network", 0.5)
    world.step(15)
    node.set_authority("animation", 0.25)
    assert_allclose(trace(world, 15, lambda: node.transform.position.x), 0.5 - np.arange(1, 16) / 30, atol=1e-9)


def test_writes_during_a_fade_to_manual_add_up():
    world, node, _ = handed_over("animation", "manual", 0.5)
    world.step(5)
    node.transform.scale = (2, 2, 2)
    node.transform.position.y = 3
    node.transform.set(rotation=about("x", 10))
    world.step(25)
    assert (node.transform.position, node.transform.scale) == ((1, 3, 0), (2, 2, 2))
    assert angle(node.transform.rotation, about("x", 10)) < 1e-9


def test_the_solver_takes_over_with_the_velocity_that_was_shown():
    world = PhysicsWorld(**FLOATING)
    node, _ = body(world, "n", authority="kinematic")
    node.motion = Velocity(linear=(3, 0, 0))
    world.step(10)
    node.transform_authority = "physics"
    assert_allclose(trace(world, 5, lambda: node.transform.position.x), 3 * DT * np.arange(11, 16))


def test_a_velocity_that_is_given_with_a_hand_over_is_kept():
    world = PhysicsWorld(**FLOATING)
    node, rigid = body(world, "held", kind="kinematic-position", authority="manual")
    world.step(2)
    rigid.update(type="dynamic", linear_velocity=(5, 0, 0))
    node.transform_authority = "physics"
    world.step(60)
    assert_allclose(node.transform.position, (5, 0, 0), atol=1e-9)
