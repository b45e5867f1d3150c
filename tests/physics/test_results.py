"""Events, hits and joint states have classes that list their fields, and are still plain dicts."""

import copy
import json
import pickle
from typing import Literal, get_args, get_origin, get_type_hints

import pytest

import poseblend
from poseblend import AnyEvent, Event, MoveTo, PhysicsWorld, PoseTarget, Recorder, Sphere, StepResult
from tests.support.worlds import body, box, step_until


def fits(value, hint):
    if get_origin(hint) is Literal:
        return value in get_args(hint)
    if get_origin(hint) is list:
        return type(value) is list and all(fits(each, *get_args(hint)) for each in value)
    return isinstance(value, dict if get_origin(hint) is dict else hint)


def check(record, without=()):
    """It has exactly the fields of its class, with their types, and works as a dict."""
    hints = {name: hint for name, hint in get_type_hints(type(record)).items() if name not in without}
    assert record.keys() == hints.keys()
    for name, hint in hints.items():
        options = get_args(hint) if type(None) in get_args(hint) else [hint]
        assert any(fits(getattr(record, name), each) for each in options), (name, record)
    assert isinstance(record, dict) and json.loads(json.dumps(record)) == record == dict(record)
    for twin in (pickle.loads(pickle.dumps(record)), copy.deepcopy(record)):
        assert twin == record and type(twin) is type(record)
    assert set(dir(record)) >= record.keys()
    with pytest.raises(AttributeError, match="There are: "):
        _ = record.no_such_field


def test_every_type_of_event_has_exactly_the_fields_of_its_class():
    world = PhysicsWorld(ground=True, bounds=100)
    scene = world.scene
    body(world, "gate", (10, 2, 0), "static", colliders=box(), sensor=True)
    _, ball = body(world, "ball", (10, 4, 0), report_contacts=True)
    body(world, "bullet", (99, 5, 0), linear_velocity=(100, 0, 0))
    body(world, "shelf", (20, 5, 0))
    world.add_joint({"type": "fixed", "a": "shelf", "break_force": 1})
    body(world, "child", (30, 5, 0), parent=scene.create_node("flat"))
    scene.node("flat").transform.scale = (0, 0, 0)
    for name, authority in [("keyed", "animation"), ("moved", "kinematic"), ("refused", "manual")]:
        scene.create_node(name).transform_authority = authority
    for name in ("keyed", "refused"):
        scene.node(name).play({"keys": [{"time": 0.1, "position": (0, 1, 0)}], "loop": False})
    scene.create_node("ghost").add_component(PoseTarget(position=(1, 0, 0)))
    scene.node("moved").motion = MoveTo(position=(0, 1, 0), duration=0.1)
    body(world, "kerb", (-50, 0.06, 1.7), "static", colliders=box(4, 0.12, 0.1))
    body(world, "ice", (-60, 0.5, 0), "static", colliders=box(8, 1, 8, friction=0.05))
    for place in ((-50, 0, 0), (-60, 1, 0)):
        world.add_actor("mannequin", clip="walk", ragdoll={}, position=place).blend(physics_weight=1)
    world.add_actor("mannequin", clip="punch", loop=False, position=(-10, 0, 0))
    world.add_actor("mannequin", clip="walk", ragdoll={}, position=(-20, 0, 0)).hit("chest", (0, 0, -30))
    faller = world.add_actor("mannequin", clip="walk", ragdoll={"auto_get_up": True, "report_contacts": True})
    faller.hit("chest", (0, 0, -400))
    body(world, "wall", (-30, 1, 1), "static", colliders=box(4, 2, 0.2))
    world.add_actor("mannequin", position=(-30, 0, 0), controller={}).move(to=(-30, 0, 3))
    world.add_actor("mannequin", position=(-40, 2, 0), controller={}).move(to=(-40, 0, 3))

    recorder = Recorder(world)
    events = recorder.step(120).events
    ball.linear_velocity = (0, 3, 0)
    events += recorder.step(600).events
    assert {type(event) for event in events} == set(get_args(AnyEvent))
    for event in events:
        check(event, without=["time"])
    taken = recorder.take().events
    assert [type(event) for event in taken] == [type(event) for event in events]
    for event in taken:
        check(event)


def test_an_event_that_waits_in_a_snapshot_keeps_its_class():
    world = PhysicsWorld(ground=True)
    world.add_actor("mannequin", ragdoll={}).hit("head", (0, 0, 5))
    assert type(step_until(PhysicsWorld.from_snapshot(world.snapshot()), "hit", 0.1)) is poseblend.HitEvent


def test_an_event_of_an_unknown_type_stays_plain():
    (event,) = StepResult(1, 0.1, [Event(type="rebased", step=1, why="idle")]).events
    assert type(event) is Event and event.why == "idle"


def test_hits_have_exactly_the_fields_of_their_classes():
    world = PhysicsWorld(ground=True)
    hips = world.add_actor("mannequin", ragdoll={}).bone("hips").transform.world_position
    rays = [{"origin": hips + offset, "direction": (0, -1, 0)} for offset in ((0, 5, 0), (9, 5, 0))]
    for hits in (
        world.raycast_many(rays),
        [world.raycast(**ray) for ray in rays],
        [world.sphere_cast(**ray, radius=0.1) for ray in rays],
    ):
        assert [type(hit) for hit in hits] == [poseblend.LimbRayHit, poseblend.BodyRayHit]
        for hit in hits:
            check(hit)
    near = world.overlap(Sphere(radius=3), hips)
    assert {type(hit) for hit in near} == {poseblend.BodyHit, poseblend.LimbHit}
    for hit in near:
        check(hit)


@pytest.mark.parametrize("kind", [each.model_fields["type"].default for each in get_args(get_args(poseblend.Joint)[0])])
def test_a_joint_has_exactly_the_fields_of_its_class(kind):
    world = PhysicsWorld()
    body(world, "a")
    own = {"spring": {"stiffness": 10}, "hinge": {"limits": (0, 1), "motor": {"speed": 1}}}.get(kind, {})
    joint = world.add_joint({"type": kind, "a": "a", **own})
    world.step()
    check(world.joint(joint))
