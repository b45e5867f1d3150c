"""What applying and storing commands needs of a world, and its public API has no call for."""

from contextlib import AbstractContextManager

from poseblend.physics.snapshots import state
from poseblend.physics.snapshots.file import Snapshot
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.events import Event
from poseblend.scene.limits import Limits


def transaction(world: PhysicsWorld) -> AbstractContextManager[None]:
    """Undoes the block's edits if it raises."""
    return world._simulation.scene.graph.journal.transaction()


def check_can_step(world: PhysicsWorld) -> None:
    """Raise what `step` would raise before it moves anything."""
    world._simulation.check()


def capture(world: PhysicsWorld) -> Snapshot:
    """A snapshot that leaves the solver as it is, which `PhysicsWorld.snapshot` does not."""
    return state.capture(world._simulation)


def set_limits(world: PhysicsWorld, limits: Limits) -> None:
    """They apply to what is added from now on."""
    world._simulation.scene.graph.limits = limits


def queue_event(world: PhysicsWorld, event: Event) -> None:
    """The next step reports it."""
    world._simulation.queued.append(event)
