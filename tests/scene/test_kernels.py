"""Compiled kernels are kept by name, and load in another process from wherever they are put."""

import ast
import shutil
import subprocess
import sys

import poseblend.physics.world  # noqa: F401
from poseblend.scene import kernel
from poseblend.scene.kernel_cache import kernel_sources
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


def files_of_constants(source):
    """The files whose constants this one's kernels, helpers, records and own constants are made with."""
    body, compiled = ast.parse(source).body, {"kernel", "inline", "always_inline", "out_of_line"}
    functions = [each for each in body if compiled & set(map(ast.unparse, getattr(each, "decorator_list", ())))]
    code = [line for each in functions for line in each.body] + [each for each in body if isinstance(each, ast.Assign)]
    used = {node.id for line in code for node in ast.walk(line) if isinstance(node, ast.Name) and node.id.isupper()}
    return {
        each.module.removeprefix("poseblend.").replace(".", "/") + ".py"
        for each in body
        if isinstance(each, ast.ImportFrom) and each.module.startswith("poseblend.")
        if any((name.asname or name.name) in used for name in each.names)
    }


def test_no_constant_can_change_and_leave_its_kernels_stale():
    sources = kernel_sources()
    needed = set().union(*map(files_of_constants, sources.values()))
    assert "scene/assets/options.py" in needed
    assert needed - sources.keys() == set(), "Add these to _WITH_CONSTANTS in scene/kernel_cache.py."


def test_a_cache_that_is_moved_still_spares_compiling(tmp_path):
    def run(cache):
        environment = {"POSEBLEND_CACHE": str(tmp_path / cache), "PYTHONPATH": str(ROOT)}
        return subprocess.check_output([sys.executable, "-c", MODULE], env=environment, text=True).split()

    assert run("first") == ["3.5", "1"]
    shutil.move(tmp_path / "first", tmp_path / "second")
    assert run("second") == ["3.5", "0"]


REFUSALS = """
locked = np.ones(2)
locked.flags.writeable = False
wrong = [np.ones(4)[::2], np.ones((2, 2)), np.ones((1,) * 20), locked, [1.0, 2.0], None]
for values in wrong + [np.ones(2, kind) for kind in ("i8", "f4", ">f8")]:
    try:
        print(total(values))
    except TypeError as error:
        print(error)
print(total(np.arange(4.0)[2:]))
"""


def test_a_kernel_refuses_an_array_that_it_would_misread(tmp_path):
    environment = {"POSEBLEND_CACHE": str(tmp_path), "PYTHONPATH": str(ROOT)}
    lines = subprocess.check_output([sys.executable, "-c", MODULE + REFUSALS], env=environment, text=True).splitlines()
    assert lines[1:] == ["A kernel takes a writeable 1D array of float64, with no gaps."] * 9 + ["5.0"]
