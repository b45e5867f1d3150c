"""What pybullet cannot hold, or never frees, does not reach the user."""

import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import Collider, HeightField, LimitExceeded, Limits, PhysicsWorld, Scene
from poseblend.physics.bullet.shapes import split_mesh
from poseblend.physics.geometry.solid import solid_of
from tests.support.worlds import ball, body, box, of_type

MACOS_VERTICES, MACOS_INDICES = 8192, 32768


def terrain(side, size=60, **fields):
    return [Collider(shape=HeightField(heights=np.zeros((side, side)), size=(size, size)), **fields)]


@pytest.mark.parametrize("kind", ["grid", "soup"])
def test_a_large_mesh_is_split_to_the_limits_of_macos_and_keeps_every_triangle(kind):
    piece = solid_of(tuple(terrain(150))).pieces[0]
    soup = np.random.default_rng(1).normal(size=(30_000, 3)), np.arange(30_000).reshape(-1, 3)
    vertices, triangles = (piece.vertices, piece.triangles) if kind == "grid" else soup
    meshes = split_mesh(vertices, triangles)
    assert all(len(points) <= MACOS_VERTICES and indices.size <= MACOS_INDICES for points, indices in meshes)
    corners = np.concatenate([points[indices] for points, indices in meshes])
    assert sorted(corners.reshape(-1, 9).tolist()) == sorted(vertices[triangles].reshape(-1, 9).tolist())


def test_a_split_mesh_is_one_body():
    """The balls are not continuous, so that only pybullet holds them up."""
    world = PhysicsWorld()
    floor, _ = body(world, "floor", kind="static", colliders=terrain(150), report_contacts=True)
    places = [(x, 0.5, z) for x in (-25, 0, 25) for z in (-25, 0, 25)]
    balls = [body(world, f"ball {index}", place, continuous=False)[1] for index, place in enumerate(places)]
    started = of_type(world.step(30).events, "collision_start")
    assert sorted((event.a, event.b) for event in started) == [("floor", f"ball {index}") for index in range(9)]
    floor.teleport((0, -0.1, 0))
    world.step(60)
    assert_allclose([each.position[1] for each in balls], 0.4, atol=0.005)
    floor.remove()
    world.step(30)
    assert all(each.position[1] < -0.5 for each in balls)


MEMORY = """
import mmap, pathlib
import numpy as np
from poseblend import Collider, HeightField, PhysicsWorld
from tests.support.worlds import body

world, random = PhysicsWorld(ground=True), np.random.default_rng(1)
body(world, "ball", (0, 0.5, 0))
for _ in range(30):
    shape = HeightField(heights=random.uniform(-2, -1, (128, 128)), size=(50, 50))
    node, _ = body(world, "terrain", kind="static", colliders=[Collider(shape=shape)])
    world.step()
    node.remove()
    print(int(pathlib.Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 2**20)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="It reads resident memory from /proc.")
def test_height_fields_that_come_and_go_leave_memory_flat(pytestconfig):
    command = [sys.executable, "-c", MEMORY]
    run = subprocess.run(command, capture_output=True, text=True, check=True, cwd=pytestconfig.rootpath)
    megabytes = list(map(float, run.stdout.split()))
    assert max(megabytes[-12:]) - max(megabytes[:12]) < 20  # Each height field takes about 15.


def test_freeing_the_solver_disturbs_nothing():
    world = PhysicsWorld(ground=True)
    _, resting = body(world, "resting", (0, 0.5, 0), colliders=box(), report_contacts=True)
    _, flying = body(world, "flying", (0, 9, 0), colliders=ball(), linear_velocity=(6, 0, 0), gravity_scale=0)
    world.step(30)
    for size in range(4):
        node, _ = body(world, "terrain", (0, -5, 0), "static", colliders=terrain(128, 50 + size))
        assert world.step(5).events == []
        node.remove()
        assert world.step(5).events == []
    assert_allclose([resting.position, flying.position], [(0, 0.5, 0), (7, 9, 0)], atol=1e-3)


def test_a_thousand_boxes_in_one_spot_are_refused_before_anything_moves():
    world = PhysicsWorld(ground=True)
    nodes = [body(world, f"box {index}", (0, 5, 0), colliders=box())[0] for index in range(1000)]
    before = world.checksum()
    with pytest.raises(LimitExceeded, match=r"20,000 pairs of colliders.*max_overlaps"):
        world.step()
    assert world.checksum() == before
    for index, node in enumerate(nodes):
        node.teleport((2 * (index % 32), 5, 2 * (index // 32)))
    assert world.step().step == 1


@pytest.mark.parametrize("gathered_by", ["adding", "teleports", "masks", "colliders"])
def test_overlaps_are_counted_however_they_come_about(gathered_by):
    world = PhysicsWorld(Scene(Limits(max_overlaps=44)))  # Ten in one spot make 45 pairs.
    gap, mask = 2 * (gathered_by == "teleports"), 0 if gathered_by == "masks" else 1
    count = {"adding": 9, "colliders": 2}.get(gathered_by, 10)
    made = [body(world, f"ball {index}", (gap * index, 0, 0), mask=mask) for index in range(count)]
    world.step()
    for node, rigid in made:
        if gathered_by == "teleports":
            node.teleport((0, 0, 0))
        rigid.update(mask=1, colliders=ball() * (7 if gathered_by == "colliders" else 1))
    if gathered_by == "adding":
        body(world, "last", colliders=box(3, 3, 3) * 5)
    with pytest.raises(LimitExceeded, match="max_overlaps"):
        world.step()


def test_bodies_that_only_touch_do_not_count_as_overlaps():
    world = PhysicsWorld(Scene(Limits(max_overlaps=1)), ground=True)
    for index, place in enumerate(np.ndindex(5, 5, 5)):
        _, top = body(world, f"box {index}", np.add(place, (0, 0.5, 0)), colliders=box())
    world.step(20)
    world.snapshot()
    world.step()
    assert_allclose(top.position, (4, 4.5, 4), atol=0.05)
