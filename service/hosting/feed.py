"""What streams read. Each asks when its client is ready, so a slow one gets the newest poses and holds nobody up."""

import collections
import itertools
import secrets
import struct
from typing import Any

import numpy as np
from pydantic_core import to_json

from poseblend.commands import layers, views
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.events import Event
from poseblend.scene.kernel import Array
from poseblend.service.hosting.catalogue import Catalogue
from poseblend.service.requests import Subscription
from poseblend.service.workers.messages import Frame, StreamCursor

PACKED_HEADER = struct.Struct("<4sIdd")  # "PBP1", how many nodes, the step, the time.


class Feed:
    def __init__(self, world: PhysicsWorld, most_events: int) -> None:
        self._world = world
        self._events: collections.deque[Event] = collections.deque(maxlen=most_events)
        self._published = 0
        self._opening = secrets.randbits(62)  # Counts start again each time that the world is opened.
        self._rows: dict[tuple[str, ...] | None, tuple[Array, list[str]]] = {}
        self._rows_revision = -1
        self._catalogue = Catalogue(world)

    def publish(self, events: list[Event]) -> None:
        self._events.extend(events)
        self._published += len(events)

    def read(self, subscription: Subscription, cursor: StreamCursor, status: dict[str, object]) -> Frame:
        """The messages for whatever has changed since `cursor`."""
        world, graph = self._world, self._world._simulation.scene.graph
        texts: list[dict[str, object]] = []
        stamp = {"step": world.step_count, "time": world.time}
        if cursor.opening != self._opening:
            if cursor.opening is not None:
                texts.append({"type": "events_missed", "count": None})
            cursor = StreamCursor(self._opening, self._published)
        if status != cursor.status:
            texts.append({"type": "world", **status, **stamp})
        rows, ids = self._chosen(subscription.nodes)
        layout = (subscription.nodes, self._rows_revision)
        if layout != cursor.layout:
            missing = [top for top in subscription.nodes or () if top not in graph.rows]
            texts.append({"type": "nodes", "ids": ids, "missing": missing})
        sent: Any = (None, 0) if cursor.layout is None else cursor.state
        moment, edition = (world.step_count, graph.journal.edits), self._catalogue.edition if subscription.parts else 0
        # A node that has come under one of the chosen ones is new to this stream, however old it is.
        known = 0 if subscription.nodes and layout != cursor.layout else sent[1]
        if edition != known and ((parts := self._catalogue.since(known, set(ids))) or not known):
            texts.append({"type": "parts", "parts": parts})
        unseen = self._published - cursor.events
        if unseen > len(self._events):
            texts.append({"type": "events_missed", "count": unseen - len(self._events)})
        if unseen:
            texts.append(
                {"type": "events", "events": list(itertools.islice(reversed(self._events), unseen))[::-1], **stamp}
            )
        has_poses, packed = moment != sent[0] or layout != cursor.layout, None
        if has_poses and subscription.format == "json":
            texts.append({"type": "poses", **stamp, **self._plain(rows, ids, subscription)})
        elif has_poses:
            packed = self._packed(rows, subscription)
        return Frame(
            [to_json(text).decode() for text in texts],
            packed,
            has_poses,
            StreamCursor(self._opening, self._published, status, layout, (moment, edition)),
        )

    def _plain(self, rows: Array, ids: list[str], subscription: Subscription) -> dict[str, object]:
        shown = self._world._simulation.scene.graph.world_poses(rows)
        fields: dict[str, object] = {"poses": dict(zip(ids, map(views.pose, shown.tolist()), strict=True))}
        for name, (places, poses) in self._layers(rows, shown, subscription).items():
            fields[name] = {ids[at]: views.pose(pose) for at, pose in zip(places.tolist(), poses.tolist(), strict=True)}
        return fields

    def _packed(self, rows: Array, subscription: Subscription) -> bytes:
        world = self._world
        shown = world._simulation.scene.graph.world_poses(rows)
        pieces: list[Any] = [PACKED_HEADER.pack(b"PBP1", len(rows), world.step_count, world.time), shown.astype("<f4")]
        for places, poses in self._layers(rows, shown, subscription).values():
            pieces += [np.append(len(places), places).astype("<u4"), poses.astype("<f4", order="C")]
        return b"".join(pieces)

    def _layers(self, rows: Array, shown: Array, subscription: Subscription) -> dict[str, layers.Layer]:
        if not subscription.layers:
            return {}
        return {
            "targets": layers.target_poses(self._world, rows, shown),
            "solver": layers.solver_poses(self._world, rows),
        }

    def _chosen(self, tops: tuple[str, ...] | None) -> tuple[Array, list[str]]:
        graph = self._world._simulation.scene.graph
        if self._rows_revision != graph.nodes.revision or len(self._rows) > 64:
            self._rows, self._rows_revision = {}, graph.nodes.revision
        if tops not in self._rows:
            below = {row for top in tops or () if top in graph.rows for row in graph.subtree(graph.rows[top])}
            rows = graph.nodes.live() if tops is None else np.array(sorted(below), dtype=np.int64)
            self._rows[tops] = rows, [graph.id_of(row) for row in rows.tolist()]
        return self._rows[tops]
