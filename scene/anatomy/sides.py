"""Which of two limbs is the left one. Each measure is positive if the first is."""

import numpy as np

from poseblend.scene.anatomy.humanoid import Limb, Sides
from poseblend.scene.anatomy.names import names_of
from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton, unit
from poseblend.scene.kernel import Array

_NAMES_COUNT, _GLTF_COUNTS = 0.05, 0.02  # Against toes and knees, which give up to 1 each.


def left_first(skeleton: PosedSkeleton, legs: Sides, arms: Sides) -> tuple[Sides, Sides]:
    """Toes point forward and knees bend forward. Failing those, names decide, then glTF's facing of +Z."""
    frames, names = skeleton.frames, names_of(skeleton.asset)
    up = frames[:, [arm.upper for arm in arms]].mean(axis=1) - frames[:, [leg.upper for leg in legs]].mean(axis=1)
    evidence = toes_say_left(skeleton, legs) + knees_say_left(skeleton, legs)
    evidence += _NAMES_COUNT * ((names[legs[0].upper].side == "left") - (names[legs[1].upper].side == "left"))
    evidence += _GLTF_COUNTS * np.cross(_sideways(frames, legs), unit(up))[:, 2].mean()
    legs = legs if evidence >= 0 else legs[::-1]
    return legs, arms if _sideways(frames, legs).ravel() @ _sideways(frames, arms).ravel() >= 0 else arms[::-1]


def knees_say_left(skeleton: PosedSkeleton, legs: Sides) -> float:
    frames, left = skeleton.frames, _sideways(skeleton.frames, legs)
    bends = [
        np.cross(unit(frames[:, leg.lower] - frames[:, leg.upper]), _shin(skeleton, leg))
        for leg in legs
        if leg.lower is not None
    ]
    return float(sum((bend * left).sum(axis=1).mean() for bend in bends)) / 2


def toes_say_left(skeleton: PosedSkeleton, legs: Sides) -> float:
    evidence, left = 0.0, _sideways(skeleton.frames, legs)
    for leg in legs:
        if leg.end is not None and leg.lower is not None:
            last = skeleton.chain(leg.end)[-1]
            toes = unit(skeleton.in_frames(last, skeleton.tips[last]) - skeleton.frames[:, leg.end])
            evidence += (np.cross(toes, _shin(skeleton, leg)) * left).sum(axis=1).mean()
    return float(evidence) / 2


def _shin(skeleton: PosedSkeleton, leg: Limb) -> Array:
    assert leg.lower is not None
    tip = skeleton.tips[skeleton.chain(leg.lower)[-1]]
    ankle = skeleton.in_frames(leg.lower, tip) if leg.end is None else skeleton.frames[:, leg.end]
    return unit(ankle - skeleton.frames[:, leg.lower])


def _sideways(positions: Array, limbs: Sides) -> Array:
    return unit(positions[:, limbs[0].upper] - positions[:, limbs[1].upper])
