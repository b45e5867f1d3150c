"""A scenario as it was written, which can say where each of its mistakes is."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from poseblend.baking.scenarios.json_locations import line_and_column
from poseblend.baking.scenarios.scenario import VERSION, Scenario
from poseblend.baking.scenarios.variation import Draw, Malformed, Place
from poseblend.commands.command import tidy_fault
from poseblend.scene.errors import Invalid, PoseblendError, quoted
from poseblend.scene.files import read_file
from poseblend.scene.limits import DEFAULT_LIMITS
from poseblend.scene.text import decode_text
from poseblend.scene.values import describe_faults

_MOST_FAULTS, _MOST_NESTING = 8, 64


class _Repeated(dict[str, Any]):
    """An object that has `key` twice."""

    key: str


@dataclass(frozen=True)
class Script:
    raw: dict[str, Any]
    path: Path | None = None
    text: str = ""
    labels: dict[Place, str] = field(default_factory=dict)  # For one that was made from flags: which gave each part.

    @classmethod
    def read(cls, path: Path) -> "Script":
        text = decode_text(read_file(path, DEFAULT_LIMITS)).replace("\r\n", "\n").replace("\r", "\n").rstrip("\0\x1a")
        try:
            raw = json.loads(text, object_pairs_hook=_object)
        except json.JSONDecodeError as error:
            raise Invalid(
                "invalid_scenario",
                f"{path}:{error.lineno}:{error.colno}: this is not JSON: {error.msg}. "
                "JSON has double quotes, no comments, and no comma after a last item.",
            ) from None
        except (ValueError, RecursionError):
            raise Invalid("invalid_scenario", f"{path}: its numbers are too long, or it nests too deeply.") from None
        if not isinstance(raw, dict):
            raise Invalid("invalid_scenario", f'{path}: a scenario is an object: {{"seconds": 4, "commands": [...]}}.')
        script = cls(raw, path, text)
        for place, value in _parts(raw, ()):
            if len(place) > _MOST_NESTING:
                raise script.mistake(place[:2], f"it nests more than {_MOST_NESTING} levels deep.")
            if isinstance(value, _Repeated):
                raise script.mistake((*place, value.key), "this field is given twice. Take one out.")
        return script

    @property
    def folder(self) -> Path:
        return self.path.parent if self.path else Path()

    def drawn(self, draw: Draw) -> Scenario:
        version = self.raw.get("version", VERSION)
        if isinstance(version, int) and version > VERSION:
            raise self.mistake(
                ("version",), f"this release reads scenarios up to version {VERSION}. Upgrade poseblend."
            )
        try:
            return Scenario.model_validate(draw.document(self.raw))
        except Malformed as malformed:
            if isinstance(malformed.error, ValidationError):
                raise self._mistakes(malformed.error.errors(), malformed.place, None) from None
            raise self.mistake(malformed.place, str(malformed.error)) from None
        except ValidationError as error:
            raise self._mistakes(map(tidy_fault, error.errors()), (), draw) from None

    def portable(self) -> "Script":
        """Its errors name the file without its folder, so they read the same wherever it was run from."""
        return replace(self, path=self.path and Path(self.path.name))

    def mistake(self, place: Place, message: str, draw: Draw | None = None, code: str = "invalid_scenario") -> Invalid:
        """With `draw`, the place is in the scenario as drawn, where a choice has become one of its options."""
        found = self._as_written(draw.unspliced(place), draw.chosen) if draw else self._as_written(place, {})
        if self.labels:
            label = next((self.labels[found[:n]] for n in range(len(found), 0, -1) if found[:n] in self.labels), "")
            return Invalid(code, f"{label}: {message}" if label else message)
        position = "{}:{}:{}".format(self.path, *line_and_column(self.text, found)) if self.path else ""
        return Invalid(code, ": ".join(filter(None, [position, _spelt(found), message])))

    def blame(self, error: PoseblendError, place: Place, draw: Draw) -> Invalid:
        """A name that matches nothing is traced to the field that gave it."""
        return self.mistake((*place, error.code.removesuffix("_not_found")), error.message, draw, error.code)

    def _mistakes(self, faults: Iterable[Mapping[str, Any]], outer: Place, draw: Draw | None) -> Invalid:
        lines = []
        for fault in list(faults)[:_MOST_FAULTS]:
            last = fault["loc"][-1] if fault["loc"] else ""
            missing = f"the field {quoted(last)} is missing." if isinstance(last, str) else "it has too few items."
            message = missing if fault["type"] == "missing" else describe_faults([{**fault, "loc": ()}])
            lines.append(self.mistake((*outer, *fault["loc"]), message, draw).message)
        return Invalid("invalid_scenario", "\n".join(dict.fromkeys(lines)))

    def _as_written(self, place: Place, chosen: dict[Place, int]) -> Place:
        """Parts that the file does not have, such as a missing field or pydantic's tag of a union, are left out."""
        found: Place = ()
        value: Any = self.raw
        for part in (*place, None):
            while found in chosen:
                found, value = (*found, "choice", chosen[found]), value["choice"][chosen[found]]
            if part in (value if isinstance(value, dict) else range(len(value) if isinstance(value, list) else 0)):
                assert part is not None
                found, value = (*found, part), value[part]
        return found


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen: dict[str, Any] = {}
    for key, value in pairs:
        if key in seen:
            repeated = _Repeated(pairs)
            repeated.key = key
            return repeated
        seen[key] = value
    return seen


def _parts(value: Any, place: Place) -> Iterator[tuple[Place, Any]]:
    yield place, value
    for key, each in value.items() if isinstance(value, dict) else enumerate(value if isinstance(value, list) else ()):
        if isinstance(each, dict | list):
            yield from _parts(each, (*place, key))


def _spelt(place: Place) -> str:
    parts = (f".{part}" if str(part).isidentifier() else f"[{quoted(part)}]" for part in place)
    return "".join(parts).removeprefix(".")
