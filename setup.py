"""The source folders stand at the top of the repository, and are installed inside `poseblend`.

The links in `poseblend/` say the same to tools that run in a checkout. A build cannot rely on them, since Git on
Windows checks links out as text files.
"""

import os
import subprocess
import sys

from setuptools import find_packages, setup
from setuptools.command.build_py import build_py

FOLDERS = ("scene", "physics", "commands", "baking", "service")
DATA = ("web", "web.three")  # The JavaScript package, which the viewer imports.


class BuildWithKernels(build_py):
    """So that a first step need not wait for them. `make` compiles those of an editable install."""

    def run(self) -> None:
        super().run()
        if not self.editable_mode and os.environ.get("POSEBLEND_COMPILE") != "0":
            subprocess.run([sys.executable, "-B", "-m", "poseblend.physics.precompile"], cwd=self.build_lib, check=True)


setup(
    cmdclass={"build_py": BuildWithKernels},
    packages=[
        "poseblend",
        *(f"poseblend.{name}" for name in (*find_packages(include=[f"{top}*" for top in FOLDERS]), *DATA)),
    ],
    package_dir={"poseblend": "poseblend", **{f"poseblend.{top}": top for top in (*FOLDERS, "web")}},
)
