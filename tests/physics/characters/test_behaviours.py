"""A new behaviour needs a class and a place in the list, and no change to the solver or to the other behaviours."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import PhysicsWorld, Snapshot
from poseblend.physics.characters import states, system
from poseblend.physics.characters.behaviours.base import Behaviour, behaviour_record
from tests.support.characters import centre_of_mass, character
from tests.support.worlds import DT, FLOATING, G, trace


class DeadArm(Behaviour):
    """A blow numbs the left arm for a second."""

    name, record = "dead_arm", behaviour_record(numb=float)

    def limbs_taken(self, row):
        names = [self.characters.describe_limb(row, limb)["bone"] for limb in super().limbs_taken(row)]
        return [limb for limb, name in enumerate(names) if name in ("left_upper_arm", "left_lower_arm", "left_hand")]

    def feel(self, blows):
        self.table.rows["numb"][blows["character"]] = 1.0

    def act(self, present):
        for row in present:
            own, motors = self.table[row], self.ragdolls.motors[self.ragdolls.table[row]["first_motor"] :]
            taken = [limb for limb in range(32) if own["mask"] >> limb & 1 and own["numb"] > 0]
            motors["strength"][taken] = motors["feed_forward"][taken] = 0.0

    def update(self, active):
        self.table.rows["numb"][active] -= self.characters.dt


def add(monkeypatch, behaviour):
    monkeypatch.setattr(system, "BEHAVIOURS", [*system.BEHAVIOURS, behaviour])


def test_a_new_behaviour_moves_the_limbs_that_it_takes_and_is_snapshotted(monkeypatch):
    plain, twin = character(clip="punch", speed=0)
    before_it_existed = plain.snapshot().to_bytes()
    add(monkeypatch, DeadArm)
    world = PhysicsWorld.from_snapshot(Snapshot.from_bytes(before_it_existed))
    actor = world.actors[0]
    for each in (actor, twin):
        each.hit("chest", (5, 0, 0))
        each.world.step(10)
    copy = PhysicsWorld.from_snapshot(Snapshot.from_bytes(world.snapshot().to_bytes()))
    for each in (world, copy, plain):
        each.step(20)
    moved = np.linalg.norm(actor.poses()[:, :3] - twin.poses()[:, :3], axis=1)
    assert {role for role, bone in actor.roles.items() if moved[bone] > 0.03} == {"left_lower_arm", "left_hand"}
    assert copy.checksum() == world.checksum()


@pytest.mark.parametrize("share", [0.25, 0.6])
def test_a_pin_pulls_no_harder_than_its_limit(monkeypatch, share):
    class WeakPin(Behaviour):
        name, record = "weak_pin", behaviour_record()

        def act(self, present):
            self.ragdolls.motors["pin"]["strength"][1:] = self.ragdolls.motors["feed_forward"] = 0.0
            self.ragdolls.motors["pin"]["max_force"][0] = share * 70 * G

    add(monkeypatch, WeakPin)
    world, actor = character(world=PhysicsWorld(), clip=None)
    actor.blend(physics_weight=1)
    heights = trace(world, 30, lambda: centre_of_mass(actor)[1])
    assert_allclose(np.diff(heights, 2) / DT**2, (share - 1) * G, rtol=0.02)


def test_the_senses_have_the_centre_of_mass():
    world, actor = character(world=PhysicsWorld(**FLOATING), clip=None)
    actor.fall()
    actor.hit("left_hand", (7, 0, 14))
    world.step(20)
    senses = world._simulation.characters.table[0]["senses"]
    assert_allclose(senses["centre"], centre_of_mass(actor), atol=1e-9)
    assert_allclose(senses["velocity"], (0.1, 0, 0.2), atol=1e-6)


def test_each_state_has_one_answer_to_a_trigger_and_a_way_back_to_its_clip():
    assert len({row[:2] for row in states.TRANSITIONS}) == len(states.TRANSITIONS)
    leads_back = {states.ANIMATED}
    for _ in states.STATE_NAMES:
        leads_back |= {state for state, _, following, _ in states.TRANSITIONS if following in leads_back}
    assert leads_back == set(range(len(states.STATE_NAMES)))
