"""Any number of bodies that touch keep out of each other, slide as one, and come to rest."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from benchmarks.tunnelling import lowest_points
from poseblend import Box, Capsule, Collider, Cylinder, HeightField, PhysicsWorld, Snapshot
from poseblend.physics.bullet.library import bullet
from tests.physics.test_collisions import last_poses, world_with
from tests.support.worlds import DT, FLOATING, G, ball, body, box, trace

THIN = [Box(size=(1.2, 0.02, 0.2)), Cylinder(radius=0.25, height=0.03), Capsule(radius=0.03, height=0.6)]


def hilly_world():
    world, along = PhysicsWorld(), np.linspace(-12, 12, 97)
    hills = HeightField(heights=0.25 * np.outer(np.cos(1.2 * along), np.sin(1.5 * along)), size=(24, 24))
    body(world, "hills", kind="static", colliders=[Collider(shape=hills)])
    return world


def pour(world, shapes):
    """One after another, from a column."""
    for index, (shape, turn) in enumerate(zip(shapes, Rotation.random(len(shapes), rng=7).as_quat(), strict=True)):
        start = (0.3 * (index % 2), 1 + 1.25 * index, 0)
        fields = {"colliders": [Collider(shape=shape)], "linear_velocity": (0, -0.5 * index, 0)}
        yield body(world, f"prop {index}", start, rotation=turn, **fields)[1]


def deepest_overlap(shapes, tracks):
    """As pybullet's own geometry measures it."""
    client = bullet.connect(bullet.DIRECT)
    where, ids = {"physicsClientId": client}, []
    for shape in shapes:
        if isinstance(shape, Box):
            made = bullet.createCollisionShape(bullet.GEOM_BOX, halfExtents=np.divide(shape.size, 2), **where)
        else:
            kind, caps = (bullet.GEOM_CAPSULE, 2) if isinstance(shape, Capsule) else (bullet.GEOM_CYLINDER, 0)
            made = bullet.createCollisionShape(kind, shape.radius, height=shape.height - caps * shape.radius, **where)
        ids.append(bullet.createMultiBody(1, made, useMaximalCoordinates=True, **where))
    along_z = Rotation.from_euler("x", [[0 if isinstance(shape, Box) else 90] for shape in shapes], degrees=True)
    deepest = 0
    for poses in tracks.swapaxes(0, 1):
        for each, pose, turn in zip(ids, poses, (Rotation.from_quat(poses[:, 3:7]) * along_z).as_quat(), strict=True):
            bullet.resetBasePositionAndOrientation(each, pose[:3], turn, client)
        bullet.performCollisionDetection(client)
        deepest = max([deepest, *(-point[8] for point in bullet.getContactPoints(**where))])
    bullet.disconnect(client)
    return deepest


@pytest.mark.parametrize(
    ("floor", "pallet"), [("height field", False), ("height field", True), ("two triangles", True)]
)
def test_a_raft_of_boxes_slides_over_flat_terrain_as_one_box_would(floor, pallet):
    world, thrown, friction = world_with(floor), {"linear_velocity": (8, 0, 0)}, 0.3
    if pallet:
        body(world, "pallet", (-5, 0.05, 0), colliders=box(4.2, 0.1, 2.7, friction=friction), **thrown)
    starts = np.array([(0.5 * x - 6.75, 0.25 + 0.1 * pallet, 0.5 * z - 1) for x in range(8) for z in range(5)])
    for index, start in enumerate(starts):
        body(world, f"box {index}", start, colliders=box(0.5, 0.5, 0.5, friction=1 if pallet else friction), **thrown)
    moved = last_poses(world, 180, len(starts))[..., :3] - starts[:, None]
    assert_allclose(moved[:, -1, 0], 8**2 / (2 * friction * G) - 8 * DT / 2, rtol=0.002)
    assert_allclose(moved[..., 1:], 0, atol=0.003)


@pytest.mark.parametrize(
    ("floor", "mass", "speed"), [("ground", 100, 5), ("height field", 2000, 30), ("slab", 500, 100)]
)
def test_a_heavy_blow_leaves_a_stack_of_thin_plates_in_order(floor, mass, speed):
    world, count = world_with(floor), 36
    for level in range(count):
        body(world, f"plate {level}", (0.1, 0.02 * (level + 0.5), 0), colliders=box(1, 0.02, 1), mass=2)
    body(world, "anvil", (0.1, 2, 0), colliders=box(0.6, 0.6, 0.6), mass=mass, linear_velocity=(0, -speed, 0))
    heights = last_poses(world, 45, count + 1)[..., 1]
    assert np.diff(heights[:count], axis=0).min() > 0.015
    assert heights[-1, -1] == pytest.approx(0.02 * count + 0.3, abs=0.01)


@pytest.mark.parametrize("floor", ["hills", "slab"])
def test_poured_thin_props_are_not_pressed_through_each_other_even_under_a_heavy_box(floor):
    world, shapes = hilly_world() if floor == "hills" else world_with(floor), 13 * THIN
    list(pour(world, shapes))
    poured = last_poses(world, 150, len(shapes))
    body(world, "anvil", (0, 4, 0), colliders=box(), mass=1000, linear_velocity=(0, -20, 0))
    struck = last_poses(world, 40, len(shapes) + 1)
    deepest = max(deepest_overlap(shapes, poured), deepest_overlap([*shapes, Box(size=(1, 1, 1))], struck))
    assert deepest < min(THIN[0].size)  # Less than the thinnest is thick, so that none is through another.
    if floor == "slab":
        for shape, poses in zip(shapes, struck, strict=False):
            assert lowest_points([Collider(shape=shape)], poses).min() > -0.015


def test_a_pile_on_terrain_sleeps():
    world = hilly_world()
    props = list(pour(world, 8 * THIN[:2]))
    world.step(600)
    assert all(each.sleeping for each in props)


@pytest.mark.parametrize("overhang", [0.02, 0.05])
def test_a_plank_that_is_nearly_balanced_on_the_rim_of_a_disc_sleeps(overhang):
    world, tilt = PhysicsWorld(ground=True), Rotation.from_euler("xz", (0.003, -0.048))
    _, disc = body(world, "disc", (0, 0.025, 0), colliders=[Collider(shape=Cylinder(radius=0.3, height=0.05))])
    _, plank = body(world, "plank", (0.3 + overhang, 0.078, 0.01), rotation=tilt.as_quat(), colliders=box(2, 0.05, 0.2))
    world.step(240)
    assert plank.sleeping and disc.sleeping


@pytest.mark.parametrize("can_sleep", [True, False])
def test_thin_planks_on_hills_come_to_rest(can_sleep):
    world, planks = hilly_world(), []
    for index, turn in enumerate(np.random.default_rng(1).normal(size=(12, 4))):
        start = (2.2 * (index % 4) - 3.3, 2 + 0.4 * index, 2.5 * (index // 4) - 2.5)
        fields = {"colliders": box(1.5, 0.01 * 2 ** (index % 3), 0.2), "mass": 3, "can_sleep": can_sleep}
        planks.append(body(world, f"plank {index}", start, rotation=turn / np.linalg.norm(turn), **fields)[1])
    world.step(360)
    assert np.ptp(last_poses(world, 30, len(planks)), axis=1).max() < 1e-4
    assert [each.sleeping for each in planks] == [can_sleep] * len(planks)


def test_a_shot_shares_its_momentum_with_a_long_row():
    world = PhysicsWorld(**FLOATING)
    row = [body(world, f"plate {at}", (0.02 * at, 0, 0), colliders=box(0.02, 1, 1), mass=1)[1] for at in range(39)]
    _, shot = body(world, "shot", (-2, 0, 0), colliders=ball(0.05), mass=1, linear_velocity=(80, 0, 0))
    world.step(10)
    assert np.diff([each.position[0] for each in (shot, *row)]).min() > 0.015
    assert_allclose(sum(each.linear_velocity for each in (shot, *row)), (80, 0, 0), atol=1e-6)
    assert_allclose([each.linear_velocity[0] for each in (shot, *row)], 2, rtol=0.02)


def test_fast_bodies_bounce_off_each_other_and_report_it():
    world, bouncy = PhysicsWorld(**FLOATING), {"colliders": ball(0.05, restitution=0.8), "mass": 2}
    _, first = body(world, "first", (-1.2, 0, 0), linear_velocity=(50, 0, 0), report_contacts=True, **bouncy)
    _, second = body(world, "second", **bouncy)
    events = world.step(4).events
    given = 50 * (1 + 0.8**2) / 2
    assert_allclose([first.linear_velocity, second.linear_velocity], [(50 - given, 0, 0), (given, 0, 0)], atol=0.01)
    assert events[0].impulse == pytest.approx(2 * given, rel=1e-3)


def test_a_stack_of_forty_boxes_sleeps_upright():
    world = PhysicsWorld(ground=True)
    for level, (x, z) in enumerate(np.random.default_rng(5).uniform(-0.01, 0.01, (40, 2))):
        _, top = body(world, f"box {level}", (x, 0.5 * level + 0.25, z), colliders=box(0.5, 0.5, 0.5))
    start = top.position
    world.step(240)
    assert top.sleeping
    assert_allclose(top.position, start, atol=0.01)


@pytest.mark.parametrize("count", [1, 40])
@pytest.mark.parametrize("woken_by", ["impulse", "ball"])
def test_a_body_of_two_materials_sleeps_and_wakes_at_once(woken_by, count):
    world = PhysicsWorld(ground=True)
    halves = [box(0.25, 0.5, 0.5, position=(x, 0, 0), friction=mu)[0] for x, mu in ((-0.125, 0), (0.125, 1e-6))]
    _, mixed = body(world, "mixed", (0, 0.25, 0), colliders=halves, mass=1)
    for index in range(1, count):
        body(world, f"beside {index}", (0, 0.25, 0.5 * index), colliders=box(0.5, 0.5, 0.5, friction=0), mass=1)
    world.step(200)
    assert mixed.sleeping
    if woken_by == "impulse":
        mixed.apply_impulse((2, 0, 0))
        world.step()
        assert mixed.position[0] == pytest.approx(2 * DT, rel=1e-3)
    else:
        thrown = {"colliders": ball(0.2, friction=0), "mass": 1, "linear_velocity": (2, 0, 0)}
        _, striker = body(world, "ball", (-0.6, 0.25, 0), **thrown)
        world.step(10)
        assert mixed.linear_velocity[0] + striker.linear_velocity[0] == pytest.approx(2, rel=1e-3)
        assert mixed.linear_velocity[0] > 0.999


def test_twins_and_restored_snapshots_go_on_alike_in_a_pile():
    first, second = hilly_world(), hilly_world()
    for world in (first, second):
        list(pour(world, 5 * THIN))
        world.step(100)
    assert first.checksum() == second.checksum()
    fork = PhysicsWorld.from_snapshot(Snapshot.from_bytes(first.snapshot().to_bytes()))
    assert trace(first, 40, first.checksum).tolist() == trace(fork, 40, fork.checksum).tolist()
