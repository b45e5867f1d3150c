import gc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import polar
from scipy.spatial.transform import Rotation

from poseblend import AuthorityWarning, Conflict, Invalid, NotFound, PhysicsWorld, PoseTarget, Scene, Transform
from tests.support.worlds import about, angle

SCALES = {
    "even": lambda rng: np.full(3, rng.uniform(0.5, 2)),
    "uneven": lambda rng: rng.uniform(0.5, 2, 3),
    "mirrored": lambda rng: rng.uniform(0.5, 2, 3) * rng.choice([-1, 1], 3),
}


def random_pose(rng, kind):
    return {"position": rng.uniform(-3, 3, 3), "rotation": rng.normal(size=4), "scale": SCALES[kind](rng)}


def slow_matrix(position, rotation, scale):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = Rotation.from_quat(np.array(rotation)).as_matrix() * np.array(scale), position
    return matrix


def slow_world(node):
    own = slow_matrix(node.transform.position, node.transform.rotation, node.transform.scale)
    return own if node.parent is None else slow_world(node.parent) @ own


def check_world(node):
    transform, expected = node.transform, slow_world(node)
    signs = np.array([np.sign(np.linalg.det(expected)), 1, 1])
    assert_allclose(transform.world_matrix, expected, atol=1e-9)
    assert_allclose(transform.inverse_world_matrix @ expected, np.eye(4), atol=1e-8)
    assert_allclose(transform.world_position, expected[:3, 3], atol=1e-9)
    assert_allclose(transform.world_scale, np.linalg.norm(expected[:3, :3], axis=0) * signs, atol=1e-9)
    closest = polar(expected[:3, :3] * signs)[0]
    assert_allclose(Rotation.from_quat(transform.world_rotation).as_matrix(), closest, atol=1e-7)


@pytest.mark.parametrize("kind", SCALES)
@pytest.mark.parametrize("seed", range(3))
def test_world_reads_match_a_slow_version_through_any_edits(kind, seed):
    rng, scene = np.random.default_rng(seed), Scene()
    scene.create_node()
    for _ in range(80):
        nodes = list(scene)
        node, other = (nodes[index] for index in rng.integers(len(nodes), size=2))
        match rng.integers(7):
            case 0 | 1:
                scene.create_node(parent=node, **random_pose(rng, kind))
            case 2:
                node.transform.set(**random_pose(rng, kind))
            case 3:
                node.transform.position[1] += 0.1
                node.transform.rotation.x += 0.3
            case 4:
                node.transform.matrix = slow_matrix(**random_pose(rng, kind))
            case 5 if node._row not in scene._state.graph.lineage(other._row):
                node.parent = other
            case 6 if node.parent is not None:
                node.remove()
        check_world(list(scene)[rng.integers(len(scene))])
    poses = scene.world_poses()[1]
    assert_allclose(poses[:, :3], [slow_world(node)[:3, 3] for node in scene], atol=1e-9)
    assert (poses == [scene._state.graph.fresh(node._row)["world"] for node in scene]).all()


@pytest.mark.parametrize("scale", [1.0, 2.0, (1.0, 2.0, 1.0), -1.0])
def test_a_crowds_poses_are_those_of_its_nodes_one_by_one(scale):
    with PhysicsWorld() as world:
        actors = [world.add_actor("mannequin", clip="walk", position=(x, 0, 0)) for x in range(3)]
        actors[1].node.transform.scale = np.broadcast_to(scale, 3)
        world.step(3)
        poses, graph = world.scene.world_poses()[1], world.scene._state.graph
        assert (poses == [graph.fresh(node._row)["world"] for node in world.scene]).all()


@pytest.mark.parametrize("kind", SCALES)
def test_matrix_and_parts_stay_in_step_both_ways(kind):
    rng, transform = np.random.default_rng(1), Scene().create_node().transform
    for _ in range(30):
        pose = random_pose(rng, kind)
        assert_allclose(transform.set(**pose).matrix, slow_matrix(**pose), atol=1e-12)
        matrix = slow_matrix(**random_pose(rng, kind))
        transform.matrix = matrix
        assert_allclose(slow_matrix(transform.position, transform.rotation, transform.scale), matrix, atol=1e-9)
        assert min(transform.scale[1:]) > 0


@pytest.mark.parametrize("scale", [(0, 1, 2), (0, 0, 2), (0, 0, 0)])
def test_zero_scale_has_a_matrix_and_no_inverse(scale):
    scene, matrix = Scene(), slow_matrix((1, 2, 3), about("xyz", (10, 20, 30)), scale)
    child = scene.create_node(parent=scene.create_node(matrix=matrix), position=(1, 1, 1), rotation=about("x", 35))
    assert_allclose(child.parent.transform.matrix, matrix, atol=1e-12)
    assert_allclose(child.transform.world_position, (matrix @ (1, 1, 1, 1))[:3])
    assert np.linalg.norm(child.transform.world_rotation) == pytest.approx(1)
    with pytest.raises(Conflict, match="zero world scale"):
        _ = child.transform.inverse_world_matrix


def test_only_what_moved_is_worked_out_again():
    scene = Scene()
    root = scene.create_node()
    moved, still = scene.create_node(parent=root), scene.create_node(parent=root)
    below = scene.create_node(parent=moved)

    def computations():
        return np.array([scene._state.graph.fresh(node._row)["world_version"] for node in (root, moved, still, below)])

    before = computations()
    for _ in range(5):
        moved.transform.position.x += 1
    assert (computations() - before).tolist() == (computations() - before).tolist() == [0, 1, 0, 1]


def test_vectors_stay_live_while_arrays_grow_and_parents_change():
    scene = Scene()
    node = scene.create_node(position=(1, 2, 3))
    position = node.transform.position
    node.parent = [scene.create_node(position=(10, 0, 0)) for _ in range(100)][-1]
    position.y += 1
    assert node.transform.world_position.tolist() == [11, 3, 3]
    node.transform.position = (4, 5, 6)
    assert position == (4, 5, 6)
    node.remove()
    scene.create_node()
    with pytest.raises(NotFound, match="was removed"):
        position.x = 1


def test_live_vectors_do_arithmetic():
    transform = Scene().create_node(position=(1, 2, 4)).transform
    transform.position += (1, 0, 0)
    transform.position /= 2
    assert transform.position == (1, 1, 2)
    assert (-transform.position).tolist() == [-1, -1, -2]
    assert ((3, 3, 3) - transform.position).tolist() == [2, 2, 1]
    assert transform.position @ transform.scale == 4


def test_values_are_copied_in_and_out():
    given = np.array([1.0, 2, 3])
    transform = Scene().create_node(position=given).transform
    given[0] = 9
    names = "matrix", "world_matrix", "inverse_world_matrix", "world_position", "world_rotation", "world_scale"
    for copy in (np.asarray(transform.position), transform.position.copy(), *(getattr(transform, n) for n in names)):
        copy[:] = 7
    assert_allclose(transform.world_matrix, slow_matrix((1, 2, 3), (0, 0, 0, 1), (1, 1, 1)))
    assert transform.matrix[0, 3] == -transform.inverse_world_matrix[0, 3] == 1


@pytest.mark.parametrize(("part", "size"), [("position", 3), ("rotation", 4), ("scale", 3)])
def test_world_reads_fill_an_array(part, size):
    transform = Scene().create_node(**random_pose(np.random.default_rng(0), "uneven")).transform
    read, out = getattr(transform, f"get_world_{part}"), np.zeros(size)
    assert read(out) is out
    assert out.tolist() == getattr(transform, f"world_{part}").tolist()
    for wrong in (np.zeros(size + 1), np.zeros(size, int)):
        with pytest.raises(Invalid, match=f"{size} floats"):
            read(wrong)


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda t: t.set(position=(1, 1, 1), rotation=(0, 0, 0, 0)), "zero quaternion"),
        (lambda t: t.set(position=(1, 1, 1), matrix=np.eye(4)), "not both"),
        (lambda t: t.set(matrix=np.eye(4) + np.eye(4, k=1)), "sheared"),
        (lambda t: t.set(matrix=np.eye(4) + np.eye(4, k=-3)), "last column"),
        (lambda t: t.set(matrix=np.eye(3)), "4 rows"),
        (lambda t: t.set(scale=2), "3 numbers"),
        (lambda t: t.position.set(1, 2), "3 numbers"),
        (lambda t: t.position.set(None), "3 numbers"),
        (lambda t: setattr(t.position, "x", float("nan")), "position"),
        (lambda t: setattr(t.rotation, "w", 0), "zero quaternion"),
        (lambda t: t.look_at((1, 0, 0), up=(0, 0, 0)), "zero length"),
    ],
)
def test_a_bad_write_names_its_cause_and_changes_nothing(write, cause):
    transform = Scene().create_node().transform
    version = transform.version
    with pytest.raises(Invalid, match=cause):
        write(transform)
    assert transform.version == version and (transform.matrix == np.eye(4)).all()


@pytest.mark.parametrize("kind", SCALES)
def test_look_at_points_minus_z_at_the_point_under_any_parent(kind):
    rng, scene = np.random.default_rng(2), Scene()
    for _ in range(20):
        node = scene.create_node(parent=scene.create_node(**random_pose(rng, kind)), **random_pose(rng, kind))
        point, up = rng.normal(size=(2, 3))
        _, y, z, place = node.transform.look_at(point, up).world_matrix[:3].T
        assert_allclose(-z / np.linalg.norm(z), (point - place) / np.linalg.norm(point - place), atol=1e-9)
        assert y @ np.cross(z, up) == pytest.approx(0, abs=1e-9)
        assert np.cross(z, y) @ np.cross(z, up) > 0


def test_look_at_copes_with_straight_up_and_with_its_own_place():
    transform = Scene().create_node(rotation=about("y", 30)).transform
    assert angle(transform.look_at((0, 0, 0)).rotation, about("y", 30)) < 1e-12
    assert_allclose(transform.look_at((0, 5, 0)).world_matrix[:3, 2], (0, -1, 0), atol=1e-12)


def test_subscribers_hear_each_write_until_cancelled_or_dropped():
    transform, heard = Scene().create_node().transform, []
    first = transform.subscribe(lambda changed: heard.append(changed.position.x))
    second = transform.subscribe(lambda _: heard.append("second"))
    transform.set(position=(1, 0, 0), scale=(2, 2, 2))
    del second
    gc.collect()
    transform.position.x = 2
    first.cancel()
    transform.position.x = 3
    assert heard == [1, "second", 2]
    with pytest.raises(Invalid, match="function"):
        transform.subscribe(None)


def test_subscribers_hear_the_engine_once_after_the_steps_and_never_of_the_past():
    world, heard = PhysicsWorld(), []
    node = world.scene.create_node()
    node.transform.subscribe(heard.append).cancel()
    node.transform.position.x = 1
    node.transform.position.x = 2
    held = node.transform.subscribe(lambda _: heard.append(world.step_count))
    world.step()
    node.transform_authority, node.motion = "kinematic", {"type": "move_to", "position": (0, 0, 0), "duration": 0.1}
    world.step(10)
    world.step(10)
    held.cancel()
    assert heard == [11]


def test_a_write_to_an_owned_node_warns_once_at_the_callers_line_and_is_overwritten():
    world = PhysicsWorld()
    node = world.scene.create_node()
    node.transform_authority, node.motion = "kinematic", {"type": "velocity", "linear": (6, 0, 0)}
    world.step()
    with pytest.warns(AuthorityWarning, match="kinematic") as caught:
        node.transform.position.x = 50
        node.transform.position.y = 50
    world.step()
    assert [warning.filename for warning in caught] == [__file__]
    assert_allclose(node.transform.position, (0.2, 0, 0))


def test_a_transform_with_no_node_works_as_that_of_a_node_with_no_parent():
    pose = {"position": (1, 2, 3), "rotation": (0, 1, 0, 1), "scale": (2, 2, 2)}
    pair, heard = (Transform(**pose), Scene().create_node(**pose).transform), []
    subscription, version = pair[0].subscribe(heard.append), pair[0].version
    for transform in pair:
        transform.position.x += 1
        transform.set(scale=(1, 2, 3)).look_at((0, 0, 0))
    reads = ["position", "rotation", "scale", "matrix", "world_matrix", "inverse_world_matrix"]
    for name in [*reads, "world_position", "world_rotation", "world_scale"]:
        assert np.array_equal(getattr(pair[0], name), getattr(pair[1], name)), name
    assert pair[0].position == (2, 2, 3) and pair[0].version != version
    assert heard == [pair[0]] * 3 and subscription.callback
    assert np.allclose(Transform(matrix=pair[0].matrix).matrix, pair[0].matrix)
    assert np.array_equal(Transform().matrix, np.eye(4))


def test_a_pose_target_copies_a_transform_with_no_node():
    transform = Transform(position=(1, 2, 3))
    target = PoseTarget().copy_from(transform)
    transform.position.x = 9
    assert target.position == target.previous_position == (1, 2, 3)


def test_a_transform_with_no_node_checks_what_it_is_given():
    with pytest.raises(Invalid, match="not both"):
        Transform(position=(1, 2, 3), matrix=np.eye(4))
    with pytest.raises(Invalid, match="position"):
        Transform(position=(1, 2))
