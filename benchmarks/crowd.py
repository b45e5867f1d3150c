"""A crowd of mannequins among props, one in fifty staggering or falling, beside all of them simulated in MuJoCo."""

import collections
import itertools
import math
from typing import Any

import numpy as np

from benchmarks.peers.walk import grid, record_walk
from benchmarks.simulated import mujoco_walkers
from benchmarks.timing import report, samples
from poseblend import PhysicsWorld, apply_commands

ROUNDS, CALLS = 10, 30
_REACTION_STEPS = 66
_BLOWS = (110.0, 140.0, 110.0, 140.0, 300.0)  # N·s, in turn. The last is a knock-down.
_LEAD_IN_STEPS = 150


def crowd_commands(count: int) -> list[dict[str, Any]]:
    """Walkers in lanes, with a crate between the lanes for every tenth."""
    crate = {"colliders": [{"shape": {"type": "box", "size": [0.5, 0.5, 0.5]}}], "mass": 6}
    walker = {"op": "create_actor", "asset": "mannequin", "clip": "walk", "ragdoll": {}}
    places = grid(count)
    return [
        *({**walker, "id": f"walker{n}", "position": place} for n, place in enumerate(places.tolist())),
        *(
            {"op": "create_node", "authority": "physics", "transform": {"position": place}, "body": crate}
            for place in np.add(places[::10], (1.5, 0.25, 0)).tolist()
        ),
    ]


def hits(count: int, step: int) -> list[dict[str, Any]]:
    """Those that are due in a step, to keep one in fifty reacting."""
    first, last = (each * count // (50 * _REACTION_STEPS) for each in (step, step + 1))
    blow = {"op": "hit", "bone": "chest", "impulse": [0, 0, -40]}
    return [{**blow, "actor": f"walker{n * 37 % count}"} for n in range(first, last)]


def main(scale: float) -> None:
    count, world = round(1000 * scale), PhysicsWorld(ground=True)
    apply_commands(world, crowd_commands(count))

    down: set[str] = set()
    busy: list[int] = []
    turns, wanted, seen = itertools.count(), max(count // 50, 1), collections.Counter[str]()

    def step() -> object:
        """One who has recovered, or fallen and settled, makes way for the next."""
        for turn in itertools.islice(turns, min(max(wanted - len(down), 0), math.ceil(wanted / 20))):
            actor, blow, way = world.actor(f"walker{turn * 37 % count}"), _BLOWS[turn % len(_BLOWS)], 2.4 * turn
            actor.hit("chest", (blow * math.sin(way), 0, blow * math.cos(way)))
            down.add(actor.id)
        for event in world.step().events:
            seen[event.type] += 1
            if event.type == "hit":  # They also run into each other.
                down.add(event.actor)
            elif event.type == "recovered" or event.type == "settled":
                down.discard(event.actor)
        busy.append(len(down))
        return world.scene.world_poses()

    for _ in range(_LEAD_IN_STEPS):
        step()
    peers = mujoco_walkers("MuJoCo at 60 Hz, all simulated", record_walk(ROUNDS * CALLS + 2), count, 1)
    found = samples({"poseblend": step} | {name: each.step for name, each in peers.items()}, ROUNDS, CALLS)
    report(
        f"{count:,} mannequins and {count // 10} crates, {np.median(busy[_LEAD_IN_STEPS:]):.0f} staggering or falling "
        f"({seen['stepped']} steps and {seen['fell']} falls in all)",
        {name: float(np.median(values)) for name, values in found.items()},
        {name: f"p99 is {np.percentile(values, 99) / np.median(values):.2f} medians" for name, values in found.items()},
    )
