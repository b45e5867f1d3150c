"""A body for a skeleton that has none: its ragdoll's capsules, and a stick for each bone, as one skinned mesh."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from poseblend.baking.pose_arrays import rotated, world_poses
from poseblend.baking.writers.gltf.shapes import Shell, add_material, add_primitive, capsule
from poseblend.physics.characters.building.completion import completed
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.scene.anatomy.figure import Figure, figure_of
from poseblend.scene.anatomy.names import names_of
from poseblend.scene.anatomy.roles import TRUNK
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.derived import per_asset
from poseblend.scene.assets.gltf.file import VERTICES, GltfFile, pose_fields
from poseblend.scene.assets.options import STANDARD_HEIGHT
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import POSITION, ROTATION

# The sides differ, so that limbs can be told apart in a heap.
_COLOURS = {"body": (0.75, 0.42, 0.16), "left": (0.85, 0.62, 0.3), "right": (0.55, 0.24, 0.09)}
_OUTSIDE = 3.0  # Radii from the middle of its capsule, past which a joint is outside the body.
_WAIST_GAP, _WAIST = (
    1.0,
    0.85,
)  # Capsules of the trunk that are this many times their radii apart are joined, so thickly.
_LONGEST_EXTRA = 0.35  # In heights. A bone with no role that is further from its parent is a marker.


class _Part(NamedTuple):
    """In the rest pose."""

    bone: int
    shell: Shell
    joints: Array | None = None  # The bone that each vertex follows, if not all follow that one.


def figure_rest(asset: Asset) -> Array:
    """The pose that a figure is bound in, in its own axes: a frame of its clip if its rest has no human shape."""
    return figure_of(asset).skeleton.local_rest


def figure_file(asset: Asset) -> GltfFile:
    """The asset's nodes in its own units and axes, then one for the mesh. It has no scene yet."""
    return _figure_file(asset).copy()


@per_asset
def _figure_file(asset: Asset) -> GltfFile:
    file = GltfFile()
    for name, pose, children in zip(asset.names, figure_rest(asset), asset.tree.children, strict=True):
        file.add(
            "nodes",
            ({"name": name} if name else {}) | pose_fields(pose) | ({"children": children} if children else {}),
        )
    binds = np.linalg.pinv(figure_of(asset).skeleton.rest_matrices)
    binds[:, 3] = 0, 0, 0, 1
    skin = {"joints": list(range(len(binds))), "inverseBindMatrices": file.add_accessor(binds.transpose(0, 2, 1))}
    file.add("nodes", {"name": "Figure", "mesh": _add_mesh(file, asset), "skin": file.add("skins", skin)})
    return file


def _add_mesh(file: GltfFile, asset: Asset) -> int:
    roles, by_side = (
        {bone: role for role, bone in figure_of(asset.upright).roles.items()},
        dict[str, list[_Part]](),
    )
    for part in _parts(asset):
        side = next((roles[each] for each in asset.tree.lineage(part.bone) if each in roles), "").partition("_")[0]
        by_side.setdefault(side if side in _COLOURS else "body", []).append(part)
    primitives = []
    for side, parts in by_side.items():
        shells = [part.shell for part in parts]
        sizes = [len(shell.vertices) for shell in shells]
        joined = Shell(
            np.concatenate([shell.vertices for shell in shells]),
            np.concatenate(
                [shell.triangles + first for shell, first in zip(shells, np.cumsum([0, *sizes]), strict=False)]
            ),
            np.concatenate([np.asarray(shell.normals) for shell in shells]),
        )
        weights = np.tile([1, 0, 0, 0], (sum(sizes), 1))
        followed = [np.full(len(shell.vertices), bone) if own is None else own for bone, shell, own in parts]
        joints = weights * np.concatenate(followed)[:, None]
        skinning = {
            "JOINTS_0": file.add_accessor(joints, dtype="<u2", target=VERTICES),
            "WEIGHTS_0": file.add_accessor(weights, target=VERTICES),
        }
        primitives.append(add_primitive(file, joined, add_material(file, side, _COLOURS[side]), **skinning))
    return file.add("meshes", {"name": "Figure", "primitives": primitives})


def _parts(asset: Asset) -> Iterator[_Part]:
    figure, rest = figure_of(asset.upright), world_poses(asset.tree, figure_rest(asset)[None])[0]
    height, places, radii = figure.height or 1.0, rest[:, POSITION].copy(), dict[int, float]()
    middles: dict[int, Array] = {}
    if figure.roles and figure.height:
        unit = height / STANDARD_HEIGHT
        for body in completed(asset.upright, RagdollSpec(), 1 / unit).bodies or ():
            bone, start, end = int(body.bone), np.array(body.start) * unit, np.array(body.end) * unit
            radii[bone] = body.radius * unit
            middles[bone] = places[bone] + rotated(rest[bone, ROTATION], (start + end) / 2)
            yield _Part(bone, capsule(start, end, radii[bone]).placed(places[bone], tuple(rest[bone, ROTATION])))
    trunk = [figure.roles[role] for role in TRUNK if role in figure.roles] if figure.humanoid and radii else []
    for bone in trunk:  # Its joint may be outside the body, as hips on the floor are.
        if math.dist(places[bone], middles[bone]) > _OUTSIDE * radii[bone]:
            places[bone] = middles[bone]
    for lower, upper in itertools.pairwise(bone for bone in trunk if bone != figure.roles.get("head")):
        if math.dist(middles[lower], middles[upper]) > _WAIST_GAP * (radii[lower] + radii[upper]):
            yield _link(lower, upper, middles[lower], middles[upper], _WAIST * min(radii[lower], radii[upper]))

    def thickness(start: Array, end: Array) -> float:
        return float(np.clip(0.25 * math.dist(start, end), 0.004 * height, 0.016 * height))

    bones = _drawn_bones(figure)
    for bone in sorted(bones):
        start, children = places[bone], [child for child in figure.skeleton.children[bone] if child in bones]
        ends = [places[child] for child in children if asset.tree.parents[child] == bone]
        if bone in asset.skeleton.tips and bone not in radii:
            ends.append(start + rotated(rest[bone, ROTATION], asset.skeleton.tips[bone]))
        for end in ends or [start]:
            yield _Part(bone, capsule(start, end, thickness(start, end), 8))
        for child in children:
            if asset.tree.parents[child] != bone:
                yield _link(bone, child, start, places[child], thickness(start, places[child]), 8)


def _link(bone: int, other: int, start: Array, end: Array, radius: float, *sides: int) -> _Part:
    """A capsule whose ends follow a bone each."""
    shell = capsule(start, end, radius, *sides)
    return _Part(bone, shell, np.where((shell.vertices - (start + end) / 2) @ (end - start) > 0, other, bone))


def _drawn_bones(figure: Figure) -> set[int]:
    """Those of the body, without a humanoid's controls, props and far-off markers."""
    skeleton = figure.skeleton
    if figure.humanoid is None:
        hips = figure.roles.get("hips", -1)
        return skeleton.bones - (set(skeleton.tree.lineage(hips)) - {hips})
    names, hips = names_of(skeleton.asset), figure.roles["hips"]
    frame, drawn = {above for bone in figure.roles.values() for above in skeleton.tree.lineage(bone)}, {hips}
    for bone in skeleton.below(hips)[1:]:
        parent = int(skeleton.tree.parents[bone])
        is_apart = names[bone].is_control or skeleton.gap(bone, parent) > _LONGEST_EXTRA * figure.height
        if bone in frame or (parent in drawn and not is_apart):
            drawn.add(bone)
    return drawn
