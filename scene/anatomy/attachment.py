"""Joining a figure's bones as its body has them, where its file hangs them otherwise.

Feet that IK drives hang from the root, a forearm's twist bones from the upper arm, and a tail may be above the hips.
"""

import numpy as np

from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton
from poseblend.scene.anatomy.roles import role_above
from poseblend.scene.assets.tree import Tree
from poseblend.scene.kernel import Array

# In sizes of the figure.
_ON_BONE = 0.03  # How near a bone's line another must start, to be part of it.
_NEAR = 0.25  # How near a second skeleton, such as a garment's, or a loose part must be, to belong to the figure.
_FAR = 0.25  # A bone that is this far from its parent, and at the end of a limb, is that limb's.
_LARGE = 0.5  # A second skeleton that reaches this far is another figure's, unless it stands right in this one.

_AT_END = 0.35  # In lengths of a limb's last bone.
_MOST_TARGETS = 256


def joined(skeleton: PosedSkeleton, roles: dict[str, int]) -> PosedSkeleton:
    """With a tree in which all that moves the figure's mesh hangs below its hips."""
    hips, parents = roles["hips"], skeleton.tree.parents.tolist()
    for role, bone in roles.items():
        above = role_above(role, roles)
        if above and roles[above] not in skeleton.tree.lineage(bone):
            parents[bone] = roles[above]
    is_same = parents == skeleton.tree.parents.tolist()
    body = skeleton.rejoined(skeleton.tree if is_same else Tree(parents), roles.values())
    lines = _Lines(body, roles)
    for find in (_strays, _doubles if len(roles) > 1 else _hooves):
        if moves := find(body, roles, lines):
            moves |= {} if moves.keys().isdisjoint(body.tree.lineage(hips)) else {hips: -1}
            parents = [moves.get(node, parent) for node, parent in enumerate(parents)]
            body = body.rejoined(Tree(parents))
    return body


class _Lines:
    """The bones that others can go with, each as a line from its joint to the next."""

    def __init__(self, skeleton: PosedSkeleton, roles: dict[str, int]) -> None:
        rest, lines = skeleton.rest, list[tuple[int, Array]]()
        if len(roles) > 1:
            for role, bone in roles.items():
                onward = [roles[each] for each in roles if role_above(each, roles) == role]
                lines += [(bone, rest[each]) for each in onward] or [(bone, _far_end(skeleton, bone))]
        else:
            for bone in skeleton.below(roles["hips"])[:_MOST_TARGETS]:
                lines.append((bone, rest[skeleton.heir[bone]] if bone in skeleton.heir else _far_end(skeleton, bone)))
        self.bones = np.array([bone for bone, _ in lines])
        self.starts, self.ends = rest[self.bones], np.array([end for _, end in lines])
        self.size = float(np.ptp(np.vstack([self.starts, self.ends]), axis=0).max())

    def distances(self, point: Array) -> Array:
        ways, offsets = self.ends - self.starts, point - self.starts
        shares = ((offsets * ways).sum(axis=1) / np.maximum((ways * ways).sum(axis=1), 1e-300)).clip(0.0, 1.0)
        return np.asarray(np.linalg.norm(offsets - shares[:, None] * ways, axis=1))


def _far_end(skeleton: PosedSkeleton, bone: int) -> Array:
    """A last bone with nothing to measure is taken to be as long as the one before it."""
    parent, start = int(skeleton.tree.parents[bone]), skeleton.rest[bone]
    if skeleton.reach[bone] > 0 or parent < 0 or skeleton.asset.model.has_mesh:
        return skeleton.tips[skeleton.chain(bone)[-1]]
    return np.asarray(2 * start - skeleton.rest[parent])


def _middle(skeleton: PosedSkeleton, bone: int) -> Array:
    flesh = skeleton.flesh.get(bone)
    if flesh is None and bone in skeleton.asset.model.flesh:
        flesh = skeleton.in_rest(bone, skeleton.asset.model.flesh[bone])
    return np.asarray(skeleton.rest[bone] if flesh is None else flesh.mean(axis=0))


def _hooves(skeleton: PosedSkeleton, roles: dict[str, int], lines: _Lines) -> dict[int, int]:
    """A creature's bones that hang from its trunk and stand at the end of a limb, each with that limb's last bone."""
    tree, moves = skeleton.tree, dict[int, int]()
    leaves = [
        place for place, bone in enumerate(lines.bones.tolist()) if not np.isin(tree.children[bone], lines.bones).any()
    ]
    lengths = np.linalg.norm(lines.ends - lines.starts, axis=1)
    for bone in lines.bones[1:].tolist():
        parent = int(tree.parents[bone])
        if skeleton.gap(bone, parent) > _FAR * lines.size and len(skeleton.children[parent]) > 1:
            gaps = np.linalg.norm(lines.ends - skeleton.rest[bone], axis=1)
            for place in sorted((each for each in leaves if gaps[each] < _AT_END * lengths[each]), key=gaps.item):
                leaf = int(lines.bones[place])
                if tree.parents[leaf] != parent and {bone, *moves}.isdisjoint(tree.lineage(leaf)):
                    moves[bone] = leaf
                    break
    return moves


def _doubles(skeleton: PosedSkeleton, roles: dict[str, int], lines: _Lines) -> dict[int, int]:
    """A humanoid's bones that lie along another of its bones than they hang from, each with that one.

    Hair that hangs by an arm is no double, so a branch is only followed for as long as it keeps to the body's lines.
    """
    tree, near, moves = skeleton.tree, _ON_BONE * lines.size, dict[int, int]()
    frame = {above for bone in roles.values() for above in tree.lineage(bone)}
    owners = {bone: bone for bone in roles.values()}
    for bone in skeleton.below(roles["hips"])[1:]:
        owner = owners.get(int(tree.parents[bone]))
        if owner is None or bone in frame:
            owners |= {} if owner is None or bone in owners else {bone: owner}
        elif (starts := lines.distances(skeleton.rest[bone])).min() < near:
            middles = lines.distances(_middle(skeleton, bone))
            place = int(middles.argmin())
            is_apart = middles[lines.bones == owner].min() > 2 * middles[place] + near
            if bone in skeleton.flesh and is_apart and max(starts[place], 0.5 * middles[place]) < near:
                moves[bone] = int(lines.bones[place])
            owners[bone] = moves.get(bone, owner)
    return moves


def _strays(skeleton: PosedSkeleton, roles: dict[str, int], lines: _Lines) -> dict[int, int]:
    """What moves some of the figure's mesh from outside the hips' branch, each with the nearest bone inside."""
    asset, tree, hips, model = skeleton.asset, skeleton.tree, roles["hips"], skeleton.asset.model
    joints, above_hips, inside = asset.skeleton.joints, set(tree.lineage(hips)), set(tree.subtree(hips))
    own_top = max(above_hips, key=lambda node: tree.parents[node] < 0)
    animated = {track.node for clip in asset.clips for track in clip.tracks if track.varies}
    carriers = (model.weighted | skeleton.flesh.keys() | model.flesh.keys()) if model.has_mesh else joints - above_hips
    moves, decided = dict[int, int](), set[int]()
    for node in tree.order:
        parent = int(tree.parents[node])
        if parent in decided and (parent not in above_hips or moves.get(parent) == hips):
            decided.add(node)
        elif node in carriers and node not in inside:
            lineage = list(tree.lineage(node))
            distances = lines.distances(_middle(skeleton, node)) + 0.25 * lines.distances(skeleton.rest[node])
            gap = distances.min() / (lines.size or 1.0)
            if not model.has_mesh:  # Controls cannot be told from bones, so only those that end a limb count.
                belongs = len(roles) == 1 and gap < 2 * _ON_BONE
            elif joints.isdisjoint(lineage):  # A rigid part, or else scenery.
                is_moved = not animated.isdisjoint(lineage) or (not joints and lineage[-1] == own_top)
                belongs = node in above_hips or (gap < _NEAR and (is_moved or (not joints and len(roles) > 1)))
                belongs = belongs and _is_smaller(skeleton, node, lines.size)
            else:
                is_large = skeleton.reach.get(node, 0.0) > _LARGE * lines.size
                belongs = gap < (2 * _ON_BONE if is_large else _NEAR) or not joints.isdisjoint(
                    above_hips.intersection(lineage)
                )
            if belongs:
                moves[node] = int(lines.bones[distances.argmin()])
            if belongs or (not joints.isdisjoint(lineage) and model.has_mesh):
                decided.add(node)
    return moves


def _is_smaller(skeleton: PosedSkeleton, node: int, size: float) -> bool:
    """Than the figure, as the floor that it stands on is not."""
    flesh = skeleton.asset.model.flesh.get(node)
    return flesh is None or float(np.ptp(skeleton.in_rest(node, flesh), axis=0).max()) < 1.5 * size
