"""A bound on how long a step may spend building the solver.

Bodies reach the solver in the step after they are added, and all of them do after a restore. If that counted against
`max_request_seconds`, a world that was built up in many requests could never step again once it was rebased.
"""

from poseblend.commands.reads.bodies import geometry_size
from poseblend.commands.reads.world import structure_revision
from poseblend.physics.world import PhysicsWorld

# Each is over ten times what it takes on one core of a small server.
_SECONDS_PER_COLLIDER = 2e-3
_SECONDS_PER_VERTEX = 1e-4


class BuildTime:
    def __init__(self, world: PhysicsWorld) -> None:
        self._world = world
        self._revision: object = None
        self._seconds = 0.0

    def most_seconds(self) -> float:
        if self._revision != (revision := structure_revision(self._world)):
            colliders, vertices = geometry_size(self._world)
            self._revision = revision
            self._seconds = colliders * _SECONDS_PER_COLLIDER + vertices * _SECONDS_PER_VERTEX
        return self._seconds
