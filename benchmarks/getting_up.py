"""Seeded falls of each humanoid, and how well it gets up from them."""

import numpy as np

from tests.support.getting_up import fall_and_get_up
from tests.support.retargeting import HUMANOIDS
from tests.support.rigs import rig

LIMITS = {"off support": 0.2, "pop": 0.02, "under the floor": 0.03}  # Metres.


def main(scale: float) -> None:
    count = max(round(20 * scale), 1)
    print(f"{count} falls each, at 1.75 m: the median and the worst in cm, and how many are past the limit")
    print(f"  {'':40}" + "".join(f"{name:>20}" for name in LIMITS))
    for name in HUMANOIDS:
        found = np.array(
            [fall_and_get_up(rig(name), seed, clip="idle", clip_from="mannequin")[:3] for seed in range(count)]
        )
        cells = [
            f"{100 * np.median(values):8.1f}{100 * values.max():7.1f}{(values > limit).sum():5}"
            for values, limit in zip(found.T, LIMITS.values(), strict=True)
        ]
        print(f"  {name:40}{''.join(cells)}", flush=True)
