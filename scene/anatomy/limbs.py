"""Pairs of limbs, and their joints, from shape alone. Names only tip a close call."""

import itertools
import math
import re
from dataclasses import dataclass

import numpy as np

from scene.anatomy.skeleton import Skeleton

_NOT_A_LIMB = re.compile(r"hair|skirt|wing|cape|cloth|tail|pole|ctrl|control|(?<![a-z])ik|ik(?![a-z])")
_LONGEST_CHAIN = 14


@dataclass(frozen=True)
class Pair:
    """Two sibling chains of about the same length."""

    parent: int
    chains: tuple[list[int], list[int]]
    reach: float
    trust: float  # 1, or less if the names speak against a limb.

    @property
    def roots(self) -> tuple[int, int]:
        return self.chains[0][0], self.chains[1][0]


@dataclass(frozen=True)
class Limb:
    upper: int
    lower: int
    end: int | None


def find_pairs(skeleton: Skeleton) -> list[Pair]:
    """The longest few pairs."""
    pairs = []
    for parent, children in sorted(skeleton.children.items()):
        long_enough = [child for child in children if child in skeleton.heir and skeleton.reach[child] > 0]
        for first, second in itertools.combinations(sorted(long_enough, key=lambda c: -skeleton.reach[c])[:8], 2):
            reaches = skeleton.reach[first], skeleton.reach[second]
            mismatch = (
                1
                - min(reaches) / max(reaches)
                + abs(skeleton.gap(parent, first) - skeleton.gap(parent, second)) / max(reaches)
            )
            sizes = len(skeleton.below(first)), len(skeleton.below(second))
            if mismatch < 0.2:
                names = " ".join(skeleton.asset.names[root] or "" for root in (first, second)).lower()
                trust = (
                    (0.7 if _NOT_A_LIMB.search(names) else 1.0) * (1 - 2 * mismatch) * (min(sizes) / max(sizes)) ** 0.25
                )
                chains = skeleton.chain(min(first, second)), skeleton.chain(max(first, second))
                pairs.append(Pair(parent, chains, min(reaches), trust))
    return sorted(pairs, key=lambda pair: -pair.reach * pair.trust)[:12]


def split_limbs(skeleton: Skeleton, pair: Pair, is_arm: bool) -> tuple[Limb, Limb] | None:
    """Choose the shoulder, elbow and wrist (or hip, knee and ankle) of both chains."""
    count = min(_LONGEST_CHAIN, *map(len, pair.chains))
    best: tuple[float, tuple[int, ...]] | None = None
    ruler = _Ruler(skeleton, pair, count)
    for choice in itertools.combinations(range(count + 1), 3):
        cost = ruler.cost(choice, is_arm)
        if cost < (best[0] if best else math.inf):
            best = cost, choice
    if best is None:
        return None
    upper, lower, end = best[1]
    has_end = end < count and not (is_arm and ruler.forks[lower])
    first, second = (Limb(chain[upper], chain[lower], chain[end] if has_end else None) for chain in pair.chains)
    return first, second


class _Ruler:
    """Measures along a pair of chains. The place after the last bone stands for its tip."""

    def __init__(self, skeleton: Skeleton, pair: Pair, count: int) -> None:
        chain = pair.chains[0]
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

    def cost(self, choice: tuple[int, ...], is_arm: bool) -> float:
        """How unlike a human limb this choice is: squared deviations from usual proportions."""
        upper, lower, end = choice
        along, tiny = self.along, 0.01 * self.along[-1]
        first, second = along[lower] - along[upper], along[end] - along[lower]
        if min(first, second) <= tiny:
            return math.inf
        span = first + second
        cost = (math.log(first / second / 1.08) / 0.27) ** 2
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
        cost += sum(0.9 for place in (upper, lower) if along[place + 1] - along[place] <= tiny)
        return float(cost - (1.0 if end < self.count and self.forks[end] else 0.0))
