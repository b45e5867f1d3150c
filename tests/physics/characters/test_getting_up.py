import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from poseblend import Conflict, Invalid, PhysicsWorld, Snapshot, TwoBoneIK
from tests.support.characters import centre_of_mass, character, lowest, worst_pop
from tests.support.getting_up import PLACES, fall_and_get_up, get_up_at, lay_down
from tests.support.rigs import ROOT, rig
from tests.support.worlds import DT, about, body, box, of_type, step_until, trace


def lowest_skin(actor, nodes):
    flesh = actor.asset.model.flesh
    return min(
        Rotation.from_quat(pose[3:7]).apply(flesh[node] * pose[7:])[:, 1].min() + pose[1]
        for node, pose in zip(nodes, actor.poses()[nodes], strict=True)
    )


def positions(actor):
    return actor.poses()[:, :3]


def knocked_down(name="mannequin", **options):
    world, actor = character(name, **options)
    world.step(25)
    actor.hit("chest", (330, 0, 120))
    step_until(world, "settled", 6)
    return world, actor


def rise(world, actor, seconds=5):
    """Every bone's path from lying still."""
    lying = positions(actor)
    actor.get_up()
    return np.array([lying, lying, *trace(world, 60 * seconds, lambda: positions(actor))])


WRITERS = {
    "ik": lambda actor: setattr(actor.bone("left_hand"), "constraint", TwoBoneIK(point=(0.3, 1.6, 0.5))),
    "arm keys": lambda actor: actor.bone("right_upper_arm").play({"keys": [{"time": 0, "rotation": about("z", -150)}]}),
    "hips keys": lambda actor: actor.bone("hips").play(
        {"keys": [{"time": 0, "position": actor.bone("hips").transform.position.copy()}]}
    ),
}


@pytest.mark.parametrize("name", ["mannequin", "library"])
@pytest.mark.parametrize("writer", WRITERS)
def test_ik_and_keys_on_bones_make_no_pop_and_come_back_once_it_is_up(name, writer):
    world, actor = character(name, speed=0)
    WRITERS[writer](actor)
    world.step(25)
    arm = actor.bone("right_upper_arm").transform.rotation.copy()
    actor.hit("chest", (330, 0, 120))
    step_until(world, "settled", 6)
    path = rise(world, actor)
    assert actor.state == "animated" and worst_pop(path).max() < 0.02
    assert np.linalg.norm(path[2] - path[1], axis=1).max() < 0.01
    assert actor.bone("right_upper_arm").transform.rotation.tolist() == pytest.approx(arm)
    if writer == "ik":
        shoulder, hand = (actor.bone(role).transform.world_position for role in ("left_upper_arm", "left_hand"))
        reach, wanted = hand - shoulder, (0.3, 1.6, 0.5) - shoulder
        assert reach @ wanted == pytest.approx(np.linalg.norm(reach) * np.linalg.norm(wanted))


@pytest.mark.parametrize("name", ["mannequin", "cesium"])
def test_getting_up_reports_no_clip_that_the_user_never_played(name):
    world, actor = knocked_down(name)
    actor.get_up()
    assert [event.type for event in world.step(400).events] == ["got_up"]


def test_the_users_clip_waits_where_it_was_and_ends_once():
    world, actor = knocked_down(clip="punch", loop=False)
    time = actor.time
    actor.get_up()
    step_until(world, "got_up", 5)
    assert (actor.clip, actor.time) == ("punch", time)
    assert [event.clip for event in of_type(world.step(400).events, "clip_ended")] == ["punch"]


def test_a_loop_that_was_upside_down_starts_over():
    world, actor = character(clip="cartwheel")
    while actor.bone("head").transform.world_position[1] > actor.bone("hips").transform.world_position[1] - 0.2:
        world.step()
    actor.fall()
    step_until(world, "settled", 6)
    actor.get_up()
    step_until(world, "got_up", 5)
    assert (actor.clip, actor.time) == ("cartwheel", 0)


@pytest.mark.parametrize("name", ["mannequin", "knight"])
def test_playing_while_it_is_down_moves_nothing_until_it_is_up(name):
    other = {"mannequin": "run", "knight": "Idle"}[name]
    (world, actor), (twin_world, twin) = character(name), character(name)
    for each in (actor, twin):
        each.fall()
    for step in range(330):
        if step == 260:
            actor.get_up()
            twin.get_up()
        actor.play(other, speed=2) if step % 2 else actor.play(speed=0.5, start=0.3)
        world.step()
        twin_world.step()
        if step < 260:
            assert (actor.poses() == twin.poses()).all()
    assert worst_pop(trace(world, 200, lambda: positions(actor))[:20]).max() < 0.02
    assert (actor.state, actor.clip) == ("animated", other)


@pytest.mark.parametrize("delay", [1, 10, 20])
def test_it_can_fall_again_while_it_fades_back_into_its_clip(delay):
    world, actor = knocked_down()
    actor.get_up()
    step_until(world, "got_up", 5)
    before = trace(world, delay, lambda: positions(actor))[-1]
    actor.fall()
    actor.play("run")
    assert np.linalg.norm(trace(world, 1, lambda: positions(actor)) - before, axis=2).max() < 0.08
    step_until(world, "settled", 6)
    assert worst_pop(rise(world, actor)[:60]).max() < 0.02
    assert (actor.state, actor.clip) == ("animated", "run")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["Knight.glb", "godette_vrm0.vrm", "RobotExpressive.glb", "max_biped_rocketbox.fbx"])
def test_any_humanoid_gets_up_with_captured_motion_and_clear_of_the_floor(name, seed):
    found = fall_and_get_up(rig(name), seed, clip="idle", clip_from="mannequin")
    has_hands = "left_hand" in found.recorder.take().arrays()["role"]
    assert found.recorder.seconds > 3 and found.pop < 0.02 and found.depth < 0.03
    # An arm with no hand bone bears on the tip of its forearm, where no bone shows that.
    assert (found.off_support if has_hands else found.off_capsules) < 0.2


def test_the_users_get_up_clips_win_from_any_asset():
    clips = {"face_up": {"clip_from": rig("Knight.glb"), "clip": "Lie_StandUp"}}
    world, actor = knocked_down("library", ragdoll={"get_up_clips": clips})
    actor.update_ragdoll(friction=0.7)
    actor = PhysicsWorld.from_snapshot(Snapshot.from_bytes(world.snapshot().to_bytes())).actor(actor.id)
    actor.get_up()
    assert actor.clip == "Lie_StandUp"
    with pytest.raises(Invalid, match="has no left_upper_arm"):
        actor.update_ragdoll(get_up_clips={"face_up": {"clip_from": rig("Fox.glb")}})


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(
    ("name", "height"), [("Fox.glb", 0.6), ("m2m_horse.glb", 1.75), ("control_quadruped.glb", 1.0)]
)
def test_an_animal_rolls_onto_its_feet_and_pushes_up_front_first_on_planted_feet(name, height, seed):
    asset = ROOT / "tests" / "fixtures" / name if name.startswith("control") else rig(name)
    found = get_up_at("floor", asset, seed, height=height, clip=None)
    assert found.pop < 0.02 and found.depth < 0.012 * height and found.hover < 0.025 * height
    actor, path = found.actor, found.recorder.take().arrays()["position"][:-30]
    parents = {each.bone: each.parent for each in actor.ragdoll.bodies}
    feet = [each.bone for each in actor.ragdoll.bodies if each.foot]
    feet.sort(key=lambda bone: np.linalg.norm(path[-1, bone] - path[-1, actor.roles["hips"]]))
    hind, fore = actor.roles["hips"], parents[parents[feet[-1]]]
    pushing = path[round(0.5 * len(path)) :]
    shares = [(pushing[:, bone, 1] - pushing[0, bone, 1]) / np.ptp(pushing[:, bone, 1]) for bone in (hind, fore)]
    assert pushing[0, hind, 1] < 0.6 * pushing[-1, hind, 1]
    assert (shares[1] > 0.5).argmax() < (shares[0] > 0.5).argmax() - 3
    soles = [bone for foot in feet for bone in actor.asset.tree.subtree(foot) if path[-1, bone, 1] < 0.1 * height]
    assert found.foot < 0.015 * height and soles
    assert np.ptp(path[2 * len(path) // 3 :, soles], axis=0).max() < 0.05 * height


@pytest.mark.parametrize("blow", [(4, 0, 0), (-3.4, 0, 0), (-4, 1.2, 2)])
def test_a_horse_rolls_over_on_the_floor_and_lies_on_its_belly_before_it_rises(blow):
    world = PhysicsWorld(ground=True)
    horse = world.add_actor(rig("m2m_horse.glb"), height=2, clip="Idle", ragdoll={})
    world.step(5)
    horse.hit("hips", np.multiply(blow, horse.ragdoll.mass))
    world.step(200)
    horse.get_up()
    trunk = [each.bone for each in horse.ragdoll.bodies if each.radius > 0.8 * horse.ragdoll.bodies[0].radius][:3]
    heights = trace(world, 85, lambda: horse.poses()[trunk, 1])
    step_until(world, "got_up", 3)
    assert (heights / horse.poses()[trunk, 1]).max() < 0.5


@pytest.mark.parametrize("seed", [0, 3])
@pytest.mark.parametrize("place", ["slope", "stairs", "wall", "crate", "ledge", "kerb"])
def test_it_gets_up_on_what_is_there(place, seed):
    found = get_up_at(place, "mannequin", seed, clip="idle")
    assert found.pop < 0.02 and found.depth < 0.02 and found.hover < 0.03 and found.foot < 0.03
    hips, head = (found.actor.bone(role).transform.world_position for role in ("hips", "head"))
    assert np.linalg.norm((head - hips)[::2]) < 0.05
    assert place != "crate" or (np.abs(hips[::2]).max() < 0.65 and hips[1] > 0.85)
    assert place != "ledge" or (hips[0] < 0.3 and hips[1] > 0.85)


@pytest.mark.parametrize("controller", [None, {}])
def test_it_gets_up_on_a_lift_that_moves_and_turns(controller):
    world, actor = character(world=PhysicsWorld(), clip="idle", controller=controller)
    node, lift = body(world, "lift", (0, -0.5, 0), "kinematic-velocity", colliders=box(6, 1, 6))
    actor.fall()
    step_until(world, "settled", 6)
    actor.get_up()
    world.step(10)
    lift.linear_velocity, lift.angular_velocity = (1, 0.8, 0), (0, 0.4, 0)
    gaps = trace(world, 260, lambda: lowest(actor) - node.transform.world_position[1] - 0.5)
    assert actor.state == "animated" and np.abs(gaps).max() < 0.03
    assert np.linalg.norm((actor.position - node.transform.world_position)[::2]) < 1.5


def rising_on_a_slope(steps):
    world, (centre, size, rotation) = PhysicsWorld(), PLACES["slope"][0]
    body(world, "slope", centre, "static", rotation=rotation, colliders=box(*size, friction=1))
    actor = lay_down(world, "mannequin", 0, clip="idle")
    step_until(world, "settled", 12)
    actor.get_up()
    world.step(steps)
    return world, actor


@pytest.mark.parametrize("steps", [20, 100])
def test_a_snapshot_of_a_get_up_on_a_slope_goes_on_bit_for_bit(steps):
    world, _ = rising_on_a_slope(steps)
    twin = PhysicsWorld.from_snapshot(Snapshot.from_bytes(world.snapshot().to_bytes()))
    for each in (world, twin):
        each.step(200)
    assert twin.checksum() == world.checksum()


@pytest.mark.parametrize("blow", [lambda actor: actor.hit("chest", (5, 0, 0)), lambda actor: actor.fall()])
def test_a_blow_on_a_slope_goes_on_from_the_fitted_pose(blow):
    world, actor = rising_on_a_slope(80)
    before = positions(actor)
    blow(actor)
    path = [before, *trace(world, 10, lambda: positions(actor))]
    assert np.linalg.norm(np.diff(path, axis=0), axis=2).max() < 0.07


def test_it_can_get_other_capsules_while_it_rises():
    world, actor = knocked_down()
    bodies = actor.ragdoll.bodies
    actor.update_ragdoll(bodies=bodies[:-3])
    actor.get_up()
    world.step(70)
    actor.update_ragdoll(bodies=bodies)
    assert trace(world, 30, lambda: lowest(actor))[15:].min() > -0.03
    step_until(world, "got_up", 5)


@pytest.mark.parametrize(
    ("name", "clip"), [("RobotExpressive.glb", "getup_facedown"), ("godette_vrm0.vrm", "getup_faceup")]
)
def test_a_borrowed_get_up_keeps_forearms_and_a_backpack_out_of_the_floor(name, clip):
    world = PhysicsWorld()
    actor = world.add_actor(rig(name), height=1.75, clip_from="mannequin", clip=clip, loop=False)
    nodes = [node for node in actor.asset.model.flesh if "Hair" not in actor.asset.names[node]]
    for _ in range(10):
        world.step(15)
        assert lowest_skin(actor, nodes) > -0.03


@pytest.mark.parametrize("way", [(0, 0, -1), (0.5, 0, 0.87)])
@pytest.mark.parametrize("name", ["RobotExpressive.glb", "Knight.glb"])
def test_a_wide_head_and_a_helmet_stay_out_of_the_floor_as_it_lies_and_rises(name, way):
    actor = PhysicsWorld(ground=True).add_actor(rig(name), height=1.75, ragdoll={})
    actor.hit("chest", 3.5 * actor.ragdoll.mass * np.array(way))
    actor.fall()
    step_until(actor.world, "settled", 12)
    actor.get_up()
    head = [node for node in actor.asset.tree.subtree(actor.roles["head"]) if node in actor.asset.model.flesh]
    while actor.state != "animated":
        assert lowest_skin(actor, head) > -0.04 * actor.height  # What `head_capsule` takes as bearable.
        actor.world.step(6)


def test_it_stands_on_the_heavy_box_that_it_lay_on():
    world, actor = character(clip="idle", position=(0, 1.1, 0))
    node, _ = body(world, "box", (0, 0.5, 0), colliders=box(4, 1, 4), mass=2000)
    actor.fall()
    step_until(world, "settled", 6)
    actor.get_up()
    assert trace(world, 300, lambda: lowest(actor)).min() > 0.97
    assert actor.state == "animated" and lowest(actor) < 1.02
    assert node.transform.world_position.tolist() == pytest.approx((0, 0.5, 0), abs=0.01)


def test_told_to_get_up_in_mid_air_it_waits_until_it_has_landed():
    world, actor = character(clip="idle", position=(0, 6, 0))
    actor.fall()
    world.step(10)
    actor.get_up()
    world = PhysicsWorld.from_snapshot(world.snapshot())
    actor = world.actor(actor.id)
    while actor.state == "fallen":
        assert world.step().step < 300
    assert lowest(actor) < 0.01 and actor.bone("hips").transform.world_position[1] < 0.4
    step_until(world, "got_up", 5)
    assert abs(lowest(actor)) < 0.02


def test_it_begins_at_once_if_it_lies_nearly_still_and_not_if_it_has_yet_to_fall():
    world, actor = character(clip="idle")
    actor.fall()
    world.step(2)
    twin = PhysicsWorld.from_snapshot(world.snapshot()).actor(actor.id)
    twin.get_up()
    assert twin.state == "fallen"
    world.step(30)
    centres = [np.full(3, np.inf), centre_of_mass(actor)]
    while np.linalg.norm(centres[-1] - centres[-2]) > 0.2 * DT:
        world.step()
        centres.append(centre_of_mass(actor))
    actor.get_up()
    assert actor.state == "getting_up"


def test_an_arm_that_lies_over_the_head_comes_round_in_time_to_push():
    found = fall_and_get_up(rig("mannequin"), 15, clip="idle")
    hands = found.recorder.take().arrays()["position"][72, [5, 8]]
    assert found.pop < 0.02 and hands[:, 1].max() < 0.2


def test_an_unaided_character_rises_where_it_lies():
    world, actor = character("fox", speed=0)
    actor.hit("hips", (5 * actor.ragdoll.mass, 0, 0))
    step_until(world, "settled", 6)
    hips = rise(world, actor, 2)[:, actor.roles["hips"]]
    assert np.linalg.norm((hips - hips[0])[:, ::2], axis=1).max() < 0.1


@pytest.mark.parametrize("steps", [0, 20, 100])
def test_taking_the_ragdoll_away_gives_the_actor_back_to_its_clip(steps):
    world, actor = knocked_down()
    actor.play("run")
    if steps:
        actor.get_up()
        world.step(steps)
    actor.ragdoll = None
    world.step(40)
    assert actor.clip == "run" and actor.bone("hips").transform.world_position[1] > 0.8


CHANGES = {
    "update": lambda actor: actor.update_ragdoll(auto_get_up=True),
    "assign": lambda actor: setattr(actor, "ragdoll", actor.ragdoll.model_dump() | {"auto_get_up": True}),
}


@pytest.mark.parametrize("change", CHANGES)
def test_changing_an_option_of_a_fallen_character_changes_only_that(change):
    (world, actor), (other, twin) = (character(ragdoll={"mass": 81}) for _ in range(2))
    for each in (actor, twin):
        each.blend("left_upper_arm", physics_weight=1, strength=0, fade=1)
        each.fall()
        each.world.step(30)
    CHANGES[change](actor)
    assert actor.ragdoll == twin.ragdoll.model_copy(update={"auto_get_up": True})
    while not of_type(other.step().events, "settled"):
        world.step()
        assert world.checksum() == other.checksum()
    assert actor.controls() == twin.controls()
    step_until(world, "got_up", 5)


def test_a_fallen_character_that_gets_other_capsules_stays_down_with_its_controls():
    world, actor = knocked_down()
    actor.blend("left_upper_arm", strength=0.25)
    before, gone = positions(actor), (actor.roles["right_hand"], actor.roles["head"])
    actor.update_ragdoll(bodies=[each for each in actor.ragdoll.bodies if each.bone not in gone], mass=50)
    assert np.linalg.norm(trace(world, 3, lambda: positions(actor)) - before, axis=2).max() < 0.02
    weak = {bone for bone, controls in actor.controls().items() if controls["strength"] == 0.25}
    assert weak == {actor.roles[f"left_{part}"] for part in ("upper_arm", "lower_arm", "hand")}
    world.step(120)
    assert actor.state == "fallen" and lowest(actor) > -0.01


def test_a_refused_change_leaves_the_ragdoll_as_it_was():
    world, actor = knocked_down()
    before = actor.ragdoll, world.checksum()
    with pytest.raises(Invalid, match="mass"):
        actor.update_ragdoll(auto_get_up=True, mass=-1)
    assert (actor.ragdoll, world.checksum()) == before
    with pytest.raises(Conflict, match="has no ragdoll"):
        PhysicsWorld().add_actor("mannequin").update_ragdoll(mass=3)


@pytest.mark.parametrize("facing", [90, -90])
def test_with_its_head_downhill_it_swings_its_legs_down_on_its_back_before_it_rises(facing):
    world, ((centre, size, rotation),) = PhysicsWorld(), PLACES["slope"]
    body(world, "slope", centre, "static", rotation=rotation, colliders=box(*size, friction=2))
    actor = world.add_actor("mannequin", clip="idle", height=1.75, rotation=about("y", facing), ragdoll={})
    actor.hit("chest", (-120, 0, 0))
    actor.fall(protect=True)
    step_until(world, "settled", 12)
    roles = [actor.roles[role] for role in ("hips", "head", "left_foot", "right_foot")]
    actor.get_up()
    assert actor.clip == "getup_faceup"
    path = trace(world, 300, lambda: positions(actor)[roles])
    hips, head, *feet = np.moveaxis(path, 1, 0)
    assert hips[0, 1] > head[0, 1] + 0.15 and actor.state == "animated"
    rising = ((hips - centre) @ Rotation.from_quat(rotation).apply((0, 1, 0)) - 0.5 > 0.3).argmax()
    assert max(foot[rising, 1] for foot in feet) < hips[rising, 1] < head[rising, 1]


def test_from_its_back_it_sits_up_with_no_shoulder_stand():
    world, actor = character(clip="idle")
    actor.hit("chest", (0, 0, -300))
    step_until(world, "settled", 6)
    actor.get_up()
    assert actor.clip == "getup_faceup"
    feet = [actor.roles["left_foot"], actor.roles["right_foot"]]
    assert trace(world, 200, lambda: positions(actor)[feet, 1]).max() < 0.4


@pytest.mark.parametrize("way", [1, -1])
def test_what_it_holds_stays_out_of_the_floor_once_it_has_gathered_itself(way):
    actor = PhysicsWorld(ground=True).add_actor(rig("Knight.glb"), height=1.75, clip="Idle", ragdoll={})
    actor.hit("chest", (0, 0, 3.5 * way * actor.ragdoll.mass))
    actor.fall()
    step_until(actor.world, "settled", 12)
    actor.get_up()
    actor.world.step(90)
    held = [node for node, name in enumerate(actor.asset.names) if name.endswith(("Shield", "Sword"))]
    assert len(held) == 6
    while actor.state != "animated":
        assert lowest_skin(actor, held) > -0.06
        actor.world.step(4)
