"""A character takes a sword, is thrown by a blast, dragged by the hand and hoisted until the rope gives way."""

import sys

import numpy as np

from poseblend import BallJoint, Box, Collider, FixedJoint, PhysicsWorld, Recorder, RigidBody

with PhysicsWorld(ground=True) as world:
    asset = sys.argv[1] if len(sys.argv) > 1 else "mannequin"
    hero = world.add_actor(asset, id="hero", clip="idle", clip_from="mannequin", height=1.75, ragdoll={"mass": 70})
    left, right = hero.bone("left_hand"), hero.bone("right_hand")

    sword = world.scene.create_node("sword", position=right.transform.world_position)
    blade = Collider(shape=Box(size=(0.02, 0.05, 0.9)), position=(0, 0, 0.4))
    sword.add_component(RigidBody(colliders=[blade], mass=1.2))
    sword.transform_authority = "physics"
    world.add_body(sword)
    hilt = world.add_joint(FixedJoint(a=right, b=sword))

    grip = world.scene.create_node("grip")  # Needs no collider.
    grip.add_component(RigidBody("kinematic-position"))
    world.add_body(grip)
    recorder = Recorder(world)

    def run(seconds: float, velocity: tuple[float, float, float] = (0, 0, 0)) -> None:
        for _ in range(round(seconds / world.dt)):
            grip.transform.position = np.add(grip.transform.position, np.multiply(velocity, world.dt))
            for event in recorder.step().events:
                print(f"{world.time:5.2f} s  {event.type}")

    run(1)
    print(f"the sword weighs {world.joint(hilt).force:.0f} N")
    world.remove_joint(hilt)
    world.blast(center=(-1, 0, 0), impulse=450, radius=5)
    run(4)

    grip.teleport(left.transform.world_position)
    rope = world.add_joint(BallJoint(a=left, b=grip))
    run(0.5, velocity=(1, 0.8, 0))
    run(2, velocity=(2, 0, 0))
    print(f"dragged, with its hand {100 * world.joint(rope).position:.0f} cm from the grip")

    run(2.5, velocity=(0, 1, 0))
    run(6)
    print(f"it hangs with {world.joint(rope).force / 9.81:.0f} kg")
    world.update_joint(rope, break_force=500)
    run(2)

recorder.take().save("drag.png", actor="hero")
print("wrote drag.png")
