"""Quick stand-ins for sines, where thousands of feet need them and nine digits are enough. All take lanes."""

import math

from poseblend.scene.kernel import always_inline
from poseblend.scene.lanes import pick
from poseblend.scene.maths.easing import wrapped
from poseblend.scene.maths.quaternions import Quat
from poseblend.scene.maths.vectors import Vec

_TAN_OF_A_SIXTEENTH = math.tan(math.pi / 8)


@always_inline
def yawed(angle: float) -> Quat:
    """As `about_y`, by Taylor series."""
    half = 0.5 * wrapped(angle)
    s = half * half
    s2, s4 = s * s, (s * s) * (s * s)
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
def angle_of(y: float, x: float) -> float:
    """As `math.atan2`, by Taylor series about the nearest eighth of a turn."""
    low, high = min(abs(x), abs(y)), max(abs(x), abs(y))
    is_diagonal = low > _TAN_OF_A_SIXTEENTH * high
    t = pick(is_diagonal, low - high, low) / (pick(is_diagonal, low + high, high) + 1e-300)
    s = t * t
    s2, s4 = s * s, (s * s) * (s * s)
    series = (1 / 9 - s * (1 / 11)) + s2 * (1 / 13 - s * (1 / 15)) + s4 * (1 / 17 - s * (1 / 19) + s2 * (1 / 21))
    angle = t * ((1.0 - s * (1 / 3)) + s2 * (1 / 5 - s * (1 / 7)) + s4 * series) + is_diagonal * (0.25 * math.pi)
    angle = pick(abs(y) > abs(x), 0.5 * math.pi - angle, angle)
    angle = pick(x < 0.0, math.pi - angle, angle)
    return pick(y < 0.0, -angle, angle)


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
