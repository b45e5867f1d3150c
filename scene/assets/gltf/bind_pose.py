"""The pose that the meshes were skinned in, which a file's nodes need not have been saved in.

A joint's inverse bind matrix B takes the mesh's space to the joint's, so its world matrix in that pose is P·B⁻¹, where
P places the mesh in the world. glTF does not state P. It is the identity for some exporters, and the matrix of the
mesh's node or of the armature for others. Quantising a mesh adds a scale and a shift to it.
"""

from collections.abc import Sequence

import numpy as np

from poseblend.scene.assets.gltf.skinning import Surface
from poseblend.scene.assets.tree import Tree
from poseblend.scene.kernel import Array
from poseblend.scene.maths.decomposition import decompose
from poseblend.scene.maths.poses import POSITION, SCALE

_MOST_SKINS = 64  # The largest ones. The joints of any others keep their rest poses.
_MOST_CONDITION = 1e6  # A matrix past this condition number flattens its joint, and has no inverse.
_SAME_MATRIX = 1e-3  # In units of rotation, and as a share of the skeleton's size.
_SAME_SCALE = 0.02  # As a logarithm.
_OFF_FLOOR_COST = 4.0  # Radians of mean turn that count as much as feet one whole height off the floor.
_ON_FLOOR = 0.1  # A mesh that is sunk by less than this share of its height is meant to stand on the floor.


def read_bind_pose(surfaces: Sequence[Surface], tree: Tree, rest: Array) -> Array | None:
    """Local poses, (nodes, 10), or None where no skin gives any but the rest pose."""
    rest_world, skins = tree.matrices(rest), dict[bytes, list[Surface]]()
    for surface in surfaces:
        if surface.is_skinned and len(surface.vertices):
            skins.setdefault(surface.nodes.tobytes() + surface.binds.tobytes(), []).append(surface)
    bound: dict[int, Array] = {}
    for parts in sorted(skins.values(), key=lambda parts: -len(parts[0].nodes))[:_MOST_SKINS]:
        binds = _usable_binds(parts, rest_world)
        if binds.keys() <= bound.keys():
            continue
        shared = next((joint for joint in binds if joint in bound), None)
        place = _placement(parts, binds, tree, rest_world) if shared is None else bound[shared] @ binds[shared]
        bound = {joint: place @ np.linalg.inv(bind) for joint, bind in binds.items()} | bound
    if not bound or _are_alike(np.array(list(bound.values())), rest_world[list(bound)]):
        return None
    local, world, own = rest.copy(), rest_world.copy(), Tree([-1] * len(rest)).matrices(rest)
    for node in tree.order:
        above = world[tree.parents[node]] if tree.parents[node] >= 0 else np.eye(4)
        world[node] = bound[node] if node in bound else above @ own[node]
        if node in bound and _is_invertible(above):
            local[node] = decompose(np.linalg.solve(above, world[node]))[0]
    local[:, SCALE] = np.where(np.isclose(local[:, SCALE], rest[:, SCALE], 1e-4, 0), rest[:, SCALE], local[:, SCALE])
    return local if np.isfinite(local[:, POSITION]).all() else None


def _is_invertible(matrix: Array) -> bool:
    return bool(np.linalg.cond(matrix[:3, :3]) < _MOST_CONDITION and 1e-60 < abs(np.linalg.det(matrix)) < 1e60)


def _usable_binds(parts: list[Surface], rest_world: Array) -> dict[int, Array]:
    """By joint. Exporters give a filler, the same for each, to joints that they have no matrix for."""
    nodes, binds = parts[0].nodes.tolist(), parts[0].binds
    weighted = set(np.concatenate([np.unique(part.influences[part.weights > 0]) for part in parts]).tolist())
    _, kinds, counts = np.unique(binds.reshape(-1, 16), axis=0, return_inverse=True, return_counts=True)
    if len(counts) == 1 and len(nodes) > 1:
        return {}
    return {
        node: bind
        for index, (node, bind) in enumerate(zip(nodes, binds, strict=True))
        if (index in weighted or counts[kinds[index]] == 1)
        and _is_invertible(bind)
        and _is_invertible(rest_world[node])
    }


def _placement(parts: list[Surface], binds: dict[int, Array], tree: Tree, rest_world: Array) -> Array:
    """P: whichever usual one has the joints at their size, and turned least from the rest pose."""
    # What P would be, had each joint not been moved.
    implied = rest_world[list(binds)] @ np.array(list(binds.values()))
    vertices = np.concatenate([part.vertices for part in parts])
    if np.abs(implied - implied[0]).max() < _SAME_MATRIX * _size(implied[0]) * np.ptp(vertices, axis=0).max():
        return np.asarray(implied[0])
    top = next(node for node in tree.order if node in binds)
    size = float(np.median([_size(each) for each in implied]))
    turns = implied[:, :3, :3] / np.linalg.norm(implied[:, :3, :3], axis=1, keepdims=True)
    points = np.vstack([vertices, np.linalg.inv(np.array(list(binds.values())))[:, :3, 3]])
    at_rest = np.concatenate([rest_world[list(binds), 1, 3], *(part.posed(rest_world)[:, 1] for part in parts)])
    is_over_floor = _clearance(at_rest) > -_ON_FLOOR

    def heights(place: Array) -> Array:
        return np.asarray(points @ place[1, :3] + place[1, 3])

    def is_exact(place: Array) -> bool:
        return not parts[0].is_quantised and abs(np.log(_size(place) / size)) < _SAME_SCALE

    def cost(place: Array) -> tuple[bool, float]:
        cosines = (np.einsum("nij,ij->n", turns, place[:3, :3] / _size(place)) - 1) / 2
        off_floor = min(abs(_clearance(heights(place))), 0.5) if is_exact(place) else 0.0
        return not is_exact(place), float(np.arccos(cosines.clip(-1, 1)).mean() + _OFF_FLOOR_COST * off_floor)

    holders = [parts[0].node, *list(tree.lineage(top))[1:4]]
    place: Array = min(filter(_is_invertible, [np.eye(4), *rest_world[holders]]), key=cost).copy()
    if not is_exact(place) or (is_over_floor and _clearance(heights(place)) < -_ON_FLOOR):
        # Its shift is lost. The top joint stays where it is, but for what it takes to stand on the floor.
        place[:3, :3] *= size / _size(place)
        place[:3, 3] += rest_world[top, :3, 3] - (place @ np.linalg.inv(binds[top]))[:3, 3]
        place[1, 3] -= heights(place).min() if is_over_floor else 0.0
    return place


def _clearance(heights: Array) -> float:
    """How far the lowest is above the floor, as a share of their range."""
    return float(heights.min() / (np.ptp(heights) or 1.0))


def _size(matrix: Array) -> float:
    return float(abs(np.linalg.det(matrix[:3, :3])) ** (1 / 3))


def _are_alike(first: Array, second: Array) -> bool:
    gaps = np.abs(first - second)
    turned = gaps[:, :3, :3].max(axis=(1, 2)) > _SAME_MATRIX * np.abs(second[:, :3, :3]).max(axis=(1, 2))
    return not turned.any() and gaps[:, :3, 3].max() <= _SAME_MATRIX * np.abs(second[:, :3, 3]).max()
