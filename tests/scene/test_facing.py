"""Actors face along paths and look at goals, whichever way their files and their bones' axes point."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from poseblend import FollowPath, LookAt, PhysicsWorld
from tests.support.figures import figure
from tests.support.roles import sample
from tests.support.worlds import trace

# Each with the degrees from +Z toward +X that it faces.
FILES = {"mannequin": 0, "max_biped_rocketbox.fbx": 0, "godette_vrm0.vrm": 180, "sideways": 90}


def asset_of(name):
    return figure("mixamo", facing=90)[0] if name == "sideways" else sample(name)


def toward(degrees, rise=0):
    return Rotation.from_euler("xy", (-rise, degrees), degrees=True).apply((0, 0, 1))


class Looker:
    """Angles are in degrees from the way that the file faces."""

    def __init__(self, name, bone="head", ragdoll=None):
        self.world, self._facing = PhysicsWorld(ground=True), FILES[name]
        self.actor = self.world.add_actor(asset_of(name), id="hero", ragdoll=ragdoll)
        self.node = self.actor.bone(bone)
        if ragdoll is None:
            self.node.transform_authority = "constraint"
        self._start = self._rotation()

    def look(self, degrees, rise=0, **fields):
        point = self.node.transform.world_position + 5 * toward(self._facing + degrees, rise)
        self.node.constraint = LookAt(point=point, **fields)
        self.world.step()

    def turn(self):
        return self._rotation() * self._start.inv()

    def angles(self):
        x, y, z = Rotation.from_euler("y", -self._facing, degrees=True).apply(self.turn().apply(toward(self._facing)))
        return np.degrees([np.arctan2(x, z), np.arcsin(y)])

    def _rotation(self):
        return Rotation.from_quat(self.node.transform.world_rotation)


@pytest.mark.parametrize("name", FILES)
def test_an_actor_faces_along_its_path_and_stays_upright(name):
    world = PhysicsWorld()
    actor = world.add_actor(asset_of(name))
    actor.node.transform_authority = "kinematic"
    actor.node.motion = FollowPath(points=[(0, 0, 0), (3, 2, -4)], speed=1, orient=True)
    world.step(10)
    left, right = (actor.bone(f"{side}_upper_leg").transform.world_position for side in ("left", "right"))
    assert_allclose(np.cross(left - right, (0, 1, 0)) / np.linalg.norm(left - right), (0.6, 0, -0.8), atol=0.01)
    assert_allclose(Rotation.from_quat(actor.node.transform.rotation).apply((0, 1, 0)), (0, 1, 0), atol=1e-9)


@pytest.mark.parametrize("ragdoll", [None, {}])
@pytest.mark.parametrize("name", FILES)
def test_a_head_aims_its_face_with_no_tilt(name, ragdoll):
    looker = Looker(name, ragdoll=ragdoll)
    for angles in ((40, 20), (-60, -30)):
        looker.look(*angles)
        assert_allclose(looker.angles(), angles, atol=0.01)
        assert looker.turn().apply(toward(FILES[name] + 90))[1] == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize(
    ("bone", "fields", "limit"),
    [("head", {}, 75), ("Neck", {}, 50), ("chest", {}, 40), ("Spine", {"up": (0, 2, 0)}, 40)],
)
def test_a_look_behind_stops_at_the_limit(bone, fields, limit):
    looker = Looker("sideways", bone)
    looker.look(-170, **fields)
    assert_allclose(looker.angles(), (-limit, 0), atol=0.01)


def test_a_given_axis_is_limited_too():
    looker = Looker("mannequin")
    looker.look(180, forward=Rotation.from_quat(looker.node.transform.world_rotation).inv().apply((0, 0, 1)))
    assert abs(looker.angles()[0]) == pytest.approx(75)


@pytest.mark.parametrize("ragdoll", [None, {}])
@pytest.mark.parametrize("route", ["around", "overhead"])
def test_a_goal_that_passes_behind_flips_nothing_and_is_caught_again(route, ragdoll):
    looker, turns, yaws = Looker("mannequin", ragdoll=ragdoll), [], []
    for degrees in np.arange(0, 361, 1.5):
        looker.look(*((degrees, 10) if route == "around" else (10, degrees)))
        turns.append(looker.turn())
        yaws.append(looker.angles()[0])
    turns = Rotation.concatenate(turns)
    assert np.degrees((turns[1:] * turns[:-1].inv()).magnitude()).max() < 4.5
    assert np.abs(yaws).max() == pytest.approx(75, abs=0.01)
    assert yaws[-1] == pytest.approx(0 if route == "around" else 10, abs=0.01)
    assert route != "around" or yaws[140] == pytest.approx(75)  # 30° past behind, it is over the same shoulder.


def test_a_simulated_head_follows_within_its_limit_and_a_snapshot_in_mid_swing_goes_on_alike():
    looker = Looker("mannequin", ragdoll={})
    looker.actor.blend(physics_weight=1)
    looker.look(160, fade=0.3)
    looker.world.step(60)
    assert looker.angles()[0] == pytest.approx(75, abs=5)
    looker.look(-110)
    looker.world.step(12)
    twin = PhysicsWorld.from_snapshot(looker.world.snapshot())
    yaws = trace(looker.world, 60, lambda: looker.angles()[0])
    twin.step(60)
    assert np.abs(np.diff(yaws)).max() < 5 and yaws[-1] == pytest.approx(-75, abs=5)
    assert_allclose(twin.actor("hero").poses(), looker.actor.poses(), atol=1e-9)
