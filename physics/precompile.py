"""Compiling kernels ahead of time, shared between processes."""

import multiprocessing
import os
import shutil
from concurrent.futures import ProcessPoolExecutor

import poseblend.scene.network.quantising  # noqa: F401  # Only servers call its kernels.
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.kernel import compile_share
from poseblend.scene.kernel_cache import FULL, cache_folder, folder_with, installed_folder, keep

_MOST_PROCESSES = 4


def warm_up() -> None:
    """Compile every kernel now, or load it from the cache, so that no later step has to wait."""
    compile_share(0, 1)
    if not folder_with(FULL):
        keep(FULL, b"")


def compilers_needed() -> int:
    """How many processes should share the work of filling the cache."""
    return 0 if folder_with(FULL) or not cache_folder() else min(os.cpu_count() or 1, _MOST_PROCESSES)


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


def install_kernels() -> None:
    """Put them with the package, in place of those of any other build."""
    if not folder_with(FULL):
        fill_cache()
    if (folder := folder_with(FULL)) and folder != installed_folder():
        shutil.rmtree(installed_folder().parent, ignore_errors=True)
        shutil.copytree(folder, installed_folder())


if __name__ == "__main__":
    install_kernels()
