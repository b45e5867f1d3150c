"""Measurements on ragdolls."""

import math

import numpy as np
from scipy.spatial.transform import Rotation

from poseblend import PhysicsWorld
from tests.support.rigs import CHARACTERS, rig
from tests.support.worlds import G

ON_THE_SPOT = {"reflexes": {"step": False}}


def character(name="mannequin", world=None, ragdoll=None, **options):
    world = world or PhysicsWorld(ground=True)
    file, usual = CHARACTERS[name]
    return world, world.add_actor(rig(file), **{**usual, **options}, ragdoll=ragdoll or {})


def capsules(actor):
    """Both ends and the radius of each body, from the spec and the bones' poses alone."""
    bodies = actor.ragdoll.bodies
    poses = actor.poses()[[body.bone for body in bodies]]
    turns = Rotation.from_quat(poses[:, 3:7])
    starts, ends = (poses[:, :3] + turns.apply([getattr(body, end) for body in bodies]) for end in ("start", "end"))
    return starts, ends, np.array([body.radius for body in bodies])


def lowest(actor):
    starts, ends, radii = capsules(actor)
    return (np.minimum(starts[:, 1], ends[:, 1]) - radii).min()


def masses(actor):
    shares = np.array([body.mass_share for body in actor.ragdoll.bodies])
    return actor.ragdoll.mass * shares / shares.sum()


def centres(actor):
    starts, ends, _ = capsules(actor)
    return (starts + ends) / 2


def centre_of_mass(actor):
    return np.average(centres(actor), axis=0, weights=masses(actor))


def energies(actor, steps):
    """Potential and kinetic energy of the bodies' centres in each step."""
    found, before = [], centres(actor)
    for _ in range(steps):
        actor.world.step()
        now = centres(actor)
        found.append(
            masses(actor) @ (G * (now + before)[:, 1] / 2 + 0.5 * (((now - before) / actor.world.dt) ** 2).sum(axis=1))
        )
        before = now
    return np.array(found)


def joint_angles(actor):
    """Degrees of flex, twist and side by bone, each from the middle of its range; and half of each range."""
    turns, angles, halves = Rotation.from_quat(actor.poses()[:, 3:7]), {}, {}
    for body in actor.ragdoll.bodies[1:]:
        ranges = np.array([body.joint.flex, body.joint.twist, body.joint.side])
        flex, twist, side = ranges.mean(axis=1)
        socket = (
            turns[body.parent]
            * Rotation.from_quat(body.joint.socket)
            * Rotation.from_rotvec([flex, 0, side])
            * Rotation.from_rotvec([0, twist, 0])
        )
        turn = socket.inv() * turns[body.bone] * Rotation.from_quat(body.joint.plug)
        _, y, _, w = turn.as_quat(canonical=True)
        twist = 2 * math.atan2(y, w)
        swing = (turn * Rotation.from_rotvec([0, -twist, 0])).as_rotvec()
        angles[body.bone], halves[body.bone] = (
            np.degrees([swing[0], twist, swing[2]]),
            np.degrees(np.ptp(ranges, axis=1) / 2),
        )
    return angles, halves


def past_limits(actor):
    angles, halves = joint_angles(actor)
    return max((np.abs(angles[bone]) - halves[bone]).max() for bone in angles)


def worst_pop(positions):
    """How much further any bone moves in one step than in both its neighbours, for (steps, bones, 3)."""
    moves = np.linalg.norm(np.diff(positions, axis=0), axis=2)
    return (moves[1:-1] - np.maximum(moves[:-2], moves[2:])).max(axis=1)
