"""How far a clip carries its figure, and which way it turns it."""

import functools

import numpy as np

from poseblend.scene.animation.sampling import TRANSLATION_PATH
from poseblend.scene.animation.specs import RootMotion
from poseblend.scene.assets.clip import Clip
from poseblend.scene.assets.tree import Tree
from poseblend.scene.maths.poses import NO_FRAME, Frame, chain, frame
from poseblend.scene.maths.quaternions import NO_TURN, Quat, about_y, inverse, multiply, rotate, yaw_of
from poseblend.scene.maths.vectors import Vec, sub, times, vec

_LEAST_TRAVEL = 0.15  # In heights. A clip whose root moves less sways on the spot.


class RootPath:
    """Root motion is read from the highest of `candidates` whose translation the clip animates.

    The last candidate is the root bone, such as the hips, which is what the eye follows.
    """

    def __init__(self, clip: Clip, tree: Tree, candidates: list[int], size: float) -> None:
        moved = {track.node for track in clip.tracks if track.path == TRANSLATION_PATH and track.varies}
        self.node = next((node for node in candidates if node in moved), None)
        self._clip, self._size = clip, size
        self._last_lap: tuple[object, Frame] = None, NO_FRAME
        watched = self.node if self.node is not None else candidates[-1]
        self._lineage, self._bone_lineage = (list(tree.lineage(each))[::-1] for each in (watched, candidates[-1]))

    def at(self, time: float, travel: Frame = NO_FRAME) -> Frame:
        return self._frame_of(self._lineage, time, travel)

    def bone_at(self, time: float, travel: Frame = NO_FRAME) -> Frame:
        return self._frame_of(self._bone_lineage, time, travel)

    def _frame_of(self, lineage: list[int], time: float, travel: Frame) -> Frame:
        total, scale = travel, (1.0, 1.0, 1.0)
        for values in self._clip.sample(time)[lineage].tolist():
            position, rotation = frame(values)
            total, scale = chain(total, (times(position, scale), rotation)), times(scale, vec(values[7:]))
        return total

    @functools.cached_property
    def travels(self) -> bool:
        """Whether the figure really goes somewhere, as opposed to swaying on the spot."""
        if self.node is None:
            return False
        places = np.array([self.at(time)[0] for time in np.linspace(0, self._clip.duration, 9)])
        return bool(np.ptp(places[:, ::2], axis=0).max() > _LEAST_TRAVEL * self._size)

    def lap(self, start: float, end: float, mode: RootMotion) -> Frame:
        """The move that puts the start of one loop where the last one ended."""
        if self._last_lap[0] != (start, end, mode):  # A crowd asks for the same one again and again.
            self._last_lap = (start, end, mode), self._lap(start, end, mode)
        return self._last_lap[1]

    def _lap(self, start: float, end: float, mode: RootMotion) -> Frame:
        if mode == "none" or (self.node is None and mode == "translation"):
            return NO_FRAME
        first, last = self.at(start), self.at(end)
        if mode == "translation":
            return (last[0][0] - first[0][0], 0.0, last[0][2] - first[0][2]), NO_TURN
        turn = _turn_about_y(first[1], last[1])
        return sub(last[0], rotate(turn, first[0])), turn

    def turned(self, travel: Frame, start: float, time: float) -> Frame:
        """`travel`, facing the way that the clip has turned to since `start`."""
        return travel[0], multiply(travel[1], _turn_about_y(self.at(start)[1], self.at(time)[1]))


def laid_over(point: Vec, place: Vec, turn: Quat, level: float) -> Frame:
    """The travel, with this turn and at this height, that takes a clip's `point` straight over or under `place`."""
    offset = sub(place, rotate(turn, point))
    return (offset[0], level, offset[2]), turn


def _turn_about_y(first: Quat, last: Quat) -> Quat:
    return about_y(yaw_of(multiply(last, inverse(first))))
