"""Which foot steps, and where to. It aims at the capture point as that will be when it lands."""

import math

from poseblend.physics.characters.behaviours.step.stance import (
    is_swinging,
    on_sole,
    on_soles,
    size_of,
    sole_centre,
    stubbiness_of,
    to_sole_centre,
)
from poseblend.physics.characters.controller.passing import outward
from poseblend.physics.characters.controller.steering import level_part
from poseblend.scene.kernel import Row, inline
from poseblend.scene.maths.approximate import way_of
from poseblend.scene.maths.easing import wrapped
from poseblend.scene.maths.vectors import (
    ZERO,
    Vec,
    add,
    add_scaled,
    capped,
    clamp,
    distance,
    dot,
    length,
    put,
    scaled,
    smoothstep,
    sub,
    unit,
    vec,
)

# In leg lengths.
_AHEAD_OF_MASS, _LONGEST_STEP = 0.36, 1.0
_BACKWARD = 0.95  # A step back is this much of one forward.
_LEAST_CROSSING, _LONG_STEP = 0.4, 0.55  # To cross by less, a foot only comes alongside, unless its step is long.
_KNEE_ROOM = 0.08  # What a foot that crosses keeps off the other leg's wedge.
_BEYOND = 0.04  # How far past the capture point it lands.
_BESIDE = 0.07  # How far to its own side of the capture point a foot lands.
_SLIGHTLY_BEHIND = 0.3  # The sine of the angle behind its side, up to which it still crosses in front.

_TWIST_PER_RADIAN, _MOST_TWIST = 0.7, 1.0  # The pelvis turns toward a step that crosses; radians at most.
_TWIST_KEPT = 0.85  # By the next step, if that is not the last.
_FULL_OVERREACH = 0.12  # Leg lengths. It is not if it falls short by this much to twice that.
_CROSSING_COST, _LENGTH_COST, _REPEAT_COST = (
    0.17,
    0.15,
    0.15,
)  # For a radian of twist, a leg length, the same foot again.
_SPEED_COST = 0.6  # And for a leg length from its mass to its capture point.
_URGENCY = 0.6  # By this share a shorter step crosses, when it is going fast.
_WIDEST_WEDGE = 0.8  # A sine.
_HAND_OFF_WALL, _BACK_OFF_WALL = 0.24, 0.1  # In heights: where a wall stops its centre of mass.
_EASING, _EASING_AT_PACE, _FULL_PACE = 0.35, 0.85, 1.0  # See `easing_of`. The last is in m/s.


@inline
def easing_of(own: Row) -> float:
    """The share of its push that a trailing leg leaves out, by giving at the knee.

    One in its stride has more, and so has a cartoon, whose short legs could else take no shove that its size suggests.
    """
    return float(_EASING + (_EASING_AT_PACE - _EASING) * max(smoothstep(own.pace / _FULL_PACE), stubbiness_of(own)))


@inline
def room_at_wall(own: Row, point: Vec) -> float:
    """How much nearer to the wall a point of its mass may come."""
    is_behind = dot(way_of(own.clip_yaw), vec(own.wall_normal)) > 0.5
    least = max((_BACK_OFF_WALL if is_behind else _HAND_OFF_WALL) * size_of(own), own.standoff * own.steered)
    return dot(sub(point, level_part(vec(own.wall))), vec(own.wall_normal)) - least


@inline
def short_of_wall(own: Row, point: Vec) -> Vec:
    if not own.at_wall:
        return point
    beyond = min(room_at_wall(own, vec(own.centre)), 0.0) - room_at_wall(own, point)
    return add_scaled(point, vec(own.wall_normal), max(beyond, 0.0))


@inline
def _footing_of(own: Row, side: int) -> Vec:
    """The middle of the sole, where it is or is about to land."""
    stride = own.strides[side]
    if is_swinging(own, side):
        return add(level_part(vec(stride.aim)), to_sole_centre(own, side, stride.aim_yaw))
    return sole_centre(own, side)


@inline
def _foreseen(own: Row, side: int, seconds: float, omega: float) -> tuple[Vec, Vec]:
    """The capture point and the centre of mass after so many seconds on the other foot."""
    slide = vec(own.strides[1 - side].slide)
    velocity = sub(vec(own.velocity), slide)
    point = add_scaled(vec(own.centre), velocity, 1.0 / omega)
    pressure = on_sole(own, _footing_of(own, 1 - side), point)
    growth = math.exp(omega * seconds)
    swung = add_scaled(pressure, sub(point, pressure), growth)
    coasted = add_scaled(point, velocity, seconds)
    way = unit(velocity, ZERO)
    point = add_scaled(swung, way, -easing_of(own) * max(dot(sub(swung, coasted), way), 0.0))
    centre = add_scaled(add_scaled(vec(own.centre), velocity, seconds), sub(point, coasted), 0.25 * omega * seconds)
    return short_of_wall(own, add_scaled(point, slide, seconds)), short_of_wall(own, add_scaled(centre, slide, seconds))


@inline
def is_crossed(own: Row) -> bool:
    return dot(sub(sole_centre(own, 0), sole_centre(own, 1)), outward(own.clip_yaw, 0)) < 0.0


@inline
def _clear_of_other_leg(own: Row, side: int, step: Vec) -> Vec:
    """Seen from its hip, the other leg casts a wedge that a foot must stay out of."""
    stride = own.strides[side]
    if stride.crossing == 0.0:
        out, least = outward(own.clip_yaw + stride.twist, side), max(own.leg_width, 0.9 * own.hips_apart)
        return add_scaled(step, out, max(least - dot(step, out), 0.0))
    yaw, sine = own.clip_yaw + stride.twist, min(own.leg_width / own.hips_apart, _WIDEST_WEDGE)
    normal = add_scaled(scaled(outward(yaw, side), sine), way_of(yaw), stride.crossing * math.sqrt(1.0 - sine * sine))
    return add_scaled(
        step, normal, max(own.leg_width + _KNEE_ROOM * own.leg * abs(stride.twist) - dot(step, normal), 0.0)
    )


@inline
def _toe_out(own: Row, side: int) -> float:
    """How far the clip turns a foot from its pelvis."""
    return clamp(wrapped(own.strides[side].clip_yaw - own.clip_yaw), -_MOST_TWIST, _MOST_TWIST)


@inline
def aim_step(own: Row, side: int, seconds: float, omega: float, may_change: bool) -> float:
    """For a foot that lands in so many seconds. With `may_change`, it also chooses whether to cross the other leg.

    Gives how far it will then be from balance: its capture point from between the feet, and from its mass.
    """
    stride, other = own.strides[side], _footing_of(own, 1 - side)
    wanted, centre = _foreseen(own, side, seconds, omega)
    out, ahead, way = outward(own.clip_yaw, side), way_of(own.clip_yaw), unit(vec(own.velocity), ZERO)
    leg = own.leg * (1.0 - (1.0 - _BACKWARD) * max(-dot(way, ahead), 0.0))
    lead = capped(add_scaled(sub(wanted, centre), way, _BEYOND * leg), _AHEAD_OF_MASS * leg)
    step = sub(add_scaled(add(centre, lead), out, _BESIDE * leg), other)
    across, along = -dot(step, out), dot(step, ahead)
    if may_change:
        urgency = _URGENCY * smoothstep(2.0 * distance(wanted, centre) / (_AHEAD_OF_MASS * leg) - 1.0)
        crosses = across > _LEAST_CROSSING * leg or (across > 0.0 and abs(along) > _LONG_STEP * leg * (1.0 - urgency))
        stride.crossing = (1.0 if along > -_SLIGHTLY_BEHIND * length(step) else -1.0) if crosses else 0.0
    if stride.crossing != 0.0:
        angle = clamp(_TWIST_PER_RADIAN * math.atan2(across, stride.crossing * along), 0.0, _MOST_TWIST)
        stride.twist = angle * stride.crossing * (1.0 if side else -1.0)
    else:
        goes_on = smoothstep((distance(wanted, centre) / leg - _AHEAD_OF_MASS) / _FULL_OVERREACH - 1.0)
        stride.twist = _TWIST_KEPT * goes_on * own.strides[1 - side].twist
    longest = max(_LONGEST_STEP * leg, distance(centre, other) + 0.8 * _AHEAD_OF_MASS * leg)
    point = short_of_wall(own, add(other, _clear_of_other_leg(own, side, capped(step, longest))))
    stride.aim_yaw = own.clip_yaw + _toe_out(own, side) + stride.twist
    put(stride.aim, sub(point, to_sole_centre(own, side, stride.aim_yaw)))
    return distance(wanted, on_soles(own, other, point, wanted)) + _SPEED_COST * distance(wanted, centre)


@inline
def _cost_of_step(own: Row, side: int, seconds: float, omega: float) -> float:
    stride = own.strides[side]
    twist, crossing = stride.twist, stride.crossing
    cost = aim_step(own, side, seconds, omega, True) / own.leg + _CROSSING_COST * abs(stride.twist * stride.crossing)
    step = distance(level_part(vec(stride.aim)), level_part(vec(own.body.feet[1 - side].now.place))) / own.leg
    stride.twist, stride.crossing = twist, crossing
    return float(cost + _LENGTH_COST * step + _REPEAT_COST * (own.last == side))


@inline
def choose_foot(own: Row, seconds: float, omega: float) -> int:
    """The one whose step leaves it nearer to balance, and is the less awkward."""
    if is_crossed(own) and own.last >= 0:
        return int(1 - (own.last & 1))
    return int(_cost_of_step(own, 1, seconds, omega) < _cost_of_step(own, 0, seconds, omega))
