"""Random humanoids are read with their names and without, and those that get every role right are counted."""

import sys
import time

import numpy as np

from benchmarks.humanoids.files import Sample, humanoid
from poseblend import Asset, load_asset
from poseblend.scene.anatomy.figure import figure_of

_COUNT = 500


def wrong_roles(sample: Sample, asset: Asset) -> list[str]:
    found = figure_of(asset).roles
    return [role for role in {**sample.roles, **found} if found.get(role) not in sample.roles.get(role, ())]


def main(scale: float, first_seed: int = 0) -> None:
    seeds = range(first_seed, first_seed + max(round(_COUNT * scale), 1))
    for is_named in (True, False):
        misread, seconds = [], []
        for seed in seeds:
            sample = humanoid(seed, is_named)
            asset = load_asset(sample.data)
            started = time.process_time()
            if wrong_roles(sample, asset):
                misread.append(seed)
            seconds.append(time.process_time() - started)
        print(
            f"{'named' if is_named else 'names stripped'}: all roles right in {len(seeds) - len(misread)} of "
            f"{len(seeds)}, in a median of {np.median(seconds) * 1e3:.0f} ms. Misread seeds: {misread or 'none'}"
        )


if __name__ == "__main__":
    main(1.0, *map(int, sys.argv[1:2]))
