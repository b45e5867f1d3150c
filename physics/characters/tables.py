"""The tables that every part of a character works on. One row number serves for all of them."""

from collections.abc import Callable

import numpy as np

from poseblend.physics.articulation.ragdolls import RagdollSet
from poseblend.physics.characters.controls import DEFAULT_CONTROLS
from poseblend.physics.characters.output import read_capsules
from poseblend.physics.characters.records import CHARACTER
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.physics.level.survey import Level
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.assets.asset import Asset
from poseblend.scene.kernel import Array
from poseblend.scene.state import SceneState
from poseblend.scene.storage.table import Attachments
from poseblend.scene.values import Positive, Spec


class Built(Spec):
    """A completed spec, and the actor's scale at the time."""

    spec: RagdollSpec
    scale: Positive


class CharacterTables:
    def __init__(self, scene: SceneState, dt: float, gravity: Array, level: Level, relink: Callable[[], None]) -> None:
        self.scene, self.dt, self.gravity, self.level = scene, dt, gravity, level
        self.table: Attachments[Built] = Attachments(scene.graph.journal, CHARACTER, Built)
        self.table.blank["limbs"]["controls"]["value"] = DEFAULT_CONTROLS
        self.ragdolls = RagdollSet(scene.graph.journal, relink)

    def actor_of(self, row: int) -> int:
        return int(self.table.columns["node"][row])

    def asset_of(self, row: int) -> Asset:
        return self.scene.actors.asset_of(self.actor_of(row))

    def bones_of(self, row: int) -> Array:
        """The index in the asset of each limb's bone."""
        columns = self.table.columns
        return np.asarray(columns["limbs.bone"][row, : columns["count"][row]])

    def capsules(self, row: int) -> Array:
        """Both ends and the radius of each capsule as it is shown, in rows of 7."""
        links = self.ragdolls.links_at(row)
        capsules = np.empty((len(links), 7))
        read_capsules(self.scene.graph.nodes.rows, self.table.rows, row, links, capsules)
        return capsules

    def describe_limb(self, row: int, limb: int) -> dict[str, object]:
        """How events and queries name a part of a character."""
        asset, bone = self.asset_of(row), int(self.bones_of(row)[limb])
        actor_id, name, roles = self.scene.graph.id_of(self.actor_of(row)), asset.names[bone], figure_of(asset).roles
        role = next((role for role, index in roles.items() if index == bone), None)
        # Whatever stands in `bone` can be handed straight to `hit`.
        plain = name if name and asset.names.count(name) == 1 and name not in roles else bone
        return {"node": f"{actor_id}.{bone}", "actor": actor_id, "bone": role or plain, "bone_index": bone}
