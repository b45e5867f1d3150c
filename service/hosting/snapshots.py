"""Requests about snapshots, and the making of worlds, which may start from one."""

import secrets
from typing import Any

from poseblend.commands.fingerprint import engine_fingerprint
from poseblend.commands.reads.control import capture, check_can_step
from poseblend.commands.reads.pages import Page, page
from poseblend.physics.snapshots.file import Snapshot, with_assets
from poseblend.physics.specs import WorldSpec
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.errors import Invalid
from poseblend.scene.limits import NO_LIMITS
from poseblend.scene.scene import Scene
from poseblend.service.hosting.exchange import Exchange
from poseblend.service.hosting.open_worlds import OpenWorlds
from poseblend.service.logs import log
from poseblend.service.store.worlds import describe_world


class SnapshotRequests:
    def __init__(self, exchange: Exchange, worlds: OpenWorlds) -> None:
        self._exchange, self._worlds, services = exchange, worlds, exchange.services
        self._settings, self._store = services.settings, services.store
        self._assets, self._status = services.assets, services.status

    def take(self, name: str | None) -> bytes:
        stored = self._exchange.stored
        name = name or _new_name()
        self._store.check_snapshot_is_new(stored.id, name)
        snapshot, data = stored.rebuild()

        def write() -> None:
            self._store.add_snapshot(stored.id, name, snapshot.step, snapshot.checksum, data)
            stored.store_checkpoint(snapshot, data)

        return self._exchange.commit(_describe(name, snapshot), write, several=True)

    def restore(self, name: str) -> bytes:
        stored = self._exchange.stored
        snapshot, data = stored.rebuild(self._store.snapshot(stored.id, name)["data"])
        if stored.time_scale is not None:
            check_can_step(stored.world)
        return self._exchange.commit(stored.describe(), lambda: stored.store_checkpoint(snapshot, data))

    def list(self, cursor: int, limit: int) -> Page[dict[str, Any]]:
        return page(self._store.snapshots(self._exchange.world), dict, cursor, limit)

    def describe(self, name: str) -> dict[str, Any]:
        row = self._store.snapshot(self._exchange.world, name)
        return {key: row[key] for key in ("id", "step", "checksum")}

    def rename(self, name: str, new_name: str) -> bytes:
        world, renamed = self._exchange.world, self.describe(name) | {"id": new_name}
        return self._exchange.commit(renamed, lambda: self._store.rename_snapshot(world, name, new_name))

    def delete(self, name: str) -> None:
        self._exchange.commit(None, lambda: self._store.delete_snapshot(self._exchange.world, name))

    def export(self, world: str, name: str) -> bytes:
        """It reads only the store, so any worker can answer it."""
        return self._read(self._store.snapshot(world, name)["data"]).to_bytes()

    def add_file(self, file: bytes, name: str | None) -> bytes:
        (snapshot, data), world, name = self._tried(file), self._exchange.world, name or _new_name()
        if snapshot.world != WorldSpec.model_validate_json(self._store.find(world)["spec"]):
            raise Invalid("wrong_world", "The snapshot is of a world with other settings. Import it as a new world.")

        def write() -> None:
            self._keep_assets(snapshot)
            self._store.add_snapshot(world, name, snapshot.step, snapshot.checksum, data)

        return self._exchange.commit(_describe(name, snapshot), write, several=True)

    def create_empty(self, spec: WorldSpec) -> bytes:
        with PhysicsWorld(Scene(), **dict(spec)) as world:
            return self._create(spec, 0, world.checksum(), None)

    def fork(self, source: str, name: str) -> bytes:
        data = self._store.snapshot(source, name)["data"]
        with self._status.interruptible():
            snapshot = self._read(data)
        return self._create(snapshot.world, snapshot.step, snapshot.checksum, (snapshot, data))

    def create_from_file(self, file: bytes) -> bytes:
        snapshot, data = self._tried(file)
        return self._create(snapshot.world, snapshot.step, snapshot.checksum, (snapshot, data))

    def _tried(self, file: bytes) -> tuple[Snapshot, bytes]:
        """A user's file and its bytes for the store, once it has been restored, so that all that is stored opens."""
        with self._status.interruptible():
            given = Snapshot.from_bytes(file, self._settings)
            with PhysicsWorld.from_snapshot(given, Scene(self._settings)) as world:
                snapshot = capture(world)
            snapshot = with_assets(snapshot, {key: self._assets.admit(each) for key, each in snapshot.assets.items()})
            return snapshot, snapshot.to_bytes(with_assets=False)

    def _read(self, data: bytes) -> Snapshot:
        return Snapshot.from_bytes(data, NO_LIMITS, self._assets.find)

    def _create(self, spec: WorldSpec, step: int, checksum: str, start: tuple[Snapshot, bytes] | None) -> bytes:
        world = self._exchange.world

        def write() -> None:
            self._store.create(world, spec, engine_fingerprint(), step, checksum)
            self._settings.check("max_worlds", self._store.count())
            if start is not None:
                self._keep_assets(start[0])
                self._store.save_state(world, "checkpoint", 0, start[1])

        answer = self._exchange.commit(describe_world(world, dict(spec), step, checksum, None), write, several=True)
        self._worlds.forget(world)  # One of the same id may have been deleted a moment ago.
        log("world_created", world=world)
        return answer

    def _keep_assets(self, snapshot: Snapshot) -> None:
        for asset in snapshot.assets.values():
            self._assets.keep(asset)
        self._assets.mark_used(self._exchange.world, snapshot.assets)


def _new_name() -> str:
    return f"snapshot-{secrets.token_hex(4)}"


def _describe(name: str, snapshot: Snapshot) -> dict[str, Any]:
    return {"id": name, "step": snapshot.step, "checksum": snapshot.checksum}
