import itertools
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import Follow, Invalid, MoveTo, PhysicsWorld, PoseTarget, Velocity
from poseblend.scene.authority import AUTHORITIES
from tests.support.worlds import DT, FLOATING, G, about, angle, body, box, of_type, trace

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


@pytest.mark.parametrize("owner", sorted(set(AUTHORITIES) - {"physics", "blended"}))
def test_another_owner_carries_a_dynamic_body(owner):
    world = PhysicsWorld(ground=True)
    node, rigid = body(world, "held", (0, 5, 0), authority=owner, colliders=box())
    _, rider = body(world, "rider", (3, 7, 0))
    give(node, owner, (3, 5, 0), HERE[1])
    events = world.step(120).events
    assert_allclose([node.transform.position, rigid.position], [(3, 5, 0)] * 2, atol=1e-9)
    assert rider.position[1] == pytest.approx(6, abs=0.005)
    assert rigid.type == "dynamic"
    assert [(event.writer, event.owner) for event in of_type(events, "authority_conflict")] == [("physics", owner)]


def test_a_carried_body_falls_once_it_is_let_go_also_from_a_snapshot():
    world = PhysicsWorld()
    node, rigid = body(world, "held", (0, 5, 0), authority="manual", mass=2)
    world.step(30)
    world.snapshot()
    rigid.linear_damping = 0
    rigid.apply_impulse((4, 0, 0))
    node.transform_authority = "physics"
    world.step(30)
    assert_allclose(rigid.linear_velocity, (2, -G / 2, 0), atol=1e-9)
    assert_allclose(node.transform.position, (1, 5 - G * DT**2 * 30 * 31 / 2, 0), atol=1e-9)


def test_a_static_body_follows_the_target_of_its_blended_node():
    world = PhysicsWorld()
    node, rigid = body(world, "wall", kind="static", authority="blended", physics_weight=0.5, animation_weight=0.5)
    node.get_component(PoseTarget).position = (5, 0, 0)
    world.step()
    assert_allclose([node.transform.position, rigid.position], [(5, 0, 0)] * 2)
    assert world.raycast((5, 3, 0), (0, -1, 0)).distance == pytest.approx(2.5)


@pytest.mark.parametrize("at_first", [True, False])
def test_a_blended_kinematic_body_moves_at_the_velocity_that_it_is_given(at_first):
    world, given = PhysicsWorld(), {"linear_velocity": (1.5, 0, 0)}
    fields = {"physics_weight": 0.9, "animation_weight": 0.1, **(given if at_first else {})}
    node, rigid = body(world, "cart", kind="kinematic-velocity", authority="blended", **fields)
    if not at_first:
        world.step(5)
        rigid.update(**given)
    world.step(60)
    assert_allclose([rigid.position, node.transform.position], [(1.5, 0, 0), (1.35, 0, 0)], atol=1e-9)
    rigid.linear_velocity = (0, 0, 0)
    world.step(10)
    assert rigid.position[0] == pytest.approx(1.5)


def unused_targets(world):
    return [(event.node, event.reason) for event in of_type(world.step(3).events, "target_unused")]


@pytest.mark.parametrize("written", ["at first", "at once", "as a glide"])
def test_a_target_that_moves_nothing_gives_one_event_that_says_why(written):
    world = PhysicsWorld()
    node = world.scene.create_node("ghost")
    target = node.add_component(PoseTarget(position=(1, 0, 0) if written == "at first" else None))
    if written != "at first":
        assert unused_targets(world) == []
        target.set(position=(1, 0, 0), duration=float(written == "as a glide"))
    assert unused_targets(world) == [("ghost", "not_blended")]
    target.position = (2, 0, 0)
    assert unused_targets(world) == []
    node.transform_authority = "blended"
    assert unused_targets(world) == [("ghost", "no_body")]
    world.snapshot()
    target.position = (3, 0, 0)
    assert world.step(3).events == []


def test_a_target_that_is_read_or_only_waits_gives_no_event():
    world = PhysicsWorld()
    node, _ = body(world, "blended", authority="blended")
    node.get_component(PoseTarget).position = (1, 0, 0)
    falling, _ = body(world, "falling", (5, 0, 0))
    falling.add_component(PoseTarget()).copy_from(falling.transform)
    world.add_actor("mannequin", position=(9, 0, 0), clip="walk", ragdoll={})
    assert unused_targets(world) == []
    falling.teleport((5, 9, 0))
    node.transform_authority = "physics"
    assert unused_targets(world) == []


@pytest.mark.parametrize("authority", ["physics", "blended"])
@pytest.mark.parametrize("parent_has_body", [False, True])
def test_teleporting_a_node_takes_the_simulated_bodies_below_it_along(parent_has_body, authority):
    world = PhysicsWorld(**FLOATING)
    parent = body(world, "ship", (1, 0, 0))[0] if parent_has_body else world.scene.create_node(position=(1, 0, 0))
    deck = world.scene.create_node("deck", parent=parent, position=(0, 2, 0))
    fields = {"physics_weight": 0.5, "animation_weight": 0.5, "linear_velocity": (1, 0, 0)}
    node, rigid = body(world, "crate", (2, 0, 0), parent=deck, authority=authority, **fields)
    world.step(60)
    shown = 3 if authority == "physics" else 2.5
    parent.teleport((10, 0, 0), about("y", 90))
    assert_allclose([rigid.position, node.transform.world_position], [(10, 2, -3), (10, 2, -shown)], atol=1e-9)
    world.step()
    assert_allclose(rigid.position, (10 + DT, 2, -3), atol=1e-9)
    assert angle(rigid.rotation, about("y", 90)) < 1e-9


def test_a_teleport_that_would_put_a_body_below_out_of_bounds_changes_nothing():
    world = PhysicsWorld(bounds=100)
    parent, _ = body(world, "ship")
    body(world, "crate", (20, 0, 0), parent=parent)
    before = world.checksum()
    with pytest.raises(Invalid, match="bounds"):
        parent.teleport((90, 0, 0))
    assert world.checksum() == before
