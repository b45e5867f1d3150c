import itertools

import numpy as np
import pytest

from poseblend import Invalid, PhysicsWorld
from tests.support.worlds import DT, FLOATING, about, angle, body, box, trace

PATHS = {
    "line": lambda time: np.array([2 * time, 0, 0]),
    "circle": lambda time: 3 * np.array([np.sin(time / 1.5), 0, np.cos(time / 1.5)]),
}


def remote():
    world = PhysicsWorld()
    node = world.scene.create_node()
    node.transform_authority = "network"
    return world, node


def along_x(*pairs, **options):
    return {"poses": [{"time": time, "position": (x, 0, 0)} for time, x in pairs], **options}


@pytest.mark.parametrize(("path", "delay"), [("line", 0.1), ("circle", 0.3)])
@pytest.mark.parametrize("seed", range(4))
def test_late_lost_and_doubled_poses_play_within_2_cm_of_the_delayed_path(path, delay, seed):
    (world, node), rng = remote(), np.random.default_rng(seed)
    sent = [time for time in np.arange(80) / 10 if rng.random() > 0.1]
    flying = [(time + rng.uniform(0, 0.12), time) for time in sent + sent[::7]]
    for _ in range(420):
        for time in [time for due, time in flying if world.time - DT < due <= world.time]:
            pose = {"time": time, "position": PATHS[path](time), "rotation": about("y", 40 * time)}
            node.receive_poses({"delay": delay, "poses": [pose]})
        if world.step().time > 0.8:
            assert np.linalg.norm(node.transform.position - PATHS[path](world.time - delay)) < 0.02
            assert angle(node.transform.rotation, about("y", 40 * (world.time - delay))) < 0.01


def test_the_order_of_arrival_does_not_matter():
    poses, played = [(time / 10, time**2 / 10) for time in range(8)], []
    for order in (poses, poses[::-1] + poses[2:4]):
        world, node = remote()
        for pose in order:
            node.receive_poses(along_x(pose))
        played.append(trace(world, 50, lambda node=node: node.transform.position.x).tolist())
    assert played[0] == played[1]


def test_extrapolation_is_bounded_and_a_wrong_guess_is_taken_back_smoothly():
    world, node = remote()
    node.receive_poses(along_x((0, 0), (0.1, 0.2), delay=0.1, extrapolation=0.2))
    assert trace(world, 60, lambda: node.transform.position.x).max() == pytest.approx(0.6)
    node.receive_poses(along_x((0.2, 0.2), (1.0, 0.2)))
    back = trace(world, 60, lambda: node.transform.position.x)
    assert np.abs(np.diff([0.6, *back])).max() < 0.1 and back[-1] == pytest.approx(0.2, abs=1e-6)


def test_a_stop_is_not_overshot():
    world, node = remote()
    node.receive_poses(along_x((0, 0), (0.1, 1), (0.2, 2), (0.3, 2), (0.4, 2)))
    assert trace(world, 40, lambda: node.transform.position.x).max() == 2


def test_a_part_that_is_left_out_is_that_of_the_pose_before():
    world, node = remote()
    node.receive_poses({"poses": [{"time": 0, "rotation": about("y", 30)}, {"time": 0.1, "position": (1, 0, 0)}]})
    world.step(12)
    assert node.transform.position.x == pytest.approx(1) and angle(node.transform.rotation, about("y", 30)) < 1e-9


def test_a_kinematic_body_on_a_network_node_pushes_at_its_speed():
    world = PhysicsWorld(**FLOATING)
    node, pusher = body(world, "remote", (-40, 0, 0), "kinematic-position", "network", colliders=box())
    _, crate = body(world, "crate", (1.5, 0, 0), colliders=box())
    fastest = 0
    for tick in range(12):
        node.receive_poses(along_x((tick / 10, tick / 5), delay=0.2))
        fastest = max(fastest, trace(world, 6, lambda: pusher.linear_velocity[0]).max())
    assert fastest == pytest.approx(2)
    assert crate.linear_velocity[0] == pytest.approx(2, rel=0.1)


def test_a_bad_pose_refuses_the_whole_message():
    world, node = remote()
    with pytest.raises(Invalid, match=r"poses\.1\.position"):
        node.receive_poses(along_x((0, 1), (0.1, float("nan"))))
    world.step(10)
    assert node.transform.position.x == 0


PARTIAL = [
    {"time": 0.0, "position": (1, 0, 0)},
    {"time": 0.2, "rotation": about("y", 40)},
    {"time": 0.4, "position": (2, 0, 0)},
    {"time": 0.4, "rotation": about("y", 80)},
    {"time": 0.6, "position": (2, 3, 0)},
]


def test_poses_that_give_only_some_parts_play_alike_in_any_order():
    played = []
    for order in list(itertools.permutations(PARTIAL))[::7]:
        world, node = remote()
        for pose in order:
            node.receive_poses({"delay": 0, "poses": [pose]})
            world.snapshot()
        played.append(trace(world, 36, lambda node=node: [*node.transform.position, *node.transform.rotation]))
    assert all((each == played[0]).all() for each in played)
    expected = [(1, 0, 0, *about("y", 40)), (2, 0, 0, *about("y", 80)), (2, 3, 0, *about("y", 80))]
    np.testing.assert_allclose(played[0][11::12], expected, atol=1e-9)


def test_a_part_that_was_given_once_is_kept_however_long_ago():
    world, node = remote()
    node.receive_poses({"poses": [{"time": 0, "rotation": about("y", 40)}]})
    for step in range(1, 60):
        node.receive_poses(along_x((step * DT, step)))
        world.step()
    assert angle(node.transform.rotation, about("y", 40)) < 1e-9
