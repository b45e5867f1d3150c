"""Sampling a packed clip.

A packed clip is: the counts of nodes and tracks; for each node, a bit per path that the clip keys; each
node's pose where no track moves it; a header per track; then times and values.

Most tracks are linear rotations with the same times. Those are **bundled** in fours, which are sampled as one. A
bundle's values are its nodes, and then for each key the X of all four, their Y, their Z and their W.
"""

from poseblend.scene.compiler import CACHE_LINE, prefetch
from poseblend.scene.kernel import Array, Floats, Floats2, always_inline, inline, kernel
from poseblend.scene.lanes import every, lane, lanes_at
from poseblend.scene.maths.composing import copy_pose
from poseblend.scene.maths.indices import offset
from poseblend.scene.maths.quaternions import Quat, are_near, near_slerp, normalized, put_quat_at, quat_at, slerp
from poseblend.scene.maths.vectors import lerp, put_at, vec_at

TRANSLATION_PATH, ROTATION_PATH, SCALE_PATH = range(3)
STEP, LINEAR, CUBIC, BUNDLED = range(4)
BUNDLE = 4  # Tracks.
TRACK_SIZE = 6  # Node, path, interpolation, where its times start, key count, where its values start.


@inline
def keyed_paths(data: Floats, clip: int, node: int) -> int:
    return int(data[clip + 2 + node])


@inline
def find_key(data: Floats, first: int, stride: int, count: int, value: float) -> int:
    """The last of `count` sorted numbers that is at most `value`, or 0."""
    low, high = 0, count
    while high - low > 1:
        middle = (low + high) >> 1
        if data[first + middle * stride] <= value:
            low = middle
        else:
            high = middle
    return low


@inline
def hermite(start: float, start_slope: float, end: float, end_slope: float, t: float) -> float:
    """Slopes are per whole span."""
    rise = end - start
    return start + t * (
        start_slope + t * (3 * rise - 2 * start_slope - end_slope + t * (start_slope + end_slope - 2 * rise))
    )


@always_inline
def _sample_bundle(data: Floats, nodes: int, first: int, second: int, t: float, out: Floats2) -> None:
    """`nodes`, `first` and `second` are where its nodes and its two keys start."""
    a, b = _bundled(data, first), _bundled(data, second)
    if every(are_near(a, b)):
        rotations = near_slerp(a, b, t)
        for index in range(BUNDLE):
            put_quat_at(out[offset(int(data[nodes + index]))], 3, lane(rotations, index))
    else:
        for index in range(BUNDLE):
            put_quat_at(out[offset(int(data[nodes + index]))], 3, slerp(lane(a, index), lane(b, index), t))


@always_inline
def _bundled(data: Floats, key: int) -> Quat:
    return (
        lanes_at(data, key, BUNDLE),
        lanes_at(data, key + BUNDLE, BUNDLE),
        lanes_at(data, key + 2 * BUNDLE, BUNDLE),
        lanes_at(data, key + 3 * BUNDLE, BUNDLE),
    )


@always_inline
def _fetch_part(rows: Array, part: int, size: int) -> None:
    for row in range(part * size, min((part + 1) * size, len(rows))):
        prefetch(rows[offset(row)], 0, CACHE_LINE)


@inline
def sample(data: Floats, clip: int, time: float, out: Floats2, ahead: Array) -> None:
    """Fill the first rows of `out` with the local poses of the clip that starts at `data[clip]`.

    Meanwhile it prefetches the first line of each row of `ahead`, a few for each track, since all at once would stall.
    """
    clip = offset(clip)
    nodes, tracks = offset(int(data[clip])), offset(int(data[clip + 1]))
    base, at_once = clip + 2 + nodes, len(ahead) // (tracks + 1) + 1
    _fetch_part(ahead, 0, at_once)
    for node in range(nodes):
        copy_pose(data, base + 10 * node, out[node])
    timeline, key, following, span, t = -1, 0, 0, 0.0, 0.0
    for track in range(tracks):
        _fetch_part(ahead, track + 1, at_once)
        header = offset(base + 10 * nodes + TRACK_SIZE * track)
        if clip + int(data[header + 3]) != timeline:
            timeline, count = clip + int(data[header + 3]), int(data[header + 4])
            key = find_key(data, timeline, 1, count, time)
            following = min(key + 1, count - 1)
            span = data[timeline + following] - data[timeline + key]
            t = max(time - data[timeline + key], 0.0) / span if span > 0.0 else 0.0
        values = offset(clip + int(data[header + 5]))
        if data[header + 2] == BUNDLED:
            keys = values + BUNDLE
            _sample_bundle(data, values, keys + 4 * BUNDLE * key, keys + 4 * BUNDLE * following, t, out)
            continue
        pose, path = out[offset(int(data[header]))], int(data[header + 1])
        place = 0 if path == TRANSLATION_PATH else 3 if path == ROTATION_PATH else 7
        # Time is a sum of steps, which can fall just short of the key that it stands for.
        share = (1.0 if t * span > span - 1e-9 else 0.0) if data[header + 2] == STEP else t
        if data[header + 2] == CUBIC:
            width = 4 if path == ROTATION_PATH else 3
            for part in range(width):
                a, b = values + (3 * key + 1) * width + part, values + (3 * following + 1) * width + part
                pose[place + part] = hermite(data[a], span * data[a + width], data[b], span * data[b - width], t)
            if path == ROTATION_PATH:
                put_quat_at(pose, 3, normalized(quat_at(pose, 3)))
        elif path == ROTATION_PATH:
            a, b = offset(values + 4 * key), offset(values + 4 * following)
            put_quat_at(pose, 3, slerp(quat_at(data, a), quat_at(data, b), share))
        else:
            a, b = offset(values + 3 * key), offset(values + 3 * following)
            put_at(pose, place, lerp(vec_at(data, a), vec_at(data, b), share))


@kernel
def sample_clip(data: Floats, time: float, out: Floats2) -> None:
    sample(data, 0, time, out, out[:0])
