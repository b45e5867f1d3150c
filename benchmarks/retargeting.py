"""Every humanoid's clip on every other, and what retargeting and playing a borrowed clip cost."""

import itertools
import time
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.timing import Work, report
from poseblend import PhysicsWorld
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.retargeting.retarget import retarget
from tests.support.retargeting import CLIPS, HUMANOIDS, compare
from tests.support.rigs import rig

LIBRARY = "AnimationLibrary_Godot_Standard.gltf"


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


def processor_seconds(work: Work) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def retargeting_time() -> None:
    source, target = rig("rokoko_dance.bvh").upright, rig(LIBRARY)
    retarget(source.clips[0], source, rig("mannequin"))  # Loads the kernels.
    source, target = replace(source), replace(target)  # Nothing is known of these yet.
    stages = {
        "Recognising both skeletons, once for each asset": lambda: (figure_of(source), figure_of(target)),
        "Retargeting 10 s of a 60-joint capture at 100 Hz, first": lambda: retarget(source.clips[0], source, target),
        "The same again": lambda: retarget(source.clips[0], source, target),
    }
    for name, work in stages.items():
        print(f"{name}: {processor_seconds(work):.3f} s of processor time")


def step_cost(count: int, name: str) -> None:
    """One motion on one skeleton: as its own clip, and borrowed back from another humanoid that it was given to."""
    target, other = rig(LIBRARY), rig("max_biped_rocketbox.fbx").upright
    clip = target.clips[target.clip_index(name)]
    lender = replace(other, id="lender", clips=(retarget(clip, target, other),))
    worlds = {"a borrowed clip": PhysicsWorld(), "its own": PhysicsWorld()}
    for index in range(count):
        for world, source in zip(worlds.values(), (lender, target), strict=True):
            world.add_actor(target, clip=name, clip_from=source, speed=0.5 + index / count)
    for world in worlds.values():
        world.step(120)  # Spreads them over the clip.
    rounds = [[processor_seconds(partial(world.step, 10)) / 10 for world in worlds.values()] for _ in range(30)]
    report(f"One step of {count:,} in {name}", dict(zip(worlds, np.median(rounds, axis=0).tolist(), strict=True)))


def main(scale: float) -> None:
    retargeting_time()
    for name in ("Dance_Loop", "Walk_Loop", "Idle_Talking_Loop"):
        step_cost(round(1000 * scale), name)
    every_pair()
