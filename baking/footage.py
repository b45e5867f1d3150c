"""What a recording holds. Each array has a row for every frame, and there is a frame for every step."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from poseblend.baking.packed_poses import NodePoses, PackedPoses
from poseblend.baking.pose_arrays import (
    blocks,
    composed,
    rotated,
    scales_of,
    undone,
    world_matrices,
    world_poses,
    world_rotations,
)
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.physics.geometry.specs import Collider
from poseblend.physics.specs import WorldSpec
from poseblend.scene.assets.asset import Asset, turn_to_y_up
from poseblend.scene.errors import unknown
from poseblend.scene.events import Event
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import POSITION, ROTATION, SCALE

POSE_BYTES = 80
_MOST_KEPT_POSES = 1 << 17  # Of one actor, in the world.


@dataclass(frozen=True, eq=False)
class Subject:
    id: str
    poses: Array  # In the world. While it is absent, the last one that it had, or else its first.
    present: Array
    cuts: Array  # The move into this frame carries no velocity.


@dataclass(frozen=True, eq=False)
class Prop(Subject):
    """A node that is no part of an actor."""

    colliders: tuple[Collider, ...]


@dataclass(frozen=True, eq=False)
class Performance(Subject):
    """An actor. Its bones are in the order of its asset's nodes."""

    asset: Asset
    ragdoll: RagdollSpec | None
    local: PackedPoses  # With the roots turned to +Y up. A bone that was removed has no scale.
    touching: Array  # (frames, bones), as far as the solver knows.
    clearances: Array  # (frames, bones): metres from its body to what is under that.
    forces: Array  # (frames, bones, 3): newtons of the solver's contacts.
    applied: Array  # (frames, 3): newtons of hits, forces and joints. These three are NaN in older recordings.
    resting: Array
    states: Array
    clips: Array  # -1 for none.
    clip_times: Array
    fades: Array  # How far that clip has faded in.

    @property
    def scale(self) -> float:
        """Metres in one unit of the asset."""
        return float(np.abs(self.poses[0, SCALE]).mean()) or 1.0

    @property
    def upright(self) -> Array:
        """The pose that turns the file's axes into the world's."""
        return np.array([0, 0, 0, *turn_to_y_up(self.asset.up_axis), 1, 1, 1], float)

    def bones(self, part: slice, frames: slice | None = None) -> Array:
        """World positions, rotations or scales, as (frames, bones, 3 or 4). Callers must not change them."""
        if len(self.local) * len(self.asset.names) <= _MOST_KEPT_POSES:
            return self._short_bones[frames or slice(None), :, part]
        if frames is None:
            whole = np.empty(self.local.shape[:2] + self.upright[part].shape)
            for block in blocks(len(whole)):
                whole[block] = self.bones(part, block)
            return whole
        if part == ROTATION:
            return world_rotations(self.asset.tree, self.local[frames], self.poses[frames])
        placed = world_matrices(self.asset.tree, self.local[frames], self.poses[frames])
        return placed[..., :3, 3] if part == POSITION else scales_of(placed)

    @cached_property
    def _short_bones(self) -> Array:
        return world_poses(self.asset.tree, self.local[:], self.poses)

    def last_bones(self) -> Array:
        """World poses in the last frame."""
        return np.asarray(world_poses(self.asset.tree, self.local[-1:], self.poses[-1:])[0])

    @cached_property
    def capsule_ends(self) -> Array:
        """Of its ragdoll, as shown: (2, frames, bodies, 3)."""
        assert self.ragdoll and self.ragdoll.bodies
        bodies = self.ragdoll.bodies
        bones, found = [int(body.bone) for body in bodies], np.empty((2, len(self.poses), len(bodies), 3))
        ends = np.array([body.start for body in bodies]), np.array([body.end for body in bodies])
        for block in blocks(len(self.poses)):
            places, turns = (self.bones(part, block)[:, bones] for part in (POSITION, ROTATION))
            found[:, block] = [places + rotated(turns, end) for end in ends]
        return found

    @cached_property
    def centre_of_mass(self) -> Array:
        """Of its ragdoll, as shown. Without one it is NaN."""
        if not self.ragdoll:
            return np.full((len(self.poses), 3), np.nan)
        shares = np.array([body.mass_share for body in self.ragdoll.bodies or ()])
        return np.asarray(np.average(self.capsule_ends.mean(axis=0), axis=1, weights=shares))

    def from_its_start(self, frames: slice) -> Array:
        """Local poses, +Y up, with the roots carrying how the actor's node has moved since the first frame."""
        first, now = (
            np.hstack([poses[:, POSITION] / self.scale, poses[:, ROTATION], np.ones((len(poses), 3))])
            for poses in (self.poses[:1], self.poses[frames])
        )
        local, roots = self.local[frames], self.asset.tree.levels[0]
        local[:, roots] = composed(composed(undone(first[0]), now)[:, None], local[:, roots])
        return local

    def in_own_space(self, placed: bool = True) -> NodePoses:
        """Each bone's local poses in the file's units and axes.

        If `placed`, the roots carry the actor's place in the world.
        """
        outer = undone(self.upright)
        if placed:
            size = np.abs(self.poses[:, SCALE]).mean(axis=1, keepdims=True).repeat(3, axis=1)
            place = np.hstack([self.poses[:, POSITION] / self.scale, self.poses[:, ROTATION], size / self.scale])
            outer = composed(outer, place)
        local = NodePoses(self.local)
        for root in self.asset.tree.levels[0]:
            local[root] = composed(outer, local[root])
        return local


@dataclass(frozen=True, eq=False)
class Footage:
    world: WorldSpec
    frames: int
    actors: tuple[Performance, ...]
    props: tuple[Prop, ...]
    events: tuple[Event, ...]  # Each also has its `time` in the recording.

    @property
    def seconds(self) -> float:
        return (self.frames - 1) * self.world.dt

    @property
    def width(self) -> int:
        """Poses in one frame."""
        return len(self.props) + sum(1 + len(actor.asset.names) for actor in self.actors)

    def only(self, actor_id: str) -> "Footage":
        """If several actors have had the id, the last of them."""
        by_id = {actor.id: actor for actor in self.actors}
        if actor_id not in by_id:
            raise unknown("actor", actor_id, by_id)
        events = tuple(event for event in self.events if actor_id in (event.get("actor"), event.get("other_actor")))
        return replace(self, actors=(by_id[actor_id],), props=(), events=events)
