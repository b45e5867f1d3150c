"""Meshes, with a primitive for each material."""

import numpy as np
import ufbx

from poseblend.scene.assets.fbx.converter.blend_shapes import BlendShapes
from poseblend.scene.assets.fbx.converter.materials import Material, Materials
from poseblend.scene.assets.fbx.converter.nodes import Nodes
from poseblend.scene.assets.fbx.converter.skins import Skin, add_skin
from poseblend.scene.assets.fbx.converter.source import Array, Element, Source, finite, indices, matrix, rows
from poseblend.scene.assets.fbx.converter.triangulation import triangulate
from poseblend.scene.assets.gltf.file import INDICES, VERTICES, GltfFile, Json

_BYTES_PER_CORNER = 64  # About what one corner of a polygon unpacks to.
_GAMMA = 2.2  # Vertex colours are sRGB in FBX, and linear in glTF.


def add_meshes(source: Source, file: GltfFile, nodes: Nodes, materials: Materials) -> dict[int, BlendShapes]:
    """Gives the blend shapes of each node that has any."""
    holders = [index for index, node in enumerate(nodes.elements) if node.mesh and node.mesh.num_triangles]
    shown = _shown(nodes)
    made: dict[object, tuple[int, BlendShapes]] = {}
    morphing = {}
    for index in [index for index in holders if shown[index]] or holders:
        node = nodes.elements[index]
        skin = add_skin(source, file, nodes, node)
        placement = skin.placement if skin else nodes.scales[index] * matrix(node.geometry_to_node)
        key = node.mesh.typed_id, placement.tobytes(), tuple(material.typed_id for material in node.materials)
        if key not in made:
            source.spend("max_unpacked_bytes", node.mesh.num_indices * _BYTES_PER_CORNER)
            mesh = _Mesh(node, placement, skin)
            made[key] = mesh.add_to(file, materials), mesh.shapes
        mesh_index, shapes = made[key]
        if skin:
            index = nodes.hold_skinned(index, {"mesh": mesh_index, "skin": skin.index})
        else:
            file.raw["nodes"][index]["mesh"] = mesh_index
        if shapes.channels:
            morphing[index] = shapes
    return morphing


def _shown(nodes: Nodes) -> list[bool]:
    """Not what is hidden, nor any level of detail but the first. Hiding a bone does not hide what it carries."""
    shown: list[bool] = []
    for node, parent in zip(nodes.elements, nodes.parents, strict=True):
        is_coarser = node.parent.attrib_type == ufbx.ElementType.LOD_GROUP and node is not node.parent.children[0]
        shown.append((parent < 0 or shown[parent]) and (node.visible or bool(node.bone)) and not is_coarser)
    return shown


class _Mesh:
    """FBX gives each corner of a polygon its own normal, colour and UV. Corners that agree in all become one vertex."""

    def __init__(self, node: Element, placement: Array, skin: Skin | None) -> None:
        self._node, self._mesh, self._skin = node, node.mesh, skin
        self.shapes = BlendShapes(node.mesh, placement)
        basis = placement[:3, :3]
        self._positions = finite(rows(node.mesh.vertices, 3) @ basis.T + placement[:3, 3], node.name)
        self._vertices = indices(node.mesh.vertex_indices)
        self._normals = _unit(_per_corner(node.mesh.vertex_normal, 3) @ np.linalg.pinv(basis))
        self._is_mirrored = np.linalg.det(basis) < 0

    def add_to(self, file: GltfFile, materials: Materials) -> int:
        starts, sizes = rows(self._mesh.faces, 2).astype(int).T
        triangles, polygons = triangulate(self._positions[self._vertices], starts, sizes)
        triangles = triangles[:, ::-1] if self._is_mirrored else triangles
        slots = indices(self._mesh.face_material)[polygons] if len(self._mesh.face_material) else 0 * polygons
        primitives, own = [], self._node.materials
        for slot in np.unique(slots).tolist():
            material = materials.get(own[slot] if slot < len(own) else None)
            primitives.append(self._primitive(file, triangles[slots == slot].ravel(), material))
        name = self._mesh.name or self._node.name
        return file.add("meshes", {"name": name, "primitives": primitives, **self.shapes.mesh_fields()})

    def _primitive(self, file: GltfFile, corners: Array, material: Material) -> Json:
        values = {name: each[corners].astype("<f4") + 0 for name, each in self._attributes(material).items()}
        # The vertex leads, with its high byte first, so that sorting keeps the file's order.
        keys = np.hstack([each.view("u1") for each in (self._vertices[corners, None].astype(">u4"), *values.values())])
        _, first, order = np.unique(keys.view(f"V{keys.shape[1]}")[:, 0], return_index=True, return_inverse=True)
        vertices = self._vertices[corners[first]]
        attributes = {"POSITION": file.add_accessor(self._positions[vertices], bounded=True, target=VERTICES)}
        attributes |= {name: file.add_accessor(each[first], target=VERTICES) for name, each in values.items()}
        return {
            "attributes": attributes | (self._skin.attributes(file, vertices) if self._skin else {}),
            "indices": file.add_accessor(order, dtype="<u2" if len(first) < 0xFFFF else "<u4", target=INDICES),
            "material": material.index,
        } | ({"targets": self.shapes.add_targets(file, vertices)} if self.shapes.channels else {})

    def _attributes(self, material: Material) -> dict[str, Array]:
        attributes, mesh = {"NORMAL": self._normals}, self._mesh
        uv_sets = {each.name: each.vertex_uv for each in mesh.uv_sets}
        for number, (name, transform) in enumerate(material.mappings or [("", None)] * mesh.vertex_uv.exists):
            stated = uv_sets.get(name, mesh.vertex_uv)
            uv = _per_corner(stated, 2) if stated.exists else np.zeros((len(self._vertices), 2))
            if transform:
                uv = uv @ matrix(transform)[:2, :2].T + matrix(transform)[:2, 3]
            attributes[f"TEXCOORD_{number}"] = np.clip(np.nan_to_num(uv * (1, -1) + (0, 1)), -1e6, 1e6)
        # Beside a texture they are mostly masks for a shader, and many exporters write all black for none.
        if mesh.vertex_color.exists and not material.has_colour_texture:
            colours = np.clip(_per_corner(mesh.vertex_color, 4)[:, :3], 0, 1)
            if colours.any() and colours.min() < 1:
                attributes["COLOR_0"] = colours**_GAMMA
        return attributes


def _per_corner(attribute: Element, width: int) -> Array:
    """An index that is out of range gives zeros."""
    values = np.vstack([np.nan_to_num(rows(attribute.values, width), posinf=0, neginf=0), np.zeros(width)])
    return np.asarray(values[np.minimum(indices(attribute.indices), len(values) - 1)])


def _unit(normals: Array) -> Array:
    lengths = np.linalg.norm(normals, axis=1, keepdims=True)
    return np.where((lengths > 0) & np.isfinite(lengths), normals / lengths, (0, 1, 0))
