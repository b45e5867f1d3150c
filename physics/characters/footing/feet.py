"""Feet that go where the clip takes them, over whatever ground is there."""

import math

from poseblend.physics.characters.footing.footprints import carry_footprint, fit_footprint, rise_along
from poseblend.physics.characters.states import HAND_BACK
from poseblend.physics.level.survey import Nearby
from poseblend.scene.animation.soles import Tread, pivot_of, tread_of
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import fetch_for_refresh, refresh, refresh_below, world_frame
from poseblend.scene.kernel import Row, always_inline, inline, out_of_line
from poseblend.scene.maths.approximate import way_of
from poseblend.scene.maths.easing import share_of_gap, wrapped
from poseblend.scene.maths.poses import frame
from poseblend.scene.maths.quaternions import multiply, quat, rotate
from poseblend.scene.maths.vectors import Y_AXIS, Z_AXIS, ZERO, Vec, clamp, lerp, put, smoothstep, sub, unit, vec

HOVER_SECONDS = 0.07  # The time constant of a foot's `hover`.
FASTEST_RISE = 1.5  # Heights per second, at which a foot gets onto other ground.
_TILT_SECONDS = 0.08
_SHUFFLE_LIFT, _LIFTED_BY = 0.02, 0.25  # In heights, and the share of its time in which a shuffling foot lifts.
_REFIT = 0.002  # In heights. A foot that has moved further looks at the ground again.


@always_inline
def fetch_leg(nodes: Nodes, footing: Row, side: int) -> None:
    """Prefetch half of what `refresh_legs` needs."""
    leg = footing.legs[side]
    for row in (leg.upper, leg.lower, leg.foot, footing.hips if leg.toes < 0 else leg.toes):
        fetch_for_refresh(nodes[row])


@inline
def refresh_legs(nodes: Nodes, footing: Row) -> None:
    """Bring the world poses of its hips and its legs up to date."""
    refresh(nodes, footing.hips)
    for side in range(2):
        leg = footing.legs[side]
        refresh_below(nodes, footing.hips, leg.foot)
        if leg.toes >= 0:
            refresh_below(nodes, leg.foot, leg.toes)
        if leg.loose:
            refresh(nodes, leg.upper)
            refresh(nodes, leg.lower)


@inline
def refreshed_treads(nodes: Nodes, footing: Row) -> tuple[Tread, Tread]:
    """Of one figure or a batch, after `refresh_legs`."""
    left, right, scale = footing.legs[0], footing.legs[1], footing.scale
    return tread_of(frame(nodes[left.foot].world), left, scale), tread_of(frame(nodes[right.foot].world), right, scale)


@inline
def animated_treads(nodes: Nodes, footing: Row) -> tuple[Tread, Tread]:
    refresh_legs(nodes, footing)
    return refreshed_treads(nodes, footing)


@out_of_line
def toes_droop(nodes: Nodes, footing: Row, leg: Row) -> float:
    """How far the animated toes reach under the ball of their foot."""
    if leg.toes < 0:
        return 0.0
    ahead = rotate(multiply(world_frame(nodes, leg.toes)[1], quat(leg.toes_turn)), Z_AXIS)
    return float(max(-ahead[1], 0.0) * (leg.tip - leg.ball) * footing.scale)


@inline
def carry_feet(near: Nearby, footing: Row) -> None:
    """Each goes with what it stands on, and with what it is about to."""
    for side in range(2):
        foot = footing.feet[side]
        height = foot.goal.place[1]
        carry_footprint(near, foot.now)
        carry_footprint(near, foot.goal)
        if foot.swing.clears and foot.goal.place[1] != height:
            for knot in range(len(foot.swing.heights)):
                foot.swing.heights[knot] += foot.goal.place[1] - height


@inline
def plant(foot: Row) -> None:
    """Put a foot on its goal."""
    put(foot.now.place, vec(foot.goal.place))
    put(foot.now.normal, vec(foot.goal.normal))
    foot.now.yaw, foot.now.support, foot.swing.under_way = foot.goal.yaw, foot.goal.support, False


@out_of_line
def start_on_ground(near: Nearby, footing: Row, leg: Row, foot: Row, tread: Tread) -> None:
    base, yaw, _ = tread
    footing.handover = 0.0
    fit_footprint(near, footing, leg, (base[0], footing.level, base[2]), yaw, False, foot.goal)
    plant(foot)
    put(foot.seen, base)
    put(foot.aside, ZERO)
    foot.seen_yaw, foot.hover, foot.lift = yaw, 0.0, base[1] - footing.level


@inline
def adopt(foot: Row, tread: Tread) -> None:
    """Go on from a foot as it is shown."""
    base, yaw, _ = tread
    put(foot.now.place, base)
    put(foot.now.normal, Y_AXIS)  # Its tilt is still in the pose.
    put(foot.aside, ZERO)
    foot.now.yaw, foot.now.support, foot.swing.under_way, foot.lift, foot.hover = yaw, -1, False, 0.0, 0.0


@inline
def _on_slope(footing: Row, leg: Row, foot: Row, tread: Tread) -> tuple[float, Vec]:
    """The height and normal for a foot. An adopted one has the ground's tilt in its pose, until that has faded."""
    if footing.adopted:
        foot.pivot_rise = (
            rise_along(vec(foot.goal.normal), way_of(tread[1])) * pivot_of(tread[2], leg, footing.scale)[2]
        )
    left = smoothstep(footing.handover / HAND_BACK)
    return foot.goal.place[1] + left * foot.pivot_rise, unit(lerp(vec(foot.goal.normal), Y_AXIS, left), Y_AXIS)


@inline
def settle(near: Nearby, footing: Row, leg: Row, foot: Row, tread: Tread) -> None:
    """Set an adopted foot down, with a small step if it is not on one tread."""
    now, goal, start, share = foot.now, foot.goal, foot.swing.start, 1.0 - footing.handover / HAND_BACK
    if footing.adopted:
        fit_footprint(near, footing, leg, vec(now.place), now.yaw, True, goal)
    height, normal = _on_slope(footing, leg, foot, tread)
    if footing.adopted:
        put(start, sub(vec(now.place), (goal.place[0], height, goal.place[2])))
    highest = _SHUFFLE_LIFT * footing.stature * footing.scale
    lift = min(math.hypot(start[0], start[2]), highest)
    across = 1.0 - smoothstep((share - _LIFTED_BY) / (1.0 - 2.0 * _LIFTED_BY))
    wait = 0.5 * lift / highest  # It goes down only once it is off an edge.
    height += start[1] * (
        1.0 - smoothstep(0.5 * share / _LIFTED_BY if start[1] < 0.0 else (share - wait) / (1.0 - wait))
    )
    put(now.place, (goal.place[0] + start[0] * across, height, goal.place[2] + start[2] * across))
    put(now.normal, normal)
    now.support, foot.hover = goal.support, footing.level - tread[0][1]
    foot.room = foot.lift = lift * smoothstep(min(share, 1.0 - share) / _LIFTED_BY)


@inline
def follow_clip(near: Nearby, footing: Row, leg: Row, foot: Row, tread: Tread, pull: float, dt: float) -> None:
    """Move a foot as the clip has since it was `seen`, and then by the share `pull` toward where the clip has it."""
    (base, yaw, _), now, goal, size = tread, foot.now, foot.goal, footing.stature * footing.scale
    if footing.adopted:
        put(foot.seen, base)
        foot.seen_yaw, foot.hover = yaw, footing.level - base[1]
    x, z = now.place[0] + base[0] - foot.seen[0], now.place[2] + base[2] - foot.seen[2]
    x, z, turned = x + (base[0] - x) * pull, z + (base[2] - z) * pull, now.yaw + wrapped(yaw - foot.seen_yaw)
    now.yaw = turned + wrapped(yaw - turned) * pull
    moved = abs(x - goal.place[0]) + abs(z - goal.place[2]) + abs(now.yaw - goal.yaw) * leg.tip * footing.scale
    if moved > _REFIT * size or footing.adopted:
        fit_footprint(
            near, footing, leg, (x, now.place[1] if footing.handover > 0.0 else footing.level, z), now.yaw, False, goal
        )
    height, normal = _on_slope(footing, leg, foot, tread)
    rise, gap = FASTEST_RISE * size * dt * (1.0 - footing.handover / HAND_BACK), height - now.place[1]
    put(now.place, (x, now.place[1] + clamp(gap, min(gap * share_of_gap(HOVER_SECONDS, dt), 0.0), rise), z))
    tilting = 1.0 if footing.handover > 0.0 else share_of_gap(_TILT_SECONDS, dt)
    put(now.normal, unit(lerp(vec(now.normal), normal, tilting), Y_AXIS))
    now.support, foot.hover = goal.support, foot.hover * (1.0 - share_of_gap(HOVER_SECONDS, dt))
    foot.room = foot.lift = base[1] - footing.level + foot.hover
