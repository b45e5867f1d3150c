"""Steered characters that come to stairs at many speeds and points of a stride, and go up or down them."""

import numpy as np

from benchmarks.getting_up import STEERED, heading, report
from tests.support.walking import over_the_stairs

PACES = {"walking": (0.6, 1.7), "running": (2.0, 5.0)}  # m/s.


def main(scale: float) -> None:
    count = max(round(12 * scale), 1)
    print(f"{count} flights each way, at 1.75 m: the median and the worst in cm, and how many are past the limit")
    heading(STEERED)
    for name in ("mannequin", "library", "godette_vrm0.vrm", "knight"):
        for pace, speeds in PACES.items():
            random, found = np.random.default_rng(0), []
            for is_down in (False, True) * count:
                watch = over_the_stairs(name, is_down, random.uniform(*speeds), random.uniform(2, 6))[0]
                found.append((watch.pops().max(), watch.depths().max(), max(watch.slides())[0]))
            report(f"{name}, {pace}", STEERED, found)
