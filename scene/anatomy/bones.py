"""Finding the bone that a user means."""

import numpy as np

from poseblend.scene.assets.asset import Asset
from poseblend.scene.errors import Invalid, NotFound, quoted, unknown


def find_bone(asset: Asset, bone: int | str, roles: dict[str, int]) -> int:
    """The index of a bone that is given by index, else by role, else by name."""
    if isinstance(bone, int | np.integer):
        if not 0 <= bone < len(asset.names):
            raise NotFound("bone_not_found", f"There is no bone {bone}. The indices are 0 to {len(asset.names) - 1}.")
        return int(bone)
    if bone in roles:
        return roles[bone]
    named = [index for index, name in enumerate(asset.names) if name == bone]
    if not named:
        raise unknown("bone", bone, [*roles, *filter(None, asset.names)])
    joints = [index for index in named if index in asset.skeleton.joints] or named
    if len(joints) > 1:
        raise Invalid(
            "ambiguous_bone", f"Several bones are named {quoted(bone)}. Give one of these indices: {joints[:20]}."
        )
    return joints[0]
