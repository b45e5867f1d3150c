import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from poseblend import FollowPath, Invalid, MoveTo, PhysicsWorld, RotateTo, Velocity
from tests.support.worlds import DT, about, angle, body, of_type, trace

EASINGS = {
    "linear": lambda t: t,
    "ease_in": lambda t: t**2,
    "ease_out": lambda t: 1 - (1 - t) ** 2,
    "ease_in_out": lambda t: 3 * t**2 - 2 * t**3,
}
BENDS = [(0, 0, 0), (0.2, 0, 0), (3, 1, 0), (3, 1, 0), (3, 0, 4), (-1, 0, 1)]


def moving(motion, dt=DT, **pose):
    """Under a turned and scaled parent, since controllers work in world space."""
    world = PhysicsWorld(dt=dt)
    node = world.scene.create_node("n", world.scene.create_node(rotation=about("xy", (30, 70)), scale=(2, 2, 2)))
    node.teleport(**{"rotation": (0, 0, 0, 1), **pose})
    node.transform_authority, node.motion = "kinematic", motion
    return world, node.transform


@pytest.mark.parametrize("dt", [DT, 0.1])
def test_constant_acceleration_is_exact_at_any_step(dt):
    motion = Velocity(linear=(1, 0, 0), acceleration=(0, 4, 0), angular=(0, 0, 1), angular_acceleration=(0, 0, 1))
    world, transform = moving(motion, dt)
    world.step(round(1 / dt))
    assert_allclose(transform.world_position, (1, 2, 0), atol=1e-9)
    assert angle(transform.world_rotation, about("z", math.degrees(1.5))) < 1e-9


def test_speeds_keep_to_their_limits():
    world, transform = moving(Velocity(acceleration=(3, 4, 0), max_speed=2.5, angular=(0, 9, 0), max_angular_speed=1))
    world.step(60)
    assert_allclose(transform.world_position, np.array([0.6, 0.8, 0]) * (0.625 + 1.25), atol=1e-9)
    assert angle(transform.world_rotation, about("y", math.degrees(1))) < 1e-9


@pytest.mark.parametrize("easing", EASINGS)
def test_move_to_and_rotate_to_follow_their_easing_and_leave_the_other_part(easing):
    shares = EASINGS[easing](np.minimum(np.arange(1, 41) / 30, 1))
    world, transform = moving(MoveTo(position=(3, 0, 0), duration=0.5, easing=easing), position=(1, 0, 0))
    assert_allclose(trace(world, 40, lambda: transform.world_position[0]), 1 + 2 * shares)
    assert angle(transform.world_rotation, (0, 0, 0, 1)) < 1e-9
    world, transform = moving(RotateTo(rotation=-about("y", 90), duration=0.5, easing=easing), position=(1, 0, 0))
    assert_allclose(trace(world, 40, lambda: angle(transform.world_rotation, (0, 0, 0, 1))), shares * math.pi / 2)
    assert_allclose(transform.world_position, (1, 0, 0), atol=1e-9)


def test_arrival_is_reported_once():
    world, _ = moving(MoveTo(position=(1, 0, 0), duration=0.5))
    assert world.step(60).events == [{"type": "motion_ended", "step": 30, "node": "n"}]


def test_a_move_that_was_interrupted_covers_the_rest_from_where_the_node_is():
    world, transform = moving(MoveTo(position=(6, 0, 0), duration=1))
    world.step(30)
    world.scene.node("n").teleport(position=(0, 3, 0))
    expected = np.linspace((0, 3, 0), (6, 0, 0), 31)[1:]
    assert_allclose(trace(world, 30, lambda: transform.world_position), expected, atol=1e-9)


@pytest.mark.parametrize("loop", [False, True])
def test_a_path_is_followed_through_its_points_at_constant_speed(loop):
    world, transform = moving(FollowPath(points=BENDS, speed=2, loop=loop, orient=True), dt=0.005)
    poses = trace(world, 1600, lambda: np.concatenate([transform.world_position, transform.world_rotation]))
    moves = np.diff(poses[:, :3], axis=0)
    travelling = slice(None) if loop else slice(np.flatnonzero(moves.any(axis=1))[-1])
    assert_allclose(np.linalg.norm(moves[travelling], axis=1), 0.01, rtol=0.01)
    assert max(np.linalg.norm(poses[:, :3] - point, axis=1).min() for point in BENDS) < 0.0101
    forward = Rotation.from_quat(poses[:-1, 3:]).apply((0, 0, -1))
    assert ((forward * moves).sum(axis=1)[travelling] > 0.0098).all()
    if not loop:
        assert_allclose(poses[-1, :3], BENDS[-1], atol=1e-9)


def test_the_jump_to_the_start_of_a_path_gives_a_body_no_speed():
    world = PhysicsWorld()
    node, rigid = body(world, "n", (50, 0, 0), "kinematic-position", "kinematic")
    world.step()
    node.motion = FollowPath(points=[(0, 0, 0), (1, 0, 0)], speed=2)
    speeds = trace(world, 20, lambda: rigid.linear_velocity[0])
    assert abs(speeds[0]) <= 2
    assert_allclose(speeds[1:], 2)
    assert [event.step for event in of_type(world.step(20).events, "motion_ended")] == [31]


@pytest.mark.parametrize(
    ("motion", "cause"),
    [
        ({"type": "path", "points": [(1, 1, 1)] * 2, "speed": 1}, "two different points"),
        ({"type": "move_to", "position": (0, 0, 0), "duration": -1}, "duration"),
        ({"type": "velocity", "linear": (0, math.inf, 0)}, "linear"),
        ({"type": "orbit"}, "'velocity', 'move_to'"),
    ],
)
def test_a_bad_motion_leaves_the_old_one(motion, cause):
    node = moving(Velocity())[0].scene.node("n")
    with pytest.raises(Invalid, match=cause):
        node.motion = motion
    assert node.motion == Velocity()


def test_a_move_that_has_arrived_lets_its_node_be_moved_on():
    world = PhysicsWorld()
    node = world.scene.create_node()
    node.transform_authority, node.motion = "kinematic", MoveTo(position=(1, 0, 0), duration=0.1)
    world.step(10)
    node.teleport((5, 0, 0))
    world.step()
    node.transform_authority = "manual"
    assert world.step().events == [] and node.transform.position == (5, 0, 0)
