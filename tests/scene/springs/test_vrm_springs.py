"""Springs that come from a VRM file."""

import copy
import random

import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import PhysicsWorld, load_asset
from poseblend.scene.assets.migration import Evidence, load_version_1
from poseblend.scene.assets.options import AssetOptions
from poseblend.scene.limits import DEFAULT_LIMITS
from tests.support.judges import in_node
from tests.support.rigs import rig, rig_path
from tests.support.springs import AT, dance, danced, vrm_0, vrm_1

GODETTE = "godette_vrm0.vrm"


def placed(asset, hertz=60, **options):
    return PhysicsWorld(dt=1 / hertz).add_actor(asset, **options)


def rigid(asset):
    actor = placed(asset)
    actor.remove_spring()
    return actor


# In motion, three-vrm measures a bone against its child's place of the frame before, which adds up down a long chain.
@pytest.mark.parametrize(("make", "in_motion"), [(None, 1e-6), (vrm_0, 0.05), (vrm_1, 0.05)])
def test_springs_swing_and_come_to_rest_as_in_three_vrm(make, in_motion, tmp_path):
    path = tmp_path / "made.vrm" if make else rig_path(GODETTE)
    if make:
        path.write_bytes(make().glb())
    asset, frames = load_asset(path), [dance(step / 60) for step in range(1, 301)]
    (expected,) = np.array(in_node("vrm_springs.mjs", [{"file": str(path), "frames": frames}]))
    error = np.linalg.norm(danced(placed(asset), 5) - expected, axis=-1)
    without = np.linalg.norm(danced(rigid(asset), 5) - expected, axis=-1)
    assert not asset.warnings
    assert error[-1].max() < 1e-4 and without[-1].max() > 0.01
    assert error.max() < in_motion < without.max() / 10


def test_a_file_lists_its_springs_and_one_can_be_removed():
    actor = placed(rig(GODETTE))
    assert (len(actor.springs), sum(len(each.bones) for each in actor.springs)) == (8, 16)
    rest = actor.poses()
    danced(actor, 1)
    actor.remove_spring("head")
    assert [(each.name, each.bones, each.spec) for each in actor.springs] == [("Ribbon", (58, 59), None)]
    actor.remove_spring()
    actor.node.teleport((0, 0, 0), (0, 0, 0, 1))
    assert_allclose(actor.poses(), rest, atol=1e-12)


def test_a_larger_actor_swings_in_the_same_shapes():
    asset = load_asset(vrm_1().glb())
    small = placed(asset)
    assert_allclose(danced(placed(asset, height=3 * small.height), 2, scale=3) / 3, danced(small, 2), atol=1e-6)


def test_a_mirrored_actor_swings_as_a_mirror_image():
    asset, found = load_asset(vrm_0().glb()), []
    for side in (1, -1):
        actor = placed(asset)
        actor.node.transform.scale = side, 1, 1
        for step in range(20):
            actor.node.transform.position = side * 0.002 * step**2, 0, 0.01 * step
            actor.world.step()
        found.append(actor.poses()[:, :3] * (side, 1, 1))
    assert_allclose(*found, atol=1e-9)


def test_a_spring_does_not_feel_its_center_move():
    asset = load_asset(vrm_0().glb())
    still, shaken = placed(asset), placed(asset)
    for step in range(30):
        shaken.node.transform.position = 0.2 * np.sin(step / 3), 0, 0
        for actor in (still, shaken):
            actor.world.step()
    apart = np.linalg.norm(shaken.poses()[:, :3] - shaken.node.transform.position - still.poses()[:, :3], axis=1)
    assert apart[AT["sash4"]] < 1e-9 and apart[AT["hair5"]] > 0.05


@pytest.mark.parametrize("make", [vrm_0, vrm_1])
def test_a_file_that_version_1_stored_has_no_springs(make):
    stored = load_version_1(make().glb(), AssetOptions(), Evidence(), DEFAULT_LIMITS)
    assert stored.id == load_asset(make().glb()).id
    assert not placed(stored).springs and placed(load_asset(make().glb())).springs


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda springs: springs[0]["joints"][2].update(node=999), "springs.0: there is no node 999"),
        (lambda springs: springs[0]["joints"][2].update(stiffness="soft"), "springs.0.joints.2.stiffness"),
        (lambda springs: springs[0]["joints"].reverse(), "is not below it"),
    ],
)
def test_a_malformed_spring_is_named_and_the_others_stay(change, said):
    file = vrm_1()
    change(file.document["extensions"]["VRMC_springBone"]["springs"])
    actor = placed(load_asset(file.glb()))
    assert said in actor.warnings[0]
    assert [each.name for each in actor.springs] == ["sash0", "bow0", "tail0"]


def test_too_many_spring_bones_are_left_out_with_a_warning():
    file = vrm_0()
    file.document["extensions"]["VRM"]["secondaryAnimation"]["boneGroups"][0]["bones"] *= 100_000
    actor = placed(load_asset(file.glb()))
    assert "more than 2,048 spring bones" in actor.warnings[0] and not actor.springs


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("make", [vrm_0, vrm_1])
def test_any_value_anywhere_in_spring_data_gives_finite_poses(make):
    file, chance = make(), random.Random(1)
    clean, world = file.document["extensions"], PhysicsWorld()
    for _ in range(40):
        extensions = file.document["extensions"] = copy.deepcopy(clean)
        for owner, key in chance.sample(list(places(extensions)), 4):
            owner[key] = chance.choice([None, -1, 0, 1, 3, 1e12, -1e12, 1e300, 10**30, "x", [], {}, [[]], True])
        actor = world.add_actor(load_asset(file.glb()))
        world.step(3)
        assert np.isfinite(actor.poses()).all()
        actor.remove()
