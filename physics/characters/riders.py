"""Keeping a figure whole where its file does not hang a bone from the body that it belongs to.

A rider is such a bone with no body of its own: an IK hoof under the root, or a forearm's twist bone under the upper
arm. It keeps the offset from its body that the animated pose gives it. A limb whose bone hangs elsewhere is listed too.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from poseblend.physics.characters.animated_pose import read_shown
from poseblend.physics.characters.output import put_in_world
from poseblend.physics.characters.records import Characters
from poseblend.physics.characters.states import ANIMATED, FALLEN, LEAVING_FLOOR
from poseblend.physics.characters.tables import CharacterTables
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import world_frame
from poseblend.scene.kernel import Array, Ints, Ints2, Row, inline, kernel
from poseblend.scene.maths.poses import chain, frame, put_frame, to_outer, undone
from poseblend.scene.maths.quaternions import normalized, slerp
from poseblend.scene.maths.vectors import lerp, vec
from poseblend.scene.storage.table import Derived, Table, record

_RELEASE_SECONDS = 0.25  # Over which offsets that were held give way to the clip's.

RIDER = record(
    actor=int,  # The row of its actor's node.
    node=int,
    rank=int,  # Its place among its actor's, with bones above it first.
    anchor=int,  # The limb that it goes with.
    limb=int,  # The limb that it is, or -1.
    measured=bool,
    held_for=float,  # Seconds until `offset` is the animated pose's again.
    offset=7,  # Its frame in the anchor's.
    local=7,  # Its local frame before the blend.
)
RiderRows = Annotated[Array, RIDER]


@inline
def _place(nodes: Nodes, character: Row, riders: RiderRows, own: Ints, tick: int) -> None:
    """A rider may be above a limb's bone, which then has to be put back."""
    read_shown(nodes, character)
    for row in own:
        rider = riders[row]
        put_frame(rider.local, frame(nodes[rider.node].local))
        if rider.limb < 0:
            put_in_world(
                nodes, rider.node, chain(frame(character.limbs[rider.anchor].shown), frame(rider.offset)), tick
            )
        else:
            put_in_world(nodes, rider.node, frame(character.limbs[rider.limb].shown), tick)


@inline
def _measure(nodes: Nodes, character: Row, rider: Row, dt: float) -> bool:
    """Gives whether the offset is held. A fade of local poses out of a lying one would pull the figure apart."""
    anchor = world_frame(nodes, character.limbs[rider.anchor].node)
    position, rotation = chain(undone(anchor), world_frame(nodes, rider.node))
    if character.state == LEAVING_FLOOR:
        rider.held_for = _RELEASE_SECONDS
    is_held = rider.held_for > 0.0
    if is_held and rider.measured:
        share = 0.0 if character.state == LEAVING_FLOOR or character.state == FALLEN else min(dt / rider.held_for, 1.0)
        held = frame(rider.offset)
        position, rotation = lerp(held[0], position, share), slerp(held[1], rotation, share)
        rider.held_for *= 1.0 - share
    put_frame(rider.offset, (position, normalized(rotation)))
    rider.measured = True
    return bool(is_held)


@kernel
def _track(
    nodes: Nodes, characters: Characters, riders: RiderRows, order: Ints, spans: Ints2, dt: float, tick: int
) -> None:
    for row in range(len(spans)):
        character, own = characters[row], order[spans[row, 0] : spans[row, 1]]
        if not len(own):
            continue
        is_moved = character.activation.in_solver or character.output.reshaped
        if character.state == ANIMATED and not is_moved and riders[own[0]].held_for == 0.0:
            continue
        is_held = False
        for at in own:
            is_held |= _measure(nodes, character, riders[at], dt)
        if is_held:
            for index in range(1, character.count):
                for at in own:
                    rider = riders[at]
                    if rider.limb == index:
                        place = to_outer(world_frame(nodes, character.limbs[rider.anchor].node), vec(rider.offset))
                        put_in_world(nodes, rider.node, (place, world_frame(nodes, rider.node)[1]), tick)
            _place(nodes, character, riders, own, tick)


@kernel
def _measure_rows(
    nodes: Nodes, characters: Characters, riders: RiderRows, order: Ints, spans: Ints2, rows: Ints
) -> None:
    for row in rows:
        for at in order[spans[row, 0] : spans[row, 1]]:
            _measure(nodes, characters[row], riders[at], 0.0)


@kernel
def _publish(
    nodes: Nodes, characters: Characters, riders: RiderRows, order: Ints, spans: Ints2, rows: Ints, tick: int
) -> None:
    for row in rows:
        if spans[row, 0] < spans[row, 1] and characters[row].output.blended:
            _place(nodes, characters[row], riders, order[spans[row, 0] : spans[row, 1]], tick)


@kernel
def _unpublish(nodes: Nodes, characters: Characters, riders: RiderRows, order: Ints, spans: Ints2) -> None:
    for row in range(len(spans)):
        for at in range(spans[row, 0], spans[row, 1]):
            rider = riders[order[at]]
            if characters[row].output.blended and rider.limb < 0:
                put_frame(nodes[rider.node].local, frame(rider.local))
                nodes[rider.node].version += 1


class Riders:
    """They are chosen when a ragdoll gets its bodies, and stored with it."""

    def __init__(self, characters: CharacterTables) -> None:
        self._characters, self._graph = characters, characters.scene.graph
        self.table: Table[None] = Table(self._graph.journal, RIDER)
        self._index = Derived(lambda: (self.table.revision, characters.table.revision), self._sorted)

    def add(self, actor: int, bones: Array, riders: Sequence[tuple[int, int, int]]) -> None:
        """Each is a bone's index, its anchor and its own limb. `bones` are the rows of the actor's nodes."""
        for rank, (bone, anchor, limb) in enumerate(riders):
            self.table.add(actor=actor, node=bones[bone], rank=rank, anchor=anchor, limb=limb)

    def remove(self, actor: int) -> None:
        for row in np.flatnonzero(self.table.rows["alive"] & (self.table.rows["actor"] == actor)).tolist():
            self.table.remove(row)

    def track(self) -> None:
        """After animation."""
        if self.table.count:
            _track(*self._arrays(), self._characters.dt, self._graph.tick)

    def measure(self, rows: Array) -> None:
        """Before these characters' limbs are moved, if that is ahead of `track`."""
        if self.table.count:
            _measure_rows(*self._arrays(), rows)

    def publish(self, rows: Array) -> None:
        """After these characters' limbs."""
        if self.table.count:
            _publish(*self._arrays(), rows, self._graph.tick)

    def unpublish(self) -> None:
        if self.table.count:
            _unpublish(*self._arrays())

    def check(self) -> None:
        """Raises ValueError for stored rows that point at nothing."""
        characters, rows = self._characters.table, self.table.rows[self.table.live()]
        for actor, node, anchor, limb in rows[["actor", "node", "anchor", "limb"]].tolist():
            count = len(characters.specs[characters.by_node[actor]].spec.bodies or ())
            is_bone = node in self._characters.scene.actors.bone_rows(actor)
            if not (is_bone and 0 <= anchor < count and -1 <= limb < count):
                raise ValueError("a bone goes with a body that is not there")

    def _arrays(self) -> tuple[Array, Array, Array, Array, Array]:
        return self._graph.nodes.rows, self._characters.table.rows, self.table.rows, *self._index.get()

    def _sorted(self) -> tuple[Array, Array]:
        """The rows in order, and where each character's start and end among them."""
        characters, live = self._characters.table, self.table.live()
        owners = np.array([characters.by_node[actor] for actor in self.table.rows["actor"][live].tolist()])
        order = np.lexsort((self.table.rows["rank"][live], owners))
        edges = np.searchsorted(owners[order], np.arange(len(characters.rows) + 1))
        return live[order], np.column_stack([edges[:-1], edges[1:]])
