"""The driven layer, which a controller puts over an actor's base clip: a walk, with a run fading in over it."""

from poseblend.scene.animation.animator import Animator
from poseblend.scene.animation.clips import ActorClip
from poseblend.scene.graph.records import ARC_SLOTS


def gait_layer(animator: Animator[ActorClip], node: int) -> int | None:
    return next((row for row in animator.layers_of(node)[1:2] if animator.layers[row]["driven"]), None)


def set_gaits(animator: Animator[ActorClip], node: int, walk: ActorClip, run: ActorClip) -> None:
    """A layer that is there keeps its weight."""
    layers, playbacks, layer = animator.layers, animator.playbacks, gait_layer(animator, node)
    if layer is not None:
        for playback, spec in zip(animator.stack(layer), (walk, run), strict=True):
            animator.respecify(node, playback, spec)
        return
    older, newer, base = playbacks.start(node, walk), playbacks.start(node, run), animator.layers_of(node)[0]
    playbacks[older]["newer"], playbacks[newer]["fade_duration"], playbacks[newer]["arc"] = newer, 1.0, ARC_SLOTS
    above = layers[base]["above"]
    layer = layers.add(driven=True, weight=0.0, arc=ARC_SLOTS, above=above, oldest=older, newest=newer)
    layers.edit(base)["above"] = layer


def remove_gaits(animator: Animator[ActorClip], node: int) -> None:
    if (layer := gait_layer(animator, node)) is not None:
        animator.drop_layer(node, layer)
        animator.players.edit(animator.players.by_node[node])["jumped"] = True
