"""The layers that a user puts over an actor's base clip. They lie in the order in which they were first played."""

import numpy as np

from poseblend.scene.animation.animator import Animator
from poseblend.scene.animation.clips import ActorClip
from poseblend.scene.animation.records import faded_in, weight_of
from poseblend.scene.errors import LimitExceeded, unknown
from poseblend.scene.kernel import Row

MOST_LAYERS = 16  # For one actor. As many more may be fading out.


class NamedLayers:
    """Its methods must be called inside a transaction."""

    def __init__(self, animator: Animator[ActorClip]) -> None:
        self._animator, self._layers, self._playbacks = animator, animator.layers, animator.playbacks

    def of(self, node: int) -> dict[str, int]:
        """Those that have not been stopped, from the lowest up."""
        rows = [row for row in self._animator.layers_of(node) if self._layers[row]["named"]]
        return {str(self.spec_of(row).layer): row for row in rows if not self._layers[row]["leaving"]}

    def find(self, node: int, name: str) -> int:
        if name not in (layers := self.of(node)):
            raise unknown("layer", name, layers)
        return layers[name]

    def spec_of(self, layer: int) -> ActorClip:
        return self._playbacks.specs[int(self._layers[layer]["newest"])]

    def weight_now(self, layer: int) -> float:
        return weight_of(self._record(layer))

    def play(self, node: int, spec: ActorClip, weight: float, time: float | None = None) -> None:
        """With another mask, or added where it overrode, it is a new layer, and the old one fades out under it."""
        animator, playback = self._animator, self._playbacks.start(node, spec, time)
        layer = self.of(node).get(str(spec.layer))
        if layer is not None and (self.spec_of(layer).mask, self.spec_of(layer).additive) == (spec.mask, spec.additive):
            if time is None:
                self._playbacks.keep_step(node, int(self._layers[layer]["newest"]), playback)
            animator.push(node, layer, playback)
        else:
            layer = self._replace(node, layer, playback, spec.fade)
        self._fade_to(node, layer, weight, spec.fade)

    def adjust(self, node: int, spec: ActorClip, weight: float) -> None:
        """Its clip keeps its time."""
        layer = self.find(node, str(spec.layer))
        old, playback = self.spec_of(layer), int(self._layers[layer]["newest"])
        if (old.mask, old.additive) != (spec.mask, spec.additive):
            self.play(node, spec, weight, float(self._playbacks[playback]["time"]))
        else:
            self._animator.respecify(node, playback, spec)
            self._fade_to(node, layer, weight, spec.fade)

    def stop(self, node: int, layer: int, fade: float) -> None:
        weight, row = self.weight_now(layer), self._layers.edit(layer)
        row["leaving"], row["weight"], row["fade_time"], row["fade_duration"] = True, weight, 0.0, fade
        self._note_cut(node, fade)

    def _replace(self, node: int, old: int | None, playback: int, fade: float) -> int:
        animator = self._animator
        gone = [row for row in animator.layers_of(node) if self._layers[row]["named"] and self._layers[row]["leaving"]]
        for place, row in enumerate(sorted(gone, key=self.weight_now, reverse=True)):
            if faded_in(self._record(row)) == 1.0 or place >= MOST_LAYERS:
                animator.drop_layer(node, row)
        if old is None and len(self.of(node)) >= MOST_LAYERS:
            raise LimitExceeded("limit_exceeded", f"An actor has at most {MOST_LAYERS} layers. Stop one first.")
        if old is not None:
            self.stop(node, old, fade)
        under = (
            [row for row in animator.layers_of(node) if not self._layers[row]["exclusive"]][-1] if old is None else old
        )
        above, arc = self._layers[under]["above"], animator.free_arc(node)
        layer = self._layers.add(named=True, weight=0.0, arc=arc, above=above, oldest=playback, newest=playback)
        self._layers.edit(under)["above"] = layer
        return layer

    def _fade_to(self, node: int, layer: int, weight: float, fade: float) -> None:
        """Asking again for the weight that it is on its way to changes nothing."""
        now, row = self.weight_now(layer), self._layers.edit(layer)
        if weight != row["weight"]:
            row["weight_from"], row["weight"], row["fade_time"], row["fade_duration"] = now, weight, 0.0, fade
            self._note_cut(node, fade)

    def _note_cut(self, node: int, fade: float) -> None:
        self._animator.players.edit(self._animator.players.by_node[node])["jumped"] |= not fade

    def _record(self, layer: int) -> Row:
        """As kernels read it."""
        return self._layers.rows[layer : layer + 1].view(np.recarray)[0]
