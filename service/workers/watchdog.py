"""Deciding when a worker's turn has kept others waiting for too long."""

import time
from typing import Literal

from poseblend.service.workers.status import Turn

LOOK_SECONDS = 0.1  # Between two looks at a worker.
_LONG_TURN_SECONDS = 0.25  # A shorter one never counts against its world.
_MOST_HELD_SECONDS = 0.75  # For which one world's long turns may keep others waiting,
_FORGIVEN_SECONDS = 5.0  # unless there is this long between two of them.
_GRACE_SECONDS = 1.25  # For a worker to notice an interruption, which it cannot do inside the solver.


class Watchdog:
    def __init__(self) -> None:
        self.is_stalled = False  # The worker was in a long turn at the last look.
        self._held: dict[str, tuple[float, float]] = {}  # For each world: the seconds, and when they last grew.
        self._interrupted = (0.0, 0.0)  # When that turn started, and when it was first interrupted.

    def look(self, turn: Turn, world: str, others_wait: bool, is_deleted: bool) -> Literal["interrupt", "kill"] | None:
        """`world` is the one whose turn it is."""
        now = time.monotonic()
        self.is_stalled = turn.is_interruptible and now - turn.started > _LONG_TURN_SECONDS
        if not self.is_stalled or not (others_wait or is_deleted):
            return None
        if self._interrupted[0] == turn.started:
            return "kill" if others_wait and now - self._interrupted[1] > _GRACE_SECONDS else "interrupt"
        self._held = {name: held for name, held in self._held.items() if now - held[1] < _FORGIVEN_SECONDS}
        seconds = self._held.get(world, (0.0, now))[0] + LOOK_SECONDS
        self._held[world] = seconds, now
        if is_deleted or seconds > _MOST_HELD_SECONDS:
            self._interrupted = turn.started, now
            return "interrupt"
        return None
