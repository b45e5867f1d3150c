"""What a worker can be asked. Each public method of `Host`, and of its three parts, answers one kind of request."""

import operator
import time
from typing import Any

from poseblend.commands import views
from poseblend.commands.command import Command
from poseblend.commands.reads.balance import balance_view
from poseblend.commands.reads.control import check_can_step
from poseblend.commands.reads.entities import VIEWS, View, list_page
from poseblend.commands.reads.pages import Page
from poseblend.commands.reads.poses import Selection
from poseblend.commands.reads.world import moment
from poseblend.physics.queries.specs import Overlap, Ray
from poseblend.scene.assets.loading import load_asset
from poseblend.scene.assets.options import AssetOptions
from poseblend.service.bodies import RawBody, parsed
from poseblend.service.hosting.exchange import Exchange, encode
from poseblend.service.hosting.open_worlds import OpenWorlds
from poseblend.service.hosting.queries import answer_query
from poseblend.service.hosting.recordings import RecordingRequests
from poseblend.service.hosting.services import Services
from poseblend.service.hosting.snapshots import SnapshotRequests
from poseblend.service.requests import Rays, Step, Subscription
from poseblend.service.stream_messages import ClientMessage, naming_ref, read_message
from poseblend.service.workers.messages import Frame, Request, StreamCursor

# These change nothing, so they can be interrupted anywhere. The others mark where they can.
_READS = {"view", "page", "poses", "balance", "query", "frame", "snapshots.export", "recordings.download"}
_READS |= {"assets.describe", "assets.pose", "assets.model"}
_NOT_JSON = {"frame", "parse", "recover", "forget", "take_message"}  # Their answers are for the API process itself.


class Host:
    def __init__(self, services: Services, worlds: OpenWorlds) -> None:
        self._services, self._worlds = services, worlds
        self._settings, self._store, self._status = services.settings, services.store, services.status
        self._exchange = Exchange(services, worlds)
        self.assets = services.assets
        self.snapshots = SnapshotRequests(self._exchange, worlds)
        self.recordings = RecordingRequests(self._exchange)

    def answer(self, request: Request) -> Any:
        """Gives JSON or a file as bytes, unless the answer is for the API process."""
        with self._status.interruptible():
            request = request._replace(arguments=tuple(parsed(each, self._settings) for each in request.arguments))
            if (kept := self._exchange.begin(request)) is not None:
                return kept
        method = operator.attrgetter(request.method)(self)
        try:
            with self._status.interruptible(request.method in _READS):
                answer = method(*request.arguments)
                answer = answer if request.method in _NOT_JSON else encode(answer)
        except Exception:
            self._worlds.drop_if_unsound(request.world)
            raise
        if stored := self._exchange.stored_if_open:
            stored.unsound = False
        return answer

    def parse(self, body: Any) -> Any:
        """`answer` has done it, given a `RawBody`."""
        assert not isinstance(body, RawBody)
        return body

    def take_message(self, data: bytes, short: bool) -> ClientMessage:
        """A large message from a stream. One for the world is answered here, and any other is handed back."""
        with self._status.interruptible():
            message = read_message(data, self._settings)
        with naming_ref(message.ref):
            if message.kind == "step":
                return ClientMessage(message.ref, "answered", self.step(message.body))
            if message.kind == "commands":
                return ClientMessage(message.ref, "answered", self.apply(message.body, True, short))
            if message.kind == "query":
                with self._status.interruptible():
                    return ClientMessage(message.ref, "answered", encode(self.query(message.body)))
        return message

    def get_world(self) -> dict[str, Any]:
        return self._exchange.stored.describe()

    def list_worlds(self, after: str, limit: int) -> dict[str, Any]:
        return self._store.page(after, limit)

    def step(self, request: Step) -> bytes:
        self._settings.check("max_steps", request.steps)
        stored, named = self._exchange.stored, request.poses if isinstance(request.poses, list) else []
        results, events, seconds = stored.change(
            request.commands, request.steps, "short" if request.results else "none", named
        )
        with self._status.interruptible():
            now, poses = moment(stored.world), None
            if request.poses is True:
                poses = Selection.everything(stored.world).views()
            elif request.poses is not False:
                poses = Selection.named(stored.world, named).views()
            asked = {"results": results} if request.results else {}
            if request.queries:
                asked["queries"] = [answer_query(stored.world, query) for query in request.queries]
            answer = encode({**now, "events": events, "poses": poses, **asked})
        number = self._exchange.number
        self._exchange.commit(
            answer, lambda: stored.store(request.commands, request.steps, now["checksum"], seconds, number)
        )
        stored.feed.publish(events)
        return answer

    def apply(self, commands: list[Command], as_batch: bool, short: bool = False) -> bytes:
        stored, number = self._exchange.stored, self._exchange.number
        try:
            results, _, seconds = stored.change(commands, 0, "short" if short else "full", [])
        except Exception as error:
            if not as_batch:
                getattr(error, "details", {}).pop("index", None)
            raise
        answer, checksum = {"results": results} if as_batch else results[0], stored.world.checksum()
        return self._exchange.commit(answer, lambda: stored.store(commands, 0, checksum, seconds, number))

    def run(self, time_scale: float | None) -> bytes:
        """None pauses it."""
        stored = self._exchange.stored
        stored.flush()
        if time_scale is not None:
            check_can_step(stored.world)
        stored.unsound, stored.time_scale = True, time_scale
        stored.due = time.monotonic() + stored.world.dt / (time_scale or 1.0)
        answer = self._exchange.commit(stored.describe(), lambda: self._store.set_time_scale(stored.id, time_scale))
        self._worlds.halted.discard(stored.id)
        return answer

    def recover(self, failed_request: int | None, pause: bool) -> bool:
        """After a crash or a move: take back the request that failed. Gives whether the world runs on."""
        world = self._exchange.world
        if failed_request is not None:
            with self._services.database.transaction():
                self._store.discard(world, failed_request)
                self._services.recordings.discard(world, failed_request)
        if pause:
            self._store.set_time_scale(world, None)
        return self._store.is_running(world) and self._exchange.stored.time_scale is not None

    def forget(self) -> bool:
        """After the world was deleted from the store. Gives whether a new one of its id is running already."""
        self._worlds.forget(self._exchange.world)
        return self.recover(None, False)

    def view(self, kind: str, name: str) -> View:
        return VIEWS[kind](self._exchange.stored.world, name)

    def page(self, kind: str, cursor: int, limit: int) -> Page[View]:
        return list_page(self._exchange.stored.world, kind, cursor, limit)

    def poses(self) -> dict[str, Any]:
        world = self._exchange.stored.world
        return {**moment(world), "poses": Selection.everything(world).views()}

    def balance(self, actors: list[str]) -> dict[str, Any]:
        world = self._exchange.stored.world
        return {"step": world.step_count, "time": world.time, "actors": [balance_view(world, name) for name in actors]}

    def query(self, query: Ray | Overlap | Rays) -> dict[str, Any]:
        return answer_query(self._exchange.stored.world, query)

    def frame(self, subscription: Subscription, cursor: StreamCursor) -> Frame:
        stored = self._exchange.stored
        status = {
            "id": stored.id,
            "dt": stored.world.dt,
            "running": stored.time_scale is not None,
            "time_scale": stored.time_scale,
        }
        return stored.feed.read(subscription, cursor, dict(status))

    def upload_asset(self, data: bytes, options: AssetOptions) -> dict[str, Any]:
        with self._status.interruptible():
            asset = self.assets.admit(load_asset(data, self._settings, **dict(options)))
            described = views.asset(asset)
        self.assets.keep(asset)
        return described

    def delete_asset(self, asset_id: str) -> None:
        key, digest, answers = self._exchange.request.key, self._exchange.digest, self._services.answers
        with self._services.database.transaction():
            if key is None or not answers.was_deleted("", key, digest):
                self.assets.delete(asset_id)
                if key is not None:
                    answers.keep_deletion("", key, digest)
