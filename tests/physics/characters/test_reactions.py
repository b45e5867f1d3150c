import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import Conflict, Invalid, NotFound, PhysicsWorld
from tests.support.characters import ON_THE_SPOT, centre_of_mass, character, lowest, worst_pop
from tests.support.rigs import CHARACTERS, rig
from tests.support.worlds import DT, FLOATING, about, angle, ball, body, box, of_type, step_until, trace


def positions(actor):
    return actor.poses()[:, :3]


def reaction(bone, impulse, name="mannequin", steps=90, at=20, **world_options):
    """The actor, which takes no steps; how far each bone is from an undisturbed twin in each step; and the events."""
    (world, actor), (other, twin) = (
        character(name, PhysicsWorld(ground=True, **world_options), ON_THE_SPOT) for _ in range(2)
    )
    world.step(at)
    other.step(at)
    actor.hit(bone, impulse)
    offsets, events = [], []
    for _ in range(steps):
        events += world.step().events
        other.step()
        offsets.append(positions(actor) - positions(twin))
    return actor, np.array(offsets), events


@pytest.mark.parametrize("name", CHARACTERS)
def test_every_character_plays_is_hit_recovers_falls_rests_and_gets_up(name):
    world, actor = character(name)
    bone = "chest" if "chest" in actor.roles else "hips"
    world.step(20)
    actor.hit(bone, (0.57 * actor.ragdoll.mass, 0, 0))
    assert actor.state == "reacting"
    step_until(world, "recovered", 1.5)
    actor.fall()
    step_until(world, "settled", 5)
    assert -0.03 < lowest(actor) < 0.01
    hips = actor.bone("hips").transform
    assert hips.world_position[1] < 0.3 * actor.height
    actor.get_up()
    assert actor.state == "getting_up"
    assert trace(world, 30, lambda: lowest(actor)).min() > -0.06
    step_until(world, "got_up", 5)
    assert (actor.state, actor.clip) == ("animated", CHARACTERS[name][1]["clip"] or actor.asset.clips[0].name or 0)
    assert hips.world_position[1] > 0.14 * actor.height


def test_undisturbed_or_recovered_a_character_is_its_clip_exactly():
    plain = PhysicsWorld(ground=True)
    twin = plain.add_actor("mannequin", clip="run", height=1.75)
    world, actor = character(clip="run")
    for step in range(200):
        world.step()
        plain.step()
        if step == 50:
            actor.hit("head", (5, 0, 0))
        assert (actor.poses() == twin.poses()).all() == (not 50 < step < 116)


@pytest.mark.parametrize(("clip", "most"), [("walk", 0.005), ("run", 0.015), ("spinkick", 0.015)])
@pytest.mark.parametrize("substeps", [1, 2])
def test_fully_simulated_it_tracks_its_clip(clip, most, substeps):
    (world, actor), (other, twin) = (
        character(world=PhysicsWorld(ground=True, substeps=substeps), clip=clip),
        character(clip=clip),
    )
    actor.blend(physics_weight=1)
    errors = np.linalg.norm(
        trace(world, 200, lambda: positions(actor)) - trace(other, 200, lambda: positions(twin)), axis=2
    )
    assert 0 < errors.mean() < most


@pytest.mark.parametrize("name", ["mannequin", "cesium", "library", "cmu"])
@pytest.mark.parametrize("direction", [(1, 0, 0), (0, 0, -1), (0, 0, 1)])
def test_a_chest_hit_staggers_along_the_impulse_and_more_when_harder(name, direction):
    reaches = []
    for size in (20, 40, 80):
        actor, offsets, events = reaction("chest", size * np.array(direction), name)
        head = offsets[:, actor.roles["head"]]
        furthest = head[np.linalg.norm(head, axis=1).argmax()]
        reaches.append(np.linalg.norm(furthest))
        assert furthest @ direction > 0.7 * reaches[-1]
        assert [event.type for event in events] == ["hit", "recovered"]
        assert not offsets[-1].any()
        if size == 40:
            feet = np.linalg.norm(offsets[:, [actor.roles["left_foot"], actor.roles["right_foot"]]], axis=2)
            assert feet.min(axis=1).max() < 0.05
    assert 0.05 < reaches[1] < 0.35 and reaches[0] < reaches[1] < reaches[2]


def test_a_hit_means_the_same_at_any_step_size():
    reaches = [
        np.linalg.norm(reaction("chest", (40, 0, 0), steps=rate // 2, at=rate // 3, dt=1 / rate)[1], axis=2).max()
        for rate in (60, 240)
    ]
    assert reaches[0] == pytest.approx(reaches[1], rel=0.3)


@pytest.mark.parametrize("impulse", [(0, 0, 10), (20, 0, 0), (0, 0, -40)])
def test_a_forearm_hit_is_local(impulse):
    actor, offsets, _ = reaction("left_lower_arm", impulse)
    own, other = (np.linalg.norm(offsets[:, actor.roles[hand]], axis=1).max() for hand in ("left_hand", "right_hand"))
    assert own > 3 * other


def test_a_hard_hit_knocks_down_and_so_do_several_smaller_ones():
    assert reaction("chest", (0, 0, -400), steps=2)[0].state == "fallen"
    world, actor = character()
    states = []
    for _ in range(3):
        actor.hit("chest", (100, 0, 0))
        world.step(3)
        states.append(actor.state)
    assert states == ["reacting", "reacting", "fallen"]


def test_it_falls_when_it_is_too_far_from_its_clip():
    world, actor = character(ragdoll={"fall_distance": 0.02})
    actor.hit("hips", (100, 0, 0))
    assert step_until(world, "fell", 0.5).actor == actor.id


@pytest.mark.parametrize("name", ["mannequin", "library", "robot"])
def test_nothing_pops(name):
    world, actor = character(name, **({"clip": "punch", "speed": 0.1} if name == "mannequin" else {}))
    script = {
        10: lambda: actor.blend("left_upper_arm", physics_weight=1, strength=0, fade=0.25),
        40: lambda: actor.blend(physics_weight=0, strength=1, fade=0.25),
        70: lambda: actor.hit("chest", (40, 0, 0)),
        160: actor.fall,
        480: actor.get_up,
    }
    path = []
    for step in range(800):
        script.get(step, lambda: None)()
        world.step()
        path.append(positions(actor))
    pops = worst_pop(np.array(path))
    assert actor.state == "animated"
    assert np.delete(pops, [67, 68, 69, *range(163, 300)]).max() < 0.02, "apart from the impulse, and the floor's"


@pytest.mark.parametrize("name", ["mannequin", "knight", "library", "robot", "rokoko"])
@pytest.mark.parametrize("seed", [1, 5])
def test_getting_up_from_any_heap_is_smooth(name, seed):
    world, actor = character(name)
    world.step(10 + 7 * seed)
    direction = np.random.default_rng(seed).normal(size=3) * (1, 0.3, 1)
    actor.hit("chest", 400 * direction / np.linalg.norm(direction))
    step_until(world, "settled", 5)
    lying = positions(actor)
    actor.get_up()
    assert worst_pop(np.array([lying, lying, *trace(world, 80, lambda: positions(actor))])).max() < 0.02


def test_playback_changes_without_starting_over():
    world, actor = character()
    world.step(30)
    actor.play(speed=0.5)
    world.step(6)
    assert (actor.clip, actor.time) == ("walk", pytest.approx(0.55))


def test_a_limp_arm_hangs_while_the_rest_walks_on():
    (world, actor), (other, twin) = character(clip="run"), character(clip="run")
    actor.blend("left_upper_arm", physics_weight=1, strength=0)
    moved = np.linalg.norm(
        trace(world, 120, lambda: positions(actor)) - trace(other, 120, lambda: positions(twin)), axis=2
    ).max(axis=0)
    assert {role for role, bone in actor.roles.items() if moved[bone]} == {"left_lower_arm", "left_hand"}
    assert moved[actor.roles["left_hand"]] > 0.2


def test_a_fade_on_one_arm_snaps_nothing():
    world, actor = character(clip="punch", speed=0)
    arm = actor.bone("left_upper_arm").transform
    in_clip = arm.rotation.copy()
    actor.blend("left_upper_arm", physics_weight=1, strength=0)
    world.step(240)
    before, gap = actor.poses(), angle(arm.rotation, in_clip)
    actor.blend("left_upper_arm", physics_weight=0, fade=0.25)
    assert (actor.poses() == before).all()
    gaps = [gap, *trace(world, 15, lambda: angle(arm.rotation, in_clip))]
    assert gap > 0.2 and gaps[-1] < 1e-7
    assert -np.diff(gaps).min() < gap / 10


def test_a_wall_blocks_a_body_that_follows_its_clip():
    world, actor = character()
    body(world, "wall", (0, 1, 1.1), "static", colliders=box(6, 4, 0.2))
    actor.blend(physics_weight=1)
    path = trace(world, 150, lambda: positions(actor))
    assert path[:, :, 2].max() < 1.02
    assert actor.state == "animated" and path[-1, 0, 1] > 0.6


@pytest.mark.parametrize(("mass", "speed", "outcome"), [(2, 10, "recovered"), (60, 10, "fell")])
def test_a_thrown_body_causes_the_same_reactions(mass, speed, outcome):
    world, _ = character(clip=None)
    _, thrown = body(
        world, "ball", (0, 1.3, 2), colliders=ball(0.15), mass=mass, gravity_scale=0, linear_velocity=(0, 0, -speed)
    )
    events = world.step(150).events
    assert (events[0].type, events[0].bone, events[1].type) == ("hit", "chest", outcome)
    assert events[0].impulse[2] < -0.3 * speed and thrown.linear_velocity[2] > -0.8 * speed


def test_a_walker_pushes_a_prop():
    world, actor = character()
    _, crate = body(world, "crate", (0, 0.3, 1.2), colliders=box(0.6, 0.6, 0.6), mass=4)
    world.step(200)
    assert np.linalg.norm(crate.position[::2] - (0, 1.2)) > 0.5
    assert actor.state != "fallen"


def test_characters_run_into_each_other():
    world, first = character(clip="run")
    _, second = character(world=world, clip=None, position=(0, 0, 2.5), rotation=about("y", 180))
    assert {event.actor for event in of_type(world.step(90).events, "hit")} == {first.id, second.id}


def test_a_fallen_body_lies_on_a_crate_that_the_floor_holds_up():
    world, actor = character(clip=None, position=(0, 0.9, -0.9), rotation=about("x", 90))
    _, crate = body(world, "crate", (0, 0.25, 0), colliders=box(1.5, 0.5, 2.4), mass=2)
    actor.fall()
    world.step(300)
    assert actor.bone("hips").transform.world_position[1] == pytest.approx(0.59, abs=0.04)
    assert crate.position[1] == pytest.approx(0.25, abs=0.01)


@pytest.mark.parametrize("limp", [False, True])
def test_momentum_is_conserved_in_free_flight(limp):
    world, actor = character(
        world=PhysicsWorld(**FLOATING), clip="punch", root_motion="none", ragdoll={"fall_distance": 100}
    )
    actor.blend(physics_weight=1, pin=0)
    if limp:
        actor.fall()
    before = np.diff(trace(world, 5, lambda: centre_of_mass(actor)), axis=0)[-1] / DT
    actor.hit("left_lower_arm", (35, 7, 0))
    assert_allclose(
        np.diff(trace(world, 50, lambda: centre_of_mass(actor)), axis=0) / DT - before, [(0.5, 0.1, 0)] * 49, atol=1e-6
    )


def test_a_teleport_or_a_loop_that_starts_over_takes_a_reacting_body_along():
    world, actor = character(clip="run", root_motion="none")
    world.step(30)
    actor.hit("chest", (30, 0, 0))
    world.step(5)
    actor.node.teleport((50, 0, 0))
    assert [event.type for event in world.step(80).events] == ["recovered"]
    assert actor.bone("hips").transform.world_position[0] == pytest.approx(50, abs=0.3)


def test_bad_requests_say_what_would_work():
    world, actor = character()
    with pytest.raises(NotFound, match="Nearest: 'chest'"):
        actor.hit("chets", (1, 0, 0))
    with pytest.raises(NotFound, match="Nearest: 'walk'"):
        actor.play("Walking")
    with pytest.raises(Conflict, match="fallen"):
        actor.get_up()
    with pytest.raises(Conflict, match="ragdoll"):
        actor.bone("head").transform_authority = "manual"
    with pytest.raises(Conflict, match="has no ragdoll"):
        world.add_actor("mannequin").fall()
    with pytest.raises(Invalid, match="no skeleton"):
        world.add_actor(rig("BoxAnimated.glb"), ragdoll={})
    assert len(world.actors) == 2


@pytest.mark.parametrize("clip", ["walk", "run", "dance_a", "dance_b"])
def test_the_mannequins_loops_have_no_seam(clip):
    world, actor = character(clip=clip, root_motion="full", speed=0.25)
    assert worst_pop(trace(world, 700, lambda: positions(actor))).max() < 0.005


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("name", ["fox", "robot"])
def test_a_body_whose_limbs_tangle_still_comes_to_rest_on_the_floor(name, seed):
    world, actor = character(name)
    world.step(95 + 8 * seed)
    actor.hit("hips", 5.7 * actor.ragdoll.mass * np.array([np.cos(seed * np.pi / 4), 0, np.sin(seed * np.pi / 4)]))
    step_until(world, "settled", 5)
    assert lowest(actor) > -0.03
