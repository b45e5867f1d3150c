"""Forces and impulses on bones, blows with a sword, and blasts."""

import numpy as np
import pytest

from poseblend import PhysicsWorld, PoseblendError, apply_commands
from tests.support.characters import ON_THE_SPOT, centre_of_mass, character
from tests.support.loads import at, run, swing
from tests.support.worlds import FLOATING, ball, body, box, of_type


def adrift(**world):
    world, actor = character(world=PhysicsWorld(**FLOATING, **world), id="hero", clip=None, ragdoll={"mass": 70})
    actor.fall()
    return world, actor


def velocity(actor):
    before = centre_of_mass(actor)
    actor.world.step()
    return (centre_of_mass(actor) - before) / actor.world.dt


@pytest.mark.parametrize("settings", [{"dt": 1 / 30}, {"substeps": 3}, {"dt": 1 / 240}])
def test_forces_and_impulses_on_bones_give_their_momentum(settings):
    world, actor = adrift(**settings)
    hand, foot = actor.bone("left_hand"), actor.bone("right_foot").id
    commands = [
        {"op": "force", "node": hand.id, "force": [200, 0, 0], "duration": 0.35},
        {"op": "force", "node": hand.id, "force": [0, 100, 0], "point": at(hand).tolist(), "duration": 0.35},
        {"op": "impulse", "node": foot, "impulse": [0, 0, 14]},
    ]
    apply_commands(world, commands)
    run(world, 0.6)
    assert np.allclose(velocity(actor), (1, 0.5, 0.2), atol=0.005)


def test_a_torque_and_an_angular_impulse_turn_it_and_do_not_move_it():
    for push in (
        {"op": "force", "torque": [0, 5, 0], "duration": 0.2},
        {"op": "impulse", "angular_impulse": [0, 1, 0]},
    ):
        world, actor = adrift()
        apply_commands(world, [{"node": actor.bone("hips").id, **push}])
        run(world, 0.4)
        assert actor.bone("hips").transform.world_rotation[1] > 0.03 and np.allclose(velocity(actor), 0, atol=1e-6)


@pytest.mark.parametrize("rate", [30, 60, 240])
@pytest.mark.parametrize(("force", "state"), [(300, "animated"), (900, "fallen")])
def test_a_force_moves_the_arm_of_one_that_stands_and_a_strong_one_pulls_it_over(rate, force, state):
    world, actor = character(world=PhysicsWorld(ground=True, dt=1 / rate), clip="idle")
    start = at(actor.bone("left_hand"))
    actor.apply_force("left_hand", (force, 0, 0), duration=1)
    run(world, 1)
    assert at(actor.bone("left_hand"))[0] > start[0] + 0.2 and actor.state == state
    run(world, 1)
    assert (np.linalg.norm(at(actor.bone("left_hand")) - start) < 0.05) == (state == "animated")


def test_a_force_wakes_one_that_sleeps():
    world, actor = character()
    actor.fall()
    run(world, 5)
    start = centre_of_mass(actor)
    actor.apply_force("hips", (900, 0, 0), duration=1)
    run(world, 1)
    assert centre_of_mass(actor)[0] > start[0] + 1


def test_a_bad_force_is_refused():
    _, actor = character()
    for fields, cause in (({"force": (1e9, 0, 0)}, "smaller"), ({"point": (50, 0, 0)}, "world space")):
        with pytest.raises(PoseblendError, match=cause):
            actor.apply_force("head", **fields)


@pytest.mark.parametrize("rate", [30, 60, 240])
@pytest.mark.parametrize(("riding", "ragdoll"), [(False, {}), (True, {}), (True, None)])
def test_a_sword_staggers_its_victim_and_does_not_throw_it(rate, riding, ragdoll):
    world = PhysicsWorld(ground=True, dt=1 / rate)
    actor = world.add_actor("mannequin", height=1.75, ragdoll=ragdoll)
    _, victim = character(world=world, ragdoll=ON_THE_SPOT, id="victim", clip=None, position=(-0.35, 0, 1.05))
    start, events = centre_of_mass(victim), swing(actor, riding)
    events += world.step(rate // 4).events
    blow = np.linalg.norm(sum(np.array(hit.impulse) for hit in of_type(events, "hit") if hit.actor == "victim"))
    assert 15 < blow < 80  # 1.2 kg and an arm at 15 m/s.
    run(world, 0.5)
    assert victim.state != "fallen" and np.linalg.norm(centre_of_mass(victim) - start) < 0.2


@pytest.mark.parametrize("riding", [False, True])
@pytest.mark.parametrize(("mass", "slowest", "fastest"), [(200, 0.05, 0.5), (0.1, 8, 35)])
def test_a_sword_barely_moves_a_heavy_ball_and_sends_a_light_one_flying(riding, mass, slowest, fastest):
    world, actor = character(world=PhysicsWorld(**FLOATING), clip=None)
    place = np.add(at(actor.bone("right_upper_arm")), (0, -0.15, 1.1))
    _, target = body(world, "ball", place, colliders=ball(0.2), mass=mass)
    swing(actor, riding)
    assert slowest < np.linalg.norm(target.linear_velocity) < fastest


@pytest.mark.parametrize("speed", [0, 1.5])
def test_a_tray_on_a_hand_still_carries_a_load(speed):
    world, actor = character(clip=None)
    actor.node.transform_authority, actor.node.motion = "kinematic", {"type": "velocity", "linear": (0, 0, speed)}
    place = np.add(at(actor.bone("right_hand")), (-0.6, 0, 0))
    tray, _ = body(world, "tray", place, "kinematic-position", "manual", colliders=box(0.6, 0.1, 3))
    tray.set_parent(actor.bone("right_hand"), keep_world=True)
    load, _ = body(world, "load", np.add(place, (0, 0.3, 0)), colliders=box(0.2, 0.2, 0.2), mass=50)
    run(world, 1)
    assert at(load)[1] == pytest.approx(place[1] + 0.15, abs=0.01)


def test_a_blast_fades_with_distance_and_holds_light_things_to_a_sane_speed():
    world = PhysicsWorld(**FLOATING)
    places = {"near": (1.5, 0, 0), "far": (0, 0, -3.5), "clipped": (0, -4.4, 0), "beyond": (-4.6, 0, 0)}
    bodies = [body(world, name, place, mass=20)[1] for name, place in places.items()]
    bodies.append(body(world, "pebble", (0, 2.005, 0), colliders=ball(0.005), mass=0.001)[1])
    bodies.append(body(world, "lift", (0, 0, 2), "kinematic-velocity")[1])
    world.blast((0, 0, 0), 200, 4)
    world.step()
    wanted = [(7.5, 0, 0), (0, 0, -2.5), (0, -0.25, 0), (0, 0, 0), (0, 12.5, 0), (0, 0, 0)]
    assert np.allclose([each.linear_velocity for each in bodies], wanted, atol=1e-3)


def test_a_blast_wakes_a_crate_and_lifts_one_at_its_very_centre():
    world = PhysicsWorld(ground=True)
    node, crate = body(world, "crate", (0, 0.5, 0), colliders=box(), mass=50)
    run(world, 4)
    assert crate.sleeping
    world.blast(crate.center_of_mass, 250, 3)
    run(world, 0.5)
    assert at(node)[1] > 1.5


def test_a_character_gets_a_blast_once_and_not_once_for_each_limb():
    world, actor = adrift()
    world.blast(centre_of_mass(actor) - (0, 0, 10), 280, 20)
    (hit,) = of_type(world.step().events, "hit")
    assert np.allclose(velocity(actor), (0, 0, 2), atol=0.04) and np.allclose(hit.impulse, (0, 0, 140), atol=3)


def test_characters_fall_stagger_or_are_left_alone_by_their_distance_from_a_blast():
    world = PhysicsWorld(ground=True)
    actors = [character(world=world, clip="idle", position=place)[1] for place in ((1, 0, 0), (0, 0, 4), (-6, 0, 0))]
    apply_commands(world, [{"op": "blast", "center": [0, 0.3, 0], "impulse": 500, "radius": 5}])
    run(world, 0.6)
    assert [actor.state for actor in actors] == ["fallen", "reacting", "animated"]
    assert centre_of_mass(actors[0])[0] > 3


@pytest.mark.parametrize("fields", [{"radius": 0}, {"impulse": -1}, {"impulse": (0, 1, 0)}, {"center": (0, np.nan, 0)}])
def test_a_bad_blast_is_refused(fields):
    with pytest.raises(PoseblendError, match=next(iter(fields))):
        PhysicsWorld().blast(**{"center": (0, 0, 0), "impulse": 1, "radius": 1} | fields)
