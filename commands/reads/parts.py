"""What each node is, as far as drawing it goes."""

from typing import NamedTuple

from poseblend.commands.reads import characters
from poseblend.commands.reads.characters import ActorPart
from poseblend.commands.reads.world import structure_revision
from poseblend.physics.bodies.specs import BODY_TYPES
from poseblend.physics.geometry.specs import Collider
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.authority import AUTHORITIES
from poseblend.scene.storage.table import Derived


class BodyPart(NamedTuple):
    type: str
    sensor: bool
    colliders: tuple[Collider, ...]


class Part(NamedTuple):
    parent: str | None
    authority: str
    body: BodyPart | None
    actor: ActorPart | None


class PartReader:
    """Reads every node, apart from the bones that have never had a rigid body."""

    def __init__(self, world: PhysicsWorld) -> None:
        self._world, self._graph = world, world._simulation.scene.graph
        self._bodies = world._simulation.bodies.table
        self._parts: dict[str, Part] = {}
        self._rows = Derived(lambda: (self._graph.nodes.revision, self._bodies.revision), self._find_rows)
        self._latest = Derived(self._key, self._read_all)

    def read(self) -> dict[str, Part]:
        """By id. It gives the very same dict until some part may have changed."""
        return self._latest.get()

    def _key(self) -> object:
        nodes = self._graph.nodes.rows
        columns = [column.tobytes() for column in (nodes["authority"], nodes["parent"], self._bodies.rows["type"])]
        return structure_revision(self._world), characters.states_key(self._world), columns

    def _find_rows(self) -> list[int]:
        # A bone that has lost its body stays, so that streams hear of that.
        return sorted(
            row
            for name, row in self._graph.rows.items()
            if row in self._bodies.by_node or name in self._parts or not characters.is_bone_row(self._world, row)
        )

    def _read_all(self) -> dict[str, Part]:
        self._parts = {self._graph.id_of(row): self._read(row) for row in self._rows.get()}
        return self._parts

    def _read(self, row: int) -> Part:
        graph, bodies = self._graph, self._bodies
        node, body = graph.nodes[row], None
        if spec := bodies.spec_of(row):
            record = bodies[bodies.by_node[row]]
            body = BodyPart("dynamic" if record["carried"] else BODY_TYPES[record["type"]], spec.sensor, spec.colliders)
        parent = graph.id_of(int(node["parent"])) if node["parent"] >= 0 else None
        return Part(parent, AUTHORITIES[node["authority"]], body, characters.actor_part(self._world, row))
