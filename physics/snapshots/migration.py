"""Bringing a snapshot of version 1 up to date.

Version 2 put a table of layers between players and their clips, and split the row of a ragdoll by job.
"""

import math
from typing import Any

import numpy as np

from poseblend.physics.characters import states
from poseblend.physics.characters.behaviours.get_up.stored_fade import tuck_of
from poseblend.physics.characters.specs import NO_REFLEXES
from poseblend.physics.snapshots.contents import VERSION, Column, Contents, StoredTable
from poseblend.physics.specs import MOST_LINKS
from poseblend.scene.animation.clips import carrier_space
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.migration import Evidence
from poseblend.scene.assets.options import MANNEQUIN
from poseblend.scene.graph.records import ARC_SLOTS
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import NO_FRAME, ROTATION, flat
from poseblend.scene.maths.quaternions import inverse, multiply

Columns = dict[str, dict[str, Array]]

_CHANGED_CLIPS = (0, 12)  # The mannequin's walk and run, whose seams were closed.
_CHANGED_CLIP_FADE = 0.08  # Seconds over which a stored pose of the old clip gives way to the new one's.
_SHORTEST_ARC = 3
_PARTS_BY_FLEX = {
    (-15, 35): "spine", (-15, 30): "chest", (-25, 55): "chest", (4, 142): "lower_arm", (-115, 22): "upper_leg",
    (3, 142): "lower_leg", (-25, 42): "foot",
}  # fmt: skip
_BODY_COLUMNS = {"drowsy": "may_sleep", "flung": "velocity_given", "news": "dirty"}  # Old names, and new.

# The new tables' columns, each with the old ragdoll's column that it was if that had another name.
_CHARACTER_TABLES = {
    "characters": """state notices activation.in_solver=in_solver activation.located=located activation.place=place
        activation.velocity=pace activation.place_jumps=place_jumps activation.near_time=near_time output.shows=shows
        output.fading=fading output.adopts=adopts output.blended=blended output.override=override tracking.fresh=fresh
        tracking.seen_jumps=seen_jumps tracking.seen_actor_jumps=seen_actor_jumps
        senses.floor_velocity=floor_velocity senses.still_time=still_time
        limbs.touching=limbs.grounded limbs.last_shown=limbs.last_good limbs.animated.end=limbs.target
        limbs.animated.end_relative=limbs.target_relative limbs.animated.start=limbs.earlier
        limbs.animated.start_relative=limbs.earlier_relative limbs.animated.linear=limbs.clip_linear
        limbs.animated.angular=limbs.clip_angular limbs.animated.local=limbs.clip_local
        limbs.controls.value=limbs.controls limbs.controls.fade_from=limbs.fade_from
        limbs.controls.fade_to=limbs.fade_to limbs.controls.fade_time=limbs.fade_time
        limbs.controls.fade_duration=limbs.fade_duration""",
    "ragdolls": """resting stopped fastest limbs.frame limbs.relative limbs.offset limbs.centre limbs.linear
        limbs.angular limbs.impulse limbs.angular_impulse""",
    "behaviour_flinch": "braced since_hit stagger pin_shock shock=limbs.shock",
    "behaviour_lie": "settled asleep=resting grounded_time",
    "behaviour_get_up": "unaided floor limbs.lying_offset limbs.swing",
}


class _Table:
    """A stored table whose rows can be changed and added to."""

    def __init__(self, columns: dict[str, Array], stored: StoredTable | None = None) -> None:
        self.columns = {name: values.copy() for name, values in columns.items()}
        self.specs = {row: stored.specs[index] for row, index in stored.spec_of_row.items()} if stored else {}
        self.size = len(columns["alive"])

    def live(self) -> list[int]:
        return list(np.flatnonzero(self.columns["alive"]).tolist())

    def get(self, row: int, name: str) -> Any:
        return self.columns[name][row]

    def set(self, row: int, **values: Any) -> None:
        """A column that is new is zero in the other rows."""
        for name, value in values.items():
            if name not in self.columns:
                self.columns[name] = np.zeros((len(self.columns["alive"]), *np.shape(value)), np.asarray(value).dtype)
            self.columns[name][row] = value

    def add(self, **values: Any) -> int:
        if self.size == len(self.columns["alive"]):
            room = self.size + 1
            for name, old in self.columns.items():
                self.columns[name] = np.concatenate([old, np.zeros((room, *old.shape[1:]), old.dtype)])
        self.size += 1
        self.set(self.size - 1, alive=True, **values)
        return self.size - 1

    def stored(self) -> tuple[StoredTable, dict[str, Array]]:
        columns = {name: values[: self.size] for name, values in self.columns.items()}
        described = {name: Column(type=each.dtype.str, shape=list(each.shape)) for name, each in columns.items()}
        places = {row: place for place, row in enumerate(self.specs)}
        return StoredTable(columns=described, specs=list(self.specs.values()), spec_of_row=places), columns


def migrate(contents: Contents, columns: Columns, assets: dict[str, Asset]) -> tuple[Contents, Columns]:
    if contents.version != VERSION:
        contents, columns = _from_version_1(contents, columns, assets)
    return _without_new_reflexes(contents), columns


def _without_new_reflexes(contents: Contents) -> Contents:
    """A ragdoll that was stored with no word of reflexes had none, and goes on so."""
    stored = contents.tables["characters"]
    specs = [built | {"spec": {"reflexes": NO_REFLEXES, **built["spec"]}} for built in stored.specs]
    tables = contents.tables | {"characters": stored.model_copy(update={"specs": specs})}
    return contents.model_copy(update={"tables": tables})


def _from_version_1(contents: Contents, columns: Columns, assets: dict[str, Asset]) -> tuple[Contents, Columns]:
    tables = {name: _Table(columns[name], stored) for name, stored in contents.tables.items()}
    arcs = tables["nodes"].columns["arcs"]
    tables["nodes"].columns["arcs"] = np.pad(arcs, ((0, 0), (0, ARC_SLOTS - arcs.shape[1])))
    tables["bodies"].columns = {_BODY_COLUMNS.get(old, old): each for old, each in tables["bodies"].columns.items()}
    for kind in ("actor", "keyframe"):
        _add_layers(tables, kind)
    old = tables["ragdolls"]
    for name, listing in _CHARACTER_TABLES.items():
        pairs = [each.partition("=")[::2] for each in f"alive node {listing}".split()]
        tables[name] = _Table({new: old.columns[was or new] for new, was in pairs})
    floor = tables["characters"].columns["senses.floor"] = old.columns["place"].copy()
    floor[:, 1] = old.columns["floor"]
    _Actors(tables, old, assets).migrate()
    stored = {name: table.stored() for name, table in tables.items()}
    update = {"version": VERSION, "tables": {name: each[0] for name, each in stored.items()}}
    return contents.model_copy(update=update), {name: each[1] for name, each in stored.items()}


def evidence_of(asset_id: str, contents: Contents, columns: Columns) -> Evidence:
    """What a snapshot of version 1 shows of how an asset was read."""
    nodes, actors, players, playbacks, ragdolls = (
        _Table(columns[name], contents.tables[name])
        for name in ("nodes", "actors", "actor_players", "actor_layers", "ragdolls")
    )
    rows = {name: row for row, name in nodes.specs.items()}
    own = {actors.get(row, "node") for row, asset in actors.specs.items() if asset == asset_id}
    # A root that physics moves has the clip's pose kept beside it.
    animated = {
        ragdolls.get(row, "limbs.node")[0]: ragdolls.get(row, "limbs.clip_local")[0]
        for row in ragdolls.live()
        if ragdolls.get(row, "blended")
    }
    poses = []
    for player in players.live():
        node, newest = players.get(player, "node"), players.get(player, "newest")
        if node in own and (root := rows.get(f"{nodes.specs[node]}.0")) is not None:
            pose = animated.get(root, nodes.get(root, "local"))
            poses.append((playbacks.specs[newest]["clip"], float(playbacks.get(newest, "time")), pose))
    return Evidence(root_poses=poses)


def _add_layers(tables: dict[str, _Table], kind: str) -> None:
    """What version 1 called layers are now the playbacks of a player's base layer."""
    players, playbacks = tables[f"{kind}_players"], tables[f"{kind}_layers"]
    tables[f"{kind}_playbacks"] = playbacks
    layers = tables[f"{kind}_layers"] = _Table({"alive": np.zeros(0, bool)})
    playbacks.columns["root_arc"] = np.full(playbacks.size, _SHORTEST_ARC, np.uint8)
    for row in players.live():
        base = layers.add(above=-1, oldest=players.get(row, "oldest"), newest=players.get(row, "newest"))
        players.set(row, base=base, queued=-1, paused=players.get(row, "held"))


def _tucks(spec: dict[str, Any]) -> Array:
    """Its bones may have other roles now. Their joints' ranges show what it took them for."""
    tucks = np.zeros(MOST_LINKS)
    for index, body in enumerate(spec["bodies"]):
        low, high = body["joint"]["flex"]
        tucks[index] = tuck_of(_PARTS_BY_FLEX.get((round(math.degrees(low)), round(math.degrees(high))), ""), low, high)
    return tucks


class _Actors:
    def __init__(self, tables: dict[str, _Table], ragdolls: _Table, assets: dict[str, Asset]) -> None:
        self._tables, self._ragdolls, self._assets = tables, ragdolls, assets
        self._players, self._layers, self._playbacks = (
            tables[f"actor_{name}"] for name in ("players", "layers", "playbacks")
        )
        self._node_rows = {name: row for row, name in tables["nodes"].specs.items()}

    def migrate(self) -> None:
        actors, ragdolls, playbacks = self._tables["actors"], self._ragdolls, self._playbacks
        sources = {actors.get(row, "node"): asset for row, asset in actors.specs.items()}
        ragdoll_rows = {ragdolls.get(row, "node"): row for row in ragdolls.live()}
        for player in self._players.live():
            node, playback = self._players.get(player, "node"), self._players.get(player, "oldest")
            while playback >= 0 and "source" not in playbacks.specs[playback]:
                playbacks.specs[playback] = playbacks.specs[playback] | {"source": sources[node]}
                playback = playbacks.get(playback, "newer")
            # Root motion now moves the whole of a figure of rigid parts, and used to move a node inside it.
            space, scale = carrier_space(self._assets[sources[node]].upright)
            self._players.set(player, space=flat(space), space_scale=scale)
            row = ragdoll_rows.get(node)
            if row is not None:
                self._tables["characters"].specs[row] = {key: ragdolls.specs[row][key] for key in ("spec", "scale")}
            if row is not None and ragdolls.get(row, "state") in (states.FALLEN, states.GETTING_UP):
                self._down(player, row)
            elif sources[node] == MANNEQUIN:
                self._ease_into_changed_clip(player, row)

    def _down(self, player: int, row: int) -> None:
        """Getting up used to take over the player, and kept the user's clip aside as `resume`."""
        ragdolls, playbacks, layers = self._ragdolls, self._playbacks, self._layers
        base, newest = self._players.get(player, "base"), self._players.get(player, "newest")
        shown, is_rising = playbacks.specs[newest], ragdolls.get(row, "state") == states.GETTING_UP
        own = shown | (ragdolls.specs[row]["resume"] or {}) | {"fade": shown["fade"]}
        self._players.set(player, defers=True)
        if own == shown and not is_rising:
            return
        time = playbacks.get(newest, "time") if own == shown else self._start_of(own)
        users = playbacks.add(newer=-1, time=time, travel=flat(NO_FRAME))
        playbacks.specs[users] = own
        cover = layers.add(exclusive=True, above=-1, oldest=layers.get(base, "oldest"), newest=newest)
        layers.set(base, above=cover, oldest=users, newest=users)
        if is_rising:
            fade = playbacks.get(newest, "fade_duration")
            duration = fade if ragdolls.get(row, "unaided") else max(fade, playbacks.get(newest, "end"))
            elapsed = playbacks.get(newest, "fade_time")
            self._tables["behaviour_get_up"].set(row, elapsed=elapsed, fade_duration=fade, duration=duration)
            if ragdolls.get(row, "rise_duration"):
                self._tables["characters"].set(row, state=states.LEAVING_FLOOR)
                self._tables["behaviour_get_up"].set(row, **{"limbs.tuck": _tucks(ragdolls.specs[row]["spec"])})
            elif ragdolls.get(row, "override") or ragdolls.get(row, "adopts"):
                self._tables["characters"].set(row, state=states.GETTING_UP_HIT)

    def _start_of(self, spec: dict[str, Any]) -> float:
        if spec["speed"] >= 0 or spec["clip"] is None:
            return float(spec["start"])
        duration: float = self._assets[spec["source"]].clips[spec["clip"]].duration
        return duration if spec["end"] is None else min(float(spec["end"]), duration)

    def _ease_into_changed_clip(self, player: int, ragdoll: int | None) -> None:
        """A foot can be 10 cm from where the old clip had it."""
        playbacks, nodes, mannequin = self._playbacks, self._tables["nodes"], self._assets[MANNEQUIN]
        newest, actor = self._players.get(player, "newest"), nodes.specs[self._players.get(player, "node")]
        rows = [self._node_rows.get(f"{actor}.{index}", -1) for index in range(len(mannequin.names))]
        is_fading = playbacks.get(newest, "fade_time") < playbacks.get(newest, "fade_duration")
        if playbacks.specs[newest]["clip"] not in _CHANGED_CLIPS or is_fading or -1 in rows:
            return
        clip = mannequin.clips[playbacks.specs[newest]["clip"]]
        pose = nodes.columns["local"][rows]
        if ragdoll is not None and self._ragdolls.get(ragdoll, "blended"):
            for limb in range(self._ragdolls.get(ragdoll, "count")):
                bone = rows.index(self._ragdolls.get(ragdoll, "limbs.node")[limb])
                pose[bone, :7] = self._ragdolls.get(ragdoll, "limbs.clip_local")[limb]
        pose[0, ROTATION] = multiply(inverse(playbacks.get(newest, "travel")[ROTATION]), tuple(pose[0, ROTATION]))
        if np.allclose(pose[:, ROTATION], clip.sample(playbacks.get(newest, "time"))[:, ROTATION], atol=1e-4):
            return
        copied = {name: playbacks.get(newest, name).copy() for name in ("time", "travel", "ended")}
        stored = playbacks.add(**copied, newer=newest)
        playbacks.specs[stored] = playbacks.specs[newest] | {"pose": pose.ravel().tolist()}
        playbacks.set(newest, begun=False, fade_time=0.0, fade_duration=_CHANGED_CLIP_FADE)
        older = self._players.get(player, "oldest")
        while older != newest and playbacks.get(older, "alive"):  # They had faded out already.
            playbacks.set(older, alive=False)
            del playbacks.specs[older]
            older = playbacks.get(older, "newer")
        self._layers.set(self._players.get(player, "base"), oldest=stored)
