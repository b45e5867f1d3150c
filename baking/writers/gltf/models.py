"""An asset as one self-contained glTF file, whose first nodes are the asset's own."""

import json
from typing import cast

import numpy as np

from poseblend.baking.writers.gltf.figure import figure_file
from poseblend.scene.anatomy.figure import natural_scale
from poseblend.scene.assets.asset import Asset, turn_to_y_up
from poseblend.scene.assets.derived import per_asset
from poseblend.scene.assets.fbx.messages import NOTES
from poseblend.scene.assets.gltf.document import Document
from poseblend.scene.assets.gltf.file import GltfFile, pose_fields
from poseblend.scene.assets.gltf.hierarchy import displayed_scene
from poseblend.scene.assets.gltf.schema import MESHOPT, field
from poseblend.scene.assets.loading import open_source
from poseblend.scene.assets.packages import IMAGE_TYPES
from poseblend.scene.limits import NO_LIMITS


@per_asset
def document_of(asset: Asset) -> Document:
    return cast(Document, open_source(asset.source, NO_LIMITS, asset.options.encoding))


def model_of(asset: Asset) -> GltfFile:
    """A figure that has no file of its own hangs from a last node, which stands it up and brings it to metres."""
    if asset.model.has_document:
        return _packed(asset).copy()
    file = figure_file(asset)
    stand = pose_fields(np.array([0, 0, 0, *turn_to_y_up(asset.up_axis), *[natural_scale(asset)] * 3], float))
    mesh = len(asset.names)
    file.set_scene([file.add("nodes", {"name": "Armature", **stand, "children": asset.tree.levels[0]}), mesh])
    return file


@per_asset
def _packed(asset: Asset) -> GltfFile:
    """The user's file, with its buffers joined and the images that were beside it taken in."""
    document = document_of(asset)
    file = GltfFile(json.loads(json.dumps(document.raw)))  # Faster than deepcopy.
    file.raw.pop(NOTES, None)
    _join_buffers(document, file)
    for image in file.raw.get("images", ()):
        uri = image.get("uri")
        if uri and not str(uri).startswith("data:") and (data := document.resource(str(uri))):
            kind = next((kind for magic, kind in IMAGE_TYPES.items() if data.startswith(magic)), None)
            image["mimeType"] = f"image/{kind}" if kind else image.get("mimeType", "image/avif")
            image["bufferView"] = file.add_view(data)
            del image["uri"]
    _display(asset, document, file)
    return file


def _display(asset: Asset, document: Document, file: GltfFile) -> None:
    """Have the file display the scene that was read, with any bones that its exporter left out of it."""
    scenes, chosen = file.raw.get("scenes"), asset.options.scene
    if not scenes or not isinstance(scenes, list):
        file.raw["scenes"] = []
        file.set_scene(asset.skeleton.roots)
    elif chosen != "all":
        index = displayed_scene(document.gltf) if chosen is None else chosen
        listed = field(scenes[index], "nodes")
        if not isinstance(listed, list) or any(root not in listed for root in asset.skeleton.roots):
            scenes[index] = (scenes[index] if isinstance(scenes[index], dict) else {}) | {"nodes": asset.skeleton.roots}
        if index or "scene" in file.raw:
            file.raw["scene"] = index


def _join_buffers(document: Document, file: GltfFile) -> None:
    places, buffers = {}, file.raw.get("buffers", [])
    kept = [
        {name: value for name, value in first.items() if name not in ("uri", "extensions")} for first in buffers[:1]
    ]
    for index, buffer in enumerate(document.gltf.buffers):
        if document.has_bytes(index):
            places[index] = 0, file.add_bytes(document.buffer(index)[: buffer.byte_length])
        else:  # It has no bytes, and only gives room to what is decompressed.
            places[index] = len(kept), 0
            kept.append({name: value for name, value in buffers[index].items() if name != "uri"})
            if (extension := buffer.extension(*MESHOPT)) and extension not in file.raw.get("extensionsRequired", ()):
                file.raw.setdefault("extensionsRequired", []).append(extension)
    if kept:
        file.raw["buffers"] = kept
    for view in file.raw.get("bufferViews", ()):
        extensions = view.get("extensions") or {}
        for part in (view, *(extensions[name] for name in MESHOPT if isinstance(extensions.get(name), dict))):
            part["buffer"], start = places.get(part.get("buffer"), (part.get("buffer"), 0))
            if start:
                part["byteOffset"] = part.get("byteOffset", 0) + start
