"""A hand goes to where the character was hit."""

import numpy as np
import pytest

from poseblend import PhysicsWorld
from tests.support.characters import capsules, centres, worst_pop
from tests.support.falls import standing
from tests.support.rigs import rig
from tests.support.worlds import body, box, trace

CLUTCH = {"reflexes": {"clutch": True, "step": False}}


def limb(actor, role):
    return [each.bone for each in actor.ragdoll.bodies].index(actor.roles[role])


def gap(actor, hand, role):
    """Between the capsules of a hand and of another part."""
    starts, ends, radii = capsules(actor)
    first, second = (np.linspace(starts[at], ends[at], 12) for at in (limb(actor, hand), limb(actor, role)))
    return np.linalg.norm(first[:, None] - second, axis=2).min() - radii[[limb(actor, hand), limb(actor, role)]].sum()


@pytest.mark.parametrize("name", ["mannequin", "AnimationLibrary_Godot_Standard.gltf"])
@pytest.mark.parametrize(
    ("role", "left", "hand"),
    [("chest", 0.04, "right_hand"), ("head", 0.03, "left_hand"), ("hips", -0.04, "right_hand"),
     ("left_upper_arm", 0, "right_hand")],
)  # fmt: skip
def test_a_hand_goes_to_the_wound_and_back_to_the_clip(name, role, left, hand):
    world = PhysicsWorld(ground=True)
    actor, calm = (standing(rig(name), world, position=(x, 0, 0), ragdoll=CLUTCH) for x in (0, 5))
    world.step(10)
    actor.hit(role, (0, 0, -8), centres(actor)[limb(actor, role)] + (left, 0, 0))
    world.step(55)
    assert gap(actor, hand, role) < 0.06
    assert worst_pop(trace(world, 75, lambda: actor.poses()[:, :3])).max() < 0.02
    assert actor.state == "animated"
    np.testing.assert_allclose(actor.poses()[:, :3] + (5, 0, 0), calm.poses()[:, :3], atol=1e-6)


@pytest.mark.parametrize("clutch", [False, True])
def test_a_thrown_body_is_a_hit_and_clutching_is_only_on_request(clutch):
    world = PhysicsWorld(ground=True)
    actor = standing(rig("mannequin"), world, ragdoll={"reflexes": {"clutch": clutch, "step": False}})
    world.step(5)
    start = centres(actor)[limb(actor, "head")] + (0, 0.02, 0.6)
    body(world, "brick", start, colliders=box(0.1, 0.1, 0.1), mass=1.5, linear_velocity=(0, 0, -8))
    world.step(55)
    assert (min(gap(actor, hand, "head") for hand in ("left_hand", "right_hand")) < 0.06) == clutch
