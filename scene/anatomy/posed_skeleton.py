"""An asset's bones, measured in its own space."""

import math

import numpy as np

from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.tree import Tree
from poseblend.scene.kernel import Array

_SAMPLED_CLIPS, _SAMPLED_FRAMES = 12, 48


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30))


class PosedSkeleton:
    """The bones that shape the figure. Controls, sockets and props are left out where a mesh shows them up.

    `frames` are poses from the clips. `rest` is the file's rest pose or, given `frame`, that one of them: zero
    rotations give no human shape in some BVH files. `tree` is how the bones are joined, where that is not how the
    file has them.
    """

    def __init__(self, asset: Asset, frame: int | None = None, tree: Tree | None = None) -> None:
        self.asset, self.tree = asset, tree or asset.tree
        self._points_below: dict[int, Array] = {}
        poses = _sampled_poses(asset)
        self.frame_matrices = np.array([asset.tree.matrices(local) for local in poses])
        self.frames: Array = self.frame_matrices[:, :, :3, 3]
        self.local_rest = asset.skeleton.rest if frame is None else poses[frame]
        self.rest_matrices = asset.tree.matrices(self.local_rest)
        self.rest: Array = self.rest_matrices[:, :3, 3]
        self._places = self.rest.tolist()

        candidates = self._candidates()
        self.flesh = self._gather_flesh(candidates)
        self.bones = self._shaping(candidates)
        self.children = {bone: [c for c in self.tree.children[bone] if c in self.bones] for bone in self.bones}
        self.tips = {bone: self._tip(bone) for bone in self.bones if not self.children[bone]}
        self.reach: dict[int, float] = {}  # The longest way down from each bone.
        self.heir: dict[int, int] = {}  # The child on that way.
        for bone in reversed(self.tree.order):
            if bone in self.tips:
                self.reach[bone] = float(np.linalg.norm(self.tips[bone] - self.rest[bone]))
            elif bone in self.bones:
                ways = [(self.gap(bone, child) + self.reach[child], -child) for child in self.children[bone]]
                self.reach[bone], self.heir[bone] = max(ways)[0], -max(ways)[1]

    def gap(self, first: int, second: int) -> float:
        return math.dist(self._places[first], self._places[second])

    def chain(self, bone: int) -> list[int]:
        """The bones on the longest way down from this one."""
        bones = [bone]
        while bones[-1] in self.heir:
            bones.append(self.heir[bones[-1]])
        return bones

    def below(self, bone: int) -> list[int]:
        return [each for each in self.tree.subtree(bone) if each in self.bones]

    def points_below(self, bone: int) -> Array:
        """The joints and the tips of a branch."""
        if bone not in self._points_below:
            bones = self.below(bone)
            self._points_below[bone] = np.vstack([self.rest[bones], *(self.tips[b] for b in bones if b in self.tips)])
        return self._points_below[bone]

    def to_local(self, bone: int, points: Array) -> Array:
        """From the rest pose into a bone's own space."""
        matrix = self.rest_matrices[bone]
        return np.asarray((points - matrix[:3, 3]) @ np.linalg.pinv(matrix[:3, :3]).T)

    def in_frames(self, bone: int, point: Array) -> Array:
        """Where a point of the rest pose that rides on a bone is in each sampled frame."""
        return np.asarray(self.frame_matrices[:, bone, :3, :3] @ self.to_local(bone, point) + self.frames[:, bone])

    def _in_rest(self, node: int, points: Array) -> Array:
        return np.asarray(points @ self.rest_matrices[node, :3, :3].T + self.rest[node])

    def _candidates(self) -> set[int]:
        """Joints and all above them; or every node, in a file that has no skin."""
        candidates = set(self.asset.skeleton.joints or self.asset.skeleton.shown)
        for node in reversed(self.tree.order):
            if node in candidates and self.tree.parents[node] >= 0:
                candidates.add(int(self.tree.parents[node]))
        return candidates

    def _gather_flesh(self, candidates: set[int]) -> dict[int, Array]:
        """Vertices in the rest pose, by bone. A rigid mesh counts only for a bone with no skin near it."""
        own = {node: self._in_rest(node, points) for node, points in self.asset.model.flesh.items()}
        flesh = {node: points for node, points in own.items() if node in candidates}
        rigid: dict[int, list[Array]] = {}
        for node in own.keys() - candidates:
            bone = next((each for each in self.tree.lineage(node) if each in self.asset.skeleton.joints), None)
            if bone is not None:
                rigid.setdefault(bone, []).append(own[node])
        for bone, parts in sorted(rigid.items()):
            skinned_nearby = any(each in own for each in list(self.tree.lineage(bone))[:2])
            if not skinned_nearby:
                flesh[bone] = np.concatenate(parts)
        return flesh

    def _shaping(self, candidates: set[int]) -> set[int]:
        if len(self.flesh) < 4:  # Too little mesh to judge by.
            return candidates
        shaping = set(self.flesh)
        for node in reversed(self.tree.order):
            if node in shaping and self.tree.parents[node] >= 0:
                shaping.add(int(self.tree.parents[node]))
        return shaping

    def _tip(self, bone: int) -> Array:
        """Where a last bone ends: at its End Site, at a marker node, or at the far side of its vertices."""
        start: Array = self.rest[bone]
        if bone in self.asset.skeleton.tips:
            return self._in_rest(bone, self.asset.skeleton.tips[bone])
        markers = [c for c in self.tree.children[bone] if c not in self.asset.model.flesh and self.gap(bone, c) > 0]
        if (len(markers) == 1 or (markers and not self.flesh)) and not any(self.tree.children[c] for c in markers):
            return np.asarray(self.rest[max(markers, key=lambda marker: self.gap(bone, marker))])
        if bone in self.flesh:
            offsets = self.flesh[bone] - start
            way = (offsets.min(axis=0) + offsets.max(axis=0)) / 2
            if (size := np.linalg.norm(way)) > 1e-12:
                return np.asarray(start + way * (offsets @ way).max() / size**2)
        return start


def _sampled_poses(asset: Asset) -> list[Array]:
    """Local poses spread over the clips, or the rest pose if there are none."""
    clips = asset.clips[:: 1 + len(asset.clips) // (_SAMPLED_CLIPS + 1)]
    count = min(_SAMPLED_FRAMES, 1 + 100_000 // len(asset.names)) // max(len(clips), 1) or 1
    shares = (np.arange(count) + 0.5) / count
    poses = [clip.sample(time) for clip in clips for time in np.unique(shares * clip.duration)]
    return poses or [asset.skeleton.rest]
