"""Running takes in processes on this machine.

Each worker has a pipe of its own. The standard pool shares one, so there a worker that dies takes the others' work
with it, and can leave the pool waiting for half a message.
"""

import collections
import contextlib
import gc
import multiprocessing
import os
import pickle
import signal
from collections.abc import Iterator, Sequence
from multiprocessing.connection import Connection, wait
from typing import TYPE_CHECKING

from poseblend.baking.batches.results import WORKER_LOST, Result
from poseblend.scene.errors import Conflict

if TYPE_CHECKING:
    from poseblend.baking.batches.job import Job

_MOST_TRIES = 3
_MOST_LOST_IN_A_ROW = 4  # Takes. After that many, the fault is not theirs.
_AHEAD = 2  # Takes that a worker holds, so that it never waits for its next.


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Worker:
    def __init__(self, job: bytes) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=(theirs,), daemon=True)
        self.numbers: collections.deque[int] = collections.deque()
        self._unsent: bytes | None = job
        # Ctrl-C is for the batch to handle, and a worker inherits this from its very start.
        with _interrupts_ignored():
            self.process.start()
        theirs.close()

    def give(self, number: int) -> None:
        self.numbers.append(number)
        with contextlib.suppress(OSError):  # If it is dead, reading from it will say so.
            if self._unsent:
                self.pipe.send_bytes(self._unsent)
            self._unsent = None
            self.pipe.send(number)

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class LocalRunner:
    def __init__(self, job: "Job", workers: int) -> None:
        self._job, self._packed, self._most = job, pickle.dumps(job), workers
        self._workers: list[_Worker] = []

    def run(self, numbers: Sequence[int]) -> Iterator[Result]:
        waiting, tries, lost_in_a_row = collections.deque(numbers), collections.Counter[int](), 0
        while waiting or any(worker.numbers for worker in self._workers):
            self._hand_out(waiting)
            ready = wait([worker.pipe for worker in self._workers])
            for worker in [worker for worker in self._workers if worker.pipe in ready]:
                try:
                    result = worker.pipe.recv()
                except (EOFError, OSError):
                    self._workers.remove(worker)
                    worker.stop()
                    tries.update(list(worker.numbers)[:1])
                    if worker.numbers and tries[worker.numbers[0]] == _MOST_TRIES:
                        lost_in_a_row += 1
                        yield self._job.failed(worker.numbers.popleft(), *WORKER_LOST)
                    waiting.extendleft(reversed(worker.numbers))
                else:
                    lost_in_a_row = 0
                    worker.numbers.popleft()
                    yield result
            if lost_in_a_row >= _MOST_LOST_IN_A_ROW:
                raise Conflict(
                    "worker_lost",
                    "The workers keep dying. If memory is short, use fewer with --workers. The same command resumes.",
                )

    def close(self) -> None:
        while self._workers:
            self._workers.pop().stop()

    def _hand_out(self, waiting: collections.deque[int]) -> None:
        for _ in range(min(self._most - len(self._workers), len(waiting))):
            self._workers.append(_Worker(self._packed))
        for held in range(_AHEAD):
            for worker in self._workers:
                # The last few go to whoever is free first.
                if len(worker.numbers) == held and len(waiting) > held * len(self._workers):
                    worker.give(waiting.popleft())


@contextlib.contextmanager
def _interrupts_ignored() -> Iterator[None]:
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


def _work(pipe: Connection) -> None:
    with contextlib.suppress(EOFError, OSError):  # The batch is over, or was killed.
        job: Job = pickle.loads(pipe.recv_bytes())
        gc.freeze()  # Numba's many objects would make every full collection slow.
        while True:
            pipe.send(job.run(pipe.recv()))
