"""What each of many players shows, read at once."""

from poseblend.scene.animation.records import Layers, Playbacks, Players
from poseblend.scene.kernel import Floats2, Ints, kernel


@kernel
def read_shown(players: Players, layers: Layers, playbacks: Playbacks, rows: Ints, shown: Ints, out: Floats2) -> None:
    """For each of `rows`: the playback, and in the last two columns of `out` its time and its share of a fade."""
    for at in range(len(rows)):
        base = players[rows[at]].base
        above = layers[base].above
        shown[at] = layers[above if above >= 0 and not layers[above].leaving else base].newest
        playback = playbacks[shown[at]]
        out[at, -2] = playback.time
        out[at, -1] = min(playback.fade_time / playback.fade_duration, 1.0) if playback.fade_duration else 1.0
