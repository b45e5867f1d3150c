"""The kernels that move players on and write their poses."""

import math
from typing import Annotated

import numpy as np

from poseblend.scene.animation.sampling import keyed_paths, sample
from poseblend.scene.graph.ownership import intended, submit
from poseblend.scene.graph.records import ANIMATION, MOST_CROSSFADES, Intents, Nodes
from poseblend.scene.graph.world import mark_jump, set_local
from poseblend.scene.kernel import Array, Floats, Floats2, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import NO_FRAME, Frame, Pose, chain, frame, mix, pose, put_frame, put_pose, undone
from poseblend.scene.maths.quaternions import from_turn, inverse, multiply, normalized
from poseblend.scene.maths.vectors import clamp, progress, scaled, smoothstep
from poseblend.scene.storage.table import record

PLAYER = record(
    held=bool,  # Its time stands still.
    jumped=bool,  # Its next pose does not follow from its last.
    keeps_unkeyed=bool,  # Parts that the clip does not key stay as they are, instead of going to rest.
    node=int,
    oldest=int,
    newest=int,
    bindings=int,  # Where its bindings start in the pool,
    size=int,  # and how many they are.
    space=7,  # The frame, in the actor's space, that the carried nodes are local to,
    space_scale=float,  # and its scale.
)

# One clip of a player. Newer layers fade in over older ones.
LAYER = record(
    loop=bool,
    ended=bool,
    begun=bool,  # Its fade has been shown,
    arc=np.uint8,  # and keeps to this one of each node's `arcs`.
    newer=int,
    data=int,
    time=float,
    speed=float,
    start=float,
    end=float,
    fade_time=float,
    fade_duration=float,
    travel=7,  # The root motion so far.
    lap=7,  # What each loop adds to that.
)

# Ties a node of a clip to a row. A player's bindings go by row, since memory is fastest when read in order.
BINDING = np.dtype([("row", np.int32), ("index", np.int32), ("carried", np.bool_)], align=True)

Bindings = Annotated[Array, BINDING]
Players = Annotated[Array, PLAYER]
Layers = Annotated[Array, LAYER]


@inline
def _repeated(step: Frame, count: int) -> Frame:
    total = NO_FRAME
    if count < 0:
        step, count = undone(step), -count
    while count:
        if count & 1:
            total = chain(total, step)
        step, count = chain(step, step), count >> 1
    return total


@inline
def _advance(layer: Row, dt: float) -> tuple[bool, bool]:
    """Gives whether the layer wrapped, and whether it has just ended."""
    layer.fade_time += dt
    time, length = layer.time + dt * layer.speed, layer.end - layer.start
    if layer.loop and length > 1e-6:
        laps = int(math.floor((time - layer.start + 1e-9) / length))  # noqa: RUF046 - Numba needs the cast
        layer.time = max(time - laps * length, layer.start)
        if laps:
            position, rotation = chain(frame(layer.travel), _repeated(frame(layer.lap), laps))
            put_frame(layer.travel, (position, normalized(rotation)))
        return laps != 0, False
    layer.time = clamp(time, layer.start, layer.end)
    at_end = time >= layer.end - 1e-9 if layer.speed >= 0.0 else time <= layer.start + 1e-9
    just_ended = at_end and not layer.ended and not layer.loop
    layer.ended = at_end
    return False, just_ended


@inline
def _sample_layer(player: Row, layer: Row, data: Floats, bindings: Bindings, out: Floats2) -> None:
    sample(data, layer.data, layer.time, out)
    if frame(layer.travel) == NO_FRAME:
        return
    space = frame(player.space)
    position, rotation = chain(undone(space), chain(frame(layer.travel), space))
    travel = scaled(position, 1.0 / player.space_scale), rotation
    for at in range(len(bindings)):
        if bindings[at].carried:
            put_frame(out[bindings[at].index], chain(travel, frame(out[bindings[at].index])))


@inline
def _first_heard(player: Row, layers: Layers) -> int:
    """The newest layer that has fully faded in, under which nothing shows."""
    first = index = player.oldest
    while index >= 0:
        if progress(layers[index].fade_time, layers[index].fade_duration) == 1.0:
            first = index
        index = layers[index].newer
    return int(first)


@inline
def _crossfade(node: Row, layer: Row, old: Pose, new: Pose, share: float) -> Pose:
    """It sets out on the shortest arc and keeps to that side, or a bone would snap round as the gap passed 180°."""
    # The side is remembered as the turn's largest component and its sign, which cannot change within a step.
    slot, gap = layer.arc % MOST_CROSSFADES, multiply(inverse(old[1]), new[1])
    side = int(node.arcs[slot]) if layer.begun else 3
    if (gap[side & 3] < 0.0) != (side >= 4):
        gap = -gap[0], -gap[1], -gap[2], -gap[3]
    largest = 3
    for part in range(3):
        largest = part if abs(gap[part]) > abs(gap[largest]) else largest
    node.arcs[slot] = largest + (4 if gap[largest] < 0.0 else 0)
    x, y, z, w = gap
    position, rotation, scale = mix(old, new, share)
    if w < 0.0:
        sine = math.sqrt(x * x + y * y + z * z)
        rotation = multiply(old[1], from_turn(scaled((x, y, z), 2.0 * share * math.atan2(sine, w) / max(sine, 1e-9))))
    return position, rotation, scale


@inline
def _write(
    nodes: Nodes,
    intents: Intents,
    player: Row,
    layers: Layers,
    data: Floats,
    bindings: Bindings,
    poses: Floats2,
    spare: Floats2,
    tick: int,
) -> None:
    first = _first_heard(player, layers)
    _sample_layer(player, layers[first], data, bindings, poses)
    newer = layers[first].newer
    while newer >= 0:
        layer = layers[newer]
        _sample_layer(player, layer, data, bindings, spare)
        share = smoothstep(progress(layer.fade_time, layer.fade_duration))
        for faded in range(len(bindings)):
            old, new = poses[bindings[faded].index], spare[bindings[faded].index]
            put_pose(old, _crossfade(nodes[bindings[faded].row], layer, pose(old), pose(new), share))
        layer.begun = True
        newer = layer.newer

    for at in range(len(bindings)):
        row, index = int(bindings[at].row), int(bindings[at].index)
        node, value = nodes[row], pose(poses[index])
        if node.in_ragdoll or (node.authority == ANIMATION and node.intent < 0 and not player.keeps_unkeyed):
            set_local(node, value, tick)
        else:
            keyed, each = 0, first
            while each >= 0:
                keyed, each = keyed | keyed_paths(data, layers[each].data, index), layers[each].newer
            if keyed == 0 and node.authority != ANIMATION:
                continue
            if player.keeps_unkeyed:
                kept = intended(nodes, intents, row)
                value = (
                    value[0] if keyed & 1 else kept[0],
                    value[1] if keyed & 2 else kept[1],
                    value[2] if keyed & 4 else kept[2],
                )
            submit(nodes, intents, row, ANIMATION, value, tick)
        if player.jumped:
            mark_jump(node)
    player.jumped = False


@kernel
def advance_players(
    nodes: Nodes,
    intents: Intents,
    players: Players,
    layers: Layers,
    data: Floats,
    bindings: Bindings,
    dt: float,
    poses: Floats2,
    spare: Floats2,
    tick: int,
    ended: Ints,
) -> int:
    """Move each player on by `dt` and write its pose. Lists in `ended` those whose clip ended, and counts them."""
    count = 0
    for row in range(len(players)):
        player = players[row]
        if not player.alive:
            continue
        index = np.int64(-1) if player.held else _first_heard(player, layers)
        while index >= 0:
            wrapped, just_ended = _advance(layers[index], dt)
            player.jumped |= wrapped
            if just_ended and index == player.newest:
                ended[count] = row
                count += 1
            index = layers[index].newer
        _write(nodes, intents, player, layers, data, bindings[player.bindings :][: player.size], poses, spare, tick)
    return count
