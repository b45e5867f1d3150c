"""Recording a world, step by step. It only reads, so a recorded world goes exactly as any other."""

from collections.abc import Iterable

from poseblend.baking.recording.assembly import assemble
from poseblend.baking.recording.frames import FrameReader
from poseblend.baking.recording.reel import Reel
from poseblend.baking.recording.tracks import Cast
from poseblend.baking.take import Take
from poseblend.physics.world import PhysicsWorld, StepResult
from poseblend.scene.events import Event
from poseblend.scene.values import check_count


class Recorder:
    """Records everything that a world shows, with one frame for each step.

    Step the world through `step`, or step it yourself and call `capture` after each step. Then `take` gives
    the recording, to save as glTF, BVH, arrays or a preview.
    """

    def __init__(self, world: PhysicsWorld) -> None:
        """Start recording `world`. The first frame is the world as it is now."""
        self._cast = Cast()
        self._frames = Reel()
        self._reader = FrameReader(world, self._cast)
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
        self._frames.append(self._reader.read(events))

    def take(self) -> Take:
        """All that has been recorded so far. Recording can go on, and does not change this take."""
        return Take(assemble(self._frames, self._cast, self._spec))
