"""A lift carries a crate up a floor, then along a curved rail."""

from poseblend import Authority, BodyType, Box, Collider, FollowPath, MoveTo, Node, PhysicsWorld, RigidBody, VectorLike

with PhysicsWorld() as world:

    def block(name: str, height: float, size: VectorLike, body_type: BodyType, authority: Authority) -> Node:
        node = world.scene.create_node(name, position=(0, height, 0))
        node.add_component(RigidBody(body_type, colliders=[Collider(shape=Box(size=size), friction=1)]))
        node.transform_authority = authority
        world.add_body(node)
        return node

    lift = block("lift", 0, (2, 0.2, 2), "kinematic-position", "kinematic")
    crate = block("crate", 0.35, (0.5, 0.5, 0.5), "dynamic", "physics")

    for motion in (
        MoveTo(position=(0, 3, 0), duration=3, easing="ease_in_out"),
        FollowPath(points=[(0, 3, 0), (2, 3, 1), (4, 3, 0)], speed=0.5),
    ):
        lift.motion = motion
        while not any(event.type == "motion_ended" for event in world.step().events):
            pass
        x, y, _ = crate.transform.world_position
        print(f"after {motion.type}: the crate is at x = {abs(x):.1f}, y = {y:.2f}")
