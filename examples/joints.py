"""A pendulum, a motor on a rail, a spring, and a shelf that breaks off under its load."""

from poseblend import (
    BallJoint,
    Collider,
    FixedJoint,
    Motor,
    Node,
    PhysicsWorld,
    RigidBody,
    SliderJoint,
    Sphere,
    SpringJoint,
)

with PhysicsWorld() as world:

    def weight(name: str, x: float, y: float) -> Node:
        node = world.scene.create_node(name, position=(x, y, 0))
        node.add_component(RigidBody(colliders=[Collider(shape=Sphere(radius=0.1))], mass=10))
        node.transform_authority = "physics"
        world.add_body(node)
        return node

    bob, carriage, hanger, shelf = (
        weight("bob", 1, 2),
        weight("carriage", 3, 0),
        weight("hanger", 6, 1),
        weight("shelf", 9, 1),
    )
    world.add_joint(BallJoint(a=bob, anchor=(0, 2, 0)))
    rail = world.add_joint(SliderJoint(a=carriage, axis=(0, 1, 0), limits=(0, 2), motor=Motor(speed=1, target=1.5)))
    world.add_joint(SpringJoint(a=hanger, anchor_b=(6, 2, 0), stiffness=981, damping=150))
    world.add_joint(FixedJoint(a=shelf, break_force=150))

    world.step(180)
    print(f"the bob swings at {bob.transform.position.x:+.2f} m")
    print(f"the motor has lifted the carriage {world.joint(rail).position:.2f} m")
    print(f"the spring has stretched {1 - hanger.transform.position.y:.2f} m")

    if load := shelf.get_component(RigidBody):
        load.apply_force((0, -100, 0), duration=1)
    for event in world.step(10).events:
        if event.type == "joint_broken":
            print(f"{event.type}: {event.a}, at {event.force:.0f} N")
