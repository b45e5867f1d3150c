"""Every humanoid's clip on every other, and what retargeting and playing a borrowed clip cost."""

import itertools
import time

import numpy as np

from benchmarks.timing import medians, report
from poseblend import PhysicsWorld
from poseblend.scene.retargeting.retarget import retarget
from tests.support.retargeting import CLIPS, HUMANOIDS, compare
from tests.support.rigs import rig


def every_pair() -> None:
    pairs = [(source, target) for source, target in itertools.product(CLIPS, HUMANOIDS) if source != target]
    found = {(source, target): compare(source, CLIPS[source], target) for source, target in pairs}
    print(f"{len(pairs)} pairs of humanoids, at 1.75 m")
    for name, unit, most in (("degrees", 1, 10), ("slide", 100, 2), ("off_floor", 100, 2)):
        values = {pair: unit * getattr(each, name) for pair, each in found.items()}
        worst = max(values, key=values.__getitem__)
        over = sum(value > most for value in values.values())
        median = np.median(list(values.values()))
        print(f"  {name:10} median {median:5.2f}, worst {values[worst]:5.2f} {worst}, {over} over {most}")


def costs(count: int) -> None:
    source, target = rig("rokoko_dance.bvh").upright, rig("AnimationLibrary_Godot_Standard.gltf")
    for state in ("first", "again"):
        started = time.perf_counter()
        retarget(source.clips[0], source, target)
        print(f"Retargeting 10 s of a 60-joint capture at 100 Hz, {state}: {time.perf_counter() - started:.3f} s")
    worlds = {"a borrowed clip": PhysicsWorld(), "its own": PhysicsWorld()}
    for index in range(count):
        worlds["a borrowed clip"].add_actor(target, clip_from=source, start=index / count)
        worlds["its own"].add_actor(target, clip="Dance_Loop", start=index / count / 2)
    report(f"One step of {count:,} dancers", medians({name: world.step for name, world in worlds.items()}, 10, 30))


def main(scale: float) -> None:
    costs(round(1000 * scale))
    every_pair()
