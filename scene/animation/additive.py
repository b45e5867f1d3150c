"""A clip as changes to whatever pose is under it."""

from dataclasses import replace
from typing import Any

import numpy as np

from poseblend.scene.animation.sampling import CUBIC, ROTATION_PATH, SCALE_PATH
from poseblend.scene.assets.clip import PARTS, Clip, Track
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import REST_VALUES
from poseblend.scene.maths.quaternions import inverse, multiply, quat


def changes_of(clip: Clip, start: float) -> Clip:
    """Against its own pose at `start`. A clip that is one still pose counts from the rest pose."""
    moves = any(track.varies for track in clip.tracks)
    reference = clip.sample(start) if moves else clip.rest
    tracks = (replace(track, values=_less(track, reference[track.node, PARTS[track.path]])) for track in clip.tracks)
    return replace(clip, tracks=tuple(tracks), rest=np.tile(REST_VALUES, (len(clip.rest), 1)))


def _less(track: Track, reference: Array) -> Array:
    values: Any = track.values.copy()
    if track.path == ROTATION_PATH:
        return np.column_stack(multiply(inverse(quat(reference)), values.T))
    if track.path == SCALE_PATH:
        return np.asarray(values / np.where(reference == 0, 1.0, reference) + (reference == 0))
    values[slice(1, None, 3) if track.interpolation == CUBIC else slice(None)] -= reference
    return np.asarray(values)
