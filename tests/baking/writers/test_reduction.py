"""Dropping keys from a take that is too long to be reduced at once."""

import numpy as np

from poseblend.baking.writers.gltf.reduction import keys_to_keep
from poseblend.scene.assets.tree import Tree
from poseblend.scene.maths.poses import REST_VALUES


def test_a_long_take_stays_within_its_tolerance_throughout():
    frames = np.arange(5000)
    local = np.tile(REST_VALUES, (len(frames), 1, 1))
    local[:, 0, 0] = path = np.sin(frames / 100)
    kept = keys_to_keep(Tree([-1]), local, np.ones(1), 0.001)[:, 0, 0]
    assert kept[0] and kept[-1] and kept.sum() < 1000
    assert np.abs(np.interp(frames, frames[kept], path[kept]) - path).max() <= 0.001
