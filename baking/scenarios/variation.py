"""Values of a scenario that differ from take to take.

Each is drawn from the seed, the take's number and its own name or place alone. So the order in which takes run
changes nothing, and neither does another varied value.
"""

import bisect
import collections
import hashlib
import itertools
import json
import math
from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import Field, ValidationError, model_validator

from poseblend.scene.values import Flag, Name, Number, Positive, Spec, check_number

Place = tuple[str | int, ...]
FIXED_SECTIONS = ("$schema", "version", "description", "assets", "output")
_MOST_PROBES = 10_000


class Variation(Spec):
    name: Name | None = Field(None, description="Its key in the manifest. Values with one name are drawn alike.")


class Range(Variation):
    """A number from the first to the second."""

    range: tuple[Number, Number]
    log: Flag = Field(False, description="Make each doubling equally likely.")

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.range[0] > self.range[1]:
            raise ValueError("a range goes from its lowest value to its highest")
        if self.log and self.range[0] <= 0:
            raise ValueError("with log, a range must lie above 0")
        return self

    def at(self, share: float) -> float:
        low, high = self.range
        return min(low * (high / low) ** share if self.log else low + share * (high - low), high)


class Choice(Variation):
    """One of several values, which may vary in their turn. Among `commands`, each can be a list of commands."""

    choice: Annotated[list[Any], Field(min_length=1)]
    weights: list[Positive] | None = None
    labels: list[Name] | None = Field(None, description="What the manifest calls each, in place of its value.")

    @model_validator(mode="after")
    def _one_for_each(self) -> Self:
        for word, given in (("weight", self.weights), ("label", self.labels)):
            if given is not None and len(given) != len(self.choice):
                raise ValueError(f"give one {word} for each of the {len(self.choice)} choices")
        return self

    def index_at(self, share: float) -> int:
        bounds = list(itertools.accumulate(self.weights or [1.0] * len(self.choice)))
        return min(bisect.bisect_right(bounds, share * bounds[-1]), len(bounds) - 1)


class Aim(Variation):
    """A vector by its length and its angles, in radians."""

    magnitude: Number | Range | Choice
    azimuth: Number | Range | Choice = Field(Range(range=(-math.pi, math.pi)), description="From +Z toward +X.")
    elevation: Number | Range | Choice = Field(0.0, description="Up from the horizontal.")


class Yaw(Variation):
    """A rotation about Y, in radians."""

    yaw: Number | Range | Choice


KINDS: dict[str, type[Variation]] = {"range": Range, "choice": Choice, "magnitude": Aim, "yaw": Yaw}


class Malformed(Exception):
    def __init__(self, place: Place, error: Exception) -> None:
        self.place, self.error = place, error


class Draw:
    """One take's values. `parameters` has those that varied, and `chosen` the option that each choice fell on."""

    def __init__(self, seed: int, take: int) -> None:
        self._seed, self._take = seed, take
        self.parameters: dict[str, Any] = {}
        self.chosen: dict[Place, int] = {}
        self._commands: dict[Place, Any] = {}

    def document(self, raw: dict[str, Any]) -> dict[str, Any]:
        drawn = {key: value if key in FIXED_SECTIONS else self._value(value, (key,)) for key, value in raw.items()}
        if isinstance(commands := drawn.get("commands"), list):
            self._commands = dict(self._spliced(commands, ("commands",), ("commands",)))
            drawn["commands"] = list(self._commands.values())
        return drawn

    def unspliced(self, place: Place) -> Place:
        """A place in the drawn document, as it was before chosen lists of commands were spliced in."""
        if len(place) > 1 and place[0] == "commands" and isinstance(place[1], int) and place[1] < len(self._commands):
            return *list(self._commands)[place[1]], *place[2:]
        return place

    def _spliced(self, commands: list[Any], place: Place, written: Place) -> Iterator[tuple[Place, Any]]:
        while written in self.chosen:
            written = *written, "choice", self.chosen[written]
        for index, each in enumerate(commands):
            if isinstance(each, list) and (*written, index) in self.chosen:
                yield from self._spliced(each, (*place, index), (*written, index))
            else:
                yield (*place, index), each

    def _share(self, key: str) -> float:
        """From 0 to 1. It is a hash, since NumPy does not promise to keep its streams from release to release."""
        digest = hashlib.sha256(json.dumps([self._seed, self._take, key]).encode()).digest()
        return (int.from_bytes(digest[:8]) >> 11) / 2**53

    def _number(self, key: str, spread: Range) -> float:
        return spread.at(self._share(key))

    def _index(self, key: str, choice: Choice) -> int:
        return choice.index_at(self._share(key))

    def _value(self, value: Any, place: Place, key: str | None = None) -> Any:
        if isinstance(value, list):
            return [self._value(each, (*place, index)) for index, each in enumerate(value)]
        if not isinstance(value, dict):
            return value
        # The keys of `targets` are users' ids, which may be any of these words.
        kind = None if place[-1] == "targets" else next((word for word in KINDS if word in value), None)
        if kind is None:
            return {name: self._value(each, (*place, name)) for name, each in value.items()}
        own_key = ".".join(map(str, place))
        key = value["name"] if isinstance(value.get("name"), str) else key or own_key
        try:
            drawn = self._drawn(kind, value, place, key)
        except (ValidationError, ValueError) as error:
            raise Malformed(place, error) from None
        labels = value.get("labels") if kind == "choice" else None
        self.parameters[own_key if key in self.parameters else key] = labels[self.chosen[place]] if labels else drawn
        return drawn

    def _drawn(self, kind: str, value: dict[str, Any], place: Place, key: str) -> Any:
        if kind == "range":
            return self._number(key, Range.model_validate(value))
        if kind == "choice":
            index = self.chosen[place] = self._index(key, Choice.model_validate(value))
            return self._value(value["choice"][index], (*place, "choice", index))
        usual = {"azimuth": {"range": [-math.pi, math.pi]}} if kind == "magnitude" else {}
        parts = {name: self._value(each, (*place, name), f"{key}.{name}") for name, each in (usual | value).items()}
        for name in parts.keys() & KINDS[kind].model_fields.keys() - {"name"}:
            check_number(parts[name], name)
        KINDS[kind].model_validate(parts)
        if kind == "yaw":
            return [0.0, math.sin(parts["yaw"] / 2), 0.0, math.cos(parts["yaw"] / 2)]
        length, azimuth, elevation = parts["magnitude"], parts["azimuth"], parts.get("elevation", 0.0)
        level = length * math.cos(elevation)
        return [level * math.sin(azimuth), length * math.sin(elevation), level * math.cos(azimuth)]


class _Probe(Draw):
    def __init__(self, visits: collections.Counter[str], wanted: dict[str, int]) -> None:
        super().__init__(0, 0)
        self._visits, self._wanted = visits, wanted
        self._turns: dict[str, int] = {}

    def _turn(self, key: str, count: int) -> int:
        if key not in self._turns:
            self._turns[key] = self._visits[key]
            self._visits[key] += 1
        self._wanted[key] = max(self._wanted.get(key, 0), count)
        return self._turns[key] % count

    def _number(self, key: str, spread: Range) -> float:
        return spread.range[self._turn(key, 2)]

    def _index(self, key: str, choice: Choice) -> int:
        return self._turn(key, len(choice.choice))


def probes() -> Iterator[Draw]:
    """Draws that, if each is used before the next is asked for, reach every option and both ends of every range."""
    visits, wanted = collections.Counter[str](), dict[str, int]()
    for _ in range(_MOST_PROBES):
        yield _Probe(visits, wanted)
        if all(visits[key] >= count for key, count in wanted.items()):
            return
