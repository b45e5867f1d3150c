"""Bodies in which a field that is left out keeps its value.

Their schemas publish no defaults. A generated client would send those, and so undo what the user had set.
"""

import functools
from typing import Annotated, Any, get_args

from pydantic import BeforeValidator, ConfigDict, Field, create_model

from poseblend.scene.values import Spec


def without_defaults(schema: dict[str, Any]) -> None:
    for field in schema["properties"].values():
        field.pop("default", None)


KEEPS_WHAT_IS_LEFT_OUT = ConfigDict(json_schema_extra=without_defaults)


class Patch(Spec):
    """A JSON merge patch: what is left out stays, and null removes a part or resets a value."""

    model_config = KEEPS_WHAT_IS_LEFT_OUT


def part_of(spec: type[Spec]) -> BeforeValidator:
    """Describes a dict as some fields of `spec`. It is checked once it has been merged."""
    return BeforeValidator(lambda fields: fields, json_schema_input_type=_patch_of(spec))


@functools.cache
def _patch_of(spec: type[Spec]) -> type[Spec]:
    fields: dict[str, Any] = {}
    for name, field in spec.model_fields.items():
        kind: Any = Annotated[field.annotation, *field.metadata] if field.metadata else field.annotation
        match get_args(field.annotation):
            case (type() as part, nothing) if issubclass(part, Spec) and nothing is type(None):
                kind = _patch_of(part)
        fields[name] = kind | None, Field(None, description=field.description)
    return create_model(f"{spec.__name__.removesuffix('Spec')}Patch", __base__=Patch, __doc__=Patch.__doc__, **fields)
