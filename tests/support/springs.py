"""Figures with something that swings."""

import functools

import numpy as np

from poseblend import PhysicsWorld, load_asset
from tests.support.files import human_bones, skinned
from tests.support.worlds import about


def strand(name, parent, start, step, count):
    names = [f"{name}{index}" for index in range(count)]
    return list(zip(names, [parent, *names], [start, *[step] * count], strict=False))


BONES = [
    *human_bones("a"),
    *strand("hair", "skull", (0, 0.12, -0.13), (0, -0.1, -0.01), 6),
    *strand("sash", "pelvis", (0.2, 0, 0.1), (0.02, -0.12, 0.03), 5),
    *strand("bow", "ribs", (0, 0.1, 0.15), (0.01, -0.03, 0.06), 3),
    *strand("tail", "pelvis", (0, 0, -0.12), (0, -0.02, -0.11), 7),
]
AT = {bone[0]: index for index, bone in enumerate(BONES)}


@functools.cache
def figure():
    return load_asset(skinned(BONES).glb())


def dressed(**world):
    actor = PhysicsWorld(**world).add_actor(figure())
    for bone in ("hair0", "sash0", "tail0"):
        actor.add_spring(bone)
    return actor


def vrm_0():
    file = skinned(BONES)
    colliders = [{"node": AT["ribs"], "colliders": [{"offset": {"x": 0.02, "y": 0.15, "z": 0.1}, "radius": 0.12}]}]
    hair = {"stiffiness": 0.7, "gravityPower": 0.2, "dragForce": 0.4, "hitRadius": 0.02, "colliderGroups": [0]}
    blown = {"stiffiness": 1.5, "gravityPower": 0.1, "dragForce": 0.5, "gravityDir": {"x": 0, "y": -0.8, "z": 0.6}}
    groups = [hair | {"bones": [AT["hair0"]], "center": -1}, blown | {"bones": [AT["sash0"], AT["bow0"]], "center": 0}]
    extension = {"secondaryAnimation": {"boneGroups": groups, "colliderGroups": colliders}}
    file.document |= {"extensionsUsed": ["VRM"], "extensions": {"VRM": extension}}
    return file


def vrm_1():
    """Every kind of collider, one of them on a spring bone; a center; and a spring that skips a node."""
    file = skinned(BONES)

    def joints(name, indices, **settings):
        return [{"node": AT[f"{name}{index}"], **settings} for index in indices]

    def extended(node, **shape):
        extension = {"VRMC_springBone_extended_collider": {"specVersion": "1.0", "shape": shape}}
        return {"node": AT[node], "shape": {"sphere": {"radius": 0}}, "extensions": extension}

    colliders = [
        {"node": AT["skull"], "shape": {"sphere": {"offset": [0.01, 0.05, 0], "radius": 0.13}}},
        {
            "node": AT["ribs"],
            "shape": {"capsule": {"offset": [-0.1, 0.1, -0.05], "tail": [0.1, 0.12, -0.05], "radius": 0.14}},
        },
        {"node": AT["bow1"], "shape": {"sphere": {"offset": [0.2, -0.42, 0], "radius": 0.09}}},
        extended("pelvis", plane={"offset": [0, -0.25, 0], "normal": [0, 1, 0.2]}),
        extended("pelvis", sphere={"offset": [0.1, 0, -0.3], "radius": 0.45, "inside": True}),
    ]
    springs = [
        {
            "joints": joints("hair", range(6), stiffness=0.6, gravityPower=0.3, dragForce=0.4, hitRadius=0.02),
            "colliderGroups": [0],
        },
        {
            "joints": joints(
                "sash", (0, 1, 3, 4), stiffness=0.8, gravityPower=0.4, dragForce=0.3, gravityDir=[0.6, -0.8, 0]
            ),
            "colliderGroups": [1],
            "center": AT["pelvis"],
        },
        {"joints": joints("bow", range(3), stiffness=2, gravityPower=0.2, dragForce=0.5)},
        {
            "joints": joints("tail", range(7), stiffness=2, gravityPower=0.3, dragForce=0.6, hitRadius=0.03),
            "colliderGroups": [2],
        },
    ]
    groups = [{"colliders": each} for each in ([0, 1], [2], [3, 4])]
    extension = {"specVersion": "1.0", "colliders": colliders, "colliderGroups": groups, "springs": springs}
    file.document |= {"extensionsUsed": ["VRMC_springBone"], "extensions": {"VRMC_springBone": extension}}
    return file


def dance(time):
    """A frame that is still for 0.2 s, sways, hops and turns for 1.5 s, and is still again."""
    share = np.clip((time - 0.2) / 1.5, 0, 1)
    ease = share * share * (3 - 2 * share)
    return [0.4 * np.sin(2 * np.pi * ease), 0.2 * np.sin(np.pi * ease) ** 2, ease, *about("y", 200 * ease)]


def danced(actor, seconds, scale=1.0):
    """The bones' positions after each step."""
    world, frames = actor.world, []
    for _ in range(round(seconds / world.dt)):
        frame = dance(world.time + world.dt)
        actor.node.transform.position, actor.node.transform.rotation = np.multiply(frame[:3], scale), frame[3:]
        world.step()
        frames.append(actor.poses()[:, :3])
    return np.array(frames)
