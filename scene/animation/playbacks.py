"""A table of playbacks, with the clips that they play."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from poseblend.scene.animation.gaits import Gait
from poseblend.scene.animation.records import PLAYBACK
from poseblend.scene.animation.root_motion import RootPath, laid_over
from poseblend.scene.animation.specs import Playback
from poseblend.scene.assets.clip import Clip
from poseblend.scene.errors import Invalid
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import NO_FRAME, Frame, flat, frame
from poseblend.scene.storage.journal import Journal
from poseblend.scene.storage.pool import Pool
from poseblend.scene.storage.table import Table

P = TypeVar("P", bound=Playback)


@dataclass(frozen=True)
class Playable:
    """A clip as it is for one skeleton."""

    clip: Clip
    root: RootPath
    mask: Array | None = None  # On a named layer: 1 for each node that it moves.
    aim: Array | None = None  # The plan for keeping the aim of what that mask takes.
    additive: bool = False
    anchors: bool = False
    gait: Callable[[float, float], Gait | None] = lambda start, end: None  # Of a span of it.
    yaw_at: Callable[[float], float] = lambda time: 0.0  # From the way that the figure faces in its file.
    faces_forward: Callable[[float, float], bool] = lambda start, end: False


def span_of(spec: Playback, clip: Clip) -> tuple[float, float]:
    if spec.start > clip.duration:
        raise Invalid(
            "invalid_value",
            f"start is {spec.start:g} s, but the clip lasts {clip.duration:g} s. Give an earlier start.",
        )
    return spec.start, clip.duration if spec.end is None else min(spec.end, clip.duration)


class PlaybackTable(Table[P], Generic[P]):
    """`resolve` gives the clip for a player's node and a spec. `relink` must call `link` on every row in use."""

    def __init__(
        self, journal: Journal, spec_type: type[P], resolve: Callable[[int, P], Playable], relink: Callable[[], None]
    ) -> None:
        super().__init__(journal, PLAYBACK, spec_type, newer=-1, mask=-1, travel=flat(NO_FRAME), lap=flat(NO_FRAME))
        self._resolve = resolve
        self.clips = Pool(np.float64, relink)

    def start(self, node: int, spec: P, time: float | None = None) -> int:
        """A playback that is in no layer yet: at `time`, or else where its clip starts."""
        row = self.add(spec)
        self.link(node, row)
        playback = self[row]
        playback["time"] = playback["end" if spec.speed < 0 else "start"] if time is None else time
        self.keep_in_span(row)
        return row

    def link(self, node: int, row: int) -> None:
        """Fill in what follows from a playback's spec."""
        spec, playback = self.specs[row], self[row]
        playable = self._resolve(node, spec)
        start, end = span_of(spec, playable.clip)
        playback["data"], playback["lap"] = (
            self.clips.place(playable.clip.packed),
            flat(playable.root.lap(start, end, spec.root_motion)),
        )
        playback["loop"], playback["speed"], playback["start"], playback["end"] = spec.loop, spec.speed, start, end
        playback["mask"] = -1 if playable.mask is None else self.clips.place(playable.mask)
        playback["aim"] = -1 if playable.aim is None else self.clips.place(playable.aim)
        playback["faces_forward"] = playable.faces_forward(start, end)
        playback["start_yaw"] = 0.0 if playback["faces_forward"] else playable.yaw_at(start)
        playback["additive"], playback["anchors"] = playable.additive, playable.anchors

    def keep_step(self, node: int, last: int, row: int) -> None:
        """Start a gait that fades in over another at the same point of its stride."""
        spec = self.specs[row]
        if not spec.fade or not all(each.loop and each.speed > 0 for each in (spec, self.specs[last])):
            return
        old, new = (
            self._resolve(node, self.specs[each]).gait(float(self[each]["start"]), float(self[each]["end"]))
            for each in (last, row)
        )
        if old and new:
            self.edit(last)["cadence"], self[row]["cadence"], self[row]["in_phase"] = old.cadence, new.cadence, True
            self[row]["time"] = new.time_of(old.phase_at(float(self[last]["time"])))

    def keep_in_span(self, row: int) -> bool:
        """Gives whether its time had to move."""
        playback, time = self[row], self[row]["time"]
        playback["time"] = min(max(time, playback["start"]), playback["end"])
        return bool(playback["time"] != time)

    def travel_of(self, row: int) -> Frame:
        return frame(self[row]["travel"].tolist())

    def travels(self, node: int, row: int) -> bool:
        return self._resolve(node, self.specs[row]).root.travels

    def carry_on(self, node: int, last: int, row: int, from_anywhere: bool) -> None:
        """Give a new playback the travel with which it goes on from where the last one has got to.

        A clip that travels stays in its own place until the player has moved, unless it fades in `from_anywhere`.
        """
        old_spec, spec, travel = self.specs[last], self.specs[row], self.travel_of(last)
        old, new = self._resolve(node, old_spec).root, self._resolve(node, spec).root
        then, now = float(self[last]["time"]), float(self[row]["time"])
        has_moved = old_spec.root_motion != "none" and (old.travels or (new.travels and travel != NO_FRAME))
        sets_out = from_anywhere and new.travels and spec.root_motion != "none"
        carries_on = has_moved and self[last]["fade_time"] > 0 if not spec.fade else has_moved or sets_out
        if carries_on:
            place = (old.bone_at if spec.fade else old.at)(then, travel)[0]
            if old_spec.root_motion == "full":
                travel = old.turned(travel, float(self[last]["start"]), then)
            travel = laid_over((new.bone_at if spec.fade else new.at)(now)[0], place, travel[1], travel[0][1])
        self[row]["travel"], self[row]["carries_on"] = flat(travel), carries_on
