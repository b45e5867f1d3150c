"""The mannequin's walk, as tables with a row for each frame."""

from dataclasses import dataclass

import numpy as np

from poseblend import PhysicsWorld, RagdollSpec


@dataclass(frozen=True)
class Walk:
    ragdoll: RagdollSpec
    parents: list[int]
    local: np.ndarray  # (frames, bones, 7)
    world: np.ndarray  # (frames, bones, 7)


def record_walk(frames: int) -> Walk:
    with PhysicsWorld() as world:
        actor = world.add_actor("mannequin", clip="walk", ragdoll={})
        bones = [actor.bone(index).transform for index in range(len(actor.poses()))]
        local, poses = [], []
        for _ in range(frames):
            local.append([(*bone.position, *bone.rotation) for bone in bones])
            poses.append(actor.poses()[:, :7])
            world.step()
        assert actor.ragdoll is not None
        return Walk(actor.ragdoll, actor.asset.tree.parents.tolist(), np.array(local), np.array(poses))


def grid(count: int, spacing: float = 3.0) -> np.ndarray:
    """Places on the floor, in a square."""
    rows, columns = np.divmod(np.arange(count), int(np.ceil(np.sqrt(count))))
    return spacing * np.column_stack([columns, np.zeros(count), rows])
