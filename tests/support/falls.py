"""Measuring a fall onto a floor at a height of 0, from the bones' poses alone."""

import math
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from poseblend import PhysicsWorld
from poseblend.scene.anatomy.figure import figure_of

_TOUCHING = 0.005  # Metres.
_FOLDED = math.radians(100)  # Of a knee.
_ARMS = [f"{side}_{part}" for side in ("left", "right") for part in ("upper_arm", "lower_arm", "hand")]


class Fall(NamedTuple):
    arm_first: bool  # An arm landed before the head and the chest.
    head_speed: float  # m/s downward just before it first touched, or 0 if it never did.
    bridged: bool  # It ended on its back, with a leg folded under it.
    seconds: float  # Until it settled.
    fastest: float  # m/s of any body, after the blow itself.
    poses: np.ndarray


def standing(asset, world=None, clip="idle", position=(0, 0, 0), height=1.75, **options):
    """Facing +Z, with one of the mannequin's clips."""
    world, half = world or PhysicsWorld(ground=True), -figure_of(asset.upright).heading / 2
    placed = {"position": position, "rotation": (0, math.sin(half), 0, math.cos(half)), "height": height}
    return world.add_actor(asset, clip=clip, clip_from="mannequin", **placed, **{"ragdoll": {}, **options})


def knock(actor, degrees, impulse=240.0):
    """0° throws it forward, and 90° to its left."""
    way = math.sin(math.radians(degrees)), 0, math.cos(math.radians(degrees))
    actor.hit("chest" if "chest" in actor.roles else "hips", impulse * np.array(way))


def is_bridged(actor):
    def at(role):
        return np.array(actor.bone(role).transform.world_position) if role in actor.roles else None

    trunk = (at("left_upper_arm") + at("right_upper_arm") - at("left_upper_leg") - at("right_upper_leg")) / 2
    forward = np.cross(at("left_upper_leg") - at("right_upper_leg"), trunk)
    for side in ("left", "right") if forward[1] > 0.5 * np.linalg.norm(forward) else ():
        hip, knee, ankle = (at(f"{side}_{part}") for part in ("upper_leg", "lower_leg", "foot"))
        if knee is not None and ankle is not None:
            bend = math.acos((knee - hip) @ (ankle - knee) / math.dist(knee, hip) / math.dist(ankle, knee))
            if bend > _FOLDED and knee[1] < hip[1]:
                return True
    return False


def watch_fall(actor, step=None, limit=8.0):
    """Until it has settled."""
    world, poses = actor.world, [actor.poses()]
    while len(poses) * world.dt < limit:
        events = (step or world.step)().events
        poses.append(actor.poses())
        if any(event.type == "settled" for event in events):
            break
    bodies, poses = actor.ragdoll.bodies, np.array(poses)
    own = poses[:, [body.bone for body in bodies]]
    turns = Rotation.from_quat(own[..., 3:7].reshape(-1, 4)).as_matrix().reshape(*own.shape[:2], 3, 3)
    ends = own[..., None, :3] + np.einsum("fbij,bej->fbei", turns, [(body.start, body.end) for body in bodies])
    down = ends[..., 1].min(axis=2) - [body.radius for body in bodies] < _TOUCHING
    landed = np.where(down.any(axis=0), down.argmax(axis=0), len(poses))
    limbs = {role: at for role, bone in actor.roles.items() for at, body in enumerate(bodies) if body.bone == bone}
    arm, trunk = (
        min(landed[limbs[role]] for role in roles if role in limbs)
        for roles in (_ARMS, ("head", "chest") if "chest" in limbs else ("head", "hips"))
    )
    velocities, head = np.diff(ends.mean(axis=2), axis=0) / world.dt, limbs.get("head", 0)
    # The step in which it lands is cut short, so the one before counts too.
    before = -velocities[max(landed[head] - 2, 0) : landed[head], head, 1] if landed[head] < len(poses) else []
    fastest = np.linalg.norm(velocities[round(0.1 / world.dt) :], axis=2).max()
    return Fall(bool(arm < trunk), max([0.0, *before]), is_bridged(actor), len(poses) * world.dt, fastest, poses)
