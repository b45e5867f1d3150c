"""Requests about a world's recording."""

import json
from typing import Any

from poseblend.baking.footage import POSE_BYTES
from poseblend.baking.recording.assembly import assemble
from poseblend.baking.recording.chunks import Chunk, read_cast, read_frames
from poseblend.baking.recording.reel import Reel
from poseblend.baking.recording.tracks import Cast
from poseblend.baking.take import Take
from poseblend.baking.timeline import frame_count
from poseblend.physics.specs import WorldSpec
from poseblend.scene.errors import Conflict, NotFound
from poseblend.service.hosting.exchange import Exchange
from poseblend.service.hosting.live_recording import LiveRecording
from poseblend.service.requests import Download
from poseblend.service.store.recordings import Progress


class RecordingRequests:
    def __init__(self, exchange: Exchange) -> None:
        self._exchange, self._services = exchange, exchange.services
        self._settings, self._store = exchange.services.settings, exchange.services.recordings

    def start(self, seconds: float | None) -> bytes:
        """It takes the place of one that has stopped."""
        stored = self._exchange.stored
        stored.flush()
        if stored.recording:
            raise Conflict("already_recording", "This world is being recorded. Stop or delete that recording first.")
        self._settings.check("max_recordings", self._store.count_under_way() + 1)
        recording = LiveRecording(stored.world, Cast(), Progress(seconds), self._settings.max_recording_bytes)
        with self._services.status.interruptible():
            recording.capture([])
        if recording.progress.stopped_by:
            raise self._settings.exceeded("max_recording_bytes")

        def write() -> None:
            self._store.start(stored.id, seconds)
            recording.store(self._store, stored.id, None)

        answer = self._exchange.commit(self._describe(recording.progress), write, several=True)
        stored.recording = recording
        return answer

    def describe(self) -> dict[str, Any]:
        return self._describe(self._progress())

    def stop(self) -> bytes:
        progress = self._progress()
        if progress is None:
            raise _not_found()
        reason = progress.stopped_by or "request"
        described = self._describe(progress._replace(stopped_by=reason))
        answer = self._exchange.commit(described, lambda: self._store.stop(self._exchange.world, reason))
        self._detach()
        return answer

    def delete(self) -> None:
        self._services.store.find(self._exchange.world)
        self._exchange.commit(None, lambda: self._store.delete(self._exchange.world))
        self._detach()

    def download(self, world: str, wanted: Download) -> bytes:
        """It reads only the store, so any worker can answer it."""
        spec = WorldSpec.model_validate_json(self._services.store.find(world)["spec"])
        chunks = [Chunk(*row) for row in self._store.chunks(world)]
        if not chunks:
            raise _not_found()
        take = Take(assemble(Reel(read_frames(chunks)), read_cast(chunks, self._services.assets.find), spec))
        footage = take.footage.only(wanted.actor) if wanted.actor else take.footage
        frames = frame_count(footage.seconds, footage.world.dt, wanted)
        self._settings.check("max_recording_bytes", frames * max(footage.width, 1) * POSE_BYTES)
        return take.to_bytes(**dict(wanted))

    def _progress(self) -> Progress | None:
        """With all that a running world has recorded so far. The world need not be opened."""
        if (stored := self._exchange.stored_if_open) and stored.recording:
            stored.flush()
        return self._store.progress(self._exchange.world)

    def _describe(self, progress: Progress | None) -> dict[str, Any]:
        dt = json.loads(self._services.store.find(self._exchange.world)["spec"])["dt"]
        return {
            "recording": progress is not None and not progress.stopped_by,
            "frames": progress.frames if progress else 0,
            "seconds": (progress.frames - 1) * dt if progress else 0.0,
            "stopped_by": progress.stopped_by if progress else None,
        }

    def _detach(self) -> None:
        if stored := self._exchange.stored_if_open:
            stored.recording = None


def _not_found() -> NotFound:
    return NotFound("recording_not_found", "This world has no recording. Start one with POST on its /recording.")
