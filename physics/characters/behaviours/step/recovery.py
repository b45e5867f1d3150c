"""From a caught fall back to the clip: a standing one closes its stance, and a walking one waits for its stride."""

from poseblend.physics.characters.behaviours.step.placement import short_of_wall
from poseblend.physics.characters.behaviours.step.records import CLOSING
from poseblend.physics.characters.behaviours.step.stance import (
    enter,
    is_swinging,
    lift_foot,
    sole_centre,
    start_joining,
)
from poseblend.physics.characters.controller.steering import level_part
from poseblend.scene.kernel import Row, inline
from poseblend.scene.maths.easing import spring_speed, wrapped
from poseblend.scene.maths.quaternions import about_y, rotate
from poseblend.scene.maths.vectors import (
    ZERO,
    Vec,
    add,
    clamp,
    distance,
    dot,
    length,
    lerp,
    put,
    scaled,
    smoothstep,
    sub,
    unit,
    vec,
)

LIVELY = 0.5  # m/s of both the clip's feet together. It then moves them by itself.

# In seconds, for a person.
_PAUSE, _CLOSING_SWING, _LONGEST_WAIT = 0.08, 0.34, 1.3
_SETTLING = 0.3  # The least that it takes to join its clip,
_LONGEST_LAG, _STRIDE = 0.8, 0.5  # the most that it takes to come up to speed, and what a lively one takes besides.
_BLEND_OUT = 0.15  # The last of which it no longer counts as off balance in.
_SHUFFLE = 0.4  # A foot may be left as far from its place as the clip's go in this time.
_REST_FREQUENCY = 6.0  # rad/s.
# In leg lengths.
_IN_PLACE, _NEARLY_THERE = 0.04, 0.08  # For a foot, and for its mass.
_OVER_FOOT = 0.25  # It lifts the other foot once its mass is this near to where it is to rest.
_LEADING = 0.2  # A foot that is further ahead of the other does not start a walk.
_IN_LINE = 0.3  # Radians.
_AT_REST = 0.35  # m/s.
_TRAVELLING = 0.3  # m/s.


@inline
def start_closing(own: Row, point: Vec) -> None:
    """`point` is the capture point. The foot that is nearer to it stays."""
    enter(own, CLOSING)
    own.last = int(distance(point, sole_centre(own, 1)) < distance(point, sole_centre(own, 0)))
    put(own.rest, lerp(point, sole_centre(own, own.last), 0.5))


@inline
def _wait_for_stride(own: Row) -> None:
    """It joins when the clip starts to swing a foot that it, too, has behind."""
    way, feet = unit(vec(own.clip_pace), ZERO), own.body.feet
    pace, lag = length(vec(own.clip_pace)), sub(vec(own.velocity), vec(own.clip_velocity))
    for side in range(2):
        stride, other = own.strides[side], own.strides[1 - side]
        sets_out = (
            stride.clip_speed > max(other.clip_speed, pace) and dot(sub(vec(stride.clip), vec(other.clip)), way) < 0.0
        )
        is_free = dot(sub(vec(feet[side].now.place), vec(feet[1 - side].now.place)), way) < _LEADING * own.leg
        if (sets_out and is_free) or pace < _TRAVELLING or own.time > _LONGEST_WAIT * own.tempo:
            behind = dot(sub(vec(other.clip), vec(feet[1 - side].now.place)), way)
            seconds = clamp(2.0 * behind / max(pace, _TRAVELLING), _SETTLING * own.tempo, _LONGEST_LAG * own.tempo)
            start_joining(own, lag, seconds, seconds + (_STRIDE if pace > _TRAVELLING else _BLEND_OUT) * own.tempo)
            return


@inline
def _step_into_place(own: Row) -> None:
    """The clip is laid so that it has one foot where that is, and the other is brought to its place."""
    stays = own.last & 1
    side, feet, strides = 1 - stays, own.body.feet, own.strides
    move = level_part(sub(vec(feet[stays].now.place), vec(strides[stays].clip)))
    put(own.rest, short_of_wall(own, add(add(level_part(vec(own.clip_hips)), move), vec(own.offset))))
    move = sub(sub(vec(own.rest), vec(own.offset)), level_part(vec(own.clip_hips)))
    home, away = add(level_part(vec(strides[side].clip)), move), distance(vec(own.centre), vec(own.rest))
    is_overtaken = max(strides[0].clip_speed, strides[1].clip_speed) > LIVELY  # The clip has begun to move a foot.
    stands = not (is_swinging(own, 0) or is_swinging(own, 1))
    is_in_place = stands and _is_home(own, 0, move) and _is_home(own, 1, move)
    care = 0.5 if own.steered else 1.0  # A controller takes over at a standstill.
    is_at_rest = away < care * _NEARLY_THERE * own.leg and length(vec(own.velocity)) < care * _AT_REST
    if is_overtaken or (is_in_place and is_at_rest) or (stands and own.time > _LONGEST_WAIT * own.tempo):
        seconds = _SETTLING * own.tempo
        lag = scaled(sub(vec(own.rest), vec(own.centre)), 2.0 / seconds)
        start_joining(own, lag, seconds, seconds)
    elif is_swinging(own, stays):
        own.last = side
    elif is_swinging(own, side):
        put(strides[side].aim, home)
        strides[side].aim_yaw = strides[side].clip_yaw
        strides[0].twist = strides[1].twist = 0.0
    elif _is_home(own, side, move):
        own.last = stays if is_in_place else side
    elif away < _OVER_FOOT * own.leg and own.time > _PAUSE * own.tempo:
        lift_foot(own, side, _CLOSING_SWING * own.tempo)
        strides[side].first_twist = 0.0


@inline
def _leeway(own: Row) -> float:
    """How far from its place a foot may be left. A clip that shuffles hides more."""
    return float(_IN_PLACE * own.leg + _SHUFFLE * own.liveliness)


@inline
def _is_home(own: Row, side: int, move: Vec) -> bool:
    """A foot that was sent there and had to land aside, as on stairs, is as near as it will get."""
    now, stride = own.body.feet[side].now, own.strides[side]
    home = add(vec(stride.clip), move)
    away = min(length(level_part(sub(vec(now.place), home))), length(level_part(sub(vec(stride.fitted), home))))
    return bool(away < _leeway(own) and abs(wrapped(now.yaw - stride.clip_yaw)) < _IN_LINE)


@inline
def close_stance(own: Row, dt: float) -> None:
    stands = not (is_swinging(own, 0) or is_swinging(own, 1))
    is_ready = stands and own.time > _PAUSE * own.tempo
    if stands and not own.upright:
        start_joining(own, vec(own.velocity), _SETTLING * own.tempo, _SETTLING * own.tempo)
    elif own.steered and stands and (own.eager or own.liveliness > 0.0):
        if is_ready and own.liveliness == 0.0 and length(vec(own.velocity)) < 1.5 * _AT_REST:
            start_joining(own, ZERO, _SETTLING * own.tempo, (_SETTLING + _BLEND_OUT) * own.tempo)
    elif own.liveliness > LIVELY and stands:
        if is_ready:
            _wait_for_stride(own)
    else:
        _step_into_place(own)
    gap, frequency = sub(vec(own.rest), vec(own.centre)), _REST_FREQUENCY / own.tempo
    for axis in (0, 2):
        own.velocity[axis] = spring_speed(vec(gap)[axis], own.velocity[axis], 0.0, frequency, dt)


@inline
def join_clip(own: Row, character: Row, dt: float) -> None:
    """Its velocity against the clip dies away. A clip that is turned into its way makes up part of that."""
    lag = scaled(vec(own.lag), 1.0 - smoothstep(own.time / own.lag_time))
    steering = sub(vec(own.clip_velocity), rotate(about_y(-own.turned), vec(own.clip_velocity)))
    put(own.shift, ZERO if own.steered else scaled(sub(lag, steering), dt))
    put(own.velocity, lag)
    character.senses.off_balance = own.time < own.join_time - _BLEND_OUT * min(own.tempo, 1.0)
