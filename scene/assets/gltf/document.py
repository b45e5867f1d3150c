"""A glTF document as it came, with checked access to its binary data."""

import base64
import json
import struct
from collections.abc import Sequence
from typing import Any, TypeVar
from urllib.parse import unquote_to_bytes

import numpy as np
from pydantic import ValidationError

from poseblend.scene.assets.gltf import schema
from poseblend.scene.assets.gltf.compression import damaged, decode_meshopt
from poseblend.scene.assets.gltf.file import BINARY_CHUNK, COMPONENTS, JSON_CHUNK
from poseblend.scene.assets.packages import SideFiles, inside_path, outside
from poseblend.scene.errors import Invalid, quoted
from poseblend.scene.kernel import Array
from poseblend.scene.limits import Limits
from poseblend.scene.text import Text, decode_text
from poseblend.scene.values import LARGEST, describe_faults

T = TypeVar("T")
P = TypeVar("P", bound=schema.Part)

WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
_MOST_MESHOPT_RATIO = 2048  # Twice what its format reaches on constant data.
_MOST_ZEROS = 65_536  # An accessor with no buffer view is all zeros, which must not let a tiny file take much memory.


def malformed(cause: str) -> Invalid:
    return Invalid("invalid_asset", f"The glTF file is not valid: {cause.rstrip('.')}. Export it again.")


def item(items: Sequence[T], index: int, kind: str) -> T:
    if index >= len(items):
        raise malformed(f"it refers to {kind} {index}, but has only {len(items)}")
    return items[index]


class Document:
    def __init__(self, raw: dict[str, Any], binary: bytes | None, side_files: SideFiles, limits: Limits) -> None:
        self.raw = raw
        self.side_files = side_files
        self.warnings: tuple[str, ...] = ()
        self._binary, self._limits = binary, limits
        self._resources: dict[str, bytes | None] = {}
        self._arrays: dict[int, Array] = {}
        self._decompressed: dict[int, bytes] = {}
        self._unpacked = 0
        about, nodes = raw.get("asset"), raw.get("nodes")
        if not (isinstance(about, dict) and str(about.get("version")).startswith("2")):
            raise Invalid("invalid_asset", "This JSON is not glTF 2.0: its asset.version must be '2.0'.")
        limits.check("max_asset_nodes", len(nodes) if isinstance(nodes, list) else 0)
        try:
            self.gltf = schema.Gltf.model_validate(raw)
        except ValidationError as error:
            raise malformed(describe_faults(error.errors())) from None

    @classmethod
    def from_json(cls, text: Text, binary: bytes | None, side_files: SideFiles, limits: Limits) -> "Document":
        try:
            raw = json.loads(text.rstrip("\0\x1a \r\n\t"))
        except (ValueError, RecursionError) as error:
            raise malformed(f"its JSON is damaged or truncated ({error})") from None
        if not isinstance(raw, dict):
            raise malformed("its JSON is not an object")
        document = cls(raw, binary, side_files, limits)
        document.warnings = text.warnings
        return document

    @classmethod
    def from_glb(cls, data: bytes, side_files: SideFiles, limits: Limits, encoding: str | None = None) -> "Document":
        chunks = glb_chunks(data)
        return cls.from_json(decode_text(chunks[JSON_CHUNK], encoding), chunks.get(BINARY_CHUNK), side_files, limits)

    def side_file_uris(self) -> tuple[list[str], list[str]]:
        """Those of its buffers, and those of its images."""
        buffers, images = (
            [part.uri for part in parts if part.uri and not part.uri.startswith("data:")]
            for parts in (self.gltf.buffers, self.gltf.images)
        )
        return buffers, images

    def resource(self, uri: str) -> bytes | None:
        """The bytes behind a URI, or None for a side file that is missing or out of reach."""
        if uri not in self._resources:
            self._resources[uri] = _decode_data_uri(uri) if uri.startswith("data:") else self.side_files(uri)
            self.spend(len(self._resources[uri] or b""))
        return self._resources[uri]

    def buffer(self, index: int) -> bytes:
        buffer = item(self.gltf.buffers, index, "buffer")
        data = self.resource(buffer.uri) if buffer.uri else self._binary if index == 0 else None
        if data is None and buffer.uri:
            if inside_path(buffer.uri) is None:
                raise outside(buffer.uri)
            raise Invalid(
                "missing_side_file",
                f"The file needs {quoted(buffer.uri)}, which is not with it. Put both in a .zip, or export a .glb.",
            )
        if data is None or len(data) < buffer.byte_length:
            raise malformed(f"buffer {index} is truncated, with {len(data or b''):,} of {buffer.byte_length:,} bytes")
        return data

    def has_bytes(self, index: int) -> bool:
        """Whether a buffer is stored. One that only gives room to what meshopt decompresses need not be."""
        buffer = item(self.gltf.buffers, index, "buffer")
        if not buffer.extension(*schema.MESHOPT):
            return bool(buffer.uri) or index == 0
        return bool(self.resource(buffer.uri) if buffer.uri else index == 0 and self._binary)

    def view(self, index: int) -> bytes | memoryview:
        """A buffer view's bytes. They are decompressed, unless the file has a plain copy too."""
        view = item(self.gltf.buffer_views, index, "buffer view")
        extension = view.extension(*schema.MESHOPT)
        if extension is None or self.has_bytes(view.buffer):
            return self._slice(view, index)
        if index not in self._decompressed:
            packed = self.parsed(schema.MeshoptView, view, extension)
            assert packed is not None
            self.spend(2 * packed.count * packed.byte_stride + packed.byte_length)
            if packed.count * packed.byte_stride > _MOST_MESHOPT_RATIO * packed.byte_length:
                raise damaged(extension, f"buffer view {index} claims more values than its bytes can hold")
            self._decompressed[index] = decode_meshopt(bytes(self._slice(packed, index)), packed, extension)
        return self._decompressed[index]

    def parsed(self, kind: type[P], part: schema.Part, extension: str) -> P | None:
        """An extension of a part, if it has it."""
        try:
            return kind.model_validate((part.extensions or {})[extension]) if part.extension(extension) else None
        except ValidationError as error:
            raise damaged(extension, describe_faults(error.errors()).rstrip(".")) from None

    def _slice(self, view: schema.BufferView, index: int) -> memoryview:
        data = self.buffer(view.buffer)
        if view.byte_offset + view.byte_length > len(data):
            raise malformed(f"buffer view {index} runs past its buffer")
        return memoryview(data)[view.byte_offset : view.byte_offset + view.byte_length]

    def spend(self, size: int) -> None:
        """Count memory that reading takes, before it is taken."""
        self.check_room(size)
        self._unpacked += size

    def check_room(self, size: int) -> None:
        self._limits.check("max_unpacked_bytes", self._unpacked + size)

    def array(self, index: int, kind: str) -> Array:
        """An accessor as finite float64 values, of shape (count, width)."""
        accessor = item(self.gltf.accessors, index, "accessor")
        if accessor.type != kind:
            raise malformed(f"accessor {index} is {accessor.type} where {kind} is needed")
        if index not in self._arrays:
            self.spend(accessor.count * WIDTHS[kind] * 8)
            if accessor.buffer_view is None and accessor.count > _MOST_ZEROS + self._stored_bytes():
                raise malformed(f"accessor {index} claims {accessor.count:,} values, and has no data for them")
            self._arrays[index] = normalised(self._stored(accessor), accessor, index)
        return self._arrays[index]

    def _stored_bytes(self) -> int:
        return len(self._binary or b"") + sum(len(data or b"") for data in self._resources.values())

    def _stored(self, accessor: schema.Accessor) -> Array:
        dtype, width = np.dtype(COMPONENTS[accessor.component_type]), WIDTHS[accessor.type]
        if accessor.buffer_view is None:
            values = np.zeros((accessor.count, width), dtype)
        else:
            values = self._strided(accessor.buffer_view, accessor.byte_offset, dtype, accessor.count, width)
        if sparse := accessor.sparse:
            where, what = sparse.indices, sparse.values
            places = self._strided(
                where.buffer_view, where.byte_offset, np.dtype(COMPONENTS[where.component_type]), sparse.count, 1
            )
            if places.max(initial=0) >= max(accessor.count, 1) or sparse.count > accessor.count:
                raise malformed("a sparse accessor has an index past its end")
            values = values.copy()
            values[places[:, 0]] = self._strided(what.buffer_view, what.byte_offset, dtype, sparse.count, width)
        return values

    def _strided(self, index: int, offset: int, dtype: np.dtype[Any], count: int, width: int) -> Array:
        data, size = self.view(index), dtype.itemsize * width
        stride = self.gltf.buffer_views[index].byte_stride or size
        if count == 0:
            return np.zeros((0, width), dtype)
        if stride < size or offset + stride * (count - 1) + size > len(data):
            raise malformed(f"an accessor runs past the end of buffer view {index}")
        return np.ndarray((count, width), dtype, data, offset, (stride, dtype.itemsize))


def glb_chunks(data: bytes) -> dict[bytes, bytes]:
    if len(data) < 20:
        raise malformed("it is truncated inside its header")
    version, size = struct.unpack_from("<II", data, 4)
    if version != 2:
        raise Invalid("invalid_asset", f"This is glTF version {version}. Convert it to glTF 2.0.")
    if size > len(data):
        raise malformed(f"it is truncated, with {len(data):,} of its {size:,} bytes")
    chunks: dict[bytes, bytes] = {}
    start = 12
    while start + 8 <= size and len(chunks) < 2:
        length, kind = struct.unpack_from("<I4s", data, start)
        if start + 8 + length > size:
            raise malformed("it is truncated, or a chunk runs past its end")
        if kind in chunks:
            break
        chunks[kind] = data[start + 8 : start + 8 + length]
        start += 8 + length
    if JSON_CHUNK not in chunks:
        raise malformed("it has no JSON chunk")
    return chunks


def normalised(values: Array, accessor: schema.Accessor, index: int) -> Array:
    """What an accessor's stored values stand for, as finite float64."""
    dtype, real = np.dtype(COMPONENTS[accessor.component_type]), values.astype(float)
    if accessor.normalized and dtype.kind != "f" and values.dtype.kind != "f":
        real = np.maximum(real / np.iinfo(dtype).max, -1.0)
    if not np.abs(real).max(initial=0.0) <= LARGEST:
        raise malformed(f"accessor {index} holds numbers that are not finite, or are absurdly large")
    return real


def _decode_data_uri(uri: str) -> bytes:
    header, _, content = uri.partition(",")
    try:
        data = unquote_to_bytes(content) if "%" in content else content.encode()
        return base64.b64decode(data + b"==") if header.endswith(";base64") else data
    except ValueError:
        raise malformed("a data URI is not valid base64") from None
