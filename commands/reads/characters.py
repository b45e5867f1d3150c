"""All that the reads know of the tables of actors, players and ragdolls. Rows here are those of nodes."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypedDict

import numpy as np

from poseblend.physics.actor import Actor
from poseblend.physics.characters import specs
from poseblend.physics.characters.controller.specs import ControllerSpec
from poseblend.physics.characters.output import unpublish_characters
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.physics.characters.states import STATE_NAMES
from poseblend.physics.world import PhysicsWorld
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.animation.specs import LayerPlay, Play
from poseblend.scene.graph.node import Node
from poseblend.scene.kernel import Array

# A sample's states are indices into this. Stored recordings and .npz files hold them, so only append.
STATES: tuple[str, ...] = specs.STATES
_STATE_INDICES = np.array([STATES.index(name) for name in STATE_NAMES])


def revision(world: PhysicsWorld) -> int:
    """Changes when a ragdoll comes, goes or is rebuilt."""
    return world._simulation.characters.table.revision


def states_key(world: PhysicsWorld) -> bytes:
    """Changes when any character's state does."""
    return world._simulation.characters.table.rows["state"].tobytes()


def actor_count(world: PhysicsWorld) -> int:
    return world._simulation.scene.actors.table.count


def numbered_actors(world: PhysicsWorld) -> Mapping[int, str]:
    """Each id, by a number that it keeps for as long as it exists."""
    scene = world._simulation.scene
    return {row: scene.graph.id_of(row) for row in scene.actors.table.by_node}


def asset_ids(world: PhysicsWorld) -> dict[str, str]:
    """By the id of each actor."""
    scene = world._simulation.scene
    return {scene.graph.id_of(row): scene.actors.table.specs[own] for row, own in scene.actors.table.by_node.items()}


def unscaled_heights(world: PhysicsWorld) -> dict[int, float]:
    """By the row of each actor: how tall it stands at a scale of 1."""
    actors = world._simulation.scene.actors
    return {row: figure_of(actors.asset_of(row)).height for row in actors.table.by_node}


def is_actor(node: Node) -> bool:
    return node._row in node.scene._state.actors.table.by_node


def is_bone(node: Node) -> bool:
    return bool(node.scene._state.actors.owner_of(node._row))


def is_bone_row(world: PhysicsWorld, row: int) -> bool:
    return bool(world._simulation.scene.actors.owner_of(row))


def ragdoll_bone(world: PhysicsWorld, node: Node) -> tuple[Actor, int] | None:
    """The actor and the index, if the node is a bone of a ragdoll."""
    scene = world._simulation.scene
    owner = scene.actors.owner_of(node._row) if scene.graph.nodes[node._row]["in_ragdoll"] else None
    return (Actor(world, scene.handle(owner[0])), owner[1]) if owner else None


def refuse_in_ragdoll(node: Node, part: Literal["target", "body"]) -> None:
    """Raise if a ragdoll has this node, since its target and its body are then the ragdoll's."""
    node._refuse_in_ragdoll(part)


def playback(actor: Actor) -> Play:
    """Of a fallen character, what it will go on with."""
    return actor.world._simulation.scene.actors.playing(actor.node._row)


def layer_playbacks(actor: Actor) -> list[LayerPlay]:
    actors, row = actor.world._simulation.scene.actors, actor.node._row
    return [actors.playing_on(row, layer) for layer in actors.layers.of(row).values()]


def required_controller(actor: Actor) -> ControllerSpec:
    return actor.world._simulation.controllers.spec_of(actor.node._row)


class OrderView(TypedDict):
    to: list[float] | None
    velocity: list[float] | None
    speed: float
    face: float | None


def order_of(actor: Actor) -> OrderView | None:
    """What its controller was last told. One that has arrived or stopped has neither a point nor a velocity."""
    table = actor.world._simulation.controllers.table
    if actor.node._row not in table.by_node:
        return None
    order = table[table.by_node[actor.node._row]]["order"]
    return {
        "to": order["target"].tolist() if order["goes_to"] else None,
        "velocity": order["target"].tolist() if order["target"].any() and not order["goes_to"] else None,
        "speed": float(order["speed"]),
        "face": float(order["face"]) if order["faces"] else None,
    }


def required_ragdoll(actor: Actor) -> RagdollSpec:
    """Raises if it has none."""
    return actor.world._simulation.characters.spec_of(actor.node._row)


def bone_rows(actor: Actor) -> Array:
    """For each node of its asset, the row of that bone, or -1 if it was removed."""
    return actor.world._simulation.scene.actors.bone_rows(actor.node._row)


class ActorPart(NamedTuple):
    asset: str
    state: str
    height: float
    ragdoll: RagdollSpec | None


def actor_part(world: PhysicsWorld, row: int) -> ActorPart | None:
    scene = world._simulation.scene
    if row not in scene.actors.table.by_node:
        return None
    actor = Actor(world, scene.handle(row))
    return ActorPart(actor.asset.id, actor.state, round(actor.height, 6), actor.ragdoll)


def any_blended(world: PhysicsWorld) -> bool:
    """Whether some ragdoll shows anything but its animated pose."""
    return bool(world._simulation.characters.table.rows["output"]["blended"].any())


def in_ragdoll(world: PhysicsWorld, rows: Array) -> Array:
    return np.asarray(world._simulation.scene.graph.nodes.rows["in_ragdoll"][rows])


def show_animated_poses(world: PhysicsWorld, nodes: Array) -> None:
    """In a copy of the table of nodes, put every ragdoll's bones where its animation has them."""
    unpublish_characters(nodes, world._simulation.characters.table.rows)


def simulated_limbs(world: PhysicsWorld) -> tuple[Array, Array]:
    """The rows of the bones that are being simulated, and the solver's position and rotation of each, as (bones, 7)."""
    characters, ragdolls = world._simulation.characters.table.rows, world._simulation.characters.ragdolls.table.rows
    present, nodes = np.flatnonzero(characters["activation"]["in_solver"]), characters["limbs"]["node"]
    used = np.arange(nodes.shape[1]) < characters["count"][present, None]
    return nodes[present][used], ragdolls["limbs"]["frame"][present][used]


class CharacterSample(NamedTuple):
    playing: Array  # (actors, 3): its own clip or -1, the time in it, and the share that has faded in.
    states: Array  # For each actor that has a ragdoll.
    resting: Array  # Likewise.
    touching: Array  # For each limb of those, in the order of `CharacterSampler.limbs`.
    clearances: Array  # Likewise: metres to what is under it,
    forces: Array  # and the newtons of its contacts in the solver.
    applied: Array  # For each ragdoll, the newtons of hits, forces and joints.


class CharacterSampler:
    """Reads some actors after each step. It is good until `structure_revision` changes."""

    def __init__(self, world: PhysicsWorld, actors: Sequence[Actor]) -> None:
        self._animator, self._characters = world._simulation.scene.actors.animator, world._simulation.characters
        self._meter = world._simulation.meter
        slots = self._characters.table.rows["limbs"].shape[1]
        self.limbs: list[list[int]] = []  # For each actor, the bones that have a body.
        ragdoll_rows: list[int] = []
        limb_slots: list[int] = []
        for actor in actors:
            bones = []
            if actor.ragdoll:
                row = self._characters.row_of(actor.node._row)
                bones = self._characters.bones_of(row).tolist()
                limb_slots += range(len(ragdoll_rows) * slots, len(ragdoll_rows) * slots + len(bones))
                ragdoll_rows.append(row)
            self.limbs.append(bones)
        self._assets = [actor.asset.id for actor in actors]
        self._player_rows = np.array([self._animator.players.by_node[actor.node._row] for actor in actors], np.int64)
        self._ragdoll_rows, self._limb_slots = np.array(ragdoll_rows, np.int64), np.array(limb_slots, np.int64)

    def read(self) -> CharacterSample:
        characters, own = self._characters.table.rows, self._ragdoll_rows
        playing = np.empty((len(self._player_rows), 3))
        shown = self._animator.read_shown(self._player_rows, playing)
        playing[:, 0] = [
            -1 if play.clip is None or play.source != own else play.clip
            for play, own in zip(shown, self._assets, strict=True)
        ]
        touching = characters["limbs"]["touching"][own] & characters["activation"]["in_solver"][own, None]
        resting = self._characters.ragdolls.table.rows["resting"][own]
        slots, (forces, applied) = self._limb_slots, self._meter.forces(own)
        measures = self._meter.clearances(own).ravel()[slots], forces.reshape(-1, 3)[slots], applied
        states = _STATE_INDICES[characters["state"][own]]
        return CharacterSample(
            playing, states, resting, touching.ravel()[slots], *(each.astype("f4") for each in measures)
        )
