"""What the public API accepts as arguments, and how it treats keywords."""

import difflib
import functools
import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from types import EllipsisType
from typing import Any, ParamSpec, TypeAlias, TypeVar

import numpy as np
from pydantic import BaseModel

from poseblend.scene.errors import Invalid

P = ParamSpec("P")
R = TypeVar("R")

VectorLike: TypeAlias = Sequence[float] | np.ndarray[Any, Any]
"""Three numbers, `[x, y, z]`: a tuple, a list, an array or a live vector."""

RotationLike: TypeAlias = Sequence[float] | np.ndarray[Any, Any]
"""A quaternion, `[x, y, z, w]`: a tuple, a list, an array or a live quaternion. It is normalised for you."""

MatrixLike: TypeAlias = Sequence[VectorLike] | np.ndarray[Any, Any]
"""A 4 × 4 matrix, as rows. The translation is the last column."""

SpecDict: TypeAlias = dict[str, Any]
"""A dict in place of a spec, with the fields that the spec has over HTTP."""

FilePath: TypeAlias = str | os.PathLike[str]
"""The path of a file."""

Unset: TypeAlias = EllipsisType
"""The type of `...`, the default of an argument that is left out where None has a meaning of its own."""


def given(**arguments: object) -> dict[str, Any]:
    """The arguments that were not left out."""
    return {name: value for name, value in arguments.items() if value is not ...}


def given_fields(spec: type[BaseModel], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """From a call's `locals()`, the fields of `spec` that were not left out. They are changes to what is there."""
    return {name: arguments[name] for name, _ in _defaults(spec) if arguments[name] is not ...}


def spec_fields(spec: type[BaseModel], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """From a call's `locals()`, the fields for a new `spec`. Its defaults are left out, since they need no check."""
    return {name: arguments[name] for name, default in _defaults(spec) if arguments[name] is not default}


@functools.cache
def _defaults(spec: type[BaseModel]) -> tuple[tuple[str, object], ...]:
    return tuple((name, field.default) for name, field in spec.model_fields.items())


def explains_keywords(advice: Mapping[str, str]) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """As `checks_keywords`, with advice of its own for some keywords that people try."""
    return lambda function: checks_keywords(function, advice)


def checks_keywords(function: Callable[P, R], advice: Mapping[str, str] | None = None) -> Callable[P, R]:
    """Make a misspelt keyword `Invalid`, as a misspelt field of a spec is, and say which keywords there are."""
    names = [name for name in inspect.signature(function).parameters if name != "self"]

    @functools.wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return function(*args, **kwargs)
        except TypeError:
            wrong = next((name for name in kwargs if name not in names), None)
            if wrong is None:
                raise
        if advice and wrong in advice:
            raise Invalid("invalid_value", advice[wrong])
        nearest = difflib.get_close_matches(wrong, names, n=1)
        hint = f"Did you mean {nearest[0]}?" if nearest else f"It takes {', '.join(names)}."
        called = function.__qualname__.removesuffix(".__init__")
        raise Invalid("invalid_value", f"{wrong[:80]}: {called} has no such field or argument. {hint}")

    return checked
