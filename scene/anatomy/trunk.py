"""The bones between a body's legs and its arms, and their roles."""

import itertools
from collections.abc import Sequence

import numpy as np

from poseblend.scene.anatomy.humanoid import Sides
from poseblend.scene.anatomy.names import BoneName
from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton, unit
from poseblend.scene.kernel import Array

TRUNK_PARTS = ("hips", "spine", "chest", "torso")

# In lengths of the trunk.
_LOWEST_HIPS = -0.35
_SAME_PLACE = 0.02
_OVER_SHOULDERS = 1.1
_LEAST_SPINE_RISE = 0.08  # Over the hips, where there are many bones to choose from.

_ALONG_NECK = 0.75  # The cosine between the trunk and a bone of the neck.


class Trunk:
    def __init__(self, skeleton: PosedSkeleton, legs: Sides, arms: Sides) -> None:
        self._skeleton, self._legs, self._arms, tree = skeleton, legs, arms, skeleton.tree
        # The bones that carry the legs and the arms, and the one that carries both. Each may be -1.
        self.bottom, self.top = (tree.common_ancestor(left.upper, right.upper) for left, right in (legs, arms))
        self.fork = tree.common_ancestor(self.bottom, self.top)
        self.bones = self._way_to(self.top)
        self.hip_line, self.shoulder_line = (
            skeleton.rest[[limb.upper for limb in limbs]].mean(axis=0) for limbs in (legs, arms)
        )
        self.length = float(np.linalg.norm(self.shoulder_line - self.hip_line))
        self.up = unit(self.shoulder_line - self.hip_line)

    def roles(self, names: Sequence[BoneName] | None = None, head: int | None = None) -> dict[str, int] | None:
        """Those from the hips to the head. Without `names`, shape alone decides."""
        skeleton, joints = self._skeleton, self._skeleton.asset.skeleton.joints
        hips = self._hips(names)
        if hips is None:
            return None
        bones = [bone for bone in self.bones[self.bones.index(hips) + 1 if hips in self.bones else 0 :] if bone != head]
        bones = [bone for bone in bones if bone in joints] or bones
        if names and any(names[bone].part for bone in bones):
            bones = [bone for bone in bones if names[bone].part != "neck" and not names[bone].is_control]
        elif len(bones) + (hips != self.fork) >= 3 and self._arms_hang_from_neck():
            bones.pop()
        roles = {"hips": hips}
        if bones:
            roles["chest"] = bones.pop()
        if bones:
            backs = [bone for bone in bones if names and names[bone].part in ("spine", "torso")] or bones
            base, least = self.rise(skeleton.rest[hips]), _SAME_PLACE if len(bones) <= 2 else _LEAST_SPINE_RISE
            above = (bone for bone in backs if self.rise(skeleton.rest[bone]) > base + least * (1.0 - base))
            roles["spine"] = next(above, backs[-1])
        # A toy that has no head may have an aerial.
        if head is None and self._legs[0].lower is not None and (neck := self.neck()) is not None:
            head = self._head(neck)
        return roles if head is None or head == hips else roles | {"head": head}

    def rise(self, point: Array) -> float:
        """0 at the hip joints and 1 at the shoulders."""
        return float((point - self.hip_line) @ self.up / self.length)

    def off_axis(self, point: Array) -> float:
        way = point - self.hip_line
        return float(np.linalg.norm(way - self.up * (way @ self.up)) / self.length)

    def over_shoulders(self, branch: int) -> float:
        """How far a branch rises over them, in trunks."""
        return float(((self._skeleton.points_below(branch) - self.shoulder_line) @ self.up).max()) / self.length

    def neck(self) -> int | None:
        """The branch beside the arms that best goes on along the trunk's own line."""
        skeleton, rest = self._skeleton, self._skeleton.rest
        taken = {bone for limb in (*self._arms, *self._legs) for bone in skeleton.tree.lineage(limb.upper)}
        for fork in reversed(self.bones[-2:] or [self.fork]):
            branches = [
                child
                for child in skeleton.children.get(fork, [])[:32]
                if child not in taken and self.over_shoulders(child) + 1 > self.rise(rest[fork])
            ]
            if branches:
                return max(branches, key=lambda b: min(self.over_shoulders(b), 0.3) - 2 * self.off_axis(rest[b]))
        return None

    def _way_to(self, bone: int) -> list[int]:
        """From below the fork down to a bone."""
        return list(itertools.takewhile(lambda each: each != self.fork, self._skeleton.tree.lineage(bone)))[::-1]

    def _is_inside(self, bone: int, is_named: bool = False) -> bool:
        """As opposed to a control on the floor. One that has flesh, or is named as the hips, may be lower."""
        skeleton, leg = self._skeleton, self._legs[0]
        span = skeleton.gap(leg.upper, leg.bones[-1]) or skeleton.reach.get(leg.upper, 0.0)
        lowest = -0.5 * span / self.length - _SAME_PLACE
        lowest = lowest if is_named or bone in skeleton.flesh else max(lowest, _LOWEST_HIPS)
        return lowest < self.rise(skeleton.rest[bone]) and self.off_axis(skeleton.rest[bone]) < 1.0

    def _hips(self, names: Sequence[BoneName] | None) -> int | None:
        skeleton, fork = self._skeleton, self.fork
        if fork < 0 or not self._is_inside(fork, bool(names and names[fork].part == "hips")):
            inner = (bone for bone in (*self._way_to(self.bottom), *self.bones) if self._is_inside(bone))
            return next(inner, fork if fork >= 0 else None)
        if names:
            named = [
                bone for bone in skeleton.tree.lineage(fork) if names[bone].part == "hips" and names[bone].is_plain
            ]
            if named := [bone for bone in named if self._is_inside(bone, True) and bone in skeleton.candidates]:
                is_first = fork == named[0] or names[fork].part is not None
                if is_first and len(named) > 1 and skeleton.gap(*named[:2]) < _SAME_PLACE * self.length:
                    return named[1]
                return named[0]
        # 3ds Max hangs the thighs from the first bone of the spine, and has the pelvis right between them.
        above = int(skeleton.tree.parents[fork])
        if above not in skeleton.bones or not self._is_inside(above):
            return fork
        near, far = np.linalg.norm(skeleton.rest[[above, fork]] - self.hip_line, axis=1) / self.length
        return above if far > 0.08 and near < (0.5 if above in skeleton.flesh else 0.3) * far else fork

    def _arms_hang_from_neck(self) -> bool:
        """So they do in 3ds Max: the collar bones set out from below a joint that is as high as the shoulders."""
        skeleton, upper = self._skeleton, self._arms[0].upper
        collar = next(bone for bone in skeleton.tree.lineage(upper) if skeleton.tree.parents[bone] == self.top)
        joint, start = (self.rise(skeleton.rest[bone]) for bone in (self.top, collar))
        apart = skeleton.gap(self.top, collar) > 0.03 * self.length
        return collar != upper and apart and joint > max(0.97, start - 0.01) and self.neck() is not None

    def _head(self, neck: int) -> int:
        """The bone that carries most of the head; without a mesh, the one where the neck ends or fans out."""
        skeleton, way = self._skeleton, [neck]
        fleshed = [bone for bone in skeleton.below(neck)[:8] if bone in skeleton.flesh]
        if fleshed:
            boxes = [np.ptp(np.vstack([skeleton.flesh[bone], skeleton.rest[bone]]), axis=0) for bone in fleshed]
            head = fleshed[int(np.prod(boxes, axis=1).argmax())]
            above = int(skeleton.tree.parents[head])
            # Some skins are bound to the marker at the head's end.
            is_marker = neck not in (head, above) and above not in skeleton.flesh and not skeleton.children[head]
            return above if is_marker else head
        while len(skeleton.children[way[-1]]) == 1:
            way.append(skeleton.children[way[-1]][0])
        for place in range(1 if self.rise(skeleton.rest[neck]) > _OVER_SHOULDERS else 2, len(way)):
            step = skeleton.rest[way[place]] - skeleton.rest[way[place - 1]]
            if step.any() and unit(step) @ self.up < _ALONG_NECK:  # A jaw, or a ponytail.
                return way[place - 1]
        if len(way) >= 2 and not skeleton.children[way[-1]]:  # The last one may only mark the top of the head.
            last = skeleton.gap(way[-2], way[-1])
            longest_neck = 1.2 * skeleton.gap(way[-3], way[-2]) if len(way) >= 3 else 0.3 * self.length
            if skeleton.reach[way[-1]] < 0.5 * last and last > longest_neck:
                return way[-2]
        is_stacked = len(way) >= 3 and skeleton.gap(way[-2], way[-1]) < 1e-3 * self.length
        return way[-2 if is_stacked else -1]
