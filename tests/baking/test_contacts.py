"""`contact` and `contact_force`, against Newton's laws."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import BallJoint, Collider, HeightField, PhysicsWorld
from tests.support.characters import character
from tests.support.takes import record
from tests.support.worlds import G, about, body, box


def recorded(world, steps, script=None, **options):
    return record(world, steps, lambda: 0, script)[0].arrays(**options)


def unexplained(arrays, given=(0, 0, 0)):
    """The change of momentum that contacts, gravity and a given impulse leave over, in N·s."""
    mass, velocity = arrays["mass"].sum(), arrays["center_of_mass_velocity"][:, 0]
    impulse = arrays["contact_force"][1:].sum(axis=(0, 1)) / arrays["fps"] - (0, mass * G * arrays["time"][-1], 0)
    return np.linalg.norm(mass * (velocity[-1] - velocity[0]) - impulse - given)


def on_feet(arrays):
    return [arrays["contact_force"][:, arrays["role"] == f"{side}_foot"][:, 0] for side in ("left", "right")]


@pytest.mark.parametrize("options", [{}, {"dt": 1 / 30}, {"substeps": 3}])
@pytest.mark.parametrize("speed", [0.7, 5])
def test_contacts_take_up_a_hit_to_within_a_twentieth_of_it(speed, options):
    world, actor = character(world=PhysicsWorld(ground=True, **options), clip="idle")
    push = speed * actor.ragdoll.mass * np.array([0.6, 0, -0.8])
    arrays = recorded(world, round(4 / world.dt), {10: lambda: actor.hit("chest", push)})
    assert (actor.state == "fallen") == (speed == 5) and unexplained(arrays, push) < 0.05 * np.linalg.norm(push)
    assert not arrays["contact_force"][~arrays["contact"]].any()


@pytest.mark.parametrize("fps", [None, 24, 100])
def test_a_fall_and_a_get_up_add_up_at_any_rate_of_frames(fps):
    world, actor = character(clip="run", ragdoll={"auto_get_up": True})
    arrays = recorded(world, 540, {20: actor.fall}, fps=fps)
    assert actor.state == "animated" and unexplained(arrays) < 0.01 * actor.ragdoll.mass * G * 9
    rising = arrays["state_names"][arrays["state"][:, 0]] == "getting_up"
    assert arrays["contact_force"][rising][:, arrays["role"] == "left_hand", 1].max() > 0.1 * actor.ragdoll.mass * G


def test_a_body_slides_against_its_friction_and_then_rests_with_its_weight():
    world, actor = character(clip="idle", ragdoll={"friction": 0.2})
    mass = actor.ragdoll.mass
    arrays = recorded(world, 420, {2: lambda: actor.hit("hips", (6 * mass, 0, 0))})
    total = arrays["contact_force"].sum(axis=1)
    sliding = total[80:120].sum(axis=0)
    assert -sliding[0] / sliding[1] == pytest.approx(0.2, rel=0.1)
    assert_allclose(total[-1], (0, mass * G, 0), atol=0.01 * mass * G)


@pytest.mark.parametrize("name", ["mannequin", "knight", "library", "robot"])
def test_an_undisturbed_walker_on_a_table_bears_its_weight_on_the_feet_that_are_down(name):
    world, actor = character(name, position=(0, 1, 0), clip="walk", clip_from="mannequin")
    body(world, "table", (0, 0.5, 0), "static", colliders=box(20, 1, 20))
    arrays, weight = recorded(world, 150), actor.ragdoll.mass * G
    left, right = (each[:, 1] / weight for each in on_feet(arrays))
    assert 0.4 < (left > 0).mean() < 0.8 and 0.4 < (right > 0).mean() < 0.8 and min(left.min(), right.min()) == 0
    assert (left + right).min() > 0.2 and (left + right).max() < 1.8
    assert (left + right).mean() == pytest.approx(1, abs=0.02) and unexplained(arrays) < 0.01 * weight * 2.5


def test_a_runner_has_no_force_in_flight_and_more_than_its_weight_in_between():
    world, actor = character(clip="run")
    arrays, weight = recorded(world, 150), actor.ragdoll.mass * G
    lift = sum(on_feet(arrays))[:, 1] / weight
    assert 0.1 < (lift == 0).mean() < 0.6 and 1.5 < lift.max() < 4 and unexplained(arrays) < 0.02 * weight * 2.5


@pytest.mark.parametrize("ground", ["ramp", "field", "lift"])
def test_a_steered_character_stands_on_what_is_there(ground):
    world = PhysicsWorld()
    shapes = [Collider(shape=HeightField(heights=np.random.default_rng(0).uniform(0.4, 0.5, (9, 9)), size=(9, 9)))]
    _, floor = body(
        world, "floor", (0, -0.5, 0), "kinematic-velocity" if ground == "lift" else "static",
        rotation=about("x", -20 * (ground == "ramp")), colliders=shapes if ground == "field" else box(9, 1, 9),
    )  # fmt: skip
    _, actor = character(world=world, clip="idle", position=(0, 0.04, 0), controller={})
    world.step(30)

    def speed_up():
        floor.linear_velocity = (0, floor.linear_velocity[1] + 2 * world.dt, 0)

    arrays = recorded(world, 60, dict.fromkeys(range(60), speed_up) if ground == "lift" else None)
    assert arrays["contact"][:, np.char.endswith(arrays["role"], "foot")].all()
    lift = sum(on_feet(arrays))[15:-10, 1].mean()
    assert lift == pytest.approx(actor.ragdoll.mass * (G + 2 * (ground == "lift")), rel=0.02)


def test_the_forces_add_up_when_a_pin_drags_a_runner_against_a_bar():
    world, actor = character(clip="run", ragdoll={"reflexes": {"step": False}})
    body(world, "bar", (0, 0.5, 2.6), "static", colliders=box(3, 0.06, 0.06))
    actor.blend(physics_weight=1)
    arrays = recorded(world, 180)
    assert arrays["contact_force"][..., 2].min() < -1000 and unexplained(arrays) < 0.02 * actor.ragdoll.mass * G * 3


def test_nothing_bears_a_character_that_walks_on_air():
    arrays = recorded(character(position=(0, 2, 0))[0], 30)
    assert not arrays["contact"].any() and not arrays["contact_force"].any()


def test_feet_resist_a_force_and_carry_what_a_hand_holds():
    world, actor = character(clip="idle")
    hand = actor.bone("right_hand")
    load, _ = body(world, "load", hand.transform.world_position - (0, 0.2, 0), mass=5, colliders=box(0.1, 0.1, 0.1))
    world.add_joint(BallJoint(a=hand, b=load, anchor=hand.transform.world_position))
    world.step(60)
    arrays = recorded(world, 60, dict.fromkeys(range(60), lambda: actor.apply_force("chest", (40, 0, 0))))
    assert_allclose(sum(on_feet(arrays))[30:].mean(axis=0), (-40, (actor.ragdoll.mass + 5) * G, 0), atol=8)


def test_two_that_collide_in_the_air_get_opposite_forces():
    world = PhysicsWorld(gravity=(0, 0, 0))
    first, second = (character(world=world, position=(0, 0, z), clip="idle")[1] for z in (0, 1))
    first.hit("hips", (0, 0, 300))
    second.fall()
    arrays = recorded(world, 40)
    one, other = (arrays["contact_force"][:, arrays["owner"] == owner].sum(axis=1) for owner in range(2))
    assert_allclose(one, -other, atol=0.01)
    gained = second.ragdoll.mass * arrays["center_of_mass_velocity"][-1, 1, 2]
    assert gained > 50 and other[1:, 2].sum() * world.dt == pytest.approx(gained, rel=0.05)
