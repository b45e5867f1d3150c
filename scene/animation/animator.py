"""Clip players: their layers, crossfades and root motion."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from poseblend.scene.animation.playing import BINDING, LAYER, PLAYER, advance_players
from poseblend.scene.animation.root_motion import RootPath
from poseblend.scene.animation.specs import Playback
from poseblend.scene.assets.clip import Clip
from poseblend.scene.errors import Invalid
from poseblend.scene.graph.hierarchy import Hierarchy
from poseblend.scene.graph.records import MOST_CROSSFADES
from poseblend.scene.kernel import Array, Row
from poseblend.scene.maths.poses import NO_FRAME, Frame, frame
from poseblend.scene.maths.vectors import progress, smoothstep
from poseblend.scene.storage.pool import Pool
from poseblend.scene.storage.table import Attachments, Table

P = TypeVar("P", bound=Playback)


def flat(value: Frame) -> tuple[float, ...]:
    return (*value[0], *value[1])


@dataclass(frozen=True)
class Playable:
    clip: Clip
    root: RootPath


class Animator(Generic[P]):
    """A player belongs to a node. `resolve` gives the clip for a node's spec.

    `bind` gives the row of each node of those clips, or -1, and the indices of the ones that root motion carries.
    """

    def __init__(
        self,
        graph: Hierarchy,
        spec_type: type[P],
        resolve: Callable[[int, P], Playable],
        bind: Callable[[int], tuple[Array, list[int]]],
    ) -> None:
        self._graph, self._resolve, self._bind = graph, resolve, bind
        still = flat(NO_FRAME)
        self.players: Attachments[None] = Attachments(
            graph.journal, PLAYER, oldest=-1, newest=-1, space=still, space_scale=1.0
        )
        self.layers: Table[P] = Table(graph.journal, LAYER, spec_type, newer=-1, travel=still, lap=still)
        self._clips = Pool(np.float64, self._link_clips)
        self._bindings = Pool(BINDING, self._link_bindings)
        self._poses = np.empty((2, 1, 10))

    def add(self, node: int, **values: Any) -> None:
        self.players.attach(node, **values)
        self.rebind(node)

    def remove(self, node: int) -> None:
        if node in self.players.by_node:
            for layer in self._layers_of(self.player(node)):
                self.layers.remove(layer)
            self.players.detach(node)

    def player(self, node: int) -> Row:
        return self.players[self.players.by_node[node]]

    def edit_player(self, node: int) -> Row:
        return self.players.edit(self.players.by_node[node])

    def current(self, node: int) -> tuple[P, Row]:
        """The spec and the row of the newest layer."""
        newest = int(self.player(node)["newest"])
        return self.layers.specs[newest], self.layers[newest]

    def rebind(self, node: int) -> None:
        (rows, carried), player = self._bind(node), self.edit_player(node)
        bindings = np.zeros(len(rows), BINDING)
        bindings["row"], bindings["index"], bindings["carried"][carried] = rows, np.arange(len(rows)), True
        bindings = bindings[np.argsort(rows)][(rows < 0).sum() :]
        player["bindings"], player["size"] = self._bindings.place(bindings), len(bindings)
        if len(rows) > self._poses.shape[1]:
            self._poses = np.empty((2, len(rows), 10))

    def root_now(self, node: int) -> Frame:
        """Where the root of the clip that is playing has got to, in the player's space."""
        spec, layer = self.current(node)
        return self._resolve(node, spec).root.at(float(layer["time"]), frame(layer["travel"].tolist()))

    def play(self, node: int, spec: P, travel: Frame | None = None, time: float | None = None) -> None:
        """Start a clip. Unless `travel` places it, it goes on from where the last one had got to."""
        playable = self._resolve(node, spec)
        start, end = span_of(spec, playable.clip)
        if time is None:
            time = end if spec.speed < 0 else start
        old = self._layers_of(self.player(node))
        if travel is None:
            travel = self._carried_travel(node, playable.root, time) if old else NO_FRAME
        fade = spec.fade if old else 0.0
        kept = self._still_heard(old) if fade else []
        layer = self.layers.add(
            spec,
            data=self._clips.place(playable.clip.packed),
            arc=min(set(range(MOST_CROSSFADES)) - set(self.layers.rows["arc"][kept[1:]].tolist())),
            loop=spec.loop,
            speed=spec.speed,
            time=time,
            start=start,
            end=end,
            fade_duration=fade,
            travel=flat(travel),
            lap=flat(playable.root.lap(start, end, spec.root_motion)),
        )
        for each in old:
            if each not in kept:
                self.layers.remove(each)
        for older, newer in itertools.pairwise([*kept, layer]):
            self.layers.edit(older)["newer"] = newer
        player = self.edit_player(node)
        player["oldest"], player["newest"], player["jumped"] = kept[0] if kept else layer, layer, not kept

    def show_now(self, node: int) -> None:
        """Write one player's pose without moving its time."""
        row = self.players.by_node[node]
        layer = self.current(node)[1]
        self.players.edit(row)
        self._run(self.players.rows[row : row + 1], 0.0)
        layer["ended"] = False

    def advance(self, dt: float) -> list[int]:
        """Gives the nodes whose clips ended."""
        if not self.players.count:
            return []
        self._clips.tidy()
        self._bindings.tidy()
        return [int(self.players[row]["node"]) for row in self._run(self.players.rows, dt)]

    def restored(self) -> None:
        self._clips.rebuild()
        self._bindings.rebuild()

    def _run(self, players: Array, dt: float) -> list[int]:
        graph, ended = self._graph, np.empty(len(players), np.int64)
        count = advance_players(
            graph.nodes.rows, graph.intents.rows, players, self.layers.rows,
            self._clips.data, self._bindings.data, dt, self._poses[0], self._poses[1], graph.tick, ended,
        )  # fmt: skip
        return list(ended[:count].tolist())

    def _layers_of(self, player: Row) -> list[int]:
        layers, index = [], int(player["oldest"])
        while index >= 0:
            layers.append(index)
            index = int(self.layers[index]["newer"])
        return layers

    def _still_heard(self, layers: list[int]) -> list[int]:
        """The layers that show. If that leaves no room for another, the one that shows least goes."""
        rows = self.layers.rows[layers]
        shares = [smoothstep(progress(row["fade_time"], row["fade_duration"])) for row in rows]
        first = max(index for index, share in enumerate(shares) if share == 1.0 or index == 0)
        heard, shares = layers[first:], [1.0, *shares[first + 1 :]]
        if len(heard) > MOST_CROSSFADES:
            weights = [share * math.prod(1 - later for later in shares[n + 1 :]) for n, share in enumerate(shares)]
            del heard[weights.index(min(weights))]
        return heard

    def _carried_travel(self, node: int, root: RootPath, time: float) -> Frame:
        spec, layer = self.current(node)
        old, travel = self._resolve(node, spec).root, frame(layer["travel"].tolist())
        if (
            spec.root_motion == "none"
            or not layer["fade_time"]
            or not (old.travels or (root.travels and travel != NO_FRAME))
        ):
            return travel
        if spec.root_motion == "full":
            travel = old.turned(travel, float(layer["start"]), float(layer["time"]))
        return root.placed_over(self.root_now(node)[0], time, travel)

    def _link_clips(self) -> None:
        for node, row in self.players.by_node.items():
            for layer in self._layers_of(self.players[row]):
                self.layers[layer]["data"] = self._clips.place(
                    self._resolve(node, self.layers.specs[layer]).clip.packed
                )

    def _link_bindings(self) -> None:
        for node in self.players.by_node:
            self.rebind(node)


def span_of(spec: Playback, clip: Clip) -> tuple[float, float]:
    if spec.start > clip.duration:
        raise Invalid(
            "invalid_value",
            f"start is {spec.start:g} s, but the clip lasts {clip.duration:g} s. Give an earlier start.",
        )
    return spec.start, clip.duration if spec.end is None else min(spec.end, clip.duration)
