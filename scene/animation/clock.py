"""The first stage of the pose pipeline: moving clips and fades on."""

import math

from poseblend.scene.animation.records import Layers, Playbacks, first_layer, first_playback, next_layer
from poseblend.scene.kernel import Row, always_inline, inline
from poseblend.scene.maths.poses import NO_FRAME, Frame, chain, frame, put_frame, undone
from poseblend.scene.maths.quaternions import normalized
from poseblend.scene.maths.vectors import clamp, progress, smoothstep

_SHORTEST_LOOP = 1e-6  # Seconds. Anything shorter is a still pose.
_ROUNDING = 1e-9  # Seconds by which a sum of steps can fall short of the time that it stands for.


@inline
def _repeated(step: Frame, count: int) -> Frame:
    total = NO_FRAME
    if count < 0:
        step, count = undone(step), -count
    while count > 0:  # The least integer, which an absurd time comes to, stays negative.
        if count & 1:
            total = chain(total, step)
        step, count = chain(step, step), count >> 1
    return total


@always_inline
def _advance_playback(playback: Row, speed: float, dt: float) -> tuple[bool, bool]:
    """Gives whether it wrapped, and whether it has just ended."""
    playback.fade_time += dt
    time, length = playback.time + dt * speed, playback.end - playback.start
    if playback.loop and length > _SHORTEST_LOOP:
        laps = int(math.floor((time - playback.start + _ROUNDING) / length))  # noqa: RUF046 - Numba needs the cast
        playback.time, playback.ended = max(time - laps * length, playback.start), False
        if laps:
            position, rotation = chain(frame(playback.travel), _repeated(frame(playback.lap), laps))
            put_frame(playback.travel, (position, normalized(rotation)))
        return laps != 0, False
    playback.time = clamp(time, playback.start, playback.end)
    at_start, at_end = time <= playback.start + _ROUNDING, time >= playback.end - _ROUNDING
    # A clip that is stopped where it ended has not started again.
    finished = at_start if playback.speed < 0.0 else at_end or (playback.speed == 0.0 and playback.ended and at_start)
    just_ended = finished and not playback.ended and not playback.loop
    playback.ended = finished
    return False, just_ended


@inline
def _shared_cadence(playbacks: Playbacks, index: int, dt: float) -> float:
    """Strides a second, for a run of gaits from `index` on that keep step. Each has a say as far as it shows."""
    cadence, index = playbacks[index].cadence * playbacks[index].speed, playbacks[index].newer
    while index >= 0 and playbacks[index].in_phase:
        playback = playbacks[index]
        share = smoothstep(progress(playback.fade_time + dt, playback.fade_duration))
        cadence, index = (1.0 - share) * cadence + share * playback.cadence * playback.speed, playback.newer
    return float(cadence)


@always_inline
def advance_player(player: Row, layers: Layers, playbacks: Playbacks, dt: float) -> bool:
    """What is hidden stands still. Gives whether a clip has ended that is to be reported."""
    ended, at = False, first_layer(player, layers)
    while at >= 0:
        layer = layers[at]
        layer.fade_time += dt
        index, cadence = -1 if layer.driven else first_playback(layer, playbacks), 0.0
        while index >= 0:
            playback = playbacks[index]
            if not (cadence and playback.in_phase):
                leads = playback.newer >= 0 and playbacks[playback.newer].in_phase
                cadence = _shared_cadence(playbacks, index, dt) if leads else 0.0
            speed = cadence / playback.cadence if cadence and playback.cadence else playback.speed
            wrapped, just_ended = _advance_playback(playback, speed, dt)
            player.jumped |= wrapped
            layer.just_ended = just_ended and not (layer.exclusive or layer.leaving)
            index = playback.newer
        ended |= layer.just_ended
        at = next_layer(layers, at)
    return ended
