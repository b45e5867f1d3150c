import io
import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import PhysicsWorld, Recorder
from tests.support.characters import centre_of_mass, character
from tests.support.takes import knocked_down, record
from tests.support.worlds import DT, FLOATING, G, body, box


@pytest.mark.parametrize("name", ["mannequin", "robot", "dab"])
def test_an_npz_holds_the_poses_that_were_simulated(name):
    take, actor, poses = knocked_down(name)
    arrays = np.load(io.BytesIO(take.to_bytes("npz")), allow_pickle=False)
    assert (arrays["version"], arrays["fps"], arrays["actor"].tolist()) == (1, 60, ["hero"])
    assert_allclose(arrays["position"], poses[..., :3], atol=2e-5)
    assert_allclose(np.abs((arrays["rotation"] * poses[..., 3:7]).sum(axis=-1)), 1, atol=1e-5)
    assert (arrays["rotation"][1:] * arrays["rotation"][:-1]).sum(axis=-1).min() >= 0
    assert arrays["role"][actor.roles["head"]] == "head" and arrays["mass"].sum() == pytest.approx(actor.ragdoll.mass)
    assert arrays["state_names"][arrays["state"][[20, 22, 101], 0]].tolist() == ["animated", "fallen", "getting_up"]
    hit = json.loads(arrays["events"].item())[0]
    assert (hit["type"], hit["frame"], hit["time"]) == ("hit", 21, 0.35)


def test_a_limp_bodys_centre_of_mass_falls_freely():
    world, actor = character(position=(0, 30, 0))
    take, centres = record(world, 60, lambda: centre_of_mass(actor), {0: actor.fall})
    arrays = take.arrays(fps=20, start=0.5)
    assert_allclose(arrays["center_of_mass"][:, 0], centres[30::3], atol=1e-5)
    assert_allclose(np.diff(arrays["center_of_mass_velocity"][:, 0, 1]), -G / 20, atol=0.02)
    assert not arrays["contact"].any() and json.loads(arrays["events"].item()) == []


def test_velocities_are_in_the_world_and_a_teleport_adds_none():
    world = PhysicsWorld(**FLOATING)
    node, _ = body(world, "ball", linear_velocity=(1, 2, 0), angular_velocity=(0, 0, 9))
    arrays = record(world, 40, lambda: 0, {20: lambda: node.teleport((50, 0, 0))})[0].arrays()
    assert arrays["position"][21, 0, 0] == pytest.approx(50 + DT)
    assert_allclose(arrays["linear_velocity"][:, 0], [(1, 2, 0)] * 41, atol=1e-4)
    assert_allclose(arrays["angular_velocity"][:, 0], [(0, 0, 9)] * 41, atol=0.02)


def test_a_loop_that_starts_over_adds_no_velocity():
    world, _ = character(root_motion="none")
    arrays = record(world, 100, lambda: 0)[0].arrays()
    assert np.diff(arrays["position"][:, 0, 2]).min() < -1 and np.abs(arrays["linear_velocity"][:, 0]).max() < 2


def test_a_walkers_feet_take_turns_on_the_ground():
    world, actor = character()
    contact = record(world, 150, lambda: 0)[0].arrays()["contact"]
    left, right = (contact[:, actor.roles[f"{side}_foot"]] for side in ("left", "right"))
    assert 0.4 < left.mean() < 0.8 and 0.4 < right.mean() < 0.8 and (left | right).mean() > 0.9
    assert contact.sum() == left.sum() + right.sum()


def test_a_body_at_rest_on_a_table_keeps_its_contacts():
    world, actor = character(position=(0, 1, 0))
    body(world, "table", (0, 0.5, 0), "static", colliders=box(8, 1, 8))
    take, _ = record(world, 300, lambda: 0, {0: actor.fall})
    assert "settled" in [event.type for event in take.events] and take.arrays()["contact"][-1].sum() >= 3


def test_recording_changes_nothing():
    (first, one), (second, other) = character(), character()
    recorder = Recorder(first)
    for actor in (one, other):
        actor.hit("chest", (0, 0, -400))
    assert recorder.step(60) == second.step(60) and first.checksum() == second.checksum()


@pytest.mark.parametrize("format", ["npz", "gltf", "vrma"])
def test_a_take_that_is_written_in_pieces_gives_the_same_bytes(format, monkeypatch):
    take = knocked_down("mannequin")[0]
    whole = take.to_bytes(format, fps=24)
    monkeypatch.setattr("poseblend.baking.pose_arrays._BLOCK_FRAMES", 7)
    monkeypatch.setattr("poseblend.baking.footage._MOST_KEPT_POSES", 0)
    monkeypatch.setattr("poseblend.baking.writers.npz._BLOCK_POSES", 500)
    monkeypatch.setattr("poseblend.scene.assets.gltf.file._ENCODED_AT_ONCE", 300)
    assert take.to_bytes(format, fps=24) == whole
