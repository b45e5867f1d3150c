import copy

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from poseblend import Collider, Invalid, PhysicsWorld, RigidBody, Sphere, load_asset
from tests.support import figures
from tests.support.characters import worst_pop
from tests.support.compression import opened
from tests.support.rigs import ROOT
from tests.support.roles import sample
from tests.support.skins import Skin, knock_over
from tests.support.worlds import step_until, trace

# In heights. Bending a coarse mesh stretches it too: the Fox's own clips grow an edge by 0.22.
GAP, STRETCH = 0.02, 0.2
FILES = [
    "ik_hooves.glb", "bird_tail_above_hips.glb", "bird_sides_swapped.glb", "floor_root_as_hips.glb",
    "stubby_ik_feet.glb", "toy_rigid_parts.glb", "toy_one_bone_limbs.glb", "kenney_platformer.glb",
    "kenney_soldier.glb", "RobotExpressive.glb", "m2m_horse.glb", "ue_mannequiny.glb", "godette_vrm0.vrm",
]  # fmt: skip


def standing(asset):
    world = PhysicsWorld(ground=True)
    idle = next((clip.name for clip in asset.clips if (clip.name or "").lower() == "idle"), None)
    actor = world.add_actor(asset, id="hero", clip=idle, ragdoll={})
    world.step()
    return world, actor


def apart(actor, first, second):
    return np.linalg.norm(actor.bone(first).transform.world_position - actor.bone(second).transform.world_position)


@pytest.mark.parametrize("name", FILES)
def test_a_figure_falls_and_gets_up_in_one_piece_and_as_high_as_before(name):
    world, actor = standing(sample(name))
    skin, heights = Skin(actor), [actor.bone("hips").transform.world_position[1]]
    own_up, uprightness = Rotation.from_quat(actor.bone("hips").transform.world_rotation).inv().apply((0, 1, 0)), []

    def watch():
        skin.watch()
        heights.append(actor.bone("hips").transform.world_position[1])
        uprightness.append(Rotation.from_quat(actor.bone("hips").transform.world_rotation).apply(own_up)[1])

    knock_over(world, actor, watch, every=20)
    assert skin.gap < GAP and skin.stretch < STRETCH
    # A round toy lies with its hips higher than it stands.
    assert min(heights) < 0.8 * heights[0] or min(uprightness) < 0.3
    assert heights[-1] == pytest.approx(heights[0], abs=0.02 * actor.height)


@pytest.mark.parametrize("name", ["ik_hooves.glb", "stubby_ik_feet.glb", "bird_tail_above_hips.glb"])
def test_one_that_is_knocked_down_while_it_rises_stays_whole(name):
    world, actor = standing(sample(name))
    skin = Skin(actor)
    actor.hit("hips", (5 * actor.ragdoll.mass, 0, 0))
    step_until(world, "settled", 8)
    actor.get_up()
    assert worst_pop(trace(world, 25, lambda: actor.poses()[:, :3])).max() < 0.02
    knock_over(world, actor, skin.watch)
    assert skin.gap < GAP


def test_twist_bones_that_hang_from_the_upper_arm_go_with_the_forearm():
    world, actor = standing(figures.figure("biped")[0])
    before = apart(actor, "Left_ForeTwist1", "left_hand")
    actor.blend("left_lower_arm", physics_weight=1, strength=0)
    actor.hit("left_hand", (0, 0, 3))
    world.step(12)
    assert apart(actor, "left_upper_arm", "left_hand") < 0.48  # The elbow has bent.
    assert apart(actor, "Left_ForeTwist1", "left_hand") == pytest.approx(before, abs=1e-6)


def test_a_head_whose_skin_is_on_its_end_marker_gets_a_capsule_of_its_size():
    actor = standing(sample("ue_zombie.glb"))[1]
    (head,) = (body for body in actor.ragdoll.bodies if body.bone == actor.roles["head"])
    skin = actor.asset.model.flesh[actor.asset.names.index("head_leaf")]
    assert head.radius == pytest.approx(np.ptp(skin, axis=0).min() / 2, rel=0.25)


def test_a_hit_on_a_hoof_lands_on_its_leg():
    world, actor = standing(sample("ik_hooves.glb"))
    actor.hit("ForeHoof_R", (0, 0, 5))
    assert step_until(world, "hit", 0.1).bone == "ForeLower_R"


def test_a_snapshot_in_mid_get_up_goes_on_the_same():
    world, actor = standing(sample("ik_hooves.glb"))
    actor.fall()
    step_until(world, "settled", 8)
    actor.get_up()
    world.step(30)
    twin = PhysicsWorld.from_snapshot(world.snapshot())
    for each in (world, twin):
        each.step(80)
    assert_allclose(twin.actor("hero").poses(), actor.poses(), atol=1e-9)


def test_a_body_that_rides_a_hoof_goes_with_it():
    world, actor = standing(sample("ik_hooves.glb"))
    shoe = world.scene.create_node("shoe", parent=actor.bone("HindHoof_L"))
    shoe.add_component(RigidBody(type="kinematic-position", colliders=[Collider(shape=Sphere(radius=0.01))], mask=0))
    world.add_body(shoe)
    before, start = apart(actor, "HindHoof_L", "HindLower_L"), shoe.transform.world_position
    actor.hit("hips", (5 * actor.ragdoll.mass, 0, 0))
    world.step(60)
    assert apart(actor, "HindHoof_L", "HindLower_L") == pytest.approx(before, abs=1e-6)
    assert np.linalg.norm(shoe.transform.world_position - start) > 0.5


def test_removing_one_character_leaves_another_whole():
    world, first = standing(sample("ik_hooves.glb"))
    second = world.add_actor(first.asset, position=(5, 0, 0), ragdoll={})
    first.remove()
    world.add_actor("mannequin", ragdoll={})
    skin = Skin(second)
    knock_over(world, second, skin.watch, every=20)
    assert skin.gap < GAP


def test_a_snapshot_whose_hoof_goes_with_no_body_is_refused():
    snapshot = standing(sample("ik_hooves.glb"))[0].snapshot()
    snapshot.columns["riders"]["anchor"][0] = 31
    with pytest.raises(Invalid, match="body that is not there"):
        PhysicsWorld.from_snapshot(snapshot)


@pytest.mark.parametrize("aside", [0, 1])
def test_a_second_skeleton_follows_bone_by_bone_if_it_is_a_garments_and_stays_if_it_is_a_neighbours(aside):
    file = opened((ROOT / "tests" / "fixtures" / "control_person.glb").read_bytes())
    document, count = file.document, len(file.document["nodes"])
    for node in copy.deepcopy(document["nodes"]):
        node |= {"name": None, "children": [child + count for child in node.get("children", ())]}
        document["nodes"].append(node | ({"skin": 1} if "skin" in node else {}))
    document["skins"].append(document["skins"][0] | {"joints": [n + count for n in document["skins"][0]["joints"]]})
    document["nodes"][count]["translation"][0] += aside
    document["scenes"][0]["nodes"] += [node + count for node in document["scenes"][0]["nodes"]]
    world, actor = standing(load_asset(file.glb()))
    bones, before = np.array(list(actor.roles.values())), actor.poses()
    actor.hit("chest", (300, 0, 0))
    step_until(world, "settled", 8)
    assert_allclose(
        actor.poses()[bones + count, :3], before[bones + count, :3] if aside else actor.poses()[bones, :3], atol=1e-5
    )
