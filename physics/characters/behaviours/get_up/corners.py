"""The corners of a humanoid's shoes and of what it holds. They stick out of its capsules, and would go into a stair."""

import functools
import itertools

import numpy as np

from poseblend.physics.characters.behaviours.get_up.records import CORNERS, MOST_CORNERED
from poseblend.physics.characters.building.draft import bone_axes
from poseblend.physics.characters.tables import Built
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.anatomy.roles import SIDES
from poseblend.scene.assets.asset import Asset
from poseblend.scene.kernel import Array
from poseblend.scene.retargeting.physique import physique_of

# In a box around a shoe: toward its four upper corners, and all round the rim of its sole.
_RIM = [(np.sin(angle), -0.45, np.cos(angle)) for angle in np.radians(np.arange(0, 360, 30))]
_WAYS = np.array([*itertools.product((-1.0, 1.0), (1.0,), (-1.0, 1.0)), *_RIM])


@functools.lru_cache(maxsize=32)
def corners_of(asset: Asset, built: Built) -> Array:
    found, bones = np.zeros(MOST_CORNERED, CORNERS), [body.bone for body in built.spec.bodies or ()]
    for own, (bone, points) in zip(found, _outlines(asset).items(), strict=False):
        if bone in bones:
            corners = points[(points / np.maximum(np.ptp(points, axis=0), 1e-30) @ _WAYS.T).argmax(axis=0)]
            to_limb = physique_of(asset).rig.alignment[bone] @ bone_axes(figure_of(asset).skeleton, bone)
            own["limb"], own["points"] = bones.index(bone), corners @ to_limb * built.scale
    return found


def _outlines(asset: Asset) -> dict[int, Array]:
    """Of each foot with its toes, and of what each hand holds, in the T-pose."""
    if not figure_of(asset).humanoid:
        return {}
    physique = physique_of(asset)
    feet = [parts for side in SIDES if (parts := physique.parts(side, "foot", "toes"))]
    return physique.held | {
        parts[0]: np.vstack([physique.outline(bone) + physique.rig.offset(parts[0], bone) for bone in parts])
        for parts in feet
    }
