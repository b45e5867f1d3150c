"""Kernels check no bounds, so stored rows must be shown to point only at what exists."""

from typing import Any

import numpy as np

from poseblend.physics.bodies.specs import ALL_GROUPS, BODY_TYPES
from poseblend.physics.characters.states import STATE_NAMES
from poseblend.physics.joints.records import KINDS
from poseblend.scene.assets.asset import Asset
from poseblend.scene.authority import AUTHORITIES
from poseblend.scene.kernel import Array
from poseblend.scene.limits import Limits

Loaded = dict[str, tuple[Array, dict[int, Any]]]

# Table, column, the table that it points into, and whether -1 may stand for none.
_REFERENCES = [
    ("nodes", "parent", "nodes", True),
    ("nodes", "intent", "intents", True),
    ("bodies", "node", "nodes", True),
    ("joints", "first", "bodies", True),
    ("joints", "second", "bodies", True),
    *(
        (f"{kind}_{table}", name, f"{kind}_{target}", optional)
        for kind in ("actor", "keyframe")
        for table, name, target, optional in (
            ("players", "base", "layers", False),
            ("players", "queued", "playbacks", True),
            ("layers", "above", "layers", True),
            ("layers", "oldest", "playbacks", False),
            ("layers", "newest", "playbacks", False),
            ("playbacks", "newer", "playbacks", True),
        )
    ),
]
_ON_NODES = (
    "intents", "actors", "actor_players", "keyframe_players", "network", "motions", "constraints", "characters",
    "springs", "spring_parts", "footings", "controllers",
)  # fmt: skip
_CHOICES = [
    ("nodes", "authority", 0, AUTHORITIES),
    ("bodies", "type", 0, BODY_TYPES),
    ("bodies", "next_type", -1, BODY_TYPES),
    ("joints", "kind", 0, KINDS),
    ("characters", "state", 0, STATE_NAMES),
]


def check_tables(loaded: Loaded, assets: dict[str, Asset], limits: Limits | None) -> None:
    """Raises ValueError."""
    alive = {name: rows["alive"] for name, (rows, _) in loaded.items()}

    def column(table: str, name: str) -> Array:
        return np.asarray(loaded[table][0][name][alive[table]])

    for table, name, target, optional in [*_REFERENCES, *((table, "node", "nodes", False) for table in _ON_NODES)]:
        values = column(table, name)
        values = values[values != -1] if optional else values
        _require(
            ((values >= 0) & (values < len(alive[target]))).all() and alive[target][values].all(),
            f"{table}.{name} points at nothing",
        )
    for table, name, lowest, choices in _CHOICES:
        _require(
            np.isin(column(table, name), range(lowest, len(choices))).all(), f"{table}.{name} has an unknown value"
        )
    for table in (*_ON_NODES, "bodies"):
        _require(len(np.unique(column(table, "node"))) == alive[table].sum(), f"a node is twice in {table}")
    for table, names in (
        ("nodes", ["local"]),
        ("controllers", ["place", "heading", "velocity", "aim", "moving", "carried"]),
        ("bodies", ["frame", "linear", "angular", "mass", "inertia", "mass_frame"]),
        (
            "spring_parts",
            [
                "start",
                "end",
                "ticked",
                "tip",
                "move",
                "slack",
                "anchor",
                "weight",
                "weight_move",
                "share",
                "swing",
                "animated",
            ],
        ),
    ):
        _require(
            all(np.isfinite(column(table, name)).all() for name in names), f"{table} has numbers that are not finite"
        )
    _require((column("bodies", "mass") > 0).all() and (column("bodies", "inertia") > 0).all(), "a body has no mass")
    _require(not ((column("bodies", "group") | column("bodies", "mask")) & ~ALL_GROUPS).any(), "a group is unknown")

    nodes, ids = loaded["nodes"]
    depths = np.append(nodes["depth"], 0)
    _require((column("nodes", "depth") == depths[column("nodes", "parent")] + 1).all(), "its nodes form a cycle")
    _require(len(set(ids.values())) == len(ids), "two nodes have one id")
    _require(set(loaded["actors"][1].values()) <= assets.keys(), "an actor's asset is missing")
    actors = set(column("actors", "node").tolist())
    _require(
        actors == set(column("actor_players", "node").tolist()) >= set(column("characters", "node").tolist()),
        "an actor is incomplete",
    )
    _require(actors >= set(column("footings", "node").tolist()), "what keeps its footing is no actor")
    for kind in ("actor", "keyframe"):
        _check_players(*(loaded[f"{kind}_{table}"][0] for table in ("players", "layers", "playbacks")))
    if limits:
        for table in ("nodes", "bodies", "joints", "ragdolls"):
            ground = (column("bodies", "node") < 0).sum() if table == "bodies" else 0
            limits.check(f"max_{table}", alive[table].sum() - ground)
        limits.check("max_depth", depths.max())


def check_pairs(touching: dict[str, dict[str, Any]]) -> None:
    """Raises ValueError."""
    for pair in touching.values():
        _require(pair.keys() >= {"a", "b", "actor", "other_actor"}, "a contact is incomplete")


def _check_players(players: Array, layers: Array, playbacks: Array) -> None:
    """Each layer and each playback must be in exactly one place, and each list must end where it says."""
    above, oldest, newest = (layers[name].tolist() for name in ("above", "oldest", "newest"))
    newer = playbacks["newer"].tolist()
    free_layers, free_playbacks = (set(np.flatnonzero(table["alive"]).tolist()) for table in (layers, playbacks))

    def take(free: set[int], row: int) -> None:
        _require(row in free, "its clips are tangled")
        free.remove(row)

    for layer, queued in players[["base", "queued"]][players["alive"]].tolist():
        if queued >= 0:
            take(free_playbacks, queued)
        while layer >= 0:
            take(free_layers, layer)
            playback = oldest[layer]
            while playback >= 0:
                take(free_playbacks, playback)
                _require((newer[playback] < 0) == (playback == newest[layer]), "its clips are tangled")
                playback = newer[playback]
            layer = above[layer]


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
