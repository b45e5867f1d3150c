import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import Component, Conflict, Invalid, LimitExceeded, NotFound, PhysicsWorld, PoseTarget, Scene
from poseblend.scene.limits import Limits
from tests.support.worlds import about, angle, of_type


class Health(Component):
    pass


class Armour(Health):
    pass


def chain(scene, *names):
    return [scene.create_node(name, parent=parent) for name, parent in zip(names, (None, *names), strict=False)]


def test_ids_are_unique_and_a_wrong_one_gets_the_nearest():
    scene = Scene()
    scene.create_node("node-1")
    assert scene.create_node().id == "node-2"
    with pytest.raises(Conflict, match="another id"):
        scene.create_node("node-1")
    with pytest.raises(NotFound, match="Nearest: 'node-2'"):
        scene.node("nod-2")
    with pytest.raises(Invalid, match="another scene"):
        scene.create_node(parent=Scene().create_node())
    assert len(scene) == 2


def test_a_node_holds_one_component_of_each_type():
    first, second = chain(Scene(), "a", "b")
    armour = first.add_component(Armour())
    assert first.get_component(Health) is armour and first.get_component(PoseTarget) is None
    with pytest.raises(Conflict, match="already has a Health"):
        first.add_component(Health())
    with pytest.raises(Conflict, match="Make a new one"):
        second.add_component(armour)
    with pytest.raises(Invalid, match="instance"):
        second.add_component(Health)
    assert first.remove_component(Armour()) is None
    assert first.remove_component(armour) is armour
    assert first.get_component(Health) is None and armour.host is None


@pytest.mark.parametrize("sign", [1, -1])
def test_reparenting_keeps_the_local_or_the_world_pose(sign):
    rng, scene = np.random.default_rng(0), Scene()
    for _ in range(10):
        old, new = (
            scene.create_node(position=rng.normal(size=3), rotation=rng.normal(size=4), scale=np.full(3, size))
            for size in (0.5, 3 * sign)
        )
        node = scene.create_node(parent=old, position=(1, 2, 3), rotation=rng.normal(size=4), scale=(1, 2, 3))
        target = node.add_component(PoseTarget()).copy_from(node.transform)
        local, world = node.transform.matrix, node.transform.world_matrix
        node.set_parent(new, keep_world=True)
        assert_allclose(node.transform.world_matrix, world, atol=1e-9)
        assert_allclose(target.position, node.transform.position, atol=1e-9)
        node.set_parent(old, keep_world=True)
        node.parent = new
        assert_allclose(node.transform.world_matrix, new.transform.world_matrix @ local, atol=1e-9)
        assert (old.children, new.children) == ([], [node])


def test_refused_reparenting_changes_nothing():
    scene = Scene(Limits(max_depth=3))
    top, middle, bottom = chain(scene, "a", "b", "c")
    flat = scene.create_node(scale=(1, 0, 1))
    for node, parent, error, cause in (
        (top, top, Invalid, "cycle"),
        (top, bottom, Invalid, "cycle"),
        (top, flat, LimitExceeded, "max_depth"),
        (bottom, flat, Conflict, "zero scale"),
    ):
        with pytest.raises(error, match=cause):
            node.set_parent(parent, keep_world=True)
    assert [node.parent for node in scene] == [None, top, middle, None] and not flat.children


def test_removal_takes_the_subtree_and_its_handles():
    scene = Scene()
    top, middle, bottom = chain(scene, "a", "b", "c")
    target = bottom.add_component(PoseTarget())
    middle.remove()
    again = scene.create_node("c")
    assert list(scene) == [top, again] and not top.children and again.get_component(PoseTarget) is None
    for use in (lambda: bottom.transform.world_position, lambda: target.position.x, middle.remove):
        with pytest.raises(NotFound, match="was removed"):
            use()


def test_a_very_deep_chain_needs_no_recursion():
    scene, node = Scene(), None
    for _ in range(3000):
        node = scene.create_node(parent=node, position=(1, 0, 0))
    assert node.transform.world_position[0] == 3000
    next(iter(scene)).remove()
    assert len(scene) == 0


def test_teleport_is_in_world_space():
    scene = Scene()
    node = scene.create_node(parent=scene.create_node(position=(5, 0, 0), rotation=about("y", 90), scale=(2, 2, 2)))
    node.teleport(position=(1, 2, 3))
    node.teleport(rotation=about("x", 30))
    assert_allclose(node.transform.world_position, (1, 2, 3))
    assert angle(node.transform.world_rotation, about("x", 30)) < 1e-9


WRITERS = {
    "animation": lambda node, x: node.play({"keys": [{"time": 0, "position": (x, 0, 0)}]}),
    "network": lambda node, x: node.receive_poses({"poses": [{"time": 0, "position": (x, 0, 0)}]}),
    "kinematic": lambda node, x: setattr(node, "motion", {"type": "move_to", "position": (x, 0, 0), "duration": 0}),
    "constraint": lambda node, x: setattr(
        node, "constraint", {"type": "follow", "source": node.scene.create_node(position=(x, 0, 0))}
    ),
}


@pytest.mark.parametrize("owner", ["manual", "physics", *WRITERS])
def test_only_the_owner_is_heard_and_each_other_writer_conflicts_once(owner):
    world = PhysicsWorld()
    node = world.scene.create_node("n")
    node.transform_authority = owner
    places = {writer: x for x, writer in enumerate(WRITERS, 1)}
    for writer, x in places.items():
        WRITERS[writer](node, x)
    conflicts = of_type(world.step(5).events, "authority_conflict")
    assert node.transform.position.x == places.get(owner, 0)
    assert sorted(event.writer for event in conflicts) == sorted(WRITERS.keys() - {owner})
    assert {(event.node, event.owner, event.step) for event in conflicts} == {("n", owner, 1)}


def test_on_a_blended_node_the_writers_take_turns_at_the_target():
    world = PhysicsWorld()
    node = world.scene.create_node()
    target, node.transform_authority = node.add_component(PoseTarget()), "blended"
    for x, write in enumerate(WRITERS.values(), 1):
        write(node, x)
        assert not of_type(world.step(2).events, "authority_conflict")
        assert (target.position.x, node.transform.position.x) == (x, 0)


def test_an_unknown_authority_lists_the_seven():
    with pytest.raises(Invalid, match=r"'manual', 'animation'.*'network'"):
        Scene().create_node().transform_authority = "physical"


@pytest.mark.parametrize(("name", "advice"), [("authority", "transform_authority"), ("position", "node.transform")])
def test_a_guessed_attribute_says_where_to_look(name, advice):
    with pytest.raises(AttributeError, match=advice):
        setattr(Scene().create_node(), name, None)


def test_no_version_comes_twice_across_a_restore():
    world = PhysicsWorld()
    transform, snapshot, versions = world.scene.create_node().transform, world.snapshot(), set()
    for x in range(3):
        world.restore(snapshot)
        transform.position.x = x
        versions.add(transform.version)
    assert len(versions) == 3
