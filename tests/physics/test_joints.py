import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import (
    BallJoint,
    Conflict,
    FixedJoint,
    HingeJoint,
    Invalid,
    Motor,
    PhysicsWorld,
    PoseTarget,
    SliderJoint,
    SpringJoint,
)
from tests.support.worlds import DT, FLOATING, G, about, angle, ball, body, box, of_type, trace


def period(values):
    rising = np.flatnonzero((values[:-1] < 0) & (values[1:] >= 0))
    return np.diff(rising + values[rising] / (values[rising] - values[rising + 1])).mean() * DT


@pytest.mark.parametrize("joint", [{"type": "ball"}, {"type": "hinge", "axis": (0, 0, 1)}])
@pytest.mark.parametrize("substeps", [1, 3])
def test_a_pendulum_has_its_period_and_keeps_its_swing(joint, substeps):
    world = PhysicsWorld(substeps=substeps)
    _, bob = body(world, "bob", (math.sin(0.2), -math.cos(0.2), 0), colliders=ball(0.05))
    world.add_joint({**joint, "a": "bob", "anchor": (0, 0, 0)})
    path = trace(world, 600, lambda: bob.position)
    assert period(path[:, 0]) == pytest.approx(2 * math.pi * math.sqrt(1.001 / G) * (1 + 0.2**2 / 16), rel=0.005)
    assert path[-130:, 0].max() == pytest.approx(math.sin(0.2), rel=0.03)
    assert_allclose(np.linalg.norm(path, axis=1), 1, atol=1e-4)


@pytest.mark.parametrize("kind", ["fixed", "ball", "hinge", "slider"])
@pytest.mark.parametrize("load", [0.9, 1.1])
def test_a_joint_holds_under_its_break_force_and_breaks_over_it(kind, load):
    world = PhysicsWorld()
    body(world, "hook", (0, 1, 0), "static")
    _, weight = body(world, "weight", mass=10)
    axis = {"axis": (1, 0, 0)} if kind in ("hinge", "slider") else {}
    world.add_joint({"type": kind, "id": "j", "a": "hook", "b": "weight", "break_force": 10 * G / load, **axis})
    broken = of_type(world.step(60).events, "joint_broken")
    assert [event.joint for event in broken] == ["j"] * (load > 1)
    assert weight.linear_velocity[1] == pytest.approx(-G * (load > 1), abs=1e-6)


def test_a_fixed_joint_reports_the_load_of_a_lever():
    world = PhysicsWorld()
    node, _ = body(world, "weight", (1, 0, 0), mass=2, rotation=about("x", 40))
    joint = world.add_joint(FixedJoint(a=node, anchor=(0, 0, 0)))
    world.step(60)
    assert (world.joint(joint).force, world.joint(joint).torque) == pytest.approx((2 * G, 2 * G))
    assert angle(node.transform.rotation, about("x", 40)) < 1e-6


def test_a_door_is_swung_by_a_clip_handed_to_its_hinge_and_faded_back():
    world = PhysicsWorld(ground=True)
    leaf = box(1, 2, 0.05, position=(0.5, 0, 0))
    door, rigid = body(
        world,
        "door",
        (0, 1.05, 0),
        "kinematic-position",
        "blended",
        colliders=leaf,
        mass=20,
        physics_weight=0,
        animation_weight=1,
    )
    hinge = world.add_joint(HingeJoint(a=door, limits=(0, 1.5)))
    door.play(
        {
            "keys": [{"time": 0, "rotation": about("y", 0)}, {"time": 0.5, "rotation": about("y", math.degrees(1))}],
            "loop": False,
        }
    )
    world.step(20)
    rigid.blend(1.0, body_type="dynamic")
    swing = trace(world, 90, lambda: world.joint(hinge).position)
    assert (swing[5] - swing[4]) / DT == pytest.approx(2, rel=0.01)
    assert (swing.max(), swing[-1]) == pytest.approx((1.5, 1.5), abs=0.02)
    assert_allclose(door.transform.position, (0, 1.05, 0), atol=1e-3)
    rigid.blend(0.0, fade=0.5, body_type="kinematic-position")
    back = trace(world, 30, lambda: angle(door.transform.rotation, about("y", 0)))
    assert_allclose(back, np.linspace(swing[-1], 1, 31)[1:], atol=0.01)
    assert door.transform.rotation == door.get_component(PoseTarget).rotation


def test_a_door_stays_on_its_hinge_when_a_ball_hits_it():
    world = PhysicsWorld(ground=True)
    door, _ = body(world, "door", (0, 1.05, 0), colliders=box(1, 2, 0.1, position=(0.5, 0, 0)), mass=20)
    hinge = world.add_joint(HingeJoint(a=door, limits=(-1.5, 1.5)))
    body(world, "ball", (0.8, 1.3, 1), colliders=ball(0.15), mass=5, linear_velocity=(0, 0, -6))
    drift = np.linalg.norm(trace(world, 120, lambda: door.transform.position) - (0, 1.05, 0), axis=1)
    assert drift.max() < 0.03 and drift[-1] < 1e-3
    assert world.joint(hinge).position > 1


def test_a_motor_speeds_up_as_its_torque_allows():
    world = PhysicsWorld(**FLOATING)
    _, wheel = body(world, "wheel", mass=10)
    world.add_joint(HingeJoint(a="wheel", motor=Motor(speed=3, max_force=2)))
    assert_allclose(
        trace(world, 120, lambda: wheel.angular_velocity[1]), np.minimum(np.arange(1, 121) * DT * 2, 3), atol=1e-6
    )


def test_a_lift_takes_its_load_to_a_target_and_stops_at_its_limit():
    world = PhysicsWorld()
    _, floor = body(world, "lift", colliders=box(2, 0.2, 2), mass=50)
    _, load = body(world, "load", (0, 0.6, 0), colliders=box(), mass=80)
    lift = world.add_joint(SliderJoint(a="lift", limits=(0, 3), motor=Motor(speed=1, target=2, max_force=5000)))
    world.step(180)
    assert (floor.position[1], load.position[1]) == pytest.approx((2, 2.6), abs=0.01)
    world.update_joint(lift, motor=Motor(speed=2))
    world.step(120)
    assert world.joint(lift).position == pytest.approx(3, abs=0.01)


def test_a_spring_has_its_period_and_its_stretch():
    world = PhysicsWorld()
    _, weight = body(world, "weight", mass=2)
    world.add_joint(SpringJoint(a="weight", anchor_b=(0, 1, 0), stiffness=80))
    heights = trace(world, 300, lambda: weight.position[1]) + 2 * G / 80
    assert period(heights) == pytest.approx(2 * math.pi * math.sqrt(2 / 80), rel=0.01)
    assert heights.mean() == pytest.approx(0, abs=0.01)


def test_a_chain_swings_without_coming_apart():
    world = PhysicsWorld(ground=True)
    joints = []
    for index in range(10):
        body(world, f"link{index}", (0.3 * index + 0.15, 2.5, 0), colliders=box(0.28, 0.08, 0.08))
        joints.append(
            world.add_joint(
                BallJoint(a=f"link{index}", b=f"link{index - 1}" if index else None, anchor=(0.3 * index, 2.5, 0))
            )
        )
    gaps = trace(world, 400, lambda: max(world.joint(each).position for each in joints))
    assert gaps.max() < 0.1 and np.median(gaps) < 0.003


def test_joints_survive_a_change_of_type_and_go_with_their_bodies():
    world = PhysicsWorld()
    top, rigid = body(world, "top", kind="static")
    _, hanging = body(world, "hanging", (0, -0.6, 0))
    world.add_joint(BallJoint(a="top", b="hanging"))
    for kind in ("kinematic-position", "dynamic", "static"):
        rigid.type = kind
        world.step(10)
        assert np.linalg.norm(hanging.position - rigid.position) == pytest.approx(0.6, abs=0.02)
    top.remove()
    _, other = body(world, "other", hanging.position - (0, 1.2, 0), "static", colliders=box(4, 1, 4))
    world.step(60)
    assert hanging.position[1] - other.position[1] == pytest.approx(1, abs=0.01), (
        "the rule that kept the pair apart is gone"
    )


def test_bad_joints_are_refused():
    world = PhysicsWorld()
    body(world, "a")
    world.scene.create_node("bare")
    with pytest.raises(Invalid, match="itself"):
        world.add_joint({"type": "ball", "a": "a", "b": "a"})
    with pytest.raises(Invalid, match="wrong way round"):
        world.add_joint({"type": "hinge", "a": "a", "limits": (1, -1)})
    with pytest.raises(Conflict, match="no body"):
        world.add_joint({"type": "ball", "a": "a", "b": "bare"})
    with pytest.raises(Invalid, match="axis cannot change"):
        world.update_joint(world.add_joint(HingeJoint(a="a")), axis=(1, 0, 0))


def test_many_jointed_bodies_on_a_floor_move_as_one_alone_does():
    def places(count):
        world = PhysicsWorld(ground=True)
        crates = [body(world, f"crate{n}", (3 * n, 0.5, 0), colliders=box())[1] for n in range(count)]
        for n in range(count):
            world.add_joint({"type": "hinge", "a": f"crate{n}", "motor": {"speed": 1, "max_force": 1e5}})
        world.step(30)
        return np.array([crate.rotation for crate in crates])

    alone = places(1)
    assert angle(alone[0], about("y", np.degrees(0.5))) < 0.05
    assert np.abs(places(120) - alone).max() < 0.01
