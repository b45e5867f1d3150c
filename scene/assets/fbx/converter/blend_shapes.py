"""Blend shapes as morph targets. A channel that has in-between shapes gets a target for each."""

import numpy as np

from poseblend.scene.assets.fbx.converter.source import Array, Element, finite, indices, rows
from poseblend.scene.assets.gltf.file import GltfFile, Json

_FLOAT, _UNSIGNED = 5126, 5125


class BlendShapes:
    def __init__(self, mesh: Element, placement: Array) -> None:
        self.channels = [each for blend in mesh.blend_deformers for each in blend.channels if len(each.keyframes)]
        self.names: list[str] = []
        self._offsets: list[tuple[Array, Array]] = []  # The vertices that a shape moves, and how far.
        self._vertex_count = mesh.num_vertices
        for channel in self.channels:
            for shape in (key.shape for key in channel.keyframes):
                self.names.append(channel.name if len(channel.keyframes) == 1 else f"{channel.name}_{shape.name}")
                moved = indices(shape.offset_vertices)
                offsets = finite(rows(shape.position_offsets, 3) @ placement[:3, :3].T, channel.name)
                self._offsets.append((moved[moved < self._vertex_count], offsets[moved < self._vertex_count]))

    def mesh_fields(self) -> Json:
        if not self.channels:
            return {}
        at_rest = self.target_weights(np.array([[channel.weight for channel in self.channels]]))[0]
        return {"weights": at_rest.tolist(), "extras": {"targetNames": self.names}}

    def target_weights(self, weights: Array) -> Array:
        """(keys, targets) from (keys, channels), in which 1 is a channel's full weight."""
        columns = []
        for channel, own in zip(self.channels, weights.T, strict=True):
            stops = np.array([0.0, *(key.target_weight for key in channel.keyframes)])
            if len(stops) == 2:
                columns.append(own / (stops[1] or 1.0))
            else:
                order = np.argsort(stops)
                columns += [np.interp(own, stops[order], order == target) for target in range(1, len(stops))]
        return finite(np.column_stack(columns), self.names[0])

    def turning_times(self, curves: list[Array]) -> Array:
        """When any target's weight changes its rate, given each channel's rows of a time and a weight."""
        times = [curve[:, 0] for curve in curves]
        for channel, curve in zip(self.channels, curves, strict=True):
            for key in list(channel.keyframes)[:-1]:  # The channel passes an in-between shape.
                past = curve[:, 1] - key.target_weight
                at = np.flatnonzero(past[:-1] * past[1:] < 0)
                times.append(curve[at, 0] + np.diff(curve[:, 0])[at] * past[at] / -np.diff(past)[at])
        return np.unique(np.concatenate(times))

    def add_targets(self, file: GltfFile, vertices: Array) -> list[Json]:
        """`vertices` has the mesh's vertex for each of a primitive's."""
        targets = []
        for moved, offsets in self._offsets:
            rows_of = np.full(self._vertex_count, -1, np.int32)
            rows_of[moved] = np.arange(len(moved))
            own = np.flatnonzero(rows_of[vertices] >= 0)
            targets.append({"POSITION": _add_sparse(file, len(vertices), own, offsets[rows_of[vertices[own]]])})
        return targets


def _add_sparse(file: GltfFile, count: int, moved: Array, offsets: Array) -> int:
    """Most shapes move few vertices."""
    if not len(moved):  # glTF allows no empty list.
        moved, offsets = np.zeros(1), np.zeros((1, 3))
    offsets = offsets.astype("<f4")
    sparse = {
        "count": len(moved),
        "indices": {"bufferView": file.add_view(moved.astype("<u4").tobytes()), "componentType": _UNSIGNED},
        "values": {"bufferView": file.add_view(offsets.tobytes())},
    }
    every = offsets if len(moved) == count else np.vstack([offsets, np.zeros(3)])
    bounds = {"min": every.min(axis=0).tolist(), "max": every.max(axis=0).tolist()}
    return file.add("accessors", {"componentType": _FLOAT, "count": count, "type": "VEC3", "sparse": sparse} | bounds)
