"""Joints on the bones of ragdolls."""

import numpy as np
import pytest

from poseblend import BallJoint, FixedJoint, PhysicsWorld, PoseblendError, Snapshot, apply_commands
from tests.support.characters import centre_of_mass, character, lowest, past_limits
from tests.support.loads import at, give_sword, grab, hand, move, run
from tests.support.worlds import FLOATING, G, about, angle, body, box, of_type, step_until, trace

CASES = [("mannequin", 30), ("mannequin", 60), ("mannequin", 240), ("knight", 60), ("fox", 30), ("fox", 120)]


def lying(name="mannequin", rate=60, **options):
    world, actor = character(name, PhysicsWorld(ground=True, dt=1 / rate), **options)
    actor.fall()
    step_until(world, "settled", 8)
    return world, actor


def hanging(name="mannequin", rate=60, **options):
    world, actor = character(name, PhysicsWorld(dt=1 / rate), **options)
    actor.fall()
    return world, actor


@pytest.mark.parametrize(("name", "rate"), CASES)
def test_a_dragged_body_keeps_its_hand_in_the_grip_and_pulls_back_with_its_friction(name, rate):
    world, actor = lying(name, rate, ragdoll={"auto_get_up": True, "friction": 0.5})
    held = hand(actor)
    grip, joint = grab(world, held)

    def read():
        return np.linalg.norm(at(held) - at(grip)), world.joint(joint).force

    stages = ((0, 0.8), (0.5 * actor.height, 0.4), (0, 1.6))  # Along the floor at first, and then by a raised hand.
    gaps, forces = np.concatenate([move(world, grip, (2, rise, 0), seconds, read) for rise, seconds in stages]).T
    assert gaps.max() < 0.003 and lowest(actor) > -0.02 and past_limits(actor) < 5
    # Less if the grip also lifts it, and more if it presses it down.
    assert 0.85 < forces[-rate:].mean() / (0.5 * actor.ragdoll.mass * G) < 1.5
    assert "got_up" not in run(world, 2.5) and actor.state == "fallen"
    world.remove_joint(joint)
    step_until(world, "got_up", 8)


@pytest.mark.parametrize(("name", "rate"), CASES)
def test_a_body_that_hangs_by_a_foot_comes_to_rest_and_pulls_with_its_weight(name, rate):
    world, actor = hanging(name, rate, ragdoll={"auto_get_up": True})
    foot = actor.bone([each.bone for each in actor.ragdoll.bodies if each.foot][-1])
    hook, joint = at(foot), world.add_joint(BallJoint(a=foot))
    step_until(world, "settled", 10)
    run(world, 1.5)
    assert world.joint(joint).force == pytest.approx(actor.ragdoll.mass * G, rel=0.01)
    assert np.linalg.norm(at(foot) - hook) < 0.003 and actor.state == "fallen"
    assert np.linalg.norm((centre_of_mass(actor) - hook)[::2]) < 0.03


def test_a_fixed_joint_bears_the_moment_of_the_weight():
    world, actor = hanging()
    anchor = at(actor.bone("chest")) + np.array([0, 0, 0.5])
    joint = world.add_joint(FixedJoint(a=actor.bone("chest"), anchor=anchor))
    run(world, 5)
    arm = np.linalg.norm((centre_of_mass(actor) - anchor)[::2])
    assert world.joint(joint).torque == pytest.approx(actor.ragdoll.mass * G * arm, rel=0.01)


@pytest.mark.parametrize(
    ("fields", "position"),
    [
        ({"type": "slider", "limits": (-0.4, 0)}, -0.4),
        ({"type": "hinge", "motor": {"speed": 2, "target": 2.5}}, 2.5),
        ({"type": "spring", "stiffness": 2000, "damping": 400}, 70 * G / 2000),
    ],
)
def test_each_type_of_joint_does_its_job_on_a_bone(fields, position):
    world, actor = hanging(ragdoll={"mass": 70})
    joint = world.add_joint({"a": actor.bone("head"), **fields})
    run(world, 5)
    assert world.joint(joint).position == pytest.approx(position, abs=0.01)


def test_a_rope_of_light_links_bears_the_body_for_as_long_as_it_hangs():
    world, actor = hanging(clip=None)
    holder = actor.bone("head")
    start = at(holder)
    for index in range(5):
        link, _ = body(
            world, f"link{index}", np.add(start, (0, 0.2 * index + 0.1, 0)), colliders=box(0.03, 0.2, 0.03), mass=1
        )
        world.add_joint(BallJoint(a=holder, b=link, anchor=np.add(start, (0, 0.2 * index, 0))))
        holder = link
    top = world.add_joint(BallJoint(a=holder, anchor=np.add(start, (0, 1, 0))))
    run(world, 5)
    forces = trace(world, 120, lambda: world.joint(top).force)
    assert np.allclose(forces, (actor.ragdoll.mass + 5) * G, rtol=0.03)
    assert np.linalg.norm(at(actor.bone("head")) - start - (0, 1, 0)) < 1.01


def test_the_pull_acts_both_ways_and_keeps_momentum():
    world, actor = character(world=PhysicsWorld(**FLOATING), clip=None, ragdoll={"mass": 70})
    actor.fall()
    _, ball = body(world, "ball", np.add(at(actor.bone("left_hand")), (1, 0, 0)), mass=30, linear_velocity=(5, 0, 0))
    world.add_joint(BallJoint(a=actor.bone("left_hand"), b="ball"))
    path = trace(world, 60, lambda: 0.7 * centre_of_mass(actor) + 0.3 * ball.center_of_mass)
    assert np.allclose((path[-1] - path[29]) * 2, (1.5, 0, 0), atol=0.02)
    assert ball.linear_velocity[0] < 2.5


@pytest.mark.parametrize(("name", "rate"), [("mannequin", 30), ("mannequin", 240), ("library", 60)])
def test_one_that_stands_holds_a_sword_and_goes_on_with_its_clip(name, rate):
    (world, actor), (twin, free) = (character(name, PhysicsWorld(ground=True, dt=1 / rate)) for _ in range(2))
    sword, joint = give_sword(actor)
    reach = np.linalg.norm(at(sword) - at(hand(actor)))
    assert run(world, 0.5) == run(twin, 0.5) == []
    forces = []
    for _ in range(rate):
        assert world.step().events == twin.step().events
        assert np.abs(actor.poses()[:, :3] - free.poses()[:, :3]).max() < 0.02
        assert angle(hand(actor).transform.world_rotation, hand(free).transform.world_rotation) < 0.05
        assert np.linalg.norm(at(sword) - at(hand(actor))) == pytest.approx(reach, abs=0.003)
        forces.append(world.joint(joint).force)
    assert 0.9 < np.mean(forces) / (1.2 * G) < 2
    sword.remove()
    assert run(world, 1) == run(twin, 1) and np.array_equal(actor.poses(), free.poses())


@pytest.mark.parametrize("rate", [30, 120])
def test_a_sword_keeps_up_with_an_attack_at_30_metres_a_second(rate):
    paths = []
    for riding in (False, True):
        world, actor = character("library", PhysicsWorld(ground=True, dt=1 / rate), clip="Sword_Idle")
        sword, _ = give_sword(actor, (0, 0.5, 1), riding)
        actor.play("Sword_Attack", fade=0.1, loop=False)
        paths.append(trace(world, rate, lambda sword=sword: at(sword)))
    assert np.linalg.norm(paths[0] - paths[1], axis=1).max() < 0.15


def test_its_own_sword_is_not_in_the_way_of_one_that_is_steered():
    paths = []
    for is_armed in (False, True):
        world, actor = character(clip=None, controller={})
        if is_armed:
            give_sword(actor)
        actor.move(velocity=(3, 0, 0))
        paths.append(trace(world, 90, lambda actor=actor: actor.position))
    assert np.abs(paths[0] - paths[1]).max() < 0.02 and actor.state == "animated"


@pytest.mark.parametrize("speed", [1.5, 4])
def test_running_a_sword_into_a_wall_does_not_fell_its_bearer(speed):
    world, actor = character(clip=None, controller={})
    sword, _ = give_sword(actor)
    body(world, "wall", (0, 1.5, 2.5), "static", colliders=box(20, 3, 0.3))
    actor.move(velocity=(0, 0, speed))
    assert "fell" not in run(world, 2.5) and at(sword)[2] < 2.35


def test_a_light_chain_to_a_wall_pulls_over_one_that_walks_on():
    world, actor = character()
    start = at(actor.bone("hips"))
    link, _ = body(world, "link", np.add(start, (0, 0, -0.5)), colliders=box(0.03, 0.03, 0.5), mass=1)
    world.add_joint(BallJoint(a=actor.bone("hips"), b=link))
    world.add_joint(BallJoint(a=link, anchor=np.add(start, (0, 0, -1))))
    assert "fell" in run(world, 0.45)


def test_a_sword_stays_in_the_hand_through_a_cut_a_teleport_a_fall_and_a_get_up():
    world, actor = character(ragdoll={"auto_get_up": True})
    sword, _ = give_sword(actor)

    def watch(steps):
        reaches = trace(world, steps, lambda: np.linalg.norm(at(sword) - at(hand(actor))))
        assert np.abs(reaches - 0.5).max() < 0.05

    watch(20)
    actor.play("idle")
    watch(5)
    actor.node.teleport((30, 0, 5), about("y", 90))
    watch(20)
    assert actor.state == "animated" and at(sword)[0] > 28
    actor.fall()
    watch(560)
    assert actor.state == "animated" and at(sword)[1] > 0.3


@pytest.mark.parametrize("velocity", [(1, 0, 0), (0, 1, 0), (0, 0, -1)])
def test_a_grip_that_keeps_still_is_borne_and_one_that_goes_on_pulls_it_off_its_feet(velocity):
    world, actor = character(clip="idle")
    grip, _ = grab(world, actor.bone("left_hand"))
    move(world, grip, velocity, 0.1)
    assert run(world, 1) == []
    states = move(world, grip, velocity, 1.7, lambda: actor.state)
    assert states[-1] == "fallen" and np.linalg.norm(at(actor.bone("left_hand")) - at(grip)) < 0.003


def test_one_character_walks_off_with_another():
    world, walker = character()
    _, victim = character(world=world, position=(-0.5, 0, -0.9))
    victim.fall()
    world.add_joint(BallJoint(a=walker.bone("right_hand"), b=victim.bone("left_hand")))
    run(world, 4)
    assert walker.state == "animated" and centre_of_mass(victim)[2] > 1.5


def test_two_limbs_of_one_character_can_be_tied_and_two_bones_of_one_limb_cannot():
    world, actor = character("knight")
    left, right = actor.bone("left_hand"), actor.bone("right_hand")
    joint = world.add_joint(BallJoint(a=left, b=right))
    assert np.abs(trace(world, 60, lambda: world.joint(joint).position)).max() < 0.003
    bodies = {each.bone for each in actor.ragdoll.bodies}
    tip = next(child for child in left.children if int(child.id.split(".")[1]) not in bodies)
    with pytest.raises(PoseblendError, match="same body"):
        world.add_joint(BallJoint(a=left, b=tip))


def test_a_bone_with_no_body_is_held_where_it_is_by_the_limb_that_it_rides_on():
    world, actor = hanging("library")
    finger = actor.bone("left_hand").children[0].children[0]
    hook = at(finger)
    world.add_joint(BallJoint(a=finger))
    run(world, 2)
    assert np.linalg.norm(at(finger) - hook) < 0.01 and centre_of_mass(actor)[1] < hook[1] - 0.4


@pytest.mark.parametrize(("limit", "breaks"), [(0.9, True), (1.3, False)])
def test_a_joint_breaks_under_a_weight_that_is_too_much_for_it(limit, breaks):
    world, actor = hanging(id="hero", clip=None)
    joint = world.add_joint(BallJoint(a=actor.bone("head")))
    run(world, 3)
    world.update_joint(joint, break_force=limit * actor.ragdoll.mass * G)
    broken = of_type(world.step(60).events, "joint_broken")
    assert [event.a for event in broken] == [actor.bone("head").id] * breaks
    assert (centre_of_mass(actor)[1] < -2) == breaks


def test_a_sword_is_twisted_out_of_the_hand():
    world, actor = character(clip="idle")
    sword, _ = give_sword(actor, break_torque=20)
    assert run(world, 0.3) == []
    apply_commands(world, [{"op": "force", "node": "sword", "force": [0, -40, 0], "duration": 0.2}])
    assert step_until(world, "joint_broken", 0.2).torque > 20
    run(world, 1.5)
    assert at(sword)[1] < 0.1


@pytest.mark.parametrize("rate", [30, 240])
def test_a_grip_that_goes_through_a_wall_leaves_the_body_on_its_side_until_it_comes_back(rate):
    world, actor = lying(rate=rate)
    grip, joint = grab(world, hand(actor))
    wall = actor.poses()[:, 0].max() + 0.5
    body(world, "wall", (wall, 1, 0), "static", colliders=box(0.1, 2, 20))
    forces = move(world, grip, (2, 0, 0), 1.5, lambda: world.joint(joint).force)
    assert actor.poses()[:, 0].max() < wall and world.joint(joint).position > 1
    assert forces.max() < 30 * actor.ragdoll.mass * G
    move(world, grip, (-2, 0, 0), 1.5)
    assert world.joint(joint).position < 0.003


def test_a_strong_joint_that_is_pulled_through_the_floor_still_breaks():
    world, actor = lying()
    grip, joint = grab(world, hand(actor), break_force=20000)
    with pytest.raises(PoseblendError, match="joint"):
        move(world, grip, (0, -1, 0), 1, lambda: world.joint(joint).force)
    run(world, 1)
    assert lowest(actor) > -0.01


def test_a_body_is_dragged_down_stairs():
    world = PhysicsWorld(ground=True)
    for step in range(6):
        body(world, f"step{step}", (0.28 * step, 0.935 - 0.17 * step, 0), "static", colliders=box(4, 0.17, 6))
    _, actor = character(world=world, clip=None, position=(0, 1.02, 0))
    grip, joint = grab(world, actor.bone("left_hand"))
    stages = ((-0.3, 0.9), (-1.1, 0.9), (0, 1.2))
    gaps = [move(world, grip, (2, rise, 0), time, lambda: world.joint(joint).position) for rise, time in stages]
    assert np.concatenate(gaps).max() < 0.003 and centre_of_mass(actor)[0] > 4.5 and abs(lowest(actor)) < 0.01


def test_a_teleported_grip_takes_the_body_along_and_a_teleported_actor_leaves_its_grip():
    world, actor = lying()
    grip, _ = grab(world, hand(actor))
    world.step()
    grip.teleport(np.add(at(grip), (20, 0, 0)))
    world.step()
    before = centre_of_mass(actor)
    assert run(world, 0.5) == [] and np.linalg.norm(centre_of_mass(actor) - before) < 0.05 and before[0] > 18
    actor.node.teleport((0, 0, 50))
    assert "joint_broken" in run(world, 0.1) and centre_of_mass(actor)[2] > 45


def test_one_that_is_told_to_get_up_while_it_is_pinned_down_falls_back():
    world, actor = lying()
    pin = at(actor.bone("head"))
    world.add_joint(BallJoint(a=actor.bone("head")))
    actor.get_up()
    assert "got_up" not in run(world, 5) and actor.state == "fallen"
    assert np.linalg.norm(at(actor.bone("head")) - pin) < 0.003


def test_a_joint_moves_to_the_limb_that_takes_its_bone_when_the_bodies_change():
    world, actor = hanging()
    held = actor.bone("right_hand")
    hook, joint = at(held), world.add_joint(BallJoint(a=held))
    run(world, 1)
    actor.update_ragdoll(bodies=[each for each in actor.ragdoll.bodies if each.bone != actor.roles["right_hand"]])
    run(world, 6)
    assert np.linalg.norm(at(held) - hook) < 0.003
    assert world.joint(joint).force == pytest.approx(actor.ragdoll.mass * G, rel=0.02)


@pytest.mark.parametrize("op", ["delete_actor", "delete_ragdoll", "delete_node"])
def test_a_joint_goes_with_either_end_unless_the_batch_is_refused(op):
    world, actor = character(id="hero")
    _, joint = give_sword(actor)
    command = {"op": op, **({"node": "sword"} if op == "delete_node" else {"actor": "hero"})}
    with pytest.raises(PoseblendError, match="nobody"):
        apply_commands(world, [command, {"op": "fall", "actor": "nobody"}])
    world.step(5)
    assert world.joint(joint).force > 0
    apply_commands(world, [command])
    world.step(5)
    with pytest.raises(PoseblendError, match="joint"):
        world.joint(joint)


def test_a_refused_joint_leaves_the_character_undisturbed():
    (world, actor), (twin, _) = character(id="hero"), character(id="hero")
    plain = world.scene.create_node("plain"), twin.scene.create_node("plain")
    with pytest.raises(PoseblendError, match="no body"):
        world.add_joint(BallJoint(a=actor.bone("head"), b=plain[0]))
    assert run(world, 0.1) == run(twin, 0.1) and world.checksum() == twin.checksum()


@pytest.mark.parametrize(("rate", "substeps"), [(30, 1), (60, 3), (240, 1)])
def test_a_snapshot_while_it_is_dragged_and_pushed_goes_on_bit_for_bit(rate, substeps):
    world, actor = character(world=PhysicsWorld(ground=True, dt=1 / rate, substeps=substeps))
    give_sword(actor)
    grip, joint = grab(world, actor.bone("left_hand"))
    actor.apply_force("head", (0, 50, 0), duration=1)
    move(world, grip, (2, 0, 0), 0.7)
    opened = PhysicsWorld.from_snapshot(Snapshot.from_bytes(world.snapshot().to_bytes()))
    first, second = (
        move(each, each.scene.node("grip"), (2, 0, 0), 0.7, lambda w=each: f"{w.checksum()} {w.joint(joint).force}")
        for each in (world, opened)
    )
    assert actor.state == "fallen" and np.array_equal(first, second)
