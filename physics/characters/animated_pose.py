"""Reading the animated pose from a character's bones, and how it moves."""

from poseblend.physics.articulation.kinematics import place_limbs
from poseblend.physics.articulation.records import Links, Ragdolls
from poseblend.physics.characters.records import Characters
from poseblend.physics.characters.states import FALLEN
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import refresh, refresh_below, world_frame
from poseblend.scene.kernel import Ints, Row, inline, kernel
from poseblend.scene.maths.poses import chain, frame, put_frame, to_inner, to_outer, undone
from poseblend.scene.maths.quaternions import (
    inverse,
    multiply,
    normalized,
    put_quat,
    quat,
    quat_at,
    turn_between,
    turned,
)
from poseblend.scene.maths.vectors import ZERO, add_scaled, distance, length, put, scaled, sub, vec, vec_at

_FASTEST_CLIP = 60.0  # In heights per second. Hips that move faster were put somewhere else.
_HIDDEN_SCALE = 1e-4  # Of the hips' scale. Clips hide a bone by scaling it to nothing.


@inline
def read_shown(nodes: Nodes, character: Row) -> None:
    for index in range(character.count):
        limb = character.limbs[index]
        put_frame(limb.shown, world_frame(nodes, limb.node))


@inline
def read_animated(nodes: Nodes, character: Row, ragdoll: Row, links: Links) -> None:
    """The bones must hold the animated pose, not yet blended. The ragdoll's joints go where that has them."""
    hips = nodes[character.activation.hips]
    for index in range(character.count):
        limb = character.limbs[index]
        above = links[ragdoll.links + index].parent
        refresh_below(nodes, character.limbs[above].node if index else -1, limb.node)
        position, rotation = frame(nodes[limb.node].world)
        put_frame(limb.animated.end, (position, rotation))
        if index:
            parent = frame(character.limbs[above].animated.end)
            size, hips_size = length(vec_at(nodes[limb.node].world, 7)), length(vec_at(hips.world, 7))
            ragdoll.limbs[index].hidden = size < _HIDDEN_SCALE * hips_size
            put(ragdoll.limbs[index].offset, to_inner(parent, position))
            rotation = multiply(inverse(parent[1]), rotation)
        put_quat(limb.animated.end_relative, normalized(rotation))


@inline
def _carry_across_jump(character: Row, ragdoll: Row, links: Links, dt: float) -> None:
    """The animation has jumped. Make as if it had come smoothly, and move the simulation along with it."""
    fresh = character.tracking.fresh
    for index in range(character.count):
        link, limb, animated = links[ragdoll.links + index], ragdoll.limbs[index], character.limbs[index].animated
        if fresh or character.state == FALLEN:
            put(animated.linear, vec(character.activation.velocity) if fresh else ZERO)
            put(animated.angular, ZERO)
        centre = add_scaled(to_outer(frame(animated.end), vec(link.centre)), vec(animated.linear), -dt)
        rotation = turned(quat_at(animated.end, 3), scaled(vec(animated.angular), -dt))
        before = to_outer((centre, rotation), scaled(vec(link.centre), -1.0)), rotation
        if index:
            rotation = multiply(inverse(quat_at(character.limbs[link.parent].animated.start, 3)), rotation)
        else:
            put(limb.frame, chain(before, chain(undone(frame(animated.start)), frame(limb.frame)))[0])
        deviation = multiply(inverse(quat(animated.start_relative)), quat(limb.relative))
        put_quat(limb.relative, normalized(multiply(rotation, deviation)))
        put_frame(animated.start, before)
        put_quat(animated.start_relative, rotation)
    place_limbs(ragdoll, links)


@inline
def _measure_velocities(character: Row, ragdoll: Row, links: Links, dt: float) -> None:
    fresh = character.tracking.fresh
    for index in range(character.count):
        animated, centre = character.limbs[index].animated, vec(links[ragdoll.links + index].centre)
        start, end = frame(animated.start), frame(animated.end)
        linear = scaled(sub(to_outer(end, centre), to_outer(start, centre)), 1.0 / dt)
        angular = scaled(turn_between(start[1], end[1]), 1.0 / dt)
        if fresh:
            put(ragdoll.limbs[index].linear, linear)
            put(ragdoll.limbs[index].angular, angular)
        put(animated.linear_change, ZERO if fresh else sub(linear, vec(animated.linear)))
        put(animated.angular_change, ZERO if fresh else sub(angular, vec(animated.angular)))
        put(animated.linear, linear)
        put(animated.angular, angular)


@kernel
def track_animation(
    nodes: Nodes, characters: Characters, ragdolls: Ragdolls, present: Ints, links: Links, dt: float
) -> None:
    """Take in the pose that animation has just written."""
    for row in present:
        character, ragdoll = characters[row], ragdolls[row]
        tracking, hips = character.tracking, character.limbs[0].animated
        for index in range(character.count):
            animated = character.limbs[index].animated
            put_frame(animated.start, frame(animated.end))
            put_quat(animated.start_relative, quat(animated.end_relative))
        read_animated(nodes, character, ragdoll, links)
        refresh(nodes, character.node)
        jumps, actor_jumps = nodes[character.activation.hips].world_jumps, nodes[character.node].world_jumps
        teleported = actor_jumps != tracking.seen_actor_jumps
        leapt = distance(vec(hips.start), vec(hips.end)) > _FASTEST_CLIP * character.height * dt
        if teleported:
            ragdoll.stopped = ragdoll.resting = False
        if teleported or ((jumps != tracking.seen_jumps or leapt) and (character.state != FALLEN or tracking.fresh)):
            _carry_across_jump(character, ragdoll, links, dt)
        _measure_velocities(character, ragdoll, links, dt)
        tracking.fresh, tracking.seen_jumps, tracking.seen_actor_jumps = False, jumps, actor_jumps
