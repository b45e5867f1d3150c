"""What it costs a server to run the crowd in real time, with and without a client of its stream at 30 Hz."""

import contextlib
import statistics
import threading
import time
from collections.abc import Iterator

import psutil
from websockets.sync.client import connect

from benchmarks.crowd import crowd_commands, hits
from benchmarks.servers import poseblend_server, post
from benchmarks.timing import report

ROUNDS, STEPS = 7, 90


@contextlib.contextmanager
def listening(port: int, format: str, frames: list[int]) -> Iterator[None]:
    address = f"ws://127.0.0.1:{port}/v1/worlds/w/stream?format={format}&rate=30"
    with connect(address, max_size=None, proxy=None) as socket:
        while not isinstance(socket.recv(), bytes):
            pass  # The ids come once, before the first frame.
        reader = threading.Thread(target=lambda: frames.extend(len(each) for each in socket if isinstance(each, bytes)))
        reader.start()
        yield
    reader.join()


def processor_seconds() -> float:
    """Of the server and its workers together."""
    return sum(sum(each.cpu_times()[:2]) for each in psutil.Process().children(recursive=True))


def main(scale: float) -> None:
    count, sent = round(1000 * scale), 0
    frames: dict[str, list[int]] = {"compact": [], "packed": []}  # The bytes of each.
    with poseblend_server() as server:
        post(server, "/v1/worlds", {"id": "w", "ground": True})
        commands = crowd_commands(count)
        for first in range(0, len(commands), 1000):
            post(server, "/v1/worlds/w/commands", commands[first : first + 1000])
        post(server, "/v1/worlds/w/run", {})

        def cost_of_a_step() -> float:
            nonlocal sent
            used, started = processor_seconds(), time.monotonic()
            for step in range(0, STEPS, 10):
                due = [hit for each in range(10) for hit in hits(count, sent + each)]
                post(server, "/v1/worlds/w/step", {"steps": 0, "commands": due})
                sent += 10
                time.sleep(max(started + (step + 10) / 60 - time.monotonic(), 0))
            return (processor_seconds() - used) / (60 * (time.monotonic() - started))

        cost_of_a_step()
        costs: dict[str, list[float]] = {name: [] for name in (*frames, "with no client")}
        for _ in range(ROUNDS):
            for format, sizes in frames.items():
                with listening(server.port, format, sizes):
                    costs[format].append(cost_of_a_step())
            costs["with no client"].append(cost_of_a_step())
    report(
        f"Streaming {count:,} mannequins: the server's processor time for 1/60 s",
        {name: statistics.median(each) for name, each in costs.items()},
        {
            format: f"{len(sizes) / (ROUNDS * STEPS / 60):.1f} a second, of {statistics.median(sizes) / 1e3:.0f} kB"
            for format, sizes in frames.items()
        },
    )
