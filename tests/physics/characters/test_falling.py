import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from poseblend import Collider, HeightField, PhysicsWorld, load_asset
from tests.support.characters import capsules, centre_of_mass, character, energies, lowest, past_limits
from tests.support.files import human_bones, skeleton
from tests.support.worlds import DT, FLOATING, about, body, box, step_until, trace


def throw(actor, velocity):
    actor.fall()
    shares = sum(each.mass_share for each in actor.ragdoll.bodies)
    for each in actor.ragdoll.bodies:
        actor.hit(each.bone, np.array(velocity) * actor.ragdoll.mass * each.mass_share / shares)


def bend(actor, upper, lower, end):
    a, b, c = (actor.bone(role).transform.world_position for role in (upper, lower, end))
    return (b - a) / np.linalg.norm(b - a), (c - b) / np.linalg.norm(c - b)


def test_a_limp_body_falls_freely():
    world, actor = character(world=PhysicsWorld(), clip=None)
    actor.fall()
    assert np.diff(trace(world, 120, lambda: centre_of_mass(actor)[1]))[-1] / DT == pytest.approx(-19.62, abs=0.01)


def test_falling_keeps_the_clips_velocity():
    world, actor = character(clip="run")
    before = np.diff(trace(world, 20, lambda: centre_of_mass(actor)[2]))[-1] / DT
    actor.fall()
    assert before > 3
    assert np.diff(trace(world, 3, lambda: centre_of_mass(actor)[2]))[0] / DT == pytest.approx(before, rel=0.15)


def test_the_simulation_starts_from_the_clips_pose():
    names = [bone[0] for bone in human_bones()]
    file = skeleton(human_bones()).clip("hold", (names.index("forearm_l"), "rotation", [0], [about("y", -90)]))
    world = PhysicsWorld(**FLOATING)
    actor = world.add_actor(load_asset(file.glb()), clip="hold", ragdoll={})
    actor.fall()
    elbow = trace(
        world,
        60,
        lambda: math.degrees(math.acos(np.dot(*bend(actor, "left_upper_arm", "left_lower_arm", "left_hand")))),
    )
    assert_allclose(elbow, 90, atol=0.5)


@pytest.mark.parametrize(("clip", "start"), [("getup_facedown", 1.2), ("crawl", 0), ("getup_faceup", 0)])
def test_a_limb_that_starts_in_the_floor_does_not_launch_the_body(clip, start):
    world, actor = character(clip=clip, start=start, speed=0)
    actor.node.transform.position.y -= lowest(actor) + 0.03
    actor.fall()
    assert np.diff(trace(world, 120, lambda: centre_of_mass(actor)[1])).max() / DT < 0.3
    assert lowest(actor) > -0.005


@pytest.mark.parametrize("seed", range(20))
def test_joints_keep_to_their_limits(seed):
    world, actor = character(("mannequin", "library")[seed % 2], clip=None, position=(0, 0.5, 0))
    world.step()
    actor.fall()
    world.step(12)  # The rest pose may itself be a little past a limit.
    throw(actor, Rotation.random(random_state=seed).apply((5, 0, 0)))
    assert trace(world, 100, lambda: past_limits(actor)).max() < 20
    world.step(260)
    assert past_limits(actor) < 5
    for side in ("left", "right") if seed % 2 == 0 else ():
        for parts, sign in ((("upper_leg", "lower_leg", "foot"), 1), (("upper_arm", "lower_arm", "hand"), -1)):
            hinge = Rotation.from_quat(actor.bone(f"{side}_{parts[0]}").transform.world_rotation).apply((sign, 0, 0))
            assert np.cross(*bend(actor, *(f"{side}_{part}" for part in parts))) @ hinge > -0.02


@pytest.mark.parametrize("weight", [0.5, 1])
def test_limbs_do_not_stretch(weight):
    world, actor = character("library", position=(0, 1, 0))
    body(world, "ledge", (0, 0.55, 3), "static", colliders=box(4, 1.1, 1))
    parents = actor.asset.tree.parents
    joints = [bone for bone in actor.roles.values() if bone != actor.roles["hips"]]

    def lengths():
        return np.linalg.norm(actor.poses()[joints, :3] - actor.poses()[parents[joints], :3], axis=1)

    before = lengths()
    if weight == 1:
        throw(actor, (0, 0, 20))
    else:
        actor.blend(physics_weight=weight, strength=0, pin=0)
    assert_allclose(trace(world, 90, lengths), [before] * 90, rtol=1e-3)


@pytest.mark.parametrize("name", ["mannequin", "cesium", "cmu"])
def test_a_dropped_body_comes_to_rest_and_stays(name):
    world, actor = character(name, position=(0, 1, 0), speed=0, start=0.2)
    actor.fall()
    found = energies(actor, 300)
    assert found.max() < 1.02 * found[0]
    before = actor.poses()
    world.step(300)
    assert np.abs(actor.poses() - before).max() < 1e-3


@pytest.mark.parametrize(("pitch", "clip"), [(90, "getup_facedown"), (-90, "getup_faceup")])
def test_the_get_up_clip_starts_where_the_body_lies(pitch, clip):
    lying = Rotation.from_euler("xy", [pitch, 120], degrees=True)
    world, actor = character(
        clip=None, position=np.array([3, 0.3, -2]) - lying.apply((0, 0.95, 0)), rotation=lying.as_quat()
    )
    actor.fall()
    step_until(world, "settled", 5)
    actor.node.transform.set(position=(0, 0, 0), rotation=(0, 0, 0, 1))
    world.step()

    def hips():
        transform = actor.bone("hips").transform
        x, _, z = Rotation.from_quat(transform.world_rotation).apply((0, 1, 0))
        return transform.world_position[::2], math.degrees(math.atan2(x, z))

    place, heading = hips()
    assert_allclose(place, (3, -2), atol=0.1)
    actor.get_up()
    assert actor.clip == clip
    animator = world._simulation.scene.actors.animator
    playbacks, row = animator.playbacks, animator.shown(actor.node._row)
    root = playbacks._resolve(actor.node._row, playbacks.specs[row]).root
    (x, _, z), rotation = root.bone_at(float(playbacks[row]["time"]), playbacks.travel_of(row))
    assert_allclose((x, z), place, atol=0.02)
    x, _, z = Rotation.from_quat(rotation).apply((0, 1, 0))
    assert math.degrees(math.atan2(x, z)) == pytest.approx(heading, abs=5)
    step_until(world, "got_up", 5)
    assert np.linalg.norm(hips()[0] - place) < 1


@pytest.mark.parametrize("size", [40, 400, 2000])
@pytest.mark.parametrize("index", range(15))
def test_no_hit_makes_it_explode(size, index):
    world, actor = character()
    world.step(10)
    actor.hit(index, Rotation.random(random_state=index + size).apply((size, 0, 0)))
    assert trace(world, 3, lambda: lowest(actor)).min() > -0.15
    if actor.state == "fallen":
        found = energies(actor, 240)
        assert found.max() < 1.05 * found[:3].max()
    world.step(120)
    assert np.isfinite(actor.poses()).all() and lowest(actor) > -0.05


def test_it_gets_up_by_itself_on_the_floor_that_it_fell_to():
    world, actor = character(position=(0, 2, 0), ragdoll={"auto_get_up": True})
    actor.fall()
    actor.play("run")
    assert [event.type for event in world.step(600).events if event.type != "clip_ended"] == [
        "fell",
        "settled",
        "got_up",
    ]
    assert actor.clip == "run"
    assert trace(world, 60, lambda: lowest(actor)).min() == pytest.approx(0, abs=0.05)


def test_a_body_at_rest_falls_on_when_its_floor_goes():
    world, actor = character(world=PhysicsWorld(), clip=None)
    floor, _ = body(
        world,
        "hills",
        kind="static",
        colliders=[
            Collider(shape=HeightField(heights=np.random.default_rng(0).uniform(-0.1, 0, (30, 30)), size=(8, 8)))
        ],
    )
    actor.fall()
    step_until(world, "settled", 6)
    assert lowest(actor) > -0.11
    floor.remove()
    world.step(60)
    assert lowest(actor) < -4


def test_a_hit_while_getting_up_puts_it_down_again():
    world, actor = character()
    actor.fall()
    step_until(world, "settled", 5)
    actor.get_up()
    world.step(10)
    actor.hit("chest", (20, 0, 0))
    assert np.abs(np.diff(trace(world, 20, lambda: actor.poses()[:, :3]), axis=0)).max() < 0.08
    step_until(world, "settled", 5)
    actor.get_up()
    step_until(world, "got_up", 5)
    assert actor.clip == "walk"


def test_a_ragdoll_that_leaves_the_bounds_is_stopped():
    world, actor = character(world=PhysicsWorld(bounds=20))
    actor.fall()
    step_until(world, "body_stopped", 3)
    world.step(30)
    assert -20 < actor.bone("hips").transform.world_position[1] < -19


@pytest.mark.parametrize("seed", range(12))
def test_the_trunk_stays_on_the_floor_while_any_lying_pose_fades_into_its_clip(seed):
    rng = np.random.default_rng(seed)
    world, actor = character()
    world.step(int(rng.integers(5, 60)))
    heading = rng.uniform(0, 2 * math.pi)
    actor.hit(("chest", "hips", "head")[seed % 3], 380 * np.array([math.cos(heading), 0, math.sin(heading)]))
    step_until(world, "settled", 8)
    actor.get_up()

    def trunk_height():
        starts, ends, radii = capsules(actor)
        return (np.minimum(starts[:, 1], ends[:, 1]) - radii)[:2].min()

    lying = trunk_height()  # A knee may prop it up.
    assert trace(world, 40, trunk_height).max() < lying + 0.1
