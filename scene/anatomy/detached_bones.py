"""Rigs whose limbs do not hang from their spine, as Rigify exports them."""

from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton, unit
from poseblend.scene.assets.tree import Tree

_FEWEST_ROOTS, _MOST_ROOTS = 5, 20  # A spine and four limbs; and as many as a ragdoll has bodies to spare for.


def joined_to_spine(skeleton: PosedSkeleton) -> Tree | None:
    """The tree with each stray chain hung from the bone of the spine that it sets out beside."""
    roots = _roots(skeleton)
    if not _FEWEST_ROOTS <= len(roots) <= _MOST_ROOTS:
        return None
    reach, rest = skeleton.reach, skeleton.rest
    single = [
        root for root in roots if sum(abs(reach[root] - reach[each]) <= 0.02 * reach[root] for each in roots) == 1
    ]
    if not single:
        return None
    spine = skeleton.chain(max(single, key=lambda root: reach[root]))
    if len(spine) < 3:
        return None
    up, parents = unit(rest[spine[-1]] - rest[spine[0]]), skeleton.tree.parents.tolist()
    for root in roots:
        if root != spine[0]:
            parents[root] = next((bone for bone in spine[::-1] if (rest[root] - rest[bone]) @ up >= 0), spine[0])
    return Tree(parents)


def _roots(skeleton: PosedSkeleton) -> list[int]:
    """The highest bones that have flesh or, with no mesh to tell, the branches of the first fork."""
    tree, roots = skeleton.tree, [top for top in skeleton.tree.levels[0] if top in skeleton.bones]
    if len(skeleton.flesh) >= _FEWEST_ROOTS:
        return [
            bone for bone in sorted(skeleton.flesh) if sum(each in skeleton.flesh for each in tree.lineage(bone)) == 1
        ]
    while len(roots) == 1:
        roots = skeleton.children[roots[0]]
    return roots
