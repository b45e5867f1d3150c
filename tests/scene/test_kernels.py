"""Compiled kernels are kept by name, and load in another process from wherever they are put."""

import shutil
import subprocess
import sys

import poseblend.physics.world  # noqa: F401
from poseblend.scene import kernel
from tests.support.rigs import ROOT

MODULE = """
import numpy as np
from poseblend.scene.kernel import Floats, kernel

@kernel
def total(values: Floats) -> float:
    return values[0] + values[1]

print(total(np.array([1.5, 2.0])), total.compile().stats.cache_misses.total())
"""


def test_no_two_kernels_share_a_name():
    names = [(each.__module__, each.__name__) for each in kernel._kernels]
    assert len(set(names)) == len(names) > 100


def test_a_cache_that_is_moved_still_spares_compiling(tmp_path):
    def run(cache):
        environment = {"POSEBLEND_CACHE": str(tmp_path / cache), "PYTHONPATH": str(ROOT)}
        return subprocess.check_output([sys.executable, "-c", MODULE], env=environment, text=True).split()

    assert run("first") == ["3.5", "1"]
    shutil.move(tmp_path / "first", tmp_path / "second")
    assert run("second") == ["3.5", "0"]
