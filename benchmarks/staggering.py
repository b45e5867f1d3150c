"""Mannequins that stagger from shove after shove, beside as many that are simulated and follow their clip."""

import time

import numpy as np

from benchmarks.peers.walk import grid
from benchmarks.timing import report
from poseblend import PhysicsWorld

ROUNDS, STEPS = 6, 80  # A stagger lasts a little longer.
_SHOVE = 120.0  # N·s.


def main(scale: float) -> None:
    places, random = 3 * grid(round(20 * scale)), np.random.default_rng(0)
    staggering, following = PhysicsWorld(ground=True), PhysicsWorld(ground=True)
    for place in places:
        staggering.add_actor("mannequin", clip="idle", position=place, ragdoll={})
        following.add_actor("mannequin", clip="walk", position=place, ragdoll={}).blend(physics_weight=1)
    worlds, seconds, steps = (staggering, following), np.zeros((ROUNDS, STEPS, 2)), 0
    for taken in seconds:
        for actor, place in zip(staggering.actors, places, strict=True):
            angle = random.uniform(0, 2 * np.pi)
            actor.teleport(place)
            actor.hit("chest", (_SHOVE * np.sin(angle), 0, _SHOVE * np.cos(angle)))
        for step, side in np.ndindex(taken.shape):
            started = time.perf_counter()
            events = worlds[side].step().events
            taken[step, side] = time.perf_counter() - started
            steps += sum(event.type == "stepped" for event in events)
        staggering.step(STEPS)
    # The mean of a round counts the steps that have events. The first round loads kernels.
    first, second = np.median(seconds[1:].mean(axis=1), axis=0)
    notes = {"staggering": f"{steps / (ROUNDS * len(places)):.1f} steps for a shove"}
    report(f"{len(places)} staggering mannequins", {"staggering": first, "following their clip": second}, notes)
