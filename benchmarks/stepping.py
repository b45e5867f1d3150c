"""Shoves of each humanoid in 8 directions, against the bounds that a stagger must keep."""

import math

import numpy as np

from poseblend import PhysicsWorld
from poseblend.scene.anatomy.figure import figure_of
from tests.support.falls import standing
from tests.support.retargeting import HUMANOIDS
from tests.support.rigs import rig
from tests.support.staggers import Stagger, direction, watch

DIRECTIONS = range(0, 360, 45)
# N·s, with its directions, the fewest and most steps, and the least and most metres.
CASES = {15: (DIRECTIONS, 0, 0, 0.0, 0.1), 60: ((0, 180), 1, 3, 0.2, 1.1), 120: (DIRECTIONS, 2, 6, 0.6, 2.5)}
BOUNDS = {"lean": 45, "slide": 0.05, "off_support": 0.3, "pop": 0.02}


def shove(name: str, impulse: int, degrees: int) -> Stagger:
    with PhysicsWorld(ground=True) as world:
        actor = standing(rig(name), world)
        world.step(20)
        actor.hit("chest" if "chest" in actor.roles else "hips", impulse * direction(degrees))
        return watch(actor, 2.5 if impulse > 15 else 1.2)


def faults_of(found: Stagger, impulse: int) -> list[str]:
    _, fewest, most, nearest, furthest = CASES[impulse]
    if "fell" in found.types:
        return ["fell"]
    faults = [f"{name} {getattr(found, name):.3g}" for name, bound in BOUNDS.items() if getattr(found, name) > bound]
    faults += [] if fewest <= found.steps <= most else [f"{found.steps} steps"]
    return faults + ([] if nearest <= found.travel <= furthest else [f"travel {found.travel:.2f}"])


def main(scale: float) -> None:
    print("Standing, at 1.75 m: the worst of each measure, in degrees and metres, and the shoves that are past a bound")
    for name in HUMANOIDS[: math.ceil(scale * len(HUMANOIDS))]:
        if "left_foot" not in figure_of(rig(name).upright).roles:
            print(f"  {name:38}has no feet, and staggers on the spot")
            continue
        found = {(size, way): shove(name, size, way) for size, (ways, *_) in CASES.items() for way in ways}
        worst = " ".join(f"{each} {np.max([getattr(x, each) for x in found.values()]):.2g}" for each in BOUNDS)
        faults = [f"{size} N·s at {way}°: {x}" for (size, way), each in found.items() for x in faults_of(each, size)]
        print(f"  {name:38}{worst}   {'; '.join(faults)}", flush=True)
