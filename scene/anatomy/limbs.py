"""Pairs of limbs, and their joints, from shape alone. Names only tip a close call."""

import itertools
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from poseblend.scene.anatomy.humanoid import Limb, Sides
from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton

_NOT_A_LIMB = re.compile(r"hair|skirt|wing|cape|cloth|tail|pole|ctrl|control|(?<![a-z])ik|ik(?![a-z])")
_LONGEST_CHAIN, _FURTHEST = 14, 40  # Bones from the trunk: to the wrist or ankle at most, and to the end of a limb.
_MOST_SIBLINGS = _MOST_PAIRS = 24


@dataclass(frozen=True)
class Pair:
    """Two sibling chains whose bones have about the same lengths. The first ends in a last bone."""

    parent: int
    chains: tuple[tuple[int, ...], tuple[int, ...]]
    reach: float
    doubt: float  # 0, or more if the sides differ or the names speak against a limb.

    @property
    def roots(self) -> tuple[int, int]:
        return self.chains[0][0], self.chains[1][0]


@dataclass(frozen=True)
class Limbs:
    """A pair, read as arms or as legs."""

    pair: Pair
    sides: Sides
    span: float  # From the shoulder to the wrist, or from the hip to the ankle.
    cost: float  # How unlike a human's they are.


def find_pairs(skeleton: PosedSkeleton) -> list[Pair]:
    """The longest few pairs. Each chain is only paired with the sibling that is most like it."""
    pairs: set[Pair] = set()
    branches = {
        parent: _longest(skeleton, [child for child in children if child in skeleton.heir], _MOST_SIBLINGS)
        for parent, children in skeleton.children.items()
    }
    forks = [(skeleton.reach[chains[1]], parent, chains) for parent, chains in branches.items() if len(chains) > 1]
    for _, parent, chains in sorted(forks)[-_MOST_PAIRS:]:
        alike = [pair for roots in itertools.combinations(chains, 2) if (pair := _paired(skeleton, parent, *roots))]
        for root in chains:
            partners = sorted((pair for pair in alike if root in pair.roots), key=lambda pair: pair.doubt)
            pairs.update(partners[:1])
    return sorted(pairs, key=lambda pair: (-pair.reach, pair.roots))[:_MOST_PAIRS]


def _longest(skeleton: PosedSkeleton, bones: list[int], count: int) -> list[int]:
    return sorted(bones, key=lambda bone: -skeleton.reach[bone])[:count]


def _paired(skeleton: PosedSkeleton, parent: int, first: int, second: int) -> Pair | None:
    """Both sides are followed down together, so that a sword in one hand does not lead that side astray."""
    gap, reach = skeleton.gap, skeleton.reach

    def shared_way(children: Iterable[int]) -> float:
        steps = [gap(chain[-1], child) for chain, child in zip(chains, children, strict=True)]
        ways = [step + reach[child] for step, child in zip(steps, children, strict=True)]
        return min(ways) - abs(steps[0] - steps[1]) - 0.1 * abs(ways[0] - ways[1])

    chains = [first], [second]
    length, difference = 0.0, abs(gap(parent, first) - gap(parent, second))
    if difference >= 0.2 * min(reach[first], reach[second]):
        return None
    while len(chains[0]) < _FURTHEST and all(skeleton.children[chain[-1]] for chain in chains):
        options = itertools.product(*(_longest(skeleton, skeleton.children[chain[-1]], 6) for chain in chains))
        for chain, child in zip(chains, max(options, key=shared_way), strict=True):
            chain.append(child)
        steps = [gap(*chain[-2:]) for chain in chains]
        length, difference = length + min(steps), difference + abs(steps[0] - steps[1])
    one, other = sorted(chains, key=lambda chain: (chain[-1] not in skeleton.tips, chain[0]))
    length += reach[one[-1]]
    if one[-1] not in skeleton.tips or not difference < 0.2 * length:
        return None
    names = " ".join(skeleton.asset.names[root] or "" for root in (first, second)).lower()
    doubt = 20 * difference / length + (1.0 if _NOT_A_LIMB.search(names) else 0.0)
    doubt += min(abs(math.log(reach[first] / reach[second])), 1.0)
    return Pair(parent, (tuple(one), tuple(other)), length, doubt)


def split_limbs(skeleton: PosedSkeleton, pair: Pair, is_arm: bool) -> Limbs | None:
    """Choose the shoulder, elbow and wrist (or hip, knee and ankle) of both chains."""
    count = min(_LONGEST_CHAIN, len(pair.chains[0]))
    ruler = _Ruler(skeleton, pair, count)
    choices = itertools.combinations(range(count + 1), 3)
    cost, (upper, lower, end) = min((ruler.cost(choice, is_arm), choice) for choice in choices)
    if cost == math.inf:
        return None
    has_end = end < count and not (is_arm and ruler.forks[lower])
    first, second = (Limb(chain[upper], chain[lower], chain[end] if has_end else None) for chain in pair.chains)
    # Fingers, a foot that stands out from its shin and a joint that the clips bend tell limbs from hair and cloth.
    signs = 1.5 * ruler.moves[lower]
    if has_end:
        signs += 2.0 * (ruler.forks[end] if is_arm else ruler.flexes[end] > 0.5 and not ruler.forks[end])
    span = float(ruler.along[end] - ruler.along[upper])
    return Limbs(pair, (first, second), span, cost + pair.doubt - signs)


class _Ruler:
    """Measures along a pair of chains. The place after the last bone stands for its tip."""

    def __init__(self, skeleton: PosedSkeleton, pair: Pair, count: int) -> None:
        chain = list(pair.chains[0])
        points = np.array([*skeleton.rest[chain], skeleton.tips[chain[-1]]])
        self.along = np.concatenate([[0.0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))])
        self.count = count
        self.has_tip = self.along[-1] > self.along[-2]
        self.half_widths = [skeleton.gap(a, b) / 2 for a, b in zip(*pair.chains, strict=False)]
        # Where three chains or more set out from one bone, they are fingers.
        self.forks = [sum(child in skeleton.heir for child in skeleton.children[bone]) >= 3 for bone in chain]
        steps = np.diff(
            [*skeleton.frames[:, chain].transpose(1, 0, 2), skeleton.in_frames(chain[-1], points[-1])], axis=0
        )
        steps /= np.maximum(np.linalg.norm(steps, axis=2, keepdims=True), 1e-30)
        bends = np.arccos(np.clip((steps[:-1] * steps[1:]).sum(axis=2), -1, 1))
        # A joint that is bent, or that bends in the clips, is no twist bone.
        self.flexes = np.concatenate([[0.0], bends.max(axis=1)])
        self.moves = np.concatenate([[False], np.ptp(bends, axis=1) > 0.1])
        # The controls that roll a foot double back on themselves, as no knee or elbow does for a whole clip.
        self.doubles_back = np.concatenate([[False], bends.min(axis=1) > 2.9])

    def cost(self, choice: tuple[int, ...], is_arm: bool) -> float:
        """How unlike a human limb this choice is: squared deviations from usual proportions."""
        upper, lower, end = choice
        along, tiny = self.along, 0.01 * self.along[-1]
        first, second = along[lower] - along[upper], along[end] - along[lower]
        if min(first, second) <= tiny:
            return math.inf
        span = first + second
        cost = (math.log(first / second / 1.08) / 0.27) ** 2 + (15.0 if self.doubles_back[lower] else 0.0)
        rest = (along[-1] - along[end]) / span
        if end == self.count:
            cost += 5.0  # A limb with no hand or foot is rare.
        elif self.has_tip or end < self.count - 1:
            cost += 2.0 * math.log1p(0.5 * ((rest - 0.3) / (0.2 if rest > 0.3 else 0.14)) ** 2)
        width = max(self.half_widths[upper] / span, 0.01)
        cost += (math.log(width / (0.34 if is_arm else 0.12)) / (0.55 if is_arm else 0.9)) ** 2
        cost += (along[upper] / span / (0.45 if is_arm else 0.2)) ** 2
        for skipped in (place for place in range(upper + 1, end) if place != lower):
            cost += 0.8 + 6.0 * min(self.flexes[skipped], 1.0) ** 2 + (6.0 if self.forks[skipped] else 0.0)
        # Of two joints in one place, the bone is the one that reaches onward.
        cost += sum(1.5 for place in (upper, lower) if along[place + 1] - along[place] <= 0.05 * span)
        return float(cost - (1.0 if end < self.count and self.forks[end] else 0.0))
