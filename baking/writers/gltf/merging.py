"""Bringing one file's nodes, and whatever they use, into another file."""

import copy
from collections.abc import Container
from typing import Any

from poseblend.scene.assets.gltf.file import GltfFile, Json
from poseblend.scene.assets.gltf.schema import DRACO, MESHOPT

_INSTANCING, _VARIANTS = "EXT_mesh_gpu_instancing", "KHR_materials_variants"
# The fields that hold an index, or a list or a map of them, by the kind of part that they are found anywhere in.
_REFERENCES = {
    "nodes": {"mesh": "meshes", "camera": "cameras", "attributes": "accessors"},
    "meshes": {
        "attributes": "accessors",
        "indices": "accessors",
        "targets": "accessors",
        "material": "materials",
        "bufferView": "bufferViews",
    },
    "skins": {"inverseBindMatrices": "accessors"},
    "materials": {"index": "textures"},
    "textures": {"source": "images", "sampler": "samplers"},
    "images": {"bufferView": "bufferViews"},
    "accessors": {"bufferView": "bufferViews"},
}


class Importer:
    """Only what the nodes use is copied, and only once, however many times the nodes are."""

    def __init__(self, source: GltfFile, target: GltfFile) -> None:
        self._source, self._target = source, target
        self._copied: dict[tuple[str, int], int] = {}
        self._declare(["KHR_mesh_quantization"])  # No part names it.

    def add_nodes(self, hidden: Container[int]) -> int:
        """Gives the index that the first of them now has. Hidden ones only keep their places, and are empty."""
        target, first = self._target, len(self._target.raw.get("nodes", ()))
        skins = {}
        for index, original in enumerate(self._source.raw["nodes"]):
            node = {} if index in hidden else copy.deepcopy(original)
            # Other extensions of a node may lean on those of its file, which cannot be merged.
            extensions = {
                name: value for name, value in (node.pop("extensions", None) or {}).items() if name == _INSTANCING
            }
            self._relink("nodes", node := node | ({"extensions": extensions} if extensions else {}))
            if node.get("children"):
                node["children"] = [first + int(child) for child in node["children"]]
            if (skin := node.get("skin")) is not None:
                if skin not in skins:
                    skins[skin] = self._add_skin(int(skin), first)
                node["skin"] = skins[skin]
            target.add("nodes", node)
        return first

    def _add_skin(self, index: int, first: int) -> int:
        skin = copy.deepcopy(self._source.raw["skins"][index])
        self._relink("skins", skin)
        skin["joints"] = [first + int(joint) for joint in skin["joints"]]
        if "skeleton" in skin:
            skin["skeleton"] += first
        return self._target.add("skins", skin)

    def _index(self, kind: str, value: Any) -> Any:
        if isinstance(value, list):
            return [self._index(kind, each) for each in value]
        if isinstance(value, dict):
            return {name: self._index(kind, each) for name, each in value.items()}
        if value not in range(len(self._source.raw.get(kind, ()))):
            return value  # It was broken already.
        if (kind, value) not in self._copied:
            part = copy.deepcopy(self._source.raw[kind][int(value)])
            self._relink(kind, part)
            if kind == "bufferViews":
                extensions = part.get("extensions") or {}
                for holder in (part, *(extensions[name] for name in MESHOPT if name in extensions)):
                    self._copy_bytes(holder)
            self._copied[kind, value] = self._target.add(kind, part)
        return self._copied[kind, value]

    def _copy_bytes(self, view: Json) -> None:
        if view["buffer"] == 0:
            start = int(view.get("byteOffset", 0))
            view["byteOffset"] = self._target.add_bytes(self._source.binary[start : start + int(view["byteLength"])])
        else:
            self._target.raw.setdefault("buffers", [{}])
            view["buffer"] = self._index("buffers", view["buffer"])

    def _relink(self, kind: str, value: Any, inside: str = "") -> None:
        if isinstance(value, list):
            for each in value:
                self._relink(kind, each, inside)
        elif isinstance(value, dict):
            if inside == "extensions":
                value.pop(_VARIANTS, None)
                self._declare(value)
            for name, each in value.items():
                referred = _REFERENCES.get(kind, {}).get(name)
                if referred and (inside, name) != (DRACO, "attributes"):  # Those count within the compressed data.
                    value[name] = self._index(referred, each)
                elif name != "extras":
                    self._relink(kind, each, name)

    def _declare(self, extensions: Container[str]) -> None:
        for listing in ("extensionsUsed", "extensionsRequired"):
            for name in self._source.raw.get(listing, ()):
                if name in extensions and name not in self._target.raw.get(listing, ()):
                    self._target.raw.setdefault(listing, []).append(name)
