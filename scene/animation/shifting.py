"""Moving a figure under its actor's node, after the pose pipeline has run."""

from typing import NamedTuple

from poseblend.scene.animation.records import Bindings, Layers, Playbacks, Players
from poseblend.scene.graph.records import ANIMATION, Nodes
from poseblend.scene.graph.world import refresh, set_local
from poseblend.scene.kernel import Floats, Row, inline, kernel, out_of_line
from poseblend.scene.maths.poses import Frame, chain, frame, put_frame, undone
from poseblend.scene.maths.quaternions import normalized
from poseblend.scene.maths.vectors import scaled, vec_at


class Playing(NamedTuple):
    """One actor's player, with the tables that it points into."""

    player: Row
    layers: Layers
    playbacks: Playbacks
    bindings: Bindings


@inline
def is_animated(node: Row) -> bool:
    """Whether the pose pipeline writes it afresh in every step, so that a change to it lasts for one."""
    return bool(node.in_ragdoll or (node.authority == ANIMATION and (node.plain or node.intent < 0)))


@out_of_line
def shift_pose(nodes: Nodes, playing: Playing, move: Frame, tick: int) -> None:
    """Move the pose that the nodes have by a frame in the actor's space."""
    player = playing.player
    space = frame(player.space)
    position, rotation = chain(undone(space), chain(move, space))
    for at in range(player.bindings, player.bindings + player.size):
        node = nodes[playing.bindings[at].row]
        if playing.bindings[at].carried and is_animated(node):
            place, turn = chain((scaled(position, 1.0 / player.space_scale), rotation), frame(node.local))
            set_local(node, (place, normalized(turn), vec_at(node.local, 7)), tick)


@out_of_line
def shift_travel(nodes: Nodes, playing: Playing, move: Frame, tick: int) -> None:
    """The same, for good: its clips go on from there."""
    at = playing.player.base
    while at >= 0:
        layer = playing.layers[at]
        index = -1 if layer.named or layer.driven else layer.oldest
        while index >= 0:
            position, rotation = chain(move, frame(playing.playbacks[index].travel))
            put_frame(playing.playbacks[index].travel, (position, normalized(rotation)))
            index = playing.playbacks[index].newer
        at = layer.above
    shift_pose(nodes, playing, move, tick)


@inline
def in_actor_space(nodes: Nodes, actor: int, move: Frame) -> Frame:
    """A move in the world, as one in the actor's space."""
    refresh(nodes, actor)
    place = frame(nodes[actor].world)
    position, rotation = chain(undone(place), chain(move, place))
    return scaled(position, 1.0 / max(abs(nodes[actor].world[8]), 1e-12)), rotation


@kernel
def shift_actor(
    nodes: Nodes,
    players: Players,
    layers: Layers,
    playbacks: Playbacks,
    bindings: Bindings,
    row: int,
    move: Floats,
    tick: int,
) -> None:
    shift_travel(nodes, Playing(players[row], layers, playbacks, bindings), frame(move), tick)
