"""Events for what starts and stops touching, and for what enters and leaves a sensor."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from poseblend.physics.bodies.records import DYNAMIC
from poseblend.physics.bodies.specs import GROUND
from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.bullet.sync import Contact
from poseblend.physics.characters.system import CharacterSystem
from poseblend.physics.queries.system import Part, Queries
from poseblend.scene.events import Event
from poseblend.scene.kernel import Array
from poseblend.scene.maths.vectors import Vec, scaled
from poseblend.scene.storage.table import Derived

_TOUCHING, _STILL_TOUCHING = 1e-4, 0.004  # Gaps in metres. The second is wider, so that a contact does not flicker.
_STAY_SECONDS = 0.2  # Between two `collision_stay` events of a pair.
_FEW_ASKERS = 8  # Up to this many bodies, it is cheaper to ask for the contacts of each than for all.
Pairs = dict[str, dict[str, Any]]  # What each open pair's closing event will say, by a key made of its ids.


@dataclass
class _Meeting:
    impulse: float = 0.0
    gap: float = 1.0
    strongest: float = -1.0
    point: Vec = (0.0, 0.0, 0.0)
    normal: Vec = (0.0, 0.0, 0.0)


class ContactReports:
    def __init__(
        self,
        bodies: BodySystem,
        characters: CharacterSystem,
        queries: Queries,
        contacts: Callable[[int | None], list[Contact]],
    ) -> None:
        self._bodies, self._characters, self._queries, self._contacts = bodies, characters, queries, contacts
        self.touching: Pairs = {}
        self.inside: Pairs = {}
        self._meetings: dict[tuple[Part, Part], _Meeting] = {}
        self._asked = Derived(lambda: (bodies.table.revision, characters.table.revision), self._who_asks)

    def gather(self, touches: Array) -> None:
        """Note one substep's contacts."""
        bodies, ragdolls, _ = self._asked.get()
        if not bodies and not ragdolls:
            return
        few = len(bodies) <= _FEW_ASKERS
        for row in sorted(bodies) if few else [None]:
            for contact in self._contacts(row):
                twice = few and contact.second in bodies and contact.second < contact.first
                if (contact.first in bodies or contact.second in bodies) and not twice:
                    self._note((contact.first, -1), (contact.second, -1), *contact[2:])
        settled_here = (touches["ragdoll"] < 0) & ~touches["repeated"] & (touches["impulse"] > 0)
        for touch in touches[settled_here | (touches["ragdoll"] != touches["other_ragdoll"])]:
            own, own_body, other, body = touch[["ragdoll", "body", "other_ragdoll", "other_body"]].item()
            if own in ragdolls or own_body in bodies or body in bodies or other in ragdolls:
                first = (own_body, -1) if own < 0 else (own, int(touch["limb"]))
                second = (body, -1) if other < 0 else (other, int(touch["other_limb"]))
                where = tuple(touch["other_point"].tolist()), tuple(touch["normal"].tolist())
                self._note(first, second, *where, float(touch["gap"]), float(touch["impulse"]))

    def report(self) -> list[Event]:
        sensors = self._asked.get()[2]
        if not (self._meetings or self.touching or sensors or self.inside):
            return []
        resting = self._resting_actors()
        touching, details = self._still_resting(resting), {}
        for parts, meeting in self._meetings.items():
            first, second = map(self._queries.describe, parts)
            key = repr(sorted([first["node"], second["node"]]))
            if meeting.impulse > 0 or meeting.gap < (_STILL_TOUCHING if key in self.touching else _TOUCHING):
                pair = self.touching.get(key)
                # An open pair keeps the impulse that no event has carried yet.
                unreported = pair.get("impulse", 0.0) + meeting.impulse if pair else 0.0
                touching[key] = (pair or _pair(first, second)) | {"impulse": unreported}
                details[key] = {
                    "point": list(meeting.point),
                    "normal": list(meeting.normal),
                    "impulse": meeting.impulse,
                }
        self._meetings = {}
        inside = {}
        for sensor in sensors:
            for other in map(self._queries.describe, self._queries.inside_sensor(sensor)):
                key = repr([self._bodies.label(sensor), other["actor"] or other["node"]])
                inside[key] = self.inside.get(key) or {"sensor": self._bodies.label(sensor), **other}
        events = [
            *(
                Event(type="collision_start", **touching[key] | details[key])
                for key in sorted(touching.keys() - self.touching.keys())
            ),
            *self._stays(touching, resting),
            *(
                Event(type="collision_end", **{"impulse": 0.0} | self.touching[key])
                for key in sorted(self.touching.keys() - touching.keys())
            ),
            *(Event(type="sensor_enter", **inside[key]) for key in sorted(inside.keys() - self.inside.keys())),
            *(Event(type="sensor_exit", **self.inside[key]) for key in sorted(self.inside.keys() - inside.keys())),
        ]
        self.touching, self.inside = touching, inside
        return events

    def _note(self, first: Part, second: Part, point: Vec, normal: Vec, gap: float, impulse: float) -> None:
        if self._rank(second) < self._rank(first):
            first, second, normal = second, first, scaled(normal, -1.0)
        meeting = self._meetings.setdefault((first, second), _Meeting())
        meeting.impulse, meeting.gap = meeting.impulse + impulse, min(meeting.gap, gap)
        if impulse > meeting.strongest:
            meeting.strongest, meeting.point, meeting.normal = impulse, point, normal

    def _rank(self, part: Part) -> tuple[bool, bool, Part]:
        """The side that asked comes first."""
        return part[0] not in self._asked.get()[part[1] >= 0], part[1] < 0, part

    def _stays(self, touching: Pairs, resting: set[str]) -> list[Event]:
        """A character lands over many steps, so its pairs say now and then what they have added, and when it rests."""
        is_due = self._characters.scene.graph.tick % max(round(_STAY_SECONDS / self._characters.dt), 1) == 0
        events = []
        for key, pair in sorted(touching.items()):
            if pair["actor"] and pair.get("impulse") and (is_due or pair["actor"] in resting):
                events.append(Event(type="collision_stay", **pair))
                touching[key] = pair | {"impulse": 0.0}
        return events

    def _resting_actors(self) -> set[str]:
        rows = self._characters.ragdolls.table.rows
        return set(map(self._characters.scene.graph.id_of, rows["node"][rows["resting"]].tolist()))

    def _still_resting(self, resting: set[str]) -> Pairs:
        """A ragdoll at rest looks for no contacts, and has not lost those that it had."""
        return {
            key: pair
            for key, pair in self.touching.items()
            if pair["actor"] in resting
            and (pair["other_actor"] in resting or self._is_fixed(pair["a"]) or self._is_fixed(pair["b"]))
        }

    def _is_fixed(self, label: str) -> bool:
        row = self._bodies.table.by_node.get(
            self._characters.scene.graph.rows.get(label, -1 if label == GROUND else -2)
        )
        return row is not None and self._bodies.table[row]["type"] != DYNAMIC

    def _who_asks(self) -> tuple[set[int], set[int], list[int]]:
        bodies, ragdolls = self._bodies.table.rows, self._characters.table.rows
        return (
            set(np.flatnonzero(bodies["reports"]).tolist()),
            set(np.flatnonzero(ragdolls["reports"]).tolist()),
            np.flatnonzero(bodies["sensor"]).tolist(),
        )


def _pair(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    """`actor` and `bone` are those of whichever side is a character. If both are, they are those of `a`."""
    own, other = (first, second) if first["actor"] or not second["actor"] else (second, first)
    return {
        "a": first["node"],
        "b": second["node"],
        "actor": own["actor"],
        "bone": own["bone"],
        "other_actor": other["actor"],
        "other_bone": other["bone"],
    }
