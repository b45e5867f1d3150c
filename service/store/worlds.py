"""Worlds, their logs and their snapshots."""

import json
import sqlite3
from typing import Any

from poseblend.physics.specs import WorldSpec
from poseblend.scene.errors import Conflict, quoted, unknown
from poseblend.service.store.database import Database

_LISTING = """
    SELECT worlds.*, coalesce(log.step, worlds.step) AS last_step, coalesce(log.checksum, worlds.checksum) AS
    last_checksum FROM worlds LEFT JOIN log ON log.world = worlds.id AND log.number = (SELECT max(number) FROM log WHERE
    world = worlds.id) WHERE worlds.id > ? ORDER BY worlds.id LIMIT ?
"""


class WorldStore:
    def __init__(self, database: Database) -> None:
        self.database = database

    def find(self, world: str) -> sqlite3.Row:
        row = self.database.row("SELECT * FROM worlds WHERE id = ?", world)
        if row is None:
            raise unknown("world", world, (each[0] for each in self.database.rows("SELECT id FROM worlds LIMIT 500")))
        return row

    def count(self) -> int:
        return int(self.database.value("SELECT count(*) FROM worlds"))

    def running(self) -> list[str]:
        return [row[0] for row in self.database.rows("SELECT id FROM worlds WHERE time_scale IS NOT NULL")]

    def is_running(self, world: str) -> bool:
        return self.database.value("SELECT time_scale FROM worlds WHERE id = ?", world) is not None

    def page(self, after: str, limit: int) -> dict[str, Any]:
        rows = self.database.rows(_LISTING, after, limit + 1)
        items = [
            describe_world(
                row["id"], json.loads(row["spec"]), row["last_step"], row["last_checksum"], row["time_scale"]
            )
            for row in rows[:limit]
        ]
        return {"items": items, "next": items[-1]["id"] if len(rows) > limit else None}

    def create(self, world: str, spec: WorldSpec, engine: str, step: int, checksum: str) -> None:
        if not self.database.insert(
            "INSERT OR IGNORE INTO worlds VALUES (?, ?, ?, ?, ?, NULL)",
            world,
            spec.model_dump_json(),
            engine,
            step,
            checksum,
        ):
            raise Conflict(
                "world_exists", f"There is already a world {quoted(world)}. Delete it, or choose another id."
            )

    def delete(self, world: str) -> None:
        self.find(world)
        self.database.write("DELETE FROM worlds WHERE id = ?", world)

    def set_time_scale(self, world: str, time_scale: float | None) -> None:
        """None is paused."""
        self.database.write("UPDATE worlds SET time_scale = ? WHERE id = ?", time_scale, world)

    def append(
        self,
        world: str,
        number: int,
        steps: int,
        commands: bytes | None,
        step: int,
        checksum: str,
        seconds: float,
        request: int | None,
    ) -> None:
        self.database.insert(
            "INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            world,
            number,
            steps,
            commands,
            step,
            checksum,
            seconds,
            request,
        )

    def log(self, world: str) -> list[sqlite3.Row]:
        return self.database.rows("SELECT * FROM log WHERE world = ? ORDER BY number", world)

    def discard(self, world: str, request: int) -> None:
        """Take back what a request logged before its worker died, since the client was told that it failed."""
        self.database.write("DELETE FROM log WHERE world = ? AND request = ?", world, request)

    def state(self, world: str, kind: str) -> sqlite3.Row | None:
        return self.database.row("SELECT number, data FROM states WHERE world = ? AND kind = ?", world, kind)

    def save_state(self, world: str, kind: str, number: int, data: bytes) -> None:
        self.database.insert("INSERT OR REPLACE INTO states VALUES (?, ?, ?, ?)", world, kind, number, data)

    def start_over(self, world: str, checkpoint: bytes, engine: str, step: int, checksum: str) -> None:
        with self.database.transaction():
            self.database.write("DELETE FROM log WHERE world = ?", world)
            self.database.write("DELETE FROM states WHERE world = ?", world)
            self.save_state(world, "checkpoint", 0, checkpoint)
            self.database.write(
                "UPDATE worlds SET engine = ?, step = ?, checksum = ? WHERE id = ?", engine, step, checksum, world
            )

    def snapshots(self, world: str) -> dict[int, dict[str, Any]]:
        self.find(world)
        rows = self.database.rows("SELECT rowid, id, step, checksum FROM snapshots WHERE world = ?", world)
        return {number: {"id": name, "step": step, "checksum": checksum} for number, name, step, checksum in rows}

    def snapshot(self, world: str, snapshot: str) -> sqlite3.Row:
        row = self.database.row("SELECT * FROM snapshots WHERE world = ? AND id = ?", world, snapshot)
        if row is None:
            raise unknown("snapshot", snapshot, [each["id"] for each in self.snapshots(world).values()])
        return row

    def check_snapshot_is_new(self, world: str, snapshot: str) -> None:
        if self.database.value("SELECT 1 FROM snapshots WHERE world = ? AND id = ?", world, snapshot):
            raise Conflict(
                "snapshot_exists", f"There is already a snapshot {quoted(snapshot)}. Delete it, or choose another id."
            )

    def add_snapshot(self, world: str, snapshot: str, step: int, checksum: str, data: bytes) -> None:
        self.check_snapshot_is_new(world, snapshot)
        self.database.insert("INSERT INTO snapshots VALUES (?, ?, ?, ?, ?)", world, snapshot, step, checksum, data)

    def rename_snapshot(self, world: str, snapshot: str, name: str) -> None:
        if name != snapshot:
            self.check_snapshot_is_new(world, name)
        self.database.write("UPDATE snapshots SET id = ? WHERE world = ? AND id = ?", name, world, snapshot)

    def delete_snapshot(self, world: str, snapshot: str) -> None:
        self.snapshot(world, snapshot)
        self.database.write("DELETE FROM snapshots WHERE world = ? AND id = ?", world, snapshot)


def describe_world(
    world: str, spec: dict[str, Any], step: int, checksum: str, time_scale: float | None
) -> dict[str, Any]:
    return {
        "id": world,
        "step": step,
        "time": step * spec["dt"],
        "checksum": checksum,
        **spec,
        "running": time_scale is not None,
        "time_scale": time_scale,
    }
