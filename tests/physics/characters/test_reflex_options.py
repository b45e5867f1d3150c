"""The `reflexes` of a ragdoll's spec."""

import pytest

from poseblend import Invalid, PhysicsWorld, Reflexes
from poseblend.commands.apply import apply
from poseblend.commands.command import parse_commands
from poseblend.commands.migration import from_version_1
from tests.support.rigs import rig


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


def test_what_the_last_release_logged_replays_with_no_reflexes():
    logged = [
        {"op": "create_actor", "id": "made", "asset": "mannequin", "ragdoll": {}},
        {"op": "create_actor", "id": "given", "asset": "mannequin", "ragdoll": None},
        {"op": "set_ragdoll", "actor": "given", "mass": 60},
    ]
    with PhysicsWorld() as world:
        for command in logged:
            apply(world, parse_commands([from_version_1(command, world, rig, dict)]), rig, 0)
        assert [actor.ragdoll.reflexes for actor in world.actors] == [Reflexes(step=False, protect=False)] * 2
