"""Shorthand for building and watching worlds."""

import numpy as np
from scipy.spatial.transform import Rotation

from poseblend import Box, Collider, PoseTarget, RigidBody, Sphere

DT, G = 1 / 60, 9.81
FLOATING = {"gravity": (0, 0, 0)}


def ball(radius=0.5, **fields):
    return [Collider(shape=Sphere(radius=radius), **fields)]


def box(*size, **fields):
    return [Collider(shape=Box(size=size or (1, 1, 1)), **fields)]


def body(world, name, position=(0, 0, 0), kind="dynamic", authority="physics", parent=None, rotation=None, **fields):
    """Gives the node and its body."""
    node = world.scene.create_node(name, parent=parent, position=position, rotation=rotation)
    node.add_component(RigidBody(kind, **{"colliders": ball(), **fields}))
    if authority == "blended":
        node.add_component(PoseTarget()).copy_from(node.transform)
    node.transform_authority = authority
    return node, world.add_body(node)


def about(axis, degrees):
    return Rotation.from_euler(axis, degrees, degrees=True).as_quat()


def angle(first, second):
    return (Rotation.from_quat(np.array(first)).inv() * Rotation.from_quat(np.array(second))).magnitude()


def trace(world, steps, read):
    """What `read` gives after each step."""
    values = []
    for _ in range(steps):
        world.step()
        values.append(np.array(read()))
    return np.array(values)


def of_type(events, kind):
    return [event for event in events if event["type"] == kind]


def step_until(world, kind, seconds):
    """Gives the first event of a type."""
    for _ in range(round(seconds / world.dt)):
        if found := of_type(world.step().events, kind):
            return found[0]
    raise AssertionError(f"no {kind} event within {seconds} s")
