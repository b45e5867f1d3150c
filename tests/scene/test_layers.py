"""Layers over a clip, gaits that keep step, and constraints that show in part."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from poseblend import Follow, Invalid, LimitExceeded, LookAt, NotFound, PhysicsWorld, Snapshot, TwoBoneIK
from tests.support.characters import character, worst_pop
from tests.support.worlds import DT, of_type, step_until, trace


def mannequins(*clips):
    world = PhysicsWorld()
    return world, *(world.add_actor("mannequin", clip=clip, root_motion="none") for clip in clips)


def turn(actor, bone):
    return Rotation.from_quat(actor.bone(bone).transform.rotation)


def apart(first, second):
    return (first.inv() * second).magnitude()


@pytest.mark.parametrize("weight", [1, 0.3, 0])
def test_a_layer_moves_its_mask_by_its_weight_and_nothing_else(weight):
    world, actor, walker, boxer = mannequins("walk", "walk", "punch")
    actor.play("punch", layer="upper", mask=["right_upper_arm", "left_upper_arm"], weight=weight)
    world.step(37)
    for bone in actor.roles:
        share = weight if bone.endswith(("_arm", "_hand")) else 0
        expected = Slerp([0, 1], Rotation.concatenate([turn(walker, bone), turn(boxer, bone)]))(share)
        assert apart(turn(actor, bone), expected) < 1e-6
    assert (actor.clip, actor.layers) == ("walk", {"upper": weight})


def test_an_additive_layer_adds_its_change_from_its_first_pose():
    world, actor, walker, boxer = mannequins("walk", "walk", "punch")
    first = turn(boxer, "right_upper_arm")
    actor.play("punch", layer="add", additive=True, weight=0.5)
    world.step(45)
    change = (first.inv() * turn(boxer, "right_upper_arm")).as_rotvec()
    assert np.linalg.norm(change) > 0.5
    assert (
        apart(turn(actor, "right_upper_arm"), turn(walker, "right_upper_arm") * Rotation.from_rotvec(change / 2)) < 1e-6
    )


@pytest.mark.parametrize("additive", [False, True])
def test_a_layer_on_the_whole_body_leaves_the_travel_to_the_base_clip(additive):
    world = PhysicsWorld()
    actor, walker = (world.add_actor("mannequin", clip="walk") for _ in range(2))
    actor.play("run", layer="all", additive=additive, fade=0.3)
    ours, theirs = np.moveaxis(trace(world, 200, lambda: [each.poses()[0, :3] for each in (actor, walker)]), 1, 0)
    assert np.abs(ours - theirs)[:, ::2].max() < 1e-9 < np.abs(ours - theirs)[:, 1].max()


def test_layers_fade_in_change_and_fade_out_without_a_pop():
    world, actor, walker = mannequins("idle", "idle")
    changes = [
        lambda: actor.play("dance_a", layer="upper", mask="chest", fade=0.5),
        lambda: actor.play(layer="upper", weight=0.4, fade=0.5),
        lambda: actor.play("dance_b", layer="upper", mask="chest", fade=0.5),
        lambda: actor.play(layer="upper", mask="left_upper_arm", fade=0.5),
        lambda: actor.stop("upper", fade=0.5),
    ]
    poses = [actor.poses()[None, :, :3]] * 2 + [
        change() or trace(world, 20, lambda: actor.poses()[:, :3]) for change in changes
    ]
    assert worst_pop(np.concatenate(poses)).max() < 0.02
    world.step(11)
    assert actor.layers == {} and np.array_equal(actor.poses(), walker.poses())


def test_a_layer_that_ends_says_so_once():
    world, actor = mannequins("walk")
    actor.play("punch", layer="upper", mask="chest", loop=False)
    assert [(event.clip, event.layer) for event in of_type(world.step(300).events, "clip_ended")] == [
        ("punch", "upper")
    ]


def test_the_ragdoll_follows_the_layers_and_they_outlast_a_fall():
    world, actor = character(ragdoll={"auto_get_up": True})
    plain = world.add_actor("mannequin", clip="walk", position=(30, 0, 0))
    for each in (actor, plain):
        each.play("dance_a", layer="upper", mask="chest")
    actor.blend(physics_weight=1)
    world.step(50)
    assert np.abs(actor.poses()[:, :3] - plain.poses()[:, :3] + (30, 0, 0)).max() < 0.01
    actor.blend(physics_weight=0)
    actor.fall()
    step_until(world, "settled", 8)
    world.step(60)
    twin = PhysicsWorld.from_snapshot(Snapshot.from_bytes(world.snapshot().to_bytes()))
    assert worst_pop(trace(world, 300, lambda: actor.poses()[:, :3])[:250]).max() < 0.02
    twin.step(300)
    assert (actor.state, actor.layers, twin.checksum()) == ("animated", {"upper": 1.0}, world.checksum())


def test_bad_layers_are_refused_and_change_nothing():
    world, actor = mannequins("walk")
    for index in range(16):
        actor.play("punch", layer=f"layer{index}", weight=0.1, fade=0.2)
    twin = PhysicsWorld.from_snapshot(world.snapshot())
    for error, message, call in (
        (Invalid, "are for a layer", lambda: actor.play("punch", mask="chest")),
        (NotFound, "chest", lambda: actor.play("punch", layer="layer0", mask="chets")),
        (NotFound, "layer", lambda: actor.stop("upper")),
        (NotFound, "layer", lambda: actor.play(layer="upper", weight=0)),
        (LimitExceeded, "at most 16", lambda: actor.play("punch", layer="one more")),
    ):
        with pytest.raises(error, match=message):
            call()
    assert world.step(20).events == twin.step(20).events and world.checksum() == twin.checksum()


@pytest.mark.parametrize("wait", [5, 30, 55])
@pytest.mark.parametrize(
    ("name", "clips"), [("mannequin", ("walk", "run")), ("library", ("Jog_Fwd_Loop", "Walk_Loop"))]
)
def test_a_fade_between_gaits_keeps_the_feet_in_phase(name, clips, wait):
    """Out of phase, the two strides cancel, and the feet shuffle side by side."""

    def widest_strides(fade_to=None, clip=clips[0]):
        world, actor = character(name, clip=clip)
        world.step(wait)
        if fade_to:
            actor.play(fade_to, fade=4)
        feet = [actor.roles["left_foot"], actor.roles["right_foot"]]
        gaps = trace(world, 240, lambda: np.diff(actor.poses()[feet, 2])[0])
        return [np.abs(run).max() for run in np.split(gaps, np.flatnonzero(np.diff(np.sign(gaps))) + 1)[1:-1]]

    assert min(widest_strides(clips[1])) > 0.85 * min(*widest_strides(), *widest_strides(clip=clips[1]))


def test_a_fade_into_anything_but_a_gait_starts_at_its_start():
    world, actor = mannequins("walk")
    world.step(31)
    actor.play("punch", fade=0.3)
    world.step(6)
    assert actor.time == pytest.approx(6 * DT)


def test_the_idle_breathes_and_sways_over_feet_that_stay_put():
    world, actor = mannequins("idle")
    places = trace(world, 500, lambda: actor.poses()[:, :3])
    spans = dict(zip(actor.asset.names, np.ptp(places, axis=0).max(axis=1), strict=True))
    assert max(spans["left_foot"], spans["right_foot"]) < 0.003 and 0.02 < spans["hips"] < 0.08
    assert (places[:, actor.roles["left_hand"], 1] < 1.0).all() and worst_pop(places).max() < 1e-3


def test_a_constraint_shows_by_its_weight_and_does_not_add_up():
    world = PhysicsWorld()
    goal, node = world.scene.create_node(position=(4, 0, 0)), world.scene.create_node(position=(0, 2, 0))
    node.transform_authority = "constraint"
    node.constraint = Follow(source=goal, weight=0.25)
    world.step(30)
    assert list(node.transform.position) == pytest.approx([1, 1.5, 0])
    node.constraint = Follow(source=goal, weight=0, fade=0.5)
    world.step(15)
    assert list(node.transform.position) == pytest.approx([0.5, 1.75, 0])
    world.step(20)
    assert list(node.transform.position) == pytest.approx([0, 2, 0])


def test_half_a_look_turns_a_head_half_way_from_its_clip():
    world = PhysicsWorld(ground=True)
    actors = [world.add_actor("mannequin", clip="idle", ragdoll={}) for _ in range(3)]
    for actor, weight in zip(actors, (0, 0.5, 1), strict=True):
        actor.bone("head").constraint = LookAt(point=(5, 1.5, 3), forward=(0, 0, 1), weight=weight)
    world.step(20)
    none, half, full = (turn(actor, "head") for actor in actors)
    assert apart(none, full) > 0.8 and apart(half, Slerp([0, 1], Rotation.concatenate([none, full]))(0.5)) < 1e-6


def test_a_reach_fades_in_even_if_its_goal_is_set_at_every_step():
    world, actor = character(clip="idle")
    hand = actor.bone("left_hand")
    places = [np.array(hand.transform.world_position)] * 2
    for step in range(31):
        hand.constraint = TwoBoneIK(point=(0.3, 1.3 + step / 1000, 0.35), fade=0.5)
        world.step()
        places.append(np.array(hand.transform.world_position))
    assert worst_pop(np.array(places)[:, None]).max() < 0.01 and places[-1] == pytest.approx(
        [0.3, 1.33, 0.35], abs=1e-3
    )
