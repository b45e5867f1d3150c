"""What streams read. Each asks when its client is ready, so a slow one gets the newest poses and holds nobody up."""

import collections
import itertools
import secrets
import struct
from typing import Any

import numpy as np
from pydantic_core import to_json

from poseblend.commands.reads.layers import Layer, solver_poses, target_poses
from poseblend.commands.reads.poses import Selection, pose_view
from poseblend.commands.reads.trees import actor_assets
from poseblend.commands.reads.world import node_revision, state_revision
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.events import Event
from poseblend.scene.kernel import Array
from poseblend.service.hosting.catalogue import Catalogue
from poseblend.service.hosting.compact import Encoder, Encoders
from poseblend.service.requests import Subscription
from poseblend.service.workers.messages import Frame, StreamCursor

PACKED_HEADER = struct.Struct("<4sIdd")  # "PBP1", how many nodes, the step, the time.
_MOST_SELECTIONS = 64  # That are kept for the next frame.


class Feed:
    def __init__(self, world: PhysicsWorld, most_events: int) -> None:
        self._world = world
        self._events: collections.deque[Event] = collections.deque(maxlen=most_events)
        self._published = 0
        self._opening = secrets.randbits(62)  # Counts start again each time that the world is opened.
        self._selections: dict[tuple[str, ...] | None, Selection] = {}
        self._revision = -1
        self._catalogue = Catalogue(world)
        self._encoders = Encoders()

    def publish(self, events: list[Event]) -> None:
        self._events.extend(events)
        self._published += len(events)

    def read(self, subscription: Subscription, cursor: StreamCursor, status: dict[str, object]) -> Frame:
        """The messages for whatever has changed since `cursor`."""
        world = self._world
        texts: list[dict[str, object]] = []
        stamp = {"step": world.step_count, "time": world.time}
        if cursor.opening != self._opening:
            if cursor.opening is not None:
                texts.append({"type": "events_missed", "count": None})
            cursor = StreamCursor(self._opening, self._published)
        if status != cursor.status:
            texts.append({"type": "world", **status, **stamp})
        chosen, encoder = self._chosen(subscription.nodes), self._encoders.take(cursor.ticket)
        layout = (subscription.nodes, self._revision)
        if subscription.format == "compact" and encoder is None:
            cursor = cursor._replace(layout=None)
        if layout != cursor.layout:
            encoder = self._tell_of_nodes(chosen, subscription, None if cursor.layout is None else encoder, texts)
        sent: Any = (None, 0) if cursor.layout is None else cursor.state
        moment, edition = state_revision(world), self._catalogue.edition if subscription.parts else 0
        # A node that has come under one of the chosen ones is new to this stream, however old it is.
        known = 0 if subscription.nodes and layout != cursor.layout else sent[1]
        if edition != known and ((parts := self._catalogue.since(known, set(chosen.ids))) or not known):
            texts.append({"type": "parts", "parts": parts})
        unseen = self._published - cursor.events
        if unseen > len(self._events):
            texts.append({"type": "events_missed", "count": unseen - len(self._events)})
        if unseen:
            texts.append(
                {"type": "events", "events": list(itertools.islice(reversed(self._events), unseen))[::-1], **stamp}
            )
        has_poses, packed = moment != sent[0] or layout != cursor.layout, None
        if encoder:
            # While it runs, time alone is no news. Once it stands, the client is told at which step.
            owes_step = not status["running"] and encoder.sent_step != world.step_count
            packed = _compact(encoder, subscription, owes_step) if has_poses or owes_step else None
            has_poses = packed is not None
        elif has_poses and subscription.format == "json":
            texts.append({"type": "poses", **stamp, **self._plain(chosen, subscription)})
        elif has_poses:
            packed = self._packed(chosen, subscription)
        ticket = self._encoders.keep(encoder) if encoder else None
        return Frame(
            [to_json(text).decode() for text in texts],
            packed,
            has_poses,
            StreamCursor(self._opening, self._published, status, layout, (moment, edition), ticket),
        )

    def _tell_of_nodes(
        self, chosen: Selection, subscription: Subscription, encoder: Encoder | None, texts: list[dict[str, object]]
    ) -> Encoder | None:
        """Appends to `texts`. Gives the encoder that the stream goes on with, if its format has one."""
        actors, missing = (
            actor_assets(chosen),
            [top for top in subscription.nodes or () if top not in self._world.scene],
        )
        if encoder is None:
            texts.append(
                {"type": "nodes", "ids": chosen.ids, "missing": missing, **({"actors": actors} if actors else {})}
            )
            return Encoder(chosen, actors, missing) if subscription.format == "compact" else None
        if changes := encoder.change_nodes(chosen, actors, missing):
            texts.append(changes)
        return encoder

    def _plain(self, chosen: Selection, subscription: Subscription) -> dict[str, object]:
        shown, ids = chosen.poses(), chosen.ids
        fields: dict[str, object] = {"poses": dict(zip(ids, map(pose_view, shown.tolist()), strict=True))}
        for name, (places, poses) in _layers(chosen, shown, subscription).items():
            fields[name] = {ids[at]: pose_view(pose) for at, pose in zip(places.tolist(), poses.tolist(), strict=True)}
        return fields

    def _packed(self, chosen: Selection, subscription: Subscription) -> bytes:
        world, shown = self._world, chosen.poses()
        header = PACKED_HEADER.pack(b"PBP1", len(shown), world.step_count, world.time)
        return b"".join([header, shown.astype("<f4").data, _packed_layers(chosen, shown, subscription)])

    def _chosen(self, tops: tuple[str, ...] | None) -> Selection:
        world, revision = self._world, node_revision(self._world)
        if self._revision != revision or len(self._selections) > _MOST_SELECTIONS:
            self._selections, self._revision = {}, revision
        if tops not in self._selections:
            self._selections[tops] = Selection.everything(world) if tops is None else Selection.subtrees(world, tops)
        return self._selections[tops]


def _compact(encoder: Encoder, subscription: Subscription, even_if_still: bool) -> bytes | None:
    shown = encoder.selection.poses()
    return encoder.frame(shown, _packed_layers(encoder.selection, shown, subscription), even_if_still)


def _packed_layers(chosen: Selection, shown: Array, subscription: Subscription) -> bytes:
    pieces: list[Any] = []
    for places, poses in _layers(chosen, shown, subscription).values():
        pieces += [np.append(len(places), places).astype("<u4"), poses.astype("<f4", order="C")]
    return b"".join(pieces)


def _layers(chosen: Selection, shown: Array, subscription: Subscription) -> dict[str, Layer]:
    return {"targets": target_poses(chosen, shown), "solver": solver_poses(chosen)} if subscription.layers else {}
