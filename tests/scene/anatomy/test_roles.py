import math
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.humanoids.files import humanoid
from benchmarks.skeletons import wrong_roles
from poseblend import PhysicsWorld, load_asset
from poseblend.scene.anatomy.figure import figure_of
from tests.support import figures
from tests.support.files import Gltf, human_bones, skeleton
from tests.support.roles import named_roles, sample, spelt_out

PERSON = ("Hips,Spine,Chest,Head,Arm_*,ForeArm_*,Hand_*,Thigh_*,Shin_*,Foot_*",)
TOY = ("torso,-,-,head,arm_*,-,-,leg_*",)
MOCAP = "Head,*Arm,*ForeArm,*Hand,*UpLeg,*Leg,*Foot"
# Roles, and the height in metres if the file shows it.
FILES = {
    "control_person.glb": (PERSON, 1.76),
    "short_upper_arm.glb": (PERSON, 1.04),
    "short_thigh.glb": (PERSON, 1.76),
    "coat_on_shin.glb": (PERSON, None),
    "head_top_end.bvh": (PERSON, None),
    "facial_bone.glb": (PERSON, None),
    "head_leaf.glb": (PERSON, 1.86),
    "saved_mid_jump.glb": (PERSON, 1.76),
    "bean.glb": (("Pelvis,-,Chest,Head,Arm_*,Elbow_*,Wrist_*,Hip_*,Knee_*,Ankle_*",), None),
    "stubby_ik_feet.glb": (("Body,-,-,Head,Arm_*,ForeArm_*,-,Thigh_*,Shin_*,Foot_*",), 0.94),
    "toy_rigid_parts.glb": (TOY, 0.64),
    "toy_one_bone_limbs.glb": (TOY, 0.64),
    "bird_sides_swapped.glb": (("Body",), 0.43),
    "bird_tail_above_hips.glb": (("Body",), None),
    "bird_bones_along_x.bvh": (("Hips",), None),
    "floor_root_as_hips.glb": (("Body",), 0.47),
    "ik_hooves.glb": (("Hips",), 1.53),
    "control_quadruped.glb": (("Hips",), 1.57),
    "Fox.glb": (("b_Hip_01",), 79),
    "m2m_bird.glb": (("hips",), 0.72),
    "m2m_horse.glb": (("hips",), 2.03),
    "kenney_soldier.glb": (("torso,-,-,head,arm-*,-,-,leg-*", "left", "right"), 0.84),
    "kenney_platformer.glb": (("torso,-,-,-,arm-*,-,-,leg-*", "left", "right"), 1.1),
    "ue_mannequiny.glb": (
        ("pelvis,spine_01,spine_02,head,upperarm.*,lowerarm.*,hand.*,thigh.*,calf.*,foot.*", "l", "r"),
        1.8,
    ),
    "ue_zombie.glb": (
        ("pelvis,spine_01,spine_03,head,upperarm_*,lowerarm_*,hand_*,thigh_*,calf_*,foot_*", "l", "r"),
        2.56,
    ),
    "maya_kenney.fbx": ((f"Hips,Spine,UpperChest,{MOCAP}", "Left", "Right"), 3.76),
    "maya_humanik_ascii.fbx": (
        (",".join(f"Character1_{each}" for each in f"Hips,Spine,Spine2,{MOCAP}".split(",")), "Left", "Right"),
        None,
    ),
    "max_biped_rocketbox.fbx": (
        ("Bip01 Pelvis,Spine1,Spine2,Head,* UpperArm,* Forearm,* Hand,* Thigh,* Calf,* Foot".replace(",", ",Bip01 "),),
        1.82,
    ),
}


def renamed(asset, names):
    return replace(asset, skeleton=replace(asset.skeleton, names=tuple(names)))


def laid_out(layout, monkeypatch, **options):
    monkeypatch.setitem(figures.HUMANOIDS, "own", layout)
    return figures.figure("own", **options)


@pytest.mark.parametrize("name", FILES)
def test_a_file_has_its_roles_and_its_standing_height(name):
    (bones, height), asset = FILES[name], sample(name)
    assert named_roles(asset) == spelt_out(*bones)
    assert height is None or PhysicsWorld().add_actor(asset).height == pytest.approx(height, rel=0.01)


@pytest.mark.parametrize(
    "name", ["bird_sides_swapped.glb", "bird_tail_above_hips.glb", "m2m_bird.glb", "m2m_horse.glb"]
)
def test_birds_and_beasts_are_no_humanoids_with_their_names_stripped(name):
    asset = sample(name)
    assert named_roles(renamed(asset, [None] * len(asset.names))).keys() == {"hips"}


@pytest.mark.parametrize("name", ["toy_rigid_parts.glb", "kenney_platformer.glb", "floor_root_as_hips.glb"])
def test_hips_are_no_control_on_the_floor_with_names_stripped(name):
    asset = sample(name)
    assert figure_of(renamed(asset, [None] * len(asset.names))).roles["hips"] == figure_of(asset).roles["hips"]


def test_a_capture_whose_rest_pose_is_one_line_is_as_tall_as_its_frames():
    actor = PhysicsWorld().add_actor(sample("bird_bones_along_x.bvh"), clip=0)
    assert 0.75 * actor.height < np.ptp(actor.poses()[:, 1]) <= actor.height == pytest.approx(1.75)


def test_a_marker_over_the_head_adds_nothing_to_its_height():
    plain, marked = (figure_of(sample(name)).height for name in ("control_person.bvh", "head_top_end.bvh"))
    assert marked == pytest.approx(plain, rel=0.03)


def test_scenery_is_no_part_of_a_figures_height():
    asset = sample("blender_barbarian.fbx")
    head = asset.pose()[0][figure_of(asset).roles["head"], 1]
    assert head < figure_of(asset).height < 2 * head < np.ptp(asset.model.rest_bounds[:, 1])


@pytest.mark.parametrize(
    ("name", "degrees"), [("godette_vrm0.vrm", 180), ("Knight.glb", 0), ("bird_bones_along_x.bvh", 90)]
)
def test_a_file_faces_as_it_does(name, degrees):
    assert figure_of(sample(name).upright).heading == pytest.approx(math.radians(degrees), abs=0.01)


def test_generated_humanoids_that_are_named_get_every_role_their_height_and_their_facing():
    for seed in range(30):
        made = humanoid(seed)
        asset = load_asset(made.data)
        assert wrong_roles(made, asset) == [], (seed, made.description)
        assert math.cos(figure_of(asset).heading - made.heading) > 0.999
        assert not made.has_mesh or figure_of(asset).height == pytest.approx(made.height, rel=0.03)


def test_generated_humanoids_with_names_stripped_nearly_all_get_every_role():
    made = [humanoid(seed, is_named=False) for seed in range(40)]
    assert sum(bool(wrong_roles(each, load_asset(each.data))) for each in made) <= 2


def test_bones_that_are_named_for_their_far_ends_are_read_by_shape(monkeypatch):
    asset, expected = laid_out(
        "- > Hips:hips 0 .95 0 > Spine:spine 0 1.08 0 > Chest:chest 0 1.3 0 > Neck 0 1.5 0 > Head:head 0 1.6 0\n"
        "Head > !Top 0 1.78 0\n"
        "Chest > Shoulder* 0 1.45 0 > Elbow*:upper_arm .18 1.45 0 > Wrist*:lower_arm .46 1.45 -.01\n"
        "Wrist* > Hand*:hand .72 1.45 0 > !HandTip* .88 1.45 0\n"
        "Hips > Hip* 0 .95 0 > Knee*:upper_leg .09 .9 0 > Ankle*:lower_leg .09 .49 .01 > Foot*:foot .09 .08 0\n"
        "Foot* > !Tip* .09 0 .16",
        monkeypatch,
        mesh=False,
    )
    assert figure_of(asset).roles == expected and set(figure_of(asset).sources.values()) == {"shape"}


def test_sides_that_are_named_as_seen_from_the_front_are_put_right():
    asset = sample("control_person.glb")
    swapped = [name[:-1] + {"L": "R", "R": "L"}[name[-1]] if name[-2] == "_" else name for name in asset.names]
    found = figure_of(renamed(asset, swapped))
    assert found.roles == figure_of(asset).roles and found.sources["left_hand"] == "shape"


def test_a_cartoon_with_long_fingers_and_no_hands_has_the_roles_that_its_names_give(monkeypatch):
    fingers = "\n".join(
        f"LowerArm.* > {name}1.* .62 .8 {z} > {name}#3 1.1 .8 {3 * z}"
        for name, z in (("Index*", 0.05), ("Middle*", 0), ("Pinky*", -0.05))
    )
    asset, expected = laid_out(
        "- > !Root 0 0 0 > Body:hips 0 .3 0 > Abdomen:spine 0 .45 0 > Torso:chest 0 .6 0 > Head:head 0 .9 0\n"
        f"Torso > UpperArm.*:upper_arm .4 .8 0 > LowerArm.*:lower_arm .48 .8 0\n{fingers}\n"
        "Body > UpperLeg.*:upper_leg .2 .3 0 > LowerLeg.*:lower_leg .2 .2 .01\n"
        "Root > Foot.*:foot .2 .03 0\nRoot > !PoleTarget.* .2 .2 .5",
        monkeypatch,
        mesh=False,
    )
    assert figure_of(asset).roles == expected


def test_of_two_sets_of_legs_the_one_that_carries_the_mesh_is_taken(monkeypatch):
    asset, expected = laid_out(
        "- > !センター 0 .8 0 > 腰:hips 0 1 0 > 上半身:spine 0 1.08 0 > 上半身2:chest 0 1.25 0\n"
        "上半身2 > 首 0 1.5 0 > 頭:head 0 1.6 0\n"
        "上半身2 > 腕.*:upper_arm .17 1.43 0 > ひじ.*:lower_arm .42 1.43 0 > 手首.*:hand .66 1.43 0\n"
        "腰 > 下半身 0 1.05 0 > !足.* .09 .92 0 > !ひざ.* .09 .5 .01 > !足首.* .09 .1 0\n"
        "下半身 > 足D.*:upper_leg .09 .92 0 > ひざD.*:lower_leg .09 .5 .01 > 足首D.*:foot .09 .1 0",
        monkeypatch,
    )
    assert figure_of(asset).roles == expected


def test_helpers_that_are_named_as_joints_get_no_role(monkeypatch):
    helpers = "\n*ForeArm > *Wrist .75 1.44 -.06\n*ForeArm > *Ulna .6 1.44 -.06\n*Arm > *Elbow .46 1.44 -.06"
    asset, expected = laid_out(figures.HUMANOIDS["mixamo"] + helpers + "\n*UpLeg > *Knee .09 .53 0", monkeypatch)
    assert figure_of(asset).roles == expected


def test_numbered_limbs_end_in_their_palm_and_their_ankle(monkeypatch):
    asset, expected = laid_out(
        "- > Pelvis:hips 0 .95 0 > Spine1:spine 0 1.1 0 > Ribcage:chest 0 1.3 0 > Head:head 0 1.6 0\n"
        "Ribcage > *ArmCollarbone .04 1.45 0 > *Arm1:upper_arm .18 1.45 0 > *Arm21:lower_arm .46 1.45 0\n"
        "*Arm21 > *Arm22 .6 1.45 0 > *ArmPalm:hand .72 1.45 0\n"
        "Pelvis > *Leg1:upper_leg .09 .9 0 > *Leg2:lower_leg .09 .5 .01 > *LegAnkle:foot .09 .08 0",
        monkeypatch,
    )
    assert figure_of(asset).roles == expected


def test_a_flying_bird_whose_wings_are_named_as_arms_is_no_humanoid():
    asset = sample("bird_tail_above_hips.glb")
    names = [name.replace("Wing1", "Arm").replace("Wing2", "ForeArm").replace("Wing3", "Hand") for name in asset.names]
    assert named_roles(renamed(asset, names)) == {"hips": "Body"}


def test_bones_that_all_hang_from_the_root_are_read_by_name():
    names = [name for name, *_ in human_bones()]
    places = load_asset(skeleton(human_bones()).glb()).pose()[0]
    names = [name.replace("palm", "hand") for name in names]
    flat = [("root", None, (0, 0, 0)), *((name, "root", place) for name, place in zip(names, places, strict=False))]
    expected = spelt_out("pelvis,back,ribs,skull,arm_*,forearm_*,hand_*,thigh_*,shin_*,ankle_*", "l", "r")
    assert named_roles(load_asset(skeleton(flat).glb())) == expected


def test_a_limb_of_no_length_is_no_limb():
    bones = [(name, parent, offset if name[-2:] != "_r" else (0, 0, 0)) for name, parent, offset in human_bones()]
    bones = [(name, parent, (0, 0, 0) if name == "thigh_l" else offset) for name, parent, offset in bones]
    assert named_roles(load_asset(skeleton(bones).glb())).keys() == {"hips"}


def test_furniture_is_no_figure():
    legs = [
        {"name": f"Leg{n}", "mesh": 0, "translation": [x, -1, z]}
        for n, (x, z) in enumerate([(1, 1), (-1, 1), (1, -1), (-1, -1)])
    ]
    file = Gltf([{"name": "Table", "children": [1, 2, 3, 4, 5]}, {"name": "Top", "mesh": 0}, *legs])
    file.document["meshes"] = [{"primitives": [{"attributes": {"POSITION": file.accessor(np.eye(3))}}]}]
    assert named_roles(load_asset(file.glb())) == {}


@pytest.mark.parametrize("prop", ["arme.*", "Weapon_*", "*Shield"])
def test_what_a_hand_holds_is_no_hand(prop, monkeypatch):
    asset, expected = laid_out(
        "- > bassin:hips 0 .9 0 > torse:chest 0 1.1 0 > tête:head 0 1.5 0\n"
        f"torse > bras.*:upper_arm .18 1.4 0 > main.*:hand .42 1.4 0 > {prop} .85 1.4 -.2\n"
        "bassin > cuisse.*:upper_leg .1 .88 0 > genou.*:lower_leg .1 .5 .01 > pied.*:foot .1 .08 0",
        monkeypatch,
    )
    assert figure_of(asset).roles == expected


def test_the_barbarians_hands_are_not_its_weapons():
    roles = named_roles(sample("blender_barbarian.fbx"))
    assert (roles["left_hand"], roles["right_hand"]) == ("main gauche", "main droite")


@pytest.mark.parametrize("mesh", [True, False])
def test_a_root_between_the_legs_is_the_hips_of_a_flat_rig(mesh, monkeypatch):
    bones = (
        "Root_M:hips 0 .95 0,Spine1_M:spine 0 1.08 0,Chest_M:chest 0 1.35 0,Neck_M 0 1.5 0,"
        "Head_M:head 0 1.58 0,Shoulder_*:upper_arm .19 1.44 0,Elbow_*:lower_arm .45 1.44 0,Wrist_*:hand .7 1.44 0,"
        "Hip_*:upper_leg .1 .92 0,Knee_*:lower_leg .1 .5 .02,Ankle_*:foot .1 .08 0"
    )
    layout = "\n".join(["- > !Rig 0 0 0", *(f"Rig > {bone}" for bone in bones.split(","))])
    asset, expected = laid_out(layout, monkeypatch, mesh=mesh)
    assert figure_of(asset).roles == expected
