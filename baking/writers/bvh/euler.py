"""Euler angles that never flip."""

import itertools
import warnings
from collections.abc import Iterable

import numpy as np

from poseblend.scene.kernel import Array

_LOCKED = 1e-6  # Radians from gimbal lock, within which only the sum of the outer angles is known.


def smooth_angles(rotations: Iterable[Array], orders: list[str], first: Array) -> Array:
    """Degrees, (frames, joints, 3), for each joint's quaternions, in its order of axes, such as "zxy".

    Every rotation has two sets of angles, and whole turns can be added to any. Each frame gets those that are nearest
    to the frame before, and the first frame those nearest to `first`.
    """
    from scipy.spatial.transform import Rotation  # Slow to import.

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Gimbal lock")
        found = (Rotation.from_quat(own).as_euler(order.upper()) for own, order in zip(rotations, orders, strict=True))
        of_root = next(found)
        angles = np.empty((len(of_root), len(orders), 3))
        for joint, own in enumerate(itertools.chain([of_root], found)):
            angles[:, joint] = own
    repeats = np.array([order[0] == order[2] for order in orders])
    cyclic = np.array([1.0 if order in "xyzxy" else -1.0 for order in orders])
    other = np.column_stack([np.full(len(orders), np.pi), np.where(repeats, 0.0, np.pi), np.full(len(orders), np.pi)])
    before = np.radians(first)
    for own in angles:
        # How far the last axis lies along the first. At 1 or -1 they are one.
        alignment = np.where(repeats, np.cos(own[:, 1]), cyclic * np.sin(own[:, 1]))
        if (locked := np.abs(alignment) > np.cos(_LOCKED)).any():
            moved = np.where(locked, before[:, 2] - own[:, 2], 0.0)
            own[:, 0] -= alignment * moved
            own[:, 2] += moved
        changes = (np.stack([own, other + own * (1, -1, 1)]) - before + np.pi) % (2 * np.pi) - np.pi
        nearer = np.square(changes).sum(axis=2).argmin(axis=0)
        before = own[:] = before + changes[nearer, np.arange(len(orders))]
    return np.asarray(np.degrees(angles, out=angles))
