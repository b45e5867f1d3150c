"""What a client needs to draw a world, kept so that each stream is told only of what has changed."""

from collections.abc import Container
from typing import Any, NamedTuple

from poseblend.physics.actor import Actor
from poseblend.physics.bodies.specs import BODY_TYPES
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.physics.geometry.specs import Collider
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.authority import AUTHORITIES
from poseblend.scene.storage.table import Derived


class Part(NamedTuple):
    parent: str | None
    authority: str
    body: tuple[str, bool, tuple[Collider, ...]] | None
    actor: tuple[str, str, float, RagdollSpec | None] | None


class Catalogue:
    """Every node, apart from the bones that have no rigid body."""

    def __init__(self, world: PhysicsWorld) -> None:
        self._world = world
        self._parts: dict[str, tuple[int, Part]] = {}  # Each with the edition in which it last changed.
        self._edition = 0
        self._rows = Derived(
            lambda: (world._simulation.scene.graph.nodes.revision, world._simulation.bodies.table.revision),
            self._find_rows,
        )
        self._latest = Derived(self._key, self._revise)

    @property
    def edition(self) -> int:
        return self._latest.get()

    def since(self, edition: int, ids: Container[str]) -> list[dict[str, Any]]:
        """Those of `ids` that have changed after an edition. The first is 1."""
        self._latest.get()
        return [
            _describe(name, part) for name, (changed, part) in self._parts.items() if changed > edition and name in ids
        ]

    def _key(self) -> object:
        world = self._world
        nodes, bodies, ragdolls = (
            world._simulation.scene.graph.nodes,
            world._simulation.bodies.table,
            world._simulation.ragdolls.table,
        )
        columns = nodes.rows["authority"], nodes.rows["parent"], bodies.rows["type"], ragdolls.rows["state"]
        return nodes.revision, bodies.revision, ragdolls.revision, [column.tobytes() for column in columns]

    def _find_rows(self) -> list[int]:
        scene, bodies = self._world._simulation.scene, self._world._simulation.bodies.table.by_node
        # A bone that has lost its body stays, so that streams hear of that.
        return [
            row
            for name, row in scene.graph.rows.items()
            if row in bodies or name in self._parts or not scene.actors.owner_of(row)
        ]

    def _revise(self) -> int:
        self._edition += 1
        parts = {}
        for row in sorted(self._rows.get()):
            name, part = self._world._simulation.scene.graph.id_of(row), self._read(row)
            changed, before = self._parts.get(name, (0, None))
            parts[name] = changed if part == before else self._edition, part
        self._parts = parts
        return self._edition

    def _read(self, row: int) -> Part:
        world, graph, bodies = self._world, self._world._simulation.scene.graph, self._world._simulation.bodies.table
        node, body, actor = graph.nodes[row], None, None
        if spec := bodies.spec_of(row):
            body = BODY_TYPES[bodies[bodies.by_node[row]]["type"]], spec.sensor, spec.colliders
        if asset := world._simulation.scene.actors.table.spec_of(row):
            built = world._simulation.ragdolls.table.spec_of(row)
            height = Actor(world, world._simulation.scene.handle(row)).height
            actor = asset, world._simulation.ragdolls.state_of(row), round(height, 6), built.spec if built else None
        parent = graph.id_of(int(node["parent"])) if node["parent"] >= 0 else None
        return Part(parent, AUTHORITIES[node["authority"]], body, actor)


def _describe(name: str, part: Part) -> dict[str, Any]:
    described = {"id": name, **part._asdict()}
    if part.body:
        described["body"] = dict(zip(("type", "sensor", "colliders"), part.body, strict=True))
    if part.actor:
        asset, state, height, ragdoll = part.actor
        capsules = [
            {"bone": each.bone, "parent": each.parent, "start": each.start, "end": each.end, "radius": each.radius}
            for each in (ragdoll and ragdoll.bodies) or ()
        ]
        mass = ragdoll and ragdoll.mass
        described["actor"] = {"asset": asset, "state": state, "height": height, "mass": mass, "capsules": capsules}
    return described
