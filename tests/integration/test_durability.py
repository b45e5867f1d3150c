import os
import random
import signal
import sqlite3
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from poseblend import PhysicsWorld, apply_commands
from tests.support.server import Server, World, busy_scene, command_line, edit_store, environment, problem, wait_for


def is_alive(process_id):
    try:
        with open(f"/proc/{process_id}/stat") as file:
            return file.read().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def nudge(number):
    return (
        [{"op": "hit", "actor": "hero", "bone": number % 15, "impulse": [number % 7, 0, 3]}] if number % 5 == 0 else []
    )


def test_twenty_kills_under_load_lose_nothing_that_was_acknowledged(tmp_path):
    chance, done = random.Random(5), threading.Event()
    with Server(tmp_path) as server:
        worlds = [server.world(ground=True) for _ in range(2)]
        answers = {world.id: [] for world in worlds}
        for world in worlds:
            world.apply(*busy_scene())

        def load(world):
            """Each request is sent until it is answered, under one key."""
            with httpx.Client(trust_env=False, verify=False, timeout=120) as client:
                while not done.is_set():
                    number = len(answers[world.id])
                    try:
                        response = client.post(
                            f"{server.address}{world.path}/step",
                            json={"commands": nudge(number)},
                            headers={"Idempotency-Key": str(number)},
                        )
                    except httpx.TransportError:
                        time.sleep(0.05)
                        continue
                    if response.status_code != 503:
                        answers[world.id].append(response.raise_for_status().json())

        with ThreadPoolExecutor() as threads:
            loads = [threads.submit(load, world) for world in worlds]
            try:
                for _ in range(20):
                    before = [len(each) for each in answers.values()]
                    wait_for(
                        lambda before=before: (
                            all(len(each) > old for each, old in zip(answers.values(), before, strict=True))
                            or any(each.done() for each in loads)
                        )
                    )
                    time.sleep(chance.uniform(0, 0.03))
                    workers = server.worker_ids()
                    if chance.random() < 0.3:
                        server.stop(signal.SIGKILL)
                        wait_for(lambda workers=workers: not any(map(is_alive, workers)))
                        server.start()
                    else:
                        os.kill(workers[0], signal.SIGKILL)
                        wait_for(lambda workers=workers: server.worker_ids() != workers)
            finally:
                done.set()
            for each in loads:
                each.result()

        for world in worlds:
            twin = PhysicsWorld(ground=True)
            apply_commands(twin, busy_scene())
            for number, answer in enumerate(answers[world.id]):
                apply_commands(twin, nudge(number))
                assert (answer["step"], answer["checksum"]) == (twin.step().step, twin.checksum())
            assert world("GET")["step"] - twin.step_count in (0, 1), "one request may be stored but not yet answered"


def test_a_running_world_runs_on_after_a_kill_and_a_clean_stop_leaves_no_worker(tmp_path):
    with Server(tmp_path) as server:
        world = server.world(ground=True)
        world("POST", "/run")
        world("POST", "/nodes", {"id": "kept"})
        seen = wait_for(lambda: (step := world("GET")["step"]) > 100 and step)
        server.stop(signal.SIGKILL)
        with sqlite3.connect(server.data / "poseblend.sqlite3") as connection:
            assert connection.execute("SELECT max(step) FROM log").fetchone()[0] > seen - 60
        connection.close()
        server.start()
        assert world("GET", "/nodes/kept")["id"] == "kept"
        wait_for(lambda: world("GET")["step"] > seen + 5)

        second = subprocess.run(
            command_line("serve", "--port", 0, "--data", server.data),
            env=environment(),
            capture_output=True,
            text=True,
            check=False,
        )
        assert second.returncode == 2 and "Another server" in second.stderr
        workers = server.worker_ids()
        assert server.stop() == 0
        assert server.logged("stopped") and not any(map(is_alive, workers))


def test_after_an_upgrade_a_world_opens_from_its_state_or_else_says_that_it_was_resimulated(tmp_path):
    with Server(tmp_path) as server:
        world = server.world(ground=True)
        world.apply(*busy_scene())
        for how, events in ((signal.SIGTERM, []), (signal.SIGKILL, ["resimulated"])):
            before = world.step(20)
            server.stop(how)
            edit_store(server, "UPDATE worlds SET engine = 'older'")
            server.start()
            assert world("GET")["checksum"] == before["checksum"]
            assert [event["type"] for event in world.step()["events"] if event["type"] == "resimulated"] == events
        server.stop()
        edit_store(server, "PRAGMA user_version = 99")
        newer = subprocess.run(
            command_line("serve", "--port", 0, "--data", server.data),
            env=environment(),
            capture_output=True,
            text=True,
            check=False,
        )
        assert newer.returncode == 2 and "newer poseblend" in newer.stderr


@pytest.fixture(scope="module")
def tight(tmp_path_factory):
    limits = {
        "max_request_seconds": 1,
        "max_disk_bytes": 1 << 20,
        "max_nodes": 60,
        "max_worlds": 12,
        "max_request_bytes": 10**6,
        "max_upload_bytes": 2 << 20,
    }
    with Server(tmp_path_factory.mktemp("tight"), idle_seconds=0.3, rebase_idle_seconds=0.15, **limits) as server:
        yield server


def test_a_request_that_runs_too_long_or_hangs_is_refused_and_not_replayed(tight):
    world, other = tight.world(ground=True, substeps=64), tight.world()
    world.apply(*busy_scene())
    before = world.step()
    assert problem(world.attempt("POST", "/step", {"steps": 100_000}), 413)["limit"] == "max_request_seconds"
    for number in (signal.SIGSTOP, signal.SIGSEGV):
        assert world("GET")["checksum"] == before["checksum"]
        killer = threading.Timer(0.4, os.kill, (tight.worker_ids()[0], number))
        killer.start()
        refusal = problem(world.attempt("POST", "/step", {"steps": 100_000}), 413 if number == signal.SIGSTOP else 503)
        assert refusal["code"] in ("limit_exceeded", "worker_lost")
        killer.join()
    assert (world("GET")["checksum"], other.step()["step"]) == (before["checksum"], 1)


def test_a_running_world_that_keeps_crashing_its_worker_is_paused(tight):
    world = tight.world(dt=1e-5)
    world("POST", "/run", {"time_scale": 100})
    for _ in range(8):
        if not world("GET")["running"]:
            break
        workers = tight.worker_ids()
        time.sleep(0.05)
        os.kill(workers[0], signal.SIGSEGV)
        wait_for(lambda workers=workers: tight.worker_ids() != workers)
    assert not world("GET")["running"]


def test_a_full_store_refuses_and_leaves_the_world_as_it_was(tight):
    world = tight.world()
    points = [[random.random(), 0, n] for n in range(6000)]
    world("POST", "/nodes", {"id": "cart", "authority": "kinematic"})
    for _ in range(20):
        before = world("GET")
        response = world.attempt(
            "POST",
            "/step",
            {"commands": [{"op": "set_motion", "node": "cart", "type": "path", "points": points, "speed": 1}]},
        )
        if not response.is_success:
            break
    assert problem(response, 507)["setting"] == "POSEBLEND_MAX_DISK_BYTES"
    assert world("GET") == before
    world("DELETE")
    assert tight.world().step()["step"] == 1


@pytest.mark.parametrize("refused", [["INSERT ON log"], ["INSERT ON log", "UPDATE ON worlds"]])
def test_a_running_world_that_cannot_be_stored_is_paused_until_it_is_run_again(tight, refused):
    world = tight.world()
    before = world.step(5)
    for number, write in enumerate(refused):
        # A statement that fails as one does on a full disk, with an OperationalError.
        when = "WHEN NEW.time_scale IS NULL" if "UPDATE" in write else ""
        edit_store(tight, f"CREATE TRIGGER full{number} BEFORE {write} {when} BEGIN SELECT abs(-1 << 63); END")
    world("POST", "/run")
    wait_for(lambda: any(each["world"] == world.id for each in tight.logged("world_interrupted")))
    halted = world("GET")
    assert (halted["running"], halted["checksum"]) == (False, before["checksum"])

    for number in range(len(refused)):
        edit_store(tight, f"DROP TRIGGER full{number}")
    world("POST", "/run")
    wait_for(lambda: world("GET")["step"] > 40)
    assert world("POST", "/pause")["step"] > 40


def test_an_idle_world_leaves_memory_and_one_with_a_costly_log_is_rebased(tight):
    cheap, costly = tight.world(), tight.world()
    before = cheap.step(3)
    wait_for(
        lambda: (
            costly.step(1000)
            and time.sleep(0.6) is None
            and any(each["world"] == costly.id for each in tight.logged("world_rebased"))
        )
    )
    assert any(each["world"] == cheap.id for each in tight.logged("world_left_memory"))
    assert cheap("GET")["checksum"] == before["checksum"]
    assert [event["type"] for event in costly.step()["events"]] == ["rebased"]


def test_limits_name_themselves(tight):
    world = tight.world()
    assert problem(world.attempt("POST", "/commands", [{"op": "create_node"}] * 61), 413)["limit"] == "max_nodes"
    assert problem(world.attempt("POST", "/nodes", content=b" " * (10**6 + 1)), 413)["limit"] == "max_request_bytes"
    assert (
        problem(tight.client.post("/v1/assets", content=iter([b" " * (1 << 20)] * 3)), 413)["limit"]
        == "max_upload_bytes"
    )
    made = []
    while (response := tight.client.post("/v1/worlds")).is_success:
        made.append(World(tight, response.json()["id"]))
    assert problem(response, 413)["limit"] == "max_worlds"
    for each in made:
        each("DELETE")
