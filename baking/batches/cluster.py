"""Running takes on a Dask cluster. The scenario and its assets travel with the job, and the files come back."""

import functools
import itertools
import pickle
import secrets
import threading
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from typing import TYPE_CHECKING

from poseblend.baking.batches.results import WORKER_LOST, Result
from poseblend.scene.errors import Conflict, Invalid, quoted

if TYPE_CHECKING:
    from poseblend.baking.batches.job import Job

_CHUNK = 64  # Takes that are submitted together.
_CHUNKS_AHEAD, _TAKES_PER_THREAD = 2, 8  # Enough to keep workers busy, without results piling up in them.
_TRIES_ALONE = 2  # One death may be no fault of the take.
_one_at_a_time = threading.Lock()  # The solver is not safe in threads, and would gain nothing by them.


class ClusterRunner:
    def __init__(self, job: "Job", address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise Invalid("missing_extra", "--scheduler needs Dask: pip install 'poseblend[cluster]'.") from None
        self._job, self._distributed = job, distributed
        try:
            self._client = distributed.Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise Invalid(
                "scheduler_unreachable",
                f"Cannot reach a Dask scheduler at {quoted(address)} ({error}). Give its address as tcp://HOST:PORT.",
            ) from None
        # As a task and not as scattered data, so that the scheduler can make it again if its workers die.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            self._packed = self._client.submit(bytes, pickle.dumps(job), key=f"poseblend-job-{secrets.token_hex(8)}")

    @property
    def workers(self) -> int:
        return len(self._client.nthreads())

    def run(self, numbers: Sequence[int]) -> Iterator[Result]:
        # Dask blames a worker's death on every take that the worker held, so each of those is tried again alone.
        suspects: list[int] = []
        yield from self._run_together(numbers, suspects)
        for number in sorted(suspects):
            for _ in range(_TRIES_ALONE):
                guilty: list[int] = []
                yield from self._run_together([number], guilty)
                if not guilty:
                    break
            else:
                yield self._job.failed(number, *WORKER_LOST)

    def close(self) -> None:
        self._client.close()

    def _run_together(self, numbers: Sequence[int], lost: list[int]) -> Iterator[Result]:
        """Those whose workers kept dying have no result, and are appended to `lost`."""
        waiting, running, token = iter(numbers), dict[str, int](), secrets.token_hex(8)
        finished = self._distributed.as_completed(loop=self._client.loop, with_results=True, raise_errors=False)

        def top_up() -> None:
            most = _CHUNKS_AHEAD * _CHUNK + _TAKES_PER_THREAD * sum(self._client.nthreads().values())
            while len(running) < most and (chunk := list(itertools.islice(waiting, _CHUNK))):
                keys = [f"take-{token}-{number}" for number in chunk]
                running.update(zip(keys, chunk, strict=True))
                finished.update(self._client.map(_run, chunk, key=keys, packed=self._packed))

        try:
            top_up()
            for count, (future, result) in enumerate(finished, 1):
                number = running.pop(future.key)
                # A failure comes as a plain tuple: its type, its exception and its traceback.
                outcome = result[1] if type(result) is tuple else result
                if isinstance(outcome, Result):
                    yield outcome
                elif isinstance(outcome, self._distributed.KilledWorker):
                    lost.append(number)
                else:
                    raise _lost(outcome)
                future.release()
                if count % _CHUNK == 0:
                    top_up()
        except (OSError, CancelledError) as error:
            raise _lost(error) from None


def _lost(error: object) -> Conflict:
    return Conflict(
        "cluster_failed",
        f"The cluster cannot go on ({type(error).__name__}: {error}). Its scheduler must be running, and it and its "
        "workers need this release of poseblend. The same command resumes.",
    )


@functools.lru_cache(maxsize=2)
def _unpacked(packed: bytes) -> "Job":
    job: Job = pickle.loads(packed)
    return job


def _run(number: int, packed: bytes) -> Result:
    with _one_at_a_time:
        return _unpacked(packed).run(number)
