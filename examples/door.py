"""Keyframes swing a door. It is let go, swings on to its hinge's limit, and is faded back."""

import math

from poseblend import Box, Collider, HingeJoint, Keyframes, PhysicsWorld, PoseTarget, RigidBody


def about_y(angle: float) -> tuple[float, float, float, float]:
    return 0, math.sin(angle / 2), 0, math.cos(angle / 2)


with PhysicsWorld() as world:
    door = world.scene.create_node("door")  # Its origin is on the hinge.
    leaf = Collider(shape=Box(size=(1, 2, 0.05)), position=(0.5, 1, 0))
    door.add_component(RigidBody("kinematic-position", colliders=[leaf], mass=20, physics_weight=0, animation_weight=1))
    door.add_component(PoseTarget())
    door.transform_authority = "blended"
    body = world.add_body(door)
    world.add_joint(HingeJoint(a=door, axis=(0, 1, 0), limits=(0, 1.6)))

    def step(label: str, steps: int) -> None:
        world.step(steps)
        print(f"{label}: {2 * math.asin(door.transform.rotation.y):.2f} rad")

    keys = [{"time": 0, "rotation": about_y(0)}, {"time": 1, "rotation": about_y(0.8)}]
    door.play(Keyframes(keys=keys, loop=False))
    step("swung by its clip", 30)

    body.blend(physics_weight=1, body_type="dynamic")
    step("at the limit", 120)

    body.blend(physics_weight=0, fade=0.5, body_type="kinematic-position")
    step("back where the clip ended", 30)
