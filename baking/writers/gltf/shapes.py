"""Triangles for capsules and colliders."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from poseblend.physics.geometry.solid import rotation_matrix, solid_of
from poseblend.physics.geometry.specs import Box, Capsule, Collider, Cylinder, Sphere
from poseblend.scene.assets.gltf.file import INDICES, VERTICES, GltfFile, Json
from poseblend.scene.kernel import Array
from poseblend.scene.maths.quaternions import Quat, arc
from poseblend.scene.maths.vectors import Y_AXIS, vec

_BOX_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


class Shell(NamedTuple):
    vertices: Array
    triangles: Array
    normals: Array | None = None  # Without them, it is shaded flat.

    def placed(self, position: object, rotation: Quat) -> "Shell":
        turn = rotation_matrix(rotation).T
        normals = None if self.normals is None else self.normals @ turn
        return Shell(self.vertices @ turn + np.array(position), self.triangles, normals)


def capsule(start: Array, end: Array, radius: float, sides: int = 16) -> Shell:
    """`start` and `end` are the centres of its caps."""
    half, rises = math.dist(start, end) / 2, np.linspace(0, math.pi / 2, sides // 4 + 1)
    profile = [
        (radius * math.cos(rise), side * (half + radius * math.sin(rise)), math.cos(rise), side * math.sin(rise))
        for side in (-1, 1)
        for rise in rises[::side]
    ]
    return _turned(profile, sides).placed((start + end) / 2, arc(Y_AXIS, vec((end - start).tolist())))


def box(size: object) -> Shell:
    corners = np.array(list(itertools.product((-0.5, 0.5), repeat=3))) * np.array(size)
    return Shell(corners, np.array(_BOX_FACES)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))


def shells_of(colliders: tuple[Collider, ...]) -> list[Shell]:
    solid, shells = solid_of(colliders), []
    for collider, piece in zip(colliders, solid.pieces, strict=True):
        shape = collider.shape
        if piece.vertices is not None and piece.triangles is not None:
            shells.append(Shell(piece.vertices, piece.triangles).placed(*solid.mass_frame))
            continue
        if isinstance(shape, Box):
            shell = box(shape.size)
        elif isinstance(shape, Cylinder):
            r, y = shape.radius, shape.height / 2
            shell = _turned(
                [(0, -y, 0, -1), (r, -y, 0, -1), (r, -y, 1, 0), (r, y, 1, 0), (r, y, 0, 1), (0, y, 0, 1)], 24
            )
        else:
            assert isinstance(shape, Sphere | Capsule)
            reach = np.array(Y_AXIS) * (shape.height / 2 - shape.radius if isinstance(shape, Capsule) else 0.0)
            shell = capsule(-reach, reach, shape.radius, 24)
        shells.append(shell.placed(collider.position, collider.rotation))
    return shells


def add_primitive(file: GltfFile, shell: Shell, material: int, **more: int) -> Json:
    attributes = {"POSITION": file.add_accessor(shell.vertices, bounded=True, target=VERTICES), **more}
    if shell.normals is not None:
        attributes["NORMAL"] = file.add_accessor(shell.normals, target=VERTICES)
    indices = file.add_accessor(shell.triangles.ravel(), dtype="<u4", target=INDICES)
    return {"attributes": attributes, "indices": indices, "material": material}


def add_material(file: GltfFile, name: str, colour: tuple[float, float, float]) -> int:
    surface = {"baseColorFactor": [*colour, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.7}
    return file.add("materials", {"name": name, "pbrMetallicRoughness": surface, "doubleSided": True})


def _turned(profile: list[tuple[float, float, float, float]], sides: int) -> Shell:
    """About Y. Each point of the profile, from the bottom up, is a radius and a height, then its normal likewise."""
    around = np.arange(sides) * 2 * math.pi / sides
    outward, rings = np.column_stack([np.sin(around), np.zeros(sides), np.cos(around)]), np.array(profile)[:, None]
    vertices, normals = (rings[..., [at]] * outward + rings[..., [at + 1]] * Y_AXIS for at in (0, 2))
    low = np.arange((len(profile) - 1) * sides).reshape(-1, sides)
    beside = np.roll(low, -1, axis=1)
    triangles = np.stack([low, beside, beside + sides, low, beside + sides, low + sides], axis=-1)
    return Shell(vertices.reshape(-1, 3), triangles.reshape(-1, 3), normals.reshape(-1, 3))
