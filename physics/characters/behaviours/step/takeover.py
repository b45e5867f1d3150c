"""Taking a character's feet and its mass from wherever its clip, its footing or its controller has them."""

from poseblend.physics.articulation.kinematics import centre_of_mass
from poseblend.physics.articulation.records import Links
from poseblend.physics.characters.behaviours.step.feet import arch_at
from poseblend.physics.characters.behaviours.step.records import IDLE, has_feet
from poseblend.physics.characters.behaviours.step.stance import SWING_SECONDS, lift_foot, size_of, start_catching
from poseblend.physics.characters.behaviours.step.surroundings import is_upright
from poseblend.physics.characters.controller.steering import level_part
from poseblend.physics.characters.footing.feet import animated_treads
from poseblend.physics.characters.footing.footprints import fit_footprint
from poseblend.physics.characters.footing.records import Footings
from poseblend.physics.characters.footing.riding import ground_under_hips, ride
from poseblend.physics.characters.records import PIN, STRENGTH
from poseblend.physics.characters.states import HIT, fire, take_over
from poseblend.physics.level.survey import Nearby
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import world_frame
from poseblend.scene.kernel import Row, inline
from poseblend.scene.maths.poses import to_outer
from poseblend.scene.maths.vectors import (
    Y_AXIS,
    ZERO,
    Vec,
    add,
    add_scaled,
    distance,
    dot,
    length,
    put,
    scaled,
    sub,
    unit,
    vec,
)

_LEAST_CONTROL = 0.4  # With less of a `pin`, or of `strength` in a leg, it cannot step.
_TILTED = 1e-3  # Of the X and Z of its node's rotation.
# In heights.
_SUNK, _AIRBORNE = 0.08, 0.15  # How far its lower foot may be under the ground, and over it.
_LIFTED = 0.025

WALKING = 0.5  # m/s.
_MID_SWING = 0.3  # The share of its swing at which a foot that is on its way is taken over.
_LANDING, _AHEAD, _BEHIND = 0.4, 0.75, 1.0  # The swings that are left to it: out of a flight, and else by its place.


@inline
def can_step(nodes: Nodes, own: Row, character: Row, links: Links) -> bool:
    x, _, z, _ = world_frame(nodes, character.node)[1]
    able = own.enabled and not own.tethered and abs(x) + abs(z) < _TILTED and character.activation.in_solver
    able &= character.limbs[0].controls.value[PIN] >= _LEAST_CONTROL
    for side in range(2):
        index = own.strides[side].limb
        while index > 0:
            able &= character.limbs[index].controls.value[STRENGTH] >= _LEAST_CONTROL
            index = links[index].parent
    return bool(able)


@inline
def _find_floor(nodes: Nodes, near: Nearby, own: Row, footings: Footings, at: int) -> bool:
    """Gives whether it stands on one."""
    body, size = own.body, size_of(own)
    treads, hips = animated_treads(nodes, body), world_frame(nodes, body.hips)[0]
    body.level, _, body.support = ground_under_hips(near, hips, size)
    if at >= 0:
        body.level = footings[at].level
    own.floor, own.hips_height = body.level, hips[1] - body.level
    gap = (min(treads[0][0][1], treads[1][0][1]) - body.level) / size
    return bool(body.support >= 0 and -_SUNK < gap < _AIRBORNE and is_upright(nodes, own))


@inline
def _speed_of_foot(
    nodes: Nodes, own: Row, side: int, character: Row, footings: Footings, at: int, base: Vec, dt: float
) -> float:
    """In its clip. A controller has yet to move its feet, and only says which of them swings."""
    limb = character.limbs[own.strides[side].limb]
    if own.steered:
        return 2.0 * length(vec(character.activation.velocity)) if footings[at].feet[side].swing.under_way else 0.0
    if at >= 0 and footings[at].placed:
        return distance(base, vec(footings[at].feet[side].seen)) / dt
    return distance(world_frame(nodes, limb.node)[0], vec(limb.animated.end)) / dt


@inline
def _take_feet(nodes: Nodes, near: Nearby, own: Row, character: Row, footings: Footings, at: int, dt: float) -> None:
    """From what has been placing them, or else from the clip."""
    body, treads = own.body, animated_treads(nodes, own.body)
    is_placed = at >= 0 and footings[at].placed
    body.drop, body.level_speed = (footings[at].drop, footings[at].level_speed) if is_placed else (0.0, 0.0)
    for side in range(2):
        foot, (base, yaw, _) = body.feet[side], treads[side]
        put(foot.seen, base)
        put(foot.thigh, sub(world_frame(nodes, body.legs[side].lower)[0], world_frame(nodes, body.legs[side].upper)[0]))
        put(own.strides[side].clip, base)
        put(own.strides[side].slide, ZERO)
        own.strides[side].clip_speed = _speed_of_foot(nodes, own, side, character, footings, at, base, dt)
        foot.seen_yaw, own.strides[side].twist, own.strides[side].pitch, own.strides[side].slid = yaw, 0.0, 0.0, 0.0
        normal = Y_AXIS
        if is_placed:
            other = footings[at].feet[side]
            base, yaw, normal = (
                add_scaled(vec(other.now.place), Y_AXIS, other.lift),
                other.now.yaw,
                vec(other.now.normal),
            )
        fit_footprint(near, body, body.legs[side], (base[0], body.level, base[2]), yaw, False, foot.goal)
        if foot.goal.place[1] > base[1] + _LIFTED * size_of(own):  # It is beside something, and not on that.
            foot.goal.place[1] = min(base[1], body.level)
        put(foot.now.place, (base[0], foot.goal.place[1], base[2]))
        put(own.strides[side].fitted, base)
        put(foot.now.normal, normal)
        foot.now.yaw, foot.now.support, foot.swing.under_way = yaw, foot.goal.support, False
        foot.room = foot.lift = foot.hover = base[1] - foot.goal.place[1]


@inline
def _keep_swinging(own: Row) -> None:
    """A foot that is on its way goes on, to where the reflex wants it."""
    feet, way, moving = own.body.feet, unit(vec(own.velocity), ZERO), 0
    for side in range(2):
        is_lifted = feet[side].lift - (own.pace <= WALKING) * feet[1 - side].lift > _LIFTED * size_of(own)
        moving |= int(is_lifted or own.strides[side].clip_speed > max(own.pace, WALKING)) << side
    for side in range(2):
        if moving >> side & 1:
            foot, stride = feet[side], own.strides[side]
            leads = dot(sub(vec(foot.now.place), vec(feet[1 - side].now.place)), way) > 0.0
            swings = (_LANDING if moving == 3 else _AHEAD) if leads else _BEHIND
            lift_foot(own, side, swings * SWING_SECONDS * own.tempo / (1.0 - _MID_SWING))
            foot.swing.share, foot.hover = _MID_SWING, 0.0
            stride.head_start = foot.lift - arch_at(own, _MID_SWING)


@inline
def _take_body(nodes: Nodes, own: Row, character: Row, ragdoll: Row, links: Links, carried: Vec, dt: float) -> None:
    """The pendulum starts as the animated pose was a step ago."""
    hips = character.limbs[0].animated
    going = vec(character.activation.velocity) if character.tracking.fresh else vec(hips.linear)
    if going == ZERO and not own.steered:  # It may not have had a step yet.
        going = scaled(sub(world_frame(nodes, own.body.hips)[0], vec(hips.end)), 1.0 / dt)
    put(own.velocity, level_part(sub(going, carried)))
    put(own.clip_hips, vec(hips.end))
    put(own.offset, level_part(sub(centre_of_mass(ragdoll, links)[0], vec(ragdoll.limbs[0].frame))))
    put(own.centre, add(level_part(vec(hips.end)), vec(own.offset)))
    own.veer = 0.0
    own.pace, own.age, own.has_hurdle, own.at_wall = length(vec(own.velocity)), 0.0, False, False
    if own.mode == IDLE:
        own.weight = own.flat = own.vigour = own.sink = own.sink_speed = own.twist = own.twist_speed = 0.0
        own.turned = 0.0
        own.arms[0].reaching = own.arms[1].reaching = 0.0
        own.first_level = own.body.level
        own.seen_hips_jumps = nodes[own.body.hips].world_jumps
        put(own.lean, ZERO)
    if not has_feet(own):
        own.liveliness = max(2.0 * own.pace, own.strides[0].clip_speed + own.strides[1].clip_speed)
        put(own.clip_velocity, vec(own.velocity))
        put(own.clip_pace, vec(own.velocity))


@inline
def take_over_body(
    nodes: Nodes,
    near: Nearby,
    own: Row,
    character: Row,
    ragdoll: Row,
    links: Links,
    footings: Footings,
    at: int,
    dt: float,
) -> bool:
    """Gives whether it has a floor to step on."""
    if not has_feet(own):
        if not _find_floor(nodes, near, own, footings, at):
            return False
        _take_feet(nodes, near, own, character, footings, at, dt)
    hips = vec(character.limbs[0].animated.end)
    carried = scaled(sub(to_outer(ride(near.surfaces, own.body.support, hips, dt), hips), hips), 1.0 / dt)
    _take_body(nodes, own, character, ragdoll, links, carried, dt)
    take_over(character)
    fire(character, HIT)
    start_catching(own)
    _keep_swinging(own)
    return True


@inline
def take_from_controller(own: Row, controller: Row) -> None:
    cycle = controller.cycle
    own.sink, own.twist, own.standoff, own.weight = cycle.dip, cycle.twist, controller.radius, 1.0
    put(own.lean, vec(cycle.lean))
