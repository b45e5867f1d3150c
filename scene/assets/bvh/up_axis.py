"""Which way is up in a BVH file."""

from collections.abc import Callable
from typing import get_args

import numpy as np

from poseblend.scene.anatomy.figure import Figure
from poseblend.scene.anatomy.limbs import find_pairs
from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton, unit
from poseblend.scene.assets.asset import axis_vector
from poseblend.scene.assets.options import UpAxis
from poseblend.scene.kernel import Array

Uprightness = Callable[[Array, Array], Array]  # From poses and a direction, -1 to 1 for each pose.


def likeliest_up_axis(figure: Figure) -> UpAxis:
    """The axis that the figure stands along, or lies across, on a floor at zero. With nothing to go by, Y."""
    skeleton = figure.skeleton
    uprightness = figure.humanoid.uprightness if figure.humanoid else _on_its_legs(skeleton)
    if uprightness is None:
        return "y"
    # A root that stays at the origin would touch the floor along every axis.
    body = skeleton.frames[:, skeleton.below(figure.roles["hips"])]
    size = figure.height if figure.humanoid else float(np.ptp(body, axis=1).max())
    if not size:
        return "y"

    def score(axis: UpAxis) -> float:
        up = axis_vector(axis)
        standing, at_rest = uprightness(skeleton.frames, up), uprightness(skeleton.rest[None], up)[0]
        heights = body @ up / size
        lowest, highest = heights.min(axis=1), heights.max(axis=1)
        # One that stands at the origin is as flat as one that lies, but flesh keeps lying hips off the floor.
        lying = (lowest > -0.02) & (lowest < 0.08) & (highest < 0.35) & (heights[:, 0] > 0.02)
        grounded = np.exp(-np.abs(lowest - 0.03 * lying).mean() / 0.08) if len(lowest) > 1 else 0.0
        supported = np.where(lying, np.maximum(standing, 0.7), standing)
        # One that falls stands only briefly, and then lies along another axis.
        posture = 0.5 * (supported.mean() + supported.max())
        return float(posture + 0.35 * at_rest + 0.8 * grounded + (0.05 if axis == "y" else 0.0))

    best: UpAxis = max(get_args(UpAxis), key=score)
    poses = np.concatenate([skeleton.frames, skeleton.rest[None]])
    return best if figure.humanoid or uprightness(poses, axis_vector(best)).max() > 0.6 else "y"


def _on_its_legs(skeleton: PosedSkeleton) -> Uprightness | None:
    """An animal has the ends of its limbs under the joints that they hang from. It takes four to tell."""
    pairs = find_pairs(skeleton)
    ends = [chain[-1] for pair in pairs for chain in pair.chains]
    forks = [pair.parent for pair in pairs for _ in pair.chains]
    if len(set(ends)) < 4:
        return None
    return lambda poses, up: np.asarray((unit(poses[:, forks] - poses[:, ends]) @ up).mean(axis=1))
