"""Recognising a humanoid, and giving its bones their roles."""

import itertools
import re
from dataclasses import dataclass, replace

import numpy as np

from scene.anatomy.limbs import Limb, Pair, find_pairs, split_limbs
from scene.anatomy.skeleton import Skeleton
from scene.kernel import Array

SIDES = ("left", "right")
ARM, LEG = ("upper_arm", "lower_arm", "hand"), ("upper_leg", "lower_leg", "foot")
ROLES = ("hips", "spine", "chest", "head", *(f"{side}_{part}" for side in SIDES for part in ARM + LEG))

_LEFT = re.compile(r"[Ll]eft|LEFT|(?<![A-Za-z])[Ll](?![a-z])")


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30))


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
        thighs = self.both(positions, "upper_leg") - self.both(positions, "lower_leg")
        return np.asarray((unit(thighs) * unit(self.trunk(positions))).sum(axis=1))

    def uprightness(self, positions: Array, up: Array) -> Array:
        """From -1 to 1 for each pose."""
        return np.asarray(unit(self.both(positions, "upper_arm") - self.both(positions, "lower_leg")) @ up)


def find_humanoid(skeleton: Skeleton) -> Humanoid | None:
    """The best reading of a skeleton as a trunk with two legs and two arms, whether or not it stands."""
    if stated := _stated_by_file(skeleton):
        return stated
    candidates = [(legs, arms) for legs, arms in itertools.permutations(find_pairs(skeleton), 2)]
    scored = [(_score(skeleton, legs, arms), legs, arms) for legs, arms in candidates]
    score, legs, arms = max(scored, key=lambda each: each[0], default=(0.0, None, None))
    if legs is None or arms is None or score <= 0:
        return None
    leg_limbs, arm_limbs = split_limbs(skeleton, legs, is_arm=False), split_limbs(skeleton, arms, is_arm=True)
    if leg_limbs is None or arm_limbs is None:
        return None
    leg_limbs = _with_loose_foot(skeleton, leg_limbs[0]), _with_loose_foot(skeleton, leg_limbs[1])
    roles, neck = _trunk_roles(skeleton, legs, arms)
    if _first_is_right(skeleton, leg_limbs, arm_limbs):
        leg_limbs = leg_limbs[::-1]
    if _sideways(skeleton.frames, leg_limbs).ravel() @ _sideways(skeleton.frames, arm_limbs).ravel() < 0:
        arm_limbs = arm_limbs[::-1]
    for parts, limbs in ((ARM, arm_limbs), (LEG, leg_limbs)):
        for side, limb in zip(SIDES, limbs, strict=True):
            bones = zip(parts, (limb.upper, limb.lower, limb.end), strict=True)
            roles |= {f"{side}_{part}": bone for part, bone in bones if bone is not None}
    return Humanoid({role: roles[role] for role in ROLES if role in roles}, neck)


def _stated_by_file(skeleton: Skeleton) -> Humanoid | None:
    """VRM names its bones in camel case."""
    stated = {re.sub("([A-Z])", r"_\1", name).lower(): node for name, node in skeleton.asset.named_roles.items()}
    stated["chest"] = stated.get("upper_chest", stated.get("chest", -1))
    roles = {role: stated[role] for role in ROLES if stated.get(role) in skeleton.bones}
    if not set(roles) >= set(ROLES) - {"chest"} or len(set(roles.values())) < len(roles):
        return None
    below_hips = set(skeleton.tree.subtree(roles["hips"]))
    return Humanoid(roles, stated.get("neck", roles["head"])) if below_hips >= set(roles.values()) else None


def _head_root(skeleton: Skeleton, arms: Pair, hips: int) -> int | None:
    """The branch beside the arms that goes on furthest in the trunk's own direction."""
    onward = unit(skeleton.rest[list(arms.roots)].mean(axis=0) - skeleton.rest[hips])
    for fork in itertools.islice(skeleton.tree.lineage(arms.parent), 2):
        taken = {*arms.roots, arms.parent}
        branches = [child for child in skeleton.children[fork] if child not in taken and fork != hips]
        heights = {
            branch: max(
                (skeleton.tips.get(bone, skeleton.rest[bone]) - skeleton.rest[fork]) @ onward
                for bone in skeleton.below(branch)
            )
            for branch in branches
        }
        if heights and max(heights.values()) > 0:
            return max(branches, key=lambda branch: heights[branch])
    return None


def _score(skeleton: Skeleton, legs: Pair, arms: Pair) -> float:
    """How well two pairs do as the legs and the arms of one body. At or under 0 they do not."""
    tree = skeleton.tree
    hips = tree.common_ancestor(legs.parent, arms.parent)
    trunk = list(itertools.takewhile(lambda bone: bone != hips, tree.lineage(arms.parent)))
    if hips < 0 or set(legs.roots) & {*trunk, *arms.roots} or set(arms.roots) & set(tree.lineage(legs.parent)):
        return 0.0
    hip_joints = skeleton.rest[[chain[0] for chain in legs.chains]].mean(axis=0)
    shoulders = skeleton.rest[list(arms.roots)].mean(axis=0)
    if not trunk and (legs.parent != hips or np.linalg.norm(shoulders - hip_joints) < 0.3 * legs.reach):
        return 0.0
    # Real legs set out from near the base of the spine, and controls for the feet from the floor.
    strays = min(np.linalg.norm(hip_joints - skeleton.rest[bone]) for bone in trunk or [hips])
    # Ears and plaits hang from the head, so the first long pair up the trunk is the likelier arms.
    climb = np.linalg.norm(shoulders - hip_joints)
    size = legs.reach * legs.trust + min(arms.reach, 1.5 * legs.reach) * arms.trust - strays - 0.5 * climb
    nearer_root = 1.0 if skeleton.gap(hips, legs.roots[0]) <= skeleton.gap(hips, arms.roots[0]) else 0.7
    return float(size * nearer_root * (1.0 if _head_root(skeleton, arms, hips) is not None else 0.6))


def _trunk_roles(skeleton: Skeleton, legs: Pair, arms: Pair) -> tuple[dict[str, int], int | None]:
    tree = skeleton.tree
    hips = tree.common_ancestor(legs.parent, arms.parent)
    trunk = list(itertools.takewhile(lambda bone: bone != hips, tree.lineage(arms.parent)))[::-1]
    roles = {"hips": hips}
    neck = _head_root(skeleton, arms, hips)
    if trunk:
        shoulders = skeleton.rest[list(arms.roots)].mean(axis=0)
        line = shoulders - skeleton.rest[hips]
        rise = {bone: (skeleton.rest[bone] - skeleton.rest[hips]) @ line / max(line @ line, 1e-30) for bone in trunk}
        # Some rigs hang the arms from the neck, and then the chest is the bone below.
        hung_from_neck = len(trunk) >= 4 and rise[trunk[-1]] > 0.97 and neck not in skeleton.heir
        if hung_from_neck and skeleton.gap(trunk[-1], arms.roots[0]) > 0.05 * np.linalg.norm(line):
            trunk.pop()
        roles["chest"] = trunk[-1]
        if lower := trunk[:-1]:
            roles["spine"] = next((bone for bone in lower if rise[bone] > 0.08), lower[-1])
    if neck is not None:
        roles["head"] = _head(skeleton, neck)
    return roles, neck


def _head(skeleton: Skeleton, neck: int) -> int:
    """The bone that carries most of the head; without a mesh, the one where the neck ends or fans out."""
    way = [neck]
    while len(skeleton.children[way[-1]]) == 1:
        way.append(skeleton.children[way[-1]][0])
    bulk = {
        bone: np.prod(np.ptp(skeleton.flesh[bone], axis=0))
        for bone in skeleton.below(neck)[:8]
        if bone in skeleton.flesh
    }
    if bulk:
        return max(bulk, key=lambda bone: bulk[bone])
    if len(way) >= 3 and not skeleton.children[way[-1]]:  # The last one may only mark the top of the head.
        last, before = skeleton.gap(way[-2], way[-1]), skeleton.gap(way[-3], way[-2])
        if skeleton.reach[way[-1]] < 0.5 * last and last > 1.2 * before:
            return way[-2]
    return way[-1]


def _with_loose_foot(skeleton: Skeleton, leg: Limb) -> Limb:
    """Rigs made for IK hang the foot from the root. It is the bone that stands where the shin ends."""
    if leg.end is not None or leg.lower not in skeleton.tips:
        return leg
    others = sorted(skeleton.bones - set(skeleton.tree.lineage(leg.lower)))
    gaps = np.linalg.norm(skeleton.rest[others] - skeleton.tips[leg.lower], axis=1)
    return replace(leg, end=others[gaps.argmin()]) if gaps.min() < 0.35 * skeleton.reach[leg.lower] else leg


def _sideways(positions: Array, limbs: tuple[Limb, Limb]) -> Array:
    return unit(positions[:, limbs[0].upper] - positions[:, limbs[1].upper])


def _first_is_right(skeleton: Skeleton, legs: tuple[Limb, Limb], arms: tuple[Limb, Limb]) -> bool:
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
