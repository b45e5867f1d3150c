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


class RootPath:
    """The path of the highest of `candidates` whose translation the clip animates."""

    def __init__(self, clip: Clip, tree: Tree, candidates: list[int], size: float) -> None:
        moved = {track.node for track in clip.tracks if track.path == TRANSLATION_PATH and track.varies}
        self.node = next((node for node in candidates if node in moved), None)
        self._clip, self._size = clip, size
        watched = self.node if self.node is not None else candidates[-1]
        self._lineage = list(tree.lineage(watched))[::-1]

    def at(self, time: float, travel: Frame = NO_FRAME) -> Frame:
        local = self._clip.sample(time)[self._lineage].tolist()
        total, scale = travel, (1.0, 1.0, 1.0)
        for values in local:
            position, rotation = frame(values)
            total, scale = chain(total, (times(position, scale), rotation)), times(scale, vec(values[7:]))
        return total

    @functools.cached_property
    def travels(self) -> bool:
        """Whether the figure really goes somewhere, as opposed to swaying on the spot."""
        if self.node is None:
            return False
        places = np.array([self.at(time)[0] for time in np.linspace(0, self._clip.duration, 9)])
        return bool(np.ptp(places[:, ::2], axis=0).max() > 0.15 * self._size)

    def lap(self, start: float, end: float, mode: RootMotion) -> Frame:
        """The move that puts the start of one loop where the last one ended."""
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

    def placed_over(self, point: Vec, time: float, travel: Frame) -> Frame:
        """`travel`, slid so that at `time` the root is straight over or under `point`."""
        offset = sub(point, rotate(travel[1], self.at(time)[0]))
        return (offset[0], travel[0][1], offset[2]), travel[1]


def _turn_about_y(first: Quat, last: Quat) -> Quat:
    return about_y(yaw_of(multiply(last, inverse(first))))
