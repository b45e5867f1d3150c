"""Recording a world, step by step. It only reads, so a recorded world goes exactly as any other."""

from collections.abc import Iterable

from poseblend.baking.footage import POSE_BYTES
from poseblend.baking.recording.assembly import Frame, assemble
from poseblend.baking.recording.tracks import Cast, Layout
from poseblend.baking.take import Take
from poseblend.commands.reads.samples import Sampler
from poseblend.physics.world import PhysicsWorld, StepResult
from poseblend.scene.events import Event
from poseblend.scene.values import check_count

_FRAME_BYTES, _EVENT_BYTES = 1500, 500  # Roughly what Python needs for each, besides the poses.


class Recorder:
    """Records everything that a world shows, with one frame for each step.

    Step the world through `step`, or step it yourself and call `capture` after each step. Then `take` gives
    the recording, to save as glTF, BVH, arrays or a preview.
    """

    def __init__(self, world: PhysicsWorld) -> None:
        """Start recording `world`. The first frame is the world as it is now."""
        self._cast = Cast()
        self._frames: list[Frame] = []
        self._event_count = 0
        self._seen: tuple[Sampler, Layout] | None = None
        self._spec, self._world = world.spec, world
        self.capture()

    @property
    def frames(self) -> int:
        """How many frames have been recorded, the first included."""
        return len(self._frames)

    @property
    def seconds(self) -> float:
        """The world's time from the first frame to the last."""
        return (self.frames - 1) * self._spec.dt

    def step(self, steps: int = 1) -> StepResult:
        """Step the world `steps` times and record a frame after each. Gives what `PhysicsWorld.step` gives."""
        events: list[Event] = []
        for _ in range(check_count(steps, "steps")):
            self.capture(latest := self._world.step().events)
            events += latest
        return StepResult(self._world.step_count, self._world.time, events)

    def capture(self, events: Iterable[Event] = ()) -> None:
        """Add a frame of the world as it is now. `events` are those of the step that led to it."""
        if self._seen is None or self._seen[0].is_stale:
            sampler = Sampler(self._world)
            self._seen = sampler, self._cast.layout_of(sampler)
        sampler, layout = self._seen
        frame = Frame(layout, self._world.step_count, list(events), sampler.read())
        self._frames.append(frame)
        self._event_count += len(frame.events)

    def take(self) -> Take:
        """All that has been recorded so far. Recording can go on, and does not change this take."""
        return Take(assemble(self._frames, self._cast, self._spec))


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
