"""How a take is written."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from poseblend.scene.errors import Invalid, quoted
from poseblend.scene.values import Direction, Name, Spec

Format = Literal["glb", "gltf", "vrma", "bvh", "npz", "png", "gif"]
"""A format that a take can be written in."""
_BY_SUFFIX: dict[str, Format] = {
    ".glb": "glb", ".gltf": "gltf", ".vrma": "vrma", ".bvh": "bvh", ".npz": "npz", ".png": "png", ".gif": "gif"
}  # fmt: skip


class TakeOptions(Spec):
    actor: Name | None = Field(None, description="Write this actor alone.")
    fps: float | None = Field(None, ge=0.1, le=1000, description="Frames a second. By default one for each step.")
    start: float = Field(0.0, ge=0, description="Leave out what is before this many seconds.")
    end: float | None = Field(None, ge=0, description="Leave out what is after this many seconds.")
    tolerance: float | None = Field(
        None, ge=1e-5, le=1, description="For glTF: drop keys, moving nothing by more than this many metres."
    )
    name: Name = Field("baked", description="For glTF: the animation's name.")

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.end is not None and self.end < self.start:
            raise ValueError("end must not come before start")
        return self


class FileOptions(TakeOptions):
    camera: Direction | None = Field(
        None, description="For previews: from the action toward the camera. By default a side that is in clear view."
    )


def format_of(path: Path) -> Format:
    if path.suffix.lower() == ".vrm":
        raise Invalid("unknown_format", "VRM programs take motion from a .vrma. End the name in that, or in .glb.")
    if path.suffix.lower() not in _BY_SUFFIX:
        raise Invalid(
            "unknown_format", f"Cannot tell what to write to {quoted(path.name)}. End it in {', '.join(_BY_SUFFIX)}."
        )
    return _BY_SUFFIX[path.suffix.lower()]
