"""The `reflexes` of a ragdoll's spec."""

import pytest

from poseblend import Invalid, PhysicsWorld, Reflexes


def test_reflexes_change_one_at_a_time_and_are_stored():
    with PhysicsWorld(ground=True) as world:
        hero = world.add_actor("mannequin", ragdoll={})
        assert hero.ragdoll.reflexes == Reflexes(step=True, protect=True, clutch=False)
        hero.update_ragdoll(reflexes={"step": False})
        hero.update_ragdoll(reflexes={"clutch": True})
        with pytest.raises(Invalid, match="dodge"):
            hero.update_ragdoll(reflexes={"dodge": True})
        with PhysicsWorld.from_snapshot(world.snapshot()) as twin:
            assert twin.actors[0].ragdoll.reflexes == Reflexes(step=False, protect=True, clutch=True)
        hero.update_ragdoll(reflexes=Reflexes(protect=False))
        assert hero.ragdoll.reflexes == Reflexes(step=True, protect=False, clutch=False)
