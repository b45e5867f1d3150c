"""What an asset's skeleton amounts to."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from poseblend.scene.anatomy.attachment import joined
from poseblend.scene.anatomy.by_name import are_named_for_far_ends, read_names
from poseblend.scene.anatomy.by_shape import read_shape
from poseblend.scene.anatomy.creatures import creature_forward, creature_hips
from poseblend.scene.anatomy.height import height_of
from poseblend.scene.anatomy.humanoid import Humanoid
from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton, Poses, unit
from poseblend.scene.anatomy.roles import Source
from poseblend.scene.anatomy.stance import creature_pose, is_person, standing_pose
from poseblend.scene.anatomy.stated import overridden, read_table
from poseblend.scene.assets.asset import Asset, axis_vector
from poseblend.scene.assets.derived import per_asset
from poseblend.scene.assets.options import METRES_IN, STANDARD_HEIGHT
from poseblend.scene.kernel import Array


@dataclass(frozen=True)
class Figure:
    skeleton: PosedSkeleton  # In the pose that stands, and joined as the body is.
    humanoid: Humanoid | None
    roles: dict[str, int]  # Empty if the asset has no skeleton.
    sources: dict[str, Source]
    height: float  # In the asset's units.
    forward: Array  # The way that it faces in that pose.

    @cached_property
    def heading(self) -> float:
        """Radians about +Y, from +Z toward +X."""
        return math.atan2(*(self.forward[[0, 2]].round(5) + 0.0))


def natural_scale(asset: Asset) -> float:
    """Metres per unit, for an actor that is given no height."""
    if asset.options.unit:
        return METRES_IN[asset.options.unit]
    height = figure_of(asset.upright).height
    return STANDARD_HEIGHT / height if not asset.skeleton.units_known and height > 0 else 1.0


@per_asset
def figure_of(asset: Asset) -> Figure:
    at_rest = PosedSkeleton(Poses(asset), asset.skeleton.rest)
    roles, sources = _find_roles(at_rest)
    if asset.options.roles:
        roles, sources = overridden(at_rest, roles, sources)
    if not roles:
        return Figure(at_rest, None, {}, {}, height_of(at_rest, None, None), np.array([0.0, 0.0, 1.0]))
    humanoid = Humanoid(roles, sources) if len(roles) > 1 else None
    skeleton = at_rest.posed(standing_pose(humanoid, at_rest.poses) if humanoid else creature_pose(at_rest))
    skeleton = joined(skeleton, roles)
    height = height_of(skeleton, humanoid, roles["hips"])
    if humanoid is None:
        return Figure(skeleton, None, roles, sources, height, creature_forward(skeleton, roles["hips"]))
    forward = unit(np.cross(humanoid.leftward(skeleton.rest[None])[0], axis_vector(asset.up_axis)))
    return Figure(skeleton, humanoid, humanoid.roles, humanoid.sources, height, forward)


def _find_roles(at_rest: PosedSkeleton) -> tuple[dict[str, int], dict[str, Source]]:
    if humanoid := read_table(at_rest.asset) or _find_humanoid(at_rest):
        return humanoid.roles, humanoid.sources
    hips = creature_hips(at_rest.posed(creature_pose(at_rest)))
    return ({"hips": hips[0]}, {"hips": hips[1]}) if hips else ({}, {})


def _find_humanoid(at_rest: PosedSkeleton) -> Humanoid | None:
    """Each way of reading it is tried in turn, until one gives a person."""
    poses, named = at_rest.poses, read_names(at_rest)
    if named and (pose := standing_pose(named, poses)) is not at_rest.local_rest:
        named = read_names(at_rest.posed(pose)) or named
    is_believed = named is not None and is_person(named, poses, is_named=True)
    if named and is_believed and not are_named_for_far_ends(at_rest, named):
        return named
    for skeleton in _views(at_rest):
        if found := read_shape(skeleton):
            pose = standing_pose(found, poses)
            return found if pose is skeleton.local_rest else read_shape(at_rest.posed(pose)) or found
    return named if is_believed else None


def _views(at_rest: PosedSkeleton) -> Iterator[PosedSkeleton]:
    """At rest, as it was bound, and in the frame that spreads it most."""
    poses = at_rest.poses
    yield from map(at_rest.posed, poses.still_locals)
    if at_rest.asset.clips:
        yield at_rest.posed(poses.frame_locals[int(poses.frames.var(axis=1).sum(axis=1).argmax())])
