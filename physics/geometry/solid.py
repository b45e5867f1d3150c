"""What a list of colliders amounts to: mass, inertia, and geometry about the centre of mass."""

import functools
import math
import weakref
from dataclasses import dataclass

import numpy as np

from poseblend.physics.geometry.specs import (
    Box,
    Capsule,
    Collider,
    ConvexHull,
    Cylinder,
    HeightField,
    Mesh,
    Shape,
    Sphere,
)
from poseblend.scene.errors import Invalid
from poseblend.scene.kernel import Array
from poseblend.scene.maths.matrices import basis
from poseblend.scene.maths.poses import NO_FRAME, NO_SCALE, Frame, chain, undone
from poseblend.scene.maths.quaternions import NO_TURN, Quat, from_axes, multiply
from poseblend.scene.maths.vectors import Vec, vec

Y_FROM_Z = (math.sqrt(0.5), 0.0, 0.0, math.sqrt(0.5))  # The solver's round shapes lie along Z.


@dataclass(frozen=True, eq=False)
class Piece:
    """One collider, in the body's mass frame. A round piece lies along the Z of its own frame."""

    collider: Collider
    frame: Frame
    centre: Vec
    half_size: Vec  # Of a box around it, about `centre` and along the axes of `frame`.
    inner_radius: float  # Of a ball about `centre` that fits inside it.
    vertices: Array | None = None  # Already in the mass frame.
    triangles: Array | None = None


@dataclass(frozen=True, eq=False)
class Solid:
    mass: float
    inertia_per_kg: tuple[float, float, float]
    mass_frame: Frame
    pieces: tuple[Piece, ...]
    extent: tuple[float, ...]
    inner_radius: float


_solids: weakref.WeakValueDictionary[tuple[Collider, ...], Solid] = weakref.WeakValueDictionary()


def solid_of(colliders: tuple[Collider, ...]) -> Solid:
    """Bodies with equal colliders share one."""
    solid = _solids.get(colliders)
    if solid is None:
        solid = _solids[colliders] = _build(colliders)
    return solid


def rotation_matrix(rotation: Quat) -> Array:
    return np.transpose(basis(rotation, NO_SCALE))


def capsule_moments(radius: float, length: float) -> tuple[float, float, float]:
    """Volume, then inertia per kg along and across the axis. `length` leaves out the caps."""
    tube, caps = math.pi * radius**2 * length, 4 / 3 * math.pi * radius**3
    along = tube * radius**2 / 2 + caps * 0.4 * radius**2
    across = tube * (radius**2 / 4 + length**2 / 12) + caps * (
        0.4 * radius**2 + length**2 / 4 + 3 / 8 * length * radius
    )
    return tube + caps, along / (tube + caps), across / (tube + caps)


def _build(colliders: tuple[Collider, ...]) -> Solid:
    if not colliders:
        return Solid(1.0, (0.1, 0.1, 0.1), NO_FRAME, (), (0.0,) * 6, 0.0)
    meshes = [_triangles(collider.shape) for collider in colliders]
    masses, centres, tensors = [], [], []
    for collider, mesh in zip(colliders, meshes, strict=True):
        volume, centre, tensor = _moments(collider.shape, mesh)
        turn = rotation_matrix(collider.rotation)
        masses.append(volume * collider.density)
        centres.append(turn @ centre + collider.position)
        tensors.append(turn @ tensor @ turn.T)
    shares = np.array(masses) / sum(masses)
    centre = shares @ np.array(centres)
    shifted = [
        own + (arm @ arm) * np.eye(3) - np.outer(arm, arm)
        for own, arm in zip(tensors, np.array(centres) - centre, strict=True)
    ]
    tensor = np.average(shifted, axis=0, weights=shares)
    # A lone primitive is its own mass frame, which spares the solver a compound.
    lone = len(colliders) == 1 and meshes[0] is None
    mass_frame = _own_frame(colliders[0]) if lone else (vec(centre.tolist()), _principal_axes(tensor))
    axes = rotation_matrix(mass_frame[1])
    pieces = tuple(_piece(collider, mesh, mass_frame, lone) for collider, mesh in zip(colliders, meshes, strict=True))
    corners = np.concatenate([_corners(piece) for piece in pieces])
    low, high = corners.min(axis=0), corners.max(axis=0)
    return Solid(
        mass=float(np.clip(sum(masses), 1e-6, 1e7)),
        inertia_per_kg=vec(np.diag(axes.T @ tensor @ axes).tolist()),
        mass_frame=mass_frame,
        pieces=pieces,
        extent=(*((low + high) / 2), *((high - low) / 2)),
        inner_radius=min(piece.inner_radius for piece in pieces),
    )


def _own_frame(collider: Collider) -> Frame:
    is_round = isinstance(collider.shape, Capsule | Cylinder)
    return collider.position, multiply(collider.rotation, Y_FROM_Z) if is_round else collider.rotation


def _principal_axes(tensor: Array) -> Quat:
    if np.abs(np.triu(tensor, 1)).max() < 1e-12 * np.trace(tensor):
        return NO_TURN
    axes = np.linalg.eigh(tensor)[1]
    axes[:, 2] = np.cross(axes[:, 0], axes[:, 1])
    return from_axes(*map(tuple, axes.T.tolist()))


def _piece(collider: Collider, mesh: tuple[Array, Array] | None, mass_frame: Frame, lone: bool) -> Piece:
    frame, shape = NO_FRAME if lone else chain(undone(mass_frame), _own_frame(collider)), collider.shape
    if mesh is not None:
        vertices = mesh[0] @ rotation_matrix(frame[1]).T + frame[0]
        centre, inner_radius = vertices.mean(axis=0), 0.0
        if isinstance(shape, ConvexHull):
            centre = _moments(shape, (vertices, mesh[1]))[1]
            corners = vertices[mesh[1]] - centre
            areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
            faces = areas > 1e-9 * areas.max()  # A sliver has no plane to speak of.
            inner_radius = float((np.abs(np.linalg.det(corners[faces])) / areas[faces]).min())
        half_size = vec(np.abs(vertices - centre).max(axis=0).tolist())
        return Piece(collider, NO_FRAME, vec(centre.tolist()), half_size, inner_radius, vertices, mesh[1])
    if isinstance(shape, Box):
        half_size = vec([side / 2 for side in shape.size])
    else:
        assert isinstance(shape, Sphere | Capsule | Cylinder)
        half_size = shape.radius, shape.radius, shape.radius if isinstance(shape, Sphere) else shape.height / 2
    return Piece(collider, frame, frame[0], half_size, min(half_size))


def _corners(piece: Piece) -> Array:
    if piece.vertices is not None:
        return piece.vertices
    reach = np.abs(rotation_matrix(piece.frame[1])) @ piece.half_size
    return np.array([piece.frame[0] - reach, piece.frame[0] + reach])


def _moments(shape: Shape, mesh: tuple[Array, Array] | None) -> tuple[float, Array, Array]:
    """Volume, centre, and inertia per kg about that centre."""
    if isinstance(shape, Sphere | Capsule):
        length = shape.height - 2 * shape.radius if isinstance(shape, Capsule) else 0.0
        volume, along, across = capsule_moments(shape.radius, length)
        return volume, np.zeros(3), np.diag([across, along, across])
    if isinstance(shape, Cylinder):
        across = shape.radius**2 / 4 + shape.height**2 / 12
        return math.pi * shape.radius**2 * shape.height, np.zeros(3), np.diag([across, shape.radius**2 / 2, across])
    if isinstance(shape, Box):
        squares = np.square(shape.size)
        return math.prod(shape.size), np.zeros(3), np.diag(squares.sum() - squares) / 12
    if not isinstance(shape, ConvexHull) or mesh is None:
        return 1e-3, np.zeros(3), np.eye(3)  # It never moves.
    inside = mesh[0].mean(axis=0)
    corners = mesh[0][mesh[1]] - inside  # A tetrahedron from each face to a point inside.
    volumes, sums = np.abs(np.linalg.det(corners)) / 6, corners.sum(axis=1)
    shares = volumes / volumes.sum()
    centre = shares @ sums / 4
    spread = (np.einsum("t,tvi,tvj->ij", shares, corners, corners) + np.einsum("t,ti,tj->ij", shares, sums, sums)) / 20
    spread -= np.outer(centre, centre)
    return float(volumes.sum()), inside + centre, np.trace(spread) * np.eye(3) - spread


def _triangles(shape: Shape) -> tuple[Array, Array] | None:
    if isinstance(shape, ConvexHull):
        return _hull(shape.points)
    if isinstance(shape, Mesh):
        return _within_reach(np.array(shape.vertices)), np.array(shape.triangles)
    if not isinstance(shape, HeightField):
        return None
    heights = np.array(shape.heights)
    x, z = np.meshgrid(
        *(np.linspace(-side / 2, side / 2, count) for side, count in zip(shape.size, heights.shape[::-1], strict=True))
    )
    index = np.arange(heights.size).reshape(heights.shape)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    return np.stack([x, heights, z], -1).reshape(-1, 3), np.stack([a, b, d, b, c, d], -1).reshape(-1, 3)


def _within_reach(points: Array) -> Array:
    if np.abs(points).max() > 1e5:
        raise Invalid("invalid_value", "A collider's points must lie within 100 km of it.")
    return points


@functools.lru_cache(maxsize=16)
def _hull(points: tuple[tuple[float, float, float], ...]) -> tuple[Array, Array]:
    """Vertices, and triangles that face outward."""
    from scipy import spatial  # Slow to import, and only hulls need it.

    try:
        hull = spatial.ConvexHull(_within_reach(np.array(points)))
    except spatial.QhullError:
        hull = None
    if hull is None or hull.volume < 1e-5 * hull.area:
        raise Invalid("invalid_value", "A convex hull's points lie in one plane. Give it some thickness.")
    triangles, corners = np.searchsorted(hull.vertices, hull.simplices), hull.points[hull.simplices]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    inward = (normals * hull.equations[:, :3]).sum(axis=1) < 0
    triangles[inward] = triangles[inward, ::-1]
    return hull.points[hull.vertices], triangles
