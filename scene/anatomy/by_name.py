"""Reading a humanoid from its bones' names, wherever they form a plausible body."""

import itertools
import math
from collections.abc import Iterable

from poseblend.scene.anatomy.humanoid import Humanoid, Limb, Sides, limb_roles
from poseblend.scene.anatomy.named_limbs import named_limbs
from poseblend.scene.anatomy.names import names_of
from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton
from poseblend.scene.anatomy.roles import Source
from poseblend.scene.anatomy.sides import knees_say_left, toes_say_left
from poseblend.scene.anatomy.stated import fault_in
from poseblend.scene.anatomy.trunk import TRUNK_PARTS, Trunk
from poseblend.scene.assets.tree import Tree

_MOST_LOPSIDED = 1.6  # The ratio between a left bone's length and the right one's.
_MOST_UNEVEN = 8.0  # The ratio between the two bones of a limb.
_UNDER_SPINE, _AT_HIPS = 0.05, 0.25  # In trunks: how far a pelvis is under the spine at least, and from the hip joints.
_CLEARLY = 0.5  # In the units of `toes_say_left`.


def read_names(skeleton: PosedSkeleton) -> Humanoid | None:
    found = named_limbs(skeleton)
    if found is None or not _is_plausible(skeleton, *found):
        return None
    (legs, arms), names = found, names_of(skeleton.asset)
    keep = [bone for limb in (*legs, *arms) for bone in limb.bones]
    head = _head(skeleton, Trunk(skeleton, legs, arms))
    tree = _joined(skeleton, legs, arms)
    if tree is not None or not skeleton.bones.issuperset(keep):
        skeleton = skeleton.rejoined(tree or skeleton.tree, keep)
    trunk = Trunk(skeleton, legs, arms).roles(names, head)
    if trunk is None or len({*trunk.values(), *keep}) < len(trunk) + len(keep):
        return None
    if fault_in(skeleton.asset, trunk | limb_roles(legs, arms)):
        return None
    # Sides that were named as one sees them from the front, or a mirrored file, would bend the knees backward.
    has_toes = all(any(names[each].part == "toe" for each in skeleton.tree.subtree(leg.bones[-1])) for leg in legs)
    is_mirrored = has_toes and toes_say_left(skeleton, legs) < -_CLEARLY and knees_say_left(skeleton, legs) < 0.1
    limbs = limb_roles(legs[::-1], arms[::-1]) if is_mirrored else limb_roles(legs, arms)
    sources: dict[str, Source] = {
        role: "name" if names[bone].part and not (is_mirrored and role in limbs) else "shape"
        for role, bone in (trunk | limbs).items()
    }
    if "head" in trunk and head is None:
        sources["head"] = "shape"
    return Humanoid(trunk | limbs, sources)


def are_named_for_far_ends(skeleton: PosedSkeleton, humanoid: Humanoid) -> bool:
    """Some captures put `Knee` at the hip, where the bone that ends in the knee turns, or `Femur` at the knee."""
    if skeleton.asset.model.has_mesh or not (humanoid.has("lower_leg") and humanoid.has("foot")):
        return False
    roles, gap = humanoid.roles, skeleton.gap
    hip, knee, ankle = (roles[f"left_{part}"] for part in ("upper_leg", "lower_leg", "foot"))
    thigh, shin = gap(hip, knee), gap(knee, ankle)
    starts_at_centre = gap(hip, roles["right_upper_leg"]) < 0.5 * thigh and thigh < 0.55 * shin
    return starts_at_centre or (shin < 0.55 * thigh and gap(roles["hips"], hip) > 0.7 * thigh)


def _is_plausible(skeleton: PosedSkeleton, legs: Sides, arms: Sides) -> bool:
    limbs = *legs, *arms
    for one, other in itertools.permutations(limbs, 2):
        if one.upper in skeleton.tree.lineage(other.upper):
            return False
    for left, right in (legs, arms):
        ones, others = _lengths(skeleton, left), _lengths(skeleton, right)
        if any(max(pair) >= _MOST_LOPSIDED * min(pair) for pair in zip(ones, others, strict=False)):
            return False
        if (left.lower is None) != (right.lower is None) or (ones and max(ones) > _MOST_UNEVEN * min(ones)):
            return False
    return Trunk(skeleton, legs, arms).length > 0


def _lengths(skeleton: PosedSkeleton, limb: Limb) -> list[float]:
    return [skeleton.gap(*pair) for pair in itertools.pairwise(limb.bones)]


def _head(skeleton: PosedSkeleton, trunk: Trunk) -> int | None:
    """The first of a chain that is named so, since markers, hair and hats take the word too."""
    asset, names, tree = skeleton.asset, names_of(skeleton.asset), skeleton.tree
    heads = [
        node
        for node in asset.skeleton.shown
        if (names[node].part, names[node].side) == ("head", None) and names[node].is_plain
        if node in asset.skeleton.joints or node in skeleton.bones
        if trunk.rise(skeleton.rest[node]) > 0.3 or trunk.top in tree.lineage(node)
    ]

    named = set(heads)

    def rank(node: int) -> tuple[float, ...]:
        is_first = named.isdisjoint(list(tree.lineage(node))[1:])
        return node in skeleton.bones, trunk.top in tree.lineage(node), -names[node].strange_words, is_first

    return max(heads[:32], key=rank, default=None)


def _joined(skeleton: PosedSkeleton, legs: Sides, arms: Sides) -> Tree | None:
    """Where the limbs do not hang from the spine, as in Rigify's exports: the tree in which they do."""
    trunk, names, tree = Trunk(skeleton, legs, arms), names_of(skeleton.asset), skeleton.tree
    has_mesh = len(skeleton.flesh) >= 4
    spine = [
        bone
        for bone in sorted(skeleton.flesh if has_mesh else skeleton.bones)
        if names[bone].part in (*TRUNK_PARTS, "neck", "head") and not names[bone].side and names[bone].is_plain
        if trunk.off_axis(skeleton.rest[bone]) < 0.4
    ]
    backs = {bone for bone in spine if names[bone].part in ("spine", "chest", "torso")}
    if not backs or not backs.isdisjoint(tree.lineage(trunk.top)):
        return None
    spine.sort(key=lambda bone: (trunk.rise(skeleton.rest[bone]), names[bone].part != "hips"))
    if names[spine[0]].part != "hips":
        spine[:0] = _unnamed_pelvis(skeleton, trunk, spine[0], skeleton.flesh if has_mesh else skeleton.bones)
    parents = tree.parents.tolist()
    for above, bone in itertools.pairwise([-1, *spine]):
        parents[bone] = above
    ribs = [bone for bone in spine if names[bone].part in TRUNK_PARTS and trunk.rise(skeleton.rest[bone]) < 0.98]
    for limbs, carrier in ((legs, spine[0]), (arms, (ribs or spine)[-1])):
        for limb in limbs:
            parents[limb.upper] = carrier
    return Tree(parents)


def _unnamed_pelvis(skeleton: PosedSkeleton, trunk: Trunk, lowest: int, bones: Iterable[int]) -> list[int]:
    """The bone, if any, that is under the spine's `lowest` and between the legs, by a name such as `Root`."""
    names, rest = names_of(skeleton.asset), skeleton.rest
    gaps = {
        bone: math.dist(rest[bone], trunk.hip_line)
        for bone in sorted(bones)
        if names[bone].is_plain and not names[bone].part and not names[bone].side
        if trunk.rise(rest[bone]) < trunk.rise(rest[lowest]) - _UNDER_SPINE
    }
    most = min(_AT_HIPS * trunk.length, math.dist(rest[lowest], trunk.hip_line))
    return sorted((bone for bone in gaps if gaps[bone] < most), key=gaps.__getitem__)[:1]
