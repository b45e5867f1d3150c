"""Quick stand-ins for sines, where thousands of feet need them and nine digits are enough."""

import math

from poseblend.scene.kernel import always_inline
from poseblend.scene.maths.easing import wrapped
from poseblend.scene.maths.quaternions import Quat
from poseblend.scene.maths.vectors import Vec


@always_inline
def yawed(angle: float) -> Quat:
    """As `about_y`, by Taylor series."""
    half = 0.5 * wrapped(angle)
    s, s2, s4 = half * half, half**4, half**8
    sine = (1.0 - s * (1 / 6)) + s2 * (1 / 120 - s * (1 / 5040))
    sine += s4 * ((1 / 362880 - s * (1 / 39916800)) + s2 * (1 / 6227020800))
    cosine = (1.0 - s * 0.5) + s2 * (1 / 24 - s * (1 / 720))
    cosine += s4 * ((1 / 40320 - s * (1 / 3628800)) + s2 * (1 / 479001600 - s * (1 / 87178291200)))
    return 0.0, half * sine, 0.0, cosine


@always_inline
def way_of(yaw: float) -> Vec:
    """The level direction that has this heading."""
    _, sine, _, cosine = yawed(yaw)
    return 2.0 * sine * cosine, 0.0, 1.0 - 2.0 * sine * sine


@always_inline
def unit_quat(x: float, y: float, z: float, w: float) -> Quat:
    k = 1.0 / math.sqrt(x * x + y * y + z * z + w * w + 1e-300)
    return x * k, y * k, z * k, w * k


@always_inline
def slight_turn(turn: Vec) -> Quat:
    """As `from_turn`, for an angle well under a radian."""
    return unit_quat(0.5 * turn[0], 0.5 * turn[1], 0.5 * turn[2], 1.0)


@always_inline
def saturated(value: float) -> float:
    """Like tanh: itself near 0, and never past 1."""
    return value / math.sqrt(1.0 + value * value)
