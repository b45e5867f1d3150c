"""The bases of what steps and queries report."""

from typing import TYPE_CHECKING, Any, ClassVar


class Record(dict[str, Any]):
    """A dict of plain data, the same as over HTTP, whose fields can also be read as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"There is no field {name!r} here. There are: {', '.join(self)}.") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(name for name in self if isinstance(name, str))]


class TypedRecord(Record):
    """A record whose class declares all its fields, so that a type checker can refuse any other."""

    if TYPE_CHECKING:
        __getattr__: ClassVar[None]  # type: ignore[assignment, misc]


class Event(Record):
    """Something that happened in a step. It is a dict, and each `type` has a subclass that lists its fields."""

    type: str
    """What happened. Later releases may add types, so ignore those that you do not know."""
    step: int
    """The step that it happened in. The first is 1."""
    time: float
    """Seconds into the take. Only the events of a `Take` have it."""
