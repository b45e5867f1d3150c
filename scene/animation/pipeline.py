"""The pose pipeline: advance, sample, blend, root travel, write.

A player goes through all the stages before the next one starts, so that its pose stays in the processor's cache.
"""

from typing import NamedTuple

from poseblend.scene.animation.aiming import keep_aim
from poseblend.scene.animation.blending import add_changes, crossfade, crossfade_root, mix_gaits
from poseblend.scene.animation.clock import advance_player
from poseblend.scene.animation.facing import facing_of
from poseblend.scene.animation.records import (
    Bindings,
    Layers,
    Playbacks,
    Players,
    faded_in,
    first_layer,
    first_playback,
    next_layer,
    weight_of,
)
from poseblend.scene.animation.root_travel import carry, correction, gather_roots, root_of, survey_travel
from poseblend.scene.animation.sampling import sample
from poseblend.scene.animation.writing import write_pose
from poseblend.scene.graph.records import Intents, Nodes
from poseblend.scene.kernel import Floats, Floats2, Ints, Row, always_inline, inline, kernel
from poseblend.scene.maths.poses import NO_FRAME, Frame, chain, frame, undone
from poseblend.scene.maths.quaternions import NO_TURN, inverse, multiply, normalized
from poseblend.scene.maths.vectors import add, put, sub


class _Job(NamedTuple):
    """What the stages need of one player."""

    player: Row
    bindings: Bindings
    root_path: Bindings
    space: Frame  # The travel of its topmost playback. Poses are blended in this space.
    tracks_root: bool  # Its playbacks disagree on where the root is going.
    ahead: Nodes  # Those to prefetch while it samples. An actor's are in one run.


@always_inline
def _sample(job: _Job, playback: Row, data: Floats, out: Floats2) -> Frame:
    """Fill `out` with a playback's pose in the job's space, and give its root."""
    sample(data, playback.data, playback.time, out, job.ahead)
    if not job.tracks_root:
        return NO_FRAME
    carry(job.player, job.bindings, chain(undone(job.space), frame(playback.travel)), out)
    root = root_of(out, job.root_path)
    put(playback.root, root[0])
    return root


@inline
def _fade_over(
    nodes: Nodes, job: _Job, fading: Row, share: float, poses: Floats2, root: Frame, other: Floats2, other_root: Frame
) -> Frame:
    crossfade(nodes, job.bindings, fading, share, poses, other, poses[0, :0])
    root = crossfade_root(fading, share, root, other_root)
    fading.begun = True
    return root


@inline
def _blend_gaits(job: _Job, first: Row, run: Row, data: Floats, out: Floats2, clip_pose: Floats2) -> Frame:
    """Each is held over the node before they are mixed, so their roots need no following."""
    sample(data, first.data, first.time, out, job.ahead)
    carry(job.player, job.bindings, chain(undone(job.space), frame(first.travel)), out)
    if 0.0 < faded_in(run) < 1.0:
        sample(data, run.data, run.time, clip_pose, job.ahead[:0])
        carry(job.player, job.bindings, chain(undone(job.space), frame(run.travel)), clip_pose)
        mix_gaits(job.bindings, faded_in(run), out, clip_pose)
    return root_of(out, job.root_path) if job.tracks_root else NO_FRAME


@always_inline
def _blend_layer(
    nodes: Nodes, job: _Job, layer: Row, playbacks: Playbacks, data: Floats, out: Floats2, clip_pose: Floats2
) -> Frame:
    """Fill `out` with a layer's pose: each playback fades in over the older ones."""
    playback = playbacks[first_playback(layer, playbacks)]
    if layer.driven:
        return _blend_gaits(job, playback, playbacks[layer.newest], data, out, clip_pose)
    root = _sample(job, playback, data, out)
    while playback.newer >= 0:
        playback = playbacks[playback.newer]
        own_root = _sample(job, playback, data, clip_pose)
        root = _fade_over(nodes, job, playback, faded_in(playback), out, root, clip_pose, own_root)
    return root


@inline
def _lay_over(
    nodes: Nodes,
    job: _Job,
    base: Row,
    layer: Row,
    playbacks: Playbacks,
    data: Floats,
    poses: Floats2,
    root: Frame,
    other: Floats2,
) -> Frame:
    """Put a named layer's pose over `poses`. The root may turn and bob with it, but stays over the same place."""
    playback = playbacks[layer.newest]
    mask, before = data[max(playback.mask, 0) : len(data) if playback.mask >= 0 else 0], root_of(poses, job.root_path)
    layer.begun &= not job.player.jumped
    if playback.additive:
        add_changes(job.bindings, weight_of(layer), poses, other, mask)
    else:
        crossfade(nodes, job.bindings, layer, weight_of(layer), poses, other, mask)
    if playback.aim >= 0:
        heading, forward = facing_of(base, playbacks)
        facing = multiply(inverse(job.space[1]), heading), forward
        keep_aim(data[playback.aim :], weight_of(layer), poses, facing, other, facing_of(layer, playbacks)[1])
    layer.begun = True
    after = root_of(poses, job.root_path)
    x, y, z = sub(after[0], before[0])
    if playback.anchors:
        carry(job.player, job.bindings, ((-x, 0.0, -z), NO_TURN), poses)
        x = z = 0.0
    return add(root[0], (x, y, z)), multiply(multiply(after[1], inverse(before[1])), root[1])


@kernel
def run_players(
    nodes: Nodes,
    intents: Intents,
    players: Players,
    layers: Layers,
    playbacks: Playbacks,
    data: Floats,
    bindings: Bindings,
    pose: Floats2,
    layer_pose: Floats2,
    clip_pose: Floats2,
    dt: float,
    tick: int,
    ended: Ints,
) -> int:
    """Put each player's local pose on its nodes. The players use the three pose buffers in turn.

    Lists in `ended` the players whose clip ended, and counts them.
    """
    count = 0
    for row in range(len(players)):
        player = players[row]
        if not player.alive:
            continue
        if not player.paused and advance_player(player, layers, playbacks, dt):
            ended[count] = row
            count += 1

        lowest, own = first_layer(player, layers), bindings[player.bindings :]
        travel, travels_differ, as_velocities = survey_travel(layers, playbacks, lowest)
        root_path = own[player.size : player.size + player.root_depth]
        ahead = nodes[own[0].row if player.size else 0 :][: player.size]
        job = _Job(player, own[: player.size], root_path, travel, travels_differ or as_velocities, ahead)

        root = _blend_layer(nodes, job, layers[lowest], playbacks, data, pose, clip_pose)
        covered, at = 1.0 if layers[lowest].exclusive else 0.0, next_layer(layers, lowest)
        while at >= 0:
            layer, weight = layers[at], weight_of(layers[at])
            if weight > 0.0:
                own_job = _Job(player, job.bindings, root_path, travel, job.tracks_root and not layer.named, nodes[:0])
                own_root = _blend_layer(nodes, own_job, layer, playbacks, data, layer_pose, clip_pose)
                if layer.named:
                    root = _lay_over(nodes, job, layers[lowest], layer, playbacks, data, pose, root, layer_pose)
                else:
                    root = _fade_over(nodes, job, layer, weight, pose, root, layer_pose, own_root)
            covered, at = max(covered, weight * layer.exclusive), next_layer(layers, at)

        if as_velocities:
            gather_roots(layers, playbacks, lowest, travel, root[0])
        if job.tracks_root:
            position, rotation = chain(travel, correction(root_of(pose, root_path), root))
            travel = position, normalized(rotation)
        carry(player, job.bindings, travel, pose)

        write_pose(nodes, intents, player, layers[lowest], playbacks, data, job.bindings, pose, covered, tick)
    return count
