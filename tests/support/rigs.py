"""The real files that tests read. They are not part of the project."""

import functools
import os
from pathlib import Path

import pytest

from poseblend import load_asset

ROOT = Path(__file__).resolve().parents[2]
FOLDER = Path(os.environ.get("POSEBLEND_RIGS", ROOT.parent / "shared" / "rigs"))

# File, and the options of an actor that plays it.
CHARACTERS = {
    "mannequin": ("mannequin", {"clip": "walk", "height": 1.75}),
    "cesium": ("CesiumMan.glb", {"clip": 0, "height": 1.75}),
    "figure": ("RiggedFigure.glb", {"clip": 0, "height": 1.75}),
    "knight": ("Knight.glb", {"clip": "Walking_A", "height": 1.75}),
    "library": ("AnimationLibrary_Godot_Standard.gltf", {"clip": "Walk_Loop", "height": 1.75}),
    "robot": ("RobotExpressive.glb", {"clip": "Walking", "height": 1.75}),
    "fox": ("Fox.glb", {"clip": "Walk", "height": 0.6}),
    "cmu": ("cmu_12_01_walk.bvh", {"clip": 0, "height": 1.75}),
    "dab": ("fair_dab.bvh", {"clip": 0, "height": 1.75}),
    "rokoko": ("rokoko_dance.bvh", {"clip": 0, "height": 1.75}),
}


def require(present, what):
    """Skip where something optional is absent, except in CI."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def rig_path(name):
    require((FOLDER / name).exists(), f"{name} in the folder that POSEBLEND_RIGS names")
    return FOLDER / name


@functools.cache
def rig(name):
    return load_asset(name if name == "mannequin" else rig_path(name))
