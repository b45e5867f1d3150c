import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation, Slerp

from poseblend import BlendWarning, Conflict, Drive, Invalid, PhysicsWorld, PoseTarget, RigidBody, Scene
from tests.support.worlds import DT, FLOATING, G, about, angle, ball, body, box, of_type, trace


def blended(world, **fields):
    node, rigid = body(world, "node", authority="blended", **fields)
    return node, rigid, node.get_component(PoseTarget)


def test_the_output_is_the_weighted_mix_of_solver_and_target():
    world = PhysicsWorld()
    node, rigid, target = blended(
        world, position=(0, 5, 0), physics_weight=0.7, animation_weight=1.3, angular_velocity=(1, 2, 0)
    )
    target.set((0, 2, 0), about("z", 170), (3, 1, 1))
    world.step(20)
    assert_allclose(node.transform.position, 0.35 * rigid.position + 0.65 * np.array([0, 2, 0]), atol=1e-12)
    assert (
        angle(
            node.transform.rotation,
            Slerp([0, 1], Rotation.from_quat([rigid.rotation, about("z", 170)]))(0.65).as_quat(),
        )
        < 1e-9
    )
    assert_allclose(node.transform.scale, (2.3, 1, 1))
    assert rigid.linear_velocity[1] == pytest.approx(-G * 20 * DT), "weights shape the output only"


def test_each_end_of_the_blend_is_its_side_bit_for_bit():
    world = PhysicsWorld()
    node, rigid, target = blended(world, position=(0.1, 5.3, 0.7), angular_velocity=(1, 2, 3))
    target.set((0.3, 0.1, 0.7), about("x", 33), (1.1, 1.2, 1.3))
    world.step(7)
    assert (node.transform.position, node.transform.rotation, node.transform.scale) == (
        rigid.position,
        rigid.rotation,
        (1, 1, 1),
    )
    rigid.blend(0.0)
    world.step()
    assert (node.transform.position, node.transform.rotation, node.transform.scale) == (
        target.position,
        target.rotation,
        target.scale,
    )


def test_two_zero_weights_are_physical_with_one_warning():
    world = PhysicsWorld()
    with pytest.warns(BlendWarning) as caught:
        node, rigid, _ = blended(world, physics_weight=0, animation_weight=0)
        world.step(5)
    assert len(caught) == 1
    assert node.transform.position == rigid.position


@pytest.mark.filterwarnings("error")
def test_weights_may_both_be_zero_between_two_steps():
    world = PhysicsWorld()
    node, rigid, target = blended(world)
    rigid.physics_weight = 0
    rigid.animation_weight = 1
    world.step(5)
    assert node.transform.position == target.position


@pytest.mark.parametrize("weight", [-1, math.nan, math.inf, "1"])
def test_bad_weights_are_refused(weight):
    rigid = RigidBody()
    with pytest.raises(Invalid, match="physics_weight"):
        rigid.physics_weight = weight
    assert rigid.physics_weight == 1


def test_a_fade_is_linear_and_starts_from_wherever_another_had_got():
    world = PhysicsWorld(**FLOATING)
    node, rigid, target = blended(world)
    target.position = (1, 0, 0)
    rigid.blend(0.0, fade=1.0)
    assert_allclose(trace(world, 30, lambda: node.transform.position.x), np.arange(1, 31) / 60)
    rigid.blend(1.0, fade=10 * DT)
    assert_allclose(
        trace(world, 12, lambda: node.transform.position.x), np.maximum(0.5 - np.arange(1, 13) / 20, 0), atol=1e-12
    )


def test_a_missing_target_raises_before_anything_moves():
    world = PhysicsWorld()
    body(world, "other")
    node, _, _ = blended(world)
    node.remove_component(PoseTarget)
    before = world.checksum()
    with pytest.raises(Conflict, match="'node'"):
        world.step()
    assert world.checksum() == before


def test_a_blended_node_that_no_world_knows_is_not_driven():
    scene = Scene()
    node = scene.create_node("alone", position=(1, 2, 3))
    node.transform_authority = "blended"
    assert PhysicsWorld(scene).step().events == []
    assert node.transform.position == (1, 2, 3)


def test_history_is_the_target_that_the_step_before_used():
    world = PhysicsWorld()
    _, _, target = blended(world)
    for x in (1, 2, 3):
        target.position.x = x
        world.step()
        assert target.previous_position == (x - 1, 0, 0)


def test_a_parents_scale_is_applied_once():
    world = PhysicsWorld(**FLOATING)
    parent = world.scene.create_node("parent", position=(10, 0, 0), rotation=about("y", 90), scale=(2, 2, 2))
    node, rigid = body(world, "child", (1, 0, 0), parent=parent)
    world.step(1000)
    assert_allclose(rigid.position, (10, 0, -2), atol=1e-9)
    assert_allclose(node.transform.position, (1, 0, 0), atol=1e-6)


@pytest.mark.parametrize("scale", [(1, 1, 1), (2, 0.5, 3), (-1, 1, 1), (1, -2, 1)])
def test_a_body_under_a_body_is_shown_where_the_solver_has_it_in_the_same_step(scale):
    world = PhysicsWorld()
    holder = world.scene.create_node("holder", scale=scale)
    node, rigid = body(world, "child", (3, 0, 0), parent=holder, linear_velocity=(0, 4, 1))
    holder.parent = body(world, "parent", linear_velocity=(-1, 0, 0), angular_velocity=(1, 2, 3))[0]
    for _ in range(20):
        world.step()
        assert_allclose(node.transform.world_position, rigid.position, atol=1e-9)


def test_under_zero_scale_the_local_pose_is_kept_with_one_event():
    world = PhysicsWorld()
    parent = world.scene.create_node("parent")
    node, _ = body(world, "child", (1, 2, 3), parent=parent)
    parent.transform.scale = (1, 0, 1)
    assert [event.node for event in of_type(world.step(5).events, "zero_scale")] == ["child"]
    assert node.transform.position == (1, 2, 3)


@pytest.mark.parametrize("by_clip", [False, True])
@pytest.mark.parametrize("kind", ["kinematic-position", "kinematic-velocity"])
def test_a_released_body_keeps_the_velocity_of_its_centre_of_mass(by_clip, kind):
    world = PhysicsWorld(**FLOATING)
    node, rigid, target = blended(world, kind=kind, colliders=ball(position=(0.5, 0, 0)))

    def pose(time):
        return {"position": (3 * time, 0, 0), "rotation": about("y", math.degrees(2 * (time - 0.5)))}

    if by_clip:
        node.play({"keys": [{"time": time, **pose(time)} for time in (0, 1)]})
    for step in range(1, 31):
        if not by_clip:
            target.set(**pose(step * DT))
        world.step()
    rigid.blend(1.0, body_type="dynamic")
    world.step()
    assert_allclose(rigid.linear_velocity, (3, 0, -1), atol=0.03)
    assert_allclose(rigid.angular_velocity, (0, 2, 0), atol=1e-6)


def test_seeding_teleports_and_loop_wraps_add_no_velocity():
    world = PhysicsWorld(**FLOATING)
    node, rigid, target = blended(world, kind="kinematic-position")
    world.step()
    node.teleport((9, 0, 0))
    world.step()
    assert_allclose([rigid.position, rigid.linear_velocity], [(9, 0, 0), (0, 0, 0)])
    target.copy_from(world.scene.create_node(position=(0, 7, 0)).transform)
    world.step()
    assert_allclose([rigid.position, rigid.linear_velocity], [(0, 7, 0), (0, 0, 0)])
    node.play({"keys": [{"time": 0, "position": (0, 0, 0)}, {"time": 0.25, "position": (0.5, 0, 0)}]})
    assert_allclose(trace(world, 60, lambda: rigid.linear_velocity[0]), [0] + [2] * 59, atol=1e-9)


def test_a_change_to_kinematic_waits_for_the_fade_and_its_jump_has_no_velocity():
    world = PhysicsWorld()
    _, rigid, _ = blended(world)
    world.step(30)
    rigid.blend(0.0, fade=10 * DT, body_type="kinematic-position")
    world.step(9)
    assert rigid.type == "dynamic"
    world.step()
    assert rigid.type == "kinematic-position"
    assert_allclose([rigid.position, rigid.linear_velocity], 0, atol=1e-12)


@pytest.mark.parametrize("authority", ["blended", "manual", "kinematic"])
def test_a_platform_carries_its_load(authority):
    world = PhysicsWorld()
    platform, _ = body(
        world, "platform", (0, -0.5, 0), "kinematic-position", authority, colliders=box(20, 1, 20, friction=1)
    )
    node, rigid = body(world, "load", (0, 0.1, 0), colliders=box(1, 0.2, 1))
    world.step(200)
    if authority == "kinematic":
        platform.motion = {"type": "velocity", "linear": (1, 0, 0)}
    for step in range(1, 121):
        if authority != "kinematic":
            (platform.get_component(PoseTarget) or platform.transform).position.x = step * DT
        world.step()
        if step == 14:
            assert rigid.linear_velocity[0] == pytest.approx(1, abs=0.02)
    assert node.transform.position.x == pytest.approx(1.9, abs=0.03)


@pytest.mark.parametrize("mass", [0.1, 100])
@pytest.mark.parametrize("rate", [60, 240])
def test_a_drive_means_the_same_at_any_mass_and_step(mass, rate):
    world = PhysicsWorld(dt=1 / rate, **FLOATING)
    node, rigid, target = blended(world, mass=mass, drive=Drive(frequency=2, damping_ratio=1))
    target.copy_from(world.scene.create_node(position=(1, 0, 0), rotation=about("y", math.degrees(1))).transform)
    left = trace(world, 2 * rate, lambda: (1 - rigid.position[0], angle(node.transform.rotation, target.rotation)))
    assert_allclose(left[rate // 4 - 1], (1 + math.pi) * math.exp(-math.pi), atol=0.02)
    assert left.min() > -1e-6


def test_a_drive_sags_as_a_spring_does_and_keeps_to_its_most_force():
    world = PhysicsWorld()
    _, free, _ = blended(world, drive=Drive(frequency=2))
    _, weak = body(world, "weak", (5, 0, 0), authority="blended", mass=2, drive=Drive(frequency=50, max_force=G))
    world.step(180)
    assert free.position[1] == pytest.approx(-G / (4 * math.pi) ** 2, rel=1e-3)
    assert weak.linear_velocity[1] == pytest.approx(-G / 2 * 3, rel=1e-3)


def test_a_dynamic_body_on_a_manual_node_conflicts_once_and_entering_physics_starts_from_what_is_shown():
    world = PhysicsWorld()
    node, _ = body(world, "crate", (0, 5, 0), authority="manual")
    assert world.step(30).events == [
        {"type": "authority_conflict", "step": 1, "node": "crate", "writer": "physics", "owner": "manual"}
    ]
    node.transform_authority = "physics"
    assert node.transform.position == (0, 5, 0)
    world.step()
    assert node.transform.position.y == pytest.approx(5 - G * DT**2)


@pytest.mark.parametrize(
    ("interruption", "expected"),
    [
        (lambda node, rigid: rigid.blend(1, 0.2), "dynamic"),
        (lambda node, rigid: node.set_authority("physics"), "dynamic"),
        (lambda node, rigid: rigid.blend(0, 0.4), "kinematic-position"),
    ],
)
def test_a_change_of_type_is_called_off_with_its_fade(interruption, expected):
    world = PhysicsWorld()
    node, rigid = body(world, "crate", authority="blended")
    rigid.blend(0, 0.2, "kinematic-position")
    world.step(6)
    interruption(node, rigid)
    world.step(60)
    assert rigid.type == expected


def test_a_change_of_type_alone_waits_for_its_fade_too():
    world = PhysicsWorld()
    _, rigid = body(world, "crate", authority="blended")
    rigid.blend(fade=0.5, body_type="kinematic-position")
    assert trace(world, 30, lambda: rigid.type == "dynamic").tolist() == [True] * 29 + [False]
