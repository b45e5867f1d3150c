"""Grips, swords and swings for characters."""

import numpy as np
from scipy.spatial.transform import Rotation

from poseblend import BallJoint, FixedJoint, TwoBoneIK
from tests.support.worlds import body, box


def at(node):
    return np.array(node.transform.world_position)


def hand(actor):
    """A creature has none, and gives a foot."""
    feet = [each.bone for each in actor.ragdoll.bodies if each.foot]
    return actor.bone("right_hand" if "right_hand" in actor.roles else feet[0])


def run(world, seconds):
    return [event.type for event in world.step(round(seconds / world.dt)).events]


def grab(world, bone, kind=BallJoint, **fields):
    """Gives a kinematic grip with no collider, and its joint."""
    grip, _ = body(world, "grip", at(bone), "kinematic-position", "manual", colliders=[])
    return grip, world.add_joint(kind(a=bone, b=grip, **fields))


def move(world, grip, velocity, seconds, read=lambda: 0.0):
    """What `read` gives after each step."""
    values = []
    for _ in range(round(seconds / world.dt)):
        grip.transform.position = at(grip) + np.multiply(velocity, world.dt)
        world.step()
        values.append(read())
    return np.array(values)


def give_sword(actor, direction=(0, 0.3, 1), riding=False, **fields):
    """1.2 kg. Gives its node, and its joint unless it rides on the hand as a child."""
    grip, direction = actor.bone("right_hand"), np.divide(direction, np.linalg.norm(direction))
    turn = Rotation.align_vectors([direction], [[0, 1, 0]])[0].as_quat()
    kind = ("kinematic-position", "manual") if riding else ("dynamic", "physics")
    place, blade = at(grip) + 0.5 * direction, box(0.05, 0.9, 0.02)
    sword, _ = body(actor.world, "sword", place, *kind, rotation=turn, colliders=blade, mass=1.2)
    if riding:
        sword.set_parent(grip, keep_world=True)
        return sword, None
    return sword, actor.world.add_joint(FixedJoint(a=grip, b=sword, **fields))


def swing(actor, riding):
    """Sweep a sword through 130° in 0.25 s, level and at arm's length, past +Z. Gives the events."""
    world, shoulder = actor.world, at(actor.bone("right_upper_arm"))

    def aim(share):
        angle = -1.7 + 2.3 * share * share * (3 - 2 * share)
        return shoulder + 0.5 * np.array([np.sin(angle), -0.15, np.cos(angle)])

    goal = world.scene.create_node("goal", position=aim(0))
    wrist = actor.bone("right_hand")
    wrist.constraint = TwoBoneIK(source=goal, pole=tuple(shoulder - (0, 2, 0)))
    if actor.ragdoll is None:
        for bone in (wrist, wrist.parent, wrist.parent.parent):
            bone.transform_authority = "constraint"
    run(world, 0.1)
    give_sword(actor, at(wrist) - shoulder, riding)
    run(world, 0.1)
    events = []
    for step in range(1, round(0.35 / world.dt)):
        goal.transform.position = aim(min(step * world.dt / 0.25, 1))
        events += world.step().events
    return events
