"""A world in memory that is never ahead of the store by more than a moment of running."""

import json
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_json

from poseblend.commands.apply import apply
from poseblend.commands.command import Command, parse_commands
from poseblend.commands.fingerprint import engine_fingerprint
from poseblend.commands.reads.characters import actor_count
from poseblend.commands.reads.control import capture, check_can_step, queue_event, set_limits, transaction
from poseblend.physics.snapshots.file import Snapshot
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.errors import PoseblendError
from poseblend.scene.events import Event
from poseblend.scene.limits import NO_LIMITS
from poseblend.scene.scene import Scene
from poseblend.service.hosting.assets import AssetShelf
from poseblend.service.hosting.feed import Feed
from poseblend.service.logs import log
from poseblend.service.settings import Settings
from poseblend.service.store.worlds import WorldStore, describe_world


@dataclass(frozen=True)
class Services:
    settings: Settings
    store: WorldStore
    assets: AssetShelf
    still_working: Callable[[], None]  # Moves the worker's deadline on.


def _check_after(world: PhysicsWorld, commands: list[Command]) -> None:
    """A missing target is blamed on the last command that was about its node."""
    try:
        check_can_step(world)
    except PoseblendError as error:
        for index, command in enumerate(commands):
            if error.details.get("node") in (command.target, getattr(command.body, "id", "")):
                error.details["index"] = index
        raise


class StoredWorld:
    def __init__(self, world_id: str, services: Services) -> None:
        """Opens it from its checkpoint and its log."""
        self.id, self._services, self._store = world_id, services, services.store
        row = self._store.find(world_id)
        self.world = PhysicsWorld(Scene(), **json.loads(row["spec"]))
        self.feed = Feed(self.world, services.settings.max_buffered_events)
        self.after_step: list[Callable[[list[Event]], None]] = []
        self.time_scale: float | None = row["time_scale"]
        self.dropped_time = 0.0
        self.last_used = self.last_changed = self.last_stored = self.due = time.monotonic()
        self.replay_seconds = 0.0
        self.unsound = False  # It has changed in a way that the store does not have, and must be opened again.
        self._entries = self._unstored_steps = 0
        self._unstored_seconds = 0.0
        try:
            self._open(same_engine=row["engine"] == engine_fingerprint())
        except BaseException:
            self.world.close()
            raise
        set_limits(self.world, services.settings)

    def describe(self) -> dict[str, Any]:
        world = self.world
        counts = {
            "nodes": len(world.scene),
            "actors": actor_count(world),
            "dropped_time": self.dropped_time,
        }
        return describe_world(self.id, dict(world.spec), world.step_count, world.checksum(), self.time_scale) | counts

    def change(self, commands: list[Command], steps: int, with_results: bool) -> tuple[list[Any], list[Event], float]:
        """Gives the commands' results, the steps' events, and how long it took. `store` must follow."""
        self.flush()
        world, settings, started = self.world, self._services.settings, time.monotonic()
        results = []
        with transaction(world):
            if commands:
                results = apply(world, commands, self._services.assets.find, steps, with_results)
            if steps or self.time_scale is not None:
                _check_after(world, commands)
        self.unsound = True
        events: list[Event] = []
        for _ in range(steps):
            events += self._step()
            settings.check("max_request_seconds", time.monotonic() - started)
        return results, events, time.monotonic() - started

    def store(self, commands: list[Command], steps: int, checksum: str, seconds: float, request: int | None) -> None:
        text = to_json([command.to_json() for command in commands]) if commands else None
        used = [command.body.asset for command in commands if command.op == "create_actor"]
        if used:
            self._services.assets.mark_used(self.id, used)
        self._store.append(self.id, self._entries + 1, steps, text, self.world.step_count, checksum, seconds, request)
        self._entries += 1
        self.replay_seconds += seconds
        self.last_changed = self.last_stored = time.monotonic()

    def run_one_step(self) -> None:
        started, self.unsound = time.monotonic(), True
        self.feed.publish(self._step())
        self._unstored_steps += 1
        self._unstored_seconds += time.monotonic() - started
        self.unsound = False

    def flush(self) -> None:
        """Store the steps that it has run by itself."""
        if self._unstored_steps:
            self.unsound = True
            self.store([], self._unstored_steps, self.world.checksum(), self._unstored_seconds, None)
            self._unstored_steps, self._unstored_seconds, self.unsound = 0, 0.0, False

    def start_over(self, snapshot: Snapshot, data: bytes | None = None) -> None:
        """Make a snapshot the checkpoint, and rebuild the world from it, as any later opening will."""
        self._store.start_over(
            self.id,
            data or snapshot.to_bytes(with_assets=False),
            engine_fingerprint(),
            snapshot.step,
            snapshot.checksum,
        )
        self.unsound = True
        self.world.restore(snapshot)
        self._entries = self._unstored_steps = 0
        self.replay_seconds = self._unstored_seconds = 0.0
        self.last_changed = self.due = time.monotonic()

    def rebase(self, event: str) -> None:
        """Its last bits will differ from those of a twin that was not rebased, so clients are told."""
        queue_event(self.world, Event(type=event))
        self.unsound = True
        self.start_over(capture(self.world))
        self.unsound = False
        log(f"world_{event}", world=self.id, step=self.world.step_count)

    def save(self) -> None:
        """Keep its state for an engine that cannot replay its log."""
        self.flush()
        saved = self._store.state(self.id, "saved")
        if self._entries and (saved is None or saved["number"] != self._entries):
            self._store.save_state(self.id, "saved", self._entries, capture(self.world).to_bytes(with_assets=False))

    def read_snapshot(self, data: bytes) -> Snapshot:
        return Snapshot.from_bytes(data, NO_LIMITS, self._services.assets.find)

    def _step(self) -> list[Event]:
        events: list[Event] = list(self.world.step().events)
        for observer in self.after_step:
            observer(events)
        return events

    def _open(self, same_engine: bool) -> None:
        entries, start = self._store.log(self.id), self._store.state(self.id, "checkpoint")
        if not same_engine:
            start = self._store.state(self.id, "saved") or start
        if start is not None:
            self.world.restore(self.read_snapshot(start["data"]))
        replayed = [entry for entry in entries if start is None or entry["number"] > start["number"]]
        for entry in replayed:
            self._services.still_working()
            for command in parse_commands(json.loads(entry["commands"] or "[]")):
                try:
                    apply(self.world, [command], self._services.assets.find, entry["steps"])
                except PoseblendError as error:
                    # Under another engine things can go otherwise: a character may not have fallen, and so not get up.
                    log("command_skipped", logging.WARNING, world=self.id, op=command.op, detail=error.message)
            for _ in range(entry["steps"]):
                self._services.still_working()
                self.world.step()
        self._entries, self.replay_seconds = len(entries), sum(entry["seconds"] for entry in entries)
        if replayed and (not same_engine or self.world.checksum() != entries[-1]["checksum"]):
            self.rebase("resimulated")
        elif not same_engine:
            self.start_over(capture(self.world))
            self.unsound = False
        self.due = time.monotonic()
