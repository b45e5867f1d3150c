"""From a world's tables to a snapshot, and back."""

import copy
import functools
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from poseblend.physics.simulation import Simulation
from poseblend.physics.snapshots.contents import Column, Contents, StoredTable, describe_assets
from poseblend.physics.snapshots.file import Snapshot, damaged
from poseblend.physics.snapshots.validation import check_pairs, check_tables
from poseblend.scene.errors import LimitExceeded
from poseblend.scene.events import Event
from poseblend.scene.kernel import Array
from poseblend.scene.storage.table import Table, new_rows

# Worked out again before they are next read, so not worth storing.
_SCRATCH = {
    "nodes": ("world", "basis"),
    "bodies": ("bounds",),
    "joints": ("wrenches",),
    "characters": ("limbs.shown",),
    "ragdolls": ("heap", "values", "driven", "limbs.scratch"),
}
_LOADED_AT_ONCE = 1 << 19  # Bytes of rows, which stay in the processor's cache from one column to the next.


def capture(simulation: Simulation) -> Snapshot:
    """This reads arrays only, so it does not disturb the simulation."""
    columns = {name: dict(_columns(name, table.copy_of_rows())) for name, table in simulation.tables().items()}
    assets = simulation.scene.actors.assets_in_use()
    contents = Contents(
        world=simulation.spec,
        step=simulation.step_count,
        tick=simulation.scene.graph.tick,
        checksum=simulation.checksum(),
        shaken=simulation.bodies.supports_changed,
        counters=simulation.scene.counters,
        queued=copy.deepcopy(list(simulation.queued)),
        touching=simulation.reports.touching,
        inside=simulation.reports.inside,
        **describe_assets(assets),
        tables={name: _describe(table, columns[name]) for name, table in simulation.tables().items()},
    )
    return Snapshot(contents, columns, assets)


def put_back(simulation: Simulation, snapshot: Snapshot, just_taken: bool = False) -> None:
    """A file may say anything, so what kernels index by is checked first, and the rest is worked out again.

    If the snapshot was just taken of this world, its actors would come back as they are, so they stay.
    """
    contents, tables = snapshot.contents, simulation.tables()
    kept = simulation.actor_tables() if just_taken else set()
    try:
        loaded = {
            name: (table.rows, table.specs)
            if name in kept
            else _load(name, table, contents.tables.get(name), snapshot.columns.get(name, {}))
            for name, table in tables.items()
        }
        check_tables(loaded, snapshot.assets, simulation.scene.graph.limits)
        check_pairs(contents.touching)
        for name, table in tables.items():
            if name in kept:
                table.touch()
            else:
                table.replace(*loaded[name])
        simulation.step_count, simulation.bodies.supports_changed = contents.step, contents.shaken
        simulation.scene.time, simulation.scene.counters, simulation.scene.actors.assets = (
            simulation.time,
            dict(contents.counters),
            dict(snapshot.assets),
        )
        simulation.scene.graph.tick = contents.tick
        simulation.queued[:] = [Event(event, type=event["type"]) for event in copy.deepcopy(contents.queued)]
        simulation.reports.touching, simulation.reports.inside = copy.deepcopy((contents.touching, contents.inside))
        simulation.restored(with_actors=not just_taken)
    except LimitExceeded:
        raise
    except (ValueError, LookupError, TypeError) as error:
        raise damaged(error) from None


def _columns(table: str, rows: Array, prefix: str = "") -> Iterator[tuple[str, Array]]:
    for name in rows.dtype.names or ():
        if prefix + name in _SCRATCH.get(table, ()):
            continue
        if rows[name].dtype.names:
            yield from _columns(table, rows[name], f"{prefix}{name}.")
        else:
            yield prefix + name, rows[name]


@functools.cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _distinct(specs: list[Any], by_value: bool) -> tuple[list[Any], list[int]]:
    """Each once, and where each is among those. Unless `by_value`, one object is hashed only once, as that is slow."""
    if by_value:
        places = dict(zip(dict.fromkeys(specs), itertools.count()))
        return list(places), list(map(places.__getitem__, specs))
    objects = dict(zip(map(id, specs), specs, strict=True))
    keys, found = _distinct([at if isinstance(each, list) else each for at, each in objects.items()], True)
    by_id = dict(zip(objects, found, strict=True))
    return [objects[key] if isinstance(key, int) else key for key in keys], [by_id[id(each)] for each in specs]


def _describe(table: Table[Any], columns: dict[str, Array]) -> StoredTable:
    rows = sorted(table.specs)
    specs, places = _distinct(list(map(table.specs.__getitem__, rows)), by_value=table.spec_type is str)
    return StoredTable.model_construct(
        columns={
            name: Column.model_construct(type=values.dtype.str, shape=list(values.shape))
            for name, values in columns.items()
        },
        specs=_adapter(list[table.spec_type]).dump_python(specs, mode="json") if specs else [],  # type: ignore[name-defined]
        spec_of_row=dict(zip(rows, places, strict=True)),
    )


def _load(
    table_name: str, table: Table[Any], stored: StoredTable | None, columns: dict[str, Array]
) -> tuple[Array, dict[int, Any]]:
    """A column that the snapshot lacks gets its default, and one that the table lacks is ignored."""
    rows = new_rows(len(columns["alive"]) if columns else 0, table.blank.dtype)
    pairs = {name: (values, columns[name]) for name, values in _columns(table_name, rows) if name in columns}
    for name, (values, given) in pairs.items():
        if given.shape != values.shape or given.dtype.kind != values.dtype.kind:
            raise ValueError(f"the column {name!r} has the wrong shape or type")
    at_once = _LOADED_AT_ONCE // rows.itemsize + 1
    for start in range(0, len(rows), at_once):
        part = slice(start, start + at_once)
        table.fill_blank(rows[part])
        for values, given in pairs.values():
            values[part] = given[part]
    rows[~rows["alive"]] = table.blank
    if stored is None or table.spec_type is None:
        return rows, {}
    if set(stored.spec_of_row) != set(np.flatnonzero(rows["alive"]).tolist()):
        raise ValueError("its rows and their descriptions do not match")
    specs = _adapter(list[table.spec_type]).validate_python(stored.specs)  # type: ignore[name-defined]
    return rows, {row: specs[index] for row, index in stored.spec_of_row.items()}
