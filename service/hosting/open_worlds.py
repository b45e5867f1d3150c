"""The worlds that a worker has in memory: opening them, running them in real time, and letting them go."""

import contextlib
import ctypes
import functools
import gc
import logging
import sys
import time
from collections.abc import Callable

from poseblend.scene.errors import PoseblendError
from poseblend.scene.events import Event
from poseblend.service.hosting.services import Services
from poseblend.service.hosting.stored_world import StoredWorld
from poseblend.service.logs import log

_STORE_EVERY = 0.25  # Seconds of running that a crash can lose.
_CHORES_EVERY = 0.5  # Seconds between two looks for worlds to rebase or put away.
_QUIET_SECONDS = 10.0  # Unchanged for this long, a world is idle enough to rebase.
_TURN_SECONDS = 0.02  # How long one running world may keep requests waiting, beyond a single step.


class OpenWorlds:
    def __init__(self, services: Services, on_paused: Callable[[str], None]) -> None:
        self._services, self._settings, self._on_paused = services, services.settings, on_paused
        self.worlds: dict[str, StoredWorld] = {}
        self.halted: set[str] = set()  # Paused by a failure, which a full disk may not have let the store note.
        self._to_reopen: set[str] = set()
        self._next_chores = 0.0
        self._closed_some = False

    def get(self, world_id: str) -> StoredWorld:
        if world_id not in self.worlds:
            self.worlds[world_id] = StoredWorld(world_id, self._services)
            if world_id in self.halted:
                self.worlds[world_id].time_scale = None
            self._services.status.still_working()
        stored = self.worlds[world_id]
        stored.last_used = time.monotonic()
        return stored

    def drop(self, world_id: str) -> None:
        if stored := self.worlds.pop(world_id, None):
            stored.world.close()
            self._closed_some = True

    def forget(self, world_id: str) -> None:
        """It has been deleted."""
        self.drop(world_id)
        self.halted.discard(world_id)

    def drop_if_unsound(self, world_id: str) -> None:
        """After a request failed. A running world is opened again at the next `tend`."""
        stored = self.worlds.get(world_id)
        if stored and stored.unsound:
            self.drop(world_id)
            self._to_reopen.add(world_id)

    def put_away(self, stored: StoredWorld) -> None:
        self._attempt(stored.id, stored.save, stored.time_scale is not None)
        self.drop(stored.id)

    def tend(self) -> float:
        """Run what is due. Gives the seconds until more is."""
        while self._to_reopen:
            self._reopen_if_running(self._to_reopen.pop())
        if len(self.worlds) > self._settings.max_open_worlds:
            paused = sorted(filter(self._may_leave, self.worlds.values()), key=lambda each: each.last_used)
            for stored in paused[: -self._settings.max_open_worlds]:
                self.put_away(stored)
        now, wait = time.monotonic(), _CHORES_EVERY
        for stored in list(self.worlds.values()):
            if stored.time_scale is not None and stored.due <= now:
                self._attempt(stored.id, functools.partial(self._run, stored), is_running=True)
            if stored.time_scale is not None:
                wait = min(wait, stored.due - time.monotonic())
        if now > self._next_chores:
            self._next_chores = now + _CHORES_EVERY
            self._chores(now)
        return max(wait, 0.0)

    def _reopen_if_running(self, world_id: str) -> None:
        def reopen() -> None:
            if self._services.store.is_running(world_id):
                self.get(world_id)

        self._attempt(world_id, reopen, is_running=True)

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
                self._attempt(stored.id, functools.partial(stored.rebase, "rebased"), stored.time_scale is not None)
            elif self._may_leave(stored) and now - stored.last_used > settings.idle_seconds:
                self.put_away(stored)
                log("world_left_memory", world=stored.id)
        if self._closed_some:
            self._closed_some = False
            _return_memory()

    def _may_leave(self, stored: StoredWorld) -> bool:
        return stored.time_scale is None

    def _attempt(self, world_id: str, work: Callable[[], None], is_running: bool) -> None:
        """Work that nobody waits for. If it fails, the world is paused, and goes back to what the store has."""
        self._services.status.tending(world_id)
        try:
            work()
        except Exception as error:
            self.drop(world_id)
            if isinstance(error, PoseblendError) and error.code == "world_not_found":
                return  # It has just been deleted.
            unexpected = None if isinstance(error, PoseblendError) else error
            log("world_interrupted", logging.ERROR, unexpected, world=world_id, detail=str(error))
            if is_running:
                self.halted.add(world_id)
                self._on_paused(world_id)
                with contextlib.suppress(PoseblendError):
                    self._services.store.set_time_scale(world_id, None)


def _return_memory() -> None:
    """Closed solvers leave holes in the heap, which glibc keeps unless it is asked."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
