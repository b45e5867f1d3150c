"""Ragdolls in crowds, at speed, under other gravity and with odd clips, at default settings."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from poseblend import Collider, HeightField, Mesh, PhysicsWorld
from tests.support.characters import capsules, centre_of_mass, character, masses, past_limits
from tests.support.rigs import ROOT
from tests.support.worlds import DT, G, about, ball, body, box, of_type, step_until, trace


def clearance(actor, normal):
    """The least height of its capsules along a direction."""
    starts, ends, radii = capsules(actor)
    return (np.minimum(starts @ normal, ends @ normal) - radii).min()


@pytest.mark.parametrize("seed", range(12))
def test_two_that_fall_side_by_side_both_get_up(seed):
    random, world = np.random.default_rng(seed), PhysicsWorld(ground=True)
    pair = [
        world.add_actor("mannequin", clip=[None, "walk"][seed % 2], position=(x, 0, 0), ragdoll={"auto_get_up": True})
        for x in (0, random.uniform(0.6, 1.3))
    ]
    world.step(5)
    for actor, heading in zip(pair, random.uniform(0, 2 * np.pi) + random.normal(0, 0.5, 2), strict=True):
        actor.hit("chest", (400 * np.cos(heading), 0, 400 * np.sin(heading)))
    assert {event.actor for event in of_type(world.step(1200).events, "got_up")} == {actor.id for actor in pair}


@pytest.mark.parametrize(("mass", "speed"), [(20, 15), (2, 10), (5, 30)])
def test_hit_events_carry_the_momentum_that_a_ball_loses(mass, speed):
    world, _ = character(clip=None)
    _, shot = body(
        world, "ball", (0, 1.3, 2), colliders=ball(0.15), mass=mass, gravity_scale=0, linear_velocity=(0, 0, -speed)
    )
    hits = of_type(world.step(70).events, "hit")
    lost = mass * (np.array((0, 0, -speed)) - shot.linear_velocity)
    assert np.linalg.norm(np.sum([hit.impulse for hit in hits], axis=0) - lost) < 0.1 * np.linalg.norm(lost)


def test_collision_events_carry_the_whole_impulse_of_a_fall():
    world, actor = character(clip=None, position=(0, 3, 0), ragdoll={"report_contacts": True})
    actor.fall()
    events = []
    while not of_type(events, "settled"):
        events += world.step().events
        assert events == [] or events[-1].step < 600
    # From rest to rest, the floor has given all that gravity did.
    steps = events[-1].step
    events += world.step(30).events
    given = sum(
        event.impulse for event in events if event.type.startswith("collision_") and "@ground" in (event.a, event.b)
    )
    assert given == pytest.approx(actor.ragdoll.mass * G * steps * DT, rel=0.1)


def test_a_character_that_collapses_for_want_of_a_pin_has_fallen():
    world, actor = character()
    world.step(20)
    actor.blend(physics_weight=1, pin=0)
    step_until(world, "fell", 3)
    step_until(world, "settled", 6)
    actor.blend(pin=1)
    actor.get_up()
    step_until(world, "got_up", 6)
    assert centre_of_mass(actor)[1] > 0.8


def quad(*corners):
    return [Collider(shape=Mesh(vertices=corners, triangles=[(0, 1, 2), (0, 2, 3)]))]


OBSTACLES = {  # Each is 3 m from the origin: its place, its colliders and its normal.
    "mesh wall": ((0, 0, -3), quad((-90, -1, 0), (90, -1, 0), (90, 90, 0), (-90, 90, 0)), (0, 0, 1)),
    "thin wall": ((0, 0, -3.01), box(180, 180, 0.02), (0, 0, 1)),
    "mesh floor": ((0, -3, 0), quad((-90, 0, -90), (-90, 0, 90), (90, 0, 90), (90, 0, -90)), (0, 1, 0)),
    "terrain": ((0, -3, 0), [Collider(shape=HeightField(heights=np.zeros((60, 60)), size=(30, 30)))], (0, 1, 0)),
}


@pytest.mark.parametrize("speed", [10, 50, 100])
@pytest.mark.parametrize("obstacle", OBSTACLES)
def test_a_thrown_ragdoll_stays_on_its_side(obstacle, speed):
    place, colliders, normal = OBSTACLES[obstacle]
    for seed in range(3):
        world = PhysicsWorld(ground="wall" in obstacle)
        body(world, "obstacle", place, "static", colliders=colliders)
        turn = Rotation.random(random_state=seed).as_quat()
        _, actor = character(world=world, clip="run", start=seed / 10, position=(0, 1.5, 0.13 * seed), rotation=turn)
        actor.fall()
        for limb, mass in zip(actor.ragdoll.bodies, masses(actor), strict=True):
            actor.hit(limb.bone, np.multiply(normal, -speed * mass))
        distances = 3 + trace(world, 60, lambda actor=actor: clearance(actor, normal))
        assert -0.03 < distances.min() < 0.03


@pytest.mark.parametrize("wait", [0, 16, 30])
@pytest.mark.parametrize("impulse", [(0, 0, 300), (-300, 0, 0)])
def test_a_limb_that_its_clip_scales_to_nothing_does_not_throw_the_body(wait, impulse):
    def top_speed(file, clip):
        world = PhysicsWorld(ground=True)
        actor = world.add_actor(ROOT / "tests" / "fixtures" / file, clip=clip, ragdoll={})
        world.step(wait)
        actor.hit("chest", impulse)
        path = trace(world, 120, lambda: actor.bone("hips").transform.world_position)
        return np.linalg.norm(np.diff(path, axis=0), axis=1).max() / DT

    assert top_speed("zero_scale_arm.glb", 0) == pytest.approx(top_speed("control_person.glb", None), rel=0.25)


@pytest.mark.parametrize("turn", [about("x", 90), about("z", 90), about("z", 180), about("x", 37)])
def test_a_fall_and_a_get_up_are_the_same_whichever_way_is_down(turn):
    def fall(rotation):
        up = Rotation.from_quat(rotation).apply((0, 1, 0))
        world = PhysicsWorld(gravity=-G * up)
        body(world, "floor", -up / 2, "static", rotation=rotation, colliders=box(50, 1, 50, friction=1))
        _, actor = character(world=world, rotation=rotation, ragdoll={"auto_get_up": True})
        world.step(10)
        actor.fall()
        lowest, height = trace(world, 500, lambda: (clearance(actor, up), centre_of_mass(actor) @ up)).T
        assert actor.state == "animated"
        return lowest.min(), height.min(), height[-60:].mean()

    assert fall(turn) == pytest.approx(fall(about("x", 0)), abs=0.02)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("name", ["robot", "fox"])
def test_joints_stay_near_their_limits_in_a_hard_fall_and_end_inside_them(name, seed):
    world, actor = character(name)
    world.step(20 + 7 * seed)
    direction = Rotation.random(random_state=seed).apply((1, 0, 0)) * (1, 0.3, 1)
    actor.hit("hips", (5.7 + seed % 3 * 2) * actor.ragdoll.mass * direction / np.linalg.norm(direction))
    world.step(12)  # The clip itself may be past a limit.
    degrees = trace(world, 320, lambda: past_limits(actor))
    assert degrees.max() < 10 and degrees[-1] <= 0
