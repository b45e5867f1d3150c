"""Blended spheres that rest apart on the ground, without and with drives, beside a bare pybullet loop."""

import math

import numpy as np

from benchmarks.peers.walk import grid
from benchmarks.timing import medians, report
from poseblend import Collider, Drive, PhysicsWorld, PoseTarget, RigidBody, Sphere
from poseblend.physics.bullet.library import bullet

_MASS = 524.0
_OMEGA = 2 * math.pi * Drive().frequency


def blended_world(places: list[list[float]], driven: bool) -> PhysicsWorld:
    world = PhysicsWorld(ground=True)
    for place in places:
        node = world.scene.create_node(position=place)
        node.add_component(PoseTarget()).copy_from(node.transform)
        node.add_component(
            RigidBody(
                colliders=[Collider(shape=Sphere(radius=0.5))],
                physics_weight=0.5,
                animation_weight=0.5,
                drive=Drive() if driven else None,
                can_sleep=False,  # They stay awake, as the bare loop's do.
            )
        )
        node.transform_authority = "blended"
        world.add_body(node)
    return world


class BareLoop:
    """At pybullet's own defaults, with plain rigid bodies, which are its faster kind."""

    def __init__(self, places: list[list[float]], driven: bool) -> None:
        self._client = client = bullet.connect(bullet.DIRECT)
        self._places, self._driven = places, driven
        bullet.setGravity(0, -9.81, 0, physicsClientId=client)
        bullet.setTimeStep(1 / 60, physicsClientId=client)
        floor = bullet.createCollisionShape(bullet.GEOM_BOX, halfExtents=[2000, 50, 2000], physicsClientId=client)
        sphere = bullet.createCollisionShape(bullet.GEOM_SPHERE, radius=0.5, physicsClientId=client)
        rigid = {"useMaximalCoordinates": True, "physicsClientId": client}
        bullet.createMultiBody(0, floor, basePosition=[0, -50, 0], **rigid)
        self._bodies = [bullet.createMultiBody(_MASS, sphere, basePosition=place, **rigid) for place in places]

    def step(self) -> object:
        client, read_pose, read_velocity = self._client, bullet.getBasePositionAndOrientation, bullet.getBaseVelocity
        bullet.stepSimulation(client)
        states = [(read_pose(body, client), read_velocity(body, client)) for body in self._bodies]
        if self._driven:  # A spring on the position alone, where a drive also turns the body.
            spring, damper, push = _MASS * _OMEGA**2, 2 * _MASS * _OMEGA, bullet.applyExternalForce
            for body, (a, b, c), ((at, _), ((u, v, w), _)) in zip(self._bodies, self._places, states, strict=True):
                x, y, z = at
                force = spring * (a - x) - damper * u, spring * (b - y) - damper * v, spring * (c - z) - damper * w
                push(body, -1, force, at, bullet.WORLD_FRAME, client)
        return states


def main(scale: float) -> None:
    places = np.add(grid(round(1000 * scale), 2.0), (0, 0.5, 0)).tolist()
    for driven in (False, True):
        with blended_world(places, driven) as world:
            contenders = {"poseblend": world.step, "bare pybullet": BareLoop(places, driven).step}
            report(f"{len(places):,} blended spheres{', driven' * driven}", medians(contenders, 20, 10))
