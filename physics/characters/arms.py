"""Which bodies ride on a character's bones, and the arm that each has behind it."""

import numpy as np

from poseblend.physics.articulation.swings import ARM
from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.characters.tables import CharacterTables
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.assets.options import STANDARD_HEIGHT, STANDARD_MASS
from poseblend.scene.kernel import Array

_ARM_MASS = 0.025  # The share of a character's mass that moves with its hand.
_ARM_FORCE = 2.5  # N for each kg of the character.


def find_arms(characters: CharacterTables, bodies: BodySystem) -> tuple[Array, Array]:
    """The rows of the bodies that ride on a bone, and an `ARM` for every row."""
    graph, rows = characters.scene.graph, bodies.table.rows
    arms, placed = np.zeros(len(rows), ARM), np.flatnonzero(rows["alive"] & (rows["node"] >= 0))
    placed = placed[: len(placed) if characters.scene.actors.table.count else 0]
    for row in placed[graph.nodes.rows["parent"][rows["node"][placed]] >= 0].tolist():
        owners = filter(None, map(characters.scene.actors.owner_of, graph.lineage(int(rows[row]["node"]))))
        mass = next(filter(None, (_mass_behind(characters, owner[0]) for owner in owners)), 0.0)
        arms[row]["mass"], arms[row]["force"] = _ARM_MASS * mass, _ARM_FORCE * mass
    return np.flatnonzero(arms["mass"]), arms


def _mass_behind(characters: CharacterTables, actor: int) -> float:
    """0 for an actor that is no character, such as an animated gate, which nothing should stop."""
    if actor in characters.table.by_node:
        return float(characters.ragdolls.table[characters.table.by_node[actor]]["mass"])
    asset = characters.scene.actors.asset_of(actor)
    if not figure_of(asset).humanoid:
        return 0.0
    scale = float(np.abs(characters.scene.graph.fresh(actor)["world"][7:]).mean())
    return STANDARD_MASS * (figure_of(asset).height * scale / STANDARD_HEIGHT) ** 3
