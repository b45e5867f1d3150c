"""Which bones each vertex follows."""

from dataclasses import dataclass

import numpy as np

from poseblend.scene.assets.fbx.converter.nodes import Nodes
from poseblend.scene.assets.fbx.converter.source import Array, Element, Source, finite, indices, matrix, rows
from poseblend.scene.assets.gltf.file import VERTICES, GltfFile
from poseblend.scene.errors import quoted

_MOST_INFLUENCES = 8
_LEAST_WEIGHT = 1e-7
_MOST_PAIRS, _PAIRS_AT_ONCE = 50_000_000, 100_000  # Of vertices, in a search. SciPy's is slow to import.


@dataclass(frozen=True)
class Skin:
    index: int
    placement: Array  # From the mesh's own space to the world, as it was bound.
    influences: Array  # (vertices, 4 or 8), strongest first.
    weights: Array

    def attributes(self, file: GltfFile, vertices: Array) -> dict[str, int]:
        found = {}
        for number in range(self.weights.shape[1] // 4):
            four = slice(4 * number, 4 * number + 4)
            found[f"JOINTS_{number}"] = file.add_accessor(self.influences[vertices, four], dtype="<u2", target=VERTICES)
            found[f"WEIGHTS_{number}"] = file.add_accessor(self.weights[vertices, four], target=VERTICES)
        return found


def add_skin(source: Source, file: GltfFile, nodes: Nodes, node: Element) -> Skin | None:
    """None for a mesh that no bone moves."""
    mesh = node.mesh
    for deformer in mesh.skin_deformers:
        clusters = [each for each in deformer.clusters if each.bone_node and each.bone_node.typed_id in nodes.index_of]
        by_joint = {nodes.index_of[cluster.bone_node.typed_id]: cluster for cluster in clusters}
        slots = {joint: slot for slot, joint in enumerate(by_joint)}
        entries = [_entries(cluster, slots[nodes.index_of[cluster.bone_node.typed_id]]) for cluster in clusters]
        influences, weights = _strongest(np.vstack([np.zeros((0, 3)), *entries]), mesh.num_vertices, len(slots))
        if weights.any():
            break
    else:
        return None
    if (loose := weights[:, 0] == 0).any():
        source.warn(f"Some vertices of {quoted(node.name)} have no weights. They follow the nearest that have.")
        nearest = _nearest(finite(rows(mesh.vertices, 3), node.name), loose)
        influences[loose], weights[loose] = influences[nearest], weights[nearest]

    as_bound = matrix(clusters[0].bind_to_world) @ matrix(clusters[0].geometry_to_bone)
    placement = nodes.space.matrix @ (as_bound if abs(np.linalg.det(as_bound)) > 1e-30 else np.eye(4))
    binds = np.array([matrix(cluster.geometry_to_bone) for cluster in by_joint.values()]) @ np.linalg.inv(placement)
    binds[:, :3] *= np.array([nodes.scales[joint] for joint in by_joint])[:, None, None]
    binds[:, 3] = 0, 0, 0, 1
    nodes.join(by_joint)
    accessor = file.add_accessor(finite(binds, node.name).transpose(0, 2, 1))
    index = file.add("skins", {"joints": list(by_joint), "inverseBindMatrices": accessor})
    return Skin(index, placement, influences, weights / weights.sum(axis=1, keepdims=True))


def add_other_bones(file: GltfFile, nodes: Nodes) -> None:
    """glTF knows a bone only as a joint of some skin, so a skeleton with bones that move no mesh gets its own."""
    skinned = {joint for skin in file.raw.get("skins", ()) for joint in skin["joints"]}
    for top in sorted({nodes.tops[bone] for bone in nodes.bones if bone not in skinned}):
        file.add("skins", {"joints": [bone for bone in nodes.bones if nodes.tops[bone] == top]})


def _entries(cluster: Element, slot: int) -> Array:
    """Rows of vertex, slot and weight."""
    vertices = indices(cluster.vertices)
    return np.column_stack([vertices, np.full(len(vertices), slot), rows(cluster.weights, 1)])


def _strongest(entries: Array, vertex_count: int, slot_count: int) -> tuple[Array, Array]:
    entries = entries[(entries[:, 0] < vertex_count) & (entries[:, 2] > _LEAST_WEIGHT) & np.isfinite(entries[:, 2])]
    pairs, same = np.unique((entries[:, 0] * slot_count + entries[:, 1]).astype(np.int64), return_inverse=True)
    amounts = np.bincount(same, entries[:, 2])
    vertices, slots = np.divmod(pairs, max(slot_count, 1))
    order = np.lexsort((-amounts, vertices))
    ranks = np.arange(len(order)) - np.searchsorted(vertices, vertices)
    order, ranks = order[ranks < _MOST_INFLUENCES], ranks[ranks < _MOST_INFLUENCES]
    shape = vertex_count, 4 if ranks.max(initial=0) < 4 else _MOST_INFLUENCES
    influences, weights = np.zeros(shape, int), np.zeros(shape)
    influences[vertices[order], ranks], weights[vertices[order], ranks] = slots[order], amounts[order]
    return influences, weights


def _nearest(points: Array, loose: Array) -> Array:
    """For each loose point, the index of the nearest that is not."""
    others = np.flatnonzero(~loose)
    others = others[:: 1 + len(others) * int(loose.sum()) // _MOST_PAIRS]
    half_squares = (points[others] ** 2).sum(axis=1) / 2
    blocks = np.array_split(points[loose], 1 + len(others) * int(loose.sum()) // _PAIRS_AT_ONCE)
    return np.concatenate([others[(half_squares - block @ points[others].T).argmin(axis=1)] for block in blocks])
