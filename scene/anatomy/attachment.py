"""Joining a figure's bones as its body has them, where its file hangs them otherwise.

Feet that IK drives hang from the root, a forearm's twist bones from the upper arm, and a tail may be above the hips.
"""

import numpy as np

from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton
from poseblend.scene.anatomy.roles import TRUNK, role_above
from poseblend.scene.assets.tree import Tree
from poseblend.scene.kernel import Array

# In sizes of the figure.
_ON_BONE = 0.03  # How near a bone's line another must start, to be part of it.
_NEAR = 0.25  # How near a second skeleton, such as a garment's, or a loose part must be, to belong to the figure.
_FAR = 0.25  # A bone that is this far from its parent, and at the end of a limb, is that limb's.
_MOST_TARGETS = 256


def joined(skeleton: PosedSkeleton, roles: dict[str, int]) -> Tree:
    """A tree in which all that moves the figure's mesh hangs below its hips."""
    hips, parents = roles["hips"], skeleton.tree.parents.tolist()
    for role, bone in roles.items():
        above = role_above(role, roles)
        if above and roles[above] not in skeleton.tree.lineage(bone):
            parents[bone] = roles[above]
    tree = Tree(parents) if parents != skeleton.tree.parents.tolist() else skeleton.tree
    body = skeleton.rejoined(tree, roles.values())
    lines = _Lines(body, roles)
    moves = _misplaced(body, roles, lines) | _strays(body, roles, lines)
    for bone, carrier in moves.items():
        parents[bone] = carrier
    if not moves.keys().isdisjoint(tree.lineage(hips)):
        parents[hips] = -1
    return Tree(parents) if moves else tree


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


def _misplaced(skeleton: PosedSkeleton, roles: dict[str, int], lines: _Lines) -> dict[int, int]:
    """Branches below the hips that lie on another limb than they hang from, each with the bone that it lies on."""
    tree, rest, moves = skeleton.tree, skeleton.rest, dict[int, int]()
    if len(roles) == 1:
        leaves = [place for place, bone in enumerate(lines.bones.tolist()) if bone in skeleton.tips]
        lengths = np.linalg.norm(lines.ends - lines.starts, axis=1)
        for bone in lines.bones[1:].tolist():
            parent = int(tree.parents[bone])
            if skeleton.gap(bone, parent) > _FAR * lines.size and len(skeleton.children[parent]) > 1:
                gaps = np.linalg.norm(lines.ends - rest[bone], axis=1)
                for place in sorted(leaves, key=lambda place: gaps[place]):
                    leaf = int(lines.bones[place])
                    is_limb = tree.parents[leaf] != parent and moves.keys().isdisjoint(tree.lineage(leaf))
                    if is_limb and gaps[place] < 0.35 * lengths[place] and bone not in tree.lineage(leaf):
                        moves[bone] = leaf
                        break
        return moves
    frame = {above for bone in roles.values() for above in tree.lineage(bone)}
    limbs = np.isin(lines.bones, [bone for role, bone in roles.items() if role not in TRUNK])
    for parent in sorted(frame.intersection(skeleton.below(roles["hips"]))):
        owner = next(each for each in tree.lineage(parent) if each in roles.values())
        for branch in set(skeleton.children[parent]) - frame:
            fleshed = next((each for each in skeleton.below(branch) if each in skeleton.flesh), None)
            if fleshed is not None:
                starts, middles = lines.distances(rest[branch]), lines.distances(_middle(skeleton, fleshed))
                place = int(middles.argmin())
                is_apart = middles[lines.bones == owner].min() > 2 * middles[place] + _ON_BONE * lines.size
                if limbs[place] and is_apart and max(starts[place], 0.5 * middles[place]) < _ON_BONE * lines.size:
                    moves[branch] = int(lines.bones[place])
    return moves


def _strays(skeleton: PosedSkeleton, roles: dict[str, int], lines: _Lines) -> dict[int, int]:
    """What moves some of the figure's mesh from outside the hips' branch, each with the nearest bone inside."""
    asset, tree, hips, model = skeleton.asset, skeleton.tree, roles["hips"], skeleton.asset.model
    joints, above_hips, inside = asset.skeleton.joints, set(tree.lineage(hips)), set(tree.subtree(hips))
    own_top = max(above_hips, key=lambda node: tree.parents[node] < 0)
    animated = {track.node for clip in asset.clips for track in clip.tracks if track.varies}
    carriers = (model.weighted | skeleton.flesh.keys() | model.flesh.keys()) if model.has_mesh else joints - above_hips
    moves, carried = dict[int, int](), set[int]()
    for node in tree.order:
        parent = int(tree.parents[node])
        if parent in carried and (parent not in above_hips or moves.get(parent) == hips):
            carried.add(node)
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
                belongs = gap < _NEAR or not joints.isdisjoint(above_hips.intersection(lineage))
            if belongs:
                moves[node] = int(lines.bones[distances.argmin()])
                carried.add(node)
    return moves


def _is_smaller(skeleton: PosedSkeleton, node: int, size: float) -> bool:
    """Than the figure, as the floor that it stands on is not."""
    flesh = skeleton.asset.model.flesh.get(node)
    return flesh is None or float(np.ptp(skeleton.in_rest(node, flesh), axis=0).max()) < 1.5 * size
