"""A get-up on another body: on the floor throughout, and with its weight over what is on the floor.

The captured person's balance is not that of a figure with other proportions. So the hips are shifted, under hands and
feet that stay, until the zero-moment point is over the support: motion balance filtering (Tak, Song and Ko 2000).
"""

import numpy as np

from poseblend.scene.anatomy.roles import SIDES
from poseblend.scene.assets.options import STANDARD_HEIGHT
from poseblend.scene.kernel import Array
from poseblend.scene.retargeting.by_role import ByRole
from poseblend.scene.retargeting.physique import Capsules, Physique
from poseblend.scene.retargeting.rig import Keys, Motion
from poseblend.scene.retargeting.rotations import eased, lengths, smoothsteps

_GRAVITY = 9.81 / STANDARD_HEIGHT  # Heights per second squared: a clip keeps its timing at any size.
_LEAST_LOAD = 0.4  # Of the body's weight, that the floor is taken to bear.
_ROUNDS, _GAIN = 3, 1.2
_WINDOW, _EASE = 0.1, 0.08  # Seconds: to either side for accelerations, and of the bell that smooths the shift.
# In heights.
_BEARING = 0.075  # A joint that is lower bears weight.
_MARGIN = 0.03  # How far a palm or a sole reaches beyond its joint.
_MOST_SHIFT = 0.09
_SEATED, _RISEN = 0.01, 0.06  # Between these heights of the trunk, it comes free to shift.
_WAYS = np.array([(np.cos(angle), 0.0, np.sin(angle)) for angle in np.arange(24) * np.pi / 12])


class Balanced:
    """`masses` has a share for each of the capsules."""

    def __init__(self, method: ByRole, target: Physique, capsules: Capsules, masses: tuple[float, ...]) -> None:
        self._method, self._target, self._height = method, target, target.figure.height
        self._parts = [
            (bone, target.rig.aligned(bone, np.add(start, end) / 2), mass)
            for (bone, start, end, _), mass in zip(capsules, masses or [1.0] * len(capsules), strict=True)
            if bone in target.rig.bones
        ]

    def keys(self, times: Array) -> Keys:
        dt, shift = max(np.ptp(times), 1e-3) / len(times), np.zeros((len(times), 3))
        motion = self._method.motion(times, shift)
        trunk = self._target.lowest(motion, self._target.trunk) / self._height
        freedom = eased(smoothsteps((trunk - _SEATED) / (_RISEN - _SEATED)), _EASE, dt).clip(0.0, 1.0)
        freedom *= smoothsteps((times[-1] - times) / (4 * _EASE))[:, None]
        for _ in range(_ROUNDS):
            shift = shift + _GAIN * eased(freedom * self._correction(motion, dt), _EASE, dt)
            shift *= np.tanh(size := lengths(shift) / _MOST_SHIFT + 1e-9) / size
            motion = self._method.motion(times, self._height * shift)
        return self._target.rig.write(motion)

    def _correction(self, motion: Motion, dt: float) -> Array:
        """The move `d` of the centre of mass that moves the point by its error: `d - (h / g) d'' = error`."""
        centres = [motion.places[bone] + motion.turns[bone] @ at for bone, at, _ in self._parts]
        centre = np.average(centres, axis=0, weights=[mass for *_, mass in self._parts]) / self._height
        count, span = len(centre), max(round(_WINDOW / dt), 1)
        around = np.clip(np.arange(count)[:, None] + np.arange(-span, span + 1), 0, count - 1)
        acceleration = (centre[around[:, -1]] - 2 * centre + centre[around[:, 0]]) / (span * dt) ** 2
        lag = centre[:, 1:2] / np.maximum(_GRAVITY + acceleration[:, 1:2], _LEAST_LOAD * _GRAVITY)
        error = self._way_in(motion, centre - lag * acceleration, around)
        second = (np.eye(count, k=1) + np.eye(count, k=-1) - 2 * np.eye(count)) / dt**2
        return np.asarray(np.linalg.solve(np.eye(count) - lag * second, error))

    def _way_in(self, motion: Motion, point: Array, around: Array) -> Array:
        """From a point in each frame, back over the edge of the support that it is furthest beyond."""
        bones = {bone for bone, *_ in self._parts} | {
            toes for side in SIDES for toes in self._target.parts(side, "toes")
        }
        joints = np.array([motion.places[bone] for bone in sorted(bones)]) / self._height
        is_down = joints[..., 1:2] <= np.maximum(joints[..., 1:2].min(axis=0), _BEARING)
        edges = np.where(is_down, joints @ _WAYS.T + _MARGIN, -np.inf).max(axis=0)
        beyond = point @ _WAYS.T - edges[around].max(axis=1)
        return np.asarray(-_WAYS[beyond.argmax(axis=1)] * np.maximum(beyond.max(axis=1, keepdims=True), 0.0))
