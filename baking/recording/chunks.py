"""A recording as bytes that are only ever added to, a few frames at a time.

A chunk has two parts. `members` is JSON of those who have joined the cast, or changed, since the chunk before.
`data` is the length of a JSON header as a little-endian uint32, that header, and then each frame's arrays.
The header has `[step, events, layout]` for each frame. A layout names its columns and its arrays' types and shapes,
and is null where it is that of the frame before.
"""

import json
import struct
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel, TypeAdapter
from pydantic_core import to_json

from poseblend.baking.recording.frames import Frame
from poseblend.baking.recording.tracks import Cast, Layout
from poseblend.commands.reads.samples import Sample
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.physics.geometry.specs import Collider
from poseblend.scene.assets.asset import Asset
from poseblend.scene.errors import Invalid
from poseblend.scene.events import Event
from poseblend.scene.kernel import Array

VERSION = 2
_HEADER_LENGTH = struct.Struct("<I")


class Chunk(NamedTuple):
    version: int
    members: bytes | None
    data: bytes = b""


class _StoredMember(BaseModel):
    id: str
    colliders: tuple[Collider, ...]
    asset: str | None
    ragdoll: RagdollSpec | None


_MEMBERS = TypeAdapter(list[_StoredMember])


class ChunkWriter:
    """`cast` starts as that of the chunks that there are already."""

    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self._written = {member.column: member.ragdoll for member in cast.members.values()}
        self._layout: Layout | None = None

    def write(self, frames: list[Frame]) -> Chunk:
        header, before = [], self._layout
        for frame in frames:
            header.append((frame.step, frame.events, None if frame.layout is self._layout else _describe_layout(frame)))
            self._layout = frame.layout
        text = to_json(header)
        arrays = (values.tobytes() for frame in frames for values in frame.sample)
        members = None if self._layout is before else self._changed_members()
        return Chunk(VERSION, members, b"".join([_HEADER_LENGTH.pack(len(text)), text, *arrays]))

    def _changed_members(self) -> bytes | None:
        changed = []
        for member in self._cast.members.values():
            if member.column not in self._written or self._written[member.column] is not member.ragdoll:
                self._written[member.column] = member.ragdoll
                asset = member.asset.id if member.asset else None
                changed.append(
                    _StoredMember(id=member.id, colliders=member.colliders, asset=asset, ragdoll=member.ragdoll)
                )
        return _MEMBERS.dump_json(changed) if changed else None


def read_cast(chunks: Iterable[Chunk], find_asset: Callable[[str], Asset]) -> Cast:
    cast = Cast()
    for chunk in chunks:
        _check_version(chunk)
        for stored in _MEMBERS.validate_json(chunk.members) if chunk.members else ():
            asset = find_asset(stored.asset) if stored.asset else None
            cast.member(stored.id, stored.colliders, asset).ragdoll = stored.ragdoll
    return cast


def read_frames(chunks: Iterable[Chunk]) -> list[Frame]:
    frames: list[Frame] = []
    for chunk in chunks:
        _check_version(chunk)
        offset = _HEADER_LENGTH.size + _HEADER_LENGTH.unpack_from(chunk.data)[0]
        for step, events, described in json.loads(chunk.data[_HEADER_LENGTH.size : offset]):
            if described is not None:
                layout = Layout(**{name: np.array(each, np.int64) for name, each in described["columns"].items()})
                kinds = described["arrays"]
                unknown = _unrecorded(layout)
            arrays = {}
            for name, (dtype, shape) in kinds.items():
                arrays[name] = np.ndarray(shape, dtype, chunk.data, offset)
                offset += arrays[name].nbytes
            frames.append(Frame(layout, step, [Event(event) for event in events], Sample(**unknown | arrays)))
    return frames


def _unrecorded(layout: Layout) -> dict[str, Array]:
    """What version 1 lacks."""
    limbs, ragdolls = len(layout.limbs), len(layout.ragdolls)
    shapes = {"clearances": (limbs,), "forces": (limbs, 3), "applied": (ragdolls, 3)}
    return {name: np.full(shape, np.nan, "f4") for name, shape in shapes.items()}


def _describe_layout(frame: Frame) -> dict[str, Any]:
    return {
        "columns": {name: columns.tolist() for name, columns in vars(frame.layout).items()},
        "arrays": {name: (values.dtype.str, values.shape) for name, values in frame.sample._asdict().items()},
    }


def _check_version(chunk: Chunk) -> None:
    if chunk.version > VERSION:
        raise Invalid(
            "unsupported_version",
            f"The recording is of version {chunk.version}, and this poseblend reads up to {VERSION}. "
            "Upgrade it, or delete the recording.",
        )
