"""Fitting a get-up, which plays on a level floor of its own, to what is really there.

The fit is a correction to each joint and to the hips. It carries over from step to step and dies away by itself, while
contacts push on it. So a limb slides along what is in its way, and never flicks through.
"""

import math
from typing import NamedTuple

from poseblend.physics.articulation.records import Links, Ragdolls, capsule
from poseblend.physics.bodies.records import Bodies
from poseblend.physics.characters.behaviours.get_up import nudging
from poseblend.physics.characters.behaviours.get_up.contacts import (
    ask_to_clear,
    ask_to_rest,
    find_grounds,
    read_heights,
)
from poseblend.physics.characters.behaviours.get_up.legs import brace_legs, draw_up_legs
from poseblend.physics.characters.behaviours.get_up.nudging import Nudges
from poseblend.physics.characters.behaviours.get_up.records import GetUps, Posed, stage_of
from poseblend.physics.characters.behaviours.get_up.site import surroundings
from poseblend.physics.characters.output import hang, write_bones
from poseblend.physics.characters.records import Characters
from poseblend.physics.characters.states import HAND_BACK, LEAVING_FLOOR
from poseblend.physics.level.survey import Nearby, Surfaces
from poseblend.scene.animation.records import Playbacks
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import world_frame
from poseblend.scene.kernel import Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import NO_FRAME, Frame, chain, frame, put_frame, to_inner, to_outer, undone
from poseblend.scene.maths.quaternions import (
    NO_TURN,
    about_y,
    from_turn,
    inverse,
    multiply,
    normalized,
    put_quat,
    quat,
    quat_at,
    rotate,
    slerp,
    turn_between,
    turned,
    unrotate,
)
from poseblend.scene.maths.vectors import (
    Y_AXIS,
    ZERO,
    Vec,
    add,
    add_scaled,
    capped,
    clamp,
    distance,
    dot,
    length,
    lerp,
    over,
    progress,
    put,
    scaled,
    smoothstep,
    sub,
    unit,
    vec,
    vec_at,
)

_ROLL_FROM = 0.25  # The share of the fade in which only the limbs gather.
_SETTLE_BY, _LET_GO_FROM = 0.3, 0.8  # Shares of the fade: the body comes down on its floor, and is left to the clip.
_UPRIGHT_FROM, _UPRIGHT_BY = 0.5, 0.85  # Shares of the whole get-up, over which it leaves the slope's tilt,
SHIFT_BY = 0.6  # and by which it has made room for itself.
_RELAX_SECONDS, _RELAX_SPIN = 0.07, 5.0  # How soon a correction dies away, and at most how fast in rad/s.
_RELAX_SPIN_UP = 30.0  # rad/s², and as much again for each radian to go. So a freed limb does not snap.
_STEADIED = 0.9  # The share of their give that the hips lose as they come upright.
_RISE_SPEED = 0.6  # Heights per second, at which the whole body follows the ground.
_STAGE_SPEED = 0.5  # The same, for the stage.
_MOST_ACCELERATION, _FIRM = 28.0, 0.997  # Heights per second squared, and the firmness of that limit.
_HIPS_ACCELERATION, _HIPS_FIRM = 3.0, 0.95  # The same, for what fitting adds to the height of the hips.
_FIRST_SPEED = 5.0  # Heights per second that a joint is taken to have, before that is measured.
_GATHERING = 0.4  # Of a clip's delay.
_LONGEST_PASS = 1 / 119  # Seconds of the clip's motion, so that no limb gets through a thin surface.


class _Job(NamedTuple):
    own: Row
    character: Row
    links: Links
    posed: Posed
    stage: Frame


@inline
def _rolled(own: Row, elapsed: float) -> float:
    return smoothstep((progress(elapsed, own.fade_duration) - _ROLL_FROM) / (1.0 - _ROLL_FROM))


@inline
def _swivel_left(own: Row, elapsed: float) -> float:
    return float(own.swivel * (1.0 - _rolled(own, elapsed)))


@inline
def _read_clip(nodes: Nodes, job: _Job, hold_back: Vec) -> None:
    """From the bones, with the hips turned by `hold_back`."""
    for index in range(job.character.count):
        limb, parent = job.posed[index], job.links[index].parent
        outer = world_frame(nodes, job.character.limbs[parent].node) if index else job.stage
        joint, rotation = chain(undone(outer), world_frame(nodes, job.character.limbs[index].node))
        rotation = normalized(rotation if index else turned(rotation, hold_back))
        put(limb.joint, joint)
        put_quat(limb.rotation, rotation)
        put_frame(limb.clip, chain(frame(job.posed[parent].clip), (joint, rotation)) if index else (joint, rotation))


@inline
def _remember(job: _Job) -> None:
    own, posed = job.own, job.posed
    put(own.hips_before, vec(posed[0].joint))
    for index in range(job.character.count):
        put_quat(own.limbs[index].before, quat(posed[index].rotation))
        for end, point in enumerate(capsule(job.links[index], frame(posed[index].clip))):
            put(own.limbs[index].ends_before[end], point)


@inline
def _pose(job: _Job, share: float) -> None:
    """Fill `shown`, at a share of the clip's move in this step, and begin a pass."""
    own, character = job.own, job.character
    for index in range(character.count):
        limb, link = job.posed[index], job.links[index]
        given = slerp(quat(own.limbs[index].before), quat(limb.rotation), share)
        if index:
            fitted = multiply(given, quat(own.limbs[index].correction))
            hang(character, link, index, (vec(limb.joint), fitted))
            nudging.open_joint(link, character.limbs[index], limb, given, fitted)
        else:
            place = add(lerp(vec(own.hips_before), vec(limb.joint), share), vec(own.offset))
            hang(character, link, index, chain(job.stage, (place, multiply(quat(own.lean), given))))
            nudging.open_root(limb, job.stage[1])


@inline
def _finish_pass(job: _Job, near: Nearby, nudges: Nudges, count: int, shift: Vec) -> None:
    """`shift` is on the stage."""
    own, character, turn = job.own, job.character, job.stage[1]
    count = ask_to_clear(near, rotate(turn, Y_AXIS), own, character, job.links, job.posed, nudges, count)
    shift = nudging.solve(character, job.links, job.posed, nudges[:count], rotate(turn, shift))
    put(own.offset, add(vec(own.offset), unrotate(turn, shift)))
    put_quat(own.lean, normalized(turned(quat(own.lean), vec(job.posed[0].turn))))
    for index in range(1, character.count):
        change = from_turn(rotate(quat(job.links[index].plug), vec(job.posed[index].turn)))
        put_quat(own.limbs[index].correction, normalized(multiply(quat(own.limbs[index].correction), change)))


@inline
def _relax(job: _Job, elapsed: float, dt: float) -> None:
    """Start each joint on its way back to the clip, and the hips on theirs to the tilt that is due."""
    own, share = job.own, 1.0 - math.exp(-dt / _RELAX_SECONDS)
    tilt = smoothstep((_UPRIGHT_BY - progress(elapsed, own.duration)) / (_UPRIGHT_BY - _UPRIGHT_FROM))
    fastest = _RELAX_SPIN * smoothstep(progress(elapsed, own.fade_duration) / _SETTLE_BY)
    for index in range(job.character.count):
        if index:
            given = quat(job.posed[index].rotation)
            fitted, goal = (
                multiply(given, quat(own.limbs[index].correction)),
                multiply(given, quat(job.posed[index].goal)),
            )
            back = nudging.way_between(job.links[index], fitted, goal)
        else:
            due = multiply(from_turn(lerp(vec(own.stance), vec(own.slope), tilt)), about_y(_swivel_left(own, elapsed)))
            back = turn_between(quat(own.lean), due)
            put(job.posed[0].compliance, scaled(vec(job.posed[0].compliance), 1.0 - _STEADIED * (1.0 - tilt)))
        spin = max(dot(vec(own.limbs[index].spin), unit(back, ZERO)), 0.0) + _RELAX_SPIN_UP * (1.0 + length(back)) * dt
        limb, turn = job.posed[index], capped(scaled(back, share), min(spin, fastest) * dt)
        for axis in range(3):
            limb.least[axis], limb.most[axis] = min(limb.least[axis], turn[axis]), max(limb.most[axis], turn[axis])
        put(limb.turn, turn)


@inline
def _ask_not_to_jerk(job: _Job, nudges: Nudges, dt: float) -> int:
    """No joint gathers speed faster than a person's can, as one would that slips round an edge. Gives the count."""
    count, near = 0, 0.5 * _MOST_ACCELERATION * job.character.height * dt * dt
    for index in range(1, job.character.count):
        limb, point = job.own.limbs[index], vec(job.character.limbs[index].shown)
        back = sub(to_outer(job.stage, vec(limb.place)), point)
        excess = length(back) - limb.most_speed * dt
        if limb.most_speed > 0.0 and excess > -near:
            count = nudging.ask(nudges, count, job.links[index].parent, point, unit(back, ZERO), excess, _FIRM, True)
    return count


@inline
def _ask_not_to_shudder(job: _Job, nudges: Nudges, count: int, raised: float, dt: float) -> int:
    """A foot on an edge finds one stair under it and then the other, and would shake the hips. Gives the new count."""
    change, most = raised - job.own.raised, _HIPS_ACCELERATION * job.character.height * dt * dt
    firmness = _HIPS_FIRM * smoothstep(job.own.elapsed / job.own.fade_duration - 1.0)
    if change <= most or firmness < 1e-3:  # Holding them up would leave it hovering.
        return count
    hips, up = vec(job.character.limbs[0].shown), rotate(job.stage[1], Y_AXIS)
    return nudging.ask(nudges, count, 0, hips, up, most - change, firmness, False)


@inline
def _planned_move(own: Row, elapsed: float) -> Vec:
    shifted = smoothstep(progress(elapsed, SHIFT_BY * own.duration))
    return add_scaled(scaled(vec(own.shift), shifted), vec(own.roll_shift), _rolled(own, elapsed))


@inline
def _fit(nodes: Nodes, job: _Job, near: Nearby, nudges: Nudges, mass: float, dt: float) -> None:
    own, character, posed, elapsed = job.own, job.character, job.posed, job.own.elapsed + dt
    fade = progress(elapsed, own.fade_duration)
    rolled = _rolled(own, elapsed)
    bank = scaled(vec(own.bank), 4.0 * rolled * (1.0 - rolled))
    _read_clip(nodes, job, add_scaled(bank, vec(own.roll), rolled - smoothstep(fade)))
    if own.fit_time == 0.0:
        _remember(job)
    own.fit_time += dt

    moved = sub(vec(posed[0].joint), vec(own.hips_before))
    put(own.offset, add(vec(own.offset), sub(rotate(quat(own.lean), moved), moved)))  # It travels along its tilt.
    passes, height = int(dt / _LONGEST_PASS) + 1, own.offset[1]
    swivel = scaled(
        rotate(from_turn(vec(own.slope)), Y_AXIS), _swivel_left(own, elapsed) - _swivel_left(own, own.elapsed)
    )
    for at in range(1, passes + 1):
        put_quat(own.lean, turned(quat(own.lean), scaled(swivel, 1.0 / passes)))
        _pose(job, at / passes)
        if at == 1:
            nudging.weigh_joints(character, job.links, posed, mass)
        if at < passes:
            _finish_pass(job, near, nudges, 0, ZERO)

    settled, fastest = smoothstep(fade / _SETTLE_BY), _RISE_SPEED * character.height * dt
    read_heights(character, job.links, posed, smoothstep((1.0 - fade) / (1.0 - _LET_GO_FROM)))
    rise = find_grounds(near, job.stage, own, character, job.links, posed, swivel, dt)
    rise = settled * clamp(rise * (1.0 - math.exp(-dt / _RELAX_SECONDS)), -fastest, fastest)
    slide = sub(_planned_move(own, elapsed), _planned_move(own, own.elapsed))
    draw_up_legs(own, character, job.links, posed, smoothstep(fade))
    brace_legs(own, character, job.links, posed, smoothstep(fade) * smoothstep(2.0 - elapsed / own.fade_duration))
    _relax(job, elapsed, dt)
    count = ask_to_rest(job.stage, own, character, job.links, posed, nudges, smoothstep(fade), slide, dt)
    _finish_pass(job, near, nudges, count, add(slide, (0.0, rise, 0.0)))
    for index in range(character.count):
        put(own.limbs[index].spin, scaled(vec(posed[index].turn), 1.0 / dt))
    _pose(job, 1.0)
    count = _ask_not_to_shudder(job, nudges, _ask_not_to_jerk(job, nudges, dt), own.offset[1] - height, dt)
    _finish_pass(job, near, nudges, count, ZERO)
    own.raised = own.offset[1] - height
    _pose(job, 1.0)
    for index in range(character.count):
        limb, place = own.limbs[index], to_inner(job.stage, vec(character.limbs[index].shown))
        speed = distance(place, vec(limb.place)) / dt if limb.most_speed > 0.0 else _FIRST_SPEED * character.height
        limb.most_speed = speed + _MOST_ACCELERATION * character.height * dt
        put(limb.place, place)

    hips = quat(posed[0].rotation)
    put_quat(own.limbs[0].correction, multiply(inverse(hips), multiply(quat(own.lean), hips)))
    _remember(job)


@inline
def _hold_clip(playback: Row, since: float, delay: float) -> None:
    """A clip that waits gathers speed evenly, around the end of its delay. `since` is counted from there."""
    half = _GATHERING * delay
    if since < half:
        playback.time = playback.start + playback.speed * max(since + half, 0.0) ** 2 / (4.0 * half)


@inline
def _carry_stage(nodes: Nodes, job: _Job, playback: Row, dt: float) -> None:
    """Move the hips' offset into the clip's travel, which so comes to be where the character stands."""
    own, size = job.own, job.character.height
    move = capped(vec(own.offset), _STAGE_SPEED * size * dt)
    put(own.offset, sub(vec(own.offset), move))
    for index in range(job.character.count):
        put(own.limbs[index].place, sub(vec(own.limbs[index].place), move))
    move = over(rotate(quat_at(playback.travel, 3), move), vec_at(nodes[job.character.node].world, 7))
    put(playback.travel, add(vec(playback.travel), move))


@kernel
def release_poses(
    nodes: Nodes,
    get_ups: GetUps,
    characters: Characters,
    ragdolls: Ragdolls,
    links: Links,
    rows: Ints,
    dt: float,
    tick: int,
) -> None:
    """The corrections fade out with the clip. Its travel has taken up the hips' `offset`."""
    for row in rows:
        own, character, own_links = get_ups[row], characters[row], links[ragdolls[row].links :]
        own.release_time = max(own.release_time - dt, 0.0)
        own.fitting = character.output.reshaped = own.release_time > 0.0
        share = smoothstep(own.release_time / HAND_BACK)
        for index in range(character.count):
            outer = world_frame(nodes, character.limbs[own_links[index].parent].node) if index else NO_FRAME
            joint, rotation = chain(undone(outer), world_frame(nodes, character.limbs[index].node))
            correction = slerp(NO_TURN, quat(own.limbs[index].correction), share)
            hang(character, own_links[index], index, (joint, multiply(normalized(rotation), correction)))
        write_bones(nodes, character, own.mask, tick)


@kernel
def fit_poses(
    nodes: Nodes,
    get_ups: GetUps,
    characters: Characters,
    ragdolls: Ragdolls,
    links: Links,
    rows: Ints,
    playbacks: Playbacks,
    bodies: Bodies,
    tree: Floats,
    order: Ints,
    surfaces: Surfaces,
    data: Floats,
    found: Ints,
    posed: Posed,
    nudges: Nudges,
    dt: float,
    tick: int,
) -> None:
    """Change the animated pose on their bones, for those of these rows that are being fitted."""
    for row in rows:
        own, character, ragdoll = get_ups[row], characters[row], ragdolls[row]
        if not own.fitting:
            continue
        stage = stage_of(nodes, own, character, playbacks)
        near = surroundings(nodes, bodies, tree, order, Nearby(surfaces, data, found), own, character, ragdoll)
        job = _Job(own, character, links[ragdoll.links :], posed, stage)
        _fit(nodes, job, near, nudges, ragdoll.mass, dt)
        _hold_clip(playbacks[own.playback], own.elapsed + dt - own.delay, own.delay)
        if character.state != LEAVING_FLOOR:
            _carry_stage(nodes, job, playbacks[own.playback], dt)
        character.output.reshaped = True
        write_bones(nodes, character, own.mask, tick)
