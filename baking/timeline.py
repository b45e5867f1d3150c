"""The frames of a file, and how they are taken from those of a recording."""

import math

import numpy as np

from poseblend.baking.options import TakeOptions
from poseblend.baking.pose_arrays import slerped
from poseblend.scene.errors import Invalid
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import ROTATION


def frame_count(seconds: float, dt: float, options: TakeOptions) -> int:
    if options.start > seconds + 1e-9:
        raise Invalid(
            "invalid_value", f"start is {options.start:g} s, but the take lasts {seconds:g} s. Give an earlier start."
        )
    end = seconds if options.end is None else min(options.end, seconds)
    return math.floor(max(end - options.start, 0.0) * (options.fps or 1 / dt) + 1e-6) + 1


class Timeline:
    """A frame that falls on a step is that step exactly. One between two is interpolated."""

    def __init__(self, seconds: float, dt: float, options: TakeOptions, times: Array | None = None) -> None:
        """`times`, counted from the start, stand in for evenly spaced ones."""
        self.fps, self.start = options.fps or round(1 / dt, 9), options.start
        self.times: Array = np.arange(frame_count(seconds, dt, options)) / self.fps if times is None else times
        last = round(seconds / dt)
        steps = np.minimum(((self.start + self.times) / dt).round(5), last)
        self._before = steps.astype(int)
        self._after, self._share = np.minimum(self._before + 1, last), steps - self._before

    def __len__(self) -> int:
        return len(self.times)

    def nearest(self, values: Array) -> Array:
        return np.asarray(values[np.where(self._share > 0.5, self._after, self._before)])

    def numbers(self, values: Array) -> Array:
        before = values[self._before]
        if not self._share.any():
            return np.asarray(before)
        return np.asarray(before + self._shares(values) * (values[self._after] - before))

    def means(self, values: Array) -> Array:
        """Of values that last through the step into their frame: the mean since the frame before, so sums are kept."""
        steps, result = self._before + self._share, values[np.where(self._share > 0, self._after, self._before)]
        if (np.diff(steps) != 1).any() or self._share.any():
            sums, gaps = (self.numbers(np.cumsum(each, axis=0)) for each in (np.nan_to_num(values), np.isnan(values)))
            lengths = np.maximum(np.diff(steps), 1e-9).reshape(-1, *[1] * (values.ndim - 1))
            result[1:] = np.where(np.diff(gaps, axis=0) > 0, np.nan, np.diff(sums, axis=0) / lengths)
        return np.asarray(result)

    def rotations(self, values: Array) -> Array:
        if not self._share.any():
            return np.asarray(values[self._before])
        return slerped(values[self._before], values[self._after], self._shares(values))

    def poses(self, values: Array) -> Array:
        result = self.numbers(values)
        result[..., ROTATION] = self.rotations(values[..., ROTATION])
        return result

    def _shares(self, values: Array) -> Array:
        return np.asarray(self._share.reshape(-1, *[1] * (values.ndim - 1)))
