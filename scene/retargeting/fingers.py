"""Fingers that a clip's skeleton lacks: they go with the nearest that it has, or else curl as a relaxed hand's do."""

import numpy as np

from poseblend.scene.anatomy.roles import SIDES
from poseblend.scene.assets.clip import Clip
from poseblend.scene.assets.options import MANNEQUIN
from poseblend.scene.kernel import Array
from poseblend.scene.retargeting.bone_map import FINGERS, finger_parts
from poseblend.scene.retargeting.physique import Physique
from poseblend.scene.retargeting.rig import Motion
from poseblend.scene.retargeting.rotations import FORWARD, about, dots, lengths, smoothsteps, unit
from poseblend.scene.retargeting.t_pose import THUMB

# Degrees at each joint from the knuckle out, relaxed and in a fist.
_CURLS = {
    "index": ((18, 30, 14), (82, 95, 55)),
    "middle": ((24, 36, 16), (85, 95, 55)),
    "ring": ((28, 40, 18), (88, 95, 55)),
    "little": ((32, 42, 20), (90, 95, 55)),
}
# Where each bone of the left thumb points, in the T-pose.
_THUMBS = (
    ((0.72, -0.42, 0.55), (0.85, -0.4, 0.33), (0.9, -0.42, 0.1)),
    ((0.7, -0.55, 0.45), (0.75, -0.65, -0.1), (0.35, -0.45, -0.82)),
)
_FLAT, _CLEAR = 0.012, 0.1  # In heights over the floor: a hand under the first is flat, and one over the second curled.
# How far the mannequin's hands are closed. They are balls, so its clips cannot say.
_GRIPS = {"punch": 1.0, "kick": 1.0, "spinkick": 1.0, "run": 0.55}


class Fingers:
    """`leaders` has, for bones of the target's fingers, the source's bone that each copies."""

    def __init__(self, source: Physique, target: Physique, clip: Clip) -> None:
        self._target = target
        self._grip = _GRIPS.get(str(clip.name), 0.0) if source.figure.skeleton.asset.id == MANNEQUIN else 0.0
        self.leaders: dict[int, int] = {}
        self._unled: dict[str, dict[str, list[int]]] = {side: {} for side in SIDES}
        order = list(FINGERS).index
        for side in SIDES:
            theirs = {finger: _chain(source, side, finger) for finger in FINGERS}
            for finger in FINGERS:
                own = _chain(target, side, finger)
                # A finger of one bone, as most captures have, only marks where the hand ends.
                usable = [each for each in FINGERS if len(theirs[each]) >= min(len(own), 2)]
                alike = [each for each in usable if (each == "thumb") == (finger == "thumb")]
                if own and alike:
                    _, nearest = min((abs(order(each) - order(finger)), each) for each in alike)
                    self.leaders |= zip(own, theirs[nearest], strict=False)
                elif own:
                    self._unled[side][finger] = own

    def curl(self, motion: Motion) -> None:
        """Curl those that have no leader, unless the floor is in their way."""
        target = self._target
        for side, chains in self._unled.items():
            if not chains:
                continue
            (hand,), fingers = target.parts(side, "hand"), target.fingers(side)
            height = target.lowest(motion, [hand, *fingers]) / target.figure.height
            share = smoothsteps((height - _FLAT) / (_CLEAR - _FLAT))
            share = share[:1] if (share == share[0]).all() else share
            mirror = np.array([1.0, 1.0, 1.0] if side == "left" else [1.0, -1.0, -1.0])  # Of an axis.
            for finger, chain in chains.items():
                for bone, turn in zip(chain, _curled(finger, self._grip), strict=False):
                    motion.turns[bone] = motion.turns[hand] @ about(share * turn * mirror)
            motion.place_bones(fingers)


def _chain(physique: Physique, side: str, finger: str) -> list[int]:
    has_hand = f"{side}_hand" in physique.bones
    return [physique.bones[part] for part in finger_parts(side, finger) if has_hand and part in physique.bones]


def _curled(finger: str, grip: float) -> Array:
    """For each bone of a left finger, its turn against the hand, as an axis times an angle."""
    relaxed, fist = np.array(_THUMBS if finger == "thumb" else _CURLS[finger])
    pose = relaxed + grip * (fist - relaxed)
    if finger != "thumb":
        return np.outer(np.radians(np.cumsum(pose)), -FORWARD)
    axes = np.cross(THUMB, pose)
    return np.asarray(unit(axes) * np.arctan2(lengths(axes), dots(THUMB, pose)))
