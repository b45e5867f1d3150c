import json

import numpy as np
import pytest

from poseblend import PhysicsWorld, PoseblendError, apply_commands
from poseblend.commands.command import parse_commands
from poseblend.commands.handlers import HANDLERS
from poseblend.commands.operations import OPERATIONS, Operation
from poseblend.commands.payloads import Nothing
from poseblend.commands.reads.control import capture
from poseblend.commands.reads.nodes import node_view
from tests.support.server import CUBE, busy_scene

REFUSED = {"op": "fall", "actor": "nobody"}
_NAMES = {"node": "crate", "joint": "hinge", "actor": "second"}
EVERY_KIND = [
    {"op": each.op, **({each.target: _NAMES[each.target]} if each.target else {}), **(each.example or {})}
    | ({"id": "second"} if each.op == "create_actor" else {})
    for each in OPERATIONS
]
UPHEAVAL = [
    {"op": "create_node", "parent": "cart", "authority": "physics", "body": {"colliders": [CUBE]}},
    {"op": "create_actor", "asset": "mannequin", "ragdoll": {}},
    {"op": "create_joint", "type": "ball", "a": "box0", "b": "box1"},
    {"op": "hit", "actor": "hero", "impulse": [900, 0, 0]},
    {"op": "update_node", "node": "box0", "parent": "orb", "keep_world": True, "body": {"type": "static"}},
    {"op": "set_authority", "node": "orb", "authority": "physics", "fade": 1},
    {"op": "teleport", "node": "box1", "position": [0, 9, 0]},
    *({"op": "delete_node", "node": name} for name in ("box2", "remote", "cart", "orb", "hero")),
]


def test_a_twin_that_also_got_refusals_and_reads_keeps_the_same_checksums():
    world, twin = PhysicsWorld(ground=True), PhysicsWorld(ground=True)
    for each in (world, twin):
        apply_commands(each, busy_scene())
    for index, command in enumerate(EVERY_KIND + UPHEAVAL):
        for batch in ([command], (EVERY_KIND + UPHEAVAL)[index:]):
            with pytest.raises(PoseblendError, match="nobody"):
                apply_commands(twin, [*batch, REFUSED])
        for node in twin.scene:
            node_view(twin, node.id)
        twin.raycast((3, 9, 0), (0, -1, 0))
        capture(twin)
        assert apply_commands(twin, [command]) == apply_commands(world, [command])
        assert twin.step(3).events == world.step(3).events
        assert twin.checksum() == world.checksum()
    assert np.array_equal(twin.scene.world_poses()[1], world.scene.world_poses()[1])


def test_a_command_is_stored_with_its_defaults_and_reads_back_the_same():
    commands = parse_commands(busy_scene() + EVERY_KIND + UPHEAVAL)
    stored = json.loads(json.dumps([command.to_json() for command in commands]))
    assert [command.to_json() for command in parse_commands(stored)] == stored
    assert stored[0]["body"]["colliders"][0]["friction"] == 0.5
    assert stored[len(busy_scene()) + 1] == EVERY_KIND[1], "a patch says only what it changes"


def test_an_operation_cannot_be_registered_without_a_handler():
    wave = Operation("wave", "POST actors/{actor}/wave", Nothing, "Wave")
    with pytest.raises(TypeError, match="no handler for 'wave' on actors"):
        HANDLERS.check([*OPERATIONS, wave])
    with pytest.raises(TypeError, match="no operation for the handler of 'fall' on actors"):
        HANDLERS.check(each for each in OPERATIONS if each.op != "fall")
    with pytest.raises(TypeError, match="two handlers"):
        HANDLERS.on("fall", "actor")(lambda context, actor, body: None)
