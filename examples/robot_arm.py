"""An arm reaches for a falling ball by IK, while a camera watches the ball and a tag follows the hand."""

import math

from poseblend import Collider, Follow, LookAt, PhysicsWorld, RigidBody, Sphere, TwoBoneIK

with PhysicsWorld(ground=True) as world:
    scene = world.scene
    ball = scene.create_node("ball", position=(1, 2, 0))
    ball.add_component(RigidBody(colliders=[Collider(shape=Sphere(radius=0.1))]))
    ball.transform_authority = "physics"
    world.add_body(ball)

    shoulder = scene.create_node("shoulder", position=(0, 1, 0))
    elbow = scene.create_node("elbow", parent=shoulder, position=(0.8, 0, 0))
    hand = scene.create_node("hand", parent=elbow, position=(0.8, 0, 0))
    camera, tag = scene.create_node("camera", position=(1, 1, 3)), scene.create_node("tag")
    for node in (shoulder, elbow, camera, tag):
        node.transform_authority = "constraint"

    hand.constraint = TwoBoneIK(source=ball, pole=(0, 5, 0))  # It turns the two joints above the hand.
    camera.constraint = LookAt(source=ball)
    tag.constraint = Follow(source=hand, offset=(0, 0.2, 0), rotate=False)

    for _ in range(4):
        world.step(9)
        gap = math.dist(hand.transform.world_position, ball.transform.world_position)
        pitch = math.degrees(2 * math.asin(camera.transform.rotation.x))
        print(
            f"hand {1000 * gap:.1f} mm from the ball, tag at {tag.transform.position.y:.2f} m, camera at {pitch:+.0f}°"
        )
