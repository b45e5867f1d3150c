"""What is behind a `Scene`: its hierarchy, and the systems that animate it."""

from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from poseblend.scene.animation.actors import Actors
from poseblend.scene.animation.keyframes import KeyframePlayers
from poseblend.scene.animation.whereabouts import Whereabouts
from poseblend.scene.authority import AUTHORITIES
from poseblend.scene.constraints.system import Constraints
from poseblend.scene.events import Event
from poseblend.scene.graph import ownership
from poseblend.scene.graph.hierarchy import Hierarchy
from poseblend.scene.graph.node import Node
from poseblend.scene.graph.pose_target import PoseTarget
from poseblend.scene.kernel import Array
from poseblend.scene.limits import Limits
from poseblend.scene.motion.system import Motions
from poseblend.scene.network.system import Network
from poseblend.scene.springs.system import Springs
from poseblend.scene.storage.table import Table

if TYPE_CHECKING:
    from poseblend.scene.scene import Scene


class Listener(Protocol):
    """How a physics world hears of changes to the nodes that it may hold."""

    def authority_changed(self, row: int, old: int) -> None: ...

    def teleported(self, row: int, frame: Array) -> None:
        """`frame` is a world position and rotation. A part that is NaN stays as it is."""

    def forget(self, row: int) -> None: ...

    def is_steered(self, actor: int) -> bool:
        """Whether a controller keeps an actor's node where its figure is."""

    def floor_under(self, actor: int) -> float | None:
        """The height of what a character lies on or is getting up from. None if it is not down."""


class SceneState:
    def __init__(self, public: "Scene", limits: Limits | None) -> None:
        self.public = public
        self.graph = Hierarchy(limits)
        self.time = 0.0
        self.counters: dict[str, int] = {}
        self.listener: Listener | None = None  # The open world, if there is one.
        self.watched: dict[Node, None] = {}
        self.actors = Actors(self)
        self.keyframes = KeyframePlayers(self.graph)
        self.network = Network(self.graph)
        self.motions = Motions(self.graph, self.actors)
        self.constraints = Constraints(self.graph, self.actors)
        self.springs = Springs(self.graph, self.actors)
        self._handles: dict[int, Node] = {}
        self._edits_at_last_report = -1

    def remove_node(self, top: Node) -> None:
        journal = self.graph.journal
        top._refuse_in_ragdoll("life")
        for row in reversed(self.graph.subtree(top._row)):
            handle = self._handles.get(row)
            if listener := self.listener:
                listener.forget(row)
            for system in (self.actors, self.keyframes, self.network, self.motions, self.constraints, self.springs):
                system.forget(row)
            if handle:
                journal.assign(handle, "_index", -1)
                journal.pop(self._handles, row)
                journal.pop(self.watched, handle)
            self.graph.remove(row)

    def handle(self, row: int) -> Node:
        if row not in self._handles:
            node = self._handles[row] = Node(self.public, self.graph.id_of(row), row)
            # A handle that is made during a refused edit may name a row that is free again.
            self.graph.journal.on_rollback(lambda: self._drop_handle(node))
        return self._handles[row]

    def new_id(self, kind: str, taken: Any) -> str:
        count = self.counters.get(kind, 0) + 1
        while f"{kind}-{count}" in taken:
            count += 1
        self.graph.journal.put(self.counters, kind, count)
        return f"{kind}-{count}"

    def announce_teleport(self, row: int, frame: Array) -> None:
        if listener := self.listener:
            listener.teleported(row, frame)

    def whereabouts(self, actor: int) -> Whereabouts:
        return Whereabouts(self, actor, self.listener.floor_under(actor) if self.listener else None)

    def animate(self, dt: float, time: float) -> list[Event]:
        """The Animate stage up to its constraints, in a step that ends at `time`."""
        self.time = time
        if self.graph.intents.count:
            ownership.advance_intents(self.graph.nodes.rows, self.graph.intents.rows, dt, self.graph.tick)
        events = self.actors.advance(dt) + self.keyframes.advance(dt)
        self.network.advance(dt, time)
        return events + self.motions.advance(dt)

    def finish_step(self) -> list[Event]:
        """Close the targets' history, and report each new conflict of authority."""
        graph = self.graph
        graph.tick += 1
        if graph.intents.count:
            ownership.close_intents(graph.intents.rows)
        # A writer is first refused in the step after some edit, so other steps need no search.
        if self._edits_at_last_report == graph.journal.changes:
            return []
        self._edits_at_last_report = graph.journal.changes
        nodes, events = graph.nodes.rows, []
        for row in np.flatnonzero(nodes["dropped"] != nodes["reported"]).tolist():
            node = nodes[row]
            owner = AUTHORITIES[node["authority"]]
            events += [
                Event(type="authority_conflict", node=graph.id_of(row), writer=writer, owner=owner)
                for bit, writer in enumerate(AUTHORITIES)
                if (node["dropped"] ^ node["reported"]) >> bit & 1
            ]
            node["reported"] = node["dropped"]
        return events

    def notify_subscribers(self) -> None:
        for node in list(self.watched):
            if node in self.watched:  # A callback may have removed it.
                node.transform._notify()

    def tables(self) -> dict[str, Table[Any]]:
        """All state, by the names under which it is stored."""
        return {
            "nodes": self.graph.nodes,
            "intents": self.graph.intents,
            "actors": self.actors.table,
            **self.actors.animator.tables("actor"),
            **self.keyframes.animator.tables("keyframe"),
            "network": self.network.table,
            "motions": self.motions.table,
            "constraints": self.constraints.table,
            **self.springs.tables(),
        }

    def restored(self, with_actors: bool = True) -> None:
        """After the tables were replaced: keep the handles whose nodes exist, and end the others."""
        self.graph.restored(with_nodes=with_actors)
        held, self._handles = self._handles, {}
        for node in held.values():
            node._index = self.graph.rows.get(node.id, -1)
            if node._index >= 0:
                self._handles[node._index] = node
        self.watched = {node: None for node in self.watched if node._index >= 0}
        intents = self.graph.intents.rows
        self.match_components(PoseTarget, set(intents["node"][intents["has_target"]].tolist()))
        if with_actors:
            self.actors.restored()
        for system in (self.keyframes, self.network, self.motions, self.constraints, self.springs):
            system.restored()

    def match_components(self, kind: type[Any], rows: set[int]) -> None:
        """Give exactly these nodes a handle of `kind`, on state that is already in the tables."""
        for row, node in self._handles.items():
            if row not in rows and kind in node._components:
                node._components.pop(kind)._host = None
        for row in rows:
            node = self.handle(row)
            node._components.setdefault(kind, kind())._host = node

    def _drop_handle(self, node: Node) -> None:
        self._handles.pop(node._index, None)
        node._index = -1
