"""Clips, free of any file format."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from poseblend.scene.animation import sampling
from poseblend.scene.kernel import Array
from poseblend.scene.listing import Listed

PARTS = (slice(0, 3), slice(3, 7), slice(7, 10))  # By path: translation, rotation, scale.


@dataclass(frozen=True, eq=False)
class Track:
    """Keys for one part of one node. Cubic `values` hold in-tangent, value and out-tangent per key."""

    node: int
    path: int
    interpolation: int
    times: Array
    values: Array

    @cached_property
    def varies(self) -> bool:
        if self.interpolation == sampling.CUBIC:
            keys = self.values.reshape(len(self.times), 3, -1)
            return bool(keys[:, ::2].any() or (keys[:, 1] != keys[0, 1]).any())
        return bool((self.values != self.values[0]).any())

    @property
    def first_value(self) -> Array:
        return np.asarray(self.values[1 if self.interpolation == sampling.CUBIC else 0])


@dataclass(frozen=True, eq=False)
class Clip(Listed):
    """One animation of an asset."""

    _unlisted = ("tracks", "rest", "frame_time", "packed", "sample", "shifted")

    name: str | None
    """Its name in the file, if it has one."""
    duration: float
    """In seconds."""
    tracks: tuple[Track, ...]
    rest: Array = field(repr=False)  # (nodes, 10). It stands wherever no track does.
    frame_time: float | None = None  # Seconds between keys, in a capture that has every frame.

    @cached_property
    def packed(self) -> Array:
        """The clip as one array, in the layout that `sampling` reads."""
        base, keyed = self.rest.copy(), np.zeros(len(self.rest), int)
        for track in self.tracks:
            keyed[track.node] |= 1 << track.path
            base[track.node, PARTS[track.path]] = track.first_value
        moving = _bundled([track for track in self.tracks if track.varies])
        headers = np.zeros((len(moving), sampling.TRACK_SIZE))
        blocks = [np.array([len(base), len(moving)]), keyed, base.ravel(), headers.reshape(-1)]
        size = sum(map(len, blocks))
        timelines: dict[bytes, int] = {}
        for header, track in zip(headers, moving, strict=True):
            if (key := track.times.tobytes()) not in timelines:
                timelines[key] = size
                blocks.append(track.times)
                size += len(track.times)
            header[:] = track.node, track.path, track.interpolation, timelines[key], len(track.times), size
            blocks.append(track.values.ravel())
            size += track.values.size
        # Tracks on one timeline follow each other, so that its key is looked up once.
        headers[:] = headers[np.argsort(headers[:, 3], kind="stable")]
        return np.concatenate(blocks, dtype=float)

    def shifted(self, nodes: list[int], by: Array) -> "Clip":
        """With these nodes moved in their parents' space throughout."""
        tracks = {(track.node, track.path): track for track in self.tracks}
        for node in nodes:
            still = Track(node, sampling.TRANSLATION_PATH, sampling.STEP, np.zeros(1), self.rest[None, node, PARTS[0]])
            track = tracks.get((node, still.path), still)
            values = track.values.copy()
            values[slice(1, None, 3) if track.interpolation == sampling.CUBIC else slice(None)] += by
            tracks[node, track.path] = replace(track, values=values)
        return replace(self, tracks=tuple(tracks.values()))

    def sample(self, time: float) -> Array:
        """The local poses of all nodes."""
        poses = np.empty_like(self.rest)
        sampling.sample_clip(self.packed, float(time), poses)
        return poses


def _bundled(tracks: list[Track]) -> list[Track]:
    """With linear rotations that have the same times in bundles, as far as they fill them."""
    packed: list[Track] = []
    waiting: dict[bytes, list[Track]] = {}
    for track in tracks:
        if (track.path, track.interpolation) != (sampling.ROTATION_PATH, sampling.LINEAR):
            packed.append(track)
            continue
        bundle = waiting.setdefault(track.times.tobytes(), [])
        bundle.append(track)
        if len(bundle) == sampling.BUNDLE:
            keys = np.stack([each.values for each in bundle], axis=-1)
            values = np.append([each.node for each in bundle], keys)
            packed.append(replace(track, interpolation=sampling.BUNDLED, values=values))
            bundle.clear()
    return packed + [track for bundle in waiting.values() for track in bundle]
