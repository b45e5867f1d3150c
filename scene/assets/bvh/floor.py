"""Where the floor of a capture is. Those that are made from video often have the camera, or the hips, at zero."""

import numpy as np

from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.assets.asset import Asset, axis_vector
from poseblend.scene.kernel import Array

_SAMPLES = 120
# As shares of the figure's height.
_SUNK = 0.03
_FLOATING = 0.12  # Ankles with no toes below them stand at half of this.
_CONTACT_PERCENTILE = 10  # Of the lowest point over time. The frames below it are noise.


def find_floor(asset: Asset, has_legs: bool) -> tuple[float, tuple[str, ...]]:
    """Its height along the up axis, in the file's units, and what to tell the user. A sunk figure alone moves it."""
    height = figure_of(asset).height
    if not asset.clips or not height:
        return 0.0, ()
    heights = _heights(asset)
    lowest = heights.min(axis=1)
    # A hand or a face has no feet to stand on, and a single pose from a library need not be placed on them.
    judged = heights if not has_legs else lowest if asset.clips[0].duration else heights[:, 0]
    if judged.max() < -_SUNK * height:
        floor = float(f"{np.percentile(lowest, _CONTACT_PERCENTILE):.6g}")
        return floor, (
            f"The capture is under the floor throughout, so it is lifted onto it, by {-floor:.4g} of the file's units "
            f"({-floor / height:.0%} of its height). To leave it there, give floor=0.",
        )
    if has_legs and asset.clips[0].duration and lowest.min() > _FLOATING * height:
        return 0.0, (
            f"The capture floats above the floor throughout, by {lowest.min() / height:.0%} of its height or more. "
            f"To set it down, give floor={np.percentile(lowest, _CONTACT_PERCENTILE):.4g}.",
        )
    return 0.0, ()


def _heights(asset: Asset) -> Array:
    """(samples, points), of the joints and the End Sites from the hips down. A root above them stays at zero."""
    clip, up, tips = asset.clips[0], axis_vector(asset.up_axis), asset.skeleton.tips
    body = asset.tree.subtree(figure_of(asset).roles["hips"])
    ends = [node for node in body if node in tips]
    offsets = np.reshape([(*tips[node], 1.0) for node in ends], (-1, 4))
    # The first frame is left out, since it is often a T-pose at the origin.
    times = np.unique(np.linspace(min(clip.frame_time or 0.0, clip.duration), clip.duration, _SAMPLES))
    rows = np.array([up @ asset.tree.matrices(clip.sample(time))[:, :3] for time in times])
    return np.hstack([rows[:, body, 3], np.einsum("tnj,nj->tn", rows[:, ends], offsets)])
