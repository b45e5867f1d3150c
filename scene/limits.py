"""How large a file, a world and a request may be."""

from pydantic import BaseModel, Field

from poseblend.scene.errors import LimitExceeded

MEGABYTE = 1 << 20


class Limits(BaseModel):
    """Each field is also a setting of the server, under the same name."""

    max_upload_bytes: int = Field(256 * MEGABYTE, gt=0, description="bytes in one uploaded file")
    max_unpacked_bytes: int = Field(1024 * MEGABYTE, gt=0, description="bytes that one file unpacks to")
    max_asset_nodes: int = Field(20_000, gt=0, description="nodes in one asset")
    max_asset_keys: int = Field(20_000_000, gt=0, description="animation keys in one asset")
    max_nodes: int = Field(1_000_000, gt=0, description="nodes in one world")
    max_bodies: int = Field(20_000, gt=0, description="bodies in one world")
    max_ragdolls: int = Field(20_000, gt=0, description="ragdolls in one world")
    max_joints: int = Field(20_000, gt=0, description="joints in one world")
    max_depth: int = Field(1024, gt=0, description="levels in a hierarchy")

    def check(self, name: str, amount: float) -> None:
        """Raise if `amount` is past the limit called `name`."""
        if amount > getattr(self, name):
            raise self.exceeded(name)

    def exceeded(self, name: str) -> LimitExceeded:
        limit = getattr(self, name)
        setting = f"POSEBLEND_{name.upper()}"
        return LimitExceeded(
            "limit_exceeded",
            f"The limit is {limit:,} {type(self).model_fields[name].description}, and this is past it. "
            f"Use less, or raise the setting {name} ({setting}).",
            limit=name,
            setting=setting,
            maximum=limit,
        )


DEFAULT_LIMITS = Limits()
# For what has already been accepted, and must still open after the real limits are lowered.
NO_LIMITS = Limits.model_construct(**dict.fromkeys(Limits.model_fields, 2**62))  # type: ignore[arg-type]
