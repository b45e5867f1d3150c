"""Telling a walk or a run from other clips, and where in its stride it is."""

import math
from typing import NamedTuple

import numpy as np

from poseblend.scene.anatomy.figure import Figure
from poseblend.scene.anatomy.posed_skeleton import unit
from poseblend.scene.assets.clip import Clip
from poseblend.scene.kernel import Array

_SHORTEST_STRIDE, _LONGEST_STRIDE = 0.2, 3.0  # Seconds.
_LONGEST_GAIT = 20.0  # Seconds.
_SAMPLES_PER_SECOND, _FEWEST_SAMPLES = 12, 24
_LEAST_SWING = 0.04  # In heights, to either side.
_REGULAR, _REGULAR_LIFT = 0.8, 0.4  # The shares of a foot's swing and of its lift that are one sine wave.
_STEADY = 0.96  # The mean cosine between the way that the hips face and their usual one.
_LOPSIDED = 0.4  # In swings. A foot that is further ahead on average only lunges.
_LOW = 0.2  # In heights. A creature's feet stand under this.


class Gait(NamedTuple):
    """A phase counts strides, from when the left foot is furthest ahead."""

    cadence: float  # Strides in a second of the clip.
    ahead_at: float  # Seconds: the first time that it is.
    start: float

    def phase_at(self, time: float) -> float:
        return (time - self.ahead_at) * self.cadence % 1.0

    def time_of(self, phase: float) -> float:
        return self.start + (self.ahead_at - self.start + phase / self.cadence) % (1 / self.cadence)


def find_gait(figure: Figure, clip: Clip, start: float, end: float) -> Gait | None:
    """A gait swings one foot past the other, evenly, a whole number of times."""
    feet, seconds = feet_of(figure), end - start
    if feet is None or not _SHORTEST_STRIDE <= seconds <= _LONGEST_GAIT:
        return None
    times = np.linspace(start, end, max(int(seconds * _SAMPLES_PER_SECOND), _FEWEST_SAMPLES), endpoint=False)
    matrices = np.array([figure.skeleton.asset.tree.matrices(clip.sample(time)) for time in times])
    hips, ways = matrices[:, figure.roles["hips"], :3, :3], matrices[:, feet[0], :3, 3] - matrices[:, feet[1], :3, 3]
    facings = unit(hips @ np.linalg.pinv(hips[0]) @ figure.forward)
    middle = ways.mean(axis=0)
    level = (ways - middle)[:, ::2]
    line = np.linalg.svd(level, full_matrices=False)[2][0]
    line *= math.copysign(1.0, line @ figure.forward[::2])
    waves, lifts = np.fft.rfft(level @ line), np.fft.rfft(ways[:, 1] - middle[1])
    strides = int(np.abs(waves[1:]).argmax()) + 1
    swing = 2 * abs(waves[strides]) / len(times)
    if not (
        _SHORTEST_STRIDE <= seconds / strides <= _LONGEST_STRIDE
        and swing > _LEAST_SWING * figure.height
        and _share(waves, strides) > _REGULAR
        and _share(lifts, strides) > _REGULAR_LIFT
        and np.linalg.norm(facings.mean(axis=0)) > _STEADY
        and (not figure.humanoid or abs(middle[::2] @ line) < _LOPSIDED * swing)
    ):
        return None
    return Gait(strides / seconds, start + -np.angle(waves[strides]) / math.tau % 1.0 * seconds / strides, start)


def _share(waves: Array, count: int) -> float:
    """Of a signal's power, in the sine wave that repeats `count` times."""
    return float(abs(waves[count]) ** 2 / max(np.square(np.abs(waves)).sum(), 1e-300))


def feet_of(figure: Figure) -> list[int] | None:
    """Left and right. For a creature, its hindmost left foot, and its hips."""
    roles, skeleton = figure.roles, figure.skeleton
    if figure.humanoid:
        return [roles["left_foot"], roles["right_foot"]] if figure.humanoid.has("foot") else None
    if not roles:
        return None
    ends = [bone for bone in skeleton.below(roles["hips"]) if bone in skeleton.tips]
    lowest, leftward = min(skeleton.rest[ends, 1]), np.cross((0.0, 1.0, 0.0), figure.forward)
    offsets = {bone: skeleton.rest[bone] - skeleton.rest[roles["hips"]] for bone in ends}
    feet = [bone for bone in ends if skeleton.rest[bone, 1] < lowest + _LOW * figure.height]
    feet = [bone for bone in feet if offsets[bone] @ leftward > 0.01 * figure.height]
    return [min(feet, key=lambda bone: offsets[bone] @ figure.forward), roles["hips"]] if feet else None
