"""What a client needs to draw a world, kept so that each stream is told only of what has changed."""

from collections.abc import Container
from typing import Any

from poseblend.commands.reads.parts import Part, PartReader
from poseblend.physics.world import PhysicsWorld


class Catalogue:
    def __init__(self, world: PhysicsWorld) -> None:
        self._reader = PartReader(world)
        self._parts: dict[str, Part] | None = None
        self._changed_in: dict[str, int] = {}
        self._edition = 0

    @property
    def edition(self) -> int:
        self._revise()
        return self._edition

    def since(self, edition: int, ids: Container[str]) -> list[dict[str, Any]]:
        """Those of `ids` that have changed after an edition. The first is 1."""
        parts = self._revise()
        return [_describe(name, parts[name]) for name in parts if self._changed_in[name] > edition and name in ids]

    def _revise(self) -> dict[str, Part]:
        parts = self._reader.read()
        if parts is not self._parts:
            before, self._parts = self._parts or {}, parts
            self._edition += 1
            self._changed_in = {
                name: self._changed_in[name] if part == before.get(name) else self._edition
                for name, part in parts.items()
            }
        return parts


def _describe(name: str, part: Part) -> dict[str, Any]:
    described = {"id": name, **part._asdict()}
    if part.body:
        described["body"] = part.body._asdict()
    if part.actor:
        asset, state, height, ragdoll = part.actor
        capsules = [
            {"bone": each.bone, "parent": each.parent, "start": each.start, "end": each.end, "radius": each.radius}
            for each in (ragdoll and ragdoll.bodies) or ()
        ]
        mass = ragdoll and ragdoll.mass
        described["actor"] = {"asset": asset, "state": state, "height": height, "mass": mass, "capsules": capsules}
    return described
