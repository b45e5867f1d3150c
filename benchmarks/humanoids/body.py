"""A random humanoid's bones, in a T-pose that faces +Z and is 1 tall."""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from benchmarks.humanoids.conventions import Convention

Vector = NDArray[np.float64]
_X, _Y, _Z = np.eye(3)
# In heights: the hip joints' height, the head, the arm to the wrist, and half the width of shoulders and of hips.
_TODDLER, _ADULT, _GIANT = (0.34, 0.26, 0.26, 0.11, 0.06), (0.52, 0.12, 0.31, 0.1, 0.05), (0.45, 0.09, 0.4, 0.16, 0.07)
_FINGERS = "Thumb", "Index", "Middle", "Ring", "Pinky"


@dataclass(eq=False)
class Bone:
    name: str
    parent: "Bone | None"
    place: Vector
    tip: Vector | None = None  # Its skin reaches to here. A bone with none moves no vertices.
    radius: float = 0.0
    follows: "Bone | None" = None  # What it goes with in a pose, if not its parent.


class Body:
    """`roles` has the bones that are right for each role. Only a long spine has two."""

    def __init__(self, random: np.random.Generator, convention: Convention) -> None:
        self.bones: list[Bone] = []
        self.roles: dict[str, list[Bone]] = {}
        self._random, self._convention, self._traits = random, convention, convention.traits
        age = random.uniform(0, 2)
        build = [np.interp(age, (0, 1, 2), each) for each in zip(_TODDLER, _ADULT, _GIANT, strict=True)]
        self._hip_y, self._skull, self._arm, self._shoulder_x, self._hip_x = build * random.uniform(0.9, 1.1, 5)
        self._shoulder_y = 1 - self._skull - random.uniform(0.04, 0.075)
        self._length, self._elbow, self._knee = self._shoulder_y - self._hip_y, *random.uniform(0.45, 0.57, 2)
        self._ankle_y, self._foot = random.uniform(0.035, 0.06), random.uniform(0.1, 0.15)
        self._has_ends, self._has_ik_feet = self._chance(0.5), self._chance(0.25) and "mmd" not in self._traits
        self._has_twists = self._chance(0.35) or bool({"split_limbs", "skin_on_twists"} & self._traits)
        self._fingers, self._pelvis_y = int(random.choice([0, 2, 4, 5])), self._hip_y + random.uniform(0, 0.04)
        self._trunk()
        for side, sign in (("left", 1), ("right", -1)):
            self._mark, self._mirror = convention.sides[sign < 0], np.array([sign, 1, 1])
            self._arm_of(side)
            self._leg_of(side)
        self._extras()

    def _chance(self, share: float) -> bool:
        return bool(self._random.random() < share)

    def _add(self, name: str, parent: Bone | None, place: Vector, tip: Vector | None = None, radius: float = 0) -> Bone:
        self.bones.append(Bone(name, parent, place, tip, radius))
        return self.bones[-1]

    def _sided(
        self, name: str, parent: Bone | None, place: Vector, tip: Vector | None = None, radius: float = 0
    ) -> Bone:
        mirrored = None if tip is None else tip * self._mirror
        return self._add(name.replace("*", self._mark), parent, place * self._mirror, mirrored, radius)

    def _end(self, bone: Bone) -> None:
        if self._has_ends and bone.tip is not None:
            self._add(self._convention.end.format(bone.name), bone, bone.tip)

    def _trunk(self) -> None:
        (root, hips, *spine), (*neck, head) = self._convention.trunk.split(","), self._convention.neck.split(",")
        girth, neck_y = 0.7 * self._shoulder_x, self._shoulder_y + 0.015
        self._root = None if root == "-" else self._add(root, None, 0 * _Y)
        above = self._add("センター", self._root, 0.75 * self._hip_y * _Y) if "mmd" in self._traits else self._root
        if "biped" in self._traits:
            self._pelvis_y = self._hip_y
            above = self._add("", None, self._hip_y * _Y)
            self._add("Footsteps", above, 0 * _Y)
        top = self._hip_y + self._length * self._random.uniform(0.55, 0.8)
        heights = [*np.linspace(self._pelvis_y, top, len(spine) + 1), neck_y]
        places = [y * _Y + self._random.uniform(-0.012, 0.012) * _Z for y in heights]
        chain = [self._add(hips, above, places[0], places[1], girth)]
        above = self._add("LowerBack", chain[0], places[0]) if "cmu" in self._traits else chain[0]
        for name, place, tip in zip(spine, places[1:], places[2:], strict=False):
            chain.append(above := self._add(name, above, place, tip, girth))
        rungs = np.linspace(places[-1], (1 - self._skull) * _Y, len(neck) + 1)
        necks = [
            above := self._add(name, above, *ends, 0.03) for name, *ends in zip(neck, rungs, rungs[1:], strict=False)
        ]
        self._head = self._add(head, above, (1 - self._skull) * _Y, _Y, 0.42 * self._skull)
        self._end(self._head)
        self._hips, self._chest, self._legs_from, self._arms_from = chain[0], chain[-1], chain[0], chain[-1]
        if "biped" in self._traits:
            self._legs_from, self._arms_from = chain.pop(1), necks[0]
        elif "pelvis" in self._traits:
            name = "下半身" if "mmd" in self._traits else "Pelvis"
            self._legs_from = self._add(name, chain[0], places[0], chain[0].place - 0.04 * _Y, girth)
        elif "flat" in self._traits:
            self._legs_from = self._arms_from = self._root or chain[0]
        self.roles |= {"hips": chain[:1], "chest": chain[-1:], "head": [self._head]}
        if len(chain) > 2:
            self.roles["spine"] = chain[1 : 2 if len(chain) <= 4 else 3]

    def _shafts(self, names: list[str], above: Bone, points: list[Vector], radius: float) -> tuple[list[Bone], Bone]:
        """The two long bones of a limb, and what its hand or foot hangs from."""
        bones = []
        for name, (start, end) in zip(names, itertools.pairwise(points), strict=True):
            middle, twist = (start + end) / 2, self._convention.twist.format(name)
            bones.append(above := self._sided(name, above, start, middle if self._has_twists else end, radius))
            if "skin_on_twists" in self._traits:
                above.tip = None
                self._sided(twist, self._sided(twist, above, start, middle, radius), middle, end, radius)
            elif self._has_twists:
                helper = self._sided(twist, above, middle, end, radius)
                above = helper if {"split_limbs", "mmd"} & self._traits else above
            radius *= 0.8
        return bones, above

    def _arm_of(self, side: str) -> None:
        (collar, *names, hand_name), above = self._convention.arm.split(","), self._arms_from
        shoulder = np.array([self._shoulder_x, self._shoulder_y, -0.01])
        elbow, wrist = shoulder + self._arm * self._elbow * _X - 0.005 * _Z, shoulder + self._arm * _X
        if collar != "-":
            start = self._chest.place if "cmu" in self._traits else np.array([0.02, self._shoulder_y, 0.01])
            above = self._sided(f"{collar}P", above, start) if "mmd" in self._traits else above
            above = self._sided(collar, above, start, shoulder, 0.03)
            above.follows = self._chest
            above = self._sided(f"{collar}C", above, shoulder) if "mmd" in self._traits else above
        bones, above = self._shafts(names, above, [shoulder, elbow, wrist], 0.028)
        palm = 0.17 * self._arm
        hand = self._sided(hand_name, above, wrist, wrist + palm * (1 if self._fingers else 1.9) * _X, 0.02)
        for finger, across in zip(_FINGERS[: self._fingers], np.linspace(0.022, -0.018, 5), strict=False):
            above, start = hand, wrist + palm * (0.35 if finger == "Thumb" else 1) * _X + across * _Z
            for joint in range(3):
                name, step = self._convention.finger.format(finger=finger).replace("#", str(joint + 1)), 0.3 * palm * _X
                above = self._sided(name, above, start + joint * step, start + (joint + 1) * step, 0.005)
            self._end(above)
        if not self._fingers:
            self._end(hand)
        if side == "right" and self._chance(0.25):
            grip = hand.place - 0.6 * palm * _X
            self._end(self._add("Weapon", hand, grip, grip + self._random.uniform(0.2, 0.6) * _Z, 0.01))
        if "ik_targets" in self._traits:
            self._sided("ik_hand_*", self._root, wrist).follows = hand
        self.roles |= {
            f"{side}_{part}": [bone]
            for part, bone in zip(("upper_arm", "lower_arm", "hand"), (*bones, hand), strict=True)
        }

    def _leg_of(self, side: str) -> None:
        (*names, foot_name, toe), above = self._convention.leg.split(","), self._legs_from
        hip, ankle = np.array([self._hip_x, self._hip_y, 0]), np.array([1.1 * self._hip_x, self._ankle_y, -0.01])
        knee, ball = hip + (ankle - hip) * self._knee + 0.012 * _Z, ankle * (1, 0.3, 1) + 0.6 * self._foot * _Z
        above = self._sided("*HipJoint", above, self._hips.place) if "cmu" in self._traits else above
        bones, shin = self._shafts(names, above, [hip, knee, ankle], 0.04)
        bones[0].follows = self._hips if "flat" in self._traits else None
        toes = ball + 0.3 * self._foot * _Z
        foot = self._sided(
            foot_name, self._root if self._has_ik_feet else shin, ankle, toes if toe == "-" else ball, 0.02
        )
        self._end(foot if toe == "-" else self._sided(toe, foot, ball, toes, 0.01))
        if self._has_ik_feet:
            foot.follows = bones[1]
            self._end(shin)
            self._sided("PoleTarget_*", self._root, knee + 0.3 * _Z)
        if "ik_targets" in self._traits or "mmd" in self._traits:
            self._sided("*足ＩＫ" if "mmd" in self._traits else "ik_foot_*", self._root, ankle).follows = foot
        self.roles |= {
            f"{side}_{part}": [bone]
            for part, bone in zip(("upper_leg", "lower_leg", "foot"), (*bones, foot), strict=True)
        }

    def _strand(self, name: str, above: Bone, start: Vector, way: Vector, count: int, is_paired: bool = True) -> None:
        for mark, sign in zip(self._convention.sides, (1, -1) if is_paired else (1,), strict=False):
            self._mark, self._mirror, last = mark, np.array([sign, 1, 1]), above
            for number, ends in enumerate(itertools.pairwise(np.linspace(start, start + way, count + 1)), 1):
                last = self._sided(f"{name}{number}{'_*' * is_paired}", last, ends[0], ends[1], 0.012)
            self._end(last)

    def _extras(self) -> None:
        uniform, head, chest, skull = self._random.uniform, self._head, self._chest, self._skull
        nape, waist = self._shoulder_y * _Y - 0.07 * _Z, self._pelvis_y * _Y
        strands = [
            (
                "Hair",
                head,
                (1 - 0.25 * skull) * _Y + 0.4 * skull * (_X - _Z),
                np.array([0.05, -uniform(0.1, 0.5), -0.08]),
            ),
            ("Eye", head, (1 - 0.5 * skull) * _Y + skull * (0.15 * _X + 0.35 * _Z), 0.01 * _Z),
            (
                "Skirt",
                self._legs_from,
                waist + 1.6 * self._hip_x * _X,
                np.array([0.07, -uniform(0.3, 0.8) * self._hip_y, 0]),
            ),
            ("Cape", chest, nape + 0.06 * _X, np.array([0.05, -uniform(0.3, 0.9) * self._shoulder_y, -0.1])),
            ("Wing", chest, nape + 0.04 * _X - 0.04 * _Y, uniform(0.3, 0.7) * np.array([0.9, 0.3, -0.3])),
            ("Breast", chest, (self._shoulder_y - 0.07) * _Y + 0.04 * (_X + _Z), 0.04 * _Z),
            ("Tail", self._hips, waist - 0.07 * _Z, np.array([0, -0.15, -uniform(0.2, 0.6)])),
            ("Jaw", head, head.place + 0.15 * skull * (_Y + _Z), 0.25 * skull * _Z),
        ]
        for name, above, start, way in strands:
            count = int(self._random.integers(2, 6)) if np.linalg.norm(way) > 0.09 else 1
            if self._chance(0.2):
                self._strand(
                    name, self._hips if above is self._root else above, start, way, count, name not in ("Tail", "Jaw")
                )
