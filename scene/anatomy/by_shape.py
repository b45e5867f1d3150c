"""Reading a humanoid from its shape: which two pairs of chains are its legs and its arms."""

import functools
import itertools
import math
from collections.abc import Iterator

import numpy as np

from poseblend.scene.anatomy.flat_rigs import joined_to_spine
from poseblend.scene.anatomy.humanoid import Humanoid, limb_roles
from poseblend.scene.anatomy.limbs import Limbs, Pair, find_pairs, split_limbs
from poseblend.scene.anatomy.loose_feet import loose_feet
from poseblend.scene.anatomy.names import names_of
from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton, unit
from poseblend.scene.anatomy.sides import left_first
from poseblend.scene.anatomy.stance import is_person
from poseblend.scene.anatomy.stated import fault_in
from poseblend.scene.anatomy.trunk import Trunk
from poseblend.scene.assets.tree import Tree

_MOST_READINGS = 6
_CLOSE_ENOUGH = 8.0  # How much more than the best one a reading may cost.
_SMALLEST_SHARE = 0.3  # Of the skeleton's longest way. Fingers and faces have pairs of chains too.


def read_shape(skeleton: PosedSkeleton) -> Humanoid | None:
    """The best reading that is a person's, with the bones joined as the file has them or as they may be meant."""
    found = _with_feet(skeleton)
    if (skeleton.flesh or not _is_whole(found)) and (tree := joined_to_spine(skeleton)):
        whole = _with_feet(skeleton.rejoined(tree))
        return whole if _is_whole(whole) else found
    return found


def _is_whole(humanoid: Humanoid | None) -> bool:
    return humanoid is not None and {"chest", "head"} <= humanoid.roles.keys()


def _with_feet(skeleton: PosedSkeleton) -> Humanoid | None:
    if feet := loose_feet(skeleton):
        parents = [feet.get(node, parent) for node, parent in enumerate(skeleton.tree.parents.tolist())]
        found = _first_person(skeleton.rejoined(Tree(parents)))
        if found and found.roles.get("left_foot") in feet:
            return found
    return _first_person(skeleton)


def _first_person(skeleton: PosedSkeleton) -> Humanoid | None:
    return next((each for each in _readings(skeleton) if is_person(each, skeleton.poses, is_named=False)), None)


def _readings(skeleton: PosedSkeleton) -> Iterator[Humanoid]:
    """The most human readings, best first, whether or not they stand. Hair, skirts and wings come in pairs too."""
    split, pairs = functools.cache(functools.partial(split_limbs, skeleton)), find_pairs(skeleton)
    smallest = _SMALLEST_SHARE * max((pair.reach for pair in pairs), default=0.0)
    readings = []
    for lower, upper in itertools.permutations(pairs, 2):
        if _can_join(skeleton, lower, upper) and (legs := split(lower, False)) and (arms := split(upper, True)):
            trunk = Trunk(skeleton, legs.sides, arms.sides)
            # With all limbs on one bone, it takes a long back and few limbs to be no insect.
            in_one_piece = trunk.length > 0.3 * legs.span and len(skeleton.children[lower.parent]) < 8
            if trunk.length > max(0.1 * legs.span, smallest - legs.span) and (trunk.bones or in_one_piece):
                readings.append((_cost(skeleton, trunk, legs, arms), trunk, legs, arms))
    readings.sort(key=lambda reading: reading[0])
    for cost, trunk, legs, arms in readings[:_MOST_READINGS]:
        if cost > readings[0][0] + _CLOSE_ENOUGH or _are_wings_or_forelegs(skeleton, arms):
            return
        if not _has_other_legs(skeleton, trunk, legs, pairs) and (roles := trunk.roles()):
            roles |= limb_roles(*left_first(skeleton, legs.sides, arms.sides))
            if not fault_in(skeleton.asset, roles):
                yield Humanoid(roles, dict.fromkeys(roles, "shape"))


def _can_join(skeleton: PosedSkeleton, legs: Pair, arms: Pair) -> bool:
    above_legs, above_arms = (set(skeleton.tree.lineage(pair.parent)) for pair in (legs, arms))
    return bool(
        above_legs & above_arms
        and (arms.parent not in above_legs or arms.parent == legs.parent or _is_body(skeleton, legs, arms))
        and above_arms.union(arms.roots).isdisjoint(legs.roots)
        and above_legs.isdisjoint(arms.roots)
    )


def _is_body(skeleton: PosedSkeleton, legs: Pair, arms: Pair) -> bool:
    """One bone that carries the arms, the head, and hips that are where it is."""
    is_next = skeleton.tree.parents[legs.parent] == arms.parent
    return bool(is_next and skeleton.gap(legs.parent, arms.parent) < 0.2 * legs.reach)


def _deviation(ratio: float, usual: float, spread: float) -> float:
    return (math.log(max(ratio, 1e-9) / usual) / spread) ** 2


def _cost(skeleton: PosedSkeleton, trunk: Trunk, legs: Limbs, arms: Limbs) -> float:
    """Squared deviations from human proportions. Of two readings that are as good, the larger wins."""
    rest = skeleton.rest
    cost = legs.cost + arms.cost - 3.0 * math.log(legs.span + trunk.length)
    cost += _deviation(trunk.length / legs.span, 0.65, 0.4) + _deviation(arms.span / legs.span, 0.7, 0.35)
    # Real legs set out from near the base of the spine, and controls for the feet from the floor.
    strays = np.linalg.norm(rest[[trunk.fork, *trunk.bones]] - trunk.hip_line, axis=1).min()
    cost += float(strays / trunk.length / 0.4) ** 2
    # Hips and shoulders lie across the trunk, and the same way.
    hips, shoulders = (unit(rest[each.sides[0].upper] - rest[each.sides[1].upper]) for each in (legs, arms))
    cost += 6.0 * float(1.0 - (hips @ shoulders) ** 2) if hips.any() else 0.0
    # Legs that hang straight are the lowest that a figure has, where a skirt's panels are not.
    hip, sole = rest[legs.sides[0].upper], skeleton.tips[legs.pair.chains[0][-1]]
    if (drop := float((hip - sole) @ trunk.up)) > 0.8 * legs.span:
        lowest = ((hip - skeleton.points_below(trunk.fork)) @ trunk.up).max()
        cost += min(float((lowest - drop) / drop / 0.12) ** 2, 6.0)
    neck = trunk.neck()
    if neck is None:
        return cost + 6.0
    # Hair sets out from the top of the head, and wings and capes from behind the neck.
    cost += min(_deviation(min(trunk.over_shoulders(neck), 0.2), 0.2, 0.6), 3.0)
    return cost + min((trunk.off_axis(rest[neck]) / 0.15) ** 2, 3.0)


def _are_wings_or_forelegs(skeleton: PosedSkeleton, arms: Limbs) -> bool:
    names = names_of(skeleton.asset)
    return all(names[bone].is_animal for limb in arms.sides for bone in limb.bones[:2])


def _has_other_legs(skeleton: PosedSkeleton, trunk: Trunk, legs: Limbs, pairs: list[Pair]) -> bool:
    """A horse's neck stands over its front legs, and its ears are a pair."""
    rest, sole = skeleton.rest, trunk.rise(skeleton.tips[legs.pair.chains[0][-1]])
    for pair in pairs:
        start, end = rest[list(pair.roots)].mean(axis=0), skeleton.tips[pair.chains[0][-1]]
        is_far = trunk.off_axis(start) * trunk.length > 0.6 * legs.span and trunk.rise(start) > 0.5 * sole
        if is_far and pair.reach > 0.7 * legs.span and abs(trunk.rise(end) - sole) * trunk.length < 0.25 * legs.span:
            return True
    return False
