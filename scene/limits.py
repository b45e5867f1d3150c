"""How large a file, a world and a request may be."""

import os

from pydantic import BaseModel, ConfigDict, Field

from poseblend.scene.errors import Invalid, LimitExceeded, quoted

MEGABYTE = 1 << 20
MOST_SPRING_BONES, MOST_SPRING_COLLIDERS = 2048, 256  # In one asset or actor.


class Limits(BaseModel):
    """Caps on the size of a file or a scene, for `load_asset`, `Snapshot.load` and `Scene`.

    Where none are given for a file, each is the variable of its name, such as `POSEBLEND_MAX_ASSET_KEYS`, or else
    its default. So is `max_overlaps` for a scene that has no limits. Each is also a setting of the server.
    """

    model_config = ConfigDict(extra="forbid")

    max_upload_bytes: int = Field(default=256 * MEGABYTE, gt=0, description="bytes in one file")
    max_unpacked_bytes: int = Field(default=1024 * MEGABYTE, gt=0, description="bytes that one file unpacks to")
    max_asset_nodes: int = Field(default=20_000, gt=0, description="nodes in one asset")
    max_asset_keys: int = Field(default=20_000_000, gt=0, description="animation keys in one asset")
    max_fbx_seconds: int = Field(default=25, gt=0, description="seconds of processor time to convert one FBX file")
    max_fbx_memory_bytes: int = Field(
        default=3072 * MEGABYTE, gt=0, description="bytes of memory to convert one FBX file"
    )
    max_nodes: int = Field(default=1_000_000, gt=0, description="nodes in one world")
    max_bodies: int = Field(default=20_000, gt=0, description="bodies in one world")
    max_ragdolls: int = Field(default=20_000, gt=0, description="ragdolls in one world")
    max_joints: int = Field(default=20_000, gt=0, description="joints in one world")
    max_overlaps: int = Field(default=20_000, gt=0, description="pairs of colliders that lie deep inside each other")
    max_depth: int = Field(default=1024, gt=0, description="levels in a hierarchy")

    def check(self, name: str, amount: float) -> None:
        """Raise `LimitExceeded` if `amount` is past the limit called `name`."""
        if amount > self._maximum(name):
            raise self.exceeded(name)

    def exceeded(self, name: str) -> LimitExceeded:
        """The error for passing the limit called `name`. It says how to raise that limit."""
        maximum = self._maximum(name)
        return LimitExceeded(
            "limit_exceeded",
            f"The limit is {maximum:,} {type(self).model_fields[name].description}, and this is past it. "
            f"Use less, or {self._how_to_raise(name)}.",
            limit=name,
            setting=_variable(name),
            maximum=maximum,
        )

    def _maximum(self, name: str) -> int:
        maximum: int = getattr(self, name)
        return maximum

    def _how_to_raise(self, name: str) -> str:
        if "env_prefix" in self.model_config:  # These are a server's settings.
            return f"raise the setting {name} ({_variable(name)})"
        return f"give a larger one with Limits({name}=...)"


class _EnvironmentLimits(Limits):
    """Reads its variables at each check, so that setting one works at any time."""

    def __repr__(self) -> str:
        return "DEFAULT_LIMITS"

    def _maximum(self, name: str) -> int:
        if not (text := os.environ.get(_variable(name))):
            return super()._maximum(name)
        try:
            maximum: int = getattr(Limits.model_validate({name: text}), name)
        except ValueError:
            message = f"{_variable(name)}: must be a whole number above 0 (got {quoted(text)}). Correct or unset it."
            raise Invalid("invalid_value", message) from None
        return maximum

    def _how_to_raise(self, name: str) -> str:
        return f"raise {name} by setting the environment variable {_variable(name)}"


def _variable(name: str) -> str:
    return f"POSEBLEND_{name.upper()}"


DEFAULT_LIMITS: Limits = _EnvironmentLimits()
# For what has already been accepted, and must still open after the real limits are lowered.
NO_LIMITS = Limits.model_construct(**dict.fromkeys(Limits.model_fields, 2**62))  # type: ignore[arg-type]
