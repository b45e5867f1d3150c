"""How common tools name and join a humanoid's bones. In a name, `*` stands for the side's mark and `#` for a number."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Convention:
    """Bones are listed from the hips outward, with `-` for one that the tool lacks."""

    sides: tuple[str, str]
    trunk: str  # The root on the floor, the hips and the spine.
    neck: str  # The neck's bones, then the head.
    arm: str  # Collar bone, upper arm, forearm and hand.
    leg: str  # Thigh, shin, foot and toe.
    finger: str
    twist: str = "{}_twist"
    end: str = "{}_end"
    affixes: tuple[str, str] = ("", "")
    traits: frozenset[str] = field(default_factory=frozenset)  # What `body.py` builds in another way for it.


def _tool(sides: str, *bones: str, traits: str = "", prefix: str = "") -> Convention:
    left, right = sides.split()
    named: dict[str, Any] = dict(zip(("trunk", "neck", "arm", "leg", "finger", "twist", "end"), bones, strict=False))
    return Convention((left, right), affixes=(prefix, ""), traits=frozenset(traits.split()), **named)


_MOCAP = "*Shoulder,*Arm,*ForeArm,*Hand", "*UpLeg,*Leg,*Foot,*ToeBase", "*Hand{finger}#"
_UNREAL = "clavicle_*,upperarm_*,lowerarm_*,hand_*", "thigh_*,calf_*,foot_*,ball_*", "{finger}_0#_*"
_RIGIFY = (
    "root,spine,spine.001,spine.002,spine.003", "spine.004,spine.005,spine.006",
    "shoulder.*,upper_arm.*,forearm.*,hand.*", "thigh.*,shin.*,foot.*,toe.*", "f_{finger}.0#.*", "{}.001",
)  # fmt: skip
TOOLS = {
    "mixamo": _tool("Left Right", "-,Hips,Spine,Spine1,Spine2", "Neck,Head", *_MOCAP, "{}Roll", prefix="mixamorig:"),
    "unreal4": _tool("l r", "root,pelvis,spine_01,spine_02,spine_03", "neck_01,head", *_UNREAL, traits="ik_targets"),
    "unreal5": _tool(
        "l r", "root,pelvis,spine_01,spine_02,spine_03,spine_04,spine_05", "neck_01,neck_02,head", *_UNREAL,
        traits="ik_targets",
    ),
    "rigify": _tool("L R", *_RIGIFY, traits="split_limbs", prefix="DEF-"),
    "rigify_flat": _tool("L R", *_RIGIFY, traits="split_limbs flat", prefix="DEF-"),
    "biped": _tool(
        "L R", "-,Pelvis,Spine,Spine1,Spine2", "Neck,Head", "* Clavicle,* UpperArm,* Forearm,* Hand",
        "* Thigh,* Calf,* Foot,* Toe0", "* Finger#", "{}Twist", "{}Nub", traits="biped", prefix="Bip01 ",
    ),
    "character_creator": _tool(
        "L R", "BoneRoot,Hip,Waist,Spine01,Spine02", "NeckTwist01,NeckTwist02,Head",
        "*_Clavicle,*_Upperarm,*_Forearm,*_Hand", "*_Thigh,*_Calf,*_Foot,*_ToeBase", "*_{finger}#", "{}Twist01",
        traits="pelvis skin_on_twists", prefix="CC_Base_",
    ),
    "vroid": _tool(
        "L R", "Root,C_Hips,C_Spine,C_Chest,C_UpperChest", "C_Neck,C_Head", "*_Shoulder,*_UpperArm,*_LowerArm,*_Hand",
        "*_UpperLeg,*_LowerLeg,*_Foot,*_ToeBase", "*_{finger}#", prefix="J_Bip_",
    ),
    "mmd": _tool(
        "左 右", "全ての親,腰,上半身,上半身２", "首,頭", "*肩,*腕,*ひじ,*手首", "*足,*ひざ,*足首,*つま先",
        "*中指#", "{}捩", "{}先", traits="pelvis mmd",
    ),
    "smpl": _tool(
        "left right", "-,pelvis,spine1,spine2,spine3", "neck,head", "*_collar,*_shoulder,*_elbow,*_wrist",
        "*_hip,*_knee,*_ankle,*_foot", "*_{finger}#",
    ),
    "kinect": _tool(
        "Left Right", "-,SpineBase,SpineMid,SpineShoulder", "Neck,Head", "-,Shoulder*,Elbow*,Wrist*",
        "Hip*,Knee*,Ankle*,Foot*", "Hand#*",
    ),
    "daz": _tool(
        "l r", "-,hip,abdomenLower,abdomenUpper,chestLower,chestUpper", "neckLower,neckUpper,head",
        "*Collar,*ShldrBend,*ForearmBend,*Hand", "*ThighBend,*Shin,*Foot,*Toe", "*{finger}#", "{}Twist",
        traits="pelvis split_limbs",
    ),
    "cmu": _tool("Left Right", "-,Hips,Spine,Spine1", "Neck,Neck1,Head", *_MOCAP, "{}Roll", traits="cmu"),
    "asf": _tool(
        "l r", "-,root,lowerback,upperback,thorax", "lowerneck,upperneck,head", "*clavicle,*humerus,*radius,*wrist",
        "*femur,*tibia,*foot,*toes", "*fingers#",
    ),
}  # fmt: skip

_ARMS = "Shoulder,Upper Arm,Lower Arm,Hand", "Clavicle,Arm,Forearm,Hand", "-,Arm,Elbow,Wrist", "-,Up Arm,Low Arm,Hand"
_LEGS = "Upper Leg,Lower Leg,Foot,Toes", "Thigh,Shin,Foot,-", "Leg,Knee,Ankle,Toe", "Thigh,Calf,Foot,Ball"
_TRUNKS = "Root,Hips,Spine,Chest", "-,Pelvis,Abdomen,Torso", "Root,Hips,Chest", "-,Hip,Spine 1,Spine 2,Spine 3"
_SIDE_MARKS = ("{}.*", "L R"), ("*_{}", "l r"), ("{}_*", "Left Right"), ("*{}", "Left Right"), ("{}-*", "left right")
_AFFIXES = ("", ""), ("Orc_", ""), ("rig:", ""), ("", "_jnt"), ("Armature|", "_07"), ("bn_", "_Armature")


def plain_words(random: np.random.Generator) -> Convention:
    """As a person would name them, with any spelling, side mark, prefix and suffix."""
    trunk, arm, leg, neck, joiner = (
        str(random.choice(each)) for each in (_TRUNKS, _ARMS, _LEGS, ("Neck,Head", "Head"), ("", "_", " "))
    )
    mark, sides = _SIDE_MARKS[random.integers(len(_SIDE_MARKS))]
    case = (str, str.lower, str.upper)[random.integers(3)]

    def spelt(bones: str, pattern: str = "{}") -> str:
        return ",".join(
            each if each == "-" else pattern.format(case(each).replace(" ", joiner)) for each in bones.split(",")
        )

    convention = _tool(sides, spelt(trunk), spelt(neck), spelt(arm, mark), spelt(leg, mark), mark.format("{finger}#"))
    return replace(convention, affixes=_AFFIXES[random.integers(len(_AFFIXES))])
