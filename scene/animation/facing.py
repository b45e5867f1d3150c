"""Which way a clip faces, as opposed to where its hips point.

In a punch or a side step the hips turn, and the figure goes on facing forward. In a spin or a fall it goes with them.
"""

import functools
import math
from typing import Any

import numpy as np

from poseblend.scene.anatomy.figure import Figure
from poseblend.scene.animation.records import Playbacks, faded_in, first_playback
from poseblend.scene.assets.clip import Clip
from poseblend.scene.kernel import Array, Row, inline
from poseblend.scene.maths.poses import ROTATION
from poseblend.scene.maths.quaternions import NO_TURN, Quat, about_y, inverse, multiply, quat_at, slerp, yaw_of
from poseblend.scene.maths.vectors import smoothstep

_FORWARD = math.radians(25)  # A figure faces forward if its head or its hips are this near to that.
_MOST_TURN, _MOST_TILT = math.radians(140), math.radians(65)  # Of the hips, in a clip that goes on facing forward.
_LYING = math.radians(90)
_RATE, _MOST_SAMPLES = 15, 600  # In a second, and in a clip.


class Facing:
    def __init__(self, figure: Figure, clip: Clip) -> None:
        self._figure, self._clip = figure, clip

    def is_forward(self, start: float, end: float) -> bool:
        """Whether the clip, or this span of it, begins and ends facing forward, and neither turns round nor lies."""
        if not self._figure.humanoid:
            return False
        return self._is_all_forward or self._holds(*np.searchsorted(self._samples[0], (start, end)))

    @functools.cached_property
    def _is_all_forward(self) -> bool:
        return self._holds(0, _MOST_SAMPLES)

    def _holds(self, first: int, last: int) -> bool:
        forward, upright = (each[min(first, len(each) - 1) : last + 1] for each in self._samples[1:])
        return bool(forward[0] and forward[-1] and upright.all())

    @functools.cached_property
    def _samples(self) -> tuple[Array, Array, Array]:
        """Times, whether it faces forward at each, and whether its hips are within bounds."""
        clip, roles = self._clip, self._figure.roles
        count = min(2 + int(clip.duration * _RATE), _MOST_SAMPLES)
        times = (np.arange(count) + 0.5) * clip.duration / count  # Not at 0, where a capture often has a T-pose.
        local = np.array([*map(clip.sample, times), self._figure.skeleton.local_rest])
        (hips, tilt), (head, _) = (self._angles(local, roles.get(role, roles["hips"])) for role in ("hips", "head"))
        is_between = (hips * head < 0) & (np.abs(hips - head) < math.pi)
        forward = is_between | (np.minimum(np.abs(hips), np.abs(head)) < _FORWARD)
        return times, forward, (np.abs(hips) < _MOST_TURN) & (tilt < _MOST_TILT)

    def _angles(self, local: Array, bone: int) -> tuple[Array, Array]:
        """A bone's yaw and tilt in each pose, from the last."""
        total: Any = NO_TURN
        for node in self._figure.skeleton.asset.tree.lineage(bone):
            own: Any = local[:, node, ROTATION].T
            total = multiply(own, total)
        rotations: Any = np.array(total)
        x, y, z, w = np.array(multiply(rotations[:, :-1], inverse(rotations[:, -1])))
        return np.arctan2(2 * y * w, w * w - y * y), 2 * np.arctan2(np.hypot(x, z), np.hypot(y, w))


@inline
def facing_of(layer: Row, playbacks: Playbacks) -> tuple[Quat, float]:
    """How far root motion has turned a layer's clips, and the share of them that face forward."""
    heading, share, index = NO_TURN, 0.0, first_playback(layer, playbacks)
    first = index
    while index >= 0:
        playback = playbacks[index]
        shown = 1.0 if index == first else faded_in(playback)
        phase = (playback.time - playback.start) / max(playback.end - playback.start, 1e-9)
        own = multiply(quat_at(playback.travel, 3), about_y(phase * yaw_of(quat_at(playback.lap, 3))))
        heading, share = slerp(heading, own, shown), share + shown * (playback.faces_forward - share)
        index = playback.newer
    return heading, share


@inline
def tilt_of(turn: Quat) -> float:
    x, y, z, w = turn
    return 2.0 * math.atan2(math.sqrt(x * x + z * z), math.sqrt(y * y + w * w))


@inline
def stance(hips: Quat, share: float) -> Quat:
    """The part of the hips' turn from standing that leaves the figure facing as it did.

    A blend of clips can turn or tilt further than any of them. There this goes to nothing, so that it never flips.
    """
    turn, tilt = share**4 * _MOST_TURN, share**4 * _MOST_TILT  # Sooner, and so more gently, while such a clip shows.
    share *= 1.0 - smoothstep((abs(yaw_of(hips)) - turn) / (math.pi - turn))
    share *= 1.0 - smoothstep((tilt_of(hips) - tilt) / (_LYING - tilt))
    return slerp(NO_TURN, hips, share)
