"""A scene is in one open world at a time, and a closed world has no say in it."""

import pytest

from poseblend import Conflict, Invalid, PhysicsWorld, RigidBody, Scene, Snapshot, apply_commands
from tests.support.worlds import body


@pytest.fixture
def closed():
    """With a ball on a hinge, and a character that is falling."""
    with PhysicsWorld(ground=True, bounds=50) as world:
        body(world, "ball", (5, 3, 0), linear_velocity=(0, 0, 1))
        world.add_joint({"id": "hinge", "type": "hinge", "a": "ball", "anchor": (4, 3, 0)})
        world.add_actor("mannequin", id="hero", clip="walk", ragdoll={}).fall()
        world.step(10)
    return world


def ball_of(world):
    return world.scene.node("ball").get_component(RigidBody)


def test_a_second_open_world_is_refused_so_clips_keep_their_speed():
    world = PhysicsWorld()
    hero, snapshot = world.add_actor("mannequin", clip="walk"), world.snapshot()
    for make in (lambda: PhysicsWorld(world.scene), lambda: PhysicsWorld.from_snapshot(snapshot, world.scene)):
        with pytest.raises(Conflict, match="Close that world") as refusal:
            make()
        assert refusal.value.code == "scene_in_use"
    world.step(6)
    assert hero.time == pytest.approx(0.1)


def test_closing_a_world_again_does_not_free_the_scene_of_the_next(closed):
    with PhysicsWorld(closed.scene):
        closed.close()
        with pytest.raises(Conflict, match="still open"):
            PhysicsWorld(closed.scene)


def test_a_world_that_could_not_be_made_leaves_the_scene_free(closed):
    whole, scene = PhysicsWorld(ground=True).snapshot(), Scene()
    damaged = Snapshot(whole.contents, whole.columns | {"bodies": {}}, {})
    for make in (lambda: PhysicsWorld(scene, dt=0), lambda: PhysicsWorld.from_snapshot(damaged, scene)):
        with pytest.raises(Invalid):
            make()
    assert PhysicsWorld(scene).step().step == 1


def test_a_closed_worlds_bounds_and_ragdolls_do_not_bind_the_next(closed):
    world, ball = PhysicsWorld(closed.scene, gravity=(0, 0, 0)), closed.scene.node("ball")
    ball.teleport((500, 3, 0))
    rigid = world.add_body(ball)
    ball.teleport((900, 3, 0))
    assert rigid.position == pytest.approx([900, 3, 0]) == ball.transform.world_position
    hand = world.actor("hero").bone("left_hand")
    assert hand.transform_authority == "animation"
    hand.transform_authority = "manual"
    hand.teleport((0, 70, 0))
    world.step()
    assert hand.transform_authority == "manual" and world.actor("hero").ragdoll is None


CHANGES = {
    "step": lambda world: world.step(),
    "add_body": lambda world: world.add_body("ball"),
    "add_joint": lambda world: world.add_joint({"type": "ball", "a": "ball"}),
    "update_joint": lambda world: world.update_joint("hinge", limits=(0, 1)),
    "remove_joint": lambda world: world.remove_joint("hinge"),
    "add_actor": lambda world: world.add_actor("mannequin"),
    "snapshot": lambda world: world.snapshot(),
    "restore": lambda world: world.restore(PhysicsWorld(ground=True, bounds=50).snapshot()),
    "command": lambda world: apply_commands(world, [{"op": "fall", "actor": "hero"}]),
    "body.blend": lambda world: ball_of(world).blend(0.5),
    "apply_impulse": lambda world: ball_of(world).apply_impulse((1, 0, 0)),
    "apply_force": lambda world: ball_of(world).apply_force((1, 0, 0)),
    "apply_torque": lambda world: ball_of(world).apply_torque((1, 0, 0)),
    "play": lambda world: world.actor("hero").play("run"),
    "play faster": lambda world: world.actor("hero").play(speed=2),
    "actor.blend": lambda world: world.actor("hero").blend(strength=0),
    "hit": lambda world: world.actor("hero").hit("chest", (1, 0, 0)),
    "fall": lambda world: world.actor("hero").fall(),
    "get_up": lambda world: world.actor("hero").get_up(),
    "new ragdoll": lambda world: setattr(world.actor("hero"), "ragdoll", {}),
    "no ragdoll": lambda world: setattr(world.actor("hero"), "ragdoll", None),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_closed_world_refuses_changes(closed, change):
    before = closed.checksum(), closed.joint("hinge"), closed.actor("hero").clip
    with pytest.raises(Conflict) as refusal:
        CHANGES[change](closed)
    assert refusal.value.code == "world_closed"
    assert (closed.checksum(), closed.joint("hinge"), closed.actor("hero").clip) == before


def test_all_that_was_in_a_world_can_be_read_after_it_closes():
    def read():
        states = hero.state, hero.ragdoll, hero.controls(), hero.poses().tolist(), world.joint(joint), world.time
        return ball.spec, ball.position.tolist(), ball.linear_velocity.tolist(), world.raycast(*down), states

    with PhysicsWorld(ground=True) as world:
        ball, down = body(world, "ball", (5, 3, 0))[1], ((5, 9, 0), (0, -1, 0))
        joint = world.add_joint({"type": "slider", "a": "ball"})
        hero = world.add_actor("mannequin", clip="walk", ragdoll={})
        hero.fall()
        world.step(10)
        before = read()
    assert read() == before


def test_a_body_takes_its_velocity_and_later_changes_to_the_next_world(closed):
    ball = ball_of(closed)
    checksum, place, velocity = closed.checksum(), ball.position.tolist(), ball.linear_velocity
    ball.update(mass=7, gravity_scale=0)
    ball.linear_velocity.y = 2
    with pytest.raises(Invalid, match="mass"):
        ball.mass = -1
    with pytest.raises(Invalid, match="one plane"):
        ball.colliders = [{"shape": {"type": "convex_hull", "points": [(x, 0, z) for x in (0, 1) for z in (0, 1)]}}]
    assert (closed.checksum(), ball.position.tolist(), ball.mass) == (checksum, place, 7)
    with PhysicsWorld(closed.scene) as world:
        world.add_body("ball")
        world.step()
        assert ball.mass == 7 and ball.linear_velocity == pytest.approx([velocity.x, 2, velocity.z])
        with pytest.raises(Conflict, match="no body in this world"):
            closed.remove_body("ball")


def test_removing_through_a_closed_world_changes_only_the_scene(closed):
    hero, joint = closed.actor("hero"), closed.joint("hinge")
    with PhysicsWorld(closed.scene) as world:
        world.actor("hero").ragdoll = {}
        hero.remove()
        assert closed.scene.node("ball").remove_component(RigidBody).type == "dynamic"
        world.step()
        assert [node.id for node in world.scene] == ["ball"] and closed.joint("hinge") == joint


def test_a_closed_world_stops_answering_queries_once_its_scene_is_replaced(closed):
    PhysicsWorld.from_snapshot(PhysicsWorld().snapshot(), closed.scene)
    with pytest.raises(Conflict, match="closed"):
        closed.raycast((0, 9, 0), (0, -1, 0))
