"""Giving bent legs to a figure's bones."""

import math

from poseblend.physics.characters.footing.legs import BentLeg, BentLegs, Carriage, bend_legs, turned_locally
from poseblend.physics.characters.output import put_in_world
from poseblend.scene.animation.shifting import Playing, in_actor_space, is_animated, shift_pose
from poseblend.scene.animation.soles import Tread
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import set_local, world_frame
from poseblend.scene.kernel import Row, always_inline, inline, out_of_line
from poseblend.scene.maths.poses import Frame, chain
from poseblend.scene.maths.quaternions import Quat, about_y, from_turn, inverse, multiply, quat, quat_at, rotate
from poseblend.scene.maths.vectors import X_AXIS, Z_AXIS, cross, dot, smoothstep, vec, vec_at


@always_inline
def can_bend(nodes: Nodes, footing: Row) -> bool:
    """Whether its legs are there, and no other owner has them."""
    free = footing.has_legs and is_animated(nodes[footing.hips])
    for side in range(2 if free else 0):
        leg = footing.legs[side]
        free &= is_animated(nodes[leg.upper]) and is_animated(nodes[leg.lower]) and is_animated(nodes[leg.foot])
    return bool(free)


@always_inline
def _turn_bone(node: Row, rotation: Quat, tick: int) -> None:
    set_local(node, (vec(node.local), rotation, vec_at(node.local, 7)), tick)


@out_of_line
def _lay_toes(nodes: Nodes, footing: Row, leg: Row, foot: Row, found: Quat, wanted: Quat, tick: int) -> None:
    """Bend them up, as far as they would be in the ground. The rotations are the foot's, before and after the IK."""
    toes = multiply(multiply(wanted, inverse(found)), quat_at(nodes[leg.toes].world, 3))
    ahead, normal = rotate(multiply(toes, quat(leg.toes_turn)), Z_AXIS), vec(foot.now.normal)
    sole = multiply(wanted, quat(leg.turn))
    room = min(0.5 * max(foot.room, 0.0) / ((leg.tip - leg.ball) * footing.scale), 1.0)
    pitch = math.atan2(-dot(ahead, normal), dot(ahead, cross(rotate(sole, X_AXIS), normal)))
    excess = pitch - math.asin(room) if room < 1.0 else 0.0
    if excess > 0.0:
        raising = from_turn(rotate(sole, (-excess * (1.0 - smoothstep(4.0 * room - 3.0)), 0.0, 0.0)))
        if nodes[leg.toes].skewed:
            put_in_world(nodes, leg.toes, (world_frame(nodes, leg.toes)[0], multiply(raising, toes)), tick)
        else:
            _turn_bone(nodes[leg.toes], turned_locally(nodes[leg.toes], toes, multiply(raising, toes)), tick)


@always_inline
def _write_leg(nodes: Nodes, footing: Row, side: int, bent: BentLeg, move: Frame, tick: int) -> None:
    leg = footing.legs[side]
    if leg.loose or nodes[leg.foot].skewed:
        put_in_world(nodes, leg.upper, chain(move, bent.limb.hip), tick)
        put_in_world(nodes, leg.lower, chain(move, bent.limb.knee), tick)
        put_in_world(nodes, leg.foot, chain(move, bent.limb.ankle), tick)
    else:
        _turn_bone(nodes[leg.upper], bent.rotations[0], tick)
        _turn_bone(nodes[leg.lower], bent.rotations[1], tick)
        _turn_bone(nodes[leg.foot], bent.rotations[2], tick)
    if leg.toes >= 0 and is_animated(nodes[leg.toes]):
        _lay_toes(nodes, footing, leg, footing.feet[side], bent.found, bent.wanted, tick)


@out_of_line
def _turn_back(nodes: Nodes, spine: int, twist: float, tick: int) -> None:
    place, rotation = world_frame(nodes, spine)
    put_in_world(nodes, spine, (place, multiply(about_y(-twist), rotation)), tick)


@out_of_line
def _shift_figure(nodes: Nodes, footing: Row, playing: Playing, move: Frame, tick: int) -> None:
    shift_pose(nodes, playing, in_actor_space(nodes, footing.node, move), tick)


@always_inline
def write_legs(nodes: Nodes, footing: Row, playing: Playing, bent: BentLegs, tick: int) -> None:
    hips = nodes[footing.hips]
    if not footing.whole:
        _shift_figure(nodes, footing, playing, bent.move, tick)
    elif hips.skewed:
        put_in_world(nodes, footing.hips, bent.hips, tick)
    else:
        set_local(hips, (bent.local_hips[0], bent.local_hips[1], vec_at(hips.local, 7)), tick)
    if bent.twist != 0.0 and footing.spine >= 0 and is_animated(nodes[footing.spine]):
        _turn_back(nodes, footing.spine, bent.twist, tick)
    _write_leg(nodes, footing, 0, bent.legs[0], bent.move, tick)
    _write_leg(nodes, footing, 1, bent.legs[1], bent.move, tick)


@inline
def pose_legs(
    nodes: Nodes, footing: Row, playing: Playing, treads: tuple[Tread, Tread], carriage: Carriage, dt: float, tick: int
) -> None:
    """Of one figure. `treads` are the animated ones, which the nodes must still have."""
    write_legs(nodes, footing, playing, bend_legs(nodes, footing, treads, carriage, dt), tick)
