"""What holds for the whole of a clip: where its floor is, and how its feet usually stand."""

import math

import numpy as np

from poseblend.scene.anatomy.roles import SIDES
from poseblend.scene.kernel import Array
from poseblend.scene.retargeting.physique import Physique
from poseblend.scene.retargeting.rig import Motion
from poseblend.scene.retargeting.rotations import UP, lengths

_FLOOR_ERROR, _SAME_LEVEL = 0.15, 0.04  # In legs: how far from 0 a clip's floor can be, and how uneven.
_OFTEN = 0.2  # A share of the frames.
_PIVOT = math.radians(25)  # About how far a foot turns on the spot before the stance turns with it.


class Footing:
    """`motion` is a sample of the whole clip. By default its `floor` is where its feet come down."""

    def __init__(self, source: Physique, motion: Motion, floor: float | None = None) -> None:
        self._source, self._sinks = source, False
        self._feet = [bone for side in SIDES for bone in source.parts(side, "foot", "toes")]
        self.floor = self._find_floor(motion) if floor is None else floor
        hips = _heading(motion.turns[source.rig.hips])
        self._facing = np.angle(hips.sum())
        self._toed_out = {
            side: np.angle((_heading(motion.turns[foot]) * hips.conj()).sum())
            for side in SIDES
            for foot in source.parts(side, "foot")
        }

        self.pivots = {side: self._find_pivot(motion, side) for side in source.soles}

    def raise_sunken(self, motion: Motion) -> None:
        """Lift a clip that stands at 0 and yet swings its feet far under that, as one does whose hips never move."""
        if self._sinks:
            shift = np.maximum(-self._lowest(motion), 0.0) * UP
            motion.places = {bone: place + shift for bone, place in motion.places.items()}

    def leftward(self, side: str, turns: Array) -> Array:
        """Across the stance, level, given a foot's turns.

        What differs between two figures' stances lies along and across this. If it followed each pivot of a planted
        foot, that foot would swing round a point outside itself.
        """
        heading = _heading(turns) * np.exp(-1j * self._toed_out[side])
        away = np.angle(heading * np.exp(-1j * self._facing))
        heading *= np.exp(-1j * _PIVOT * np.tanh(away / _PIVOT) * np.cos(away / 2) ** 2)
        return np.column_stack([heading.real, np.zeros(len(heading)), -heading.imag])

    def _lowest(self, motion: Motion) -> Array:
        return self._source.lowest(motion, self._feet if self._source.has_feet else self._source.rig.bones)

    def _find_floor(self, motion: Motion) -> float:
        lowest, leg = self._lowest(motion), self._source.leg
        floor = float(np.median(lowest[lowest < np.percentile(lowest, 10) + _SAME_LEVEL * leg]))
        self._sinks = bool(floor < -_FLOOR_ERROR * leg and np.mean(np.abs(lowest) < _FLOOR_ERROR * leg) > _OFTEN)
        return floor if floor < _FLOOR_ERROR * leg and not self._sinks else 0.0

    def _find_pivot(self, motion: Motion, side: str) -> tuple[float, float]:
        """How far toward its heel, or its ball, is the point of a planted foot that moves least: by least squares."""
        source, foot, sole = self._source, self._source.bones[f"{side}_foot"], self._source.soles[side]
        moves, swings = (np.diff(each[:, ::2], axis=0) for each in (motion.places[foot], motion.turns[foot][:, :, 2]))
        is_down = source.lowest(motion, source.parts(side, "foot", "toes")) < self.floor + _SAME_LEVEL * source.leg
        swings *= is_down[1:] & is_down[:-1] & (lengths(moves) < (sole.ball - sole.heel)[2] * lengths(swings))
        ahead = -(moves * swings).sum() / (np.square(swings).sum() + 1e-6)
        on_heel, on_ball = (np.clip(ahead / end[2], 0.0, 1.0) if end[2] else 0.0 for end in (sole.heel, sole.ball))
        return float(on_heel), float(on_ball)


def _heading(turns: Array) -> Array:
    """A bone's left, seen from above, as a complex number whose angle is the bone's yaw."""
    return np.asarray(turns[:, 0, 0] - 1j * turns[:, 2, 0])
