"""What a user can tell a reader that a file does not say."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from poseblend.scene.errors import Invalid
from poseblend.scene.text import check_encoding
from poseblend.scene.values import LARGEST, Spec

UpAxis = Literal["x", "y", "z", "-x", "-y", "-z"]
"""The axis that is up in a file."""
PositionChannels = Literal["replace", "add"]
"""Whether BVH position channels replace a joint's OFFSET or add to it."""
Unit = Literal["m", "dm", "cm", "mm", "in", "ft"]
"""The unit of length of a file."""
SceneChoice = Annotated[int, Field(ge=0)] | Literal["all"]
"""Which scene of a glTF file counts."""

METRES_IN: dict[Unit, float] = {"m": 1.0, "dm": 0.1, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
MANNEQUIN = "mannequin"
STANDARD_HEIGHT = 1.75
_ONLY_FOR = {"position_channels": "BVH", "floor": "BVH", "scene": "glTF", "ignore_extensions": "glTF"}


class AssetOptions(Spec):
    """Each is inferred from the figure when it is left out. glTF is Y-up and in metres."""

    up_axis: UpAxis | None = None
    unit: Unit | None = Field(None, description="Without it, a BVH figure stands 1.75 m.")
    position_channels: PositionChannels | None = Field(
        None, description="Whether BVH position channels replace a joint's OFFSET or add to it."
    )
    floor: float | None = Field(
        None, ge=-LARGEST, le=LARGEST, description="Where a BVH file's floor is on its up axis, in its own units."
    )
    encoding: Annotated[str, AfterValidator(check_encoding)] | None = Field(
        None, description="Of the file's text, such as shift_jis or gbk."
    )
    scene: SceneChoice | None = Field(None, description="By default, the one that the glTF file displays.")
    ignore_extensions: tuple[str, ...] | None = Field(
        None, max_length=64, description="glTF extensions to read the file without."
    )

    def check_format(self, format: str) -> None:
        """Refuse an option that is for another format."""
        for name, own in _ONLY_FOR.items():
            if own != format and getattr(self, name) not in (None, ()):
                raise Invalid("invalid_value", f"{name} is for {own} files, and this is {format}. Leave it out.")
