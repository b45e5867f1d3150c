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
from poseblend.physics.characters.behaviours.get_up.records import HAND_BACK, GetUps, Posed, stage_of
from poseblend.physics.characters.behaviours.get_up.site import surroundings
from poseblend.physics.characters.output import hang, write_bones
from poseblend.physics.characters.records import Characters
from poseblend.physics.characters.states import LEAVING_FLOOR
from poseblend.physics.level.survey import Nearby, Surfaces
from poseblend.scene.animation.records import Playbacks
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import world_frame
from poseblend.scene.kernel import Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import NO_FRAME, Frame, chain, frame, put_frame, undone
from poseblend.scene.maths.quaternions import (
    NO_TURN,
    from_turn,
    inverse,
    multiply,
    normalized,
    put_quat,
    quat,
    quat_at,
    rotate,
    slerp,
    to_turn,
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
_JOLT = 80.0  # rad/s² in a joint.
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
    for index in range(job.character.count):
        if index:
            given = quat(job.posed[index].rotation)
            fitted, goal = (
                multiply(given, quat(own.limbs[index].correction)),
                multiply(given, quat(job.posed[index].goal)),
            )
            back = nudging.way_between(job.links[index], fitted, goal)
        else:
            back = turn_between(quat(own.lean), from_turn(lerp(vec(own.stance), vec(own.slope), tilt)))
            put(job.posed[0].compliance, scaled(vec(job.posed[0].compliance), 1.0 - _STEADIED * (1.0 - tilt)))
        spin = max(dot(vec(own.limbs[index].spin), unit(back, ZERO)), 0.0) + _RELAX_SPIN_UP * (1.0 + length(back)) * dt
        limb, turn = job.posed[index], capped(scaled(back, share), min(spin, _RELAX_SPIN) * dt)
        for axis in range(3):
            limb.least[axis], limb.most[axis] = min(limb.least[axis], turn[axis]), max(limb.most[axis], turn[axis])
        put(limb.turn, turn)


@inline
def _planned_move(own: Row, elapsed: float) -> Vec:
    shifted = smoothstep(progress(elapsed, SHIFT_BY * own.duration))
    return add_scaled(scaled(vec(own.shift), shifted), vec(own.roll_shift), _rolled(own, elapsed))


@inline
def _fit(nodes: Nodes, job: _Job, near: Nearby, nudges: Nudges, mass: float, dt: float) -> None:
    own, character, posed, elapsed = job.own, job.character, job.posed, job.own.elapsed + dt
    fade = progress(elapsed, own.fade_duration)
    _read_clip(nodes, job, scaled(vec(own.roll), _rolled(own, elapsed) - smoothstep(fade)))
    if own.fit_time == 0.0:
        _remember(job)
    own.fit_time += dt

    moved = sub(vec(posed[0].joint), vec(own.hips_before))
    put(own.offset, add(vec(own.offset), sub(rotate(quat(own.lean), moved), moved)))  # It travels along its tilt.
    passes = int(dt / _LONGEST_PASS) + 1
    for at in range(1, passes + 1):
        _pose(job, at / passes)
        if at == 1:
            nudging.weigh_joints(character, job.links, posed, mass)
        if at < passes:
            _finish_pass(job, near, nudges, 0, ZERO)

    settled, fastest = smoothstep(fade / _SETTLE_BY), _RISE_SPEED * character.height * dt
    read_heights(character, job.links, posed, smoothstep((1.0 - fade) / (1.0 - _LET_GO_FROM)))
    rise = find_grounds(near, job.stage, own, character, job.links, posed, dt)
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
    _finish_pass(job, near, nudges, 0, ZERO)
    _pose(job, 1.0)

    hips = quat(posed[0].rotation)
    put_quat(own.limbs[0].correction, multiply(inverse(hips), multiply(quat(own.lean), hips)))
    _remember(job)


@inline
def _carry_stage(nodes: Nodes, job: _Job, playback: Row, dt: float) -> None:
    """Move the hips' offset into the clip's travel, which so comes to be where the character stands."""
    own, size = job.own, job.character.height
    move = capped(vec(own.offset), _STAGE_SPEED * size * dt)
    put(own.offset, sub(vec(own.offset), move))
    move = over(rotate(quat_at(playback.travel, 3), move), vec_at(nodes[job.character.node].world, 7))
    put(playback.travel, add(vec(playback.travel), move))


@inline
def _let_go(nodes: Nodes, job: _Job, dt: float) -> None:
    """The corrections fade out with the clip. Its travel has taken up the hips' `offset`."""
    own = job.own
    _read_clip(nodes, job, ZERO)
    # Foot placement may take over the legs now. Any jolt from that joins the corrections.
    for index in range(1, job.character.count):
        limb, given = own.limbs[index], quat(job.posed[index].rotation)
        spin = vec(limb.spin) if own.release_time < HAND_BACK else ZERO
        change = sub(scaled(to_turn(multiply(inverse(quat(limb.before)), given)), 1.0 / dt), spin)
        spin = add(spin, capped(change, _JOLT * dt))
        eased = multiply(quat(limb.before), from_turn(scaled(spin, dt)))
        put_quat(limb.correction, normalized(multiply(multiply(inverse(given), eased), quat(limb.correction))))
        put_quat(limb.before, given)
        put(limb.spin, spin)
    own.release_time = max(own.release_time - dt, 0.0)
    own.fitting, share = own.release_time > 0.0, smoothstep(own.release_time / HAND_BACK)
    for index in range(job.character.count):
        limb, correction = job.posed[index], slerp(NO_TURN, quat(own.limbs[index].correction), share)
        hang(job.character, job.links[index], index, (vec(limb.joint), multiply(quat(limb.rotation), correction)))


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
        if own.release_time > 0.0:
            _let_go(nodes, _Job(own, character, links[ragdoll.links :], posed, NO_FRAME), dt)
        else:
            stage = stage_of(nodes, own, character, playbacks)
            near = surroundings(nodes, bodies, tree, order, Nearby(surfaces, data, found), own, character, ragdoll)
            job = _Job(own, character, links[ragdoll.links :], posed, stage)
            _fit(nodes, job, near, nudges, ragdoll.mass, dt)
            if own.elapsed + dt < own.delay:
                playbacks[own.playback].time = playbacks[own.playback].start
            if character.state != LEAVING_FLOOR:
                _carry_stage(nodes, job, playbacks[own.playback], dt)
        character.output.reshaped = own.fitting
        write_bones(nodes, character, own.mask, tick)
