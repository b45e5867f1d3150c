"""Mannequins that are fully simulated and follow the walk, beside plain pybullet scripts and MuJoCo."""

import importlib.util
from typing import Any

import numpy as np

from benchmarks.peers.in_pybullet import PybulletWalkers
from benchmarks.peers.walk import Walk, grid, record_walk
from benchmarks.timing import medians, missing, report
from poseblend import PhysicsWorld

ROUNDS, CALLS, WATCHED = 10, 12, 150


class Walkers:
    def __init__(self, walk: Walk, count: int) -> None:
        self._world, self._walk, self._places = PhysicsWorld(ground=True), walk, grid(count)
        for place in self._places:
            self._world.add_actor("mannequin", clip="walk", position=place, ragdoll={}).blend(physics_weight=1)

    def step(self) -> object:
        self._world.step()
        return self._world.scene.world_poses()

    def error(self) -> float:
        wanted = self._walk.world[self._world.step_count, :, :3] + self._places[:, None]
        return float(np.linalg.norm([actor.poses()[:, :3] for actor in self._world.actors] - wanted, axis=2).mean())


def mujoco_walkers(name: str, walk: Walk, count: int, substeps: int) -> dict[str, Any]:
    if importlib.util.find_spec("mujoco") is None:
        missing("MuJoCo", "install the bench extra")
        return {}
    if count > 4000:
        missing("MuJoCo", "a model holds at most 65,533 bodies")
        return {}
    from benchmarks.peers.in_mujoco import MujocoWalkers

    return {name: MujocoWalkers(walk, count, substeps)}


def tracking(walkers: Any) -> str:
    errors = []
    for _ in range(WATCHED):
        walkers.step()
        errors.append(walkers.error())
    return f"{100 * np.mean(errors):.2f} cm from the clip"


def main(scale: float) -> None:
    count, frames = round(20 * scale), ROUNDS * CALLS + WATCHED + 2
    walk = record_walk(frames)
    contenders = {
        "poseblend": Walkers(walk, count),
        "pybullet at its defaults": PybulletWalkers(count, frames, tuned=False),
        "pybullet, tuned": PybulletWalkers(count, frames, tuned=True),
        **mujoco_walkers("MuJoCo at 240 Hz", walk, count, 4),
    }
    seconds = medians({name: each.step for name, each in contenders.items()}, ROUNDS, CALLS)
    report(f"{count} simulated mannequins", seconds, {name: tracking(each) for name, each in contenders.items()})
