"""Shoot a walking character where a ray meets it, then look around with a sphere."""

from poseblend import PhysicsWorld, Sphere

with PhysicsWorld(ground=True) as world:
    hero = world.add_actor("mannequin", id="hero", clip="walk", ragdoll={})
    world.step(30)

    head = hero.bone("head").transform.world_position
    hit = world.raycast(origin=(5, head[1] + 0.15, head[2]), direction=(-1, 0, 0))
    assert hit and hit.actor  # A miss is None, and a prop has no actor.
    print(f"the ray meets {hit.actor}'s {hit.bone}, {hit.distance:.1f} m away")
    world.actor(hit.actor).hit(hit.bone, impulse=(-20, 0, 0), point=hit.point)
    print("then:", ", ".join(event.type for event in world.step(90).events))

    if drop := world.sphere_cast(origin=(3, 2, 0), direction=(0, -1, 0), radius=0.5):
        print(f"a sphere drops {drop.distance:.1f} m onto {drop.node}")
    near = world.overlap(Sphere(radius=0.15), hero.bone("hips").transform.world_position)
    print("near the hips:", ", ".join(str(each.bone) for each in near))
