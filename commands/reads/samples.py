"""Everything that a world shows, as a few arrays, for recording it at each step."""

from typing import NamedTuple

import numpy as np

from poseblend.commands.reads import characters
from poseblend.commands.reads.world import structure_revision
from poseblend.physics.actor import Actor
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.physics.geometry.specs import Collider
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.assets.asset import Asset
from poseblend.scene.kernel import Array
from poseblend.scene.maths.decomposition import decompose


class SampledActor(NamedTuple):
    id: str
    asset: Asset
    ragdoll: RagdollSpec | None
    bones: list[int]  # Those that are left, as indices into the asset's nodes.
    limbs: list[int]  # Those that have a body.


class SampledProp(NamedTuple):
    """A node that is no part of an actor."""

    id: str
    colliders: tuple[Collider, ...]


class Sample(NamedTuple):
    poses: Array  # (actors + props, 10), in the world.
    jumps: Array  # For each of those, a count of its moves that carried no velocity.
    local: Array  # (bones, 10): the bones of each actor in turn, local to their parents in the asset.
    bone_jumps: Array
    playing: Array  # This and the rest are as in `CharacterSample`.
    states: Array
    resting: Array
    touching: Array
    clearances: Array
    forces: Array
    applied: Array


class Sampler:
    """`actors` and `props` say what the arrays of each sample hold. Make a new one once it `is_stale`."""

    def __init__(self, world: PhysicsWorld) -> None:
        self._world, self._graph, self._revision = world, world._simulation.scene.graph, structure_revision(world)
        actors = world.actors
        self._characters = characters.CharacterSampler(world, actors)
        self._strays: list[tuple[int, int, int]] = []  # A reparented bone's place, its row, and its asset parent's.
        bone_rows: list[int] = []
        taken: set[int] = set()
        self.actors = [
            SampledActor(actor.id, actor.asset, actor.ragdoll, self._find_bones(actor, bone_rows, taken), limbs)
            for actor, limbs in zip(actors, self._characters.limbs, strict=True)
        ]
        prop_rows = sorted(set(self._graph.nodes.live().tolist()) - taken)
        self.props = [self._prop(row) for row in prop_rows]
        self._rows = np.array([actor.node._row for actor in actors] + prop_rows, np.int64)
        self._bone_rows = np.array(bone_rows, np.int64)

    @property
    def is_stale(self) -> bool:
        return self._revision != structure_revision(self._world)

    def read(self) -> Sample:
        graph = self._graph
        nodes, poses = graph.nodes.rows, graph.world_poses(self._rows)
        local = nodes["local"][self._bone_rows]
        for place, row, parent in self._strays:
            local[place] = decompose(np.linalg.pinv(graph.world_matrix(parent)) @ graph.world_matrix(row))[0]
        jumps, bone_jumps = graph.world_jumps(self._rows).astype(np.int32), nodes["jumps"][self._bone_rows]
        return Sample(poses, jumps, local, bone_jumps, *self._characters.read())

    def _find_bones(self, actor: Actor, bone_rows: list[int], taken: set[int]) -> list[int]:
        """Gives their indices, appends their rows to `bone_rows`, and adds all the actor's rows to `taken`."""
        rows = [*characters.bone_rows(actor).tolist(), actor.node._row]  # So that a parent of -1 is the actor.
        taken.update(rows)
        bones = []
        for index, parent in enumerate(actor.asset.tree.parents.tolist()):
            if rows[index] >= 0 and rows[parent] >= 0:
                if self._graph.parent_of(rows[index]) != rows[parent]:
                    self._strays.append((len(bone_rows), rows[index], rows[parent]))
                bone_rows.append(rows[index])
                bones.append(index)
        return bones

    def _prop(self, row: int) -> SampledProp:
        body = self._world._simulation.bodies.table.spec_of(row)
        return SampledProp(self._graph.id_of(row), body.colliders if body and not body.sensor else ())
