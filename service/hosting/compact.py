"""The compact format, in which a frame says only how it differs from the last. docs/live.md describes it."""

import functools
import itertools
import struct
import time

import numpy as np

from poseblend.commands.reads.poses import Selection
from poseblend.commands.reads.trees import jump_counts, tree_of
from poseblend.scene.kernel import Array
from poseblend.scene.network.quantising import MOST_BYTES_A_CODE, SCRATCH_COLUMNS, TABLES, quantise, write_differences

# "PBC1", how many nodes, the step, the time, the time until which the last frame held, the bytes of the layers.
COMPACT_HEADER = struct.Struct("<4sIdddI")
_KEPT_SECONDS = 120.0
_MOST_KEPT_NODES = 1_000_000  # Over all of a world's streams. Each takes about 150 bytes.


@functools.lru_cache(maxsize=4)
def _workspace(nodes: int) -> tuple[Array, Array, Array]:
    """Kept, since fresh memory of this size costs as much as the coding."""
    codes = 3 * len(TABLES) * nodes
    return np.empty(codes, np.int64), np.empty((nodes, SCRATCH_COLUMNS)), np.empty(MOST_BYTES_A_CODE * codes, np.uint8)


class Encoder:
    """What one client has been sent."""

    def __init__(self, chosen: Selection, actors: dict[str, str], missing: list[str]) -> None:
        self.selection, self._tree, self._actors = chosen, tree_of(chosen), actors
        self._codes = np.zeros((len(TABLES), len(chosen.ids), 3), np.int64)
        self._layers, self._missing = b"", missing
        self.sent_step: int | None = None  # None if the client is owed a frame, whether or not anything has moved.
        self._read_at = chosen.world.time

    def change_nodes(self, chosen: Selection, actors: dict[str, str], missing: list[str]) -> dict[str, object] | None:
        """Nodes that stay keep their order and their codes, and new ones follow them. Gives what to tell the client."""
        before, added = self.selection.ids, dict(zip(chosen.ids, itertools.count()))
        no_longer = [name for name in self._actors if name not in actors and name in added]
        new_actors = {name: asset for name, asset in actors.items() if self._actors.get(name) != asset}
        places = np.array([added.pop(name, -1) for name in before], np.int64)  # Which leaves only the new ones.
        stays, removed = np.flatnonzero(places >= 0), [before[at] for at in np.flatnonzero(places < 0)]
        is_same = not (removed or added or new_actors or no_longer) and missing == self._missing

        self.selection = chosen.in_order([*places[stays].tolist(), *added.values()])
        self._tree, self._actors, self._missing = tree_of(self.selection), actors, missing
        codes = np.zeros((len(TABLES), len(chosen.ids), 3), np.int64)
        codes[:, : len(stays)] = self._codes.take(stays, axis=1) if removed else self._codes
        self._codes = codes
        if is_same:
            return None
        self.sent_step = None
        changes = {"removed": removed, "added": list(added), "actors": new_actors | dict.fromkeys(no_longer)}
        return {"type": "nodes_changed", **changes, "missing": missing}

    def frame(self, shown: Array, layers: bytes, even_if_still: bool) -> bytes | None:
        """`shown` are the poses of `selection`. None if the client has them already."""
        world, codes, (before, scratch, out) = self.selection.world, self._codes, _workspace(len(shown))
        with np.errstate(over="ignore"):
            as_bits = shown.astype(np.float32).view(np.int32)
        before[:] = codes.ravel()
        quantise(shown, as_bits, jump_counts(self.selection), *self._tree, codes, scratch)
        length = write_differences(before, codes.ravel(), out)
        held_until, self._read_at = self._read_at, world.time
        if not (length or even_if_still or layers != self._layers or self.sent_step is None):
            return None
        self._layers, self.sent_step = layers, world.step_count
        header = COMPACT_HEADER.pack(b"PBC1", len(shown), world.step_count, world.time, held_until, len(layers))
        return header + layers + out[:length].tobytes()


class Encoders:
    """Those of a world's streams, between their frames. A stream whose own is gone starts again from nothing."""

    def __init__(self) -> None:
        self._kept: dict[int, tuple[float, Encoder]] = {}  # The oldest first.
        self._tickets = itertools.count()
        self._nodes = 0

    def take(self, ticket: int | None) -> Encoder | None:
        if ticket is None or ticket not in self._kept:
            return None
        encoder = self._kept.pop(ticket)[1]
        self._nodes -= len(encoder.selection.ids)
        return encoder

    def keep(self, encoder: Encoder) -> int:
        """Gives a ticket that is good once. Nobody says when a stream closes, so the oldest are let go."""
        now, ticket = time.monotonic(), next(self._tickets)
        while self._kept:
            oldest = next(iter(self._kept))
            if self._nodes <= _MOST_KEPT_NODES and now - self._kept[oldest][0] < _KEPT_SECONDS:
                break
            self.take(oldest)
        self._kept[ticket] = now, encoder
        self._nodes += len(encoder.selection.ids)
        return ticket
