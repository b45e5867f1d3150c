"""The worlds that a worker has in memory: opening them, running them in real time, and letting them go."""

import contextlib
import ctypes
import gc
import logging
import sys
import time
from collections.abc import Callable

from poseblend.scene.errors import PoseblendError
from poseblend.scene.events import Event
from poseblend.service.hosting.recordings import Recordings
from poseblend.service.hosting.stored_world import Services, StoredWorld
from poseblend.service.logs import log

_STORE_EVERY = 0.25  # Seconds of running that a crash can lose.
_QUIET_SECONDS = 10.0  # Unchanged for this long, a world is idle enough to rebase.
_TURN_SECONDS = 0.02  # How long one running world may keep requests waiting, beyond a single step.


class OpenWorlds:
    def __init__(self, services: Services, working_on: Callable[[str], None]) -> None:
        self._services, self._settings, self._working_on = services, services.settings, working_on
        self.worlds: dict[str, StoredWorld] = {}
        self.recordings = Recordings(services.settings)
        self.halted: set[str] = set()  # Paused by a failure, which a full disk may not have let the store note.
        self._next_chores = 0.0
        self._closed_some = False

    def get(self, world_id: str) -> StoredWorld:
        if world_id not in self.worlds:
            paused = sorted(
                (each for each in self.worlds.values() if self._may_leave(each)), key=lambda each: each.last_used
            )
            for stored in paused[: max(len(paused) + 1 - self._settings.max_open_worlds, 0)]:
                self.put_away(stored)
            self.worlds[world_id] = StoredWorld(world_id, self._services)
            if world_id in self.halted:
                self.worlds[world_id].time_scale = None
            self.recordings.opened(self.worlds[world_id])
            self._services.still_working()
        stored = self.worlds[world_id]
        stored.last_used = time.monotonic()
        return stored

    def drop(self, world_id: str) -> None:
        if stored := self.worlds.pop(world_id, None):
            stored.world.close()
            self.recordings.closed(world_id)
            self._closed_some = True

    def put_away(self, stored: StoredWorld) -> None:
        self._attempt(stored, stored.save)
        self.drop(stored.id)

    def tend(self) -> float:
        """Run what is due. Gives the seconds until more is."""
        now, wait = time.monotonic(), 0.5
        for stored in list(self.worlds.values()):
            if stored.time_scale is not None and stored.due <= now:
                self._attempt(stored, lambda stored=stored: self._run(stored))  # type: ignore[misc]
            if stored.time_scale is not None:
                wait = min(wait, stored.due - time.monotonic())
        if now > self._next_chores:
            self._next_chores = now + 0.5
            self._chores(now)
        return max(wait, 0.0)

    def _run(self, stored: StoredWorld) -> None:
        assert stored.time_scale is not None
        started, period = time.monotonic(), stored.world.dt / stored.time_scale
        if (lag := started - stored.due) > max(self._settings.max_catch_up_seconds, period):
            stored.due, stored.dropped_time = started, stored.dropped_time + lag * stored.time_scale
            stored.feed.publish(
                [Event(type="time_dropped", step=stored.world.step_count, seconds=lag * stored.time_scale)]
            )
        while stored.due <= started and time.monotonic() < started + _TURN_SECONDS:
            stored.run_one_step()
            stored.due += period
        if time.monotonic() + period > stored.last_stored + _STORE_EVERY:
            stored.flush()

    def _chores(self, now: float) -> None:
        settings = self._settings
        for stored in list(self.worlds.values()):
            quiet = stored.time_scale is None and now - stored.last_changed > min(_QUIET_SECONDS, settings.idle_seconds)
            if stored.replay_seconds > (settings.rebase_idle_seconds if quiet else settings.rebase_busy_seconds):
                self._attempt(stored, lambda stored=stored: stored.rebase("rebased"))  # type: ignore[misc]
            elif self._may_leave(stored) and now - stored.last_used > settings.idle_seconds:
                self.put_away(stored)
                log("world_left_memory", world=stored.id)
        if self._closed_some:
            self._closed_some = False
            _return_memory()

    def _may_leave(self, stored: StoredWorld) -> bool:
        return stored.time_scale is None

    def _attempt(self, stored: StoredWorld, work: Callable[[], None]) -> None:
        """Work that nobody waits for. If it fails, the world is paused, and goes back to what the store has."""
        self._working_on(stored.id)
        try:
            work()
        except Exception as error:
            log(
                "world_interrupted",
                logging.ERROR,
                None if isinstance(error, PoseblendError) else error,
                world=stored.id,
                detail=str(error),
            )
            self.drop(stored.id)
            if stored.time_scale is not None:
                self.halted.add(stored.id)
                with contextlib.suppress(PoseblendError):
                    self._services.store.set_time_scale(stored.id, None)


def _return_memory() -> None:
    """Closed solvers leave holes in the heap, which glibc keeps unless it is asked."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
