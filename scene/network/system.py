"""The scene's buffers of network poses."""

import bisect

import numpy as np

from poseblend.scene.errors import Invalid
from poseblend.scene.graph.hierarchy import Hierarchy
from poseblend.scene.network.playback import BUFFER, play_buffers
from poseblend.scene.network.specs import MOST_POSES, NetworkPoses
from poseblend.scene.storage.pool import Pool
from poseblend.scene.storage.table import Attachments

Sample = tuple[float, float, float, float, float, float, float, float]


class Network:
    def __init__(self, graph: Hierarchy) -> None:
        self._graph = graph
        self.table: Attachments[list[Sample]] = Attachments(
            graph.journal, BUFFER, list[Sample], delay=0.1, extrapolation=0.25
        )
        self._pool = Pool(np.float64, self._link_all)

    def receive(self, node: int, message: NetworkPoses, now: float) -> None:
        """Sort poses into the node's buffer. One that repeats a time replaces the pose there."""
        row = self.table.by_node.get(node)
        samples = list(self.table.spec_of(node) or ())
        times = [sample[0] for sample in samples]
        for pose in sorted(message.poses, key=lambda pose: pose.time):
            first, last = bisect.bisect_left(times, pose.time - 1e-6), bisect.bisect_right(times, pose.time + 1e-6)
            base = samples[max(last - 1, 0)][1:] if samples else self._graph.nodes[node]["local"].tolist()
            x, y, z = pose.position or base[:3]
            i, j, k, w = pose.rotation or base[3:7]
            samples[first:last], times[first:last] = [(pose.time, x, y, z, i, j, k, w)], [pose.time]
        delay = (
            (self.table.blank if row is None else self.table[row])["delay"] if message.delay is None else message.delay
        )
        del samples[: max(bisect.bisect_left(times, now - delay) - 3, 0)]  # Keeps what shapes the curve now.
        if len(samples) > MOST_POSES:
            raise Invalid(
                "invalid_value", f"A node buffers at most {MOST_POSES} poses. Send the later ones when they are due."
            )
        row = self.table.attach(node) if row is None else row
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
        samples = self.table.specs[row]
        self.table[row]["data"] = self._pool.place(np.array(samples, dtype=float).ravel())
        self.table[row]["samples"] = len(samples)

    def _link_all(self) -> None:
        for row in self.table.specs:
            self._link(row)
