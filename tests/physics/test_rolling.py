"""Round things come to rest, and still roll as the textbook says."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from poseblend import Capsule, Collider, Cylinder, PhysicsWorld, Sphere
from tests.physics.test_collisions import world_with
from tests.support.worlds import G, about, ball, body, box

RADIUS = 0.05
ROUND = {
    "ball": ball(RADIUS),
    "capsule": [Collider(shape=Capsule(radius=RADIUS, height=0.6), rotation=about("x", 90))],
    "can": [Collider(shape=Cylinder(radius=RADIUS, height=0.15), rotation=about("x", 90))],
    "dumbbell": [Collider(shape=Sphere(radius=RADIUS), position=(0, 0, z), friction=0.6 + z) for z in (-0.1, 0.1)],
}


def rolling(speed, radius):
    return {"linear_velocity": (speed, 0, 0), "angular_velocity": (0, 0, -speed / radius)}


@pytest.mark.parametrize("floor", ["ground", "height field", "plank"])
def test_round_props_roll_out_and_sleep(floor):
    world, props = PhysicsWorld(ground=True) if floor != "height field" else world_with(floor), []
    top = 0.1 if floor == "plank" else 0
    if top:
        body(world, "plank", (0, top / 2, 1.5), colliders=box(6, top, 5), mass=50)
    for z, (name, colliders) in enumerate(ROUND.items()):
        props.append(body(world, name, (0, top + RADIUS, z), colliders=colliders, **rolling(0.5, RADIUS))[1])
    world.step(540)
    assert all(each.sleeping for each in props)
    assert all(0.4 < each.position[0] < 1.6 for each in props)


def test_a_ball_that_spins_on_the_spot_stops_there():
    world = PhysicsWorld(ground=True)
    _, top = body(world, "ball", (0, RADIUS, 0), colliders=ball(RADIUS), angular_velocity=(0, 20, 0))
    world.step(60)
    assert top.angular_velocity[1] > 10
    world.step(300)
    assert top.sleeping
    assert_allclose(top.position, (0, RADIUS, 0), atol=1e-3)


def on_a_slope(degrees, radius):
    world, slope = PhysicsWorld(), Rotation.from_euler("z", degrees, degrees=True)
    body(world, "ramp", kind="static", rotation=slope.as_quat(), colliders=box(40, 1, 4, friction=1))
    return world, body(world, "ball", slope.apply((0, 0.5 + radius, 0)), colliders=ball(radius))[1]


@pytest.mark.parametrize(("degrees", "radius"), [(10, 0.02), (7, 0.5), (30, 0.11)])
def test_a_ball_rolls_down_a_slope_at_five_sevenths_of_g(degrees, radius):
    world, rigid = on_a_slope(degrees, radius)
    world.step(120)
    speed = np.linalg.norm(rigid.linear_velocity)
    assert speed / 2 == pytest.approx(5 / 7 * G * math.sin(math.radians(degrees)), rel=0.01)


@pytest.mark.parametrize(("degrees", "stays"), [(0.4, True), (1.5, False)])
def test_only_a_floor_that_is_nearly_level_holds_a_ball(degrees, stays):
    world, rigid = on_a_slope(degrees, RADIUS)
    world.step(240)
    assert rigid.sleeping == stays and (abs(rigid.position[0]) < 0.02) == stays


def test_a_bowled_ball_keeps_its_pace_down_a_lane():
    world = PhysicsWorld(ground=True)
    _, bowled = body(world, "ball", (0, 0.11, 0), colliders=ball(0.11), mass=7, **rolling(6, 0.11))
    world.step(190)
    assert bowled.position[0] > 18.3 and 5.7 < bowled.linear_velocity[0] < 5.9


@pytest.mark.parametrize("case", ["in the air", "with no friction"])
def test_nothing_else_slows_a_spin(case):
    world, height = PhysicsWorld(ground=True), 50 if case == "in the air" else 0.5
    colliders = ball(friction=0 if case == "with no friction" else 0.5)
    _, rigid = body(world, "ball", (0, height, 0), colliders=colliders, angular_velocity=(1, 2, 3))
    world.step(60)
    assert_allclose(rigid.angular_velocity, (1, 2, 3), rtol=1e-9)
