"""Where in a JSON text a value is. The `json` module keeps no positions, so the text is walked again."""

import json
import re
from collections.abc import Iterator

from poseblend.baking.scenarios.variation import Place

_BETWEEN = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


def line_and_column(text: str, place: Place) -> tuple[int, int]:
    """Of the key or the item at a place that the text has."""
    start = value = _skip(text, 0)
    for part in place:
        start, value = [(start, value) for key, start, value in _members(text, value) if key == part][-1]
    return text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start)


def _skip(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    return between.end() if between else position


def _members(text: str, opening: int) -> Iterator[tuple[str | int, int, int]]:
    """Each one's key or index, where it starts, and where its value does."""
    position, index = _skip(text, opening + 1), 0
    while text[position] not in "]}":
        key, end = _DECODER.raw_decode(text, position) if text[opening] == "{" else (index, position)
        yield key, position, (value := _skip(text, end))
        position, index = _skip(text, _DECODER.raw_decode(text, value)[1]), index + 1
