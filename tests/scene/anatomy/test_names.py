import pytest

from poseblend.scene.anatomy.names import _read, _words

# Side, part, then names.
NAMES = """
left upper_arm: upperarm_l | DEF-upper_arm.L | Bip01 L UpperArm | CC_Base_L_Upperarm | J_Bip_L_UpperArm | lhumerus
left upper_arm: UpperArmL | arm_upper_left | LEFTUPPERARM | upper_arm.l_Armature | Armature|UpArm.L_012 | Oberarm.L
right lower_arm: mixamorig:RightForeArm | mixamorigrightforearm | rForearmBend | ValveBiped.Bip01_R_Forearm | rradius
left arm: 左腕 | 腕.L | bras gauche | Skeleton_arm_joint_L__4_ | arm-left | Character1_LeftArm
right hand: 右手首 | Righthand | WristRight | hand.R | NPC R Hand [RHnd]
left upper_leg: LeftUpLeg | lThighBend | lfemur | UpperLeg.L | Lf_thigh_jnt | 左大腿
right knee: 右ひざＤ | right_knee | KneeRight
left foot: 左足首 | b_LeftFoot01_017 | AnkleLeft | pied gauche
left toe: LeftToeBase | ball_l | Bip01 L Toe0 | 左つま先
left clavicle: clavicle_l | lCollar | Scapula_L
left hip: LHipJoint | DEF-pelvis.L | left_hip
left thumb: LeftHandThumb1 | thumb_01_l | 左親指０
right little: f_pinky.02.R | J_Bip_R_Little2
left middle: LeftHandMiddle3 | 左中指１
- hips: Hips | CC_Base_Hip | 下半身 | LowerTorso | bassin
- spine: spine_01 | LowerBack | abdomenUpper | 上半身2 | SpineMiddle
- head: tête | 頭 | J_Bip_C_Head
- neck: neck_01 | 首
- -: Armature | Forehead | Harness | Bright | Root | Earring
left -: Armor_L | LeftEye | legs_wrap.L
"""
CASES = [
    (name, *(None if each == "-" else each for each in meaning.split()))
    for meaning, names in (line.split(": ") for line in NAMES.strip().splitlines())
    for name in names.split(" | ")
]


def parse_name(name):
    return _read(_words(name))


def test_a_name_gives_its_side_and_part_in_any_convention():
    assert [(name, parse_name(name).side, parse_name(name).part) for name, *_ in CASES] == CASES
    assert all(parse_name(name).is_plain for name, *_ in CASES)


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("is_end", ["HeadTop_End", "head_leaf", "Bip01 HeadNub", "HandTipLeft", "頭先"]),
        ("is_helper", ["upperarm_twist_01_l", "LeftForeArmRoll", "左腕捩", "CC_Base_L_KneeShareBone", "ElbowPart1_R"]),
        ("is_control", ["ik_foot_l", "左足ＩＫ", "LeftFootCtrl", "MCH-thigh.L", "ORG-hand.R", "handslot.l"]),
        ("is_animal", ["front_leg_upper_l", "ForeLeg_R", "hind_foot.L", "Wing1_L"]),
    ],
)
def test_markers_helpers_controls_and_animals_limbs_are_told_from_a_persons_joints(kind, names):
    assert [name for name in names if not getattr(parse_name(name), kind)] == []


def test_a_bones_number_is_not_that_of_its_prefix():
    assert [parse_name(name).number for name in ("Bip01 Spine2", "Bip01 Spine", "index_03_r")] == [2, None, 3]
