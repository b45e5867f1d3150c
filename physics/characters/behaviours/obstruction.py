"""A simulated character with no controller says when something holds it back from where its clip or its node goes."""

from typing import Annotated

from poseblend.physics.articulation.records import Ragdolls
from poseblend.physics.characters.behaviours.base import Behaviour, behaviour_record
from poseblend.physics.characters.records import Characters
from poseblend.physics.characters.states import ANIMATED, BLOCKED
from poseblend.scene.kernel import Array, Ints, kernel
from poseblend.scene.maths.vectors import dot, length, rejected, sub, vec

_HELD_BACK, _CAUGHT_UP = 0.12, 0.05  # Heights between the simulated hips and the animated ones.

OBSTRUCTION = behaviour_record(blocked=bool)


@kernel
def _update(rows: Annotated[Array, OBSTRUCTION], characters: Characters, ragdolls: Ragdolls, active: Ints) -> None:
    for row in active:
        own, character, hips = rows[row], characters[row], characters[row].limbs[0].animated
        behind = rejected(sub(vec(hips.end), vec(ragdolls[row].limbs[0].frame)), vec(ragdolls[row].up))
        is_watched = character.state == ANIMATED and character.output.shows and not character.activation.steered
        own.blocked &= is_watched and length(behind) > _CAUGHT_UP * character.height
        if is_watched and not own.blocked and length(behind) > _HELD_BACK * character.height:
            for index in range(character.count if dot(behind, vec(hips.linear)) > 0.0 else 0):
                own.blocked |= character.limbs[index].touching and not character.limbs[index].foot
            character.notices |= BLOCKED if own.blocked else 0


class Obstruction(Behaviour):
    name, record = "obstruction", OBSTRUCTION

    def update(self, active: Array) -> None:
        _update(self.table.rows, self.characters.table.rows, self.ragdolls.table.rows, active)
