"""Where the feet are against the body and each other."""

import math

from poseblend.physics.characters.behaviours.step.records import CATCHING, JOINING
from poseblend.physics.characters.controller.steering import level_part
from poseblend.scene.kernel import Row, inline
from poseblend.scene.maths.approximate import way_of
from poseblend.scene.maths.vectors import (
    ZERO,
    Vec,
    add,
    add_scaled,
    capped,
    clamp,
    dot,
    put,
    scaled,
    smoothstep,
    sub,
    vec,
)

SWING_SECONDS = 0.27  # For a person.
_SOLE = 0.04  # In heights: how far from the middle of a foot the floor can push.
_PERSON_LEGS, _CARTOON_LEGS = 0.52, 0.28  # In heights.
_UNFITTED = (math.inf, 0.0, 0.0)


@inline
def size_of(own: Row) -> float:
    return float(own.body.stature * own.body.scale)


@inline
def stubbiness_of(own: Row) -> float:
    """From 0 for a person's legs to 1 for a cartoon's."""
    return smoothstep((_PERSON_LEGS - own.leg / size_of(own)) / (_PERSON_LEGS - _CARTOON_LEGS))


@inline
def is_swinging(own: Row, side: int) -> bool:
    return bool(own.body.feet[side].swing.under_way)


@inline
def to_sole_centre(own: Row, side: int, yaw: float) -> Vec:
    leg = own.body.legs[side]
    return scaled(way_of(yaw), 0.4 * (leg.heel + leg.tip) * own.body.scale)


@inline
def sole_centre(own: Row, side: int) -> Vec:
    now = own.body.feet[side].now
    return add(level_part(vec(now.place)), to_sole_centre(own, side, now.yaw))


@inline
def on_sole(own: Row, centre: Vec, point: Vec) -> Vec:
    return add(centre, capped(sub(point, centre), _SOLE * size_of(own)))


@inline
def on_soles(own: Row, first: Vec, second: Vec, point: Vec) -> Vec:
    """The nearest place to a point that two soles with these centres can press on."""
    line = sub(second, first)
    share = clamp(dot(sub(point, first), line) / (dot(line, line) + 1e-12), 0.0, 1.0)
    return on_sole(own, add_scaled(first, line, share), point)


@inline
def on_support(own: Row, point: Vec) -> Vec:
    """The same for the planted feet, of which there must be one."""
    first, second = sole_centre(own, int(is_swinging(own, 0))), sole_centre(own, int(not is_swinging(own, 1)))
    return on_soles(own, first, second, point)


@inline
def lift_foot(own: Row, side: int, seconds: float) -> None:
    foot, stride = own.body.feet[side], own.strides[side]
    foot.swing.under_way, foot.swing.share, stride.duration, stride.over_void = True, 0.0, seconds, False
    stride.wait = stride.crossing = stride.head_start = stride.slid = 0.0
    put(stride.origin, vec(foot.now.place))
    put(stride.line, vec(foot.now.place))
    put(stride.aim, vec(foot.now.place))
    put(stride.fitted, _UNFITTED)
    put(stride.slide, ZERO)
    stride.aim_yaw, stride.line_yaw, stride.first_twist = foot.now.yaw, foot.now.yaw, own.strides[1 - side].twist


@inline
def enter(own: Row, mode: int) -> None:
    own.mode, own.time = mode, 0.0


@inline
def start_joining(own: Row, lag: Vec, lag_time: float, join_time: float) -> None:
    """`lag` is its velocity against its clip."""
    enter(own, JOINING)
    own.lag_time, own.join_time = lag_time, join_time
    put(own.lag, lag)
    for side in range(2):
        foot = own.body.feet[side]
        foot.now.place[1] += foot.lift
        foot.swing.under_way, foot.lift, own.strides[side].head_start = (
            False,
            0.0,
            own.floor - own.strides[side].clip[1],
        )


@inline
def start_catching(own: Row) -> None:
    enter(own, CATCHING)
    own.steps, own.last = 0, -1
