"""What the benchmarks share."""

import time
from collections.abc import Callable

import numpy as np

Work = Callable[[], object]
Clock = Callable[[], float]


def samples(
    contenders: dict[str, Work], rounds: int, calls: int, clock: Clock = time.thread_time
) -> dict[str, list[float]]:
    """Seconds for each call, by default of processor time. The contenders take turns, so a busy moment falls on all."""
    found: dict[str, list[float]] = {name: [] for name in contenders}
    for work in contenders.values():
        work()  # The first call loads kernels and builds solvers.
    for _ in range(rounds):
        for name, work in contenders.items():
            for _ in range(calls):
                started = clock()
                work()
                found[name].append(clock() - started)
    return found


def medians(contenders: dict[str, Work], rounds: int, calls: int, clock: Clock = time.thread_time) -> dict[str, float]:
    return {name: float(np.median(values)) for name, values in samples(contenders, rounds, calls, clock).items()}


def report(title: str, seconds: dict[str, float], notes: dict[str, str] | None = None) -> None:
    """The first contender is poseblend, and each of the others is compared with it."""
    print(title)
    ours = next(iter(seconds.values()))
    for place, (name, value) in enumerate(seconds.items()):
        faster = f"poseblend is {value / ours:.2f} times as fast"
        ratio = "" if not place else faster if ours < value else f"poseblend costs {ours / value:.2f} times as much"
        print(f"  {name:32}{value * 1e3:10.3f} ms   {(notes or {}).get(name, ''):28}{ratio}".rstrip(), flush=True)


def missing(peer: str, remedy: str) -> None:
    print(f"  ({peer} is left out: {remedy})")
