"""Knock-downs of each humanoid in 8 directions, how well it protects itself, and what that costs."""

import time

import numpy as np

from poseblend import PhysicsWorld
from tests.support.falls import Fall, knock, standing, watch_fall
from tests.support.retargeting import HUMANOIDS
from tests.support.rigs import rig

DIRECTIONS = range(0, 360, 45)
ONTO_ARMS = (0, 45, 90, 270, 315)  # Forward and sideways.
# A clip, steps per second, and N·s. A faint has none.
CASES = {
    "standing": ("idle", 60, 240),
    "walking": ("walk", 60, 240),
    "running": ("run", 60, 240),
    "at 30 Hz": ("idle", 30, 240),
    "at 240 Hz": ("idle", 240, 240),
    "fainting": ("idle", 60, 0),
}


def fall(name: str, degrees: int, clip: str, rate: int, impulse: float) -> Fall:
    with PhysicsWorld(ground=True, dt=1 / rate) as world:
        actor = standing(rig(name), world, clip)
        world.step(round(rate * (0.3 + degrees / 360)))  # Each at another phase of its clip.
        knock(actor, degrees, impulse) if impulse else actor.fall()
        return watch_fall(actor)


def seconds_to_fall(protect: bool, count: int) -> float:
    """The first second of a row of knock-downs."""
    with PhysicsWorld(ground=True) as world:
        ragdoll = {"reflexes": {"protect": protect}}
        actors = [standing(rig("mannequin"), world, position=(6 * at, 0, 0), ragdoll=ragdoll) for at in range(count)]
        world.step(10)
        for at, actor in enumerate(actors):
            knock(actor, 45 * at)
        started = time.process_time()
        world.step(60)
        return time.process_time() - started


def main(scale: float) -> None:
    names = HUMANOIDS[: max(round(scale * len(HUMANOIDS)), 1)]
    print("240 N·s on the chest, at 1.75 m. The head's landing is in m/s, and the time to settle in seconds.")
    for title, case in CASES.items():
        print(f"  {title:40}{'arm first':>10}{'head: median':>14}{'worst':>7}{'bridged':>9}{'settled by':>12}")
        for name in names:
            falls = {degrees: fall(name, degrees, *case) for degrees in DIRECTIONS}
            heads, arms = [each.head_speed for each in falls.values()], sum(falls[at].arm_first for at in ONTO_ARMS)
            bridged, slowest = (
                sum(each.bridged for each in falls.values()),
                max(each.seconds for each in falls.values()),
            )
            cells = f"{arms:8}/{len(ONTO_ARMS)}{np.median(heads):14.1f}{max(heads):7.1f}{bridged:9}{slowest:12.1f}"
            print(f"    {name:38}{cells}", flush=True)
    protected, limp = (min(seconds_to_fall(protect, 32) for _ in range(3)) for protect in (True, False))
    print(f"  A protected fall costs {protected / limp:.2f} times a limp one")
