"""200 four-second falls to .npz, on one core and on two. Starting the workers is not counted."""

import contextlib
import statistics
import tempfile
import time
from pathlib import Path

from service.baking.folder import BatchFolder
from service.baking.job import Job
from service.baking.local import LocalRunner
from service.baking.production import Production
from service.baking.script import Script

SCENARIO = Path(__file__).resolve().parents[1] / "examples" / "scenarios" / "falls.json"
TAKES, ROUNDS = 200, 3


def seconds_for(job: Job, runner: LocalRunner) -> float:
    with tempfile.TemporaryDirectory() as path:
        folder, started = BatchFolder(Path(path), job.identity()), time.perf_counter()
        with folder.opened():
            for result in runner.run(range(TAKES)):
                folder.add(result)
        seconds = time.perf_counter() - started
    assert all(entry["outcome"]["actors"]["hero"]["state"] == "fallen" for entry in folder.entries.values())
    return seconds


def main() -> None:
    job = Job(Production(Script.read(SCENARIO)), seed=1)
    with contextlib.closing(LocalRunner(job, 1)) as one, contextlib.closing(LocalRunner(job, 2)) as two:
        for runner in (one, two):
            list(runner.run(range(8)))
        # They take turns, so that a busy moment falls on both alike.
        rounds = [(seconds_for(job, one), seconds_for(job, two)) for _ in range(ROUNDS)]
    alone, together = map(statistics.median, zip(*rounds, strict=True))
    simulated = TAKES * job.production.script.raw["seconds"]
    print(f"{TAKES} falls: {alone:.2f} s on one core, {together:.2f} s on two.")
    for title, ratio, least in (
        ("Faster than real time, on one core", simulated / alone, 5),
        ("Faster than real time, per core of two", simulated / together / 2, 5),
        ("Two cores against one", alone / together, 1.7),
    ):
        print(f"{title}: {ratio:.2f}, which {'reaches' if ratio >= least else 'MISSES'} {least}.")


if __name__ == "__main__":
    main()
