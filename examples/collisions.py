"""A ball drops through a sensor and a net that ignores it, onto terrain. A bullet is stopped by a thin wall."""

from typing import Any

from poseblend import BodyType, Box, Collider, HeightField, PhysicsWorld, RigidBody, Shape, Sphere, VectorLike

BALLS = 2  # A group's bit.

with PhysicsWorld() as world:

    def add(name: str, shape: Shape, position: VectorLike, body_type: BodyType, **fields: Any) -> RigidBody:
        node = world.scene.create_node(name, position=position)
        node.add_component(RigidBody(body_type, colliders=[Collider(shape=shape)], **fields))
        node.transform_authority = "physics"
        return world.add_body(node)

    valley = HeightField(heights=[[1, 0, 0, 1]] * 4, size=(9, 9))
    add("terrain", valley, (0, 0, 0), "static")
    add("gate", Box(size=(2, 0.5, 2)), (0, 3, 0), "static", sensor=True)
    add("net", Box(size=(2, 0.1, 2)), (0, 2, 0), "static", mask=0xFFFF & ~BALLS)
    ball = add("ball", Sphere(radius=0.2), (0.2, 5, 0.1), "dynamic", group=BALLS, report_contacts=True)

    add("wall", Box(size=(0.02, 4, 4)), (30, 0, 0), "static")
    bullet = add("bullet", Sphere(radius=0.05), (20, 0, 0), "dynamic", linear_velocity=(200, 0, 0), gravity_scale=0)

    for event in world.step(400).events:
        match event.type:
            case "sensor_enter" | "sensor_exit":
                print(f"step {event.step}: {event.type}, {event.sensor}")
            case "collision_start" | "collision_end":
                print(f"step {event.step}: {event.type}, {event.b}")
    print("the ball sleeps" if ball.sleeping else "the ball is awake")
    print("the wall stopped the bullet" if bullet.position[0] < 30 else "the bullet went through")
