"""A player on another machine runs in a circle. Its poses come ten times a second, late, shuffled, or not at all."""

import math
import random

from poseblend import PhysicsWorld

DELAY = 0.3


def true_place(time: float) -> tuple[float, float, float]:
    return 4 * math.sin(time / 2), 0, 4 * math.cos(time / 2)


chance = random.Random(1)
sent = [number / 10 for number in range(100) if chance.random() > 0.1]
arrivals = sorted((time + chance.uniform(0.02, 0.15), time) for time in sent)

with PhysicsWorld() as world:
    player = world.scene.create_node("player", position=true_place(0))
    player.transform_authority = "network"
    worst = 0.0
    while arrivals:
        while arrivals and arrivals[0][0] <= world.time:
            _, time = arrivals.pop(0)
            player.receive_poses({"delay": DELAY, "poses": [{"time": time, "position": true_place(time)}]})
        world.step()
        if world.time > 1:
            worst = max(worst, math.dist(player.transform.position, true_place(world.time - DELAY)))
    print(f"{100 - len(sent)} of 100 poses were lost, and it kept within {math.ceil(100 * worst)} cm of its path")
