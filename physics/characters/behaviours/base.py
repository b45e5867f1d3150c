"""What all behaviours share."""

from typing import Any, ClassVar

import numpy as np

from poseblend.physics.articulation.ragdolls import NO_ROWS
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.physics.characters.tables import CharacterTables
from poseblend.scene.events import Event
from poseblend.scene.kernel import Array, Row, inline
from poseblend.scene.storage.table import Attachments, record


def behaviour_record(**fields: Any) -> np.dtype[Any]:
    """`mask` has a bit for each limb whose motor targets the behaviour may change."""
    return record(node=int, mask=int, **fields)


@inline
def takes(own: Row, limb: int) -> bool:
    return bool(own.mask >> limb & 1)


class Behaviour:
    """It has a table of its own, with each character in the same row as in the others.

    It reads senses, changes motor targets and fires triggers, and knows no other behaviour. A hook that takes many
    rows is one kernel call.
    """

    name: ClassVar[str]  # Of its table in snapshots.
    record: ClassVar[np.dtype[Any]]

    def __init__(self, characters: CharacterTables) -> None:
        self.characters, self.ragdolls = characters, characters.ragdolls
        self.table: Attachments[None] = Attachments(characters.table.journal, self.record)

    def limbs_taken(self, row: int) -> list[int]:
        """By default all of them."""
        return list(range(self.characters.table[row]["count"]))

    def configure(self, row: int, spec: RagdollSpec) -> None:
        """Fill in what follows from the spec and the rig. What it is in the middle of must go on."""
        self.table[row]["mask"] = sum(1 << limb for limb in self.limbs_taken(row))

    def bind(self, row: int) -> None:
        """After `configure`: fill in what differs between characters of one spec and rig, such as rows of nodes.

        A new character may have its row copied from another's in place of `configure`.
        """

    def link_like(self, rows: Array, first: int, spec: RagdollSpec) -> None:
        """As `configure` and `bind` for each row, given another of their spec and rig that has had both.

        Most are as that one is but for what `bind` sets, and so need no `configure`, which is slow.
        """
        table = self.table
        stored, nodes = table.bytes_of(rows), table.columns["node"][rows]
        table.put_bytes(rows, table.bytes_of(first))
        table.write(rows, node=nodes)
        for row in rows.tolist():
            self.bind(row)
        differ = (table.bytes_of(rows) != stored).any(axis=1)
        table.put_bytes(rows[differ], stored[differ])
        for row in rows[differ].tolist():
            self.configure(row, spec)
            self.bind(row)

    def restart(self, rows: Array) -> None:
        """After a snapshot: leave them as `bind` does when it is restored."""
        for row in rows.tolist():
            self.bind(row)

    def animate(self) -> Array:
        """After animation: change the animated pose on the bones. Gives the rows whose pose it changed."""
        return NO_ROWS

    def feel(self, blows: Array) -> None:
        """After a `hit`, and after a substep in which contacts were blows."""

    def prepare(self, present: Array) -> None:
        """Once in each step, before the first substep."""

    def touch(self, touches: Array) -> None:
        """After each substep, with all its contacts."""

    def act(self, present: Array) -> None:
        """Before each substep: change the motor targets."""

    def update(self, active: Array) -> None:
        """After the last substep."""

    def events(self, row: int) -> list[Event]:
        """After a step that left notices: those that it has to report by itself."""
        return []

    def attend(self, row: int, notices: int) -> None:
        """For work that needs Python: after a step that left notices, and with none after a `hit` or a `fall`."""

    def release(self, row: int) -> None:
        """The ragdoll is going, and the actor stays."""
