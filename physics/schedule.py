"""The order of the Publish stage: parents and constraint sources first."""

import graphlib
import itertools
from dataclasses import dataclass
from typing import Literal

import numpy as np

from poseblend.physics.bodies.system import BodySystem
from poseblend.physics.characters.system import CharacterSystem
from poseblend.scene.graph.records import BLENDED, PHYSICS
from poseblend.scene.kernel import Array
from poseblend.scene.state import SceneState

Kind = Literal["body", "ragdoll", "constraint", "spring"]
Item = tuple[Kind, int]  # A row of that kind's table.
_YIELDS_FIRST: tuple[Kind, ...] = ("constraint", "spring", "body", "ragdoll")  # In a cycle.


@dataclass(frozen=True)
class Schedule:
    """Runs of rows, each of which one kernel call publishes."""

    waves: list[tuple[Kind, Array]]
    rides_ragdolls: bool  # Some body's place depends on a ragdoll's bones, or on spring bones.


def make_schedule(scene: SceneState, bodies: BodySystem, characters: CharacterSystem) -> Schedule:
    nodes, rows = scene.graph.nodes.rows, bodies.table.rows
    live = np.flatnonzero(rows["alive"] & (rows["node"] >= 0))
    actors, springs = characters.table.live(), scene.springs.table.live()
    tops = [rows["node"][live], characters.table.rows["node"][actors], scene.springs.table.rows["node"][springs]]
    if not scene.constraints.table.count and (nodes["parent"][np.concatenate(tops)] < 0).all():
        waves: list[tuple[Kind, Array]] = [("body", live), ("ragdoll", actors), ("spring", springs)]
        return Schedule([wave for wave in waves if len(wave[1])], False)
    return _Dependencies(scene, bodies, characters).schedule()


class _Dependencies:
    def __init__(self, scene: SceneState, bodies: BodySystem, characters: CharacterSystem) -> None:
        self._scene, self._bodies, self._characters = scene, bodies, characters
        self._parents: list[int] = scene.graph.nodes.rows["parent"].tolist()
        self._constraints: dict[int, list[Item]] = {}
        for row in scene.constraints.table.live().tolist():
            for node in scene.constraints.outputs(row):
                self._constraints.setdefault(node, []).append(("constraint", row))
        self._wiring = {row: scene.springs.wiring(row) for row in scene.springs.table.live().tolist()}
        self._springs: dict[int, Item] = {
            node: ("spring", row) for row, (_, turned) in self._wiring.items() for node in turned
        }
        self._movers: dict[int, list[Item]] = {-1: []}

    def schedule(self) -> Schedule:
        needs = self._needs()
        while True:
            try:
                order = list(graphlib.TopologicalSorter(needs).static_order())
                break
            except graphlib.CycleError as error:
                # A limb that reaches for something on its own ragdoll: the constraint does without the simulation.
                cycle: list[Item] = error.args[1]
                source, item = min(itertools.pairwise(cycle), key=lambda pair: _YIELDS_FIRST.index(pair[1][0]))
                needs[item] = [each for each in needs[item] if each != source]
        waves: dict[Item, int] = {}
        on_ragdolls: set[Item] = set()
        for item in order:
            earlier = [each for each in needs[item] if each in waves]
            if earlier or item[0] != "constraint":  # A constraint on nothing simulated was final after Animate.
                waves[item] = max((waves[each] + (each[0] != item[0]) for each in earlier), default=0)
                if item[0] in ("ragdoll", "spring") or not on_ragdolls.isdisjoint(earlier):
                    on_ragdolls.add(item)
        runs: dict[tuple[int, Kind], list[int]] = {}
        for (kind, row), wave in waves.items():
            runs.setdefault((wave, kind), []).append(row)
        return Schedule(
            [(kind, np.array(rows)) for (_, kind), rows in sorted(runs.items())],
            any(kind == "body" for kind, _ in on_ragdolls),
        )

    def _needs(self) -> dict[Item, list[Item]]:
        constraints = self._scene.constraints
        needs: dict[Item, list[Item]] = {}
        for row in constraints.table.live().tolist():
            limb_parent = self._parents[constraints.limb(row)[0]]
            own = self._own_ragdoll(constraints.limb(row)[0])
            later = own + self._own_springs(constraints.limb(row)[0])
            sources = [each for node in constraints.inputs(row) for each in self._moved_by(node)]
            above = self._moved_by(int(self._characters.table[own[0][1]]["node"]) if own else limb_parent)
            needs["constraint", row] = [each for each in sources + above if each not in later]
        for node, row in sorted(self._bodies.table.by_node.items()):
            if node >= 0:
                needs["body", row] = self._moved_by(self._parents[node]) + self._constraints.get(node, [])
        posing: dict[Item, list[Item]] = {}
        for node, items in self._constraints.items():
            for ragdoll in self._own_ragdoll(node):
                posing.setdefault(ragdoll, []).extend(items)
        for node, row in sorted(self._characters.table.by_node.items()):
            needs["ragdoll", row] = self._moved_by(node) + posing.get(("ragdoll", row), [])
        for row, (read, _) in self._wiring.items():
            movers = dict.fromkeys(each for node in read for each in self._moved_by(node))
            needs["spring", row] = [each for each in movers if each != ("spring", row)]
        return needs

    def _own_springs(self, node: int) -> list[Item]:
        owner = self._scene.actors.owner_of(node) if self._wiring else None
        row = self._scene.springs.table.by_node.get(owner[0]) if owner else None
        return [] if row is None else [("spring", row)]

    def _own_ragdoll(self, node: int) -> list[Item]:
        owner = self._scene.actors.owner_of(node) if self._scene.graph.nodes[node]["in_ragdoll"] else None
        row = self._characters.table.by_node.get(owner[0]) if owner else None
        return [] if row is None else [("ragdoll", row)]

    def _moved_by(self, node: int) -> list[Item]:
        """The last things to move a node: its own writers, and failing a simulated one, those further up."""
        pending = []
        while node not in self._movers:
            pending.append(node)
            node = self._parents[node]
        movers = self._movers[node]
        for node in reversed(pending):
            simulated = self._own_ragdoll(node)
            if simulated:  # Springs turn its bones after it.
                simulated += [each for each in movers if each[0] == "spring"]
            if node in self._bodies.table.by_node and self._scene.graph.nodes[node]["authority"] in (PHYSICS, BLENDED):
                simulated = [("body", self._bodies.table.by_node[node])]
            movers = simulated or movers + self._constraints.get(node, [])
            if node in self._springs and self._springs[node] not in movers:
                movers = [*movers, self._springs[node]]
            self._movers[node] = movers
        return movers
