"""What each of many players shows, read at once."""

from poseblend.scene.animation.records import Layers, Playbacks, Players
from poseblend.scene.kernel import Floats2, Ints, inline, kernel


@inline
def shown_playback(layers: Layers, playbacks: Playbacks, base: int) -> int:
    """The playback that shows under any named layers, or is on its way to. An exclusive layer is always on top."""
    top = base
    while layers[top]["above"] >= 0:
        top = layers[top]["above"]
    if layers[top]["exclusive"] and not layers[top]["leaving"]:
        return int(layers[top]["newest"])
    gaits = layers[max(layers[base]["above"], 0)]
    if top != base and gaits["driven"] and gaits["weight"] > 0.5:
        return int(gaits["newest"] if playbacks[gaits["newest"]]["fade_time"] > 0.5 else gaits["oldest"])
    return int(layers[base]["newest"])


@kernel
def read_shown(players: Players, layers: Layers, playbacks: Playbacks, rows: Ints, shown: Ints, out: Floats2) -> None:
    """For each of `rows`: the playback, and in the last two columns of `out` its time and its share of a fade."""
    for at in range(len(rows)):
        shown[at] = shown_playback(layers, playbacks, players[rows[at]].base)
        playback = playbacks[shown[at]]
        out[at, -2] = playback.time
        out[at, -1] = min(playback.fade_time / playback.fade_duration, 1.0) if playback.fade_duration else 1.0
