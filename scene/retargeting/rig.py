"""A figure as retargeting sees it: facing +Z, with each bone's rotation counted from a pose that both figures share."""

from typing import Any

import numpy as np

from poseblend.scene.anatomy.figure import Figure
from poseblend.scene.animation.sampling import ROTATION_PATH, TRANSLATION_PATH
from poseblend.scene.assets.clip import Clip
from poseblend.scene.kernel import Array
from poseblend.scene.maths.matrices import basis
from poseblend.scene.maths.poses import POSITION, ROTATION, SCALE
from poseblend.scene.retargeting.rotations import about_up, applied, inverted, quaternions, straightened, times

Keys = dict[tuple[int, int], Array]  # By node and path.


class Motion:
    """Some frames of a rig's bones, in the space in which it faces +Z."""

    def __init__(self, rig: "Rig", turns: dict[int, Array], places: dict[int, Array]) -> None:
        self.rig = rig
        self.turns = turns  # (frames, 3, 3), from the shared pose.
        self.places = places  # (frames, 3)

    def place_bones(self, bones: list[int] | None = None) -> None:
        """Hang each from the one above it. By default all, from the hips."""
        for bone in self.rig.bones[1:] if bones is None else bones:
            above = self.rig.above[bone]
            self.places[bone] = self.places[above] + times(self.turns[above], self.rig.offset(above, bone))


class Rig:
    """`alignment` has the bones that take part, each with the turn from where it stands into the shared pose."""

    def __init__(self, figure: Figure, alignment: dict[int, Array]) -> None:
        self.figure, self.alignment, self._skeleton = figure, alignment, figure.skeleton
        self._facing, tree = about_up(figure.heading), figure.skeleton.tree
        self.hips = figure.roles["hips"]
        self.above: dict[int, int] = {}  # For each node below the hips, the nearest of those bones over it.
        below = tree.subtree(self.hips)
        for node in below[1:]:
            parent = int(tree.parents[node])
            self.above[node] = parent if parent in alignment else self.above[parent]
        self.bones = [node for node in below if node in alignment]  # Parents first.

    def offset(self, bone: int, other: int) -> Array:
        """From a bone to a node that it carries, in the shared pose."""
        return self.aligned(bone, self._skeleton.rest[other])

    def aligned(self, bone: int, points: Array) -> Array:
        """Points that stand with a bone, from its joint, in the shared pose."""
        return np.asarray((points - self._skeleton.rest[bone]) @ self.alignment[bone].T)

    def sample(self, clip: Clip, moments: Array) -> Motion:
        return self.read(np.array([clip.sample(time) for time in moments]))

    def read(self, local: Array) -> Motion:
        """From (frames, nodes, 10). Scale is left as it stands, since a bone that a clip hides has no rotation."""
        skeleton, tree = self._skeleton, self._skeleton.asset.tree
        needed = set(self.bones)
        for node in reversed(tree.order):
            if node in needed:
                needed.add(int(tree.parents[node]))
        linear, places = {-1: self._facing.T[None]}, {-1: np.zeros((1, 3))}
        for node in filter(needed.__contains__, tree.order):
            parent = int(tree.parents[node])
            parts: Any = local[:, node, ROTATION].T, skeleton.local_rest[node, SCALE]
            linear[node] = linear[parent] @ np.array(basis(*parts)).T
            places[node] = places[parent] + applied(linear[parent], local[:, node, POSITION])
        standing = np.linalg.pinv(skeleton.rest_matrices[self.bones, :3, :3])
        turns = [
            times(linear[bone], own @ self.alignment[bone].T) for bone, own in zip(self.bones, standing, strict=True)
        ]
        return Motion(self, dict(zip(self.bones, straightened(np.array(turns)), strict=True)), places)

    def write(self, motion: Motion, shifted: frozenset[int] = frozenset()) -> Keys:
        """Local keys, against the parents that the file has. Bones in `shifted` also move against their own."""
        skeleton, parents = self._skeleton, self._skeleton.asset.tree.parents
        standing = skeleton.rest_matrices[:, :3, :3]
        undone = np.linalg.pinv(standing)
        moves = {bone: self._facing @ times(motion.turns[bone], self.alignment[bone]) for bone in self.bones}

        def moved(node: int) -> tuple[Array, Array]:
            """Its turn from standing, and its place."""
            bone = node if node in moves else self.above.get(node)
            if bone is None:
                return np.eye(3)[None], skeleton.rest[None, node] if node >= 0 else np.zeros((1, 3))
            start = motion.places[bone] @ self._facing.T
            return moves[bone], start + times(moves[bone], skeleton.rest[node] - skeleton.rest[bone])

        keys: Keys = {}
        for node in (self.hips, *self.above):
            parent = int(parents[node])
            is_loose = node == self.hips or parent != skeleton.tree.parents[node] or node in shifted
            if is_loose or node in moves:
                (turn, place), (outer_turn, outer_place) = moved(node), moved(parent)
                inward = (undone[parent] if parent >= 0 else np.eye(3)) @ inverted(outer_turn)
                scale = skeleton.local_rest[node, SCALE]
                unscaled = standing[node] / np.where(scale == 0, 1.0, scale)
                keys[node, ROTATION_PATH] = quaternions(inward @ times(turn, unscaled))
                if is_loose:
                    keys[node, TRANSLATION_PATH] = applied(inward, place - outer_place)
        return keys
