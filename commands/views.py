"""Assets as plain data."""

import math
from typing import Any

from poseblend.physics.characters.building.completion import warnings_about
from poseblend.scene.anatomy.figure import figure_of, natural_scale
from poseblend.scene.assets.asset import Asset

View = dict[str, Any]


def asset(found: Asset) -> View:
    figure = figure_of(found.upright)
    return {
        "id": found.id,
        "format": found.format,
        "has_mesh": found.model.has_mesh,
        "up_axis": found.up_axis,
        "height": figure.height * natural_scale(found),
        "inferred": found.inferred,
        "roles": figure.roles,
        "role_sources": figure.sources,
        "heading": figure.heading,
        "facing": ("+z", "+x", "-z", "-x")[round(figure.heading / (math.pi / 2)) % 4],
        "warnings": warnings_about(found.upright, natural_scale(found)),
        "nodes": [
            {"index": index, "name": name, "parent": _parent(found, index)} for index, name in enumerate(found.names)
        ],
        "clips": [
            {"index": index, "name": clip.name, "duration": clip.duration} for index, clip in enumerate(found.clips)
        ],
    }


def asset_pose(found: Asset, clip: str | None, time: float) -> View:
    positions, rotations = found.pose(clip, time)
    rows = zip(found.names, positions.tolist(), rotations.tolist(), strict=True)
    return {
        "nodes": [
            {"index": index, "name": name, "position": p, "rotation": q} for index, (name, p, q) in enumerate(rows)
        ]
    }


def _parent(found: Asset, index: int) -> int | None:
    return int(found.tree.parents[index]) if found.tree.parents[index] >= 0 else None
