"""A body for a skeleton that has none: its ragdoll's capsules, and a stick for each bone, as one skinned mesh."""

import math
from collections.abc import Iterator

import numpy as np

from poseblend.baking.pose_arrays import rotated, world_poses
from poseblend.baking.writers.gltf.shapes import Shell, add_material, add_primitive, capsule
from poseblend.physics.characters.building.completion import completed
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.gltf.file import VERTICES, GltfFile, pose_fields
from poseblend.scene.assets.options import STANDARD_HEIGHT
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import POSITION, ROTATION

# The sides differ, so that limbs can be told apart in a heap.
_COLOURS = {"body": (0.75, 0.42, 0.16), "left": (0.85, 0.62, 0.3), "right": (0.55, 0.24, 0.09)}


def figure_rest(asset: Asset) -> Array:
    """The pose that a figure is bound in, in its own axes: a frame of its clip if its rest has no human shape."""
    return figure_of(asset).skeleton.local_rest


def figure_file(asset: Asset) -> GltfFile:
    """The asset's nodes in its own units and axes, then one for the mesh. It has no scene yet."""
    if figure_file not in asset.derived:
        file = asset.derived[figure_file] = GltfFile()
        for name, pose, children in zip(asset.names, figure_rest(asset), asset.tree.children, strict=True):
            file.add(
                "nodes",
                ({"name": name} if name else {}) | pose_fields(pose) | ({"children": children} if children else {}),
            )
        binds = np.linalg.pinv(figure_of(asset).skeleton.rest_matrices)
        binds[:, 3] = 0, 0, 0, 1
        skin = {"joints": list(range(len(binds))), "inverseBindMatrices": file.add_accessor(binds.transpose(0, 2, 1))}
        file.add("nodes", {"name": "Figure", "mesh": _add_mesh(file, asset), "skin": file.add("skins", skin)})
    made: GltfFile = asset.derived[figure_file]
    return made.copy()


def _add_mesh(file: GltfFile, asset: Asset) -> int:
    roles, by_side = (
        {bone: role for role, bone in figure_of(asset.upright).roles.items()},
        dict[str, list[tuple[int, Shell]]](),
    )
    for bone, shell in _shells(asset):
        side = next((roles[each] for each in asset.tree.lineage(bone) if each in roles), "").partition("_")[0]
        by_side.setdefault(side if side in _COLOURS else "body", []).append((bone, shell))
    primitives = []
    for side, parts in by_side.items():
        shells = [shell for _, shell in parts]
        sizes = [len(shell.vertices) for shell in shells]
        joined = Shell(
            np.concatenate([shell.vertices for shell in shells]),
            np.concatenate(
                [shell.triangles + first for shell, first in zip(shells, np.cumsum([0, *sizes]), strict=False)]
            ),
            np.concatenate([np.asarray(shell.normals) for shell in shells]),
        )
        weights = np.tile([1, 0, 0, 0], (sum(sizes), 1))
        joints = weights * np.repeat([bone for bone, _ in parts], sizes)[:, None]
        skinning = {
            "JOINTS_0": file.add_accessor(joints, dtype="<u2", target=VERTICES),
            "WEIGHTS_0": file.add_accessor(weights, target=VERTICES),
        }
        primitives.append(add_primitive(file, joined, add_material(file, side, _COLOURS[side]), **skinning))
    return file.add("meshes", {"name": "Figure", "primitives": primitives})


def _shells(asset: Asset) -> Iterator[tuple[int, Shell]]:
    """In the rest pose, each with the bone that it follows."""
    figure, rest = figure_of(asset.upright), world_poses(asset.tree, figure_rest(asset)[None])[0]
    height, hips = figure.height or 1.0, figure.roles.get("hips")
    fleshed = set()
    if hips is not None and figure.height:
        unit = height / STANDARD_HEIGHT
        for body in completed(asset.upright, RagdollSpec(), 1 / unit).bodies or ():
            shell, bone = (
                capsule(np.array(body.start) * unit, np.array(body.end) * unit, body.radius * unit),
                int(body.bone),
            )
            fleshed.add(bone)
            yield bone, shell.placed(rest[bone, POSITION], tuple(rest[bone, ROTATION]))
    above = set(asset.tree.lineage(-1 if hips is None else hips)) - {hips}
    bones = figure.skeleton.bones
    for bone in sorted(bones - above):
        ends: list[Array] = [rest[child, POSITION] for child in asset.tree.children[bone] if child in bones]
        if bone in asset.skeleton.tips and bone not in fleshed:
            ends.append(rest[bone, POSITION] + rotated(rest[bone, ROTATION], asset.skeleton.tips[bone]))
        for end in ends or [rest[bone, POSITION]]:
            radius = np.clip(0.25 * math.dist(rest[bone, POSITION], end), 0.004 * height, 0.016 * height)
            yield bone, capsule(rest[bone, POSITION], end, radius, 8)
