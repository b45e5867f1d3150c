"""A humanoid that is knocked down breaks its fall. `benchmarks/falling.py` has the whole sweep."""

import numpy as np
import pytest

from poseblend import Invalid, PhysicsWorld
from poseblend.commands.apply import apply
from poseblend.commands.command import parse_commands
from tests.support.characters import centre_of_mass, character, lowest, past_limits
from tests.support.falls import knock, standing, watch_fall
from tests.support.levels import block
from tests.support.rigs import rig
from tests.support.worlds import DT, G, step_until, trace

LIMP = {"reflexes": {"protect": False}}
LIBRARY = "AnimationLibrary_Godot_Standard.gltf"


def knocked(name="mannequin", degrees=0, dt=DT, **options):
    actor = standing(rig(name), PhysicsWorld(ground=True, dt=dt), **options)
    actor.world.step(round(0.3 / dt))
    knock(actor, degrees)
    return actor


def at(actor, role):
    return np.array(actor.bone(role).transform.world_position)


@pytest.mark.parametrize("name", ["mannequin", LIBRARY, "CesiumMan.glb"])
def test_it_lands_on_its_arms_and_spares_its_head(name):
    falls = {degrees: watch_fall(knocked(name, degrees)) for degrees in range(0, 360, 45)}
    assert all(falls[degrees].arm_first for degrees in (0, 45, 90, 270, 315))
    assert np.median([fall.head_speed for fall in falls.values()]) < 1.5
    assert not any(fall.bridged for fall in falls.values())
    assert max(fall.seconds for fall in falls.values()) < 4.5


@pytest.mark.parametrize(("dt", "clip"), [(1 / 30, "idle"), (1 / 240, "idle"), (DT, "walk"), (DT, "run")])
def test_it_does_so_at_any_step_size_and_on_the_move(dt, clip):
    falls = [watch_fall(knocked(degrees=degrees, dt=dt, clip=clip), limit=2.0) for degrees in (45, 180, 270)]
    assert falls[0].arm_first and falls[2].arm_first
    assert np.median([fall.head_speed for fall in falls]) < 1.5


@pytest.mark.parametrize("name", ["Knight.glb", "kenney_platformer.glb"])
def test_a_cartoon_falls_without_exploding(name):
    actor = knocked(name, 135, dt=1 / 30)
    fall = watch_fall(actor)
    assert fall.fastest < 12 and fall.seconds < 5
    assert past_limits(actor) < 5 and lowest(actor) > -0.01


def test_without_the_reflex_a_knock_down_is_a_faint():
    limp, fainted = knocked(ragdoll=LIMP), knocked()
    fainted.fall()
    fall = watch_fall(limp)
    assert fall.head_speed > 4
    np.testing.assert_array_equal(watch_fall(fainted).poses, fall.poses)


def test_a_fall_can_be_asked_to_protect():
    heads = []
    for protect in (False, True):
        actor = standing(rig("mannequin"), clip="run", ragdoll=LIMP)
        actor.world.step(20)
        actor.fall(protect=protect)
        heads.append(watch_fall(actor).head_speed)
    assert heads[1] < 1.5 < heads[0]
    with pytest.raises(Invalid, match="protect"):
        actor.fall("yes")


def test_only_muscles_act_so_in_the_air_it_flies_as_a_stone():
    actor = knocked(position=(0, 30, 0))
    path = trace(actor.world, 90, lambda: centre_of_mass(actor))
    np.testing.assert_allclose(np.diff(path, 2, axis=0) / DT**2, [(0, -G, 0)] * 88, atol=0.01)


def test_in_a_long_drop_its_arms_go_out_and_its_feet_stay_under_it():
    actor = standing(rig("mannequin"), position=(0, 12, 0))
    hanging = np.linalg.norm(at(actor, "left_hand") - at(actor, "right_hand"))
    actor.fall(protect=True)
    actor.world.step(45)
    assert np.linalg.norm(at(actor, "left_hand") - at(actor, "right_hand")) > hanging + 0.4
    assert at(actor, "left_foot")[1] < at(actor, "hips")[1] - 0.5


def test_its_hands_meet_a_wall_before_its_head():
    world = PhysicsWorld(ground=True)
    block(world, "wall", (0, 1.5, 1.5), (6, 3, 0.2))
    actor = standing(rig("mannequin"), world, ragdoll={"report_contacts": True})
    world.step(10)
    knock(actor, 0)
    touched = [each for each in world.step(60).events if each.type == "collision_start" and "wall" in str(each)]
    assert "hand" in str(touched[0])


def test_it_reaches_for_the_floor_that_is_there():
    """Over a pit its arms are still held out, when on a floor they would be reaching."""
    spans = []
    for floor in (20, 0):
        world = PhysicsWorld()
        block(world, "ledge", (0, 19.5, -0.7), (4, 1, 2))
        block(world, "floor", (0, floor - 0.5, 0), (20, 1, 20))
        actor = standing(rig("mannequin"), world, position=(0, 20, 0))
        knock(actor, 0, 300)
        world.step(27)
        spans.append(abs(at(actor, "left_hand")[0] - at(actor, "right_hand")[0]))
    assert spans[1] > spans[0] + 0.2


def test_a_limp_arm_stays_limp():
    actor = standing(rig("mannequin"))
    actor.blend("left_upper_arm", strength=0)
    knock(actor, 0)
    actor.world.step(15)
    assert at(actor, "right_hand")[2] > at(actor, "left_hand")[2] + 0.3


@pytest.mark.parametrize("seed", range(6))
def test_a_faint_does_not_end_bridged_over_its_shins(seed):
    actor = standing(rig(("mannequin", LIBRARY)[seed % 2]))
    actor.world.step(6 + 17 * seed)
    actor.fall()
    fall = watch_fall(actor)
    assert not fall.bridged and fall.seconds < 4.5


def test_it_relaxes_sleeps_and_gets_up():
    actor = knocked(degrees=200)
    step_until(actor.world, "settled", 5)
    actor.world.step(30)
    before = actor.poses()
    actor.world.step(30)
    np.testing.assert_array_equal(actor.poses(), before)
    actor.get_up()
    step_until(actor.world, "got_up", 7)


def test_an_animal_is_limp():
    poses = []
    for protect in (False, True):
        world, fox = character("fox")
        fox.fall(protect=protect)
        world.step(40)
        poses.append(fox.poses())
    np.testing.assert_array_equal(*poses)


@pytest.mark.parametrize("steps", [0, 12, 50])
def test_a_snapshot_in_mid_fall_goes_on_bit_for_bit(steps):
    world = knocked(degrees=70, ragdoll={"reflexes": {"clutch": True}}).world
    for _ in range(steps):
        world.step()
    twin = PhysicsWorld.from_snapshot(world.snapshot())
    assert world.step(60).events == twin.step(60).events
    assert world.checksum() == twin.checksum()


def test_its_bodies_can_be_changed_in_mid_fall():
    whole = standing(rig("mannequin")).ragdoll.bodies
    actor = knocked(ragdoll={"bodies": whole[:-2]})
    actor.world.step(10)
    actor.update_ragdoll(bodies=whole)
    fall = watch_fall(actor)
    assert fall.arm_first and fall.head_speed < 1.5 and fall.seconds < 4.5


def test_the_command_takes_the_same_option():
    called, commanded = (standing(rig("mannequin"), id="hero") for _ in range(2))
    called.fall(protect=True)
    apply(commanded.world, parse_commands([{"op": "fall", "actor": "hero", "protect": True}]), rig, 0)
    np.testing.assert_array_equal(watch_fall(called, limit=0.5).poses, watch_fall(commanded, limit=0.5).poses)


@pytest.mark.parametrize("steps", [12, 30, 72])
def test_one_that_faints_onto_its_knees_and_over_backward_gets_its_legs_out(steps):
    world = PhysicsWorld(ground=True)
    actor = world.add_actor(rig("ue_mannequiny.glb"), clip="idle", height=1.75, ragdoll={})
    world.step(steps)
    actor.fall()
    fall = watch_fall(actor)
    assert not fall.bridged and fall.seconds < 5
    assert actor.bone("hips").transform.world_position[1] < 0.2
