"""Which two pairs of limbs are a body's legs and arms, and the roles of the bones between them."""

import functools
import itertools
import math

import numpy as np

from poseblend.scene.anatomy.limbs import Limbs, Pair, find_pairs, split_limbs
from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton, unit
from poseblend.scene.kernel import Array


def likeliest_trunk(skeleton: PosedSkeleton) -> "Trunk | None":
    """The most human reading. Hair, skirts, capes and wings come in pairs too."""
    split = functools.cache(functools.partial(split_limbs, skeleton))
    trunks = []
    for legs, arms in itertools.permutations(find_pairs(skeleton), 2):
        if _can_join(skeleton, legs, arms) and (lower := split(legs, False)) and (upper := split(arms, True)):
            trunk = Trunk(skeleton, lower, upper)
            # With all limbs on one bone, it takes a long back and few limbs to be no insect.
            in_one_piece = trunk.length > 0.3 * lower.span and len(skeleton.children[legs.parent]) < 8
            if trunk.length > 0.1 * lower.span and (trunk.bones or in_one_piece):
                trunks.append(trunk)
    return min(trunks, key=Trunk.cost, default=None)


def _can_join(skeleton: PosedSkeleton, legs: Pair, arms: Pair) -> bool:
    above_legs, above_arms = (set(skeleton.tree.lineage(pair.parent)) for pair in (legs, arms))
    return bool(
        above_legs & above_arms
        and (arms.parent not in above_legs or arms.parent == legs.parent)
        and above_arms.union(arms.roots).isdisjoint(legs.roots)
        and above_legs.isdisjoint(arms.roots)
    )


def _deviation(ratio: float, usual: float, spread: float) -> float:
    return (math.log(max(ratio, 1e-9) / usual) / spread) ** 2


class Trunk:
    def __init__(self, skeleton: PosedSkeleton, legs: Limbs, arms: Limbs) -> None:
        self.legs, self.arms, self._skeleton = legs, arms, skeleton
        tree = skeleton.tree
        self._fork = tree.common_ancestor(legs.pair.parent, arms.pair.parent)
        # From above the fork up to the bone that carries the arms.
        self.bones = list(itertools.takewhile(lambda bone: bone != self._fork, tree.lineage(arms.pair.parent)))[::-1]
        self._hip_line, self._shoulder_line = (
            skeleton.rest[[limb.upper for limb in limbs.sides]].mean(axis=0) for limbs in (legs, arms)
        )
        self.length = float(np.linalg.norm(self._shoulder_line - self._hip_line))
        self._up = unit(self._shoulder_line - self._hip_line)

    def cost(self) -> float:
        """Squared deviations from human proportions. Of two readings that are as good, the larger wins."""
        legs, arms, rest = self.legs, self.arms, self._skeleton.rest
        cost = legs.cost + arms.cost - 3.0 * math.log(legs.span + self.length)
        cost += _deviation(self.length / legs.span, 0.65, 0.4) + _deviation(arms.span / legs.span, 0.7, 0.35)
        # Real legs set out from near the base of the spine, and controls for the feet from the floor.
        strays = np.linalg.norm(rest[[self._fork, *self.bones]] - self._hip_line, axis=1).min()
        cost += float(strays / self.length / 0.4) ** 2
        neck = self._neck()
        if neck is None:
            return cost + 6.0
        # Hair sets out from the top of the head, and wings and capes from behind the neck.
        cost += min(_deviation(min(self._top(neck), 0.2), 0.2, 0.6), 3.0)
        return cost + min((self._off_axis(rest[neck]) / 0.15) ** 2, 3.0)

    def roles(self) -> tuple[dict[str, int], int | None]:
        """Those from the hips to the head, and the first bone of the neck."""
        rest, bones, neck = self._skeleton.rest, self.bones.copy(), self._neck()
        roles = {"hips": self._hips()}
        if len(bones) + (roles["hips"] != self._fork) >= 3 and self._arms_hang_from_neck():
            neck = bones.pop()
        if bones:
            roles["chest"] = bones.pop()
        if bones:
            base = self._rise(rest[roles["hips"]])
            roles["spine"] = next((bone for bone in bones if self._rise(rest[bone]) > 0.92 * base + 0.08), bones[-1])
        if (top := self._neck()) is not None:
            roles["head"] = self._head(top)
        return roles, neck

    def _rise(self, point: Array) -> float:
        """0 at the hip joints and 1 at the shoulders."""
        return float((point - self._hip_line) @ self._up / self.length)

    def _off_axis(self, point: Array) -> float:
        return float(np.linalg.norm(np.cross(point - self._hip_line, self._up)) / self.length)

    def _top(self, branch: int) -> float:
        """How far a branch rises over the shoulders, in trunks."""
        return (
            float((self._skeleton.points_below(branch) @ self._up).max() - self._shoulder_line @ self._up) / self.length
        )

    def _neck(self) -> int | None:
        """The branch beside the arms that best goes on along the trunk's own line."""
        skeleton, arms = self._skeleton, self.arms.pair
        taken = {arms.parent, *arms.roots, *self.legs.pair.roots}
        for fork in reversed(self.bones[-2:] or [self._fork]):
            branches = [
                child
                for child in skeleton.children[fork][:32]
                if child not in taken and self._top(child) + 1 > self._rise(skeleton.rest[fork])
            ]
            if branches:
                return max(branches, key=lambda b: min(self._top(b), 0.3) - 2 * self._off_axis(skeleton.rest[b]))
        return None

    def _hips(self) -> int:
        """3ds Max hangs the thighs from the first bone of the spine, and has the pelvis right between them."""
        skeleton, above = self._skeleton, int(self._skeleton.tree.parents[self._fork])
        if above not in skeleton.bones or skeleton.children[above] != [self._fork]:
            return self._fork
        near, far = np.linalg.norm(skeleton.rest[[above, self._fork]] - self._hip_line, axis=1) / self.length
        return above if far > 0.08 and near < (0.5 if above in skeleton.flesh else 0.1) * far else self._fork

    def _arms_hang_from_neck(self) -> bool:
        """So they do in 3ds Max: the collar bones set out from below a joint that is as high as the shoulders."""
        skeleton, arms = self._skeleton, self.arms
        joint, collar = (self._rise(skeleton.rest[bone]) for bone in (arms.pair.parent, arms.pair.roots[0]))
        has_collar = arms.pair.roots[0] != arms.sides[0].upper
        apart = skeleton.gap(arms.pair.parent, arms.pair.roots[0]) > 0.03 * self.length
        return has_collar and apart and joint > max(0.97, collar - 0.01) and self._neck() is not None

    def _head(self, neck: int) -> int:
        """The bone that carries most of the head; without a mesh, the one where the neck ends or fans out."""
        skeleton, way = self._skeleton, [neck]
        fleshed = [bone for bone in skeleton.below(neck)[:8] if bone in skeleton.flesh]
        if fleshed:
            boxes = [np.ptp(np.vstack([skeleton.flesh[bone], skeleton.rest[bone]]), axis=0) for bone in fleshed]
            return fleshed[int(np.prod(boxes, axis=1).argmax())]
        while len(skeleton.children[way[-1]]) == 1:
            way.append(skeleton.children[way[-1]][0])
        if len(way) >= 2 and not skeleton.children[way[-1]]:  # The last one may only mark the top of the head.
            last = skeleton.gap(way[-2], way[-1])
            longest_neck = 1.2 * skeleton.gap(way[-3], way[-2]) if len(way) >= 3 else 0.3 * self.length
            if skeleton.reach[way[-1]] < 0.5 * last and last > longest_neck:
                return way[-2]
        return way[-1]
