"""The rows behind players. A player has layers, and a layer has playbacks, each of which is one clip at one time."""

from typing import Annotated

import numpy as np

from poseblend.scene.kernel import Array, Row, inline
from poseblend.scene.maths.vectors import progress, smoothstep
from poseblend.scene.storage.table import record

PLAYER = record(
    paused=bool,  # Its clips and its fades stand still.
    defers=bool,  # A clip that is played now waits in `queued`.
    jumped=bool,  # Its next pose does not follow from its last.
    keeps_unkeyed=bool,  # Parts that the clip does not key stay as they are, instead of going to rest.
    node=int,
    base=int,  # The lowest layer, which is the one that `play` acts on.
    queued=int,  # A playback that is in no layer yet, or -1.
    bindings=int,  # Where its bindings start in their pool, and its pose in the pose buffer.
    size=int,  # How many nodes it binds.
    root_depth=int,  # After those bindings, so many more lead from the top of the skeleton down to its root bone.
    space=7,  # The frame, in the actor's space, that the carried nodes are local to,
    space_scale=float,  # and its scale.
)

# What layers and playbacks share: each fades in over what is under it.
_FADE = {
    "begun": bool,  # Its fade has been shown,
    "arc": np.uint8,  # and keeps to this one of each node's `arcs`,
    "root_arc": np.uint8,  # and to this side for the root.
    "carries_on": bool,  # It was laid where the motion under it had got to, so their roots blend as velocities.
    "fade_time": float,
    "fade_duration": float,
}

LAYER = record(
    exclusive=bool,  # It sends no events, shows over keys and constraints too, and stops what it hides.
    leaving=bool,  # It fades out, instead of in.
    named=bool,  # The user's, over the base layer. It changes the pose, and never where the figure goes.
    driven=bool,  # A controller's gaits, just over the base layer. It sets their weights, times and travel.
    just_ended=bool,  # Its clip did in this step.
    **_FADE,
    weight=float,  # When fully faded in,
    weight_from=float,  # and when its fade began.
    above=int,  # The next layer, or -1.
    oldest=int,
    newest=int,
)

PLAYBACK = record(
    loop=bool,
    ended=bool,
    additive=bool,  # Its clip holds changes to the pose under it.
    anchors=bool,  # On a named layer: it would carry the root off, unless that is put back.
    faces_forward=bool,  # However its hips turn. Otherwise it faces as they do.
    in_phase=bool,  # It is a gait, and keeps step with the one that it fades in over.
    **_FADE,
    newer=int,  # The next playback of its layer, or -1.
    data=int,  # Where its packed clip starts in the pool.
    mask=int,  # Where a 0 or 1 for each node starts in that pool, or -1 for all.
    aim=int,  # Where the plan for keeping a masked layer's aim starts in that pool, or -1.
    cadence=float,  # Strides in a second of the clip. Set while it fades from or into another gait.
    time=float,
    speed=float,
    start=float,
    end=float,
    travel=7,  # The root motion so far, in the actor's space.
    lap=7,  # What each loop adds to that.
    start_yaw=float,  # Radians by which its clip has the figure turned at its start, as a capture may.
    root=3,  # Scratch: where it has the root bone in this step, in the space that poses are blended in.
)

# Ties a node of a clip to a row. A player's bindings go by row, since memory is fastest when read in order.
BINDING = np.dtype([("row", np.int32), ("index", np.int32), ("carried", np.bool_)], align=True)

Bindings = Annotated[Array, BINDING]
Players = Annotated[Array, PLAYER]
Layers = Annotated[Array, LAYER]
Playbacks = Annotated[Array, PLAYBACK]


@inline
def faded_in(fading: Row) -> float:
    """The eased share of a layer's or a playback's fade."""
    return smoothstep(progress(fading.fade_time, fading.fade_duration))


@inline
def weight_of(layer: Row) -> float:
    share = faded_in(layer)
    return float(
        (1.0 - share) * layer.weight if layer.leaving else (1.0 - share) * layer.weight_from + share * layer.weight
    )


@inline
def first_layer(player: Row, layers: Layers) -> int:
    """The lowest layer that shows. Only an exclusive or a driven one at full weight hides those under it."""
    first, index = player.base, layers[player.base].above
    while index >= 0:
        layer = layers[index]
        if weight_of(layer) == 1.0 and (layer.driven or (layer.exclusive and not layer.leaving)):
            first = index
        index = layers[index].above
    return int(first)


@inline
def _has_faded_out(layer: Row) -> bool:
    return bool(layer.weight == 0.0 if layer.driven else layer.leaving and faded_in(layer) == 1.0)


@inline
def next_layer(layers: Layers, index: int) -> int:
    """The next layer up that has not faded out, or -1."""
    index = layers[index].above
    while index >= 0 and _has_faded_out(layers[index]):
        index = layers[index].above
    return int(index)


@inline
def first_playback(layer: Row, playbacks: Playbacks) -> int:
    """The newest playback that has fully faded in, under which nothing shows."""
    first = index = layer.oldest
    while index >= 0:
        if faded_in(playbacks[index]) == 1.0:
            first = index
        index = playbacks[index].newer
    return int(first)
