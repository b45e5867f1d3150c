"""A recording that is under way. Its frames are stored in the same transaction as the steps that made them."""

from poseblend.baking.footage import POSE_BYTES
from poseblend.baking.recording.chunks import ChunkWriter
from poseblend.baking.recording.frames import Frame, FrameReader
from poseblend.baking.recording.tracks import Cast
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.events import Event
from poseblend.service.store.recordings import Progress, RecordingStore

_FRAME_BYTES, _EVENT_BYTES = 1500, 500  # Roughly what Python needs for each, besides the poses.
_SAME_TIME = 1e-9  # Seconds.


class LiveRecording:
    def __init__(self, world: PhysicsWorld, cast: Cast, progress: Progress, most_bytes: int) -> None:
        self.progress = progress  # With the frames that are not stored yet.
        self._cast, self._dt, self._most_bytes = cast, world.dt, most_bytes
        self._reader, self._writer = FrameReader(world, cast), ChunkWriter(cast)
        self._unstored: list[Frame] = []

    def capture(self, events: list[Event]) -> None:
        seconds, chunks, frames, event_count, stopped_by = self.progress
        if stopped_by:
            return
        frame = self._reader.read(events)
        frames, event_count = frames + 1, event_count + len(events)
        # As a take counts it: every node for every frame.
        if frames * (self._cast.width * POSE_BYTES + _FRAME_BYTES) + event_count * _EVENT_BYTES > self._most_bytes:
            self.progress = self.progress._replace(stopped_by="max_recording_bytes")
            return
        self._unstored.append(frame)
        is_over = seconds is not None and frames > 1 and (frames - 1) * self._dt > seconds - _SAME_TIME
        self.progress = Progress(seconds, chunks, frames, event_count, "seconds" if is_over else None)

    def store(self, store: RecordingStore, world: str, request: int | None) -> None:
        """If this fails, the recording must be opened again from the store."""
        self.progress = self.progress._replace(chunks=self.progress.chunks + 1)
        store.append(world, self.progress, request, *self._writer.write(self._unstored))
        self._unstored = []
