"""setuptools, but for one thing: building a wheel runs poseblend, to compile its kernels, and so needs all it needs."""

import os
import tomllib
from pathlib import Path

from setuptools.build_meta import *  # noqa: F403


def get_requires_for_build_wheel(config_settings: object = None) -> list[str]:
    if os.environ.get("POSEBLEND_COMPILE") == "0":
        return []
    return list(tomllib.loads(Path("pyproject.toml").read_text())["project"]["dependencies"])
