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
from poseblend.scene.assets.gltf.file import BINARY_CHUNK, COMPONENTS, JSON_CHUNK
from poseblend.scene.assets.packages import SideFiles, decode_text
from poseblend.scene.errors import Invalid, quoted
from poseblend.scene.kernel import Array
from poseblend.scene.limits import Limits
from poseblend.scene.values import LARGEST, describe_faults

T = TypeVar("T")

MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
DRACO = "KHR_draco_mesh_compression"
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
FLOAT = 5126
_MOST_ZEROS = 65_536  # An accessor with no buffer view is all zeros, which must not let a tiny file take much memory.


class Compressed(Invalid):
    """The data is there, in a form that poseblend does not decode."""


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
        self._binary, self._limits = binary, limits
        self._resources: dict[str, bytes | None] = {}
        self._arrays: dict[int, Array] = {}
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
    def from_json(cls, text: str, binary: bytes | None, side_files: SideFiles, limits: Limits) -> "Document":
        try:
            raw = json.loads(text.rstrip("\0\x1a \r\n\t"))
        except (ValueError, RecursionError) as error:
            raise malformed(f"its JSON is damaged or truncated ({error})") from None
        if not isinstance(raw, dict):
            raise malformed("its JSON is not an object")
        return cls(raw, binary, side_files, limits)

    @classmethod
    def from_glb(cls, data: bytes, side_files: SideFiles, limits: Limits) -> "Document":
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
        return cls.from_json(decode_text(chunks[JSON_CHUNK]), chunks.get(BINARY_CHUNK), side_files, limits)

    def side_file_uris(self) -> list[str]:
        uris = [part.uri for part in self.gltf.buffers] + [part.uri for part in self.gltf.images]
        return [uri for uri in uris if uri and not uri.startswith("data:")]

    def resource(self, uri: str) -> bytes | None:
        """The bytes behind a URI, or None for a side file that is missing."""
        if uri not in self._resources:
            self._resources[uri] = _decode_data_uri(uri) if uri.startswith("data:") else self.side_files(uri)
            self.spend(len(self._resources[uri] or b""))
        return self._resources[uri]

    def buffer(self, index: int) -> bytes:
        buffer = item(self.gltf.buffers, index, "buffer")
        data = self.resource(buffer.uri) if buffer.uri else self._binary if index == 0 else None
        if data is None and buffer.uri:
            raise Invalid(
                "missing_side_file",
                f"The file needs {quoted(buffer.uri)}, which is not with it. Put both in a .zip, or export a .glb.",
            )
        if data is None or len(data) < buffer.byte_length:
            raise malformed(f"buffer {index} is truncated, with {len(data or b''):,} of {buffer.byte_length:,} bytes")
        return data

    def spend(self, size: int) -> None:
        """Count memory that reading takes, before it is taken."""
        self._unpacked += size
        self._limits.check("max_unpacked_bytes", self._unpacked)

    def array(self, index: int, kind: str) -> Array:
        """An accessor as finite float64 values, of shape (count, width)."""
        accessor = item(self.gltf.accessors, index, "accessor")
        if accessor.type != kind:
            raise malformed(f"accessor {index} is {accessor.type} where {kind} is needed")
        if index not in self._arrays:
            self.spend(accessor.count * WIDTHS[kind] * 8)
            if accessor.buffer_view is None and accessor.count > _MOST_ZEROS + self._stored_bytes():
                raise malformed(f"accessor {index} claims {accessor.count:,} values, and has no data for them")
            values = self._decode(accessor)
            if not np.abs(values).max(initial=0.0) <= LARGEST:
                raise malformed(f"accessor {index} holds numbers that are not finite, or are absurdly large")
            self._arrays[index] = values
        return self._arrays[index]

    def _stored_bytes(self) -> int:
        return len(self._binary or b"") + sum(len(data or b"") for data in self._resources.values())

    def _decode(self, accessor: schema.Accessor) -> Array:
        dtype, width = np.dtype(COMPONENTS[accessor.component_type]), WIDTHS[accessor.type]
        if accessor.buffer_view is None:
            values = np.zeros((accessor.count, width))
        else:
            values = self._view(accessor.buffer_view, accessor.byte_offset, dtype, accessor.count, width).astype(float)
        if sparse := accessor.sparse:
            where, what = sparse.indices, sparse.values
            places = self._view(
                where.buffer_view, where.byte_offset, np.dtype(COMPONENTS[where.component_type]), sparse.count, 1
            )
            if places.max(initial=0) >= max(accessor.count, 1) or sparse.count > accessor.count:
                raise malformed("a sparse accessor has an index past its end")
            values[places[:, 0]] = self._view(what.buffer_view, what.byte_offset, dtype, sparse.count, width)
        if accessor.normalized and dtype.kind != "f":
            values = np.maximum(values / np.iinfo(dtype).max, -1.0)
        return values

    def _view(self, index: int, offset: int, dtype: np.dtype[Any], count: int, width: int) -> Array:
        view = item(self.gltf.buffer_views, index, "buffer view")
        # A compressed view may point at a plain copy of its data.
        has_copy = item(self.gltf.buffers, view.buffer, "buffer").uri or (view.buffer == 0 and self._binary)
        if not has_copy and (name := view.extension(*MESHOPT)):
            raise Compressed(
                "unsupported_extension",
                f"Data that poseblend must read is compressed with {name}. Export the animation and the skins "
                "without it (for gltfpack, leave out -c and -cc).",
            )
        data, size = self.buffer(view.buffer), dtype.itemsize * width
        stride = view.byte_stride or size
        if count == 0:
            return np.zeros((0, width), dtype)
        end = offset + stride * (count - 1) + size
        if stride < size or end > view.byte_length or view.byte_offset + view.byte_length > len(data):
            raise malformed(f"an accessor runs past the end of buffer view {index}, or that past its buffer")
        return np.ndarray((count, width), dtype, data, view.byte_offset + offset, (stride, dtype.itemsize))


def _decode_data_uri(uri: str) -> bytes:
    header, _, content = uri.partition(",")
    try:
        data = unquote_to_bytes(content) if "%" in content else content.encode()
        return base64.b64decode(data + b"==") if header.endswith(";base64") else data
    except ValueError:
        raise malformed("a data URI is not valid base64") from None
