"""Clips that are given as keys, on any one node."""

import numpy as np

from poseblend.scene.animation.animator import Animator, Binding
from poseblend.scene.animation.playbacks import Playable
from poseblend.scene.animation.root_motion import RootPath
from poseblend.scene.animation.sampling import CUBIC, LINEAR, ROTATION_PATH, STEP
from poseblend.scene.animation.specs import Keyframes
from poseblend.scene.assets.clip import Clip, Track
from poseblend.scene.assets.tree import Tree
from poseblend.scene.events import Event
from poseblend.scene.graph.hierarchy import Hierarchy
from poseblend.scene.kernel import Array

_ONE_NODE = Tree([-1])
_INTERPOLATIONS = {"step": STEP, "linear": LINEAR, "cubic": CUBIC}


class _Held(Keyframes):
    """Keys, with the pose that the node had when they were given."""

    rest: tuple[float, ...]


class KeyframePlayers:
    def __init__(self, graph: Hierarchy) -> None:
        self._graph = graph
        self.animator = Animator(graph, _Held, _compile, lambda node: Binding(np.array([node]), [0], [0]))

    def play(self, node: int, keyframes: Keyframes | None) -> None:
        if keyframes is None:
            self.animator.remove(node)
            return
        rest = tuple(self._graph.nodes[node]["local"].tolist())
        spec = _Held(**vars(keyframes), rest=rest)
        with self._graph.journal.transaction():
            if node in self.animator.players.by_node:
                self.animator.play(node, spec)
            elif keyframes.fade:  # With nothing playing, fade in from where the node is.
                here = {"time": 0, "position": rest[:3], "rotation": rest[3:7], "scale": rest[7:]}
                self.animator.add(node, _Held.model_validate({"keys": [here], "rest": rest}), keeps_unkeyed=True)
                self.animator.play(node, spec)
            else:
                self.animator.add(node, spec, keeps_unkeyed=True)

    def advance(self, dt: float) -> list[Event]:
        return [Event(type="clip_ended", node=self._graph.id_of(node)) for node in self.animator.advance(dt)]

    def forget(self, node: int) -> None:
        self.animator.remove(node)

    def restored(self) -> None:
        self.animator.restored()


def _compile(_: int, spec: _Held) -> Playable:
    tracks = []
    for path, part in enumerate(("position", "rotation", "scale")):
        if keys := [key for key in spec.keys if getattr(key, part) is not None]:
            times, values = np.array([key.time for key in keys]), np.array([getattr(key, part) for key in keys])
            if path == ROTATION_PATH:  # Neighbours in one hemisphere, so that a cubic takes the short way.
                values[1:] *= np.cumprod(np.where((values[1:] * values[:-1]).sum(axis=1) < 0, -1, 1))[:, None]
            if spec.interpolation == "cubic":
                values = _with_tangents(times, values)
            tracks.append(Track(0, path, _INTERPOLATIONS[spec.interpolation], times, values))
    clip = Clip(None, spec.keys[-1].time, tuple(tracks), np.array([spec.rest]))
    return Playable(clip, RootPath(clip, _ONE_NODE, [0], 0.0))


def _with_tangents(times: Array, values: Array) -> Array:
    """Catmull-Rom tangents, at rest at both ends."""
    slopes = np.zeros_like(values)
    slopes[1:-1] = (values[2:] - values[:-2]) / (times[2:] - times[:-2])[:, None]
    return np.stack([slopes, values, slopes], axis=1).reshape(-1, values.shape[1])
