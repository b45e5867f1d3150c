"""Dropping the tracks and keys of a retargeted clip that change nothing that can be seen."""

from dataclasses import replace

import numpy as np

from poseblend.scene.animation.sampling import ROTATION_PATH
from poseblend.scene.assets.clip import Clip, Track
from poseblend.scene.retargeting.rotations import lengths, unit

_TURN, _SHIFT = 1e-3, 2e-4  # The error that is allowed: in radians, and as a share of a translation's range.
_TREMBLE = 4e-4  # Radians.


def thinned(clip: Clip, source: Clip) -> Clip:
    """The keys of `source` all stay. The moving tracks have one timeline, and keep one, which is quickest to play."""
    clip = replace(clip, tracks=tuple(map(_steadied, clip.tracks)))
    moving = [track for track in clip.tracks if len(track.times) > 1]
    if not moving:
        return clip
    times, timelines = moving[0].times, {track.times.tobytes(): track.times for track in source.tracks if track.varies}
    is_own = np.isin(times, np.concatenate([[], *timelines.values()]))
    is_own[[0, -1]] = True
    if is_own.all():
        return clip
    kept = np.flatnonzero(is_own)
    gaps = np.minimum(np.cumsum(is_own), len(kept) - 1) - 1
    before, after = kept[gaps], kept[gaps + 1]
    shares = ((times - times[before]) / (times[after] - times[before]))[:, None]
    is_needed = np.zeros(len(times), bool)
    for track in moving:
        values = track.values
        between = values[before] + shares * (values[after] - values[before])
        if track.path == ROTATION_PATH:
            is_needed |= 2 * lengths(unit(between) - values)[:, 0] > _TURN
        else:
            is_needed |= lengths(between - values)[:, 0] > _SHIFT * np.ptp(values, axis=0).max()
    stays = is_own | np.isin(gaps, gaps[is_needed])
    tracks = (
        replace(each, times=times[stays], values=each.values[stays]) if each in moving else each for each in clip.tracks
    )
    return replace(clip, tracks=tuple(tracks))


def _steadied(track: Track) -> Track:
    """A bone that only trembles with the rounding in its source's file stands still."""
    if track.path == ROTATION_PATH and 2 * np.abs(track.values - track.values[0]).max() < _TREMBLE:
        return replace(track, times=track.times[:1], values=track.values[:1])
    return track
