"""Keeping a steered figure's legs apart: where a foot may land beside the other, and how it gets round that.

Both go by the way from the other foot to this one, in the axes of the pelvis: `across` to this foot's own side, and
`along`. A foot may be on the wrong side only while it is well ahead of the other, or behind it.
"""

from poseblend.physics.characters.controller.steering import fastest_turn, stair_care
from poseblend.physics.characters.footing.footprints import EDGE
from poseblend.physics.level.ground import cast_nearby
from poseblend.physics.level.survey import Nearby
from poseblend.scene.kernel import Row, always_inline, out_of_line
from poseblend.scene.maths.approximate import way_of
from poseblend.scene.maths.vectors import ZERO, Vec, add_scaled, clamp, dot, lerp, scaled, sub, vec

# In leg lengths.
_ROOM, _ROOM_IN_LINE = 0.17, 0.1  # Between the feet as they pass: in a turn or a sidestep, and going straight.
_KNEES_PASS = 0.25  # A bent knee passes the other while its foot is so far behind the other foot,
_KNEE_ROOM = 0.2  # which it then may be less far across by this much.
_WIDEST_BOW = 0.5
_CROSSING = 0.35  # For each metre that a footprint is ahead or behind, it may be this much less far across.
_OUT_OF_LINE = 0.5  # Radians of twist, or of its turn in the time below, from which it keeps the full room.
_TURNING_SECONDS = 0.2  # It expects a turn to go on for no longer.
_FURTHEST_TURN = 1.0  # Radians that it expects to turn in a step on stairs.
_WIDENING = 1.5  # Leg lengths a second, at which a bow follows a change of plan.
_RISING, _DROPPING = 0.28, 0.28  # Shares of a swing for which a foot only goes up, to climb a stair, or only down.
_LEAST_BULGE = 0.6  # A bow is not widened further than this calls for, for a foot that passes early or late.


@always_inline
def turn_in(own: Row, seconds: float) -> float:
    """Radians that it will have turned by. On stairs a foot cannot change its plan, so it counts on the whole turn."""
    turn = own.spin * min(seconds, _TURNING_SECONDS)
    if own.stairs > 0.0:
        most = min(fastest_turn(own) * seconds, _FURTHEST_TURN)
        turn += (clamp(own.turn_left, -most, most) - turn) * stair_care(own)
    return float(turn)


@always_inline
def outward(yaw: float, side: int) -> Vec:
    """To that side of a figure that has this heading."""
    x, _, z = way_of(yaw)
    return (z, 0.0, -x) if side == 0 else (-z, 0.0, x)


@always_inline
def _axes(own: Row, side: int, seconds: float) -> tuple[Vec, Vec]:
    yaw = own.heading + own.cycle.twist + turn_in(own, seconds)
    return outward(yaw, side), way_of(yaw)


@always_inline
def _room(own: Row, footing: Row) -> float:
    share = min((abs(own.cycle.twist) + abs(own.spin) * _TURNING_SECONDS) / _OUT_OF_LINE, 1.0)
    return float((_ROOM_IN_LINE + (_ROOM - _ROOM_IN_LINE) * share) * footing.leg_length * footing.scale)


@always_inline
def _other_print(footing: Row, side: int) -> Vec:
    """Where the other foot is while this one passes it."""
    other = footing.feet[1 - side]
    lands_first = other.swing.under_way and other.swing.left < footing.feet[side].swing.left
    return vec(other.goal.place) if lands_first else vec(other.now.place)


@always_inline
def beside_other(own: Row, footing: Row, side: int, point: Vec, seconds: float) -> Vec:
    """A footprint for so many seconds from now, moved out as far as the legs need."""
    (out, ahead), way = _axes(own, side, seconds), sub(point, _other_print(footing, side))
    return add_scaled(point, out, max(_room(own, footing) - _CROSSING * abs(dot(way, ahead)) - dot(way, out), 0.0))


@always_inline
def crossing_share(share: float, climb: float) -> float:
    """Of the part of a swing in which a foot goes along. Up a stair it rises first, and down one it drops last."""
    rising, dropping = _RISING * max(climb, 0.0), _DROPPING * max(-climb, 0.0)
    return clamp((share - rising) / (1.0 - rising - dropping), 0.0, 1.0)


@always_inline
def _bulge(share: float) -> float:
    """0 at both ends of a swing, which it leaves and meets gently, and 1 in the middle."""
    arch = 4.0 * share * (1.0 - share)
    return arch * arch


@out_of_line
def _short_of_risers(near: Nearby, footing: Row, side: int, out: Vec, wanted: float) -> float:
    """As much of a bow as there is room for, at the ankle and at the toes."""
    foot, leg, sole = footing.feet[side], footing.legs[side], footing.legs[side].tip * footing.scale
    x, _, z = lerp(vec(foot.now.place), vec(foot.goal.place), 0.5)
    over = max(foot.now.place[1], foot.goal.place[1]) + 2.0 * EDGE * footing.stature * footing.scale
    room, width = cast_nearby(near, (x, over, z), out, 0.0, wanted + sole)[0] - sole, leg.half_width * footing.scale
    tip = add_scaled(add_scaled(vec(foot.now.place), way_of(foot.now.yaw), sole), out, -width)
    room = min(room, cast_nearby(near, (tip[0], over, tip[2]), out, 0.0, wanted + 2.0 * width)[0] - 2.0 * width)
    return float(max(room, 0.0))


@always_inline
def bow_at(own: Row, swing: Row, side: int, share: float, seconds: float) -> Vec:
    """How far a foot is from its straight way at a share of its swing, which is so many seconds from now."""
    return scaled(_axes(own, side, seconds)[0], swing.bow * _bulge(crossing_share(share, swing.climb)))


@always_inline
def bow(near: Nearby, own: Row, footing: Row, side: int, seconds: float, is_new: bool, dt: float) -> Vec:
    """From its straight way, for a swinging foot that is on that and lands in so many seconds."""
    foot, swing, leg = footing.feet[side], footing.feet[side].swing, footing.leg_length * footing.scale
    other, (out, ahead) = _other_print(footing, side), _axes(own, side, 0.4 * seconds)
    start, end = sub(vec(foot.now.place), other), sub(vec(foot.goal.place), other)
    first, last, wanted, share = dot(start, ahead), dot(end, ahead), -1.0, crossing_share(swing.share, swing.climb)
    for along, slack in ((0.0, 0.0), (-_KNEES_PASS * leg, _KNEE_ROOM * leg)):
        if (first - along) * (last - along) < 0.0:
            part = (along - first) / (last - first)
            across = dot(start, out) + part * dot(sub(end, start), out)
            bulge = max(_bulge(share + part * (1.0 - share)), _LEAST_BULGE)
            wanted = max(wanted, clamp((_room(own, footing) - slack - across) / bulge, 0.0, _WIDEST_BOW * leg))
    if wanted > (0.0 if is_new else swing.bow):
        wanted = _short_of_risers(near, footing, side, out, wanted)
    if is_new:
        swing.bow = max(wanted, 0.0)
    elif wanted > swing.bow:
        swing.bow = min(wanted, swing.bow + _WIDENING * leg * dt)
    return bow_at(own, swing, side, swing.share, 0.0) if swing.bow else ZERO
