"""Recording a world, step by step. It only reads, so a recorded world goes exactly as any other."""

import itertools
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from poseblend.baking.footage import POSE_BYTES, Footage, Performance, Prop
from poseblend.baking.recording.tracks import Cast, Layout, Member, Places
from poseblend.baking.take import Take
from poseblend.physics.world import PhysicsWorld, StepResult
from poseblend.scene.events import Event
from poseblend.scene.kernel import Array
from poseblend.scene.maths.decomposition import decompose
from poseblend.scene.maths.poses import REST_VALUES, SCALE
from poseblend.scene.values import check_count

_FRAME_BYTES, _EVENT_BYTES = 1500, 500  # Roughly what Python needs for each, besides the poses.


class _Frame(NamedTuple):
    layout: Layout
    step: int
    events: list[Event]
    poses: Array
    jumps: Array
    local: Array
    bone_jumps: Array
    playing: list[tuple[float, float, float]]  # For each actor: its clip, the time in that, and the share faded in.
    states: Array
    resting: Array
    touching: Array


class Recorder:
    """Its first frame is the world as it is now. Step through it, or call `capture` after each step."""

    def __init__(self, world: PhysicsWorld) -> None:
        self._cast = Cast()
        self._frames: list[_Frame] = []
        self._event_count = 0
        self._seen: tuple[object, Layout] | None = None
        self._spec, self._world = world.spec, world
        self.capture()

    @property
    def frames(self) -> int:
        return len(self._frames)

    @property
    def seconds(self) -> float:
        return (self.frames - 1) * self._spec.dt

    def step(self, steps: int = 1) -> StepResult:
        """As `PhysicsWorld.step`, with a frame for each step."""
        events: list[Event] = []
        for _ in range(check_count(steps, "steps")):
            self.capture(latest := self._world.step().events)
            events += latest
        return StepResult(self._world.step_count, self._world.time, events)

    def capture(self, events: Iterable[Event] = ()) -> None:
        """Add a frame, with the events of the step that led to it."""
        world, layout = self._world, self._layout()
        graph, animator, ragdolls = (
            world._simulation.scene.graph,
            world._simulation.scene.actors.animator,
            world._simulation.ragdolls.table.rows,
        )
        nodes, poses = graph.nodes.rows, graph.world_poses(layout.members.rows)
        local = nodes["local"][layout.bones.rows]
        for place, row, parent in layout.strays:
            local[place] = decompose(np.linalg.pinv(graph.world_matrix(parent)) @ graph.world_matrix(row))[0]
        playing = []
        for index in animator.players.rows["newest"][layout.players.rows].tolist():
            layer, clip = animator.layers[index], animator.layers.specs[index].clip
            faded = layer["fade_time"] / layer["fade_duration"] if layer["fade_duration"] else 1.0
            playing.append((-1 if clip is None else float(clip), layer["time"], min(faded, 1.0)))
        own = layout.ragdolls.rows
        touching = ragdolls["limbs"]["grounded"][own] & ragdolls["in_solver"][own, None]
        frame = _Frame(
            layout,
            world.step_count,
            list(events),
            poses,
            nodes["world_jumps"][layout.members.rows],
            local,
            nodes["jumps"][layout.bones.rows],
            playing,
            ragdolls["state"][own],
            ragdolls["resting"][own],
            touching.ravel()[layout.limbs.rows],
        )
        self._frames.append(frame)
        self._event_count += len(frame.events)

    def take(self) -> Take:
        """All that has been recorded so far."""
        return Take(_Assembly(self._frames, self._cast).footage(self._spec))

    def _layout(self) -> Layout:
        world = self._world
        key = (
            world._simulation.scene.graph.nodes.revision,
            world._simulation.bodies.table.revision,
            world._simulation.ragdolls.table.revision,
        )
        if self._seen is None or self._seen[0] != key:
            self._seen = key, self._cast.find_in(world)
        return self._seen[1]


class ServedRecorder(Recorder):
    """One that outlives its world's stay in memory, and whose size is watched."""

    @property
    def size(self) -> int:
        """Bytes, counting every node for every frame, as a take does."""
        return self.frames * (self._cast.width * POSE_BYTES + _FRAME_BYTES) + self._event_count * _EVENT_BYTES

    def follow(self, world: PhysicsWorld) -> None:
        self._world, self._seen = world, None

    def let_go(self) -> None:
        """Of the world, so that it can leave memory."""
        vars(self).pop("_world", None)

    def cut_back(self, frames: int) -> None:
        self._event_count -= sum(len(frame.events) for frame in self._frames[frames:])
        del self._frames[frames:]


class _Assembly:
    """From frames, which hold what there was at the time, to a full column for everyone."""

    def __init__(self, frames: list[_Frame], cast: Cast) -> None:
        self._frames, self._members = frames, list(cast.members.values())
        members, bones = len(cast.members), cast.bone_count
        self._poses = self._spread("poses", lambda layout: layout.members, np.full((members, 10), np.nan))
        self._jumps = self._spread("jumps", lambda layout: layout.members, np.full(members, -1, np.int32))
        self._local = self._spread("local", lambda layout: layout.bones, np.full((bones, 10), np.nan))
        self._bone_jumps = self._spread("bone_jumps", lambda layout: layout.bones, np.zeros(bones, np.int32))
        self._playing = self._spread("playing", lambda layout: layout.players, np.tile([-1.0, 0, 1], (members, 1)))
        self._states = self._spread("states", lambda layout: layout.ragdolls, np.zeros(members, np.int8))
        self._resting = self._spread("resting", lambda layout: layout.ragdolls, np.zeros(members, bool))
        self._touching = self._spread("touching", lambda layout: layout.limbs, np.zeros(bones, bool))
        self._restored = np.diff([frame.step for frame in frames], prepend=frames[0].step) != 1

    def footage(self, world: Any) -> Footage:
        seen = [member for member in self._members if not np.isnan(self._poses[:, member.column, 0]).all()]
        events = (
            Event(event, time=index * world.dt) for index, frame in enumerate(self._frames) for event in frame.events
        )
        actors = tuple(self._performance(member) for member in seen if member.asset)
        props = tuple(Prop(*self._subject(member), member.colliders) for member in seen if not member.asset)
        return Footage(world, len(self._frames), actors, props, tuple(events))

    def _spread(self, name: str, places: Callable[[Layout], Places], blank: Array) -> Array:
        values, first = np.repeat(blank[None], len(self._frames), axis=0), 0
        for layout, run in itertools.groupby(self._frames, lambda frame: frame.layout):
            rows, columns = [getattr(frame, name) for frame in run], places(layout).columns
            if len(columns):
                values[first : first + len(rows), columns] = rows
            first += len(rows)
        return values

    def _subject(self, member: Member) -> tuple[str, Array, Array, Array]:
        poses = self._poses[:, member.column]
        present = ~np.isnan(poses[:, 0])
        jumps = np.column_stack([self._jumps[:, member.column], self._bone_jumps[:, member.bones]])
        cuts = self._restored | np.diff(jumps, axis=0, prepend=jumps[:1]).any(axis=1)
        return member.id, poses[_last_where(present)], present, cuts

    def _performance(self, member: Member) -> Performance:
        assert member.asset is not None
        name, poses, present, cuts = self._subject(member)
        local = self._local[_last_where(present), member.bones]
        for bone in np.flatnonzero(np.isnan(local[..., 0]).any(axis=0)):
            gone = np.isnan(local[:, bone, 0])
            local[:, bone] = REST_VALUES if gone.all() else local[_last_where(~gone), bone]
            local[gone, bone, SCALE] = 0.0
        # One at rest looks for no contacts, and has not lost those that it had.
        touching = self._touching[_last_where(~self._resting[:, member.column]), member.bones]
        clips, times, fades = self._playing[:, member.column].T
        states = self._states[:, member.column]
        return Performance(
            name, poses, present, cuts, member.asset, member.ragdoll, local, touching, states, clips.astype(int), times,
            fades,
        )  # fmt: skip


def _last_where(known: Array) -> Array:
    """For each frame, the last one that is known, or else the first."""
    return np.asarray(np.maximum.accumulate(np.where(known, np.arange(len(known)), known.argmax())))
