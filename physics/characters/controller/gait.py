"""Choosing the gait for a speed: how much of the walk and the run show, and how fast they go."""

import math

from poseblend.physics.characters.controller.stairs import steps_to_each
from poseblend.physics.characters.controller.steering import STILL
from poseblend.scene.animation.shifting import Playing
from poseblend.scene.kernel import Row, always_inline, inline
from poseblend.scene.maths.easing import eased, fraction, share_of_gap, spring_speed, wrapped
from poseblend.scene.maths.poses import put_frame
from poseblend.scene.maths.quaternions import quat, rotate
from poseblend.scene.maths.vectors import add_scaled, capped, clamp, length, lerp, put, smoothstep, sub, vec

_BRISK = 1.45  # It walks at up to so many times the walk's own speed,
_FULL_RUN = 0.7  # and is all running once it is this share of the way from there to the run's.
_FASTEST_WALK = 1.9  # m/s for each square root of a metre of leg. Up to this it walks, however slow its clip is.
_SLOWEST_CADENCE, _FASTEST_CADENCE = 0.75, 2.2  # Times the clips' own.
_MOST_HURRY, _CADENCE_SECONDS = 2.2, 0.05  # Times its usual cadence, for a foot left behind, and a time constant.
_STAIR_CALM = 0.7  # That is divided by 1 and this many times the grade of stairs, where a foot has to rise too.
_SETTLING_CADENCE = 1.25  # Times the clips' own, for the steps that it takes on the spot.
_CATCHING_UP = 1.7  # The same, while it waits for its feet.
_REACH = 0.5  # In leg lengths: how far ahead and behind a foot is planted, unless its clips go further.
_ANTICIPATION = 0.3  # Seconds. It picks its gait for the speed that it will have by then.
_STAIR_SHORTENING = 1.5  # Its stride is divided by 1 and this many times the grade.
_NEARLY_A_TREAD = 0.2  # A step that is short of a whole number of treads by this much of one is not cut to fewer.
_SIDESTEP_SHORTENING = 0.2  # The same, for each radian of twist.
_WEIGHT_SECONDS, _RUN_SECONDS, _TWIST_SECONDS, _LEAN_SECONDS = 0.09, 0.12, 0.15, 0.15  # Time constants.
_MOST_OF_A_STRIDE = 0.2  # In one step.
_ALL_BUT = 0.01  # A weight this near to 0 or 1 gets there.
_FULL_WEIGHT = 0.9  # The share of the walk's own speed from which none of the base clip shows.
_LEAP_WEIGHT = 0.45  # In the air it holds so much of the run or more, at a moment when both feet are up.
_LEAP_SECONDS, _STUMBLE_SECONDS = 0.15, 0.08  # It takes so long to get there, and it runs on for so long first.
_MOST_TWIST = 1.3  # Radians by which its hips turn toward the way that it goes.
_TURN_BACK, _TURN_FORWARD = 2.0, 1.4  # Radians off its heading, at which it starts and stops stepping backward.
_MID_SWING = 0.09  # The share of a swing, to either side of its middle.
_LEAN, _MOST_LEAN, _CLIMBING_LEAN = 0.02, 0.15, 0.22  # Radians for each m/s², at most, and for a grade of 1.
_DIP_FREQUENCY, _DEEPEST_DIP = 11.0, 0.26  # rad/s and leg lengths, for a landing.


@always_inline
def mixed(own: Row, walk: float, run: float) -> float:
    return walk + (run - walk) * smoothstep(own.cycle.run)


@always_inline
def weight_at(own: Row, footing: Row, speed: float) -> float:
    """A slow walk is a part of the walk over the base clip, and so has shorter steps."""
    return math.sqrt(min(speed / (_FULL_WEIGHT * own.gaits[0].speed * footing.scale), 1.0))


@always_inline
def _approach(value: float, goal: float, seconds: float, dt: float) -> float:
    value = eased(value, goal, seconds, dt)
    return goal if abs(goal - value) < _ALL_BUT and goal * (1.0 - goal) == 0.0 else value


@always_inline
def half_stance(own: Row, footing: Row) -> float:
    """The furthest that the body should go from a foot's landing to passing over it, and from there to its lifting."""
    walk, run = own.gaits[0], own.gaits[1]
    usual = 0.5 * mixed(
        own, walk.speed * (1.0 - walk.span[0]) / walk.cadence, run.speed * (1.0 - run.span[0]) / run.cadence
    )
    shortening = 1.0 + _STAIR_SHORTENING * own.steepness + _SIDESTEP_SHORTENING * abs(own.cycle.twist)
    return float(max(_REACH * footing.leg_length, usual) * footing.scale / shortening)


@always_inline
def _cadence(own: Row, footing: Row, speed: float) -> float:
    walk, run, cycle = own.gaits[0], own.gaits[1], own.cycle
    usual, pace = mixed(own, walk.cadence, run.cadence), speed / (mixed(own, walk.speed, run.speed) * footing.scale)
    if not footing.has_legs:  # Nothing holds its feet, so the clip itself must keep up.
        return float(usual * max(pace / max(cycle.weight, 0.2), _SLOWEST_CADENCE * (1.0 - cycle.weight)))
    duty = 1.0 - mixed(own, walk.span[0], run.span[0])
    least = _SLOWEST_CADENCE if length(vec(own.aim)) > STILL else _SETTLING_CADENCE
    least = max(least, _SETTLING_CADENCE * min(abs(own.spin), 1.0), least + (_CATCHING_UP - least) * own.waiting)
    cadence = max(
        usual * clamp(math.sqrt(pace), least, _FASTEST_CADENCE), speed * duty / (2.0 * half_stance(own, footing))
    )
    if own.tread > 0.0:  # A step of a tread and a half would be a limp: one stair, and then two.
        treads = math.floor(speed / (2.0 * cadence * own.tread) + _NEARLY_A_TREAD)
        stride = 1 if steps_to_each(own, footing) else 2 * max(treads, 1)
        cadence = max(cadence, speed / (stride * own.tread))
    return float(cadence)


@inline
def _hold_leap(own: Row, pace: float, dt: float) -> None:
    """`pace` is its speed over the run's."""
    weight = _LEAP_WEIGHT + (1.0 - _LEAP_WEIGHT) * min(pace * pace, 1.0)
    cycle, run = own.cycle, own.gaits[1]
    gap = (run.lift[0] + 0.5 * max(run.span[0] - 0.5, 0.0) - cycle.phase + 0.1) % 0.5 - 0.1
    cycle.phase += min(gap * share_of_gap(_LEAP_SECONDS, dt), 2.0 * run.cadence * dt)
    cycle.weight, cycle.run = (
        eased(cycle.weight, weight, _LEAP_SECONDS, dt),
        eased(cycle.run, 1.0, _RUN_SECONDS, dt),
    )


@always_inline
def _may_reverse(own: Row, footing: Row) -> bool:
    """The cycle turns back in the middle of a swing. At any other time, one foot would take two steps in a row."""
    may = not (footing.has_legs and own.cycle.running)
    for side in range(2):
        swing, span = footing.feet[side].swing, mixed(own, own.gaits[0].span[side], own.gaits[1].span[side])
        may |= swing.under_way and abs(swing.left / span - 0.5) < _MID_SWING
    return bool(may)


@always_inline
def _aim_legs(own: Row, footing: Row, speed: float, dt: float) -> None:
    """One that is told where to face turns its hips toward where it goes, or steps backward."""
    cycle, twist = own.cycle, 0.0
    if speed > STILL and own.order.faces:
        off = wrapped(math.atan2(own.moving[0], own.moving[2]) - own.heading)
        if _may_reverse(own, footing):
            cycle.backward = abs(off) > (_TURN_FORWARD if cycle.backward else _TURN_BACK)
        off = wrapped(off + math.pi) if cycle.backward else off
        twist = clamp(off, -_MOST_TWIST, _MOST_TWIST) * min(cycle.weight * 2.0, 1.0) * min(math.pi - abs(off), 1.0)
    elif cycle.backward and _may_reverse(own, footing):
        cycle.backward = False
    cycle.twist = (
        eased(cycle.twist, twist, _TWIST_SECONDS, dt)
        if footing.has_legs and abs(twist) + abs(cycle.twist) > 1e-4
        else 0.0
    )


@always_inline
def _carry_trunk(own: Row, footing: Row, speed: float, dt: float) -> None:
    cycle = own.cycle
    change = capped(sub(vec(own.aim), vec(own.moving)), own.acceleration * _LEAN_SECONDS)
    x, _, z = capped(
        add_scaled((0.0, 0.0, 0.0), change, _LEAN / _LEAN_SECONDS * own.grounded * (own.obstacle < 0)), _MOST_LEAN
    )
    x, _, z = add_scaled((x, 0.0, z), vec(own.moving), _CLIMBING_LEAN * max(own.grade, 0.0) / max(speed, 0.5))
    put(cycle.lean, lerp(vec(cycle.lean), (z, 0.0, -x), share_of_gap(_LEAN_SECONDS, dt)))
    if length(vec(cycle.lean)) < 1e-6:
        put(cycle.lean, (0.0, 0.0, 0.0))
    cycle.dip_speed = spring_speed(-cycle.dip, cycle.dip_speed, 0.0, _DIP_FREQUENCY, dt)
    cycle.dip = min(cycle.dip + cycle.dip_speed * dt, _DEEPEST_DIP * footing.leg_length * footing.scale)
    if abs(cycle.dip) + abs(cycle.dip_speed) < 1e-6:
        cycle.dip = cycle.dip_speed = 0.0


@inline
def choose_gait(own: Row, footing: Row, least_cadence: float, dt: float) -> None:
    """Move the cycle on, to where the next step is to show it."""
    cycle, speed = own.cycle, length(vec(own.moving))
    _carry_trunk(own, footing, speed, dt)
    if not own.has_gaits:
        return
    if not own.grounded and own.air_time > _STUMBLE_SECONDS * (own.velocity[1] <= 0.0):
        _hold_leap(own, speed / (own.gaits[1].speed * footing.scale), dt)
        return
    walk, run = own.gaits[0].speed * footing.scale, own.gaits[1].speed * footing.scale
    brisk = min(max(_BRISK * walk, _FASTEST_WALK * math.sqrt(footing.leg_length * footing.scale)), 0.5 * (walk + run))
    soon = max(speed, min(length(vec(own.aim)) * (own.obstacle < 0), speed + own.acceleration * _ANTICIPATION))
    share = clamp((soon - brisk) / (_FULL_RUN * (run - brisk)), 0.0, 1.0) if run > walk else 0.0
    cycle.run = _approach(cycle.run, share * (2.0 - share), _RUN_SECONDS, dt)
    weight = weight_at(own, footing, speed) if cycle.running or not footing.has_legs else 0.0
    cycle.weight = _approach(cycle.weight, weight if weight > 3.0 * _ALL_BUT else 0.0, _WEIGHT_SECONDS, dt)
    _aim_legs(own, footing, speed, dt)
    usual = _cadence(own, footing, speed)
    hurry = _MOST_HURRY / (1.0 + _STAIR_CALM * max(own.stairs, 0.0))
    cadence = max(usual, min(least_cadence, hurry * usual))
    cycle.cadence = eased(cycle.cadence, cadence, _CADENCE_SECONDS, dt) if footing.has_legs else cadence
    if cycle.running or cycle.weight > 0.0:
        cycle.cadence = min(cycle.cadence, _MOST_OF_A_STRIDE / dt)
        cycle.phase += cycle.cadence * dt * (-1.0 if cycle.backward else 1.0)


@always_inline
def drive_gaits(own: Row, playing: Playing) -> None:
    """Tell the driven layer. A clip that travels is held over the node."""
    layer = playing.layers[playing.layers[playing.player.base].above]
    walk, run, cycle = playing.playbacks[layer.oldest], playing.playbacks[layer.newest], own.cycle
    layer.begun &= layer.weight > 0.0
    layer.weight, run.fade_time = cycle.weight, cycle.run
    for index in range(2):
        gait, playback = own.gaits[index], run if index else walk
        playback.time = fraction((gait.ahead_at + cycle.phase / gait.cadence) / gait.duration) * gait.duration
        centre = rotate(quat(gait.turn), add_scaled(vec(gait.centre), vec(gait.velocity), playback.time))
        put_frame(playback.travel, (sub(vec(own.hips_home), centre), quat(gait.turn)))
