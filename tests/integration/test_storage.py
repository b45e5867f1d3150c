"""Nothing that a user made is lost by default."""

import contextlib
import io
import os
import random
import signal
import sqlite3

import httpx
import numpy as np
import pytest
from typer.testing import CliRunner

from poseblend import PhysicsWorld, Recorder, apply_commands
from poseblend.service.cli.app import app
from poseblend.service.settings import Settings
from poseblend.service.store.database import Database
from poseblend.service.store.schema import MIGRATIONS
from tests.support.files import slider
from tests.support.server import SPHERE, Server, World, busy_scene, edit_store, problem, read_store, wait_for

BALL = {"op": "create_node", "id": "ball", "authority": "physics", "body": {"colliders": [SPHERE]}}
TILES = 20
FULL = 2  # What `PRAGMA synchronous` answers.


def take_of(world, format="npz"):
    return world.attempt("GET", f"/recording/take?format={format}").raise_for_status().content


def stall(server, event):
    """From now on, that write never ends."""
    edit_store(
        server,
        f"""CREATE VIEW endless AS WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT x FROM n;
        CREATE TRIGGER stall AFTER {event} BEGIN SELECT count(*) FROM endless; END""",
    )


def kill_in_the_stalled_write(server):
    def is_locked():
        with contextlib.closing(sqlite3.connect(server.store, timeout=0.3)) as connection:
            try:
                connection.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError:
                return True

    wait_for(is_locked)
    server.stop(signal.SIGKILL)
    edit_store(server, "DROP TRIGGER stall; DROP VIEW endless")
    server.start()


def test_what_is_acknowledged_is_synced_to_the_disk_by_default(tmp_path):
    with contextlib.closing(Database(Settings(data=tmp_path))) as database:
        with database.unsynced():
            assert database.value("PRAGMA synchronous") < FULL
        assert (database.value("PRAGMA synchronous"), database.value("PRAGMA fullfsync")) == (FULL, 1)


def test_a_recording_outlasts_kills_and_restarts_and_ends_as_if_there_were_none(tmp_path):
    newcomer = {"op": "create_actor", "id": "second", "asset": "mannequin", "position": [0, 0, 3]}
    changes = [
        [{"op": "hit", "actor": "hero", "impulse": [400, 0, 0]}, newcomer],
        [{"op": "set_ragdoll", "actor": "second", "mass": 50}, {"op": "delete_node", "node": "box0"}],
        [BALL],
    ]
    with Server(tmp_path) as server, PhysicsWorld(ground=True) as twin:
        world = server.world(ground=True)
        world.apply(*busy_scene())
        apply_commands(twin, busy_scene())
        world("POST", "/recording")
        recorder = Recorder(twin)

        def kill_while_storing_frames():
            stall(server, "INSERT ON recording_chunks")
            with contextlib.suppress(httpx.TimeoutException):
                world.attempt("POST", "/step", {"steps": 7}, timeout=0.3)
            kill_in_the_stalled_write(server)

        for commands, mishap in zip(
            changes, (kill_while_storing_frames, lambda: (server.stop(), server.start()), lambda: None), strict=True
        ):
            world.step(10, commands=commands)
            apply_commands(twin, commands)
            recorder.step(10)
            mishap()
            assert world("GET", "/recording")["frames"] == recorder.frames
        stopped = world("POST", "/recording/stop")
        os.kill(server.worker_ids()[0], signal.SIGKILL)
        wait_for(lambda: len(server.logged("worker_started")) == 2)
        world.step(3)
        assert world("GET", "/recording") == stopped
        for format in ("npz", "glb"):
            assert take_of(world, format) == recorder.take().to_bytes(format)
        edit_store(server, "UPDATE recording_chunks SET version = 99")
        assert problem(world.attempt("GET", "/recording/take"))["code"] == "unsupported_version"


def test_a_kill_during_a_rebase_loses_nothing(tmp_path):
    with Server(tmp_path, rebase_busy_seconds=0.001) as server:
        world = server.world(ground=True)
        world("POST", "/recording")
        stall(server, "UPDATE OF engine ON worlds")  # By then the old log has been deleted.
        before = world.step(30, commands=busy_scene())
        kill_in_the_stalled_write(server)
        assert world("GET")["checksum"] == before["checksum"]
        wait_for(lambda: server.logged("world_rebased"))
        assert "rebased" in [event["type"] for event in world.step()["events"]]
        assert len(np.load(io.BytesIO(take_of(world)))["time"]) == 32


def test_a_world_of_much_terrain_goes_on_stepping_after_a_rebase_and_a_restart(tmp_path):
    heights = np.random.default_rng(1).random((100, 100)).round(2)

    def tile(number):
        shape = {"type": "height_field", "heights": (heights + number).tolist(), "size": [10, 10]}
        body = {"type": "static", "colliders": [{"shape": shape}]}
        return {"op": "create_node", "transform": {"position": [20 * number + 20, 0, 0]}, "body": body}

    with Server(tmp_path, max_request_seconds=0.5, idle_seconds=1, rebase_idle_seconds=0.1) as server:
        world = server.world()
        world.apply(BALL)
        for number in range(TILES):
            world.step(commands=[tile(number)])
        wait_for(lambda: server.logged("world_rebased"))
        assert world.step(2)["step"] == TILES + 2
        wait_for(lambda: server.logged("world_left_memory"))
        assert world.step(2)["step"] == TILES + 4
        assert not server.logged("worker_lost")


def test_finished_recordings_do_not_keep_new_ones_from_starting(server):
    worlds = [server.world() for _ in range(40)]
    for world in worlds:
        world("POST", "/recording", {"seconds": 0.05})
        world.step(5)
    assert {world("GET", "/recording")["frames"] for world in worlds} == {4}
    worlds[0]("DELETE")
    assert not read_store(server, f"SELECT 1 FROM recording_chunks WHERE world = '{worlds[0].id}'")


def test_a_repeated_deletion_spares_a_successor(server):
    world, model = server.world(), slider().text() + b" "
    asset = server.ok("POST", "/v1/assets", content=model)["id"]
    world("POST", "/recording")
    for method, path, make_again, is_there in (
        ("POST", f"{world.path}/recording/stop", lambda: world("POST", "/recording"), "recording"),
        ("DELETE", f"{world.path}/recording", lambda: world("POST", "/recording"), "recording"),
        ("DELETE", world.path, lambda: server.world(id=world.id), "id"),
        ("DELETE", f"/v1/assets/{asset}", lambda: server.ok("POST", "/v1/assets", content=model), "id"),
    ):
        key = {"Idempotency-Key": path}
        first = server.ok(method, path, headers=key)
        make_again()
        assert server.ok(method, path, headers=key) == first
        assert server.ok("GET", path.removesuffix("/stop"))[is_there]
    world("POST", "/step", headers={"Idempotency-Key": "a step"})
    assert problem(world.attempt("DELETE", headers={"Idempotency-Key": "a step"}))["code"] == "idempotency_key_reused"
    assert world("GET")["step"] == 1


def test_a_backup_of_a_running_server_opens_and_a_clean_stop_leaves_one_whole_file(tmp_path):
    def back_up():
        return CliRunner().invoke(app, ["backup", str(tmp_path / "copy" / "data"), "--data", str(server.data)])

    with Server(tmp_path) as server:
        world, running = server.world(ground=True), server.world()
        world("POST", "/recording")
        before, take = world.step(10, commands=busy_scene()), take_of(world)
        running("POST", "/run")
        assert back_up().exit_code == 0
        again = back_up()
        assert again.exit_code == 2 and "already holds a store" in again.output
    assert sorted(path.name for path in server.data.iterdir()) == ["lock", "poseblend.sqlite3"]
    with Server(tmp_path / "copy") as copy:
        restored = World(copy, world.id)
        assert restored("GET")["checksum"] == before["checksum"] and take_of(restored) == take
        assert World(copy, running.id)("GET")["running"]
    assert sorted(path.name for path in copy.data.iterdir()) == ["lock", "poseblend.sqlite3"]


def test_a_store_of_the_first_version_is_migrated_with_all_that_it_holds(server, tmp_path):
    world, key = server.world(ground=True), {"Idempotency-Key": "first"}
    before = world("POST", "/step", {"steps": 9, "commands": busy_scene()}, headers=key)
    world("POST", "/snapshots", {"id": "s"})
    latest = world.step(5, commands=[BALL | {"id": f"ball{number}"} for number in range(4)])
    older = Server(tmp_path, max_overlaps=1)  # A limit that came later does not keep it from opening.
    older.data.mkdir()
    copies = f"INSERT INTO worlds SELECT * FROM source.worlds WHERE id = '{world.id}';"
    for table in ("states", "log", "snapshots", "answers"):
        copies += f"INSERT INTO {table} SELECT * FROM source.{table} WHERE world = '{world.id}';"
    edit_store(older, f"{MIGRATIONS[0]}; PRAGMA user_version = 1; ATTACH '{server.store}' AS source; {copies}")
    with older:
        world = World(older, world.id)
        assert read_store(older, "PRAGMA user_version") == [(len(MIGRATIONS),)]
        assert world("POST", "/step", {"steps": 9, "commands": busy_scene()}, headers=key) == before
        assert world("GET")["checksum"] == latest["checksum"] and world("GET", "/snapshots/s")["step"] == 9
        assert world("POST", "/recording")["frames"] == 1
        world("DELETE", headers={"Idempotency-Key": "last"})


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("small"), max_disk_bytes=1 << 20, max_request_seconds=1) as server:
        yield server


def test_a_locked_store_is_named_as_the_cause(small):
    world = small.world()
    before = world.step()
    with contextlib.closing(sqlite3.connect(small.store)) as other:
        other.execute("BEGIN IMMEDIATE")
        for method, path in (("POST", "/step"), ("DELETE", "")):
            refusal = problem(world.attempt(method, path), 503)
            assert refusal["code"] == "storage_locked" and "disk" not in refusal["detail"]
    assert world("GET")["checksum"] == before["checksum"] and world.step()["step"] == 2


def test_the_write_ahead_log_counts_as_disk_too(small):
    def used():
        return sum(path.stat().st_size for path in small.data.iterdir() if not path.name.endswith("-shm"))

    def fill():
        for _ in range(500):
            points = [[random.random(), 0, n] for n in range(300)]
            motion = {"type": "path", "points": points, "speed": 1}
            if not (response := world.attempt("PUT", "/nodes/cart/motion", motion)).is_success:
                return problem(response, 507)
            assert used() < 1.05 * (1 << 20)

    world = small.world()
    world("POST", "/nodes", {"id": "cart", "authority": "kinematic"})
    with contextlib.closing(sqlite3.connect(small.store)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM worlds").fetchall()  # While this is open, the log can only grow.
        assert "reading the store" in fill()["detail"]
    assert world.step()["step"] == 1
    assert "Free some disk" in fill()["detail"]
    world("DELETE")
