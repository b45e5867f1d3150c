"""Seeded falls of each humanoid and in each kind of place, how well it gets up from them, and what that costs."""

import time

import numpy as np

from poseblend import PhysicsWorld
from tests.support.getting_up import PLACES, fall_and_get_up, get_up_at
from tests.support.retargeting import HUMANOIDS
from tests.support.rigs import rig
from tests.support.walking import down_the_stairs

ON_THE_FLOOR = {"off support": 0.2, "off its capsules": 0.2, "pop": 0.02, "under the floor": 0.03}  # Metres.
IN_A_LEVEL = {"pop": 0.02, "inside": 0.03, "hover": 0.03, "foot off": 0.03}
STEERED = {"pop": 0.02, "shoe inside": 0.02, "slide": 0.03}
IDLE = {"clip": "idle", "clip_from": "mannequin"}


def report(name: str, limits: dict[str, float], found: list[tuple[float, ...]]) -> None:
    cells = [
        f"{100 * np.median(values):8.1f}{100 * values.max():7.1f}{(values > limit).sum():5}"
        for values, limit in zip(np.transpose(found), limits.values(), strict=True)
    ]
    print(f"  {name:40}{''.join(cells)}", flush=True)


def heading(limits: dict[str, float]) -> None:
    print(f"  {'':40}" + "".join(f"{name:>20}" for name in limits))


def cost(count: int) -> float:
    """Of a step in which they get up, over one in which they fall."""
    world = PhysicsWorld(ground=True)
    actors = [world.add_actor("mannequin", clip="idle", position=(5 * at, 0, 0), ragdoll={}) for at in range(count)]
    seconds = []
    for order in ("fall", "get_up"):
        for actor in actors:
            getattr(actor, order)()
        start = time.process_time()
        world.step(90)
        seconds.append(time.process_time() - start)
        world.step(200)
    return seconds[1] / seconds[0]


def main(scale: float) -> None:
    count = max(round(20 * scale), 1)
    print(f"{count} falls each, at 1.75 m: the median and the worst in cm, and how many are past the limit")
    heading(ON_THE_FLOOR)
    for name in HUMANOIDS:
        report(name, ON_THE_FLOOR, [fall_and_get_up(rig(name), seed, **IDLE)[:4] for seed in range(count)])
    heading(IN_A_LEVEL)
    for place in PLACES:
        report(
            f"mannequin, {place}",
            IN_A_LEVEL,
            [get_up_at(place, "mannequin", seed, **IDLE)[:4] for seed in range(count)],
        )
    heading(STEERED)
    for name in ("mannequin", "library", "godette_vrm0.vrm"):
        watches = (down_the_stairs(name, seed) for seed in range(count))
        found = [(watch.pops().max(), watch.depths().max(), max(watch.slides())[0]) for watch in watches]
        report(f"{name}, steered, on stairs", STEERED, found)
    print(f"A step of getting up costs {cost(5 * count):.2f} times as much as a step of falling")
