"""Rigs made for IK, which hang the feet from the root."""

import itertools

import numpy as np

from poseblend.scene.anatomy.limbs import find_pairs
from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton, unit

_MOST_LOOSE = 32
# In lengths of the last bone of a chain.
_AT_ITS_END = 0.35
_ONWARD = 0.4, 1.8  # Where nothing shows how long it is: in lengths of the bone before it.
_MOST_BEND = 0.3  # The cosine between those two.


def loose_feet(skeleton: PosedSkeleton) -> dict[int, int]:
    """Bones that hang from above a limb and stand where it ends, each with the last bone of that limb."""
    tree, found = skeleton.tree, dict[int, int]()
    for pair in find_pairs(skeleton):
        above = set(tree.lineage(pair.parent))
        loose = [
            bone
            for parent in (-1, *sorted(above))
            for bone in (tree.levels[0] if parent < 0 else skeleton.children[parent])
            if bone in skeleton.bones and bone not in above and bone not in pair.roots
            if skeleton.reach[bone] < 0.8 * pair.reach
        ][:_MOST_LOOSE]
        feet = [_foot_of(skeleton, chain, loose) for chain in pair.chains if len(chain) > 1 and loose]
        if len(feet) == 2 and feet[0] and feet[1] and feet[0][0] != feet[1][0]:
            joins = {foot: _above_twists(skeleton, shin) for foot, shin in (feet[0], feet[1])}
            is_apart = all(found.keys().isdisjoint(tree.lineage(shin)) for shin in joins.values())
            found = joins | found if is_apart else found
    return {foot: shin for foot, shin in found.items() if found.keys().isdisjoint(tree.lineage(shin))}


def _above_twists(skeleton: PosedSkeleton, last: int) -> int:
    """A row of twist bones may set out from the knee itself."""
    bones = list(skeleton.tree.lineage(last))[:3]
    return next(
        (
            above
            for bone, above in itertools.pairwise(bones)
            if skeleton.gap(bone, above) < 1e-3 * skeleton.reach[above]
        ),
        last,
    )


def _foot_of(skeleton: PosedSkeleton, chain: tuple[int, ...], loose: list[int]) -> tuple[int, int] | None:
    last, places = skeleton.chain(chain[-1])[-1], skeleton.rest[loose]
    before = next((bone for bone in skeleton.tree.lineage(last) if skeleton.gap(bone, last) > 0), chain[0])
    if skeleton.reach[last] > 0:
        gaps = np.linalg.norm(places - skeleton.tips[last], axis=1)
        return (loose[gaps.argmin()], last) if gaps.min() < _AT_ITS_END * skeleton.reach[last] else None
    length, ways = skeleton.gap(before, last), places - skeleton.rest[last]
    gaps = np.linalg.norm(ways, axis=1)
    if gaps.min() < 0.1 * length:  # The last bone marks the end of the shin. Or it is a foot, and this is its target.
        foot = max(np.array(loose)[gaps < 0.1 * length].tolist(), key=lambda bone: skeleton.reach[bone])
        return (foot, before) if skeleton.reach[foot] > 0 else None
    onward = unit(ways) @ unit(skeleton.rest[last] - skeleton.rest[before])
    onward *= (_ONWARD[0] * length < gaps) & (gaps < _ONWARD[1] * length)
    return (loose[onward.argmax()], last) if onward.max() > _MOST_BEND else None
