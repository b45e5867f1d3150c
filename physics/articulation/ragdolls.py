"""A world's ragdolls, and which of them take part in a step."""

from collections.abc import Callable

import numpy as np

from poseblend.physics.articulation.records import LINK, LOAD, MOTOR, RAGDOLL, Ragdolls, wake
from poseblend.scene.kernel import Array, Ints, kernel
from poseblend.scene.storage.journal import Journal
from poseblend.scene.storage.pool import Pool
from poseblend.scene.storage.table import Attachments

NO_ROWS: Array = np.zeros(0, np.int64)


@kernel
def _lay_out(
    ragdolls: Ragdolls, present: Ints, wake_all: bool, moving: Ints, loaded: Ints
) -> tuple[int, int, int, int, int, int]:
    """List those that move, and those of them that are loaded.

    Gives how many of each; the motors, unknowns and factors of all; and the widest row.
    """
    count = loaded_count = motors = unknowns = factors = widest = 0
    for row in present:
        ragdoll = ragdolls[row]
        if wake_all:
            wake(ragdoll)
        ragdoll.first_motor = motors
        motors += ragdoll.count
        if not ragdoll.resting:
            moving[count], ragdoll.first_unknown, ragdoll.first_factor = row, unknowns, factors
            count, unknowns, widest = count + 1, unknowns + 1 + ragdoll.count, max(widest, ragdoll.width)
            factors += (3 + 3 * ragdoll.count) * ragdoll.width
            loaded[loaded_count] = row
            loaded_count += ragdoll.loaded
    return count, loaded_count, motors, unknowns, factors, widest


class RagdollSet:
    """Its owner fills the table, says in each step who is present, and sets their `motors` before each substep."""

    def __init__(self, journal: Journal, relink: Callable[[], None]) -> None:
        self.table: Attachments[None] = Attachments(journal, RAGDOLL)
        self.table.is_sparse = True  # Limbs have no state until they are simulated.
        self.links = Pool(LINK, relink)
        self.motors: Array = np.zeros(0, MOTOR)
        self.loads: Array = np.zeros(0, LOAD)  # In the same places as the motors.
        # Those that can be touched, those of them that are awake, and those of these that bear a load.
        self.present = self.moving = self.loaded = NO_ROWS
        self.unknown_count = self.factor_size = self.widest = 0

    def links_at(self, row: int) -> Array:
        ragdoll = self.table[row]
        return self.links.data[ragdoll["links"] :][: ragdoll["count"]]

    def prepare(self, present: Array, wake_all: bool) -> None:
        """Once in each step, before solving."""
        self.present = self.moving = self.loaded = present
        self.unknown_count = self.factor_size = self.widest = 0
        if len(present):
            moving, loaded = np.empty_like(present), np.empty_like(present)
            count, loaded_count, motors, self.unknown_count, self.factor_size, self.widest = _lay_out(
                self.table.rows, present, wake_all, moving, loaded
            )
            self.moving, self.loaded = moving[:count], loaded[:loaded_count]
            if motors > len(self.motors):
                self.motors, self.loads = np.zeros(2 * motors, MOTOR), np.zeros(2 * motors, LOAD)
