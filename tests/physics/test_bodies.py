import itertools
import math
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from poseblend import (
    Box,
    Capsule,
    Collider,
    Conflict,
    ConvexHull,
    Cylinder,
    HeightField,
    Invalid,
    Mesh,
    PhysicsWorld,
    RigidBody,
    Sphere,
)
from tests.support.worlds import DT, FLOATING, G, about, ball, body, box, of_type, trace

CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
SHEET = Mesh(vertices=[(-5, 0, -5), (-5, 0, 5), (5, 0, 5), (5, 0, -5)], triangles=[(0, 1, 2), (0, 2, 3)])


@pytest.mark.parametrize("colliders", [ball(), ball(friction=0) + box(position=(1, 0, 0))], ids=["plain", "mixed"])
def test_there_is_no_hidden_damping(colliders):
    world = PhysicsWorld()
    _, rigid = body(world, "falling", colliders=colliders)
    world.step(120)
    assert rigid.linear_velocity[1] == pytest.approx(-19.62, abs=0.01)


@pytest.mark.parametrize("speed", [1, 5])
@pytest.mark.parametrize("radius", [0.05, 0.25])
def test_a_ball_bounces_wherever_in_a_step_it_arrives(speed, radius):
    world = PhysicsWorld(ground=True, **FLOATING)
    balls = [
        body(
            world,
            f"b{i}",
            (i, radius + speed * DT * (2 + i / 20), 0),
            colliders=ball(radius, restitution=0.8),
            linear_velocity=(0, -speed, 0),
        )[1]
        for i in range(20)
    ]
    world.step(10)
    assert all(0.65 < each.linear_velocity[1] / speed < 0.92 for each in balls)


@pytest.mark.parametrize(
    ("shape", "height"),
    [
        (Sphere(radius=0.3), 0.3),
        (Box(size=(1, 0.4, 1)), 0.2),
        (Capsule(radius=0.3, height=1), 0.5),
        (Cylinder(radius=0.4, height=0.5), 0.25),
        (ConvexHull(points=CORNERS), 0.5),
    ],
)
@pytest.mark.parametrize(
    "floor", [Box(size=(10, 0.001, 10)), SHEET, HeightField(heights=np.zeros((4, 4)), size=(9, 9))]
)
def test_shapes_rest_at_their_size(shape, height, floor):
    world = PhysicsWorld()
    body(world, "floor", kind="static", colliders=[Collider(shape=floor)])
    node, _ = body(world, "thing", (0.7, height + 0.02, 0.1), colliders=[Collider(shape=shape)])
    world.step(40)
    assert node.transform.position.y == pytest.approx(height, abs=0.004)


def inside(shape, points):
    x, y, z = np.abs(points).T
    if shape.type == "capsule":
        return x**2 + z**2 + np.maximum(y - shape.height / 2 + shape.radius, 0) ** 2 < shape.radius**2
    if shape.type == "cylinder":
        return (x**2 + z**2 < shape.radius**2) & (y < shape.height / 2)
    return (points > 0).all(axis=1) & (points.sum(axis=1) < 0.8)


def test_mass_and_inertia_match_a_count_of_points():
    colliders = [
        Collider(shape=Capsule(radius=0.2, height=0.9), position=(-0.5, 0.1, 0), rotation=about("z", 30), density=500),
        Collider(shape=Cylinder(radius=0.25, height=0.3), position=(0.5, -0.5, 0.2), rotation=about("x", 50)),
        Collider(
            shape=ConvexHull(points=[(0, 0, 0), (0.8, 0, 0), (0, 0.8, 0), (0, 0, 0.8)]), position=(0.1, 0.1, -0.3)
        ),
    ]
    points = np.random.default_rng(1).uniform(-1, 1, (1_500_000, 3))
    weights = (
        sum(
            inside(each.shape, Rotation.from_quat(each.rotation).inv().apply(points - each.position)) * each.density
            for each in colliders
        )
        * 8
        / len(points)
    )
    centre = np.average(points, axis=0, weights=weights)
    spread = ((points - centre).T * weights) @ (points - centre)
    _, rigid = body(PhysicsWorld(), "lump", colliders=colliders)
    rigid.apply_impulse(angular_impulse=(1, 2, 3))
    assert rigid.mass == pytest.approx(weights.sum(), rel=0.02)
    assert_allclose(rigid.center_of_mass, centre, atol=0.01)
    assert_allclose((np.trace(spread) * np.eye(3) - spread) @ rigid.angular_velocity, (1, 2, 3), atol=0.08)


def test_impulses_forces_and_torques_follow_newton():
    world = PhysicsWorld(**FLOATING)
    _, rigid = body(world, "ball", mass=2)
    inertia = 0.4 * 2 * 0.25
    rigid.apply_impulse((0, 0, 4), point=(0.5, 0, 0))
    rigid.apply_force((6, 0, 0), duration=0.5)
    rigid.apply_torque((0, 0, 0.2), duration=0.5)
    world.step(60)
    assert_allclose(rigid.linear_velocity, (1.5, 0, 2))
    assert_allclose(rigid.angular_velocity, (0, -2 / inertia, 0.1 / inertia), rtol=1e-6, atol=1e-9)


def test_damping_and_gravity_scale():
    world = PhysicsWorld()
    _, rigid = body(
        world,
        "slow",
        gravity_scale=0,
        linear_damping=2,
        angular_damping=1,
        linear_velocity=(3, 0, 0),
        angular_velocity=(0, 3, 0),
    )
    _, heavy = body(world, "heavy", (9, 0, 0), gravity_scale=2)
    world.step(60)
    assert_allclose([rigid.linear_velocity[0], rigid.angular_velocity[1]], [3 * math.exp(-2), 3 * math.exp(-1)])
    assert rigid.position[1] == pytest.approx(0, abs=1e-9)
    assert heavy.linear_velocity[1] == pytest.approx(-2 * G)


@pytest.mark.parametrize(("upside_down", "friction"), [(0, 0.1), (180, 0.6)])
def test_each_collider_has_its_own_friction(upside_down, friction):
    world = PhysicsWorld(ground=True)
    halves = box(1, 0.1, 1, position=(0, -0.05, 0), friction=0.1) + box(1, 0.1, 1, position=(0, 0.05, 0), friction=0.6)
    _, rigid = body(
        world, "sled", (0, 0.1, 0), rotation=about("x", upside_down), colliders=halves, linear_velocity=(2, 0, 0)
    )
    world.step(180)
    assert rigid.position[0] == pytest.approx(4 / (2 * friction * G), rel=0.07)


def test_no_collider_of_a_large_compound_is_dropped():
    world = PhysicsWorld(ground=True)
    colliders = [each for level in range(20) for each in box(2, 0.05, 2, position=(0, -0.05 * level, 0))]
    _, rigid = body(world, "stack", (0, 1.0, 0), colliders=colliders)
    world.step(60)
    assert rigid.position[1] == pytest.approx(0.975, abs=0.005)


@pytest.mark.parametrize(
    ("first", "second"),
    list(itertools.permutations(["static", "dynamic", "kinematic-position", "kinematic-velocity"], 2)),
)
def test_every_type_becomes_every_other(first, second):
    world = PhysicsWorld()
    _, rigid = body(world, "thing", kind=first)
    world.step(3)
    rigid.update(type=second, linear_velocity=(1, 0, 0))
    start = rigid.position
    world.step(30)
    moved = {"dynamic": (0.5, -G * DT**2 * 30 * 31 / 2, 0), "kinematic-velocity": (0.5, 0, 0)}.get(second, (0, 0, 0))
    assert_allclose(rigid.position - start, moved, atol=1e-9)


@pytest.mark.parametrize("disturbance", ["removal", "push", "teleport", "platform"])
def test_a_sleeping_body_wakes(disturbance):
    world = PhysicsWorld()
    platform, _ = body(world, "platform", (0, -0.5, 0), "static", colliders=box(5, 1, 5))
    node, rigid = body(world, "box", (0, 0.5, 0), colliders=box(), mass=1)
    world.step(240)
    assert rigid.sleeping
    {
        "removal": platform.remove,
        "push": lambda: rigid.apply_impulse((0, 5, 0)),
        "teleport": lambda: node.teleport((0, 3, 0)),
        "platform": lambda: platform.teleport((20, 0, 0)),
    }[disturbance]()
    world.step(12)
    assert rigid.linear_velocity[1] == pytest.approx((5 if disturbance == "push" else 0) - G * 0.2, abs=0.01)


def test_a_slow_drift_is_not_put_to_sleep():
    world = PhysicsWorld(**FLOATING)
    _, rigid = body(world, "drifter", linear_velocity=(0.02, 0, 0))
    world.step(600)
    assert rigid.position[0] == pytest.approx(0.2)


def test_a_fast_ball_is_stopped_by_a_thin_wall():
    world = PhysicsWorld(**FLOATING)
    body(world, "wall", (10, 0, 10), "static", colliders=box(0.02, 10, 40))
    balls = [
        body(world, f"b{i}", (i * 200 * DT / 20, 0, i), colliders=ball(0.05), linear_velocity=(200, 0, 0))[1]
        for i in range(20)
    ]
    assert trace(world, 30, lambda: [each.position[0] for each in balls]).max() < 10


@pytest.mark.parametrize(("group", "mask", "meets"), [(2, 0x8000, True), (4, 0x8000, False), (2, 1, False)])
def test_both_sides_must_agree_to_meet(group, mask, meets):
    world = PhysicsWorld()
    body(world, "floor", (0, -0.5, 0), "static", colliders=box(5, 1, 5), group=0x8000, mask=2)
    _, rigid = body(world, "ball", (0, 0.5, 0), group=group, mask=mask)
    world.step(60)
    assert (rigid.position[1] > 0.4) == meets


def test_a_height_field_has_its_rows_along_z():
    world = PhysicsWorld()
    body(
        world,
        "hill",
        kind="static",
        colliders=[Collider(shape=HeightField(heights=[[0, 0, 0], [0, 0, 0], [2, 2, 2], [2, 2, 2]], size=(4, 9)))],
    )
    _, rigid = body(world, "box", (0, 2.6, 3), colliders=box())
    world.step(60)
    assert rigid.position[1] == pytest.approx(2.5, abs=0.01)
    assert world.raycast((1, 5, 0), (0, -1, 0)).point[1] == pytest.approx(1)


def test_a_runaway_is_stopped_and_harms_no_other():
    world = PhysicsWorld(ground=True, bounds=100)
    _, runaway = body(world, "runaway", (0, 0.5, 0), mass=1e-6)
    _, bystander = body(world, "bystander", (1, 0.5, 0))
    runaway.apply_impulse((1e12, 0, 0))
    assert [event.node for event in of_type(world.step(30).events, "body_stopped")] == ["runaway"]
    assert runaway.type == "static"
    assert_allclose(bystander.position, (1, 0.5, 0), atol=1e-3)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"colliders": [{"shape": {"type": "box", "size": (1, -1, 1)}}]}, "size"),
        ({"colliders": [{"shape": {"type": "sphere", "radius": math.nan}}]}, "finite"),
        ({"colliders": [{"shape": {"type": "capsule", "radius": 1, "height": 1}}]}, "twice the radius"),
        ({"colliders": [{"shape": {"type": "convex_hull", "points": CORNERS * (1, 0, 1)}}]}, "one plane"),
        ({"colliders": [{"shape": {"type": "mesh", "vertices": CORNERS, "triangles": [(0, 1, 8)]}}]}, "vertex 8"),
        ({"colliders": [Collider(shape=SHEET)]}, "static"),
        ({"mass": 0}, "mass"),
        ({"weight": 3}, "no such field"),
    ],
)
def test_nothing_unchecked_reaches_the_solver(fields, cause):
    with pytest.raises(Invalid, match=cause):
        RigidBody("dynamic", **fields)


def test_only_a_dynamic_body_can_be_pushed():
    _, rigid = body(PhysicsWorld(), "wall", kind="static")
    with pytest.raises(Conflict, match="dynamic"):
        rigid.apply_impulse((1, 0, 0))


def test_a_body_goes_on_in_another_world_once_its_own_is_closed():
    with PhysicsWorld() as first:
        node, rigid = body(first, "ball")
        first.step(30)
    with pytest.raises(Conflict, match="closed"):
        first.step()
    second = PhysicsWorld(first.scene)
    second.add_body(node)
    second.step(30)
    assert rigid.linear_velocity[1] == pytest.approx(-G)


def test_the_solver_prints_nothing():
    program = """
from poseblend import *
with PhysicsWorld(ground=True) as world:
    node = world.scene.create_node("a", position=(0, 1, 0))
    node.add_component(RigidBody(colliders=[Collider(shape=Sphere(radius=1), friction=f) for f in (0, 1)]))
    world.add_body(node)
    world.step(5)
print("done")
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert (run.stdout, run.stderr) == ("done\n", "")
