"""Reading the clip's pose from a ragdoll's bones."""

from poseblend.physics.characters.dynamics import place_limbs
from poseblend.physics.characters.records import FALLEN, WEIGHT, Links, Ragdolls
from poseblend.physics.characters.states import rouse
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import refresh, world_frame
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
from poseblend.scene.maths.vectors import ZERO, add_scaled, distance, progress, put, put_at, scaled, sub, vec

_FASTEST_CLIP = 60.0  # In heights per second. A hips that moves faster was put somewhere else.


@inline
def read_shown(nodes: Nodes, ragdoll: Row) -> None:
    for index in range(ragdoll.count):
        limb = ragdoll.limbs[index]
        put_frame(limb.shown, world_frame(nodes, limb.node))


@inline
def read_targets(nodes: Nodes, ragdoll: Row, links: Links) -> None:
    """The bones must hold the clip's pose, not yet blended."""
    for index in range(ragdoll.count):
        limb = ragdoll.limbs[index]
        position, rotation = world_frame(nodes, limb.node)
        put_frame(limb.target, (position, rotation))
        if index:
            parent = frame(ragdoll.limbs[links[ragdoll.links + index].parent].target)
            put(limb.offset, to_inner(parent, position))
            rotation = multiply(inverse(parent[1]), rotation)
        put_quat(limb.target_relative, normalized(rotation))


@inline
def adopt_shown(nodes: Nodes, ragdoll: Row, links: Links) -> None:
    """Let the simulation go on from the pose that is shown. Its velocities stay."""
    read_shown(nodes, ragdoll)
    for index in range(ragdoll.count):
        link, limb = links[ragdoll.links + index], ragdoll.limbs[index]
        position, rotation = frame(limb.shown)
        put_frame(limb.frame, (position, rotation))
        put_frame(limb.last_good, (position, rotation))
        put(limb.centre, to_outer((position, rotation), vec(link.centre)))
        put_quat(
            limb.relative,
            normalized(multiply(inverse(quat_at(ragdoll.limbs[link.parent].shown, 3)), rotation))
            if index
            else rotation,
        )


@inline
def enter_solver(nodes: Nodes, ragdoll: Row, links: Links) -> None:
    """Start from the clip's pose, which is the one shown. The clip's next pose gives the velocities."""
    adopt_shown(nodes, ragdoll, links)
    read_targets(nodes, ragdoll, links)
    ragdoll.in_solver, ragdoll.fresh = True, not ragdoll.blended  # One that was rising shows no clip's pose.
    for index in range(ragdoll.count):
        put(ragdoll.limbs[index].linear, ZERO)
        put(ragdoll.limbs[index].angular, ZERO)
    ragdoll.seen_jumps, ragdoll.seen_actor_jumps = (
        nodes[ragdoll.limbs[0].node].world_jumps,
        nodes[ragdoll.node].world_jumps,
    )


@inline
def advance_fades(ragdoll: Row, dt: float) -> None:
    ragdoll.fading = ragdoll.shows = False
    for index in range(ragdoll.count):
        limb = ragdoll.limbs[index]
        for control in range(3):
            if limb.fade_duration[control] > 0.0:
                limb.fade_time[control] += dt
                t = progress(limb.fade_time[control], limb.fade_duration[control])
                limb.controls[control] = (1.0 - t) * limb.fade_from[control] + t * limb.fade_to[control]
                if t == 1.0:
                    limb.fade_duration[control] = 0.0
                ragdoll.fading |= t < 1.0
        ragdoll.shows |= limb.controls[WEIGHT] > 0.0


@inline
def _carry_across_jump(ragdoll: Row, links: Links, dt: float) -> None:
    """The clip has jumped. Make as if it had come smoothly, and move the simulation along with it."""
    for index in range(ragdoll.count):
        limb = ragdoll.limbs[index]
        if ragdoll.fresh or ragdoll.state == FALLEN:
            put(limb.clip_linear, vec(ragdoll.pace) if ragdoll.fresh else ZERO)
            put(limb.clip_angular, ZERO)
        link, (position, rotation) = links[ragdoll.links + index], frame(limb.target)
        centre = add_scaled(to_outer((position, rotation), vec(link.centre)), vec(limb.clip_linear), -dt)
        rotation = turned(rotation, scaled(vec(limb.clip_angular), -dt))
        before = to_outer((centre, rotation), scaled(vec(link.centre), -1.0)), rotation
        if index:
            rotation = multiply(inverse(quat_at(ragdoll.limbs[link.parent].earlier, 3)), rotation)
        else:
            put(limb.frame, chain(before, chain(undone(frame(limb.earlier)), frame(limb.frame)))[0])
        put_quat(
            limb.relative,
            normalized(multiply(rotation, multiply(inverse(quat(limb.earlier_relative)), quat(limb.relative)))),
        )
        put_frame(limb.earlier, before)
        put_quat(limb.earlier_relative, rotation)
    place_limbs(ragdoll, links)


@kernel
def follow_clips(nodes: Nodes, ragdolls: Ragdolls, present: Ints, links: Links, dt: float) -> None:
    """Take the pose that animation has just written as the target, and find how it moves."""
    for row in present:
        ragdoll = ragdolls[row]
        hips = ragdoll.limbs[0]
        for index in range(ragdoll.count):
            limb = ragdoll.limbs[index]
            put_frame(limb.earlier, frame(limb.target))
            put_quat(limb.earlier_relative, quat(limb.target_relative))
        read_targets(nodes, ragdoll, links)
        refresh(nodes, ragdoll.node)
        jumps, actor_jumps = nodes[hips.node].world_jumps, nodes[ragdoll.node].world_jumps
        leapt = distance(vec(hips.earlier), vec(hips.target)) > _FASTEST_CLIP * ragdoll.height * dt
        if actor_jumps != ragdoll.seen_actor_jumps:
            ragdoll.stopped = False
            rouse(ragdoll)
            _carry_across_jump(ragdoll, links, dt)
        elif (jumps != ragdoll.seen_jumps or leapt) and (ragdoll.state != FALLEN or ragdoll.fresh):
            _carry_across_jump(ragdoll, links, dt)
        ragdoll.seen_jumps, ragdoll.seen_actor_jumps = jumps, actor_jumps

        for index in range(ragdoll.count):
            limb, centre = ragdoll.limbs[index], vec(links[ragdoll.links + index].centre)
            linear = scaled(sub(to_outer(frame(limb.target), centre), to_outer(frame(limb.earlier), centre)), 1.0 / dt)
            angular = scaled(turn_between(quat_at(limb.earlier, 3), quat_at(limb.target, 3)), 1.0 / dt)
            if ragdoll.fresh:
                put(limb.linear, linear)
                put(limb.angular, angular)
            put_at(limb.clip_gain, 0, ZERO if ragdoll.fresh else sub(linear, vec(limb.clip_linear)))
            put_at(limb.clip_gain, 3, ZERO if ragdoll.fresh else sub(angular, vec(limb.clip_angular)))
            put(limb.clip_linear, linear)
            put(limb.clip_angular, angular)
        ragdoll.fresh = False
