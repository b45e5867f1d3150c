"""The scene's buffers of network poses."""

import bisect

import numpy as np

from poseblend.scene.errors import Invalid
from poseblend.scene.graph.hierarchy import Hierarchy
from poseblend.scene.maths.poses import REST_VALUES
from poseblend.scene.network.playback import BUFFER, play_buffers
from poseblend.scene.network.specs import MOST_POSES, NetworkPoses
from poseblend.scene.storage.pool import Pool
from poseblend.scene.storage.table import Attachments

Given = float | None
Sample = tuple[float, Given, Given, Given, Given, Given, Given, Given]  # Time, position and rotation, as they came.

_POSITION, _ROTATION = 1, 4  # Where each part starts in a sample.
_SAME_TIME = 1e-6  # Seconds.
_SHAPING_POSES = 3  # How many poses before the moment that is shown still shape the curve.


class Network:
    def __init__(self, graph: Hierarchy) -> None:
        self._graph = graph
        self.table: Attachments[list[Sample]] = Attachments(
            graph.journal, BUFFER, list[Sample], delay=0.1, extrapolation=0.25, origin=REST_VALUES[:7]
        )
        self._pool = Pool(np.float64, self._link_all)

    def receive(self, node: int, message: NetworkPoses, now: float) -> None:
        """Sort poses into the node's buffer. One that repeats a time replaces the parts that it gives."""
        row = self.table.by_node.get(node)
        samples = list(self.table.spec_of(node) or ())
        times = [sample[0] for sample in samples]
        for pose in sorted(message.poses, key=lambda pose: pose.time):
            first = bisect.bisect_left(times, pose.time - _SAME_TIME)
            last = bisect.bisect_right(times, pose.time + _SAME_TIME)
            known = samples[first][1:] if first < last else (None,) * 7
            x, y, z = pose.position or known[:3]
            i, j, k, w = pose.rotation or known[3:]
            samples[first:last], times[first:last] = [(pose.time, x, y, z, i, j, k, w)], [pose.time]
        delay = (
            (self.table.blank if row is None else self.table[row])["delay"] if message.delay is None else message.delay
        )
        past = max(bisect.bisect_left(times, now - delay) - _SHAPING_POSES, 0)
        samples[: past + 1] = _still_needed(samples[: past + 1])
        if len(samples) > MOST_POSES:
            raise Invalid(
                "invalid_value", f"A node buffers at most {MOST_POSES} poses. Send the later ones when they are due."
            )
        row = self.table.attach(node, origin=self._graph.nodes[node]["local"][:7]) if row is None else row
        self.table.set_spec(row, samples)
        buffer = self.table.edit(row)
        buffer["delay"], buffer["revised"] = delay, True
        if message.extrapolation is not None:
            buffer["extrapolation"] = message.extrapolation
        self._link(row)

    def advance(self, dt: float, time: float) -> None:
        if self.table.count:
            self._pool.tidy()
            graph = self._graph
            play_buffers(graph.nodes.rows, graph.intents.rows, self.table.rows, self._pool.data, dt, time, graph.tick)

    def forget(self, node: int) -> None:
        self.table.detach(node)

    def restored(self) -> None:
        self._pool.rebuild()

    def _link(self, row: int) -> None:
        samples = np.array([(0.0, *self.table[row]["origin"]), *self.table.specs[row]], dtype=float)
        # A part that is left out, and so NaN here, is that of the last pose before it that has one.
        givers = np.maximum.accumulate(np.where(np.isnan(samples), 0, np.arange(len(samples))[:, None]))
        samples = np.take_along_axis(samples, givers, axis=0)[1:]
        self.table[row]["data"] = self._pool.place(samples.ravel())
        self.table[row]["samples"] = len(samples)

    def _link_all(self) -> None:
        for row in self.table.specs:
            self._link(row)


def _still_needed(samples: list[Sample]) -> list[Sample]:
    """The last of them, and those that it takes its missing parts from."""
    givers = {part: at for at, each in enumerate(samples) for part in (_POSITION, _ROTATION) if each[part] is not None}
    return [sample for at, sample in enumerate(samples) if at in givers.values() or at == len(samples) - 1]
