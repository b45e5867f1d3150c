"""Clip players: what each one plays, on which layer."""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any, Generic, NamedTuple

import numpy as np

from poseblend.scene.animation.pipeline import run_players
from poseblend.scene.animation.playbacks import P, Playable, PlaybackTable
from poseblend.scene.animation.records import BINDING, LAYER, PLAYER
from poseblend.scene.animation.shown import read_shown, shown_playback
from poseblend.scene.graph.hierarchy import Hierarchy
from poseblend.scene.graph.records import ARC_SLOTS
from poseblend.scene.kernel import Array, Row
from poseblend.scene.maths.poses import NO_FRAME, Frame, flat
from poseblend.scene.maths.vectors import progress, smoothstep
from poseblend.scene.storage.pool import Pool
from poseblend.scene.storage.table import Attachments, Table

_MOST_CROSSFADES = 8  # In one layer.


class Binding(NamedTuple):
    """How a player's clips map onto the scene. Nodes go by their index in those clips."""

    rows: Array  # The row of each node, or -1.
    carried: list[int]  # The nodes that root motion moves.
    root_path: list[int]  # From the top down to the root bone.


class PlayerCopy(NamedTuple):
    """A new player's rows, from `Table.bytes_of`. They are good until the pool of clips is rebuilt."""

    spec: Any
    player: Array
    layer: Array
    playback: Array
    bindings: Array


class Animator(Generic[P]):
    """A player belongs to a node, and everything here names it by that node's row."""

    def __init__(
        self,
        graph: Hierarchy,
        spec_type: type[P],
        resolve: Callable[[int, P], Playable],
        bind: Callable[[int], Binding],
    ) -> None:
        self._graph, self._bind = graph, bind
        self.players: Attachments[None] = Attachments(
            graph.journal, PLAYER, base=-1, queued=-1, space=flat(NO_FRAME), space_scale=1.0
        )
        self.layers: Table[None] = Table(graph.journal, LAYER, weight=1.0, above=-1, oldest=-1, newest=-1)
        self.playbacks = PlaybackTable(graph.journal, spec_type, resolve, self._link_clips)
        self._bindings = Pool(BINDING, self._link_bindings)
        self._poses = np.empty((3, 1, 10))  # A player's, a layer's and a clip's.

    def tables(self, prefix: str) -> dict[str, Table[Any]]:
        return {
            f"{prefix}_players": self.players,
            f"{prefix}_layers": self.layers,
            f"{prefix}_playbacks": self.playbacks,
        }

    def add(self, node: int, spec: P, **values: Any) -> None:
        playback = self.playbacks.start(node, spec)
        self.players.attach(node, base=self.layers.add(oldest=playback, newest=playback), jumped=True, **values)
        self.rebind(node)

    def copy_of(self, node: int) -> PlayerCopy:
        """Of a player that has just been added."""
        player, playback = self._player(node), self.own(node)
        return PlayerCopy(
            self.playbacks.specs[playback],
            self.players.bytes_of(self.players.by_node[node]),
            self.layers.bytes_of(player["base"]),
            self.playbacks.bytes_of(playback),
            self._bindings.data[player["bindings"] :][: player["size"] + player["root_depth"]].copy(),
        )

    def add_copy(self, node: int, like: PlayerCopy, rows: Array) -> None:
        """`rows` are those of its `Binding`, and must sort as the original's did."""
        playback, bindings = self.playbacks.add(like.spec, like.playback), like.bindings.copy()
        bindings["row"] = rows[bindings["index"]]
        base = self.layers.add(like=like.layer, oldest=playback, newest=playback)
        self.players.attach(node, like=like.player, base=base, bindings=self._bindings.place(bindings))

    def remove(self, node: int) -> None:
        if node in self.players.by_node:
            for playback in list(self._playbacks_of(node)):
                self.playbacks.remove(playback)
            for layer in self.layers_of(node):
                self.layers.remove(layer)
            self.players.detach(node)

    def rebind(self, node: int) -> None:
        (rows, carried, root_path), player = self._bind(node), self._edit(node)
        bindings = np.zeros(len(rows), BINDING)
        bindings["row"], bindings["index"], bindings["carried"][carried] = rows, np.arange(len(rows)), True
        bound = rows.argsort().tolist()[np.count_nonzero(rows < 0) :]
        player["bindings"] = self._bindings.place(bindings.take(bound + root_path))
        player["size"], player["root_depth"] = len(bound), len(root_path)
        if len(rows) > self._poses.shape[1]:
            self._poses = np.empty((3, len(rows), 10))

    def own(self, node: int) -> int:
        """The playback that the user last asked for, even if it is waiting."""
        player = self._player(node)
        return int(player["queued"] if player["queued"] >= 0 else self.layers[player["base"]]["newest"])

    def shown(self, node: int) -> int:
        base, layers = self.players.columns["base"][self.players.by_node[node]], self.layers
        if layers.columns["above"][base] < 0:
            return int(layers.columns["newest"][base])
        return shown_playback(layers.rows, self.playbacks.rows, base)

    def read_shown(self, players: Array, out: Array) -> list[P]:
        """What rows of players show. The last two columns of `out` get the time in that, and its share of a fade."""
        shown, specs = np.empty_like(players), self.playbacks.specs
        read_shown(self.players.rows, self.layers.rows, self.playbacks.rows, players, shown, out)
        return [specs[index] for index in shown.tolist()]

    def is_covered(self, node: int) -> bool:
        top = self.layers[self.layers_of(node)[-1]]
        return bool(top["exclusive"] and not top["leaving"])

    def arrays(self) -> tuple[Array, Array, Array, Array]:
        """Players, layers, playbacks and bindings, for kernels that move what is played."""
        return self.players.rows, self.layers.rows, self.playbacks.rows, self._bindings.data

    def play(self, node: int, spec: P) -> None:
        """Start a clip on the base layer, from where the last one had got to."""
        with self._graph.journal.transaction():
            playback = self.playbacks.start(node, spec)
            if self._player(node)["defers"]:
                self._queue(node, playback)
            else:
                self._begin(node, playback)

    def adjust(self, node: int, spec: P) -> None:
        """Give the user's clip other options. Its time, its travel and the fades that are under way go on."""
        playbacks, player, last = self.playbacks, self._player(node), self.own(node)
        with self._graph.journal.transaction():
            if spec.fade or player["defers"]:
                playback = playbacks.start(node, spec, float(playbacks[last]["time"]))
                playbacks[playback]["travel"] = playbacks[last]["travel"]
                playbacks[playback]["ended"] = playbacks[last]["ended"]
                playbacks[playback]["carries_on"] = spec.root_motion != "none" and playbacks.travels(node, last)
                if player["defers"]:
                    self._queue(node, playback)
                else:
                    self.push(node, int(player["base"]), playback)
            else:
                self.respecify(node, last, spec)

    def respecify(self, node: int, playback: int, spec: P) -> None:
        self.playbacks.edit(playback)
        self.playbacks.set_spec(playback, spec)
        self.playbacks.link(node, playback)
        self._edit(node)["jumped"] |= self.playbacks.keep_in_span(playback)

    def defer(self, node: int) -> None:
        """Until `resume`, a clip that is played waits."""
        self._edit(node)["defers"] = True

    def pause(self, node: int) -> None:
        """Hold the pose too."""
        player = self._edit(node)
        player["defers"] = player["paused"] = True

    def cover(self, node: int, pose: P, spec: P, travel: Frame) -> None:
        """On an exclusive layer, cut to a still `pose` and fade from it into a clip. The base layer waits under it."""
        player = self._edit(node)
        player["defers"], player["paused"] = True, False
        if self.layers[top := self.layers_of(node)[-1]]["exclusive"]:
            self.drop_layer(node, top)
        still = self.playbacks.start(node, pose)
        layer = self.layers.add(exclusive=True, oldest=still, newest=still)
        self.layers.edit(self.layers_of(node)[-1])["above"] = layer
        playback = self.playbacks.start(node, spec)
        self.playbacks[still]["travel"] = self.playbacks[playback]["travel"] = flat(travel)
        self.playbacks[playback]["carries_on"] = True
        self.push(node, layer, playback)

    def uncover(self, node: int, time: float, travel: Frame, fade: float) -> None:
        """Fade the exclusive layer out, and go on with the user's clip from this time and place."""
        own, player = self.own(node), self._edit(node)
        base, above = int(player["base"]), self.layers_of(node)[-1]
        self._relink(base, [own])
        self._relink(above, [int(self.layers[above]["newest"])])
        playback, layer = self.playbacks.edit(own), self.layers.edit(above)
        playback["time"], playback["travel"], playback["fade_duration"] = time, flat(travel), 0.0
        layer["leaving"] = layer["carries_on"] = True
        layer["arc"], layer["fade_time"], layer["fade_duration"] = self.free_arc(node), 0.0, fade
        player["queued"], player["defers"], player["paused"] = -1, False, False

    def drop_layer(self, node: int, layer: int) -> None:
        layers = self.layers_of(node)
        self.layers.edit(layers[layers.index(layer) - 1])["above"] = self.layers[layer]["above"]
        for playback in self.stack(layer):
            self.playbacks.remove(playback)
        self.layers.remove(layer)

    def resume(self, node: int) -> None:
        """Go on, in a player that is not covered."""
        player = self._edit(node)
        queued, player["queued"], player["defers"], player["paused"] = int(player["queued"]), -1, False, False
        if queued >= 0:
            self.playbacks.edit(queued)
            self._begin(node, queued)

    def show_now(self, node: int) -> None:
        """Write one player's pose without moving its time."""
        row, playback = self.players.by_node[node], self.playbacks.edit(self.own(node))
        self.players.edit(row)
        self._run(self.players.rows[row : row + 1], 0.0)
        playback["ended"] = False

    def advance(self, dt: float) -> list[int]:
        """Gives the nodes whose clips ended."""
        if not self.players.count:
            return []
        self.playbacks.clips.tidy()
        self._bindings.tidy()
        return [int(self.players[row]["node"]) for row in self._run(self.players.rows, dt)]

    def restored(self) -> None:
        self.playbacks.clips.rebuild()
        self._bindings.rebuild()

    def _run(self, players: Array, dt: float) -> list[int]:
        graph, bindings, ended = self._graph, self._bindings.data, np.empty(len(players), np.int64)
        pose, layer_pose, clip_pose = self._poses
        count = run_players(
            graph.nodes.rows, graph.intents.rows, players, self.layers.rows, self.playbacks.rows,
            self.playbacks.clips.data, bindings, pose, layer_pose, clip_pose, dt, graph.tick, ended,
        )  # fmt: skip
        return list(ended[:count].tolist())

    def _player(self, node: int) -> Row:
        return self.players[self.players.by_node[node]]

    def _edit(self, node: int) -> Row:
        return self.players.edit(self.players.by_node[node])

    def _queue(self, node: int, playback: int) -> None:
        player = self._edit(node)
        if player["queued"] >= 0:
            self.playbacks.remove(int(player["queued"]))
        player["queued"] = playback

    def _begin(self, node: int, playback: int) -> None:
        player = self._player(node)
        last = int(self.layers[player["base"]]["newest"])
        self.playbacks.keep_step(node, last, playback)
        self.playbacks.carry_on(node, last, playback, from_anywhere=not player["keeps_unkeyed"])
        self.push(node, int(player["base"]), playback)

    def push(self, node: int, layer: int, playback: int) -> None:
        """Put a playback on top of a layer. If it has no fade, the others go."""
        fade = self.playbacks.specs[playback].fade
        kept = self._still_shown(self.stack(layer)) if fade else []
        self._relink(layer, [*kept, playback])
        self.playbacks[playback]["arc"], self.playbacks[playback]["fade_duration"] = self.free_arc(node), fade
        self._edit(node)["jumped"] |= not kept

    def _relink(self, layer: int, stack: list[int]) -> None:
        """Make these a layer's playbacks, oldest first, and remove those that it had besides."""
        for playback in sorted(set(self.stack(layer)) - set(stack)):
            self.playbacks.remove(playback)
        for older, newer in itertools.pairwise([*stack, -1]):
            self.playbacks.edit(older)["newer"] = newer
        row = self.layers.edit(layer)
        row["oldest"], row["newest"] = stack[0], stack[-1]

    def _still_shown(self, stack: list[int]) -> list[int]:
        """The playbacks that show. If that leaves no room for another, the one that shows least goes."""
        shares = [smoothstep(progress(row["fade_time"], row["fade_duration"])) for row in self.playbacks.rows[stack]]
        first = max(index for index, share in enumerate(shares) if share == 1.0 or index == 0)
        shown, shares = stack[first:], [1.0, *shares[first + 1 :]]
        if len(shown) > _MOST_CROSSFADES:
            weights = [share * math.prod(1 - later for later in shares[n + 1 :]) for n, share in enumerate(shares)]
            del shown[weights.index(min(weights))]
        return shown

    def free_arc(self, node: int) -> int:
        """`ARC_SLOTS` if none is. Such a fade takes the shortest way at each step."""
        taken = {int(self.playbacks[playback]["arc"]) for playback in self._playbacks_of(node)}
        taken |= {int(self.layers[layer]["arc"]) for layer in self.layers_of(node)}
        return min(set(range(ARC_SLOTS)) - taken, default=ARC_SLOTS)

    def layers_of(self, node: int) -> list[int]:
        return _linked(self.layers, int(self._player(node)["base"]), "above")

    def stack(self, layer: int) -> list[int]:
        return _linked(self.playbacks, int(self.layers[layer]["oldest"]), "newer")

    def _playbacks_of(self, node: int) -> Iterator[int]:
        for layer in self.layers_of(node):
            yield from self.stack(layer)
        if (queued := int(self._player(node)["queued"])) >= 0:
            yield queued

    def _link_clips(self) -> None:
        for node in self.players.by_node:
            for playback in self._playbacks_of(node):
                self.playbacks.link(node, playback)

    def _link_bindings(self) -> None:
        for node in self.players.by_node:
            self.rebind(node)


def _linked(table: Table[Any], row: int, link: str) -> list[int]:
    rows = []
    while row >= 0:
        rows.append(row)
        row = int(table.columns[link][row])
    return rows
