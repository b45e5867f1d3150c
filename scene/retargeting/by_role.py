"""From one humanoid to another: each bone takes the rotation in the world that its like has, counted from a T-pose."""

import itertools
from dataclasses import replace

import numpy as np

from poseblend.scene.anatomy.figure import Figure
from poseblend.scene.anatomy.roles import LIMBS, SIDES
from poseblend.scene.assets.clip import Clip
from poseblend.scene.kernel import Array
from poseblend.scene.retargeting.bone_map import FINGERS
from poseblend.scene.retargeting.fingers import Fingers
from poseblend.scene.retargeting.footing import Footing
from poseblend.scene.retargeting.grounding import Grounding
from poseblend.scene.retargeting.physique import Physique
from poseblend.scene.retargeting.rig import Keys, Motion, Rig
from poseblend.scene.retargeting.rotations import FORWARD, about_up, arcs, eased, straightened

_FLOOR_FRAMES = 80  # That a clip's floor is judged by.
_HEAD_EASE = 0.05  # Seconds. The captured get-ups jerk the head, which a neck would pass on.
Shares = dict[int, dict[int, float]]  # For bones of the target: how much each takes of which bones of the source.


class ByRole:
    """By default the clip's `floor` is where its feet come down."""

    def __init__(self, source: Physique, target: Physique, clip: Clip, floor: float | None = None) -> None:
        self._source, self._target, self._clip = source, target, clip
        self._fingers = Fingers(source, target, clip)
        self._shares = _shares(source, target) | {own: {bone: 1.0} for own, bone in self._fingers.leaders.items()}
        self._footing = Footing(source, source.rig.sample(clip, np.linspace(0, clip.duration, _FLOOR_FRAMES)), floor)

    def keys(self, times: Array) -> Keys:
        return self._target.rig.write(self.motion(times))

    def motion(self, times: Array, lean: Array | None = None) -> Motion:
        """For a get-up, `lean` moves the hips over the hands and feet, and what hovers is put down."""
        source, target, dt = self._source, self._target, max(np.ptp(times), 1e-3) / len(times)
        given = source.rig.sample(self._clip, times)
        self._footing.raise_sunken(given)
        if lean is not None and (head := source.bones.get("head")) is not None:
            given.turns[head] = straightened(eased(given.turns[head].reshape(-1, 9), _HEAD_EASE, dt).reshape(-1, 3, 3))
        motion = _copied(given, target.rig, self._shares)
        for limb in LIMBS:
            own, theirs = ([each.bones[part] for part in limb if part in each.bones] for each in (target, source))
            if len(own) == 1 and len(theirs) > 1:  # A toy's limb points where the whole of the other does.
                start, middle, end = (given.places[bone] for bone in (*theirs[:2], theirs[-1]))
                motion.turns[own[0]] = arcs(middle - start, end - start) @ motion.turns[own[0]]
        motion.place_bones()
        travel = (source.hip_line(given) - (0.0, self._footing.floor, 0.0)) * target.leg / source.leg
        shift = travel - target.hip_line(motion) + (0.0 if lean is None else lean)
        motion.places = {bone: place + shift for bone, place in motion.places.items()}
        Grounding(source, given, self._footing, target, motion, dt, is_get_up=lean is not None).settle()
        self._fingers.curl(motion)
        return motion


class ByTable:
    """Between two VRM files, as their specification has it: both rest in a T-pose, and travel scales with the hips."""

    def __init__(self, source: Physique, target: Physique, clip: Clip) -> None:
        theirs, ours = (each.figure.skeleton.asset.skeleton.named_roles for each in (source, target))
        self._source, self._target = at_rest(source.figure), at_rest(target.figure)
        pairs = [(ours[name], theirs[name]) for name in ours.keys() & theirs.keys()]
        self._clip, self._shares = clip, {own: {bone: 1.0} for own, bone in pairs if bone in self._source.bones}
        if "upperChest" in theirs and "upperChest" not in ours:
            self._shares[target.map.chest] = {source.map.chest: 1.0}
        self._rests = [
            rig.figure.skeleton.rest[rig.hips] @ rig.alignment[rig.hips].T for rig in (self._source, self._target)
        ]
        self._scale = self._rests[1][1] / self._rests[0][1] if self._rests[0][1] > 0 else 1.0

    def keys(self, times: Array) -> Keys:
        given = self._source.sample(self._clip, times)
        motion = _copied(given, self._target, self._shares)
        motion.places[self._target.hips] = self._rests[1] + self._scale * (
            given.places[self._source.hips] - self._rests[0]
        )
        motion.place_bones()
        return self._target.write(motion)


def at_rest(figure: Figure) -> Rig:
    """VRM 0.x faces -Z, and its successors +Z."""
    assert figure.humanoid
    stated = figure.skeleton.asset.skeleton
    skeleton = figure.skeleton.posed(stated.rest)
    figure = replace(
        figure, skeleton=skeleton, forward=np.copysign(FORWARD, figure.humanoid.leftward(skeleton.rest[None])[0, 0])
    )
    return Rig(figure, dict.fromkeys(stated.named_roles.values(), about_up(-figure.heading)))


def _copied(given: Motion, rig: Rig, shares: Shares) -> Motion:
    """At the origin. A bone that the source lacks is straight."""
    turns: dict[int, Array] = {}
    for bone in rig.bones:
        parts = [share * given.turns[each] for each, share in shares.get(bone, {}).items()]
        turns[bone] = (
            straightened(np.sum(parts, axis=0)) if len(parts) > 1 else parts[0] if parts else turns[rig.above[bone]]
        )
    return Motion(rig, turns, {rig.hips: np.zeros((len(turns[rig.hips]), 3))})


def _shares(source: Physique, target: Physique) -> Shares:
    """For all but the fingers."""
    parts = [part for part in target.bones if part in source.bones and not any(each in part for each in FINGERS)]
    shares = {target.bones[part]: {source.bones[part]: 1.0} for part in parts}
    theirs, ours = _spans(source), _spans(target)
    for bone, (start, end) in list(ours.items())[1:]:
        overlaps = {each: min(end, high) - max(start, low) for each, (low, high) in theirs.items()}
        shares[bone] = {each: overlap / (end - start) for each, overlap in overlaps.items() if overlap > 0}
    if len(theirs) == len(ours):
        shares |= {bone: {each: 1.0} for bone, each in zip(ours, theirs, strict=True)}
    neck = [source.map.chest, *source.map.neck, source.bones.get("head", source.map.chest)]
    for place, bone in enumerate(target.map.neck, 1):
        below, share = divmod(place * (len(neck) - 1), len(target.map.neck) + 1)
        shares[bone] = {neck[below]: 1 - share / (len(target.map.neck) + 1)}
        if share:
            shares[bone][neck[below + 1]] = shares[bone].get(neck[below + 1], 0.0) + share / (len(target.map.neck) + 1)
    return shares


def _spans(physique: Physique) -> dict[int, tuple[float, float]]:
    """Where each bone of the trunk starts and ends, from 0 at the legs to 1 at the arms."""
    rest, bones = physique.figure.skeleton.rest, physique.bones
    low, high = (rest[[bones[f"{side}_{part}"] for side in SIDES]].mean(axis=0) for part in ("upper_leg", "upper_arm"))
    heights = (rest[physique.map.spine] - low) @ (high - low) / max((high - low) @ (high - low), 1e-300)
    ends = np.maximum.accumulate([0.0, *heights.clip(0.0, 0.95), 1.0]) + 1e-6 * np.arange(len(heights) + 2)
    return dict(zip(physique.trunk, itertools.pairwise((ends / ends[-1]).tolist()), strict=True))
