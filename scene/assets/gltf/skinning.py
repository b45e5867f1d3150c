"""Where a model's vertices lie, which is what heights and colliders are measured from."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from poseblend.scene.assets.gltf import schema
from poseblend.scene.assets.gltf.document import Document, item, malformed
from poseblend.scene.assets.gltf.primitives import Primitives
from poseblend.scene.kernel import Array

_MOST_POINTS = 10_000  # For each node. More would not fit a capsule any better.
_SAME_PLACE = 1e-5  # As a share of the extent of a node's vertices.
_SAME_WEIGHT = 0.0137  # Weights that are stored as bytes differ by less, and no round ones differ by just this.


@dataclass(frozen=True)
class Surface:
    """One primitive. Each vertex follows up to eight of `nodes`; a rigid mesh follows its own node alone."""

    primitive: schema.Primitive
    node: int  # The one that has its mesh.
    vertices: Array
    nodes: Array
    binds: Array  # From the mesh's space to that of each of `nodes`.
    influences: Array  # (vertices, k), as indices into `nodes`.
    weights: Array
    is_skinned: bool = False
    is_quantised: bool = False

    def posed(self, world: Array) -> Array:
        """The vertices in the world, given every node's world matrix."""
        matrices = (world[self.nodes] @ self.binds)[:, :3]
        posed = np.zeros_like(self.vertices)
        for influence, weight in zip(self.influences.T, self.weights.T, strict=True):
            posed += weight[:, None] * _transform(matrices[influence], self.vertices)
        return posed


def surfaces(document: Document, primitives: Primitives, hidden: Container[int]) -> Iterator[Surface]:
    for index, node in enumerate(document.gltf.nodes):
        if node.mesh is not None and index not in hidden:
            for primitive in item(document.gltf.meshes, node.mesh, "mesh").primitives:
                if "POSITION" in primitive.attributes:
                    yield _surface(document, primitives, index, primitive)


def read_flesh(shown: Iterable[Surface], rest_world: Array) -> tuple[dict[int, Array], Array | None]:
    """Each node's vertices in its own space, and the bounds of the rest mesh."""
    parts: dict[int, list[Array]] = defaultdict(list)
    corners = []
    for surface in shown:
        if len(surface.vertices):
            posed = surface.posed(rest_world)
            corners += [posed.min(axis=0), posed.max(axis=0)]
            is_heaviest = surface.weights > surface.weights.max(axis=1, keepdims=True) - _SAME_WEIGHT
            owners = np.where(is_heaviest, surface.influences, len(surface.nodes)).min(axis=1)
            local = _transform(surface.binds[owners, :3], surface.vertices)
            for owner in np.unique(owners).tolist():
                parts[int(surface.nodes[owner])].append(local[owners == owner])
    joined = {node: _distinct(np.concatenate(points)) for node, points in parts.items()}
    flesh = {node: points[:: 1 + len(points) // _MOST_POINTS] for node, points in joined.items()}
    return flesh, np.array([np.min(corners, axis=0), np.max(corners, axis=0)]) if corners else None


def _distinct(points: Array) -> Array:
    """Each place once, sorted. Compressors split, weld and reorder vertices, which must change nothing."""
    low, extent = points.min(axis=0), np.ptp(points, axis=0).max() or 1.0
    cells = np.nan_to_num((points - low) / (extent * _SAME_PLACE)).round().astype(np.int64)
    return np.asarray(points[np.unique(cells @ (1 << 40, 1 << 20, 1), return_index=True)[1]])


def weighted_nodes(shown: Iterable[Surface]) -> frozenset[int]:
    used = (each.nodes[np.flatnonzero(np.bincount(each.influences[each.weights > 0]))] for each in shown)
    return frozenset(node for nodes in used for node in nodes.tolist())


def _transform(matrices: Array, points: Array) -> Array:
    return np.asarray(np.einsum("nij,nj->ni", matrices[:, :, :3], points) + matrices[:, :, 3])


def _surface(document: Document, primitives: Primitives, index: int, primitive: schema.Primitive) -> Surface:
    attributes, skin_index = primitive.attributes, document.gltf.nodes[index].skin
    vertices = primitives.attribute(primitive, "POSITION", "VEC3")
    document.spend(vertices.nbytes * 4 + 4096)  # One mesh can stand on any number of nodes.
    sets = [n for n in (0, 1) if f"JOINTS_{n}" in attributes and f"WEIGHTS_{n}" in attributes]
    if skin_index is None or not sets:
        whole = np.ones((len(vertices), 1))
        return Surface(primitive, index, vertices, np.array([index]), np.eye(4)[None], np.zeros_like(whole, int), whole)

    skin = item(document.gltf.skins, skin_index, "skin")
    binds = np.tile(np.eye(4), (len(skin.joints), 1, 1))
    if skin.inverse_bind_matrices is not None:
        binds = document.array(skin.inverse_bind_matrices, "MAT4").reshape(-1, 4, 4).transpose(0, 2, 1)
    columns = [[primitives.attribute(primitive, f"{name}_{n}", "VEC4") for n in sets] for name in ("JOINTS", "WEIGHTS")]
    if len(binds) < len(skin.joints) or any(len(each) != len(vertices) for kind in columns for each in kind):
        raise malformed(f"skin {skin_index} does not match its mesh or its bind matrices")
    weights = np.maximum(np.hstack(columns[1]), 0.0)
    influences = np.where(weights > 0, np.hstack(columns[0]), 0).astype(int)
    if not skin.joints or influences.min(initial=0) < 0 or influences.max(initial=0) >= len(skin.joints):
        raise malformed(f"a vertex names a joint that skin {skin_index} does not have")
    weights[weights.sum(axis=1) == 0, 0] = 1.0
    weights /= weights.sum(axis=1, keepdims=True)
    joints, binds = np.array(skin.joints), binds[: len(skin.joints)]
    is_quantised = document.gltf.accessors[attributes["POSITION"]].component_type != schema.FLOAT
    return Surface(primitive, index, vertices, joints, binds, influences, weights, True, is_quantised)
