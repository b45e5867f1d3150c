"""Which joints are solved together exactly, and in what order."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from poseblend.physics.joints.records import SPRING
from poseblend.scene.kernel import Array

_MOST_LOCKS = 6  # Of one joint.
# Joints back that a block's rows may reach, as the root mean square. Past this, as in a wide net, factoring would cost
# far more than iterating.
_WIDEST_BLOCK = 48


class Order(NamedTuple):
    rows: Array  # Each block's joints follow each other.
    reaches: Array  # For each of those, the row of the earliest in its block that shares a body. -1 if it is in none.
    factor_size: int


def order_joints(joints: Array, dynamic: Array) -> Order:
    """Reverse Cuthill-McKee order, over joints that share a ragdoll or a dynamic body, which `dynamic` flags."""
    live = np.flatnonzero(joints["alive"]).tolist()
    ends: dict[int, list[int]] = {}
    on_body, ragdolls = defaultdict[int, list[int]](list), joints["limbs"]["ragdoll"].tolist()
    for row, (kind, *bodies) in zip(live, joints[["kind", "first", "second"]][live].tolist(), strict=True):
        ends[row] = [body for body in bodies if body >= 0 and dynamic[body] and kind != SPRING]
        if kind != SPRING:  # Ragdolls are numbered after the bodies.
            ends[row] += [len(dynamic) + each for each in ragdolls[row] if each >= 0]
        for body in ends[row]:
            on_body[body].append(row)

    def spread(start: int) -> list[int]:
        found, seen, bodies = [start], {start}, set()
        for row in found:
            for body in ends[row]:
                if body not in bodies:
                    bodies.add(body)
                    found += [each for each in on_body[body] if each not in seen]
                    seen.update(on_body[body])
        return found

    reaches: dict[int, int] = {}
    size = 0
    for row in live:
        if row in reaches:
            continue
        block = spread(spread(row)[-1])[::-1]  # From one far end, which keeps it narrow.
        earliest: dict[int, int] = {}
        firsts = [min([at, *(earliest.setdefault(body, at) for body in ends[each])]) for at, each in enumerate(block)]
        widths = np.arange(len(block)) - firsts + 1
        is_alone = len(block) == 1 and max(ends[row], default=-1) < len(dynamic)
        is_exact = not is_alone and np.mean(widths**2) <= _WIDEST_BLOCK**2
        reaches |= {each: block[first] if is_exact else -1 for each, first in zip(block, firsts, strict=True)}
        size += _MOST_LOCKS**2 * int(widths.sum()) if is_exact else 0
    return Order(np.array(list(reaches), np.int64), np.array(list(reaches.values()), np.int64), size)
