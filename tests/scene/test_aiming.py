"""A masked layer keeps its aim against the way that the character faces."""

import functools
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from poseblend import PhysicsWorld, Snapshot
from poseblend.scene.assets.clip import Track
from poseblend.scene.retargeting.physique import physique_of
from tests.support.rigs import rig
from tests.support.worlds import trace

LIBRARY, GODETTE, BIPED = "AnimationLibrary_Godot_Standard.gltf", "godette_vrm0.vrm", "max_biped_rocketbox.fbx"


def three_ways(name, base, clip, mask, steps, source="mannequin", **options):
    """An actor, and its world poses with the layer, without it, and playing the layer's clip whole."""
    world, borrow = PhysicsWorld(), {"clip": clip, "clip_from": rig(source), "loop": False}
    layered, plain = (world.add_actor(rig(name), clip=base, clip_from="mannequin") for _ in range(2))
    whole = world.add_actor(rig(name), **borrow)
    layered.play(layer="upper", mask=mask, **borrow, **options)
    return layered, *np.moveaxis(trace(world, steps, lambda: [each.poses() for each in (layered, plain, whole)]), 1, 0)


def turns(poses, bone):
    return Rotation.from_quat(poses[:, bone, 3:7])


def degrees(first, second):
    return np.degrees((first.inv() * second).magnitude())


def arm_of(actor, poses):
    end = actor.roles.get("right_hand", actor.roles["right_lower_arm"])
    way = poses[:, end, :3] - poses[:, actor.roles["right_upper_arm"], :3]
    return way / np.linalg.norm(way, axis=1, keepdims=True)


@pytest.mark.parametrize("name", ["mannequin", "Knight.glb", GODETTE, BIPED, "RobotExpressive.glb"])
def test_a_punch_over_a_walk_goes_forward_without_wringing_the_waist_or_moving_the_legs(name):
    actor, layered, plain, _ = three_ways(name, "walk", "punch", "chest", 80, fade=0.15)
    physique, roles = physique_of(actor.asset.upright), actor.roles
    ahead, (x, _, z) = physique.figure.forward, arm_of(actor, layered)[55:].T
    assert ((x * ahead[0] + z * ahead[2]) / np.hypot(x, z)).min() > np.cos(np.radians(20))
    added = [degrees(turns(plain, bone), turns(layered, bone)).max() for bone in physique.trunk]
    assert 60 < added[-1] < 85
    assert np.diff(added).max() < (85 if len(added) == 2 else 50)
    legs = [roles[f"{side}_{part}"] for side in ("left", "right") for part in ("upper_leg", "foot")]
    assert np.array_equal(layered[:, legs], plain[:, legs])


@pytest.mark.parametrize("name", [LIBRARY, GODETTE, BIPED])
@pytest.mark.parametrize(
    ("clip", "mask", "bone"),
    [("Pistol_Aim_Neutral", "spine", "right_hand"), ("Punch_Jab", "chest", "chest"), ("Punch_Cross", "head", "head")],
)
def test_what_is_masked_is_turned_in_the_world_as_if_its_clip_played_whole(name, clip, mask, bone):
    actor, layered, _, whole = three_ways(name, "walk", clip, mask, 50, LIBRARY)
    assert degrees(turns(layered, actor.roles[bone]), turns(whole, actor.roles[bone])).max() < 0.5


def test_one_arm_points_as_in_its_clip_when_held_out_and_else_goes_with_the_chest():
    actor, layered, plain, whole = three_ways("mannequin", "walk", "punch", "right_upper_arm", 70)
    chest, arm = actor.roles["chest"], actor.roles["right_upper_arm"]
    assert (arm_of(actor, layered) * arm_of(actor, whole)).sum(axis=1)[58:].min() > np.cos(np.radians(6))
    ours, theirs = (turns(poses, chest).inv() * turns(poses, arm) for poses in (layered, whole))
    assert degrees(ours, theirs)[:30].max() < 1e-4 and np.array_equal(layered[:, chest], plain[:, chest])


@pytest.mark.parametrize("mask", ["chest", "head", "right_upper_arm"])
def test_a_clip_over_itself_changes_nothing(mask):
    for clip in ("punch", "spinkick"):
        _, layered, plain, _ = three_ways("Knight.glb", clip, clip, mask, 70)
        assert np.abs(layered[..., :3] - plain[..., :3]).max() < 1e-6


@functools.cache
def turning(first, last):
    """The mannequin's idle, with its hips turned from one heading to another in two seconds."""
    asset, times = rig("mannequin"), np.linspace(0, 2, 61)
    idle = asset.clips[asset.clip_index("idle")]
    values = Rotation.from_euler("y", np.linspace(first, last, 61)[:, None], degrees=True).as_quat()
    clip = replace(idle, name="turn", duration=2.0, tracks=(Track(0, 1, 1, times, values),), rest=idle.sample(0))
    return replace(asset, id=f"turning{first}to{last}", clips=(*asset.clips, clip))


@pytest.mark.parametrize(("first", "last"), [(0, 20), (0, 90), (0, 360), (120, 120)])
def test_the_aim_goes_round_with_a_base_that_turns(first, last):
    world = PhysicsWorld()
    actor = world.add_actor(turning(first, last), clip="turn", root_motion="full")
    actor.play("punch", layer="upper", mask="chest", start=1.0, speed=0)
    poses = trace(world, 300, actor.poses)
    arm = turns(poses, actor.roles["hips"]).inv().apply(arm_of(actor, poses))
    assert np.ptp(arm, axis=0).max() < 0.01 and arm[:, 2].min() > 0.9


@pytest.mark.parametrize(
    ("base", "clip"),
    [("spinkick", "punch"), ("backflip", "punch"), ("getup_faceup", "punch"), ("walk", "spinkick"), ("walk", "roll")],
)
def test_clips_that_turn_round_or_lie_down_neither_flip_nor_wring_the_waist(base, clip):
    world = PhysicsWorld()
    actor = world.add_actor("mannequin", clip="punch")
    actor.play("kick", layer="upper", mask="chest")
    world.step(20)
    actor.play(base, fade=1, loop=False)
    actor.play(clip, layer="upper", mask="chest", fade=1, loop=False)
    twin = PhysicsWorld.from_snapshot(Snapshot.from_bytes(world.snapshot().to_bytes()))
    waist = Rotation.from_quat(trace(world, 150, lambda: list(actor.bone("chest").transform.rotation)))
    assert degrees(waist[1:], waist[:-1]).max() < 15 and np.degrees(waist.magnitude()).max() < 100
    twin.step(150)
    assert twin.checksum() == world.checksum()
