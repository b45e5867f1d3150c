"""Bodies stay on their side of floors and walls, and terrain is as flat as it is said to be."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import spatial
from scipy.spatial.transform import Rotation

from benchmarks.tunnelling import BARRIERS, SHAPES, lowest_points, random_colliders, trial
from poseblend import Box, Capsule, Collider, ConvexHull, Cylinder, HeightField, Mesh, PhysicsWorld, Snapshot, Sphere
from tests.support.worlds import DT, FLOATING, G, about, ball, body, box, of_type, trace

CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
QUAD = [(0, 1, 2), (0, 2, 3)]
FLOORS = {
    "ground": None,
    "height field": Collider(shape=HeightField(heights=np.zeros((90, 90)), size=(160, 160)), friction=1, restitution=1),
    "two triangles": Collider(
        shape=Mesh(vertices=[(-80, 0, -80), (-80, 0, 80), (80, 0, 80), (80, 0, -80)], triangles=QUAD),
        friction=1,
        restitution=1,
    ),
    "slab": Collider(shape=Box(size=(160, 0.1, 160)), position=(0, -0.05, 0), friction=1, restitution=1),
}
# Each with the height of its origin when it lies flat.
PROPS = {
    "plank": (box(2, 0.05, 0.2), 0.025),
    "capsule": ([Collider(shape=Capsule(radius=0.05, height=0.6))], 0.05),
    "disc": ([Collider(shape=Cylinder(radius=0.3, height=0.05))], 0.025),
    "cube": (box(0.2, 0.2, 0.2), 0.1),
    "two frictions": (
        box(0.5, 0.05, 0.2, position=(-0.25, 0, 0), friction=0.2) + box(0.5, 0.05, 0.2, position=(0.25, 0, 0)),
        0.025,
    ),
}


def world_with(floor, **options):
    world = PhysicsWorld(ground=FLOORS[floor] is None, **options)
    if FLOORS[floor]:
        body(world, "floor", kind="static", colliders=[FLOORS[floor]])
    return world


def last_poses(world, steps, count):
    """The poses of the last `count` nodes after each step, as (count, steps, 10)."""
    return trace(world, steps, lambda: world.scene.world_poses()[1][-count:]).swapaxes(0, 1)


@pytest.mark.parametrize(
    ("barrier", "wall"), [(name, wall) for name in BARRIERS for wall in (False, True) if name != "ground" or not wall]
)
def test_no_random_body_gets_through_any_floor_or_wall(barrier, wall):
    outcome = trial(len(barrier), barrier, wall, steps=90)
    assert outcome.lost == []
    assert outcome.deepest < 0.03


@pytest.mark.parametrize("options", [{"dt": 1 / 20}, {"substeps": 3}, {"iterations": 5}])
def test_no_random_body_gets_through_at_other_settings(options):
    assert trial(1, "two triangles", False, steps=60, **options).deepest < 0.03


@pytest.mark.parametrize("floor", FLOORS)
@pytest.mark.parametrize("prop", PROPS)
def test_thin_props_land_on_the_floor_from_any_height(prop, floor):
    world, colliders, heights = world_with(floor), PROPS[prop][0], [2, 3, 4, 5, 13, 30, 60, 100]
    for index, turn in enumerate(Rotation.random(len(heights), rng=1).as_quat()):
        body(world, f"prop {index}", (5 * index - 20, heights[index], 0), rotation=turn, colliders=colliders)
    lowest = np.array([lowest_points(colliders, poses) for poses in last_poses(world, 540, len(heights))])
    assert lowest.min() > -0.015
    assert_allclose(lowest[:, -1], 0, atol=0.003)


def test_long_thin_capsules_come_to_lie_on_the_ground():
    world, colliders = world_with("ground"), [Collider(shape=Capsule(radius=0.03, height=2))]
    capsules = [
        body(world, f"capsule {height}", (5 * height, height, 0), rotation=turn, colliders=colliders)[1]
        for height, turn in zip(range(3, 14), Rotation.random(11, rng=2).as_quat(), strict=True)
    ]
    world.step(420)
    assert_allclose([each.position[1] for each in capsules], 0.03, atol=0.002)


@pytest.mark.parametrize("wall", ["mesh", "2 cm", "moving", "dynamic"])
@pytest.mark.parametrize("speed", [10, 40, 100])
def test_shots_stay_on_their_side_of_a_wall(speed, wall):
    world = PhysicsWorld(**FLOATING)
    colliders = [FLOORS["two triangles"]] if wall == "mesh" else box(160, 0.02, 160, position=(0, -0.01, 0))
    kind = {"moving": "kinematic-velocity", "dynamic": "dynamic"}.get(wall, "static")
    body(world, "wall", kind=kind, colliders=colliders, mass=1e7, linear_velocity=(0, speed * (wall == "moving"), 0))
    shots = [shapes for shapes, _ in PROPS.values()] * 2
    for index, (shapes, turn) in enumerate(zip(shots, Rotation.random(len(shots), rng=speed).as_quat(), strict=True)):
        start, velocity = (6 * index - 30, 2 + 0.17 * index, 0), (0, -speed * (wall != "moving"), 0)
        body(world, f"shot {index}", start, rotation=turn, colliders=shapes, linear_velocity=velocity)
    barrier, *tracks = last_poses(world, 45, len(shots) + 1)
    for shapes, poses in zip(shots, tracks, strict=True):
        assert (lowest_points(shapes, poses) - barrier[:, 1]).min() > -0.03


@pytest.mark.parametrize("room", [4 * CORNERS, 12 * CORNERS[[0, 3, 5, 6]]], ids=["cube", "tetrahedron"])
def test_a_shot_into_the_corner_of_a_room_stays_inside(room):
    hull, random = spatial.ConvexHull(room), np.random.default_rng(3)
    walls = [Collider(shape=Mesh(vertices=room, triangles=hull.simplices), restitution=1)]
    with PhysicsWorld() as world:
        body(world, "room", kind="static", colliders=walls)
        shots = [random_colliders(random, kind) for kind in SHAPES]
        velocity = 100 * room[0] / np.linalg.norm(room[0])
        for kind, colliders in zip(SHAPES, shots, strict=True):
            body(world, kind, colliders=colliders, linear_velocity=velocity, group=2, mask=1)
        for colliders, poses in zip(shots, last_poses(world, 60, len(shots)), strict=True):
            assert (
                min((lowest_points(colliders, poses, -plane[:3]) - plane[3]).min() for plane in hull.equations) > -0.03
            )


@pytest.mark.parametrize("floor", FLOORS)
@pytest.mark.parametrize("drop", [20, 20.1, 20.2])
def test_a_large_box_lands_without_sinking(drop, floor):
    world = world_with(floor)
    _, rigid = body(world, "box", (0.3, drop + 0.5, 0.1), colliders=box())
    heights = trace(world, 160, lambda: rigid.position[1])
    assert heights.min() > 0.5 - 0.015
    assert_allclose(rigid.position, (0.3, 0.5, 0.1), atol=0.01)


@pytest.mark.parametrize("floor", ["ground", "height field"])
@pytest.mark.parametrize("mass", [1e3, 1e5])
def test_a_heavy_blow_does_not_press_a_light_plank_through_the_floor(mass, floor):
    world, plank = world_with(floor), box(1, 0.02, 0.4)
    body(world, "plank", (0.1, 0.01, 0), colliders=plank, mass=1)
    body(world, "anvil", (0, 2, 0), colliders=box(), mass=mass, linear_velocity=(0, -50, 0))
    under, over = last_poses(world, 60, 2)
    assert min(lowest_points(plank, under).min(), lowest_points(box(), over).min()) > -0.015


@pytest.mark.parametrize("floor", ["ground", "two triangles"])
def test_a_kinematic_press_does_not_push_a_body_through_the_floor(floor):
    world, crate = world_with(floor), box(0.5, 0.5, 0.5)
    body(world, "press", (0, 1.1, 0), "kinematic-velocity", colliders=box(3, 1, 3), linear_velocity=(0, -1, 0))
    body(world, "crate", (0, 0.25, 0), colliders=crate)
    assert lowest_points(crate, last_poses(world, 150, 1)[0]).min() > -0.015


@pytest.mark.parametrize("floor", ["ground", "height field"])
def test_a_body_that_is_placed_in_the_floor_rises_onto_it_and_no_further(floor):
    world = world_with(floor)
    _, rigid = body(world, "box", (1, 0.05, 2), colliders=box())
    heights = trace(world, 30, lambda: rigid.position[1])
    assert_allclose([heights.max(), heights[-1]], 0.5, atol=0.003)


@pytest.mark.parametrize("floor", ["height field", "two triangles"])
@pytest.mark.parametrize(
    ("shape", "cargo"),
    [
        (Box(size=(0.5, 0.5, 0.5)), False),
        (Box(size=(0.5, 0.5, 0.5)), True),
        (ConvexHull(points=CORNERS / 2), False),
        (Cylinder(radius=0.3, height=0.5), False),
    ],
)
def test_flat_terrain_is_flat(shape, cargo, floor):
    world, thrown = world_with(floor), {"linear_velocity": (8, 0, 0)}
    _, sled = body(world, "sled", (-35, 0.25, 0.3), colliders=[Collider(shape=shape, friction=0.05)], **thrown)
    if cargo:
        body(world, "cargo", (-35, 0.6, 0.3), colliders=box(0.2, 0.2, 0.2, friction=5), **thrown)
    path = trace(world, 1000, lambda: sled.position)
    assert path[-1, 0] + 35 == pytest.approx(8**2 / (2 * 0.05 * G), rel=0.005)
    assert_allclose(path[:, 1], 0.25, atol=0.01)
    assert_allclose(path[:, 2], 0.3, atol=0.02)


@pytest.mark.parametrize(("friction", "acceleration"), [(0.2, np.sin(0.4) - 0.2 * np.cos(0.4)), (0.6, 0)])
def test_a_box_on_sloping_terrain_follows_coulomb(friction, acceleration):
    world, slope = PhysicsWorld(), Rotation.from_rotvec((0, 0, 0.4))
    body(world, "hill", kind="static", rotation=slope.as_quat(), colliders=[FLOORS["height field"]])
    start = slope.apply((0.2, 0.1, 0.4))
    _, rigid = body(world, "box", start, rotation=slope.as_quat(), colliders=box(0.6, 0.2, 0.6, friction=friction))
    world.step(120)
    assert_allclose(slope.inv().apply(rigid.linear_velocity), (-2 * G * acceleration, 0, 0), atol=0.03)


@pytest.mark.parametrize("floor", FLOORS)
def test_a_fast_bounce_keeps_its_share_of_speed_and_reports_its_impulse(floor):
    world = world_with(floor, **FLOATING)
    shot = {"mass": 2, "linear_velocity": (0, -80, 0), "report_contacts": True}
    _, rigid = body(world, "ball", (0.3, 2, 0.1), colliders=ball(0.05, restitution=0.5), **shot)
    events = world.step(5).events
    assert_allclose(rigid.linear_velocity, (0, 40, 0), atol=1e-3)
    assert [event.type for event in events] == ["collision_start", "collision_end"]
    assert events[0].impulse == pytest.approx(2 * (80 + 40), rel=1e-4)
    assert_allclose([events[0].point, events[0].normal], [(0.3, 0, 0.1), (0, 1, 0)], atol=0.003)


def test_a_sliding_body_touches_terrain_once():
    world = world_with("height field")
    body(world, "sled", (0, 0.25, 0), colliders=box(0.5, 0.5, 0.5), linear_velocity=(8, 0, 0), report_contacts=True)
    assert [event.type for event in world.step(300).events] == ["collision_start"]


@pytest.mark.parametrize("shape", [Sphere(radius=0.05), ConvexHull(points=CORNERS / 10)])
def test_a_shot_passes_its_momentum_to_a_thin_dynamic_body(shape):
    world = PhysicsWorld(**FLOATING)
    _, plate = body(world, "plate", colliders=box(0.02, 1, 1), mass=9)
    _, shot = body(world, "shot", (-2.5, 0, 0), colliders=[Collider(shape=shape)], mass=1, linear_velocity=(100, 0, 0))
    world.step(6)
    assert shot.position[0] < plate.position[0]
    assert_allclose(9 * plate.linear_velocity + shot.linear_velocity, (100, 0, 0), atol=1e-6)
    assert plate.linear_velocity[0] == pytest.approx(10, rel=0.05)


@pytest.mark.parametrize("kept_apart_by", ["mask", "sensor", "joint"])
def test_a_fast_body_passes_through_what_it_does_not_meet(kept_apart_by):
    world = PhysicsWorld(**FLOATING)
    fields = {"mask": {"mask": 2}, "sensor": {"sensor": True}}.get(kept_apart_by, {})
    body(world, "wall", kind="static", colliders=box(0.02, 5, 5), **fields)
    _, rigid = body(world, "ball", (-2.5, 0, 0), colliders=ball(0.05), linear_velocity=(60, 0, 0))
    if kept_apart_by == "joint":
        world.add_joint({"type": "slider", "a": "ball", "b": "wall", "axis": (1, 0, 0)})
    world.step(5)
    assert rigid.position[0] == pytest.approx(-2.5 + 5 * 60 * DT)


def test_a_plank_that_falls_across_the_top_of_a_mesh_wall_stays_on_it():
    world = PhysicsWorld()
    wall = Mesh(vertices=[(0, 0, -5), (0, 0, 5), (0, 1, 5), (0, 1, -5)], triangles=QUAD)
    body(world, "wall", kind="static", colliders=[Collider(shape=wall)])
    _, rigid = body(world, "plank", (0, 2, 0), colliders=box(2, 0.05, 0.2), linear_velocity=(0, -100, 0))
    world.step(30)
    assert_allclose(rigid.position, (0, 1.025, 0), atol=0.003)


@pytest.mark.parametrize("other_friction", [0.5, 0.2], ids=["plain", "mixed"])
def test_a_fast_spin_gains_no_energy(other_friction):
    world, sides = PhysicsWorld(**FLOATING), np.array([2, 0.05, 0.2])
    inertia = (sides @ sides - sides**2) / 12
    halves = box(1, 0.05, 0.2, position=(-0.5, 0, 0)) + box(1, 0.05, 0.2, position=(0.5, 0, 0), friction=other_friction)
    spins = np.random.default_rng(4).normal(0, 100, (40, 3))
    planks = [
        body(world, f"plank {index}", (5 * index, 0, 0), colliders=halves, angular_velocity=spin)[1]
        for index, spin in enumerate(spins)
    ]
    world.step(30)
    after = np.array([Rotation.from_quat(each.rotation).inv().apply(each.angular_velocity) for each in planks])
    assert (after**2 @ inertia <= 1.001 * spins**2 @ inertia).all()


@pytest.mark.parametrize("prop", ["plank", "disc", "cube"])
def test_a_prop_sleeps_on_terrain_until_it_is_struck(prop):
    world, (colliders, height) = world_with("height field"), PROPS[prop]
    _, rigid = body(world, "prop", (0, 1, 0), rotation=about("x", 20), colliders=colliders, mass=1)
    world.step(300)
    assert rigid.sleeping
    assert rigid.position[1] == pytest.approx(height, abs=0.002)
    start = rigid.position
    striker = box(0.2, 0.2, 3, friction=0)
    body(world, "striker", (start[0] - 2, 0.1, start[2]), colliders=striker, mass=50, linear_velocity=(4, 0, 0))
    world.step(60)
    assert rigid.position[0] > start[0] + 1


@pytest.mark.parametrize(
    ("count", "size", "scatter", "floor"),
    [(20, 0.5, 0, "ground"), (20, 0.5, 0.01, "height field"), (12, 0.1, 0.002, "slab")],
)
def test_a_tall_stack_stands(count, size, scatter, floor):
    world, offsets = world_with(floor), np.random.default_rng(5).uniform(-scatter, scatter, (count, 2))
    for level, (x, z) in enumerate(offsets):
        _, top = body(world, f"box {level}", (x, size * (level + 0.5), z), colliders=box(size, size, size))
    start = top.position
    sway = trace(world, 900, lambda: top.position - start)
    assert np.abs(sway[:, [0, 2]]).max() < 0.03
    assert sway[-1, 1] == pytest.approx(0, abs=0.005)


def test_twins_and_restored_snapshots_go_on_alike_through_impacts():
    def scatter():
        world, random = world_with("height field"), np.random.default_rng(6)
        for index, kind in enumerate(2 * SHAPES):
            start, velocity = (index % 2, 2 + 1.5 * index, 0), (0, -30, 0)
            body(world, f"{kind} {index}", start, colliders=random_colliders(random, kind), linear_velocity=velocity)
        world.step(25)
        return world

    first, second = scatter(), scatter()
    assert first.checksum() == second.checksum()
    fork = PhysicsWorld.from_snapshot(Snapshot.from_bytes(first.snapshot().to_bytes()))
    assert trace(first, 120, first.checksum).tolist() == trace(fork, 120, fork.checksum).tolist()


def test_a_body_that_is_not_continuous_is_left_to_pass():
    world = PhysicsWorld(**FLOATING)
    body(world, "wall", kind="static", colliders=box(0.02, 5, 5), report_contacts=True)
    _, rigid = body(world, "ball", (-2.5, 0, 0), colliders=ball(0.05), linear_velocity=(60, 0, 0), continuous=False)
    assert of_type(world.step(5).events, "collision_start") == []
    assert rigid.position[0] == pytest.approx(2.5)
