"""Compiling kernels ahead of time, shared between processes."""

import contextlib
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

from poseblend.physics.world import PhysicsWorld
from poseblend.scene.kernel import cache_folder, compile_share

_MOST_PROCESSES = 4
_FULL = "full"  # A file in the cache, once that has every kernel.


def warm_up() -> None:
    """Compile every kernel now, or load it from the cache, so that no later step has to wait."""
    compile_share(0, 1)
    if folder := cache_folder():
        with contextlib.suppress(OSError):
            (folder / _FULL).touch()


def compilers_needed() -> int:
    """How many processes should share the work of filling the cache."""
    folder = cache_folder()
    return 0 if folder is None or (folder / _FULL).exists() else min(os.cpu_count() or 1, _MOST_PROCESSES)


def warm_up_share(share: int, shares: int) -> None:
    """Compile one share of the kernels, then take the rest from the cache, where the other processes put theirs."""
    compile_share(share, shares)
    warm_up()
    with PhysicsWorld() as world:
        world.add_actor("mannequin", clip="walk", ragdoll={})


def fill_cache() -> None:
    """Compile on several cores."""
    count = max(compilers_needed(), 1)
    with ProcessPoolExecutor(count, multiprocessing.get_context("spawn")) as processes:
        list(processes.map(warm_up_share, range(count), [count] * count))
