"""Who is in a recording. Each has columns of its own for the whole of it, however nodes come and go."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from poseblend.physics.characters.specs import RagdollSpec
from poseblend.physics.geometry.specs import Collider
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.assets.asset import Asset
from poseblend.scene.kernel import Array


@dataclass
class Member:
    """A prop, or an actor and its bones."""

    id: str
    column: int
    colliders: tuple[Collider, ...] = ()
    asset: Asset | None = None
    bones: slice = field(default_factory=lambda: slice(0, 0))
    ragdoll: RagdollSpec | None = None


class Places(NamedTuple):
    """Rows of one of the world's tables, and the columns that they are recorded in."""

    rows: Array
    columns: Array


@dataclass(frozen=True, eq=False)
class Layout:
    """Where a world has the cast, until it next changes shape."""

    members: Places
    bones: Places
    players: Places
    ragdolls: Places
    limbs: Places  # Its rows count through the limbs of `ragdolls`, one after the other.
    strays: list[tuple[int, int, int]]  # For a bone that has another parent: its place in `bones`, its row, its own.


class Cast:
    def __init__(self) -> None:
        self.members: dict[object, Member] = {}
        self.bone_count = 0

    @property
    def width(self) -> int:
        return len(self.members) + self.bone_count

    def find_in(self, world: PhysicsWorld) -> Layout:
        graph, actors = world._simulation.scene.graph, world._simulation.scene.actors
        members: list[tuple[int, int]] = []
        bones, players, ragdolls, limbs = members.copy(), members.copy(), members.copy(), members.copy()
        strays, taken = [], set()
        limb_slots = world._simulation.ragdolls.table.rows["limbs"].shape[1]
        for actor in world.actors:
            node, member = actor.node._row, self._member(actor.id, asset=actor.asset)
            member.ragdoll = actor.ragdoll or member.ragdoll
            members.append((node, member.column))
            players.append((actors.animator.players.by_node[node], member.column))
            rows = [*actors.bone_rows(node).tolist(), node]  # So that a parent of -1 is the actor.
            taken.update(rows)
            for index, parent in enumerate(actor.asset.tree.parents.tolist()):
                if rows[index] >= 0 and rows[parent] >= 0:
                    if graph.parent_of(rows[index]) != rows[parent]:
                        strays.append((len(bones), rows[index], rows[parent]))
                    bones.append((rows[index], member.bones.start + index))
            if actor.ragdoll:
                row = world._simulation.ragdolls.row_of(node)
                linked = world._simulation.ragdolls.links_at(row)["bone"].tolist()
                limbs += enumerate((member.bones.start + bone for bone in linked), len(ragdolls) * limb_slots)
                ragdolls.append((row, member.column))
        for node in sorted(set(graph.nodes.live().tolist()) - taken):
            body = world._simulation.bodies.table.spec_of(node)
            colliders = body.colliders if body and not body.sensor else ()
            members.append((node, self._member(graph.id_of(node), colliders).column))
        return Layout(_places(members), _places(bones), _places(players), _places(ragdolls), _places(limbs), strays)

    def _member(self, name: str, colliders: tuple[Collider, ...] = (), asset: Asset | None = None) -> Member:
        """A node that comes back looking the same is the same member, and one that looks different is another."""
        key = name, tuple((each.shape, each.position, each.rotation) for each in colliders), asset and asset.id
        if key not in self.members:
            bones = slice(self.bone_count, self.bone_count + (len(asset.names) if asset else 0))
            self.members[key], self.bone_count = Member(name, len(self.members), colliders, asset, bones), bones.stop
        return self.members[key]


def _places(pairs: list[tuple[int, int]]) -> Places:
    return Places(*np.array(pairs, np.int64).reshape(-1, 2).T.copy())
