"""Finding a creature's wings, which are large and weigh next to nothing."""

import numpy as np

from poseblend.scene.anatomy.figure import Figure
from poseblend.scene.anatomy.names import names_of
from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton
from poseblend.scene.maths.vectors import Y_AXIS

_LEAST_SPREAD = 0.4  # How far to the side a wing with no name reaches, against the longest way down from the hips.
_THICKEST_SHEET = 0.45  # Against its width.
_ON_FLOOR = 0.1  # In heights.
_FEWEST_POINTS = 6


def wing_roots(figure: Figure) -> list[int]:
    """The first bone of each branch that is named as a wing, or is mostly a sheet and spreads far to one side."""
    skeleton, hips, names = figure.skeleton, figure.roles["hips"], names_of(figure.skeleton.asset)
    left, spread = np.cross(Y_AXIS, figure.forward), _LEAST_SPREAD * skeleton.reach.get(hips, 0.0)
    floor = skeleton.points_below(hips)[:, 1].min() + _ON_FLOOR * figure.height
    roots, taken = [], set[int]()
    for bone in skeleton.below(hips)[1:]:
        if bone in taken or len(skeleton.children[int(skeleton.tree.parents[bone])]) == 1:
            continue
        aside = (skeleton.points_below(bone) - skeleton.rest[hips]) @ left
        if aside.min() * aside.max() < 0:  # It is on both sides, as the trunk is.
            continue
        is_named = any(names[each].part == "wing" for each in skeleton.chain(bone)[:2])
        is_leg = skeleton.points_below(bone)[:, 1].min() < floor
        if is_named or (np.abs(aside).max() > spread and not is_leg and _is_sheet(skeleton, bone)):
            roots.append(bone)
            taken.update(skeleton.below(bone))
    return roots


def _is_sheet(skeleton: PosedSkeleton, root: int) -> bool:
    """By area. The skin of a coarse limb has flat rings too, but those lie across their bones."""
    flat = whole = 0.0
    for bone in skeleton.below(root):
        if len(points := skeleton.flesh.get(bone, np.zeros((0, 3)))) >= _FEWEST_POINTS:
            points = np.vstack([points, skeleton.rest[[bone, *skeleton.children[bone]]]])
            axes = np.linalg.eigh(np.cov(points.T))[1]
            thickness, width, length = np.sort(np.ptp(points @ axes, axis=0))
            whole += width * length
            flat += width * length * (thickness < _THICKEST_SHEET * width)
    return bool(flat > 0.5 * whole)
