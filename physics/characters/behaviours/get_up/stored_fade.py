"""The rest of a fade that a snapshot holds from before get-ups were fitted to the level.

Its clip was laid for a crouch and for limbs that swing out of a level floor, so those go on until the fade ends.
"""

import functools
import math

from poseblend.physics.articulation.records import Links, Ragdolls, capsule
from poseblend.physics.characters.animated_pose import read_animated
from poseblend.physics.characters.behaviours.get_up.records import GetUps
from poseblend.physics.characters.output import hang, write_bones
from poseblend.physics.characters.records import Characters
from poseblend.scene.graph.records import Nodes
from poseblend.scene.kernel import Ints, Row, inline, kernel
from poseblend.scene.maths.poses import chain, frame, put_frame, to_outer
from poseblend.scene.maths.quaternions import NO_TURN, Quat, from_turn, inverse, multiply, quat, rotate, slerp, to_turn
from poseblend.scene.maths.vectors import (
    X_AXIS,
    ZERO,
    add,
    add_scaled,
    capped,
    clamp,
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

# Degrees of flex in the crouch that an unaided character passes through.
_TUCKS = {"spine": 20, "chest": 22, "upper_leg": -105, "lower_leg": 125, "foot": -20, "lower_arm": 50}
# Shares of the fade: over which the crouch comes and goes, loose bones rejoin, and all of this comes and goes.
_TUCK_IN, _TUCK_OUT, _REJOIN, _EASE = 0.45, 0.4, 0.3, 0.2
_SWING_ROUNDS, _MOST_SWING = 4, 0.12  # Radians for one end of one capsule, in one round.
_WIDEST_SWING = 2.5  # Radians: short of the half turn at which its axis would flip.
_DETOUR_FROM = 0.5  # Radians of swing, past which a limb also goes round by the side.
_OUTWARD_BIAS = 3.0  # In depths under the floor: how far from the trunk a limb is taken to point.
_SHORTEST_LEVER = 0.15  # In heights.
_MOST_HEAVE = 0.05  # How far limbs can lift the trunk, in heights.
_SWING_SECONDS, _SWING_SPEED = 0.04, 12.0  # How soon a swing is given up, and at most how fast in rad/s.


def tuck_of(part: str, low: float, high: float) -> float:
    """Given the range of its flex."""
    return clamp(math.radians(_TUCKS[part]), low, high) - (low + high) / 2 if part in _TUCKS else 0.0


@functools.lru_cache(maxsize=32)
def branches_of(parents: tuple[int, ...]) -> list[int]:
    """A branch is a chain with no forks, from a fork to an end."""
    branches = [-1] * len(parents)
    for end in set(range(len(parents))) - set(parents):
        chain = [end]
        while chain[-1] and parents.count(parents[chain[-1]]) == 1:
            chain.append(parents[chain[-1]])
        for index in chain if chain[-1] else ():
            branches[index] = chain[-1]
    return branches


@inline
def _pose_limbs(own: Row, character: Row, ragdoll: Row, links: Links, t: float) -> None:
    """With no clip to get up by, it gathers its legs on the way."""
    tuck = smoothstep(t / _TUCK_IN) * smoothstep((1.0 - t) / _TUCK_OUT) if own.unaided else 0.0
    for index in range(character.count):
        link, limb, extra = links[index], character.limbs[index], own.limbs[index]
        rotation = quat(limb.animated.end_relative)
        if extra.tuck != 0.0:
            bent = multiply(quat(link.socket), from_turn(scaled(X_AXIS, extra.tuck)))
            rotation = slerp(rotation, multiply(bent, inverse(quat(link.plug))), tuck)
        position = vec(ragdoll.limbs[index].offset) if index else vec(limb.animated.end)
        if limb.loose:  # A fade of local poses would part such a bone from its parent.
            position = lerp(vec(extra.lying_offset), position, smoothstep(1.0 - (1.0 - t) / _REJOIN))
        own_frame = position, rotation
        hang(character, link, index, own_frame if index else chain((ZERO, quat(own.upright)), own_frame))


@inline
def _lowest(own: Row, character: Row, links: Links, trunk_only: bool) -> float:
    lowest = math.inf
    for index in range(character.count):
        if own.limbs[index].branch < 0 or not trunk_only:
            start, end = capsule(links[index], frame(character.limbs[index].shown))
            lowest = min(lowest, min(start[1], end[1]) - links[index].radius)
    return lowest


@inline
def _turn_branch(own: Row, character: Row, branch: int, turn: Quat) -> None:
    pivot = vec(character.limbs[branch].shown)
    for index in range(branch, character.count):
        if own.limbs[index].branch == branch:
            shown = character.limbs[index].shown
            position, rotation = frame(shown)
            put_frame(shown, (add(pivot, rotate(turn, sub(position, pivot))), multiply(turn, rotation)))


@inline
def _swing_out(own: Row, character: Row, links: Links, branch: int, floor: float) -> Quat:
    """Turn a branch up until it is about clear of the floor, and give that turn."""
    pivot, above, total = vec(character.limbs[branch].shown), links[branch].parent, NO_TURN
    trunk = to_outer(frame(character.limbs[above].shown), vec(links[above].centre))
    # One that the fade is taking right under the body has to go round by the side.
    outward, detour = unit(sub(pivot, trunk), ZERO), smoothstep(length(vec(own.limbs[branch].swing)) - _DETOUR_FROM)
    for _ in range(_SWING_ROUNDS):
        for index in range(branch, character.count):
            for end in range(2 if own.limbs[index].branch == branch else 0):
                point = capsule(links[index], frame(character.limbs[index].shown))[end]
                depth = floor + links[index].radius - point[1]
                if depth > 0.0:
                    # What points straight down has no nearer side, so it goes away from the trunk.
                    x, _y, z = add_scaled(sub(point, pivot), outward, _OUTWARD_BIAS * depth)
                    lever = math.sqrt(x * x + z * z + (_SHORTEST_LEVER * character.height) ** 2)
                    aside = detour * (z * outward[0] - x * outward[2])
                    turn = from_turn(scaled((-z, aside, x), min(depth / lever, _MOST_SWING) / lever))
                    _turn_branch(own, character, branch, turn)
                    total = multiply(turn, total)
    return total


@inline
def _swing_clear(own: Row, character: Row, links: Links, share: float, dt: float) -> None:
    """A fade takes arms and legs through the floor. Swing them up, or the body would vault over them."""
    floor = min(own.floor, _lowest(own, character, links, True))
    eagerness = 1.0 - math.exp(-dt / _SWING_SECONDS)
    for branch in range(character.count):
        if own.limbs[branch].branch == branch:
            # It goes on from the last step's swing, less some, so that it slides round and never flicks over.
            swing = own.limbs[branch].swing
            kept = from_turn(add_scaled(vec(swing), capped(vec(swing), _SWING_SPEED * _SWING_SECONDS), -eagerness))
            _turn_branch(own, character, branch, kept)
            total = multiply(_swing_out(own, character, links, branch, floor), kept)
            change = capped(sub(to_turn(total), vec(swing)), _SWING_SPEED * dt)
            put(swing, capped(add(vec(swing), change), _WIDEST_SWING))
            _turn_branch(own, character, branch, multiply(from_turn(scaled(vec(swing), share)), inverse(total)))


@inline
def _keep_on_floor(own: Row, character: Row, ragdoll: Row, links: Links, dt: float) -> None:
    """Fill `shown` from the animated pose, which holds the fade. `links` are this character's own.

    The work is done with the actor's up along +Y, whichever way that is in the world.
    """
    t = progress(own.elapsed + dt, own.fade_duration)
    share = smoothstep(t / _EASE) * smoothstep((1.0 - t) / _EASE)
    _pose_limbs(own, character, ragdoll, links, t)
    if not own.unaided:
        _swing_clear(own, character, links, share, dt)
    lift = own.floor - _lowest(own, character, links, False)
    needed, most = max(own.floor - _lowest(own, character, links, True), 0.0), _MOST_HEAVE * character.height
    if lift > needed and not own.unaided:  # An arm that dips under the body shows less than the body in the air.
        lift = needed + most * math.tanh((lift - needed) / most)
    for index in range(character.count):
        shown = character.limbs[index].shown
        shown[1] += share * lift
        put_frame(shown, chain((ZERO, inverse(quat(own.upright))), frame(shown)))


@kernel
def finish_fades(
    nodes: Nodes,
    get_ups: GetUps,
    characters: Characters,
    ragdolls: Ragdolls,
    links: Links,
    rows: Ints,
    dt: float,
    tick: int,
) -> None:
    """Change the animated pose on their bones, for those of these rows that are not being fitted."""
    for row in rows:
        own, character, ragdoll = get_ups[row], characters[row], ragdolls[row]
        if not own.fitting:
            read_animated(nodes, character, ragdoll, links)
            _keep_on_floor(own, character, ragdoll, links[ragdoll.links :], dt)
            write_bones(nodes, character, own.mask, tick)
