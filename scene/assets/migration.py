"""Which options give a file the reading that it had in version 1 of the store and of snapshots."""

import codecs
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

import numpy as np

from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.assets.asset import Asset, axis_vector
from poseblend.scene.assets.bvh.up_axis import likeliest_up_axis
from poseblend.scene.assets.gltf import schema
from poseblend.scene.assets.gltf.document import Document, glb_chunks
from poseblend.scene.assets.gltf.file import GLB_MAGIC, JSON_CHUNK
from poseblend.scene.assets.gltf.hierarchy import hidden_nodes, read_tree
from poseblend.scene.assets.gltf.reader import PATHS
from poseblend.scene.assets.gltf.vrm_springs import SPRING_BONE, has_springs
from poseblend.scene.assets.loading import open_source
from poseblend.scene.assets.options import AssetOptions, UpAxis
from poseblend.scene.assets.packages import ZIP_MAGIC, open_archive
from poseblend.scene.assets.stored import load_pinned
from poseblend.scene.kernel import Array
from poseblend.scene.limits import Limits
from poseblend.scene.maths.poses import ROTATION
from poseblend.scene.maths.quaternions import inverse, multiply, rotate
from poseblend.scene.maths.vectors import Y_AXIS
from poseblend.scene.text import decode_text

Pins = dict[str, Any]


@dataclass(frozen=True)
class Evidence:
    """What was stored of a reading."""

    description: Mapping[str, Any] = field(default_factory=dict)  # A store has the answer to the upload.
    # A snapshot has, for each actor, its clip, the time in that, and the local pose of the asset's first node.
    root_poses: Sequence[tuple[int | None, float, Array]] = ()


def load_version_1(source: bytes, given: AssetOptions, evidence: Evidence, limits: Limits) -> Asset:
    """Only what would now be read in another way is pinned."""
    pins = _pins_of_text(source, limits)
    content = open_source(source, limits, pins.get("encoding"))
    if isinstance(content, Document):
        pins |= _pins_of_gltf(content)
    asset = load_pinned(source, given, pins, limits)
    # Each is judged on the reading that those before it give.
    for find_pins in (_pin_up_axis, _pin_position_channels, _pin_floor):
        if more := find_pins(asset, evidence):
            asset = load_pinned(source, given, pins := pins | more, limits)
    return asset


def _pins_of_text(source: bytes, limits: Limits) -> Pins:
    """Whatever was not UTF-8, or UTF-16 with a byte order mark, was taken for Windows-1252."""
    data = open_archive(source, limits)[0] if source.startswith(ZIP_MAGIC) else source
    data = glb_chunks(data)[JSON_CHUNK] if data.startswith(GLB_MAGIC) else data
    try:
        data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8")
    except UnicodeDecodeError:
        return {} if decode_text(data) == decode_text(data, "cp1252") else {"encoding": "cp1252"}
    return {}


def _pins_of_gltf(document: Document) -> Pins:
    """Every scene counted, and no compressed meshes, animation pointers or spring bones were read."""
    gltf = document.gltf
    ignored = {each.extension(schema.DRACO) for mesh in gltf.meshes for each in mesh.primitives}
    packed = (view for view in gltf.buffer_views if view.extension(*schema.MESHOPT))
    ignored |= {view.extension(*schema.MESHOPT) for view in packed if not document.has_bytes(view.buffer)}
    targets = (channel.target for animation in gltf.animations for channel in animation.channels)
    if any(target.path == "pointer" and target.node_and_path()[1] in PATHS for target in targets):
        ignored.add(schema.POINTER)
    if has_springs(gltf):
        ignored.add(SPRING_BONE)
    counted = {joint for skin in gltf.skins for joint in skin.joints}
    counted |= {index for index, node in enumerate(gltf.nodes) if node.mesh is not None}
    hides_any = not counted.isdisjoint(hidden_nodes(gltf, read_tree(gltf), (), None))
    return {"ignore_extensions": sorted(filter(None, ignored)) or None, "scene": "all" if hides_any else None}


def _pin_up_axis(asset: Asset, evidence: Evidence) -> Pins:
    """It was the likeliest one, even for a figure that only lies."""
    if asset.skeleton.up_axis_known or asset.options.up_axis:
        return {}
    shown = filter(None, (_axis_that_gives(asset, *each) for each in evidence.root_poses))
    axis = evidence.description.get("up_axis") or next(shown, None) or likeliest_up_axis(figure_of(asset))
    return {} if axis == asset.up_axis else {"up_axis": axis}


def _axis_that_gives(asset: Asset, clip: int | None, time: float, pose: Array) -> UpAxis | None:
    """Root motion turns a figure only about the vertical. None in a fade or a fall, where the clip is not all."""
    own = (asset.skeleton.rest if clip is None else asset.clips[clip].sample(time))[0, ROTATION]
    up = rotate(multiply(tuple(own), inverse(tuple(pose[ROTATION]))), Y_AXIS)
    return next((axis for axis in get_args(UpAxis) if np.allclose(up, axis_vector(axis), atol=1e-6)), None)


def _pin_position_channels(asset: Asset, evidence: Evidence) -> Pins:
    meaning = evidence.description.get("inferred", {}).get("position_channels")
    return {"position_channels": meaning} if meaning not in (None, asset.inferred.get("position_channels")) else {}


def _pin_floor(asset: Asset, evidence: Evidence) -> Pins:
    """No capture was lifted."""
    return {"floor": 0.0} if asset.skeleton.floor else {}
