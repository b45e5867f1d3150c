"""Limits for what has already been accepted, and must still open after the real ones are lowered."""

from scene.limits import Limits

NO_LIMITS = Limits.model_construct(**dict.fromkeys(Limits.model_fields, 2**62))  # type: ignore[arg-type]
