"""Which way a humanoid's head, neck and chest face, and how far each can turn to look."""

import math
from typing import NamedTuple

import numpy as np

from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.anatomy.posed_skeleton import unit
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.derived import per_asset
from poseblend.scene.maths.poses import ROTATION
from poseblend.scene.maths.quaternions import Quat, quat
from poseblend.scene.maths.vectors import Y_AXIS, Vec, vec

# Degrees to either side, up or down, and of tilt.
_HEAD, _NECK, _BACK = (75, 55, 30), (50, 40, 20), (40, 30, 20)


class Gaze(NamedTuple):
    forward: Vec  # This and `up` are along the bone's own axes.
    up: Vec
    ranges: Vec  # Radians of yaw, pitch and roll, to either side.
    neutral: Quat | None  # Its local rotation when it stands. None if the file does not hang it from the body.


def gaze_of(asset: Asset, bone: int) -> Gaze | None:
    """None but for the bones above a humanoid's hips, up to its head. `asset` has +Y up."""
    return _gazes(asset).get(bone)


@per_asset
def _gazes(asset: Asset) -> dict[int, Gaze]:
    figure = figure_of(asset)
    skeleton, roles, gazes = figure.skeleton, figure.roles, dict[int, Gaze]()
    top = next((roles[role] for role in ("head", "chest", "spine") if role in roles), -1)
    degrees = _NECK
    for bone in skeleton.tree.lineage(top):
        if bone == roles["hips"]:
            break
        degrees = _BACK if bone in (roles.get("chest"), roles.get("spine")) else degrees
        forward, up = unit(np.array([figure.forward, Y_AXIS]) @ np.linalg.pinv(skeleton.rest_matrices[bone, :3, :3]).T)
        ranges = [math.radians(each) for each in (_HEAD if bone == roles.get("head") else degrees)]
        is_carried = asset.tree.parents[bone] == skeleton.tree.parents[bone]
        neutral = quat(skeleton.local_rest[bone, ROTATION].tolist()) if is_carried else None
        gazes[bone] = Gaze(vec(forward.tolist()), vec(up.tolist()), vec(ranges), neutral)
    return gazes
