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

_UPRIGHT = 0.7  # The cosine between a body and an axis, above which it stands along it.
# As shares of the figure's height.
_ON_FLOOR = 0.08
_HIGHEST_BED = 0.7
_SWAY = 0.04  # The hips of one who stands move at least this far, and those of one who lies hardly do.
_TRAVEL = 0.45


def choose_up_axis(figure: Figure) -> tuple[UpAxis, tuple[str, ...]]:
    """The axis, and what to tell the user.

    A person who only lies stands, as it were, along some other axis. That one is believed only on further evidence.
    """
    best = likeliest_up_axis(figure)
    if figure.humanoid is None or not figure.height:
        return best, ()
    frames, rest, uprightness = figure.skeleton.frames, figure.skeleton.rest[None], figure.humanoid.uprightness
    # A rest pose that had to be taken from the clip says nothing of its own, if the clip lies still on the floor.
    is_frame = not any(figure.skeleton.local_rest is each for each in figure.skeleton.poses.still_locals)
    is_lying_frame = is_frame and _lies_still(figure) and abs(_lowest(figure, best)) > _ON_FLOOR

    def stands(poses: Array, axis: UpAxis) -> bool:
        if poses is rest and is_lying_frame:
            return False
        return bool(uprightness(poses, axis_vector(axis)).max() > _UPRIGHT)

    usual: UpAxis = "z" if stands(rest, "z") else "y"
    could_lie = np.abs(uprightness(frames, axis_vector(usual))).max() < _UPRIGHT
    is_borne_out = stands(rest, best) or _keeps_to_floor(figure, best, usual if stands(rest, usual) else None)
    if stands(frames, best) and (is_borne_out or not could_lie):
        return best, ()
    # A rest pose along Z is a weak sign. It gives way to feet at zero on Y, and says nothing of a single pose.
    is_weak = usual == "z" and (len(frames) == 1 or (best == "y" and abs(_lowest(figure, "y")) < _ON_FLOOR))
    axis = usual if could_lie and not is_borne_out and not is_weak else best
    return axis, (
        "The figure may be lying down throughout, so it does not decide which way is up. "
        f"{axis.upper()} is taken. If that is wrong, give up_axis.",
    )


def _lowest(figure: Figure, axis: UpAxis) -> float:
    """Where its lowest joint usually is, in heights."""
    body = figure.skeleton.frames[:, figure.skeleton.below(figure.roles["hips"])]
    return float(np.median((body @ axis_vector(axis)).min(axis=1)) / figure.height)


def _lies_still(figure: Figure) -> bool:
    """On a floor at zero on Y, with its hips a little over that."""
    hips = figure.skeleton.frames[:, figure.roles["hips"]] / figure.height
    return bool(
        abs(_lowest(figure, "y")) < _ON_FLOOR and hips[:, 1].min() > 0.02 and np.ptp(hips, axis=0).max() < _SWAY
    )


def _keeps_to_floor(figure: Figure, axis: UpAxis, built_along: UpAxis | None) -> bool:
    """Whether it travels square to an axis, or has its feet at zero on it by more than chance."""
    up = np.abs(axis_vector(axis))
    spans = np.ptp(figure.skeleton.frames[:, figure.roles["hips"]], axis=0) / figure.height
    across = float(np.linalg.norm(spans * (1 - up)))
    if across > max(_TRAVEL, 2 * spans @ up):
        return True
    is_on_no_bed = built_along is not None and not -_ON_FLOOR < _lowest(figure, built_along) < _HIGHEST_BED
    return abs(_lowest(figure, axis)) < _ON_FLOOR and (across > _SWAY or built_along is None or is_on_no_bed)


def uprightness_of(figure: Figure) -> Uprightness | None:
    """None for a figure that has no legs to stand on."""
    return figure.humanoid.uprightness if figure.humanoid else _on_its_legs(figure.skeleton)


def likeliest_up_axis(figure: Figure) -> UpAxis:
    """The axis that the figure stands along, or lies across, on a floor at zero. With nothing to go by, Y."""
    skeleton = figure.skeleton
    uprightness = uprightness_of(figure)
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
