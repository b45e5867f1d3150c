"""A clip of one skeleton on another."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from threadpoolctl import threadpool_limits

from poseblend import Invalid, NotFound, PhysicsWorld, Recorder, Snapshot, load_asset
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.anatomy.roles import LIMBS
from poseblend.scene.retargeting.physique import physique_of
from poseblend.scene.retargeting.retarget import retarget
from tests.support.characters import worst_pop
from tests.support.files import human_bones, skeleton
from tests.support.judges import in_node, judge
from tests.support.retargeting import CLIPS, compare, played
from tests.support.rigs import rig, rig_path
from tests.support.worlds import trace

LIBRARY, GODETTE, BIPED = "AnimationLibrary_Godot_Standard.gltf", "godette_vrm0.vrm", "max_biped_rocketbox.fbx"


@pytest.mark.parametrize("target", [LIBRARY, GODETTE, "Knight.glb", "CesiumMan.glb", "rokoko_dance.bvh"])
@pytest.mark.parametrize("source", ["mannequin", "cmu_12_01_walk.bvh", "fair_dab.bvh", "ozz_pab_walk.fbx"])
def test_limbs_point_as_the_source_s_and_planted_feet_stay_planted(source, target):
    found = compare(source, CLIPS[source], target)
    assert found.degrees < 10 and found.slide < 0.02 and found.off_floor < 0.02


@pytest.mark.parametrize("target", ["mannequin", "RobotExpressive.glb", "Knight.glb", "ue_mannequiny.glb"])
@pytest.mark.parametrize("source", ["Knight.glb", "makehuman_benchmark.bvh", "hips_spine_twisting.vrma"])
def test_that_holds_for_a_pivot_on_stubby_legs_for_the_splits_and_for_feet_that_swing_under_the_floor(source, target):
    found = compare(source, CLIPS[source], target)
    assert found.degrees < 10 and found.slide < 0.02 and found.off_floor < 0.02


def rerigged(asset, seed, unit):
    """The same skeleton with no clips: in other units, with other axes in each bone, and resting in another pose."""
    random, rest = np.random.default_rng(seed), asset.skeleton.rest.copy()
    for bone in figure_of(asset).roles.values() if figure_of(asset).humanoid else asset.skeleton.joints:
        bend = Rotation.from_rotvec(random.normal(0, 0.08, 3))
        rest[bone, 3:7] = (Rotation.from_quat(rest[bone, 3:7]) * bend).as_quat()
    for role, sign in (("left_upper_arm", -1), ("right_upper_arm", 1)) if figure_of(asset).humanoid else ():
        bone = figure_of(asset).roles[role]
        outer = Rotation.from_quat(asset.tree.rotations(rest)[asset.tree.parents[bone]])
        lowered = outer.inv() * Rotation.from_euler("z", sign * 0.7) * outer
        rest[bone, 3:7] = (lowered * Rotation.from_quat(rest[bone, 3:7])).as_quat()
    matrices, axes = asset.tree.matrices(rest), Rotation.random(len(rest), random_state=seed)
    places, local = unit * matrices[:, :3, 3], np.ones_like(rest)
    for node, parent in enumerate(asset.tree.parents.tolist()):
        inward, origin = (axes[parent].inv(), places[parent]) if parent >= 0 else (Rotation.identity(), 0)
        local[node, :3], local[node, 3:7] = inward.apply(places[node] - origin), (inward * axes[node]).as_quat()
    flesh = {
        node: axes[node].inv().apply(unit * points @ matrices[node, :3, :3].T)
        for node, points in asset.model.flesh.items()
    }
    skeleton = replace(asset.skeleton, rest=local, bind=None, tips={}, units_known=True)
    model = replace(asset.model, flesh=flesh, rest_bounds=None, has_document=False)
    return replace(asset, id="copy", skeleton=skeleton, clips=(), model=model)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("name", "clip"), [(LIBRARY, "Roll"), ("mannequin", "cartwheel"), ("cmu_12_01_walk.bvh", 0), ("Fox.glb", "Run")]
)
def test_a_clip_comes_back_the_same_on_a_copy_with_other_axes_rest_pose_and_units(name, clip, seed):
    source, world = rig(name).upright, PhysicsWorld()
    metres = 1.75 / figure_of(source).height
    actors = (
        world.add_actor(source, clip=clip),
        world.add_actor(rerigged(source, seed, 2.54), clip=clip, clip_from=source),
    )
    actors[0].node.transform.scale, actors[1].node.transform.scale = (metres,) * 3, (metres / 2.54,) * 3
    bones = sorted(set(source.tree.subtree(actors[0].roles["hips"])) & source.skeleton.joints)
    given, got = np.moveaxis(trace(world, 60, lambda: [each.poses()[bones, :3] for each in actors]), 1, 0)
    # Each faces its own way, and bending the copy's hips has turned that.
    turn = figure_of(actors[1].asset).heading - figure_of(source).heading
    assert np.linalg.norm(given - got @ Rotation.from_euler("y", turn).as_matrix(), axis=2).max() < 0.002


def test_the_same_skeleton_from_another_file_plays_the_very_same_tracks():
    bare = replace(rig("Fox.glb"), id="bare", clips=())
    assert np.array_equal(
        played(bare, 1, clip="Run", clip_from=rig("Fox.glb"))[1], played(rig("Fox.glb"), 1, clip="Run")[1]
    )


def test_travel_scales_with_the_legs_and_goes_the_way_that_the_figure_faces():
    def strides(name):
        world = PhysicsWorld()
        actor = world.add_actor(rig(name), clip="walk", clip_from="mannequin")
        joints = actor.poses()[[actor.roles[role] for role in LIMBS[1]], :3]
        world.step(76 * 3)
        travel = actor.poses()[actor.roles["left_upper_leg"], :3] - joints[0]
        return travel[::2] / np.linalg.norm(np.diff(joints, axis=0), axis=1).sum()

    assert strides("Knight.glb") == pytest.approx(strides("mannequin"), abs=0.15)
    assert strides(GODETTE) == pytest.approx(-strides("mannequin"), abs=0.15)  # VRM 0.x faces -Z.


def curl(name, clip, source=None, seconds=0.4, finger="right_index"):
    """Degrees from the hand's line to the finger's middle bone, positive toward the palm."""
    actor, poses = played(rig(name), seconds, clip=clip, clip_from=rig(source or name))
    bones, side = physique_of(actor.asset.upright).bones, finger.split("_")[0]
    parts = [f"{side}_hand", f"{side}_index_proximal", f"{side}_little_proximal"]
    hand, index, little, middle, last = poses[
        -1, [bones[part] for part in (*parts, f"{finger}_intermediate", f"{finger}_distal")], :3
    ]
    along, across = (index + little) / 2 - hand, (index - little) * (1 if side == "left" else -1)
    palm = np.cross(along, across / np.linalg.norm(across))
    return np.degrees(np.arctan2((last - middle) @ palm, (last - middle) @ along) + np.pi / 2) % 360 - 90


def test_fingers_come_along():
    assert curl(LIBRARY, "Punch_Cross") > 100
    assert curl(BIPED, "Punch_Cross", LIBRARY) == pytest.approx(curl(LIBRARY, "Punch_Cross"), abs=15)


@pytest.mark.parametrize("finger", ["right_index", "left_index", "left_little"])
@pytest.mark.parametrize("name", [LIBRARY, GODETTE, BIPED])
def test_fingers_that_the_source_lacks_are_relaxed_and_flat_on_the_floor(name, finger):
    assert 35 < curl(name, "walk", "mannequin", finger=finger) < 90
    assert 35 < curl(name, 0, "cmu_12_01_walk.bvh", finger=finger) < 90  # Its one finger is a marker.
    assert curl(name, "punch", "mannequin", finger=finger) > 160
    assert abs(curl(name, "getup_facedown", "mannequin", 0.6, finger)) < 10


def test_a_finger_that_the_source_lacks_goes_with_its_neighbour():
    ring, little = (curl(BIPED, "idle", "ue_mannequiny.glb", finger=f"left_{each}") for each in ("ring", "little"))
    assert little == pytest.approx(ring, abs=0.5)


@pytest.mark.parametrize("name", [LIBRARY, GODETTE, BIPED])
def test_hands_that_rest_on_the_floor_do_so_on_the_new_body(name):
    first, given = played(rig("mannequin"), 1.2, clip="getup_facedown")
    second, got = played(rig(name), 1.2, clip="getup_facedown", clip_from="mannequin")
    for role in ("left_hand", "right_hand"):
        resting = given[:, first.roles[role], 1] < 0.06
        assert resting.sum() > 20 and 0 < np.median(got[resting, second.roles[role], 1]) < 0.1


@pytest.mark.parametrize("name", [LIBRARY, GODETTE, "Knight.glb"])
def test_a_borrowed_walk_loops_without_a_pop(name):
    world = PhysicsWorld()
    actor = world.add_actor(rig(name), height=1.75, clip="walk", clip_from="mannequin")
    assert worst_pop(trace(world, 170, lambda: actor.poses()[list(actor.roles.values()), :3])).max() < 0.02


def test_retargeting_adds_no_keys_that_it_does_not_need_and_no_tracks_that_only_tremble():
    def moving(name, clip):
        source = rig(name).upright
        own = source.clips[source.clip_index(clip)]
        clips = own, retarget(own, source, rig(BIPED).upright)
        return [[track for track in each.tracks if track.varies] for each in clips]

    own, borrowed = moving("mannequin", "idle")
    assert max(len(track.times) for track in borrowed) == max(len(track.times) for track in own)
    assert min(np.ptp(track.values, axis=0).max() for track in moving("ue_mannequiny.glb", "idle")[1]) > 1e-4


def test_a_clip_that_cannot_be_played_names_the_missing_roles_and_changes_nothing():
    world = PhysicsWorld()
    fox = world.add_actor(rig("Fox.glb"), clip="Walk")
    twin = PhysicsWorld.from_snapshot(world.snapshot())
    with pytest.raises(Invalid, match="actor's skeleton has no left_upper_arm, left_upper_leg"):
        fox.play("walk", clip_from="mannequin")
    with pytest.raises(NotFound, match="has no clips"):
        fox.play(clip_from=rig(GODETTE))
    assert world.step(20).events == twin.step(20).events and world.checksum() == twin.checksum()


def test_without_a_clip_it_plays_the_first_that_moves():
    knight = rig("Knight.glb")
    source = replace(knight, id="poses first", clips=tuple(sorted(knight.clips, key=lambda clip: clip.duration)))
    actor = PhysicsWorld().add_actor("mannequin", clip_from=source)
    assert source.clips[0].duration == 0 < source.clips[source.clip_index(actor.clip)].duration


def test_a_snapshot_holds_the_assets_of_clips_in_use_and_no_others():
    world = PhysicsWorld(ground=True)
    actor = world.add_actor("mannequin", clip_from=rig_path("cmu_12_01_walk.bvh"), start=0.05, ragdoll={})
    world.step(20)
    twin = PhysicsWorld.from_snapshot(Snapshot.from_bytes(data := world.snapshot().to_bytes()))
    assert twin.step(40).events == world.step(40).events and twin.checksum() == world.checksum()
    actor.play("walk")
    assert len(world.snapshot().to_bytes()) < len(data) / 4


def by_three_vrm(animation, times):
    return in_node("vrma_judge.mjs", [{"avatar": str(rig_path(GODETTE)), "animation": str(animation), "times": times}])[
        0
    ]


@pytest.mark.parametrize("name", ["three_vrm_test.vrma", "hips_spine_twisting.vrma"])
def test_a_vrma_plays_on_an_avatar_as_three_vrm_has_it(name):
    world, steps = PhysicsWorld(), [7, 40, 85]
    actor = world.add_actor(rig(GODETTE), clip_from=rig(name))
    poses = trace(world, max(steps), actor.poses)
    for step, bones in zip(steps, by_three_vrm(rig_path(name), [step / 60 for step in steps]), strict=True):
        expected = np.array([bones[each] for each in actor.asset.skeleton.named_roles])
        own = poses[step - 1, list(actor.asset.skeleton.named_roles.values())]
        assert (
            np.degrees((Rotation.from_quat(own[:, 3:7]).inv() * Rotation.from_quat(expected[:, 3:])).magnitude()).max()
            < 2
        )
        assert np.linalg.norm(own[:, :3] - expected[:, :3], axis=1).max() < 0.01


@pytest.mark.parametrize("name", ["mannequin", GODETTE, "Knight.glb", "rokoko_dance.bvh"])
def test_three_vrm_plays_a_baked_vrma_with_the_limbs_as_they_were(name, tmp_path):
    world = PhysicsWorld(ground=True)
    actor = world.add_actor(rig(name), height=1.75, position=(5, 0, 2), clip="walk", clip_from="mannequin", ragdoll={})
    recorder = Recorder(world)
    recorder.step(20)
    actor.hit("chest", (300, 0, 0))
    recorder.step(70)
    recorder.take().save(tmp_path / "fall.vrma")
    assert judge(tmp_path / "fall.vrma") == [[]]
    assert figure_of(load_asset(tmp_path / "fall.vrma")).sources["hips"] == "file"
    turn = Rotation.from_euler("y", np.pi - figure_of(actor.asset.upright).heading)
    places = recorder.take().arrays()["position"]
    for step, bones in zip(
        (10, 50, 85), by_three_vrm(tmp_path / "fall.vrma", [10 / 60, 50 / 60, 85 / 60]), strict=True
    ):
        for pair in (pair for limb in LIMBS for pair in itertools.pairwise(limb)):
            ours = turn.apply(np.diff(places[step, [actor.roles[role] for role in pair]], axis=0))
            theirs = np.diff([bones[role[0] + role.title().replace("_", "")[1:]][:3] for role in pair], axis=0)
            # Players take an avatar's rest for a true T-pose, and hers is up to 10° off one.
            at_rest = np.abs(
                np.diff(rig(GODETTE).pose()[0][[figure_of(rig(GODETTE)).roles[role] for role in pair]], axis=0)
            )
            slack = 0 if name == GODETTE else np.arccos(at_rest.max() / np.linalg.norm(at_rest))
            assert Rotation.align_vectors(ours, theirs)[0].magnitude() < slack + np.radians(0.5)


def test_a_vrma_of_an_animal_is_refused():
    world = PhysicsWorld()
    world.add_actor(rig("Fox.glb"))
    with pytest.raises(Invalid, match="holds a humanoid"):
        Recorder(world).take().to_bytes("vrma")


def test_a_get_up_is_the_same_to_the_bit_however_many_threads_numpy_has():
    def checksum(threads):
        with threadpool_limits(threads):
            world = PhysicsWorld(ground=True)
            hero = world.add_actor(skeleton(human_bones()).glb(), ragdoll={"mass": 78.33})
            hero.hit("chest", (-165, 0, 364))
            world.step(48)
            hero.get_up()
            world.step(120)
            assert hero.state == "getting_up"
            return world.checksum()

    assert checksum(1) == checksum(2)
