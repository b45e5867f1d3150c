"""What a worker can be asked. Each public method answers one kind of request."""

import secrets
import time
from collections.abc import Callable
from typing import Any

from pydantic_core import to_json

from poseblend.commands.command import Command
from poseblend.commands.fingerprint import engine_fingerprint
from poseblend.commands.reads.control import capture, check_can_step
from poseblend.commands.reads.entities import VIEWS, View, list_page
from poseblend.commands.reads.pages import Page, page
from poseblend.commands.reads.poses import Selection
from poseblend.commands.reads.world import moment
from poseblend.physics.queries.specs import Overlap, Ray, SphereCast
from poseblend.physics.snapshots.file import Snapshot
from poseblend.physics.specs import WorldSpec
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.errors import Invalid
from poseblend.scene.limits import NO_LIMITS
from poseblend.scene.scene import Scene
from poseblend.service.hosting.assets import AssetShelf
from poseblend.service.hosting.open_worlds import OpenWorlds
from poseblend.service.hosting.stored_world import Services, StoredWorld
from poseblend.service.logs import log
from poseblend.service.requests import Download, Step, Subscription
from poseblend.service.settings import Settings
from poseblend.service.store.database import Database
from poseblend.service.store.worlds import WorldStore, describe_world
from poseblend.service.workers.messages import Frame, Request, StreamCursor
from poseblend.service.workers.status import Status


class Host:
    def __init__(self, settings: Settings, status: Status) -> None:
        self._settings, self._database = settings, Database(settings)
        self._database.cap_size()
        self._store, self.assets = WorldStore(self._database), AssetShelf(self._database, settings)
        self.open = OpenWorlds(Services(settings, self._store, self.assets, status.still_working), status.working_on)
        self._request = Request("")

    def answer(self, request: Request) -> Any:
        """Gives JSON or a file as bytes, or a stream's frame."""
        self._request = request
        if request.key and (kept := self._store.answer(request.world, request.key, request.digest)) is not None:
            return kept
        owner, _, name = request.method.rpartition(".")
        recorded = self.open.recordings.mark(request.world)
        try:
            answer = getattr(getattr(self, owner) if owner else self, name)(*request.arguments)
        except BaseException:
            stored = self.open.worlds.get(request.world)
            if stored and stored.unsound:
                self.open.drop(stored.id)
                self.open.recordings.take_back(stored.id, recorded)
                if stored.time_scale is not None:
                    self.open.get(stored.id)
            raise
        if stored := self.open.worlds.get(request.world):
            stored.unsound = False
        return answer if isinstance(answer, bytes | Frame) else _encode(answer)

    @property
    def stored(self) -> StoredWorld:
        """The world that the request is for."""
        return self.open.get(self._request.world)

    def create_world(self, spec: WorldSpec) -> bytes:
        with PhysicsWorld(Scene(), **dict(spec)) as world:
            return self._create(spec, 0, world.checksum(), None)

    def get_world(self) -> dict[str, Any]:
        return self.stored.describe()

    def list_worlds(self, after: str, limit: int) -> dict[str, Any]:
        return self._store.page(after, limit)

    def delete_world(self) -> None:
        self._store.delete(self._request.world)
        self.open.drop(self._request.world)
        self.open.halted.discard(self._request.world)
        self.open.recordings.delete(self._request.world, None)
        log("world_deleted", world=self._request.world)

    def step(self, request: Step) -> bytes:
        self._settings.check("max_steps", request.steps)
        stored = self.stored
        if isinstance(request.poses, list) and not request.commands:
            Selection.named(stored.world, request.poses)  # Refuses an unknown node before anything moves.
        _, events, seconds = stored.change(request.commands, request.steps, False)
        answer: dict[str, Any] = {**moment(stored.world), "events": events, "poses": None}
        if request.poses is True:
            answer["poses"] = Selection.everything(stored.world).views()
        elif request.poses is not False:
            answer["poses"] = Selection.named(stored.world, request.poses).views()
        encoded = self._commit(
            answer, lambda: stored.store(request.commands, request.steps, answer["checksum"], seconds, self._number())
        )
        stored.feed.publish(events)
        return encoded

    def apply(self, commands: list[Command], as_batch: bool) -> bytes:
        stored = self.stored
        try:
            results, _, seconds = stored.change(commands, 0, True)
        except Exception as error:
            if not as_batch:
                getattr(error, "details", {}).pop("index", None)
            raise
        answer = {"results": results} if as_batch else results[0]
        return self._commit(answer, lambda: stored.store(commands, 0, stored.world.checksum(), seconds, self._number()))

    def run(self, time_scale: float | None) -> bytes:
        """None pauses it."""
        stored = self.stored
        stored.flush()
        if time_scale is not None:
            check_can_step(stored.world)
        stored.unsound, stored.time_scale = True, time_scale
        stored.due = time.monotonic() + stored.world.dt / (time_scale or 1.0)
        answer = self._commit(stored.describe(), lambda: self._store.set_time_scale(stored.id, time_scale))
        self.open.halted.discard(stored.id)
        return answer

    def recover(self, failed_request: int | None, pause: bool) -> None:
        """After a crash: take back the request that failed, and let a running world run on."""
        world = self._request.world
        if failed_request is not None:
            self._store.discard(world, failed_request)
        if pause:
            self._store.set_time_scale(world, None)
        if world in self._store.running():
            self.open.get(world)

    def view(self, kind: str, name: str) -> View:
        return VIEWS[kind](self.stored.world, name)

    def page(self, kind: str, cursor: int, limit: int) -> Page[View]:
        return list_page(self.stored.world, kind, cursor, limit)

    def poses(self) -> dict[str, Any]:
        world = self.stored.world
        return {**moment(world), "poses": Selection.everything(world).views()}

    def query(self, query: Ray | Overlap | list[Ray]) -> dict[str, Any]:
        world = self.stored.world
        if isinstance(query, list):
            return {"hits": world.raycast_many(query)}
        if isinstance(query, Overlap):
            return {"hits": world.overlap(**dict(query))}
        return {"hit": (world.sphere_cast if isinstance(query, SphereCast) else world.raycast)(**dict(query))}

    def frame(self, subscription: Subscription, cursor: StreamCursor) -> Frame:
        stored = self.stored
        status = {
            "id": stored.id,
            "dt": stored.world.dt,
            "running": stored.time_scale is not None,
            "time_scale": stored.time_scale,
        }
        return stored.feed.read(subscription, cursor, dict(status))

    def start_recording(self, seconds: float | None) -> bytes:
        self.open.recordings.start(self.stored, seconds)
        return self._commit(self.get_recording(), lambda: None)

    def get_recording(self) -> dict[str, Any]:
        return self.open.recordings.describe(self._known_world())

    def stop_recording(self) -> dict[str, Any]:
        self.open.recordings.stop(self._known_world())
        return self.get_recording()

    def download_take(self, wanted: Download) -> bytes:
        return self.open.recordings.download(self._known_world(), wanted)

    def delete_recording(self) -> None:
        self.open.recordings.delete(self._known_world(), self.open.worlds.get(self._request.world))

    def take_snapshot(self, name: str | None) -> bytes:
        stored = self.stored
        snapshot = capture(stored.world)
        data, answer = snapshot.to_bytes(with_assets=False), _describe_snapshot(name, snapshot)

        def write() -> None:
            self._store.add_snapshot(stored.id, answer["id"], snapshot.step, snapshot.checksum, data)
            stored.start_over(snapshot, data)

        return self._commit(answer, write, several=True)

    def restore(self, name: str) -> bytes:
        stored = self.stored
        data = self._store.snapshot(stored.id, name)["data"]
        snapshot = stored.read_snapshot(data)
        with self._database.transaction():
            stored.start_over(snapshot, data)
            if stored.time_scale is not None:
                check_can_step(stored.world)
            return self._commit(stored.describe(), lambda: None)

    def list_snapshots(self, cursor: int, limit: int) -> Page[dict[str, Any]]:
        return page(self._store.snapshots(self._request.world), dict, cursor, limit)

    def get_snapshot(self, name: str) -> dict[str, Any]:
        row = self._store.snapshot(self._request.world, name)
        return {key: row[key] for key in ("id", "step", "checksum")}

    def delete_snapshot(self, name: str) -> None:
        self._commit(None, lambda: self._store.delete_snapshot(self._request.world, name))

    def export_snapshot(self, name: str) -> bytes:
        return self._stored_snapshot(self._request.world, name).to_bytes()

    def fork(self, source: str, name: str) -> bytes:
        snapshot = self._stored_snapshot(source, name)
        return self._create(snapshot.world, snapshot.step, snapshot.checksum, snapshot)

    def import_world(self, data: bytes) -> bytes:
        snapshot = self._tried(data)
        return self._create(snapshot.world, snapshot.step, snapshot.checksum, snapshot)

    def import_snapshot(self, data: bytes, name: str | None) -> bytes:
        snapshot, world = self._tried(data), self._request.world
        if snapshot.world != WorldSpec.model_validate_json(self._store.find(world)["spec"]):
            raise Invalid("wrong_world", "The snapshot is of a world with other settings. Import it as a new world.")
        answer = _describe_snapshot(name, snapshot)

        def write() -> None:
            self._keep_assets(world, snapshot)
            self._store.add_snapshot(
                world, answer["id"], snapshot.step, snapshot.checksum, snapshot.to_bytes(with_assets=False)
            )

        return self._commit(answer, write, several=True)

    def _known_world(self) -> str:
        """The id of the world that the request is for, which need not be opened."""
        self._store.find(self._request.world)
        return self._request.world

    def _tried(self, data: bytes) -> Snapshot:
        """A user's file, once it has been restored, so that nothing is stored that cannot be opened."""
        snapshot = Snapshot.from_bytes(data, self._settings)
        with PhysicsWorld.from_snapshot(snapshot, Scene(self._settings)) as world:
            return capture(world)

    def _stored_snapshot(self, world: str, name: str) -> Snapshot:
        return Snapshot.from_bytes(self._store.snapshot(world, name)["data"], NO_LIMITS, self.assets.find)

    def _create(self, spec: WorldSpec, step: int, checksum: str, snapshot: Snapshot | None) -> bytes:
        world = self._request.world
        with self._database.transaction():
            self._store.create(world, spec, engine_fingerprint(), step, checksum)
            self._settings.check("max_worlds", self._store.count())
            if snapshot is not None:
                self._keep_assets(world, snapshot)
                self._store.save_state(world, "checkpoint", 0, snapshot.to_bytes(with_assets=False))
            answer = self._commit(describe_world(world, dict(spec), step, checksum, None), lambda: None)
        log("world_created", world=world)
        return answer

    def _keep_assets(self, world: str, snapshot: Snapshot) -> None:
        for asset in snapshot.assets.values():
            self.assets.keep(asset)
        self.assets.mark_used(world, snapshot.assets)

    def _commit(self, answer: Any, write: Callable[[], None], several: bool = False) -> bytes:
        """Store a change, together with its answer if the client may ask again. One write needs no transaction."""
        request, encoded = self._request, _encode(answer)
        if not (request.key or several):
            write()
            return encoded
        with self._database.transaction():
            write()
            if request.key:
                self._store.keep_answer(request.world, request.key, request.digest, encoded)
        return encoded

    def _number(self) -> int | None:
        """What a log entry is taken back by. One with a key stays, since a retry finds its answer."""
        return None if self._request.key else self._request.number


def _encode(answer: Any) -> bytes:
    return to_json(answer, inf_nan_mode="null")


def _describe_snapshot(name: str | None, snapshot: Snapshot) -> dict[str, Any]:
    return {"id": name or f"snapshot-{secrets.token_hex(4)}", "step": snapshot.step, "checksum": snapshot.checksum}
