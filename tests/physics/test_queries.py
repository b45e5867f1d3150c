import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from poseblend import Box, Capsule, Collider, ConvexHull, Cylinder, Invalid, Mesh, PhysicsWorld, Sphere
from tests.support.characters import centres, character
from tests.support.worlds import DT, FLOATING, G, about, ball, body, box, of_type, step_until

OCTAHEDRON = np.vstack([np.eye(3), -np.eye(3)]) * 0.5


@pytest.mark.parametrize(
    "shape",
    [
        Sphere(radius=0.5),
        Box(size=(1, 1, 2)),
        Capsule(radius=0.2, height=1),
        Cylinder(radius=0.2, height=1),
        ConvexHull(points=OCTAHEDRON),
    ],
)
def test_rays_and_spheres_meet_each_shape_at_its_surface(shape):
    world = PhysicsWorld()
    body(world, "thing", (3, 0, 0), rotation=about("z", 90), colliders=[Collider(shape=shape)])
    hit = world.raycast((0, 0, 0), (2, 0, 0))
    assert (hit.node, hit.actor, hit.distance) == ("thing", None, pytest.approx(2.5))
    hit = world.sphere_cast((0, 0, 0), (1, 0, 0), radius=0.25)
    assert_allclose([hit.distance, *hit.point, *hit.normal], [2.25, 2.5, 0, 0, -1, 0, 0], atol=1e-6)
    assert world.raycast((0, 0, 0), (1, 0, 0), distance=2.4) is None
    assert world.raycast((3, 0, 0), (1, 0, 0)) is None, "a ray passes out of what it starts in"


def test_rays_on_a_mesh_match_a_search_of_every_triangle():
    random = np.random.default_rng(3)
    corners = random.uniform(-2, 2, (300, 1, 3)) + random.uniform(-0.6, 0.6, (300, 3, 3))
    world, turn = PhysicsWorld(), Rotation.random(random_state=1)
    mesh = Mesh(vertices=corners.reshape(-1, 3), triangles=np.arange(900).reshape(-1, 3))
    body(world, "soup", kind="static", rotation=turn.as_quat(), colliders=[Collider(shape=mesh)])
    a, b, c = turn.apply(corners.reshape(-1, 3)).reshape(-1, 3, 3).transpose(1, 0, 2)
    origins, directions = random.uniform(-3, 3, (200, 3)), Rotation.random(200, random_state=2).apply((1, 0, 0))
    hits = world.raycast_many(
        {"origin": origin, "direction": direction} for origin, direction in zip(origins, directions, strict=True)
    )
    assert 30 < sum(hit is not None for hit in hits) < 170
    for origin, direction, hit in zip(origins, directions, hits, strict=True):
        t, u, v = np.linalg.solve(
            np.stack([np.tile(-direction, (300, 1)), b - a, c - a], axis=2), (origin - a)[..., None]
        )[..., 0].T
        nearest = t[(t > 0) & (u >= 0) & (v >= 0) & (u + v <= 1)].min(initial=math.inf)
        assert (hit.distance if hit else math.inf) == pytest.approx(nearest, abs=1e-5)


def test_masks_and_sensors_choose_what_a_query_sees():
    world = PhysicsWorld(ground=True)
    body(world, "zone", (0, 6, 0), "static", sensor=True)
    body(world, "ball", (0, 3, 0), group=4)
    seen = [world.raycast((0, 9, 0), (0, -1, 0), **options).node for options in ({}, {"mask": 1}, {"sensors": True})]
    assert seen == ["ball", "@ground", "zone"]


@pytest.mark.parametrize(("x", "found"), [(1.19, ["crate"]), (1.22, [])])
def test_an_overlap_is_exact_and_not_by_boxes(x, found):
    world = PhysicsWorld()
    body(world, "crate", colliders=box())
    assert [hit.node for hit in world.overlap(Box(size=(1, 1, 1)), (x, 0.2, 0), rotation=about("y", 45))] == found
    assert world.overlap(Sphere(radius=0.5), (0.9, 0.9, 0)) == []


def test_a_ray_names_the_forearm_of_a_walker_and_a_hit_there_moves_it():
    (world, actor), (other, twin) = character(id="hero"), character(id="hero")
    world.step(20)
    other.step(20)
    forearm = centres(actor)[[each.bone for each in actor.ragdoll.bodies].index(actor.roles["left_lower_arm"])]
    hit = world.raycast(forearm + np.array([2, 0, 0]), (-1, 0, 0))
    assert (hit.actor, hit.bone, hit.node) == ("hero", "left_lower_arm", actor.bone("left_lower_arm").id)
    assert "left_lower_arm" in [each.bone for each in world.overlap(Sphere(radius=0.01), forearm)]
    assert world.checksum() == other.checksum(), "queries change nothing"
    actor.hit(hit.bone, (0, 0, 10), hit.point)
    world.step(6)
    other.step(6)
    assert (
        actor.bone("left_hand").transform.world_position[2] > twin.bone("left_hand").transform.world_position[2] + 0.05
    )


def test_a_ray_of_no_length_is_refused():
    with pytest.raises(Invalid, match="zero length"):
        PhysicsWorld().raycast((0, 0, 0), (0, 0, 0))


def test_a_collision_starts_with_its_impulse_and_ends():
    world = PhysicsWorld(ground=True, **FLOATING)
    body(world, "quiet", (5, 0.6, 0), linear_velocity=(0, -3, 0))
    body(
        world,
        "ball",
        (0, 0.62, 0),
        colliders=ball(restitution=0.5),
        mass=2,
        linear_velocity=(0, -3, 0),
        report_contacts=True,
    )
    start, end = world.step(30).events
    assert (start.type, start.a, start.b, end.type, end.a) == (
        "collision_start",
        "ball",
        "@ground",
        "collision_end",
        "ball",
    )
    assert_allclose([*start.point, *start.normal], [0, 0, 0, 0, 1, 0], atol=0.05)
    assert start.impulse == pytest.approx(2 * 3 * 1.5, rel=0.05)


def test_a_resting_contact_is_reported_once_and_ends_with_its_body():
    world = PhysicsWorld(ground=True)
    node, _ = body(world, "crate", (0, 0.6, 0), colliders=box(), report_contacts=True)
    assert [event.type for event in world.step(400).events] == ["collision_start"]
    node.remove()
    assert [event.type for event in world.step().events] == ["collision_end"]


def test_a_collision_names_a_characters_bone():
    world, actor = character(clip=None, id="hero")
    body(world, "ball", (0, 1.65, 1), colliders=ball(0.05), linear_velocity=(0, 0.5, -10), report_contacts=True)
    event = step_until(world, "collision_start", 1)
    assert (event.a, event.b, event.actor, event.bone) == ("ball", actor.bone("head").id, "hero", "head")
    assert event.impulse > 1


def test_a_sensor_reports_bodies_and_characters_and_stops_nothing():
    world, actor = character(id="hero")
    body(world, "gate", (0, 1, 2), "static", colliders=box(4, 1.9, 0.2), sensor=True)
    _, bullet = body(world, "ball", (1.5, 1, 0), colliders=ball(0.1), gravity_scale=0, linear_velocity=(0, 0, 6))
    events = world.step(200).events
    assert [(event.type, event.actor or event.node) for event in events] == [
        (kind, who) for who in ("ball", "hero") for kind in ("sensor_enter", "sensor_exit")
    ]
    assert of_type(events, "sensor_enter")[0].step == 18
    assert (bullet.linear_velocity[2], actor.state) == (6, "animated")


def test_among_many_bodies_queries_find_what_a_plain_search_does():
    random, world = np.random.default_rng(0), PhysicsWorld()
    centres = random.uniform(-10, 10, (300, 3))
    nodes = [body(world, f"b{n}", centre, "static")[0] for n, centre in enumerate(centres)]
    for node in nodes[:50]:
        node.remove()
    for origin in random.uniform(-10, 10, (60, 3)):
        gaps = np.linalg.norm(centres[50:] - origin, axis=1)
        assert [hit.node for hit in world.overlap({"type": "sphere", "radius": 2}, origin)] == [
            f"b{n + 50}" for n in np.flatnonzero(gaps < 2.5)
        ]
        aside = np.linalg.norm((centres[50:] - origin)[:, :2], axis=1)
        nearest = (centres[50:, 2][aside < 0.5] + 20 - np.sqrt(0.25 - aside[aside < 0.5] ** 2)).min(initial=np.inf)
        hit = world.raycast((*origin[:2], -20), (0, 0, 1))
        assert (hit.distance if hit else np.inf) == pytest.approx(nearest, abs=1e-5)
    nodes[-1].teleport((50, 0, 0))
    assert world.raycast((50, 5, 0), (0, -1, 0)).node == "b299"


@pytest.mark.parametrize("height", [1.3, 2.0, 2.9, 3.7])
def test_a_bounce_reports_its_change_of_momentum_once_over_substeps(height):
    world = PhysicsWorld(ground=True, substeps=8)
    _, rigid = body(world, "b", (0, height, 0), colliders=ball(0.2, restitution=0.8), mass=1, report_contacts=True)
    events = []
    while not events:
        before, events = rigid.linear_velocity[1], of_type(world.step().events, "collision_start")
    assert events[0].impulse == pytest.approx(rigid.linear_velocity[1] - before + G * DT, rel=0.01)


@pytest.mark.parametrize(("side", "expected"), [(0, ["sensor_enter", "sensor_exit"]), (1.3, [])])
def test_a_sensor_notices_what_is_through_it_within_a_step(side, expected):
    world = PhysicsWorld(**FLOATING)
    body(world, "line", (1.5, 0, 0), "static", colliders=box(0.02, 2, 2), sensor=True)
    body(world, "shot", (0, 0, side), colliders=ball(0.11), linear_velocity=(60, 0, 0))
    assert [event.type for event in world.step(5).events] == expected
