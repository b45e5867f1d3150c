"""What springs need of ragdolls: capsules to keep out of, and which bones to leave alone."""

import numpy as np

from poseblend.physics.characters.building.completion import completed
from poseblend.physics.characters.records import WEIGHT
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.physics.characters.tables import CharacterTables
from poseblend.physics.specs import MOST_LINKS
from poseblend.scene.errors import Invalid
from poseblend.scene.kernel import Array
from poseblend.scene.maths.vectors import Vec, scaled
from poseblend.scene.springs.fitting import by_index
from poseblend.scene.springs.specs import AddedSpring, SpringCollider, SpringSpec
from poseblend.scene.storage.table import Derived

_SMALLEST_SCALE, _LARGEST_SCALE = 1e-9, 1e9


class CharacterSprings:
    def __init__(self, characters: CharacterTables, gravity: Vec) -> None:
        self._characters, self._springs, self._gravity = characters, characters.scene.springs, gravity
        self._claims = Derived(lambda: (characters.table.revision, self._springs.table.revision), self._find_claims)

    def add(self, actor: int, spec: SpringSpec) -> None:
        scene = self._characters.scene
        asset, scale = scene.actors.asset_of(actor), float(np.abs(scene.graph.fresh(actor)["world"][7:]).mean())
        if not _SMALLEST_SCALE < scale < _LARGEST_SCALE:
            raise Invalid("invalid_value", "The actor's scale is too far from 1 for a spring. Give it a height.")
        spec, body = by_index(asset, spec), self._body(actor, scale) if spec.collide_body else ()
        self._springs.add(actor, AddedSpring(spec=spec, scale=scale, gravity=self._gravity, body=body))

    def hold(self) -> None:
        """Tell each spring bone how much of it shows a ragdoll: the most of any limb that it would move."""
        states, rows, limbs = self._claims.get()
        held = self._springs.states.rows["held"]
        held[:] = 0.0
        if len(states):
            characters = self._characters.table.rows
            weights = characters["limbs"]["controls"]["value"][rows, limbs, WEIGHT]
            shown = np.maximum(weights, characters["output"]["override"][rows])
            np.maximum.at(held, states, shown * characters["activation"]["in_solver"][rows])

    def _body(self, actor: int, scale: float) -> tuple[SpringCollider, ...]:
        """The capsules of its ragdoll, or of the one that it would get."""
        asset, built = self._characters.scene.actors.asset_of(actor), self._characters.table.spec_of(actor)
        try:
            spec, growth = (built.spec, scale / built.scale) if built else (completed(asset, RagdollSpec(), scale), 1.0)
        except Invalid:  # It has no skeleton to fit any to.
            return ()
        return tuple(
            SpringCollider(
                bone=body.bone,
                radius=float(np.clip(growth * body.radius, 1e-4, 1e5)),
                start=scaled(body.start, growth),
                end=scaled(body.end, growth),
            )
            for body in spec.bodies or ()
        )

    def _find_claims(self) -> Array:
        """Three rows: a spring bone's state, and the character and the limb that it would move."""
        characters, states = self._characters.table.rows, self._springs.states.rows
        parents = self._characters.scene.graph.nodes.rows["parent"]
        state_of = np.full(len(parents), -1)
        state_of[states["node"][states["swings"]]] = np.flatnonzero(states["swings"])
        rows, limbs = np.nonzero(np.arange(MOST_LINKS) < characters["count"][:, None])
        nodes, claims = characters["limbs"]["node"][rows, limbs], [np.zeros((3, 0), np.int64)]
        while len(nodes):  # All limbs climb together, each as far as its actor's node.
            claims.append(np.stack([state_of[nodes], rows, limbs])[:, state_of[nodes] >= 0])
            goes_on = (parents[nodes] >= 0) & (parents[nodes] != characters["node"][rows])
            nodes, rows, limbs = parents[nodes][goes_on], rows[goes_on], limbs[goes_on]
        return np.concatenate(claims, axis=1)
