import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import Invalid, PhysicsWorld, Velocity
from tests.support.worlds import DT, about, angle, body


def pose_of(world, name, alpha):
    ids, poses = world.scene.world_poses(alpha=alpha)
    return poses[ids.index(name)]


def busy_world():
    world = PhysicsWorld(ground=True)
    world.add_actor("mannequin", clip="run")
    world.add_actor("mannequin", clip="walk", position=(3, 0, 0), ragdoll={}).fall()
    body(world, "ball", (6, 4, 0))
    world.scene.create_node("still", position=(1, 2, 3))
    return world


def test_the_ends_are_the_last_two_steps_and_reading_changes_nothing():
    world, twin = busy_world(), busy_world()
    for _ in range(60):
        before = twin.scene.world_poses()[1]
        world.step()
        twin.step()
        after = twin.scene.world_poses()[1]
        assert_allclose(world.scene.world_poses(alpha=0)[1], before, atol=1e-12)
        assert (world.scene.world_poses(alpha=1)[1] == after).all()
        assert_allclose(world.scene.world_poses(alpha=0.5)[1][:, :3], (before + after)[:, :3] / 2, atol=0.02)
        assert world.checksum() == twin.checksum()


def test_a_child_of_a_turning_node_stays_on_its_arc():
    world = PhysicsWorld()
    hub = world.scene.create_node("hub")
    hub.transform_authority, hub.motion = "kinematic", Velocity(angular=(0, np.pi / 2 / DT, 0))
    world.scene.create_node("rim", parent=hub, position=(0, 0, 2))
    world.step()
    rim = pose_of(world, "rim", 1 / 3)
    assert_allclose(rim[:3], (1, 0, 3**0.5), atol=1e-6)
    assert angle(rim[3:7], about("y", 30)) < 1e-6


def test_a_write_before_a_step_is_interpolated_and_a_teleport_is_not():
    world = PhysicsWorld()
    written, teleported = world.scene.create_node("written"), world.scene.create_node("teleported")
    world.step()
    written.transform.position = (4, 0, 0)
    teleported.teleport((4, 0, 0))
    assert pose_of(world, "written", 0.25)[0] == 4
    world.step()
    assert (pose_of(world, "written", 0.25)[0], pose_of(world, "teleported", 0.25)[0]) == (1, 4)
    world.step()
    assert pose_of(world, "written", 0.25)[0] == 4


def test_a_snapshot_keeps_the_step_to_interpolate():
    world = busy_world()
    world.step(10)
    before = world.scene.world_poses(alpha=0.3)[1]
    assert (PhysicsWorld.from_snapshot(world.snapshot()).scene.world_poses(alpha=0.3)[1] == before).all()


@pytest.mark.parametrize("alpha", [-0.1, 1.5, float("nan"), "half"])
def test_alpha_is_a_share(alpha):
    with pytest.raises(Invalid, match="alpha"):
        PhysicsWorld().scene.world_poses(alpha=alpha)
