"""Takes to test with, and what was simulated in them."""

import functools

import numpy as np

from poseblend import Recorder
from tests.support.characters import character


def record(world, steps, read, script=None):
    """Gives a take, and what `read` gave in each of its frames. `script` holds what to do before some steps."""
    recorder, seen = Recorder(world), [read()]
    for step in range(steps):
        if step in (script or {}):
            script[step]()
        recorder.step()
        seen.append(read())
    return recorder.take(), np.array(seen)


@functools.cache
def knocked_down(name):
    """A character that is off the origin and turned, is hit, falls and starts to get up. Gives it and its poses too."""
    limp = {"reflexes": {"protect": False}}  # It is down in time to get up.
    world, actor = character(name, ragdoll=limp, id="hero", position=(1, 0, -2), rotation=(0, 0.6, 0, 0.8))
    script = {20: lambda: actor.hit("hips", np.multiply((5, 0, 2), actor.ragdoll.mass)), 100: actor.get_up}
    take, poses = record(world, 150, actor.poses, script)
    return take, actor, poses


def furthest(first, second):
    return np.linalg.norm(np.subtract(first, second), axis=-1).max()
