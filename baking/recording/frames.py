"""Frames of a world, one at a time."""

from collections.abc import Iterable
from typing import NamedTuple

from poseblend.baking.recording.tracks import Cast, Layout
from poseblend.commands.reads.samples import Sample, Sampler
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.events import Event


class Frame(NamedTuple):
    layout: Layout
    step: int
    events: list[Event]
    sample: Sample


class FrameReader:
    """Whoever appears in a frame joins `cast`."""

    def __init__(self, world: PhysicsWorld, cast: Cast) -> None:
        self._world, self._cast = world, cast
        self._seen: tuple[Sampler, Layout] | None = None

    def read(self, events: Iterable[Event]) -> Frame:
        if self._seen is None or self._seen[0].is_stale:
            sampler = Sampler(self._world)
            self._seen = sampler, self._cast.layout_of(sampler)
        sampler, layout = self._seen
        return Frame(layout, self._world.step_count, list(events), sampler.read())
