"""The kernel that plays buffered poses back."""

import math
from typing import Annotated

from poseblend.scene.animation.sampling import find_key, hermite
from poseblend.scene.graph.ownership import intended, is_heard, submit
from poseblend.scene.graph.records import NETWORK, Intents, Nodes
from poseblend.scene.graph.world import mark_jump
from poseblend.scene.kernel import Array, Floats, Row, inline, kernel
from poseblend.scene.maths.poses import Frame, frame, put_frame
from poseblend.scene.maths.quaternions import quat_at, slerp, turn_between, turned
from poseblend.scene.maths.vectors import (
    ZERO,
    Vec,
    add,
    add_scaled,
    capped,
    length,
    lerp,
    put,
    scaled,
    sub,
    vec,
    vec_at,
)
from poseblend.scene.storage.table import record

SAMPLE_SIZE = 8  # Time, position, rotation.
_CORRECTION_SECONDS = 0.06  # The time constant with which a wrong guess is taken back.

BUFFER = record(
    playing=bool,
    revised=bool,  # Poses came in since the last step.
    node=int,
    data=int,
    samples=int,
    delay=float,
    extrapolation=float,
    origin=7,  # The node's pose when the buffer was made, which stands in for a part that no pose has given yet.
    shown=7,
    position_error=3,
    rotation_error=3,
)
Buffers = Annotated[Array, BUFFER]


@inline
def _slope(data: Floats, at: int) -> Vec:
    """The mean velocity from the sample at `at` to the next."""
    return scaled(
        sub(vec_at(data, at + SAMPLE_SIZE + 1), vec_at(data, at + 1)), 1.0 / (data[at + SAMPLE_SIZE] - data[at])
    )


@inline
def _velocity(buffer: Row, data: Floats, key: int) -> Vec:
    """That of a parabola through the neighbours, held down so that a stop is not overshot."""
    at = buffer.data + SAMPLE_SIZE * key
    if buffer.samples < 2:
        return ZERO
    if key == 0 or key == buffer.samples - 1:
        return _slope(data, at if key == 0 else at - SAMPLE_SIZE)
    before, after = _slope(data, at - SAMPLE_SIZE), _slope(data, at)
    share = (data[at] - data[at - SAMPLE_SIZE]) / (data[at + SAMPLE_SIZE] - data[at - SAMPLE_SIZE])
    return capped(lerp(before, after, share), 3.0 * min(length(before), length(after)))


@inline
def _pose_at(buffer: Row, data: Floats, time: float) -> Frame:
    key = find_key(data, buffer.data, SAMPLE_SIZE, buffer.samples, time)
    at = buffer.data + SAMPLE_SIZE * key
    position, rotation, past = vec_at(data, at + 1), quat_at(data, at + 4), time - data[at]
    if past <= 0.0 or buffer.samples < 2:
        return position, rotation
    if key == buffer.samples - 1:
        past = min(past, buffer.extrapolation)
        turn = turn_between(quat_at(data, at - SAMPLE_SIZE + 4), rotation)
        share = past / (data[at] - data[at - SAMPLE_SIZE])
        return add_scaled(position, _velocity(buffer, data, key), past), turned(rotation, scaled(turn, share))
    span = data[at + SAMPLE_SIZE] - data[at]
    t, end = past / span, vec_at(data, at + SAMPLE_SIZE + 1)
    leaving, arriving = scaled(_velocity(buffer, data, key), span), scaled(_velocity(buffer, data, key + 1), span)
    position = (
        hermite(position[0], leaving[0], end[0], arriving[0], t),
        hermite(position[1], leaving[1], end[1], arriving[1], t),
        hermite(position[2], leaving[2], end[2], arriving[2], t),
    )
    return position, slerp(rotation, quat_at(data, at + SAMPLE_SIZE + 4), t)


@kernel
def play_buffers(
    nodes: Nodes, intents: Intents, buffers: Buffers, data: Floats, dt: float, time: float, tick: int
) -> None:
    decay = math.exp(-dt / _CORRECTION_SECONDS)
    for index in range(len(buffers)):
        buffer = buffers[index]
        if not buffer.alive or buffer.samples == 0:
            continue
        if not is_heard(nodes, buffer.node, NETWORK):
            buffer.playing = False
            continue
        if not buffer.playing:
            put(buffer.position_error, ZERO)
            put(buffer.rotation_error, ZERO)
            mark_jump(nodes[buffer.node])
        elif buffer.revised:  # New poses can change the past. Go on from what was shown, and close the gap.
            shown, known = frame(buffer.shown), _pose_at(buffer, data, time - dt - buffer.delay)
            put(buffer.position_error, sub(shown[0], known[0]))
            put(buffer.rotation_error, turn_between(known[1], shown[1]))
        put(buffer.position_error, scaled(vec(buffer.position_error), decay))
        put(buffer.rotation_error, scaled(vec(buffer.rotation_error), decay))
        position, rotation = _pose_at(buffer, data, time - buffer.delay)
        position, rotation = add(position, vec(buffer.position_error)), turned(rotation, vec(buffer.rotation_error))
        put_frame(buffer.shown, (position, rotation))
        buffer.playing, buffer.revised = True, False
        submit(
            nodes, intents, buffer.node, NETWORK, (position, rotation, intended(nodes, intents, buffer.node)[2]), tick
        )
