"""Bodies as they stand in the rig's reference pose, before they are put in their bones' own axes."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from poseblend.physics.characters.specs import RagdollBody, RagdollJoint
from poseblend.physics.geometry.solid import rotation_matrix
from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton, unit
from poseblend.scene.kernel import Array
from poseblend.scene.maths.decomposition import decompose
from poseblend.scene.maths.quaternions import Quat, from_axes
from poseblend.scene.maths.vectors import perpendicular, vec

Degrees = tuple[float, float]
Capsule = tuple[Array, Array, float]

WATER = 1000.0  # kg/m³


@dataclass(frozen=True)
class Draft:
    """In the asset's own space and units. `socket` and `plug` are matrices whose columns are X, Y and Z."""

    bone: int
    parent: int | None
    mass_share: float
    capsule: Capsule
    socket: Array
    plug: Array
    limits: tuple[Degrees, Degrees, Degrees]
    foot: bool = False
    density: float = WATER

    def finish(self, skeleton: PosedSkeleton, scale: float) -> RagdollBody:
        own = bone_axes(skeleton, self.bone)
        above = own if self.parent is None else bone_axes(skeleton, self.parent)
        start, end = (
            ((point - skeleton.rest[self.bone]) @ own * scale).round(9).tolist() for point in self.capsule[:2]
        )
        flex, twist, side = np.radians(self.limits).round(6).tolist()
        joint = RagdollJoint(
            socket=_rotation(above.T @ self.socket),
            plug=_rotation(own.T @ self.plug),
            flex=flex,
            twist=twist,
            side=side,
        )
        return RagdollBody(
            bone=self.bone,
            parent=self.parent,
            mass_share=max(round(float(self.mass_share), 6), 1e-4),
            start=start,
            end=end,
            radius=max(round(float(self.capsule[2] * scale), 9), 1e-4),
            joint=RagdollJoint() if self.parent is None else joint,
            foot=self.foot,
        )


def bone_axes(skeleton: PosedSkeleton, bone: int) -> Array:
    """A bone's rotation in the reference pose, as a matrix."""
    key = bone_axes, bone
    if key not in skeleton.asset.derived:
        skeleton.asset.derived[key] = rotation_matrix(tuple(decompose(skeleton.rest_matrices[bone])[0][3:7].tolist()))
    return np.asarray(skeleton.asset.derived[key])


def frame_turns(skeleton: PosedSkeleton, bone: int) -> Array:
    """How a bone is turned from the reference pose in each sampled frame, as matrices."""
    now, before = (
        unit(each[..., bone, :3, :3].swapaxes(-1, -2)) for each in (skeleton.frame_matrices, skeleton.rest_matrices)
    )
    turns = now.swapaxes(-1, -2) @ before
    return np.where((np.linalg.det(turns) > 0.5)[:, None, None], turns, np.eye(3))  # A clip may scale it to nothing.


def axes_along(direction: Array, x_hint: Array) -> Array:
    """Y along `direction`, and X as near the hint as it can be."""
    y = unit(direction) if np.linalg.norm(direction) > 1e-20 else np.array([0.0, 1.0, 0.0])
    x = unit(x_hint) - y * (unit(x_hint) @ y)
    x = unit(x) if np.linalg.norm(x) > 1e-6 else np.array(perpendicular(vec(y)))
    return np.column_stack([x, y, np.cross(x, y)])


def flesh_by_body(skeleton: PosedSkeleton, bodies: set[int], left_out: Collection[int] = ()) -> dict[int, Array]:
    """A bone with no body gives its vertices to the nearest one above that has."""
    parts: dict[int, list[Array]] = {}
    for bone, points in sorted(skeleton.flesh.items()):
        owner = next((each for each in skeleton.tree.lineage(bone) if each in bodies), None)
        if owner is not None and bone not in left_out:
            parts.setdefault(owner, []).append(points)
    joined = {bone: np.concatenate(points) for bone, points in parts.items()}
    return {bone: points for bone, points in joined.items() if len(points) >= 6}


def fit_capsule(points: Array, axes: Array, along: int | None, radii: tuple[float, float]) -> Capsule:
    """A capsule in the box that holds most of the points. It lies along one axis, or else along the longest."""
    low, high = np.percentile(points @ axes, [2, 98], axis=0)
    half, middle = (high - low) / 2, axes @ ((high + low) / 2)
    along = int(half.argmax()) if along is None else along
    across = np.delete(half, along)
    radius = float(np.clip(0.65 * across.min() + 0.35 * across.max(), *radii))
    reach = axes[:, along] * max(half[along] - radius, 0.0)
    return middle - reach, middle + reach, radius


def capsule_between(start: Array, end: Array, radius: float) -> Capsule:
    inset = unit(end - start) * min(0.6 * radius, float(np.linalg.norm(end - start)) / 2)
    return start + inset, end - inset, radius


def _rotation(axes: Array) -> Quat:
    return from_axes(*map(tuple, axes.T.tolist()))
