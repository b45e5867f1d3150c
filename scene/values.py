"""The checked value types that every description is built from."""

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Annotated, Any, Generic, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, Strict, TypeAdapter, ValidationError

from poseblend.scene.errors import Invalid, quoted

T = TypeVar("T")

# Far above any real use, and low enough that products of a few values stay finite.
LARGEST = 1e12


if TYPE_CHECKING:
    from pydantic._internal._model_construction import ModelMetaclass

    # From pydantic's own metaclass, mypy concludes that a constructor takes only what its fields store. It would
    # then refuse the lists, arrays, nodes and dicts that a spec converts. Public specs declare their own instead.
    class _SpecType(ModelMetaclass): ...
else:
    _SpecType = type(BaseModel)


class Spec(BaseModel, metaclass=_SpecType):
    """A frozen description. Unknown fields and numbers that are not finite are errors."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def _plain(value: Any) -> Any:
    """Let NumPy arrays and live vectors stand wherever a list can."""
    return value.tolist() if hasattr(value, "tolist") else value


def _sized(names: str) -> BeforeValidator:
    def check(value: Any) -> Any:
        value = _plain(value)
        if not isinstance(value, list | tuple) or len(value) != len(names):
            raise ValueError(f"must be {len(names)} numbers, [{', '.join(names)}]")
        return value

    return BeforeValidator(check)


def _unit(vector: tuple[float, ...]) -> tuple[float, ...]:
    length = math.hypot(*vector)
    if length < 1e-12:
        raise ValueError(
            "a zero quaternion is not a rotation; the identity is [0, 0, 0, 1]"
            if len(vector) == 4
            else "a direction must not have zero length"
        )
    # A value that is already of unit length keeps its bits, so checking it twice changes nothing.
    return vector if abs(length - 1.0) < 1e-12 else tuple(part / length for part in vector)


FromArray = BeforeValidator(_plain)
Number = Annotated[float, Strict(), Field(ge=-LARGEST, le=LARGEST, allow_inf_nan=False)]
NonNegative = Annotated[float, Strict(), Field(ge=0, le=LARGEST, allow_inf_nan=False)]
Positive = Annotated[float, Strict(), Field(gt=0, le=LARGEST, allow_inf_nan=False)]
Share = Annotated[float, Strict(), Field(ge=0, le=1, allow_inf_nan=False)]
Length = Annotated[float, Strict(), Field(ge=1e-4, le=1e5, allow_inf_nan=False)]
Index = Annotated[int, Strict(), Field(ge=0, lt=2**31)]
Flag = Annotated[bool, Strict()]
Name = Annotated[str, Field(min_length=1, max_length=1024)]
Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
Vector = Annotated[tuple[Number, Number, Number], _sized("xyz")]
Extent = Annotated[tuple[Length, Length, Length], _sized("xyz")]
Direction = Annotated[tuple[Number, Number, Number], _sized("xyz"), AfterValidator(_unit)]
Rotation = Annotated[tuple[Number, Number, Number, Number], _sized("xyzw"), AfterValidator(_unit)]

ORIGIN = (0.0, 0.0, 0.0)
UP = (0.0, 1.0, 0.0)
IDENTITY = (0.0, 0.0, 0.0, 1.0)
UNIT_SCALE = (1.0, 1.0, 1.0)


def describe_faults(faults: Iterable[Mapping[str, Any]], prefix: str = "") -> str:
    """Pydantic's list of errors as a sentence or a few, each with the place of its fault."""
    sentences = []
    for fault in list(faults)[:5]:
        place = ".".join(filter(None, [prefix, *(str(part)[:80] for part in fault["loc"])]))
        message = fault["msg"].removeprefix("Value error, ")[:300]
        if fault["type"] == "extra_forbidden":
            message = "there is no such field; check its spelling or leave it out"
        elif fault["type"] == "union_tag_not_found":
            message = "it must have a 'type'"
        elif isinstance(fault.get("input"), str | int | float):
            message += f" (got {quoted(fault['input'])})"
        sentences.append(f"{place}: {message}." if place else f"{message}.")
    return " ".join(sentences)


class Checker(Generic[T]):
    """Checks a loose argument of the Python API by the same rules as a field of a `Spec`."""

    def __init__(self, kind: Any) -> None:
        self._adapter: TypeAdapter[T] = TypeAdapter(kind)

    def __call__(self, value: Any, name: str = "") -> T:
        try:
            return self._adapter.validate_python(value)
        except ValidationError as error:
            raise Invalid("invalid_value", describe_faults(error.errors(), name)) from None


check_vector = Checker[tuple[float, float, float]](Vector)
check_direction = Checker[tuple[float, float, float]](Direction)
check_rotation = Checker[tuple[float, float, float, float]](Rotation)
check_number = Checker[float](Number)
check_non_negative = Checker[float](NonNegative)
check_share = Checker[float](Share)
check_count = Checker[int](Annotated[Index, FromArray])
