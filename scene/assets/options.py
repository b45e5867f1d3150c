"""What a user can tell a reader that a file does not say."""

from typing import Literal

from pydantic import Field

from poseblend.scene.values import Spec

UpAxis = Literal["x", "y", "z", "-x", "-y", "-z"]
"""The axis that is up in a file."""
PositionChannels = Literal["replace", "add"]
"""Whether BVH position channels replace a joint's OFFSET or add to it."""
Unit = Literal["m", "dm", "cm", "mm", "in", "ft"]
"""The unit of length of a file."""

METRES_IN: dict[Unit, float] = {"m": 1.0, "dm": 0.1, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
MANNEQUIN = "mannequin"
STANDARD_HEIGHT = 1.75


class AssetOptions(Spec):
    """Each is inferred from the figure when it is left out. glTF is Y-up and in metres."""

    up_axis: UpAxis | None = None
    unit: Unit | None = Field(None, description="Without it, a BVH figure stands 1.75 m.")
    position_channels: PositionChannels | None = Field(
        None, description="Whether BVH position channels replace a joint's OFFSET or add to it."
    )
