"""Four-second falls to .npz, on one core and on two. Starting the workers is not counted."""

import contextlib
import statistics
import tempfile
import time
from pathlib import Path

from poseblend.baking.batches.folder import BatchFolder
from poseblend.baking.batches.job import Job
from poseblend.baking.batches.local import LocalRunner
from poseblend.baking.scenarios.runner import Production
from poseblend.baking.scenarios.source import Script

SCENARIO = Path(__file__).resolve().parents[1] / "examples" / "scenarios" / "falls.json"


def seconds_for(job: Job, runner: LocalRunner, takes: int) -> float:
    with tempfile.TemporaryDirectory() as path:
        folder, started = BatchFolder(Path(path), job.identity()), time.perf_counter()
        with folder.opened():
            for result in runner.run(range(takes)):
                folder.add(result)
        seconds = time.perf_counter() - started
    assert all(entry["outcome"]["actors"]["hero"]["state"] == "fallen" for entry in folder.entries.values())
    return seconds


def main(scale: float) -> None:
    job, takes = Job(Production(Script.read(SCENARIO)), seed=1), round(200 * scale)
    with contextlib.closing(LocalRunner(job, 1)) as one, contextlib.closing(LocalRunner(job, 2)) as two:
        for runner in (one, two):
            list(runner.run(range(8)))
        # They take turns, so that a busy moment falls on both alike.
        rounds = [(seconds_for(job, one, takes), seconds_for(job, two, takes)) for _ in range(3 if scale <= 1 else 1)]
    alone, together = map(statistics.median, zip(*rounds, strict=True))
    simulated = takes * job.production.script.raw["seconds"]
    print(f"A batch of {takes:,} falls")
    print(f"  on one core {alone:8.2f} s   {simulated / alone:.0f} times real time")
    print(f"  on two      {together:8.2f} s   {alone / together:.2f} times as fast as on one")
