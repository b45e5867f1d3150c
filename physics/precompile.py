"""Compiling kernels ahead of time, shared between processes."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

from poseblend.physics.world import PhysicsWorld
from poseblend.scene.kernel import compile_share

_MOST_PROCESSES = 4


def warm_up() -> None:
    """Compile every kernel now, or load it from the cache, so that no later step has to wait."""
    compile_share(0, 1)


def warm_up_share(share: int, shares: int) -> None:
    """Compile one share of the kernels, then take the rest from the cache, where the other processes put theirs."""
    compile_share(share, shares)
    warm_up()
    with PhysicsWorld() as world:
        world.add_actor("mannequin", clip="walk", ragdoll={})


def fill_cache() -> None:
    """Compile on several cores."""
    count = min(os.cpu_count() or 1, _MOST_PROCESSES)
    with ProcessPoolExecutor(count, multiprocessing.get_context("spawn")) as processes:
        list(processes.map(warm_up_share, range(count), [count] * count))
