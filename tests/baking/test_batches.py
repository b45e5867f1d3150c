import json
import shutil
import signal
import subprocess
import sys

import dask
import psutil
import pytest
from distributed import LocalCluster, get_task_stream
from typer.testing import CliRunner

from poseblend import bake
from poseblend.service.cli.app import app
from tests.support.files import human_bones, skeleton
from tests.support.rigs import ROOT
from tests.support.server import command_line, environment, wait_for

COUNT = 40
SCENARIO = {
    "seconds": 2.5,  # It is still tumbling when it is told to get up, and first has to land.
    "output": {"formats": ["npz", "glb"]},
    "commands": [
        {
            "op": "create_actor",
            "id": "hero",
            "asset": {"choice": ["mannequin", "rig.glb"]},
            "ragdoll": {"mass": {"range": [50, 90]}, "friction": {"range": [0.3, 1]}},
        },
        {
            "op": "hit",
            "actor": "hero",
            "time": {"range": [0, 0.2]},
            "bone": {"choice": ["chest", "head"]},
            "impulse": {"magnitude": {"choice": [10, 400], "weights": [1, 6]}, "name": "push"},
        },
        {"op": "get_up", "actor": "hero", "time": 0.8},  # This fails in a take whose push was too weak.
    ],
}


def arguments(scenario, folder, *more, count=COUNT, seed=7):
    return ["batch", *map(str, (scenario, "--count", count, "--seed", seed, "-o", folder, *more))]


def run(*given, status=1, **options):
    result = CliRunner().invoke(app, arguments(*given, **options), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def takes_in(folder):
    return len(list(folder.glob("take-*.npz")))


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenario")
    (folder / "rig.glb").write_bytes(skeleton(human_bones()).glb())
    (folder / "s.json").write_text(json.dumps(SCENARIO))
    return folder / "s.json"


@pytest.fixture(scope="module")
def alone(scenario):
    run(scenario, scenario.parent / "alone", "--workers", 1)
    return scenario.parent / "alone"


def test_the_manifest_says_what_each_take_is_and_a_failure_stops_nothing(scenario, alone):
    manifest = json.loads((alone / "manifest.json").read_text())
    takes = manifest["takes"]
    assert (manifest["version"], manifest["seed"], [take["take"] for take in takes]) == (1, 7, list(range(COUNT)))
    weak = [take for take in takes if take["parameters"]["push.magnitude"] == 10]
    assert 0 < len(weak) < COUNT / 2 and weak == [take for take in takes if take["status"] == "failed"]
    assert weak[0]["error"]["code"] == "not_fallen" and weak[0]["error"]["detail"].startswith("s.json:1:")
    assert contents(alone).keys() == {"manifest.json", *(name for take in takes for name in take["files"])}
    last = [take for take in takes if take not in weak][-1]
    again = bake(scenario, seed=7, take=last["take"])
    assert (again.parameters, again.checksum) == (last["parameters"], last["outcome"]["checksum"])
    assert again.to_bytes("npz") == (alone / f"take-{last['take']:06}.npz").read_bytes()
    fate = last["outcome"]["actors"]["hero"]
    assert fate["state"] == "getting_up" and fate["fell_at"] == pytest.approx(
        last["parameters"]["commands.1.time"], abs=0.03
    )


def test_two_workers_give_the_same_bytes_through_kills_and_a_resume(scenario, alone, tmp_path):
    command = command_line(*arguments(scenario, tmp_path, "--workers", 2, count=10_000))  # It must not finish first.
    with subprocess.Popen(command, env=environment()) as process:
        wait_for(lambda: takes_in(tmp_path) >= 2, 300)
        workers = [child for child in psutil.Process(process.pid).children() if "spawn_main" in str(child.cmdline())]
        workers[0].kill()
        before = takes_in(tmp_path)
        wait_for(lambda: takes_in(tmp_path) >= before + 3)
        process.kill()
    assert len(workers) == 2
    wait_for(lambda: not workers[1].is_running() or workers[1].status() == psutil.STATUS_ZOMBIE)
    with (tmp_path / "unfinished.jsonl").open("a") as journal:
        journal.write('{"take": 3')
    damaged, kept, *_ = sorted(tmp_path.glob("take-*.npz"), key=lambda path: path.stat().st_mtime_ns)
    assert max(damaged.name, kept.name) < f"take-{COUNT:06}"
    damaged.write_bytes(damaged.read_bytes()[:100])
    written = kept.stat().st_mtime_ns
    assert "already there" in run(scenario, tmp_path, "--workers", 2)
    resumed, expected = contents(tmp_path), contents(alone)
    takes = [json.loads(files.pop("manifest.json"))["takes"][:COUNT] for files in (resumed, expected)]
    assert takes[0] == takes[1] and resumed.items() >= expected.items() and kept.stat().st_mtime_ns == written
    assert all(name.startswith("take-") for name in resumed)


def test_ctrl_c_leaves_a_manifest_and_no_second_batch_shares_the_folder(scenario, tmp_path):
    command = command_line(*arguments(scenario, tmp_path, "--workers", 1, count=10_000))
    # A shell's background job ignores Ctrl-C, and its children would inherit that.
    options = {"stderr": subprocess.PIPE, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, env=environment(), text=True, **options) as process:
        try:
            wait_for(lambda: takes_in(tmp_path) >= 3, 300)
            assert "Another batch" in run(scenario, tmp_path, status=2)
        finally:
            process.send_signal(signal.SIGINT)
        assert "The same command resumes" in process.stderr.read() and process.wait() == 130
    assert len(json.loads((tmp_path / "manifest.json").read_text())["takes"]) >= 2


def test_dask_gives_the_same_bytes_with_no_shared_disk_and_a_killed_worker(scenario, alone, tmp_path):
    shutil.copytree(scenario.parent, tmp_path / "inputs", ignore=shutil.ignore_patterns("alone"))
    cluster = LocalCluster(host="127.0.0.1", dashboard_address=None, processes=True, n_workers=2, threads_per_worker=1)
    with cluster, cluster.get_client() as client:
        # The paths are relative to a folder that the workers are not in.
        command = command_line(*arguments("s.json", "out", "--scheduler", cluster.scheduler_address))
        with (
            get_task_stream(client) as stream,
            subprocess.Popen(command, env=environment(), cwd=tmp_path / "inputs") as process,
        ):
            wait_for(lambda: takes_in(tmp_path / "inputs" / "out") >= 4 or process.poll() is not None, 300)
            psutil.Process(cluster.workers[0].pid).kill()
            assert process.wait(300) == 1
    assert contents(tmp_path / "inputs" / "out") == contents(alone)
    assert sum(task["key"].startswith("take-") for task in stream.data) >= COUNT


# Run in each worker as it starts. It waits, since Dask does not replace a worker that dies while it is starting.
DEADLY_TAKE = """
import os, time
from poseblend.baking.batches.job import Job

Job.run = lambda job, number, usual=Job.run: time.sleep(2) or os._exit(1) if number == 3 else usual(job, number)
"""


def test_on_dask_a_take_that_kills_its_worker_is_the_only_one_that_fails(scenario, alone, tmp_path):
    """It kills three workers, and the fourth spares the other takes from waiting for one to restart."""
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),  # Only so that it takes fewer restarts.
        LocalCluster(
            host="127.0.0.1", dashboard_address=None, n_workers=4, threads_per_worker=1, preload=[DEADLY_TAKE]
        ) as cluster,
    ):
        run(scenario, tmp_path, "--scheduler", cluster.scheduler_address, count=8)
    takes, expected = (json.loads((folder / "manifest.json").read_text())["takes"] for folder in (tmp_path, alone))
    assert takes[3]["error"]["code"] == "worker_lost"
    assert takes[:3] + takes[4:] == expected[:3] + expected[4:8]


def test_a_folder_that_holds_something_else_is_left_alone(scenario, alone, tmp_path):
    before = contents(alone)
    assert "differs in its seed" in run(scenario, alone, seed=8, status=2)
    assert "differs in its output" in run(scenario, alone, "--fps", 30, status=2)
    (tmp_path / "manifest.json").write_text("[1]")
    assert "foreign" in run(scenario, tmp_path, status=2)
    assert contents(alone) == before and contents(tmp_path) == {"manifest.json": b"[1]"}


EPISODES = """
import sys, psutil
from poseblend import PhysicsWorld, Recorder

with PhysicsWorld() as world:
    usual = world.add_actor("mannequin", ragdoll={}).ragdoll.model_dump()

def episode(number):
    factors = [0.8 + 0.4 * (number * n % 2003) / 2003 for n in range(1, 99)]
    bodies = [body | {"radius": body["radius"] * factor} for body, factor in zip(usual["bodies"], factors)]
    with PhysicsWorld(ground=True) as world:
        actor = world.add_actor("mannequin", clip="walk", height=1.5 + number / 4000, ragdoll={"bodies": bodies})
        actor.fall()
        recorder = Recorder(world)
        recorder.step(2)
        checksum = world.checksum()
        actor.remove()
        if number % 50 == 0:
            recorder.take().to_bytes("npz")
        return checksum

sizes = []
for number in range(int(sys.argv[1]), 2000):
    checksum = episode(number)
    if number in (100, 1999):
        sizes.append(psutil.Process().memory_info().rss)
print(checksum, sizes[-1] - sizes[0])
"""


def test_memory_is_flat_over_2000_episodes_and_the_last_is_as_if_alone():
    def episodes(first):
        command = [sys.executable, "-c", EPISODES, str(first)]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout.split()

    checksum, growth = episodes(0)
    assert int(growth) < 20e6 and checksum == episodes(1999)[0]
