"""Long lists, a page at a time."""

import heapq
from collections.abc import Callable, Mapping
from typing import Generic, TypedDict, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Page(TypedDict, Generic[V]):
    items: list[V]
    next: str | None


def page(keys: Mapping[int, K], view: Callable[[K], V], cursor: int, limit: int) -> Page[V]:
    """`keys` go by numbers that they keep, so that a deletion between two pages makes the second miss nothing."""
    numbers = heapq.nsmallest(limit + 1, (number for number in keys if number >= cursor))
    return {
        "items": [view(keys[number]) for number in numbers[:limit]],
        "next": str(numbers[limit]) if len(numbers) > limit else None,
    }
