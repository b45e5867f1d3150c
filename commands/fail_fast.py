"""Checking large input so that a mistake costs no more than correct input would.

Pydantic reports every fault, at about a kilobyte each, and two bytes of JSON can hold one.
"""

import functools
import itertools
from collections.abc import Container
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import SchemaValidator, core_schema

_COLLECTIONS = ("list", "tuple", "dict", "set", "frozenset")
_NOT_SCHEMAS = ("default", "metadata", "serialization", "config")  # Keys of a schema.
_MOST_FIELDS = 100  # No model has as many.
_UNKNOWN_FIELDS_KEPT = 5


def fail_fast_validator(kind: Any) -> SchemaValidator:
    """It accepts what `kind` does, but stops at the first faulty item of every collection, however deep."""
    # By default each model's own validator would be used, in place of its changed schema.
    return SchemaValidator(_failing_fast(TypeAdapter(kind).core_schema), _use_prebuilt=False)


def _failing_fast(schema: Any) -> Any:
    if isinstance(schema, list | tuple):
        return type(schema)(map(_failing_fast, schema))
    if not isinstance(schema, dict):
        return schema
    kind = schema.get("type")
    kept = _NOT_SCHEMAS if isinstance(kind, str) else ()  # Without a type, it is a table of fields or choices.
    copy: Any = {key: each if key in kept else _failing_fast(each) for key, each in schema.items()}
    if kind in _COLLECTIONS:
        copy["fail_fast"] = True
    elif kind == "model-fields":
        return core_schema.no_info_before_validator_function(functools.partial(_few_unknown, copy["fields"]), copy)
    return copy


def _few_unknown(known: Container[str], fields: Any) -> Any:
    """Each unknown field is a fault too."""
    if not isinstance(fields, dict) or len(fields) <= _MOST_FIELDS:
        return fields
    unknown = itertools.islice((name for name in fields if name not in known), _UNKNOWN_FIELDS_KEPT)
    return {name: fields[name] for name in (*(name for name in fields if name in known), *unknown)}
