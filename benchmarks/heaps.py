"""Heaps of limp mannequins over their first 5 s, beside the same capsules, masses and limits in Jolt's WebAssembly."""

import json
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.peers.walk import grid
from benchmarks.timing import missing, report
from poseblend import PhysicsWorld
from poseblend.physics.articulation.records import capsule
from poseblend.physics.geometry.distance import between_segments
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import frame, to_outer
from poseblend.scene.maths.quaternions import arc, quat, rotate
from poseblend.scene.maths.vectors import X_AXIS, Y_AXIS, unit, vec

ROOT = Path(__file__).resolve().parents[1]
STEPS, _LOOK_EVERY, _ROUNDS = 300, 30, 3
_HEAPS_APART = 8.0  # Metres.


class Run(NamedTuple):
    seconds: Array  # Of processor time, for each step.
    frames: Array  # (looks, ragdolls, limbs, 7)


def dropped(heaps: int, each: int, seed: int) -> PhysicsWorld:
    """They lie in the air one over another, each turned its own way, and have had their first step."""
    world, random = PhysicsWorld(ground=True), np.random.default_rng(seed)
    for middle in grid(heaps, _HEAPS_APART):
        for index in range(each):
            x, z, half_turn = *random.uniform(-0.5, 0.5, 2), random.uniform(0, np.pi)
            lying = np.sqrt(0.5) * np.array(
                [np.cos(half_turn), np.sin(half_turn), -np.sin(half_turn), np.cos(half_turn)]
            )
            place = np.add(middle, (x, 0.4 + 0.4 * index, z))
            world.add_actor("mannequin", position=place, rotation=lying, ragdoll={}).fall(protect=False)
    world.step()
    return world


def ragdolls_of(world: PhysicsWorld) -> tuple[Array, np.recarray[Any, Any]]:
    """The limbs of all, and the links that they share."""
    ragdolls = world._simulation.characters.ragdolls
    links = ragdolls.links_at(0).view(np.recarray)
    return ragdolls.table.rows["limbs"][:, : len(links)], links


def run(world: PhysicsWorld) -> Run:
    seconds, frames = [], []
    for step in range(1, STEPS + 1):
        started = time.thread_time()
        world.step()
        seconds.append(time.thread_time() - started)
        if step % _LOOK_EVERY == 0:
            frames.append(ragdolls_of(world)[0]["frame"].copy())
    return Run(np.array(seconds), np.array(frames))


def _scene_for_jolt(world: PhysicsWorld) -> dict[str, Any]:
    limbs, links = ragdolls_of(world)
    middles = (links.start + links.end) / 2

    def joint_end(position: Array, turn: Array) -> dict[str, Any]:
        return {"position": position.tolist(), "x": rotate(quat(turn), X_AXIS), "y": rotate(quat(turn), Y_AXIS)}

    described = [
        {
            "parent": int(link.parent),
            "mass": link.mass,
            "radius": link.radius,
            "half_height": max(float(np.linalg.norm(link.end - link.start)) / 2, 1e-4),
            "middle": middles[index].tolist(),
            "turn": arc(Y_AXIS, unit(vec(link.end - link.start), Y_AXIS)),
            "socket": joint_end(limbs["offset"][0, index] - middles[link.parent], link.socket),
            "plug": joint_end(-middles[index], link.plug),
            "half_range": link.half_range.tolist(),
            "never_meets": [other for other in range(index + 1, len(links)) if link.overlaps[other] == np.inf],
        }
        for index, link in enumerate(links)
    ]
    friction = float(world._simulation.characters.ragdolls.table[0]["friction"]) ** 2  # Jolt takes the geometric mean.
    frames = limbs["frame"].tolist()
    return {"links": described, "ragdolls": frames, "friction": friction, "steps": STEPS, "look_every": _LOOK_EVERY}


def _run_in_jolt(jolt: "subprocess.Popen[str]", world: PhysicsWorld) -> Run:
    assert jolt.stdin and jolt.stdout
    print(json.dumps(_scene_for_jolt(world)), file=jolt.stdin, flush=True)
    answer = json.loads(jolt.stdout.readline())
    return Run(np.array(answer["seconds"]), np.reshape(answer["frames"], (-1, *ragdolls_of(world)[0].shape, 7)))


def overlaps(frames: Array, links: np.recarray[Any, Any]) -> Array:
    """At one moment: how deep each ragdoll is in the floor or in another, in metres."""
    ends = np.array([[capsule(link, frame(own)) for link, own in zip(links, each, strict=True)] for each in frames])
    deepest = np.maximum((links.radius - ends[..., 1].min(axis=2)).max(axis=1), 0.0)
    low, high = ends.min(axis=2) - links.radius[:, None], ends.max(axis=2) + links.radius[:, None]
    near = ((low.min(axis=1)[:, None] < high.max(axis=1)) & (high.max(axis=1)[:, None] > low.min(axis=1))).all(axis=2)
    for pair in np.argwhere(np.triu(near, 1)):
        a, b = pair
        for i, j in np.argwhere(((low[a, :, None] < high[b]) & (high[a, :, None] > low[b])).all(axis=2)):
            first, second = between_segments(*map(vec, [*ends[a, i], *ends[b, j]]))
            depth = links.radius[i] + links.radius[j] - np.linalg.norm(np.subtract(first, second))
            deepest[pair] = np.maximum(deepest[pair], depth)
    return np.asarray(deepest)


def _stretch(frames: Array, offsets: Array, parents: Array) -> float:
    """At one moment: the widest gap in a joint, in metres."""
    return max(
        float(np.linalg.norm(each[index, :3] - to_outer(frame(each[parents[index]]), vec(offsets[index]))))
        for each in frames
        for index in range(1, len(parents))
    )


def quality(runs: list[Run], world: PhysicsWorld) -> str:
    limbs, links = ragdolls_of(world)
    depths = 100 * np.array([[overlaps(frames, links) for frames in each.frames] for each in runs])
    stretches = 100 * np.array(
        [[_stretch(frames, limbs["offset"][0], links.parent) for frames in each.frames] for each in runs]
    )
    return (
        f"overlap in cm: mean {depths.mean():.2f}, worst {depths.max():.1f}, at the end {depths[:, -1].max():.1f}; "
        f"stretch: worst {stretches.max():.1f}, at the end {stretches[:, -1].max():.1f}; "
        f"slowest step {1e3 * np.median([each.seconds.max() for each in runs]):.1f} ms"
    )


def _compare(jolt: "subprocess.Popen[str]", heaps: int, each: int, rounds: int) -> None:
    runs: dict[str, list[Run]] = {"poseblend": [], "Jolt": []}
    for seed in range(rounds):
        world = dropped(heaps, each, seed)
        runs["Jolt"].append(_run_in_jolt(jolt, world))
        runs["poseblend"].append(run(world))
    seconds = {name: float(np.mean([each.seconds for each in own])) for name, own in runs.items()}
    report(f"{heaps} × {each} limp mannequins, the mean step of {rounds} drops", seconds)
    for name, own in runs.items():
        print(f"  {name:12}{quality(own, world)}", flush=True)


def main(scale: float) -> None:
    if not (shutil.which("node") and (ROOT / "node_modules/jolt-physics").exists()):
        return missing("Jolt", "it needs Node and `npm ci`")
    command = ["node", str(ROOT / "benchmarks/peers/in_jolt.js")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as jolt:
        warming = dropped(1, 20, 0)  # Node optimises WebAssembly once it has run for a while, and kernels load.
        _run_in_jolt(jolt, warming)
        run(warming)
        _compare(jolt, max(round(16 * scale), 1), 10, _ROUNDS)
        _compare(jolt, 1, max(round(20 * scale), 1), 3 * _ROUNDS)
