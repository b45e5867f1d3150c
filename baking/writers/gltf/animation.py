"""One animation, as it is added to a file."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from poseblend.baking.packed_poses import NodePoses, PackedPoses
from poseblend.baking.pose_arrays import without_flips
from poseblend.baking.writers.gltf.reduction import keys_to_keep
from poseblend.scene.assets.clip import PARTS
from poseblend.scene.assets.gltf.file import GltfFile, Json, pose_fields
from poseblend.scene.assets.gltf.reader import PATHS
from poseblend.scene.assets.tree import Tree
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import ROTATION, SCALE

_SAME = 1e-7  # What 32 bits cannot tell from 1.


class Animation:
    def __init__(self, file: GltfFile, times: Array, tolerance: float | None) -> None:
        self._file, self._times, self._tolerance = file, times, tolerance
        self._samplers: list[Json] = []
        self._channels: list[Json] = []
        self._inputs: dict[bytes, int] = {}

    def add_tree(
        self,
        nodes: Sequence[int],
        tree: Tree,
        rest: Array,
        local: Iterable[Array],
        radii: Array,
        metres_per_unit: float = 1.0,
        always: Collection[tuple[int, int]] = (),
    ) -> None:
        """A channel for each part of a node that leaves its rest, and for each node and path in `always`.

        `local` gives each node's poses in turn. Without a tolerance, only one node's are held at a time.
        """
        each_node: Iterable[Array] = map(_continuous, local, rest)
        kept = np.broadcast_to(True, (len(self._times), len(nodes), 3))
        if self._tolerance:
            packed = PackedPoses.of_nodes(each_node, len(nodes), len(self._times))
            each_node, kept = NodePoses(packed), keys_to_keep(tree, packed, radii, self._tolerance / metres_per_unit)
        for index, (node, poses) in enumerate(zip(nodes, each_node, strict=True)):
            moved = (np.abs(poses - rest[index]) > _SAME * np.maximum(np.abs(rest[index]), 1.0)).any(axis=0)
            for path, part in enumerate(PARTS):
                if moved[part].any() or (index, path) in always:
                    self._unfold_matrix(node, rest[index])
                    values = poses[:, part]
                    self.add_channel(node, PATHS[path], values, kept[:, index, path], part == SCALE and _blinks(values))

    def add_weights(self, node: int, weights: Array) -> None:
        kept = np.ones(len(weights), bool)
        if self._tolerance:  # A weight has no length to judge by, so only keys that say nothing go.
            kept[1:-1] = np.abs(np.diff(weights, 2, axis=0)).max(axis=1, initial=0) > 1e-9
        self.add_channel(node, "weights", weights, kept)

    def add_channel(self, node: int, path: str, values: Array, kept: Array, steps: bool = False) -> None:
        if (key := kept.tobytes()) not in self._inputs:
            self._inputs[key] = self._file.add_accessor(self._times[kept], bounded=True)
        output = self._file.add_accessor(values[kept].ravel() if path == "weights" else values[kept])
        self._channels.append({"sampler": len(self._samplers), "target": {"node": node, "path": path}})
        self._samplers.append(
            {"input": self._inputs[key], "output": output, "interpolation": "STEP" if steps else "LINEAR"}
        )

    def finish(self, name: str, spare_node: int, spare_rest: Array) -> None:
        """An animation must have a channel, so if nothing moves, the spare node gets one that holds it still."""
        if not self._channels:
            self._unfold_matrix(spare_node, spare_rest)
            still = np.tile(spare_rest[ROTATION], (len(self._times), 1))
            self.add_channel(spare_node, "rotation", still, np.ones(len(still), bool))
        taken = {animation.get("name") for animation in self._file.raw.get("animations", ())}
        names = (name if number == 1 else f"{name}_{number}" for number in range(1, len(taken) + 2))
        free = next(each for each in names if each not in taken)
        self._file.add("animations", {"name": free, "channels": self._channels, "samplers": self._samplers})

    def _unfold_matrix(self, index: int, rest: Array) -> None:
        """glTF forbids animating a node that is given as a matrix."""
        node = self._file.raw["nodes"][index]
        if "matrix" in node:
            self._file.raw["nodes"][index] = {name: node[name] for name in node if name != "matrix"} | pose_fields(rest)


def _continuous(poses: Array, rest: Array) -> Array:
    """A copy whose rotations never flip their sign, and start on the side of the rest's."""
    poses, rotations = poses.copy(), without_flips(poses[:, ROTATION])
    poses[:, ROTATION] = -rotations if (rotations[0] * rest[ROTATION]).sum() < 0 else rotations
    return poses


def _blinks(scales: Array) -> bool:
    """Whether a scale only ever hides and shows its node."""
    shown = scales[scales.any(axis=1)]
    return len(shown) < len(scales) and bool(np.allclose(shown, shown[:1]))
