import json
import math
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from poseblend import Invalid, NotFound, PhysicsWorld, RagdollSpec, load_asset
from poseblend.scene.assets.model import Model
from tests.support.characters import capsules, character, lowest, masses
from tests.support.figures import POSES, figure
from tests.support.files import human_bones, skeleton, slider
from tests.support.rigs import rig
from tests.support.skeletons import CREATURES, HUMANOIDS
from tests.support.worlds import FLOATING, step_until, trace

TRUNK = ("hips", "spine", "chest", "head")
LIMBS = ("upper_arm", "lower_arm", "hand", "upper_leg", "lower_leg", "foot")
_MOCAP = "Head *Arm *ForeArm *Hand *UpLeg *Leg *Foot", "Left", "Right"
# The bones of the trunk and of the limbs, and what stands for * on each side.
ROLES = {
    "AnimationLibrary_Godot_Standard.gltf": (
        "DEF-hips DEF-spine.001 DEF-spine.003 DEF-head "
        "DEF-upper_arm* DEF-forearm* DEF-hand* DEF-thigh* DEF-shin* DEF-foot*",
        ".L",
        ".R",
    ),
    "Knight.glb": ("hips spine chest head upperarm* lowerarm* wrist* upperleg* lowerleg* foot*", ".l", ".r"),
    "RobotExpressive.glb": ("Body Abdomen Torso Head UpperArm* LowerArm* - UpperLeg* LowerLeg* Foot*", ".L", ".R"),
    "cmu_12_01_walk.bvh": ("Hips Spine Spine1 " + _MOCAP[0], *_MOCAP[1:]),
    "fair_dab.bvh": ("Hips Spine Spine3 " + _MOCAP[0], *_MOCAP[1:]),
    "rokoko_dance.bvh": ("Hips Spine Spine2 " + _MOCAP[0], *_MOCAP[1:]),
    "makehuman_benchmark.bvh": (
        "root spine04 spine01 head upperarm01* lowerarm01* wrist* upperleg01* lowerleg01* foot*",
        ".L",
        ".R",
    ),
}


def place(asset, world=None, **options):
    world = world or PhysicsWorld(ground=True)
    return world, world.add_actor(asset, **{"ragdoll": {}, **options})


def roles_of(asset):
    return PhysicsWorld().add_actor(asset).roles


def lengths(actor):
    return np.array([math.dist(body.start, body.end) + 2 * body.radius for body in actor.ragdoll.bodies])


def edited(actor, role, **changes):
    spec = actor.ragdoll.model_dump(mode="json")
    next(body for body in spec["bodies"] if body["bone"] == actor.roles[role]).update(changes)
    return spec


@pytest.mark.parametrize("name", ROLES)
def test_real_humanoids_have_their_roles_right(name):
    names, *sides = ROLES[name]
    expected = dict(zip(TRUNK, names.split(), strict=False))
    for side, mark in zip(("left", "right"), sides, strict=True):
        pairs = zip(LIMBS, names.split()[4:], strict=True)
        expected |= {f"{side}_{part}": bone.replace("*", mark) for part, bone in pairs if bone != "-"}
    assert {role: rig(name).names[bone] for role, bone in roles_of(rig(name)).items()} == expected


@pytest.mark.parametrize("name", ["CesiumMan.glb", "RiggedFigure.glb", "mannequin"])
def test_humanoids_whose_names_say_little_have_their_roles_where_a_body_has_them(name):
    roles, (x, y, _) = roles_of(rig(name)), rig(name).pose()[0].T
    assert len(roles) == (15 if name == "mannequin" else 16)
    assert (np.diff([y[roles[role]] for role in TRUNK if role in roles]) > 0).all()
    for side, sign in (("left", 1), ("right", -1)):
        bones = [roles[f"{side}_{part}"] for part in LIMBS]
        assert (sign * x[bones] > 0).all() and (np.diff(y[bones[3:]]) < -0.2).all()
        assert rig(name).tree.parents[bones].tolist() == [roles["chest"], *bones[:2], roles["hips"], *bones[3:5]]


@pytest.mark.parametrize("name", [*ROLES, "CesiumMan.glb", "mannequin", "Fox.glb"])
def test_roles_are_the_same_with_names_stripped_or_misleading(name):
    asset = rig(name)
    for names in ((None,) * len(asset.names), asset.names[::-1]):
        assert roles_of(replace(asset, skeleton=replace(asset.skeleton, names=names))) == roles_of(asset)


@pytest.mark.parametrize("name", ["Knight.glb", "RobotExpressive.glb", "AnimationLibrary_Godot_Standard.gltf"])
def test_roles_are_the_same_when_the_mesh_cannot_be_read_or_there_are_no_clips(name):
    asset = rig(name)
    assert roles_of(replace(asset, model=Model())) == roles_of(replace(asset, clips=())) == roles_of(asset)


@pytest.mark.parametrize("kind", HUMANOIDS | CREATURES)
def test_roles_are_found_on_other_rigs_in_any_pose_facing_and_naming(kind):
    for seed, pose in enumerate(POSES if kind in HUMANOIDS else ["own"] * 2):
        turn = seed + len(kind)
        facing, names = (0, 180, 90, -37)[turn % 4], ("own", "none", "shuffled")[turn % 3]
        asset, expected = figure(kind, pose, facing, names, mesh=turn % 2 == 0, walk=seed == 1, seed=seed)
        assert roles_of(asset) == expected, (pose, facing, names)


@pytest.mark.parametrize("kind", HUMANOIDS | CREATURES)
def test_other_rigs_are_hit_fall_rest_and_get_up(kind):
    variant = len(kind)
    world, actor = place(figure(kind, facing=90 * variant, mesh=variant % 3 > 0, walk=True)[0], clip="walk")
    size, joints = np.ptp(actor.poses()[:, :3], axis=0).max(), sorted(actor.asset.skeleton.joints)
    standing = actor.bone("hips").transform.world_position[1]
    actor.hit(actor.roles.get("chest", "hips"), (0.4 * actor.ragdoll.mass, 0, 0))
    step_until(world, "recovered", 1.5)
    actor.hit(actor.roles.get("chest", "hips"), (3.5 * actor.ragdoll.mass, 0, 0))
    step_until(world, "settled", 6)
    assert -0.03 < lowest(actor) < 0.01
    if kind in HUMANOIDS:
        assert actor.poses()[list(actor.roles.values()), 1].max() < 0.35 * actor.height
    fleshed = actor.poses()[[joint for joint in joints if joint in actor.asset.model.flesh] or 0, :3]
    assert np.ptp(np.atleast_2d(fleshed), axis=0).max() < 1.3 * size
    actor.get_up()
    step_until(world, "got_up", 5)
    assert actor.bone("hips").transform.world_position[1] == pytest.approx(standing, abs=0.02)


@pytest.mark.parametrize("kind", ["vroid", "demon", "caped", "unreal5", "biped"])
def test_hair_cloth_wings_weapons_and_helper_bones_get_no_body_and_swell_none(kind):
    _, actor = place(figure(kind)[0])
    bodies = actor.ragdoll.bodies
    own = np.isin([body.bone for body in bodies], list(actor.roles.values()))
    assert all(
        "Tail" in actor.asset.names[body.bone] for body, has_role in zip(bodies, own, strict=True) if not has_role
    )
    assert (~own).sum() == (4 if kind == "demon" else 0)
    assert capsules(actor)[2].max() < 0.1 * actor.height and lengths(actor)[own].max() < 0.33 * actor.height


def test_a_humanoids_tail_hangs_when_it_is_let_go():
    world, actor = place(figure("demon")[0])
    before = actor.poses()
    actor.blend("Tail", physics_weight=1, strength=0)
    world.step(120)
    assert actor.bone("Tail8").transform.world_position[1] < 0.2
    assert_allclose(actor.poses()[list(actor.roles.values())], before[list(actor.roles.values())], atol=1e-9)


@pytest.mark.parametrize(("pose", "facing"), [("lowered", 180), ("bent", 90), ("seated", 0)])
def test_limits_do_not_depend_on_the_rest_pose(pose, facing):
    plain, posed = (place(figure("mixamo", *each)[0], height=1.75)[1] for each in (("own", 0), (pose, facing)))
    for first, second in zip(plain.ragdoll.bodies, posed.ragdoll.bodies, strict=True):
        for name in ("socket", "plug"):
            turns = Rotation.from_quat([getattr(body.joint, name) for body in (first, second)])
            if first.bone not in (plain.roles[f"{side}_foot"] for side in ("left", "right")):
                assert (turns[0].inv() * turns[1]).magnitude() < 0.15  # A straight arm's hinge leans with the trunk.


@pytest.mark.parametrize("facing", [0, 180, 90])
@pytest.mark.parametrize(("limb", "way"), [("lower_leg", -1), ("lower_arm", 1)])
def test_knees_and_elbows_bend_one_way(limb, way, facing):
    forward, moves = Rotation.from_euler("y", facing, degrees=True).apply((0, 0, 1)), []
    for sign in (way, -way):
        world, actor = place(figure("smpl", facing=facing, names="none", mesh=False)[0], PhysicsWorld(**FLOATING))
        end = actor.bone("left_foot" if limb == "lower_leg" else "left_hand")
        start = end.transform.world_position
        actor.blend(f"left_{limb}", physics_weight=1, strength=0)
        actor.hit(f"left_{limb}", 2 * sign * forward, start)
        moves.append(((trace(world, 60, lambda end=end: end.transform.world_position) - start) @ forward * sign).max())
    assert moves[0] > 0.15 > 0.6 * moves[1]


@pytest.mark.parametrize("weight", [0, 0.5, 1])
def test_a_scaled_character_keeps_its_size(weight):
    bones = [("a", None, (0, 2, 0)), ("b", "a", (0.5, 0, 0)), ("c", "b", (0.5, 0, 0)), ("d", "c", (0.5, 0, 0))]
    world, actor = place(load_asset(skeleton(bones, unit=0.25).glb()))
    assert actor.bone("b").transform.position.x == 2
    world.step(5)
    actor.blend(physics_weight=weight, strength=0, pin=0)
    poses = trace(world, 90, lambda: actor.poses()[:4])
    assert_allclose(np.linalg.norm(np.diff(poses[:, :, :3], axis=1), axis=2), 0.5, atol=1e-6)
    assert_allclose(poses[:, :, 7:], 0.25)
    assert poses[-1, 0, 1] == pytest.approx(2 - 1.9 * weight, abs=0.1)


def test_a_rig_in_centimetres_gets_the_same_bodies():
    (world, metres), (_, centimetres) = (place(load_asset(skeleton(human_bones(), unit).glb())) for unit in (1, 0.01))
    for first, second in zip(capsules(metres), capsules(centimetres), strict=True):
        assert_allclose(first, second, atol=1e-5)
    for name in ("mass", "inertia_along", "inertia_across"):
        assert_allclose(
            centimetres.world._simulation.characters.ragdolls.links_at(0)[name],
            world._simulation.characters.ragdolls.links_at(0)[name],
            rtol=1e-5,
        )


def test_a_chest_with_a_neck_and_two_collar_bones_gives_one_tree():
    _, actor = place(load_asset(skeleton(human_bones()).glb()))
    names = actor.asset.names
    above = {names[body.bone]: body.parent is not None and names[body.parent] for body in actor.ragdoll.bodies}
    assert [name for name, parent in above.items() if not parent] == ["pelvis"] and len(above) == 16
    assert {name for name, parent in above.items() if parent == "ribs"} == {"skull", "arm_l", "arm_r"}
    assert set(above.values()) - {False} < above.keys()


def test_mass_follows_height_for_a_humanoid_and_volume_for_any_other():
    _, human = character(height=2)
    assert human.ragdoll.mass == pytest.approx(70 * (2 / 1.75) ** 3)
    shares = dict(zip((body.bone for body in human.ragdoll.bodies), masses(human) / human.ragdoll.mass, strict=True))
    assert shares[human.roles["head"]] == pytest.approx(0.075, abs=0.01)
    assert sum(shares[human.roles[f"left_{part}"]] for part in LIMBS[3:]) == pytest.approx(0.17, abs=0.02)
    _, fox = character("fox")
    radii = capsules(fox)[2]
    assert fox.ragdoll.mass == pytest.approx(1000 * (np.pi * radii**2 * (lengths(fox) - 2 / 3 * radii)).sum())


@pytest.mark.parametrize("name", ["mannequin", "robot", "fox"])
def test_a_spec_that_is_sent_back_as_json_gives_the_same_simulation(name):
    first, actor = character(name)
    second, twin = character(name, ragdoll=json.loads(actor.ragdoll.model_dump_json()))
    assert twin.ragdoll == actor.ragdoll
    for each in (actor, twin):
        each.hit("hips", (5 * actor.ragdoll.mass, 0, 0))
        each.world.step(30)
    assert first.checksum() == second.checksum()


def test_an_edited_spec_takes_effect_in_any_order_and_by_role():
    world, actor = character(clip=None)
    spec = edited(actor, "head", bone="head", parent="chest", start=[0, 0, 0], end=[0, 0, 0], radius=0.5)
    actor.ragdoll = RagdollSpec(**{**spec, "bodies": spec["bodies"][::-1], "mass": 120})
    height = actor.bone("head").transform.world_position[1]
    assert world.raycast((0, 5, 0), (0, -1, 0)).point[1] == pytest.approx(height + 0.5)
    assert (actor.ragdoll.mass, actor.ragdoll.bodies[0].bone) == (120, actor.roles["hips"])


@pytest.mark.parametrize(
    ("bone", "changes", "cause"),
    [
        ("chest", {"parent": None}, "2 have none"),
        ("hips", {"parent": "head"}, "0 have none"),
        ("chest", {"parent": "head"}, "in a cycle"),
        ("head", {"parent": "head"}, "in a cycle"),
        ("head", {"bone": "chest"}, "two bodies"),
    ],
)
def test_a_spec_that_is_not_a_tree_is_refused_and_changes_nothing(bone, changes, cause):
    world, actor = character()
    before = actor.ragdoll, world.checksum()
    with pytest.raises(Invalid, match=f"not a tree.*{cause}"):
        actor.ragdoll = edited(actor, bone, **changes)
    with pytest.raises(NotFound, match="Nearest: 'head'"):
        actor.ragdoll = edited(actor, bone, bone="haed")
    assert (actor.ragdoll, world.checksum()) == before


def test_an_asset_with_no_skeleton_is_refused_and_leaves_no_actor():
    world = PhysicsWorld()
    with pytest.raises(Invalid, match="no skeleton"):
        place(load_asset(slider().glb()), world)
    assert len(world.scene) == 0
