"""A reader of the compact stream, written from docs/live.md. It shares no code with the server."""

import struct
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation


def _varints(data: bytes) -> Iterator[int]:
    value = shift = 0
    for byte in data:
        value, shift = value | (byte & 127) << shift, shift + 7
        if byte < 128:
            yield value
            value = shift = 0


class CompactReader:
    def __init__(self) -> None:
        self.codes: dict[str, np.ndarray] = {}  # For each node, its row of each table.
        self.step = -1

    def take_text(self, message: dict[str, Any]) -> None:
        if message["type"] == "nodes":
            self.codes = {}
        if message["type"] in ("nodes", "nodes_changed"):
            for name in message.get("removed", ()):
                del self.codes[name]
            self.codes |= {name: np.zeros((4, 3), np.int64) for name in message.get("ids") or message.get("added", ())}

    def take_frame(self, data: bytes) -> None:
        magic, count, step, _, _, layer_bytes = struct.unpack_from("<4sIdddI", data)
        assert (magic, count) == (b"PBC1", len(self.codes))
        changes, at, numbers = np.zeros(12 * count, np.int64), 0, _varints(data[36 + layer_bytes :])
        for number in numbers:
            changes[at] = number >> 1 ^ -(number & 1)
            at += 1 if number else next(numbers)
        for codes, change in zip(self.codes.values(), changes.reshape(4, count, 3).swapaxes(0, 1), strict=True):
            codes += change
        self.step = int(step)

    def poses(self) -> dict[str, tuple[np.ndarray, Rotation, np.ndarray]]:
        """World position, rotation and scale."""
        rows, found = list(self.codes.values()), dict[int, Any]()

        def pose(place: int) -> Any:
            if place not in found:
                (gap, bits, _), turn, offset, size = rows[place]
                position, rotation = offset / 2**bits, Rotation.from_mrp(turn / 2**bits)
                if gap:
                    origin, outer, _ = pose(place - gap)
                    position, rotation = origin + outer.apply(position), outer * rotation
                found[place] = position, rotation, (size + 0x3F800000).astype(np.int32).view(np.float32)
            return found[place]

        return {name: pose(place) for place, name in enumerate(self.codes)}
