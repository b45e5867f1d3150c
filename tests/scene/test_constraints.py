import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from poseblend import ChainIK, Follow, Invalid, LookAt, NotFound, PhysicsWorld, TwoBoneIK, Velocity
from tests.support.characters import character
from tests.support.worlds import about, angle, body, trace

BASES = {"plain": (1, 1, 1), "scaled": (0.01, 0.01, 0.01), "mirrored": (-2, 2, 2), "mirrored_z": (1, 1, -1)}


def constrained(world, name, constraint=None, **pose):
    node = world.scene.create_node(name, **pose)
    node.transform_authority, node.constraint = "constraint", constraint
    return node


def limb(world, lengths, scale=(1, 1, 1), rng=None):
    """Joints that are straight along Y, or else bent at random. The lengths are in the world."""
    joints = [world.scene.create_node("base", rotation=about("xz", (20, 50)), scale=scale)]
    for length in (0, *lengths):
        rotation = None if rng is None else Rotation.from_rotvec(rng.normal(size=3) * 0.4).as_quat()
        joints.append(
            constrained(world, None, parent=joints[-1], position=(0, length / scale[1], 0), rotation=rotation)
        )
    return joints[1:]


def places(nodes):
    return np.array([node.transform.world_position for node in nodes])


def unit(vector):
    return vector / np.linalg.norm(vector)


@pytest.mark.parametrize("forward", [(0, 0, -1), (1, 0, 0), (0, 1, 0)])
def test_a_look_at_on_a_falling_body_does_not_lag(forward):
    world = PhysicsWorld()
    ball, _ = body(world, "ball", (3, 2, 1))
    rider, _ = body(world, "rider", linear_velocity=(0, 5, 0), angular_velocity=(1, 2, 3))
    eye = constrained(world, "eye", LookAt(source=ball, forward=forward), parent=rider, position=(0, 1, 0))
    for _ in range(20):
        world.step()
        aim = Rotation.from_quat(eye.transform.world_rotation).apply(forward)
        assert_allclose(aim, unit(np.subtract(*places([ball, eye]))), atol=1e-9)


@pytest.mark.parametrize("scale", [*BASES.values(), (1, 3, 0.5)])
def test_a_look_at_holds_under_any_parent(scale):
    world = PhysicsWorld()
    parent = world.scene.create_node(rotation=about("xy", (20, 50)), scale=scale)
    eye = constrained(world, "eye", LookAt(point=(1, 2, 3), forward=(2, 0, 1)), parent=parent)
    world.step()
    assert_allclose(unit(eye.transform.world_matrix[:3, :3] @ (2, 0, 1)), unit((1, 2, 3)), atol=1e-9)


def test_followers_keep_their_offsets_in_the_same_step_whatever_order_they_were_made_in():
    world = PhysicsWorld()
    last, middle = constrained(world, "last"), constrained(world, "middle")
    ball, _ = body(world, "ball", angular_velocity=(0, 3, 0))
    last.constraint = Follow(source=middle, offset=(0, 0, 2), rotate=False)
    middle.constraint = Follow(source=ball, offset=(1, 0, 0), rotation_offset=about("x", 90))
    world.step(20)
    turn = Rotation.from_quat(ball.transform.world_rotation)
    assert_allclose(last.transform.world_position, places([ball])[0] + turn.apply((1, 0, 0)) + (0, 0, 2))
    assert angle(middle.transform.rotation, (turn * Rotation.from_quat(about("x", 90))).as_quat()) < 1e-9
    assert last.transform.rotation == (0, 0, 0, 1)


def test_a_teleport_of_the_source_gives_a_following_body_no_speed():
    world = PhysicsWorld()
    source = world.scene.create_node()
    source.transform_authority, source.motion = "kinematic", Velocity(linear=(1, 0, 0))
    node, rigid = body(world, "n", kind="kinematic-position", authority="constraint")
    node.constraint = Follow(source=constrained(world, "between", Follow(source=source)))
    world.step(5)
    source.teleport(position=(100, 0, 0))
    assert_allclose(trace(world, 3, lambda: rigid.linear_velocity[0]), 1)
    assert rigid.position[0] == pytest.approx(100.05)


@pytest.mark.parametrize("base", BASES)
@pytest.mark.parametrize("straight", [False, True])
def test_two_bones_reach_within_a_millimetre_and_bend_toward_the_pole(base, straight):
    world, rng = PhysicsWorld(), np.random.default_rng(0)
    joints = limb(world, (0.4, 0.3), BASES[base], None if straight else rng)
    if not straight:  # A left arm is often a right one with a mirror at the shoulder.
        joints[0].transform_authority = "manual"
        joints[0].transform.scale.x = -1
        joints[0].transform_authority = "constraint"
    for _ in range(25):
        goal, pole = unit(rng.normal(size=3)) * rng.uniform(0.11, 0.699), rng.normal(size=3)
        joints[-1].constraint = TwoBoneIK(point=goal, pole=pole)
        world.step()
        _, elbow, hand = places(joints)
        assert np.linalg.norm(hand - goal) < 1e-3
        assert unit(np.cross(goal, elbow)) @ unit(np.cross(goal, pole)) > 0.9999


@pytest.mark.parametrize("base", BASES)
@pytest.mark.parametrize("lengths", [(2, 1.9), (0.5, 0.4, 0.3), (0.3,) * 12])
def test_a_chain_reaches_within_a_millimetre(base, lengths):
    world, rng = PhysicsWorld(), np.random.default_rng(1)
    joints = limb(world, lengths, BASES[base])
    along = unit(places(joints)[-1])
    for share in (0.5, 0.9995, 0.99, 0.03, 0.998, *rng.uniform(0.1, 1, 15)):
        goal = (along if share == 0.5 else unit(rng.normal(size=3))) * share * sum(lengths)
        joints[-1].constraint = ChainIK(point=goal, length=len(lengths))
        world.step()
        assert np.linalg.norm(places(joints)[-1] - goal) < 1e-3, share


@pytest.mark.parametrize("distance", [0, 0.05, 0.7, 3])
@pytest.mark.parametrize("kind", [{"type": "two_bone_ik", "pole": (0, 0, 5)}, {"type": "chain_ik", "length": 2}])
def test_a_goal_out_of_reach_is_stretched_toward_without_jitter(kind, distance):
    world = PhysicsWorld()
    joints = limb(world, (0.45, 0.25), rng=np.random.default_rng(2))
    joints[-1].constraint = {**kind, "point": (distance, 0, 0)}
    poses = trace(world, 30, lambda: [joint.transform.world_matrix for joint in joints])
    assert np.abs(poses - poses[0]).max() < 1e-6
    assert np.linalg.norm(places(joints)[-1] - (distance, 0, 0)) == pytest.approx(
        max(0.2 - distance, distance - 0.7), abs=1e-4
    )


@pytest.mark.parametrize("kind", [{"type": "two_bone_ik"}, {"type": "chain_ik", "length": 2}])
def test_a_limb_that_was_stretched_straight_bends_the_same_way_again(kind):
    world = PhysicsWorld()
    joints, elbows = limb(world, (0.4, 0.3), rng=np.random.default_rng(3)), []
    for distance in (0.5, 2, 0.5):
        joints[-1].constraint = {**kind, "point": (distance, 0, 0)}
        world.step(2)
        elbows.append(places(joints)[1])
    assert_allclose(elbows[2], elbows[0], atol=1e-3)


def test_cycles_and_broken_chains_are_refused():
    world = PhysicsWorld()
    first = constrained(world, "a")
    second, child = constrained(world, "b", Follow(source=first)), world.scene.create_node("c", first)
    shoulder, elbow, hand = limb(world, (1, 1))
    hand.constraint = TwoBoneIK(source=second)
    before = world.checksum()
    for node, constraint, cause in (
        (first, Follow(source=first), "cycle"),
        (first, LookAt(source=child), "cycle"),
        (first, LookAt(source=hand), "cycle"),
        (hand, TwoBoneIK(source=elbow), "cycle"),
        (first, TwoBoneIK(point=(0, 0, 0)), "end of the limb"),
        (hand, TwoBoneIK(source=second, middle=shoulder, root=elbow), "out of place"),
        (first, {"type": "look_at"}, "either a source or a point"),
    ):
        with pytest.raises(Invalid, match=cause):
            node.constraint = constraint
    with pytest.raises(NotFound):
        first.constraint = Follow(source="nobody")
    with pytest.raises(Invalid, match="cycle"):
        first.parent = second
    with pytest.raises(Invalid, match="break the IK chain"):
        elbow.parent = None
    assert (world.checksum(), first.constraint, hand.constraint) == (before, None, TwoBoneIK(source="b"))


def test_a_constraint_ends_with_its_source():
    world = PhysicsWorld()
    node = constrained(world, "n", Follow(source=world.scene.create_node("source", position=(1, 0, 0))))
    world.step()
    world.scene.remove_node("source")
    world.scene.create_node(position=(9, 9, 9))
    world.step()
    assert node.constraint is None and node.transform.position == (1, 0, 0)


@pytest.mark.parametrize(("weight", "tolerance"), [(0, 1e-3), (1, 0.03)])
@pytest.mark.parametrize("name", ["mannequin", "library", "knight"])
def test_ik_on_an_actors_limb_edits_the_pose_that_its_ragdoll_follows(name, weight, tolerance):
    world, actor = character(name)
    shoulder, elbow, hand = (actor.bone(f"left_{part}") for part in ("upper_arm", "lower_arm", "hand"))
    reach = np.linalg.norm(np.diff(places([shoulder, elbow, hand]), axis=0), axis=1).sum()
    goal = world.scene.create_node(position=places([shoulder])[0] + reach * np.array([0.4, 0, 0.6]))
    actor.play(speed=0)
    hand.constraint = TwoBoneIK(source=goal, middle=elbow, root=shoulder)
    actor.blend(physics_weight=weight)
    world.step(60)
    assert np.linalg.norm(np.subtract(*places([hand, goal]))) < tolerance
    actor.blend("left_upper_arm", physics_weight=1, strength=0)
    world.step(60)
    assert places([hand])[0, 1] < places([goal])[0, 1] - 0.3 * reach
