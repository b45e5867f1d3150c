"""Looking as far as a neck can turn.

A goal that passes behind is followed over the same shoulder for a while. Then the head swings round by the front.
"""

import math

from poseblend.scene.kernel import Row, inline
from poseblend.scene.maths.quaternions import Quat, about_y, from_turn, multiply, unrotate
from poseblend.scene.maths.vectors import Vec, clamp, unit

_OTHER_SHOULDER = 2.3  # Radians from ahead, within which a goal on the other side is turned to.
_SWING_SPEED, _SWING_ACCELERATION = 4.0, 20.0  # rad/s and rad/s².
_LEAST_UPRIGHT = 0.3  # A cosine. With `up` further from its own, the head stops tilting toward it, and so never flips.


@inline
def _yaw(constraint: Row, wanted: float, is_steep: bool, dt: float) -> float:
    """Within its range it is exact. Outside, and until it has caught up again, it turns at a head's pace."""
    most, last = constraint.ranges[0], constraint.yaw
    stays = constraint.started and abs(wanted) > _OTHER_SHOULDER and last != 0.0
    goal = math.copysign(most, last) if stays else clamp(wanted, -most, most)
    is_stopped = goal != wanted
    if constraint.started and (is_stopped or is_steep or constraint.swings):
        speed = min(constraint.swing_speed + _SWING_ACCELERATION * dt, _SWING_SPEED)
        speed = min(speed, math.sqrt(2.0 * _SWING_ACCELERATION * abs(goal - last))) if is_stopped else speed
        constraint.yaw = clamp(goal, last - speed * dt, last + speed * dt)
        constraint.swing_speed = speed
    else:
        constraint.yaw = goal
        constraint.swing_speed = min(abs(goal - last) / dt, _SWING_SPEED) if dt > 0.0 else constraint.swing_speed
    constraint.swings = is_stopped or constraint.yaw != goal
    return float(constraint.yaw)


@inline
def look_within_ranges(constraint: Row, ahead: Quat, way: Vec, up: Vec, dt: float) -> Quat:
    """As `looking(way, up)`, but no further from `ahead` than the constraint's ranges."""
    x, y, z = unrotate(ahead, way)
    rise = math.atan2(y, math.hypot(x, z))
    pitch = clamp(rise, -constraint.ranges[1], constraint.ranges[1])
    yaw = _yaw(constraint, math.atan2(-x, -z), pitch != rise, dt)
    aim = multiply(multiply(ahead, about_y(yaw)), from_turn((pitch, 0.0, 0.0)))
    x, y, _ = unrotate(aim, unit(up, (0.0, 1.0, 0.0)))
    roll = clamp(math.atan2(-x, max(y, _LEAST_UPRIGHT)), -constraint.ranges[2], constraint.ranges[2])
    return multiply(aim, from_turn((0.0, 0.0, roll)))
