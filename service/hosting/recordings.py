"""The recordings of a worker's worlds. They are in its memory alone."""

import math
from dataclasses import dataclass
from typing import Any

from poseblend.baking.footage import POSE_BYTES
from poseblend.baking.recording.recorder import ServedRecorder
from poseblend.baking.timeline import frame_count
from poseblend.scene.errors import Conflict, NotFound
from poseblend.scene.events import Event
from poseblend.service.hosting.stored_world import StoredWorld
from poseblend.service.requests import Download
from poseblend.service.settings import Settings


@dataclass
class _Recording:
    recorder: ServedRecorder
    seconds: float
    most_bytes: int
    stopped_by: str | None = None

    def after_step(self, events: list[Event]) -> None:
        if not self.stopped_by:
            self.recorder.capture(events)
            if self.recorder.size > self.most_bytes:
                self.recorder.cut_back(self.recorder.frames - 1)
                self.stopped_by = "max_recording_bytes"
            elif self.recorder.seconds > self.seconds - 1e-9:
                self.stopped_by = "seconds"


class Recordings:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._by_world: dict[str, _Recording] = {}

    def start(self, stored: StoredWorld, seconds: float | None) -> None:
        """It takes the place of one that has stopped."""
        if self.is_on(stored.id):
            raise Conflict("already_recording", "This world is being recorded. Stop or delete that recording first.")
        self._settings.check("max_recordings", len(self._by_world.keys() | {stored.id}))
        recorder = ServedRecorder(stored.world)
        self._settings.check("max_recording_bytes", recorder.size)
        self.delete(stored.id, stored)
        self._by_world[stored.id] = _Recording(recorder, seconds or math.inf, self._settings.max_recording_bytes)
        self.opened(stored)

    def stop(self, world: str) -> None:
        recording = self._find(world)
        recording.stopped_by = recording.stopped_by or "request"

    def delete(self, world: str, stored: StoredWorld | None) -> None:
        recording = self._by_world.pop(world, None)
        if recording and stored:
            stored.after_step[:] = [each for each in stored.after_step if each != recording.after_step]

    def is_on(self, world: str) -> bool:
        return world in self._by_world and not self._by_world[world].stopped_by

    def describe(self, world: str) -> dict[str, Any]:
        recording = self._by_world.get(world)
        return {
            "recording": self.is_on(world),
            "frames": recording.recorder.frames if recording else 0,
            "seconds": recording.recorder.seconds if recording else 0.0,
            "stopped_by": recording and recording.stopped_by,
        }

    def download(self, world: str, wanted: Download) -> bytes:
        take = self._find(world).recorder.take()
        footage = take.footage.only(wanted.actor) if wanted.actor else take.footage
        frames = frame_count(footage.seconds, footage.world.dt, wanted)
        self._settings.check("max_recording_bytes", frames * max(footage.width, 1) * POSE_BYTES)
        return take.to_bytes(**dict(wanted))

    def opened(self, stored: StoredWorld) -> None:
        if self.is_on(stored.id):
            self._by_world[stored.id].recorder.follow(stored.world)
            stored.after_step.append(self._by_world[stored.id].after_step)

    def closed(self, world: str) -> None:
        if world in self._by_world:
            self._by_world[world].recorder.let_go()

    def mark(self, world: str) -> int | None:
        """What `take_back` returns to."""
        return self._by_world[world].recorder.frames if self.is_on(world) else None

    def take_back(self, world: str, mark: int | None) -> None:
        """Forget the steps of a request that failed."""
        if mark is not None and (recording := self._by_world.get(world)):
            recording.recorder.cut_back(mark)
            recording.stopped_by = None

    def _find(self, world: str) -> _Recording:
        if world not in self._by_world:
            raise NotFound(
                "recording_not_found",
                "This world has no recording. Start one with POST on its /recording. "
                "A recording does not outlast a restart of the server or of its worker.",
            )
        return self._by_world[world]
