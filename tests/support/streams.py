"""A world to which everything happens that a stream could get wrong."""

import numpy as np

from tests.support.server import CUBE

TURN = [0.5, 0.1, 0.5, 0.7]


def actor(name, position, **options):
    return {"op": "create_actor", "id": name, "asset": "mannequin", "clip": "walk", "position": position, **options}


def node(name, parent=None, **transform):
    return {"op": "create_node", "id": name, "parent": parent, "transform": transform}


def spin(name):
    return [
        {"op": "set_authority", "node": name, "authority": "kinematic"},
        {"op": "set_motion", "node": name, "type": "velocity", "angular": [1, 9, 2], "linear": [0.3, 0, 0]},
    ]


def upheavals(world):
    """Does one thing to the world each time that it is resumed."""
    chain = [node(f"link{n}", f"link{n - 1}" if n else None, position=[2, 0, 0], rotation=TURN) for n in range(40)]
    yield world.apply(
        actor("hero", [0, 0, 0], ragdoll={}),
        actor("far", [9e5, 0, -7e5]),
        actor("giant", [50, 0, 0], height=30),
        actor("tiny", [-3, 0, 0], height=0.05),
        {"op": "add_spring", "actor": "far", "bone": "left_lower_arm"},
        {**node("box", position=[3, 2, 0], rotation=TURN), "authority": "physics", "body": {"colliders": [CUBE]}},
        node("squashed", scale=[3, 0.01, -2], rotation=TURN),
        node("sheared", "squashed", position=[1, 2, 3], rotation=TURN),
        node("tip", "sheared", position=[300, 0, 0]),
        node("flat", scale=[0, 0, 0]),
        node("speck", "flat", position=[1, 1, 1]),
        node("remote", position=[9e8, 0, 0]),
        *chain,
        *spin("link0"),
        *spin("sheared"),
    )
    yield world.step(7)
    world("POST", "/snapshots", {"id": "early"})
    yield world.step(9, commands=[{"op": "hit", "actor": "hero", "impulse": [500, 0, 0]}])
    yield world.apply({"op": "delete_node", "node": "link30"}, node("late", position=[0, 5, 0]), *spin("late"))
    yield world.step(3, commands=[{"op": "update_node", "node": "giant", "parent": "late", "keep_world": True}])
    yield world.apply({"op": "delete_actor", "actor": "tiny"}, node("sword", "hero.8", position=[0, 1, 0]))
    yield world.apply({"op": "delete_node", "node": "box"}, actor("box", [4, 0, 4]))
    yield world.step(40, commands=[{"op": "update_node", "node": "far", "transform": {"scale": [0.01, 2, 1]}}])
    yield world("POST", "/restore", {"snapshot": "early"})
    yield world.step(2)


def assert_near(found, truth):
    """`found` has ten numbers for each id, and `truth` is the API's poses."""
    assert found.keys() == truth.keys()
    for name, pose in truth.items():
        is_bone = "." in name or name == "sword"
        metres, radians = (5e-5 if "tiny" in name else 1e-3, 1e-3) if is_bone else (1e-5, 1e-5)
        assert np.linalg.norm(np.subtract(found[name][:3], pose["position"])) < metres, name
        gaps = [np.linalg.norm(np.subtract(found[name][3:7], sign * np.array(pose["rotation"]))) for sign in (1, -1)]
        assert 2 * min(gaps) < radians, name
        assert np.allclose(found[name][7:], pose["scale"], rtol=2e-4, atol=1e-30), name
