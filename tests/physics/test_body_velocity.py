"""Reading a body's velocity gives a copy, and assigning to its items writes through."""

import copy
import math
import pickle

import numpy as np
import pytest

from poseblend import Invalid, PhysicsWorld, RigidBody
from tests.support.worlds import FLOATING, body

BOTH = pytest.mark.parametrize("name", ["linear_velocity", "angular_velocity"])


@BOTH
@pytest.mark.parametrize("in_world", [True, False])
def test_assigning_to_components_changes_the_body(name, in_world):
    rigid = body(PhysicsWorld(), "ball")[1] if in_world else RigidBody()
    getattr(rigid, name)[0] = 1.5
    getattr(rigid, name).y = 2
    getattr(rigid, name)[-1] += 3
    assert getattr(rigid.spec, name) == (1.5, 2, 3)
    getattr(rigid, name)[:2] *= 2
    getattr(rigid, name).z -= np.float32(1)
    held = getattr(rigid, name)
    held[held > 3] = 0
    assert getattr(rigid.spec, name) == (3, 0, 2) == (held.x, held.y, held.z)


def test_a_component_wakes_a_body_and_moves_it_as_a_whole_write_does():
    worlds = PhysicsWorld(ground=True), PhysicsWorld(ground=True)
    first, second = (body(world, "ball", (0, 0.5, 0))[1] for world in worlds)
    for world in worlds:
        world.step(300)
    assert first.sleeping
    first.linear_velocity[0] = 1.5
    second.linear_velocity = (1.5, 0, 0)
    for world in worlds:
        world.step(30)
    assert first.position[0] > 0.3 and worlds[0].checksum() == worlds[1].checksum()


def test_what_was_read_keeps_its_value_and_writes_only_the_given_component():
    world = PhysicsWorld()
    _, ball = body(world, "ball", linear_velocity=(1, 0, 0))
    before = ball.linear_velocity
    world.step(60)
    assert isinstance(before, np.ndarray) and before.tolist() == [1, 0, 0] and repr(before) == "array([1., 0., 0.])"
    before[0] = 5
    assert before.tolist() == [5, 0, 0]
    assert ball.linear_velocity == pytest.approx([5, -9.81, 0])


@BOTH
def test_arrays_that_are_made_from_it_leave_the_body_alone(name):
    _, ball = body(PhysicsWorld(**FLOATING), "ball", **{name: (1, 2, 3)})

    def read():
        return getattr(ball, name)

    plain = [read().copy(), read() * 1, -read(), read()[:], np.array(read()), pickle.loads(pickle.dumps(read()))]
    assert {type(each) for each in plain} == {np.ndarray}
    for each in [*plain, copy.copy(read()), copy.deepcopy(read()), read().reshape(3), read().astype(float)]:
        each[0] = 9
    scaled = read()
    scaled *= 2
    assert read().tolist() == [1, 2, 3]
    assert {type(each) for each in (read().sum(), read() @ read(), read()[0], np.linalg.norm(read()))} == {np.float64}


@pytest.mark.parametrize("bad", [math.nan, math.inf, "1", None, (1, 2)])
def test_a_bad_component_is_refused_and_changes_nothing(bad):
    _, ball = body(PhysicsWorld(), "ball", linear_velocity=(1, 2, 3))
    held = ball.linear_velocity
    with pytest.raises(Invalid, match="linear_velocity"):
        held[0] = bad
    assert held.tolist() == ball.linear_velocity.tolist() == [1, 2, 3]
