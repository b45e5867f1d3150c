"""A figure as retargeting sees it: facing +Z, with each bone's rotation counted from a pose that both figures share."""

import numpy as np

from poseblend.scene.anatomy.figure import Figure
from poseblend.scene.animation.sampling import ROTATION_PATH, TRANSLATION_PATH, sample_clip
from poseblend.scene.assets.clip import Clip
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import SCALE
from poseblend.scene.retargeting.conversions import local_rotations, world_turns
from poseblend.scene.retargeting.rotations import about_up, applied, inverted, times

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
        local = np.empty((len(moments), *clip.rest.shape))
        for time, out in zip(moments.tolist(), local, strict=True):
            sample_clip(clip.packed, time, out)
        return self.read(local)

    def read(self, local: Array) -> Motion:
        """From (frames, nodes, 10). Scale is left as it stands, since a bone that a clip hides has no rotation."""
        skeleton, tree, bones = self._skeleton, self._skeleton.asset.tree, self.bones
        needed = {node for bone in bones for node in tree.lineage(bone)}
        order, parents = np.array([node for node in tree.order if node in needed]), tree.parents.astype(np.int64)
        alignments = np.array([self.alignment[bone].T for bone in bones])
        to_shared = np.linalg.pinv(skeleton.rest_matrices[bones, :3, :3]) @ alignments
        scratch = np.tile(np.append(self._facing, np.zeros(3)), (len(parents) + 1, 1))
        turns, places = np.empty((len(bones), len(local), 3, 3)), np.empty((len(bones), len(local), 3))
        world_turns(
            _rows(local, 10), order, parents, _rows(skeleton.local_rest, 10), np.array(bones), _rows(to_shared, 9),
            scratch, turns.reshape(-1, 9), places.reshape(-1, 3),
        )  # fmt: skip
        return Motion(self, dict(zip(bones, turns, strict=True)), dict(zip(bones, places, strict=True)))

    def write(self, motion: Motion, shifted: frozenset[int] = frozenset()) -> Keys:
        """Local keys, against the parents that the file has. Bones in `shifted` also move against their own."""
        skeleton, parents, frames = self._skeleton, self._skeleton.asset.tree.parents, len(motion.turns[self.hips])
        standing, rest = skeleton.rest_matrices[:, :3, :3], skeleton.rest
        undone, unturned = np.linalg.pinv(standing), np.tile(np.eye(3), (frames, 1, 1))

        def carrier(node: int) -> int | None:
            return node if node in motion.turns else self.above.get(node)

        def turn(node: int) -> tuple[Array, Array]:
            """From standing, as a turn in each frame after a fixed one."""
            bone = carrier(node)
            return (unturned, self._facing.T) if bone is None else (motion.turns[bone], self.alignment[bone])

        def place(node: int) -> Array:
            if (bone := carrier(node)) is None:
                return np.asarray(rest[node] @ self._facing) if node >= 0 else np.zeros(3)
            return np.asarray(motion.places[bone] + times(motion.turns[bone], self.offset(bone, node)))

        keys: Keys = {}
        for node in (self.hips, *self.above):
            parent = int(parents[node])
            is_loose = node == self.hips or parent != skeleton.tree.parents[node] or node in shifted
            if is_loose or node in motion.turns:
                (turns, aligned), (outer, outer_aligned), scale = (
                    turn(node),
                    turn(parent),
                    skeleton.local_rest[node, SCALE],
                )
                inward = (undone[parent] if parent >= 0 else np.eye(3)) @ outer_aligned.T
                unscaled = aligned @ standing[node] / np.where(scale == 0, 1.0, scale)
                keys[node, ROTATION_PATH] = rotations = np.empty((frames, 4))
                local_rotations(inward.ravel(), _rows(outer, 9), _rows(turns, 9), unscaled.ravel(), rotations)
                if is_loose:
                    keys[node, TRANSLATION_PATH] = applied(inverted(outer), place(node) - place(parent)) @ inward.T
        return keys


def _rows(values: Array, width: int) -> Array:
    """As kernels take them."""
    return np.asarray(np.require(values, float, ["C", "W"]).reshape(-1, width))
