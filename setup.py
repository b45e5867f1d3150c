"""The source folders stand at the top of the repository, and are installed inside `poseblend`.

The links in `poseblend/` say the same to tools that run in a checkout. A build cannot rely on them, since Git on
Windows checks links out as text files.
"""

from setuptools import find_packages, setup

FOLDERS = ("scene", "physics", "commands", "baking", "service")
DATA = ("web", "web.three")  # The JavaScript package, which the viewer imports.

setup(
    packages=[
        "poseblend",
        *(f"poseblend.{name}" for name in (*find_packages(include=[f"{top}*" for top in FOLDERS]), *DATA)),
    ],
    package_dir={"poseblend": "poseblend", **{f"poseblend.{top}": top for top in (*FOLDERS, "web")}},
)
