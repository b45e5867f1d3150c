"""From an order to a velocity and a heading, and from progress to events."""

import math

from poseblend.physics.characters.controller.records import ARRIVED, BLOCKED, Controllers
from poseblend.physics.characters.footing.records import Footings
from poseblend.scene.assets.options import STANDARD_HEIGHT
from poseblend.scene.kernel import Row, always_inline, inline, kernel
from poseblend.scene.maths.approximate import angle_of, way_of
from poseblend.scene.maths.easing import spring_speed, wrapped
from poseblend.scene.maths.vectors import (
    ZERO,
    Vec,
    add,
    capped,
    clamp,
    dot,
    length,
    put,
    scaled,
    smoothstep,
    sub,
    unit,
    vec,
)

_TURN_FREQUENCY = 14.0  # rad/s, of the spring that turns it.
_BRAKING = 0.6  # The share of its acceleration with which it plans to stop at a point.
_NEAR_ENOUGH = 0.003  # In heights.
_AIR_CONTROL = 0.3  # The share of its acceleration that it has in the air.
_FASTEST_CLIMB = 1.0  # m/s up or down, for each square root of a metre of its height.
_STAIR_CARE, _UNEVEN = 1.6, 0.2  # On stairs its speed is divided by 1 and this many times their grade over that.
_TURN_CARE = 4.0  # The same, for its turning.
_WAIT_FOR_FEET = 110.0  # The same, for each height by which it outruns its feet,
_USUAL_LEAD, _USUAL_DROP = 0.03, 0.09  # beyond these,
_CREEPING = 0.05  # down to so many heights per second.
_INSTEP = 0.3  # The share of the way from ankle to tip at which a foot bears it.
_STRANDED = 2.0  # A lead over both its footprints counts so many times, since no step is about to make it good.
_USUAL_LEG = 0.45  # In heights. To shorter legs, stairs are so much steeper.
_STEEPEST = 0.8  # Past this grade, stairs take no more care: it already goes slowly along so steep a slope.
_MOST_STAIRS = 3.8  # In a second, for each square root of a metre of leg. Any quicker, a short one's knee whips.
_ONTO_STAIRS = 1.3  # m/s for each square root of a metre of leg. It has slowed to this
BEFORE_STAIRS, STAIR_BRAKING = 0.6, 0.7  # so many heights before them, with this share of its acceleration.
_TURNING_PACE = 0.35  # The share of its speed with which it goes off at right angles to the way that it faces.
_FACING_STAIRS = 0.9  # Radians. On stairs it turns on the spot until it faces its way to within this.
_PIVOT_SPEED = 0.7  # m/s for each square root of a metre of its height. Any faster, it brakes before it turns about,
_MOST_SKID = 0.6  # and in a sprint it faces no more radians than this off the way that it goes.
_LEAST_PROGRESS, _FREE_PROGRESS = 0.2, 0.5  # Shares of the speed that it wants: it is stuck, and free again.
_STUCK_SECONDS = 0.4
_WALKING_SPEED = 1.4  # m/s at the standard height, for one with no walk.
STILL = 1e-6  # m/s.


@kernel
def give_order(
    controllers: Controllers,
    row: int,
    footings: Footings,
    footing_row: int,
    goes_to: bool,
    x: float,
    y: float,
    z: float,
    speed: float,
    faces: bool,
    face: float,
) -> None:
    """A speed of 0 is that of its walk."""
    own, footing, order = controllers[row], footings[footing_row], controllers[row].order
    if goes_to and not (order.goes_to and vec(order.target) == (x, y, z)):
        own.is_blocked, own.stuck_time = False, 0.0
    walking = _WALKING_SPEED * math.sqrt(footing.stature * footing.scale / STANDARD_HEIGHT)
    order.speed = speed or (own.gaits[0].speed * footing.scale if own.has_gaits else walking)
    order.goes_to, order.faces, order.face = goes_to, faces, face
    put(order.target, (x, y, z))


@inline
def level_part(v: Vec) -> Vec:
    return v[0], 0.0, v[2]


@inline
def way_left(own: Row) -> Vec:
    """To the point that it is going to."""
    return level_part(sub(vec(own.order.target), vec(own.place)))


@always_inline
def stair_care(own: Row) -> float:
    """From 0 on level or uneven ground, to 1 on stairs or just before them."""
    return smoothstep(own.stairs / _UNEVEN - 1.0)


@always_inline
def fastest_turn(own: Row) -> float:
    return float(own.turn_speed / (1.0 + _TURN_CARE * max(own.stairs - _UNEVEN, 0.0)))


@always_inline
def speed_onto_stairs(footing: Row) -> float:
    return _ONTO_STAIRS * math.sqrt(footing.leg_length * footing.scale)


@always_inline
def speed_before_stairs(own: Row, footing: Row) -> float:
    """The most from which it can still brake for them."""
    room = max(own.to_stairs - BEFORE_STAIRS * footing.stature * footing.scale, 0.0)
    return math.sqrt(speed_onto_stairs(footing) ** 2 + 2.0 * STAIR_BRAKING * own.acceleration * room)


@always_inline
def _wanted(own: Row, footing: Row, dt: float) -> Vec:
    size, leg = footing.stature * footing.scale, footing.leg_length * footing.scale
    order, wanted = own.order, level_part(vec(own.order.target))
    if order.goes_to:
        away, braking = length(way_left(own)), _BRAKING * own.acceleration
        speed = min(order.speed, math.sqrt(2.0 * braking * away + (braking * dt) ** 2) - braking * dt)
        wanted = scaled(way_left(own), speed / max(away, 1e-12))
    wanted = scaled(wanted, 1.0 / math.sqrt(1.0 + own.grade * own.grade))  # Its speed is along the slope.
    stairs = (clamp(own.stairs, _UNEVEN, _STEEPEST) - _UNEVEN) * max(_USUAL_LEG * size / leg, 1.0)
    wanted = scaled(wanted, 1.0 / (1.0 + _STAIR_CARE * stairs))
    if own.to_stairs > 0.0:  # A step onto them that was planned at a run would be out of reach once it had slowed.
        wanted = capped(wanted, speed_before_stairs(own, footing))
    if own.tread > 0.0:
        wanted = capped(wanted, _MOST_STAIRS * math.sqrt(leg) * own.tread)
    return capped(wanted, _FASTEST_CLIMB * math.sqrt(size) / (abs(own.grade) + 2.0 * stairs + 1e-9))


@always_inline
def _without_skidding(own: Row, gap: float, size: float) -> float:
    """As much of a turn as its legs can follow, while it still goes the old way."""
    speed = length(vec(own.moving))
    most = _MOST_SKID + (_PIVOT_SPEED * _PIVOT_SPEED * size) / (speed * speed + STILL)
    if abs(gap) < _MOST_SKID or most > math.pi or not own.grounded:
        return gap
    travel = wrapped(angle_of(own.moving[0], own.moving[2]) - own.heading)
    return clamp(gap, min(travel - most, 0.0), max(travel + most, 0.0))


@always_inline
def _turn(own: Row, wanted: Vec, size: float, dt: float) -> float:
    """Gives how far it has yet to turn."""
    gap = now = 0.0
    if own.order.faces:
        gap = now = wrapped(own.order.face - own.heading)
    elif length(wanted) > STILL and not (own.order.goes_to and length(way_left(own)) < 0.5 * own.radius):
        moving = vec(own.moving)  # Along a wall, it faces the way that it slides.
        slides = own.slides and dot(moving, wanted) > _LEAST_PROGRESS * dot(wanted, wanted)
        x, _, z = moving if slides else wanted
        gap = wrapped(angle_of(x, z) - own.heading)
        now = _without_skidding(own, gap, size)
    fastest, own.turn_left = fastest_turn(own), now
    own.spin = clamp(spring_speed(now, own.spin, 0.0, _TURN_FREQUENCY, dt), -fastest, fastest)
    own.spin = own.spin if abs(own.spin) > 1e-9 else 0.0
    own.heading = wrapped(own.heading + own.spin * dt)
    return gap


@always_inline
def _outrunning(own: Row, footing: Row, way: Vec, size: float) -> float:
    """In heights: how much further than usual it is ahead of both feet, or its pelvis has dropped for one."""
    lead, stranded, place = math.inf, math.inf, vec(own.place)
    for side in range(2):
        foot, instep = footing.feet[side], _INSTEP * footing.legs[side].tip * footing.scale
        lead = min(lead, dot(sub(place, vec(foot.now.place)), way) - instep)
        stranded = min(stranded, dot(sub(place, vec(foot.goal.place)), way))
    lead = max(lead / size - _USUAL_LEAD, _STRANDED * (stranded / size - _USUAL_LEAD))
    sunk = (footing.drop / size - _USUAL_DROP) * (own.grade > -_UNEVEN)  # Going down, its pelvis always drops.
    return float(max(lead, sunk, 0.0))


@always_inline
def steer(own: Row, footing: Row, dt: float) -> Vec:
    """Turn it, and change its velocity. Gives the velocity that it wants, even in a pause."""
    size = footing.stature * footing.scale
    own.pause = max(own.pause - dt, 0.0)
    wanted, stairs, own.waiting = _wanted(own, footing, dt), own.stairs - _UNEVEN, 0.0
    aim = wanted if own.pause == 0.0 else ZERO
    gap = _turn(own, aim, size, dt)
    if not own.order.faces:
        pace = clamp(_TURNING_PACE + way_of(gap)[2], 0.0, 1.0)
        aim = scaled(aim, pace * (1.0 - stair_care(own) * smoothstep(abs(gap) / _FACING_STAIRS)))
    if stairs > 0.0 and footing.placed:
        slowing = 1.0 + _WAIT_FOR_FEET * stairs * _outrunning(own, footing, unit(aim, ZERO), size)
        aim, own.waiting = capped(aim, max(length(aim) / slowing, _CREEPING * size)), min(slowing - 1.0, 1.0)
    most = own.acceleration * dt * (1.0 if own.grounded else _AIR_CONTROL)
    put(own.aim, aim)
    put(own.velocity, add(vec(own.velocity), capped(sub(aim, level_part(vec(own.velocity))), most)))
    return wanted


@always_inline
def note_progress(own: Row, wanted: Vec, move: Vec, size: float, dt: float) -> None:
    """`move` is the one that it made by itself in this step."""
    is_slow = length(vec(own.velocity)) < 4.0 * own.acceleration * dt
    if own.order.goes_to and own.grounded and is_slow and length(way_left(own)) < _NEAR_ENOUGH * size:
        own.order.goes_to = False
        own.notices |= ARRIVED
        put(own.order.target, ZERO)
    progress = dot(move, wanted) / (dt * dot(wanted, wanted)) if length(wanted) > STILL and own.pause == 0.0 else 1.0
    own.stuck_time = own.stuck_time + dt if progress < _LEAST_PROGRESS and own.obstacle != -1 else 0.0
    own.is_blocked &= progress < _FREE_PROGRESS
    if own.stuck_time > _STUCK_SECONDS and not own.is_blocked:
        own.is_blocked = True
        own.notices |= BLOCKED
