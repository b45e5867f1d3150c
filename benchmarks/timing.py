"""What the benchmarks share."""

import statistics
import time
from collections.abc import Callable


def medians(contenders: dict[str, Callable[[], object]], rounds: int, calls: int) -> dict[str, float]:
    """Seconds per call. They take turns, so that a busy moment falls on all alike."""
    samples: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, work in contenders.items():
            for _ in range(calls):
                started = time.perf_counter()
                work()
                samples[name].append(time.perf_counter() - started)
    return {name: statistics.median(values) for name, values in samples.items()}


def report(title: str, seconds: dict[str, float], most: float) -> None:
    """The first is poseblend, and the second what it is measured against."""
    ours, theirs = list(seconds.values())[:2]
    times = ", ".join(f"{name} {value * 1e3:.3f} ms" for name, value in seconds.items())
    print(
        f"{title}: {times}. Ratio {ours / theirs:.2f}, "
        f"which {'is within' if ours <= most * theirs else 'MISSES'} {most}."
    )
