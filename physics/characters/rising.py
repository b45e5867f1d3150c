"""Keeping a body on the floor while its lying pose fades into a clip."""

import math

from poseblend.physics.characters.records import Links, capsule, hang
from poseblend.scene.kernel import Row, inline
from poseblend.scene.maths.poses import frame, put_frame, to_outer
from poseblend.scene.maths.quaternions import NO_TURN, Quat, from_turn, inverse, multiply, quat, rotate, slerp, to_turn
from poseblend.scene.maths.vectors import (
    X_AXIS,
    ZERO,
    add,
    add_scaled,
    capped,
    length,
    lerp,
    progress,
    put,
    scaled,
    smoothstep,
    sub,
    unit,
    vec,
)

_SWING_ROUNDS, _MOST_SWING = 4, 0.12  # Radians for one end of one capsule, in one round.
_WIDEST_SWING = 2.5  # Short of the half turn at which its axis would flip.
_MOST_HEAVE = 0.05  # How far limbs can lift the trunk, in heights.
_SWING_SECONDS, _SWING_SPEED = 0.04, 12.0  # How soon a swing is given up, and at most how fast in rad/s.


@inline
def _pose_limbs(ragdoll: Row, links: Links, t: float) -> None:
    """With no clip to get up by, it gathers its legs on the way."""
    tuck = smoothstep(t / 0.45) * smoothstep((1.0 - t) / 0.4) if ragdoll.unaided else 0.0
    for index in range(ragdoll.count):
        link, limb = links[ragdoll.links + index], ragdoll.limbs[index]
        rotation = quat(limb.target_relative)
        if link.tuck != 0.0:
            bent = multiply(quat(link.socket), from_turn(scaled(X_AXIS, link.tuck)))
            rotation = slerp(rotation, multiply(bent, inverse(quat(link.plug))), tuck)
        position = vec(limb.offset) if index else vec(limb.target)
        if link.loose:  # A fade of local poses would part such a bone from its parent.
            position = lerp(vec(limb.lying_offset), position, smoothstep((t - 0.7) / 0.3))
        hang(ragdoll, link, index, (position, rotation))


@inline
def _lowest(ragdoll: Row, links: Links, trunk_only: bool) -> float:
    lowest = math.inf
    for index in range(ragdoll.count):
        link = links[ragdoll.links + index]
        if link.branch < 0 or not trunk_only:
            start, end = capsule(link, frame(ragdoll.limbs[index].shown))
            lowest = min(lowest, min(start[1], end[1]) - link.radius)
    return lowest


@inline
def _turn_branch(ragdoll: Row, links: Links, branch: int, turn: Quat) -> None:
    pivot = vec(ragdoll.limbs[branch].shown)
    for index in range(branch, ragdoll.count):
        if links[ragdoll.links + index].branch == branch:
            position, rotation = frame(ragdoll.limbs[index].shown)
            turned = add(pivot, rotate(turn, sub(position, pivot))), multiply(turn, rotation)
            put_frame(ragdoll.limbs[index].shown, turned)


@inline
def _swing_out(ragdoll: Row, links: Links, branch: int, floor: float) -> Quat:
    """Turn a branch up until it is about clear of the floor, and give that turn."""
    pivot, above, total = vec(ragdoll.limbs[branch].shown), links[ragdoll.links + branch].parent, NO_TURN
    trunk = to_outer(frame(ragdoll.limbs[above].shown), vec(links[ragdoll.links + above].centre))
    # One that the fade is taking right under the body has to go round by the side.
    outward, detour = unit(sub(pivot, trunk), ZERO), smoothstep(length(vec(ragdoll.limbs[branch].swing)) - 0.5)
    for _ in range(_SWING_ROUNDS):
        for index in range(branch, ragdoll.count):
            link = links[ragdoll.links + index]
            for end in range(2 if link.branch == branch else 0):
                point = capsule(link, frame(ragdoll.limbs[index].shown))[end]
                depth = floor + link.radius - point[1]
                if depth > 0.0:
                    # What points straight down has no nearer side, so it goes away from the trunk.
                    x, _y, z = add_scaled(sub(point, pivot), outward, 3.0 * depth)
                    lever = math.sqrt(x * x + z * z + (0.15 * ragdoll.height) ** 2)
                    aside = detour * (z * outward[0] - x * outward[2])
                    turn = from_turn(scaled((-z, aside, x), min(depth / lever, _MOST_SWING) / lever))
                    _turn_branch(ragdoll, links, branch, turn)
                    total = multiply(turn, total)
    return total


@inline
def _swing_clear(ragdoll: Row, links: Links, share: float) -> None:
    """A fade takes arms and legs through the floor. Swing them up, or the body would vault over them."""
    floor = min(ragdoll.floor, _lowest(ragdoll, links, True))
    elapsed, ragdoll.swing_time = ragdoll.rise_time - ragdoll.swing_time, ragdoll.rise_time
    eagerness = 1.0 - math.exp(-elapsed / _SWING_SECONDS)
    for branch in range(ragdoll.count):
        if links[ragdoll.links + branch].branch == branch:
            # It goes on from the last step's swing, less some, so that it slides round and never flicks over.
            swing = ragdoll.limbs[branch].swing
            kept = from_turn(add_scaled(vec(swing), capped(vec(swing), _SWING_SPEED * _SWING_SECONDS), -eagerness))
            _turn_branch(ragdoll, links, branch, kept)
            total = multiply(_swing_out(ragdoll, links, branch, floor), kept)
            change = capped(sub(to_turn(total), vec(swing)), _SWING_SPEED * elapsed)
            put(swing, capped(add(vec(swing), change), _WIDEST_SWING))
            _turn_branch(ragdoll, links, branch, multiply(from_turn(scaled(vec(swing), share)), inverse(total)))


@inline
def rise(ragdoll: Row, links: Links) -> None:
    """Fill `shown` from the targets, which hold the fade."""
    t = progress(ragdoll.rise_time, ragdoll.rise_duration)
    share = smoothstep(t / 0.2) * smoothstep((1.0 - t) / 0.2)
    _pose_limbs(ragdoll, links, t)
    if not ragdoll.unaided:
        _swing_clear(ragdoll, links, share)
    lift = ragdoll.floor - _lowest(ragdoll, links, False)
    needed, most = max(ragdoll.floor - _lowest(ragdoll, links, True), 0.0), _MOST_HEAVE * ragdoll.height
    if lift > needed and not ragdoll.unaided:  # An arm that dips under the body shows less than the body in the air.
        lift = needed + most * math.tanh((lift - needed) / most)
    for index in range(ragdoll.count):
        put(ragdoll.limbs[index].shown, add(vec(ragdoll.limbs[index].shown), (0.0, share * lift, 0.0)))
