"""What the shapes of answers are built from."""

import ast
import functools
import inspect
import itertools
import sys
from typing import Annotated, Any, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, create_model

from poseblend.commands.patches import without_defaults

Vector = Annotated[list[float], Field(min_length=3, max_length=3)]
Rotation = Annotated[list[float], Field(min_length=4, max_length=4)]


class Answer(BaseModel):
    """Later releases may add fields."""


def sometimes(description: str | None = None) -> Any:
    """A field that an answer may leave out."""
    return Field(None, description=description)


def _all_present(schema: dict[str, Any]) -> None:
    without_defaults(schema)
    schema["required"] = list(schema["properties"])
    schema.pop("additionalProperties", None)


# For a spec as it is answered, with every default filled in.
FILLED_IN = ConfigDict(json_schema_extra=_all_present)


class Page(Answer):
    next: str | None = Field(description="The `cursor` of the next page, or null on the last.")


class FullPose(Answer):
    position: Vector
    rotation: Rotation
    scale: Vector


def model_of(record: type, **changes: Any) -> Any:
    """The shape of one of the Python API's typed dicts. `changes` adds or replaces fields, and None leaves one out."""
    docs = {name: doc for base in reversed(record.__mro__) for name, doc in _field_docs(base).items()}
    fields = {name: (kind, Field(description=docs.get(name))) for name, kind in get_type_hints(record).items()}
    kept: dict[str, Any] = {name: field for name, field in (fields | changes).items() if field is not None}
    summary = (record.__doc__ or "").removesuffix(" It is a dict.")
    return create_model(record.__name__, __base__=Answer, __doc__=summary, **kept)


def _field_docs(record: type) -> dict[str, str]:
    if not record.__module__.startswith("poseblend."):
        return {}
    return {
        ast.unparse(field.target): ast.literal_eval(after.value)
        for field, after in itertools.pairwise(_classes(record.__module__)[record.__name__].body)
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr)
    }


@functools.cache
def _classes(module: str) -> dict[str, ast.ClassDef]:
    statements = ast.parse(inspect.getsource(sys.modules[module])).body
    return {each.name: each for each in statements if isinstance(each, ast.ClassDef)}
