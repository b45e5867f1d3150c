"""A crate rides its target upward, is let go in mid-air, lands, and is faded back."""

from poseblend import Box, Collider, PhysicsWorld, PoseTarget, RigidBody

with PhysicsWorld(ground=True) as world:
    crate = world.scene.create_node("crate", position=(0, 0.5, 0))
    target = crate.add_component(PoseTarget()).copy_from(crate.transform)
    colliders = [Collider(shape=Box(size=(1, 1, 1)))]
    crate.add_component(RigidBody("kinematic-position", colliders=colliders, physics_weight=0, animation_weight=1))
    crate.transform_authority = "blended"
    body = world.add_body(crate)

    def step(label: str, steps: int) -> None:
        world.step(steps)
        print(f"{label}: shown at {crate.transform.position.y:.2f} m, simulated at {body.position[1]:.2f} m")

    target.set(position=(0, 2.5, 0), duration=1)
    step("carried", 30)

    body.blend(physics_weight=1, fade=0.1, body_type="dynamic")
    step("still rising", 12)
    step("landed", 150)

    body.blend(physics_weight=0, fade=0.5, body_type="kinematic-position")
    step("half way back", 15)
    step("back", 15)
