"""The hierarchy. Pivots and pre- and post-rotations are part of the local poses that ufbx gives."""

from collections.abc import Iterable

import numpy as np
import ufbx

from poseblend.scene.assets.fbx.converter.source import Array, Element, Fault, Source, finite
from poseblend.scene.assets.fbx.converter.space import Space
from poseblend.scene.assets.gltf.file import GltfFile, Json, pose_fields

PARTS = {"translation": slice(0, 3), "rotation": slice(3, 7), "scale": slice(7, 10)}
_STAGE = (
    ufbx.ElementType.CAMERA,
    ufbx.ElementType.STEREO_CAMERA,
    ufbx.ElementType.CAMERA_SWITCHER,
    ufbx.ElementType.LIGHT,
)
_SAME_SCALE = 1e-5  # As a ratio.


class Nodes:
    """Lists here go by a node's index in the glTF file."""

    def __init__(self, source: Source, file: GltfFile) -> None:
        self._file, self.space = file, Space(source)
        source.spend("max_asset_nodes", len(source.scene.nodes) - 1)
        skinning = {cluster.bone_node.typed_id for cluster in source.scene.skin_clusters if cluster.bone_node}
        self.elements = _kept(source.scene.root_node, skinning)
        if not self.elements:
            raise Fault("it has no skeleton and no mesh")
        self.index_of = {node.typed_id: index for index, node in enumerate(self.elements)}
        self.bones = [index for index, node in enumerate(self.elements) if node.bone or node.typed_id in skinning]
        if not self.bones and not any(node.mesh and node.mesh.num_triangles for node in self.elements):
            self.bones = list(range(len(self.elements)))  # Some programs write a skeleton as plain nodes.
        self.parents = [self.index_of.get(node.parent.typed_id, -1) for node in self.elements]
        self.tops: list[int] = []
        for index, parent in enumerate(self.parents):
            self.tops.append(index if parent < 0 else self.tops[parent])
        rigs = {self.tops[bone] for bone in self.bones}
        inner = {top: self._inner_scale(self.elements[top], top in rigs) for top in set(self.tops)}
        self.scales = [inner[top] for top in self.tops]  # What lengths in each node's own space are multiplied by.
        self.rest = np.array([self._rest(index) for index in range(len(self.elements))])
        self.pinned: set[int] = set()  # Those that no take may move.
        self._rig_tops: set[int] = set()  # Those that share a skin with another.
        for index, (node, pose) in enumerate(zip(self.elements, self.rest, strict=True)):
            name = f"{node.parent.name}_{node.name}" if node.is_scale_helper else node.name
            file.add("nodes", ({"name": name} if name else {}) | pose_fields(pose))
            if self.parents[index] >= 0:
                file.raw["nodes"][self.parents[index]].setdefault("children", []).append(index)

    def converted(self, index: int, part: str, values: Array) -> Array:
        """Values of one part of a node's local pose, as rows, in metres and with +Y up."""
        is_top = self.parents[index] < 0
        if part == "translation":
            values = values @ self.space.matrix[:3, :3].T if is_top else values * self.scales[index]
        elif part == "rotation":
            values = values / np.linalg.norm(values, axis=1, keepdims=True)
            values = self.space.turned(values) if is_top else values
        elif is_top:
            values = values * (self.space.scale / self.scales[index])
        return finite(values, self.elements[index].name)

    def hold_skinned(self, index: int, fields: Json) -> int:
        """Gives the node that holds a skinned mesh. glTF wants that to be a root with no transform."""
        nodes, parent = self._file.raw["nodes"], self.parents[index]
        name = nodes[index].get("name", "")
        if "children" in nodes[index] or index in self.bones:
            return self._file.add("nodes", {"name": f"{name}_mesh", **fields})
        if parent >= 0:
            nodes[parent]["children"].remove(index)
            if not nodes[parent]["children"]:
                del nodes[parent]["children"]
        nodes[index] = ({"name": name} if name else {}) | fields
        self.pinned.add(index)
        return index

    def join(self, joints: Iterable[int]) -> None:
        """glTF wants the joints of a skin to have a root in common."""
        if len(tops := {self.tops[joint] for joint in joints}) > 1:
            self._rig_tops |= tops

    def set_scene(self) -> None:
        if self._rig_tops:
            self._file.add("nodes", {"name": "RootNode", "children": sorted(self._rig_tops)})
        nodes = self._file.raw["nodes"]
        below = {child for node in nodes for child in node.get("children", ())}
        self._file.set_scene([index for index in range(len(nodes)) if index not in below])

    def _rest(self, index: int) -> Array:
        parts = zip(PARTS, self.elements[index].local_transform, strict=True)
        return np.concatenate([self.converted(index, part, np.array([values]))[0] for part, values in parts])

    def _inner_scale(self, top: Element, is_rig: bool) -> float:
        """Exporters put a change of unit into the scale of the top nodes. Engines do best with a scale of 1 there."""
        sizes, unit = np.array(top.local_transform.scale), self.space.scale
        is_even = sizes[0] > 0 and np.ptp(sizes) < _SAME_SCALE * sizes[0]
        undoes_unit = abs(sizes[0] * abs(unit) - 1) < _SAME_SCALE
        return float(unit * sizes[0]) if is_even and (is_rig or undoes_unit) else unit


def _kept(root: Element, skinning: set[int]) -> list[Element]:
    """Depth first, without cameras and lights that carry nothing."""
    kept, pending = [], list(root.children)[::-1]
    while pending:
        node = pending.pop()
        if node.attrib_type not in _STAGE or len(node.children) or node.typed_id in skinning:
            kept.append(node)
            pending += list(node.children)[::-1]
    return kept
