"""An asset's bones, measured in its own space."""

import math
from collections.abc import Iterable

import numpy as np

from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.tree import Tree
from poseblend.scene.kernel import Array

_SAMPLED_CLIPS, _SAMPLED_FRAMES = 12, 48


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30))


class Poses:
    """The poses that a file offers: `still` ones, which are rest and perhaps bind, and `frames` from its clips.

    Those two are world positions, (poses, nodes, 3).
    """

    def __init__(self, asset: Asset) -> None:
        self.asset, bind = asset, asset.skeleton.bind
        self.still_locals = [asset.skeleton.rest] if bind is None else [asset.skeleton.rest, bind]
        self.frame_locals = _sampled_poses(asset)
        self.still: Array = np.array([asset.tree.matrices(local)[:, :3, 3] for local in self.still_locals])
        self.frame_matrices = np.array([asset.tree.matrices(local) for local in self.frame_locals])
        self.frames: Array = self.frame_matrices[:, :, :3, 3]


class PosedSkeleton:
    """The bones that shape the figure. Controls, sockets and props are left out where a mesh shows them up.

    `rest` has their places in the pose `local_rest`. `tree` is how they are joined, where that is not how the file
    has them. The nodes in `kept` are bones whatever the mesh says.
    """

    def __init__(self, poses: Poses, local_rest: Array, tree: Tree | None = None, kept: Iterable[int] = ()) -> None:
        self.poses, self.asset, self.tree = poses, poses.asset, tree or poses.asset.tree
        self.frame_matrices, self.frames = poses.frame_matrices, poses.frames
        self._points_below: dict[int, Array] = {}
        self.local_rest, self._kept = local_rest, set(kept)
        self.rest_matrices = self.asset.tree.matrices(local_rest)
        self.rest: Array = self.rest_matrices[:, :3, 3]
        self._places = self.rest.tolist()

        self.candidates = self._with_ancestors(self._kept.union(self.asset.skeleton.joints or self._rigid_parts()))
        self.flesh = self._gather_flesh()
        has_mesh = len(self.flesh) >= 4  # Less is too little to judge by.
        self.bones = self._with_ancestors(self._kept.union(self.flesh)) if has_mesh else self.candidates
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

    def posed(self, local: Array) -> "PosedSkeleton":
        return self if local is self.local_rest else PosedSkeleton(self.poses, local, self.tree, self._kept)

    def rejoined(self, tree: Tree, kept: Iterable[int] = ()) -> "PosedSkeleton":
        kept = set(kept)
        is_same = tree is self.tree and kept <= self.bones
        return self if is_same else PosedSkeleton(self.poses, self.local_rest, tree, kept | self._kept)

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

    def in_rest(self, node: int, points: Array) -> Array:
        return np.asarray(points @ self.rest_matrices[node, :3, :3].T + self.rest[node])

    def _rigid_parts(self) -> list[int]:
        """In a file with no skin every node is a bone, but for a mesh that stands right at the group that moves it."""
        flesh, tree = self.asset.model.flesh, self.asset.tree

        def is_held(node: int) -> bool:
            parent = int(tree.parents[node])
            is_leaf = node in flesh and parent >= 0 and parent not in flesh and not tree.children[node]
            return is_leaf and tree.parents[parent] >= 0 and self.gap(node, parent) == 0

        return [node for node in self.asset.skeleton.shown if not is_held(node)]

    def _with_ancestors(self, nodes: set[int]) -> set[int]:
        parents = self.tree.parents.tolist()
        for node in reversed(self.tree.order):
            if node in nodes and parents[node] >= 0:
                nodes.add(parents[node])
        return nodes

    def _gather_flesh(self) -> dict[int, Array]:
        """Vertices in the rest pose, by bone. A rigid mesh counts only for a bone with no skin near it."""
        own = {node: self.in_rest(node, points) for node, points in self.asset.model.flesh.items()}
        flesh = {node: points for node, points in own.items() if node in self.candidates}
        joints, rigid = self.asset.skeleton.joints, dict[int, list[Array]]()
        holders = joints | self._kept if joints else self.candidates
        for node in sorted(own.keys() - self.candidates):
            bone = next((each for each in self.tree.lineage(node) if each in holders), None)
            if bone is not None:
                rigid.setdefault(bone, []).append(own[node])
        for bone, parts in sorted(rigid.items()):
            if not joints or not any(each in own for each in list(self.tree.lineage(bone))[:2]):
                flesh[bone] = np.concatenate([*parts, flesh.get(bone, np.zeros((0, 3)))])
        return flesh

    def _tip(self, bone: int) -> Array:
        """Where a last bone ends: at its End Site, at a marker node, or at the far side of its vertices."""
        start: Array = self.rest[bone]
        if bone in self.asset.skeleton.tips:
            return self.in_rest(bone, self.asset.skeleton.tips[bone])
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
