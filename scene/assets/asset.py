"""What one file holds: a skeleton, its clips and its model, in the file's own units and axes."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from poseblend.scene.animation.sampling import ROTATION_PATH, TRANSLATION_PATH
from poseblend.scene.assets.clip import Clip, Track
from poseblend.scene.assets.model import Model
from poseblend.scene.assets.options import AssetOptions, UpAxis
from poseblend.scene.assets.skeleton import Skeleton
from poseblend.scene.assets.tree import Tree
from poseblend.scene.errors import NotFound, unknown
from poseblend.scene.kernel import Array
from poseblend.scene.listing import Listed
from poseblend.scene.maths.poses import POSITION, ROTATION
from poseblend.scene.maths.quaternions import Quat, arc, multiply, rotate
from poseblend.scene.maths.vectors import Y_AXIS, vec


def axis_vector(axis: UpAxis) -> Array:
    return np.asarray(np.eye(3)["xyz".index(axis[-1])] * (-1 if axis[0] == "-" else 1))


def turn_to_y_up(axis: UpAxis) -> Quat:
    return arc(vec(axis_vector(axis).tolist()), Y_AXIS)


@dataclass(frozen=True, eq=False, repr=False)
class Asset(Listed):
    """A file's hierarchy, clips and meshes, from `load_asset`. It never changes, so actors can share it."""

    _unlisted = ("skeleton", "model", "get_up_clips", "source", "options", "pinned", "derived", "tree", "upright")

    format: str  # Code asks the skeleton and the model what they have.
    """The format that it was read from, such as `gltf`, `fbx` or `bvh`."""
    skeleton: Skeleton
    clips: tuple[Clip, ...]
    """Its clips, by index. Each has a `name`, which may be None, and a `duration` in seconds."""
    model: Model = field(default_factory=Model)
    get_up_clips: dict[str, str] = field(default_factory=dict)  # Its own, as `RagdollSpec` takes them.
    inferred: dict[str, Any] = field(default_factory=dict)
    """The options of `load_asset` that the file does not state, with the values that were worked out."""
    warnings: tuple[str, ...] = ()
    """What looked wrong while the file was read."""
    id: str = ""
    """A hash of the file and its options, or `mannequin`."""
    source: bytes = b""
    options: AssetOptions = field(default_factory=AssetOptions)
    pinned: frozenset[str] = frozenset()  # The options that keep a stored asset as it was read, and no user gave.
    # What other modules work out from an asset is kept with it, and goes when it goes.
    derived: dict[Any, Any] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        return f"Asset({self.id!r}, {len(self.names)} nodes, {len(self.clips)} clips)"

    @property
    def names(self) -> tuple[str | None, ...]:
        """Each node's name, by index."""
        return self.skeleton.names

    @property
    def tree(self) -> Tree:
        """How its nodes hang together. `tree.parents` has each node's parent, or -1."""
        return self.skeleton.tree

    @property
    def up_axis(self) -> UpAxis:
        """The axis that is up in the file."""
        return self.skeleton.up_axis

    def clip_index(self, clip: str | int) -> int:
        """The index of the clip with this index or name. A name of digits can stand for an index."""
        names = [each.name for each in self.clips]
        if clip in names:
            return names.index(str(clip))
        digits = str(clip).removeprefix("#")
        if digits.isascii() and digits.isdigit() and len(digits) < 10:
            if int(digits) < len(names):
                return int(digits)
            choices = f"Its clips are 0 to {len(names) - 1}." if names else "It has no clips."
            raise NotFound("clip_not_found", f"The asset has no clip {digits}. {choices}")
        raise unknown("clip", clip, (name or str(index) for index, name in enumerate(names)))

    def pose(self, clip: str | int | None = None, time: float = 0.0) -> tuple[Array, Array]:
        """Every node's world position and rotation, as (nodes, 3) and (nodes, 4) arrays in the file's units and axes.

        A rotation is the product of the local ones.

        Args:
            clip: A name, an index, or None for the rest pose.
            time: Seconds into that clip.
        """
        local = self.skeleton.rest if clip is None else self.clips[self.clip_index(clip)].sample(time)
        return self.tree.matrices(local)[:, :3, 3], self.tree.rotations(local)

    @cached_property
    def upright(self) -> "Asset":
        """This asset with its roots turned so that +Y is up, and with its clips' floor at 0, as actors use it."""
        if self.skeleton.floor:
            lift, roots = -self.skeleton.floor * axis_vector(self.up_axis), self.tree.levels[0]
            clips = tuple(clip.shifted(roots, lift) for clip in self.clips)
            return replace(self, skeleton=replace(self.skeleton, floor=0.0), clips=clips)._turned_upright()
        return self._turned_upright()

    def _turned_upright(self) -> "Asset":
        if self.skeleton.up_axis == "y":
            return self
        turn, roots = turn_to_y_up(self.skeleton.up_axis), self.tree.parents < 0

        def turned(path: int, values: Array) -> Array:
            change: Any = {TRANSLATION_PATH: rotate, ROTATION_PATH: multiply}.get(path)
            return np.column_stack(change(turn, values.T)) if change else values

        def turned_track(track: Track) -> Track:
            return replace(track, values=turned(track.path, track.values)) if roots[track.node] else track

        def turned_poses(local: Array) -> Array:
            local = local.copy()
            local[roots, POSITION] = turned(TRANSLATION_PATH, local[roots, POSITION])
            local[roots, ROTATION] = turned(ROTATION_PATH, local[roots, ROTATION])
            return local

        rest, bind = turned_poses(self.skeleton.rest), self.skeleton.bind
        skeleton = replace(self.skeleton, rest=rest, bind=None if bind is None else turned_poses(bind), up_axis="y")
        clips = [replace(clip, tracks=tuple(map(turned_track, clip.tracks)), rest=rest) for clip in self.clips]
        model = self.model
        if model.rest_bounds is not None:
            model = replace(model, rest_bounds=np.sort(turned(TRANSLATION_PATH, model.rest_bounds), axis=0))
        return replace(self, skeleton=skeleton, clips=tuple(clips), model=model)
