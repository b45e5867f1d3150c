"""Choosing how a clip goes from one skeleton to another, and making a clip of the result."""

from dataclasses import replace

import numpy as np

from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.anatomy.roles import ESSENTIAL
from poseblend.scene.animation.sampling import LINEAR, ROTATION_PATH
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.clip import PARTS, Clip, Track
from poseblend.scene.assets.derived import on_one_thread
from poseblend.scene.errors import Invalid
from poseblend.scene.kernel import Array
from poseblend.scene.retargeting.balancing import Balanced
from poseblend.scene.retargeting.by_name import ByPairs, Pairs, copied, namesakes
from poseblend.scene.retargeting.by_role import ByRole, ByTable
from poseblend.scene.retargeting.physique import Capsules, Physique, physique_of
from poseblend.scene.retargeting.rig import Keys
from poseblend.scene.retargeting.thinning import thinned

_LONGEST_GAP, _SHORTEST_GAP = 1 / 59, 1 / 250  # Seconds between keys; the second is on average.
_MOST_KEYS = 200_000  # In one track.
_FRAMES_AT_ONCE = 1500  # That bounds the memory which a long capture takes.
_OVERLAP = 120  # Frames to either side of those, for easing.
_SHARED = 0.8  # The share of the smaller skeleton's bones that must have namesakes.
_STILL = 1e-6  # Of a key's size. A track that changes by less is one key.


@on_one_thread()
def retarget(clip: Clip, source: Asset, target: Asset, capsules: Capsules = (), masses: tuple[float, ...] = ()) -> Clip:
    """The clip of `source` as one for `target`. Both must be upright, and with `capsules` both must be humanoids."""
    pairs = namesakes(source, target)
    if pairs and not capsules and (same := copied(clip, source, target, pairs)):
        return same
    fitted = _balanced(clip, source, Physique(target, capsules), capsules, masses) if capsules else None
    method, times = fitted or _method(clip, source, target, pairs), _key_times(clip)
    pieces = []
    for start in range(0, len(times), _FRAMES_AT_ONCE):
        lead = min(start, _OVERLAP)
        keys = method.keys(times[start - lead : start + _FRAMES_AT_ONCE + _OVERLAP])
        pieces.append({track: values[lead : lead + _FRAMES_AT_ONCE] for track, values in keys.items()})
    return clip_of(clip, target, times, pieces)


def clip_of(clip: Clip, target: Asset, times: Array, pieces: list[Keys]) -> Clip:
    """`clip` with other tracks. The pieces follow one another, and have a key for each of the times."""
    rest, tracks = figure_of(target).skeleton.local_rest, []
    for node, path in pieces[0]:
        values = np.concatenate([piece[node, path] for piece in pieces])
        if path == ROTATION_PATH:
            values[1:] *= np.cumprod(np.where((values[1:] * values[:-1]).sum(axis=1) < 0, -1.0, 1.0))[:, None]
        if np.ptp(values, axis=0).max() > _STILL * np.abs(values).max():
            tracks.append(Track(node, path, LINEAR, times, values))
        elif not np.allclose(values[0], rest[node, PARTS[path]], rtol=_STILL, atol=0):
            tracks.append(Track(node, path, LINEAR, times[:1], values[:1]))
    if not all(np.isfinite(track.values).all() for track in tracks):
        raise Invalid("cannot_retarget", "One of the two skeletons has limbs of no length. Export it again.")
    return thinned(replace(clip, tracks=tuple(tracks), rest=rest), clip)


def _balanced(clip: Clip, source: Asset, target: Physique, capsules: Capsules, masses: tuple[float, ...]) -> Balanced:
    return Balanced(ByRole(physique_of(source), target, clip, floor=0.0), target, capsules, masses)


def _method(clip: Clip, source: Asset, target: Asset, pairs: Pairs) -> ByPairs | ByRole | ByTable:
    figures = figure_of(source), figure_of(target)
    if all(figure.humanoid for figure in figures):
        theirs, ours = physique_of(source), physique_of(target)
        is_avatar = target.model.has_mesh and figures[1].skeleton.local_rest is target.skeleton.rest
        if is_avatar and all(each.sources["hips"] == "file" for each in figures):
            return ByTable(theirs, ours, clip)
        if (ours.bones.keys(), len(ours.map.nodes)) == (theirs.bones.keys(), len(theirs.map.nodes)):
            alike = {own: theirs.bones[part] for part, own in ours.bones.items()}
            alike |= zip(ours.map.spine + ours.map.neck, theirs.map.spine + theirs.map.neck, strict=True)
            others = {own: node for own, node in pairs.items() if node not in alike.values()}
            method = ByPairs(*figures, others | alike, clip, (theirs.rig.alignment, ours.rig.alignment))
            if method.is_copy:
                return method
        return ByRole(theirs, ours, clip)
    bones = [figure.skeleton.candidates for figure in figures]
    shared = sum(own in bones[1] and node in bones[0] for own, node in pairs.items())
    if all(figure.roles for figure in figures) and shared >= _SHARED * min(map(len, bones)):
        return ByPairs(*figures, pairs, clip)
    lacks = [
        f"{who} has no {', '.join(role for role in ESSENTIAL if role not in figure.roles)}"
        for who, figure in zip(("the clip's skeleton", "the actor's skeleton"), figures, strict=True)
        if not figure.humanoid
    ]
    raise Invalid(
        "cannot_retarget",
        f"A clip goes only between two humanoids, or two skeletons with the same bone names. These have {shared} names "
        f"in common, and {' and '.join(lacks)}. If both are people, give those roles when you load the file.",
    )


def _key_times(clip: Clip) -> Array:
    """The clip's own, with more between those that are far apart."""
    timelines = {track.times.tobytes(): track.times for track in clip.tracks if track.varies}
    keys = np.unique(np.concatenate([[0.0, clip.duration], *timelines.values()]).clip(0.0, clip.duration))
    if len(keys) > 2 + clip.duration / _SHORTEST_GAP or len(keys) + clip.duration / _LONGEST_GAP > _MOST_KEYS:
        return np.linspace(0.0, clip.duration, min(2 + int(clip.duration / _SHORTEST_GAP / 2), _MOST_KEYS))
    places = np.concatenate([[0], np.cumsum(1 + np.diff(keys) // _LONGEST_GAP)])
    return np.asarray(np.interp(np.arange(places[-1] + 1), places, keys))
