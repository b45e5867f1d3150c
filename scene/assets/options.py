"""What a user can tell a reader that a file does not say."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from poseblend.scene.anatomy.roles import Role
from poseblend.scene.errors import Invalid, quoted
from poseblend.scene.text import check_encoding
from poseblend.scene.values import LARGEST, Index, Name, Spec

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
STANDARD_HEIGHT, STANDARD_MASS = 1.75, 70.0  # Of a person, in metres and kilograms.
_ONLY_FOR = {"position_channels": "BVH", "floor": "BVH", "scene": "glTF", "ignore_extensions": "glTF"}


def _in_order(roles: dict[Role, int | str | None]) -> dict[Role, int | str | None] | None:
    """An asset's id is a hash of its options, and their order must not change it."""
    return dict(sorted(roles.items())) or None


class FileOptions(Spec):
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


class AssetOptions(FileOptions):
    """How to read a file, and its skeleton."""

    roles: Annotated[dict[Role, Index | Name | None], AfterValidator(_in_order)] | None = Field(
        None, description="A bone's name or index for any role that is found wrongly, or null to leave the role out."
    )


def roles_from_text(entries: Iterable[str]) -> dict[str, str | None] | None:
    """From flags or a query, where each is `ROLE=BONE`, or `ROLE=` for none."""
    roles: dict[str, str | None] = {}
    for entry in entries:
        role, equals, bone = entry.partition("=")
        if not equals:
            raise Invalid("invalid_roles", f"Give a role as ROLE=BONE, such as head=Skull (got {quoted(entry)}).")
        if roles.setdefault(role, bone or None) != (bone or None):
            raise Invalid("invalid_roles", f"The role {quoted(role)} is given twice. Give it one bone.")
    return roles or None
