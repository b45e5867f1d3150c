import pytest
from numpy.testing import assert_allclose

from poseblend import Invalid, PhysicsWorld, PoseTarget, Scene
from tests.support.worlds import about, angle, trace

REST = [0, 0, 0], [0, 0, 0, 1], [1, 1, 1]


def pose(target, prefix=""):
    return tuple(list(getattr(target, prefix + part)) for part in ("position", "rotation", "scale"))


@pytest.fixture(params=["loose", "attached"])
def target(request):
    return PoseTarget() if request.param == "loose" else Scene().create_node().add_component(PoseTarget())


def test_it_starts_at_rest_with_that_history(target):
    assert pose(target) == pose(target, "previous_") == REST
    assert (target.version, target.type_name) == (0, "pose-target")


def test_every_change_raises_the_version_and_leaves_the_history(target):
    for change in (
        lambda: target.position.set(0, 2, 0),
        lambda: setattr(target.position, "x", 5),
        lambda: setattr(target, "rotation", about("y", 90)),
        lambda: target.scale.set((2, 2, 2)),
        target.mark_dirty,
    ):
        before = target.version
        change()
        assert target.version == before + 1
    assert target.position == (5, 2, 0) and pose(target, "previous_") == REST


def test_capturing_shifts_the_history_and_is_no_change(target):
    version = target.set((1, 2, 3), about("x", 40), (2, 3, 4)).version
    target.capture_previous()
    assert pose(target, "previous_") == pose(target) != REST
    assert target.version == version
    with pytest.raises(Invalid, match="capture_previous"):
        target.previous_position.x = 1


def test_copy_from_seeds_the_history_and_keeps_no_link(target):
    transform = Scene().create_node(position=(1, 2, 3), rotation=about("z", 20), scale=(2, 1, 1)).transform
    expected = pose(transform)
    assert target.copy_from(transform) is target
    transform.position.x = 9
    assert pose(target) == pose(target, "previous_") == expected
    assert target.version == 3
    with pytest.raises(Invalid, match=r"node\.transform"):
        target.copy_from(Scene().create_node())


def test_it_keeps_its_values_from_host_to_host():
    scene, target = Scene(), PoseTarget(position=(1, 2, 3))
    first, second, position = scene.create_node(), scene.create_node(), target.position
    assert target.host is None and first.add_component(target).host is first
    position.x = 4
    assert first.remove_component(PoseTarget) is target and target.host is None
    position.y = 5
    assert second.add_component(target).position == (4, 5, 3)
    assert pose(first.add_component(PoseTarget())) == REST


def test_a_glide_is_linear_and_a_write_ends_it():
    world = PhysicsWorld()
    target = world.scene.create_node().add_component(PoseTarget())
    target.set(position=(6, 0, 0), duration=1)
    target.set(rotation=about("y", 60), duration=1)
    assert_allclose(trace(world, 3, lambda: target.position.x), (0.1, 0.2, 0.3))
    assert angle(target.rotation, about("y", 3)) < 1e-9
    assert target.previous_position.x == pytest.approx(0.2)
    target.position.x = 1
    assert trace(world, 2, lambda: target.position.x).tolist() == [1, 1]
