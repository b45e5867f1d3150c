import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.server import SPHERE, Server, busy_scene, wait_for


def resident_megabytes(process_ids):
    return (
        sum(int(Path(f"/proc/{each}/statm").read_text().split()[1]) for each in process_ids)
        * os.sysconf("SC_PAGESIZE")
        / 2**20
    )


def test_sixteen_clients_on_eight_worlds_are_served_one_at_a_time_while_health_answers(server):
    worlds, done = [server.world(ground=True) for _ in range(8)], threading.Event()
    for world in worlds:
        world.apply(*busy_scene())

    def client(world):
        with server.connect() as connection:
            return [connection.post(f"{world.path}/step").json()["step"] for _ in range(25)]

    def watch():
        statuses = []
        while not done.wait(0.01):
            statuses.append(server.client.get("/healthz").status_code)
        return statuses

    with ThreadPoolExecutor(17) as threads:
        health = threads.submit(watch)
        try:
            steps = list(threads.map(client, worlds * 2))
        finally:
            done.set()
    assert set(health.result()) == {200}
    assert all(sorted(steps[index] + steps[index + 8]) == list(range(1, 51)) for index in range(8))
    assert len({world("GET")["checksum"] for world in worlds}) == 1


def test_memory_is_flat_over_500_worlds(tmp_path):
    with Server(tmp_path) as server:
        processes = [server.process.pid, *server.worker_ids()]
        for number in range(500):
            world = server.world(ground=True)
            world.step(commands=[{"op": "create_node", "authority": "physics", "body": {"colliders": [SPHERE]}}])
            world("DELETE")
            if number == 50:
                early = resident_megabytes(processes)
        assert wait_for(lambda: resident_megabytes(processes) < early + 10, 5)


def test_schemathesis_finds_no_server_error(tmp_path):
    with Server(tmp_path, max_steps=20, max_request_seconds=20) as server:
        server.world(id="first", ground=True).apply(
            *busy_scene(), {"op": "create_node", "id": "crate", "body": {"colliders": [SPHERE]}}
        )
        (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.world" = "first"\n"path.actor" = "hero"\n')
        options = [
            "--checks",
            "not_a_server_error",
            "--phases",
            "fuzzing",
            "--max-examples",
            "6",
            "--seed",
            "1",
            "--suppress-health-check",
            "all",
        ]

        def fuzz(*choice):
            arguments = [
                Path(sys.executable).with_name("schemathesis"),
                "run",
                f"{server.address}/openapi.json",
                *options,
                *choice,
            ]
            run = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, check=False)
            assert run.returncode == 0, run.stdout[-4000:]

        # Deletions go last, so that the other routes have something to act on.
        fuzz("--exclude-method", "DELETE")
        fuzz("--include-method", "DELETE")
        assert not server.logged("request_failed") and not server.logged("worker_lost")
