"""Where an actor's figure is and which way it faces, which after root motion or a fall is not as its node."""

import weakref
from typing import TYPE_CHECKING

import numpy as np

from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.animation.clips import SWAY, carriers_of, root_path_of, standing_turn
from poseblend.scene.animation.playbacks import Playable
from poseblend.scene.animation.root_motion import RootPath
from poseblend.scene.animation.shifting import shift_actor
from poseblend.scene.assets.asset import Asset
from poseblend.scene.maths.easing import wrapped
from poseblend.scene.maths.poses import NO_FRAME, Frame, flat, undone
from poseblend.scene.maths.quaternions import Quat, about_y, inverse, multiply, quat_at, yaw_of
from poseblend.scene.maths.vectors import Vec, vec

if TYPE_CHECKING:
    from poseblend.scene.state import SceneState

_SAMPLES = 13
_turning: weakref.WeakKeyDictionary[RootPath, bool] = weakref.WeakKeyDictionary()


def _turns(asset: Asset, playable: Playable) -> bool:
    if playable.root not in _turning:
        undo, times = inverse(standing_turn(asset)), np.linspace(0, playable.clip.duration, _SAMPLES)
        _turning[playable.root] = any(abs(yaw_of(multiply(playable.root.bone_at(t)[1], undo))) > SWAY for t in times)
    return _turning[playable.root]


class Whereabouts:
    """Of one actor, as it is now. `floor` is the height in the world of what it lies on, if it is down."""

    def __init__(self, scene: "SceneState", actor: int, floor: float | None = None) -> None:
        self._graph, self._animator, self._actor, self._floor = scene.graph, scene.actors.animator, actor, floor
        self._asset, shown = scene.actors.asset_of(actor), self._animator.shown(actor)
        self._travel = self._animator.playbacks.travel_of(shown)
        self._playable = scene.actors.playable(actor, self._animator.playbacks.specs[shown])
        root = f"{self._graph.id_of(actor)}.{root_path_of(self._asset)[-1]}" if self._asset.names else ""
        self._root = self._graph.rows.get(root, actor) if figure_of(self._asset).roles else actor

    def position(self) -> Vec:
        origin = self._graph.world_point(self._actor, self._travel[0])
        x, _, z = origin if self._root == self._actor else self._graph.fresh(self._root)["world"][:3].tolist()
        return x, origin[1] if self._floor is None else self._floor, z

    def heading(self, as_node: bool = False) -> float:
        """With `as_node`, a figure that is on its feet faces as its node does, whatever it plays."""
        turn = self._rotation_of(self._actor) if as_node and self._floor is None else self._turn()
        return wrapped(yaw_of(turn) + figure_of(self._asset).heading)

    def recall(self, exactly: bool) -> None:
        """Bring the figure to its node, facing as that does.

        Unless `exactly`, a clip that stays on its spot gets its own place there, which may be a little to one side.
        """
        if self._root == self._actor and not exactly:
            return
        move = undone(self._travel)
        if exactly or self._floor is not None or self._playable.root.travels:
            to_actor = np.linalg.pinv(self._graph.world_matrix(self._actor))
            turn = multiply(inverse(self._rotation_of(self._actor)), self._turn())
            place = vec((to_actor @ (*self.position(), 1.0)).tolist())
            if self._floor is None and self._root != self._actor:  # Its node may not be upright.
                x, _, z, _ = (to_actor @ (*self._graph.fresh(self._root)["world"][:3], 1.0)).tolist()
                place = x, self._travel[0][1], z
            move = undone((place, about_y(yaw_of(turn))))
        self.shift(move)

    def shift(self, move: Frame) -> None:
        """Move the figure by a frame in the actor's space."""
        if move == NO_FRAME:
            return
        animator, graph = self._animator, self._graph
        for layer in animator.layers_of(self._actor):
            for playback in animator.stack(layer):
                animator.playbacks.edit(playback)
        for top in carriers_of(self._asset):
            if (row := graph.rows.get(f"{graph.id_of(self._actor)}.{top}")) is not None:
                graph.mark_jump(row)
        animator.rebind(self._actor)  # A bone may have gone since the last step.
        player = animator.players.by_node[self._actor]
        shift_actor(graph.nodes.rows, *animator.arrays(), player, np.array(flat(move)), -1)

    def _rotation_of(self, row: int) -> Quat:
        return quat_at(self._graph.fresh(row)["world"].tolist(), 3)

    def _turn(self) -> Quat:
        """From the figure as its file has it standing."""
        if self._root != self._actor and (self._floor is not None or _turns(self._asset, self._playable)):
            return multiply(self._rotation_of(self._root), inverse(standing_turn(self._asset)))
        return multiply(self._rotation_of(self._actor), self._travel[1])
