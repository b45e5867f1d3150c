"""Keeping names that are no part of the public API out of `dir()`, and so out of autocomplete."""

from collections.abc import Iterable
from typing import ClassVar, NoReturn


class Elsewhere:
    """An attribute that people guess at. Assigning to it would silently do nothing, so it says where to look.

    Declare one under `if not TYPE_CHECKING`, so that a type checker reports the guess too.
    """

    def __init__(self, advice: str) -> None:
        self._advice = advice

    def __get__(self, instance: object, owner: type | None = None) -> "Elsewhere":
        if instance is None:
            return self
        self.__set__(instance, None)

    def __set__(self, instance: object, value: object) -> NoReturn:
        raise AttributeError(f"{type(instance).__name__} has no such attribute. {self._advice}")


def _listed(cls: type, names: Iterable[str]) -> list[str]:
    unlisted = getattr(cls, "_unlisted", ())
    return [name for name in names if name not in unlisted and not isinstance(getattr(cls, name, None), Elsewhere)]


class _ListedType(type):
    def __dir__(cls) -> list[str]:
        return _listed(cls, super().__dir__())


class Listed(metaclass=_ListedType):
    """`dir()` leaves out each `Elsewhere`, and the members in `_unlisted`, which only other modules use."""

    _unlisted: ClassVar[tuple[str, ...]] = ()

    def __dir__(self) -> list[str]:
        return _listed(type(self), super().__dir__())
