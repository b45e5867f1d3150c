"""Rigs whose limbs do not hang from their spine, as Rigify exports them."""

from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton, unit
from poseblend.scene.assets.asset import axis_vector
from poseblend.scene.assets.tree import Tree

_FEWEST_ROOTS, _MOST_ROOTS = 5, 128  # A spine and four limbs; and a whole face besides.
_LONGEST_SPINE = 16  # Bones.


def joined_to_spine(skeleton: PosedSkeleton) -> Tree | None:
    """The tree with each stray chain hung from the bone of the spine that it sets out beside."""
    roots = _roots(skeleton)
    if not _FEWEST_ROOTS <= len(roots) <= _MOST_ROOTS:
        return None
    rest, spine, branches = skeleton.rest, list[int](), roots
    up = axis_vector(skeleton.asset.up_axis)
    while (single := _unpaired(skeleton, branches)) and len(spine) < _LONGEST_SPINE:
        spine.append(max(single, key=lambda bone: ((skeleton.points_below(bone) - rest[bone]) @ up).max()))
        branches = skeleton.children[spine[-1]][:_MOST_ROOTS]
        if len(spine) > 1:  # A ponytail or a jaw turns off from it.
            way = rest[spine[-1]] - rest[spine[0]]
            branches = [bone for bone in branches if unit(rest[bone] - rest[spine[-1]]) @ unit(way) > 0.5]
    if len(spine) < 3:
        return None
    up, parents = unit(rest[spine[-1]] - rest[spine[0]]), skeleton.tree.parents.tolist()
    for root in roots:
        if root != spine[0] and root not in skeleton.tree.lineage(spine[0]):
            parents[root] = next((bone for bone in spine[::-1] if (rest[root] - rest[bone]) @ up >= 0), spine[0])
    return Tree(parents)


def _unpaired(skeleton: PosedSkeleton, bones: list[int]) -> list[int]:
    shapes = [(len(skeleton.below(bone)), skeleton.reach[bone]) for bone in bones]
    return [
        bone
        for bone, (count, reach) in zip(bones, shapes, strict=True)
        if sum(abs(count - other) <= 2 and abs(reach - far) <= 0.02 * reach for other, far in shapes) == 1
    ]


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
