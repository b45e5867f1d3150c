import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import PhysicsWorld, load_asset
from tests.support.files import human_bones, skeleton, slider
from tests.support.rigs import rig
from tests.support.worlds import DT, about, body, of_type, trace


def movers():
    """A person whose clips go along +Z at steady speeds, or stand."""
    file = skeleton(human_bones())
    for name, start, speed in (("fast", 0, 4), ("slow", 7, 1)):
        file.clip(name, (0, "translation", [0, 1], [[0, 1, start], [0, 1, start + speed]]))
    return load_asset(file.clip("stand", (1, "rotation", [0, 1], [about("x", 0), about("x", 5)])).glb())


def hips_speeds(world, actor, steps):
    hips = actor.bone("hips").transform
    return np.diff([hips.world_position, *trace(world, steps, lambda: hips.world_position)], axis=0)[:, 2] / DT


@pytest.mark.parametrize("lead", [0, 20, 133])
@pytest.mark.parametrize(
    ("first", "second"), [("fast", None), ("fast", "slow"), ("slow", "fast"), ("stand", "slow"), ("fast", "stand")]
)
def test_a_fade_blends_the_two_clips_velocities(first, second, lead):
    world, speed = PhysicsWorld(), {"fast": 4, "slow": 1, "stand": 0, None: 0}
    actor = world.add_actor(movers(), clip=first)
    world.step(lead)
    actor.play(second, fade=0.5)
    t = np.minimum(np.arange(1, 61) / 30, 1)
    expected = speed[first] + (speed[second] - speed[first]) * t * t * (3 - 2 * t)
    assert_allclose(hips_speeds(world, actor, 60), expected, atol=1e-4)


@pytest.mark.parametrize(("first", "second"), [("run", None), ("run", "walk"), ("walk", "run")])
@pytest.mark.parametrize("lead", [40, 57, 75])
def test_the_mannequins_speed_stays_between_those_of_its_clips(first, second, lead):
    def own_speeds(clip):
        world = PhysicsWorld()
        return hips_speeds(world, world.add_actor("mannequin", clip=clip), 160)

    world, both = PhysicsWorld(), np.concatenate([own_speeds(first), own_speeds(second)])
    actor = world.add_actor("mannequin", clip=first)
    world.step(lead)
    actor.play(second, fade=0.5)
    speeds = hips_speeds(world, actor, 40)
    assert both.min() - 1e-3 <= speeds.min() and speeds.max() <= both.max() + 1e-3


def test_fades_that_interrupt_each_other_keep_the_speed_between_the_clips():
    world, rng = PhysicsWorld(), np.random.default_rng(3)
    actor = world.add_actor(movers(), clip="slow")
    for _ in range(60):
        actor.play(str(rng.choice(["fast", "slow"])), fade=rng.uniform(0.1, 1))
        speeds = hips_speeds(world, actor, int(rng.integers(1, 6)))
        assert speeds.min() > 1 - 1e-4 and speeds.max() < 4 + 1e-4


def test_fades_between_clips_that_stay_on_the_spot_never_drift():
    world, twin = PhysicsWorld(), PhysicsWorld()
    actor = world.add_actor(rig("Knight.glb"), clip="Idle")
    for clip in ("Walking_A", "Running_A", "Idle") * 3:
        actor.play(clip, fade=0.3)
        world.step(37)
    fresh = twin.add_actor(rig("Knight.glb"), clip="Idle")
    twin.step(37)
    assert_allclose(actor.poses(), fresh.poses(), atol=1e-9)


def test_giving_the_same_options_at_every_frame_changes_nothing():
    def run(nags):
        world = PhysicsWorld()
        actor = world.add_actor("mannequin", clip="run")
        _, held = body(world, "held", kind="kinematic-position", authority="manual", parent=actor.bone("right_hand"))
        seen = []
        for step in range(240):
            if step == 30:
                actor.play("punch", fade=0.5, loop=False)
            if nags:
                actor.play(speed=1)
            seen.append((world.step().events, actor.poses().tolist(), held.linear_velocity.tolist()))
        return seen

    plain = run(False)
    assert run(True) == plain
    assert sum(len(of_type(events, "clip_ended")) for events, *_ in plain) == 1


def test_a_fade_goes_on_when_the_speed_changes():
    world = PhysicsWorld()
    actor = world.add_actor(movers(), clip="fast")
    actor.play("slow", fade=0.5)
    world.step(10)
    actor.play(speed=2)
    t = np.minimum(np.arange(11, 41) / 30, 1)
    assert_allclose(hips_speeds(world, actor, 30), 4 - 2 * t * t * (3 - 2 * t), atol=1e-4)


def test_a_finished_clip_ends_again_only_after_it_has_moved():
    world = PhysicsWorld()
    actor = world.add_actor(load_asset(slider().glb()), clip="slide", loop=False)

    def endings(**options):
        actor.play(**options)
        return len(of_type(world.step(80).events, "clip_ended"))

    changes = [{}, {"speed": 3}, {"speed": 2, "fade": 0.2}, {"speed": 0}, {"speed": -1}, {"speed": 0}, {"speed": -2}]
    assert [endings(**options) for options in changes] == [1, 0, 0, 0, 1, 0, 0]


def test_keys_on_a_ragdolls_bone_leave_the_parts_that_they_do_not_give():
    world = PhysicsWorld()
    actor = world.add_actor(movers(), clip="fast", ragdoll={})
    actor.bone("hips").play({"keys": [{"time": 0, "rotation": about("y", 30)}]})
    assert_allclose(hips_speeds(world, actor, 30), 4, atol=1e-4)
