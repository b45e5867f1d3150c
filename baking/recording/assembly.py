"""From frames, which hold what there was at the time, to footage, which has a full column for everyone."""

from collections.abc import Callable

import numpy as np

from poseblend.baking.footage import Footage, Performance, Prop
from poseblend.baking.packed_poses import NodePoses, PackedPoses
from poseblend.baking.recording.reel import Reel, Run
from poseblend.baking.recording.tracks import Cast, Layout, Member
from poseblend.physics.specs import WorldSpec
from poseblend.scene.events import Event
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import REST_VALUES, SCALE


def assemble(frames: Reel, cast: Cast, world: WorldSpec) -> Footage:
    return _Assembly(frames, cast).footage(world)


class _Assembly:
    def __init__(self, frames: Reel, cast: Cast) -> None:
        self._frames, self._runs, self._members = frames, frames.runs(), list(cast.members.values())
        members, bones = len(cast.members), cast.bone_count
        self._poses = self._spread("poses", lambda layout: layout.members, np.full((members, 10), np.nan))
        self._jumps = self._spread("jumps", lambda layout: layout.members, np.full(members, -1, np.int32))
        self._local = self._pack_local(bones)
        self._bone_jumps = self._spread("bone_jumps", lambda layout: layout.bones, np.zeros(bones, np.int32))
        self._playing = self._spread("playing", lambda layout: layout.actors, np.tile([-1.0, 0, 1], (members, 1)))
        self._states = self._spread("states", lambda layout: layout.ragdolls, np.zeros(members, np.int8))
        self._resting = self._spread("resting", lambda layout: layout.ragdolls, np.zeros(members, bool))
        self._touching = self._spread("touching", lambda layout: layout.limbs, np.zeros(bones, bool))
        self._clearances = self._spread("clearances", lambda layout: layout.limbs, np.full(bones, np.inf, "f4"))
        self._forces = self._spread("forces", lambda layout: layout.limbs, np.zeros((bones, 3), "f4"))
        self._applied = self._spread("applied", lambda layout: layout.ragdolls, np.zeros((members, 3), "f4"))
        self._restored = np.diff(frames.steps, prepend=frames.steps[0]) != 1

    def footage(self, world: WorldSpec) -> Footage:
        seen = [member for member in self._members if not np.isnan(self._poses[:, member.column, 0]).all()]
        events = (Event(event, time=index * world.dt) for index, event in self._frames.events)
        actors = tuple(self._performance(member) for member in seen if member.asset)
        props = tuple(Prop(*self._subject(member), member.colliders) for member in seen if not member.asset)
        return Footage(world, len(self._frames), actors, props, tuple(events))

    def _spread(self, name: str, columns_of: Callable[[Layout], Array], blank: Array) -> Array:
        values, first = np.zeros((len(self._frames), *blank.shape), blank.dtype), 0
        if has_blank := blank.any():  # Zeros that are never written take no memory.
            values[:] = blank
        for run in self._runs:
            columns, packed = columns_of(run.layout), run.arrays[name]
            if len(columns) and (has_blank or not packed.is_zero()):
                values[first : first + run.length, columns] = packed.unpacked()
            first += run.length
        return values

    def _pack_local(self, bones: int) -> PackedPoses:
        """They are most of a recording, and few of their numbers change. A bone that is absent is NaN."""

        def for_everyone(run: Run, values: Array, blank: float = np.nan) -> Array:
            spread = np.full((*values.shape[:-2], bones, 10), blank, values.dtype)
            spread[..., run.layout.bones, :] = values
            return spread

        first, changes = for_everyone(self._runs[0], self._runs[0].arrays["local"].first), np.zeros((bones, 10), bool)
        for run in self._runs:
            packed = run.arrays["local"]
            changes |= for_everyone(run, packed.changes, False)
            changes |= for_everyone(run, packed.first).view(np.uint64) != first.view(np.uint64)
        values, start = np.empty((np.count_nonzero(changes), len(self._frames))), 0
        for run in self._runs:
            values[:, start : start + run.length] = for_everyone(run, run.arrays["local"].unpacked())[:, changes].T
            start += run.length
        return PackedPoses(first, changes, values)

    def _subject(self, member: Member) -> tuple[str, Array, Array, Array]:
        poses = self._poses[:, member.column]
        present = ~np.isnan(poses[:, 0])
        cuts = self._restored.copy()
        for jumps in (self._jumps[:, [member.column]], self._bone_jumps[:, member.bones]):
            cuts[1:] |= (jumps[1:] != jumps[:-1]).any(axis=1)
        return member.id, _held(poses, present), present, cuts

    def _performance(self, member: Member) -> Performance:
        assert member.asset is not None
        name, poses, present, cuts = self._subject(member)
        local = self._local.nodes(member.bones)
        if np.isnan(local.first).any() or np.isnan(local.values.sum()):
            local = PackedPoses.of_nodes(
                (_filled(_held(each, present)) for each in NodePoses(local)), len(local.first), len(local)
            )
        # One at rest looks for no contacts, and has not lost those that it had.
        resting = self._resting[:, member.column]
        touching, forces = (_held(each[:, member.bones], ~resting) for each in (self._touching, self._forces))
        clearances, applied = self._clearances[:, member.bones], _held(self._applied[:, member.column], ~resting)
        clips, times, fades = self._playing[:, member.column].T
        states = self._states[:, member.column]
        return Performance(
            name, poses, present, cuts, member.asset, member.ragdoll, local, touching, clearances, forces, applied,
            resting, states, clips.astype(int), times, fades,
        )  # fmt: skip


def _filled(poses: Array) -> Array:
    """Where a bone is gone, it stays as it was and has no scale."""
    gone = np.isnan(poses[:, 0])
    poses = np.tile(REST_VALUES, (len(poses), 1)) if gone.all() else _held(poses, ~gone)
    poses[gone, SCALE] = 0.0
    return poses


def _held(values: Array, known: Array) -> Array:
    """In each frame, those of the last one that is known, or else the first. If all are known, it is no copy."""
    if known.all():
        return values
    return np.asarray(values[np.maximum.accumulate(np.where(known, np.arange(len(known)), known.argmax()))])
