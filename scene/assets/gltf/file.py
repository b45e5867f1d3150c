"""A glTF file that is being written: its JSON, and one buffer. It loads no Numba, for the FBX converter's sake."""

import base64
import json
import secrets
import struct
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
GLB_MAGIC = b"glTF"
JSON_CHUNK, BINARY_CHUNK = b"JSON", b"BIN\0"
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
VERTICES, INDICES = 34962, 34963
_ENCODED_AT_ONCE = 3 << 18  # Bytes. Base64 takes them in threes.
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_COMPONENT_TYPES = {np.dtype(name): code for code, name in COMPONENTS.items()}


class GltfFile:
    """Copies share their parts, so a part is replaced and never changed in place."""

    def __init__(self, raw: Json | None = None, binary: bytes | bytearray = b"") -> None:
        raw = raw or {"asset": {"version": "2.0", "generator": "poseblend"}}
        self.raw: Json = {name: value.copy() if isinstance(value, list) else value for name, value in raw.items()}
        self.binary = bytearray(binary)

    def copy(self) -> "GltfFile":
        return GltfFile(self.raw, self.binary)

    def add(self, kind: str, part: Json) -> int:
        self.raw.setdefault(kind, []).append(part)
        return len(self.raw[kind]) - 1

    def add_bytes(self, data: bytes | bytearray) -> int:
        """Gives where they start."""
        self.binary += bytes(-len(self.binary) % 4) + data
        return len(self.binary) - len(data)

    def add_view(self, data: bytes, **fields: Any) -> int:
        return self.add(
            "bufferViews", {"buffer": 0, "byteOffset": self.add_bytes(data), "byteLength": len(data), **fields}
        )

    def add_accessor(self, values: NDArray[Any], bounded: bool = False, dtype: str = "<f4", **view: Any) -> int:
        values = values.reshape(len(values), -1).astype(dtype)
        accessor = {
            "bufferView": self.add_view(values.tobytes(), **view),
            "componentType": _COMPONENT_TYPES[values.dtype],
            "count": len(values),
            "type": _TYPES[values.shape[1]],
        }
        bounds = {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()} if bounded else {}
        return self.add("accessors", accessor | bounds)

    def set_scene(self, roots: list[int]) -> None:
        self.raw["scene"] = self.add("scenes", {"nodes": roots} if roots else {})

    def to_glb(self) -> bytes:
        return b"".join(self.glb_parts())

    def glb_parts(self) -> list[bytes | bytearray]:
        parts: list[bytes | bytearray] = []
        for kind, data, filler in ((JSON_CHUNK, self._json({}), b" "), (BINARY_CHUNK, self.binary, b"\0")):
            if data:
                padding = filler * (-len(data) % 4)
                parts += struct.pack("<I4s", len(data) + len(padding), kind), data, padding
        return [struct.pack("<4sII", GLB_MAGIC, 2, 12 + sum(map(len, parts))), *parts]

    def text_parts(self) -> Iterator[bytes]:
        """Of a .gltf. The buffer is encoded a little at a time, where a mark stood for it."""
        mark = secrets.token_hex(16)
        before, _, after = self._json({"uri": f"data:application/octet-stream;base64,{mark}"}).partition(mark.encode())
        yield before
        for start in range(0, len(self.binary), _ENCODED_AT_ONCE):
            yield base64.b64encode(self.binary[start : start + _ENCODED_AT_ONCE])
        yield after

    def _json(self, buffer: Json) -> bytes:
        first, *others = self.raw.get("buffers") or [{}]
        buffers = {"buffers": [first | buffer | {"byteLength": len(self.binary)}, *others]} if self.binary else {}
        return json.dumps(self.raw | buffers, separators=(",", ":")).encode()


def pose_fields(pose: NDArray[Any]) -> Json:
    """A node's translation, rotation and scale, less those that are the default."""
    parts = {"translation": (pose[:3], 0), "rotation": (pose[3:7], (0, 0, 0, 1)), "scale": (pose[7:], 1)}
    return {name: values.tolist() for name, (values, usual) in parts.items() if (values != usual).any()}
