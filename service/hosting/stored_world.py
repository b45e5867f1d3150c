"""A world in memory that is never ahead of the store by more than a moment of running."""

import contextlib
import json
import logging
import time
from collections.abc import Iterator
from typing import Any

from pydantic_core import to_json

from poseblend.baking.recording.chunks import Chunk, read_cast
from poseblend.commands.apply import Results, apply
from poseblend.commands.command import Command, parse_commands
from poseblend.commands.fingerprint import engine_fingerprint
from poseblend.commands.migration import from_version_1
from poseblend.commands.reads.characters import actor_count
from poseblend.commands.reads.control import capture, check_can_step, queue_event, set_limits, transaction
from poseblend.commands.reads.poses import Selection
from poseblend.physics.snapshots.file import Snapshot
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.errors import PoseblendError
from poseblend.scene.events import Event
from poseblend.scene.limits import NO_LIMITS
from poseblend.scene.scene import Scene
from poseblend.service.hosting.build_time import BuildTime
from poseblend.service.hosting.feed import Feed
from poseblend.service.hosting.live_recording import LiveRecording
from poseblend.service.hosting.services import Services
from poseblend.service.logs import log
from poseblend.service.store.schema import ENGINE_OF_VERSION_1
from poseblend.service.store.worlds import describe_world

# What was accepted once must open again, so these deadlines only end a true hang.
_REBUILD_SECONDS = 3600.0
_REPLAY_SLOWDOWN = 10.0  # Times what a log entry first took.


def _check_after(world: PhysicsWorld, commands: list[Command]) -> None:
    """A missing target is blamed on the last command that was about its node."""
    try:
        check_can_step(world)
    except PoseblendError as error:
        for index, command in enumerate(commands):
            if error.details.get("node") in (command.target, getattr(command.body, "id", "")):
                error.details["index"] = index
        raise


class StoredWorld:
    def __init__(self, world_id: str, services: Services) -> None:
        """Opens it from its checkpoint and its log."""
        self.id, self._services, self._store, self._status = world_id, services, services.store, services.status
        row = self._store.find(world_id)
        self.world = PhysicsWorld(Scene(NO_LIMITS), **json.loads(row["spec"]))  # Until its log has been replayed.
        self.feed = Feed(self.world, services.settings.max_buffered_events)
        self.recording: LiveRecording | None = None
        self.time_scale: float | None = row["time_scale"]
        self.dropped_time = 0.0
        self.last_used = self.last_changed = self.last_stored = self.due = time.monotonic()
        self.replay_seconds = 0.0
        self.unsound = False  # It has changed in a way that the store does not have, and must be opened again.
        self._entries = self._unstored_steps = 0
        self._unstored_seconds = 0.0
        self._build_time = BuildTime(self.world)
        self._edited = False  # Since its last step, so the next may add to the solver.
        self._restored = False  # Since its last step, so the next builds the whole solver.
        try:
            self._open(row["engine"])
            self._resume_recording()
        except BaseException:
            self.world.close()
            raise
        set_limits(self.world, services.settings)

    def describe(self) -> dict[str, Any]:
        world = self.world
        counts = {"nodes": len(world.scene), "actors": actor_count(world), "dropped_time": self.dropped_time}
        return describe_world(self.id, dict(world.spec), world.step_count, world.checksum(), self.time_scale) | counts

    def change(
        self, commands: list[Command], steps: int, wanted: Results, needed_nodes: list[str]
    ) -> tuple[list[Any], list[Event], float]:
        """Gives the commands' results, the steps' events, and what replaying them costs. `store` must follow."""
        self.flush()
        world, settings, started = self.world, self._services.settings, time.monotonic()
        results, excused = [], 0.0
        events: list[Event] = []
        with self._status.interruptible():
            with transaction(world):
                if commands:
                    results = apply(world, commands, self._services.assets.find, steps, wanted)
                if steps or self.time_scale is not None:
                    _check_after(world, commands)
                if needed_nodes:
                    Selection.named(world, needed_nodes)  # Refuses an unknown one while the commands can be undone.
            self.unsound, self._edited, restored = True, self._edited or bool(commands), self._restored
            for _ in range(steps):
                excused += self._step(events)
                settings.check("max_request_seconds", time.monotonic() - started - excused)
        # Every opening builds the whole solver, so a rebase would save none of that time.
        return results, events, time.monotonic() - started - (excused if restored else 0.0)

    def store(self, commands: list[Command], steps: int, checksum: str, seconds: float, request: int | None) -> None:
        text = to_json([command.to_json() for command in commands]) if commands else None
        used = [name for command in commands for name in command.assets]
        recording, number = self.recording if steps else None, self._entries + 1
        with self._services.database.transaction() if used or recording else contextlib.nullcontext():
            if used:
                self._services.assets.mark_used(self.id, used)
            self._store.append(self.id, number, steps, text, self.world.step_count, checksum, seconds, request)
            if recording:
                recording.store(self._services.recordings, self.id, request)
        if recording and recording.progress.stopped_by:
            self.recording = None
        self._entries = number
        self.replay_seconds += seconds
        self.last_changed = self.last_stored = time.monotonic()

    def run_one_step(self) -> None:
        started, restored, self.unsound = time.monotonic(), self._restored, True
        events: list[Event] = []
        with self._status.interruptible():
            excused = self._step(events)
        self.feed.publish(events)
        self._unstored_steps += 1
        self._unstored_seconds += time.monotonic() - started - (excused if restored else 0.0)
        self.unsound = False

    def flush(self) -> None:
        """Store the steps that it has run by itself. Unless they were recorded, it does not wait for the disk."""
        if self._unstored_steps:
            self.unsound = True
            with contextlib.nullcontext() if self.recording else self._services.database.unsynced():
                self.store([], self._unstored_steps, self.world.checksum(), self._unstored_seconds, None)
            self._unstored_steps, self._unstored_seconds, self.unsound = 0, 0.0, False

    def rebuild(self, data: bytes | None = None) -> tuple[Snapshot, bytes]:
        """Restore it from a stored snapshot, or else from its own state, just as any later opening will.

        `store_checkpoint` must follow, with what this gives.
        """
        self.flush()
        with self._rebuilding():
            snapshot = capture(self.world) if data is None else self._read_snapshot(data)
            data = data or snapshot.to_bytes(with_assets=False)
            self.unsound = self._restored = True
            self.world.restore(snapshot)
        return snapshot, data

    def store_checkpoint(self, snapshot: Snapshot, data: bytes) -> None:
        self._store.start_over(self.id, data, engine_fingerprint(), snapshot.step, snapshot.checksum)
        self._entries, self.replay_seconds = 0, 0.0
        self.last_changed = self.due = time.monotonic()

    def rebase(self, event: str | None) -> None:
        """Its last bits will differ from those of a twin that was not rebased, so `event` tells clients."""
        self.flush()
        self.unsound = True
        if event:
            queue_event(self.world, Event(type=event))
        self.store_checkpoint(*self.rebuild())
        self.unsound = False
        if event:
            log(f"world_{event}", world=self.id, step=self.world.step_count)

    def save(self) -> None:
        """Keep its state for an engine that cannot replay its log."""
        self.flush()
        saved = self._store.state(self.id, "saved")
        if self._entries and (saved is None or saved["number"] != self._entries):
            with self._rebuilding():
                data = capture(self.world).to_bytes(with_assets=False)
            self._store.save_state(self.id, "saved", self._entries, data)

    def _read_snapshot(self, data: bytes) -> Snapshot:
        return Snapshot.from_bytes(data, NO_LIMITS, self._services.assets.find)

    @contextlib.contextmanager
    def _rebuilding(self) -> Iterator[None]:
        self._status.still_working(_REBUILD_SECONDS)
        with self._status.interruptible():
            yield
        self._status.still_working()

    def _step(self, events: list[Event]) -> float:
        """Appends to `events`. Gives the seconds that may have gone to building the solver, which no limit counts."""
        excused = 0.0
        latest: list[Event]
        if self._edited or self._restored:
            started, allowed = time.monotonic(), self._build_time.most_seconds()
            self._status.still_working(allowed)
            latest = list(self.world.step().events)
            self._status.still_working()
            excused, self._edited, self._restored = min(time.monotonic() - started, allowed), False, False
        else:
            latest = list(self.world.step().events)
        if self.recording:
            self.recording.capture(latest)
        events += latest
        return excused

    def _open(self, engine: str) -> None:
        same_engine = engine == engine_fingerprint()
        entries, start = self._store.log(self.id), self._store.state(self.id, "checkpoint")
        if not same_engine:
            start = self._store.state(self.id, "saved") or start
        if start is not None:
            with self._rebuilding():
                self.world.restore(self._read_snapshot(start["data"]))
            self._restored = True
        replayed = [entry for entry in entries if start is None or entry["number"] > start["number"]]
        with self._status.interruptible():
            for entry in replayed:
                self._replay(entry["commands"], entry["steps"], _REPLAY_SLOWDOWN * entry["seconds"], engine)
        self._entries, self.replay_seconds = len(entries), sum(entry["seconds"] for entry in entries)
        if replayed and (not same_engine or self.world.checksum() != entries[-1]["checksum"]):
            self.rebase("resimulated")
        elif not same_engine:
            self.rebase(None)
        self.due = time.monotonic()

    def _replay(self, commands: bytes | None, steps: int, extra_seconds: float, engine: str) -> None:
        self._status.still_working(extra_seconds)
        assets = self._services.assets
        for logged in json.loads(commands) if commands else ():
            self._edited = True
            try:
                is_old = engine == ENGINE_OF_VERSION_1
                command = from_version_1(logged, self.world, assets.find, assets.as_uploaded) if is_old else logged
                apply(self.world, parse_commands([command]), assets.find, steps)
            except PoseblendError as error:
                # Under another engine things can go otherwise: a character may not have fallen, and so not get up.
                log("command_skipped", logging.WARNING, world=self.id, op=logged["op"], detail=error.message)
        for _ in range(steps):
            self._status.still_working(extra_seconds + self._build_time.most_seconds())
            self.world.step()
            self._edited = self._restored = False

    def _resume_recording(self) -> None:
        services = self._services
        progress = services.recordings.progress(self.id)
        if progress is not None and not progress.stopped_by:
            with self._rebuilding():
                cast = read_cast((Chunk(*row) for row in services.recordings.members(self.id)), services.assets.find)
            self.recording = LiveRecording(self.world, cast, progress, services.settings.max_recording_bytes)
