"""Try two hits from the same moment, then repeat the first and get the same world, bit for bit."""

from poseblend import PhysicsWorld

with PhysicsWorld(ground=True) as world:
    hero = world.add_actor("mannequin", clip="walk", ragdoll={})
    world.step(30)
    snapshot = world.snapshot()

    checksums = []
    for strength in (400, 40, 400):
        world.restore(snapshot)
        hero.hit("chest", impulse=(0, 0, -strength))
        world.step(180)
        checksums.append(world.checksum())
        print(f"{strength} N·s leaves it {hero.state}")
    print("the first and the last are the same" if checksums[0] == checksums[2] else "they differ")
