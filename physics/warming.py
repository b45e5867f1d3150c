"""Compiling ahead of time, shared between processes. `python -m physics.warming` fills the cache."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

from physics.world import PhysicsWorld
from scene.kernel import compile_share, warm_up


def warm_up_share(share: int, shares: int) -> None:
    """Compile one share of the kernels, then take the rest from the cache, where the other processes put theirs."""
    compile_share(share, shares)
    warm_up()
    with PhysicsWorld() as world:
        world.add_actor("mannequin", clip="walk", ragdoll={})


if __name__ == "__main__":
    count = min(os.cpu_count() or 1, 4)
    with ProcessPoolExecutor(count, multiprocessing.get_context("spawn")) as processes:
        list(processes.map(warm_up_share, range(count), [count] * count))
