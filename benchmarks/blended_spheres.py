"""A step of 1,000 blended spheres that rest apart on the ground, beside a bare pybullet loop that reads the same."""

from benchmarks.timing import medians, report
from physics.solver.library import bullet
from poseblend import Collider, PhysicsWorld, PoseTarget, RigidBody, Sphere

PLACES = [(2.0 * (n % 32), 0.5, 2.0 * (n // 32)) for n in range(1000)]


def blended_world() -> PhysicsWorld:
    world = PhysicsWorld(ground=True)
    for place in PLACES:
        node = world.scene.create_node(position=place)
        node.add_component(PoseTarget()).copy_from(node.transform)
        # They stay awake, as the bare loop's do.
        node.add_component(
            RigidBody(
                colliders=[Collider(shape=Sphere(radius=0.5))],
                physics_weight=0.5,
                animation_weight=0.5,
                can_sleep=False,
            )
        )
        node.transform_authority = "blended"
        world.add_body(node)
    return world


class BareLoop:
    """At pybullet's own defaults, with plain rigid bodies, which are its faster kind."""

    def __init__(self) -> None:
        self.client = client = bullet.connect(bullet.DIRECT)
        bullet.setGravity(0, -9.81, 0, physicsClientId=client)
        bullet.setTimeStep(1 / 60, physicsClientId=client)
        floor = bullet.createCollisionShape(bullet.GEOM_BOX, halfExtents=[2000, 50, 2000], physicsClientId=client)
        sphere = bullet.createCollisionShape(bullet.GEOM_SPHERE, radius=0.5, physicsClientId=client)
        rigid = {"useMaximalCoordinates": True, "physicsClientId": client}
        bullet.createMultiBody(0, floor, basePosition=[0, -50, 0], **rigid)
        self.bodies = [bullet.createMultiBody(524, sphere, basePosition=place, **rigid) for place in PLACES]

    def step(self) -> object:
        client = self.client
        bullet.stepSimulation(client)
        return [
            (bullet.getBasePositionAndOrientation(body, client), bullet.getBaseVelocity(body, client))
            for body in self.bodies
        ]


if __name__ == "__main__":
    with blended_world() as world:
        bare = BareLoop()
        medians({"poseblend": world.step, "bare pybullet": bare.step}, 1, 30)
        report("1,000 blended spheres", medians({"poseblend": world.step, "bare pybullet": bare.step}, 20, 15), 1.3)
