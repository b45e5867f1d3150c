"""Joints."""

from collections.abc import Mapping

from poseblend.physics.joints.specs import Joint
from poseblend.physics.world import PhysicsWorld


def joint_spec(world: PhysicsWorld, joint_id: str) -> Joint:
    joints = world._simulation.joints
    return joints.table.specs[joints.row_of(joint_id)]


def numbered_joints(world: PhysicsWorld) -> Mapping[int, str]:
    """Each id, by a number that it keeps for as long as it exists."""
    return {row: name for name, row in world._simulation.joints.rows.items()}
