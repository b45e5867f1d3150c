"""A character staggers, walks on with a limp arm, is knocked down and gets up. Give it a file of your own to try."""

import sys

from poseblend import PhysicsWorld, Recorder

with PhysicsWorld(ground=True) as world:
    hero = world.add_actor(
        sys.argv[1] if len(sys.argv) > 1 else "mannequin", id="hero", clip=0, height=1.75, ragdoll={}
    )
    recorder = Recorder(world)

    def run(seconds: float) -> None:
        for event in recorder.step(round(seconds / world.dt)).events:
            print(f"{event.step * world.dt:5.2f} s  {event.type}")

    run(0.5)
    hero.hit("chest", impulse=(0, 0, -60))
    run(1.5)

    hero.blend("left_upper_arm", physics_weight=1, strength=0, fade=0.3)
    run(1.5)
    hero.blend(physics_weight=0, strength=1, fade=0.3)

    hero.hit("chest", impulse=(350, 0, 0))
    run(4)
    hero.get_up()
    run(5)

for name in ("character.glb", "character.png"):
    recorder.take().save(name, actor="hero")
    print(f"wrote {name}")
