"""Values that follow a goal. All are implicit, and so stable at any step size."""

import math

import numpy as np

from poseblend.scene.kernel import inline
from poseblend.scene.lanes import every, pick


@inline
def share_of_gap(seconds: float, dt: float) -> float:
    """How much of the way to its goal a value with this time constant goes in one step."""
    return dt / (seconds + 0.5 * dt) if dt < 2.0 * seconds else 1.0


@inline
def eased(value: float, goal: float, seconds: float, dt: float) -> float:
    return value + (goal - value) * share_of_gap(seconds, dt)


@inline
def spring_speed(gap: float, speed: float, goal_speed: float, frequency: float, dt: float) -> float:
    """The next speed of a critically damped spring that is `gap` short of its goal. `frequency` is in rad/s."""
    pull = frequency * dt
    return (speed + pull * (frequency * gap + 2.0 * goal_speed)) / ((1.0 + pull) * (1.0 + pull))


@inline
def soft_max(first: float, second: float, width: float) -> float:
    """The greater, with the corner rounded off where they are within `width` of each other."""
    overlap = max(width - abs(first - second), 0.0)
    return max(first, second) + overlap * overlap / (4.0 * width + 1e-300)


@inline
def wrapped(angle: float) -> float:
    """From -π to π."""
    is_within = abs(angle) <= math.pi
    return angle if every(is_within) else pick(is_within, angle, (angle + math.pi) % (2.0 * math.pi) - math.pi)


@inline
def fraction(value: float) -> float:
    """As `value % 1.0`, which is slow."""
    return float(value - np.floor(value))
