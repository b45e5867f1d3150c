"""Recognising a humanoid, and giving its bones their roles."""

import re
from dataclasses import dataclass, replace

import numpy as np

from poseblend.scene.anatomy.limbs import Limb
from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton, unit
from poseblend.scene.anatomy.trunk import likeliest_trunk
from poseblend.scene.kernel import Array

SIDES = ("left", "right")
ARM, LEG = ("upper_arm", "lower_arm", "hand"), ("upper_leg", "lower_leg", "foot")
ROLES = ("hips", "spine", "chest", "head", *(f"{side}_{part}" for side in SIDES for part in ARM + LEG))

_LEFT = re.compile(r"[Ll]eft|LEFT|(?<![A-Za-z])[Ll](?![a-z])")


@dataclass(frozen=True)
class Humanoid:
    roles: dict[str, int]
    neck: int | None  # The first bone on the way from the chest to the head.

    def both(self, positions: Array, part: str) -> Array:
        """The point between the left and the right bone of a kind, in each pose of (poses, nodes, 3)."""
        return np.asarray(positions[:, [self.roles[f"{side}_{part}"] for side in SIDES]].mean(axis=1))

    def trunk(self, positions: Array) -> Array:
        return self.both(positions, "upper_arm") - self.both(positions, "upper_leg")

    def straightness(self, positions: Array) -> Array:
        """Near 1 where the thighs carry on the line of the trunk. A quadruped's stand square to it."""
        hips, knees = (positions[:, [self.roles[f"{side}_{part}"] for side in SIDES]] for part in LEG[:2])
        return np.asarray((unit(hips - knees).mean(axis=1) * unit(self.trunk(positions))).sum(axis=1))

    def has_human_build(self, positions: Array) -> bool:
        """Broad shoulders, and legs longer than both trunk and arms. That tells it from an animal in any pose."""
        if not {"head", "left_hand", "left_foot"} <= self.roles.keys():
            return False

        def along(*roles: str) -> float:
            steps = np.diff(positions[:, [self.roles[role] for role in roles]], axis=1)
            return float(np.linalg.norm(steps, axis=2).sum(axis=1).max())

        arm, leg = (along(*(f"left_{part}" for part in limb)) for limb in (ARM, LEG))
        shoulders = along("left_upper_arm", "right_upper_arm")
        trunk = float(np.linalg.norm(self.trunk(positions), axis=1).max())
        return 0.5 * trunk < shoulders < trunk and 1.2 * trunk < leg < 2.2 * trunk and 0.5 * leg < arm < 0.95 * leg

    def sits(self, positions: Array, up: Array) -> bool:
        """Whether one pose has the trunk upright, and feet that hang below the knees."""
        if "left_foot" not in self.roles or "right_foot" not in self.roles:
            return False
        shins = self.both(positions[None], "lower_leg") - self.both(positions[None], "foot")
        return bool(unit(self.trunk(positions[None]))[0] @ up > 0.85 and unit(shins)[0] @ up > 0.5)

    def uprightness(self, positions: Array, up: Array) -> Array:
        """From -1 to 1 for each pose."""
        return np.asarray(unit(self.both(positions, "upper_arm") - self.both(positions, "lower_leg")) @ up)


def find_humanoid(skeleton: PosedSkeleton) -> Humanoid | None:
    """The best reading of a skeleton as a trunk with two legs and two arms, whether or not it stands."""
    if stated := _stated_by_file(skeleton):
        return stated
    trunk = likeliest_trunk(skeleton)
    if trunk is None:
        return None
    leg_limbs = _with_loose_foot(skeleton, trunk.legs.sides[0]), _with_loose_foot(skeleton, trunk.legs.sides[1])
    arm_limbs = trunk.arms.sides
    roles, neck = trunk.roles()
    if _first_is_right(skeleton, leg_limbs, arm_limbs):
        leg_limbs = leg_limbs[::-1]
    if _sideways(skeleton.frames, leg_limbs).ravel() @ _sideways(skeleton.frames, arm_limbs).ravel() < 0:
        arm_limbs = arm_limbs[::-1]
    for parts, limbs in ((ARM, arm_limbs), (LEG, leg_limbs)):
        for side, limb in zip(SIDES, limbs, strict=True):
            bones = zip(parts, (limb.upper, limb.lower, limb.end), strict=True)
            roles |= {f"{side}_{part}": bone for part, bone in bones if bone is not None}
    return Humanoid({role: roles[role] for role in ROLES if role in roles}, neck)


def _stated_by_file(skeleton: PosedSkeleton) -> Humanoid | None:
    """VRM names its bones in camel case."""
    stated = {
        re.sub("([A-Z])", r"_\1", name).lower(): node for name, node in skeleton.asset.skeleton.named_roles.items()
    }
    stated["chest"] = stated.get("upper_chest", stated.get("chest", -1))
    roles = {role: stated[role] for role in ROLES if stated.get(role) in skeleton.bones}
    if not set(roles) >= set(ROLES) - {"chest"} or len(set(roles.values())) < len(roles):
        return None
    below_hips = set(skeleton.tree.subtree(roles["hips"]))
    return Humanoid(roles, stated.get("neck", roles["head"])) if below_hips >= set(roles.values()) else None


def _with_loose_foot(skeleton: PosedSkeleton, leg: Limb) -> Limb:
    """Rigs made for IK hang the foot from the root. It is the bone that stands where the shin ends."""
    if leg.end is not None or leg.lower not in skeleton.tips:
        return leg
    others = sorted(skeleton.bones - set(skeleton.tree.lineage(leg.lower)))
    gaps = np.linalg.norm(skeleton.rest[others] - skeleton.tips[leg.lower], axis=1)
    return replace(leg, end=others[gaps.argmin()]) if gaps.min() < 0.35 * skeleton.reach[leg.lower] else leg


def _sideways(positions: Array, limbs: tuple[Limb, Limb]) -> Array:
    return unit(positions[:, limbs[0].upper] - positions[:, limbs[1].upper])


def _first_is_right(skeleton: PosedSkeleton, legs: tuple[Limb, Limb], arms: tuple[Limb, Limb]) -> bool:
    """Toes point forward and knees bend forward. Failing those, names decide, then glTF's facing of +Z."""
    frames = skeleton.frames
    up = frames[:, [arm.upper for arm in arms]].mean(axis=1) - frames[:, [leg.upper for leg in legs]].mean(axis=1)
    left = _sideways(frames, legs)  # If the first leg is the left one.
    evidence = 0.0
    for leg in legs:
        knee = frames[:, leg.lower]
        ankle = (
            frames[:, leg.end]
            if leg.end is not None
            else skeleton.in_frames(leg.lower, skeleton.tips[skeleton.chain(leg.lower)[-1]])
        )
        shin = unit(ankle - knee)
        evidence += (np.cross(unit(knee - frames[:, leg.upper]), shin) * left).sum(axis=1).mean()
        if leg.end is not None:
            last = skeleton.chain(leg.end)[-1]
            toes = unit(skeleton.in_frames(last, skeleton.tips[last]) - ankle)
            evidence += (np.cross(toes, shin) * left).sum(axis=1).mean()
    named_left = [bool(_LEFT.search(skeleton.asset.names[leg.upper] or "")) for leg in legs]
    evidence += 0.05 * (named_left[0] - named_left[1]) + 0.02 * np.cross(left, unit(up))[:, 2].mean()
    return bool(evidence < 0)
