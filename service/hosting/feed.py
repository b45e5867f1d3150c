"""What streams read. Each asks when its client is ready, so a slow one gets the newest poses and holds nobody up."""

import collections
import itertools
import secrets
import struct

import numpy as np
from pydantic_core import to_json

from physics.world import PhysicsWorld
from scene.events import Event
from scene.kernel import Array
from service.commands.requests import Subscription
from service.simulation import views
from service.workers.messages import Frame, StreamCursor

PACKED_HEADER = struct.Struct("<4sIdd")  # "PBP1", how many nodes, the step, the time.


class Feed:
    def __init__(self, world: PhysicsWorld, most_events: int) -> None:
        self._world = world
        self._events: collections.deque[Event] = collections.deque(maxlen=most_events)
        self._published = 0
        self._opening = secrets.randbits(62)  # Counts start again each time that the world is opened.
        self._rows: dict[tuple[str, ...] | None, tuple[Array, list[str]]] = {}
        self._rows_revision = -1

    def publish(self, events: list[Event]) -> None:
        self._events.extend(events)
        self._published += len(events)

    def read(self, subscription: Subscription, cursor: StreamCursor, status: dict[str, object]) -> Frame:
        """The messages for whatever has changed since `cursor`."""
        world, graph = self._world, self._world.scene.graph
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
            texts.append({"type": "nodes", "ids": ids})
        unseen = self._published - cursor.events
        if unseen > len(self._events):
            texts.append({"type": "events_missed", "count": unseen - len(self._events)})
        if unseen:
            texts.append(
                {"type": "events", "events": list(itertools.islice(reversed(self._events), unseen))[::-1], **stamp}
            )
        state, packed = (world.step_count, graph.journal.edits), None
        has_poses = state != cursor.state or layout != cursor.layout
        if has_poses and subscription.format == "json":
            texts.append({"type": "poses", **stamp, "poses": views.poses(world, rows)})
        elif has_poses:
            packed = (
                PACKED_HEADER.pack(b"PBP1", len(rows), world.step_count, world.time)
                + graph.world_poses(rows).astype("<f4").tobytes()
            )
        return Frame(
            [to_json(text).decode() for text in texts],
            packed,
            has_poses,
            StreamCursor(self._opening, self._published, status, layout, state),
        )

    def _chosen(self, tops: tuple[str, ...] | None) -> tuple[Array, list[str]]:
        graph = self._world.scene.graph
        if self._rows_revision != graph.nodes.revision or len(self._rows) > 64:
            self._rows, self._rows_revision = {}, graph.nodes.revision
        if tops not in self._rows:
            below = {row for top in tops or () if top in graph.rows for row in graph.subtree(graph.rows[top])}
            rows = graph.nodes.live() if tops is None else np.array(sorted(below), dtype=np.int64)
            self._rows[tops] = rows, [graph.id_of(row) for row in rows.tolist()]
        return self._rows[tops]
