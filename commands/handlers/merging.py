"""JSON merge patches of specs."""

from typing import Any

from poseblend.scene.errors import Invalid, quoted


def merged(spec: Any, patch: dict[str, Any]) -> dict[str, Any]:
    """The fields that a merge patch changes, with their new values."""
    changes = {}
    for name, value in patch.items():
        field = type(spec).model_fields.get(name)
        if field is None:
            raise Invalid(
                "invalid_value",
                f"There is no field {quoted(name)} here. There are: {', '.join(type(spec).model_fields)}.",
            )
        if isinstance(value, dict):
            old = getattr(spec, name)
            value = {
                key: each
                for key, each in {**(vars(old) if hasattr(old, "model_dump") else {}), **value}.items()
                if each is not None
            }
        changes[name] = field.default if value is None and not field.is_required() else value
    return changes
