"""`poseblend batch`."""

import collections
import contextlib
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from poseblend.baking.batches.cluster import ClusterRunner
from poseblend.baking.batches.local import LocalRunner, usable_cores
from poseblend.baking.batches.results import Runner
from poseblend.baking.options import format_of
from poseblend.scene.errors import Invalid
from poseblend.service.cli.baking import CameraAt, End, Fps, OneActor, Seed, Start, Tolerance, direction_of, given
from poseblend.service.cli.common import reporting_errors, say
from poseblend.service.cli.progress import compile_if_first_run, progress_bar

if TYPE_CHECKING:
    from poseblend.baking.batches.job import Job

_INTERRUPTED, _MOST_FAILURES_SHOWN = 130, 3


def batch(
    scenario: Annotated[Path, typer.Argument(help="A scenario's .json, whose values may be ranges or choices.")],
    count: Annotated[int, typer.Option(min=1, max=10**7, help="How many takes.", metavar="N")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the takes and their manifest.")],
    seed: Seed = 0,
    workers: Annotated[
        int | None, typer.Option(min=1, max=1024, help="Processes. By default one for each core.", metavar="N")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(help="Run on this Dask cluster instead.", metavar="ADDRESS")] = None,
    formats: Annotated[
        list[str] | None,
        typer.Option(
            "--format",
            help="npz (the default), glb, gltf, vrma, bvh, png or gif. It can be repeated.",
            rich_help_panel="Output",
        ),
    ] = None,
    fps: Fps = None,
    start: Start = None,
    end: End = None,
    tolerance: Tolerance = None,
    camera: CameraAt = None,
    actor: OneActor = None,
) -> None:
    """Bake many takes of a scenario, each with values of its own. The same command resumes an unfinished batch."""
    with reporting_errors():
        if scheduler and workers:
            raise Invalid("invalid_value", "--workers is for this machine, and a cluster has its own. Leave it out.")
        kinds = [format_of(Path(f"take.{kind.strip('. ')}")) for each in formats or () for kind in each.split(",")]
        compile_if_first_run()
        from poseblend.baking.batches.folder import MANIFEST, BatchFolder
        from poseblend.baking.batches.job import Job
        from poseblend.baking.scenarios.runner import Production
        from poseblend.baking.scenarios.source import Script

        options = given(fps=fps, start=start, end=end, tolerance=tolerance, actor=actor, camera=direction_of(camera))
        job = Job(Production(Script.read(scenario), options, kinds), seed)
        for warning in job.production.warnings:
            say(f"warning: {warning}", err=True)
        if count > 1 and not job.parameters(0):
            say("warning: nothing in the scenario varies, so all its takes are the same.", err=True)
        folder, started = BatchFolder(output, job.identity()), time.monotonic()
        try:
            with folder.opened():
                missing = [number for number in range(count) if not folder.has(number)]
                if missing:
                    with contextlib.closing(_runner(job, workers, scheduler)) as runner, progress_bar("takes") as show:
                        show(count - len(missing), count)
                        for done, result in enumerate(runner.run(missing), count - len(missing) + 1):
                            folder.add(result)
                            show(done, count)
        except KeyboardInterrupt:
            say(f"Interrupted, with {len(folder.entries):,} of {count:,} takes. The same command resumes.", err=True)
            raise typer.Exit(_INTERRUPTED) from None
    entries = [folder.entries[number] for number in range(count)]
    _summarise(entries, count - len(missing), time.monotonic() - started)
    say(f"Wrote {output / MANIFEST}.")
    if any(entry["status"] == "failed" for entry in entries):
        raise typer.Exit(1)


def _runner(job: "Job", workers: int | None, scheduler: str | None) -> Runner:
    if scheduler is None:
        return LocalRunner(job, workers or usable_cores())
    runner = ClusterRunner(job, scheduler)
    if not runner.workers:
        say("The cluster has no workers yet. Waiting for one.", err=True)
    return runner


def _summarise(entries: list[dict[str, Any]], kept: int, seconds: float) -> None:
    failed = [entry for entry in entries if entry["status"] == "failed"]
    counts = {"baked": len(entries) - len(failed) - kept, "already there": kept, "failed": len(failed)}
    told = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    say(f"{len(entries):,} takes in {seconds:.1f} s: {told}.")
    fates = [fate for entry in entries if "outcome" in entry for fate in entry["outcome"]["actors"].values()]
    if states := collections.Counter(fate["state"].replace("_", " ") for fate in fates):
        say("Actors at the end: " + ", ".join(f"{count:,} {state}" for state, count in states.most_common()) + ".")
    for entry in failed[:_MOST_FAILURES_SHOWN]:
        say(f"Take {entry['take']} failed: {entry['error']['detail']}", err=True)
