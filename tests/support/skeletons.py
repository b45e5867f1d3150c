"""Skeletons laid out as common tools lay them out, for `figures.py` to make files of.

A line is a chain: an existing parent, then bones with their places in metres, facing +Z. `*` stands for each side.
`:role` marks a role, `!` a bone that moves no vertices, and `name#n` a row of n bones that ends at the place given.
"""


def _fingers(hand, x, y, z, way=(1, 0, 0), joints=3):
    lines = []
    for index, across in enumerate((0.05, 0.03, 0.01, -0.01, -0.03)):
        near, far = (0.03, 0.11) if index == 0 else (0.09, 0.16)
        start, end = (f"{x + way[0] * d} {y + way[1] * d} {z + way[2] * d + across}" for d in (near, far))
        lines.append(f"{hand} > {hand}_{index} {start} > {hand}_{index}_#{joints - 1} {end}")
    return "\n".join(lines)


_MIXAMO = f"""
- > Hips:hips 0 1 0 > Spine:spine 0 1.1 -.01 > Spine1 0 1.22 -.03 > Spine2:chest 0 1.35 -.04 > Neck 0 1.5 -.03
Neck > Head:head 0 1.6 0 > !HeadTop_End 0 1.79 .06
Spine2 > *Shoulder .06 1.44 -.04 > *Arm:upper_arm .19 1.44 -.06 > *ForeArm:lower_arm .46 1.44 -.06
*ForeArm > *Hand:hand .74 1.44 -.06
{_fingers("*Hand", 0.74, 1.44, -0.06, joints=4)}
Hips > *UpLeg:upper_leg .09 .93 0 > *Leg:lower_leg .09 .53 0 > *Foot:foot .09 .1 -.03 > *ToeBase .09 .01 .1
*ToeBase > !*Toe_End .09 .01 .19
"""

_UNREAL_LIMBS = f"""
clavicle_* > upperarm_*:upper_arm .18 1.5 -.1 > lowerarm_*:lower_arm .37 1.26 -.12 > hand_*:hand .57 1.12 0
{_fingers("hand_*", 0.57, 1.12, 0, (0.7, -0.6, 0.35))}
upperarm_* > upperarm_twist_* .185 1.495 -.1
lowerarm_* > lowerarm_twist_* .47 1.19 -.06
pelvis > thigh_*:upper_leg .09 .95 0 > calf_*:lower_leg .14 .53 -.02 > foot_*:foot .17 .13 -.08 > ball_* .18 .03 .08
thigh_* > thigh_twist_* .115 .74 -.01
calf_* > calf_twist_* .155 .33 -.05
root > !ik_foot_root 0 0 0 > !ik_foot_* .17 .13 -.08
root > !ik_hand_root 0 0 0 > !ik_hand_gun -.57 1.12 0 > !ik_hand_* .57 1.12 0
"""

_RIGIFY = f"""
- > !root 0 0 0 > DEF-spine:hips 0 1.01 -.05 > DEF-spine.001:spine 0 1.16 -.02 > DEF-spine.002 0 1.29 0
DEF-spine.002 > DEF-spine.003:chest 0 1.47 -.01 > DEF-spine.004 0 1.66 -.01 > DEF-spine.005 0 1.72 .01
DEF-spine.005 > DEF-spine.006:head 0 1.78 .02
CHEST > DEF-breast.* .12 1.46 -.05
HIPS > DEF-pelvis.* 0 1.01 -.05
CHEST > DEF-shoulder.* .02 1.6 .07
SHOULDER > DEF-upper_arm.*:upper_arm .2 1.58 -.03 > DEF-upper_arm.*.001 .32 1.52 -.06
DEF-upper_arm.*.001 > DEF-forearm.*:lower_arm .44 1.45 -.09 > DEF-forearm.*.001 .55 1.38 -.07
DEF-forearm.*.001 > DEF-hand.*:hand .66 1.31 -.05
{_fingers("DEF-hand.*", 0.66, 1.31, -0.05, (0.8, -0.6, 0), joints=4)}
HIPS > DEF-thigh.*:upper_leg .1 1.07 -.01 > DEF-thigh.*.001 .1 .8 .01 > DEF-shin.*:lower_leg .1 .54 .03
DEF-shin.* > DEF-shin.*.001 .1 .31 .01 > DEF-foot.*:foot .1 .09 -.02 > DEF-toe.* .1 .02 .09
"""

HUMANOIDS = {
    "mixamo": _MIXAMO,
    "unreal4": f"""
- > !root 0 0 0 > pelvis:hips 0 .97 -.01 > spine_01:spine 0 1.08 0 > spine_02 0 1.27 .01 > spine_03:chest 0 1.4 -.03
spine_03 > neck_01 0 1.56 -.06 > head:head 0 1.65 -.04
spine_03 > clavicle_* .04 1.52 -.03
{_UNREAL_LIMBS}""",
    "unreal5": f"""
- > !root 0 0 0 > pelvis:hips 0 .96 .02 > spine_01 0 .995 .02 > spine_02:spine 0 1.06 .04 > spine_03 0 1.135 .04
spine_03 > spine_04 0 1.22 .03 > spine_05:chest 0 1.41 0 > neck_01 0 1.53 -.02 > neck_02 0 1.58 -.01
neck_02 > head:head 0 1.63 0
spine_05 > clavicle_* .015 1.48 -.02 > clavicle_out_* .13 1.53 -.03
spine_05 > latissimus_* .13 1.33 -.05
{_UNREAL_LIMBS}
lowerarm_* > !lowerarm_corrective_* .37 1.26 -.12 > lowerarm_in_* .35 1.24 -.1
lowerarm_corrective_* > lowerarm_out_* .39 1.28 -.13
calf_* > !calf_corrective_* .14 .53 -.02 > calf_knee_* .14 .53 .04
root > !center_of_mass 0 0 0
""",
    "vroid": f"""
- > !Root 0 0 0 > Hips:hips 0 .9 0 > Spine:spine 0 .95 .01 > Chest 0 1.06 .02 > UpperChest:chest 0 1.17 0
UpperChest > Neck 0 1.3 -.03 > Head:head 0 1.37 -.02 > *_Eye .02 1.43 0
Head > *_TwinTail .09 1.52 -.06 > *_Hair#6 .2 .65 -.2
Head > *_Fringe .04 1.53 .06 > *_Fringe#2 .06 1.42 .09
UpperChest > *_Bust .05 1.16 .06 > *_Bust#2 .07 1.16 .13
UpperChest > *_Shoulder .02 1.275 -.02 > *_UpperArm:upper_arm .11 1.26 -.02 > *_LowerArm:lower_arm .33 1.26 -.02
*_LowerArm > *_Hand:hand .54 1.26 -.02
{_fingers("*_Hand", 0.52, 1.26, -0.02)}
*_LowerArm > *_Sleeve .45 1.22 -.02 > *_Sleeve#2 .46 1 -.02
Hips > *_UpperLeg:upper_leg .077 .86 0 > *_LowerLeg:lower_leg .077 .51 0 > *_Foot:foot .077 .1 -.03
*_Foot > *_Toes .077 .03 .08
Hips > *_SkirtFront .06 .9 .09 > *_SkirtFront#4 .16 .12 .28
Hips > *_SkirtSide .13 .9 0 > *_SkirtSide#4 .36 .12 0
Hips > *_SkirtBack .06 .9 -.1 > *_SkirtBack#4 .16 .08 -.34
*_UpperLeg > *_Frill .13 .84 .03 > *_Frill#3 .22 .55 .08
""",
    "rigify": _RIGIFY.replace("CHEST", "DEF-spine.003")
    .replace("HIPS", "DEF-spine")
    .replace("SHOULDER", "DEF-shoulder.*"),
    # With only its deforming bones exported, Rigify hangs every limb from the root.
    "rigify_flat": _RIGIFY.replace("CHEST", "root").replace("HIPS", "root").replace("SHOULDER", "root"),
    "biped": f"""
- > !Bip01 0 .95 0 > Pelvis:hips 0 .95 0 > Spine 0 1.06 0 > Spine1:spine 0 1.2 0 > Spine2:chest 0 1.34 0
Bip01 > !Footsteps 0 0 0
Spine2 > Neck 0 1.52 -.02 > Head:head 0 1.6 0 > !HeadNub 0 1.8 0
Neck > *_Clavicle .03 1.5 0 > *_UpperArm:upper_arm .19 1.47 -.02 > *_Forearm:lower_arm .46 1.47 -.03
*_Forearm > *_Hand:hand .72 1.47 -.02
{_fingers("*_Hand", 0.72, 1.47, -0.02)}
*_UpperArm > *_ForeTwist .46 1.47 -.03 > *_ForeTwist1 .59 1.47 -.025
Spine > *_Thigh:upper_leg .1 .95 0 > *_Calf:lower_leg .1 .52 .01 > *_Foot:foot .1 .1 -.02 > *_Toe0 .1 0 .11
*_Toe0 > !*_Toe0Nub .1 0 .18
""",
    "smpl": """
- > pelvis:hips 0 .93 0 > spine1:spine 0 1.04 -.025 > spine2 0 1.175 -.02 > spine3:chest 0 1.23 0 > neck 0 1.44 -.04
neck > head:head 0 1.51 .01
spine3 > *_collar .08 1.35 -.03 > *_shoulder:upper_arm .17 1.38 -.04 > *_elbow:lower_arm .43 1.37 -.07
*_elbow > *_wrist:hand .68 1.375 -.07 > *_hand .765 1.37 -.085
pelvis > *_hip:upper_leg .07 .84 0 > *_knee:lower_leg .1 .465 0 > *_ankle:foot .09 .065 -.045 > *_foot .115 .01 .075
""",
    "daz": f"""
- > !hip:hips 0 1.05 0 > abdomenLower:spine 0 1.09 -.01 > abdomenUpper 0 1.16 0 > chestLower 0 1.24 -.01
chestLower > chestUpper:chest 0 1.37 -.04 > neckLower 0 1.56 -.04 > neckUpper 0 1.6 -.02 > head:head 0 1.65 -.02
head > *Eye .03 1.71 .06
head > lowerJaw 0 1.66 0 > tongue#4 0 1.63 .08
chestLower > *Pectoral .03 1.36 -.02
chestUpper > *Collar .04 1.49 -.04 > *ShldrBend:upper_arm .16 1.47 -.05 > *ShldrTwist .25 1.38 -.05
*ShldrTwist > *ForearmBend:lower_arm .35 1.28 -.05 > *ForearmTwist .43 1.2 -.02 > *Hand:hand .52 1.1 .02
{_fingers("*Hand", 0.52, 1.1, 0.02, (0.7, -0.7, 0.1))}
hip > pelvis 0 1.07 0 > *ThighBend:upper_leg .08 .96 -.01 > *ThighTwist .1 .76 -.01 > *Shin:lower_leg .12 .52 -.01
*Shin > *Foot:foot .16 .06 -.04 > *Toe .19 .02 .09 > *BigToe .18 .02 .14
""",
    "kinect": """
- > SpineBase:hips 0 .92 0 > SpineMid:spine 0 1.21 0 > SpineShoulder:chest 0 1.43 0 > Neck 0 1.5 0
Neck > Head:head 0 1.63 .01
SpineShoulder > Shoulder*:upper_arm .18 1.4 0 > Elbow*:lower_arm .25 1.14 -.01 > Wrist*:hand .29 .9 .04
Wrist* > Hand* .3 .83 .05 > HandTip* .3 .75 .06
Hand* > Thumb* .27 .82 .1
SpineBase > Hip*:upper_leg .08 .91 0 > Knee*:lower_leg .1 .5 .02 > Ankle*:foot .11 .08 -.02 > Foot* .12 .02 .11
""",
    "chibi": """
- > hips:hips 0 .36 0 > chest:chest 0 .48 0 > head:head 0 .66 0 > !top 0 1.15 0
chest > arm.*:upper_arm .13 .6 0 > forearm.*:lower_arm .26 .6 -.01 > hand.*:hand .38 .6 0 > !tip.* .46 .6 0
hips > leg.*:upper_leg .08 .34 0 > shin.*:lower_leg .08 .2 .01 > foot.*:foot .08 .06 0 > !toe.* .08 .02 .12
head > ear.* .12 1.05 0 > ear.*#3 .2 1.5 -.05
""",
    "demon": f"""{_MIXAMO}
Hips > Tail 0 .97 -.12 > Tail#8 0 .5 -1.3
Spine2 > *Wing .07 1.42 -.15 > *Wing1 .45 1.75 -.35 > *Wing2 1 1.95 -.4 > *Wing3 1.6 1.5 -.4
*Wing2 > *Rib 1.1 1.5 -.4 > *Rib1 1.1 1.1 -.4
Head > *Horn .06 1.74 .03 > *Horn#2 .15 1.95 -.05
""",
    "caped": f"""{_MIXAMO}
Spine2 > *Cape .12 1.46 -.13 > *Cape#5 .3 .25 -.35
Spine2 > Cape 0 1.47 -.14 > Cape#5 0 .25 -.4
Spine2 > Staff -.1 1.3 -.17 > !StaffTip .2 2.1 -.17
RightHand > Sword -.82 1.42 -.06 > !SwordTip -.82 1.42 .9
""",
}

_DOG = """
- > !root 0 0 0 > hips:hips 0 .52 -.28 > spine#3 0 .53 .2 > neck#2 0 .68 .38 > head 0 .72 .43 > !nose 0 .68 .62
head > jaw 0 .67 .46
head > ear.* .05 .78 .43
hips > tail#5 0 .55 -.7
hips > thigh.* .08 .48 -.3 > shin.* .09 .32 -.23 > hock.* .09 .16 -.35 > paw.* .09 .03 -.33 > !toe.* .09 .01 -.27
spine3 > scapula.* .06 .54 .22 > arm.* .09 .42 .28 > forearm.* .09 .29 .21 > wrist.* .09 .1 .22 > hand.* .09 .03 .23
"""

CREATURES = {
    "dog": _DOG,
    "dragon": f"{_DOG}\nspine2 > wing.* .06 .6 .1 > wing.*#3 1 .85 0",
    "horse": """
- > hips:hips 0 1.4 -.55 > spine#3 0 1.4 .4 > neck#4 0 1.95 .95 > head 0 1.95 1.02 > !nose 0 1.55 1.3
hips > tail 0 1.42 -.8 > tail#4 0 .7 -1
hips > thigh.* .17 1.25 -.6 > shin.* .2 .92 -.42 > hock.* .17 .55 -.7 > fetlock.* .17 .17 -.67 > hoof.* .17 .05 -.62
spine3 > arm.* .18 1.15 .6 > forearm.* .18 .9 .45 > knee.* .16 .48 .47 > pastern.* .16 .16 .46 > toe.* .16 .05 .5
""",
    "raptor": """
- > hips:hips 0 1 0 > spine#3 0 1.08 .6 > neck#3 0 1.4 .9 > head 0 1.42 .98 > !snout 0 1.35 1.3
hips > tail#7 0 1.05 -1.6
hips > thigh.* .14 .95 0 > shin.* .17 .62 .2 > hock.* .16 .28 -.08 > foot.* .16 .04 .03 > !toe.* .16 .02 .2
spine3 > arm.* .13 .98 .6 > forearm.* .17 .8 .55 > hand.* .16 .72 .72 > !claw.* .16 .65 .82
""",
    "spider": "- > body:hips 0 .25 0 > abdomen 0 .28 -.15 > !spinner 0 .28 -.45\n"
    + "\n".join(
        f"body > hip{n}.* .07 .25 {z / 8} > knee{n}.* .3 .42 {z / 2} > shin{n}.* .5 .25 {z} > !tip{n}.* .6 0 {1.2 * z}"
        for n, z in enumerate((0.5, 0.17, -0.17, -0.5))
    ),
    "snake": "- > !root 0 0 0 > head:hips 0 .05 1 > body#40 0 .05 -1",
}
